//! What a comparator reads from each kind of block.

use super::signal::FULL;
use crate::block::{Behaviour, BlockState};
use crate::sim::component::{Component, Hooks};

pub const COMPONENT: Component = Component::shared(&[], hooks);

fn hooks(state: &BlockState) -> Option<Hooks> {
    of_state(state)?;
    Some(Hooks { reading: Some(|world, pos, _| of_state(world.state(pos)).unwrap_or(0)), ..Hooks::default() })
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
