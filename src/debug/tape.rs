//! Keyframes and the inputs between them: all that it takes to make any recorded moment again.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use crate::geom::ChunkPos;
use crate::sim::{Action, Event, Simulation};
use crate::world::{CELL_COUNT, Cells, Chunk, Section, World};

/// No rewind replays more ticks than this.
const KEYFRAME_TICKS: u64 = 50;
/// Nor much more work than this, counted in events.
const KEYFRAME_WORK: usize = 100_000;
/// What joining a chunk's light costs, in events.
const INSERT_WORK: usize = 500;

/// Who made an edit, and the console line that makes it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    pub author: Arc<str>,
    pub text: Arc<str>,
}

/// A moment of the recording: the number of entries before it.
pub type Position = usize;

pub struct Entry {
    /// `None` is a step.
    pub input: Option<Box<Input>>,
    /// The tick, and the end of the event log, once it has run.
    pub tick: u64,
    pub events_end: usize,
}

pub struct Input {
    pub action: Action,
    /// `None` for the upkeep of chunks and players, which is nobody's edit.
    pub label: Option<Label>,
    pub can_undo: bool,
}

impl Entry {
    pub fn is_upkeep(&self) -> bool {
        self.input.as_ref().is_some_and(|input| input.label.is_none())
    }

    pub fn inserted_chunk(&self) -> Option<(ChunkPos, &Arc<Chunk>)> {
        match &self.input.as_ref()?.action {
            Action::Insert(pos, chunk) => Some((*pos, chunk)),
            _ => None,
        }
    }

    fn bytes(&self) -> usize {
        let held = self.input.as_ref().map_or(0, |input| {
            let cells = match &input.action {
                Action::Paste(paste) | Action::Restore(paste) => size_of_val(&paste.cells[..]),
                _ => 0,
            };
            size_of::<Input>() + cells + input.label.as_ref().map_or(0, |label| label.text.len())
        });
        size_of::<Self>() + held
    }
}

struct Keyframe {
    position: Position,
    events_end: usize,
    sim: Simulation,
    /// What dropping this keyframe and its entries would free. Complete once the next keyframe is taken.
    cost: Cost,
}

