//! Groups changes that lie near each other into sites, as they stream past.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{BlockChange, Change, Fate, Natural};
use crate::audit::holders::Holder;
use crate::block::{Registry, StateId, short};
use crate::geom::{BlockBox, BlockPos, ChunkPos, spaced};
use crate::text::printable;
use crate::world::holdings::list_counts;

/// Changes with no more than this many blocks between them belong to one site.
const GAP: i32 = 8;
/// Smaller sites than the largest this many are only counted.
const MOST_SITES: usize = 2000;
/// How many containers and entities one site names.
const MOST_NOTES: usize = 40;
const KINDS_SHOWN: usize = 6;

/// The changes in one place.
#[derive(Clone, Debug)]
pub struct Site {
    pub dimension: Arc<str>,
    pub bounds: BlockBox,
    /// A changed cell, to go and look at.
    pub landmark: BlockPos,
    /// How many cells and whole chunks changed.
    pub blocks: u64,
    deleted_chunks: u64,
    new_chunks: u64,
    /// By block, which its default state stands for: how many were removed, placed, and left in another state.
    kinds: FxHashMap<StateId, [u64; 3]>,
    /// What happened to containers and entities, each with its weight.
    notes: Vec<(u64, String)>,
    notes_left_out: u64,
    /// What sites are ordered by: a block or an item counts one, and a chunk or an animal more.
    weight: u64,
}

impl Site {
    fn new(dimension: &Arc<str>, landmark: BlockPos) -> Self {
        let (blocks, deleted_chunks, new_chunks, kinds, notes, notes_left_out, weight) = Default::default();
        let (dimension, bounds) = (Arc::clone(dimension), BlockBox::cell(landmark));
        Self { dimension, bounds, landmark, blocks, deleted_chunks, new_chunks, kinds, notes, notes_left_out, weight }
    }

    fn of_blocks(dimension: &Arc<str>, cells: &[&BlockChange], registry: &Registry) -> Self {
        let mut site = Self::new(dimension, cells[cells.len() / 2].pos);
        (site.blocks, site.weight) = (cells.len() as u64, cells.len() as u64);
        for run in cells.chunk_by(|a, b| (a.from, a.to) == (b.from, b.to)) {
            site.bounds = run.iter().map(|cell| BlockBox::cell(cell.pos)).fold(site.bounds, BlockBox::union);
            let (from, to) = (&registry[run[0].from], &registry[run[0].to]);
            let columns: &[_] = if from.name() == to.name() { &[(to, 2)] } else { &[(from, 0), (to, 1)] };
            for (state, column) in columns.iter().filter(|(state, _)| !state.is_air()) {
                site.kinds.entry(state.block.default_state).or_default()[*column] += run.len() as u64;
            }
        }
        site
    }

    fn absorb(&mut self, other: Self) {
        if other.weight > self.weight {
            self.landmark = other.landmark;
        }
        self.bounds = self.bounds.union(other.bounds);
        self.blocks += other.blocks;
        self.deleted_chunks += other.deleted_chunks;
        self.new_chunks += other.new_chunks;
        self.weight = self.weight.saturating_add(other.weight);
        for (block, counts) in other.kinds {
            self.kinds.entry(block).or_default().iter_mut().zip(counts).for_each(|(sum, count)| *sum += count);
        }
        self.notes.extend(other.notes);
        self.notes.sort_by_key(|(weight, _)| Reverse(*weight));
        self.notes_left_out += other.notes_left_out + self.notes.len().saturating_sub(MOST_NOTES) as u64;
        self.notes.truncate(MOST_NOTES);
    }

    /// `412 blocks, 2 other changes`.
    pub fn size(&self) -> String {
        let counts = [
            (self.blocks, "block", "blocks"),
            (self.deleted_chunks, "chunk deleted", "chunks deleted"),
            (self.new_chunks, "new chunk", "new chunks"),
            (self.notes.len() as u64 + self.notes_left_out, "other change", "other changes"),
        ];
        let counts = counts.into_iter().filter(|(count, ..)| *count > 0);
        let what =
            counts.map(|(count, one, many)| format!("{count} {}", if count == 1 { one } else { many })).join(", ");
        if what.contains(", ") { what } else { what.replace("other ", "") }
    }

