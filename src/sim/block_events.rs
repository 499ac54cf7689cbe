//! Block events: what a block asks to do later in the same tick, after the scheduled ticks. Pistons move by them.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::in_flight::Named;
use super::updates::BUDGET;
use super::{EventId, Simulation};
use crate::block::{Registry, StateId};
use crate::geom::BlockPos;

pub(super) type Saved = (BlockPos, Named, u8);

/// It lapses if the cell holds another block when its turn comes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct BlockEvent {
    pub pos: BlockPos,
    pub block: StateId,
    pub number: u8,
}

/// First in, first out. An event that is already waiting is not added again.
#[derive(Clone, Debug, Default)]
pub(super) struct Queue {
    waiting: VecDeque<(BlockEvent, Option<EventId>)>,
    members: FxHashSet<BlockEvent>,
    /// True from the start of a tick to the end of its block events.
    pub is_open: bool,
}

impl Queue {
    pub fn add(&mut self, event: BlockEvent, cause: Option<EventId>) {
        if self.members.insert(event) {
            self.waiting.push_back((event, cause));
        }
    }

    pub fn has_any_at(&self, pos: BlockPos) -> bool {
        self.waiting.iter().any(|(event, _)| event.pos == pos)
    }

    pub fn save(&self, registry: &Registry) -> Vec<Saved> {
        self.waiting.iter().map(|(event, _)| (event.pos, Named::of(event.block, registry), event.number)).collect()
    }

    pub fn load(saved: Vec<Saved>, registry: &Registry) -> Self {
        let mut queue = Self::default();
        for (pos, block, number) in saved {
            queue.add(BlockEvent { pos, block: block.state(registry), number }, None);
        }
        queue
    }
}

impl Simulation {
    /// Runs every block event, those that the first ones give rise to included.
    pub(super) fn run_block_events(&mut self) {
        let (mut put_off, mut count) = (Vec::new(), 0);
        while self.updates.runaway.is_none()
            && let Some((event, cause)) = self.block_events.waiting.pop_front()
        {
            self.block_events.members.remove(&event);
            let state = self.get(event.pos);
            if !self.is_ticking(event.pos) {
                put_off.push((event, cause));
            } else if self.info(state).block() == event.block
                && let Some(hook) = self.next_hook(state, &mut 0, |hooks| hooks.block_event)
            {
                self.caused_by(cause, |sim| hook(sim, event.pos, state, event.number));
            }
            count += 1;
            if count > BUDGET {
                self.run_away(event.pos);
            }
        }
        for (event, cause) in put_off {
            self.block_events.add(event, cause);
        }
    }
}
