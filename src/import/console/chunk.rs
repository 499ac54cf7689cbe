//! From a console's chunk, in any version, to one of Java 1.12.

use std::borrow::Cow;

use fastnbt::Value;

use super::{Platform, unpack_lzx};
use crate::import::Fault;
use crate::import::compression::{Compression, MAX_CHUNK_BYTES};
use crate::import::document::{Document, FORMAT_TAG};
use crate::import::packed::nibble;
use crate::nbt::{Compound, Index, Tag};
use crate::world::CELL_COUNT;

/// In a stored chunk's length, for one whose bytes are also run-length coded.
const IS_RUN_LENGTH_CODED: usize = 1 << 31;
const LENGTH_BITS: usize = (1 << 30) - 1;
const SECTIONS: usize = 16;
/// The cells of one of a chunk's two halves, each 128 high.
const HALF: usize = 8 * CELL_COUNT;
const CUT_SHORT: Fault = Fault::Malformed("its blocks are cut short");

/// How many bytes a chunk takes in its region, with the two lengths that it starts with.
pub fn stored_len(platform: Platform, stored: &[u8]) -> Option<usize> {
    Some(8 + (platform.word(stored, 0)? & LENGTH_BITS))
}

/// Replaces `out` with the Java chunk for the bytes that a region holds.
pub fn convert(platform: Platform, stored: &[u8], buffer: &mut Vec<u8>, out: &mut Vec<u8>) -> Result<(), Fault> {
    let data = stored.get(8..).ok_or(Fault::TruncatedChunk)?;
    let mut bytes: Cow<[u8]> = match platform {
        Platform::Xbox360 => unpack_lzx(data, MAX_CHUNK_BYTES)?.into(),
        Platform::Ps3 => {
            Compression::Deflate.unpack(data.get(4..).unwrap_or_default(), buffer, MAX_CHUNK_BYTES)?.into()
        }
        _ => Compression::Zlib.unpack(data, buffer, MAX_CHUNK_BYTES)?.into(),
    };
    if platform.word(stored, 0).is_some_and(|len| len & IS_RUN_LENGTH_CODED != 0) {
        bytes = expand_runs(&bytes)?.into();
    }
    let chunk = match bytes[..] {
        [10, ..] => Chunk::of_nbt(Index::default().parse(&bytes)?)?,
        [0, version @ 8..=12, ref rest @ ..] => Chunk::of_packed(version, rest)?,
        _ => return Err(Fault::Malformed("it has a version of the console's format that halfblock does not know")),
    };
    chunk.write(out)
}

/// `FF` and a count below 3 stand for that many more `FF`s. After any other count comes the byte to repeat.
fn expand_runs(mut coded: &[u8]) -> Result<Vec<u8>, Fault> {
    let mut out = Vec::with_capacity(4 * coded.len());
    loop {
        let plain = coded.iter().position(|byte| *byte == 0xff).unwrap_or(coded.len());
        out.extend(&coded[..plain]);
        let (count, byte, rest) = match coded[plain..] {
            [] => return Ok(out),
            [_, count @ 0..3, ref rest @ ..] => (count, 0xff, rest),
            [_, count, byte, ref rest @ ..] => (count, byte, rest),
            _ => return Err(Fault::BadCompression),
        };
        if out.len() > MAX_CHUNK_BYTES {
            return Err(Fault::TooLarge(MAX_CHUNK_BYTES));
        }
        out.resize(out.len() + usize::from(count) + 1, byte);
        coded = rest;
    }
}

struct Chunk {
    /// `waterlogged << 15 | id << 4 | metadata`, in Java's order.
    blocks: Vec<u16>,
    light: Vec<u8>,
    fields: Compound,
}

/// Where Java keeps a cell.
fn index(x: usize, y: usize, z: usize) -> usize {
    y << 8 | z << 4 | x
}

fn take<'a>(bytes: &mut &'a [u8], len: usize) -> Result<&'a [u8], Fault> {
    bytes.split_off(..len).ok_or(CUT_SHORT)
}

fn take_number(bytes: &mut &[u8], width: usize) -> Result<usize, Fault> {
    Ok(take(bytes, width)?.iter().fold(0, |number, byte| number << 8 | usize::from(*byte)))
}

fn short_at(bytes: &[u8], index: usize) -> Result<u16, Fault> {
    bytes.as_chunks().0.get(index).map(|bytes| u16::from_le_bytes(*bytes)).ok_or(CUT_SHORT)
}

impl Chunk {
    fn new(format: String) -> Self {
        Self {
            blocks: vec![0; 2 * HALF],
            light: vec![0; 2 * HALF],
            fields: [(FORMAT_TAG.to_owned(), format.into())].into(),
        }
    }