    /// `412 blocks from 100 64 200 to 112 70 210`.
    pub fn headline(&self) -> String {
        let what = self.size();
        match self.bounds {
            BlockBox { min, max } if min == max => format!("{what} at {}", spaced(min)),
            BlockBox { min, max } => format!("{what} from {} to {}", spaced(min), spaced(max)),
        }
    }

    /// What was removed, placed, lost and gained, safe to show on a terminal.
    pub fn details(&self, registry: &Registry) -> Vec<String> {
        let blocks = ["removed", "placed", "altered"].into_iter().enumerate().filter_map(|(column, verb)| {
            let counts = self.kinds.iter().map(|(block, counts)| (short(registry[*block].name()), counts[column]));
            let list = list_counts(counts.filter(|(_, count)| *count > 0), KINDS_SHOWN, |name, count| {
                format!("{count} {name}")
            });
            (!list.is_empty()).then(|| format!("{verb} {}", printable(&list)))
        });
        let more =
            (self.notes_left_out > 0).then(|| format!("and {} more containers and entities", self.notes_left_out));
        blocks.chain(self.notes.iter().map(|(_, note)| note.clone())).chain(more).collect()
    }
}

/// All that a comparison found.
#[derive(Clone, Debug, Default)]
pub struct Summary {
    /// Largest first.
    pub sites: Vec<Site>,
    pub sites_left_out: u64,
    /// What each player lost and gained.
    pub players: Vec<(Holder, String)>,
    /// The named and tamed animals that are gone. Each is also in a site, unless that was left out.
    pub animals: Vec<Holder>,
    pub natural: BTreeMap<Natural, u64>,
}

impl Summary {
    pub fn is_empty(&self) -> bool {
        self.sites.is_empty() && self.players.is_empty()
    }

    /// `growth (120 blocks), newly generated chunks (3)`, if there were any such changes.
    pub fn natural_changes(&self) -> Option<String> {
        let list = self.natural.iter().map(|(cause, count)| cause.counted(*count)).join(", ");
        (!list.is_empty()).then_some(list)
    }
}

/// Makes a [`Summary`]. A site is put aside once the comparison has passed it, so memory follows the world's width.
pub struct Sites {
    /// Whether natural changes make sites too.
    all: bool,
    summary: Summary,
    growing: FxHashMap<u64, Site>,
    /// The site that each has become part of.
    merged: FxHashMap<u64, u64>,
    /// The boxes round the changes in each chunk, with their sites.
    parts: FxHashMap<ChunkPos, SmallVec<[(BlockBox, u64); 1]>>,
    /// The dimension, and the regions' x, that the comparison has reached.
    front: Option<(Arc<str>, i32)>,
    count: u64,
}

impl Sites {
    pub fn new(all: bool) -> Self {
        let (summary, growing, merged, parts, front, count) = Default::default();
        Self { all, summary, growing, merged, parts, front, count }
    }

    pub fn add(&mut self, change: &Change, registry: &Registry) {
        if let Some(cause) = change.natural() {
            *self.summary.natural.entry(cause).or_default() += 1;
            if !self.all {
                return;
            }
        }
        match change {
            Change::Blocks { dimension, chunk, cells } => {
                for (count, cause) in cells.iter().filter_map(|cell| cell.natural).dedup_with_count() {
                    *self.summary.natural.entry(cause).or_default() += count as u64;
                }
                self.advance(dimension, *chunk);
                let listed = cells.iter().filter(|cell| self.all || cell.natural.is_none()).collect_vec();
                for layers in listed.chunk_by(|below, above| above.pos.y - below.pos.y <= GAP) {
                    self.join(Site::of_blocks(dimension, layers, registry));
                }
            }
            Change::Chunk { dimension, chunk, is_deleted } => {
                const SEA_LEVEL: BlockPos = BlockPos::new(0, 64, 0);
                self.advance(dimension, *chunk);
                let corner = chunk.origin() + SEA_LEVEL;
                self.join(Site {
                    bounds: BlockBox::new(corner, corner + BlockPos::new(15, 0, 15)),
                    deleted_chunks: (*is_deleted).into(),
                    new_chunks: (!is_deleted).into(),
                    weight: if *is_deleted { 4096 } else { 1 },
                    ..Site::new(dimension, corner + BlockPos::new(8, 0, 8))
                });
            }
            _ => self.add_note(change),
        }
    }

