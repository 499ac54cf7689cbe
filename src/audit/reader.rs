//! Reads all of one dimension, with its edits, on any thread.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Arc;

use glam::{IVec2, Vec3Swizzles};
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::block::{Registry, StateId};
use crate::entity::Entity;
use crate::geom::{BlockBox, BlockPos, ChunkPos, WORLD_LIMIT};
use crate::session::{Loader, OtherDimensions, Session};
use crate::text::Diagnostic;
use crate::world::find::Report;
use crate::world::records::{ChunkRecord, Holders, Holdings, PlayerRecord, RegionRecords, Tally};
use crate::world::summary::{RegionPos, region_of};
use crate::world::{Chunk, ChunkSource, DamagedChunk, World};

/// One dimension at one moment. It is cheap to clone, and does not hold up the session that it came from.
#[derive(Clone)]
pub struct DimensionReader {
    pub source: Arc<dyn ChunkSource>,
    pub registry: Arc<Registry>,
    pub name: Arc<str>,
    loader: Loader,
    world: World,
    /// The chunks that are in memory or have edits, which take the place of the source's.
    own: Arc<FxHashSet<ChunkPos>>,
    /// The same by region, with all the chunks of a source that has no regions.
    listed: Arc<FxHashMap<RegionPos, Vec<ChunkPos>>>,
}

/// Where to look, and in what order.
#[derive(Clone, Copy, Debug, Default)]
pub struct Scope {
    pub area: Option<BlockBox>,
    /// What is found is reported nearest to here first. Without it the order is that of the regions.
    pub nearest_to: Option<BlockPos>,
}

impl Scope {
    pub fn contains(&self, pos: BlockPos) -> bool {
        self.area.is_none_or(|area| area.contains(pos))
    }

    /// Whether it reaches into a square of ground.
    fn meets(&self, corner: IVec2, side: i32) -> bool {
        self.area.is_none_or(|area| corner.cmple(area.max.xz()).all() && (corner + side).cmpgt(area.min.xz()).all())
    }

    pub(super) fn meets_chunk(&self, pos: ChunkPos) -> bool {
        self.meets(pos.origin().xz(), 16)
    }

    /// The least squared distance of a region's cells.
    fn distance(&self, region: RegionPos) -> i64 {
        let nearest = |from: IVec2| from.clamp(region * 512, region * 512 + 511).as_i64vec2() - from.as_i64vec2();
        self.nearest_to.map_or(0, |from| nearest(from.xz()).length_squared())
    }
}

/// One region of a [`DimensionReader`].
pub(super) struct OpenRegion<'a> {
    reader: &'a DimensionReader,
    pos: RegionPos,
    stored: Option<Box<dyn RegionRecords + 'a>>,
}

impl DimensionReader {
    pub fn new(registry: Arc<Registry>, loader: Loader, world: World) -> Self {
        let source = Arc::clone(loader.source());
        let own: FxHashSet<_> = loader.edited_chunks().into_iter().chain(world.chunks().map(|(pos, _)| pos)).collect();
        let everywhere = BlockBox::cell(BlockPos::ZERO).grown(WORLD_LIMIT);
        let loose = if source.records().is_none() { source.chunks_in(everywhere) } else { Vec::new() };
        let mut listed = FxHashMap::<_, Vec<_>>::default();
        for pos in own.iter().copied().chain(loose).sorted_unstable().dedup() {
            listed.entry(region_of(pos)).or_default().push(pos);
        }
        let name = source.dimension().name.as_str().into();
        Self { source, registry, name, loader, world, own: own.into(), listed: listed.into() }
    }

    /// The session's open dimension, at the moment shown.
    pub fn of(session: &Session) -> Self {
        Self::new(Arc::clone(session.registry()), session.loader(), session.cells())
    }

    /// Every dimension of the session, the open one first.
    pub fn all(session: &Session) -> Result<Vec<Self>, Diagnostic> {
        Self::of(session).with_others(&session.dimensions(), &session.other_dimensions())
    }

