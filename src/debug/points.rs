//! Breakpoints and watches.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use super::Watches;
use super::{EventLog, Filter, Link, Parting};
use crate::block::{Pattern, Registry};
use crate::geom::{BlockBox, spaced};
use crate::sim::{Event, Outcome, Rule};

/// Stops time at an event that meets all its parts. Without a rule, only a change of state does.
#[derive(Clone, Debug, Default)]
pub struct Breakpoint {
    pub area: Option<BlockBox>,
    pub becomes: Option<Pattern>,
    pub rule: Option<Rule>,
}

impl Breakpoint {
    fn is_hit_by(&self, event: &Event, registry: &Registry) -> bool {
        Filter { area: self.area, rule: self.rule }.admits(event)
            && match (event.outcome, &self.becomes) {
                (Outcome::Changed { from, to }, Some(block)) => {
                    block.matches(&registry[to]) && !block.matches(&registry[from])
                }
                (Outcome::Changed { .. }, None) => true,
                (_, becomes) => becomes.is_none() && self.rule.is_some(),
            }
    }
}

impl fmt::Display for Breakpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.area {
            Some(area) if area.min == area.max => write!(f, "when {}", spaced(area.min))?,
            Some(area) => write!(f, "when a cell from {} to {}", spaced(area.min), spaced(area.max))?,
            None => write!(f, "when any cell")?,
        }
        match (&self.becomes, self.rule) {
            (Some(block), Some(rule)) => write!(f, " becomes {block} by the rule {rule}"),
            (Some(block), None) => write!(f, " becomes {block}"),
            (None, Some(rule)) => write!(f, " meets the rule {rule}"),
            (None, None) => write!(f, " changes"),
        }
    }
}

/// Why time was stopped. The tick has run to its end.
#[derive(Clone, Debug)]
pub enum Stop {
    /// `link` is the event that hit it.
    Breakpoint { number: u32, link: Link },
    /// The copy that runs beside this world no longer does the same.
    Parted(Arc<Parting>),
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Breakpoint { number, link } => write!(f, "stopped by breakpoint {number}: {link}"),
            Self::Parted(parting) => f.write_str(&parting.summary()),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Points {
    pub watches: Watches,
    breakpoints: Vec<(u32, Breakpoint)>,
    last_number: u32,
}

impl Points {
    /// Each with its number.
    pub fn breakpoints(&self) -> &[(u32, Breakpoint)] {
        &self.breakpoints
    }

    /// Returns its number, which is never given out again.
    pub fn add(&mut self, breakpoint: Breakpoint) -> u32 {
        self.last_number += 1;
        self.breakpoints.push((self.last_number, breakpoint));
        self.last_number
    }

    /// Whether there was a breakpoint of that number.
    pub fn remove(&mut self, number: u32) -> bool {
        self.breakpoints.extract_if(.., |(found, _)| *found == number).count() > 0
    }

    /// Removes the breakpoints, and leaves the watches.
    pub fn clear(&mut self) {
        self.breakpoints.clear();
    }

    /// The first breakpoint that one of the `log`'s events at `indices` hits.
    pub(super) fn first_stop(&self, log: &EventLog, indices: Range<usize>, registry: &Registry) -> Option<Stop> {
        let stop_at = |event: Event| {
            let (number, _) = self.breakpoints.iter().find(|(_, breakpoint)| breakpoint.is_hit_by(&event, registry))?;
            Some(Stop::Breakpoint { number: *number, link: Link::of(&event, registry) })
        };
        log.range(indices).take_while(|_| !self.breakpoints.is_empty()).find_map(|event| {
            match log.bulk_edit(event.id) {
                Some(edit) => edit.changes().find_map(|(pos, from, to)| {
                    stop_at(Event { pos, outcome: Outcome::Changed { from, to }, ..*event })
                }),
                None => stop_at(*event),
            }
        })
    }
}
