//! The world as it stood at the last `mark`.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use itertools::Itertools;

use crate::block::StateId;
use crate::geom::{BlockPos, ChunkPos};
use crate::store::differences;
use crate::world::{Chunk, World};

pub struct Change {
    pub pos: BlockPos,
    pub from: StateId,
    pub to: StateId,
}

/// A moment to count changed cells from, which stays right as chunks come and go.
#[derive(Clone)]
pub struct Mark {
    number: u64,
    /// A chunk that was loaded later is here as it came.
    then: World,
    /// The chunks that changed and then left memory, as they left.
    departed: BTreeMap<ChunkPos, Arc<Chunk>>,
}

impl Mark {
    pub fn new(world: World) -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self { number: NEXT.fetch_add(1, Ordering::Relaxed), then: world, departed: BTreeMap::new() }
    }

    /// A later mark has a higher one.
    pub fn number(&self) -> u64 {
        self.number
    }

    pub fn note_arrival(&mut self, pos: ChunkPos, chunk: &Arc<Chunk>) {
        if self.departed.remove(&pos).is_none() {
            self.then.insert(pos, Arc::clone(chunk));
        }
    }

    pub fn note_departure(&mut self, pos: ChunkPos, chunk: &Arc<Chunk>) {
        if self.then.chunk(pos).is_some_and(|then| differences(then, chunk).next().is_some()) {
            self.departed.insert(pos, Arc::clone(chunk));
        } else {
            self.then.remove(pos);
        }
    }

    /// The cells that hold another state in `now`, chunk by chunk.
    pub fn changes<'a>(&'a self, now: &'a World) -> impl Iterator<Item = Change> + 'a {
        let places = self.then.chunks().chain(now.chunks()).map(|(pos, _)| pos).sorted().dedup();
        let pairs =
            places.filter_map(|pos| Some((pos, self.then.chunk(pos)?, self.departed.get(&pos).or(now.chunk(pos))?)));
        pairs.filter(|(_, then, now)| !Arc::ptr_eq(then, now)).flat_map(|(chunk, then, now)| {
            differences(then, now).map(move |(cell, to)| Change {
                pos: chunk.origin() + cell,
                from: then.block(cell),
                to,
            })
        })
    }
}
