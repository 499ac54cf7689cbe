//! A chunk as any version of the game stored it. Parsing finds its arrays and checks their lengths, but unpacks none.

mod biomes;
mod build;
mod reader;

use std::ops::Range;

pub use build::{block_entity, pending_tick};
pub use reader::Reader;

use super::Fault;
use super::legacy::Number;
use super::names::{Entry, FIRST_FLAT_VERSION};
use super::nbt::Tag;
use super::packed::{Packed, nibble};
use crate::geom::BlockPos;
use crate::world::{CELL_COUNT, cell_index};

/// The game allows heights from -2032 to 2031, and stores light one section beyond them.
const POSSIBLE_SECTIONS: Range<i64> = -128..128;

/// The ways in which the game has laid out a chunk's blocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Era {
    /// One array of numbers: Alpha, McRegion and MC-CPP.
    Columns,
    /// Sections of numbers: 1.2 to 1.12.
    Numbers,
    /// Sections with palettes.
    Palettes,
}

pub struct Stored<'a> {
    /// The compound that holds its fields.
    level: Tag<'a>,
    pub data_version: Option<i32>,
    pub era: Era,
    /// The height of the first layer, in sections.
    bottom: i32,
    layers: Vec<Layer<'a>>,
}

/// One section.
#[derive(Clone, Copy, Default)]
struct Layer<'a> {
    blocks: Blocks<'a>,
    light: &'a [u8],
    biomes: Option<Tag<'a>>,
}

#[derive(Clone, Copy, Default)]
enum Blocks<'a> {
    #[default]
    Air,
    /// A palette of one entry needs no indices.
    Named {
        palette: Tag<'a>,
        indices: Option<Packed<'a>>,
    },
    Numbered(Numbers<'a>),
}

/// Block numbers and metadata, with the extensions that mods made to hold more of them.
#[derive(Clone, Copy, Default)]
struct Numbers<'a> {
    low: &'a [u8],
    add: &'a [u8],
    data: &'a [u8],
    /// Sixteen bits a number, from the NotEnoughIDs mod.
    wide: &'a [[u8; 2]],
    wide_data: &'a [[u8; 2]],
    /// From the JustEnoughIDs mod: `low` and `data` together then index this.
    palette: &'a [[u8; 4]],
    /// Where the arrays run up whole columns: their height, and that of this section's floor.
    columns: Option<(usize, usize)>,
}

impl Numbers<'_> {
    /// Where the arrays keep the cell at this [`cell_index`].
    #[inline]
    fn place(&self, index: usize) -> usize {
        match self.columns {
            Some((height, floor)) => floor + (index >> 8) + height * (index >> 4 & 15 | (index & 15) << 4),
            None => index,
        }
    }

    /// May be false of a section that holds nothing.
    fn is_all_air(&self) -> bool {
        let is_zero = |bytes: &[u8]| bytes.iter().fold(0, |any, byte| any | byte) == 0;
        match self.columns {
            Some((height, floor)) => self.low.chunks_exact(height).all(|column| is_zero(&column[floor..floor + 16])),
            None => self.add.is_empty() && self.wide.is_empty() && self.palette.is_empty() && is_zero(self.low),
        }
    }

    #[inline]
    fn get(&self, index: usize) -> Number {
        let at = self.place(index);
        let wide = |array: &[[u8; 2]]| array.get(at).map(|bytes| u16::from_be_bytes(*bytes));
        let narrow = || u16::from(self.low.get(at).copied().unwrap_or(0)) | u16::from(nibble(self.add, at)) << 8;
        let id = u32::from(wide(self.wide).unwrap_or_else(narrow));
        let meta = wide(self.wide_data).unwrap_or_else(|| nibble(self.data, at).into());
        match self.palette.get((id << 4 | u32::from(meta)) as usize).map(|bytes| u32::from_be_bytes(*bytes)) {
            Some(state) => Number { id: state >> 4, meta: state as u16 & 15 },
            None => Number { id, meta },
        }
    }
}

