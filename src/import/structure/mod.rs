//! A build in a file of its own. It is read whole, and its lowest corner lies at 0 0 0.

mod formats;
mod mcstructure;
mod source;
mod vox;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use glam::IVec3;
use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::compression::{Compression, MAX_FILE_BYTES};
use super::entities::Listed;
use super::files::Files;
use super::legacy::{ForgeIds, Number};
use super::names::Entry;
use super::{Fault, OpenError, bedrock};
use crate::block::{Registry, StateId};
use crate::entity::Entity;
use crate::geom::{BlockBox, BlockPos, ChunkPos, SectionPos};
use crate::nbt::{self, Index};
use crate::picture::Rgb;
use crate::world::{Biome, CELL_COUNT, Cells, Chunk, ChunkSource, Compound, PendingTick, cell_index, cell_offset};

const MAX_HEIGHT: i64 = 4064;
const MAX_WIDTH: i64 = 65_535;
const MAX_SECTIONS: usize = 1 << 17;
const TOO_MANY_SECTIONS: Fault = Fault::StructureTooLarge("131072 sections of 16 by 16 by 16 cells");

/// What a cell of the file holds.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Block {
    /// The cell is no part of the structure.
    Nothing,
    Named(Entry),
    Numbered(Number),
    Bedrock {
        layers: Vec<bedrock::Block>,
        /// The state, if its block entity decides some of it.
        decided: Option<Entry>,
    },
    Voxel {
        color: Rgb,
        is_glass: bool,
    },
}

/// An index into the palette.
type Key = u16;
const NOTHING: Key = 0;

pub struct Structure {
    /// Such as `Sponge schematic 2`.
    pub format: String,
    pub name: Option<String>,
    pub author: Option<String>,
    pub data_version: Option<i32>,
    size: IVec3,
    palette: IndexSet<Block>,
    columns: FxHashMap<ChunkPos, Column>,
    section_count: usize,
    /// One for each column, row by row, or none.
    biomes: Vec<Biome>,
    /// Whether it has the names, and the implicit states, of 1.12 or before.
    is_old: bool,
    /// Whether its numbers are Classic's, which are those of `blocks.mccpp`.
    is_classic: bool,
    is_bedrock: bool,
    forge_ids: ForgeIds,
}

/// The part of a structure that lies in one chunk.
#[derive(Default)]
struct Column {
    sections: FxHashMap<i32, Cells<Key>>,
    block_entities: Vec<(BlockPos, Arc<Compound>)>,
    entities: Vec<Listed>,
    /// Each with its place in the order in which all the structure's were scheduled.
    ticks: Vec<(i64, PendingTick)>,
}

/// What a structure is made of.
#[derive(Debug, Default)]
pub struct Tally {
    /// How many cells hold each block but air.
    pub blocks: BTreeMap<String, u64>,
    pub block_entities: u64,
}

/// The sections that a box reaches into, unless it is empty. One over the limit is refused before any is filled.
fn sections_round(min: BlockPos, size: IVec3) -> Result<Option<BlockBox>, Fault> {
    match (size.min_element() > 0).then(|| BlockBox::new(min >> 4u8, (min + size - 1) >> 4u8)) {
        Some(sections) if sections.volume() > MAX_SECTIONS as u64 => Err(TOO_MANY_SECTIONS),
        sections => Ok(sections),
    }
}

impl Structure {
    pub(super) fn read(path: &Path) -> Result<Self, OpenError> {
        let read = || {
            let magic = Files::Disk.head(path, 4)?;
            if magic != b"VOX " && Compression::of_file(&magic) == Compression::None && !magic.starts_with(&[10]) {
                return Err(Fault::Nbt(nbt::Error::NotNbt));
            }
            let packed = Files::Disk.read(path, MAX_FILE_BYTES)?;
            if magic == b"VOX " {
                return vox::read(&packed);
            }
            if mcstructure::is_little_endian(&packed) {
                return bedrock::nbt::read(&packed, mcstructure::read)?;
            }
            let mut buffer = Vec::new();
            formats::read(Index::default().parse(Compression::of_file(&packed).unpack(
                &packed,
                &mut buffer,
                MAX_FILE_BYTES,
            )?)?)
        };
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let claims_to_be_one =
            matches!(extension.as_str(), "schem" | "schematic" | "litematic" | "nbt" | "mcstructure" | "vox");
        match read() {
            Ok(structure) => Ok(structure),
            Err(Fault::Nbt(nbt::Error::NotNbt)) if extension == "vox" => {
                Err(Fault::Vox("it does not start with `VOX `").in_file(path))
            }
            Err(fault @ (Fault::Io(_) | Fault::StructureTooLarge(_) | Fault::Unsupported(_))) => {
                Err(fault.in_file(path))
            }
            Err(fault) if claims_to_be_one => Err(fault.in_file(path)),
            Err(_) => Err(OpenError::NotAWorld(path.to_owned())),
        }
    }

    fn new(format: String, size: glam::I64Vec3) -> Result<Self, Fault> {
        if size.y > MAX_HEIGHT || size.max_element() > MAX_WIDTH {
            return Err(Fault::StructureTooLarge("4064 blocks in height and 65535 in width"));
        }
        Ok(Self {
            format,
            name: None,
            author: None,
            data_version: None,
            size: size.max(glam::I64Vec3::ZERO).as_ivec3(),
            palette: IndexSet::from([Block::Nothing]),
            columns: FxHashMap::default(),
            section_count: 0,
            biomes: Vec::new(),
            is_old: false,
            is_classic: false,
            is_bedrock: false,
            forge_ids: ForgeIds::default(),
        })
    }

