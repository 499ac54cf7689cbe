//! One open, running world. Whatever changes it goes through [`Session::apply`] or [`Session::step`].

mod base;
pub mod cells;
mod clock;
mod dimension;
mod effect;
mod loader;
mod mark;
mod nearby;
mod open;
mod reload;
mod saving;
mod script;
mod waking;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;

pub use clock::Clock;
pub use effect::{Effect, Panel, Query};
pub use loader::{Loaded, Loader};
pub use mark::{Change, Mark};
pub use open::has_extension;
pub use open::{Fallback, Opening};
pub use saving::NotKept;
pub use script::Script;
pub use waking::MAX_CHUNKS;

use self::base::BaseWorld;
use self::dimension::OpenDimension;
use crate::block::{Registry, StateId};
use crate::debug::{History, Label, Stop};
use crate::geom::{BlockPos, ChunkPos, Pose};
use crate::sim::{Action, BULK_SIZE, Refusal, Runaway, Simulation, Ticking};
use crate::store::{Kits, SavedDimension};
use crate::survey::Survey;
use crate::task::{self, Interrupted};
use crate::text::Diagnostic;
use crate::world::{Chunk, ChunkSource, Dimension, World};

pub struct Session {
    title: String,
    base: BaseWorld,
    current: OpenDimension,
    /// The dimensions that are not open, as the world file would hold them.
    other_dimensions: BTreeMap<String, SavedDimension>,
    pack_names: Vec<String>,
    kits: Kits,
    clock: Clock,
    saving: saving::SaveState,
    is_live: bool,
    epoch: u64,
    script: Option<Box<dyn Script>>,
    effects: Vec<Effect>,
    stop: Option<Stop>,
    scene_failed: bool,
    watcher: Option<reload::Watcher>,
}

impl Session {
    /// What to call the world: its file's name, or its seed. Not yet made printable.
    pub fn title(&self) -> &str {
        &self.title
    }

    pub fn registry(&self) -> &Arc<Registry> {
        &self.current.loader.registry
    }

    /// The open dimension's chunks, without the edits to them.
    pub fn source(&self) -> &Arc<dyn ChunkSource> {
        &self.current.loader.source
    }

    pub fn dimension(&self) -> &Dimension {
        self.source().dimension()
    }

    pub fn dimensions(&self) -> Vec<String> {
        let kept = self.other_dimensions.keys().chain([&self.dimension().name]).cloned();
        self.base.dimensions().into_iter().chain(kept).unique().collect()
    }

    /// The seed, if the world is a generated one.
    pub fn seed(&self) -> Option<i64> {
        matches!(self.base, BaseWorld::Generated(_)).then(|| self.base.seed())
    }

    /// The other program's save or structure that the world is.
    pub fn source_path(&self) -> Option<&std::path::Path> {
        self.base.path()
    }

    pub fn is_imported(&self) -> bool {
        self.source_path().is_some()
    }

    pub fn is_live(&self) -> bool {
        self.is_live
    }

    /// Grows whenever the world is replaced as a whole, by another dimension or by a scene that was read again.
    pub fn epoch(&self) -> u64 {
        self.epoch
    }

    /// The moment shown, which is the past after a rewind.
    pub fn sim(&self) -> &Simulation {
        self.current.history.sim()
    }

    pub fn history(&self) -> &History {
        &self.current.history
    }

    pub fn history_mut(&mut self) -> &mut History {
        self.saving.is_behind = true;
        &mut self.current.history
    }

    /// A snapshot of the moment shown, with its light up to date.
    pub fn world(&mut self) -> World {
        self.current.history.flush_light();
        self.current.history.world()
    }

    /// A snapshot of the moment shown, whose light may lag.
    pub fn cells(&self) -> World {
        self.current.history.world()
    }

