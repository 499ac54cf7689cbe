//! A big dripleaf stands on a stem, and tips over under whatever stands on it unless it has power.

use super::support::{self, SUPPORT};
use super::{GROWTH, cane, liquid, waterlogged};
use crate::block::prop::{DOUBLE_HALF, DoubleHalf, FACING, TILT, Tilt};
use crate::block::{Behaviour, BlockState, Form, StateId, Tag};
use crate::geom::Direction::{Down, Up};
use crate::geom::{BlockPos, Direction};
use crate::sim::component::{Component, Hooks, Input};
use crate::sim::{Context, Reason, Rule, UpdateFlags};

const LEAF: Behaviour = Behaviour::Named("dripleaf");
const STEM: Behaviour = Behaviour::Named("dripleaf_stem");
const SMALL: Behaviour = Behaviour::Named("small_dripleaf");
const TILTING: Rule = Rule("dripleaf");

pub const COMPONENT: Component = Component::new(&[LEAF, STEM, SMALL], &[GROWTH, TILTING], hooks);

fn hooks(state: &BlockState) -> Hooks {
    match state.block.behaviour {
        LEAF => Hooks {
            lacks: Some(lacks_root),
            shape: Some(leaf_shape),
            fertilized: Some(raise),
            placing: Some(|world, placement, id| {
                let below = world.state(placement.pos + Down);
                Ok(if is_big(below) { world.with(id, FACING, below.value(FACING)) } else { id })
            }),
            neighbor: Some(|world, pos, id, _| _ = world.has_signal(pos).then(|| tip_further(world, pos, id))),
            tick: Some(tip_further),
            projectile_hit: Some(|world, pos, id, _| tilt(world, pos, id, Tilt::Full, "was shot")),
            input: Input::ALL_SIDES,
            ..Hooks::default()
        },
        STEM => {
            Hooks { lacks: Some(stem_lacks), shape: Some(stem_shape), fertilized: Some(raise), ..support::toppling() }
        }
        _ => {
            Hooks { lacks: Some(small_lacks), shape: Some(small_shape), fertilized: Some(grow_big), ..Hooks::default() }
        }
    }
}

fn is_big(state: &BlockState) -> bool {
    [LEAF, STEM].contains(&state.block.behaviour)
}

fn lacks_root(world: &mut Context, pos: BlockPos, id: StateId) -> Option<Reason> {
    let base = world.state(pos + Down);
    let is_rooted = base.block.has(Tag::Dirt) || support::grows_on(&world.registry()[id], base);
    (!is_rooted).then(|| world.citing(pos + Down, SUPPORT.because("cannot grow on the {block} at {pos}")))
}

fn stem_lacks(world: &mut Context, pos: BlockPos, id: StateId) -> Option<Reason> {
    let is_bare = !is_big(world.state(pos + Up));
    lacks_root(world, pos, id).or(is_bare.then(|| SUPPORT.because("has no leaf at {pos}").at(pos + Up)))
}

fn stem_shape(
    world: &mut Context,
    pos: BlockPos,
    id: StateId,
    toward: Direction,
    _: StateId,
) -> Option<(StateId, Reason)> {
    if !toward.is_horizontal() {
        support::totter(world, pos, id);
    }
    None
}

fn leaf_shape(
    world: &mut Context,
    pos: BlockPos,
    id: StateId,
    toward: Direction,
    other: StateId,
) -> Option<(StateId, Reason)> {
    match toward {
        Down => Some((StateId::AIR, lacks_root(world, pos, id)?)),
        Up if world.behaviour(other) == LEAF => {
            Some((world.form(id, Form::Body)?, GROWTH.because("now bears the leaf at {pos}").at(pos + Up)))
        }
        _ => None,
    }
}

