//! Heads and bells neither move nor ring here, but their `powered` follows power, and observers see that.

use crate::block::prop::POWERED;
use crate::block::{Behaviour, BlockState, StateId};
use crate::geom::BlockPos;
use crate::sim::component::{Component, Hooks};
use crate::sim::{Context, Rule, UpdateFlags};

pub(super) const RULE: Rule = Rule("ornament");

pub const COMPONENT: Component = Component::new(&[Behaviour::Bell, Behaviour::Head], &[RULE], hooks);

fn hooks(_: &BlockState) -> Hooks {
    Hooks { neighbor: Some(neighbor), ..Hooks::default() }
}

fn neighbor(world: &mut Context, pos: BlockPos, state: StateId, _: StateId) {
    let signal = world.signal(pos);
    let flags = if world.behaviour(state) == Behaviour::Bell { UpdateFlags::ALL } else { UpdateFlags::SHAPES };
    world.set(pos, world.with(state, POWERED, signal.is_on()), flags, signal.reason(world, RULE));
}
