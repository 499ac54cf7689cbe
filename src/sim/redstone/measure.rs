//! What a comparator reads from each kind of block.

use fastnbt::Value;

use super::signal::FULL;
use crate::block::{Behaviour, BlockState};
use crate::geom::BlockPos;
use crate::sim::{Simulation, inventory};

pub(in crate::sim) fn is_measurable(state: &BlockState) -> bool {
    state.block.slots > 0 || of_data(state).is_some() || of_state(state).is_some()
}

pub(in crate::sim) fn measure(sim: &Simulation, pos: BlockPos) -> u8 {
    let state = sim.state(pos);
    of_state(state).unwrap_or_else(|| of_data(state).unwrap_or(inventory::fullness)(sim, pos))
}

/// How to read a block that keeps its reading in its block entity. Each is told by a property that no other has.
fn of_data(state: &BlockState) -> Option<fn(&Simulation, BlockPos) -> u8> {
    state.properties().find_map(|(key, _)| -> Option<fn(&Simulation, BlockPos) -> u8> {
        match key {
            "has_record" => Some(inventory::disc_signal),
            "has_book" => Some(open_page),
            "slot_0_occupied" => Some(last_shelf_slot),
            "crafting" => Some(inventory::taken_slots),
            _ => None,
        }
    })
}

/// From 1 on a lectern's first page to 15 on its last.
fn open_page(sim: &Simulation, pos: BlockPos) -> u8 {
    if !sim.state(pos).is("has_book") {
        return 0;
    }
    let book = sim.world.block_entity(pos).and_then(|data| data.get("Book"));
    let last = book.and_then(page_count).unwrap_or(0) as i64 - 1;
    let page = sim.block_number(pos, "Page").unwrap_or(0);
    if last > 0 { (page.clamp(0, last) * 14 / last) as u8 + 1 } else { FULL }
}

/// The pages lie under `tag` in older saves, and deeper, under `components`, in today's.
fn page_count(book: &Value) -> Option<usize> {
    let Value::Compound(entries) = book else { return None };
    match entries.get("pages") {
        Some(Value::List(pages)) => Some(pages.len()),
        _ => entries.values().filter_map(page_count).max(),
    }
}

fn last_shelf_slot(sim: &Simulation, pos: BlockPos) -> u8 {
    sim.block_number(pos, "last_interacted_slot").map_or(0, |slot| (slot.clamp(-1, 5) + 1) as u8)
}

fn of_state(state: &BlockState) -> Option<u8> {
    match state.block.behaviour {
        Behaviour::Composter => state.number("level"),
        // Of the cauldrons that have no level, the one that glows is full of lava.
        Behaviour::Cauldron => Some(state.number("level").unwrap_or(if state.emission > 0 { 3 } else { 0 })),
        Behaviour::Cake => Some(2 * 7_u8.saturating_sub(state.number("bites").unwrap_or(0))),
        // Hives, respawn anchors and end portal frames hold their reading in their state.
        _ => state
            .number("honey_level")
            .or_else(|| state.number("charges").map(|charges| charges.min(4) * FULL / 4))
            .or_else(|| state.get("eye").map(|_| FULL * u8::from(state.is("eye")))),
    }
}
