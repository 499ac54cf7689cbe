//! Tripwire feels the entities in it, and tells the hook at one of its ends.

use glam::DVec3;

use super::tripwire_hook;
use crate::block::prop::{ATTACHED, POWERED, joined};
use crate::block::{Behaviour, BlockState, StateId};
use crate::entity::Groups;
use crate::geom::{Aabb, BlockPos, Direction};
use crate::sim::component::{Component, Hooks};
use crate::sim::entities::phrases;
use crate::sim::{Context, Reason, Rule, UpdateFlags};

pub(super) const RULE: Rule = Rule("tripwire");

/// Between one look at a tripped line and the next.
pub const DELAY: u32 = 10;

pub const COMPONENT: Component = Component::new(&[Behaviour::Tripwire], &[RULE], hooks);

fn hooks(_: &BlockState) -> Hooks {
    Hooks {
        placed: Some(|world, pos, state, old| {
            if !world.same_block(old, state) {
                tell_hooks(world, pos, state);
            }
        }),
        removed: Some(|world, pos, state, moved| {
            if !moved {
                tell_hooks(world, pos, world.with(state, POWERED, true));
            }
        }),
        shape: Some(shape),
        entity_inside: Some(|world, pos, state| {
            if !world.is_scheduled(pos, state) {
                feel(world, pos, state);
            }
        }),
        tick: Some(|world, pos, state| {
            if world.value(state, POWERED) {
                feel(world, pos, state);
            }
        }),
        ..Hooks::default()
    }
}

fn shape(
    world: &mut Context,
    pos: BlockPos,
    state: StateId,
    toward: Direction,
    other: StateId,
) -> Option<(StateId, Reason)> {
    let joins = world.behaviour(other) == Behaviour::Tripwire || tripwire_hook::faces(&world.registry()[other], toward);
    let reason = RULE.because("reshaped when {pos} became {block}").at(pos + toward).block(other);
    toward.is_horizontal().then(|| (world.with(state, joined(toward), joins), reason))
}

fn feel(world: &mut Context, pos: BlockPos, state: StateId) {
    let (low, high) = if world.value(state, ATTACHED) { (1.0, 2.5) } else { (0.0, 8.0) };
    let reach = Aabb { min: DVec3::ZERO.with_y(low / 16.0), max: DVec3::ONE.with_y(high / 16.0) };
    let tripped = world.blame(reach.moved(pos.as_dvec3()), Groups::TANGIBLE, RULE, &phrases!("tripped"));
    let is_tripped = tripped.is_some();
    let new = world.with(state, POWERED, is_tripped);
    let change = world.set(pos, new, UpdateFlags::ALL, tripped.unwrap_or(RULE.because("nothing is in it any more")));
    world.caused_by(change, |world| {
        if change.is_some() {
            tell_hooks(world, pos, new);
        }
        if is_tripped {
            world.schedule(pos, DELAY);
        }
    });
}

/// The game looks only south and west. The hook that it finds sees to the other.
fn tell_hooks(world: &mut Context, pos: BlockPos, wire: StateId) {
    for side in [Direction::South, Direction::West] {
        let end = tripwire_hook::span(pos, side).find(|&cell| world.behaviour_at(cell) != Behaviour::Tripwire);
        if let Some(hook) = end.filter(|&cell| tripwire_hook::faces(world.state(cell), side)) {
            tripwire_hook::refresh(world, hook, world.get(hook), Some((pos, wire)));
            world.schedule(hook, DELAY);
        }
    }
}
