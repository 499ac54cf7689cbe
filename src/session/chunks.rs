//! Which of a dimension's chunks are in memory, and which of those tick.

use std::collections::BTreeSet;
use std::sync::Arc;

use itertools::Itertools;

use super::dimension::OpenDimension;
use super::{Loaded, Loader, Session};
use crate::block::StateId;
use crate::geom::{BlockBox, BlockPos, ChunkPos};
use crate::sim::{Action, EventId, Ticking, nature};
use crate::world::Chunk;

/// The most chunks that one command may touch, and that a script may keep ticking.
pub const MAX_CHUNKS: usize = 4096;
/// How many chunks are kept for a run of questions about scattered cells.
const CHUNKS_KEPT_FOR_READING: usize = 1024;

/// Who decides which of a dimension's chunks are in memory and tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChunkPolicy {
    /// A build in the void. It has no edge at which to notice that a chunk is missing, so all of it is in memory and
    /// all of it ticks.
    Everything,
    /// Terrain that viewers explore. The engine keeps the chunks near them.
    NearViewers,
    /// Terrain that a script works on. A chunk ticks once a command has touched it or something has spilled into it.
    Touched,
}

/// What [`ChunkPolicy::Touched`] remembers.
#[derive(Clone, Default)]
pub(super) struct Touched {
    /// The chunks that tick.
    pub awake: BTreeSet<ChunkPos>,
    /// The last event that was considered for waking chunks.
    followed: Option<EventId>,
    /// How many chunks stayed when the rest were last shed.
    needed: usize,
}

impl Session {
    pub fn chunk_policy(&self) -> ChunkPolicy {
        self.current.policy
    }

    /// Leaves the clock and the choice of chunks to an engine from now on.
    pub fn serve_viewers(&mut self) {
        self.is_live = true;
        for dimension in self.open_dimensions().filter(|dimension| dimension.policy == ChunkPolicy::Touched) {
            dimension.policy = ChunkPolicy::NearViewers;
        }
    }

    /// Loads those of `chunks` that are not in memory, and waits for them.
    pub fn load(&mut self, chunks: impl IntoIterator<Item = ChunkPos>) {
        if self.current.policy != ChunkPolicy::Everything {
            self.current.load(chunks);
        }
    }

    /// Takes chunks out of memory, keeping their edits.
    pub fn drop_chunks(&mut self, chunks: impl IntoIterator<Item = ChunkPos>) {
        if self.current.policy != ChunkPolicy::Everything {
            chunks.into_iter().for_each(|pos| self.current.unload(pos));
        }
    }

    /// Brings the chunks of `area` and their neighbours into memory. For a script they tick from now on.
    pub fn touch(&mut self, area: BlockBox) {
        let (dimension, chunks) = (&mut self.current, area.grown(16).chunks());
        dimension.last_touched = Some(area.min);
        match dimension.policy {
            ChunkPolicy::Everything => {}
            ChunkPolicy::NearViewers => dimension.load(chunks),
            ChunkPolicy::Touched => dimension.wake_or_load(chunks),
        }
    }

    /// Loads what it takes to describe one cell, and drops the rest once much has piled up. Nothing starts to tick.
    pub fn look_at(&mut self, pos: BlockPos) {
        if self.current.policy == ChunkPolicy::Touched {
            self.current.shed(CHUNKS_KEPT_FOR_READING);
        }
        // Light carries 14 cells.
        self.load(BlockBox::cell(pos).grown(14).chunks());
    }

    /// A chunk as it is at the moment shown. One that is not in memory is read, and not kept.
    pub fn peek(&self, pos: ChunkPos) -> Option<Arc<Chunk>> {
        self.cells().chunk(pos).cloned().or_else(|| self.current.loader.load(pos).chunk().cloned())
    }

    /// For workers. It serves the dimension and the definitions now in force.
    pub fn loader(&self) -> Loader {
        self.current.loader.clone()
    }

    /// Puts a worker's chunk into the world, unless it is there already. Damage becomes a notice, once.
    pub fn insert_chunk(&mut self, loaded: Loaded) {
        self.current.insert(loaded);
    }

    /// Replaces a chunk that another program has written. Our edits to it stay.
    pub fn refresh_chunk(&mut self, loaded: Loaded) {
        self.current.refresh(loaded);
    }

