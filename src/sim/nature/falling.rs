//! Sand, gravel and their like fall through whatever is replaceable. Concrete powder also sets in water.

use super::{drop_block, emptied, liquid, support};
use crate::block::{Behaviour, StateId};
use crate::geom::{BlockPos, Direction};
use crate::sim::{Flags, Reason, Rule, Simulation, bodies, hands};

pub(super) const FALLING: Rule = Rule("falling");

/// From an update to the fall.
pub(super) const DELAY: u32 = 2;

pub(super) fn reshape(sim: &Simulation, pos: BlockPos, id: StateId) -> Option<(StateId, Reason)> {
    Some((concrete(sim, id)?, sets_in(sim, liquid::wet_neighbor(sim, pos)?)))
}

pub(super) fn tick(sim: &mut Simulation, pos: BlockPos, id: StateId) {
    let below = pos + Direction::Down;
    if sim.try_get(below).is_some() && hands::replaceable(below, sim.state(below), sim.rules.rule_set).holds {
        let reason = FALLING.because("fell: the {block} at {pos} is of {material}, which is replaceable");
        let change = sim.set(pos, emptied(&sim.registry[id]), Flags::ALL, reason.at(below).block(sim.get(below)));
        sim.caused_by(change, |sim| bodies::add_falling(sim, pos, id));
    }
}

/// Settles a falling block that has reached `pos`, if it stops there. True once it is no longer a body.
pub(in crate::sim) fn land(sim: &mut Simulation, pos: BlockPos, id: StateId, on_ground: bool) -> bool {
    let there = sim.state(pos);
    if let Some(concrete) = concrete(sim, id).filter(|_| there.material.liquid && liquid::is_cool(sim, pos)) {
        sim.set(pos, concrete, Flags::ALL, sets_in(sim, pos));
        return true;
    }
    if !on_ground || there.block.behaviour == Behaviour::MovingPiston {
        return false;
    }
    // A replaceable block that is firm enough to stop it is crushed.
    let floor = sim.state(pos + Direction::Down);
    let pos = if floor.material.replaceable && floor.shape.is_full() { pos + Direction::Down } else { pos };
    let (room, below) = (hands::replaceable(pos, sim.state(pos), sim.rules.rule_set), pos + Direction::Down);
    if room.holds && support::stands(sim, pos, id) {
        sim.set(pos, id, Flags::ALL, FALLING.because("landed on the {block} at {pos}").at(below).block(sim.get(below)));
    } else {
        let reason = FALLING.because("a falling block broke on the {block} at {pos}: {material} is not replaceable");
        sim.refuse(pos, reason.at(pos).block(sim.get(pos)));
        if sim.rules.do_entity_drops {
            drop_block(sim, pos, id);
        }
    }
    true
}

fn concrete(sim: &Simulation, id: StateId) -> Option<StateId> {
    let block = &sim.registry[id].block;
    block.becomes.filter(|_| block.behaviour == Behaviour::ConcretePowder)
}

fn sets_in(sim: &Simulation, wet: BlockPos) -> Reason {
    liquid::MIXING.because("set hard on touching the {block} at {pos}").at(wet).block(sim.get(wet))
}
