//! The one function through which every cell changes.

use std::sync::Arc;

use super::part::Is;
use super::{EventId, Outcome, Part, Reason, Simulation, inventory, redstone};
use crate::block::{Behaviour, StateId};
use crate::geom::{BlockPos, ChunkPos, Direction};
use crate::world::Compound;

/// How many changes light may fall behind by while nothing reads it.
const UNLIT_LIMIT: usize = 1 << 16;

bitflags::bitflags! {
    /// Who hears of a change.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(super) struct Flags: u8 {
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

impl Flags {
    /// Shape updates go out, but no neighbour updates.
    pub const SHAPES: Self = Self::empty();
}

impl Simulation {
    /// Writes a cell, records why, and tells whom `flags` says. `None` if the cell had that state or does not exist.
    pub(super) fn set(&mut self, pos: BlockPos, state: StateId, flags: Flags, reason: Reason) -> Option<EventId> {
        let old = self.try_get(pos).filter(|&old| old != state)?;
        self.nearby.write(&mut self.world, pos, state);
        let event = self.record(pos, Outcome::Changed { from: old, to: state }, reason);
        self.caused_by(Some(event), |sim| {
            sim.keep_books(pos, old, state, flags);
            if !flags.contains(Flags::STRICT) {
                sim.announce(pos, old, state, flags);
            }
        });
        Some(event)
    }

    /// Keeps everything that is derived from cells true.
    fn keep_books(&mut self, pos: BlockPos, old: StateId, new: StateId, flags: Flags) {
        let (was, is) = (self.part(old), self.part(new));
        self.chunks.touch(ChunkPos::of(pos));
        let (before, after) = (&self.registry[old], &self.registry[new]);
        if (before.opacity, before.emission) != (after.opacity, after.emission) {
            self.unlit.push(pos);
            if self.unlit.len() >= UNLIT_LIMIT {
                self.flush_light();
            }
        }
        if was.is(Is::RANDOM) != is.is(Is::RANDOM) {
            self.random.mark(pos, is.is(Is::RANDOM));
        }
        if was.block != is.block {
            self.forget_block(pos, was, flags);
            if is.is(Is::MACHINE) {
                self.machines.add(pos);
            }
        }
        if was.is(Is::STORE) || is.is(Is::STORE | Is::MACHINE) {
            self.wake_around(pos);
        }
    }

    fn forget_block(&mut self, pos: BlockPos, was: Part, flags: Flags) {
        match was.behaviour {
            Behaviour::MovingPiston => self.pistons.forget(pos),
            Behaviour::Hopper => self.hoppers.forget(pos),
            _ => {}
        }
        if was.is(Is::MACHINE) {
            self.machines.forget(pos);
        }
        if let Some(data) = self.set_block_entity(pos, None)
            && !flags.contains(Flags::STRICT)
        {
            inventory::spill(self, pos, &data);
        }
    }

    pub(super) fn announce(&mut self, pos: BlockPos, old: StateId, new: StateId, flags: Flags) {
        let (was, is) = (self.part(old), self.part(new));
        // A rail hears of its own removal on every change of state, which is how power runs along sloping track.
        if (was.block != is.block || redstone::is_rail(was.behaviour)) && flags.intersects(Flags::ALL | Flags::MOVED) {
            self.announce_removal(pos, old, flags.contains(Flags::MOVED));
            if self.part_at(pos).block != is.block {
                return;
            }
        }
        for placed in self.hooks(new, |hooks| hooks.placed).into_iter().flatten() {
            placed(self, pos, new, old);
            if self.get(pos) != new {
                return;
            }
        }
        if flags.contains(Flags::ALL) {
            self.update_neighbors(pos, old);
            if is.is(Is::MEASURABLE) {
                redstone::update_comparators(self, pos, new);
            }
        }
        if !flags.contains(Flags::QUIET) {
            redstone::reshape_diagonals(self, pos, old);
            self.update_shapes(pos, new);
            redstone::reshape_diagonals(self, pos, new);
        }
    }

    pub(super) fn announce_removal(&mut self, pos: BlockPos, old: StateId, moved: bool) {
        for removed in self.hooks(old, |hooks| hooks.removed).into_iter().flatten() {
            removed(self, pos, old, moved);
        }
        // A composter or cauldron leaves without a word, and a comparator that read it through a block does not notice.
        if self.part(old).is(Is::MEASURABLE) && self.registry[old].block.has_block_entity {
            redstone::update_comparators(self, pos, old);
        }
    }

    /// Sets or removes the data beside a block, and returns what was there.
    pub(super) fn set_block_entity(&mut self, pos: BlockPos, data: Option<Arc<Compound>>) -> Option<Arc<Compound>> {
        if data.is_none() && self.world.block_entity(pos).is_none() {
            return None;
        }
        self.chunks.touch(ChunkPos::of(pos));
        self.world.chunk_mut(ChunkPos::of(pos))?.set_block_entity(pos, data)
    }

    /// Changes one entry of the data beside a block.
    pub(super) fn set_block_data(&mut self, pos: BlockPos, key: &str, value: fastnbt::Value) {
        let mut data = self.set_block_entity(pos, None).unwrap_or_default();
        Arc::make_mut(&mut data).insert(key.to_owned(), value);
        self.set_block_entity(pos, Some(data));
    }

    pub(super) fn block_number(&self, pos: BlockPos, key: &str) -> Option<i64> {
        self.world.block_entity(pos)?.get(key)?.as_i64()
    }

    pub(super) fn wake(&mut self, pos: BlockPos) {
        if self.part_at(pos).is(Is::MACHINE) {
            self.machines.wake(pos);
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