impl Keyframe {
    fn new(sim: &Simulation, position: Position, events_end: usize) -> Self {
        let sim = sim.clone();
        Self { position, events_end, cost: Cost { bytes: sim.bytes_in_flight(), scenery: 0 }, sim }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Cost {
    pub bytes: usize,
    /// The part of `bytes` that is chunks left behind by a travelling viewer.
    pub scenery: usize,
}

pub struct Tape {
    /// Never empty. The first is at the position of the first entry.
    keyframes: VecDeque<Keyframe>,
    entries: VecDeque<Entry>,
    inserts_since_keyframe: usize,
}

impl Tape {
    pub fn new(sim: &Simulation, position: Position, events_end: usize) -> Self {
        let first = Keyframe::new(sim, position, events_end);
        Self { keyframes: [first].into(), entries: VecDeque::new(), inserts_since_keyframe: 0 }
    }

    pub fn start(&self) -> Position {
        self.keyframes[0].position
    }

    pub fn end(&self) -> Position {
        self.start() + self.entries.len()
    }

    pub fn first_tick(&self) -> u64 {
        self.keyframes[0].sim.tick()
    }

    pub fn entries(&self, range: Range<Position>) -> impl DoubleEndedIterator<Item = (Position, &Entry)> {
        range.clone().zip(self.entries.range(range.start - self.start()..range.end - self.start()))
    }

    pub fn input_mut(&mut self, position: Position) -> Option<&mut Input> {
        let index = position.checked_sub(self.start())?;
        self.entries.get_mut(index)?.input.as_deref_mut()
    }

    /// The last moment of `tick`: after its step and the inputs that followed.
    pub fn end_of_tick(&self, tick: u64) -> Position {
        self.start() + self.entries.partition_point(|entry| entry.tick <= tick)
    }

    /// The end of the event log at `position`.
    pub fn events_end(&self, position: Position) -> usize {
        match (position - self.start()).checked_sub(1) {
            Some(before) => self.entries[before].events_end,
            None => self.keyframes[0].events_end,
        }
    }

    pub fn simulation_at(&self, position: Position) -> Simulation {
        let keyframe = &self.keyframes[self.keyframes.partition_point(|keyframe| keyframe.position <= position) - 1];
        let mut sim = keyframe.sim.clone();
        self.replay(&mut sim, keyframe.position..position);
        sim
    }

    pub fn replay(&self, sim: &mut Simulation, range: Range<Position>) {
        sim.set_recording(false);
        for (_, entry) in self.entries(range) {
            // Whatever went wrong was reported the first time.
            match &entry.input {
                Some(input) => drop(sim.apply(input.action.clone())),
                None => drop(sim.step()),
            }
        }
        sim.set_recording(true);
    }

    /// Adds the entry that has just made `sim` what it is. True if that completed a keyframe.
    pub fn push(&mut self, entry: Entry, sim: &Simulation) -> bool {
        let events_end = entry.events_end;
        self.inserts_since_keyframe += usize::from(entry.inserted_chunk().is_some());
        self.entries.push_back(entry);
        let last = &self.keyframes[self.keyframes.len() - 1];
        let work =
            events_end - last.events_end + self.end() - last.position + self.inserts_since_keyframe * INSERT_WORK;
        // A keyframe copies all that is in flight, which must not outweigh the events that it saves replaying.
        let is_worthwhile = work >= KEYFRAME_WORK && work * size_of::<Event>() >= sim.bytes_in_flight();
        if sim.tick() - last.sim.tick() < KEYFRAME_TICKS && !is_worthwhile {
            return false;
        }
        let (index, cost) = (self.keyframes.len() - 1, self.cost_of(last, sim.world()));
        self.keyframes[index].cost = cost;
        self.keyframes.push_back(Keyframe::new(sim, self.end(), events_end));
        self.inserts_since_keyframe = 0;
        true
    }

    /// What the last keyframe and its entries hold that `now` does not share.
    fn cost_of(&self, last: &Keyframe, now: &World) -> Cost {
        let entries = || self.entries(last.position..self.end()).map(|(_, entry)| entry);
        let unshared = || Some(last.sim.world()).filter(|then| !then.is_same(now)).into_iter().flat_map(World::chunks);
        let table = unshared().count() * 2 * size_of::<(ChunkPos, Arc<Chunk>)>();
        let own = size_of::<Keyframe>() + table + last.sim.bytes_in_flight();
        let mut cost = Cost { bytes: own + entries().map(Entry::bytes).sum::<usize>(), scenery: 0 };
        for (pos, chunk) in unshared().chain(entries().filter_map(Entry::inserted_chunk)) {
            let bytes = unshared_bytes(chunk, now.chunk(pos));
            cost.bytes += bytes;
            cost.scenery += if now.holds(pos) { 0 } else { bytes };
        }
        cost
    }

    pub fn cost(&self) -> Cost {
        self.keyframes.iter().fold(Cost::default(), |sum, Keyframe { cost, .. }| Cost {
            bytes: sum.bytes + cost.bytes,
            scenery: sum.scenery + cost.scenery,
        })
    }

    /// Where the tape would start without its oldest keyframe.
    pub fn second_keyframe(&self) -> Option<Position> {
        self.keyframes.get(1).map(|keyframe| keyframe.position)
    }

    pub fn forget_oldest(&mut self) {
        if let Some(position) = self.second_keyframe() {
            self.entries.drain(..position - self.start());
            self.keyframes.pop_front();
        }
    }

    pub fn truncate(&mut self, position: Position) {
        self.entries.truncate(position - self.start());
        self.keyframes.retain(|keyframe| keyframe.position <= position);
    }
}

fn unshared_bytes(old: &Arc<Chunk>, new: Option<&Arc<Chunk>>) -> usize {
    fn of_cells<T: Copy + PartialEq>(old: &Cells<T>, new: Option<&Cells<T>>) -> usize {
        let is_shared = new.is_some_and(|new| new.stamp() == old.stamp());
        if is_shared || old.dense().is_none() { 0 } else { CELL_COUNT * size_of::<T>() }
    }
    if new.is_some_and(|new| Arc::ptr_eq(old, new)) {
        return 0;
    }
    let sections = old.sections().map(|(y, section)| {
        let new = new.and_then(|new| new.section(y));
        let cells = of_cells(&section.blocks, new.map(|new| &new.blocks));
        size_of::<Section>() + cells + of_cells(&section.light, new.map(|new| &new.light))
    });
    size_of::<Chunk>() + sections.sum::<usize>()
}
