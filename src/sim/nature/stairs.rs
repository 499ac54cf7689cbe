//! Stairs turn a corner where the stairs behind or in front of them run across.

use super::CONNECT;
use crate::block::prop::{HALF, Half, STAIRS_SHAPE};
use crate::block::{Behaviour, BlockState, StateId};
use crate::geom::{BlockPos, Direction};
use crate::sim::component::{Component, Hooks};
use crate::sim::{Context, Reason};

pub const COMPONENT: Component = Component::new(&[Behaviour::Stairs], &[CONNECT], hooks);

fn hooks(_: &BlockState) -> Hooks {
    Hooks {
        shape: Some(shape),
        placing: Some(|world, placement, id| {
            Ok(world.with(id, HALF, if placement.is_high() { Half::Top } else { Half::Bottom }))
        }),
        ..Hooks::default()
    }
}

fn shape(world: &mut Context, pos: BlockPos, id: StateId, toward: Direction, _: StateId) -> Option<(StateId, Reason)> {
    let shape = toward.is_horizontal().then(|| world.registry()[id].stair_shape(|side| world.state(pos + side)))??;
    let reason = world.citing(pos + toward, CONNECT.because("fitted itself to the {block} at {pos}"));
    Some((world.with(id, STAIRS_SHAPE, shape), reason))
}
