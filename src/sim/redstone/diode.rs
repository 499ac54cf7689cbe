//! What repeaters and comparators share. Their `facing` points at their input.

use super::signal::Dust;
use super::{Signal, falls_without};
use crate::block::{Behaviour, StateId};
use crate::geom::{BlockPos, Direction};
use crate::sim::updates::SIDES;
use crate::sim::{Hooks, Part, Simulation};

pub fn hooks() -> Hooks {
    Hooks {
        placed: Some(|sim, pos, state, _| update_output(sim, pos, state)),
        removed: Some(|sim, pos, state, moved| {
            if !moved {
                update_output(sim, pos, state);
            }
        }),
        ..Hooks::default()
    }
}

pub fn is_diode(part: Part) -> bool {
    matches!(part.behaviour, Behaviour::Repeater | Behaviour::Comparator)
}

/// Breaks it if it has no floor, and says whether it did.
pub fn falls(sim: &mut Simulation, pos: BlockPos, state: StateId) -> bool {
    let has_fallen = falls_without(sim, pos, pos + Direction::Down);
    if has_fallen {
        for side in SIDES {
            sim.update_neighbors(pos + side, state);
        }
    }
    has_fallen
}

/// Updates the block that it feeds, and that block's other neighbours.
pub fn update_output(sim: &mut Simulation, pos: BlockPos, state: StateId) {
    let facing = sim.part(state).facing;
    sim.update_cell(pos - facing, state);
    sim.update_neighbors_except(pos - facing, state, facing);
}

/// Dust behind it counts whichever way the dust points.
pub fn input(sim: &Simulation, pos: BlockPos, facing: Direction) -> Signal {
    let (source, behind) = (pos + facing, sim.part_at(pos + facing));
    match behind.behaviour {
        Behaviour::Dust => Signal { strength: behind.output.strength, source },
        _ => sim.signal_from(pos, facing),
    }
}

/// The stronger of its two side inputs, among the neighbours that `counts`.
pub fn side_input(sim: &Simulation, pos: BlockPos, facing: Direction, counts: fn(Part) -> bool) -> Signal {
    let [right, left] = [facing.clockwise(), facing.counter_clockwise()].map(|side| {
        let part = sim.part_at(pos + side);
        match part.behaviour {
            _ if !counts(part) => Signal::default(),
            Behaviour::Dust | Behaviour::RedstoneBlock => Signal { strength: part.output.strength, source: pos + side },
            _ => sim.strong_from(pos, side, Dust::Counted),
        }
    });
    right.max(left)
}

/// Whether it feeds the back or side of another diode, in which case it ticks early.
pub fn feeds_diode(sim: &Simulation, pos: BlockPos, facing: Direction) -> bool {
    let ahead = sim.part_at(pos - facing);
    is_diode(ahead) && ahead.facing != facing.opposite()
}
