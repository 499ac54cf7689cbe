//! Whose turn it is among hoppers and daylight detectors. As in the game, they go in the order they were placed.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound;
use std::sync::Arc;

use itertools::Itertools;

use super::{Rank, Simulation};
use crate::geom::BlockPos;

/// A machine's number in the order of placing, or 0 if it came with its chunk, and then its place.
type Turn = (u64, Rank);

#[derive(Clone, Debug, Default)]
pub(super) struct Machines {
    /// Those that may have something to do this tick.
    pub awake: BTreeSet<Turn>,
    numbers: Arc<BTreeMap<Rank, u64>>,
    placed: u64,
}

impl Machines {
    fn turn(&self, pos: BlockPos) -> Turn {
        (self.numbers.get(&Rank::of(pos)).copied().unwrap_or(0), Rank::of(pos))
    }

    pub fn wake(&mut self, pos: BlockPos) {
        self.awake.insert(self.turn(pos));
    }

    /// Gives it the last turn.
    pub fn add(&mut self, pos: BlockPos) {
        self.forget(pos);
        self.placed += 1;
        Arc::make_mut(&mut self.numbers).insert(Rank::of(pos), self.placed);
        self.wake(pos);
    }

    pub fn forget(&mut self, pos: BlockPos) {
        self.awake.remove(&self.turn(pos));
        Arc::make_mut(&mut self.numbers).remove(&Rank::of(pos));
    }

    /// Those that were placed, in that order.
    pub fn save(&self) -> Vec<BlockPos> {
        self.numbers.iter().sorted_by_key(|(_, number)| **number).map(|(rank, _)| rank.pos()).collect()
    }

    pub fn load(saved: Vec<BlockPos>) -> Self {
        let mut machines = Self::default();
        for pos in saved {
            machines.add(pos);
        }
        machines
    }
}

impl Simulation {
    /// A machine that an earlier one wakes still has its turn in this tick, so sleeping changes nothing.
    pub(super) fn run_machines(&mut self) {
        let mut after = Bound::Unbounded;
        while let Some(&turn) = self.machines.awake.range((after, Bound::Unbounded)).next() {
            after = Bound::Excluded(turn);
            let pos = turn.1.pos();
            let state = self.get(pos);
            let machine = self.hooks(state, |hooks| hooks.machine).into_iter().flatten().next();
            if !machine.is_some_and(|run| self.is_ticking(pos) && run(self, pos, state)) {
                self.machines.awake.remove(&turn);
            }
        }
    }
}
