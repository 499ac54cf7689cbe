//! Coral that no water touches dies within five seconds.

use super::{DECAY, liquid};
use crate::block::{Behaviour, BlockState, StateId};
use crate::geom::{BlockPos, Direction};
use crate::sim::component::{Component, Hooks};
use crate::sim::{Context, UpdateFlags};

pub const COMPONENT: Component = Component::new(&[Behaviour::Coral], &[DECAY], hooks);

fn hooks(_: &BlockState) -> Hooks {
    Hooks {
        placed: Some(|world, pos, id, _| wilt(world, pos, id)),
        shape: Some(|world, pos, id, _, _| {
            wilt(world, pos, id);
            None
        }),
        tick: Some(tick),
        ..Hooks::default()
    }
}

fn is_dry(world: &Context, pos: BlockPos, id: StateId) -> bool {
    world.registry()[id].fluid.is_none() && !Direction::ALL.into_iter().any(|side| liquid::is_cool(world, pos + side))
}

fn wilt(world: &mut Context, pos: BlockPos, id: StateId) {
    if is_dry(world, pos, id) {
        world.schedule(pos, 60 + world.chance(pos, "coral").below(40));
    }
}

fn tick(world: &mut Context, pos: BlockPos, id: StateId) {
    if let Some(dead) = world.successor(id).filter(|_| is_dry(world, pos, id)) {
        world.set(pos, dead, UpdateFlags::SHAPES, DECAY.because("died: no water touches it"));
    }
}
