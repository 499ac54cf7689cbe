//! A repeater passes power on after a delay, stretches short pulses, and holds while a diode powers its side.

use super::{Signal, diode};
use crate::block::StateId;
use crate::geom::{BlockPos, Direction};
use crate::sim::action::USE;
use crate::sim::{Flags, Hooks, Reason, Rule, Simulation};

pub const RULE: Rule = Rule("repeater");

pub fn hooks() -> Hooks {
    Hooks { neighbor: Some(neighbor), shape: Some(shape), tick: Some(tick), used: Some(used), ..diode::hooks() }
}

fn lock(sim: &Simulation, pos: BlockPos, facing: Direction) -> Signal {
    diode::side_input(sim, pos, facing, diode::is_diode)
}

fn locked_by(sim: &Simulation, lock: Signal) -> Reason {
    lock.worded(sim, RULE, "locked by the {block} at {pos}", "no longer locked")
}

/// From 1 to 4.
fn setting(sim: &Simulation, state: StateId) -> u8 {
    sim.registry[state].number("delay").unwrap_or(1)
}

fn schedule(sim: &mut Simulation, pos: BlockPos, state: StateId, priority: i8) {
    sim.schedule_with_priority(pos, 2 * u32::from(setting(sim, state)), priority);
}

fn neighbor(sim: &mut Simulation, pos: BlockPos, state: StateId, _: StateId) {
    let part = sim.part(state);
    if diode::falls(sim, pos, state) || part.on == diode::input(sim, pos, part.facing).is_on() {
        return;
    }
    let lock = lock(sim, pos, part.facing);
    if lock.is_on() {
        sim.refuse(pos, locked_by(sim, lock));
    } else if !sim.is_due(pos, state) {
        let priority = if diode::feeds_diode(sim, pos, part.facing) { -3 } else { -1 - i8::from(part.on) };
        schedule(sim, pos, state, priority);
    }
}

fn shape(
    sim: &mut Simulation,
    pos: BlockPos,
    state: StateId,
    toward: Direction,
    _: StateId,
) -> Option<(StateId, Reason)> {
    let facing = sim.part(state).facing;
    (toward.axis() != facing.axis()).then(|| {
        let lock = lock(sim, pos, facing);
        (sim.with_flag(state, "locked", lock.is_on()), locked_by(sim, lock))
    })
}

fn tick(sim: &mut Simulation, pos: BlockPos, state: StateId) {
    let part = sim.part(state);
    let (input, lock) = (diode::input(sim, pos, part.facing), lock(sim, pos, part.facing));
    if part.on && input.is_on() {
        return;
    }
    if lock.is_on() {
        return sim.refuse(pos, locked_by(sim, lock));
    }
    let is_stretching = !part.on && !input.is_on();
    let reason =
        if is_stretching { RULE.because("passing on a pulse that has ended") } else { input.reason(sim, RULE) };
    let change = sim.set(pos, sim.with_flag(state, "powered", !part.on), Flags::SHAPES, reason);
    if is_stretching {
        sim.caused_by(change, |sim| schedule(sim, pos, state, -2));
    }
}

fn used(sim: &mut Simulation, pos: BlockPos, state: StateId) -> bool {
    let next = setting(sim, state) % 4 + 1;
    let reason = USE.because("the repeater was set to {number} ticks").number(2 * next);
    sim.set(pos, sim.with_number(state, "delay", next), Flags::ALL, reason);
    true
}
