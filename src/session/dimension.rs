//! A dimension that is open: its simulation, the chunks in memory, and the record of their edits.
//!
//! A chunk's edits are recorded as a patch before it leaves memory, and are laid over it again when it returns.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Context, Result};
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::Clock;
use super::base::BaseWorld;
use super::chunks::{ChunkPolicy, Touched};
use super::loader::{Loaded, Loader};
use super::mark::Mark;
use crate::block::{Registry, RuleSet, StateId};
use crate::debug::{ForkPoint, History, MAX_WATCHES, Watch};
use crate::geom::{BlockPos, ChunkPos, Pose};
use crate::sim::{Action, GameRules, InFlight, Simulation};
use crate::store::{Patch, SavedDimension};
use crate::task;
use crate::text::Diagnostic;
use crate::world::{Chunk, ChunkSource, World};

/// Loading more chunks than this is long work.
const BRIEF_LOAD: usize = 16;
/// How many chunks are read between two looks at whether to go on.
const BATCH: usize = 64;
/// The time of day in a new generated world.
const MORNING: u64 = 2000;

/// A dimension's row in the world file.
#[derive(Serialize, Deserialize)]
struct State {
    simulation: InFlight,
    viewer: Option<Pose>,
    /// The chunks that a script kept ticking.
    awake: Vec<ChunkPos>,
    source_stamp: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    watches: Vec<Watch>,
}

/// One dimension of an open world: its history and clock, the chunks in memory, and how they differ from its base.
#[derive(Clone)]
pub struct OpenDimension {
    pub history: History,
    pub loader: Loader,
    pub clock: Clock,
    /// No other dimension that this process has opened has the same.
    pub epoch: u64,
    pub policy: ChunkPolicy,
    pub(super) touched: Touched,
    /// The edits stand in the void, because their source has gone.
    pub has_lost_base: bool,
    /// Where the viewer last stood, if one ever was placed.
    pub pose: Option<Pose>,
    pub mark: Option<Mark>,
    pub last_touched: Option<BlockPos>,
    pub notices: Vec<Diagnostic>,
    pub(super) first_tick: u64,
    /// How many of the next ticks may be slow.
    pub ticks_watched: u32,
    /// The chunks in memory as their source has them. They share their cells with the world until those are written.
    originals: FxHashMap<ChunkPos, Arc<Chunk>>,
    /// Written since their patch was made.
    unrecorded: BTreeSet<ChunkPos>,
    /// Written since the engine last asked.
    changed: BTreeSet<ChunkPos>,
    warned: FxHashSet<String>,
    source_stamp: Option<String>,
}

impl OpenDimension {
    pub fn open(
        base: &BaseWorld,
        source: Arc<dyn ChunkSource>,
        registry: &Arc<Registry>,
        saved: SavedDimension,
        mut clock: Clock,
        is_live: bool,
    ) -> Result<Self> {
        static NEXT_EPOCH: AtomicU64 = AtomicU64::new(1);
        let name = &source.dimension().name;
        let kept: Option<State> = (!saved.state.is_empty())
            .then(|| serde_json::from_str(&saved.state))
            .transpose()
            .with_context(|| format!("the world file is damaged: the state of {name}"))?;
        let (mut source_stamp, mut notices) = (base.stamp(&*source), Vec::new());
        let mut sim = new_simulation(base, &*source, registry, &mut notices);
        let has_lost_base = !base.dimensions().contains(name);
        let (mut pose, mut awake, mut watches) = (None, Vec::new(), Vec::new());
        if let Some(kept) = kept {
            if has_lost_base {
                notices.push(base.absence(name));
                source_stamp = kept.source_stamp;
            } else if let Some(path) = base.path().filter(|_| kept.source_stamp != source_stamp) {
                let message = format!("{} has been written since these edits were saved", path.display());
                notices
                    .push(Diagnostic::warning(message).help("edited cells keep their edits; the rest is as it is now"));
            }
            sim.restore(kept.simulation);
            (pose, awake, watches) = (kept.viewer, kept.awake, kept.watches);
        }
        if has_lost_base {
            // Without the base, time would make sand fall and torches drop, and a save would keep that.
            clock.stop();
        }
        let policy = match (sim.world().is_void(), is_live) {
            (true, _) => ChunkPolicy::Everything,
            (false, true) => ChunkPolicy::NearViewers,
            (false, false) => ChunkPolicy::Touched,
        };
        let mut dimension = Self {
            first_tick: sim.tick(),
            history: History::new(sim),
            loader: Loader::new(source, Arc::clone(registry), saved.patches),
            clock,
            epoch: NEXT_EPOCH.fetch_add(1, Ordering::Relaxed),
            policy,
            touched: Touched::default(),
            has_lost_base,
            pose,
            mark: None,
            last_touched: None,
            notices,
            ticks_watched: 0,
            originals: FxHashMap::default(),
            unrecorded: BTreeSet::new(),
            changed: BTreeSet::new(),
            warned: FxHashSet::default(),
            source_stamp,
        };
        dimension.load_first_chunks(awake);
        for watch in watches.into_iter().filter(Watch::is_sound).take(MAX_WATCHES) {
            dimension.history.watch(watch);
        }
        Ok(dimension)
    }

