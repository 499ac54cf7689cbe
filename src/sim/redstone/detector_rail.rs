//! A detector rail gives power while it is pressed, also through the block below it.

use crate::block::prop::POWERED;
use crate::block::{Behaviour, BlockState};
use crate::geom::Direction;
use crate::sim::component::{Component, Hooks, Output};

pub const COMPONENT: Component = Component::new(&[Behaviour::DetectorRail], &[], hooks);

fn hooks(state: &BlockState) -> Hooks {
    let output = Output::all_sides(Output::full_if(state.value(POWERED))).strong(Direction::Down);
    Hooks { output, ..Hooks::default() }
}
