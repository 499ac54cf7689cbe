//! Random ticks. Only sections that hold a block which reacts to them are rolled, and a miss reads one bit.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::game_rules::FASTEST_RANDOM_TICKS;
use super::rulebook::StateFlags;
use super::{Chance, Simulation};
use crate::geom::{BlockPos, ChunkPos};
use crate::world::{CELL_COUNT, cell_index, cell_offset};

/// One bit for each cell of a section.
type Bits = [u64; CELL_COUNT / 64];

/// The sections of a chunk that have any candidate, by height.
type Sections = Vec<(i32, Bits)>;

/// The cells of the ticking chunks that a random tick can change.
#[derive(Clone, Debug, Default)]
pub(super) struct Candidates {
    chunks: Arc<BTreeMap<ChunkPos, Arc<Sections>>>,
    /// Whether a chunk may have started or stopped ticking since the last survey.
    pub is_stale: bool,
}

impl Candidates {
    pub fn mark(&mut self, pos: BlockPos, is_candidate: bool) {
        let Some(sections) = Arc::make_mut(&mut self.chunks).get_mut(&ChunkPos::of(pos)) else {
            self.is_stale = true;
            return;
        };
        set_bit(Arc::make_mut(sections), pos, is_candidate);
    }

    pub fn forget(&mut self, chunk: ChunkPos) {
        if self.chunks.contains_key(&chunk) {
            Arc::make_mut(&mut self.chunks).remove(&chunk);
        }
        self.is_stale = true;
    }
}

fn set_bit(sections: &mut Sections, pos: BlockPos, value: bool) {
    let index = sections.binary_search_by_key(&(pos.y >> 4), |(y, _)| *y).unwrap_or_else(|index| {
        sections.insert(index, (pos.y >> 4, [0; _]));
        index
    });
    let (bits, cell) = (&mut sections[index].1, cell_index(pos));
    bits[cell / 64] = bits[cell / 64] & !(1 << (cell % 64)) | u64::from(value) << (cell % 64);
    if !value && bits.iter().all(|&word| word == 0) {
        sections.remove(index);
    }
}

impl Simulation {
    pub(super) fn run_random_ticks(&mut self) {
        self.survey();
        let speed = self.rules.random_tick_speed.min(FASTEST_RANDOM_TICKS);
        if speed == 0 {
            return;
        }
        let dice = Chance::new(self.seed, self.tick, "random tick");
        let mut hits = Vec::new();
        for (chunk, sections) in self.random.chunks.iter() {
            for (y, bits) in sections.iter() {
                let origin = chunk.section(*y).origin();
                let mut chance = dice.at(origin);
                let rolls = (0..speed).map(|_| chance.below(CELL_COUNT as u32) as usize);
                let found = rolls.filter(|cell| bits[cell / 64] >> (cell % 64) & 1 == 1);
                hits.extend(found.map(|cell| origin + cell_offset(cell)));
            }
        }
        let mut counts = FxHashMap::<BlockPos, u64>::default();
        for pos in hits {
            let earlier = *counts.entry(pos).and_modify(|count| *count += 1).or_default();
            self.repeating(earlier, |sim| sim.call(pos, sim.get(pos), |hooks| hooks.random_tick));
        }
    }

    /// Reads the chunks that have started ticking, and forgets those that have stopped.
    fn survey(&mut self) {
        if !std::mem::take(&mut self.random.is_stale) {
            return;
        }
        let known = std::mem::take(&mut self.random.chunks);
        let chunks = self.ticking_chunks().into_iter().map(|chunk| {
            let sections = known.get(&chunk).cloned();
            (chunk, sections.unwrap_or_else(|| Arc::new(self.survey_chunk(chunk))))
        });
        self.random.chunks = Arc::new(chunks.collect());
    }

    /// Finds a chunk's candidates, and wakes its block entities.
    fn survey_chunk(&mut self, pos: ChunkPos) -> Sections {
        let mut sections = Sections::new();
        let Some(chunk) = self.world.chunk(pos).cloned() else { return sections };
        for (y, section) in chunk.sections() {
            let mut start = 0;
            for (state, length) in section.blocks.runs() {
                let cells = start..start + length;
                start = cells.end;
                let cells = cells.map(|cell| pos.section(y).origin() + cell_offset(cell));
                let info = self.info(state);
                if info.is(StateFlags::RANDOM_TICKS) {
                    cells.clone().for_each(|cell| set_bit(&mut sections, cell, true));
                }
                if info.is(StateFlags::BLOCK_ENTITY_TICKS) {
                    cells.for_each(|cell| self.tickers.wake(cell));
                }
            }
        }
        sections
    }
}
