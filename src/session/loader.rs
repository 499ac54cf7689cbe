//! Makes chunks ready to join the world, on any thread: the source's chunk, the edits to it, and its own light.

use std::sync::Arc;

use parking_lot::Mutex;

use crate::block::Registry;
use crate::geom::ChunkPos;
use crate::light;
use crate::store::{Patch, Patches};
use crate::world::{Chunk, ChunkSource, DamagedChunk};

/// Reads a dimension's chunks with their edits. Clones share the edits, and can go to any thread.
#[derive(Clone)]
pub struct Loader {
    pub(super) source: Arc<dyn ChunkSource>,
    pub(super) registry: Arc<Registry>,
    pub(super) patches: Arc<Mutex<Patches>>,
}

/// What a [`Loader`] found at one position.
pub struct Loaded {
    pub pos: ChunkPos,
    pub(super) content: Option<Content>,
    pub(super) damage: Option<DamagedChunk>,
    /// The loader and the edits that it was made with, either of which may be out of date by the time it is inserted.
    pub(super) loader: Loader,
    pub(super) patch: Option<Patch>,
}

pub(super) struct Content {
    /// As the source has it, for finding the edits again.
    pub original: Chunk,
    pub chunk: Arc<Chunk>,
}

impl Loaded {
    /// The chunk, unless none exists there or it is damaged.
    pub fn chunk(&self) -> Option<&Arc<Chunk>> {
        Some(&self.content.as_ref()?.chunk)
    }
}

impl Loader {
    pub(super) fn new(source: Arc<dyn ChunkSource>, registry: Arc<Registry>, patches: Patches) -> Self {
        Self { source, registry, patches: Arc::new(Mutex::new(patches)) }
    }

    pub fn source(&self) -> &Arc<dyn ChunkSource> {
        &self.source
    }

    /// One with a copy of the edits.
    pub(super) fn fork(&self) -> Self {
        Self::new(Arc::clone(&self.source), Arc::clone(&self.registry), self.patches.lock().clone())
    }

    pub(super) fn take_edits_of(&self, fork: &Self) {
        self.patches.lock().clone_from(&fork.patches.lock());
    }

    /// Edits outlive a source's chunk that is trimmed or damaged, and then stand in air.
    pub fn load(&self, pos: ChunkPos) -> Loaded {
        let patch = self.patch(pos);
        let (original, mut damage) = match self.source.load(pos, &self.registry) {
            Ok(original) => (original, None),
            Err(damage) => (None, Some(damage)),
        };
        let content = original.or_else(|| patch.as_ref().map(|_| self.blank())).and_then(|original| {
            let damaged = |reason| damage = Some(DamagedChunk { file: "the world file".to_owned(), pos, reason });
            self.content(original, patch.as_ref()).map_err(damaged).ok()
        });
        Loaded { pos, content, damage, loader: self.clone(), patch }
    }

    /// Those whose edits are recorded, as they are for every chunk that has left memory.
    pub fn edited_chunks(&self) -> Vec<ChunkPos> {
        self.patches.lock().keys().copied().collect()
    }

    fn content(&self, mut original: Chunk, patch: Option<&Patch>) -> Result<Content, String> {
        let mut chunk = match patch {
            Some(patch) => patch.apply(&mut original, &self.registry)?,
            None => original.clone(),
        };
        light::light_chunk(&mut chunk, &self.registry, self.source.dimension().has_sky_light());
        Ok(Content { original, chunk: Arc::new(chunk) })
    }

    /// The chunk as the source has it, or air if it has none.
    pub(super) fn original(&self, pos: ChunkPos) -> Chunk {
        let mut original = self.source.load(pos, &self.registry).ok().flatten().unwrap_or_else(|| self.blank());
        // A damaged patch was reported when its chunk was loaded.
        let _ = self.patch(pos).map(|patch| patch.apply(&mut original, &self.registry));
        original
    }

    fn blank(&self) -> Chunk {
        Chunk::new(self.source.dimension().sections.clone())
    }

    pub(super) fn patch(&self, pos: ChunkPos) -> Option<Patch> {
        self.patches.lock().get(&pos).cloned()
    }

    pub(super) fn set_patch(&self, pos: ChunkPos, patch: Option<Patch>) {
        let mut patches = self.patches.lock();
        if patches.get(&pos) != patch.as_ref() {
            match patch {
                Some(patch) => Arc::make_mut(&mut patches).insert(pos, patch),
                None => Arc::make_mut(&mut patches).remove(&pos),
            };
        }
    }
}
