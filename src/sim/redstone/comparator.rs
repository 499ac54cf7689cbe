//! A comparator weighs its rear input against its sides, and reads containers, also through one conductor.

use super::signal::FULL;
use super::{Signal, diode};
use crate::block::prop::{ComparatorMode, FACING, MODE, POWERED};
use crate::block::{Behaviour, BlockState, StateId};
use crate::geom::{BlockPos, Direction};
use crate::sim::action::USE;
use crate::sim::component::{Component, Hooks};
use crate::sim::rulebook::StateFlags;
use crate::sim::settled::Reads;
use crate::sim::{Context, Reason, Rule, TickPriority, UpdateFlags};
use crate::world::Comparator;

pub(super) const RULE: Rule = Rule("comparator");

const TICKS: u32 = 2;

pub const COMPONENT: Component = Component::new(&[Behaviour::Comparator], &[RULE], hooks);

fn hooks(state: &BlockState) -> Hooks {
    Hooks {
        neighbor: Some(neighbor),
        tick: Some(refresh),
        used: Some(used),
        strength: Some(|world, pos, _, _| output(world, pos)),
        reads_blocks: true,
        ..diode::hooks(state)
    }
}

/// The strength that it gives while powered.
fn output(world: &Context, pos: BlockPos) -> u8 {
    world.data::<Comparator>(pos).output.clamp(0, FULL.into()) as u8
}

fn subtracts(world: &Context, state: StateId) -> bool {
    world.value(state, MODE) == ComparatorMode::Subtract
}

fn rear_input(world: &Context, pos: BlockPos, facing: Direction) -> Signal {
    let read = |source| world.reading(source).map(|strength| Signal { strength: strength.min(FULL), source });
    read(pos + facing).unwrap_or_else(|| {
        let power = diode::input(world, pos, facing);
        let sees_through = power.strength < FULL && world.conducts(pos + facing);
        let source = pos + facing + facing;
        let beyond = || world.reading(source).max(world.frame_reading(source, facing));
        sees_through.then(beyond).flatten().map_or(power, |strength| Signal { strength: strength.min(FULL), source })
    })
}

/// What it should give out, and why.
fn wanted(world: &Context, pos: BlockPos, state: StateId) -> (u8, Reason) {
    let facing = world.value(state, FACING);
    let (rear, side) = (rear_input(world, pos, facing), diode::side_input(world, pos, facing, |_| true));
    let (strength, decider, text) = if rear.is_on() && side.is_on() && subtracts(world, state) {
        (rear.strength.saturating_sub(side.strength), side, "takes the {number} of the {block} at {pos} from its input")
    } else if rear.is_on() && side.strength > rear.strength {
        (0, side, "its input is less than the {number} of the {block} at {pos}")
    } else {
        (rear.strength, rear, "reads {number} from the {block} at {pos}")
    };
    (strength, decider.worded(world, RULE, text, "its input fell to 0"))
}

fn neighbor(world: &mut Context, pos: BlockPos, state: StateId, _: StateId) {
    if diode::falls(world, pos, state) || world.is_due(pos, state) {
        return;
    }
    let rear = pos + world.value(state, FACING);
    let may_read = world.info_at(rear).is(StateFlags::READABLE | StateFlags::CONDUCTOR | StateFlags::NOT_SIMULATED);
    if may_read {
        tell_of_unread(world, rear, rear + rear - pos);
    }
    let (strength, _) = wanted(world, pos, state);
    if strength != output(world, pos) || world.value(state, POWERED) != (strength > 0) {
        let is_early = diode::feeds_diode(world, pos, world.value(state, FACING));
        world.schedule_with_priority(pos, TICKS, if is_early { TickPriority::High } else { TickPriority::Normal });
    } else {
        world.settle_on_input(pos, if may_read { Reads::Contents } else { Reads::Power });
    }
}

fn tell_of_unread(world: &mut Context, rear: BlockPos, beyond: BlockPos) {
    for cell in [rear].into_iter().chain(world.conducts(rear).then_some(beyond)) {
        if world.info_at(cell).is(StateFlags::READABLE) {
            break;
        }
        world.tell_if_not_simulated(cell, "the {block} at {pos} might have given a comparator a reading");
    }
}

fn refresh(world: &mut Context, pos: BlockPos, state: StateId) {
    let (strength, reason) = wanted(world, pos, state);
    let has_changed = strength != output(world, pos);
    if has_changed {
        world.set_data(pos, Comparator { output: strength.into() });
    } else if subtracts(world, state) {
        return;
    }
    let change = world.set(pos, world.with(state, POWERED, strength > 0), UpdateFlags::SHAPES, reason);
    let change = change.or_else(|| has_changed.then(|| world.note(pos, reason)));
    world.caused_by(change, |world| diode::update_output(world, pos, state));
}

fn used(world: &mut Context, pos: BlockPos, state: StateId) -> bool {
    let (mode, text) = if subtracts(world, state) {
        (ComparatorMode::Compare, "the comparator was set to compare")
    } else {
        (ComparatorMode::Subtract, "the comparator was set to subtract")
    };
    let state = world.with(state, MODE, mode);
    let change = world.set(pos, state, UpdateFlags::SHAPES, USE.because(text));
    if world.get(pos) == state {
        world.caused_by(change, |world| refresh(world, pos, state));
    }
    true
}
