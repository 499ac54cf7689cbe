//! Items in blocks, and the blocks that move them. They are kept in the block entity, as the game keeps them.

mod composter;
mod dispenser;
mod dropper;
mod hopper;
mod items;
mod store;
#[cfg(test)]
mod tests;

use fastnbt::Value;
use glam::DVec3;

pub(super) use hopper::{Cooldowns, adopt};

use self::store::{Stack, Store};
use super::part::Is;
use super::{Hooks, Reason, Rule, Simulation, bodies, redstone};
use crate::block::{Behaviour, BlockState};
use crate::geom::{BlockPos, Direction};
use crate::world::Compound;

pub(super) const RULES: &[Rule] = &[composter::RULE, dispenser::RULE, dropper::RULE, hopper::RULE];

pub(super) fn hooks(state: &BlockState) -> Option<Hooks> {
    match state.block.behaviour {
        Behaviour::Composter => Some(composter::hooks()),
        Behaviour::Dispenser => Some(dispenser::hooks()),
        Behaviour::Dropper => Some(dropper::hooks()),
        Behaviour::Hopper => Some(hopper::hooks()),
        _ => None,
    }
}

pub(super) fn is_store(state: &BlockState) -> bool {
    state.block.slots > 0 || state.block.behaviour == Behaviour::Composter
}

/// Tells the comparators and hoppers around that what the block holds has changed.
pub(super) fn announce(sim: &mut Simulation, pos: BlockPos) {
    let state = sim.get(pos);
    if sim.part(state).is(Is::MEASURABLE) {
        sim.wake_around(pos);
        redstone::update_comparators(sim, pos, state);
    }
}

/// What a comparator reads: 0 if empty, then 1 to 15. A chest that cannot open reads 0.
pub(super) fn fullness(sim: &Simulation, pos: BlockPos) -> u8 {
    let Some(store) = Store::at(sim, pos) else { return 0 };
    let is_covered = |&cell: &BlockPos| sim.part_at(cell + Direction::Up).conducts();
    if store.is_empty() || sim.part_at(pos).behaviour == Behaviour::Chest && store.cells.iter().any(is_covered) {
        return 0;
    }
    let filled: f32 = store.slots.iter().flatten().map(|stack| stack.count as f32 / stack.limit() as f32).sum();
    ((filled / store.slots.len() as f32 * 14.0) as u8).saturating_add(1)
}

/// How many of a crafter's slots are filled or disabled.
pub(super) fn taken_slots(sim: &Simulation, pos: BlockPos) -> u8 {
    Store::at(sim, pos).map_or(0, |store| {
        (0..store.slots.len()).filter(|slot| store.slots[*slot].is_some() || store.disabled.contains(slot)).count()
            as u8
    })
}

pub(super) fn disc_signal(sim: &Simulation, pos: BlockPos) -> u8 {
    match sim.world.block_entity(pos).and_then(|data| data.get("RecordItem")) {
        Some(Value::Compound(disc)) => disc.get("id").and_then(Value::as_str).map_or(0, items::disc_signal),
        _ => 0,
    }
}

/// Drops what a block that is gone had held.
pub(super) fn spill(sim: &mut Simulation, pos: BlockPos, data: &Compound) {
    for (_, stack) in store::stacks(data) {
        bodies::drop_item(sim, pos.as_dvec3() + 0.5, DVec3::ZERO, &stack.name, stack.count);
    }
}

/// Puts one item into the block at `pos`, coming from its `side`, and says whether it went in.
fn put_one(sim: &mut Simulation, pos: BlockPos, side: Direction, item: &Stack, reason: Reason) -> bool {
    if sim.part_at(pos).behaviour == Behaviour::Composter {
        return side == Direction::Up && composter::feed(sim, pos, &item.name);
    }
    let Some(mut store) = Store::at(sim, pos) else { return false };
    let was_empty = store.is_empty();
    if store.add(&Stack { count: 1, ..item.clone() }, side) == 0 {
        return false;
    }
    if was_empty && sim.part_at(pos).behaviour == Behaviour::Hopper {
        hopper::received_first(sim, pos);
    }
    store.write(sim, reason);
    true
}
