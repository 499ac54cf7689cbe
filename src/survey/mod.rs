//! Keeps the tiles of column summaries that viewers ask for, and fills them in the background.
//!
//! An endless world's tiles are estimated by its generator. A save's come from its regions, by way of a cache on disk.
//! Edited chunks are laid over both.

mod atlas;
mod cache;
mod edits;
mod extent;
mod reader;
#[cfg(test)]
pub mod tests;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use etcetera::BaseStrategy;
use glam::IVec2;
use itertools::Itertools;
use parking_lot::Mutex;

use self::atlas::{Atlas, Job};
use self::edits::Edits;
pub use self::extent::Cluster;
use self::reader::{REGION_LEVEL, Reader, Step};
use crate::background;
use crate::block::Registry;
use crate::geom::{BlockBox, ChunkPos};
use crate::world::summary::{Archive, RegionPos, Tile, TileKey, TopView, region_of};
use crate::world::{Chunk, ChunkSource, Marker};

/// One dimension from above. Clones share everything, so one serves all viewers.
#[derive(Clone)]
pub struct Survey(Arc<Shared>);

struct Shared {
    reader: Reader,
    atlas: Mutex<Atlas>,
    edits: Edits,
    revision: AtomicU64,
}

impl Survey {
    /// Keeps a save's summaries in the user's cache folder.
    pub fn new(source: Arc<dyn ChunkSource>, registry: Arc<Registry>) -> Self {
        let folder = etcetera::choose_base_strategy().map(|base| base.cache_dir().join("halfblock/map"));
        Self::with_cache(source, registry, folder.ok())
    }

    pub fn with_cache(source: Arc<dyn ChunkSource>, registry: Arc<Registry>, folder: Option<PathBuf>) -> Self {
        Self(Arc::new(Shared {
            reader: Reader::new(source, registry, folder),
            atlas: Mutex::default(),
            edits: Edits::default(),
            revision: AtomicU64::new(0),
        }))
    }

    pub fn source(&self) -> &dyn ChunkSource {
        &*self.0.reader.source
    }

    pub fn registry(&self) -> &Registry {
        &self.0.reader.registry
    }

    /// Finds the regions of a save that could not be found at once, in `area` or everywhere, however long that takes.
    pub fn find_regions(&self, area: Option<BlockBox>) {
        let find = |archive: &dyn Archive| area.map_or_else(|| archive.regions(), |area| archive.regions_near(area));
        self.0.reader.add_regions(&self.source().archive().map(find).unwrap_or_default());
    }

    /// A tile of the landscape, as [`tile_through`](Self::tile_through) gives it.
    pub fn tile(&self, key: TileKey) -> Option<Arc<Tile>> {
        self.tile_through(TopView::LANDSCAPE, key, key.origin() + key.span() / 2)
    }

    /// The tile as far as it is known, without waiting. What is missing is made in the background, in the order asked
    /// for, and forgotten unless it is asked for again. A tile that spans many regions fills outwards from `near`.
    pub fn tile_through(&self, top_view: TopView, key: TileKey, near: IVec2) -> Option<Arc<Tile>> {
        let mut atlas = self.0.atlas.lock();
        let tile = atlas.ask(top_view, key, near, || {
            let steps = self.0.reader.steps(key);
            // Where the source has nothing, there may still be edits, and an empty estimate to lay them on.
            if steps.is_empty() && !self.0.edits.within(key).is_empty() { vec![Step::Estimate(key)] } else { steps }
        });
        self.start_worker(&mut atlas);
        tile
    }

    /// The tile if it is at hand. Nothing is asked for.
    pub fn peek(&self, top_view: TopView, key: TileKey) -> Option<Arc<Tile>> {
        self.0.atlas.lock().peek(top_view, key)
    }

    pub fn is_complete(&self, top_view: TopView, key: TileKey) -> bool {
        self.0.atlas.lock().complete(top_view, key).is_some()
    }

    /// The views that tiles were last made through.
    pub fn recent_top_views(&self) -> Vec<TopView> {
        self.0.reader.recent_top_views()
    }

    /// A complete tile of the landscape, made on this thread if need be.
    pub fn tile_now(&self, key: TileKey) -> Arc<Tile> {
        let known = self.0.atlas.lock().complete(TopView::LANDSCAPE, key);
        known.unwrap_or_else(|| {
            let tiles = self.tiles_now(TopView::LANDSCAPE, key.level, key).into_iter().next();
            let tile = Arc::new(tiles.unwrap_or_else(|| Tile::empty(key)));
            self.0.atlas.lock().put(TopView::LANDSCAPE, Arc::clone(&tile));
            tile
        })
    }

    /// The tiles of one level that lie in `area` and hold anything, made on this thread and not kept.
    pub fn tiles_now(&self, top_view: TopView, level: u8, area: TileKey) -> Vec<Tile> {
        let Shared { reader, edits, .. } = &*self.0;
        let mut tiles = reader.tiles(top_view, level, area);
        for pos in edits.within(area) {
            let Some(chunk) = edits.chunk(pos) else { continue };
            let key = TileKey::containing(level, corner(pos));
            let columns = reader.surveyor(top_view).columns(&mut &*chunk);
            tiles.entry(key).or_insert_with(|| Tile::empty(key)).set_columns(pos, &columns);
        }
        tiles.into_values().collect()
    }