impl<'a> Stored<'a> {
    pub fn parse(root: Tag<'a>) -> Result<Self, Fault> {
        let level = root.get("Level").filter(|level| level.is_compound()).unwrap_or(root);
        let data_version = root.int_at("DataVersion");
        let mut stored = Self { level, data_version, era: Era::Palettes, bottom: 0, layers: Vec::new() };
        match (level.any(&["sections", "Sections"]), level.get("Blocks")) {
            (Some(sections), _) if sections.is_list() => stored.read_sections(sections)?,
            (Some(_), _) => return Err(Fault::Missing("sections")),
            (None, Some(blocks)) => stored.read_columns(blocks)?,
            // The game leaves the list out of some chunks that it has only begun.
            (None, None) if level.any(&["Status", "status", "TerrainPopulated"]).is_some() => {}
            (None, None) => return Err(Fault::Missing("sections")),
        }
        Ok(stored)
    }

    fn read_columns(&mut self, blocks: Tag<'a>) -> Result<(), Fault> {
        let low = blocks.bytes().ok_or(Fault::Missing("Blocks"))?;
        let count = low.len() / CELL_COUNT;
        if low.len() % CELL_COUNT != 0 || !(1..128).contains(&count) {
            return Err(Fault::WrongLength("Blocks"));
        }
        let data = nibbles(self.level, "Data", low.len())?;
        let light = array(self.level, "BlockLight");
        self.era = Era::Columns;
        self.layers.extend((0..count).map(|section| {
            let numbers = Numbers { low, data, columns: Some((count * 16, section * 16)), ..Numbers::default() };
            Layer { blocks: Blocks::Numbered(numbers), light, biomes: None }
        }));
        Ok(())
    }

    fn read_sections(&mut self, sections: Tag<'a>) -> Result<(), Fault> {
        if self.data_version.is_none_or(|version| version < FIRST_FLAT_VERSION) {
            self.era = Era::Numbers;
        }
        self.layers.reserve(26);
        for section in sections.children() {
            let light = array(section, "BlockLight");
            let layer = Layer { blocks: read_blocks(section)?, light, biomes: section.get("biomes") };
            match layer.blocks {
                Blocks::Named { .. } => self.era = Era::Palettes,
                Blocks::Numbered(_) => self.era = Era::Numbers,
                Blocks::Air if layer.biomes.is_none() && light.is_empty() => continue,
                Blocks::Air => {}
            }
            match section.get("Y").and_then(Tag::long).ok_or(Fault::Missing("Y"))? {
                y if POSSIBLE_SECTIONS.contains(&y) => self.put(y as i32, layer),
                y => return Err(Fault::SectionHeight(y)),
            }
        }
        Ok(())
    }

    fn put(&mut self, y: i32, layer: Layer<'a>) {
        if self.layers.is_empty() {
            self.bottom = y;
        } else if y < self.bottom {
            self.layers.splice(0..0, (y..self.bottom).map(|_| Layer::default()));
            self.bottom = y;
        }
        let index = (y - self.bottom) as usize;
        if index >= self.layers.len() {
            self.layers.resize(index + 1, Layer::default());
        }
        self.layers[index] = layer;
    }

