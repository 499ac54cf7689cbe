//! A button is a lever that springs back.

use super::lever;
use crate::block::{StateId, Tag};
use crate::geom::BlockPos;
use crate::sim::action::USE;
use crate::sim::{Hooks, Rule, Simulation};

pub const RULE: Rule = Rule("button");

pub fn hooks() -> Hooks {
    Hooks { tick: Some(tick), used: Some(used), ..lever::hooks() }
}

fn duration(sim: &Simulation, state: StateId) -> u32 {
    if sim.registry[state].block.has(Tag::Wooden) { 30 } else { 20 }
}

fn used(sim: &mut Simulation, pos: BlockPos, state: StateId) -> bool {
    if sim.part(state).on {
        sim.refuse(pos, USE.because("the {block} is already down").block(state));
    } else {
        let change = lever::flip(sim, pos, state, USE.because("the {block} was used").block(state));
        sim.caused_by(change, |sim| sim.schedule(pos, duration(sim, state)));
    }
    true
}

fn tick(sim: &mut Simulation, pos: BlockPos, state: StateId) {
    if sim.part(state).on {
        lever::flip(sim, pos, state, RULE.because("sprang back after {number} ticks").number(duration(sim, state)));
    }
}
