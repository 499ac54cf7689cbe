//! A torch inverts the block that it stands on, and burns out if made to flicker.

use std::collections::BTreeMap;

use super::Signal;
use crate::block::StateId;
use crate::geom::BlockPos;
use crate::sim::updates::SIDES;
use crate::sim::{Flags, Hooks, Rank, Rule, Simulation};

pub const RULE: Rule = Rule("torch");

const DELAY: u32 = 2;
/// It burns out on going out this many times within [`MEMORY`] ticks.
const TOO_OFTEN: usize = 8;
const MEMORY: u64 = 60;
const RELIGHT_DELAY: u32 = 160;

/// The ticks at which each torch lately went out.
#[derive(Clone, Debug, Default)]
pub(in crate::sim) struct Burnouts(BTreeMap<Rank, Vec<u64>>);

impl Burnouts {
    pub fn expire(&mut self, now: u64) {
        self.0.retain(|_, ticks| {
            ticks.retain(|&tick| now.saturating_sub(tick) <= MEMORY);
            !ticks.is_empty()
        });
    }

    pub fn save(&self) -> Vec<(BlockPos, Vec<u64>)> {
        self.0.iter().map(|(rank, ticks)| (rank.pos(), ticks.clone())).collect()
    }

    pub fn load(saved: Vec<(BlockPos, Vec<u64>)>) -> Self {
        Self(saved.into_iter().map(|(pos, ticks)| (Rank::of(pos), ticks)).collect())
    }

    fn is_burnt_out(&self, pos: BlockPos) -> bool {
        self.0.get(&Rank::of(pos)).is_some_and(|ticks| ticks.len() >= TOO_OFTEN)
    }
}

pub fn hooks() -> Hooks {
    Hooks {
        placed: Some(|sim, pos, state, _| update_two_deep(sim, pos, state)),
        removed: Some(removed),
        neighbor: Some(neighbor),
        tick: Some(tick),
        ..Hooks::default()
    }
}

fn removed(sim: &mut Simulation, pos: BlockPos, state: StateId, moved: bool) {
    if !moved {
        update_two_deep(sim, pos, state);
    }
}

fn update_two_deep(sim: &mut Simulation, pos: BlockPos, state: StateId) {
    for side in SIDES {
        sim.update_neighbors(pos + side, state);
    }
}

fn input(sim: &Simulation, pos: BlockPos, state: StateId) -> Signal {
    sim.signal_from(pos, sim.part(state).facing.opposite())
}

fn neighbor(sim: &mut Simulation, pos: BlockPos, state: StateId, _: StateId) {
    if sim.part(state).on == input(sim, pos, state).is_on() && !sim.is_due(pos, state) {
        sim.schedule(pos, DELAY);
    }
}

fn tick(sim: &mut Simulation, pos: BlockPos, state: StateId) {
    let (is_lit, input) = (sim.part(state).on, input(sim, pos, state));
    if is_lit != input.is_on() {
        return;
    }
    if is_lit {
        sim.burnouts.0.entry(Rank::of(pos)).or_default().push(sim.tick);
    }
    let is_burnt_out = sim.burnouts.is_burnt_out(pos);
    let reason = if is_burnt_out {
        RULE.because("burnt out: it went out {number} times within 60 ticks").number(TOO_OFTEN)
    } else {
        input.worded(sim, RULE, "put out by the {block} at {pos}", "lit, as its block is no longer powered")
    };
    if is_burnt_out && !is_lit {
        return sim.refuse(pos, reason);
    }
    let change = sim.set(pos, sim.with_flag(state, "lit", !is_lit), Flags::ALL, reason);
    if is_burnt_out && sim.part_at(pos).block == sim.part(state).block {
        sim.caused_by(change, |sim| sim.schedule(pos, RELIGHT_DELAY));
    }
}
