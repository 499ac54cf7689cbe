//! Each structure format and its variants.

use fastnbt::IntArray;

use super::fixtures::*;
use super::*;
use crate::world::contents::Contents;

/// Its cells but air, as `x,y,z name`.
fn cells(structure: &Structure) -> Vec<String> {
    let registry = Registry::builtin();
    let built = structure.blocks(&registry).filter(|(_, state, _)| !registry[*state].is_air());
    built
        .map(|(pos, state, _)| format!("{},{},{} {}", pos.x, pos.y, pos.z, registry[state].block.short_name()))
        .sorted()
        .collect()
}

fn read(root: &Value) -> Structure {
    Folder::new().with_nbt("build", root).structure("build")
}

fn sized(fields: Value, [width, height, length]: [i16; 3]) -> Value {
    [("Width", width), ("Height", height), ("Length", length)]
        .into_iter()
        .fold(fields, |all, (key, side)| with(all, key, nbt!(side)))
}

fn sponge(version: i32) -> Value {
    let palette = nbt!({ "minecraft:air": 0, "minecraft:chest[facing=east]": 200, "minecraft:stone": 1 });
    let (data, pos) = (bytes([0, 1, 0, 0, 0, 0, 0xc8, 1, 0]), Value::IntArray(IntArray::new(vec![0, 1, 1])));
    let items = nbt!([{ "id": "minecraft:coal", "Count": 3_i8, "Slot": 0_i8 }]);
    let flat_entity = nbt!([{ "Pos": pos, "Id": "minecraft:chest", "Items": items }]);
    let fields = match version {
        1 => nbt!({ "Palette": palette, "BlockData": data, "TileEntities": flat_entity }),
        2 => {
            nbt!({ "Palette": palette, "BlockData": data, "BlockEntities": flat_entity, "BiomePalette": { "minecraft:desert": 0 }, "BiomeData": bytes([0; 4]) })
        }
        _ => nbt!({
            "Blocks": { "Palette": palette, "Data": data, "BlockEntities": [{ "Pos": pos, "Id": "minecraft:chest", "Data": { "Items": items } }] },
            "Biomes": { "Palette": { "minecraft:desert": 0 }, "Data": bytes([0; 8]) },
            "DataVersion": 1343,
        }),
    };
    let root = sized(with(fields, "Version", nbt!(version)), [2, 2, 2]);
    if version == 3 { nbt!({ "Schematic": root }) } else { root }
}

fn mcedit() -> Value {
    sized(nbt!({ "Materials": "Alpha", "Blocks": bytes([85, 85, 44, 22]), "Data": bytes([0, 0, 0, 0]) }), [4, 1, 1])
}

fn litematic() -> Value {
    let vector = |[x, y, z]: [i32; 3]| nbt!({ "x": x, "y": y, "z": z });
    let palette = ["air", "stone", "dirt", "sand", "repeater"].map(entry);
    let row = (0..30)
        .map(|x| match x {
            0 => 1,
            21 => 4,
            _ => 0,
        })
        .collect_vec();
    let tick = nbt!({ "x": 21, "y": 0, "z": 0, "Block": "minecraft:repeater", "Time": 2, "Priority": -1 });
    nbt!({ "Version": 6, "MinecraftDataVersion": 3700, "Metadata": { "Name": "Row" }, "Regions": {
        "back": { "Position": vector([9, 5, 0]), "Size": vector([-30, -1, 1]), "BlockStatePalette": palette,
            "BlockStates": packed(&row, 3, true), "PendingBlockTicks": [tick] },
        "up": { "Position": vector([-20, 5, 0]), "Size": vector([1, 2, -2]), "BlockStatePalette": palette[..3],
            "BlockStates": packed(&[0, 0, 2, 0], 2, true) },
    } })
}

fn vanilla() -> Value {
    let palettes = [["oak_planks", "air"].map(entry), ["birch_planks", "air"].map(entry)];
    let blocks = nbt!([{ "pos": [2, 0, 0], "state": 0 }, { "pos": [0, 0, 0], "state": 1 }]);
    nbt!({ "DataVersion": 2586, "size": [3, 1, 1], "palettes": palettes, "blocks": blocks })
}

fn vox_file(chunks: &[Vec<u8>]) -> Vec<u8> {
    let children = chunks.concat();
    [b"VOX ", &words(&[150])[..], b"MAIN", &words(&[0, children.len() as i32]), &children].concat()
}

