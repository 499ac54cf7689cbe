//! A second copy of a machine that is given every edit and tick of the first, until the two part.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use itertools::Itertools;

use super::History;
use crate::block::{Registry, StateId};
use crate::debug::chain::Chain;
use crate::debug::circuit::steps;
use crate::debug::parting::{Difference, Effect, Parting};
use crate::debug::tape::{Entry, Input, Position, Tape};
use crate::debug::{EventLog, Stop};
use crate::geom::{BlockPos, ChunkPos};
use crate::sim::{Action, Event, Outcome, Simulation};
use crate::world::{Chunk, cell_offset};

/// No more differences than this are listed.
const MOST_DIFFERENCES: usize = 1000;
/// The replays that find out which difference matters end after this many ticks and events, which take about a second.
const MOST_WORK: usize = 2_000_000;

/// Gives a chunk of the other copy, if it has one there.
pub type ChunkLoader = Arc<dyn Fn(ChunkPos) -> Option<Arc<Chunk>> + Send + Sync>;

/// The other copy. Its tape has one entry for each of the history's, so a position means the same moment in both.
#[derive(Clone)]
pub(super) struct Twin {
    name: Arc<str>,
    sim: Simulation,
    tape: Tape,
    log: EventLog,
    load: ChunkLoader,
    /// Each chunk as this copy and the other first had it, where they may differ.
    originals: Arc<BTreeMap<ChunkPos, [Option<Arc<Chunk>>; 2]>>,
    /// The chunks that it has written. It has no file to keep them in, so they stay in memory.
    written: BTreeSet<ChunkPos>,
    /// Once they have parted, its tape ends there.
    parting: Option<Arc<Parting>>,
}

impl History {
    /// From now on, runs `other` beside this world, and stops when a cell that was the same in both comes to differ.
    pub fn run_beside(&mut self, name: &str, mut other: Simulation, load: ChunkLoader) {
        self.branch();
        let chunks = self.latest.world().chunks().chain(other.world().chunks()).map(|(pos, _)| pos).sorted().dedup();
        let missing = chunks.clone().filter(|pos| !other.world().holds(*pos)).collect_vec();
        let inserts = missing.into_iter().filter_map(|pos| Some(Action::Insert(pos, load(pos)?)));
        for action in inserts.chain([Action::Ticking(self.latest.ticking().clone())]) {
            let _ = other.apply(action);
        }
        other.take_events();
        let pair = |pos| [&self.latest, &other].map(|sim| sim.world().chunk(pos).cloned());
        self.twin = Some(Box::new(Twin {
            name: name.into(),
            originals: Arc::new(chunks.map(|pos| (pos, pair(pos))).collect()),
            written: other.take_dirty_chunks().into_iter().collect(),
            tape: Tape::new(&other, self.tape.end(), 0),
            sim: other,
            log: EventLog::default(),
            load,
            parting: None,
        }));
    }

    /// Where this world and the one beside it parted, if they have.
    pub fn parting(&self) -> Option<&Arc<Parting>> {
        self.twin.as_ref()?.parting.as_ref()
    }

    /// Gives the other copy the entry that was just recorded, which made `events` happen here.
    pub(super) fn lead_twin(&mut self, events: &[Event]) {
        let Some(mut twin) = self.twin.take_if(|twin| twin.parting.is_none()) else { return };
        let (_, entry) = self.tape.entries(twin.tape.end()..self.tape.end()).next().expect("one was just recorded");
        let its_events = twin.follow(entry.input.as_ref().map(|input| &input.action));
        // In the order in which they were written, whichever copy wrote them.
        let written = events.iter().interleave(&its_events).filter(|event| event.outcome != Outcome::Refused);
        let cells = written.map(|event| event.pos).unique();
        let parted = cells.filter(|&pos| !is_same([&self.latest, &twin.sim], pos) && twin.was_same(pos)).collect_vec();
        if !parted.is_empty() {
            let parting = Arc::new(self.explain_parting(&twin, &parted));
            (twin.parting, self.stop) = (Some(Arc::clone(&parting)), Some(Stop::Parted(parting)));
        }
        self.twin = Some(twin);
    }