    /// The level of the areas to ask [`tiles_now`](Self::tiles_now) for, so that nothing is read twice.
    pub fn batch_level(&self, level: u8) -> u8 {
        if self.source().archive().is_some() { level.max(REGION_LEVEL) } else { level }
    }

    /// Changes whenever a tile does.
    pub fn revision(&self) -> u64 {
        self.0.revision.load(Ordering::Acquire)
    }

    /// Whether every tile that was asked for is complete.
    pub fn is_idle(&self) -> bool {
        self.0.atlas.lock().workers == 0
    }

    /// Another program has rewritten these chunks. Their tiles stay on show until they have been read again.
    pub fn invalidate(&self, chunks: &[ChunkPos]) {
        let regions: Vec<RegionPos> = chunks.iter().copied().map(region_of).unique().collect();
        if !regions.is_empty() {
            self.0.reader.forget(&regions);
            self.0.atlas.lock().reopen(&regions);
            self.0.revision.fetch_add(1, Ordering::Release);
        }
    }

    /// This chunk now differs from its source. Cheap enough to call for every changed chunk on every tick.
    pub fn note_chunk(&self, pos: ChunkPos, chunk: &Arc<Chunk>) {
        if self.0.edits.note(pos, chunk) {
            self.touch([pos]);
        }
    }

    /// These chunks differ from their source in a world file. `load` gives any edited chunk as it was last saved.
    pub fn note_saved(
        &self,
        chunks: impl IntoIterator<Item = ChunkPos>,
        load: impl Fn(ChunkPos) -> Option<Chunk> + Send + Sync + 'static,
    ) {
        let chunks = chunks.into_iter().collect_vec();
        self.0.edits.note_saved(&chunks, Arc::new(load));
        self.touch(chunks);
    }

    /// A box round the source and the edits, or `None` for an endless world.
    pub fn bounds(&self) -> Option<BlockBox> {
        let source = self.source();
        let edited = || self.0.edits.bounds();
        match source.bounds() {
            Some(bounds) => Some(edited().map_or(bounds, |edited| edited.union(bounds))),
            None => edited().filter(|_| source.empty_world().is_void()),
        }
    }

    /// The signs from `min` to `max` in the regions that have been read.
    pub fn signs(&self, min: IVec2, max: IVec2) -> Vec<Marker> {
        self.0.reader.signs(min, max)
    }

    /// A message for each damaged chunk that has been met since the last call. No chunk is reported twice.
    pub fn take_damage(&self) -> Vec<String> {
        self.0.reader.take_damage()
    }

    fn touch(&self, chunks: impl IntoIterator<Item = ChunkPos>) {
        let mut atlas = self.0.atlas.lock();
        atlas.touched.extend(chunks);
        self.start_worker(&mut atlas);
    }

    fn start_worker(&self, atlas: &mut Atlas) {
        if atlas.has_work() && atlas.workers < background::thread_count() {
            atlas.workers += 1;
            self.work_later();
        }
    }

    /// One job at a time, so that loading and meshing get their turns on the pool.
    fn work_later(&self) {
        let survey = Arc::downgrade(&self.0);
        background::spawn(move || {
            let Some(survey) = survey.upgrade().map(Self) else { return };
            let job = survey.0.atlas.lock().next_job_or_retire();
            if let Some(job) = job {
                if survey.0.run(job) {
                    survey.0.revision.fetch_add(1, Ordering::Release);
                }
                survey.work_later();
            }
        });
    }
}

impl Shared {
    /// Returns whether viewers should look again.
    fn run(&self, job: Job) -> bool {
        match job {
            Job::Patch { chunks, top_views } => {
                let changes = chunks.into_iter().filter(|&pos| self.patch(pos, &top_views)).count();
                self.atlas.lock().is_patching = false;
                changes > 0
            }
            Job::Read(read) => {
                let result = self.reader.read(read.top_view, read.key, read.step);
                let edited = self.edits.within(result.area());
                let mut atlas = self.atlas.lock();
                atlas.publish(read, result);
                atlas.touched.extend(edited);
                true
            }
        }
    }

    fn patch(&self, pos: ChunkPos, top_views: &[TopView]) -> bool {
        let top_views =
            top_views.iter().copied().filter(|&top_view| self.atlas.lock().shows(top_view, pos)).collect_vec();
        let Some(chunk) = (!top_views.is_empty()).then(|| self.edits.chunk(pos)).flatten() else { return false };
        let patch = |&top_view: &TopView| {
            let columns = self.reader.surveyor(top_view).columns(&mut &*chunk);
            self.atlas.lock().patch(top_view, pos, &columns)
        };
        top_views.into_iter().filter(patch).count() > 0
    }
}

/// The north-west block of a chunk.
fn corner(pos: ChunkPos) -> IVec2 {
    IVec2::new(pos.x, pos.z) * 16
}