    fn add_note(&mut self, change: &Change) {
        const ANIMAL: u64 = 64;
        let Some((holder, what)) = change.described() else { return };
        let weight = match change {
            _ if holder.is_player() => return self.summary.players.push((holder.clone(), what)),
            Change::Items { lost, gained, .. } => {
                lost.values().chain(gained.values()).fold(0, |sum, count| count.saturating_add(sum))
            }
            Change::Entity { is_tamed, fate: Fate::Gone, .. } if *is_tamed || holder.name.is_some() => {
                self.summary.animals.push(holder.clone());
                ANIMAL
            }
            _ => 1,
        };
        let notes = vec![(weight, format!("{holder} at {} {what}", spaced(holder.pos)))];
        let site = Site { notes, weight, ..Site::new(&holder.dimension, holder.pos) };
        // Entities are followed to the end, when their site may have been put aside.
        let is_passed =
            self.front.as_ref().is_some_and(|(dimension, x)| *dimension != site.dimension || site.landmark.x >> 9 < *x);
        let is_near =
            |other: &&mut Site| other.dimension == site.dimension && other.bounds.grown(GAP).contains(site.landmark);
        match self.summary.sites.iter_mut().take_while(|_| is_passed).find(is_near) {
            Some(other) => other.absorb(site),
            None => self.join(site),
        }
    }

    /// Adds a site that lies in one chunk, and merges it with those near it.
    fn join(&mut self, mut site: Site) {
        let (chunk, bounds) = (ChunkPos::of(site.landmark), site.bounds);
        let parts = chunk.square(1).filter_map(|near| self.parts.get(&near)).flatten();
        let near = parts.filter(|(part, _)| part.grown(GAP).intersection(bounds).is_some());
        let near = near.map(|(_, id)| self.current(*id)).filter(|id| self.growing[id].dimension == site.dimension);
        let mut ids = near.sorted_unstable().dedup().collect_vec().into_iter();
        self.count += 1;
        let id = ids.next().unwrap_or(self.count);
        for other in ids {
            self.merged.insert(other, id);
            self.growing.remove(&other).into_iter().for_each(|other| site.absorb(other));
        }
        match self.growing.get_mut(&id) {
            Some(oldest) => oldest.absorb(site),
            None => _ = self.growing.insert(id, site),
        }
        let parts = self.parts.entry(chunk).or_default();
        match parts.iter_mut().find(|(_, known)| *known == id) {
            Some((part, _)) => *part = part.union(bounds),
            None => parts.push((bounds, id)),
        }
    }

    fn current(&self, id: u64) -> u64 {
        std::iter::successors(Some(id), |id| self.merged.get(id).copied()).last().unwrap_or(id)
    }

    /// Puts aside the sites that no change in this chunk or a later one can reach.
    fn advance(&mut self, dimension: &Arc<str>, chunk: ChunkPos) {
        let front = (Arc::clone(dimension), chunk.x >> 5);
        let Some((passed, _)) = self.front.replace(front.clone()).filter(|passed| *passed != front) else { return };
        let mut parts = std::mem::take(&mut self.parts);
        parts.retain(|pos, _| passed == *dimension && pos.x >= front.1 * 32 - 1);
        parts.values_mut().flatten().for_each(|(_, id)| *id = self.current(*id));
        self.parts = parts;
        self.put_aside();
    }

    fn put_aside(&mut self) {
        self.merged.clear();
        let open: rustc_hash::FxHashSet<_> = self.parts.values().flatten().map(|(_, id)| *id).collect();
        let Summary { sites, sites_left_out, .. } = &mut self.summary;
        sites.extend(self.growing.extract_if(|id, _| !open.contains(id)).map(|(_, site)| site));
        sites.sort_by_key(|site| (Reverse(site.weight), Arc::clone(&site.dimension), site.bounds.min.to_array()));
        *sites_left_out += sites.len().saturating_sub(MOST_SITES) as u64;
        sites.truncate(MOST_SITES);
    }

    pub fn finish(mut self) -> Summary {
        self.parts.clear();
        self.put_aside();
        self.summary
    }
}
