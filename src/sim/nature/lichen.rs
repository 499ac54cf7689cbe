//! Glow lichen, sculk veins and resin cover any of their cell's six sides.

use super::support::SUPPORT;
use super::{GROWTH, pick, waterlogged};
use crate::block::prop::joined;
use crate::block::{Behaviour, BlockState, StateId};
use crate::geom::{BlockPos, Direction};
use crate::sim::component::{Component, Hooks};
use crate::sim::hands::Placement;
use crate::sim::{Context, Reason, UpdateFlags};

/// The kind that bone meal spreads.
const LICHEN: Behaviour = Behaviour::Named("lichen");
const CRUST: Behaviour = Behaviour::Named("crust");

pub const COMPONENT: Component = Component::new(&[LICHEN, CRUST], &[GROWTH], hooks);

fn hooks(state: &BlockState) -> Hooks {
    Hooks {
        shape: Some(shape),
        fertilized: (state.block.behaviour == LICHEN).then_some(fertilize),
        placing: Some(|world, placement, id| with_another_side(world, placement, id).ok_or_else(nothing_to_cling_to)),
        stacked: Some(with_another_side),
        ..Hooks::default()
    }
}

pub(super) fn nothing_to_cling_to() -> Reason {
    SUPPORT.because("needs a full face to cling to")
}

/// The sides that it covers.
pub(super) fn sides(state: &BlockState) -> impl Iterator<Item = Direction> {
    Direction::ALL.into_iter().filter(|&side| state.value(joined(side)))
}

/// How many items it drops as, if it is of this kind.
pub(super) fn pieces(state: &BlockState) -> Option<u32> {
    [LICHEN, CRUST].contains(&state.block.behaviour).then(|| sides(state).count() as u32)
}

/// Leaves will do, though they hold nothing else up. An absent chunk is given the benefit of the doubt.
pub(super) fn can_cling(world: &Context, pos: BlockPos, side: Direction) -> bool {
    world.is_firm(pos, side) || world.state(pos + side).shape.is_full() || !world.is_loaded(pos + side)
}

fn with_another_side(world: &Context, placement: &Placement, id: StateId) -> Option<StateId> {
    let is_free = |&side: &Direction| !world.value(id, joined(side)) && can_cling(world, placement.pos, side);
    placement.sides().into_iter().find(is_free).map(|side| world.with(id, joined(side), true))
}

#[expect(clippy::unnecessary_wraps, reason = "it is a hook")]
fn shape(world: &mut Context, pos: BlockPos, id: StateId, toward: Direction, _: StateId) -> Option<(StateId, Reason)> {
    let kept = world.with(id, joined(toward), world.value(id, joined(toward)) && can_cling(world, pos, toward));
    let reason = world.citing(pos + toward, SUPPORT.because("cannot cling to the {block} at {pos}"));
    Some((if sides(&world.registry()[kept]).next().is_some() { kept } else { StateId::AIR }, reason))
}

/// Covers one more side: in its own cell, along the same wall, or round that wall's edge.
fn fertilize(world: &mut Context, pos: BlockPos, id: StateId) -> bool {
    let state = &world.registry()[id];
    let covered = |(cell, side): (BlockPos, Direction)| {
        let there = world.get(cell);
        let is_empty = world.is_air(cell) || there == world.water();
        let start = if is_empty { waterlogged::as_placed(world, cell, state.block.default_state) } else { there };
        let fits = world.same_block(start, id) && !world.value(start, joined(side)) && can_cling(world, cell, side);
        fits.then(|| (cell, world.with(start, joined(side), true)))
    };
    let moves = itertools::iproduct!(sides(state).collect::<Vec<_>>(), Direction::ALL);
    let moves = moves.filter(|&(wall, toward)| wall.axis() != toward.axis() && !state.value(joined(toward)));
    let ways: Vec<_> = moves
        .filter_map(|(wall, toward)| {
            [(pos, toward), (pos + toward, wall), (pos + toward + wall, toward.opposite())]
                .into_iter()
                .find_map(covered)
        })
        .collect();
    let Some((cell, grown)) = pick(&mut world.chance(pos, "lichen"), &ways) else { return false };
    world.set(cell, grown, UpdateFlags::SHAPES, GROWTH.because("spread from the {block} at {pos}").at(pos).block(id));
    true
}
