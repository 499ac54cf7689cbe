//! Telling the user when something that is not simulated would have acted.

use std::collections::BTreeSet;

use super::Link;
use crate::block::{Coverage, Registry};
use crate::geom::BlockPos;
use crate::sim::{Event, Outcome, Reason, Rule, Simulation};

/// No more different warnings than this are given.
const MOST_WARNINGS: usize = 200;

/// Why the block at `pos` does nothing here, if it may do something in the game.
pub(super) fn not_simulated_at(sim: &Simulation, pos: BlockPos) -> Option<Reason> {
    let state = sim.world().block(pos)?;
    let words = match sim.registry()[state].block.coverage() {
        Coverage::Simulated => return None,
        Coverage::Inert => "what the {block} at {pos} does in the game is not simulated",
        Coverage::Unknown => "no definition names the {block} at {pos}, so whatever it does is not simulated",
    };
    Some(Rule::NOT_SIMULATED.because(words).at(pos).block(state))
}

/// Each thing that a kind of block would have done is told once, for the first cell. The log has them all.
#[derive(Clone, Debug, Default)]
pub(super) struct Warnings {
    told: BTreeSet<(u16, &'static str)>,
    waiting: Vec<String>,
}

impl Warnings {
    pub fn hear(&mut self, events: &[Event], registry: &Registry) {
        for event in
            events.iter().filter(|event| event.outcome == Outcome::Refused && event.reason.rule == Rule::NOT_SIMULATED)
        {
            let block = registry[event.reason.fact.block].block.default_state;
            if self.told.len() < MOST_WARNINGS && self.told.insert((block.0, event.reason.fact.template())) {
                self.waiting.push(format!("not simulated, in tick {}: {}", event.tick, Link::of(event, registry).text));
            }
        }
    }

    pub fn take(&mut self) -> Vec<String> {
        std::mem::take(&mut self.waiting)
    }
}
