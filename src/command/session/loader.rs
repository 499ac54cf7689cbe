//! Makes chunks ready to join the world, on any thread: the source's chunk, the edits to it, and its own light.

use std::sync::Arc;

use parking_lot::Mutex;

use crate::block::Registry;
use crate::geom::ChunkPos;
use crate::light;
use crate::store::{Patch, Patches};
use crate::world::{Chunk, ChunkSource, DamagedChunk};

#[derive(Clone)]
pub struct Loader {
    pub(super) source: Arc<dyn ChunkSource>,
    pub(super) registry: Arc<Registry>,
    pub(super) patches: Arc<Mutex<Patches>>,
}

/// What a [`Loader`] found at one position.
pub struct Loaded {
    pub pos: ChunkPos,
    pub(super) content: Result<Option<Content>, DamagedChunk>,
    /// The loader and the edits that it was made with, either of which may be out of date by the time it is inserted.
    pub(super) loader: Loader,
    pub(super) patch: Option<Patch>,
}

pub(super) struct Content {
    /// As the source has it.
    pub original: Chunk,
    pub chunk: Arc<Chunk>,
}

impl Loaded {
    /// The chunk, unless none exists there or it is damaged.
    pub fn chunk(&self) -> Option<&Arc<Chunk>> {
        Some(&self.content.as_ref().ok()?.as_ref()?.chunk)
    }
}

impl Loader {
    pub(super) fn new(source: Arc<dyn ChunkSource>, registry: Arc<Registry>, patches: Patches) -> Self {
        Self { source, registry, patches: Arc::new(Mutex::new(patches)) }
    }

    pub fn load(&self, pos: ChunkPos) -> Loaded {
        let patch = self.patch(pos);
        Loaded { pos, content: self.content(pos, patch.as_ref()), loader: self.clone(), patch }
    }

    fn content(&self, pos: ChunkPos, patch: Option<&Patch>) -> Result<Option<Content>, DamagedChunk> {
        // Edits outlive a chunk that was trimmed from the source.
        let Some(original) = self.source.load(pos, &self.registry)?.or_else(|| patch.map(|_| self.blank())) else {
            return Ok(None);
        };
        let mut chunk = original.clone();
        if let Some(patch) = patch {
            let damaged = |reason| DamagedChunk { file: "the world file".to_owned(), pos, reason };
            patch.apply(&mut chunk, &self.registry).map_err(damaged)?;
        }
        light::light_chunk(&mut chunk, &self.registry, self.source.dimension().has_sky_light());
        Ok(Some(Content { original, chunk: Arc::new(chunk) }))
    }

    /// The chunk as the source has it, or air if it has none.
    pub(super) fn original(&self, pos: ChunkPos) -> Chunk {
        self.source.load(pos, &self.registry).ok().flatten().unwrap_or_else(|| self.blank())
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
