//! Two hooks with unbroken tripwire between them are attached, and give power while it is tripped.

use super::tripwire::RULE;
use crate::block::prop::{ATTACHED, DISARMED, FACING, POWERED};
use crate::block::{Behaviour, BlockState, StateId};
use crate::geom::{BlockPos, Direction};
use crate::sim::component::{Component, Hooks, Output};
use crate::sim::{Context, Reason, UpdateFlags};

const LONGEST_WIRE: i32 = 40;

pub const COMPONENT: Component = Component::new(&[Behaviour::TripwireHook], &[], hooks);

fn hooks(state: &BlockState) -> Hooks {
    Hooks {
        placed: Some(|world, pos, state, old| {
            if !world.same_block(old, state) {
                refresh(world, pos, state, None);
            }
        }),
        removed: Some(|world, pos, state, moved| {
            if !moved && world.value(state, ATTACHED) {
                refresh(world, pos, state, None);
            }
        }),
        tick: Some(|world, pos, state| refresh(world, pos, state, None)),
        output: Output::all_sides(Output::full_if(state.value(POWERED))).strong(state.value(FACING).opposite()),
        ..Hooks::default()
    }
}

/// The cells on one side of `pos` in which the rest of its line may be.
pub fn span(pos: BlockPos, side: Direction) -> impl Iterator<Item = BlockPos> {
    (1..=LONGEST_WIRE + 1).map(move |steps| pos + side.offset() * steps)
}

/// Whether it is a hook that faces whatever looks `toward` it.
pub fn faces(state: &BlockState, toward: Direction) -> bool {
    state.block.behaviour == Behaviour::TripwireHook && state.value(FACING) == toward.opposite()
}

/// Sets both ends of the line from the hook that is or was at `pos`. A wire that has just `changed` counts as that
/// state, even if it is gone, so cutting a line trips it.
pub fn refresh(world: &mut Context, pos: BlockPos, state: StateId, changed: Option<(BlockPos, StateId)>) {
    let (facing, is_there) = (world.value(state, FACING), world.same_block(world.get(pos), state));
    let read = |cell| changed.filter(|(wire, _)| *wire == cell).unwrap_or((cell, world.get(cell)));
    let is_hook = |state| world.behaviour(state) == Behaviour::TripwireHook;
    let line: Vec<_> = span(pos, facing).map(read).take_while(|(_, state)| !is_hook(*state)).collect();
    let other = span(pos, facing).nth(line.len()).filter(|&cell| faces(world.state(cell), facing));

    let is_armed = |wire| !world.value(wire, DISARMED);
    let is_unbroken = line.iter().all(|(_, wire)| world.behaviour(*wire) == Behaviour::Tripwire);
    let is_whole = is_there && other.is_some() && !line.is_empty() && is_unbroken;
    let is_attached = is_whole && changed.is_none_or(|(_, wire)| is_armed(wire));
    let tripped = line.iter().find(|(_, wire)| is_attached && is_armed(*wire) && world.value(*wire, POWERED));
    let reason = match tripped {
        Some((wire, _)) => RULE.because("its wire was tripped at {pos}").at(*wire),
        None if is_attached => RULE.because("its wire is taut, and nothing trips it"),
        None => RULE.because("no unbroken wire runs between two hooks"),
    };

    for hook in other.into_iter().chain([pos]) {
        take(world, hook, is_attached, tripped.is_some(), reason);
    }
    if !is_there && world.value(state, POWERED) {
        update(world, pos, state);
    }
    if other.is_some() && is_attached != world.value(state, ATTACHED) {
        for (cell, _) in line {
            if world.behaviour_at(cell) == Behaviour::Tripwire {
                world.set(cell, world.with(world.get(cell), ATTACHED, is_attached), UpdateFlags::ALL, reason);
            }
        }
    }
}

fn take(world: &mut Context, pos: BlockPos, is_attached: bool, is_powered: bool, reason: Reason) {
    let state = world.get(pos);
    if world.behaviour(state) == Behaviour::TripwireHook {
        let new = world.with(world.with(state, ATTACHED, is_attached), POWERED, is_powered);
        let change = world.set(pos, new, UpdateFlags::ALL, reason);
        world.caused_by(change, |world| update(world, pos, state));
    }
}

fn update(world: &mut Context, pos: BlockPos, state: StateId) {
    world.update_neighbors(pos, state);
    world.update_neighbors(pos - world.value(state, FACING), state);
}