    /// Chooses the chunks in which time passes, for [`ChunkPolicy::NearViewers`].
    pub fn set_ticking(&mut self, chunks: BTreeSet<ChunkPos>) {
        let ticking = Ticking::Only(Arc::new(chunks));
        if *self.current.history.latest().ticking() != ticking {
            self.upkeep(Action::Ticking(ticking));
        }
    }

    /// The chunks written since the last call, in order.
    pub fn take_changed_chunks(&mut self) -> Vec<ChunkPos> {
        self.current.take_changed()
    }

    /// Every chunk that differs from its source, in memory or not, in order.
    pub fn edited_chunks(&mut self) -> Vec<ChunkPos> {
        self.current.edited_chunks()
    }

    /// What the source has in a cell whose chunk is in memory.
    pub fn original_block(&self, pos: BlockPos) -> Option<StateId> {
        self.current.original_block(pos)
    }

    /// Counts these chunks as ticking without loading them, so that a test reaches the limit quickly.
    #[cfg(test)]
    pub fn pretend_awake(&mut self, chunks: BTreeSet<ChunkPos>) {
        self.current.touched.awake = chunks;
    }
}

impl OpenDimension {
    /// Loads what the policy wants from the start. `awake` are the chunks that ticked for the script that saved it.
    pub(super) fn load_first_chunks(&mut self, awake: Vec<ChunkPos>) {
        match self.policy {
            ChunkPolicy::Everything => {
                let source = Arc::clone(&self.loader.source);
                let built = source.bounds().into_iter().flat_map(|bounds| source.chunks_in(bounds));
                let built = built.chain(self.edited_chunks()).collect_vec();
                self.load_before_history(built);
            }
            ChunkPolicy::NearViewers => {}
            ChunkPolicy::Touched => {
                self.history.upkeep(Action::Ticking(Ticking::Only(Arc::default())));
                self.wake(awake);
            }
        }
    }

    /// For a script, wakes the chunks that something has spilled into, and those ahead of any machine.
    pub(super) fn follow_activity(&mut self) {
        if self.policy != ChunkPolicy::Touched || !self.has_room() {
            return;
        }
        let spilled = self.gather_dirty();
        let log = self.history.log();
        let followed = std::mem::replace(&mut self.touched.followed, log.iter().next_back().map(|event| event.id));
        let events = log.iter().rev().take_while(|event| Some(event.id) > followed);
        let working = events.filter(|event| !nature::is_natural(event.reason.rule));
        let ahead =
            working.map(|event| ChunkPos::of(event.pos)).dedup().unique().flat_map(|pos| pos.square(1)).collect_vec();
        self.wake(spilled.into_iter().chain(ahead));
    }

    fn wake_or_load(&mut self, chunks: impl IntoIterator<Item = ChunkPos>) {
        if self.has_room() {
            self.wake(chunks);
        } else {
            self.shed(MAX_CHUNKS);
            self.load(chunks);
        }
    }

    /// Makes these chunks tick, and loads them with a ring of neighbours that do not.
    fn wake(&mut self, chunks: impl IntoIterator<Item = ChunkPos>) {
        let woken = chunks.into_iter().filter(|&pos| self.touched.awake.insert(pos)).collect_vec();
        if !woken.is_empty() {
            self.load(woken.into_iter().flat_map(|pos| pos.square(1)));
            self.history.upkeep(Action::Ticking(Ticking::Only(Arc::new(self.touched.awake.clone()))));
        }
    }

    /// Whether more chunks may wake. The first time that they may not, it says so.
    fn has_room(&mut self) -> bool {
        let has_room = self.touched.awake.len() < MAX_CHUNKS;
        if !has_room {
            self.warn_once(format!(
                "{MAX_CHUNKS} chunks tick for this script, which is the limit; time stands still in any more"
            ));
        }
        has_room
    }

    /// Once more than `most` chunks have been loaded only to be looked at, drops those that no awake one needs.
    fn shed(&mut self, most: usize) {
        if self.latest().chunks().len() <= self.touched.needed + most {
            return;
        }
        let loaded = self.latest().chunks().map(|(pos, _)| pos);
        for pos in loaded.filter(|pos| !pos.square(1).any(|near| self.touched.awake.contains(&near))).sorted() {
            self.unload(pos);
        }
        self.touched.needed = self.history.latest().world().chunks().len();
    }
}
