//! Which chunks are loaded and tick for a script, which has no viewer to follow.

use std::sync::Arc;

use itertools::Itertools;

use super::Session;
use super::dimension::OpenDimension;
use crate::geom::{BlockBox, BlockPos, ChunkPos};
use crate::sim::{Action, Ticking, nature};

/// The most chunks that one command may touch, and that a script may keep ticking.
pub const MAX_CHUNKS: usize = 4096;
/// How many chunks are kept for a run of questions about scattered cells.
const CHUNKS_KEPT_FOR_READING: usize = 1024;

impl Session {
    /// Whether the session itself chooses what ticks. An engine does that for viewers, and all of the void ticks.
    pub(super) fn wakes_chunks(&self) -> bool {
        !self.is_live && !self.current.is_void()
    }

    /// Wakes the chunks that something has spilled into, and those ahead of any machine.
    pub(super) fn follow_activity(&mut self) {
        let spilled = self.current.gather_dirty();
        let log = self.current.history.log();
        let followed = std::mem::replace(&mut self.current.followed, log.iter().next_back().map(|event| event.id));
        let events = log.iter().rev().take_while(|event| Some(event.id) > followed);
        let working = events.filter(|event| !nature::RULES.contains(&event.reason.rule));
        let ahead =
            working.map(|event| ChunkPos::of(event.pos)).dedup().unique().flat_map(|pos| pos.square(1)).collect_vec();
        self.current.wake(spilled.into_iter().chain(ahead));
    }

    /// Lets the chunks that ticked for the script that saved the world tick for this one.
    pub(super) fn begin_dimension(&mut self) {
        if self.current.has_lost_base {
            // Without the base, time would make sand fall and torches drop, and an autosave would keep that.
            self.clock.stop();
            self.saving.stop_saving_itself();
        }
        let awake = std::mem::take(&mut self.current.awake);
        if self.wakes_chunks() {
            self.current.history.upkeep(Action::Ticking(Ticking::Only(Arc::default())));
            self.current.wake(awake);
        }
    }

    /// Brings the chunks of `area` and their neighbours into memory. For a script they tick from now on.
    pub fn touch(&mut self, area: BlockBox) {
        let chunks = area.grown(16).chunks();
        self.current.last_touched = Some(area.min);
        if !self.wakes_chunks() {
            self.load(chunks);
        } else if self.current.has_room() {
            self.current.wake(chunks);
        } else {
            self.current.shed(MAX_CHUNKS);
            self.current.load(chunks);
        }
    }

    /// Counts these chunks as ticking without loading them, so that a test reaches the limit quickly.
    #[cfg(test)]
    pub fn pretend_awake(&mut self, chunks: std::collections::BTreeSet<ChunkPos>) {
        self.current.awake = chunks;
    }

    /// Loads what it takes to describe one cell, and drops the rest once much has piled up. Nothing starts to tick.
    pub fn look_at(&mut self, pos: BlockPos) {
        self.current.shed(CHUNKS_KEPT_FOR_READING);
        // Light carries 14 cells.
        self.load(BlockBox::cell(pos).grown(14).chunks());
    }
}

impl OpenDimension {
    /// Makes these chunks tick for a script, and loads them with a ring of neighbours that do not.
    fn wake(&mut self, chunks: impl IntoIterator<Item = ChunkPos>) {
        let woken = chunks.into_iter().filter(|&pos| self.awake.insert(pos)).collect_vec();
        if !woken.is_empty() {
            self.load(woken.into_iter().flat_map(|pos| pos.square(1)));
            self.history.upkeep(Action::Ticking(Ticking::Only(Arc::new(self.awake.clone()))));
        }
    }

    /// Whether more chunks may wake. The first time that they may not, it says so.
    pub fn has_room(&mut self) -> bool {
        let has_room = self.awake.len() < MAX_CHUNKS;
        if !has_room {
            self.warn_once(format!(
                "{MAX_CHUNKS} chunks tick for this script, which is the limit; time stands still in any more"
            ));
        }
        has_room
    }

    /// Once more than `most` chunks have been loaded only to be looked at, drops those that no awake one needs.
    fn shed(&mut self, most: usize) {
        if self.is_void() || self.latest().chunks().len() <= self.needed + most {
            return;
        }
        let loaded = self.latest().chunks().map(|(pos, _)| pos);
        for pos in loaded.filter(|pos| !pos.square(1).any(|near| self.awake.contains(&near))).sorted() {
            self.unload(pos);
        }
        self.needed = self.history.latest().world().chunks().len();
    }
}
