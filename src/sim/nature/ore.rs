//! Redstone ore glows when touched, until a random tick.

use crate::block::{Behaviour, BlockState, StateId};
use crate::geom::BlockPos;
use crate::sim::{Flags, Hooks, Rule, Simulation};

pub(super) const ORE: Rule = Rule("ore");

pub(super) fn hooks(state: &BlockState) -> Hooks {
    let used: fn(&mut Simulation, BlockPos, StateId) -> bool = |sim, pos, _| {
        glow(sim, pos, true, "lit by a hand");
        true
    };
    let fade: fn(&mut Simulation, BlockPos, StateId) = |sim, pos, _| glow(sim, pos, false, "faded by a random tick");
    Hooks { used: Some(used), random_tick: state.is("lit").then_some(fade), ..Hooks::default() }
}

/// A body stands on the cell.
pub(in crate::sim) fn tread(sim: &mut Simulation, pos: BlockPos) {
    if sim.part_at(pos).behaviour == Behaviour::RedstoneOre {
        glow(sim, pos, true, "lit by a body on it");
    }
}

fn glow(sim: &mut Simulation, pos: BlockPos, is_lit: bool, text: &'static str) {
    sim.set(pos, sim.with_flag(sim.get(pos), "lit", is_lit), Flags::ALL, ORE.because(text));
}
