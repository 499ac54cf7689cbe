//! The tiles in memory, what each still lacks, and which to work on next.

use std::cmp::Reverse;
use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::IVec2;
use itertools::Itertools;
use lru::LruCache;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::corner;
use super::reader::{Step, StepResult};
use crate::geom::ChunkPos;
use crate::world::summary::{Column, RegionPos, Tile, TileKey, TopView};

/// The most memory that tiles take. A view of 4,096 blocks needs about a third of it.
const BUDGET: usize = 96 << 20;

/// A tile goes once this much has been added since it was last asked for. Memory then follows the views that are open,
/// and not the distance walked.
const STALE_AFTER: usize = 20 << 20;

/// What keeping any entry costs, however empty.
const ENTRY_WEIGHT: usize = 256;

/// A wish this much older than the newest is for something that has left the view.
const PATIENCE: Duration = Duration::from_millis(400);

/// Edits show up to this level, beyond which a column stands for thousands of chunks.
const MAX_PATCHED_LEVEL: u8 = 8;

type Slot = (TopView, TileKey);

#[derive(Default)]
struct Entry {
    tile: Option<Arc<Tile>>,
    /// What has yet to be read into it, the most wanted last.
    steps_left: Vec<Step>,
    /// The atlas's `added` when it was last asked for or written.
    used: usize,
}

impl Entry {
    fn weight(&self) -> usize {
        ENTRY_WEIGHT + self.tile.as_ref().map_or(0, |tile| tile.weight())
    }
}

pub enum Job {
    Read(Read),
    Patch { chunks: Vec<ChunkPos>, top_views: Vec<TopView> },
}

#[derive(Clone, Copy)]
pub struct Read {
    pub top_view: TopView,
    pub key: TileKey,
    pub step: Step,
    epoch: u64,
}

pub struct Atlas {
    entries: LruCache<Slot, Entry, FxBuildHasher>,
    weight: usize,
    /// The weight of all that has ever been added.
    added: usize,
    /// When each incomplete tile was last asked for.
    wishes: FxHashMap<Slot, Instant>,
    reading: FxHashSet<(TopView, Step)>,
    /// Counts the times that the source has changed.
    epoch: u64,
    /// Edited chunks whose tiles may be behind.
    pub touched: FxHashSet<ChunkPos>,
    pub is_patching: bool,
    pub workers: usize,
}

impl Default for Atlas {
    fn default() -> Self {
        Self {
            entries: LruCache::unbounded_with_hasher(FxBuildHasher),
            weight: 0,
            added: 0,
            wishes: FxHashMap::default(),
            reading: FxHashSet::default(),
            epoch: 0,
            touched: FxHashSet::default(),
            is_patching: false,
            workers: 0,
        }
    }
}

impl Atlas {
    pub fn ask(
        &mut self,
        top_view: TopView,
        key: TileKey,
        near: IVec2,
        steps: impl FnOnce() -> Vec<Step>,
    ) -> Option<Arc<Tile>> {
        let slot = (top_view, key);
        if !self.entries.contains(&slot) {
            let mut steps_left = steps();
            steps_left.sort_by_key(|step| Reverse(step.distance_squared(near)));
            let tile = steps_left.is_empty().then(|| Arc::new(Tile::empty(key)));
            self.change(slot, |entry| *entry = Entry { tile, steps_left, used: 0 });
        }
        let entry = self.use_entry(slot)?;
        let (tile, is_complete) = (entry.tile.clone(), entry.steps_left.is_empty());
        if !is_complete {
            self.wishes.insert(slot, Instant::now());
        }
        tile
    }

    fn use_entry(&mut self, slot: Slot) -> Option<&Entry> {
        let entry = self.entries.get_mut(&slot)?;
        entry.used = self.added;
        Some(entry)
    }

    pub fn peek(&self, top_view: TopView, key: TileKey) -> Option<Arc<Tile>> {
        self.entries.peek(&(top_view, key))?.tile.clone()
    }

    pub fn complete(&mut self, top_view: TopView, key: TileKey) -> Option<Arc<Tile>> {
        self.use_entry((top_view, key)).filter(|entry| entry.steps_left.is_empty())?.tile.clone()
    }

    /// Keeps a complete tile.
    pub fn put(&mut self, top_view: TopView, tile: Arc<Tile>) {
        self.change((top_view, tile.key()), |entry| {
            *entry = Entry { tile: Some(tile), steps_left: Vec::new(), used: 0 }
        });
    }

    pub fn has_work(&self) -> bool {
        !self.wishes.is_empty() || !self.touched.is_empty()
    }

