//! An observer gives a two-tick pulse two ticks after a shape update on its face.

use super::diode::update_output;
use crate::block::StateId;
use crate::geom::{BlockPos, Direction};
use crate::sim::{Flags, Hooks, Reason, Rule, Simulation};

pub const RULE: Rule = Rule("observer");

const DELAY: u32 = 2;

pub fn hooks() -> Hooks {
    Hooks { placed: Some(placed), removed: Some(removed), shape: Some(shape), tick: Some(tick), ..Hooks::default() }
}

fn shape(
    sim: &mut Simulation,
    pos: BlockPos,
    state: StateId,
    toward: Direction,
    _: StateId,
) -> Option<(StateId, Reason)> {
    let part = sim.part(state);
    if toward == part.facing && !part.on {
        sim.schedule(pos, DELAY);
    }
    None
}

fn tick(sim: &mut Simulation, pos: BlockPos, state: StateId) {
    let part = sim.part(state);
    let reason = if part.on {
        RULE.because("its pulse ended")
    } else {
        RULE.because("saw a change at {pos}").at(pos + part.facing)
    };
    let change = sim.set(pos, sim.with_flag(state, "powered", !part.on), Flags::SHAPES, reason);
    sim.caused_by(change, |sim| {
        if !part.on {
            sim.schedule(pos, DELAY);
        }
        update_output(sim, pos, state);
    });
}

/// One that is moved in mid-pulse has left behind the tick that would have ended it.
fn placed(sim: &mut Simulation, pos: BlockPos, state: StateId, old: StateId) {
    let part = sim.part(state);
    if part.on && sim.part(old).block != part.block && !sim.is_scheduled(pos, state) {
        let reason = RULE.because("its pulse ended as it was put down");
        let change = sim.set(pos, sim.with_flag(state, "powered", false), Flags::QUIET, reason);
        sim.caused_by(change, |sim| update_output(sim, pos, state));
    }
}

fn removed(sim: &mut Simulation, pos: BlockPos, state: StateId, _: bool) {
    if sim.part(state).on && sim.is_scheduled(pos, state) {
        update_output(sim, pos, state);
    }
}
