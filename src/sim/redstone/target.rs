//! A target turns dust toward itself. Nothing shoots at it, so all it ever does is fall quiet.

use crate::block::prop::POWER;
use crate::block::{Behaviour, BlockState, StateId};
use crate::geom::BlockPos;
use crate::sim::component::{Component, Hooks, Output};
use crate::sim::{Context, Rule, UpdateFlags};

pub(super) const RULE: Rule = Rule("target");

pub const COMPONENT: Component = Component::new(&[Behaviour::Target], &[RULE], hooks);

fn hooks(state: &BlockState) -> Hooks {
    Hooks {
        placed: Some(placed),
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

fn reset(world: &mut Context, pos: BlockPos, state: StateId, flags: UpdateFlags) {
    world.set(pos, world.with(state, POWER, 0), flags, RULE.because("its pulse ended"));
}
