//! A simulation that can be rewound.

mod twin;
mod undo;
mod watching;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::sync::Arc;

use itertools::Itertools;
pub use twin::ChunkLoader;

use super::tape::{Entry, Input, Label, Position, Tape};
use super::unsimulated::Warnings;
use super::{BulkEdit, EventLog, Points, Stop};
use crate::geom::ChunkPos;
use crate::sim::{Action, BULK_SIZE, Event, Refusal, Runaway, Simulation};
use crate::world::World;

pub const DEFAULT_LIMIT: usize = 256 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the history runs from tick {earliest} to tick {latest}")]
pub struct TooFar {
    pub earliest: u64,
    pub latest: u64,
}

/// An edit on the tape.
pub struct Edit<'a> {
    pub tick: u64,
    pub label: &'a Label,
    pub action: &'a Action,
    /// The moment just before it.
    pub position: Position,
}

/// Every input goes through here, so that a keyframe and a replay can make any recent moment again.
///
/// A rewind leaves the future recorded: stepping plays it again, and only an edit replaces it.
#[derive(Clone)]
pub struct History {
    latest: Simulation,
    /// The moment shown, if it is not the latest.
    past: Option<(Position, Simulation)>,
    tape: Tape,
    log: EventLog,
    limit: usize,
    points: Points,
    stop: Option<Stop>,
    dirty: BTreeSet<ChunkPos>,
    /// When each chunk was last written, so that dropping a future can take back what was saved of it.
    written: BTreeMap<ChunkPos, Position>,
    /// What each author has undone since their last edit, the latest last.
    undone: BTreeMap<Arc<str>, Vec<(Action, Label)>>,
    /// Grows with every change but adding to the end of the recording.
    revision: u64,
    warnings: Warnings,
    twin: Option<Box<twin::Twin>>,
}

/// Where a history stood when a copy of it was taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ForkPoint {
    end: Position,
    revision: u64,
    watches_revision: u64,
}

impl History {
    pub fn new(mut sim: Simulation) -> Self {
        sim.take_events();
        Self {
            dirty: sim.take_dirty_chunks().into_iter().collect(),
            tape: Tape::new(&sim, 0, 0),
            latest: sim,
            past: None,
            log: EventLog::default(),
            limit: DEFAULT_LIMIT,
            points: Points::default(),
            stop: None,
            written: BTreeMap::new(),
            undone: BTreeMap::new(),
            revision: 0,
            warnings: Warnings::default(),
            twin: None,
        }
    }

    /// The moment shown.
    pub fn sim(&self) -> &Simulation {
        self.past.as_ref().map_or(&self.latest, |(_, past)| past)
    }

    /// The end of the recording, which is what chunks are loaded into and what is saved.
    pub fn latest(&self) -> &Simulation {
        &self.latest
    }

    /// The cells of the moment shown, with the chunks that were loaded since.
    pub fn world(&self) -> World {
        let mut world = self.sim().world().clone();
        if self.is_rewound() && !world.is_void() {
            for (pos, chunk) in self.latest.world().chunks().filter(|(pos, _)| !self.sim().world().holds(*pos)) {
                world.insert(pos, Arc::clone(chunk));
            }
        }
        world
    }

    pub fn log(&self) -> &EventLog {
        &self.log
    }

    pub fn points(&self) -> &Points {
        &self.points
    }

    pub fn points_mut(&mut self) -> &mut Points {
        &mut self.points
    }

    /// The first breakpoint hit since the last call.
    pub fn take_stop(&mut self) -> Option<Stop> {
        self.stop.take()
    }

    /// What would have happened since the last call, and is not simulated.
    pub fn take_warnings(&mut self) -> Vec<String> {
        self.warnings.take()
    }

    pub fn is_rewound(&self) -> bool {
        self.past.is_some()
    }

    /// The ticks that can be gone to.
    pub fn span(&self) -> RangeInclusive<u64> {
        self.tape.first_tick()..=self.latest.tick()
    }

    /// Roughly, the memory that only the history holds.
    pub fn bytes(&self) -> usize {
        self.tape.cost().bytes + self.log.bytes()
    }

    pub fn limit(&self) -> usize {
        self.limit
    }

    pub fn set_limit(&mut self, bytes: usize) {
        self.limit = bytes;
        self.trim();
    }

    pub fn flush_light(&mut self) {
        self.past.as_mut().map_or(&mut self.latest, |(_, past)| past).flush_light();
    }

    /// The chunks of [`latest`](Self::latest) whose contents changed since the last call, in order.
    pub fn take_dirty_chunks(&mut self) -> Vec<ChunkPos> {
        std::mem::take(&mut self.dirty).into_iter().collect()
    }

