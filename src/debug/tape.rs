//! Keyframes and the inputs between them: all that it takes to make any recorded moment again.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use crate::geom::ChunkPos;
use crate::sim::{Action, Event, Simulation};
use crate::task;
use crate::world::{Cells, Chunk, Section, World};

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

#[derive(Clone)]
pub struct Entry {
    /// `None` is a step.
    pub input: Option<Box<Input>>,
    /// The tick, and the end of the event log, once it has run.
    pub tick: u64,
    pub events_end: usize,
}

#[derive(Clone)]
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
                Action::Paste(paste) | Action::Restore(paste) => paste.cells.bytes(),
                _ => 0,
            };
            size_of::<Input>() + cells + input.label.as_ref().map_or(0, |label| label.text.len())
        });
        size_of::<Self>() + held
    }
}

/// A keyframe, and the entries from there to the next.
#[derive(Clone)]
struct Segment {
    position: Position,
    events_end: usize,
    keyframe: Arc<Simulation>,
    entries: Vec<Entry>,
    inserts: usize,
    /// What dropping it would free. Complete once the next keyframe is taken.
    cost: Cost,
}

impl Segment {
    fn new(sim: &Simulation, position: Position, events_end: usize) -> Arc<Self> {
        let cost = Cost { bytes: sim.bytes_in_flight(), scenery: 0 };
        Arc::new(Self { position, events_end, keyframe: Arc::new(sim.clone()), entries: Vec::new(), inserts: 0, cost })
    }

    fn end(&self) -> Position {
        self.position + self.entries.len()
    }

    /// What it holds that `now` does not share.
    fn cost_beside(&self, now: &World) -> Cost {
        let unshared =
            || Some(self.keyframe.world()).filter(|then| !then.is_same(now)).into_iter().flat_map(World::chunks);
        let table = unshared().count() * 2 * size_of::<(ChunkPos, Arc<Chunk>)>();
        let own = size_of::<Self>() + size_of::<Simulation>() + table + self.keyframe.bytes_in_flight();
        let mut cost = Cost { bytes: own + self.entries.iter().map(Entry::bytes).sum::<usize>(), scenery: 0 };
        for (pos, chunk) in unshared().chain(self.entries.iter().filter_map(Entry::inserted_chunk)) {
            let bytes = unshared_bytes(chunk, now.chunk(pos));
            cost.bytes += bytes;
            cost.scenery += if now.holds(pos) { 0 } else { bytes };
        }
        cost
    }
}

#[derive(Clone, Copy, Default)]
pub struct Cost {
    pub bytes: usize,
    /// The part of `bytes` that is chunks left behind by a travelling viewer.
    pub scenery: usize,
}

/// A clone shares all that is recorded.
#[derive(Clone)]
pub struct Tape {
    /// Never empty.
    segments: VecDeque<Arc<Segment>>,
}

impl Tape {
    pub fn new(sim: &Simulation, position: Position, events_end: usize) -> Self {
        Self { segments: [Segment::new(sim, position, events_end)].into() }
    }

    fn last(&self) -> &Segment {
        &self.segments[self.segments.len() - 1]
    }

    fn last_mut(&mut self) -> &mut Segment {
        Arc::make_mut(self.segments.back_mut().expect("there is always a segment"))
    }

    /// The index of the last segment that starts at or before `position`.
    fn index_of(&self, position: Position) -> usize {
        self.segments.partition_point(|segment| segment.position <= position).saturating_sub(1)
    }

    pub fn start(&self) -> Position {
        self.segments[0].position
    }

    pub fn end(&self) -> Position {
        self.last().end()
    }

    pub fn first_tick(&self) -> u64 {
        self.segments[0].keyframe.tick()
    }

    pub fn entries(&self, range: Range<Position>) -> impl DoubleEndedIterator<Item = (Position, &Entry)> {
        self.segments.range(self.index_of(range.start)..=self.index_of(range.end)).flat_map(move |segment| {
            let within = range.start.max(segment.position)..range.end.min(segment.end());
            within.map(|position| (position, &segment.entries[position - segment.position]))
        })
    }

