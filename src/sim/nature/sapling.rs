//! Saplings grow into trees, by random ticks or by bone meal.

use super::GROWTH;
use super::light::brightness;
use crate::block::prop::{DISTANCE, STAGE};
use crate::block::{Behaviour, BlockState, Form, StateId, Tag};
use crate::geom::{BlockBox, BlockPos, Direction};
use crate::sim::component::{Component, Hooks};
use crate::sim::{Context, Reason, UpdateFlags};
use crate::terrain;

/// The chance that one bone meal takes effect.
pub(super) const BONE_MEAL_ODDS: f64 = 0.45;
/// The four saplings of a thick tree, from the north-western one.
const SQUARE: [BlockPos; 4] = [BlockPos::ZERO, BlockPos::X, BlockPos::Z, BlockPos::new(1, 0, 1)];

pub const COMPONENT: Component = Component::new(&[Behaviour::Sapling], &[GROWTH], hooks);

fn hooks(_: &BlockState) -> Hooks {
    Hooks { random_tick: Some(random_tick), fertilized: Some(fertilize), ..Hooks::default() }
}

pub(super) fn random_tick(world: &mut Context, pos: BlockPos, id: StateId) {
    let light = brightness(world, pos + Direction::Up);
    if light >= 9 && world.chance(pos, "sapling").one_in(7) {
        advance(world, pos, id, GROWTH.because("grew, in light {number}").number(light));
    }
}

pub(super) fn fertilize(world: &mut Context, pos: BlockPos, id: StateId) -> bool {
    if world.chance(pos, "bone meal").unit() < BONE_MEAL_ODDS {
        advance(world, pos, id, GROWTH.because("grew from bone meal"));
    }
    true
}

fn advance(world: &mut Context, pos: BlockPos, id: StateId, reason: Reason) {
    if world.registry()[id].try_value(STAGE) == Some(0) {
        world.set(pos, world.with(id, STAGE, 1), UpdateFlags::QUIET, reason);
    } else {
        grow_tree(world, pos, id);
    }
}

/// False if it has no room, or lacks the three saplings beside it that its kind needs.
pub(super) fn grow_tree(world: &mut Context, pos: BlockPos, id: StateId) -> bool {
    let sapling = &world.registry()[id];
    let is_square = |corner: &BlockPos| SQUARE.iter().all(|&offset| world.same_block(world.get(corner + offset), id));
    let needs_four = sapling.block.has(Tag::GrowsInFours);
    let (foot, columns) = match SQUARE.iter().map(|&offset| pos - offset).find(is_square) {
        Some(corner) if needs_four || sapling.block.has(Tag::ThickInFours) => (corner, &SQUARE[..]),
        None if needs_four => {
            world.refuse(pos, GROWTH.because("cannot grow: this kind needs four saplings in a square"));
            return false;
        }
        _ => (pos, &SQUARE[..1]),
    };
    let (mut wood, mut leaves) = (Vec::new(), Vec::new());
    for (offset, part) in terrain::tree(sapling, world.chance(pos, "tree").below(u32::MAX).into(), world.registry()) {
        if world.behaviour(part) == Behaviour::Leaves {
            let own = sapling.block.form(Form::Crown).map(|own| world.with(own, DISTANCE, world.value(part, DISTANCE)));
            leaves.push((offset, own.unwrap_or(part)));
        } else {
            wood.extend(
                columns.iter().map(|column| (offset + column, sapling.block.form(Form::Trunk).unwrap_or(part))),
            );
        }
    }
    let is_thick = columns.len() > 1;
    let ground = sapling.block.form(Form::Ground).filter(|_| is_thick || !sapling.block.has(Tag::ThickInFours));
    let has_grown = plant(world, foot, &wood, &leaves);
    if has_grown {
        for column in columns {
            take_root(world, foot + column, ground, if is_thick { 2 } else { 0 });
        }
    }
    has_grown
}

/// Turns the dirt within `reach` of a trunk into the tree's own `ground`, or else the grass or farmland under it to dirt.
fn take_root(world: &mut Context, trunk: BlockPos, ground: Option<StateId>, reach: i32) {
    let below = trunk + Direction::Down;
    let reason = world.citing(trunk, GROWTH.because("changed under the {block} that grew at {pos}"));
    if matches!(world.behaviour_at(below), Behaviour::Grass | Behaviour::Soil)
        && let Some(dirt) = world.successor(world.get(below))
    {
        world.set(below, dirt, UpdateFlags::ALL, reason);
    }
    let Some(ground) = ground else { return };
    let corner = BlockPos::new(reach, 0, reach);
    for cell in BlockBox::new(below - corner, below + corner).cells() {
        if cell == below || world.state(cell).block.has(Tag::Dirt) {
            world.set(cell, ground, UpdateFlags::ALL, reason);
        }
    }
}

/// Writes a tree or a huge fungus in place of the plant at `foot`, if its trunk has room. Its crown fills what is free.
pub(super) fn plant(
    world: &mut Context,
    foot: BlockPos,
    trunk: &[(BlockPos, StateId)],
    crown: &[(BlockPos, StateId)],
) -> bool {
    let seedling = world.get(foot);
    let gives_way = |cell: BlockPos| {
        world.is_replaceable(cell)
            || world.same_block(world.get(cell), seedling)
            || matches!(world.behaviour_at(cell), Behaviour::Leaves | Behaviour::Sapling)
    };
    if let Some(blocked) = trunk.iter().map(|(offset, _)| foot + offset).find(|&cell| !gives_way(cell)) {
        world.refuse(foot, world.citing(blocked, GROWTH.because("cannot grow: the {block} at {pos} is in the way")));
        return false;
    }
    let reason = world.citing(foot, GROWTH.because("grew from the {block} at {pos}"));
    for &(offset, part) in trunk {
        world.set(foot + offset, part, UpdateFlags::ALL, reason);
    }
    for &(offset, part) in crown {
        if world.is_replaceable(foot + offset) && world.state(foot + offset).fluid.is_none() {
            world.set(foot + offset, part, UpdateFlags::ALL, reason);
        }
    }
    true
}
