//! What every rail does: it joins other rails when laid, and breaks without a floor.

use super::falls_without;
use super::track::{self, Shape};
use crate::block::{Behaviour, BlockState, StateId};
use crate::geom::{BlockPos, Direction};
use crate::sim::component::{Component, Hooks};
use crate::sim::{Context, Rule};

pub(super) const RULE: Rule = Rule("rail");

pub const COMPONENT: Component = Component::new(
    &[Behaviour::Rail, Behaviour::PoweredRail, Behaviour::ActivatorRail, Behaviour::DetectorRail],
    &[RULE],
    hooks,
);

fn hooks(_: &BlockState) -> Hooks {
    Hooks {
        placed: Some(placed),
        removed: Some(removed),
        neighbor: Some(neighbor), // This is how power runs along sloping track.
        is_removed_by_any_change: true,
        ..Hooks::default()
    }
}

pub(in crate::sim) fn is_rail(behaviour: Behaviour) -> bool {
    matches!(behaviour, Behaviour::Rail | Behaviour::PoweredRail | Behaviour::ActivatorRail | Behaviour::DetectorRail)
}

fn placed(world: &mut Context, pos: BlockPos, state: StateId, old: StateId) {
    if !world.same_block(old, state) {
        track::lay(world, pos, true);
        if world.behaviour(state) != Behaviour::Rail {
            world.update_cell(pos, state);
        }
    }
}

fn removed(world: &mut Context, pos: BlockPos, state: StateId, moved: bool) {
    if moved {
        return;
    }
    if Shape::of(&world.registry()[state]).rise.is_some() {
        world.update_neighbors(pos + Direction::Up, state);
    }
    if world.behaviour(state) != Behaviour::Rail {
        world.update_neighbors(pos, state);
        world.update_neighbors(pos + Direction::Down, state);
    }
}

/// Only a neighbour update breaks a rail, never a shape update, which is what lets a piston carry one with its floor.
fn neighbor(world: &mut Context, pos: BlockPos, state: StateId, source: StateId) {
    let rise = Shape::of(&world.registry()[state]).rise;
    if falls_without(world, pos, pos + Direction::Down)
        || rise.is_some_and(|side| falls_without(world, pos, pos + side))
    {
        return;
    }
    if world.behaviour(state) == Behaviour::Rail && world.info(source).is_source() && track::is_junction(world, pos) {
        track::lay(world, pos, false);
    }
}