/// Under water it roots in any dirt.
fn small_lacks(world: &mut Context, pos: BlockPos, id: StateId) -> Option<Reason> {
    let base = world.state(pos + Down);
    let is_sunk =
        liquid::is_still_water(world, pos) && (base.block.has(Tag::Dirt) || base.block.behaviour == Behaviour::Soil);
    let is_rooted =
        is_sunk || support::grows_on(&world.registry()[id], base) || world.value(id, DOUBLE_HALF) == DoubleHalf::Upper;
    (!is_rooted).then(|| world.citing(pos + Down, SUPPORT.because("cannot grow on the {block} at {pos}")))
}

fn small_shape(
    world: &mut Context,
    pos: BlockPos,
    id: StateId,
    toward: Direction,
    _: StateId,
) -> Option<(StateId, Reason)> {
    Some((StateId::AIR, (toward == Down).then(|| small_lacks(world, pos, id))??))
}

fn has_room(world: &Context, cell: BlockPos) -> bool {
    world.is_air(cell) || world.same_block(world.get(cell), world.water()) || world.behaviour_at(cell) == SMALL
}

/// Puts a new leaf on top of the plant, which turns the old one into stem.
fn raise(world: &mut Context, pos: BlockPos, id: StateId) -> bool {
    let stems = if world.behaviour(id) == STEM { cane::run_length(world, pos, Up, usize::MAX) } else { 0 };
    let top = pos + BlockPos::Y * stems as i32;
    let leaf = world.with(world.with(world.get(top), TILT, Tilt::None), FACING, world.value(id, FACING));
    let grows = world.behaviour(leaf) == LEAF && has_room(world, top + Up);
    let reason = GROWTH.because("grew from bone meal");
    grows && world.set(top + Up, waterlogged::as_placed(world, top + Up, leaf), UpdateFlags::ALL, reason).is_some()
}

/// A small dripleaf becomes a big one, two to five high.
fn grow_big(world: &mut Context, pos: BlockPos, id: StateId) -> bool {
    let Some(leaf) = world.form(id, Form::Tall) else { return false };
    let foot = if world.value(id, DOUBLE_HALF) == DoubleHalf::Upper { pos + Down } else { pos };
    let heights = 0..2 + world.chance(pos, "dripleaf").below(4) as i32;
    let cells: Vec<_> = heights.map(|up| foot + BlockPos::Y * up).take_while(|&cell| has_room(world, cell)).collect();
    for &cell in &cells {
        let part = if Some(&cell) == cells.last() { leaf } else { world.form(leaf, Form::Body).unwrap_or(leaf) };
        world.set(
            cell,
            waterlogged::as_placed(world, cell, part),
            UpdateFlags::QUIET,
            GROWTH.because("grew from bone meal"),
        );
    }
    true
}

/// An entity stands on the cell.
pub(super) fn tread(world: &mut Context, pos: BlockPos) {
    let id = world.get(pos);
    if world.behaviour(id) == LEAF && world.value(id, TILT) == Tilt::None && !world.has_signal(pos) {
        tilt(world, pos, id, Tilt::Unstable, "something stands on it");
    }
}

fn tip_further(world: &mut Context, pos: BlockPos, id: StateId) {
    match world.value(id, TILT) {
        _ if world.has_signal(pos) => tilt(world, pos, id, Tilt::None, "is held level by power"),
        Tilt::Unstable => tilt(world, pos, id, Tilt::Partial, "began to tip"),
        Tilt::Partial => tilt(world, pos, id, Tilt::Full, "tipped over"),
        Tilt::Full | Tilt::None => tilt(world, pos, id, Tilt::None, "rose again"),
    }
}

fn tilt(world: &mut Context, pos: BlockPos, id: StateId, tilt: Tilt, words: &'static str) {
    let change = world.set(pos, world.with(id, TILT, tilt), UpdateFlags::SHAPES, TILTING.because(words));
    if tilt != Tilt::None {
        world.caused_by(change, |world| world.schedule(pos, if tilt == Tilt::Full { 100 } else { 10 }));
    }
}
