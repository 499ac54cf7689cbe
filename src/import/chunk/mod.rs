//! A chunk as any version of the game stored it. Parsing finds its arrays and checks their lengths, but unpacks none.

mod biomes;
mod build;
mod numbers;
mod reader;
mod unknown;

use std::cell::RefCell;
use std::ops::Range;

pub use build::{block_entity, pending_tick, within};
pub use reader::Reader;

use self::numbers::{Numbers, array};
use super::document::FORMAT_TAG;
use super::legacy::Number;
use super::names::{Entry, FIRST_FLAT_VERSION, Numbering};
use super::packed::Packed;
use super::{Fault, bedrock, console};
use crate::geom::{BlockPos, ChunkPos};
use crate::nbt::Tag;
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
    /// The names of the tags that may change its meaning, and that we cannot read.
    unknown: RefCell<Vec<String>>,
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
    /// A sub-chunk as it is packed.
    Bedrock(&'a [u8]),
}

impl<'a> Stored<'a> {
    pub fn parse(root: Tag<'a>) -> Result<Self, Fault> {
        let level = root.get("Level").filter(|level| level.is_compound()).unwrap_or(root);
        let data_version = root.int_at("DataVersion");
        let mut stored = Self {
            level,
            data_version,
            era: Era::Palettes,
            bottom: 0,
            layers: Vec::new(),
            unknown: RefCell::default(),
        };
        level.children().filter(|field| unknown::in_chunk(*field)).for_each(|field| stored.note_unknown(&field.name()));
        match (level.any(&["sections", "Sections"]), level.get("Blocks")) {
            (Some(sections), _) if sections.is_list() => stored.read_sections(sections)?,
            (None, Some(_)) => stored.read_columns()?,
            // The game leaves the list out of some chunks that it has only begun.
            (None, None) if level.any(&["Status", "status", "TerrainPopulated"]).is_some() => {}
            _ => return Err(Fault::Missing("sections")),
        }
        Ok(stored)
    }

    fn read_columns(&mut self) -> Result<(), Fault> {
        let light = array(self.level, "BlockLight");
        let layer = |numbers| Layer { blocks: Blocks::Numbered(numbers), light, biomes: None };
        (self.era, self.layers) = (Era::Columns, Numbers::of_columns(self.level)?.map(layer).collect());
        Ok(())
    }

