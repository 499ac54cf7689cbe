//! What a comparator reads from each kind of block.

use super::signal::FULL;
use crate::block::{Behaviour, BlockState};
use crate::geom::BlockPos;
use crate::sim::Simulation;

pub(in crate::sim) fn is_measurable(state: &BlockState) -> bool {
    of_state(state).is_some()
}

pub(in crate::sim) fn measure(sim: &Simulation, pos: BlockPos) -> u8 {
    let state = sim.state(pos);
    of_state(state).unwrap_or(0)
}

fn of_state(state: &BlockState) -> Option<u8> {
    match state.block.behaviour {
        // Of the cauldrons that have no level, the one that glows is full of lava.
        Behaviour::Cauldron => Some(state.number("level").unwrap_or(if state.emission > 0 { 3 } else { 0 })),
        Behaviour::Cake => Some(2 * 7_u8.saturating_sub(state.number("bites").unwrap_or(0))),
        // Hives, respawn anchors and end portal frames hold their reading in their state.
        _ => state
            .number("honey_level")
            .or_else(|| state.number("charges").map(|charges| charges.min(4) * FULL / 4))
            .or_else(|| state.get("eye").map(|_| FULL * u8::from(state.is("eye")))),
    }
}
