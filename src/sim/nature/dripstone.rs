//! Pointed dripstone tapers to its tip, falls when it loses its hold, grows under water, and drips into cauldrons.

use super::support::{self, SUPPORT};
use super::{GROWTH, destroy, falling, waterlogged};
use crate::block::prop::{THICKNESS, Thickness, VERTICAL_DIRECTION, WATERLOGGED};
use crate::block::{Behaviour, BlockState, Form, StateId, Tag};
use crate::geom::Direction::{Down, Up};
use crate::geom::{BlockPos, Direction};
use crate::sim::component::{Component, Hooks};
use crate::sim::hands::{Placement, cauldron};
use crate::sim::{Context, Reason, UpdateFlags};

const DRIPSTONE: Behaviour = Behaviour::Named("dripstone");
/// How long a stalactite can be and still drip, and how far a drop falls.
const REACH: usize = 11;
const LONGEST_GROWING: usize = 7;
const GROWTH_ODDS: f64 = 0.011_377_778;
const WATER_ODDS: f64 = 45.0 / 256.0;
const LAVA_ODDS: f64 = 15.0 / 256.0;

pub const COMPONENT: Component = Component::new(&[DRIPSTONE], &[GROWTH], hooks);

fn hooks(state: &BlockState) -> Hooks {
    Hooks {
        random_tick: (state.value(VERTICAL_DIRECTION) == Down).then_some(random_tick),
        shape: Some(shape),
        placed: Some(|world, pos, id, _| _ = lacks(world, pos, id).map(|_| loosen(world, pos, id))),
        tick: Some(tick),
        lacks: Some(lacks),
        placing: Some(placing),
        ..Hooks::default()
    }
}

fn points(world: &Context, pos: BlockPos, toward: Direction) -> bool {
    world.behaviour_at(pos) == DRIPSTONE && world.state(pos).value(VERTICAL_DIRECTION) == toward
}

fn is_held(world: &Context, pos: BlockPos, toward: Direction) -> bool {
    world.is_firm(pos, toward.opposite()) || points(world, pos - toward, toward)
}

fn lacks(world: &mut Context, pos: BlockPos, id: StateId) -> Option<Reason> {
    let toward = world.value(id, VERTICAL_DIRECTION);
    (!is_held(world, pos, toward))
        .then(|| world.citing(pos - toward, SUPPORT.because("cannot hold on to the {block} at {pos}")))
}

fn tapered(world: &Context, pos: BlockPos, id: StateId, merges: bool) -> StateId {
    let toward = world.value(id, VERTICAL_DIRECTION);
    let next = world.state(pos + toward).value(THICKNESS);
    let thickness = if points(world, pos + toward, toward.opposite()) {
        if merges || next == Thickness::TipMerge { Thickness::TipMerge } else { Thickness::Tip }
    } else if !points(world, pos + toward, toward) {
        Thickness::Tip
    } else if matches!(next, Thickness::Tip | Thickness::TipMerge) {
        Thickness::Frustum
    } else if points(world, pos - toward, toward) {
        Thickness::Middle
    } else {
        Thickness::Base
    };
    world.with(id, THICKNESS, thickness)
}

fn shape(world: &mut Context, pos: BlockPos, id: StateId, toward: Direction, _: StateId) -> Option<(StateId, Reason)> {
    let pointing = world.value(id, VERTICAL_DIRECTION);
    if toward.is_horizontal() {
        return None;
    } else if !is_held(world, pos, pointing) {
        if toward != pointing && !world.is_fitting() {
            loosen(world, pos, id);
        }
        return None;
    }
    let reason = world.citing(pos + toward, GROWTH.because("fitted itself to the {block} at {pos}"));
    Some((tapered(world, pos, id, world.value(id, THICKNESS) == Thickness::TipMerge), reason))
}

fn loosen(world: &mut Context, pos: BlockPos, id: StateId) {
    world.schedule(pos, if world.value(id, VERTICAL_DIRECTION) == Down { 2 } else { 1 });
}

