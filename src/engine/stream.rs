//! Keeps the chunks round the viewers loaded, nearest first, and lets the rest go.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use crossbeam_channel::Sender;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::main_loop::Message;
use crate::background;
use crate::geom::ChunkPos;
use crate::session::{Loaded, Session};

/// Time passes in the chunks this near a viewer.
const TICKING_RADIUS: i32 = 6;
/// The ring round the ticking chunks is loaded too, so that their light and their neighbours are there.
const LEAST_RADIUS: i32 = TICKING_RADIUS + 2;
/// How far past its radius a chunk is kept, so that pacing to and fro loads nothing twice.
const SLACK: i32 = 2;
/// How many chunks leave at one time, so that those which a large edit needed go without a pause.
const MOST_DROPPED: usize = 256;
/// Choosing what ticks is logged, so it is not done for every chunk that arrives.
const TIDY_INTERVAL: Duration = Duration::from_millis(250);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Area {
    pub centre: ChunkPos,
    pub radius: i32,
}

impl Area {
    fn with_radius(self, radius: i32) -> Self {
        Self { radius, ..self }
    }

    fn covers(self, pos: ChunkPos) -> bool {
        pos.is_within(self.radius, self.centre)
    }

    fn chunks(self) -> impl Iterator<Item = ChunkPos> {
        self.centre.square(self.radius).filter(move |pos| self.covers(*pos))
    }
}

pub struct Arrival {
    epoch: u64,
    loaded: Loaded,
}

/// Asks the background threads for one dimension's chunks as its viewers move.
pub struct ChunkStream {
    epoch: u64,
    areas: Vec<Area>,
    /// Nearest first.
    wanted: Vec<ChunkPos>,
    on_the_way: FxHashSet<ChunkPos>,
    /// Where the source has no chunk, or a damaged one. They are not asked for again until it changes.
    absent: FxHashSet<ChunkPos>,
    /// In memory, but since rewritten by another program.
    stale: BTreeSet<ChunkPos>,
    sender: Sender<Message>,
    tidied: Instant,
}

impl ChunkStream {
    pub fn new(epoch: u64, sender: Sender<Message>) -> Self {
        Self {
            epoch,
            areas: Vec::new(),
            wanted: Vec::new(),
            on_the_way: FxHashSet::default(),
            absent: FxHashSet::default(),
            stale: BTreeSet::new(),
            sender,
            tidied: Instant::now(),
        }
    }

    /// While `is_forked`, chunks only come: a fork that is merged would bring back those that left or were replaced.
    pub fn follow(&mut self, session: &mut Session, areas: impl Iterator<Item = Area>, is_forked: bool) {
        if self.epoch != session.epoch() {
            self.epoch = session.epoch();
            self.on_the_way.clear();
            self.absent.clear();
            self.stale.clear();
        }
        let areas = areas.map(|area| area.with_radius(area.radius.max(LEAST_RADIUS))).collect_vec();
        if areas != self.areas {
            let by_distance =
                areas.iter().flat_map(|area| area.chunks().map(|pos| (area.centre.distance_squared(pos), pos)));
            self.wanted = by_distance.sorted_unstable().map(|(_, pos)| pos).unique().collect();
            self.areas = areas;
        }
        self.request(session, is_forked);
        if self.tidied.elapsed() >= TIDY_INTERVAL {
            self.tidied = Instant::now();
            self.choose_ticking(session);
            if !is_forked {
                self.drop_far(session);
            }
        }
    }

    /// Whether all that is wanted has come.
    pub fn is_idle(&self) -> bool {
        self.on_the_way.is_empty()
    }

    /// Keeps only a few loads queued, so that a viewer who moves on does not wait behind chunks left behind.
    fn request(&mut self, session: &Session, is_forked: bool) {
        let room = (4 * background::thread_count()).saturating_sub(self.on_the_way.len());
        let world = session.history().latest().world();
        let is_missing = |pos: &&ChunkPos| !world.holds(**pos) && !self.absent.contains(pos);
        let needed = self.wanted.iter().filter(is_missing).chain(self.stale.iter().filter(|_| !is_forked));
        for pos in needed.filter(|pos| !self.on_the_way.contains(pos)).take(room).copied().collect_vec() {
            self.stale.remove(&pos);
            self.on_the_way.insert(pos);
            let (epoch, loader, sender) = (self.epoch, session.loader(), self.sender.clone());
            let dimension = session.dimension().name.clone();
            background::spawn(move || {
                drop(sender.send(Message::Chunk(dimension, Arrival { epoch, loaded: loader.load(pos) })));
            });
        }
    }

    pub fn receive(&mut self, session: &mut Session, Arrival { epoch, loaded }: Arrival) {
        let pos = loaded.pos;
        if epoch != session.epoch() || !self.on_the_way.remove(&pos) {
            return;
        }
        let holds = |session: &Session| session.history().latest().world().holds(pos);
        if !holds(session) {
            session.insert_chunk(loaded);
        } else if loaded.chunk().is_some() {
            session.refresh_chunk(loaded);
        }
        if !holds(session) {
            self.absent.insert(pos);
        }
    }

    /// Reads these chunks again, if they are wanted.
    pub fn refresh(&mut self, session: &Session, chunks: &[ChunkPos]) {
        for pos in chunks {
            self.absent.remove(pos);
            if session.history().latest().world().holds(*pos) || self.on_the_way.contains(pos) {
                self.stale.insert(*pos);
            }
        }
    }

    fn choose_ticking(&self, session: &mut Session) {
        let world = session.history().latest().world();
        let is_settled = |pos| world.holds(pos) || self.absent.contains(&pos);
        let near = self.areas.iter().flat_map(|area| area.with_radius(TICKING_RADIUS).chunks());
        let ticking = near.filter(|pos| world.holds(*pos) && pos.square(1).all(is_settled)).collect();
        session.set_ticking(ticking);
    }

    fn drop_far(&mut self, session: &mut Session) {
        let is_near = |pos| self.areas.iter().any(|area| area.with_radius(area.radius + SLACK).covers(pos));
        let held = session.history().latest().world().chunks().map(|(pos, _)| pos);
        let far = held.filter(|pos| !is_near(*pos)).k_smallest(MOST_DROPPED).collect_vec();
        self.absent.retain(|pos| is_near(*pos));
        self.stale.retain(|pos| is_near(*pos));
        session.drop_chunks(far);
    }
}
