//! A melon or pumpkin stem ripens as a crop does, and then puts out one fruit at a time.

use super::{GROWTH, crop, pick};
use crate::block::prop::{AGE, FACING};
use crate::block::{Behaviour, BlockState, Form, StateId, Tag};
use crate::geom::{BlockPos, Direction};
use crate::sim::component::{Component, Hooks};
use crate::sim::{Context, Reason, UpdateFlags};

const STEM: Behaviour = Behaviour::Named("stem");
const ATTACHED: Behaviour = Behaviour::Named("attached_stem");

pub const COMPONENT: Component = Component::new(&[STEM, ATTACHED], &[GROWTH], hooks);

fn hooks(state: &BlockState) -> Hooks {
    if state.block.behaviour == ATTACHED {
        return Hooks { shape: Some(let_go), ..Hooks::default() };
    }
    Hooks { random_tick: Some(grow), fertilized: Some(fertilize), ..Hooks::default() }
}

fn grow(world: &mut Context, pos: BlockPos, id: StateId) {
    let Some(reason) = crop::grows(world, pos) else { return };
    match crop::older(world, id, 1) {
        Some(older) => _ = world.set(pos, older, UpdateFlags::SHAPES, reason),
        None => bear_fruit(world, pos, id),
    }
}

fn bear_fruit(world: &mut Context, pos: BlockPos, id: StateId) {
    let side = pick(&mut world.chance(pos, "fruit"), &Direction::HORIZONTAL).unwrap_or(Direction::North);
    let (stem, ground) = (&world.registry()[id].block, &world.state(pos + side + Direction::Down).block);
    let has_room = world.is_air(pos + side) && (ground.behaviour == Behaviour::Soil || ground.has(Tag::Dirt));
    let Some(fruit) = stem.form(Form::Fruit).filter(|_| has_room) else { return };
    let attached = stem.form(Form::Attached);
    world.set(pos + side, fruit, UpdateFlags::ALL, GROWTH.because("grew from the {block} at {pos}").at(pos).block(id));
    if let Some(attached) = attached {
        let reason = GROWTH.because("put out the {block} at {pos}").at(pos + side).block(fruit);
        world.set(pos, world.with(attached, FACING, side), UpdateFlags::ALL, reason);
    }
}

/// A stem that bone meal ripens gets one try at a fruit.
fn fertilize(world: &mut Context, pos: BlockPos, id: StateId) -> bool {
    let is_used = crop::fertilize(world, pos, id);
    let grown = world.get(pos);
    if is_used && crop::older(world, grown, 1).is_none() {
        grow(world, pos, grown);
    }
    is_used
}

fn let_go(
    world: &mut Context,
    pos: BlockPos,
    id: StateId,
    toward: Direction,
    other: StateId,
) -> Option<(StateId, Reason)> {
    let stem = &world.registry()[world.registry()[id].block.form(Form::Unattached)?];
    let has_fruit = stem.block.form(Form::Fruit).is_some_and(|fruit| world.same_block(fruit, other));
    (toward == world.value(id, FACING) && !has_fruit).then(|| {
        (world.with(stem.id, AGE, crop::oldest(stem)), GROWTH.because("lost its fruit at {pos}").at(pos + toward))
    })
}
