//! TNT is lit by power, fire, a hand or a blast, and becomes a body with a fuse.

use glam::DVec3;

use super::emptied;
use crate::block::StateId;
use crate::geom::BlockPos;
use crate::sim::{Flags, Reason, Rule, Simulation, bodies};

pub(super) const TNT: Rule = Rule("tnt");

const FUSE: u32 = 80;

pub(super) fn check_power(sim: &mut Simulation, pos: BlockPos) {
    if sim.has_signal(pos) {
        light(sim, pos, TNT.because("lit by redstone power"));
    }
}

pub(super) fn used(sim: &mut Simulation, pos: BlockPos, _: StateId) -> bool {
    light(sim, pos, TNT.because("lit by hand"))
}

/// Turns the block at `pos` into lit TNT, unless the game rules forbid it.
pub(super) fn light(sim: &mut Simulation, pos: BlockPos, reason: Reason) -> bool {
    light_with_fuse(sim, pos, FUSE, reason)
}

pub(super) fn light_with_fuse(sim: &mut Simulation, pos: BlockPos, fuse: u32, reason: Reason) -> bool {
    if !sim.rules.tnt_explodes {
        sim.refuse(pos, TNT.because("not lit: the game rule tntExplodes is false"));
        return false;
    }
    let id = sim.get(pos);
    let change = sim.set(pos, emptied(&sim.registry[id]), Flags::ALL, reason);
    sim.caused_by(change, |sim| launch(sim, pos, id, fuse));
    true
}

/// Puts lit TNT in a cell, as a dispenser does.
pub(in crate::sim) fn prime_tnt(sim: &mut Simulation, pos: BlockPos) {
    launch(sim, pos, sim.registry.named("tnt"), FUSE);
}

fn launch(sim: &mut Simulation, pos: BlockPos, block: StateId, fuse: u32) {
    let hop = bodies::any_heading(&mut sim.chance(pos, "tnt")) * 0.02 + DVec3::Y * 0.2;
    bodies::add_lit(sim, pos, hop, block, fuse);
}
