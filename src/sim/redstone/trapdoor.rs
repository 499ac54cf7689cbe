//! A trapdoor opens and shuts when its power changes, and by hand unless it needs power.

use super::Signal;
use crate::block::prop::{OPEN, POWERED};
use crate::block::{Behaviour, BlockState, StateId, Tag};
use crate::geom::BlockPos;
use crate::sim::action::USE;
use crate::sim::component::{Component, Hooks, Input};
use crate::sim::{Context, Rule, UpdateFlags};

pub(super) const RULE: Rule = Rule("trapdoor");

pub const COMPONENT: Component = Component::new(&[Behaviour::Trapdoor], &[RULE], hooks);

fn hooks(_: &BlockState) -> Hooks {
    Hooks {
        neighbor: Some(|world, pos, state, _| follow(world, pos, state, world.signal(pos), RULE)),
        used: Some(swing),
        input: Input::ALL_SIDES,
        ..Hooks::default()
    }
}

/// Opens or shuts a door of any kind if its power has changed.
pub fn follow(world: &mut Context, pos: BlockPos, state: StateId, signal: Signal, rule: Rule) {
    if signal.is_on() != world.value(state, POWERED) {
        let new = world.with(world.with(state, POWERED, signal.is_on()), OPEN, signal.is_on());
        world.set(pos, new, UpdateFlags::SHAPES, signal.reason(world, rule));
    }
}

/// Opens or shuts a door of any kind by hand.
pub fn swing(world: &mut Context, pos: BlockPos, state: StateId) -> bool {
    let door = &world.registry()[state];
    if door.block.has(Tag::NeedsPower) {
        return false;
    }
    let new = world.with(state, OPEN, !door.value(OPEN));
    world.set(pos, new, UpdateFlags::SHAPES, USE.because("the {block} was used").block(state));
    true
}
