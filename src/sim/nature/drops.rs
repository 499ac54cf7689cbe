//! What a broken block leaves behind.

use glam::DVec3;

use crate::block::{BlockState, Breaker, Choice, StateId, Tool};
use crate::geom::BlockPos;
use crate::sim::{Chance, Flags, Reason, Simulation, bodies};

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
    drop_for(sim, pos, id, &[]);
}

/// The same, for a block that a player broke with this kind of tool.
pub(in crate::sim) fn drop_mined(sim: &mut Simulation, pos: BlockPos, id: StateId, tool: Option<Tool>) {
    drop_for(sim, pos, id, &[Breaker::Player, tool.map_or(Breaker::Player, Breaker::Tool)]);
}

fn drop_for(sim: &mut Simulation, pos: BlockPos, id: StateId, broken_by: &[Breaker]) {
    let state = &sim.registry[id];
    if is_second_half(state) || state.is_air() || state.material.liquid || !sim.rules.do_tile_drops {
        return;
    }
    let pieces = if state.get("type") == Some("double") { 2 } else { state.number("layers").map_or(1, u32::from) };
    let (table, name) = (state.drops.clone(), state.block.name.clone());
    let mut chance = sim.chance(pos, "drop");
    for pool in &table.0 {
        let mut choices = pool.iter().filter(|choice| choice.needs.is_none_or(|needs| broken_by.contains(&needs)));
        let rolled = choices.find_map(|choice| Some((choice, roll(choice, &mut chance)?)));
        if let Some((choice, count @ 1..)) = rolled {
            let at = pos.as_dvec3() + DVec3::new(0.5, 0.375, 0.5) + bodies::any_heading(&mut chance) * 0.2;
            let motion = bodies::any_heading(&mut chance) * 0.05 + DVec3::Y * 0.2;
            bodies::drop_item(sim, at, motion, choice.item.as_ref().unwrap_or(&name), count * pieces);
        }
    }
}

/// How many the choice gives, or `None` if its chance fails and the pool's next choice is to be tried.
fn roll(choice: &Choice, chance: &mut Chance) -> Option<u32> {
    let count = u32::from(*choice.count.start()) + chance.below(choice.count.len() as u32);
    if choice.is_each {
        return Some((0..count).filter(|_| chance.unit() < choice.chance).count() as u32);
    }
    (chance.unit() < choice.chance).then_some(count)
}

/// Whether it is the half of a door, bed or tall plant that drops nothing.
pub(in crate::sim) fn is_second_half(state: &BlockState) -> bool {
    state.get("half") == Some("upper") || state.get("part") == Some("foot")
}
