//! The last thing that the user set going, played again on a copy of the world, as it was or with one block changed.

use std::collections::BTreeSet;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::History;
use super::tape::Position;
use crate::block::prop::{EXTENDED, POWER, POWERED};
use crate::block::{Behaviour, Registry, StateId};
use crate::geom::{BlockBox, BlockPos, ChunkPos};
use crate::sim::hands::Act;
use crate::sim::{Action, Event, Outcome, Rule, Simulation, Ticking};

/// A replay ends after this many ticks, or once nothing has happened for [`QUIET_TICKS`], or after [`MOST_EVENTS`].
const MOST_TICKS: u64 = 400;
const QUIET_TICKS: u64 = 42;
const MOST_EVENTS: usize = 200_000;
/// How long a machine is given to take in a changed block before it is set going.
const SETTLING_TICKS: u64 = 20;

/// The last use of a lever, a button or a bus, or else the last edit, with all edits since.
pub struct Attempt {
    /// The world just before it.
    pub start: Simulation,
    /// Each with the number of ticks that had run since the start.
    edits: Vec<(u64, Action)>,
}

/// What came of an [`Attempt`].
pub struct Replay {
    pub end: Simulation,
    pub events: Vec<Event>,
    /// It ended because nothing more happened.
    pub has_settled: bool,
    /// Its ticks and events together, as a measure of what it cost.
    pub work: usize,
}

impl Attempt {
    /// Where on the tape the last attempt begins.
    pub fn position(history: &History) -> Position {
        let last_edit = || history.edits().next_back().map_or(history.first_position(), |edit| edit.position);
        Self::use_before(history, Position::MAX).unwrap_or_else(last_edit)
    }

    /// Where the last use before `position` begins. Levers that were flipped in one tick count together.
    pub fn use_before(history: &History, position: Position) -> Option<Position> {
        let mut earlier = history.edits().rev().skip_while(|edit| edit.position >= position || !is_use(edit.action));
        let last = earlier.next()?;
        let tick = last.tick;
        Some(earlier.take_while(|edit| edit.tick == tick && is_use(edit.action)).last().unwrap_or(last).position)
    }

    /// Only the chunks around `cells` tick in it.
    pub fn at(history: &History, position: Position, cells: &[BlockPos]) -> Self {
        let mut start = history.at(position);
        let own = cells.iter().map(|cell| ChunkPos::of(*cell)).unique();
        let chunks: BTreeSet<_> = own.flat_map(|chunk| chunk.square(1)).collect();
        let now = history.sim().world();
        let loaded_since = chunks.iter().filter(|pos| start.world().chunk(**pos).is_none());
        let inserts = loaded_since.filter_map(|pos| Some(Action::Insert(*pos, Arc::clone(now.chunk(*pos)?))));
        for action in inserts.collect_vec().into_iter().chain([Action::Ticking(Ticking::Only(Arc::new(chunks)))]) {
            let _ = start.apply(action);
        }
        let edits = history.edits().skip_while(|edit| edit.position < position);
        Self { edits: edits.map(|edit| (edit.tick - start.tick(), edit.action.clone())).collect(), start }
    }

    /// The machine as it is now built, but before it was set going.
    pub fn layout(&self) -> Simulation {
        let mut sim = self.start.clone();
        for (_, action) in self.edits.iter().filter(|(_, action)| !is_use(action)) {
            let _ = sim.apply(action.clone());
        }
        sim.take_events();
        sim
    }

    /// The world just before it, with one block changed and taken in.
    pub fn start_with(&self, pos: BlockPos, state: StateId) -> Simulation {
        let mut sim = self.start.clone();
        let _ = sim.apply(Action::Set { pos, state, nbt: None, strict: false });
        for _ in 0..SETTLING_TICKS {
            let _ = sim.step();
        }
        sim.take_events();
        sim
    }

    pub fn play(&self) -> Replay {
        play(self.start.clone(), &self.edits)
    }

