//! What a rule can do: write cells, send updates, ask for ticks and record why.

use super::Context;
use crate::block::StateId;
use crate::geom::{Aabb, BlockPos, Direction};
use crate::sim::block_events::BlockEvent;
use crate::sim::component::Hit;
use crate::sim::settled::Reads;
use crate::sim::updates::WideUpdate;
use crate::sim::{EventId, Reason, Rule, TickPriority, UpdateFlags, nature};

/// Writing cells.
impl Context {
    /// Writes a cell, records why, and tells whom `flags` says. `None` if the cell had that state or does not exist.
    #[inline]
    pub(in crate::sim) fn set(
        &mut self,
        pos: BlockPos,
        state: StateId,
        flags: UpdateFlags,
        reason: Reason,
    ) -> Option<EventId> {
        self.0.set(pos, state, flags, reason)
    }

    /// Breaks the block, with its drops.
    pub(in crate::sim) fn destroy(&mut self, pos: BlockPos, reason: Reason) {
        nature::destroy(self, pos, reason);
    }

    /// The state that `state` would settle into among the neighbours of `pos`: air, if it could not stay.
    pub(in crate::sim) fn fit(&mut self, pos: BlockPos, state: StateId) -> StateId {
        self.0.fit(pos, state)
    }

    /// Whether `shape` is being asked about a state that is only being tried, and is not in its cell yet.
    pub(in crate::sim) fn is_fitting(&self) -> bool {
        self.0.fitting.is_some()
    }
}

/// Sending updates. `source` is the block that sends them.
impl Context {
    #[inline]
    pub(in crate::sim) fn update_neighbors(&mut self, pos: BlockPos, source: StateId) {
        self.0.update_neighbors(pos, source);
    }

    #[inline]
    pub(in crate::sim) fn update_neighbors_except(&mut self, pos: BlockPos, source: StateId, skipped: Direction) {
        self.0.update_neighbors_except(pos, source, skipped);
    }

    /// Sends a neighbour update to this one cell.
    #[inline]
    pub(in crate::sim) fn update_cell(&mut self, pos: BlockPos, source: StateId) {
        self.0.update_cell(pos, source);
    }

    /// Tells the cells around `pos` that it took `state`.
    pub(in crate::sim) fn update_shapes(&mut self, pos: BlockPos, state: StateId) {
        self.0.update_shapes(pos, state);
    }

    /// Has the cell look again at its neighbour on one side, because the cell a `step` from that neighbour has changed.
    pub(in crate::sim) fn update_shape(&mut self, pos: BlockPos, toward: Direction, step: Direction) {
        self.0.update_shape(pos, toward, step);
    }

    /// In a `shape` hook, the cell whose change led to the update. It is the neighbour, unless the update is indirect.
    pub(in crate::sim) fn reshaped_by(&self) -> BlockPos {
        self.0.updates.reshaped_by
    }

    /// Finds who listens to the neighbour updates around each of `centres`, which are steps from `pos`.
    pub(in crate::sim) fn plan_wide_update(&self, pos: BlockPos, centres: [Option<Direction>; 7]) -> WideUpdate {
        self.0.plan_wide_update(pos, centres)
    }

    /// Sends updates that were planned for the present [layout](Self::layout).
    #[inline]
    pub(in crate::sim) fn update_widely(&mut self, pos: BlockPos, source: StateId, wide: WideUpdate) {
        self.0.update_widely(pos, source, wide);
    }

    /// Sends the shape updates that `state` sends beyond its six neighbours when it comes or goes.
    pub(in crate::sim) fn update_indirect_shapes(&mut self, pos: BlockPos, state: StateId) {
        self.0.update_indirect_shapes(pos, state);
    }

    /// Tells the comparators that read the cell, and the block entities around it, that what it holds has changed.
    pub(in crate::sim) fn update_comparators(&mut self, pos: BlockPos) {
        self.0.wake_around(pos);
        self.0.wake_collectors_under(Aabb::UNIT.moved(pos.as_dvec3()));
        self.0.update_readers(pos, self.0.get(pos));
    }

    /// Tells a block that was taken from its cell in silence that it is gone.
    pub(in crate::sim) fn announce_removal(&mut self, pos: BlockPos, old: StateId) {
        self.0.announce_removal(pos, old, false);
    }

    /// Says that the block's `neighbor` hook will do nothing until the block or one of its `inputs` changes.
    #[inline]
    pub(in crate::sim) fn settle(&mut self, pos: BlockPos, reads: Reads, inputs: fn(&Self, BlockPos) -> Vec<BlockPos>) {
        self.0.settle(pos, reads, inputs);
    }

