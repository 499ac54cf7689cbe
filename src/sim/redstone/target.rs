//! A target turns dust toward itself. Nothing shoots at it, so all it ever does is fall quiet.

use crate::block::StateId;
use crate::geom::BlockPos;
use crate::sim::{Flags, Hooks, Rule, Simulation};

pub const RULE: Rule = Rule("target");

pub fn hooks() -> Hooks {
    Hooks { placed: Some(placed), tick: Some(|sim, pos, state| reset(sim, pos, state, Flags::ALL)), ..Hooks::default() }
}

fn placed(sim: &mut Simulation, pos: BlockPos, state: StateId, old: StateId) {
    if sim.part(old).block != sim.part(state).block && !sim.is_scheduled(pos, state) {
        reset(sim, pos, state, Flags::QUIET);
    }
}

fn reset(sim: &mut Simulation, pos: BlockPos, state: StateId, flags: Flags) {
    sim.set(pos, sim.with_number(state, "power", 0), flags, RULE.because("its pulse ended"));
}
