//! What every rail does: it joins other rails when laid, and breaks without a floor.

use super::track::{self, Shape};
use super::{falls_without, powered_rail};
use crate::block::{Behaviour, StateId};
use crate::geom::{BlockPos, Direction};
use crate::sim::{Hooks, Rule, Simulation};

pub const RULE: Rule = Rule("rail");

pub fn hooks() -> Hooks {
    Hooks { placed: Some(placed), removed: Some(removed), neighbor: Some(neighbor), ..Hooks::default() }
}

pub(in crate::sim) fn is_rail(behaviour: Behaviour) -> bool {
    matches!(behaviour, Behaviour::Rail | Behaviour::PoweredRail | Behaviour::ActivatorRail | Behaviour::DetectorRail)
}

fn placed(sim: &mut Simulation, pos: BlockPos, state: StateId, old: StateId) {
    if sim.part(old).block != sim.part(state).block {
        track::lay(sim, pos, true);
        if sim.part(state).behaviour != Behaviour::Rail {
            sim.update_cell(pos, state);
        }
    }
}

fn removed(sim: &mut Simulation, pos: BlockPos, state: StateId, moved: bool) {
    if moved {
        return;
    }
    if Shape::of(&sim.registry[state]).rise.is_some() {
        sim.update_neighbors(pos + Direction::Up, state);
    }
    if sim.part(state).behaviour != Behaviour::Rail {
        sim.update_neighbors(pos, state);
        sim.update_neighbors(pos + Direction::Down, state);
    }
}

/// Only a neighbour update breaks a rail, never a shape update, which is what lets a piston carry one with its floor.
fn neighbor(sim: &mut Simulation, pos: BlockPos, state: StateId, source: StateId) {
    let rise = Shape::of(&sim.registry[state]).rise;
    if falls_without(sim, pos, pos + Direction::Down) || rise.is_some_and(|side| falls_without(sim, pos, pos + side)) {
        return;
    }
    match sim.part(state).behaviour {
        Behaviour::PoweredRail | Behaviour::ActivatorRail => powered_rail::refresh(sim, pos, state),
        Behaviour::Rail if sim.part(source).output.is_source && track::is_junction(sim, pos) => {
            track::lay(sim, pos, false);
        }
        _ => {}
    }
}
