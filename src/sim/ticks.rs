//! Scheduled ticks, which run by due time, then priority, then the order they were asked for.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{EventId, Simulation};
use crate::block::StateId;
use crate::geom::{BlockPos, SectionPos};
use crate::world::PendingTick;

/// The most ticks that one queue runs in a step, as in the game. The rest run late.
const PER_STEP: usize = 65_536;
/// A circuit fills the same tables again and again, so empty ones are dropped only after a crowd of ticks, or seldom.
const FEW: usize = 4096;
const TIDY_EVERY: i64 = 256;

/// Among the ticks that fall due together, those of a higher priority run first. The numbers are the game's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TickPriority {
    Highest = -3,
    Higher = -2,
    High = -1,
    Normal = 0,
}

/// A tick that has yet to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scheduled {
    pub pos: BlockPos,
    /// The block or fluid that it is for. It lapses if the cell holds another when it falls due.
    pub target: StateId,
    pub is_fluid: bool,
    /// In steps from now. It stands still while the chunk does not tick.
    pub delay: i64,
    /// Lower runs first.
    pub priority: i8,
    pub cause: Option<EventId>,
}

type Key = (BlockPos, StateId);

#[derive(Clone, Copy, Debug)]
struct Entry {
    due: i64,
    priority: i8,
    order: u64,
    cause: Option<EventId>,
    /// The tick at which its chunk stopped ticking.
    parked: Option<i64>,
}

/// Its parts are shared between clones, as cells are, so that a snapshot stays cheap while a million ticks wait.
#[derive(Clone, Debug, Default)]
pub(super) struct Queue {
    pending: FxHashMap<SectionPos, Arc<FxHashMap<Key, Entry>>>,
    /// The pending ticks that are not parked, by due time and priority. Each list is in the order they were asked for.
    agenda: BTreeMap<(i64, i8), Arc<Vec<Key>>>,
    /// Those taken for this step that have not run yet.
    batch: FxHashSet<Key>,
    next_order: u64,
}

impl Queue {
    fn add(&mut self, tick: Scheduled, now: i64, is_ticking: bool) {
        let key = (tick.pos, tick.target);
        Arc::make_mut(self.pending.entry(SectionPos::of(tick.pos)).or_default()).entry(key).or_insert_with(|| {
            self.next_order += 1;
            let (due, parked) = (now.saturating_add(tick.delay), (!is_ticking).then_some(now));
            let entry = Entry { due, priority: tick.priority, order: self.next_order, cause: tick.cause, parked };
            if is_ticking {
                Arc::make_mut(self.agenda.entry((entry.due, entry.priority)).or_default()).push(key);
            }
            entry
        });
    }

    pub fn bytes(&self) -> usize {
        let of_section = |section: &Arc<FxHashMap<Key, Entry>>| {
            section.capacity() * size_of::<(Key, Entry)>() * 8 / 7 + section.len() * size_of::<Key>()
        };
        self.pending.values().map(of_section).sum::<usize>() + self.batch.capacity() * size_of::<Key>() * 8 / 7
    }

    fn contains(&self, key: Key) -> bool {
        self.pending.get(&SectionPos::of(key.0)).is_some_and(|section| section.contains_key(&key))
    }

    fn take_due(&mut self, now: i64) -> Vec<(Key, Entry)> {
        let mut due = Vec::new();
        while due.len() < PER_STEP
            && let Some(mut list) = self.agenda.first_entry().filter(|list| list.key().0 <= now)
        {
            let count = list.get().len().min(PER_STEP - due.len());
            let take = |key: Key| Arc::make_mut(self.pending.get_mut(&SectionPos::of(key.0))?).remove_entry(&key);
            due.extend(Arc::make_mut(list.get_mut()).drain(..count).filter_map(take));
            if list.get().is_empty() {
                list.remove();
            }
        }
        if due.len() > FEW || now % TIDY_EVERY == 0 {
            self.pending.retain(|_, section| !section.is_empty());
        }
        due
    }

    /// Parks the ticks whose chunks have stopped, and resumes those whose chunks have started.
    pub fn regroup(&mut self, now: u64, is_ticking: impl Fn(BlockPos) -> bool) {
        self.agenda.clear();
        let entries = self.pending.values_mut().flat_map(|section| Arc::make_mut(section).iter_mut());
        for (&key, entry) in entries.sorted_unstable_by_key(|(_, entry)| entry.order) {
            if is_ticking(key.0) {
                entry.due += entry.parked.take().map_or(0, |since| now as i64 - since);
                Arc::make_mut(self.agenda.entry((entry.due, entry.priority)).or_default()).push(key);
            } else {
                entry.parked.get_or_insert(now as i64);
            }
        }
    }

