//! A sponge soaks up the water around it, and a wet one dries in the nether.

use std::collections::VecDeque;

use super::{drop_block, liquid};
use crate::block::StateId;
use crate::geom::BlockPos;
use crate::sim::updates::SIDES;
use crate::sim::{Flags, Hooks, Rule, Simulation};

pub(super) const SPONGE: Rule = Rule("sponge");

const REACH: u8 = 6;
const CAPACITY: u8 = 64;

pub(super) fn hooks() -> Hooks {
    Hooks { placed: Some(soak), neighbor: Some(soak), ..Hooks::default() }
}

pub(super) fn wet_hooks() -> Hooks {
    Hooks { placed: Some(dry), ..Hooks::default() }
}

fn soak(sim: &mut Simulation, pos: BlockPos, id: StateId, _: StateId) {
    let (mut queue, mut taken) = (VecDeque::from(SIDES.map(|side| (pos + side, 1))), 0);
    // A sponge that is wet at once hears none of the updates that it sends.
    let Some(wet) = sim.successor(id).filter(|_| queue.iter().any(|&(cell, _)| liquid::is_cool(sim, cell))) else {
        return;
    };
    let change = sim.set(pos, wet, Flags::STRICT, SPONGE.because("soaked up the water beside it"));
    sim.caused_by(change, |sim| {
        while let Some((cell, steps)) = queue.pop_front().filter(|_| taken < CAPACITY) {
            if liquid::is_cool(sim, cell) {
                drain(sim, cell, pos);
                taken += 1;
                queue.extend(SIDES.into_iter().filter(|_| steps < REACH).map(|side| (cell + side, steps + 1)));
            }
        }
        sim.update_shapes(pos, wet);
    });
}

fn drain(sim: &mut Simulation, cell: BlockPos, sponge: BlockPos) {
    let id = sim.get(cell);
    let left = if sim.registry[id].is("waterlogged") {
        sim.with_flag(id, "waterlogged", false)
    } else {
        drop_block(sim, cell, id);
        StateId::AIR
    };
    sim.set(cell, left, Flags::ALL, SPONGE.because("soaked up by the sponge at {pos}").at(sponge));
}

fn dry(sim: &mut Simulation, pos: BlockPos, id: StateId, _: StateId) {
    if let Some(dried) = sim.successor(id).filter(|_| sim.ultrawarm) {
        sim.set(pos, dried, Flags::ALL, SPONGE.because("dried in the nether's heat"));
    }
}