    pub fn name(&self) -> &str {
        &self.loader.source.dimension().name
    }

    /// A copy whose edits stay its own.
    pub fn fork(&self) -> Self {
        Self { loader: self.loader.fork(), notices: Vec::new(), ..self.clone() }
    }

    /// Becomes `fork`, which was taken at `point`, with what has happened here since done again after its work.
    pub fn merge(&mut self, mut fork: Self, point: ForkPoint) {
        let arrived = self.latest().chunks().filter(|(pos, _)| !fork.latest().holds(*pos)).collect_vec();
        for (pos, chunk) in arrived {
            fork.mark.iter_mut().for_each(|mark| mark.note_arrival(pos, chunk));
            fork.originals.extend(self.originals.get(&pos).map(|original| (pos, Arc::clone(original))));
        }
        fork.history.catch_up(&self.history, point);
        if self.mark.as_ref().map(Mark::number) > fork.mark.as_ref().map(Mark::number) {
            fork.mark = self.mark.take();
        }
        // Workers hold this loader, and what they bring is checked against it.
        self.loader.take_edits_of(&fork.loader);
        (fork.loader, fork.pose) = (self.loader.clone(), self.pose);
        fork.notices.splice(0..0, self.notices.drain(..));
        fork.warned.extend(self.warned.drain());
        *self = fork;
    }

    /// The world at the end of the recording, which is the one that chunks join and leave.
    pub fn latest(&self) -> &World {
        self.history.latest().world()
    }

    /// Loads the chunks that are there from the start. Their coming is no part of the history.
    pub fn load_before_history(&mut self, chunks: Vec<ChunkPos>) {
        let mut sim = self.history.latest().clone();
        for batch in chunks.into_iter().sorted().dedup().collect_vec().chunks(BATCH) {
            for loaded in batch.par_iter().map(|pos| self.loader.load(*pos)).collect::<Vec<_>>() {
                loaded.damage.into_iter().for_each(|damage| self.warn_once(damage.to_string()));
                loaded
                    .content
                    .into_iter()
                    .for_each(|content| drop(sim.apply(Action::Insert(loaded.pos, content.chunk))));
            }
        }
        self.history = History::new(sim);
    }

    /// Loads those of `chunks` that are not in memory, unless that is [interrupted](task::Interrupted).
    pub fn load(&mut self, chunks: impl IntoIterator<Item = ChunkPos>) {
        let missing = chunks.into_iter().filter(|&pos| !self.latest().holds(pos)).sorted().dedup().collect_vec();
        if missing.len() > BRIEF_LOAD && task::claim_time().is_err() {
            return;
        }
        for (done, batch) in (0..).step_by(BATCH).zip(missing.chunks(BATCH)) {
            if task::advance("loading chunks", done, missing.len()).is_err() {
                return;
            }
            let load = |pos: &ChunkPos| self.loader.load(*pos);
            let loaded: Vec<_> = if task::is_running() {
                batch.iter().map(load).collect()
            } else {
                batch.par_iter().map(load).collect()
            };
            // Not `insert`: in the void, the light of one chunk makes the world hold a blank one in the next one's place.
            for loaded in loaded {
                self.place(loaded);
            }
        }
    }

    /// Puts a chunk into the world, unless it is there already or is of another dimension.
    pub fn insert(&mut self, mut loaded: Loaded) {
        let pos = loaded.pos;
        if self.latest().holds(pos) || !Arc::ptr_eq(&loaded.loader.patches, &self.loader.patches) {
            return;
        }
        if loaded.patch != self.loader.patch(pos) || !Arc::ptr_eq(&loaded.loader.registry, &self.loader.registry) {
            loaded = self.loader.load(pos);
        }
        self.place(loaded);
    }

    fn place(&mut self, loaded: Loaded) {
        let pos = loaded.pos;
        loaded.damage.into_iter().for_each(|damage| self.warn_once(damage.to_string()));
        let Some(content) = loaded.content else { return };
        content
            .chunk
            .entities
            .damage
            .iter()
            .for_each(|damage| self.warn_once(format!("entities are missing: {damage}")));
        if let Some(mark) = &mut self.mark {
            mark.note_arrival(pos, &content.chunk);
        }
        self.originals.insert(pos, Arc::new(content.original));
        self.history.upkeep(Action::Insert(pos, content.chunk));
    }

    pub fn warn_once(&mut self, warning: String) {
        if !self.warned.contains(&warning) {
            self.notices.push(Diagnostic::warning(&warning));
            self.warned.insert(warning);
        }
    }

    /// Replaces a chunk whose source has changed. If it has edits, whoever keeps a copy of it must take a new one.
    pub fn refresh(&mut self, loaded: Loaded) {
        let pos = loaded.pos;
        self.unload(pos);
        self.insert(loaded);
        self.changed.extend(self.loader.patch(pos).map(|_| pos));
    }

