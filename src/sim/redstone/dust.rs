//! Dust carries power at once, and loses one level a block.

use super::wire::{self, Wire};
use super::{falls_without, wiring};
use crate::block::prop::POWER;
use crate::block::{Behaviour, BlockState, Properties, StateId};
use crate::geom::BlockPos;
use crate::geom::Direction::{self, Down, Up};
use crate::model::Faces;
use crate::sim::action::USE;
use crate::sim::component::{Component, Hooks, Input, Output, OutputKind};
use crate::sim::settled::Reads;
use crate::sim::updates::SIDES;
use crate::sim::{Context, EventId, Rule, UpdateFlags};

pub(super) const RULE: Rule = Rule("dust");

pub const COMPONENT: Component = Component::new(&[Behaviour::Dust], &[RULE], hooks).saving::<wiring::Wiring>();

fn hooks(state: &BlockState) -> Hooks {
    let sides = Faces::ALL.without(Up);
    let output = Output { sides, strong_sides: sides, kind: OutputKind::Wire, ..Output::all_sides(state.value(POWER)) };
    Hooks {
        placed: Some(placed),
        removed: Some(removed),
        neighbor: Some(neighbor),
        shape: Some(wire::reshape),
        shape_sides: Some(Faces::ALL.without(Down)),
        used: Some(used),
        indirect_shapes: (Wire::read(state) != Wire::DOT).then_some(wire::reshape_diagonals),
        output,
        strength: Some(strength),
        input: Input::ALL_SIDES,
        ..Hooks::default()
    }
}

/// Dust powers the block below it and those that it points at. The game asks the neighbours afresh for that, and does
/// not trust the stored shape.
fn strength(world: &Context, pos: BlockPos, state: StateId, toward: Direction) -> u8 {
    let is_reached = toward == Down || world.read::<Wire>(state).settled(world, pos).joins(toward);
    if is_reached { world.info(state).strength() } else { 0 }
}

fn placed(world: &mut Context, pos: BlockPos, state: StateId, old: StateId) {
    if !world.same_block(old, state) {
        refresh(world, pos, state);
        world.update_neighbors(pos + Up, state);
        world.update_neighbors(pos + Down, state);
        update_around_other_dust(world, pos, state);
    }
}

fn removed(world: &mut Context, pos: BlockPos, state: StateId, moved: bool) {
    if !moved {
        for side in SIDES {
            world.update_neighbors(pos + side, state);
        }
        refresh(world, pos, state);
        update_around_other_dust(world, pos, state);
    }
}

/// Dust is sent the same update many times over, and while nothing happens the answer stays the same.
fn neighbor(world: &mut Context, pos: BlockPos, state: StateId, _: StateId) {
    if !world.is_repeat(pos) && !falls_without(world, pos, pos + Down) && !refresh(world, pos, state) {
        world.settle(pos, Reads::Power, |world, pos| wiring::feeders(world, pos).map(|(source, _)| source).collect());
    }
}

/// Lone dust switches between a cross and a dot.
fn used(world: &mut Context, pos: BlockPos, state: StateId) -> bool {
    let old = world.read::<Wire>(state);
    let new = match old {
        Wire::DOT => Wire::CROSS.settled(world, pos),
        _ if old.is_cross() => Wire::DOT.settled(world, pos),
        _ => return false,
    };
    let change = world.set(pos, world.write(state, new), UpdateFlags::ALL, USE.because("the dust was used"));
    for side in Direction::HORIZONTAL {
        if old.joins(side) != new.joins(side) && world.conducts(pos + side) {
            world.caused_by(change, |world| world.update_neighbors_except(pos + side, state, side.opposite()));
        }
    }
    change.is_some()
}

/// Brings its power up to date, and says whether that changed it.
fn refresh(world: &mut Context, pos: BlockPos, state: StateId) -> bool {
    let signal = wiring::feed(world, pos);
    if signal.strength == world.info(state).strength() {
        return false;
    }
    let mut change: Option<EventId> = None;
    if world.get(pos) == state {
        let reason = signal.worded(world, RULE, "given power {number} by the {block} at {pos}", "no longer powered");
        let flags = if wiring::has_settled_shapes(world, pos) { UpdateFlags::QUIET } else { UpdateFlags::SHAPES };
        change = world.set(pos, world.with(state, POWER, signal.strength), flags, reason);
    }
    let updates = wiring::updates(world, pos);
    world.caused_by(change, |world| world.update_widely(pos, state, updates));
    true
}

/// Dust that comes or goes turns the dust around it, and so changes what that powers.
fn update_around_other_dust(world: &mut Context, pos: BlockPos, state: StateId) {
    let update = |world: &mut Context, other: BlockPos| {
        if world.info_at(other).is_wire() {
            world.update_neighbors(other, state);
            for side in SIDES {
                world.update_neighbors(other + side, state);
            }
        }
    };
    for side in Direction::HORIZONTAL {
        update(world, pos + side);
    }
    for side in Direction::HORIZONTAL {
        let step = if world.conducts(pos + side) { Up } else { Down };
        update(world, pos + side + step);
    }
}