    fn read_sections(&mut self, sections: Tag<'a>) -> Result<(), Fault> {
        if self.data_version.is_none_or(|version| version < FIRST_FLAT_VERSION) {
            self.era = Era::Numbers;
        }
        self.layers.reserve(26);
        for section in sections.children() {
            let (y, layer) = read_section(section, self)?;
            match layer.blocks {
                Blocks::Named { .. } | Blocks::Bedrock(_) => self.era = Era::Palettes,
                Blocks::Numbered(_) => self.era = Era::Numbers,
                Blocks::Air if layer.biomes.is_none() && layer.light.is_empty() => continue,
                Blocks::Air => {}
            }
            match y.ok_or(Fault::Missing("Y"))? {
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
        if let Some(held) = self.layers.get_mut(index) {
            *held = layer;
        } else {
            self.layers.resize_with(index, Layer::default);
            self.layers.push(layer);
        }
    }

    fn note_unknown(&self, name: &str) {
        const MAX_NOTED: usize = 8;
        let (mut unknown, name) = (self.unknown.borrow_mut(), name.chars().take(40).collect());
        if unknown.len() < MAX_NOTED && !unknown.contains(&name) {
            unknown.push(name);
        }
    }

    /// The tags met so far that may change what it means, and that we cannot read.
    pub fn unknown_tags(&self) -> Vec<String> {
        self.unknown.borrow().clone()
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

    /// The position that it records for itself.
    pub fn claimed_position(&self) -> Option<ChunkPos> {
        Some(ChunkPos::new(self.level.int_at("xPos")?, self.level.int_at("zPos")?))
    }

    /// Whether the position that it records, if any, has the same place in a region as `pos`.
    pub fn fits_slot(&self, pos: ChunkPos) -> bool {
        self.claimed_position().is_none_or(|own| own.x & 31 == pos.x & 31 && own.z & 31 == pos.z & 31)
    }

    pub fn inhabited_ticks(&self) -> u64 {
        self.level.get("InhabitedTime").and_then(Tag::long).map_or(0, |ticks| ticks.max(0) as u64)
    }

    /// What to call the form that another edition's chunk was converted from.
    pub fn converted_from(&self) -> Option<String> {
        self.level.text_at(FORMAT_TAG).map(Into::into)
    }

    /// MC-CPP writes no metadata at all.
    pub fn lacks_metadata(&self) -> bool {
        self.era == Era::Columns && self.level.get("Data").is_none()
    }

    pub fn block_entities(&self) -> impl Iterator<Item = (BlockPos, Tag<'a>)> + use<'a> {
        self.level.each(&["block_entities", "TileEntities"]).filter_map(|entity| Some((entity.position()?, entity)))
    }

    /// What a cell holds, in the file's own terms.
    pub fn stored(&self, pos: BlockPos, numbering: Numbering) -> Result<String, Fault> {
        let index = cell_index(pos);
        Ok(match self.layer(pos.y >> 4).map_or(Blocks::Air, |layer| layer.blocks) {
            Blocks::Air if self.era == Era::Palettes => "minecraft:air".to_owned(),
            Blocks::Air => Number::AIR.to_string(),
            Blocks::Bedrock(bytes) => bedrock::stored(bytes, index)?,
            Blocks::Numbered(numbers) if matches!(numbering, Numbering::Console) => console::stored(numbers.get(index)),
            Blocks::Numbered(numbers) => numbers.get(index).to_string(),
            Blocks::Named { palette, indices } => {
                let entry = palette.children().nth(indices.map_or(0, |indices| indices.get(index)));
                Entry::read(entry.ok_or(Fault::OutsidePalette)?)?.to_string()
            }
        })
    }
}

/// A section with its height. One pass finds all its fields, for most of the map's time here goes on empty sections.
fn read_section<'a>(section: Tag<'a>, stored: &Stored) -> Result<(Option<i64>, Layer<'a>), Fault> {
    let (mut y, mut layer, mut palette, mut data, mut has_numbers) = (None, Layer::default(), None, None, false);
    for field in section.children() {
        match field.raw_name() {
            b"Y" => y = field.long(),
            b"block_states" => {
                for inner in field.children() {
                    match inner.raw_name() {
                        b"palette" => palette = Some(inner),
                        b"data" => data = Some(inner),
                        _ => stored.note_unknown(&format!("block_states.{}", inner.name())),
                    }
                }
            }
            b"biomes" => layer.biomes = Some(field),
            b"noise_biomes" => layer.biomes = layer.biomes.or(Some(field)),
            b"BlockLight" => layer.light = field.bytes().unwrap_or_default(),
            b"Palette" => palette = Some(field),
            b"BlockStates" => data = Some(field),
            b"Blocks" | b"Blocks16" => has_numbers = true,
            name if name == bedrock::BLOCKS_TAG.as_bytes() => {
                layer.blocks = Blocks::Bedrock(field.bytes().unwrap_or_default());
            }
            name if name == bedrock::BIOMES_TAG.as_bytes() => layer.biomes = Some(field),
            _ if unknown::in_section(field) => stored.note_unknown(&field.name()),
            _ => {}
        }
    }
    layer.blocks = match layer.blocks {
        Blocks::Bedrock(_) => layer.blocks,
        _ if has_numbers => Blocks::Numbered(Numbers::of_section(section)?),
        _ => read_named(palette, data)?,
    };
    Ok((y, layer))
}

fn read_named<'a>(palette: Option<Tag<'a>>, data: Option<Tag<'a>>) -> Result<Blocks<'a>, Fault> {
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
