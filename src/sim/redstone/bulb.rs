//! A copper bulb toggles each time that power reaches it.

use crate::block::StateId;
use crate::geom::BlockPos;
use crate::sim::{Flags, Hooks, Rule, Simulation};

pub const RULE: Rule = Rule("bulb");

pub fn hooks() -> Hooks {
    Hooks {
        placed: Some(|sim, pos, state, old| {
            if sim.part(old).block != sim.part(state).block {
                neighbor(sim, pos, state, old);
            }
        }),
        neighbor: Some(neighbor),
        ..Hooks::default()
    }
}

fn neighbor(sim: &mut Simulation, pos: BlockPos, state: StateId, _: StateId) {
    let signal = sim.signal(pos);
    if signal.is_on() != sim.registry[state].is("powered") {
        let toggled = sim.with_flag(state, "lit", sim.part(state).on != signal.is_on());
        let reason = signal.worded(sim, RULE, "toggled by the {block} at {pos}", "no longer powered");
        sim.set(pos, sim.with_flag(toggled, "powered", signal.is_on()), Flags::ALL, reason);
    }
}