    /// Plays it from a [start](Self::start_with) with another block at `pos`, which its own edits then leave alone.
    pub fn play_with(&self, start: Simulation, pos: BlockPos) -> Replay {
        let is_kept = |action: &Action| is_use(action) || action.reach() != Some(BlockBox::cell(pos));
        play(start, &self.edits.iter().filter(|(_, action)| is_kept(action)).cloned().collect_vec())
    }

    /// Flips its levers back, if flipping levers is all that it did.
    pub fn reverse(&self, end: Simulation) -> Option<Replay> {
        let is_lever = |&pos: &BlockPos| {
            end.world().block(pos).is_some_and(|state| end.registry()[state].block.behaviour == Behaviour::Lever)
        };
        let is_flip = |(_, action): &(u64, Action)| is_use(action) && clicked(action).iter().all(is_lever);
        (!self.edits.is_empty() && self.edits.iter().all(is_flip)).then(|| play(end, &self.edits))
    }
}

/// The cells that an action right-clicks, with an empty hand or not.
fn clicked(action: &Action) -> &[BlockPos] {
    match action {
        Action::Use(pos) => std::slice::from_ref(pos),
        Action::UseEach(cells) => cells,
        Action::Hands(Act::Use(click)) => std::slice::from_ref(&click.pos),
        _ => &[],
    }
}

fn is_use(action: &Action) -> bool {
    !clicked(action).is_empty()
}

fn play(mut sim: Simulation, edits: &[(u64, Action)]) -> Replay {
    let (mut edits, mut events) = (edits.iter().peekable(), Vec::new());
    let (mut tick, mut last_busy, mut skipped) = (0, 0, 0);
    while tick < MOST_TICKS && events.len() < MOST_EVENTS && (tick < last_busy + QUIET_TICKS || edits.peek().is_some())
    {
        // A person may wait for minutes between two flips of a lever.
        if let Some((due, _)) = edits.peek().filter(|_| tick >= last_busy + QUIET_TICKS) {
            skipped = due.saturating_sub(tick);
        }
        // Whatever went wrong was reported the first time.
        while let Some((_, action)) = edits.next_if(|(due, _)| *due <= tick + skipped) {
            last_busy = tick;
            let _ = sim.apply(action.clone());
        }
        let _ = sim.step();
        let new = sim.take_events();
        tick += 1;
        last_busy = if new.is_empty() { last_busy } else { tick };
        events.extend(new);
    }
    Replay { end: sim, has_settled: tick >= last_busy + QUIET_TICKS, work: events.len() + tick as usize, events }
}

/// Whether the event is something that happened to the cell, rather than an edit or a refusal.
pub fn is_happening(event: &Event) -> bool {
    event.outcome != Outcome::Refused && !event.reason.rule.is_edit()
}

impl Replay {
    /// The first thing that happened to the cell.
    pub fn first_at(&self, pos: BlockPos) -> Option<&Event> {
        self.events.iter().find(|event| event.pos == pos && is_happening(event))
    }

    /// The first event in which the block in each cell acted of itself, as against being moved.
    pub fn fired(&self) -> FxHashMap<BlockPos, &Event> {
        let registry = self.end.registry();
        self.events.iter().rev().filter(|event| is_firing(event, registry)).map(|event| (event.pos, event)).collect()
    }
}

fn is_firing(event: &Event, registry: &Registry) -> bool {
    match event.outcome {
        Outcome::Changed { from, to } => {
            let (from, to) = (&registry[from], &registry[to]);
            let is_own = from.block.default_state == to.block.default_state && !is_reshaping(event, registry);
            // Placing a lever or a piece of dust that is off sends no signal.
            let is_off = to.try_value(POWERED) == Some(false) || to.try_value(POWER) == Some(0);
            is_own || from.value(EXTENDED) || (event.reason.rule.is_edit() && !(from.is_air() && is_off))
        }
        Outcome::Noted => true,
        Outcome::Refused => event.reason.rule == Rule::NOT_SIMULATED,
    }
}

/// Whether dust only changed its shape.
fn is_reshaping(event: &Event, registry: &Registry) -> bool {
    super::chain::dust_power(event, registry).is_some_and(|(from, to)| from == to)
}
