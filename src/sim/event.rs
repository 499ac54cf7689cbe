//! The record of what happened and why. Reasons are kept as a few numbers and worded only when someone asks.

use std::fmt::{self, Write};
use std::num::NonZeroU64;

use serde::{Deserialize, Serialize};

use super::{Refusal, Simulation};
use crate::block::{Registry, StateId};
use crate::entity::EntityKind;
use crate::geom::{BlockPos, Direction, spaced};
use crate::item::{Items, Stack};
use crate::text::printable;

/// Events are numbered in the order they happen, recorded or not, and a replay numbers them the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct EventId(pub NonZeroU64);

/// The name of a rule, as `why` prints it and breakpoints take it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Rule(pub &'static str);

impl Rule {
    /// Something would have happened in the game, and did not happen here.
    pub const NOT_SIMULATED: Self = Self("not_simulated");

    /// The template may hold `{pos}`, `{block}`, `{material}` (that block's), `{number}`, `{stack}`,
    /// `{entity}` and `{direction}`.
    pub const fn because(self, template: &'static str) -> Reason {
        Reason { rule: self, fact: Fact { template, pos: None, block: StateId::AIR, number: 0, toward: Direction::Up } }
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.0)
    }
}

/// What decided a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fact {
    template: &'static str,
    /// The deciding cell, if it is not the event's own.
    pub pos: Option<BlockPos>,
    pub block: StateId,
    pub number: i32,
    toward: Direction,
}

impl Fact {
    /// Its words, with the places for its cell, block and number not yet filled in.
    pub fn template(&self) -> &'static str {
        self.template
    }
}

/// The rule that acted, and what decided it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reason {
    pub rule: Rule,
    pub fact: Fact,
}

impl Reason {
    pub const fn at(mut self, pos: BlockPos) -> Self {
        self.fact.pos = Some(pos);
        self
    }

    pub const fn block(mut self, block: StateId) -> Self {
        self.fact.block = block;
        self
    }

    pub fn number(mut self, number: impl TryInto<i32>) -> Self {
        self.fact.number = number.try_into().unwrap_or(i32::MAX);
        self
    }

    /// Gives `{stack}` its item and count, in place of a number.
    pub fn stack(mut self, stack: &Stack, items: &Items) -> Self {
        let item = items.index_of(&stack.item).and_then(|index| u16::try_from(index).ok()).unwrap_or(u16::MAX);
        self.fact.number = (stack.count.min(0x7fff) << 16 | u32::from(item)) as i32;
        self
    }

    /// Names a kind of entity for `{entity}`, in place of a number.
    pub fn entity(self, kind: &EntityKind) -> Self {
        self.number(kind.number().map_or(-1, i32::from))
    }

    pub const fn toward(mut self, direction: Direction) -> Self {
        self.fact.toward = direction;
        self
    }

    /// In plain words: `powered by the lever at 0 1 0`.
    pub fn text(&self, registry: &Registry) -> String {
        let Fact { template, pos, block, number, toward } = self.fact;
        let mut pieces = template.split(['{', '}']);
        let mut text = String::new();
        while let Some(words) = pieces.next() {
            text.push_str(words);
            let _ = match pieces.next() {
                Some("pos") => write!(text, "{}", spaced(pos.unwrap_or_default())),
                Some("block") => write!(text, "{}", printable(&registry[block].block.short_name().replace('_', " "))),
                Some("material") => write!(text, "{}", printable(&registry[block].material.name)),
                Some("entity") => {
                    let kind = u16::try_from(number).ok().and_then(EntityKind::numbered);
                    write!(text, "{}", kind.map_or("entity", |kind| kind.short_name()).replace('_', " "))
                }
                Some("number") => write!(text, "{number}"),
                Some("stack") => match registry.items().at_index(number as usize & 0xffff) {
                    Some(item) => write!(text, "{} {}", number >> 16, item.to_string().replace('_', " ")),
                    None => write!(text, "{} of an unknown item", number >> 16),
                },
                Some("direction") => write!(text, "{toward}"),
                Some(other) => write!(text, "{{{other}}}"),
                None => Ok(()),
            };
        }
        text
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Changed {
        from: StateId,
        to: StateId,
    },
    /// A rule was asked to act, and did not.
    Refused,
    /// Something happened that left the cell's state as it was.
    Noted,
}

/// One thing that a rule did or refused to do, with its reason and the event that caused it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Event {
    pub id: EventId,
    /// The step that it happened in. An action between steps has the number of the step before.
    pub tick: u64,
    pub pos: BlockPos,
    pub outcome: Outcome,
    pub reason: Reason,
    /// The event that set the rule off. `None` is a root: an action, a random tick, or something loaded in mid-flight.
    pub cause: Option<EventId>,
}

#[derive(Clone, Debug)]
pub(super) struct Log {
    events: Vec<Event>,
    recording: bool,
    next: NonZeroU64,
    pub cause: Option<EventId>,
}

impl Default for Log {
    fn default() -> Self {
        Self { events: Vec::new(), recording: true, next: NonZeroU64::MIN, cause: None }
    }
}

impl Log {
    /// Grows with every event.
    pub fn count(&self) -> u64 {
        self.next.get()
    }
}

impl Simulation {
    /// The events since the last call, in order. They pile up until taken.
    pub fn take_events(&mut self) -> Vec<Event> {
        // The next tick is likely to be as busy, and growing the list would copy it many times.
        let next = Vec::with_capacity(self.log.events.len().min(1 << 16));
        std::mem::replace(&mut self.log.events, next)
    }

    /// Recording is on at first, and has no effect on what happens.
    pub fn set_recording(&mut self, recording: bool) {
        self.log.recording = recording;
    }

    #[inline]
    pub(super) fn record(&mut self, pos: BlockPos, outcome: Outcome, reason: Reason) -> EventId {
        let id = EventId(self.log.next);
        self.log.next = self.log.next.saturating_add(1);
        if self.log.recording {
            self.log.events.push(Event { id, tick: self.tick, pos, outcome, reason, cause: self.log.cause });
        }
        id
    }

    pub(super) fn note(&mut self, pos: BlockPos, reason: Reason) -> EventId {
        self.record(pos, Outcome::Noted, reason)
    }

    pub(super) fn refuse(&mut self, pos: BlockPos, reason: Reason) {
        self.record(pos, Outcome::Refused, reason);
    }

    /// Records that an action was refused, and words the answer to it.
    pub(super) fn refused(&mut self, pos: BlockPos, reason: Reason) -> Refusal {
        self.refuse(pos, reason);
        Refusal::new(reason.text(&self.registry))
    }

    pub(super) fn cause(&self) -> Option<EventId> {
        self.log.cause
    }

    /// Puts what `act` does down to `cause`, or to the present cause if there is none.
    #[inline]
    pub(super) fn caused_by<T>(&mut self, cause: Option<EventId>, act: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.log.cause;
        self.log.cause = cause.or(outer);
        let result = act(self);
        self.log.cause = outer;
        result
    }
}
