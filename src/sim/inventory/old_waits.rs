//! Version 1 of the world file listed hoppers' waits apart from the hoppers. Each chunk is brought up to date as it joins.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::geom::{BlockPos, ChunkPos};
use crate::sim::Context;
use crate::sim::saved_state::SavedState;
use crate::world::Hopper;

/// What is still to be migrated, if anything is.
#[derive(Clone, Default)]
pub struct OldWaits(Option<Arc<Left>>);

#[derive(Clone, Serialize, Deserialize)]
pub struct Left {
    /// The chunks in which a hopper's own data may hold a wait that was over long ago.
    stale: BTreeSet<ChunkPos>,
    /// The ticks that each hopper has left to wait.
    waits: Vec<(BlockPos, i32)>,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub enum Saved {
    /// The tick at which each waiting hopper may next move an item.
    Version1(Vec<(BlockPos, u64)>),
    Left(Option<Left>),
}

impl SavedState for OldWaits {
    const KEY: &'static str = "hoppers";
    type Saved = Saved;

    fn save(&self, _: &Context) -> Saved {
        Saved::Left(self.0.as_deref().filter(|left| !(left.stale.is_empty() && left.waits.is_empty())).cloned())
    }

    fn load(saved: Saved, world: &mut Context) -> Self {
        let wait =
            |(pos, tick): (BlockPos, u64)| (pos, tick.saturating_sub(world.tick()).try_into().unwrap_or(i32::MAX));
        let left = match saved {
            Saved::Version1(ready) => {
                Some(Left { stale: world.adopted_chunks().collect(), waits: ready.into_iter().map(wait).collect() })
            }
            Saved::Left(left) => left,
        };
        Self(left.map(Arc::new))
    }
}

impl OldWaits {
    pub fn migrate(world: &mut Context, chunk: ChunkPos) {
        let Some(left) = world.saved_mut::<Self>().0.as_mut().map(Arc::make_mut) else { return };
        let waits: Vec<_> = left.waits.extract_if(.., |(pos, _)| ChunkPos::of(*pos) == chunk).collect();
        if left.stale.remove(&chunk) {
            for pos in world.block_entities_in(chunk) {
                let wait = world.data::<Hopper>(pos).wait.min(0);
                world.set_data(pos, Hopper { wait });
            }
        }
        for (pos, wait) in waits {
            world.set_data(pos, Hopper { wait });
        }
    }
}
