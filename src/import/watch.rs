//! Notices which chunks a running server has saved.
//!
//! It polls, which also works on network mounts and in containers, where change notifications do not arrive.

use std::collections::VecDeque;

use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::bedrock::Seen;
use super::region::{FileStore, Header};
use super::store::Store;
use crate::geom::ChunkPos;
use crate::world::summary::{RegionPos, region_of, slots};

/// How many files a poll looks at besides those that chunks were loaded from. The others wait their turn.
const POLL_BUDGET: usize = 4096;

#[derive(Default)]
pub struct Watch {
    /// The version of each region as it was first read, or last reported.
    versions: FxHashMap<RegionPos, u64>,
    /// The headers of the regions that chunks were loaded from, to tell which of their chunks changed.
    headers: FxHashMap<RegionPos, Header>,
    /// Chunks that could not be read. One may have been half written, so any change to its file earns it another try.
    failed: FxHashSet<ChunkPos>,
    /// The regions still to be looked at in this round.
    round: VecDeque<RegionPos>,
    has_listed: bool,
    /// A database needs none of the above.
    seen: Seen,
}

impl Watch {
    pub fn new(store: &Store) -> Self {
        Self {
            seen: if let Store::Database(chunks) = store { chunks.seen_now() } else { Seen::default() },
            ..Self::default()
        }
    }

    /// The chunks that have been saved since the last poll, or `None` if nothing at all has been. Chunks go on loading
    /// meanwhile, so the lock is held only briefly.
    pub fn poll(watch: &Mutex<Self>, store: &Store) -> Option<Vec<ChunkPos>> {
        match store {
            Store::Files(files) if !files.is_live() => None,
            Store::Files(files) => {
                let due = watch.lock().due(files);
                let in_region = |region| {
                    let version = files.version(region);
                    watch.lock().changes(files, region, version)
                };
                Some(due.into_iter().flat_map(in_region).collect::<Vec<_>>()).filter(|changed| !changed.is_empty())
            }
            Store::Database(chunks) => {
                let mut seen = watch.lock().seen.clone();
                let changed = chunks.take_changes(&mut seen);
                watch.lock().seen = seen;
                changed
            }
        }
    }

    pub fn saw_version(&mut self, region: RegionPos, version: u64) {
        self.versions.entry(region).or_insert(version);
    }

    /// Notes the header that a chunk is being loaded by, with its version.
    pub fn saw(&mut self, region: RegionPos, file: Option<(&Header, u64)>) {
        let Some((header, version)) = file else { return };
        if *self.versions.entry(region).or_insert(version) == version {
            self.headers.entry(region).or_insert_with(|| header.clone());
        }
    }

    pub fn saw_failure(&mut self, pos: ChunkPos) {
        self.failed.insert(pos);
    }

    /// The regions that the next poll should look at.
    fn due(&mut self, store: &FileStore) -> Vec<RegionPos> {
        if self.round.is_empty() {
            let mut regions: FxHashSet<RegionPos> = store.regions().into_iter().collect();
            if std::mem::replace(&mut self.has_listed, true) {
                // A file that appears after the first listing is a change from having none.
                for region in &regions {
                    self.saw_version(*region, 0);
                }
            }
            regions.extend(self.versions.keys());
            self.round = regions.into_iter().collect();
        }
        let turn = self.round.len().min(POLL_BUDGET);
        self.round.drain(..turn).chain(self.headers.keys().copied()).collect()
    }

    /// The chunks that differ now that the region has this version.
    fn changes(&mut self, store: &FileStore, region: RegionPos, version: u64) -> Vec<ChunkPos> {
        if self.versions.insert(region, version).is_none_or(|known| known == version) {
            return Vec::new();
        }
        let Some(old) = self.headers.get_mut(&region) else { return slots(region).collect() };
        let new = store.open(region).header().map(|(header, _)| header.clone()).unwrap_or_default();
        let old = std::mem::replace(old, new.clone());
        let differs = |pos| old.place(pos) != new.place(pos) || old.saved_at(pos) != new.saved_at(pos);
        // With an unchanged header, anything may have been rewritten in place. Else only what was saved in its last second.
        let latest = slots(region).filter_map(|pos| old.saved_at(pos)).max();
        let is_explained = slots(region).any(differs);
        let is_suspect = |pos| new.place(pos) != 0 && (!is_explained || new.saved_at(pos) >= latest);
        let changed =
            slots(region).filter(|&pos| differs(pos) || is_suspect(pos) || self.failed.contains(&pos)).collect();
        self.failed.retain(|pos| region_of(*pos) != region);
        changed
    }
}
