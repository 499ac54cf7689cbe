//! A door is two cells that copy each other, and power at either opens both.

use super::trapdoor;
use crate::block::{Behaviour, StateId};
use crate::geom::{BlockPos, Direction};
use crate::sim::{Hooks, Reason, Rule, Simulation};

pub const RULE: Rule = Rule("door");

pub fn hooks() -> Hooks {
    Hooks { neighbor: Some(neighbor), shape: Some(shape), used: Some(trapdoor::swing), ..Hooks::default() }
}

fn other_half(sim: &Simulation, state: StateId) -> Direction {
    if sim.registry[state].get("half") == Some("upper") { Direction::Down } else { Direction::Up }
}

fn neighbor(sim: &mut Simulation, pos: BlockPos, state: StateId, source: StateId) {
    if sim.part(source).block != sim.part(state).block {
        let signal = sim.signal(pos).max(sim.signal(pos + other_half(sim, state)));
        trapdoor::follow(sim, pos, state, signal, RULE);
    }
}

fn shape(
    sim: &mut Simulation,
    pos: BlockPos,
    state: StateId,
    toward: Direction,
    other: StateId,
) -> Option<(StateId, Reason)> {
    if toward != other_half(sim, state) {
        return None;
    }
    if sim.part(other).behaviour != Behaviour::Door || other_half(sim, other) == toward {
        return Some((StateId::AIR, RULE.because("its other half at {pos} is gone").at(pos + toward)));
    }
    let half = if toward == Direction::Up { "lower" } else { "upper" };
    Some((sim.registry.with(other, "half", half), RULE.because("follows its other half at {pos}").at(pos + toward)))
}
