//! Events in plain words, and chains of them as a person would tell them.

use std::fmt;

use itertools::Itertools;
use serde::Serialize;

use super::EventLog;
use crate::block::prop::POWER;
use crate::block::{Behaviour, BlockState, Registry};
use crate::geom::{BlockPos, spaced};
use crate::sim::{Event, EventId, Outcome, Rule, Simulation};
use crate::text::printable;

/// The most links of a chain that are worded. A clock's chain has one for each time that it has ticked.
const MOST_LINKS: usize = 10_000;
/// How many of those are taken from the root's end.
const ROOT_LINKS: usize = 100;
/// How many events after a piece of dust weakens are searched for the power that it ends with.
const COUNTDOWN: usize = 4096;

/// One event, or a run of them that belong together, worded.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Link {
    pub tick: u64,
    pub pos: BlockPos,
    pub rule: Rule,
    pub text: String,
    /// `None` for a finding about the present, which is no event.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<EventId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<EventId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub refused: bool,
}

impl Link {
    pub fn of(event: &Event, registry: &Registry) -> Self {
        let mut link = Self {
            id: Some(event.id),
            cause: event.cause,
            refused: event.outcome == Outcome::Refused,
            ..Self::finding(event.tick, event.pos, event.reason.rule, event.reason.text(registry))
        };
        if let Outcome::Changed { from, to } = event.outcome {
            let (from, to) = (&registry[from], &registry[to]);
            link.text = format!("{}: {}", printable(&change(from, to)), link.text);
            (link.from, link.to) = (Some(from.to_string()), Some(to.to_string()));
        }
        link
    }

    /// Something that is so, as against something that happened.
    pub fn finding(tick: u64, pos: BlockPos, rule: Rule, text: String) -> Self {
        Self { tick, pos, rule, text, id: None, cause: None, from: None, to: None, refused: false }
    }

    /// Whether it tells how a machine is laid out, which belongs to no one tick or rule.
    pub fn is_about_circuit(&self) -> bool {
        self.rule == super::trace::CIRCUIT
    }
}

impl fmt::Display for Link {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_about_circuit() {
            return write!(f, "at {}: {}", spaced(self.pos), self.text);
        }
        write!(f, "tick {}, at {}: {} [{}]", self.tick, spaced(self.pos), self.text, self.rule)
    }
}

/// `air became dirt`, or `lever became powered=true`.
fn change(from: &BlockState, to: &BlockState) -> String {
    let name = from.block.short_name();
    if from.name() != to.name() {
        return format!("{name} became {}", to.block.short_name());
    }
    let changed = to.properties().filter(|(key, value)| from.get(key) != Some(value));
    format!("{name} became {}", changed.map(|(key, value)| format!("{key}={value}")).join(","))
}

/// A block's name as it is said: `sticky piston`, `dust`.
pub fn title(state: &BlockState) -> String {
    match state.block.behaviour {
        Behaviour::Dust => "dust".to_owned(),
        _ => printable(&state.block.short_name().replace('_', " ")).to_string(),
    }
}

pub fn title_at(sim: &Simulation, pos: BlockPos) -> String {
    let state = &sim.registry()[sim.world().block(pos).unwrap_or_default()];
    if state.is_air() { "empty cell".to_owned() } else { title(state) }
}

/// The power before and after, if the event changed a piece of dust that stayed dust.
pub fn dust_power(event: &Event, registry: &Registry) -> Option<(u8, u8)> {
    let Outcome::Changed { from, to } = event.outcome else { return None };
    let power = |state| {
        Some(&registry[state]).filter(|dust| dust.block.behaviour == Behaviour::Dust).map(|dust| dust.value(POWER))
    };
    power(from).zip(power(to))
}

/// An event and its causes, back to the root.
#[derive(Default)]
pub struct Chain {
    pub links: Vec<Link>,
    /// How many links were left out of the middle of a very long one.
    pub left_out: usize,
}

