//! Tripwire feels the bodies in it, and tells the hook at one of its ends.

use glam::DVec3;

use super::tripwire_hook;
use crate::block::{Behaviour, StateId};
use crate::geom::{Aabb, BlockPos, Direction};
use crate::sim::{Flags, Hooks, Reason, Rule, Simulation};

pub const RULE: Rule = Rule("tripwire");

/// Between one look at a tripped line and the next.
pub const DELAY: u32 = 10;

pub fn hooks() -> Hooks {
    Hooks {
        placed: Some(|sim, pos, state, old| {
            if sim.part(old).block != sim.part(state).block {
                tell_hooks(sim, pos, state);
            }
        }),
        removed: Some(|sim, pos, state, moved| {
            if !moved {
                tell_hooks(sim, pos, sim.with_flag(state, "powered", true));
            }
        }),
        shape: Some(shape),
        entity_inside: Some(|sim, pos, state| {
            if !sim.is_scheduled(pos, state) {
                feel(sim, pos, state);
            }
        }),
        tick: Some(|sim, pos, state| {
            if sim.part(state).on {
                feel(sim, pos, state);
            }
        }),
        ..Hooks::default()
    }
}

fn shape(
    sim: &mut Simulation,
    pos: BlockPos,
    state: StateId,
    toward: Direction,
    other: StateId,
) -> Option<(StateId, Reason)> {
    let joins = sim.part(other).behaviour == Behaviour::Tripwire || tripwire_hook::faces(sim.part(other), toward);
    let reason = RULE.because("reshaped when {pos} became {block}").at(pos + toward).block(other);
    toward.is_horizontal().then(|| (sim.with_flag(state, toward.name(), joins), reason))
}

fn feel(sim: &mut Simulation, pos: BlockPos, state: StateId) {
    let (low, high) = if sim.registry[state].is("attached") { (1.0, 2.5) } else { (0.0, 8.0) };
    let reach = Aabb { min: DVec3::ZERO.with_y(low / 16.0), max: DVec3::ONE.with_y(high / 16.0) };
    let is_tripped = sim.bodies.touching(reach.moved(pos.as_dvec3())).1 > 0;
    let new = sim.with_flag(state, "powered", is_tripped);
    let text = if is_tripped { "tripped by a body in it" } else { "nothing is in it any more" };
    let change = sim.set(pos, new, Flags::ALL, RULE.because(text));
    sim.caused_by(change, |sim| {
        if change.is_some() {
            tell_hooks(sim, pos, new);
        }
        if is_tripped {
            sim.schedule(pos, DELAY);
        }
    });
}

/// The game looks only south and west. The hook that it finds sees to the other.
fn tell_hooks(sim: &mut Simulation, pos: BlockPos, wire: StateId) {
    for side in [Direction::South, Direction::West] {
        let end = tripwire_hook::span(pos, side).find(|&cell| sim.part_at(cell).behaviour != Behaviour::Tripwire);
        if let Some(hook) = end.filter(|&cell| tripwire_hook::faces(sim.part_at(cell), side)) {
            tripwire_hook::refresh(sim, hook, sim.get(hook), Some((pos, wire)));
            sim.schedule(hook, DELAY);
        }
    }
}
