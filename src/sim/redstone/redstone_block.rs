//! A block of redstone always gives full power to its neighbours, but none through them.

use super::signal::FULL;
use crate::block::{Behaviour, BlockState};
use crate::sim::component::{Component, Hooks, Output};

pub const COMPONENT: Component = Component::new(&[Behaviour::RedstoneBlock], &[], hooks);

fn hooks(_: &BlockState) -> Hooks {
    Hooks { output: Output::all_sides(FULL), ..Hooks::default() }
}