    /// In the order they were asked for.
    fn list(&self, now: u64, is_fluid: bool, wanted: impl Fn(BlockPos) -> bool) -> impl Iterator<Item = Scheduled> {
        let entries = self.pending.values().flat_map(|section| section.iter()).filter(|((pos, _), _)| wanted(*pos));
        entries.sorted_by_key(|(_, entry)| entry.order).map(move |(&(pos, target), entry)| {
            let delay = entry.due - entry.parked.unwrap_or(now as i64);
            Scheduled { pos, target, is_fluid, delay, priority: entry.priority, cause: entry.cause }
        })
    }
}

impl Simulation {
    /// The ticks that wait in the cells that are `wanted`: those of blocks, then those of fluids.
    pub fn scheduled(&self, wanted: impl Fn(BlockPos) -> bool) -> Vec<Scheduled> {
        self.block_ticks
            .list(self.tick, false, &wanted)
            .chain(self.fluid_ticks.list(self.tick, true, &wanted))
            .collect()
    }

    pub fn pending_ticks(&self, pos: BlockPos) -> Vec<Scheduled> {
        self.scheduled(|cell| cell == pos)
    }

    /// Asks for a tick of the block at `pos`, unless it has one pending.
    pub(super) fn schedule(&mut self, pos: BlockPos, delay: u32) {
        self.schedule_with_priority(pos, delay, TickPriority::Normal);
    }

    pub(super) fn schedule_with_priority(&mut self, pos: BlockPos, delay: u32, priority: TickPriority) {
        let priority = priority as i8;
        let target = self.info(self.occupant(pos)).block();
        self.enqueue(Scheduled { pos, target, is_fluid: false, delay: delay.into(), priority, cause: self.cause() });
    }

    /// Asks for a tick of the fluid at `pos`, unless it has one pending.
    pub(super) fn schedule_fluid(&mut self, pos: BlockPos, delay: u32) {
        if let Some(target) = self.rules_of(self.occupant(pos)).fluid {
            let cause = self.cause();
            self.enqueue(Scheduled { pos, target, is_fluid: true, delay: delay.into(), priority: 0, cause });
        }
    }

    /// Takes over a tick from a save, unless it is for a block that has since left the cell.
    pub(super) fn schedule_saved(&mut self, saved: &PendingTick) {
        let state = self.state(saved.pos);
        let (block, fluid) = (state.block.default_state, self.rules_of(state.id).fluid);
        // Before the game had fluids, liquids were ticked as blocks.
        let is_fluid = saved.is_fluid || state.fluid.is_some_and(|fluid| fluid.kind == block);
        // A name that is no block today is an old name of the one that is there.
        let is_stale = self.registry.parse(&saved.target).is_ok_and(|named| self.info(named).block() != block);
        if let Some(target) = if is_fluid { fluid } else { (!is_stale).then_some(block) } {
            let (delay, priority) = (saved.delay.into(), saved.priority.clamp(-3, 3) as i8);
            self.enqueue(Scheduled { pos: saved.pos, target, is_fluid, delay, priority, cause: None });
        }
    }

    pub(super) fn enqueue(&mut self, tick: Scheduled) {
        let (now, is_ticking) = (self.tick as i64, self.is_ticking(tick.pos));
        self.queue(tick.is_fluid).add(tick, now, is_ticking);
    }

    /// Whether a tick of this block waits for a later step.
    pub(super) fn is_scheduled(&self, pos: BlockPos, state: StateId) -> bool {
        self.block_ticks.contains((pos, self.info(state).block()))
    }

    /// Whether a tick of this block is yet to run in this step.
    pub(super) fn is_due(&self, pos: BlockPos, state: StateId) -> bool {
        self.block_ticks.batch.contains(&(pos, self.info(state).block()))
    }

    fn occupant(&self, pos: BlockPos) -> StateId {
        self.fitting.filter(|(cell, _)| *cell == pos).map_or_else(|| self.get(pos), |(_, state)| state)
    }

    fn queue(&mut self, is_fluid: bool) -> &mut Queue {
        if is_fluid { &mut self.fluid_ticks } else { &mut self.block_ticks }
    }

    pub(super) fn run_scheduled(&mut self, is_fluid: bool) {
        let now = self.tick as i64;
        let due = self.queue(is_fluid).take_due(now);
        if !is_fluid {
            self.block_ticks.batch.extend(due.iter().map(|(key, _)| key));
        }
        for ((pos, target), Entry { priority, cause, .. }) in due {
            self.queue(is_fluid).batch.remove(&(pos, target));
            let state = self.nearby.fetch(&self.world, pos);
            if self.updates.runaway.is_some() {
                self.enqueue(Scheduled { pos, target, is_fluid, delay: 0, priority, cause });
            } else if is_fluid && self.rules_of(state).fluid == Some(target) {
                self.caused_by(cause, |sim| sim.call(pos, state, |hooks| hooks.fluid_tick));
            } else if !is_fluid && self.info(state).block() == target {
                self.caused_by(cause, |sim| sim.call(pos, state, |hooks| hooks.tick));
            }
        }
    }
}
