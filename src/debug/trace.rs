//! Why something did not happen: back from the cell, through all that never fired, to where the signal stopped.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::attempt::{Attempt, Replay, is_happening};
use super::chain::{dust_power, title_at};
use super::circuit::{Circuit, reachable};
use super::repair::{self, Goal};
use super::unsimulated::not_simulated_at;
use super::{History, Link};
use crate::block::Behaviour;
use crate::geom::{BlockPos, spaced};
use crate::sim::{Event, Feed, FeedKind, Outcome, Rule};
use crate::task::{self, Interrupted};

/// The rule under which findings about a circuit are listed. No event has it.
pub const CIRCUIT: Rule = Rule("circuit");

const MOST_STOPS: usize = 3;

/// What became of the last signal that should have reached a cell.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Trace {
    /// Changes of one block each with which the cell does change when the signal is played again, the likeliest first.
    pub suspects: Vec<Link>,
    /// Where signals on their way to the cell came to an end.
    pub stopped: Vec<Link>,
    /// Each thing that can act on the cell directly, and whether it fired.
    pub feeders: Vec<Link>,
    /// The components that never fired, from the cell back to the first of `stopped`.
    pub never_fired: Vec<Link>,
    /// The machine is larger than the search, or not every change that might mend it was tried.
    pub is_partial: bool,
}

/// `None` outside any machine. Unless `is_forced`, also if something has happened to the cell since the last attempt.
pub fn trace(history: &History, pos: BlockPos, is_forced: bool) -> Result<Option<Trace>, Interrupted> {
    let position = Attempt::position(history);
    if !is_forced && history.events_since(position).any(|event| event.pos == pos && is_happening(event)) {
        return Ok(None);
    }
    let cells = Circuit::around(history.sim(), pos).components;
    if cells.is_empty() {
        return Ok(None);
    }
    task::claim_time()?;
    let attempt = Attempt::at(history, position, &cells);
    let (layout, replay) = (attempt.layout(), attempt.play());
    let circuit = Circuit::around(&layout, pos);
    let tracer = Tracer { circuit: &circuit, replay: &replay, fired: replay.fired(), now: history.sim().tick() };
    if let Some(event) = replay.first_at(pos).filter(|event| event.tick > tracer.now) {
        let text = format!("the signal is still on its way, and gets here in tick {}", event.tick);
        return Ok(Some(Trace { stopped: vec![tracer.finding(pos, text)], ..Trace::default() }));
    }
    let mut trace = tracer.trace(pos);
    let mut repairs = repair::search(&attempt, &circuit, &replay, pos, Goal::Change)?;
    // A door that does not open again may have gone wrong while it shut.
    if !repairs.is_reversible
        && let Some(earlier) = Attempt::use_before(history, position)
    {
        let attempt = Attempt::at(history, earlier, &cells);
        let (layout, replay) = (attempt.layout(), attempt.play());
        let longer = repair::search(&attempt, &Circuit::around(&layout, pos), &replay, pos, Goal::RoundTrip)?;
        if longer.is_reversible || repairs.found.is_empty() {
            repairs = longer;
        }
    }
    trace.suspects = repairs.found.into_iter().map(|(cell, text)| tracer.finding(cell, text)).collect();
    trace.is_partial = circuit.is_cut || repairs.is_cut && trace.suspects.is_empty();
    Ok(Some(trace).filter(|trace| !(trace.feeders.is_empty() && trace.stopped.is_empty() && trace.suspects.is_empty())))
}

struct Tracer<'a> {
    circuit: &'a Circuit<'a>,
    replay: &'a Replay,
    fired: FxHashMap<BlockPos, &'a Event>,
    now: u64,
}

/// Why a component that never fired is the end of a search. The most telling come first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum End {
    Refused,
    NotSimulated,
    Ignored,
    Unconnected,
    Unused,
}