    fn key(&mut self, block: Block) -> Result<Key, Fault> {
        self.palette.insert_full(block).0.try_into().map_err(|_| Fault::PaletteTooLong)
    }

    fn holds(&self, pos: BlockPos) -> bool {
        pos.cmpge(IVec3::ZERO).all() && pos.cmplt(self.size).all()
    }

    fn section_mut(&mut self, pos: SectionPos) -> Result<&mut Cells<Key>, Fault> {
        let sections = &mut self.columns.entry(pos.chunk()).or_default().sections;
        self.section_count += usize::from(!sections.contains_key(&pos.0.y));
        if self.section_count > MAX_SECTIONS {
            return Err(TOO_MANY_SECTIONS);
        }
        Ok(sections.entry(pos.0.y).or_insert_with(|| Cells::filled(NOTHING)))
    }

    fn set(&mut self, pos: BlockPos, key: Key) -> Result<(), Fault> {
        if !self.holds(pos) {
            return Err(Fault::OutsideStructure);
        }
        self.section_mut(SectionPos::of(pos))?.set_compactly(cell_index(pos), key);
        Ok(())
    }

    /// Fills a box from an array in which x changes fastest, then z. `key_at` is also told what the cell held.
    fn fill(
        &mut self,
        min: BlockPos,
        size: IVec3,
        mut key_at: impl FnMut(usize, Key) -> Result<Key, Fault>,
    ) -> Result<(), Fault> {
        let Some(sections) = sections_round(min, size)? else { return Ok(()) };
        let (width, length) = (size.x as usize, size.z as usize);
        for section in sections.cells().map(SectionPos) {
            let cells = self.section_mut(section)?;
            let mut keys: [Key; CELL_COUNT] = cells.to_array();
            let (first, last) = (section.origin().max(min), (section.origin() + 15).min(min + size - 1));
            for west in BlockBox::new(first, last.with_x(first.x)).cells() {
                let at = (west - min).as_usizevec3();
                let row = &mut keys[cell_index(west)..=cell_index(west.with_x(last.x))];
                for (index, key) in ((at.y * length + at.z) * width + at.x..).zip(row) {
                    *key = key_at(index, *key)?;
                }
            }
            *cells = Cells::compact(&keys);
        }
        Ok(())
    }

    /// The column for something that belongs to the cell at `pos`. Editors leave such things behind outside the box.
    fn column_at(&mut self, pos: BlockPos) -> Option<&mut Column> {
        self.holds(pos).then(|| self.columns.entry(ChunkPos::of(pos)).or_default())
    }

    fn key_at(&self, pos: BlockPos) -> Key {
        let section = self.columns.get(&ChunkPos::of(pos)).and_then(|column| column.sections.get(&(pos.y >> 4)));
        section.map_or(NOTHING, |cells| cells.get(cell_index(pos)))
    }

    pub fn size(&self) -> IVec3 {
        self.size
    }

    /// The chunks that it has cells in, in order.
    fn chunks(&self) -> Vec<ChunkPos> {
        self.columns.keys().copied().sorted().collect()
    }

    /// Its cells with their block entities, chunk by chunk. Air is among them; gaps and structure voids are not.
    pub fn blocks<'a>(
        &'a self,
        registry: &'a Registry,
    ) -> impl Iterator<Item = (BlockPos, StateId, Option<Arc<crate::world::BlockEntity>>)> + 'a {
        let (states, void) = (self.states(registry), registry.named("minecraft:structure_void"));
        self.chunks().into_iter().flat_map(move |pos| {
            let chunk: Chunk = self.chunk(pos, &states, registry);
            let sections = self.columns[&pos].sections.iter().sorted_by_key(|(y, _)| **y);
            let cells = sections.flat_map(move |(y, keys)| {
                let held = (0..CELL_COUNT).filter(|index| keys.get(*index) != NOTHING);
                held.map(move |index| pos.section(*y).origin() + cell_offset(index))
            });
            cells
                .map(move |at| (at, chunk.block(at), chunk.block_entity(at).cloned()))
                .filter(move |cell| cell.1 != void)
        })
    }

    pub fn tally(&self, registry: &Registry) -> Tally {
        let (states, mut tally, mut cells) = (self.states(registry), Tally::default(), FxHashMap::default());
        for pos in self.chunks() {
            let chunk = self.chunk(pos, &states, registry);
            for (state, count) in chunk.sections().flat_map(|(_, section)| section.blocks.runs()) {
                *cells.entry(state).or_insert(0) += count as u64;
            }
            tally.block_entities += chunk.block_entities(pos).count() as u64;
        }
        let void = registry.named("minecraft:structure_void");
        for (state, count) in cells.into_iter().filter(|(state, _)| *state != void && !registry[*state].is_air()) {
            *tally.blocks.entry(registry[state].name().to_owned()).or_default() += count;
        }
        tally
    }

    /// Its entities, chunk by chunk.
    pub fn entities(&self, registry: &Registry) -> Vec<Entity> {
        let listed = self.chunks().into_iter().flat_map(|pos| &self.columns[&pos].entities);
        listed.filter_map(|listed| listed.entity(registry)).collect()
    }

    /// What a user should know of how it was read.
    pub fn warnings(&self) -> Vec<String> {
        super::warnings::of_version(self.data_version).into_iter().collect()
    }

    /// In the order in which they were scheduled.
    pub fn pending_ticks(&self) -> impl Iterator<Item = &PendingTick> {
        let ticks = self.chunks().into_iter().flat_map(|pos| &self.columns[&pos].ticks);
        ticks.sorted_by_key(|(order, _)| *order).map(|(_, tick)| tick)
    }

    /// A world with nothing else in it.
    pub fn source(self) -> Arc<dyn ChunkSource> {
        Arc::new(source::StructureSource::new(self))
    }
}
