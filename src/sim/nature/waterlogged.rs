//! Any cell that holds liquid, be it a liquid's own block or a waterlogged one, feeds the flow around it.

use super::liquid;
use crate::block::prop::{LIT, SLAB_TYPE, SlabType, WATERLOGGED};
use crate::block::{BlockState, StateId, Tag};
use crate::geom::BlockPos;
use crate::sim::Context;
use crate::sim::component::{Component, Hooks};

pub const COMPONENT: Component = Component::shared(&[], hooks);

fn hooks(state: &BlockState) -> Option<Hooks> {
    state.fluid?;
    Some(Hooks {
        placed: Some(|world, pos, id, _| liquid::disturbed(world, pos, id)),
        fluid_tick: Some(liquid::tick),
        shape: Some(|world, pos, id, _, neighbor| {
            // A block that is only being fitted asks for its ticks once it is placed, so that they have that as their cause.
            if !world.is_fitting() {
                liquid::reshaped(world, pos, id, neighbor);
            }
            None
        }),
        ..Hooks::default()
    })
}

/// The state once water has filled it, which also puts out its flame. `None` if it cannot hold water.
pub(in crate::sim) fn filled(world: &Context, id: StateId) -> Option<StateId> {
    let state = &world.registry()[id];
    let dark = if state.block.has(Tag::Lightable) { world.with(id, LIT, false) } else { id };
    (state.has(WATERLOGGED) && state.value(SLAB_TYPE) != SlabType::Double).then(|| world.with(dark, WATERLOGGED, true))
}

/// The state as it goes into a cell: waterlogged if there is a source of water there, and otherwise dry.
pub(in crate::sim) fn as_placed(world: &Context, pos: BlockPos, id: StateId) -> StateId {
    let wet = filled(world, id).filter(|_| liquid::is_still_water(world, pos));
    wet.unwrap_or_else(|| world.with(id, WATERLOGGED, false))
}
