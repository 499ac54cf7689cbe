//! A cactus grows as cane does, and under the `java` rule set may flower instead.
//!
//! It cannot stand beside anything solid, or under liquid.

use super::support::{self, SUPPORT};
use super::{GROWTH, cane};
use crate::block::prop::AGE;
use crate::block::{Behaviour, BlockState, Form, RuleSet, StateId, Tag};
use crate::geom::{BlockPos, Direction};
use crate::sim::component::{Component, Hooks};
use crate::sim::{Context, Reason, UpdateFlags};

const FLOWERING_AGE: u8 = 8;

pub const COMPONENT: Component = Component::new(&[Behaviour::Cactus], &[GROWTH], hooks);

fn hooks(_: &BlockState) -> Hooks {
    Hooks { random_tick: Some(grow), lacks: Some(lacks_room), ..support::toppling() }
}

fn lacks_room(world: &mut Context, pos: BlockPos, _: StateId) -> Option<Reason> {
    let crowds = |&next: &BlockPos| world.is_solid(next) || world.state(next).block.has(Tag::Hot);
    if let Some(beside) = Direction::HORIZONTAL.into_iter().map(|side| pos + side).find(crowds) {
        return Some(world.citing(beside, SUPPORT.because("cannot stand beside the {block} at {pos}")));
    }
    let above = pos + Direction::Up;
    world
        .state(above)
        .material
        .liquid
        .then(|| world.citing(above, SUPPORT.because("cannot stand under the {block} at {pos}")))
}

fn grow(world: &mut Context, pos: BlockPos, id: StateId) {
    let above = pos + Direction::Up;
    if !world.is_air(above) {
        return;
    }
    let is_tallest = cane::run_length(world, pos, Direction::Down, cane::TALLEST) == cane::TALLEST;
    let flowers = world.rule_set() == RuleSet::Java
        && world.value(id, AGE) == FLOWERING_AGE
        && world.chance(pos, "cactus flower").unit() < if is_tallest { 0.25 } else { 0.1 }
        && lacks_room(world, above, id).is_none();
    match world.registry()[id].block.form(Form::Fruit).filter(|_| flowers) {
        Some(flower) => {
            world.set(
                above,
                flower,
                UpdateFlags::ALL,
                world.citing(pos, GROWTH.because("grew from the {block} at {pos}")),
            );
            cane::age(world, pos, id);
        }
        None if is_tallest => _ = cane::age(world, pos, id),
        None => cane::grow(world, pos, id),
    }
}
