//! The loaded cells of one dimension, their sources, and questions about them. Everything is copy-on-write, so a clone is a snapshot.

mod aim;
mod biome;
mod block_entity;
mod cells;
mod chunk;
pub mod contents;
mod entities;
pub mod find;
pub mod framing;
pub mod holdings;
pub mod records;
mod source;
pub mod summary;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use rustc_hash::FxHashMap;

pub use aim::Hit;
pub use biome::{Biome, Biomes};
pub use block_entity::{
    Beacon, BlockData, BlockEntity, Bookshelf, BrewingStand, Campfire, Comparator, Crafter, DataKind, Furnace, Hopper,
    Jukebox, Lectern, Moving, SignFinish,
};
pub use cells::{CELL_COUNT, Cells, cell_index, cell_offset};
pub use chunk::{Chunk, Compound, Light, PendingTick, Section};
pub use entities::EntityKey;
pub use source::{ChunkSource, DamagedChunk, Dimension, Marker, MarkerKind, Sky, Void};

use crate::block::StateId;
use crate::geom::{BlockPos, ChunkPos, SectionPos};

/// In ticks.
pub const DAY: u64 = 24_000;
/// At the game's own rate.
pub const TICK: Duration = Duration::from_millis(50);

/// The chunks in memory. A cell whose chunk is absent reads as `None`, never as air.
#[derive(Clone, Debug, Default)]
pub struct World {
    chunks: Arc<FxHashMap<ChunkPos, Arc<Chunk>>>,
    /// In the void, what every chunk holds until it is written.
    blank: Option<Arc<Chunk>>,
}

impl World {
    /// A world where every chunk exists, empty and in daylight, over these sections.
    pub fn void(sections: Range<i32>) -> Self {
        Self { chunks: Arc::default(), blank: Some(Arc::new(Chunk::new(sections))) }
    }

    pub fn is_void(&self) -> bool {
        self.blank.is_some()
    }

    pub fn chunk(&self, pos: ChunkPos) -> Option<&Arc<Chunk>> {
        self.chunks.get(&pos).or(self.blank.as_ref())
    }

    pub fn chunk_mut(&mut self, pos: ChunkPos) -> Option<&mut Chunk> {
        let chunks = Arc::make_mut(&mut self.chunks);
        let chunk = match &self.blank {
            Some(blank) => chunks.entry(pos).or_insert_with(|| Arc::clone(blank)),
            None => chunks.get_mut(&pos)?,
        };
        Some(Arc::make_mut(chunk))
    }

    /// Whether the chunk was inserted or written, which the void's blank chunks were not.
    pub fn holds(&self, pos: ChunkPos) -> bool {
        self.chunks.contains_key(&pos)
    }

    /// The chunks that the world [holds](Self::holds), in no dependable order.
    pub fn chunks(&self) -> impl ExactSizeIterator<Item = (ChunkPos, &Arc<Chunk>)> {
        self.chunks.iter().map(|(pos, chunk)| (*pos, chunk))
    }

    pub fn insert(&mut self, pos: ChunkPos, chunk: impl Into<Arc<Chunk>>) {
        Arc::make_mut(&mut self.chunks).insert(pos, chunk.into());
    }

    pub fn remove(&mut self, pos: ChunkPos) -> Option<Arc<Chunk>> {
        Arc::make_mut(&mut self.chunks).remove(&pos)
    }

    /// True only if neither world was written since one was cloned from the other.
    pub fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.chunks, &other.chunks)
    }

    pub fn section(&self, pos: SectionPos) -> Option<&Section> {
        self.chunk(pos.chunk())?.section(pos.0.y)
    }

    pub fn section_mut(&mut self, pos: SectionPos) -> Option<&mut Section> {
        self.chunk_mut(pos.chunk())?.section_mut(pos.0.y)
    }

    /// Above and below its chunk, a cell is air.
    pub fn block(&self, pos: BlockPos) -> Option<StateId> {
        Some(self.chunk(ChunkPos::of(pos))?.block(pos))
    }

    /// Returns what the cell held, or `None`, having written nothing, where there is no cell.
    pub fn set_block(&mut self, pos: BlockPos, state: StateId) -> Option<StateId> {
        self.chunk_mut(ChunkPos::of(pos))?.set_block(pos, state)
    }

    pub fn light(&self, pos: BlockPos) -> Option<Light> {
        Some(self.chunk(ChunkPos::of(pos))?.light(pos))
    }

    pub fn biome(&self, pos: BlockPos) -> Option<Biome> {
        Some(self.chunk(ChunkPos::of(pos))?.biome(pos))
    }

    pub fn block_entity(&self, pos: BlockPos) -> Option<&Arc<BlockEntity>> {
        self.chunk(ChunkPos::of(pos))?.block_entity(pos)
    }
}
