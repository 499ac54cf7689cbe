//! Legacy Console saves of each platform, with chunks of each version.

use super::fixtures::zlib;
use super::*;
use crate::import::Edition;
use crate::import::console::Platform;

pub const PLATFORMS: [Platform; 5] =
    [Platform::Windows, Platform::Vita, Platform::WiiU, Platform::Xbox360, Platform::Ps3];

fn is_little_endian(platform: Platform) -> bool {
    matches!(platform, Platform::Windows | Platform::Vita)
}

fn words(platform: Platform, numbers: &[usize]) -> Vec<u8> {
    let bytes = if is_little_endian(platform) { u32::to_le_bytes } else { u32::to_be_bytes };
    numbers.iter().flat_map(|number| bytes(*number as u32)).collect()
}

/// LZX whose blocks are stored as they are, one to a frame.
fn lzx(bytes: &[u8]) -> Vec<u8> {
    let frame = |(at, bytes): (usize, &[u8])| {
        // The first has one more bit before its kind and its length.
        let bits = (3 << 24 | bytes.len() as u32) << if at == 0 { 4 } else { 5 };
        let head = [(bits >> 16) as u16, bits as u16].map(u16::to_le_bytes).concat();
        let packed = [&head, &[1, 0, 0, 0].repeat(3), bytes].concat();
        [&[0xff][..], &(bytes.len() as u16).to_be_bytes(), &(packed.len() as u16).to_be_bytes(), &packed].concat()
    };
    bytes.chunks(1 << 15).enumerate().flat_map(frame).collect()
}

fn runs(bytes: &[u8]) -> impl Iterator<Item = (u8, usize)> {
    bytes.chunk_by(u8::eq).flat_map(|run| run.chunks(255)).map(|run| (run[0], run.len()))
}

fn region_of(platform: Platform, chunks: &[Vec<u8>]) -> Vec<u8> {
    let mut file = vec![0; 8192];
    for (slot, chunk) in chunks.iter().enumerate() {
        let code = |(byte, count): (u8, usize)| match (byte, count) {
            (0xff, ..4) => vec![0xff, count as u8 - 1],
            (_, ..4) => vec![byte; count],
            _ => vec![0xff, count as u8 - 1, byte],
        };
        let coded = runs(chunk).flat_map(code).collect_vec();
        let packed = match platform {
            Platform::Xbox360 => lzx(&coded),
            Platform::Ps3 => [&words(platform, &[coded.len()]), &zlib(&coded)[2..]].concat(),
            _ => zlib(&coded),
        };
        let place = words(platform, &[(file.len() / 4096) << 8 | (packed.len() + 8).div_ceil(4096)]);
        file[4 * slot..][..4].copy_from_slice(&place);
        file.extend([words(platform, &[1 << 31 | packed.len(), chunk.len()]), packed].concat());
        file.resize(file.len().next_multiple_of(4096), 0);
    }
    file
}

/// The unpacked save, with these chunks in each dimension.
pub fn files_of(platform: Platform, chunks: &[Vec<u8>]) -> Vec<u8> {
    let region = region_of(platform, chunks);
    let (level, player) = (raw(&nbt!({ "Data": { "LevelName": "world" } })), raw(&nbt!({ "Pos": [1.0, 5.0, 1.0] })));
    let files = [
        ("level.dat", &level),
        ("players/77.dat", &player),
        ("r.0.0.mcr", &region),
        ("r.1.0.mcr", &Vec::new()),
        ("DIM-1r.0.0.mcr", &region),
        ("DIM1/r.0.0.mcr", &region),
    ];
    let (mut body, mut table) = (Vec::<u8>::new(), Vec::new());
    for (name, bytes) in files {
        let unit = if is_little_endian(platform) { u16::to_le_bytes } else { u16::to_be_bytes };
        table.extend(name.encode_utf16().pad_using(64, |_| 0).flat_map(unit));
        table.extend(words(platform, &[bytes.len(), 12 + body.len(), 0, 0]));
        body.extend(bytes);
    }
    [words(platform, &[12 + body.len(), files.len(), 9 << 16 | 9]), body, table].concat()
}

pub fn pack(platform: Platform, save: &[u8]) -> Vec<u8> {
    let header = words(platform, &[0, save.len()]);
    match platform {
        Platform::Ps3 => save.to_vec(),
        Platform::Windows | Platform::WiiU => [header, zlib(save)].concat(),
        Platform::Xbox360 => [words(platform, &[8 + lzx(save).len()]), header, lzx(save)].concat(),
        Platform::Vita => {
            let code = |(byte, count): (u8, usize)| if byte == 0 { vec![0, count as u8] } else { vec![byte; count] };
            header.into_iter().chain(runs(save).flat_map(code)).collect()
        }
    }
}

/// A half of nibbles whose plane at the height 2 is `plane`, if it has one.
fn half(plane: &[u8]) -> Vec<u8> {
    let numbers = (0..128).map(|y| if y == 2 && !plane.is_empty() { 0 } else { 128 });
    (plane.len() as u32 / 128).to_be_bytes().into_iter().chain(numbers).chain(plane.iter().copied()).collect()
}

fn packed_chunk(version: u8, blocks: &[u8]) -> Vec<u8> {
    let sign = raw(&nbt!({ "TileEntities": [{ "id": "Sign", "x": 0, "y": 0, "z": 0, "Text1": "Hi" }] }));
    let head = [vec![0, version], vec![0; if version == 8 { 16 } else { 24 }]].concat();
    [&head, blocks, &half(&[]).repeat(4), &[0; 258], &[2; 256], &sign].concat()
}

