//! A build in a file of its own. It is read whole, and its lowest corner lies at 0 0 0.

mod formats;
mod source;
mod vox;

use std::path::Path;
use std::sync::Arc;

use glam::IVec3;
use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::compression::{Compression, MAX_FILE_BYTES};
use super::files::Files;
use super::legacy::{ForgeIds, Number};
use super::names::Entry;
use super::nbt::Index;
use super::{Fault, OpenError};
use crate::block::{Registry, StateId};
use crate::geom::{BlockBox, BlockPos, ChunkPos, SectionPos};
use crate::picture::Rgb;
use crate::world::{Biome, CELL_COUNT, Cells, Chunk, ChunkSource, Compound, PendingTick, cell_index, cell_offset};

const MAX_HEIGHT: i64 = 4064;
const MAX_WIDTH: i64 = 65_535;
const MAX_SECTIONS: usize = 1 << 17;

/// What a cell of the file holds.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Block {
    /// The cell is no part of the structure.
    Nothing,
    Named(Entry),
    Numbered(Number),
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
    forge_ids: ForgeIds,
}

/// The part of a structure that lies in one chunk.
#[derive(Default)]
struct Column {
    sections: FxHashMap<i32, Cells<Key>>,
    block_entities: Vec<(BlockPos, Arc<Compound>)>,
    ticks: Vec<PendingTick>,
    entities: Vec<(String, BlockPos)>,
}

impl Structure {
    pub(super) fn read(path: &Path) -> Result<Self, OpenError> {
        let read = || {
            let magic = Files::Disk.head(path, 4)?;
            if magic != b"VOX " && Compression::of_file(&magic) == Compression::None && !magic.starts_with(&[10]) {
                return Err(Fault::NotNbt);
            }
            let packed = Files::Disk.read(path, MAX_FILE_BYTES)?;
            if magic == b"VOX " {
                return vox::read(&packed).map(Some);
            }
            let mut buffer = Vec::new();
            formats::read(Index::default().parse(Compression::of_file(&packed).unpack(
                &packed,
                &mut buffer,
                MAX_FILE_BYTES,
            )?)?)
        };
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let claims_to_be_one = matches!(extension.as_str(), "schem" | "schematic" | "litematic" | "nbt" | "vox");
        match read() {
            Ok(Some(structure)) => Ok(structure),
            Err(Fault::NotNbt) if extension == "vox" => Err(Fault::Vox("it does not start with `VOX `").in_file(path)),
            Err(fault @ Fault::Io(_)) => Err(fault.in_file(path)),
            Err(fault) if claims_to_be_one => Err(fault.in_file(path)),
            _ => Err(OpenError::NotAWorld(path.to_owned())),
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
            return Err(Fault::StructureTooLarge("131072 sections of 16 by 16 by 16 cells"));
        }
        Ok(sections.entry(pos.0.y).or_insert_with(|| Cells::filled(NOTHING)))
    }

    fn set(&mut self, pos: BlockPos, key: Key) -> Result<(), Fault> {
        if !self.holds(pos) {
            return Err(Fault::OutsideStructure);
        }
        self.section_mut(SectionPos::of(pos))?.set(cell_index(pos), key);
        Ok(())
    }

    /// Fills a box from an array in which x changes fastest, then z. `key_at` is also told what the cell held.
    fn fill(
        &mut self,
        min: BlockPos,
        size: IVec3,
        mut key_at: impl FnMut(usize, Key) -> Result<Key, Fault>,
    ) -> Result<(), Fault> {
        if size.min_element() == 0 {
            return Ok(());
        }
        let area = BlockBox::new(min, min + size - 1);
        let (width, length) = (size.x as usize, size.z as usize);
        for section in BlockBox::new(area.min >> 4, area.max >> 4).cells().map(SectionPos) {
            let cells = self.section_mut(section)?;
            let mut keys: [Key; CELL_COUNT] = cells.dense().copied().unwrap_or([cells.get(0); CELL_COUNT]);
            for pos in BlockBox::new(section.origin().max(area.min), (section.origin() + 15).min(area.max)).cells() {
                let (at, key) = ((pos - min).as_usizevec3(), &mut keys[cell_index(pos)]);
                *key = key_at((at.y * length + at.z) * width + at.x, *key)?;
            }
            *cells = Cells::from_array(&keys);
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
    ) -> impl Iterator<Item = (BlockPos, StateId, Option<Arc<Compound>>)> + 'a {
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

    pub fn pending_ticks(&self) -> impl Iterator<Item = &PendingTick> {
        self.chunks().into_iter().flat_map(|pos| &self.columns[&pos].ticks)
    }

    /// A world with nothing else in it.
    pub fn source(self) -> Arc<dyn ChunkSource> {
        Arc::new(source::StructureSource::new(self))
    }
}
