//! A button is a lever that springs back.

use super::lever;
use crate::block::prop::POWERED;
use crate::block::{Behaviour, BlockState, StateId, Tag};
use crate::geom::BlockPos;
use crate::sim::action::USE;
use crate::sim::component::{Component, Hooks};
use crate::sim::{Context, Rule};

pub(super) const RULE: Rule = Rule("button");

pub const COMPONENT: Component = Component::new(&[Behaviour::Button], &[RULE], hooks);

fn hooks(state: &BlockState) -> Hooks {
    Hooks { tick: Some(tick), used: Some(used), ..lever::hooks(state) }
}

fn duration(world: &Context, state: StateId) -> u32 {
    if world.registry()[state].block.has(Tag::Wooden) { 30 } else { 20 }
}

fn used(world: &mut Context, pos: BlockPos, state: StateId) -> bool {
    if world.value(state, POWERED) {
        world.refuse(pos, USE.because("the {block} is already down").block(state));
    } else {
        let change = lever::flip(world, pos, state, USE.because("the {block} was used").block(state));
        world.caused_by(change, |world| world.schedule(pos, duration(world, state)));
    }
    true
}

fn tick(world: &mut Context, pos: BlockPos, state: StateId) {
    if world.value(state, POWERED) {
        lever::flip(world, pos, state, RULE.because("sprang back after {number} ticks").number(duration(world, state)));
    }
}
