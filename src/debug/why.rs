//! Why a cell is as it is, and why it is not otherwise.

use std::fmt;
use std::ops::RangeInclusive;

use serde::Serialize;

use super::chain::Chain;
use super::circuit::Circuit;
use super::unsimulated::not_simulated_at;
use super::{EventLog, Link, Trace};
use crate::block::StateId;
use crate::entity::Entity;
use crate::geom::{BlockPos, spaced};
use crate::sim::{Event, EventId, Outcome, Simulation};

/// The answer to `why`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Explanation {
    pub pos: BlockPos,
    /// From the last thing that happened to the cell back to its root.
    pub causes: Vec<Link>,
    /// What has kept it from changing since, and what led to that.
    pub why_not: Vec<Link>,
    /// Edits that took blocks out of its circuit, nearest first.
    pub circuit_edits: Vec<Link>,
    /// What else has happened to its contents since its block last changed, the latest first.
    pub earlier: Vec<Link>,
    /// How many such events there were in all, the first of `causes` included.
    pub events_since_change: usize,
    /// Where the signal went, if the cell did not answer the last one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trace: Option<Trace>,
    /// The history's limit has taken the rest of a chain, or may have taken the change itself.
    pub cut_off: bool,
    /// How many links were left out of the middle of a very long chain.
    pub left_out: usize,
}

/// Some links under a heading, as the debugger shows them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Section {
    /// As a panel has it, which names the cell in its own title.
    pub title: String,
    /// As plain text has it.
    pub heading: String,
    pub links: Vec<Link>,
    /// What to say below them.
    pub remark: Option<String>,
}

impl Section {
    pub fn new(title: impl Into<String>, links: &[Link]) -> Self {
        let title = title.into();
        let heading = title[..1].to_lowercase() + &title[1..];
        Self { title, heading, links: links.to_vec(), remark: None }
    }

    pub fn is_empty(&self) -> bool {
        self.links.is_empty() && self.remark.is_none()
    }

    /// Each section's heading, with its links indented below it.
    pub(super) fn write_all(sections: &[Self], f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines = sections.iter().flat_map(|section| {
            let body = section.links.iter().map(Link::to_string).chain(section.remark.clone());
            [format!("{}:", section.heading)].into_iter().chain(body.map(|line| format!("  {line}")))
        });
        f.write_str(&lines.collect::<Vec<_>>().join("\n"))
    }
}

/// How many of a container's earlier events are listed.
const EARLIER: usize = 8;

impl Explanation {
    /// What to say below the chain of causes, if anything.
    pub fn remark(&self) -> Option<&'static str> {
        match (self.causes.is_empty(), self.cut_off) {
            (true, true) => Some("it has not changed as far back as the history's limit reaches"),
            (true, false) => Some("it has not changed since the world was opened"),
            (false, true) => Some("earlier causes are cut off by the history's limit"),
            (false, false) if self.left_out > 0 => Some("the middle of this very long chain is left out"),
            (false, false) => None,
        }
    }

    /// Its parts that have anything to say, in the order to read them.
    pub fn sections(&self) -> Vec<Section> {
        let (pos, trace) = (spaced(self.pos), self.trace.clone().unwrap_or_default());
        let partial = trace.is_partial.then(|| "the machine is too large for every repair to be tried".to_owned());
        let unlisted = self.events_since_change.saturating_sub(1 + self.earlier.len());
        let headed = |heading, section| Section { heading, ..section };
        let sections = [
            headed(format!("why not {pos}"), Section::new("Why not", &self.why_not)),
            headed(
                format!("taken out of the circuit at {pos}"),
                Section::new("Taken out of its circuit", &self.circuit_edits),
            ),
            Section { remark: partial, ..Section::new("Likely fault, if there is one", &trace.suspects) },
            Section::new("Where the signal stopped", &trace.stopped),
            headed(format!("what can act on {pos}"), Section::new("What can act on it", &trace.feeders)),
            Section::new("What never fired, from there back", &trace.never_fired),
            Section {
                remark: self.remark().map(str::to_owned),
                ..headed(format!("why {pos}"), Section::new("Its last change", &self.causes))
            },
            Section {
                remark: (unlisted > 0).then(|| format!("and {unlisted} more, which `log` lists")),
                ..Section::new("Before that", &self.earlier)
            },
        ];
        sections.into_iter().filter(|section| !section.is_empty()).collect()
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Section::write_all(&self.sections(), f)
    }
}

/// What the record says of the cell. [`trace`](super::trace) adds what only a replay can tell.
pub fn why(log: &EventLog, sim: &Simulation, pos: BlockPos) -> Explanation {
    let (log, registry) = (&*log.seen_from(pos), sim.registry());
    let (mut change, mut notes, mut refusal): (_, Vec<&Event>, _) = (None, Vec::new(), None);
    for event in log.iter().rev() {
        match event.outcome {
            // A refusal concerns the block in the way as much as the one that was stopped.
            Outcome::Refused if event.pos == pos || event.reason.fact.pos == Some(pos) => {
                refusal = refusal.or(Some(event).filter(|_| notes.is_empty()));
            }
            Outcome::Noted if event.pos == pos => notes.push(event),
            Outcome::Changed { .. } if event.pos == pos => {
                change = Some(event);
                break;
            }
            _ => {}
        }
    }
    let causes = Chain::of(notes.first().copied().or(change), log, registry);
    let standing = || sim.ignored_power(pos).or_else(|| not_simulated_at(sim, pos));
    let why_not = match sim.stuck(pos).or_else(|| standing().filter(|_| refusal.is_none())) {
        Some(reason) if refusal.is_none_or(|refusal| refusal.reason != reason) => {
            let finding = Link::finding(sim.tick(), pos, reason.rule, reason.text(registry));
            Chain { links: vec![Link { refused: true, ..finding }], left_out: 0 }
        }
        _ => Chain::of(refusal, log, registry),
    };
    let worded = |event: &Event| Link::of(event, registry);
    Explanation {
        pos,
        circuit_edits: Circuit::around(sim, pos).removals(log, pos).into_iter().map(worded).collect(),
        earlier: notes.iter().copied().skip(1).take(EARLIER).map(worded).collect(),
        events_since_change: notes.len(),
        trace: None,
        cut_off: causes.is_cut() || why_not.is_cut() || (causes.links.is_empty() && log.is_cut()),
        left_out: causes.left_out + why_not.left_out,
        causes: causes.links,
        why_not: why_not.links,
    }
}

/// What last set an entity moving, or else what made it.
pub fn why_entity(log: &EventLog, sim: &Simulation, entity: &Entity) -> Explanation {
    let cause = entity.progress.cause.map(EventId);
    let causes = Chain::of(cause.and_then(|cause| log.get(cause)), log, sim.registry());
    Explanation {
        pos: entity.cell(),
        why_not: Vec::new(),
        circuit_edits: Vec::new(),
        earlier: Vec::new(),
        events_since_change: 0,
        trace: None,
        cut_off: causes.is_cut() || (cause.is_some() && causes.links.is_empty()),
        left_out: causes.left_out,
        causes: causes.links,
    }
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
