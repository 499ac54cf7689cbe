//! A button is a lever that springs back. An arrow holds a wooden one down.

use super::lever;
use crate::block::prop::POWERED;
use crate::block::{Behaviour, BlockState, StateId, Tag};
use crate::entity::Groups;
use crate::geom::{Aabb, BlockPos};
use crate::sim::action::USE;
use crate::sim::component::{Component, Hooks};
use crate::sim::entities::phrases;
use crate::sim::{Context, Reason, Rule};

pub(super) const RULE: Rule = Rule("button");

pub const COMPONENT: Component = Component::new(&[Behaviour::Button], &[RULE], hooks);

fn hooks(state: &BlockState) -> Hooks {
    let feels_arrows = state.block.has(Tag::Wooden) && !state.value(POWERED);
    Hooks {
        tick: Some(tick),
        used: Some(used),
        entity_inside: feels_arrows.then_some(|world, pos, state| {
            if let Some(reason) = arrow_in(world, pos, state) {
                press(world, pos, state, reason);
            }
        }),
        ..lever::hooks(state)
    }
}

fn arrow_in(world: &Context, pos: BlockPos, state: StateId) -> Option<Reason> {
    let button = &world.registry()[state];
    let knob = button.shape.outline.iter().copied().reduce(Aabb::union).filter(|_| button.block.has(Tag::Wooden))?;
    world.blame(knob.moved(pos.as_dvec3()), Groups::ARROW, RULE, &phrases!("pressed"))
}

fn press(world: &mut Context, pos: BlockPos, state: StateId, reason: Reason) {
    let change = lever::flip(world, pos, state, reason);
    world.caused_by(change, |world| world.schedule(pos, duration(world, state)));
}

fn duration(world: &Context, state: StateId) -> u32 {
    if world.registry()[state].block.has(Tag::Wooden) { 30 } else { 20 }
}

fn used(world: &mut Context, pos: BlockPos, state: StateId) -> bool {
    if world.value(state, POWERED) {
        world.refuse(pos, USE.because("the {block} is already down").block(state));
    } else {
        press(world, pos, state, USE.because("the {block} was used").block(state));
    }
    true
}

fn tick(world: &mut Context, pos: BlockPos, state: StateId) {
    if !world.value(state, POWERED) {
        return;
    }
    if arrow_in(world, pos, state).is_some() {
        world.schedule(pos, duration(world, state));
    } else {
        lever::flip(world, pos, state, RULE.because("sprang back after {number} ticks").number(duration(world, state)));
    }
}
