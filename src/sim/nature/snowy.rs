//! Grass, podzol and mycelium whiten under snow.

use super::GROWTH;
use crate::block::prop::SNOWY;
use crate::block::{Behaviour, BlockState, StateId, Tag};
use crate::geom::{BlockPos, Direction};
use crate::sim::component::{Component, Hooks};
use crate::sim::{Context, Reason};

pub const COMPONENT: Component = Component::shared(&[GROWTH], hooks);

fn hooks(state: &BlockState) -> Option<Hooks> {
    state.has(SNOWY).then(|| Hooks { shape: Some(shape), ..Hooks::default() })
}

fn shape(world: &mut Context, pos: BlockPos, id: StateId, toward: Direction, _: StateId) -> Option<(StateId, Reason)> {
    let reason = GROWTH.because("now lies under the {block} at {pos}");
    (toward == Direction::Up).then(|| (whitened(world, pos, id), world.citing(pos + toward, reason)))
}

/// The state as it would be at `pos`.
pub(super) fn whitened(world: &Context, pos: BlockPos, id: StateId) -> StateId {
    let above = &world.state(pos + Direction::Up).block;
    world.with(id, SNOWY, above.behaviour == Behaviour::SnowLayer || above.has(Tag::Snow))
}
