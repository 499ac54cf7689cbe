//! Telling the user when something that is not simulated would have acted.

use std::collections::BTreeSet;

use super::Link;
use crate::block::Registry;
use crate::sim::{Event, Outcome, Rule};

/// No more different warnings than this are given.
const MOST_WARNINGS: usize = 200;

/// Each thing that a kind of block would have done is told once, for the first cell. `log not_simulated` has them all.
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
