//! Chains of causes, in plain words.

use std::fmt;
use std::ops::RangeInclusive;

use itertools::Itertools;
use serde::Serialize;

use super::{EventLog, circuit};
use crate::block::{Behaviour, BlockState, Registry, StateId};
use crate::geom::{BlockPos, spaced};
use crate::sim::{Event, EventId, Outcome, Reason, Rule, Simulation};
use crate::text::printable;

/// The most links of a chain that are worded. A clock's chain has one for each time that it has ticked.
const MOST_LINKS: usize = 10_000;
/// How many of those are taken from the root's end.
const ROOT_LINKS: usize = 100;

/// One event, worded.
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
            ..Self::finding(event.tick, event.pos, event.reason, registry)
        };
        link.refused = event.outcome == Outcome::Refused;
        if let Outcome::Changed { from, to } = event.outcome {
            let (from, to) = (&registry[from], &registry[to]);
            link.text = format!("{}: {}", printable(&change(from, to)), link.text);
            (link.from, link.to) = (Some(from.to_string()), Some(to.to_string()));
        }
        link
    }

    fn finding(tick: u64, pos: BlockPos, reason: Reason, registry: &Registry) -> Self {
        let text = reason.text(registry);
        Self { tick, pos, rule: reason.rule, text, id: None, cause: None, from: None, to: None, refused: true }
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

impl fmt::Display for Link {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "tick {}, at {}: {} [{}]", self.tick, spaced(self.pos), self.text, self.rule)
    }
}

/// Why a cell is as it is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Explanation {
    pub pos: BlockPos,
    /// From the cell's last change back to its root.
    pub causes: Vec<Link>,
    /// What has kept it from changing since, and what led to that.
    pub why_not: Vec<Link>,
    /// Edits that took blocks out of its circuit, nearest first.
    pub circuit_edits: Vec<Link>,
    /// The history's limit has taken the rest of a chain, or may have taken the change itself.
    pub cut_off: bool,
    /// How many links were left out of the middle of a very long chain.
    pub left_out: usize,
}

impl Explanation {
    /// What to say below the chains, if anything.
    pub fn remark(&self) -> Option<&'static str> {
        match (self.causes.is_empty(), self.cut_off) {
            (true, true) => Some("it has not changed as far back as the history's limit reaches"),
            (true, false) => Some("it has not changed since the world was opened"),
            (false, true) => Some("earlier causes are cut off by the history's limit"),
            (false, false) if self.left_out > 0 => Some("the middle of this very long chain is left out"),
            (false, false) => None,
        }
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines = Vec::new();
        let edits = ("taken out of the circuit at", &self.circuit_edits);
        for (title, chain) in [("why not", &self.why_not), edits, ("why", &self.causes)] {
            if title == "why" || !chain.is_empty() {
                lines.push(format!("{title} {}:", spaced(self.pos)));
                lines.extend(chain.iter().map(|link| format!("  {link}")));
            }
        }
        lines.extend(self.remark().map(|remark| format!("  {remark}")));
        f.write_str(&lines.join("\n"))
    }
}

pub fn why(log: &EventLog, sim: &Simulation, pos: BlockPos) -> Explanation {
    let log = &*log.seen_from(pos);
    let (mut change, mut note, mut refusal) = (None, None, None);
    for event in log.iter().rev() {
        match event.outcome {
            // A refusal concerns the block in the way as much as the one that was stopped.
            Outcome::Refused if event.pos == pos || event.reason.fact.pos == Some(pos) => {
                refusal = refusal.or(Some(event));
            }
            Outcome::Noted if event.pos == pos => note = note.or(Some(event)),
            Outcome::Changed { .. } if event.pos == pos => {
                change = Some(event);
                break;
            }
            _ => {}
        }
    }
    let mut left_out = 0;
    let mut chain = |last| -> Vec<Link> {
        let mut events = without_dust_loops(std::iter::successors(last, |event: &&Event| cause_of(event, log)), sim);
        if events.len() > MOST_LINKS {
            left_out += events.drain(MOST_LINKS - ROOT_LINKS..events.len() - ROOT_LINKS).len();
        }
        events.into_iter().map(|event| Link::of(event, sim.registry())).collect()
    };
    let causes = chain(change.or(note));
    let why_not = match sim.stuck(pos).or_else(|| sim.ignored_power(pos).filter(|_| refusal.is_none())) {
        Some(reason) if refusal.is_none_or(|refusal| refusal.reason != reason) => {
            vec![Link::finding(sim.tick(), pos, reason, sim.registry())]
        }
        _ => chain(refusal),
    };
    let is_cut = |chain: &[Link]| chain.last().is_some_and(|root| root.cause.is_some());
    let cut_off = is_cut(&causes) || is_cut(&why_not) || (causes.is_empty() && log.is_cut());
    let circuit_edits =
        circuit::suspects(log, sim, pos).into_iter().map(|edit| Link::of(edit, sim.registry())).collect();
    Explanation { pos, causes, why_not, circuit_edits, cut_off, left_out }
}

/// A wire that loses its power counts down, its cells feeding each other by turns. Each cell keeps only its last turn.
fn without_dust_loops<'a>(chain: impl Iterator<Item = &'a Event>, sim: &Simulation) -> Vec<&'a Event> {
    let is_dust = |event: &Event| {
        let is_dust = |state: StateId| sim.registry()[state].block.behaviour == Behaviour::Dust;
        matches!(event.outcome, Outcome::Changed { from, to } if is_dust(from) && is_dust(to)) && event.cause.is_some()
    };
    let mut kept: Vec<&Event> = Vec::new();
    for event in chain {
        let mut wire =
            kept.iter().rev().take_while(|later| is_dust(event) && is_dust(later) && later.tick == event.tick);
        match wire.position(|later| later.pos == event.pos) {
            Some(looped) => kept.truncate(kept.len() - looped),
            None => kept.push(event),
        }
    }
    kept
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

/// The cell's state at the end of the first of `ticks`, then at the end of each later one that changed it.
pub fn waveform(log: &EventLog, sim: &Simulation, pos: BlockPos, ticks: RangeInclusive<u64>) -> Vec<(u64, StateId)> {
    let mut state = sim.world().block(pos).unwrap_or_default();
    let (mut wave, log) = (Vec::new(), log.seen_from(pos));
    for event in log.between(ticks.start() + 1..=u64::MAX).rev().filter(|event| event.pos == pos) {
        if let Outcome::Changed { from, to } = event.outcome {
            wave.extend(ticks.contains(&event.tick).then_some((event.tick, to)));
            state = from;
        }
    }
    wave.push((*ticks.start(), state));
    wave.dedup_by_key(|(tick, _)| *tick);
    wave.reverse();
    wave
}