/// A stalagmite breaks, and a whole stalactite falls.
fn tick(world: &mut Context, pos: BlockPos, id: StateId) {
    let Some(lack) = lacks(world, pos, id) else { return };
    if world.value(id, VERTICAL_DIRECTION) == Up {
        return destroy(world, pos, lack);
    }
    let cells: Vec<_> = row(pos, Down).take_while(|&cell| points(world, cell, Down)).collect();
    for cell in cells {
        falling::let_fall(world, cell, lack);
    }
}

#[expect(clippy::unnecessary_wraps, reason = "it is a hook")]
fn placing(world: &mut Context, placement: &Placement, id: StateId) -> Result<StateId, Reason> {
    let wanted = if placement.look.forward().y > 0.0 { Down } else { Up };
    let toward = if is_held(world, placement.pos, wanted) { wanted } else { wanted.opposite() };
    Ok(tapered(world, placement.pos, world.with(id, VERTICAL_DIRECTION, toward), !placement.is_sneaking))
}

fn row(start: BlockPos, toward: Direction) -> impl Iterator<Item = BlockPos> {
    std::iter::successors(Some(start), move |&cell| Some(cell + toward))
}

/// Only the topmost block of a stalactite acts.
fn random_tick(world: &mut Context, pos: BlockPos, id: StateId) {
    let length = row(pos, Down).take(REACH + 1).take_while(|&cell| points(world, cell, Down)).count();
    let tip = pos - BlockPos::Y * (length as i32 - 1);
    let end = world.state(tip);
    if world.behaviour_at(pos + Up) == DRIPSTONE
        || length > REACH
        || end.value(THICKNESS) != Thickness::Tip
        || end.value(WATERLOGGED)
    {
        return;
    }
    let (source, mut chance) = (pos + BlockPos::Y * 2, world.chance(pos, "dripstone"));
    drip(world, source, tip, chance.unit());
    let is_fed = world.get(source) == world.water() && support::grows_on(&world.registry()[id], world.state(pos + Up));
    if is_fed && length <= LONGEST_GROWING && chance.unit() < GROWTH_ODDS {
        if chance.one_in(2) { extend(world, tip, id, Down) } else { grow_stalagmite(world, tip, id) }
    }
}

/// The first cell under the tip that stops a drop.
fn landing(world: &Context, tip: BlockPos) -> Option<BlockPos> {
    let stops = |&cell: &BlockPos| !world.state(cell).shape.colliders.is_empty() || world.state(cell).fluid.is_some();
    row(tip + Down, Down).take(REACH - 1).find(stops)
}

fn drip(world: &mut Context, source: BlockPos, tip: BlockPos, roll: f64) {
    let state = world.state(source);
    if let Some(dried) = state.block.form(Form::Dried).filter(|_| roll < WATER_ODDS && !world.is_ultrawarm()) {
        world.set(source, dried, UpdateFlags::ALL, GROWTH.because("drained through the dripstone at {pos}").at(tip));
    } else if let Some(fluid) = state.fluid.filter(|fluid| fluid.level == 0)
        && roll < if state.block.has(Tag::Hot) { LAVA_ODDS } else { WATER_ODDS }
        && let Some(cell) = landing(world, tip)
    {
        cauldron::top_up(world, cell, fluid.kind, GROWTH.because("filled by the dripstone at {pos}").at(tip));
    }
}

/// Adds a block beyond `tip`, or merges with the tip that is there.
fn extend(world: &mut Context, tip: BlockPos, id: StateId, toward: Direction) {
    let (cell, reason) = (tip + toward, world.citing(tip, GROWTH.because("grew from the {block} at {pos}")));
    if points(world, cell, toward.opposite()) {
        world.set(cell, world.with(world.get(cell), THICKNESS, Thickness::TipMerge), UpdateFlags::ALL, reason);
    } else if world.is_air(cell) || world.same_block(world.get(cell), world.water()) {
        let new = world.with(world.with(id, VERTICAL_DIRECTION, toward), THICKNESS, Thickness::Tip);
        world.set(cell, waterlogged::as_placed(world, cell, new), UpdateFlags::ALL, reason);
    }
}

fn grow_stalagmite(world: &mut Context, tip: BlockPos, id: StateId) {
    if let Some(floor) =
        landing(world, tip).filter(|&floor| world.state(floor).fluid.is_none() && is_held(world, floor + Up, Up))
    {
        extend(world, floor, id, Up);
    }
}