    /// The oldest chunks are `McRegion`'s, but a second half may follow the first in each array.
    fn of_nbt(root: Tag) -> Result<Self, Fault> {
        let (level, mut chunk) = (root.get("Level").unwrap_or(root), Self::new("McRegion".to_owned()));
        let [ids, metadata, light] =
            ["Blocks", "Data", "BlockLight"].map(|name| level.get(name).and_then(Tag::bytes).unwrap_or_default());
        if ids.len() != HALF && ids.len() != 2 * HALF {
            return Err(Fault::WrongLength("Blocks"));
        }
        for (at, id) in ids.iter().enumerate() {
            let cell = index(at >> 11 & 15, at & 127 | (at / HALF) << 7, at >> 7 & 15);
            (chunk.blocks[cell], chunk.light[cell]) =
                (u16::from(*id) << 4 | u16::from(nibble(metadata, at)), nibble(light, at));
        }
        chunk.keep(level, &["xPos", "zPos", "Biomes", "Entities", "TileEntities", "TileTicks"]);
        Ok(chunk)
    }

    fn keep(&mut self, holder: Tag, names: &[&str]) {
        self.fields.extend(names.iter().filter_map(|name| Some(((*name).to_owned(), holder.get(name)?.to_value()))));
    }

    fn of_packed(version: u8, mut rest: &[u8]) -> Result<Self, Fault> {
        let (mut chunk, rest) = (Self::new(format!("chunk version {version}")), &mut rest);
        for name in ["xPos", "zPos"] {
            chunk.fields.insert(name.to_owned(), Value::Int(take_number(rest, 4)? as i32));
        }
        // The time of its last update.
        take(rest, 8)?;
        if version > 8 {
            chunk.fields.insert("InhabitedTime".to_owned(), Value::Long(take_number(rest, 8)? as i64));
        }
        if version == 12 {
            chunk.read_sections(rest)?;
        } else {
            (0..2).try_for_each(|half| chunk.read_half(half, rest))?;
            read_nibbles(rest, |cell, metadata| chunk.blocks[cell] |= u16::from(metadata))?;
        }
        read_nibbles(rest, |_, _sky_light| ())?;
        read_nibbles(rest, |cell, light| chunk.light[cell] = light)?;
        // The heights, and which neighbours have decorated it.
        take(rest, 256 + 2)?;
        let biomes = bytemuck::cast_slice(take(rest, 256)?).to_vec();
        chunk.fields.insert("Biomes".to_owned(), Value::ByteArray(fastnbt::ByteArray::new(biomes)));
        if !rest.is_empty() {
            chunk.keep(Index::default().parse(rest)?, &["Entities", "TileEntities", "TileTicks"]);
        }
        Ok(chunk)
    }

    /// Sets the cube of four cells a side at this place, counted in cubes. Its cells run x, z, y.
    fn fill_cube(&mut self, [x, y, z]: [usize; 3], block: impl Fn(usize) -> u16) {
        for cell in 0..64 {
            self.blocks[index(4 * x + (cell >> 4), 4 * y + (cell & 3), 4 * z + (cell >> 2 & 3))] = block(cell);
        }
    }

    /// The ids of versions 8 to 11: an entry for each cube, and a pool of the cubes' palettes and indices.
    fn read_half(&mut self, half: usize, rest: &mut &[u8]) -> Result<(), Fault> {
        let len = take_number(rest, 4)?;
        let Some((entries, pool)) = take(rest, len)?.split_at_checked(1024) else {
            return if len == 0 { Ok(()) } else { Err(CUT_SHORT) };
        };
        for cube in 0..512 {
            let (entry, place) =
                (usize::from(short_at(entries, cube)?), [cube >> 7, 32 * half + (cube & 31), cube >> 5 & 3]);
            let (bits, data) = (1 << (entry & 3), pool.get((entry >> 2) * 2..).unwrap_or_default());
            if entry & 7 == 7 {
                // Most cubes are air, which is there already.
                if entry >> 8 != 0 {
                    self.fill_cube(place, |_| (entry >> 8 << 4) as u16);
                }
            } else if bits == 8 {
                let ids = data.get(..64).ok_or(CUT_SHORT)?;
                self.fill_cube(place, |cell| u16::from(ids[cell]) << 4);
            } else {
                let (palette, indices) = data.get(..(1 << bits) + 8 * bits).ok_or(CUT_SHORT)?.split_at(1 << bits);
                let choice =
                    |cell: usize| usize::from(indices[cell * bits / 8] >> (cell * bits % 8)) & (palette.len() - 1);
                self.fill_cube(place, |cell| u16::from(palette[choice(cell)]) << 4);
            }
        }
        Ok(())
    }

