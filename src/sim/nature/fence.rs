//! Fences and panes reach out to their like, and to full faces.

use super::CONNECT;
use crate::block::prop::joined;
use crate::block::{Behaviour, BlockState, StateId};
use crate::geom::{BlockPos, Direction};
use crate::sim::component::{Component, Hooks};
use crate::sim::{Context, Reason};

pub const COMPONENT: Component = Component::new(&[Behaviour::Fence, Behaviour::Pane], &[CONNECT], hooks);

fn hooks(_: &BlockState) -> Hooks {
    Hooks { shape: Some(shape), ..Hooks::default() }
}

fn shape(world: &mut Context, pos: BlockPos, id: StateId, toward: Direction, _: StateId) -> Option<(StateId, Reason)> {
    let (is_joined, reason) = toward.is_horizontal().then(|| joins(world, pos, id, toward))?;
    Some((world.with(id, joined(toward), is_joined), reason))
}

/// Whether a fence, pane or wall reaches out to that side, and the words for it.
pub(super) fn joins(world: &Context, pos: BlockPos, id: StateId, toward: Direction) -> (bool, Reason) {
    let face = &world.registry()[world.face(pos + toward, toward.opposite())];
    let is_joined = world.registry()[id].joins(toward, world.state(pos + toward), face);
    let words = if is_joined { "joined the {block} at {pos}" } else { "does not join the {block} at {pos}" };
    (is_joined, world.citing(pos + toward, CONNECT.because(words)))
}
