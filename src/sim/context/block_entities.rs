//! What a rule can do with block entities and the items in them.

use std::borrow::Cow;
use std::sync::Arc;

use super::Context;
use crate::block::Registry;
use crate::geom::{BlockPos, ChunkPos};
use crate::item::{Inventory, Items};
use crate::world::{BlockEntity, DataKind};

impl Context {
    pub(in crate::sim) fn items(&self) -> &Items {
        self.registry().items()
    }

    /// The registry, for a rule that reads it while it changes the world.
    pub(in crate::sim) fn shared_registry(&self) -> Arc<Registry> {
        Arc::clone(&self.0.registry)
    }

    /// The cell's block entity, or a blank one if it has none.
    pub(in crate::sim) fn block_entity(&self, pos: BlockPos) -> Cow<'_, BlockEntity> {
        BlockEntity::of(self.0.world.block_entity(pos).map(|entity| &**entity), self.state(pos))
    }

    /// Whether the cell has a block entity of its own, and not only a blank one.
    pub(in crate::sim) fn has_block_entity(&self, pos: BlockPos) -> bool {
        self.0.world.block_entity(pos).is_some()
    }

    /// The cells of a chunk that have one.
    pub(in crate::sim) fn block_entities_in(&self, chunk: ChunkPos) -> Vec<BlockPos> {
        self.0.world.chunk(chunk).into_iter().flat_map(|held| held.block_entities(chunk)).map(|(pos, _)| pos).collect()
    }

    /// The chunks whose saved ticks and moving blocks have been taken over.
    pub(in crate::sim) fn adopted_chunks(&self) -> impl Iterator<Item = ChunkPos> {
        self.0.chunks.adopted.iter().copied()
    }

    /// The typed part of the cell's block entity, such as a `Hopper`. It has its defaults if there is none.
    #[inline]
    pub(in crate::sim) fn data<T: DataKind>(&self, pos: BlockPos) -> T {
        self.0.world.block_entity(pos).and_then(|entity| T::of(&entity.data)).unwrap_or_default()
    }

    /// Changes that part, if the cell's block has it. Nobody is told.
    pub(in crate::sim) fn set_data<T: DataKind>(&mut self, pos: BlockPos, data: T) {
        if self.data::<T>(pos) != data
            && let Some((entity, _)) = self.block_entity_mut(pos)
            && T::of(&entity.data).is_some()
        {
            entity.data = data.into();
        }
    }

    /// The cell's slots, with the item registry that changing them needs. Nobody is told of a change.
    pub(in crate::sim) fn inventory_mut(&mut self, pos: BlockPos) -> Option<(&mut Inventory, &Items)> {
        self.block_entity_mut(pos).map(|(entity, registry)| (&mut entity.items, registry.items()))
    }

    /// Gives a block that has just been placed its data. Nobody is told.
    pub(in crate::sim) fn put_block_entity(&mut self, pos: BlockPos, entity: BlockEntity) {
        self.0.set_block_entity(pos, Some(Arc::new(entity)));
        self.wake_around(pos);
    }

    /// Whether the first of two block entities has its turn earlier in each tick.
    pub(in crate::sim) fn ticks_before(&self, one: BlockPos, other: BlockPos) -> bool {
        self.0.tickers.turn(one) < self.0.tickers.turn(other)
    }

    fn block_entity_mut(&mut self, pos: BlockPos) -> Option<(&mut BlockEntity, &Registry)> {
        let state = self.try_get(pos)?;
        let sim = &mut self.0;
        sim.data_changed(pos);
        sim.chunks.touch(ChunkPos::of(pos));
        Some((sim.world.chunk_mut(ChunkPos::of(pos))?.block_entity_mut(pos, &sim.registry[state]), &sim.registry))
    }
}
