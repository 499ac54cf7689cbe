//! Snow lies in up to eight layers, and melts in block light.

use super::ice;
use crate::block::prop::LAYERS;
use crate::block::{Behaviour, BlockState, StateId};
use crate::geom::Direction;
use crate::sim::Context;
use crate::sim::component::{Component, Hooks};
use crate::sim::hands::Placement;

pub const COMPONENT: Component = Component::new(&[Behaviour::SnowLayer], &[ice::MELTING], hooks);

fn hooks(_: &BlockState) -> Hooks {
    Hooks {
        random_tick: Some(|world, pos, id| ice::melt(world, pos, id, StateId::AIR)),
        stacked: Some(stacked),
        ..Hooks::default()
    }
}

fn stacked(world: &Context, placement: &Placement, id: StateId) -> Option<StateId> {
    let layers = world.value(id, LAYERS);
    let is_from_above = !placement.is_in_clicked_cell || placement.face == Some(Direction::Up);
    (layers < 8 && is_from_above).then(|| world.with(id, LAYERS, layers + 1))
}
