//! A trapdoor opens and shuts when its power changes, and by hand unless it needs power.

use super::Signal;
use crate::block::{StateId, Tag};
use crate::geom::BlockPos;
use crate::sim::action::USE;
use crate::sim::{Flags, Hooks, Rule, Simulation};

pub const RULE: Rule = Rule("trapdoor");

pub fn hooks() -> Hooks {
    Hooks {
        neighbor: Some(|sim, pos, state, _| follow(sim, pos, state, sim.signal(pos), RULE)),
        used: Some(swing),
        ..Hooks::default()
    }
}

/// Opens or shuts a door of any kind if its power has changed.
pub fn follow(sim: &mut Simulation, pos: BlockPos, state: StateId, signal: Signal, rule: Rule) {
    if signal.is_on() != sim.part(state).on {
        let new = sim.with_flag(sim.with_flag(state, "powered", signal.is_on()), "open", signal.is_on());
        sim.set(pos, new, Flags::SHAPES, signal.reason(sim, rule));
    }
}

/// Opens or shuts a door of any kind by hand.
pub fn swing(sim: &mut Simulation, pos: BlockPos, state: StateId) -> bool {
    let door = &sim.registry[state];
    if door.block.has(Tag::NeedsPower) {
        return false;
    }
    let new = sim.with_flag(state, "open", !door.is("open"));
    sim.set(pos, new, Flags::SHAPES, USE.because("the {block} was used").block(state));
    true
}
