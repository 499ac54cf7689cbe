//! Saplings grow into trees, and leaves that no log holds decay.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{GROWTH, brightness, destroy};
use crate::block::{Behaviour, BlockState, StateId};
use crate::geom::{BlockPos, Direction};
use crate::sim::{Flags, Rule, Simulation};
use crate::terrain;

pub(super) const DECAY: Rule = Rule("decay");

/// Leaves this many steps from a log decay.
const TOO_FAR: u8 = 7;

pub(super) fn grow(sim: &mut Simulation, pos: BlockPos, id: StateId) {
    let mut chance = sim.chance(pos, "sapling");
    let light = brightness(sim, pos + Direction::Up);
    if light < 9 || !chance.one_in(7) {
        return;
    }
    if sim.registry[id].number("stage") == Some(0) {
        let reason = GROWTH.because("grew, in light {number}").number(light);
        sim.set(pos, sim.with_number(id, "stage", 1), Flags::QUIET, reason);
        return;
    }
    let tree = terrain::tree(&sim.registry[id], chance.below(u32::MAX).into(), &sim.registry);
    let (wood, leaves): (Vec<_>, Vec<_>) = tree
        .into_iter()
        .map(|(offset, part)| (pos + offset, part))
        .partition(|(_, part)| sim.registry[*part].block.behaviour != Behaviour::Leaves);
    if let Some(&(blocked, _)) = wood.iter().find(|(cell, _)| !gives_way(sim, *cell)) {
        sim.refuse(
            pos,
            GROWTH.because("cannot grow: the {block} at {pos} is in the way").at(blocked).block(sim.get(blocked)),
        );
        return;
    }
    let reason = GROWTH.because("grew from the {block} at {pos}").at(pos).block(id);
    for (cell, part) in wood {
        sim.set(cell, part, Flags::ALL, reason);
    }
    for (cell, part) in leaves {
        if sim.state(cell).material.replaceable && sim.state(cell).fluid.is_none() {
            sim.set(cell, part, Flags::ALL, reason);
        }
    }
}

fn gives_way(sim: &Simulation, pos: BlockPos) -> bool {
    sim.try_get(pos).map(|id| &sim.registry[id]).is_some_and(|state| {
        state.material.replaceable || matches!(state.block.behaviour, Behaviour::Leaves | Behaviour::Sapling)
    })
}

pub(super) fn may_decay(state: &BlockState) -> bool {
    state.number("distance") == Some(TOO_FAR) && !state.is("persistent")
}

pub(super) fn decay(sim: &mut Simulation, pos: BlockPos, _: StateId) {
    // Saves from before leaves kept a distance give them all the furthest, so it is not taken on trust.
    if !may_reach_log(sim, pos) {
        destroy(sim, pos, DECAY.because("decayed: no log is within 6 steps through leaves"));
    }
}

/// An absent chunk may hold one.
fn may_reach_log(sim: &Simulation, start: BlockPos) -> bool {
    let mut seen = IndexSet::<_, FxBuildHasher>::from_iter([start]);
    let mut searched = 0;
    for _ in 1..TOO_FAR {
        for index in std::mem::replace(&mut searched, seen.len())..searched {
            for next in Direction::ALL.map(|side| seen[index] + side) {
                match sim.world.block(next).map(|id| sim.registry[id].block.behaviour) {
                    None | Some(Behaviour::Log) => return true,
                    Some(Behaviour::Leaves) => _ = seen.insert(next),
                    Some(_) => {}
                }
            }
        }
    }
    false
}
