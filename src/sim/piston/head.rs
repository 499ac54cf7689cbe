//! A piston's head stands and falls with its base, and passes updates back to it.

use super::{Piston, RULE};
use crate::block::prop::{FACING, PISTON_TYPE};
use crate::block::{Behaviour, BlockState, StateId};
use crate::geom::{BlockPos, Direction};
use crate::model::Faces;
use crate::sim::component::{Component, Hooks};
use crate::sim::{Context, Reason};

pub const COMPONENT: Component = Component::new(&[Behaviour::PistonHead], &[], hooks);

fn hooks(state: &BlockState) -> Hooks {
    Hooks {
        removed: Some(removed),
        neighbor: Some(neighbor),
        shape: Some(shape),
        shape_sides: Some(Faces::only(state.value(FACING).opposite())),
        ..Hooks::default()
    }
}

fn has_base(world: &Context, pos: BlockPos, state: StateId) -> bool {
    let (facing, kind) = (world.value(state, FACING), world.value(state, PISTON_TYPE));
    Piston::of(world.state(pos - facing))
        .is_some_and(|base| base.extended && base.facing == facing && base.kind == kind)
}

fn stands(world: &Context, pos: BlockPos, state: StateId) -> bool {
    let facing = world.value(state, FACING);
    let base = world.state(pos - facing);
    base.block.behaviour == Behaviour::MovingPiston && base.value(FACING) == facing || has_base(world, pos, state)
}

fn removed(world: &mut Context, pos: BlockPos, state: StateId, _: bool) {
    if has_base(world, pos, state) {
        world.destroy(pos - world.value(state, FACING), RULE.because("its head at {pos} is gone").at(pos));
    }
}

fn neighbor(world: &mut Context, pos: BlockPos, state: StateId, source: StateId) {
    if stands(world, pos, state) {
        world.update_cell(pos - world.value(state, FACING), source);
    }
}

fn shape(
    world: &mut Context,
    pos: BlockPos,
    state: StateId,
    toward: Direction,
    _: StateId,
) -> Option<(StateId, Reason)> {
    (toward.opposite() == world.value(state, FACING) && !stands(world, pos, state))
        .then(|| (StateId::AIR, RULE.because("its piston at {pos} is gone").at(pos + toward)))
}
