//! Dust carries power at once, and loses one level a block.

use super::signal::{Dust, FULL};
use super::{Signal, Wire, falls_without, in_hash_order, wire};
use crate::block::{Behaviour, StateId};
use crate::geom::BlockPos;
use crate::geom::Direction::{self, Down, Up};
use crate::sim::action::USE;
use crate::sim::updates::SIDES;
use crate::sim::{EventId, Flags, Hooks, Part, Rule, Simulation};

pub const RULE: Rule = Rule("dust");

pub fn hooks() -> Hooks {
    Hooks {
        placed: Some(placed),
        removed: Some(removed),
        neighbor: Some(neighbor),
        shape: Some(wire::reshape),
        used: Some(used),
        ..Hooks::default()
    }
}

fn placed(sim: &mut Simulation, pos: BlockPos, state: StateId, old: StateId) {
    if sim.part(old).block != sim.part(state).block {
        refresh(sim, pos, state);
        sim.update_neighbors(pos + Up, state);
        sim.update_neighbors(pos + Down, state);
        update_around_other_dust(sim, pos, state);
    }
}

fn removed(sim: &mut Simulation, pos: BlockPos, state: StateId, moved: bool) {
    if !moved {
        for side in SIDES {
            sim.update_neighbors(pos + side, state);
        }
        refresh(sim, pos, state);
        update_around_other_dust(sim, pos, state);
    }
}

/// Dust is sent the same update many times over, and while nothing happens the answer stays the same.
fn neighbor(sim: &mut Simulation, pos: BlockPos, state: StateId, _: StateId) {
    if !sim.is_repeat(pos) && !falls_without(sim, pos, pos + Down) {
        refresh(sim, pos, state);
    }
}

/// Lone dust switches between a cross and a dot.
fn used(sim: &mut Simulation, pos: BlockPos, state: StateId) -> bool {
    let old = sim.part(state).wire;
    let new = match old {
        Wire::DOT => Wire::CROSS.settled(sim, pos),
        _ if old.is_cross() => Wire::DOT.settled(sim, pos),
        _ => return false,
    };
    let change = sim.set(pos, new.onto(sim, state), Flags::ALL, USE.because("the dust was used"));
    for side in Direction::HORIZONTAL {
        if old.joins(side) != new.joins(side) && sim.part_at(pos + side).conducts() {
            sim.caused_by(change, |sim| sim.update_neighbors_except(pos + side, state, side.opposite()));
        }
    }
    change.is_some()
}

fn refresh(sim: &mut Simulation, pos: BlockPos, state: StateId) {
    let signal = feed(sim, pos);
    if signal.strength == sim.part(state).output.strength {
        return;
    }
    let mut change: Option<EventId> = None;
    if sim.get(pos) == state {
        let reason = signal.worded(sim, RULE, "given power {number} by the {block} at {pos}", "no longer powered");
        change = sim.set(pos, sim.with_number(state, "power", signal.strength), Flags::SHAPES, reason);
    }
    let mut centres = [pos; 7];
    for (centre, side) in centres[1..].iter_mut().zip(SIDES) {
        *centre = pos + side;
    }
    in_hash_order(&mut centres, |centre| *centre);
    sim.caused_by(change, |sim| centres.into_iter().for_each(|centre| sim.update_neighbors(centre, state)));
}

/// The strongest of what components give it and what the dust around passes on.
fn feed(sim: &Simulation, pos: BlockPos) -> Signal {
    let mut best = sim.signal_around(pos, Dust::Ignored);
    if best.strength == FULL {
        return best;
    }
    let is_covered = sim.part_at(pos + Up).conducts();
    for side in Direction::HORIZONTAL {
        let mut draw_from = |source, part: Part| {
            if part.behaviour == Behaviour::Dust {
                best = best.max(Signal { strength: part.output.strength.saturating_sub(1), source });
            }
        };
        let beside = sim.part_at(pos + side);
        draw_from(pos + side, beside);
        if !(beside.conducts() && is_covered) {
            let step = pos + side + if beside.conducts() { Up } else { Down };
            draw_from(step, sim.part_at(step));
        }
    }
    best
}

/// Dust that comes or goes turns the dust around it, and so changes what that powers.
fn update_around_other_dust(sim: &mut Simulation, pos: BlockPos, state: StateId) {
    let update = |sim: &mut Simulation, other: BlockPos| {
        if sim.part_at(other).behaviour == Behaviour::Dust {
            sim.update_neighbors(other, state);
            for side in SIDES {
                sim.update_neighbors(other + side, state);
            }
        }
    };
    for side in Direction::HORIZONTAL {
        update(sim, pos + side);
    }
    for side in Direction::HORIZONTAL {
        let step = if sim.part_at(pos + side).conducts() { Up } else { Down };
        update(sim, pos + side + step);
    }
}