    /// This one, and then the rest of those with these `names`.
    pub fn with_others(&self, names: &[String], others: &OtherDimensions) -> Result<Vec<Self>, Diagnostic> {
        let rest = names.iter().filter(|name| **name != *self.name).map(|name| {
            let (loader, world) = others.read(name).map_err(Diagnostic::new)?;
            Ok(Self::new(Arc::clone(&self.registry), loader, world))
        });
        std::iter::once(Ok(self.clone())).chain(rest).collect()
    }

    pub(super) fn in_memory(&self) -> &World {
        &self.world
    }

    pub(super) fn own_chunks(&self) -> impl Iterator<Item = ChunkPos> {
        self.own.iter().copied()
    }

    /// Whether the chunk may differ from the source's.
    pub fn is_own(&self, pos: ChunkPos) -> bool {
        self.own.contains(&pos)
    }

    pub fn chunk(&self, pos: ChunkPos) -> Result<Option<Arc<Chunk>>, DamagedChunk> {
        if self.world.holds(pos) {
            return Ok(self.world.chunk(pos).cloned());
        }
        let edited = self.is_own(pos).then(|| self.loader.load(pos).chunk().cloned()).flatten();
        edited.map_or_else(|| Ok(self.source.load(pos, &self.registry)?.map(Arc::new)), |chunk| Ok(Some(chunk)))
    }

    /// The chunk, unless a quick look shows that it holds no wanted block.
    pub(super) fn chunk_holding(
        &self,
        pos: ChunkPos,
        wanted: &dyn Fn(StateId) -> bool,
    ) -> Result<Option<Arc<Chunk>>, DamagedChunk> {
        if self.is_own(pos) {
            return self.chunk(pos);
        }
        Ok(self.source.load_holding(pos, &self.registry, wanted)?.map(Arc::new))
    }

    /// The players of the whole world, and a message for each file that cannot be read.
    pub fn players(&self) -> (Vec<PlayerRecord>, Vec<String>) {
        self.source.records().map(|records| records.players(&self.registry)).unwrap_or_default()
    }

    /// Those that reach into the scope, from west to east.
    pub(super) fn regions(&self, scope: Scope) -> Vec<RegionPos> {
        let stored = self.source.records().map(|records| records.regions(scope.area)).unwrap_or_default();
        let all = stored.into_iter().chain(self.listed.keys().copied()).filter(|region| scope.meets(region * 512, 512));
        all.sorted_by_key(IVec2::to_array).dedup().collect()
    }

    pub(super) fn open(&self, pos: RegionPos) -> OpenRegion<'_> {
        OpenRegion { reader: self, pos, stored: self.source.records().map(|records| records.open(pos)) }
    }

    /// Reports what `read` finds in each chunk, and what it could not read, until `report` breaks. `extra` is reported
    /// among them. It works on the rayon pool that it is called from.
    pub(super) fn search<T: Send, B>(
        &self,
        scope: Scope,
        extra: Vec<(BlockPos, T)>,
        read: impl Fn(&OpenRegion, ChunkPos) -> (Vec<(BlockPos, T)>, Vec<String>) + Sync,
        mut report: impl FnMut(Report<T>) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let regions = self.regions(scope).into_iter().sorted_by_key(|region| scope.distance(*region)).collect_vec();
        // By squared distance, and then in the order found.
        let (mut waiting, mut count) = (BTreeMap::new(), 0_u64);
        let mut keep = |waiting: &mut BTreeMap<_, _>, found: Vec<(BlockPos, T)>| {
            for (pos, found) in found {
                let distance = scope.nearest_to.map_or(-1, |from| (pos - from).as_i64vec3().length_squared());
                waiting.insert((distance, count), found);
                count += 1;
            }
        };
        keep(&mut waiting, extra);
        let mut next = regions.first().map(|first| self.open(*first));
        for done in 1..=regions.len().max(1) {
            let read_all = |open: OpenRegion| open.chunks(scope).par_iter().map(|pos| read(&open, *pos)).collect();
            // Opening a region of a zip is most of the work, so the next is opened meanwhile.
            let results: Vec<_>;
            (results, next) = rayon::join(
                || next.map(read_all).unwrap_or_default(),
                || regions.get(done).map(|region| self.open(*region)),
            );
            for (found, damage) in results {
                damage.into_iter().map(Report::Damaged).try_for_each(&mut report)?;
                keep(&mut waiting, found);
            }
            let horizon = regions.get(done).map_or(i64::MAX, |region| scope.distance(*region));
            while let Some(nearest) = waiting.first_entry().filter(|nearest| nearest.key().0 < horizon) {
                report(Report::Found(nearest.remove()))?;
            }
            report(Report::Progress { done: done as u64, total: regions.len().max(1) as u64 })?;
        }
        ControlFlow::Continue(())
    }
}

