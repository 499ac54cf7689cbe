//! A slab goes into the half of the cell that was clicked, and a second one makes it double.

use crate::block::prop::{SLAB_TYPE, SlabType, WATERLOGGED};
use crate::block::{Behaviour, BlockState, StateId};
use crate::geom::Direction;
use crate::sim::Context;
use crate::sim::component::{Component, Hooks};
use crate::sim::hands::Placement;

pub const COMPONENT: Component = Component::new(&[Behaviour::Slab], &[], hooks);

fn hooks(_: &BlockState) -> Hooks {
    Hooks {
        placing: Some(|world, placement, id| {
            let half = if placement.is_high() { SlabType::Top } else { SlabType::Bottom };
            Ok(if world.value(id, SLAB_TYPE) == SlabType::Double { id } else { world.with(id, SLAB_TYPE, half) })
        }),
        stacked: Some(stacked),
        ..Hooks::default()
    }
}

fn stacked(world: &Context, placement: &Placement, id: StateId) -> Option<StateId> {
    let (open_side, is_open_half) = match world.value(id, SLAB_TYPE) {
        SlabType::Bottom => (Direction::Up, placement.upper),
        SlabType::Top => (Direction::Down, !placement.upper),
        SlabType::Double => return None,
    };
    let is_open = |face: Direction| face == open_side || face.is_horizontal() && is_open_half;
    (!placement.is_in_clicked_cell || placement.face.is_none_or(is_open))
        .then(|| world.with(world.with(id, SLAB_TYPE, SlabType::Double), WATERLOGGED, false))
}
