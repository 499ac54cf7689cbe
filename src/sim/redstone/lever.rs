//! A lever powers its neighbours, and through the block that it is on.

use crate::block::{BlockState, StateId};
use crate::geom::{BlockPos, Direction};
use crate::sim::action::USE;
use crate::sim::{EventId, Flags, Hooks, Reason, Simulation};

pub fn hooks() -> Hooks {
    Hooks { removed: Some(removed), used: Some(used), ..Hooks::default() }
}

/// The side on which a lever or button is fixed.
pub fn support(state: &BlockState) -> Direction {
    match state.get("face") {
        Some("floor") => Direction::Down,
        Some("ceiling") => Direction::Up,
        _ => state.get("facing").and_then(|facing| facing.parse().ok()).map_or(Direction::Down, Direction::opposite),
    }
}

pub fn flip(sim: &mut Simulation, pos: BlockPos, state: StateId, reason: Reason) -> Option<EventId> {
    let change = sim.set(pos, sim.with_flag(state, "powered", !sim.part(state).on), Flags::ALL, reason);
    sim.caused_by(change, |sim| update(sim, pos, state));
    change
}

fn update(sim: &mut Simulation, pos: BlockPos, state: StateId) {
    sim.update_neighbors(pos, state);
    sim.update_neighbors(pos + support(&sim.registry[state]), state);
}

fn used(sim: &mut Simulation, pos: BlockPos, state: StateId) -> bool {
    flip(sim, pos, state, USE.because("the {block} was used").block(state));
    true
}

fn removed(sim: &mut Simulation, pos: BlockPos, state: StateId, moved: bool) {
    if !moved && sim.part(state).on {
        update(sim, pos, state);
    }
}