    pub fn input_mut(&mut self, position: Position) -> Option<&mut Input> {
        let index = self.index_of(position);
        let segment = Arc::make_mut(&mut self.segments[index]);
        segment.entries.get_mut(position.checked_sub(segment.position)?)?.input.as_deref_mut()
    }

    /// The last moment of `tick`: after its step and the inputs that followed.
    pub fn end_of_tick(&self, tick: u64) -> Position {
        let segment =
            &self.segments[self.segments.partition_point(|segment| segment.keyframe.tick() <= tick).saturating_sub(1)];
        segment.position + segment.entries.partition_point(|entry| entry.tick <= tick)
    }

    /// The end of the event log at `position`.
    pub fn events_end(&self, position: Position) -> usize {
        let segment = &self.segments[self.index_of(position)];
        (position - segment.position)
            .checked_sub(1)
            .map_or(segment.events_end, |before| segment.entries[before].events_end)
    }

    /// The last keyframe at or before `position`.
    pub fn keyframe_before(&self, position: Position) -> Position {
        self.segments[self.index_of(position)].position
    }

    pub fn simulation_at(&self, position: Position) -> Simulation {
        let segment = &self.segments[self.index_of(position)];
        let mut sim = Simulation::clone(&segment.keyframe);
        self.replay(&mut sim, segment.position..position);
        sim
    }

    pub fn replay(&self, sim: &mut Simulation, range: Range<Position>) {
        sim.set_recording(false);
        for (_, entry) in self.entries(range).take_while(|_| task::check_time().is_ok()) {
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
        let (events_end, last) = (entry.events_end, self.last_mut());
        last.inserts += usize::from(entry.inserted_chunk().is_some());
        last.entries.push(entry);
        let work = events_end - last.events_end + last.entries.len() + last.inserts * INSERT_WORK;
        // A keyframe copies all that is in flight, which must not outweigh the events that it saves replaying.
        let is_worthwhile = work >= KEYFRAME_WORK && work * size_of::<Event>() >= sim.bytes_in_flight();
        (sim.tick() - last.keyframe.tick() >= KEYFRAME_TICKS || is_worthwhile) && self.take_keyframe(sim)
    }

    /// Makes `sim`, which is the end of the tape, a keyframe. False if it was one already.
    pub fn take_keyframe(&mut self, sim: &Simulation) -> bool {
        let Some(events_end) = self.last().entries.last().map(|entry| entry.events_end) else { return false };
        self.last_mut().cost = self.last().cost_beside(sim.world());
        self.segments.push_back(Segment::new(sim, self.end(), events_end));
        true
    }

    pub fn cost(&self) -> Cost {
        self.segments.iter().fold(Cost::default(), |sum, segment| Cost {
            bytes: sum.bytes + segment.cost.bytes,
            scenery: sum.scenery + segment.cost.scenery,
        })
    }

    /// Where the tape would start without its oldest keyframe.
    pub fn second_keyframe(&self) -> Option<Position> {
        self.segments.get(1).map(|segment| segment.position)
    }

    pub fn forget_oldest(&mut self) {
        if self.segments.len() > 1 {
            self.segments.pop_front();
        }
    }

    pub fn truncate(&mut self, position: Position) {
        self.segments.truncate(self.index_of(position) + 1);
        let last = self.last_mut();
        last.entries.truncate(position - last.position);
    }
}

fn unshared_bytes(old: &Arc<Chunk>, new: Option<&Arc<Chunk>>) -> usize {
    fn of_cells<T: Copy + PartialEq>(old: &Cells<T>, new: Option<&Cells<T>>) -> usize {
        let is_shared = new.is_some_and(|new| new.stamp() == old.stamp());
        if is_shared { 0 } else { old.bytes() }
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