    /// Edits come first, then maps, which are small and looked at closely, then far terrain.
    pub fn next_job_or_retire(&mut self) -> Option<Job> {
        if !self.touched.is_empty() && !self.is_patching {
            self.is_patching = true;
            let top_views = self.entries.iter().map(|((top_view, _), _)| *top_view).unique().collect();
            return Some(Job::Patch { chunks: self.touched.drain().collect(), top_views });
        }
        let newest = self.wishes.values().copied().max();
        self.wishes.retain(|slot, asked| {
            Some(*asked + PATIENCE) >= newest
                && self.entries.peek(slot).is_some_and(|entry| !entry.steps_left.is_empty())
        });
        let reads = self.wishes.iter().filter_map(|(&(top_view, key), &asked)| {
            let steps_left = &self.entries.peek(&(top_view, key))?.steps_left;
            let step = *steps_left.iter().rfind(|&&step| !self.reading.contains(&(top_view, step)))?;
            Some(((top_view == TopView::LANDSCAPE, asked), Read { top_view, key, step, epoch: self.epoch }))
        });
        let Some((_, read)) = reads.min_by_key(|(order, _)| *order) else {
            self.workers -= 1;
            return None;
        };
        self.reading.insert((read.top_view, read.step));
        Some(Job::Read(read))
    }

    pub fn publish(&mut self, read: Read, result: StepResult) {
        self.reading.remove(&(read.top_view, read.step));
        // What was read while the source changed is shown, but must be read again.
        let is_stale = read.epoch != self.epoch;
        match result {
            StepResult::Tiles { tiles, .. } => {
                for tile in tiles {
                    let steps_left = Vec::from_iter(is_stale.then_some(read.step));
                    self.change((read.top_view, tile.key()), |entry| {
                        let same = entry.tile.take().filter(|old| **old == tile);
                        *entry = Entry { tile: same.or_else(|| Some(Arc::new(tile))), steps_left, used: 0 };
                    });
                }
            }
            StepResult::Chunks { region, summary } if self.entries.contains(&(read.top_view, read.key)) => {
                self.change((read.top_view, read.key), |entry| {
                    let tile = Arc::make_mut(entry.tile.get_or_insert_with(|| Arc::new(Tile::empty(read.key))));
                    tile.clear_region(region);
                    summary.iter().for_each(|(pos, chunk)| tile.set_chunk(*pos, chunk));
                    entry.steps_left.retain(|step| is_stale || *step != read.step);
                });
            }
            StepResult::Chunks { .. } => {}
        }
    }

    /// Has the regions read again when their tiles are next asked for.
    pub fn reopen(&mut self, regions: &[RegionPos]) {
        self.epoch += 1;
        for ((_, key), entry) in &mut self.entries {
            let (first, last) = (key.origin() >> 9u8, key.last() >> 9u8);
            for step in regions.iter().filter(|region| region.clamp(first, last) == **region).copied().map(Step::Region)
            {
                entry.steps_left.retain(|left| *left != step);
                entry.steps_left.push(step);
            }
        }
    }

    /// Whether any tile at hand shows this chunk.
    pub fn shows(&self, top_view: TopView, pos: ChunkPos) -> bool {
        keys_over(pos).any(|key| self.peek(top_view, key).is_some())
    }

    /// Lays a chunk's columns over the tiles at hand, and returns whether any changed.
    pub fn patch(&mut self, top_view: TopView, pos: ChunkPos, columns: &[Column; 256]) -> bool {
        let patch = |&key: &TileKey| {
            let Some(old) = self.peek(top_view, key) else { return false };
            let mut tile = Tile::clone(&old);
            tile.set_columns(pos, columns);
            let differs = tile != *old;
            if differs {
                self.change((top_view, key), |entry| entry.tile = Some(Arc::new(tile)));
            }
            differs
        };
        keys_over(pos).filter(patch).count() > 0
    }

    /// Every entry is written through this, which keeps the whole within its budget.
    fn change(&mut self, slot: Slot, write: impl FnOnce(&mut Entry)) {
        let mut entry = self.entries.pop(&slot).inspect(|entry| self.weight -= entry.weight()).unwrap_or_default();
        let before = entry.weight();
        write(&mut entry);
        self.added += entry.weight().saturating_sub(before);
        entry.used = self.added;
        self.weight += entry.weight();
        self.entries.put(slot, entry);
        while self
            .entries
            .peek_lru()
            .is_some_and(|(_, oldest)| self.weight > BUDGET || self.added - oldest.used > STALE_AFTER)
            && let Some((_, oldest)) = self.entries.pop_lru()
        {
            self.weight -= oldest.weight();
        }
    }
}

fn keys_over(pos: ChunkPos) -> impl Iterator<Item = TileKey> {
    (0..=MAX_PATCHED_LEVEL).map(move |level| TileKey::containing(level, corner(pos)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_walk_keeps_what_is_in_view_and_lets_the_rest_go() {
        let (mut atlas, home) = (Atlas::default(), TileKey { level: 0, x: -1, z: 0 });
        let column = Column { top: crate::block::StateId(1), ..Column::default() };
        let tile = |key| Arc::new(Tile::from_fn(key, |place| Column { y: (place.x & 63) as _, ..column }));
        let each = tile(home).weight();
        atlas.put(TopView::LANDSCAPE, tile(home));
        for x in 0..(2 * STALE_AFTER / each) as i32 {
            atlas.put(TopView::LANDSCAPE, tile(TileKey { x, ..home }));
            assert!(atlas.complete(TopView::LANDSCAPE, home).is_some());
        }
        assert!((STALE_AFTER / 2..STALE_AFTER * 11 / 10).contains(&atlas.weight));
    }
}
