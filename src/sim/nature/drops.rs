//! What a broken block leaves behind.

use std::sync::Arc;

use glam::DVec3;

use crate::block::{Behaviour, BlockState, Drops, StateId};
use crate::geom::BlockPos;
use crate::sim::{Flags, Reason, Simulation, bodies};

/// Breaks the block at `pos`, with its drops.
pub(in crate::sim) fn destroy(sim: &mut Simulation, pos: BlockPos, reason: Reason) {
    let id = sim.get(pos);
    drop_block(sim, pos, id);
    sim.set(pos, emptied(&sim.registry[id]), Flags::ALL, reason);
}

/// What stays in a cell when its block goes: the water that soaked it, or air.
pub(in crate::sim) fn emptied(state: &BlockState) -> StateId {
    state.fluid.filter(|_| !state.material.liquid).map_or(StateId::AIR, |fluid| fluid.kind)
}

/// Drops a block's items in a cell, and leaves the cell alone.
pub(in crate::sim) fn drop_block(sim: &mut Simulation, pos: BlockPos, id: StateId) {
    let Some((item, count)) = yield_of(&sim.registry[id]).filter(|_| sim.rules.do_tile_drops) else { return };
    let mut chance = sim.chance(pos, "drop");
    let at = pos.as_dvec3() + DVec3::new(0.5, 0.375, 0.5) + bodies::any_heading(&mut chance) * 0.2;
    bodies::drop_item(sim, at, bodies::any_heading(&mut chance) * 0.05 + DVec3::Y * 0.2, &item, count);
}

/// Whether it is the half of a door, bed or tall plant that drops nothing.
pub(in crate::sim) fn is_second_half(state: &BlockState) -> bool {
    state.get("half") == Some("upper") || state.get("part") == Some("head")
}

fn yield_of(state: &BlockState) -> Option<(Arc<str>, u32)> {
    if is_second_half(state) || state.is_air() || state.material.liquid || state.block.behaviour == Behaviour::Fire {
        return None;
    }
    let pieces = if state.get("type") == Some("double") { 2 } else { state.number("layers").map_or(1, u32::from) };
    match &state.block.drops {
        Drops::Nothing => None,
        Drops::Itself => Some((Arc::clone(&state.block.name), pieces)),
        Drops::Item { name, count } => Some((name.as_str().into(), pieces * u32::from(*count))),
    }
}
