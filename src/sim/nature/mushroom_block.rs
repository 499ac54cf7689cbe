//! A huge mushroom's block shows its pores on each side where another of its kind has touched it.

use super::CONNECT;
use crate::block::prop::joined;
use crate::block::{Behaviour, BlockState};
use crate::sim::component::{Component, Hooks};

pub const COMPONENT: Component = Component::new(&[Behaviour::Named("mushroom_block")], &[CONNECT], hooks);

fn hooks(_: &BlockState) -> Hooks {
    Hooks {
        shape: Some(|world, pos, id, toward, other| {
            let reason = world.citing(pos + toward, CONNECT.because("joined the {block} at {pos}"));
            world.same_block(id, other).then(|| (world.with(id, joined(toward), false), reason))
        }),
        ..Hooks::default()
    }
}