    /// Makes an edit. In the past it starts a new future, unless it is refused.
    pub fn apply(&mut self, action: Action, label: Label) -> Result<(), Refusal> {
        let author = Arc::clone(&label.author);
        let result = self.edit(action, label);
        if !matches!(result, Err(Refusal::Refused(_))) {
            self.undone.remove(&author);
        }
        result
    }

    fn edit(&mut self, action: Action, label: Label) -> Result<(), Refusal> {
        if let Some((position, past)) = &self.past {
            let mut trial = past.clone();
            for action in self.upkeep_since(*position, past) {
                trial.apply(action)?;
            }
            if let Err(refusal @ Refusal::Refused(_)) = trial.apply(action.clone()) {
                return Err(refusal);
            }
            self.branch();
        }
        self.perform(Input { action, label: Some(label), can_undo: true })
    }

    /// Loads or drops a chunk, or says what ticks or where players stand. It leaves a rewound world's future alone.
    pub fn upkeep(&mut self, action: Action) {
        let redefines = matches!(action, Action::Definitions(_));
        if redefines {
            // The new definitions start a new future, but never at the cost of an edit.
            let is_edit = |(_, entry): (_, &Entry)| entry.input.is_some() && !entry.is_upkeep();
            if self.tape.entries(self.position()..self.tape.end()).any(is_edit) {
                self.show(self.tape.end());
            }
            self.branch();
        }
        let _ = self.perform(Input { action, label: None, can_undo: false });
        if redefines {
            self.revision += 1;
            // An older keyframe would not know the states that the new definitions bring.
            self.tape = Tape::new(&self.latest, self.tape.end(), self.log.end());
        }
    }

    fn perform(&mut self, input: Input) -> Result<(), Refusal> {
        // With a keyframe on each side, no rewind or undo has to make a large edit again.
        let is_large = input.action.size() > BULK_SIZE;
        let before = input.action.is_bulk().then(|| self.latest.world().clone());
        if is_large {
            self.tape.take_keyframe(&self.latest);
        }
        let result = self.latest.apply(input.action.clone());
        let events = self.latest.take_events();
        if let (Some(before), Some(first), Some(last)) = (before, events.first(), events.last()) {
            let after = self.latest.world().clone();
            self.log.add_bulk_edit(BulkEdit { event: first.id, last_event: last.id, before, after });
        }
        self.record(Some(Box::new(input)), &events);
        if is_large && self.tape.take_keyframe(&self.latest) {
            self.trim();
        }
        result
    }

    /// Runs one tick. In the past, that is the recorded one, with the edits that followed it.
    pub fn step(&mut self) -> Result<(), Runaway> {
        let tick = self.sim().tick() + 1;
        if self.is_rewound() && tick <= self.latest.tick() {
            let seen = self.log.shown();
            self.show(self.tape.end_of_tick(tick));
            self.check_breakpoints(seen);
            return Ok(());
        }
        self.branch();
        let result = self.latest.step();
        let events = self.latest.take_events();
        self.record(None, &events);
        result
    }

    fn record(&mut self, input: Option<Box<Input>>, events: &[Event]) {
        let seen = self.log.end();
        self.log.extend(events);
        for pos in self.latest.take_dirty_chunks() {
            self.dirty.insert(pos);
            self.written.insert(pos, self.tape.end());
        }
        self.points.watches.sample(&self.latest);
        if !self.is_rewound() {
            self.log.show_until(self.log.end());
            self.check_breakpoints(seen);
        }
        self.warnings.hear(events, self.latest.registry());
        let has_keyframe =
            self.tape.push(Entry { input, tick: self.latest.tick(), events_end: self.log.end() }, &self.latest);
        self.lead_twin(events);
        if has_keyframe {
            self.trim();
        }
    }

    fn check_breakpoints(&mut self, from: usize) {
        if self.stop.is_none() {
            self.stop = self.points.first_stop(&self.log, from..self.log.shown(), self.latest.registry());
        }
    }

    fn trim(&mut self) {
        // Travel alone should not fill the whole allowance with land that nobody changed.
        while let Some(second) = self.tape.second_keyframe()
            && !self.is_last_large_edit(second)
            && (self.bytes() > self.limit || self.tape.cost().scenery > self.limit / 8)
        {
            if self.past.as_ref().is_some_and(|(position, _)| *position < second) {
                self.show(second);
            }
            self.tape.forget_oldest();
            self.log.forget_before(self.tape.events_end(second));
            self.written.retain(|_, position| *position >= second);
        }
        self.trim_twin();
    }

    /// Whether the tape up to `position` holds a large edit that nothing has followed. Even one that alone is over the
    /// limit can still be undone at once.
    fn is_last_large_edit(&self, position: Position) -> bool {
        let is_large =
            |(_, entry): (_, &Entry)| entry.input.as_ref().is_some_and(|input| input.action.size() > BULK_SIZE);
        position == self.tape.end() && self.tape.entries(self.tape.start()..position).any(is_large)
    }