/// A chunk of each version, and each way to pack a cube, with red wool at 1 2 3.
pub fn every_version() -> Vec<Vec<u8>> {
    const CELL: usize = 1 << 4 | 3 << 2 | 2;
    let only = |len: usize, at: usize, byte: u8| (0..len).map(|index| if index == at { byte } else { 0 }).collect_vec();
    let mut chunks = vec![raw(&nbt!({ "Level": column_level([1, 2, 3], 35, 14) }))];
    for (version, width) in [(8, 0_u8), (9, 1), (10, 2), (11, 3)] {
        let bits = 1 << width;
        let pool = if bits == 8 {
            only(64, CELL, 35)
        } else {
            [only(1 << bits, 1, 35), only(8 * bits, CELL * bits / 8, 1 << (CELL * bits % 8))].concat()
        };
        let entries = [vec![width, 0], [7, 0].repeat(511), pool].concat();
        let ids = [&(entries.len() as u32).to_be_bytes()[..], &entries, &[0; 4]].concat();
        chunks.push(packed_chunk(version, &[ids, half(&only(128, 19 / 2, 14 << 4)), half(&[])].concat()));
    }
    for form in [2_u8, 3, 4, 6, 9, 14] {
        let (bits, wool) = (usize::from(form / 2), (35_u16 * 16 + 14).to_le_bytes());
        let shorts = |count: usize, at: usize| {
            (0..count).flat_map(|index| if index == at { wool } else { [0; 2] }).collect_vec()
        };
        let pool = if form == 14 {
            shorts(64, CELL)
        } else {
            [shorts(1 << bits, 1 << (bits - 1)), only(8 * bits, 8 * (bits - 1) + CELL / 8, 128 >> (CELL % 8))].concat()
        };
        chunks.push(sections(u16::from(form) << 12, &pool));
    }
    chunks
}

/// Version 12, with this entry for its first cube.
fn sections(entry: u16, pool: &[u8]) -> Vec<u8> {
    let mut section = [&entry.to_le_bytes()[..], &[0; 126], pool].concat();
    section.resize(256, 0);
    packed_chunk(12, &[&[0, 1][..], &[0; 32], &[1], &[0; 15], &section].concat())
}

#[test]
fn every_version_reads_on_every_platform() {
    let chunks = every_version();
    for platform in PLATFORMS {
        let file = pack(platform, &files_of(platform, &chunks));
        let folder = Folder::new()
            .with("one/GAMEDATA", &file)
            .with("renamed", &file)
            .with("a.zip", zipped(&[("a/savegame.dat", &file)]));
        for (path, dimension) in [("one", "overworld"), ("renamed", "nether"), ("a.zip", "end")] {
            let save = folder.save(path);
            assert_eq!((save.edition(), save.players().len()), (Edition::Console(platform), 1));
            let source = save.source(Some(dimension)).unwrap();
            for x in (1..).step_by(16).take(chunks.len()) {
                assert_eq!(block(&*source, [x, 2, 3]), "red_wool", "{platform} {x}");
                assert_eq!(source.stored(BlockPos::new(x, 3, 2)).unwrap(), "0:0");
            }
        }
    }
}

#[test]
fn the_consoles_own_blocks_and_water_are_read() {
    let wet_trapdoors = [(1_u16 << 15 | 274 << 4).to_le_bytes(); 64].concat();
    let mut tall = column_level([0, 0, 0], 0, 0);
    tall = super::fixtures::with(tall, "Blocks", bytes((0..65_536).map(|index| u8::from(index == 32_768 + 5))));
    let chunks = [sections(14 << 12, &wet_trapdoors), raw(&nbt!({ "Level": tall })), vec![0, 13]];
    let folder = Folder::new().with("savegame.wii", pack(Platform::WiiU, &files_of(Platform::WiiU, &chunks)));
    let source = folder.source();
    assert_block(&*source, [0, 0, 0], "spruce_trapdoor[waterlogged=true]");
    assert_eq!(source.stored(BlockPos::ZERO).unwrap(), "274:0 waterlogged");
    assert_block(&*source, [16, 133, 0], "stone");
    let found = summaries(&*source);
    assert_eq!(found[0].1.signs[0].label, "Hi");
    assert!(found[2].1.damage.as_ref().unwrap().contains("does not know"));
}

#[test]
fn a_save_that_cannot_be_read_is_named_with_what_to_do() {
    let whole = pack(Platform::WiiU, &files_of(Platform::WiiU, &[]));
    let noise = (0..999_u32).map(|at| (at.wrapping_mul(2_654_435_761) >> 13) as u8 | 1).collect_vec();
    let bomb = [words(Platform::Vita, &[0, 512 << 20]), [0, 255].repeat(2_200_000)].concat();
    let folder = Folder::new()
        .with("Save2014.bin", "CON \0\0\0\0")
        .with("ps3/GAMEDATA", &noise)
        .with("ps4/GAMEDATA", &whole)
        .with("ps4/GAMEDATA_00000000", "")
        .with("cut/savegame.wii", &whole[..whole.len() / 2])
        .with("bomb/GAMEDATA.bin", bomb)
        .with("pocket/chunks.dat", "");
    for (path, words) in [
        ("Save2014.bin", "extract savegame.dat"),
        ("ps3", "decrypt it first"),
        ("ps4", "PS4"),
        ("cut", "corrupt or cut short"),
        ("bomb", "limit of 512 MiB"),
        ("pocket", "Pocket Edition 0.8"),
    ] {
        assert!(folder.error(path).contains(words), "{path}: {}", folder.error(path));
    }
}
