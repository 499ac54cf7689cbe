//! One open, running world. Whatever changes it goes through [`Session::apply`] or [`Session::step`].

mod clock;
mod ground;
mod loader;
mod mark;
mod nearby;
mod open;
mod playback;
mod reload;
mod saving;
mod stage;
#[cfg(test)]
mod tests;
mod waking;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;

pub use clock::Clock;
pub use loader::{Loaded, Loader};
pub(super) use mark::{Change, Mark};
pub(super) use open::has_extension;
pub use open::{Fallback, Opening};
pub use waking::MAX_CHUNKS;

use self::ground::Ground;
use self::stage::Stage;
use super::Effect;
use crate::block::{Registry, StateId};
use crate::debug::{History, Label, Stop};
use crate::geom::{BlockPos, ChunkPos, Pose};
use crate::sim::{Action, Refusal, Runaway, Simulation, Ticking};
use crate::store::{Kits, SavedDimension};
use crate::survey::Survey;
use crate::text::Diagnostic;
use crate::world::{Chunk, ChunkSource, Dimension, World};

pub struct Session {
    title: String,
    ground: Ground,
    stage: Stage,
    /// The dimensions that are not open, as the world file would hold them.
    other_dimensions: BTreeMap<String, SavedDimension>,
    pack_names: Vec<String>,
    kits: Kits,
    clock: Clock,
    keeper: saving::Keeper,
    is_live: bool,
    epoch: u64,
    playback: Option<playback::Playback>,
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
        &self.stage.loader.registry
    }

    /// The open dimension's chunks, without the edits to them.
    pub fn source(&self) -> &Arc<dyn ChunkSource> {
        &self.stage.loader.source
    }

    pub fn dimension(&self) -> &Dimension {
        self.source().dimension()
    }

    pub fn dimensions(&self) -> Vec<String> {
        let kept = self.other_dimensions.keys().chain([&self.dimension().name]).cloned();
        self.ground.dimensions().into_iter().chain(kept).unique().collect()
    }

    /// The seed, if the world is a generated one.
    pub fn seed(&self) -> Option<i64> {
        matches!(self.ground, Ground::Generated(_)).then(|| self.ground.seed())
    }

    /// The other program's save or structure that the world is.
    pub fn source_path(&self) -> Option<&std::path::Path> {
        self.ground.path()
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
        self.stage.history.sim()
    }

    pub fn history(&self) -> &History {
        &self.stage.history
    }

    pub fn history_mut(&mut self) -> &mut History {
        self.keeper.is_behind = true;
        &mut self.stage.history
    }

    /// A snapshot of the moment shown, with its light up to date.
    pub fn world(&mut self) -> World {
        self.stage.history.flush_light();
        self.stage.history.world()
    }

    /// A snapshot of the moment shown, whose light may lag.
    pub(super) fn cells(&self) -> World {
        self.stage.history.world()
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
        self.keeper.is_behind = true;
        &mut self.clock
    }

    /// The time from one [`step`](Self::step) to the next, or `None` while frozen.
    pub fn tick_interval(&self) -> Option<Duration> {
        self.clock.interval()
    }

    /// Where a new viewer starts: where the last one stood, or with a view of what is built.
    pub fn start(&self) -> Pose {
        let framed = || {
            self.built().filter(|_| !self.is_imported() || self.stage.is_adrift).map(crate::world::framing::frame_box)
        };
        self.stage.pose.or_else(framed).unwrap_or_else(|| self.source().start(self.registry()))
    }

    /// Remembers where the viewer stands, for the next start.
    pub fn note_pose(&mut self, pose: Pose) {
        self.keeper.is_behind |= self.stage.pose.replace(pose) != Some(pose);
    }

    pub fn kits(&self) -> &Kits {
        &self.kits
    }

    /// Remembers the viewers' game modes and hotbars, for the next start.
    pub fn note_kits(&mut self, kits: &Kits) {
        if self.kits != *kits {
            self.kits.clone_from(kits);
            self.keeper.is_behind = true;
        }
    }

    /// The warnings that have come up since the last call.
    pub fn take_notices(&mut self) -> Vec<Diagnostic> {
        self.stage.notices.extend(self.stop.take().map(Diagnostic::warning));
        std::mem::take(&mut self.stage.notices)
    }

    pub(super) fn notify(&mut self, notices: impl IntoIterator<Item = Diagnostic>) {
        self.stage.notices.extend(notices);
    }

    /// Makes a notice of each damaged chunk that has had none: loading, surveying and searching can all meet the same.
    pub fn note_damage(&mut self, damage: impl IntoIterator<Item = String>) {
        damage.into_iter().for_each(|damage| self.stage.warn_once(damage));
    }

    /// The breakpoint that froze the clock. If nobody takes it, it becomes a notice.
    pub fn take_stop(&mut self) -> Option<Stop> {
        self.stop.take()
    }

    /// What a playing demo asks of every viewer.
    pub fn take_effects(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.effects)
    }

    /// Whether the scene that was opened stopped at a failed expectation.
    pub fn scene_failed(&self) -> bool {
        self.scene_failed
    }

    /// Makes an edit. `label` says who made it, and gives the console line that does the same.
    pub fn apply(&mut self, action: Action, label: Label) -> Result<(), Refusal> {
        let result = self.history_mut().apply(action, label);
        self.keeper.has_edits |= !matches!(result, Err(Refusal::Refused(_)));
        self.settle(matches!(result, Err(Refusal::Runaway(_))));
        result
    }

    /// Takes back the author's last edit, and returns its label.
    pub fn undo(&mut self, author: &str) -> Option<Label> {
        if !self.stage.is_void() {
            // The viewer may have walked away from it.
            self.load(self.history().undo_reach(author));
        }
        let undone = self.history_mut().undo(author)?;
        self.keeper.has_edits = true;
        self.settle(false);
        Some(undone)
    }

    /// Tells the simulation what is no edit, such as where players stand.
    pub fn upkeep(&mut self, action: Action) {
        self.stage.history.upkeep(action);
    }

    /// Runs one tick. A breakpoint or a runaway freezes the clock.
    pub fn step(&mut self) -> Result<(), Runaway> {
        self.clock.owed = self.clock.owed.saturating_sub(1);
        if !self.is_live && self.stage.history.span().end() == self.stage.history.span().start() {
            self.warn_of_unsimulated_near(self.stage.last_touched.unwrap_or_default());
        }
        let is_new = self.sim().tick() == self.stage.history.latest().tick();
        let result = self.history_mut().step();
        self.settle(result.is_err());
        if is_new {
            self.play_cues();
        }
        result
    }

    fn settle(&mut self, ran_away: bool) {
        let stop = self.stage.history.take_stop();
        if stop.is_some() || ran_away {
            self.clock.stop();
        }
        self.stop = stop.or(self.stop.take());
        if self.wakes_chunks() && self.stage.has_room() {
            self.follow_activity();
        }
    }

    /// Loads those of `chunks` that are not in memory, on all cores, and waits for them.
    pub fn load(&mut self, chunks: impl IntoIterator<Item = ChunkPos>) {
        if !self.stage.is_void() {
            self.stage.load(chunks);
        }
    }

    /// For workers. It serves the dimension and the definitions now in force.
    pub fn loader(&self) -> Loader {
        self.stage.loader.clone()
    }

    /// Puts a worker's chunk into the world, unless it is there already. Damage becomes a notice, once.
    pub fn insert_chunk(&mut self, loaded: Loaded) {
        self.stage.insert(loaded);
    }

    /// Replaces a chunk that another program has written. Our edits to it stay.
    pub fn refresh_chunk(&mut self, loaded: Loaded) {
        self.stage.refresh(loaded);
    }

    /// Takes chunks out of memory, keeping their edits. The void keeps all of its own.
    pub fn drop_chunks(&mut self, chunks: impl IntoIterator<Item = ChunkPos>) {
        if !self.stage.is_void() {
            chunks.into_iter().for_each(|pos| self.stage.unload(pos));
        }
    }

    /// Chooses the chunks in which time passes. All of the void always ticks.
    pub fn set_ticking(&mut self, chunks: BTreeSet<ChunkPos>) {
        let ticking = Ticking::Only(Arc::new(chunks));
        if !self.stage.is_void() && *self.stage.history.latest().ticking() != ticking {
            self.upkeep(Action::Ticking(ticking));
        }
    }

    /// The chunks written since the last call, in order.
    pub fn take_changed_chunks(&mut self) -> Vec<ChunkPos> {
        self.stage.take_changed()
    }

    /// Every chunk that differs from its source, in memory or not, in order.
    pub fn edited_chunks(&mut self) -> Vec<ChunkPos> {
        self.stage.edited_chunks()
    }

    /// What the source has in a cell whose chunk is in memory.
    pub(super) fn original_block(&self, pos: BlockPos) -> Option<StateId> {
        self.stage.original_block(pos)
    }

    pub(super) fn mark(&self) -> Option<&Mark> {
        self.stage.mark.as_ref()
    }

    pub(super) fn set_mark(&mut self) {
        self.stage.mark = Some(Mark::new(self.stage.history.world()));
    }

    /// The full name of the dimension that a user means.
    pub(super) fn dimension_named(&self, name: &str) -> anyhow::Result<String> {
        Ok(self.ground.source(Some(name), &self.dimensions())?.dimension().name.clone())
    }

    /// Opens another dimension. The one that closes keeps its edits and everything in flight, but not its history.
    pub fn switch_dimension(&mut self, name: &str) -> Result<(), Diagnostic> {
        let source = self.ground.source(Some(name), &self.dimensions()).map_err(Diagnostic::new)?;
        let (leaving, entering) = (self.dimension().name.clone(), source.dimension().name.clone());
        if leaving == entering {
            return Ok(());
        }
        let kept = self.other_dimensions.get(&entering).cloned().unwrap_or_default();
        let stage = Stage::open(&self.ground, source, self.registry(), kept).map_err(Diagnostic::new)?;
        self.other_dimensions.remove(&entering);
        self.other_dimensions.insert(leaving, self.stage.capture()());
        self.replace_stage(stage);
        Ok(())
    }

    fn replace_stage(&mut self, stage: Stage) {
        let old = std::mem::replace(&mut self.stage, stage);
        self.stage.notices.splice(0..0, old.notices);
        self.stage.history.set_limit(old.history.limit());
        self.playback = None;
        self.epoch += 1;
        self.keeper.is_behind = true;
        self.begin_stage();
    }
}