    /// A survey of the world with its edits, for the map and far terrain. Later edits must be noted in it.
    pub fn survey(&mut self) -> Survey {
        let (survey, loader) = (Survey::new(Arc::clone(self.source()), Arc::clone(self.registry())), self.loader());
        let edited = self.edited_chunks();
        survey.note_saved(edited.iter().copied(), move |pos| loader.load(pos).chunk().map(|chunk| Chunk::clone(chunk)));
        let world = self.world();
        for pos in edited.into_iter().filter(|&pos| world.holds(pos)) {
            world.chunk(pos).into_iter().for_each(|chunk| survey.note_chunk(pos, chunk));
        }
        survey
    }

    pub fn clock(&self) -> Clock {
        self.clock
    }

    pub fn clock_mut(&mut self) -> &mut Clock {
        self.saving.is_behind = true;
        &mut self.clock
    }

    /// The time from one [`step`](Self::step) to the next, or `None` while frozen.
    pub fn tick_interval(&self) -> Option<Duration> {
        self.clock.interval()
    }

    /// Where a new viewer starts: where the last one stood, or with a view of what is built.
    pub fn start(&self) -> Pose {
        let framed = || {
            self.built()
                .filter(|_| !self.is_imported() || self.current.has_lost_base)
                .map(crate::world::framing::frame_box)
        };
        self.current.pose.or_else(framed).unwrap_or_else(|| self.source().start(self.registry()))
    }

    /// Remembers where the viewer stands, for the next start.
    pub fn note_pose(&mut self, pose: Pose) {
        self.saving.is_behind |= self.current.pose.replace(pose) != Some(pose);
    }

    pub fn kits(&self) -> &Kits {
        &self.kits
    }

    /// Remembers the viewers' game modes and hotbars, for the next start.
    pub fn note_kits(&mut self, kits: &Kits) {
        if self.kits != *kits {
            self.kits.clone_from(kits);
            self.saving.is_behind = true;
        }
    }

    /// The warnings that have come up since the last call.
    pub fn take_notices(&mut self) -> Vec<Diagnostic> {
        self.current.notices.extend(self.stop.take().map(Diagnostic::warning));
        self.notify(self.source().take_warnings().into_iter().map(Diagnostic::warning));
        std::mem::take(&mut self.current.notices)
    }

    pub fn notify(&mut self, notices: impl IntoIterator<Item = Diagnostic>) {
        self.current.notices.extend(notices);
    }

    /// Makes a notice of each damaged chunk that has had none: loading, surveying and searching can all meet the same.
    pub fn note_damage(&mut self, damage: impl IntoIterator<Item = String>) {
        damage.into_iter().for_each(|damage| self.current.warn_once(damage));
    }

    /// The breakpoint that froze the clock. If nobody takes it, it becomes a notice.
    pub fn take_stop(&mut self) -> Option<Stop> {
        self.stop.take()
    }

    /// Makes an edit. `label` says who made it, and gives the console line that does the same.
    pub fn apply(&mut self, action: Action, label: Label) -> Result<(), Refusal> {
        let result = self.history_mut().apply(action, label);
        self.saving.has_edits |= !matches!(result, Err(Refusal::Refused(_)));
        self.settle(matches!(result, Err(Refusal::Runaway(_))));
        result
    }

    /// Takes back the author's last edit, and returns its label.
    pub fn undo(&mut self, author: &str) -> Result<Option<Label>, Interrupted> {
        let Some((action, chunks)) = self.history().next_undo(author) else { return Ok(None) };
        claim_time_for(action)?;
        // The viewer may have walked away from it.
        self.load(chunks);
        task::check()?;
        let undone = self.history_mut().undo(author);
        self.saving.has_edits = true;
        self.settle(false);
        Ok(undone)
    }

    /// Makes the edit that the author last undid again, and returns its label.
    pub fn redo(&mut self, author: &str) -> Result<Option<Label>, Diagnostic> {
        let Some(action) = self.history().next_redo(author) else { return Ok(None) };
        claim_time_for(action)?;
        action.reach().into_iter().for_each(|area| self.touch(area));
        task::check()?;
        let result = self.history_mut().redo(author).transpose();
        self.saving.has_edits = true;
        self.settle(matches!(result, Err(Refusal::Runaway(_))));
        result.map_err(Diagnostic::new)
    }