impl OpenRegion<'_> {
    pub fn chunks(&self, scope: Scope) -> Vec<ChunkPos> {
        let mut chunks = self.stored.as_ref().map(|stored| stored.chunks()).unwrap_or_default();
        if let Some(listed) = self.reader.listed.get(&self.pos) {
            chunks = chunks.into_iter().chain(listed.iter().copied()).unique().collect();
        }
        chunks.retain(|pos| scope.meets_chunk(*pos));
        chunks
    }

    /// The save's own records, unless the chunk may have been edited since.
    fn unedited(&self, pos: ChunkPos) -> Option<&dyn RegionRecords> {
        self.stored.as_deref().filter(|_| !self.reader.is_own(pos))
    }

    pub fn fingerprint(&self, pos: ChunkPos) -> Option<u64> {
        self.unedited(pos)?.fingerprint(pos)
    }

    pub fn whole_fingerprint(&self) -> Option<u64> {
        self.stored.as_ref().filter(|_| !self.reader.listed.contains_key(&self.pos))?.whole_fingerprint()
    }

    /// An edited chunk has the size and the times of the stored one.
    pub fn record(&self, pos: ChunkPos) -> Result<Option<ChunkRecord>, DamagedChunk> {
        let stored = self.stored.as_ref().map_or(Ok(None), |stored| stored.record(pos))?;
        if self.unedited(pos).is_some() {
            return Ok(stored);
        }
        let Some(chunk) = self.reader.chunk(pos)? else { return Ok(stored) };
        let entities = chunk.entities.iter().flat_map(Entity::with_riders).map(|entity| entity.kind.name());
        let blocks = chunk.block_entities(pos).map(|(at, _)| self.reader.registry[chunk.block(at)].name());
        let [entities, block_entities] =
            [entities.collect(), blocks.collect()].map(|names| Tally::of(names, |name: &&str| (*name).to_owned()));
        Ok(Some(ChunkRecord { entities, block_entities, ..stored.unwrap_or_default() }))
    }

    pub fn holdings(&self, pos: ChunkPos, wanted: Holders) -> Holdings {
        let registry = &self.reader.registry;
        if let Some(stored) = self.unedited(pos) {
            return stored.holdings(pos, wanted, registry);
        }
        match self.reader.chunk(pos) {
            Ok(None) => Holdings::default(),
            Ok(Some(chunk)) => {
                let blocks = chunk.block_entities(pos).filter(|_| !matches!(wanted, Holders::Entities));
                Holdings {
                    blocks: blocks.map(|(at, data)| (at, chunk.block(at), data.to_nbt())).collect(),
                    entities: chunk.entities.iter().cloned().collect(),
                    damage: chunk.entities.damage.iter().map(ToString::to_string).collect(),
                }
            }
            Err(damage) => Holdings { damage: vec![damage.to_string()], ..Holdings::default() },
        }
    }
}
