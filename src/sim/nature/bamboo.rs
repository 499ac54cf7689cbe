//! Bamboo grows from a shoot into a stalk of 12 to 16, with leaves on its top three blocks.

use super::light::noon_brightness;
use super::support::{self, SUPPORT};
use super::{GROWTH, cane};
use crate::block::prop::{AGE, BambooLeaves, LEAVES, STAGE};
use crate::block::{Behaviour, BlockState, Form, StateId, Tag};
use crate::geom::Direction::{Down, Up};
use crate::geom::{BlockPos, Direction};
use crate::sim::component::{Component, Hooks};
use crate::sim::hands::Placement;
use crate::sim::{Context, Reason, UpdateFlags};

const STALK: Behaviour = Behaviour::Named("bamboo");
const SHOOT: Behaviour = Behaviour::Named("bamboo_shoot");
const TALLEST: usize = 16;

pub const COMPONENT: Component = Component::new(&[STALK, SHOOT], &[GROWTH], hooks);

fn hooks(state: &BlockState) -> Hooks {
    Hooks {
        random_tick: (state.value(STAGE) == 0).then_some(random_tick),
        fertilized: Some(fertilize),
        shape: Some(shape),
        lacks: Some(lacks),
        placing: Some(placing),
        ..support::toppling()
    }
}

fn lacks(world: &mut Context, pos: BlockPos, id: StateId) -> Option<Reason> {
    let base = world.state(pos + Down);
    let is_rooted =
        base.block.has(Tag::Dirt) || base.block.has(Tag::Sand) || support::grows_on(&world.registry()[id], base);
    (!is_rooted && world.is_loaded(pos)).then(|| {
        world.citing(pos + Down, SUPPORT.because("needs bamboo, dirt, sand or gravel, not the {block} at {pos}"))
    })
}

fn shape(
    world: &mut Context,
    pos: BlockPos,
    id: StateId,
    toward: Direction,
    other: StateId,
) -> Option<(StateId, Reason)> {
    let is_shoot = world.behaviour(id) == SHOOT;
    if is_shoot && let Some(lack) = lacks(world, pos, id) {
        return Some((StateId::AIR, lack));
    }
    support::totter(world, pos, id);
    let reason = world.citing(pos + toward, GROWTH.because("thickened under the {block} at {pos}"));
    if toward != Up || world.behaviour(other) != STALK {
        None
    } else if is_shoot {
        Some((world.registry()[other].block.default_state, reason))
    } else {
        Some((world.with(id, AGE, world.value(id, AGE).max(world.value(other, AGE))), reason))
    }
}

/// On the ground it starts as a shoot.
fn placing(world: &mut Context, placement: &Placement, id: StateId) -> Result<StateId, Reason> {
    let pos = placement.pos;
    if world.state(pos).fluid.is_some() {
        return Err(world.citing(pos, SUPPORT.because("cannot grow in the {block} at {pos}")));
    }
    let kin = [pos + Down, pos + Up].into_iter().find(|&cell| [STALK, SHOOT].contains(&world.behaviour_at(cell)));
    Ok(match kin {
        Some(cell) => world.with(id, AGE, world.state(cell).value(AGE)),
        None => world.registry()[id].block.form(Form::Tip).unwrap_or(id),
    })
}

fn random_tick(world: &mut Context, pos: BlockPos, _: StateId) {
    if world.chance(pos, "bamboo").one_in(3) && noon_brightness(world, pos + Up) >= 9 {
        grow(world, pos);
    }
}

/// One or two blocks, on the top of the stalk.
fn fertilize(world: &mut Context, pos: BlockPos, id: StateId) -> bool {
    let top = pos + BlockPos::Y * (cane::run_length(world, pos, Up, TALLEST) as i32 - 1);
    let has_grown = grow(world, top);
    if has_grown && world.behaviour(id) == STALK && world.chance(pos, "bone meal").one_in(2) {
        grow(world, top + Up);
    }
    has_grown
}

fn grow(world: &mut Context, top: BlockPos) -> bool {
    let height = cane::run_length(world, top, Down, TALLEST);
    if world.state(top).value(STAGE) != 0 || height >= TALLEST || !world.is_air(top + Up) {
        return false;
    }
    let id = world.get(top);
    let reason = world.citing(top, GROWTH.because("grew from the {block} at {pos}"));
    let [below, lower] = [1, 2].map(|down| top - BlockPos::Y * down);
    let is_leafy = height >= 2 && world.state(below).value(LEAVES) != BambooLeaves::None;
    if is_leafy && height >= 3 {
        world.set(below, world.with(world.get(below), LEAVES, BambooLeaves::Small), UpdateFlags::ALL, reason);
        world.set(lower, world.with(world.get(lower), LEAVES, BambooLeaves::None), UpdateFlags::ALL, reason);
    }
    let is_last = height == TALLEST - 1 || height >= 11 && world.chance(top, "bamboo top").one_in(4);
    let stalk = world.registry()[id].block.form(Form::Body).unwrap_or(id);
    let stalk = world.with(stalk, LEAVES, if is_leafy { BambooLeaves::Large } else { BambooLeaves::Small });
    let stalk = world.with(stalk, AGE, world.value(id, AGE).max((height >= 3).into()));
    world.set(top + Up, world.with(stalk, STAGE, is_last.into()), UpdateFlags::ALL, reason);
    true
}
