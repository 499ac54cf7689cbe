//! Scaffolding counts its distance from a footing, a step a tick, and comes down at seven.

use super::support::SUPPORT;
use super::{destroy, falling};
use crate::block::{Behaviour, StateId};
use crate::geom::{BlockPos, Direction};
use crate::sim::{Flags, Hooks, Simulation};

const TOO_FAR: u8 = 7;

pub(super) fn hooks() -> Hooks {
    Hooks {
        placed: Some(|sim, pos, _, _| sim.schedule(pos, 1)),
        shape: Some(|sim, pos, _, _, _| {
            sim.schedule(pos, 1);
            None
        }),
        tick: Some(tick),
        ..Hooks::default()
    }
}

fn distance(sim: &Simulation, pos: BlockPos) -> Option<u8> {
    let state = sim.state(pos);
    state.number("distance").filter(|_| state.block.behaviour == Behaviour::Scaffolding)
}

fn tick(sim: &mut Simulation, pos: BlockPos, id: StateId) {
    let below = pos + Direction::Down;
    let has_footing = || sim.registry[sim.face(below, Direction::Up)].shape.sturdy.contains(Direction::Up);
    let from_below = distance(sim, below).or_else(|| has_footing().then_some(0));
    let beside = Direction::HORIZONTAL.into_iter().filter_map(|side| distance(sim, pos + side));
    match beside.map(|steps| steps.saturating_add(1)).chain(from_below).min().filter(|&steps| steps < TOO_FAR) {
        Some(steps) => {
            let overhangs = steps > 0 && distance(sim, below).is_none();
            let new = sim.with_flag(sim.with_number(id, "distance", steps), "bottom", overhangs);
            sim.set(pos, new, Flags::ALL, SUPPORT.because("is {number} from a footing").number(steps));
        }
        None if distance(sim, pos) == Some(TOO_FAR) && sim.state(below).material.replaceable => {
            falling::tick(sim, pos, id);
        }
        None => destroy(sim, pos, SUPPORT.because("has no footing within {number} steps").number(TOO_FAR - 1)),
    }
}