fn words(values: &[i32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn vox_chunk(id: &str, parts: &[&[u8]]) -> Vec<u8> {
    let content = parts.concat();
    [id.as_bytes(), &words(&[content.len() as i32, 0]), &content].concat()
}

fn transform(id: i32, child: i32, own: &[&str], frame: &[&str]) -> Vec<u8> {
    let dictionary = |texts: &[&str]| {
        let texts_bytes =
            texts.iter().flat_map(|text| [words(&[text.len() as i32]), text.as_bytes().to_vec()].concat());
        words(&[texts.len() as i32 / 2]).into_iter().chain(texts_bytes).collect_vec()
    };
    vox_chunk("nTRN", &[&words(&[id]), &dictionary(own), &words(&[child, -1, -1, 1]), &dictionary(frame)])
}

/// A bar along x, red at its low end and blue at its high one, and then this scene.
fn vox(scene: &[Vec<u8>]) -> Vec<u8> {
    let colors = [[200, 30, 30, 255], [40, 45, 150, 255]].repeat(128);
    let model = [
        vox_chunk("SIZE", &[&words(&[4, 1, 1])]),
        vox_chunk("XYZI", &[&words(&[2]), &[0, 0, 0, 1, 3, 0, 0, 2]]),
        vox_chunk("RGBA", &[colors.as_flattened()]),
    ];
    vox_file(&[&model, scene].concat())
}

fn vox_scene() -> Vec<u8> {
    vox(&[
        transform(0, 1, &[], &[]),
        transform(2, 5, &[], &[]),
        // A quarter turn that takes x to y, then up.
        transform(3, 5, &[], &["_r", "17", "_t", "0 0 5"]),
        transform(4, 5, &["_hidden", "1"], &["_t", "50 0 0"]),
        vox_chunk("nSHP", &[&words(&[5, 0, 1, 0, 0])]),
        // A node goes by its id, not by its place.
        vox_chunk("nGRP", &[&words(&[1, 0, 3, 2, 3, 4])]),
    ])
}

/// One file of each format, uncompressed.
pub fn every_format() -> Vec<Vec<u8>> {
    [sponge(2), sponge(3), mcedit(), litematic(), vanilla()].iter().map(raw).chain([vox_scene()]).collect()
}

#[test]
fn every_sponge_version_reads_alike() {
    for version in 1..=3 {
        let structure = read(&sponge(version));
        assert_eq!(structure.format, format!("Sponge schematic {version}"));
        assert_eq!(cells(&structure), ["0,1,1 chest", "1,0,0 stone"]);
        let (source, pos) = (structure.source(), BlockPos::new(0, 1, 1));
        let chunk = load(&*source, 0, 0);
        assert_eq!(Contents::of(&chunk.block_entity(pos).unwrap().to_nbt()).lines(), ["slot 0: 3 coal"]);
        assert_eq!(chunk.block_entity(pos).unwrap().to_nbt()["id"], "minecraft:chest");
        assert_eq!(chunk.biome(pos).name() == "minecraft:desert", version > 1);
        assert_eq!(source.stored(pos).unwrap(), "minecraft:chest[facing=east]");
        assert_block(&*source, [-100, 0, 100], "air");
    }
}

#[test]
fn a_schematic_has_numbers_with_either_order_of_extra_bits() {
    let source = read(&mcedit()).source();
    assert_block(&*source, [0, 0, 0], "oak_fence[east=true,west=false]");
    assert_block(&*source, [3, 0, 0], "lapis_block");
    let extended =
        with(with(mcedit(), "AddBlocks", bytes([0, 0x10])), "SchematicaMapping", nbt!({ "mod:ore": 300_i16 }));
    assert_eq!(cells(&read(&extended))[2..], ["2,0,0 mod:ore", "3,0,0 lapis_block"]);
    let from_worldedit = with(extended, "WEOriginX", nbt!(0));
    assert_eq!(cells(&read(&from_worldedit))[2..], ["2,0,0 smooth_stone_slab", "3,0,0 legacy:block_278"]);
    assert_eq!(cells(&read(&with(mcedit(), "Materials", nbt!("Classic"))))[3], "3,0,0 orange_wool");
}

#[test]
fn a_litematic_joins_regions_of_either_sign() {
    let structure = read(&litematic());
    assert_eq!((structure.size().to_array(), structure.name.as_deref()), ([30, 2, 2], Some("Row")));
    assert_eq!(cells(&structure), ["0,0,1 stone", "0,1,0 dirt", "21,0,1 repeater"]);
    assert_eq!(structure.blocks(&Registry::builtin()).count(), 33, "the gaps between regions are no part of it");
    let ticks = structure.pending_ticks().map(|tick| (tick.pos.to_array(), tick.delay, tick.priority)).collect_vec();
    assert_eq!(ticks, [([21, 0, 1], 2, -1)]);
}

#[test]
fn the_void_between_far_regions_costs_nothing() {
    let region = |at: i32| {
        nbt!({ "Position": { "x": at, "y": 0, "z": at }, "Size": { "x": 1, "y": 1, "z": 1 },
            "BlockStatePalette": [entry("stone")], "BlockStates": packed(&[0], 2, true) })
    };
    let source = read(&nbt!({ "Version": 6, "Regions": { "near": region(0), "far": region(60_000) } })).source();
    let (near, far) = (ChunkPos::new(0, 0), ChunkPos::new(3750, 3750));
    assert_eq!(source.chunks_in(source.bounds().unwrap()), [near, far]);
    assert_eq!(source.chunks_in(crate::geom::BlockBox::cell(far.origin() + 5)), [far]);
}

#[test]
fn properties_that_came_with_1_13_outweigh_an_old_data_version() {
    for (block, name) in [("snow[layers=3]", "snow"), ("snow", "snow_block"), ("stone_slab[type=top]", "stone_slab")] {
        let file = with(with(vanilla(), "DataVersion", nbt!(1343)), "palette", nbt!([block, "air"].map(entry)));
        assert_eq!(cells(&read(&file)), [format!("2,0,0 {name}")]);
    }
}

#[test]
fn the_games_structure_takes_its_first_palette_and_keeps_its_voids() {
    let folder = Folder::new().with("plain.nbt", raw(&vanilla()));
    let structure = folder.structure("plain.nbt");
    assert_eq!(cells(&structure), ["2,0,0 oak_planks"]);
    assert_eq!(structure.blocks(&Registry::builtin()).count(), 2);
    let old = with(with(vanilla(), "DataVersion", nbt!(1343)), "palette", nbt!(["wool[color=lime]", "air"].map(entry)));
    assert_eq!(cells(&read(&old)), ["2,0,0 lime_wool"]);
}

#[test]
fn voxels_are_placed_by_their_scene_with_z_up() {
    let folder = Folder::new().with("bar.vox", vox(&[])).with("scene.vox", vox_scene());
    let hues = |name| {
        cells(&folder.structure(name)).iter().map(|cell| cell.split('_').next().unwrap().to_owned()).collect_vec()
    };
    assert_eq!(hues("bar.vox"), ["0,0,0 red", "3,0,0 blue"]);
    assert_eq!(hues("scene.vox"), ["0,0,1 red", "1,5,0 blue", "1,5,3 red", "3,0,1 blue"]);
}

#[test]
fn the_camera_faces_what_is_built() {
    let pose = read(&litematic()).source().start(&Registry::builtin());
    let to_middle = glam::DVec3::new(11.0, 1.0, 1.0) - pose.eye;
    assert!(to_middle.normalize().abs_diff_eq(pose.forward(), 1e-9) && to_middle.length() > 11.0, "{pose:?}");
}

#[test]
fn of_a_build_too_large_to_see_the_busiest_part_is_shown() {
    let blocks = [0, 2000, 2001].map(|x| nbt!({ "pos": [x, 0, 0], "state": 0 }));
    let far_flung = with(with(vanilla(), "size", nbt!([2002, 1, 1])), "blocks", nbt!(blocks));
    let eye = read(&far_flung).source().start(&Registry::builtin()).eye;
    assert!(eye.distance(glam::DVec3::X * 2001.0) < 10.0, "{eye}");
}

#[test]
fn a_broken_structure_says_what_is_wrong() {
    let huge = |side| sized(mcedit(), [side, 4000, side]);
    let cases = [
        ("a.schem", raw(&with(sponge(2), "BlockData", bytes([0; 7]))), "BlockData has the wrong length"),
        ("a.schem", raw(&with(sponge(2), "BlockData", bytes([9; 8]))), "outside its palette"),
        ("a.schem", gzip(&raw(&sponge(2)))[..50].to_vec(), "corrupt or cut short"),
        ("a.schem", b"<html>".to_vec(), "not valid NBT"),
        ("a.schematic", raw(&huge(-1)), "Blocks has the wrong length"),
        ("a.schem", raw(&sized(sponge(2), [8000, 1, 8000])), "limit of 131072 sections"),
        ("a.nbt", raw(&with(vanilla(), "size", nbt!([1, 1, 1]))), "outside the structure's size"),
        ("a.nbt", raw(&with(vanilla(), "size", nbt!([3, 5000, 1]))), "limit of 4064 blocks in height"),
        ("a.nbt", raw(&nbt!({ "servers": [] })), "not a structure: looked for"),
        ("a.vox", vox(&[])[..40].to_vec(), "cut short"),
        ("a.vox", vox(&[vox_chunk("nTRN", &[&words(&[0])])]), "a part of its scene cannot be read"),
        ("a.vox", vox(&[vox_chunk("XYZI", &[&words(&[9, 0])])]), "a model or a part"),
        ("a.vox", vox(&[transform(0, 0, &[], &[])]), "contains itself"),
        ("a.vox", vox(&[transform(0, 1, &[], &["_r", "0"])]), "rotation is invalid"),
    ];
    for (name, contents, words) in cases {
        let error = Folder::new().with(name, contents).error(name);
        assert!(error.contains(words) && error.contains(name), "{error}");
    }
}
