//! The one function through which every cell changes.

use std::sync::Arc;

use super::rulebook::StateFlags;
use super::{EventId, Outcome, Reason, Simulation};
use crate::block::StateId;
use crate::geom::{BlockPos, ChunkPos, Direction};
use crate::world::BlockEntity;

/// How many changes light may fall behind by while nothing reads it.
const UNLIT_LIMIT: usize = 1 << 16;

bitflags::bitflags! {
    /// Who hears of a change.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(super) struct UpdateFlags: u8 {
        /// Neighbour updates go out, as well as shape updates.
        const ALL = 1;
        /// No shape updates go out.
        const QUIET = 2;
        /// A piston is moving the block.
        const MOVED = 4;
        /// No rule hears of it, not even the block's own.
        const STRICT = 8 | Self::QUIET.bits();
    }
}

impl UpdateFlags {
    /// Shape updates go out, but no neighbour updates.
    pub const SHAPES: Self = Self::empty();
}

impl Simulation {
    /// Writes a cell, records why, and tells whom `flags` says. `None` if the cell had that state or does not exist.
    pub(super) fn set(&mut self, pos: BlockPos, state: StateId, flags: UpdateFlags, reason: Reason) -> Option<EventId> {
        let old = self.try_get(pos).filter(|&old| old != state)?;
        if self.differ_only_in_power(old, state) {
            self.settled.power_changed(pos);
        } else {
            self.settled.layout_changed();
        }
        self.nearby.write(&mut self.world, pos, state);
        let event = self.record(pos, Outcome::Changed { from: old, to: state }, reason);
        self.follow_write(event, pos, old, state, flags);
        Some(event)
    }

    /// The same for one cell of a large edit, whose one event is `edit`.
    pub(super) fn set_in_bulk(
        &mut self,
        pos: BlockPos,
        state: StateId,
        flags: UpdateFlags,
        edit: EventId,
    ) -> Option<EventId> {
        let old = self.try_get(pos).filter(|&old| old != state)?;
        self.settled.layout_changed();
        self.nearby.write(&mut self.world, pos, state);
        self.follow_write(edit, pos, old, state, flags);
        Some(edit)
    }

    #[inline]
    fn follow_write(&mut self, event: EventId, pos: BlockPos, old: StateId, state: StateId, flags: UpdateFlags) {
        self.caused_by(Some(event), |sim| {
            sim.keep_books(pos, old, state, flags);
            if !flags.contains(UpdateFlags::STRICT) {
                sim.announce(pos, old, state, flags);
            }
        });
    }

    /// Keeps everything that is derived from cells true.
    fn keep_books(&mut self, pos: BlockPos, old: StateId, new: StateId, flags: UpdateFlags) {
        let (was, is) = (self.info(old), self.info(new));
        self.chunks.touch(ChunkPos::of(pos));
        self.wake_entities_near(pos);
        let light = |state| (self.registry[state].opacity, self.registry[state].emission);
        if light(old) != light(new) {
            self.unlit.push(pos);
            if self.unlit.len() >= UNLIT_LIMIT {
                self.flush_light();
            }
        }
        if was.is(StateFlags::RANDOM_TICKS) != is.is(StateFlags::RANDOM_TICKS) {
            self.random.mark(pos, is.is(StateFlags::RANDOM_TICKS));
        }
        if was.block() != is.block() {
            self.forget_block(pos, old, flags);
            if is.is(StateFlags::BLOCK_ENTITY_TICKS) {
                self.tickers.add(pos);
            }
        }
        if was.is(StateFlags::HOLDS_ITEMS) || is.is(StateFlags::HOLDS_ITEMS | StateFlags::BLOCK_ENTITY_TICKS) {
            self.wake_around(pos);
        }
    }

    fn forget_block(&mut self, pos: BlockPos, old: StateId, flags: UpdateFlags) {
        if self.info(old).is(StateFlags::BLOCK_ENTITY_TICKS) {
            self.tickers.forget(pos);
        }
        let mut layer = 0;
        while let Some(forget) = self.next_hook(old, &mut layer, |hooks| hooks.forget) {
            forget(self, pos);
        }
        if let Some(data) = self.set_block_entity(pos, None)
            && !flags.contains(UpdateFlags::STRICT)
            && let Some(spill) = self.next_hook(old, &mut 0, |hooks| hooks.spill)
        {
            spill(self, pos, old, &data);
        }
    }