    /// Tells the simulation what is no edit, such as where players stand.
    pub fn upkeep(&mut self, action: Action) {
        self.current.history.upkeep(action);
    }

    /// Runs one tick. A breakpoint or a runaway freezes the clock.
    pub fn step(&mut self) -> Result<(), Runaway> {
        self.clock.owed = self.clock.owed.saturating_sub(1);
        if !self.is_live && self.current.history.span().end() == self.current.history.span().start() {
            self.warn_of_unsimulated_near(self.current.last_touched.unwrap_or_default());
        }
        let is_new = self.sim().tick() == self.current.history.latest().tick();
        let result = self.history_mut().step();
        self.settle(result.is_err());
        if is_new {
            self.continue_script();
        }
        result
    }

    fn settle(&mut self, ran_away: bool) {
        let stop = self.current.history.take_stop();
        if stop.is_some() || ran_away {
            self.clock.stop();
        }
        self.stop = stop.or(self.stop.take());
        if self.wakes_chunks() && self.current.has_room() {
            self.follow_activity();
        }
    }

    /// Loads those of `chunks` that are not in memory, on all cores, and waits for them.
    pub fn load(&mut self, chunks: impl IntoIterator<Item = ChunkPos>) {
        if !self.current.is_void() {
            self.current.load(chunks);
        }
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

    /// Takes chunks out of memory, keeping their edits. The void keeps all of its own.
    pub fn drop_chunks(&mut self, chunks: impl IntoIterator<Item = ChunkPos>) {
        if !self.current.is_void() {
            chunks.into_iter().for_each(|pos| self.current.unload(pos));
        }
    }

    /// Chooses the chunks in which time passes. All of the void always ticks.
    pub fn set_ticking(&mut self, chunks: BTreeSet<ChunkPos>) {
        let ticking = Ticking::Only(Arc::new(chunks));
        if !self.current.is_void() && *self.current.history.latest().ticking() != ticking {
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

    pub fn mark(&self) -> Option<&Mark> {
        self.current.mark.as_ref()
    }

    pub fn set_mark(&mut self) {
        self.current.mark = Some(Mark::new(self.current.history.world()));
    }

    /// The full name of the dimension that a user means.
    pub fn dimension_named(&self, name: &str) -> anyhow::Result<String> {
        Ok(self.base.source(Some(name), &self.dimensions())?.dimension().name.clone())
    }

    /// Opens another dimension. The one that closes keeps its edits and everything in flight, but not its history.
    pub fn switch_dimension(&mut self, name: &str) -> Result<(), Diagnostic> {
        let source = self.base.source(Some(name), &self.dimensions()).map_err(Diagnostic::new)?;
        let (leaving, entering) = (self.dimension().name.clone(), source.dimension().name.clone());
        if leaving == entering {
            return Ok(());
        }
        let kept = self.other_dimensions.get(&entering).cloned().unwrap_or_default();
        let current = OpenDimension::open(&self.base, source, self.registry(), kept).map_err(Diagnostic::new)?;
        self.other_dimensions.remove(&entering);
        self.other_dimensions.insert(leaving, self.current.capture()());
        self.replace_dimension(current);
        Ok(())
    }

    fn replace_dimension(&mut self, current: OpenDimension) {
        let old = std::mem::replace(&mut self.current, current);
        self.current.notices.splice(0..0, old.notices);
        self.current.history.set_limit(old.history.limit());
        self.script.take_if(|script| script.path().is_none());
        self.epoch += 1;
        self.saving.is_behind = true;
        self.begin_dimension();
    }
}

/// Fails where a large edit may not be made, or the command that makes it has been interrupted.
pub fn claim_time_for(action: &Action) -> Result<(), Interrupted> {
    if action.size() > BULK_SIZE { task::claim_time() } else { task::check() }
}