    fn explain_parting(&self, twin: &Twin, parted: &[BlockPos]) -> Parting {
        let (pos, registry) = (parted[0], self.latest.registry());
        let chains = [&self.log, &twin.log].map(|log| {
            let recent = log
                .iter()
                .rev()
                .take_while(|event| event.tick + 1 >= log.iter().next_back().map_or(0, |last| last.tick));
            let last = recent.take(1 << 16).find(|event| event.pos == pos);
            Chain::of(last, log, registry).links
        });
        let path = chains.iter().flat_map(|chain| chain.iter().take(8)).map(|link| link.pos).chain([pos]).collect_vec();
        let (mut differences, count) = twin.differences(pos, registry);
        let nearness = |cell: BlockPos| (path.iter().map(|other| steps(cell - *other)).min(), steps(cell - pos));
        differences.sort_by_cached_key(|found| (found.is_cosmetic, found.follows_power, nearness(found.pos)));
        let start = self.tape.start().max(twin.tape.start());
        let events = self.log.end() - self.tape.events_end(start) + twin.log.end() - twin.tape.events_end(start);
        let work = events + 2 * (self.tape.end() - start) * (1 + self.latest.world().chunks().len() / 16) + 400;
        for difference in differences.iter_mut().take(MOST_WORK / work) {
            difference.effect = self.effect_of(twin, difference.pos, parted, start);
        }
        differences.sort_by_key(|found| (found.effect < Effect::Some, found.follows_power, Reverse(found.effect)));
        let [this, other] = [&self.latest, &twin.sim].map(|sim| sim.world().block(pos).unwrap_or_default());
        let [causes, other_causes] = chains;
        Parting {
            tick: self.latest.tick(),
            other_name: Arc::clone(&twin.name),
            first: Difference::new(pos, [this, other], registry),
            cells_parted: parted.len(),
            left_out: count - differences.len(),
            differences,
            causes,
            other_causes,
        }
    }

    /// Plays each copy again with the other's block in `cell`, to see what that does to the cells that parted.
    fn effect_of(&self, twin: &Twin, cell: BlockPos, parted: &[BlockPos], start: Position) -> Effect {
        let Some([this, other]) = twin.originals.get(&ChunkPos::of(cell)) else { return Effect::Untried };
        let replay = |tape: &Tape, model: &Option<Arc<Chunk>>| {
            let state = model.as_ref().map_or(StateId::AIR, |chunk| chunk.block(cell));
            let nbt = model.as_ref().and_then(|chunk| chunk.block_entity(cell).cloned());
            let (mut sim, mut position) = (tape.simulation_at(start), start);
            while position < tape.end() && sim.world().chunk(ChunkPos::of(cell)).is_none() {
                tape.replay(&mut sim, position..position + 1);
                position += 1;
            }
            let _ = sim.apply(Action::Set { pos: cell, state, nbt, strict: true });
            tape.replay(&mut sim, position..tape.end());
            sim
        };
        let agree = |one: &Simulation, other: &Simulation| parted.iter().all(|pos| is_same([one, other], *pos));
        let [mended, broken] = [replay(&self.tape, other), replay(&twin.tape, this)];
        if agree(&mended, &twin.sim) || agree(&broken, &self.latest) {
            Effect::All
        } else if agree(&mended, &self.latest) && agree(&broken, &twin.sim) {
            Effect::None
        } else {
            Effect::Some
        }
    }

    /// Takes the other copy back to `position`, which is about to become the end of the history.
    pub(super) fn truncate_twin(&mut self, position: Position) {
        // Before its start there is nothing to compare with.
        self.twin.take_if(|twin| position < twin.tape.start());
        if let Some(twin) = self.twin.as_mut().filter(|twin| position < twin.tape.end()) {
            (twin.sim, twin.parting) = (twin.tape.simulation_at(position), None);
            twin.log.show_until(twin.tape.events_end(position));
            twin.log.drop_future();
            twin.tape.truncate(position);
        }
    }

    /// Lets the other copy forget what this history has forgotten.
    pub(super) fn trim_twin(&mut self) {
        let Some(twin) = &mut self.twin else { return };
        while let Some(second) = twin.tape.second_keyframe().filter(|second| *second <= self.tape.start()) {
            twin.tape.forget_oldest();
            twin.log.forget_before(twin.tape.events_end(second));
        }
    }
}