    /// True only if this was asked of the same cell earlier in this action or step, with no event since.
    #[inline]
    pub(in crate::sim) fn is_repeat(&mut self, pos: BlockPos) -> bool {
        self.0.is_repeat(pos)
    }

    /// Tells the block that an entity overlaps its cell.
    pub(in crate::sim) fn entity_inside(&mut self, pos: BlockPos) {
        self.0.call(pos, self.0.get(pos), |hooks| hooks.entity_inside);
        self.wake(pos);
        self.wake(pos + Direction::Down);
    }

    /// Tells the block that a projectile has struck it.
    pub(in crate::sim) fn projectile_hit(&mut self, pos: BlockPos, hit: Hit) {
        let (state, mut layer) = (self.get(pos), 0);
        while let Some(hook) = self.0.next_hook(state, &mut layer, |hooks| hooks.projectile_hit) {
            hook(self, pos, state, hit);
        }
    }
}

/// Asking to act later.
impl Context {
    /// Asks for a tick of the block at `pos`, unless it has one pending.
    #[inline]
    pub(in crate::sim) fn schedule(&mut self, pos: BlockPos, delay: u32) {
        self.0.schedule(pos, delay);
    }

    #[inline]
    pub(in crate::sim) fn schedule_with_priority(&mut self, pos: BlockPos, delay: u32, priority: TickPriority) {
        self.0.schedule_with_priority(pos, delay, priority);
    }

    /// Asks for a tick of the fluid at `pos`, unless it has one pending.
    pub(in crate::sim) fn schedule_fluid(&mut self, pos: BlockPos, delay: u32) {
        self.0.schedule_fluid(pos, delay);
    }

    /// Whether a tick of this block waits for a later step.
    pub(in crate::sim) fn is_scheduled(&self, pos: BlockPos, state: StateId) -> bool {
        self.0.is_scheduled(pos, state)
    }

    /// Whether a tick of this block is yet to run in this step.
    #[inline]
    pub(in crate::sim) fn is_due(&self, pos: BlockPos, state: StateId) -> bool {
        self.0.is_due(pos, state)
    }

    /// Has the `block_event` hook of `state`'s block called with `number`, after this tick's scheduled ticks.
    pub(in crate::sim) fn queue_block_event(&mut self, pos: BlockPos, state: StateId, number: u8) {
        let event = BlockEvent { pos, block: self.info(state).block(), number };
        self.0.block_events.add(event, self.0.cause());
    }

    pub(in crate::sim) fn has_block_event(&self, pos: BlockPos) -> bool {
        self.0.block_events.has_any_at(pos)
    }

    /// Whether a tick is running, and has not yet finished its block events.
    pub(in crate::sim) fn is_before_block_events(&self) -> bool {
        self.0.block_events.is_open
    }

    /// Has the cell's `block_entity_tick` called again, if it had gone to sleep.
    pub(in crate::sim) fn wake(&mut self, pos: BlockPos) {
        self.0.wake(pos);
    }

    pub(in crate::sim) fn wake_around(&mut self, pos: BlockPos) {
        self.0.wake_around(pos);
    }
}

/// Recording why.
impl Context {
    /// Records something that happened and left the cell's state as it was.
    pub(in crate::sim) fn note(&mut self, pos: BlockPos, reason: Reason) -> EventId {
        self.0.note(pos, reason)
    }

    /// Records that a rule was asked to act, and did not.
    pub(in crate::sim) fn refuse(&mut self, pos: BlockPos, reason: Reason) {
        self.0.refuse(pos, reason);
    }

    /// Tells the user that the game would have done something here that is not simulated. The words may hold `{block}`
    /// and `{pos}`: "the {block} at {pos} would have rung".
    pub(in crate::sim) fn not_simulated(&mut self, pos: BlockPos, would_have: &'static str) {
        self.refuse(pos, Rule::NOT_SIMULATED.because(would_have).at(pos).block(self.get(pos)));
    }

    /// The event that what happens now is put down to.
    pub(in crate::sim) fn cause(&self) -> Option<EventId> {
        self.0.cause()
    }

    /// Puts what `act` does down to `cause`, or to the present cause if there is none.
    #[inline]
    pub(in crate::sim) fn caused_by<T>(&mut self, cause: Option<EventId>, act: impl FnOnce(&mut Self) -> T) -> T {
        self.0.caused_by(cause, |sim| act(sim))
    }
}
