//! Version 1 of the world file listed hoppers' waits apart from the hoppers. Each chunk is brought up to date as it joins.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::geom::{BlockPos, ChunkPos};
use crate::sim::Simulation;
use crate::world::{BlockData, Hopper};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct OldWaits {
    /// The chunks in which a hopper's own data may hold a wait that was over long ago.
    stale: BTreeSet<ChunkPos>,
    /// The ticks that each hopper has left to wait.
    waits: Vec<(BlockPos, i32)>,
}

impl OldWaits {
    /// `ready` has the tick at which each waiting hopper may next move an item.
    pub fn new(ready: &[(BlockPos, u64)], now: u64, adopted: &[ChunkPos]) -> Self {
        let left = |&(pos, tick): &(BlockPos, u64)| (pos, tick.saturating_sub(now).try_into().unwrap_or(i32::MAX));
        Self { stale: adopted.iter().copied().collect(), waits: ready.iter().map(left).collect() }
    }

    pub fn is_empty(&self) -> bool {
        self.stale.is_empty() && self.waits.is_empty()
    }
}

impl Simulation {
    pub(in crate::sim) fn migrate_waits(&mut self, chunk: ChunkPos) {
        let Some(held) = self.world.chunk(chunk).filter(|_| !self.old_waits.is_empty()).cloned() else { return };
        let old = std::sync::Arc::make_mut(&mut self.old_waits);
        let is_stale = old.stale.remove(&chunk);
        let is_waiting = |data: &BlockData| is_stale && matches!(data, BlockData::Hopper(hopper) if hopper.wait > 0);
        let over = held.block_entities(chunk).filter(|(_, entity)| is_waiting(&entity.data)).map(|(pos, _)| (pos, 0));
        let waits: Vec<_> = over.chain(old.waits.extract_if(.., |(pos, _)| ChunkPos::of(*pos) == chunk)).collect();
        for (pos, wait) in waits {
            self.set_data(pos, Hopper { wait });
        }
    }
}
