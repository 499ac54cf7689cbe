//! Copper weathers stage by stage, sooner beside older copper and never beside younger.

use crate::block::{BlockState, StateId, Tag};
use crate::geom::{BlockBox, BlockPos};
use crate::sim::{Flags, Rule, Simulation};

pub(super) const WEATHERING: Rule = Rule("weathering");

const STAGES: usize = 4;
const REACH: i32 = 4;
const ODDS: f64 = 64.0 / 1125.0;

/// A door's upper half follows its lower.
pub(super) fn may_weather(state: &BlockState) -> bool {
    state.block.has(Tag::Weathers) && state.block.becomes.is_some() && state.get("half") != Some("upper")
}

/// Its own stage included.
fn stages_left(sim: &Simulation, id: StateId) -> usize {
    std::iter::successors(Some(id), |&id| sim.registry[id].block.becomes).take(STAGES).count()
}

pub(super) fn weather(sim: &mut Simulation, pos: BlockPos, id: StateId) {
    let mut chance = sim.chance(pos, "copper");
    let Some(next) = sim.successor(id).filter(|_| chance.unit() < ODDS) else { return };
    let is_near = |cell: &BlockPos| (1..=REACH).contains(&(*cell - pos).abs().element_sum());
    let near = BlockBox::cell(pos).grown(REACH).cells().filter(is_near).map(|cell| sim.state(cell));
    let others: Vec<_> =
        near.filter(|other| other.block.has(Tag::Weathers)).map(|other| stages_left(sim, other.id)).collect();
    let own = stages_left(sim, id);
    let older = others.iter().filter(|&&other| other < own).count();
    let share = (older + 1) as f64 / (others.len() + 1) as f64;
    if others.iter().all(|&other| other <= own)
        && chance.unit() < share * share * if own == STAGES { 0.75 } else { 1.0 }
    {
        sim.set(pos, next, Flags::ALL, WEATHERING.because("weathered by a random tick"));
    }
}
