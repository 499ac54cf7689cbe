//! A lamp lights at once and goes out four ticks late.

use crate::block::StateId;
use crate::geom::BlockPos;
use crate::sim::{Flags, Hooks, Rule, Simulation};

pub const RULE: Rule = Rule("lamp");

const AFTERGLOW: u32 = 4;

pub fn hooks() -> Hooks {
    Hooks { neighbor: Some(neighbor), tick: Some(tick), ..Hooks::default() }
}

fn neighbor(sim: &mut Simulation, pos: BlockPos, state: StateId, _: StateId) {
    let signal = sim.signal(pos);
    match (sim.part(state).on, signal.is_on()) {
        (true, false) => sim.schedule(pos, AFTERGLOW),
        (false, true) => _ = sim.set(pos, sim.with_flag(state, "lit", true), Flags::SHAPES, signal.reason(sim, RULE)),
        _ => {}
    }
}

fn tick(sim: &mut Simulation, pos: BlockPos, state: StateId) {
    if !sim.has_signal(pos) {
        sim.set(pos, sim.with_flag(state, "lit", false), Flags::SHAPES, RULE.because("no longer powered"));
    }
}
