//! Makes tiles from a source, on the calling thread.

use std::collections::BTreeSet;
use std::num::NonZero;
use std::path::PathBuf;
use std::sync::Arc;

use glam::{IVec2, Vec3Swizzles};
use itertools::Itertools;
use lru::LruCache;
use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::cache::Cache;
use super::corner;
use crate::block::Registry;
use crate::geom::ChunkPos;
use crate::world::summary::{Archive, ChunkSummary, RegionPos, Surveyor, Tile, TileKey, TopView};
use crate::world::{ChunkSource, Marker};

/// The level at which a tile is one region.
pub const REGION_LEVEL: u8 = 3;

/// From this level on, a column is wider than a chunk, so only one chunk is decoded for each.
const SAMPLED_LEVEL: u8 = 5;

/// Far terrain wants each region at several levels, one soon after another.
const RECENT_REGIONS: NonZero<usize> = NonZero::new(6).unwrap();
const RECENT_LENSES: NonZero<usize> = NonZero::new(8).unwrap();

/// The chunks that a region has.
pub type RegionSummary = Vec<(ChunkPos, ChunkSummary)>;

/// One step of the work on a tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    Estimate(TileKey),
    Region(RegionPos),
}

impl Step {
    pub fn distance_squared(self, block: IVec2) -> i64 {
        match self {
            Self::Estimate(_) => 0,
            Self::Region(region) => (region * 512 + 256 - block).as_i64vec2().length_squared(),
        }
    }
}

pub enum StepResult {
    /// All the tiles of one level in `area`, complete.
    Tiles { area: TileKey, tiles: Vec<Tile> },
    /// One region's share of a larger tile.
    Chunks { region: RegionPos, summary: Arc<RegionSummary> },
}

impl StepResult {
    pub fn area(&self) -> TileKey {
        match self {
            Self::Tiles { area, .. } => *area,
            Self::Chunks { region, .. } => region_key(*region),
        }
    }
}

pub fn region_key(region: RegionPos) -> TileKey {
    TileKey { level: REGION_LEVEL, x: region.x, z: region.y }
}

/// What has turned up while reading.
#[derive(Default)]
struct Notes {
    signs: FxHashMap<RegionPos, Vec<Marker>>,
    damaged: FxHashSet<ChunkPos>,
    unreported: Vec<String>,
}

pub struct Reader {
    pub source: Arc<dyn ChunkSource>,
    pub registry: Arc<Registry>,
    cache: Option<Cache>,
    surveyors: Mutex<LruCache<TopView, Arc<Surveyor>>>,
    /// The archive's regions, by x and then z.
    index: Mutex<BTreeSet<[i32; 2]>>,
    /// With the stamp that each was read at.
    recent: Mutex<LruCache<(TopView, RegionPos, u64), Arc<RegionSummary>>>,
    notes: Mutex<Notes>,
}

impl Reader {
    pub fn new(source: Arc<dyn ChunkSource>, registry: Arc<Registry>, cache_folder: Option<PathBuf>) -> Self {
        let identity = source.archive().and_then(Archive::identity);
        Self {
            cache: cache_folder.zip(identity).map(|(folder, identity)| Cache::new(&folder, &identity, &registry)),
            surveyors: Mutex::new(LruCache::new(RECENT_LENSES)),
            index: Mutex::new(list(&*source)),
            recent: Mutex::new(LruCache::new(RECENT_REGIONS)),
            notes: Mutex::default(),
            source,
            registry,
        }
    }

    pub fn surveyor(&self, top_view: TopView) -> Arc<Surveyor> {
        let make = || Arc::new(Surveyor::new(Arc::clone(&self.registry), top_view));
        Arc::clone(self.surveyors.lock().get_or_insert(top_view, make))
    }

    pub fn recent_top_views(&self) -> Vec<TopView> {
        self.surveyors.lock().iter().map(|(top_view, _)| *top_view).collect()
    }

    /// The steps that make a tile. There are none where nothing exists.
    pub fn steps(&self, key: TileKey) -> Vec<Step> {
        match self.source.archive() {
            Some(_) => self.regions_in(key).into_iter().map(Step::Region).collect(),
            None => vec![Step::Estimate(key)],
        }
    }

    pub fn read(&self, top_view: TopView, key: TileKey, step: Step) -> StepResult {
        match step {
            Step::Region(region) if key.level > REGION_LEVEL => {
                StepResult::Chunks { region, summary: self.region(top_view, key.level, region) }
            }
            _ => {
                let area = if let Step::Region(region) = step { region_key(region) } else { key };
                let mut found = self.tiles(top_view, key.level, area);
                let keys = TileKey::covering(key.level, area.origin(), area.last());
                StepResult::Tiles {
                    area,
                    tiles: keys.map(|key| found.remove(&key).unwrap_or_else(|| Tile::empty(key))).collect(),
                }
            }
        }
    }

