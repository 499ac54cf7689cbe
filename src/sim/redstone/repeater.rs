//! A repeater passes power on after a delay, stretches short pulses, and holds while a diode powers its side.

use super::{Signal, diode};
use crate::block::prop::{DELAY, FACING, LOCKED, POWERED};
use crate::block::{Behaviour, BlockState, StateId, properties};
use crate::geom::{BlockPos, Direction};
use crate::model::Faces;
use crate::sim::action::USE;
use crate::sim::component::{Component, Hooks, Output};
use crate::sim::settled::Reads;
use crate::sim::{Context, Reason, Rule, TickPriority, UpdateFlags};

const RULE: Rule = Rule("repeater");

pub const COMPONENT: Component = Component::new(&[Behaviour::Repeater], &[RULE], hooks);

properties! {
    struct Repeater {
        /// It faces its input.
        facing: Direction = FACING,
        /// From 1 to 4, in steps of two ticks.
        delay: u8 = DELAY,
        powered: bool = POWERED,
    }
}

impl Repeater {
    fn ticks(self) -> u32 {
        2 * u32::from(self.delay)
    }

    fn lock(self, world: &Context, pos: BlockPos) -> Signal {
        diode::side_input(world, pos, self.facing, diode::is_diode)
    }
}

fn hooks(state: &BlockState) -> Hooks {
    let (facing, diode) = (state.value(FACING), diode::hooks(state));
    Hooks {
        neighbor: Some(neighbor),
        shape: Some(shape),
        shape_sides: Some(Faces::ALL.without(facing).without(facing.opposite())),
        tick: Some(tick),
        used: Some(used),
        output: Output { dust_sides: Faces::only(facing).with(facing.opposite()), ..diode.output },
        ..diode
    }
}

fn locked_by(world: &Context, lock: Signal) -> Reason {
    lock.worded(world, RULE, "locked by the {block} at {pos}", "no longer locked")
}

fn neighbor(world: &mut Context, pos: BlockPos, state: StateId, _: StateId) {
    let repeater: Repeater = world.read(state);
    if diode::falls(world, pos, state) {
        return;
    }
    if repeater.powered == diode::input(world, pos, repeater.facing).is_on() {
        return world.settle_on_input(pos, Reads::Power);
    }
    let lock = repeater.lock(world, pos);
    if lock.is_on() {
        world.refuse(pos, locked_by(world, lock));
    } else if !world.is_due(pos, state) {
        let priority = match (diode::feeds_diode(world, pos, repeater.facing), repeater.powered) {
            (true, _) => TickPriority::Highest,
            (false, true) => TickPriority::Higher,
            (false, false) => TickPriority::High,
        };
        world.schedule_with_priority(pos, repeater.ticks(), priority);
    }
}

fn shape(
    world: &mut Context,
    pos: BlockPos,
    state: StateId,
    toward: Direction,
    _: StateId,
) -> Option<(StateId, Reason)> {
    let repeater: Repeater = world.read(state);
    (toward.axis() != repeater.facing.axis()).then(|| {
        let lock = repeater.lock(world, pos);
        (world.with(state, LOCKED, lock.is_on()), locked_by(world, lock))
    })
}

fn tick(world: &mut Context, pos: BlockPos, state: StateId) {
    let mut repeater: Repeater = world.read(state);
    let input = diode::input(world, pos, repeater.facing);
    if repeater.powered && input.is_on() {
        return;
    }
    let lock = repeater.lock(world, pos);
    if lock.is_on() {
        return world.refuse(pos, locked_by(world, lock));
    }
    repeater.powered = !repeater.powered;
    let is_stretching = repeater.powered && !input.is_on();
    let reason =
        if is_stretching { RULE.because("passing on a pulse that has ended") } else { input.reason(world, RULE) };
    let change = world.set(pos, world.write(state, repeater), UpdateFlags::SHAPES, reason);
    if is_stretching {
        world.caused_by(change, |world| world.schedule_with_priority(pos, repeater.ticks(), TickPriority::Higher));
    }
}

fn used(world: &mut Context, pos: BlockPos, state: StateId) -> bool {
    let mut repeater: Repeater = world.read(state);
    repeater.delay = repeater.delay % 4 + 1;
    let reason = USE.because("the repeater was set to {number} ticks").number(repeater.ticks());
    world.set(pos, world.write(state, repeater), UpdateFlags::ALL, reason);
    true
}
