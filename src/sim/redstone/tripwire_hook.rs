//! Two hooks with unbroken tripwire between them are attached, and give power while it is tripped.

use super::tripwire::RULE;
use crate::block::{Behaviour, StateId};
use crate::geom::{BlockPos, Direction};
use crate::sim::{Flags, Hooks, Part, Reason, Simulation};

const LONGEST_WIRE: i32 = 40;

pub fn hooks() -> Hooks {
    Hooks {
        placed: Some(|sim, pos, state, old| {
            if sim.part(old).block != sim.part(state).block {
                refresh(sim, pos, state, None);
            }
        }),
        removed: Some(|sim, pos, state, moved| {
            if !moved && sim.registry[state].is("attached") {
                refresh(sim, pos, state, None);
            }
        }),
        tick: Some(|sim, pos, state| refresh(sim, pos, state, None)),
        ..Hooks::default()
    }
}

/// The cells on one side of `pos` in which the rest of its line may be.
pub fn span(pos: BlockPos, side: Direction) -> impl Iterator<Item = BlockPos> {
    (1..=LONGEST_WIRE + 1).map(move |steps| pos + side.offset() * steps)
}

/// Whether it is a hook that faces whatever looks `toward` it.
pub fn faces(part: Part, toward: Direction) -> bool {
    part.behaviour == Behaviour::TripwireHook && part.facing == toward.opposite()
}

/// Sets both ends of the line from the hook that is or was at `pos`. A wire that has just `changed` counts as that
/// state, even if it is gone, so cutting a line trips it.
pub fn refresh(sim: &mut Simulation, pos: BlockPos, state: StateId, changed: Option<(BlockPos, StateId)>) {
    let (facing, is_there) = (sim.part(state).facing, sim.part_at(pos).block == sim.part(state).block);
    let read = |cell| changed.filter(|(wire, _)| *wire == cell).unwrap_or((cell, sim.get(cell)));
    let is_hook = |state| sim.part(state).behaviour == Behaviour::TripwireHook;
    let line: Vec<_> = span(pos, facing).map(read).take_while(|(_, state)| !is_hook(*state)).collect();
    let other = span(pos, facing).nth(line.len()).filter(|&cell| faces(sim.part_at(cell), facing));

    let is_armed = |wire| !sim.registry[wire].is("disarmed");
    let is_unbroken = line.iter().all(|(_, wire)| sim.part(*wire).behaviour == Behaviour::Tripwire);
    let is_whole = is_there && other.is_some() && !line.is_empty() && is_unbroken;
    let is_attached = is_whole && changed.is_none_or(|(_, wire)| is_armed(wire));
    let tripped = line.iter().find(|(_, wire)| is_attached && is_armed(*wire) && sim.part(*wire).on);
    let reason = match tripped {
        Some((wire, _)) => RULE.because("its wire was tripped at {pos}").at(*wire),
        None if is_attached => RULE.because("its wire is taut, and nothing trips it"),
        None => RULE.because("no unbroken wire runs between two hooks"),
    };

    for hook in other.into_iter().chain([pos]) {
        take(sim, hook, is_attached, tripped.is_some(), reason);
    }
    if !is_there && sim.part(state).on {
        update(sim, pos, state);
    }
    if other.is_some() && is_attached != sim.registry[state].is("attached") {
        for (cell, _) in line {
            if sim.part_at(cell).behaviour == Behaviour::Tripwire {
                sim.set(cell, sim.with_flag(sim.get(cell), "attached", is_attached), Flags::ALL, reason);
            }
        }
    }
}

fn take(sim: &mut Simulation, pos: BlockPos, is_attached: bool, is_powered: bool, reason: Reason) {
    let state = sim.get(pos);
    if sim.part(state).behaviour == Behaviour::TripwireHook {
        let new = sim.with_flag(sim.with_flag(state, "attached", is_attached), "powered", is_powered);
        let change = sim.set(pos, new, Flags::ALL, reason);
        sim.caused_by(change, |sim| update(sim, pos, state));
    }
}

fn update(sim: &mut Simulation, pos: BlockPos, state: StateId) {
    sim.update_neighbors(pos, state);
    sim.update_neighbors(pos - sim.part(state).facing, state);
}
