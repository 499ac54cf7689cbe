//! A vine clings to walls and ceilings, hangs from vines above, and spreads until five are close together.

use super::support::SUPPORT;
use super::{GROWTH, lichen, pick};
use crate::block::prop::joined;
use crate::block::{Behaviour, BlockState, StateId};
use crate::geom::Direction::{Down, Up};
use crate::geom::{BlockBox, BlockPos, Direction};
use crate::sim::component::{Component, Hooks};
use crate::sim::hands::Placement;
use crate::sim::{Chance, Context, Reason, UpdateFlags};

const REACH: BlockPos = BlockPos::new(4, 1, 4);
const CROWD: usize = 5;

pub const COMPONENT: Component = Component::new(&[Behaviour::Named("vine")], &[GROWTH], hooks);

fn hooks(_: &BlockState) -> Hooks {
    Hooks {
        shape: Some(shape),
        random_tick: Some(spread),
        placing: Some(|world, placement, id| {
            with_another_side(world, placement, id).ok_or_else(lichen::nothing_to_cling_to)
        }),
        stacked: Some(with_another_side),
        ..Hooks::default()
    }
}

fn is_held(world: &Context, pos: BlockPos, id: StateId, side: Direction) -> bool {
    let above = world.get(pos + Up);
    let hangs = side != Up && world.same_block(above, id) && world.value(above, joined(side));
    side != Down && (lichen::can_cling(world, pos, side) || hangs)
}

fn with_another_side(world: &Context, placement: &Placement, id: StateId) -> Option<StateId> {
    let is_free = |&side: &Direction| !world.value(id, joined(side)) && is_held(world, placement.pos, id, side);
    placement.sides().into_iter().find(is_free).map(|side| world.with(id, joined(side), true))
}

fn shape(world: &mut Context, pos: BlockPos, id: StateId, toward: Direction, _: StateId) -> Option<(StateId, Reason)> {
    let keep =
        |kept, side| world.with(kept, joined(side), world.value(id, joined(side)) && is_held(world, pos, id, side));
    let kept = (toward != Down).then(|| Direction::ALL.into_iter().fold(id, keep))?;
    let reason = world.citing(pos + toward, SUPPORT.because("cannot cling to the {block} at {pos}"));
    Some((if lichen::sides(&world.registry()[kept]).next().is_some() { kept } else { StateId::AIR }, reason))
}

fn spread(world: &mut Context, pos: BlockPos, id: StateId) {
    let mut chance = world.chance(pos, "vine");
    if !world.rules().do_vines_spread || !chance.one_in(4) {
        return;
    }
    let toward = pick(&mut chance, &Direction::ALL).unwrap_or(Down);
    let is_crowded = || {
        BlockBox::new(pos - REACH, pos + REACH).cells().filter(|&cell| world.same_block(world.get(cell), id)).count()
            >= CROWD
    };
    let shoot = match toward {
        Up if lichen::can_cling(world, pos, Up) => Some((pos, world.with(id, joined(Up), true))),
        Up if world.is_air(pos + Up) => (!is_crowded()).then(|| copy_sides(world, pos + Up, id, &mut chance)).flatten(),
        _ if toward.is_horizontal() && !world.value(id, joined(toward)) => {
            (!is_crowded()).then(|| sideways(world, pos, id, toward)).flatten()
        }
        _ => downwards(world, pos + Down, id, &mut chance),
    };
    if let Some((cell, state)) = shoot {
        world.set(
            cell,
            state,
            UpdateFlags::SHAPES,
            GROWTH.because("spread from the {block} at {pos}").at(pos).block(id),
        );
    }
}

/// A new vine above, on about half of this one's sides, where there is wall for it.
fn copy_sides(world: &Context, cell: BlockPos, id: StateId, chance: &mut Chance) -> Option<(BlockPos, StateId)> {
    let bare = world.registry()[id].block.default_state;
    let sides = Direction::HORIZONTAL.into_iter().filter(|&side| world.value(id, joined(side)));
    let sides = sides.filter(|&side| chance.one_in(2) && lichen::can_cling(world, cell, side));
    Some((cell, sides.fold(bare, |vine, side| world.with(vine, joined(side), true)))).filter(|grown| grown.1 != bare)
}

/// The cell below takes about half of this one's sides.
fn downwards(world: &Context, cell: BlockPos, id: StateId, chance: &mut Chance) -> Option<(BlockPos, StateId)> {
    let bare = world.registry()[id].block.default_state;
    let start =
        if world.is_air(cell) { bare } else { Some(world.get(cell)).filter(|&there| world.same_block(there, id))? };
    let sides = Direction::HORIZONTAL.into_iter().filter(|&side| world.value(id, joined(side)) && chance.one_in(2));
    Some((cell, sides.fold(start, |vine, side| world.with(vine, joined(side), true)))).filter(|grown| grown.1 != start)
}

/// Along the wall that it is on, round that wall's corner, or onto a wall that it meets.
fn sideways(world: &Context, pos: BlockPos, id: StateId, toward: Direction) -> Option<(BlockPos, StateId)> {
    let (next, bare) = (pos + toward, world.registry()[id].block.default_state);
    if !world.is_air(next) {
        return lichen::can_cling(world, pos, toward).then(|| (pos, world.with(id, joined(toward), true)));
    }
    let walls =
        [toward.clockwise(), toward.counter_clockwise()].into_iter().filter(|&wall| world.value(id, joined(wall)));
    let ways = walls.clone().map(|wall| (next, wall)).chain(walls.map(|wall| (next + wall, toward.opposite())));
    let mut ways = ways.filter(|&(cell, side)| world.is_air(cell) && lichen::can_cling(world, cell, side));
    ways.next().map(|(cell, side)| (cell, world.with(bare, joined(side), true)))
}