    pub(super) fn announce(&mut self, pos: BlockPos, old: StateId, new: StateId, flags: UpdateFlags) {
        let (was, is) = (self.info(old), self.info(new));
        let is_removed = was.block() != is.block() || was.is(StateFlags::REMOVED_BY_ANY_CHANGE);
        if is_removed && flags.intersects(UpdateFlags::ALL | UpdateFlags::MOVED) {
            self.announce_removal(pos, old, flags.contains(UpdateFlags::MOVED));
            if self.info_at(pos).block() != is.block() {
                return;
            }
        }
        let mut layer = 0;
        while is.is(StateFlags::HAS_PLACED)
            && let Some(placed) = self.next_hook(new, &mut layer, |hooks| hooks.placed)
        {
            placed(self, pos, new, old);
            if self.get(pos) != new {
                return;
            }
        }
        if flags.contains(UpdateFlags::ALL) {
            self.update_neighbors(pos, old);
            if is.is(StateFlags::READABLE) {
                self.update_readers(pos, new);
            }
        }
        if !flags.contains(UpdateFlags::QUIET) {
            self.update_indirect_shapes(pos, old);
            self.update_shapes(pos, new);
            self.update_indirect_shapes(pos, new);
        }
    }

    pub(super) fn announce_removal(&mut self, pos: BlockPos, old: StateId, moved: bool) {
        let mut layer = 0;
        while let Some(removed) = self.next_hook(old, &mut layer, |hooks| hooks.removed) {
            removed(self, pos, old, moved);
        }
        // A composter or cauldron leaves without a word, and a comparator that read it through a block does not notice.
        if self.info(old).is(StateFlags::READABLE) && self.registry[old].block.has_block_entity {
            self.update_readers(pos, old);
        }
    }

    /// Tells whatever reads the cell that its block entity was written.
    pub(super) fn announce_data(&mut self, pos: BlockPos) {
        if self.info_at(pos).is(StateFlags::READABLE) {
            self.update_comparators(pos);
        }
    }

    /// Updates the comparators that may be reading `pos`, directly or through a conductor.
    pub(super) fn update_readers(&mut self, pos: BlockPos, source: StateId) {
        for side in Direction::HORIZONTAL {
            let reader = if self.info_at(pos + side).conducts() { pos + side + side } else { pos + side };
            if self.info_at(reader).is(StateFlags::READS_BLOCKS) {
                self.update_cell(reader, source);
            }
        }
    }

    #[inline]
    pub(super) fn update_indirect_shapes(&mut self, pos: BlockPos, state: StateId) {
        if self.info(state).is(StateFlags::INDIRECT_SHAPES) {
            self.call(pos, state, |hooks| hooks.indirect_shapes);
        }
    }

    /// Sets or removes the data beside a block, and returns what was there.
    pub(super) fn set_block_entity(
        &mut self,
        pos: BlockPos,
        data: Option<Arc<BlockEntity>>,
    ) -> Option<Arc<BlockEntity>> {
        if data.is_none() && self.world.block_entity(pos).is_none() {
            return None;
        }
        self.chunks.touch(ChunkPos::of(pos));
        self.data_changed(pos);
        self.world.chunk_mut(ChunkPos::of(pos))?.set_block_entity(pos, data)
    }

    pub(super) fn wake(&mut self, pos: BlockPos) {
        if self.info_at(pos).is(StateFlags::BLOCK_ENTITY_TICKS) {
            self.tickers.wake(pos);
        }
    }

    pub(super) fn wake_around(&mut self, pos: BlockPos) {
        self.wake(pos);
        for side in Direction::ALL {
            self.wake(pos + side);
        }
    }

    /// Brings light up to date. Call it before reading light.
    pub fn flush_light(&mut self) {
        if !self.unlit.is_empty() {
            crate::light::update(&mut self.world, &self.registry, &self.unlit);
            self.unlit.clear();
        }
    }
}