    /// The tiles of one level that lie in `area`, less those of a save that have no chunks.
    pub fn tiles(&self, top_view: TopView, level: u8, area: TileKey) -> FxHashMap<TileKey, Tile> {
        if self.source.archive().is_none() {
            let surveyor = self.surveyor(top_view);
            let keys = TileKey::covering(level, area.origin(), area.last());
            return keys.map(|key| (key, self.source.estimate(key, &surveyor))).collect();
        }
        let mut tiles = FxHashMap::default();
        for region in self.regions_in(area) {
            let summary = self.region(top_view, level, region);
            for (pos, chunk) in summary.iter().filter(|(pos, _)| TileKey::containing(area.level, corner(*pos)) == area)
            {
                let key = TileKey::containing(level, corner(*pos));
                tiles.entry(key).or_insert_with(|| Tile::empty(key)).set_chunk(*pos, chunk);
            }
        }
        tiles
    }

    /// The regions have changed, and there may be new ones.
    pub fn forget(&self, regions: &[RegionPos]) {
        *self.index.lock() = list(&*self.source);
        self.notes.lock().signs.retain(|region, _| !regions.contains(region));
    }

    pub fn signs(&self, min: IVec2, max: IVec2) -> Vec<Marker> {
        let notes = self.notes.lock();
        let near = notes.signs.iter().filter(|(region, _)| region.clamp(min >> 9u8, max >> 9u8) == **region);
        near.flat_map(|(_, signs)| signs)
            .filter(|sign| sign.pos.xz().clamp(min, max) == sign.pos.xz())
            .cloned()
            .collect()
    }

    pub fn add_regions(&self, regions: &[RegionPos]) {
        self.index.lock().extend(regions.iter().map(IVec2::to_array));
    }

    pub fn take_damage(&self) -> Vec<String> {
        std::mem::take(&mut self.notes.lock().unreported)
    }

    fn regions_in(&self, key: TileKey) -> Vec<RegionPos> {
        let (first, last) = (key.origin() >> 9u8, key.last() >> 9u8);
        let index = self.index.lock();
        let regions = index.range(first.to_array()..=last.to_array()).copied().map(IVec2::from_array);
        regions.filter(|region| (first.y..=last.y).contains(&region.y)).collect()
    }

    /// As much of a region as tiles of this level need.
    pub fn region(&self, top_view: TopView, level: u8, region: RegionPos) -> Arc<RegionSummary> {
        let Some(archive) = self.source.archive() else { return Arc::default() };
        if level >= SAMPLED_LEVEL {
            let summary = sample(archive, &self.surveyor(top_view), level, region);
            self.note_damage(&summary);
            return Arc::new(summary);
        }
        let stamp = archive.stamp(region);
        let recent = self.recent.lock().get(&(top_view, region, stamp)).cloned();
        let summary = recent.unwrap_or_else(|| Arc::new(self.whole_region(archive, top_view, region, stamp)));
        self.recent.lock().put((top_view, region, stamp), Arc::clone(&summary));
        self.note_damage(&summary);
        let signs = summary.iter().flat_map(|(_, chunk)| &chunk.signs).cloned().collect_vec();
        self.notes.lock().signs.extend((!signs.is_empty()).then_some((region, signs)));
        summary
    }

    fn whole_region(&self, archive: &dyn Archive, top_view: TopView, region: RegionPos, stamp: u64) -> RegionSummary {
        // A ceiling can be at any height, and each would be another copy of the world.
        let cache = self.cache.as_ref().filter(|_| top_view.ceiling.is_none());
        let file = cache.map(|cache| cache.file(top_view.top_blocks, region, stamp));
        file.as_ref().and_then(|file| file.read(&self.registry)).unwrap_or_else(|| {
            let mut summary = RegionSummary::new();
            archive.summarize(region, &self.surveyor(top_view), &mut |_| true, &mut |pos, chunk| {
                summary.push((pos, chunk));
            });
            // Damage can be mended with no change to the region's file, by a permission or by an external chunk's return.
            if let Some((cache, file)) = cache
                .zip(file)
                .filter(|_| summary.iter().all(|(_, chunk)| chunk.damage.is_none() && !chunk.is_doubtful))
            {
                cache.make_room();
                // A cache that cannot be written only makes the next run slower.
                drop(file.write(&summary, &self.registry));
            }
            summary
        })
    }

    fn note_damage(&self, summary: &RegionSummary) {
        let Notes { damaged, unreported, .. } = &mut *self.notes.lock();
        let messages = summary.iter().filter_map(|(pos, chunk)| chunk.damage.as_ref().filter(|_| damaged.insert(*pos)));
        unreported.extend(messages.cloned());
    }
}

fn list(source: &dyn ChunkSource) -> BTreeSet<[i32; 2]> {
    source.archive().map(Archive::known_regions).unwrap_or_default().iter().map(IVec2::to_array).collect()
}

/// Decodes chunks only until each column of this level has one with terrain.
fn sample(archive: &dyn Archive, surveyor: &Surveyor, level: u8, region: RegionPos) -> RegionSummary {
    let filled = std::cell::RefCell::new(FxHashSet::default());
    let column = |pos: ChunkPos| corner(pos) >> level;
    let mut summary = Vec::new();
    archive.summarize(region, surveyor, &mut |pos| !filled.borrow().contains(&column(pos)), &mut |pos, chunk| {
        if chunk.columns.as_ref().is_some_and(|columns| columns[16 * 8 + 8].exists()) {
            filled.borrow_mut().insert(column(pos));
        }
        summary.push((pos, chunk));
    });
    summary
}
