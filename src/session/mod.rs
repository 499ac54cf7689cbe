//! One open, running world. Whatever changes it goes through [`Session::apply`] or [`Session::step`].

mod base;
mod beside;
pub mod cells;
mod chunks;
mod clipboard;
mod clock;
mod dimension;
mod editing;
mod effect;
mod elsewhere;
mod fork;
mod loader;
mod mark;
mod nearby;
mod open;
mod reload;
mod saving;
mod script;
mod travel;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use chunks::{ChunkPolicy, MAX_CHUNKS};
pub use clipboard::Clipboard;
pub use clock::Clock;
pub use editing::claim_time_for;
pub use effect::{Effect, Panel, Query};
pub use elsewhere::OtherDimensions;
pub use fork::Fork;
pub use loader::{Loaded, Loader};
pub use mark::{Change, Mark};
pub use open::{Fallback, NewWorld, Opening, has_extension};
pub use saving::{NotKept, Saving};
pub use script::Script;
pub use travel::SavedPlayer;

use self::base::BaseWorld;
use self::dimension::OpenDimension;
use crate::block::Registry;
use crate::debug::{History, Stop};
use crate::geom::Pose;
use crate::sim::Simulation;
use crate::store::{Kits, SavedDimension};
use crate::survey::Survey;
use crate::text::Diagnostic;
use crate::world::{Chunk, ChunkSource, Dimension, World};

/// An open world: the base that it was made from, its dimensions with their edits, and the file that it is saved in.
///
/// Every dimension that has been entered stays open, with a simulation, a history and a clock of its own. One of them
/// is the *current* one, and methods that speak of cells, chunks or time act on that. A script has it to itself; the
/// engine selects a viewer's dimension before it does anything for them.
pub struct Session {
    title: String,
    base: Arc<BaseWorld>,
    current: OpenDimension,
    /// The other open dimensions, by name.
    others: BTreeMap<String, OpenDimension>,
    /// The dimensions that the world file holds and that nobody has entered.
    closed: BTreeMap<String, SavedDimension>,
    pack_names: Vec<String>,
    kits: Kits,
    saving: saving::SaveState,
    /// Whether an engine runs it for viewers.
    is_live: bool,
    /// With the dimension that it plays in.
    script: Option<(Box<dyn Script>, String)>,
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

    /// The current dimension's chunks, without the edits to them.
    pub fn source(&self) -> &Arc<dyn ChunkSource> {
        &self.current.loader.source
    }

    pub fn dimension(&self) -> &Dimension {
        self.source().dimension()
    }

    /// The seed, if the world is a generated one.
    pub fn seed(&self) -> Option<i64> {
        matches!(*self.base, BaseWorld::Generated(_)).then(|| self.base.seed())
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

    /// Tells this dimension from every other, and from itself before its scene was run again.
    pub fn epoch(&self) -> u64 {
        self.current.epoch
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
        self.current.clock
    }

    /// The clock of any dimension that is open.
    pub fn clock_of(&self, dimension: &str) -> Option<Clock> {
        Some(if dimension == self.dimension().name { self.clock() } else { self.others.get(dimension)?.clock })
    }

    pub fn clock_mut(&mut self) -> &mut Clock {
        self.saving.is_behind = true;
        &mut self.current.clock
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
        self.notify(self.registry().take_late_warnings());
        for dimension in self.open_dimensions() {
            dimension.notices.extend(dimension.history.take_warnings().into_iter().map(Diagnostic::warning));
        }
        self.current.notices.extend(self.stop.take().map(Diagnostic::warning));
        if self.sim().tick() > self.current.first_tick {
            self.source().note_time_has_run();
        }
        self.notify(self.source().take_warnings().into_iter().map(Diagnostic::warning));
        self.open_dimensions().flat_map(|dimension| std::mem::take(&mut dimension.notices)).collect()
    }

    pub fn notify(&mut self, notices: impl IntoIterator<Item = Diagnostic>) {
        self.current.notices.extend(notices);
    }

    /// Makes a notice of each damaged chunk that has had none: loading, surveying and searching can all meet the same.
    pub fn note_damage(&mut self, damage: impl IntoIterator<Item = String>) {
        damage.into_iter().for_each(|damage| self.current.warn_once(damage));
    }

    pub fn mark(&self) -> Option<&Mark> {
        self.current.mark.as_ref()
    }

    pub fn set_mark(&mut self) {
        self.current.mark = Some(Mark::new(self.current.history.world()));
    }
}
