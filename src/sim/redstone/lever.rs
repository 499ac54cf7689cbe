//! A lever powers its neighbours, and through the block that it is on.

use crate::block::prop::{AttachFace, FACE, FACING, POWERED};
use crate::block::{Behaviour, BlockState, StateId};
use crate::geom::{BlockPos, Direction};
use crate::sim::action::USE;
use crate::sim::component::{Component, Hooks, Output};
use crate::sim::{Context, EventId, Reason, UpdateFlags};

pub const COMPONENT: Component = Component::new(&[Behaviour::Lever], &[], hooks);

pub fn hooks(state: &BlockState) -> Hooks {
    let output = Output::all_sides(Output::full_if(state.value(POWERED))).strong(support(state));
    Hooks { removed: Some(removed), used: Some(used), output, ..Hooks::default() }
}

/// The side on which a lever or button is fixed.
fn support(state: &BlockState) -> Direction {
    match state.value(FACE) {
        AttachFace::Floor => Direction::Down,
        AttachFace::Ceiling => Direction::Up,
        AttachFace::Wall => state.value(FACING).opposite(),
    }
}

pub fn flip(world: &mut Context, pos: BlockPos, state: StateId, reason: Reason) -> Option<EventId> {
    let change = world.set(pos, world.with(state, POWERED, !world.value(state, POWERED)), UpdateFlags::ALL, reason);
    world.caused_by(change, |world| update(world, pos, state));
    change
}

fn update(world: &mut Context, pos: BlockPos, state: StateId) {
    world.update_neighbors(pos, state);
    world.update_neighbors(pos + support(&world.registry()[state]), state);
}

fn used(world: &mut Context, pos: BlockPos, state: StateId) -> bool {
    flip(world, pos, state, USE.because("the {block} was used").block(state));
    true
}

fn removed(world: &mut Context, pos: BlockPos, state: StateId, moved: bool) {
    if !moved && world.value(state, POWERED) {
        update(world, pos, state);
    }
}
