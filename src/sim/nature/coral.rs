//! Coral that no water touches dies within five seconds.

use super::{liquid, trees::DECAY};
use crate::block::StateId;
use crate::geom::{BlockPos, Direction};
use crate::sim::{Flags, Hooks, Simulation};

pub(super) fn hooks() -> Hooks {
    Hooks {
        placed: Some(|sim, pos, id, _| wilt(sim, pos, id)),
        shape: Some(|sim, pos, id, _, _| {
            wilt(sim, pos, id);
            None
        }),
        tick: Some(tick),
        ..Hooks::default()
    }
}

fn is_dry(sim: &Simulation, pos: BlockPos, id: StateId) -> bool {
    sim.registry[id].fluid.is_none() && !Direction::ALL.into_iter().any(|side| liquid::is_cool(sim, pos + side))
}

fn wilt(sim: &mut Simulation, pos: BlockPos, id: StateId) {
    if is_dry(sim, pos, id) {
        sim.schedule(pos, 60 + sim.chance(pos, "coral").below(40));
    }
}

fn tick(sim: &mut Simulation, pos: BlockPos, id: StateId) {
    if let Some(dead) = sim.successor(id).filter(|_| is_dry(sim, pos, id)) {
        sim.set(pos, dead, Flags::SHAPES, DECAY.because("died: no water touches it"));
    }
}
