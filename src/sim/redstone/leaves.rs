//! Leaves count their distance to a log, a step a tick. Observers see it, so builds use leaves as wires.

use crate::block::{Behaviour, StateId};
use crate::geom::{BlockPos, Direction};
use crate::sim::{Flags, Hooks, Reason, Rule, Simulation};

pub const RULE: Rule = Rule("leaf_distance");

const FAR: u8 = 7;

pub fn hooks() -> Hooks {
    Hooks { shape: Some(shape), tick: Some(tick), ..Hooks::default() }
}

fn distance(sim: &Simulation, state: StateId) -> u8 {
    match sim.part(state).behaviour {
        Behaviour::Log => 0,
        Behaviour::Leaves => sim.registry[state].number("distance").map_or(FAR, |distance| distance.min(FAR)),
        _ => FAR,
    }
}

fn shape(
    sim: &mut Simulation,
    pos: BlockPos,
    state: StateId,
    _: Direction,
    other: StateId,
) -> Option<(StateId, Reason)> {
    if distance(sim, other) != 0 || distance(sim, state) != 1 {
        sim.schedule(pos, 1);
    }
    None
}

fn tick(sim: &mut Simulation, pos: BlockPos, state: StateId) {
    let around = Direction::ALL.into_iter().map(|side| (distance(sim, sim.get(pos + side)) + 1, pos + side));
    let (distance, reason) = match around.min_by_key(|(distance, _)| *distance) {
        Some((distance, cell)) if distance < FAR => {
            let reason = RULE.because("is {number} from a log, by way of the {block} at {pos}");
            (distance, reason.number(distance).at(cell).block(sim.get(cell)))
        }
        _ => (FAR, RULE.because("has no log within {number} steps").number(FAR - 1)),
    };
    sim.set(pos, sim.with_number(state, "distance", distance), Flags::ALL, reason);
}