impl Tracer<'_> {
    fn finding(&self, pos: BlockPos, text: String) -> Link {
        Link::finding(self.now, pos, CIRCUIT, text)
    }

    fn name(&self, pos: BlockPos) -> String {
        title_at(self.circuit.sim, pos)
    }

    /// A cell that is only watched counts as having fired if anything happened to it.
    fn firing(&self, feed: Feed) -> Option<&Event> {
        let watched = || self.replay.first_at(feed.source).filter(|_| feed.kind == FeedKind::Watched);
        self.fired.get(&feed.source).copied().or_else(watched)
    }

    fn trace(&self, pos: BlockPos) -> Trace {
        let (mut downstream, mut waiting) = (FxHashMap::from_iter([(pos, pos)]), VecDeque::from([pos]));
        let mut ends = Vec::new();
        while let Some(cell) = waiting.pop_front() {
            let feeds = self.circuit.feeds(cell);
            let is_furthest = feeds.iter().all(|feed| downstream.contains_key(&feed.source));
            let loose_end = (is_furthest && self.is_unfed_line(cell))
                .then(|| (End::Unconnected, "nothing is placed so that it can power this line of dust".to_owned()));
            ends.extend(self.end_at(cell, &feeds).or(loose_end).map(|(end, text)| (end, cell, text)));
            let silent = feeds.iter().filter(|feed| feed.kind != FeedKind::Control && self.firing(**feed).is_none());
            for feed in silent.filter(|feed| self.circuit.distance(feed.source).is_some()) {
                downstream.entry(feed.source).or_insert_with(|| {
                    waiting.push_back(feed.source);
                    cell
                });
            }
        }
        ends.sort_by_key(|(end, ..)| *end);
        let towards_cell = |cell: &BlockPos| Some(downstream[cell]).filter(|next| next != cell);
        let path = std::iter::successors(ends.first().map(|(_, cell, _)| *cell), towards_cell);
        Trace {
            feeders: self.circuit.feeds(pos).into_iter().map(|feed| self.feeder(feed)).collect(),
            never_fired: self.path(&path.filter(|cell| *cell != pos).collect::<Vec<_>>()),
            stopped: ends.into_iter().take(MOST_STOPS).map(|(_, cell, text)| self.finding(cell, text)).collect(),
            ..Trace::default()
        }
    }

    /// Whether the cell holds dust that only other dust feeds, however far back.
    fn is_unfed_line(&self, pos: BlockPos) -> bool {
        let is_dust = |cell: &BlockPos| self.circuit.behaviour(*cell) == Behaviour::Dust;
        let sources =
            |cell| self.circuit.feeds(cell).into_iter().filter(|_| is_dust(&cell)).map(|feed| feed.source).collect();
        is_dust(&pos) && reachable(pos, sources).keys().all(is_dust)
    }

    fn feeder(&self, feed: Feed) -> Link {
        let does = match feed.kind {
            FeedKind::Power => "can power it",
            FeedKind::Control => "feeds its side",
            FeedKind::Watched => "is what it watches",
            FeedKind::Items => "can give it items",
            FeedKind::Motion => "can move it or what powers it",
        };
        let via = feed.via.map(|via| format!(" through {}", spaced(via))).unwrap_or_default();
        let did = match self.firing(feed) {
            Some(event) => format!("changed in tick {}", event.tick),
            None if self.is_on(feed.source) => "was on all the time".to_owned(),
            None => "never fired".to_owned(),
        };
        self.finding(feed.source, format!("the {} {does}{via}, and {did}", self.name(feed.source)))
    }

    fn is_on(&self, pos: BlockPos) -> bool {
        self.circuit.sim.is_source(pos) && self.circuit.sim.power(pos) > 0
    }

    /// Words a path that is given from its far end, with a line of dust as one link.
    fn path(&self, cells: &[BlockPos]) -> Vec<Link> {
        let is_dust = |cell: &BlockPos| self.circuit.behaviour(*cell) == Behaviour::Dust;
        let runs = cells.chunk_by(|one, other| is_dust(one) && is_dust(other)).rev();
        let links = runs.map(|run| {
            let (first, last) = (run[0], run[run.len() - 1]);
            let subject = match run.len() {
                1 => format!("the {}", self.name(last)),
                count => format!("a line of {count} dust from {}", spaced(first)),
            };
            self.finding(last, format!("{subject} {}", if self.is_on(last) { "stayed on" } else { "never fired" }))
        });
        links.collect()
    }

    fn end_at(&self, pos: BlockPos, feeds: &[Feed]) -> Option<(End, String)> {
        let (end, name) = (&self.replay.end, self.name(pos));
        let refusal = self.replay.events.iter().find(|event| event.pos == pos && event.outcome == Outcome::Refused);
        if let Some(reason) = refusal.map(|event| event.reason).or(end.stuck(pos)).or(end.ignored_power(pos)) {
            return Some((End::Refused, format!("the {name} did not act: {}", reason.text(end.registry()))));
        }
        if let Some((feed, event)) = feeds.iter().find_map(|feed| Some((*feed, self.firing(*feed)?))) {
            // `why not` is also asked about a cell that did answer.
            let was_moved = feed.kind == FeedKind::Motion && self.replay.first_at(pos).is_some();
            let has_answered = was_moved || self.fired.get(&pos).is_some_and(|own| is_happening(own));
            return (!has_answered).then(|| (End::Ignored, self.ignored(pos, feed, event, feeds)));
        }
        // With nothing else to feed it, a mod's block beside it may be what does.
        let beside = self.circuit.sim.input_cells(pos).filter(|_| feeds.is_empty());
        if let Some(reason) = [pos].into_iter().chain(beside).find_map(|cell| not_simulated_at(self.circuit.sim, cell))
        {
            return Some((End::NotSimulated, reason.text(end.registry())));
        }
        let is_control = matches!(
            self.circuit.behaviour(pos),
            Behaviour::Lever | Behaviour::Button | Behaviour::Plate | Behaviour::WeightedPlate
        );
        let has_input = self.circuit.sim.input_cells(pos).next().is_some();
        let is_fed = feeds.iter().any(|feed| feed.kind != FeedKind::Control);
        if is_control {
            Some((End::Unused, format!("the {name} has not been used since tick {}", self.circuit.sim.tick())))
        } else if has_input && !is_fed {
            Some((End::Unconnected, format!("nothing is placed so that it can power the {name}")))
        } else {
            None
        }
    }

    /// Why the block at `pos` did not answer when one of its feeds fired.
    fn ignored(&self, pos: BlockPos, feed: Feed, event: &Event, feeds: &[Feed]) -> String {
        let (name, registry) = (self.name(pos), self.replay.end.registry());
        let source = format!("the {} at {}", self.name(feed.source), spaced(feed.source));
        let steady = feeds.iter().find(|other| self.firing(**other).is_none() && self.is_on(other.source));
        let own_events = self.replay.events.iter().filter(|event| event.pos == feed.source);
        let strongest = own_events.filter_map(|event| dust_power(event, registry)).map(|(from, to)| from.max(to)).max();
        match (feed.kind, steady) {
            _ if strongest == Some(1) && self.circuit.behaviour(pos) == Behaviour::Dust => {
                format!("the signal ran out: {source} had power 1, and passes on none")
            }
            (FeedKind::Power, Some(other)) => {
                let holds = if other.kind == FeedKind::Control { "holds back" } else { "keeps powering" };
                let other = format!("the {} at {}", self.name(other.source), spaced(other.source));
                format!("{other} {holds} the {name}, so {source} made no difference")
            }
            (FeedKind::Items, Some(other)) if self.circuit.behaviour(pos) == Behaviour::Hopper => {
                let other = format!("the {} at {}", self.name(other.source), spaced(other.source));
                format!("{other} keeps the {name} locked, so it takes nothing from {source}")
            }
            (FeedKind::Control, _) => format!("{source} fired, but feeds only the side of the {name}"),
            (FeedKind::Motion, _) => format!("{source} moved in tick {}, and the {name} stayed as it was", event.tick),
            (FeedKind::Items, _) => format!("{source} was busy, but gave the {name} nothing"),
            _ => format!("{source} changed in tick {}, and the {name} did not answer", event.tick),
        }
    }
}
