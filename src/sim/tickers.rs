//! Whose turn it is among the block entities that tick. As in the game, they go in the order they were placed.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound;
use std::sync::Arc;

use itertools::Itertools;

use super::{Simulation, SortedPos};
use crate::geom::BlockPos;

/// A block entity's number in the order of placing, or 0 if it came with its chunk, and then its place.
type Turn = (u64, SortedPos);

/// The block entities that tick. One with nothing to do sleeps, and costs nothing until it is woken.
#[derive(Clone, Debug, Default)]
pub(super) struct Tickers {
    /// Those that may have something to do this tick.
    pub awake: BTreeSet<Turn>,
    numbers: Arc<BTreeMap<SortedPos, u64>>,
    placed: u64,
}

impl Tickers {
    pub fn turn(&self, pos: BlockPos) -> Turn {
        (self.numbers.get(&SortedPos::of(pos)).copied().unwrap_or(0), SortedPos::of(pos))
    }

    pub fn wake(&mut self, pos: BlockPos) {
        self.awake.insert(self.turn(pos));
    }

    /// Gives it the last turn.
    pub fn add(&mut self, pos: BlockPos) {
        self.forget(pos);
        self.placed += 1;
        Arc::make_mut(&mut self.numbers).insert(SortedPos::of(pos), self.placed);
        self.wake(pos);
    }

    pub fn forget(&mut self, pos: BlockPos) {
        self.awake.remove(&self.turn(pos));
        Arc::make_mut(&mut self.numbers).remove(&SortedPos::of(pos));
    }

    /// Those that were placed, in that order.
    pub fn save(&self) -> Vec<BlockPos> {
        self.numbers.iter().sorted_by_key(|(_, number)| **number).map(|(rank, _)| rank.pos()).collect()
    }

    pub fn load(saved: Vec<BlockPos>) -> Self {
        let mut tickers = Self::default();
        for pos in saved {
            tickers.add(pos);
        }
        tickers
    }
}

impl Simulation {
    /// A block entity that an earlier one wakes still has its turn in this tick, so sleeping changes nothing.
    pub(super) fn tick_block_entities(&mut self) {
        let mut after = Bound::Unbounded;
        while let Some(&turn) = self.tickers.awake.range((after, Bound::Unbounded)).next() {
            after = Bound::Excluded(turn);
            let pos = turn.1.pos();
            let state = self.get(pos);
            let tick = self.next_hook(state, &mut 0, |hooks| hooks.block_entity_tick);
            if !tick.is_some_and(|tick| self.is_ticking(pos) && tick(self, pos, state)) {
                self.tickers.awake.remove(&turn);
            }
        }
    }
}