    /// The blocks of version 12: for each section, an entry for each cube, and a pool.
    fn read_sections(&mut self, rest: &mut &[u8]) -> Result<(), Fault> {
        let total = 256 * take_number(rest, 2)?;
        let (offsets, sizes) = (take(rest, 2 * SECTIONS)?.as_chunks().0, take(rest, SECTIONS)?);
        let sections = take(rest, total)?;
        for (section, (offset, _)) in offsets.iter().zip(sizes).enumerate().filter(|(_, (_, size))| **size > 0) {
            let stored = sections.get(usize::from(u16::from_be_bytes(*offset))..);
            let (entries, pool) = stored.and_then(|stored| stored.split_at_checked(128)).ok_or(CUT_SHORT)?;
            for cube in 0..64 {
                let blocks = read_cube(short_at(entries, cube)?, pool)?;
                self.fill_cube([cube >> 4, 4 * section + (cube & 3), cube >> 2 & 3], |cell| blocks[cell]);
            }
        }
        Ok(())
    }

    fn write(self, out: &mut Vec<u8>) -> Result<(), Fault> {
        let sections =
            self.blocks.as_chunks::<CELL_COUNT>().0.iter().zip(self.light.as_chunks::<CELL_COUNT>().0).enumerate();
        let is_used = |blocks: &[u16], light: &[u8]| {
            blocks.iter().fold(0, |any, block| any | block) != 0 || light.iter().fold(0, |any, light| any | light) != 0
        };
        let sections: Vec<_> = sections.filter(|(_, (blocks, light))| is_used(*blocks, *light)).collect();
        let mut document = Document::new(out, &self.fields)?;
        document.list("Sections", sections.into_iter(), |section, (y, (blocks, light))| {
            let nibbles = |values: [u8; CELL_COUNT]| {
                values.as_chunks().0.iter().map(|[low, high]| low & 15 | high << 4).collect::<Vec<u8>>()
            };
            section.int("Y", y as i32);
            section.bytes("Blocks", &blocks.map(|block| (block >> 4) as u8));
            section.bytes("Data", &nibbles(blocks.map(|block| block as u8)));
            section.bytes("BlockLight", &nibbles(*light));
            if blocks.iter().fold(0, |any, block| any | block) >> 12 != 0 {
                section.bytes("Add", &nibbles(blocks.map(|block| (block >> 12 & 7) as u8)));
                // It is the array in which a mod keeps the next four bits of the metadata.
                section.bytes("Data1High", &nibbles(blocks.map(|block| (block >> 15) as u8)));
            }
        });
        document.finish();
        Ok(())
    }
}

/// The top four bits of an entry give the cube's form. In the odd forms a layer of liquid follows, which only repeats
/// what the blocks say.
fn read_cube(entry: u16, pool: &[u8]) -> Result<[u16; 64], Fault> {
    let (form, data) = (usize::from(entry >> 12), pool.get(usize::from(entry & 4095) * 4..).unwrap_or_default());
    let mut blocks = [entry; 64];
    if form == 0 {
        return Ok(blocks);
    }
    let bits = form / 2;
    let planes = match form {
        14.. => &[][..],
        2..=9 => data.get(2 << bits..).and_then(|planes| planes.as_chunks::<8>().0.get(..bits)).ok_or(CUT_SHORT)?,
        _ => return Err(Fault::Malformed("a cube of its blocks has a form that halfblock does not know")),
    };
    for (cell, block) in blocks.iter_mut().enumerate() {
        let choice = planes
            .iter()
            .rev()
            .fold(0, |choice, plane| choice << 1 | usize::from(plane[cell / 8] >> (7 - cell % 8) & 1));
        *block = short_at(data, if planes.is_empty() { cell } else { choice })?;
    }
    Ok(blocks)
}

/// Gives `set` the values in two halves of nibbles, but for planes of zeros. A half has a plane's number for each height, then planes.
fn read_nibbles(rest: &mut &[u8], mut set: impl FnMut(usize, u8)) -> Result<(), Fault> {
    const ALL_ZERO: u8 = 128;
    const ALL_FIFTEEN: u8 = 129;
    for half in 0..2 {
        let count = take_number(rest, 4)?;
        let (numbers, planes) = (take(rest, 128)?, take(rest, 128 * count)?.as_chunks::<128>().0);
        for (y, number) in numbers.iter().enumerate().filter(|(_, number)| **number != ALL_ZERO) {
            let plane = if *number == ALL_FIFTEEN {
                &[0xff; 128]
            } else {
                planes.get(usize::from(*number)).ok_or(CUT_SHORT)?
            };
            (0..256).for_each(|column| set(index(column >> 4, 128 * half + y, column & 15), nibble(plane, column)));
        }
    }
    Ok(())
}
