//! Dust turns to a block that is tagged `signal_source`, even if no component gives it a signal.

use crate::block::{BlockState, Tag};
use crate::sim::component::{Component, Hooks, Output};

pub const COMPONENT: Component = Component::shared(&[], hooks);

fn hooks(state: &BlockState) -> Option<Hooks> {
    state.block.has(Tag::SignalSource).then(|| Hooks { output: Output::all_sides(0), ..Hooks::default() })
}