    pub fn back(&mut self, ticks: u64) -> Result<(), TooFar> {
        self.seek(self.sim().tick().checked_sub(ticks).unwrap_or(u64::MAX))
    }

    /// Shows the last moment of `tick`.
    pub fn seek(&mut self, tick: u64) -> Result<(), TooFar> {
        let span = self.span();
        if !span.contains(&tick) {
            return Err(TooFar { earliest: *span.start(), latest: *span.end() });
        }
        self.show(self.tape.end_of_tick(tick));
        Ok(())
    }

    fn show(&mut self, position: Position) {
        self.revision += 1;
        self.past = match self.past.take() {
            _ if position == self.tape.end() => None,
            Some((from, mut past)) if (self.tape.keyframe_before(position)..=position).contains(&from) => {
                self.tape.replay(&mut past, from..position);
                Some((position, past))
            }
            _ => Some((position, self.tape.simulation_at(position))),
        };
        self.log.show_until(self.tape.events_end(position));
    }

    fn position(&self) -> Position {
        self.past.as_ref().map_or(self.tape.end(), |(position, _)| *position)
    }

    /// Drops the future, so that the moment shown is the latest.
    pub fn branch(&mut self) {
        let Some((position, past)) = self.past.take() else { return };
        let upkeep = self.upkeep_since(position, &past);
        self.revision += 1;
        self.dirty.extend(self.written.iter().filter(|(_, written)| **written >= position).map(|(pos, _)| *pos));
        self.latest = past;
        self.tape.truncate(position);
        self.truncate_twin(position);
        self.log.drop_future();
        for action in upkeep {
            self.upkeep(action);
        }
    }

    /// What gives `past` the chunks that came after it, each as it was before the future changed it.
    fn upkeep_since(&self, position: Position, past: &Simulation) -> Vec<Action> {
        let is_wanted =
            |pos| self.latest.world().holds(pos) || self.written.get(&pos).is_some_and(|at| *at >= position);
        let later = self.tape.entries(position..self.tape.end()).filter_map(|(_, entry)| entry.inserted_chunk());
        later
            .filter(|(pos, _)| !past.world().holds(*pos) && is_wanted(*pos))
            .unique_by(|(pos, _)| *pos)
            .map(|(pos, chunk)| Action::Insert(pos, Arc::clone(chunk)))
            .chain([Action::Ticking(self.latest.ticking().clone())])
            .collect()
    }

    /// The edits up to the moment shown, oldest first.
    pub fn edits(&self) -> impl DoubleEndedIterator<Item = Edit<'_>> {
        self.tape.entries(self.tape.start()..self.position()).filter_map(|(position, entry)| {
            let input = entry.input.as_ref()?;
            Some(Edit { tick: entry.tick, label: input.label.as_ref()?, action: &input.action, position })
        })
    }

    /// The simulation at an [`Edit`]'s position, or just after it.
    pub fn at(&self, position: Position) -> Simulation {
        self.tape.simulation_at(position)
    }

    pub(super) fn first_position(&self) -> Position {
        self.tape.start()
    }

    /// The events from a position up to the moment shown.
    pub(super) fn events_since(&self, position: Position) -> impl Iterator<Item = &Event> {
        self.log.range(self.tape.events_end(position)..self.log.shown())
    }

    pub fn earliest(&self) -> Simulation {
        self.at(self.tape.start())
    }

    pub fn fork_point(&self) -> ForkPoint {
        ForkPoint { end: self.tape.end(), revision: self.revision, watches_revision: self.points.watches.revision() }
    }

    /// Whether the `original` has only grown since this copy was taken at `point`, and one of them has its old watches.
    pub fn can_catch_up(&self, original: &Self, point: ForkPoint) -> bool {
        let has_old_watches = |history: &Self| history.points.watches.revision() == point.watches_revision;
        original.revision == point.revision
            && original.tape.start() <= point.end
            && (has_old_watches(self) || has_old_watches(original))
    }

    /// Does here, in a copy taken at `point`, what has been done to the `original` since. No chunk is dropped.
    pub fn catch_up(&mut self, original: &Self, point: ForkPoint) {
        let own = std::mem::replace(&mut self.points, original.points.clone()).watches;
        if self.points.watches.revision() == point.watches_revision {
            self.points.watches = own;
        }
        self.points.watches.sample(&self.latest);
        self.limit = original.limit;
        for (_, entry) in original.tape.entries(point.end..original.tape.end()) {
            // Whatever goes wrong was reported the first time.
            match entry.input.as_deref().cloned() {
                None => drop(self.step()),
                Some(Input { action, label: Some(label), .. }) => drop(self.apply(action, label)),
                Some(Input { action: Action::Insert(pos, _), .. }) if self.latest.world().holds(pos) => {}
                Some(Input { action: Action::Drop(_), .. }) => {}
                Some(Input { action, .. }) => self.upkeep(action),
            }
        }
    }
}
