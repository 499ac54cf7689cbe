//! A target gives a pulse when it is shot, the stronger the nearer to its middle. It turns dust toward itself.

use super::signal::FULL;
use crate::block::prop::POWER;
use crate::block::{Behaviour, BlockState, StateId};
use crate::geom::BlockPos;
use crate::sim::component::{Component, Hit, Hooks, Output};
use crate::sim::{Context, Rule, UpdateFlags};

pub(super) const RULE: Rule = Rule("target");

pub const COMPONENT: Component = Component::new(&[Behaviour::Target], &[RULE], hooks);

fn hooks(state: &BlockState) -> Hooks {
    Hooks {
        placed: Some(placed),
        projectile_hit: Some(hit),
        tick: Some(|world, pos, state| reset(world, pos, state, UpdateFlags::ALL)),
        output: Output::all_sides(state.value(POWER)),
        ..Hooks::default()
    }
}

fn placed(world: &mut Context, pos: BlockPos, state: StateId, old: StateId) {
    if !world.same_block(old, state) && !world.is_scheduled(pos, state) {
        reset(world, pos, state, UpdateFlags::QUIET);
    }
}

fn hit(world: &mut Context, pos: BlockPos, state: StateId, hit: Hit) {
    if world.is_scheduled(pos, state) {
        return;
    }
    let mut miss = (hit.point - pos.as_dvec3() - 0.5).abs();
    miss[hit.face.axis() as usize] = 0.0;
    let strength = (f64::from(FULL) * (0.5 - miss.max_element()) / 0.5).ceil().max(1.0) as u8;
    let change = world.set(pos, world.with(state, POWER, strength), UpdateFlags::ALL, RULE.because("it was shot"));
    world.caused_by(change, |world| world.schedule(pos, if hit.is_arrow { 20 } else { 8 }));
}

fn reset(world: &mut Context, pos: BlockPos, state: StateId, flags: UpdateFlags) {
    world.set(pos, world.with(state, POWER, 0), flags, RULE.because("its pulse ended"));
}
