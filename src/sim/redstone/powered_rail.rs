//! Powered and activator rails pass power along their own kind, up to eight rails from its source.

use super::Signal;
use super::rail::RULE;
use super::track::Shape;
use crate::block::StateId;
use crate::geom::BlockPos;
use crate::geom::Direction::{Down, Up};
use crate::sim::{Flags, Simulation};

const REACH: u8 = 8;

pub fn refresh(sim: &mut Simulation, pos: BlockPos, state: StateId) {
    let own = Some(sim.signal(pos)).filter(|signal| signal.is_on());
    let signal = own.or_else(|| (0..2).find_map(|end| along(sim, pos, state, end, REACH))).unwrap_or_default();
    if signal.is_on() == sim.part(state).on {
        return;
    }
    let change = sim.set(pos, sim.with_flag(state, "powered", signal.is_on()), Flags::ALL, signal.reason(sim, RULE));
    sim.caused_by(change, |sim| {
        sim.update_neighbors(pos + Down, state);
        if Shape::of(&sim.registry[state]).rise.is_some() {
            sim.update_neighbors(pos + Up, state);
        }
    });
}

/// The power that reaches one end of a rail through an unbroken line of powered rails.
fn along(sim: &Simulation, pos: BlockPos, state: StateId, end: usize, reach: u8) -> Option<Signal> {
    let reach = reach.checked_sub(1)?;
    let shape = Shape::of(&sim.registry[state]);
    let side = shape.ends[end];
    let cells = if shape.rise == Some(side) { &[pos + side + Up][..] } else { &[pos + side, pos + side + Down] };
    cells.iter().find_map(|&cell| {
        let (next, part) = (sim.get(cell), sim.part_at(cell));
        if part.block != sim.part(state).block || !part.on || Shape::of(&sim.registry[next]).ends != shape.ends {
            return None;
        }
        Some(sim.signal(cell)).filter(|signal| signal.is_on()).or_else(|| along(sim, cell, next, end, reach))
    })
}
