//! The chunks that differ from their source.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::sync::{Arc, Weak};

use lru::LruCache;
use parking_lot::Mutex;

use crate::geom::{BlockBox, ChunkPos};
use crate::world::Chunk;
use crate::world::summary::TileKey;

/// This many of the latest are kept alive. Older ones that the world has dropped are loaded again.
const KEPT: NonZero<usize> = NonZero::new(512).unwrap();

type Load = Arc<dyn Fn(ChunkPos) -> Option<Chunk> + Send + Sync>;

pub struct Edits(Mutex<Inner>);

struct Inner {
    all: BTreeMap<ChunkPos, Weak<Chunk>>,
    latest: LruCache<ChunkPos, Arc<Chunk>>,
    load: Option<Load>,
}

impl Default for Edits {
    fn default() -> Self {
        Self(Mutex::new(Inner { all: BTreeMap::new(), latest: LruCache::new(KEPT), load: None }))
    }
}

impl Edits {
    /// Says whether anything but its entities may have changed since it was last noted.
    pub fn note(&self, pos: ChunkPos, chunk: &Arc<Chunk>) -> bool {
        let mut inner = self.0.lock();
        inner.all.insert(pos, Arc::downgrade(chunk));
        inner.latest.put(pos, Arc::clone(chunk)).is_none_or(|old| !old.has_same_blocks(chunk))
    }

    pub fn note_saved(&self, chunks: &[ChunkPos], load: Load) {
        let mut inner = self.0.lock();
        inner.all.extend(chunks.iter().map(|pos| (*pos, Weak::new())));
        inner.load = Some(load);
    }

    pub fn within(&self, area: TileKey) -> Vec<ChunkPos> {
        let [first, last] = [area.origin(), area.last()].map(|block| ChunkPos::new(block.x >> 4, block.y >> 4));
        self.0
            .lock()
            .all
            .range(first..=last)
            .map(|(pos, _)| *pos)
            .filter(|pos| (first.z..=last.z).contains(&pos.z))
            .collect()
    }

    pub fn chunk(&self, pos: ChunkPos) -> Option<Arc<Chunk>> {
        let (latest, load) = {
            let inner = self.0.lock();
            (inner.all.get(&pos).and_then(Weak::upgrade), inner.load.clone())
        };
        latest.or_else(|| load?(pos).map(Arc::new))
    }

    pub fn all(&self) -> Vec<ChunkPos> {
        self.0.lock().all.keys().copied().collect()
    }

    pub fn bounds(&self) -> Option<BlockBox> {
        self.0.lock().all.keys().map(|pos| pos.footprint()).reduce(BlockBox::union)
    }
}