    fn layer(&self, section: i32) -> Option<&Layer<'a>> {
        self.layers.get(section.wrapping_sub(self.bottom) as usize)
    }

    /// From the lowest section that has blocks to the highest. Those beyond hold only light.
    pub fn sections(&self) -> Range<i32> {
        let has_blocks = |layer: &Layer| !matches!(layer.blocks, Blocks::Air);
        match (self.layers.iter().position(has_blocks), self.layers.iter().rposition(has_blocks)) {
            (Some(first), Some(last)) => self.bottom + first as i32..self.bottom + last as i32 + 1,
            _ => 0..0,
        }
    }

    /// Whether the game had finished generating it.
    pub fn is_finished(&self) -> bool {
        fn status(tag: Tag<'_>) -> Option<&[u8]> {
            tag.raw_text().map(|text| text.strip_prefix(b"minecraft:").unwrap_or(text))
        }
        // A finished chunk from before 1.18 starts again from `empty` while the game digs out the depths below it.
        let before_deepening = || status(self.level.get("below_zero_retrogen")?.get("target_status")?);
        match self.level.any(&["Status", "status"]).and_then(status) {
            Some(b"full" | b"fullchunk" | b"postprocessed") => true,
            Some(_) => matches!(before_deepening(), Some(b"heightmaps" | b"spawn" | b"full")),
            None => self.level.int_at("TerrainPopulated") != Some(0),
        }
    }

    pub fn inhabited_ticks(&self) -> u64 {
        self.level.get("InhabitedTime").and_then(Tag::long).map_or(0, |ticks| ticks.max(0) as u64)
    }

    /// MC-CPP writes no metadata at all.
    pub fn lacks_metadata(&self) -> bool {
        self.era == Era::Columns && self.level.get("Data").is_none()
    }

    pub fn block_entities(&self) -> impl Iterator<Item = (BlockPos, Tag<'a>)> + use<'a> {
        self.level.each(&["block_entities", "TileEntities"]).filter_map(|entity| Some((entity.position()?, entity)))
    }

    /// What a cell holds, in the file's own terms.
    pub fn stored(&self, pos: BlockPos) -> Result<String, Fault> {
        let index = cell_index(pos);
        Ok(match self.layer(pos.y >> 4).map_or(Blocks::Air, |layer| layer.blocks) {
            Blocks::Air if self.era == Era::Palettes => "minecraft:air".to_owned(),
            Blocks::Air => Number::AIR.to_string(),
            Blocks::Numbered(numbers) => numbers.get(index).to_string(),
            Blocks::Named { palette, indices } => {
                let entry = palette.children().nth(indices.map_or(0, |indices| indices.get(index)));
                Entry::read(entry.ok_or(Fault::OutsidePalette)?)?.to_string()
            }
        })
    }
}

fn read_blocks(section: Tag<'_>) -> Result<Blocks<'_>, Fault> {
    let (palette, data) = match section.get("block_states") {
        Some(states) => (states.get("palette"), states.get("data")),
        None if section.any(&["Blocks", "Blocks16"]).is_some() => return read_numbers(section).map(Blocks::Numbered),
        None => (section.get("Palette"), section.get("BlockStates")),
    };
    let longs = data.and_then(Tag::longs).filter(|longs| !longs.is_empty());
    match (palette.map(|palette| (palette, palette.children().count())), longs) {
        (None | Some((_, 0)), None) => Ok(Blocks::Air),
        (None | Some((_, 0)), Some(_)) => Err(Fault::Missing("palette")),
        (Some((palette, 1)), _) => Ok(Blocks::Named { palette, indices: None }),
        (Some(_), None) => Err(Fault::Missing("data")),
        (Some((palette, len)), Some(longs)) => {
            Ok(Blocks::Named { palette, indices: Some(Packed::of_section(longs, CELL_COUNT, len, 4)?) })
        }
    }
}

fn read_numbers(section: Tag<'_>) -> Result<Numbers<'_>, Fault> {
    let numbers = Numbers {
        low: array(section, "Blocks"),
        add: nibbles(section, "Add", CELL_COUNT)?,
        data: nibbles(section, "Data", CELL_COUNT)?,
        wide: array(section, "Blocks16").as_chunks().0,
        wide_data: array(section, "Data16").as_chunks().0,
        palette: section.get("Palette").and_then(Tag::ints).unwrap_or_default(),
        columns: None,
    };
    let is_whole = numbers.low.len() == CELL_COUNT || numbers.wide.len() == CELL_COUNT;
    is_whole.then_some(numbers).ok_or(Fault::WrongLength("Blocks"))
}

fn array<'a>(compound: Tag<'a>, name: &str) -> &'a [u8] {
    compound.get(name).and_then(Tag::bytes).unwrap_or_default()
}

/// An array of `count` nibbles, or an empty one if it was left out.
fn nibbles<'a>(compound: Tag<'a>, name: &'static str, count: usize) -> Result<&'a [u8], Fault> {
    let bytes = array(compound, name);
    (bytes.is_empty() || bytes.len() * 2 == count).then_some(bytes).ok_or(Fault::WrongLength(name))
}
