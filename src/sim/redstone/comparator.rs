//! A comparator weighs its rear input against its sides, and reads containers, also through one conductor.

use fastnbt::Value;

use super::signal::FULL;
use super::{Signal, diode, measure};
use crate::block::{Behaviour, StateId};
use crate::geom::{BlockPos, Direction};
use crate::sim::action::USE;
use crate::sim::{Flags, Hooks, Reason, Rule, Simulation};

pub const RULE: Rule = Rule("comparator");

const DELAY: u32 = 2;
const OUTPUT: &str = "OutputSignal";

pub fn hooks() -> Hooks {
    Hooks { neighbor: Some(neighbor), tick: Some(refresh), used: Some(used), ..diode::hooks() }
}

/// The strength that it gives while powered.
pub fn output(sim: &Simulation, pos: BlockPos) -> u8 {
    sim.block_number(pos, OUTPUT).map_or(0, |strength| strength.clamp(0, FULL.into()) as u8)
}

/// Updates the comparators that may be reading `pos`.
pub(in crate::sim) fn update_comparators(sim: &mut Simulation, pos: BlockPos, source: StateId) {
    for side in Direction::HORIZONTAL {
        let reader = if sim.part_at(pos + side).conducts() { pos + side + side } else { pos + side };
        if sim.part_at(reader).behaviour == Behaviour::Comparator {
            sim.update_cell(reader, source);
        }
    }
}

fn subtracts(sim: &Simulation, state: StateId) -> bool {
    sim.registry[state].get("mode") == Some("subtract")
}

fn rear_input(sim: &Simulation, pos: BlockPos, facing: Direction) -> Signal {
    let read = |source| measure(sim, source).map(|strength| Signal { strength: strength.min(FULL), source });
    read(pos + facing).unwrap_or_else(|| {
        let power = diode::input(sim, pos, facing);
        let sees_through = power.strength < FULL && sim.part_at(pos + facing).conducts();
        sees_through.then(|| read(pos + facing + facing)).flatten().unwrap_or(power)
    })
}

/// What it should give out, and why.
fn wanted(sim: &Simulation, pos: BlockPos, state: StateId) -> (u8, Reason) {
    let facing = sim.part(state).facing;
    let (rear, side) = (rear_input(sim, pos, facing), diode::side_input(sim, pos, facing, |_| true));
    let (strength, decider, text) = if rear.is_on() && side.is_on() && subtracts(sim, state) {
        (rear.strength.saturating_sub(side.strength), side, "takes the {number} of the {block} at {pos} from its input")
    } else if rear.is_on() && side.strength > rear.strength {
        (0, side, "its input is less than the {number} of the {block} at {pos}")
    } else {
        (rear.strength, rear, "reads {number} from the {block} at {pos}")
    };
    (strength, decider.worded(sim, RULE, text, "its input fell to 0"))
}

fn neighbor(sim: &mut Simulation, pos: BlockPos, state: StateId, _: StateId) {
    if diode::falls(sim, pos, state) || sim.is_due(pos, state) {
        return;
    }
    let (part, (strength, _)) = (sim.part(state), wanted(sim, pos, state));
    if strength != output(sim, pos) || part.on != (strength > 0) {
        sim.schedule_with_priority(pos, DELAY, -i8::from(diode::feeds_diode(sim, pos, part.facing)));
    }
}

fn refresh(sim: &mut Simulation, pos: BlockPos, state: StateId) {
    let (strength, reason) = wanted(sim, pos, state);
    let has_changed = strength != output(sim, pos);
    if has_changed {
        sim.set_block_data(pos, OUTPUT, Value::Int(strength.into()));
    } else if subtracts(sim, state) {
        return;
    }
    let change = sim.set(pos, sim.with_flag(state, "powered", strength > 0), Flags::SHAPES, reason);
    let change = change.or_else(|| has_changed.then(|| sim.note(pos, reason)));
    sim.caused_by(change, |sim| diode::update_output(sim, pos, state));
}

fn used(sim: &mut Simulation, pos: BlockPos, state: StateId) -> bool {
    let (mode, text) = if subtracts(sim, state) {
        ("compare", "the comparator was set to compare")
    } else {
        ("subtract", "the comparator was set to subtract")
    };
    let state = sim.registry.with(state, "mode", mode);
    let change = sim.set(pos, state, Flags::SHAPES, USE.because(text));
    if sim.get(pos) == state {
        sim.caused_by(change, |sim| refresh(sim, pos, state));
    }
    true
}