    /// Takes a chunk out of memory, keeping its edits.
    pub fn unload(&mut self, pos: ChunkPos) {
        let Some(chunk) = self.latest().chunk(pos).filter(|_| self.latest().holds(pos)).cloned() else { return };
        self.gather_dirty();
        if self.unrecorded.remove(&pos) {
            self.record(pos);
        }
        if let Some(mark) = &mut self.mark {
            mark.note_departure(pos, &chunk);
        }
        self.originals.remove(&pos);
        self.history.upkeep(Action::Drop(pos));
    }

    /// Loads again the chunks that hold any of `states`, whose light is no longer right.
    pub fn relight(&mut self, states: &[StateId]) {
        let holds_any = |chunk: &Chunk| {
            chunk
                .sections()
                .any(|(_, section)| section.blocks.values().iter().dedup().any(|state| states.contains(state)))
        };
        let holding = self.latest().chunks().filter(|(_, chunk)| holds_any(chunk));
        let lit = holding
            .flat_map(|(pos, _)| pos.square(1))
            .filter(|&pos| self.latest().holds(pos))
            .sorted()
            .dedup()
            .collect_vec();
        for &pos in &lit {
            self.unload(pos);
        }
        self.load(lit);
    }

    pub fn original_block(&self, pos: BlockPos) -> Option<StateId> {
        let chunk = ChunkPos::of(pos);
        let known = self.originals.get(&chunk).map(|original| original.block(pos));
        known.or_else(|| self.latest().holds(chunk).then(|| self.loader.original(chunk).block(pos)))
    }

    /// Notes which chunks were written since the last call, and returns them.
    pub fn gather_dirty(&mut self) -> Vec<ChunkPos> {
        let dirty = self.history.take_dirty_chunks();
        self.unrecorded.extend(&dirty);
        self.changed.extend(&dirty);
        dirty
    }

    pub fn take_changed(&mut self) -> Vec<ChunkPos> {
        self.gather_dirty();
        std::mem::take(&mut self.changed).into_iter().collect()
    }

    /// The chunks that differ from their source, in order.
    pub fn edited_chunks(&mut self) -> Vec<ChunkPos> {
        self.record_all();
        self.loader.patches.lock().keys().copied().sorted().collect()
    }

    pub fn record_all(&mut self) {
        self.gather_dirty();
        for pos in std::mem::take(&mut self.unrecorded) {
            self.record(pos);
        }
    }

    fn record(&mut self, pos: ChunkPos) {
        let Some(chunk) = self.history.latest().world().chunk(pos) else { return };
        let original = self.originals.entry(pos).or_insert_with(|| Arc::new(self.loader.original(pos)));
        self.loader.set_patch(pos, Patch::between(original, chunk, &self.loader.registry));
    }

    /// Captures the dimension as it is now. The slow part, writing out what is in flight, is left for any thread.
    pub fn capture(&mut self) -> impl FnOnce() -> SavedDimension + Send + use<> {
        self.record_all();
        let (sim, patches) = (self.history.latest().clone(), Arc::clone(&self.loader.patches.lock()));
        let (viewer, awake, source_stamp) =
            (self.pose, self.touched.awake.iter().copied().collect(), self.source_stamp.clone());
        let watches = self.history.points().watches.all().to_vec();
        move || {
            let state = State { simulation: sim.in_flight(), viewer, awake, source_stamp, watches };
            SavedDimension { state: serde_json::to_string(&state).expect("its keys are strings").into(), patches }
        }
    }
}

fn new_simulation(
    base: &BaseWorld,
    source: &dyn ChunkSource,
    registry: &Arc<Registry>,
    notices: &mut Vec<Diagnostic>,
) -> Simulation {
    let world = source.empty_world();
    let mut sim = Simulation::new(world, Arc::clone(registry), base.seed() as u64).in_dimension(source.dimension());
    let (rules, time) = match base {
        BaseWorld::Void | BaseWorld::Flat | BaseWorld::Gone(..) => return sim,
        BaseWorld::Structure(..) => (GameRules { rule_set: RuleSet::Java, ..GameRules::still() }, None),
        BaseWorld::Generated(_) => (GameRules::default(), Some(MORNING)),
        BaseWorld::Save(_, save) => {
            let listed = source.game_rules();
            let (rules, warnings) = GameRules::of_save(listed.iter().map(|(name, value)| (&**name, &**value)));
            notices.extend(warnings.into_iter().map(Diagnostic::warning));
            (GameRules { rule_set: save.edition().rule_set(), ..rules }, None)
        }
    };
    let time = source.time_of_day().and_then(|time| u64::try_from(time).ok()).or(time);
    for action in [Action::Rules(rules)].into_iter().chain(time.map(Action::Time)) {
        sim.apply(action).expect("settings are never refused");
    }
    sim
}
