//! A fence gate opens as a trapdoor does, and sits lower beside a wall.

use super::trapdoor;
use crate::block::{Behaviour, StateId};
use crate::geom::{BlockPos, Direction};
use crate::sim::{Hooks, Reason, Rule, Simulation};

pub const RULE: Rule = Rule("gate");

pub fn hooks() -> Hooks {
    Hooks {
        neighbor: Some(|sim, pos, state, _| trapdoor::follow(sim, pos, state, sim.signal(pos), RULE)),
        shape: Some(shape),
        used: Some(trapdoor::swing),
        ..Hooks::default()
    }
}

fn shape(
    sim: &mut Simulation,
    pos: BlockPos,
    state: StateId,
    toward: Direction,
    _: StateId,
) -> Option<(StateId, Reason)> {
    if toward.axis() != sim.part(state).facing.clockwise().axis() {
        return None;
    }
    let wall = [pos + toward, pos - toward].into_iter().find(|&cell| sim.part_at(cell).behaviour == Behaviour::Wall);
    let reason = match wall {
        Some(wall) => RULE.because("hangs on the wall at {pos}").at(wall),
        None => RULE.because("has no wall beside it"),
    };
    Some((sim.with_flag(state, "in_wall", wall.is_some()), reason))
}
