//! Heads and bells neither move nor ring here, but their `powered` follows power, and observers see that.

use crate::block::{Behaviour, StateId};
use crate::geom::BlockPos;
use crate::sim::{Flags, Hooks, Rule, Simulation};

pub const RULE: Rule = Rule("ornament");

pub fn hooks() -> Hooks {
    Hooks { neighbor: Some(neighbor), ..Hooks::default() }
}

fn neighbor(sim: &mut Simulation, pos: BlockPos, state: StateId, _: StateId) {
    let signal = sim.signal(pos);
    let flags = if sim.part(state).behaviour == Behaviour::Bell { Flags::ALL } else { Flags::SHAPES };
    sim.set(pos, sim.with_flag(state, "powered", signal.is_on()), flags, signal.reason(sim, RULE));
}
