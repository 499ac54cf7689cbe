//! An inert block that the game would change by a random tick says so when it gets one.

use crate::block::{BlockState, Coverage, Tag};
use crate::sim::component::{Component, Hooks};

pub const COMPONENT: Component = Component::shared(&[], hooks);

fn hooks(state: &BlockState) -> Option<Hooks> {
    (state.block.has(Tag::Grows) && state.block.coverage() == Coverage::Inert).then(|| Hooks {
        random_tick: Some(|world, pos, _| {
            world.not_simulated(pos, "the {block} at {pos} might have changed by a random tick");
        }),
        fertilized: Some(|world, pos, _| {
            world.not_simulated(pos, "the {block} at {pos} might have grown from bone meal");
            false
        }),
        ..Hooks::default()
    })
}
