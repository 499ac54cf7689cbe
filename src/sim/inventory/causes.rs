//! What last changed each container, so that `why` can follow an item back along its way.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::geom::BlockPos;
use crate::sim::saved_state::SavedState;
use crate::sim::{Context, EventId};

/// Events are not kept in the world file, so neither is this.
#[derive(Clone, Default)]
pub struct Causes(Arc<FxHashMap<BlockPos, EventId>>);

impl SavedState for Causes {
    const KEY: &'static str = "container_causes";
    type Saved = ();

    fn save(&self, _: &Context) {}

    fn load((): (), _: &mut Context) -> Self {
        Self::default()
    }
}

/// Puts what the container does next down to `event`.
pub fn remember(world: &mut Context, pos: BlockPos, event: Option<EventId>) {
    if let Some(event) = event {
        Arc::make_mut(&mut world.saved_mut::<Causes>().0).insert(pos, event);
    }
}

pub fn forget(world: &mut Context, pos: BlockPos) {
    if last(world, pos).is_some() {
        Arc::make_mut(&mut world.saved_mut::<Causes>().0).remove(&pos);
    }
}

pub fn last(world: &Context, pos: BlockPos) -> Option<EventId> {
    world.saved::<Causes>().0.get(&pos).copied()
}
