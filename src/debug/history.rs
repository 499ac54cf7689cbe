//! A simulation that can be rewound.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::sync::Arc;

use itertools::Itertools;

use super::tape::{Entry, Input, Label, Position, Tape};
use super::{EventLog, Points, Stop};
use crate::geom::ChunkPos;
use crate::sim::{Action, Outcome, Paste, Refusal, Runaway, Simulation};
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

    pub fn take_missing_chunks(&mut self) -> Vec<ChunkPos> {
        self.latest.take_missing_chunks()
    }

    /// Makes an edit. In the past it starts a new future, unless it is refused.
    pub fn apply(&mut self, action: Action, label: Label) -> Result<(), Refusal> {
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
            // An older keyframe would not know the states that the new definitions bring.
            self.tape = Tape::new(&self.latest, self.tape.end(), self.log.end());
        }
    }

    fn perform(&mut self, input: Input) -> Result<(), Refusal> {
        let result = self.latest.apply(input.action.clone());
        self.record(Some(Box::new(input)));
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
        self.record(None);
        result
    }

    fn record(&mut self, input: Option<Box<Input>>) {
        let seen = self.log.end();
        self.log.extend(&self.latest.take_events());
        for pos in self.latest.take_dirty_chunks() {
            self.dirty.insert(pos);
            self.written.insert(pos, self.tape.end());
        }
        if !self.is_rewound() {
            self.log.show_until(self.log.end());
            self.check_breakpoints(seen);
        }
        if self.tape.push(Entry { input, tick: self.latest.tick(), events_end: self.log.end() }, &self.latest) {
            self.trim();
        }
    }

    fn check_breakpoints(&mut self, from: usize) {
        if self.stop.is_none() {
            self.stop = self.points.first_stop(self.log.range(from..self.log.shown()), self.latest.registry());
        }
    }

    fn trim(&mut self) {
        // Travel alone should not fill the whole allowance with land that nobody changed.
        while let Some(second) = self.tape.second_keyframe()
            && (self.bytes() > self.limit || self.tape.cost().scenery > self.limit / 8)
        {
            if self.past.as_ref().is_some_and(|(position, _)| *position < second) {
                self.show(second);
            }
            self.tape.forget_oldest();
            self.log.forget_before(self.tape.events_end(second));
            self.written.retain(|_, position| *position >= second);
        }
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
        self.past = match self.past.take() {
            _ if position == self.tape.end() => None,
            Some((from, mut past)) if (from..=self.tape.end_of_tick(past.tick() + 1)).contains(&position) => {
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
        self.dirty.extend(self.written.iter().filter(|(_, written)| **written >= position).map(|(pos, _)| *pos));
        self.latest = past;
        self.tape.truncate(position);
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

    pub fn earliest(&self) -> Simulation {
        self.at(self.tape.start())
    }

    /// Takes back the last edit by `author` that is not undone yet, and says which it was.
    ///
    /// If nothing has happened since, it never was. Otherwise time stays, and the cells that it changed are put back.
    pub fn undo(&mut self, author: &str) -> Option<Label> {
        let (position, label, inverse) = self.last_undoable(author)?;
        if self.tape.entries(position + 1..self.position()).all(|(_, entry)| entry.is_upkeep()) {
            self.show(position);
            self.branch();
        } else {
            self.branch();
            self.tape.input_mut(position)?.can_undo = false;
            let undo = Label { author: Arc::clone(&label.author), text: "undo".into() };
            // A runaway has been recorded as such, and the cells are back all the same.
            let _ = self.perform(Input { action: inverse, label: Some(undo), can_undo: false });
        }
        Some(label)
    }

    /// The chunks that [`undo`](Self::undo) would write, which must be in memory for it.
    pub fn undo_reach(&self, author: &str) -> Vec<ChunkPos> {
        let Some((.., Action::Restore(paste))) = self.last_undoable(author) else { return Vec::new() };
        paste.cells.iter().map(|(pos, ..)| ChunkPos::of(*pos)).dedup().unique().collect()
    }

    fn last_undoable(&self, author: &str) -> Option<(Position, Label, Action)> {
        self.tape.entries(self.tape.start()..self.position()).rev().find_map(|(position, entry)| {
            let input = entry.input.as_ref().filter(|input| input.can_undo)?;
            let label = input.label.as_ref().filter(|label| *label.author == *author)?;
            Some((position, label.clone(), self.inverse(position, &input.action)?))
        })
    }

    /// `None` if the edit changed nothing that can be put back.
    fn inverse(&self, position: Position, action: &Action) -> Option<Action> {
        let events = self.log.range(self.tape.events_end(position)..self.tape.events_end(position + 1));
        let cells =
            events.filter(|event| event.outcome != Outcome::Refused).map(|event| event.pos).unique().collect_vec();
        match action {
            Action::Time(_) => Some(Action::Time(self.at(position).time())),
            Action::Weather(_) => Some(Action::Weather(*self.at(position).weather())),
            Action::Rules(_) => Some(Action::Rules(*self.at(position).rules())),
            _ if cells.is_empty() => None,
            _ => {
                let (before, after) = (self.at(position), self.at(position + 1));
                let content = |sim: &Simulation, pos| (sim.world().block(pos), sim.world().block_entity(pos).cloned());
                let cells = cells.into_iter().filter(|pos| content(&before, *pos) != content(&after, *pos));
                let cells = cells.filter_map(|pos| {
                    let (state, data) = content(&before, pos);
                    Some((pos, state?, data))
                });
                let paste = Paste { cells: cells.collect(), ..Paste::default() };
                (!paste.cells.is_empty()).then(|| Action::Restore(Arc::new(paste)))
            }
        }
    }
}