impl Chain {
    pub fn of(last: Option<&Event>, log: &EventLog, registry: &Registry) -> Self {
        let events = std::iter::successors(last, |event| cause_of(event, log)).collect_vec();
        let carries =
            |event: &Event| event.cause.is_some() && dust_power(event, registry).is_some_and(|(from, to)| from != to);
        let is_one_line = |later: &&Event, event: &&Event| later.tick == event.tick && carries(later) && carries(event);
        let mut runs = events
            .chunk_by(|later, event| is_one_line(later, event) || is_one_move(later, event, registry))
            .collect_vec();
        let cut = if runs.len() > MOST_LINKS { MOST_LINKS - ROOT_LINKS..runs.len() - ROOT_LINKS } else { 0..0 };
        let left_out = runs.drain(cut).len();
        let links = runs.into_iter().map(|run| {
            let link = Link { cause: run[run.len() - 1].cause, ..Link::of(run[0], registry) };
            let text = match run {
                [last, ..] if carries(last) => dust_line(run, log, registry),
                [landing, launch] => Some(arrival(landing, launch, registry)),
                _ => None,
            };
            Link { text: text.unwrap_or(link.text), ..link }
        });
        Self { links: links.collect(), left_out }
    }

    /// Whether the history's limit has taken its root.
    pub fn is_cut(&self) -> bool {
        self.links.last().is_some_and(|root| root.cause.is_some())
    }
}

/// Whether a block set out for a cell in `event` and landed there in `later`.
fn is_one_move(later: &Event, event: &Event, registry: &Registry) -> bool {
    let is_moving = |state| registry[state].block.behaviour == Behaviour::MovingPiston;
    let (Outcome::Changed { from: before, to: passing }, Outcome::Changed { from, to }) =
        (event.outcome, later.outcome)
    else {
        return false;
    };
    let has_landed =
        to != crate::block::StateId::AIR && registry[to].name() == registry[event.reason.fact.block].name();
    later.pos == event.pos && passing == from && is_moving(passing) && !is_moving(before) && has_landed
}

fn arrival(landing: &Event, launch: &Event, registry: &Registry) -> String {
    let words = launch.reason.text(registry);
    match landing.tick - launch.tick {
        0 => format!("{words}, and put down at once"),
        _ => format!("{words}, which began in tick {}", launch.tick),
    }
}

/// Dust that loses its power counts down, its pieces feeding each other by turns. Only where that ends matters.
fn dust_line(run: &[&Event], log: &EventLog, registry: &Registry) -> Option<String> {
    let (last, first) = (run[0], run[run.len() - 1]);
    let (before, after) = dust_power(last, registry)?;
    let count = run.iter().map(|event| event.pos).unique().count();
    let subject = match count {
        _ if first.pos == last.pos => "the dust".to_owned(),
        _ => format!("a line of {count} dust from {}", spaced(first.pos)),
    };
    if after > before {
        return (first.pos != last.pos).then(|| format!("{subject} carried power here, at strength {after}"));
    }
    let later = log.between(last.tick..=last.tick).skip_while(|event| event.id <= last.id).take(COUNTDOWN);
    let own = later.filter(|event| event.pos == last.pos).map_while(|event| dust_power(event, registry));
    Some(match own.take_while(|(from, to)| to <= from).last().map_or(after, |(_, to)| to) {
        0 => format!("{subject} lost its power"),
        left => format!("{subject} weakened, to strength {left} here"),
    })
}

/// The event that set `event` off, passing over bystanders: a note block that a wire powers also updates the next wire,
/// but it is the first wire that decided.
fn cause_of<'a>(event: &Event, log: &'a EventLog) -> Option<&'a Event> {
    const MOST_BYSTANDERS: usize = 8;
    let direct = log.get(event.cause?)?;
    let ancestors = std::iter::successors(Some(direct), |ancestor| log.get(ancestor.cause?));
    let mut relayed =
        ancestors.take(MOST_BYSTANDERS).take_while(|step| step.tick == direct.tick && step.pos != event.pos);
    Some(relayed.find(|step| Some(step.pos) == event.reason.fact.pos).unwrap_or(direct))
}
