//! A large edit, which the log holds as one event.

use std::sync::Arc;

use itertools::Itertools;

use crate::block::StateId;
use crate::geom::{BlockPos, ChunkPos};
use crate::sim::EventId;
use crate::store::differences;
use crate::world::{Chunk, World};

/// The world on both sides of a large fill, clone or paste, from which the change to any one cell can be told.
///
/// Both share their cells with the keyframes taken at the same moments.
#[derive(Clone, Debug)]
pub struct BulkEdit {
    pub event: EventId,
    /// The last of the events that it set off.
    pub last_event: EventId,
    pub before: World,
    pub after: World,
}

impl BulkEdit {
    /// The chunks that may differ, in order, each as it was before and after.
    fn chunks(&self) -> impl Iterator<Item = (ChunkPos, &Arc<Chunk>, &Arc<Chunk>)> {
        let after = self.after.chunks().sorted_by_key(|(pos, _)| *pos);
        let pairs = after.filter_map(|(pos, after)| Some((pos, self.before.chunk(pos)?, after)));
        pairs.filter(|(_, before, after)| !Arc::ptr_eq(before, after))
    }

    /// The cells whose state it changed, each with its state before and after.
    pub fn changes(&self) -> impl Iterator<Item = (BlockPos, StateId, StateId)> {
        self.chunks().flat_map(|(chunk, before, after)| {
            differences(before, after).map(move |(cell, to)| (chunk.origin() + cell, before.block(cell), to))
        })
    }

    /// The cells whose state or data it changed.
    pub fn touched(&self) -> impl Iterator<Item = BlockPos> {
        let with_other_data = self.chunks().flat_map(|(chunk, before, after)| {
            let places = before.block_entities(chunk).chain(after.block_entities(chunk)).map(|(pos, _)| pos).unique();
            places.filter(|&pos| {
                before.block(pos) == after.block(pos) && before.block_entity(pos) != after.block_entity(pos)
            })
        });
        self.changes().map(|(pos, ..)| pos).chain(with_other_data)
    }

    pub fn touched_chunks(&self) -> impl Iterator<Item = ChunkPos> {
        self.chunks().map(|(pos, ..)| pos)
    }
}
