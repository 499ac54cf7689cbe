//! The edits that may have broken a circuit. A gap leaves no event downstream, so no chain of causes leads to it.

use std::collections::VecDeque;

use itertools::{Itertools, iproduct};
use rustc_hash::FxHashMap;

use super::EventLog;
use crate::geom::BlockPos;
use crate::sim::{Event, Outcome, Simulation};

/// The search ends after this many components.
const MOST_COMPONENTS: usize = 4096;
const MOST_SUSPECTS: usize = 3;

/// The edits, still in force, that took a component or any other block out of the circuit at `pos`. Nearest first.
pub fn suspects<'a>(log: &'a EventLog, sim: &Simulation, pos: BlockPos) -> Vec<&'a Event> {
    let (registry, near) = (sim.registry(), steps_from(sim, pos));
    if near.is_empty() {
        return Vec::new();
    }
    let removals = log.iter().rev().filter(|event| {
        let Outcome::Changed { from, to } = event.outcome else { return false };
        let is_gone = || sim.world().block(event.pos).is_some_and(|now| registry[now].name() != registry[from].name());
        event.reason.rule.is_edit()
            && event.pos != pos
            && near.contains_key(&event.pos)
            && !registry[from].is_air()
            && registry[from].name() != registry[to].name()
            && (sim.is_component(from) || registry[to].is_air())
            && is_gone()
    });
    removals.unique_by(|event| event.pos).sorted_by_key(|event| near[&event.pos]).take(MOST_SUSPECTS).collect()
}

/// Every cell that the circuit could act on, with the number of components between it and `pos`.
fn steps_from(sim: &Simulation, pos: BlockPos) -> FxHashMap<BlockPos, u32> {
    // Power crosses two cells at most: through a conductor, up a step, or by quasi-connectivity.
    let reach = iproduct!(-2..=2, -2..=2, -2..=2).map(BlockPos::from).filter(|step| step.abs().element_sum() <= 2);
    let is_component = |pos| sim.world().block(pos).is_some_and(|state| sim.is_component(state));
    let is_in_circuit = reach.clone().any(|step| is_component(pos + step));
    let (mut steps, mut waiting) = (FxHashMap::default(), VecDeque::from_iter(is_in_circuit.then_some((pos, 0))));
    for _ in 0..MOST_COMPONENTS {
        let Some((component, count)) = waiting.pop_front() else { break };
        for cell in reach.clone().map(|step| component + step) {
            steps.entry(cell).or_insert_with(|| {
                waiting.extend(is_component(cell).then_some((cell, count + 1)));
                count
            });
        }
    }
    steps
}
