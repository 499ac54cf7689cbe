//! A single chest becomes the other half of one that points at it, and is single again when that goes.

use super::CONNECT;
use crate::block::prop::{CHEST_TYPE, ChestType, FACING, WATERLOGGED};
use crate::block::{Behaviour, BlockState, Form, StateId};
use crate::geom::{BlockPos, Direction};
use crate::sim::component::{Component, Hooks};
use crate::sim::hands::Placement;
use crate::sim::{Context, Reason};

pub const COMPONENT: Component = Component::new(&[Behaviour::Chest], &[CONNECT], hooks);

fn hooks(_: &BlockState) -> Hooks {
    Hooks { shape: Some(shape), placed: Some(placed), placing: Some(placing), ..Hooks::default() }
}

fn partner_side(chest: &BlockState) -> Option<Direction> {
    match chest.value(CHEST_TYPE) {
        ChestType::Left => Some(chest.value(FACING).clockwise()),
        ChestType::Right => Some(chest.value(FACING).counter_clockwise()),
        ChestType::Single => None,
    }
}

/// Copper chests are of one kind whatever their age and wax.
fn are_alike(world: &Context, one: StateId, other: StateId) -> bool {
    let original = |id: StateId| {
        let bare = world.registry()[id].block.form(Form::Unwaxed).unwrap_or(id);
        let stages = std::iter::successors(Some(bare), |&id| world.registry()[id].block.form(Form::Scraped));
        stages.take(4).last().unwrap_or(bare)
    };
    world.same_block(original(one), original(other))
}

fn shape(world: &mut Context, pos: BlockPos, id: StateId, toward: Direction, _: StateId) -> Option<(StateId, Reason)> {
    let (chest, other) = (&world.registry()[id], world.state(pos + toward));
    let is_alike = are_alike(world, id, other.id);
    let is_asked = other.value(FACING) == chest.value(FACING) && partner_side(other) == Some(toward.opposite());
    let (half, words) = match partner_side(chest) {
        None if is_alike && is_asked => {
            let half = if other.value(CHEST_TYPE) == ChestType::Left { ChestType::Right } else { ChestType::Left };
            (half, "paired with the {block} at {pos}")
        }
        Some(side) if side == toward && !is_alike => (ChestType::Single, "lost its other half at {pos}"),
        _ => return None,
    };
    Some((world.with(id, CHEST_TYPE, half), world.citing(pos + toward, CONNECT.because(words))))
}

/// When one half of a copper chest weathers, or is waxed or scraped, the other follows.
fn placed(world: &mut Context, pos: BlockPos, id: StateId, old: StateId) {
    let Some(cell) = partner_side(&world.registry()[id]).map(|side| pos + side) else { return };
    let other = world.get(cell);
    if world.same_block(other, old) && !world.same_block(other, id) && are_alike(world, other, id) {
        let half = world.with(id, CHEST_TYPE, world.value(other, CHEST_TYPE));
        let reason = CONNECT.because("follows its other half at {pos}").at(pos);
        world.transmute(cell, world.with(half, WATERLOGGED, world.value(other, WATERLOGGED)), reason);
    }
}

/// It pairs with a single chest beside it that faces the same way. A sneaking player pairs it only with one they click.
#[expect(clippy::unnecessary_wraps, reason = "it has the form of the hook")]
fn placing(world: &mut Context, placement: &Placement, id: StateId) -> Result<StateId, Reason> {
    let single_at = |side: Direction| {
        let other = world.state(placement.pos + side);
        (are_alike(world, id, other.id) && other.value(CHEST_TYPE) == ChestType::Single).then(|| other.value(FACING))
    };
    let clicked = placement.face.filter(|face| face.is_horizontal() && placement.is_sneaking).map(Direction::opposite);
    let front = clicked.and_then(single_at).unwrap_or_else(|| world.value(id, FACING));
    let halves = [(front.clockwise(), ChestType::Left), (front.counter_clockwise(), ChestType::Right)];
    let pairs = |side| single_at(side) == Some(front) && (!placement.is_sneaking || clicked == Some(side));
    Ok(match halves.into_iter().find(|(side, _)| pairs(*side)) {
        Some((_, half)) => world.with(world.with(id, FACING, front), CHEST_TYPE, half),
        None => world.with(id, CHEST_TYPE, ChestType::Single),
    })
}
