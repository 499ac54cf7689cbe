//! A chorus flower climbs and branches, and leaves plant behind it. The plant comes down from where it is cut.

use super::support::{self, SUPPORT};
use super::{GROWTH, cane, pick};
use crate::block::prop::{AGE, joined};
use crate::block::{Behaviour, BlockState, Form, StateId};
use crate::geom::Direction::{Down, Up};
use crate::geom::{BlockPos, Direction};
use crate::sim::component::{Component, Hooks};
use crate::sim::{Context, Reason, UpdateFlags};

const PLANT: Behaviour = Behaviour::Named("chorus_plant");
const FLOWER: Behaviour = Behaviour::Named("chorus_flower");
const DEAD: u8 = 5;

pub const COMPONENT: Component = Component::new(&[PLANT, FLOWER], &[GROWTH], hooks);

fn hooks(state: &BlockState) -> Hooks {
    if state.block.behaviour == PLANT {
        return Hooks { lacks: Some(plant_lacks), shape: Some(join), ..support::toppling() };
    }
    Hooks {
        lacks: Some(flower_lacks),
        random_tick: (state.value(AGE) < DEAD).then_some(grow),
        projectile_hit: Some(|world, pos, id, _| {
            super::drop_mined(world, pos, id, None);
            world.set(pos, StateId::AIR, UpdateFlags::ALL, SUPPORT.because("was shot off"));
        }),
        ..support::toppling()
    }
}

/// Whether the cell below is plant, or ground that it grows on.
fn is_borne(world: &Context, pos: BlockPos, id: StateId) -> bool {
    world.behaviour_at(pos + Down) == PLANT || support::grows_on(&world.registry()[id], world.state(pos + Down))
}

fn plants_beside(world: &Context, pos: BlockPos) -> impl Iterator<Item = BlockPos> {
    Direction::HORIZONTAL.into_iter().map(move |side| pos + side).filter(|&cell| world.behaviour_at(cell) == PLANT)
}

fn unrooted() -> Reason {
    SUPPORT.because("does not stand on end stone or on a plant that does")
}

fn plant_lacks(world: &mut Context, pos: BlockPos, id: StateId) -> Option<Reason> {
    let is_squeezed = !world.state(pos + Up).is_air() && !world.state(pos + Down).is_air();
    if is_squeezed && plants_beside(world, pos).next().is_some() {
        return Some(SUPPORT.because("cannot have a branch beside it and blocks above and below"));
    }
    (!is_borne(world, pos, id) && !plants_beside(world, pos).any(|cell| is_borne(world, cell, id))).then(unrooted)
}

fn flower_lacks(world: &mut Context, pos: BlockPos, id: StateId) -> Option<Reason> {
    let free_sides = Direction::HORIZONTAL.into_iter().filter(|&side| world.state(pos + side).is_air()).count();
    let is_branch = world.state(pos + Down).is_air() && free_sides == 3 && plants_beside(world, pos).count() == 1;
    (!is_borne(world, pos, id) && !is_branch).then(unrooted)
}

fn joins(world: &Context, pos: BlockPos, id: StateId, side: Direction) -> bool {
    [PLANT, FLOWER].contains(&world.behaviour_at(pos + side)) || side == Down && is_borne(world, pos, id)
}

fn join(world: &mut Context, pos: BlockPos, id: StateId, toward: Direction, _: StateId) -> Option<(StateId, Reason)> {
    support::totter(world, pos, id);
    let reason = world.citing(pos + toward, GROWTH.because("fitted itself to the {block} at {pos}"));
    plant_lacks(world, pos, id)
        .is_none()
        .then(|| (world.with(id, joined(toward), joins(world, pos, id, toward)), reason))
}

/// Whether the cell is empty, and so is each beside it but the one that it is reached from.
fn is_clear(world: &Context, cell: BlockPos, from: BlockPos) -> bool {
    let beside = Direction::HORIZONTAL.into_iter().map(|side| cell + side).filter(|&next| next != from);
    beside.chain([cell]).all(|next| world.is_air(next))
}

fn grow(world: &mut Context, pos: BlockPos, id: StateId) {
    let Some(plant) = world.registry()[id].block.form(Form::Body).filter(|_| world.is_air(pos + Up)) else { return };
    let (age, mut chance) = (world.value(id, AGE), world.chance(pos, "chorus"));
    let stalk = if world.behaviour_at(pos + Down) == PLANT { cane::run_length(world, pos + Down, Down, 5) } else { 0 };
    let is_rooted =
        stalk > 0 && support::grows_on(&world.registry()[id], world.state(pos - BlockPos::Y * (stalk as i32 + 1)));
    let climbs = match stalk {
        0 => is_borne(world, pos, id) || world.is_air(pos + Down),
        _ => stalk < 2 || stalk as u32 <= chance.below(if is_rooted { 5 } else { 4 }),
    };
    let reason = GROWTH.because("grew from the {block} at {pos}").at(pos).block(id);
    let mut has_grown = false;
    if climbs && is_clear(world, pos + Up, pos) && world.is_air(pos + BlockPos::Y * 2) {
        has_grown = world.set(pos + Up, id, UpdateFlags::QUIET, reason).is_some();
    } else if age < DEAD - 1 {
        for _ in 0..chance.below(4) + u32::from(is_rooted) {
            let cell = pos + pick(&mut chance, &Direction::HORIZONTAL).unwrap_or(Direction::North);
            if is_clear(world, cell, pos) && world.is_air(cell + Down) {
                has_grown |= world.set(cell, world.with(id, AGE, age + 1), UpdateFlags::QUIET, reason).is_some();
            }
        }
    }
    let plant = Direction::ALL
        .into_iter()
        .fold(plant, |plant, side| world.with(plant, joined(side), joins(world, pos, id, side)));
    let (left, words) = if has_grown { (plant, "grew on") } else { (world.with(id, AGE, DEAD), "has stopped growing") };
    world.set(pos, left, UpdateFlags::SHAPES, GROWTH.because(words));
}
