//! Which chunks are there, which of them tick, and what a chunk brings with it.

use std::collections::BTreeSet;
use std::sync::Arc;

use itertools::Itertools;

use super::Simulation;
use super::nearby::Nearby;
use crate::geom::{BlockPos, ChunkPos};
use crate::world::{Chunk, World};

/// The chunks in which time passes. In the others, whatever is under way waits.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Ticking {
    #[default]
    All,
    Only(Arc<BTreeSet<ChunkPos>>),
}

impl Ticking {
    fn covers(&self, world: &World, chunk: ChunkPos) -> bool {
        let is_wanted = match self {
            Self::All => true,
            Self::Only(chunks) => chunks.contains(&chunk),
        };
        is_wanted && world.chunk(chunk).is_some()
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Chunks {
    ticking: Ticking,
    /// Whether a chunk may have started or stopped ticking since the last step.
    is_stale: bool,
    /// The chunks whose saved ticks were taken over, which must happen only once however often they are loaded.
    pub adopted: Arc<BTreeSet<ChunkPos>>,
    dirty: BTreeSet<ChunkPos>,
    /// In `dirty` already.
    last_touched: Option<ChunkPos>,
}

impl Chunks {
    pub fn touch(&mut self, chunk: ChunkPos) {
        if self.last_touched.replace(chunk) != Some(chunk) {
            self.dirty.insert(chunk);
        }
    }
}

impl Simulation {
    pub fn ticking(&self) -> &Ticking {
        &self.chunks.ticking
    }

    pub fn is_ticking(&self, pos: BlockPos) -> bool {
        self.chunks.ticking.covers(&self.world, ChunkPos::of(pos))
    }

    /// The chunks whose blocks or block entities were written since the last call, in order.
    pub fn take_dirty_chunks(&mut self) -> Vec<ChunkPos> {
        self.chunks.last_touched = None;
        std::mem::take(&mut self.chunks.dirty).into_iter().collect()
    }

    /// In order. The void's blank chunks are left out.
    pub(super) fn ticking_chunks(&self) -> Vec<ChunkPos> {
        match &self.chunks.ticking {
            Ticking::All => self.held_chunks(),
            Ticking::Only(chunks) => chunks.iter().copied().filter(|&chunk| self.world.holds(chunk)).collect(),
        }
    }

    pub(super) fn held_chunks(&self) -> Vec<ChunkPos> {
        self.world.chunks().map(|(pos, _)| pos).sorted_unstable().collect()
    }

    pub(super) fn set_ticking(&mut self, ticking: Ticking) {
        self.chunks.ticking = ticking;
        self.chunks.is_stale = true;
        self.random.is_stale = true;
    }

    pub(super) fn insert_chunk(&mut self, pos: ChunkPos, chunk: Arc<Chunk>) {
        self.flush_light();
        self.world.insert(pos, chunk);
        self.nearby = Nearby::default();
        self.settled.layout_changed();
        crate::light::join(&mut self.world, &self.registry, pos);
        self.adopt(pos);
    }

    pub(super) fn drop_chunk(&mut self, pos: ChunkPos) {
        self.flush_light();
        self.world.remove(pos);
        self.nearby = Nearby::default();
        self.settled.layout_changed();
        self.chunks.is_stale = true;
        self.random.forget(pos);
    }

    /// Takes over what a save left under way in a chunk: pending ticks and moving blocks.
    pub(super) fn adopt(&mut self, pos: ChunkPos) {
        self.chunks.is_stale = true;
        self.random.forget(pos);
        for joined in super::all_components().filter_map(|component| component.chunk_joined) {
            joined(self, pos);
        }
        self.adopt_entities(pos);
        let Some(chunk) = self.world.chunk(pos).filter(|_| !self.chunks.adopted.contains(&pos)).cloned() else {
            return;
        };
        if !chunk.pending_ticks.is_empty() {
            Arc::make_mut(&mut self.chunks.adopted).insert(pos);
        }
        for tick in &chunk.pending_ticks {
            self.schedule_saved(tick);
        }
        for (cell, _) in chunk.block_entities(pos) {
            self.adopt_block_entity(cell);
        }
    }

    pub(super) fn adopt_block_entity(&mut self, pos: BlockPos) {
        let (state, mut layer) = (self.get(pos), 0);
        while let Some(loaded) = self.next_hook(state, &mut layer, |hooks| hooks.loaded) {
            if loaded(self, pos, state) {
                Arc::make_mut(&mut self.chunks.adopted).insert(ChunkPos::of(pos));
            }
        }
    }

    pub(super) fn regroup_ticks(&mut self) {
        if std::mem::take(&mut self.chunks.is_stale) {
            let is_ticking = |pos| self.chunks.ticking.covers(&self.world, ChunkPos::of(pos));
            self.block_ticks.regroup(self.tick, is_ticking);
            self.fluid_ticks.regroup(self.tick, is_ticking);
            self.regroup_entities();
        }
    }
}
