//! A piston's head stands and falls with its base, and passes updates back to it.

use super::RULE;
use crate::block::{Behaviour, StateId};
use crate::geom::{BlockPos, Direction};
use crate::sim::{Hooks, Part, Reason, Simulation, nature};

pub fn hooks() -> Hooks {
    Hooks { removed: Some(removed), neighbor: Some(neighbor), shape: Some(shape), ..Hooks::default() }
}

/// The `type` of the head and the moving block that belong to this piston.
pub fn kind(piston: Part) -> &'static str {
    if piston.behaviour == Behaviour::StickyPiston { "sticky" } else { "normal" }
}

pub fn of(sim: &Simulation, piston: Part) -> StateId {
    sim.registry.intern("minecraft:piston_head", &[("facing", piston.facing.name()), ("type", kind(piston))])
}

fn has_base(sim: &Simulation, pos: BlockPos, state: StateId) -> bool {
    let facing = sim.part(state).facing;
    let base = sim.part_at(pos - facing);
    super::is_piston(base.behaviour)
        && base.on
        && base.facing == facing
        && sim.registry[state].get("type") == Some(kind(base))
}

fn stands(sim: &Simulation, pos: BlockPos, state: StateId) -> bool {
    let facing = sim.part(state).facing;
    let base = sim.part_at(pos - facing);
    base.behaviour == Behaviour::MovingPiston && base.facing == facing || has_base(sim, pos, state)
}

fn removed(sim: &mut Simulation, pos: BlockPos, state: StateId, _: bool) {
    if has_base(sim, pos, state) {
        nature::destroy(sim, pos - sim.part(state).facing, RULE.because("its head at {pos} is gone").at(pos));
    }
}

fn neighbor(sim: &mut Simulation, pos: BlockPos, state: StateId, source: StateId) {
    if stands(sim, pos, state) {
        sim.update_cell(pos - sim.part(state).facing, source);
    }
}

fn shape(
    sim: &mut Simulation,
    pos: BlockPos,
    state: StateId,
    toward: Direction,
    _: StateId,
) -> Option<(StateId, Reason)> {
    (toward.opposite() == sim.part(state).facing && !stands(sim, pos, state))
        .then(|| (StateId::AIR, RULE.because("its piston at {pos} is gone").at(pos + toward)))
}
