//! A pitcher crop ripens as other crops do, and is two cells high from age 3.

use super::support::SUPPORT;
use super::{GROWTH, crop};
use crate::block::prop::{AGE, DOUBLE_HALF, DoubleHalf};
use crate::block::{Behaviour, BlockState, StateId};
use crate::geom::{BlockPos, Direction};
use crate::sim::component::{Component, Hooks};
use crate::sim::{Context, Reason, UpdateFlags};

const TALL_AGE: u8 = 3;

pub const COMPONENT: Component = Component::new(&[Behaviour::Named("pitcher_crop")], &[GROWTH], hooks);

fn hooks(state: &BlockState) -> Hooks {
    let is_lower = state.value(DOUBLE_HALF) == DoubleHalf::Lower;
    Hooks {
        random_tick: is_lower
            .then_some(|world, pos, _| _ = crop::grows(world, pos).map(|reason| grow(world, pos, reason))),
        fertilized: Some(|world, pos, id| {
            let foot = if world.value(id, DOUBLE_HALF) == DoubleHalf::Lower { pos } else { pos + Direction::Down };
            world.same_block(world.get(foot), id) && grow(world, foot, GROWTH.because("grew from bone meal"))
        }),
        lacks: is_lower.then_some(crop::lacks_light),
        shape: (state.value(AGE) >= TALL_AGE).then_some(shape),
        ..Hooks::default()
    }
}

fn shape(
    world: &mut Context,
    pos: BlockPos,
    id: StateId,
    toward: Direction,
    other: StateId,
) -> Option<(StateId, Reason)> {
    let other_half = if world.value(id, DOUBLE_HALF) == DoubleHalf::Lower { Direction::Up } else { Direction::Down };
    (toward == other_half && !world.same_block(id, other))
        .then(|| (StateId::AIR, SUPPORT.because("lost its other half at {pos}").at(pos + toward)))
}

fn grow(world: &mut Context, foot: BlockPos, reason: Reason) -> bool {
    let (id, above) = (world.get(foot), foot + Direction::Up);
    let Some(older) = crop::older(world, id, 1) else { return false };
    if world.value(older, AGE) >= TALL_AGE {
        if !world.is_air(above) && !world.same_block(world.get(above), id) {
            return false;
        }
        world.set(above, world.with(older, DOUBLE_HALF, DoubleHalf::Upper), UpdateFlags::ALL, reason);
    }
    world.set(foot, older, UpdateFlags::SHAPES, reason);
    true
}