fn is_same(sims: [&Simulation; 2], pos: BlockPos) -> bool {
    is_same_in(sims.map(|sim| sim.world().chunk(ChunkPos::of(pos))), pos)
}

fn is_same_in(chunks: [Option<&Arc<Chunk>>; 2], pos: BlockPos) -> bool {
    let [one, other] =
        chunks.map(|chunk| chunk.map_or((StateId::AIR, None), |chunk| (chunk.block(pos), chunk.block_entity(pos))));
    one == other
}

impl Twin {
    /// Runs a step, or the action. A chunk that is loaded is its own.
    fn follow(&mut self, action: Option<&Action>) -> Vec<Event> {
        let nothing = Action::Ticking(self.sim.ticking().clone());
        let own = action.map(|action| match action {
            Action::Insert(pos, _) | Action::Drop(pos) if self.written.contains(pos) => nothing,
            Action::Insert(pos, chunk) => {
                let own = (self.load)(*pos);
                Arc::make_mut(&mut self.originals).insert(*pos, [Some(Arc::clone(chunk)), own.clone()]);
                own.map_or(nothing, |own| Action::Insert(*pos, own))
            }
            Action::Drop(pos) => {
                Arc::make_mut(&mut self.originals).remove(pos);
                action.clone()
            }
            _ => action.clone(),
        });
        // What is refused there shows as a cell that differs.
        match &own {
            Some(action) => drop(self.sim.apply(action.clone())),
            None => drop(self.sim.step()),
        }
        let events = self.sim.take_events();
        self.written.extend(self.sim.take_dirty_chunks());
        self.log.extend(&events);
        self.log.show_until(self.log.end());
        let input = own.map(|action| Box::new(Input { action, label: None, can_undo: false }));
        self.tape.push(Entry { input, tick: self.sim.tick(), events_end: self.log.end() }, &self.sim);
        events
    }

    fn was_same(&self, pos: BlockPos) -> bool {
        self.originals.get(&ChunkPos::of(pos)).is_none_or(|pair| is_same_in(pair.each_ref().map(Option::as_ref), pos))
    }

    /// The cells that differed from the start, those nearest to `centre` if there are too many, and how many there are.
    fn differences(&self, centre: BlockPos, registry: &Registry) -> (Vec<Difference>, usize) {
        let cells = self.originals.iter().flat_map(|(pos, pair)| differing_cells(*pos, pair));
        let mut count = 0;
        let nearest = cells
            .inspect(|_| count += 1)
            .k_smallest_by_key(MOST_DIFFERENCES, |cell| (steps(*cell - centre), cell.to_array()));
        let states = |cell: BlockPos| {
            self.originals[&ChunkPos::of(cell)]
                .each_ref()
                .map(|chunk| chunk.as_ref().map_or(StateId::AIR, |chunk| chunk.block(cell)))
        };
        (nearest.map(|cell| Difference::new(cell, states(cell), registry)).collect(), count)
    }
}

fn differing_cells(pos: ChunkPos, pair: &[Option<Arc<Chunk>>; 2]) -> Vec<BlockPos> {
    let mut cells = Vec::new();
    for y in pair.iter().flatten().flat_map(|chunk| chunk.section_range()).sorted().dedup() {
        let blocks = pair.each_ref().map(|chunk| Some(&chunk.as_ref()?.section(y)?.blocks));
        if blocks[0] != blocks[1] {
            let [one, other] = blocks.map(|blocks| blocks.map_or([StateId::AIR; _], crate::world::Cells::to_array));
            let indices = one.iter().zip(&other).positions(|(one, other)| one != other);
            cells.extend(indices.map(|index| pos.section(y).origin() + cell_offset(index)));
        }
    }
    let chunks = pair.each_ref().map(Option::as_ref);
    let has_one_block =
        |cell| chunks.iter().map(|chunk| chunk.map_or(StateId::AIR, |chunk| chunk.block(cell))).all_equal();
    let with_data = pair.iter().flatten().flat_map(|chunk| chunk.block_entities(pos)).map(|(cell, _)| cell).unique();
    cells.extend(with_data.filter(|&cell| has_one_block(cell) && !is_same_in(chunks, cell)));
    cells
}
