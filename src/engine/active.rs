//! A dimension that the engine runs: one that has a viewer in it, or in which new viewers start.

use std::sync::Arc;
use std::time::{Duration, Instant};

use crossbeam_channel::Sender;
use itertools::Itertools;

use super::job::Job;
use super::main_loop::Message;
use super::stream::{Area, Arrival, ChunkStream};
use super::{Presence, Snapshot, Visitor};
use crate::session::{ChunkPolicy, Session};
use crate::sim::{Action, Runaway, hands};
use crate::text::Diagnostic;

/// Snapshots come no faster, however fast ticks or chunks do.
const PUBLISH_INTERVAL: Duration = Duration::from_millis(25);
/// A world that falls further behind its clock slows down rather than catching up.
const MOST_LAG: Duration = Duration::from_millis(250);

/// Each method takes the session with this dimension as its current one.
#[expect(clippy::struct_excessive_bools, reason = "these are independent facts")]
pub struct ActiveDimension {
    pub snapshot: Arc<Snapshot>,
    pub is_changed: bool,
    /// A viewer's long edit is under way on a fork. Until it is merged, time stands still and no chunk leaves memory.
    pub is_being_edited: bool,
    /// A tick that is expected to be slow.
    tick: Option<Job<Result<(), Runaway>>>,
    stream: ChunkStream,
    last_step: Instant,
    published: Instant,
    /// Whether the first chunks round a viewer have come in.
    is_loaded: bool,
    /// The viewers have yet to hear what here is not simulated. It matters only once time runs.
    must_warn_of_unsimulated: bool,
    has_ticked: bool,
}

impl ActiveDimension {
    pub fn new(snapshot: Arc<Snapshot>, engine: Sender<Message>) -> Self {
        Self {
            stream: ChunkStream::new(snapshot.epoch, engine),
            snapshot,
            is_changed: false,
            is_being_edited: false,
            tick: None,
            last_step: Instant::now(),
            published: Instant::now(),
            is_loaded: false,
            must_warn_of_unsimulated: true,
            has_ticked: false,
        }
    }

    /// Whether a fork of it is going to be merged.
    pub fn is_forked(&self) -> bool {
        self.is_being_edited || self.tick.is_some()
    }

    /// How soon it next needs the engine.
    pub fn sleep(&self) -> Option<Duration> {
        let interval = self.snapshot.clock.interval().filter(|_| !self.is_forked());
        let until_tick = interval.map(|interval| interval.saturating_sub(self.last_step.elapsed()));
        let until_publish = self.is_changed.then(|| PUBLISH_INTERVAL.saturating_sub(self.published.elapsed()));
        until_tick.into_iter().chain(until_publish).min()
    }

    pub fn receive(&mut self, session: &mut Session, arrival: Arrival) {
        self.stream.receive(session, arrival);
        self.is_changed = true;
    }

    /// Keeps the chunks round the viewers in memory, and lets the rest go.
    pub fn follow(&mut self, session: &mut Session, present: &[Presence]) {
        if session.chunk_policy() != ChunkPolicy::Everything {
            let areas = present.iter().map(|at| Area { centre: at.focus, radius: at.radius });
            self.stream.follow(session, areas, self.is_forked());
        }
        let Some(first) = present.first().filter(|_| self.stream.is_idle()) else { return };
        if !std::mem::replace(&mut self.is_loaded, true) {
            warn_if_empty(session);
        }
        if self.has_ticked && std::mem::take(&mut self.must_warn_of_unsimulated) {
            session.warn_of_unsimulated(first.pose);
        }
    }

    /// Whether nothing would be lost by no longer running it.
    pub fn is_idle(&self, session: &Session) -> bool {
        let holds_terrain =
            session.chunk_policy() != ChunkPolicy::Everything && session.history().latest().world().chunks().len() > 0;
        !self.is_forked() && !holds_terrain
    }

    /// Takes in a slow tick that has ended.
    pub fn finish_tick(&mut self, session: &mut Session) {
        let Some(ended) = self.tick.as_ref().and_then(Job::poll) else { return };
        self.tick = None;
        match ended {
            // A rewind meanwhile wins over the tick.
            Ok((result, fork)) => {
                let is_kept = session.merge(fork);
                session.notify(result.err().filter(|_| is_kept).map(Diagnostic::warning));
            }
            Err(error) => {
                session.clock_mut().stop();
                session.notify([error]);
            }
        }
        self.is_changed = true;
    }

    pub fn run_due_ticks(&mut self, session: &mut Session, visitors: &[Visitor], engine: &Sender<Message>) {
        let began = Instant::now();
        while let Some(interval) = session.clock().interval()
            && !self.is_forked()
            && self.last_step.elapsed() >= interval
            && began.elapsed() < PUBLISH_INTERVAL
        {
            let is_late = self.last_step.elapsed() > interval + MOST_LAG;
            self.last_step = if is_late || interval.is_zero() { Instant::now() } else { self.last_step + interval };
            self.has_ticked = true;
            Self::place_players(session, visitors);
            if session.expects_slow_ticks() {
                self.tick = Some(Job::start(session.fork(), engine, |fork| {
                    let result = fork.session.step();
                    fork.prepare_to_merge();
                    result
                }));
            } else {
                let result = session.step();
                session.notify(result.err().map(Diagnostic::warning));
                self.is_changed = true;
            }
        }
        if session.clock().interval().is_none() {
            self.last_step = Instant::now();
        }
    }

    pub fn place_players(session: &mut Session, visitors: &[Visitor]) {
        let bodies =
            visitors.iter().filter(|visitor| visitor.has_body && visitor.dimension == session.dimension().name);
        let players = bodies.map(|visitor| (Arc::clone(&visitor.name), visitor.pose.feet())).collect_vec();
        if !session.sim().players().stand_at(&players) && !session.history().is_rewound() {
            session.upkeep(Action::Hands(hands::Act::Players(players)));
        }
    }

    /// Takes in what another program has written to the save.
    pub fn poll_source(&mut self, session: &mut Session) {
        let rewritten = session.source().take_changes();
        if !rewritten.is_empty() {
            self.stream.refresh(session, &rewritten);
            self.snapshot.survey.invalidate(&rewritten);
        }
        session.note_damage(self.snapshot.survey.take_damage());
    }

    pub fn is_due_to_publish(&mut self, session: &Session, visitors: &[Visitor]) -> bool {
        let shown = || self.snapshot.visitors.iter().chain(&self.snapshot.elsewhere);
        // Someone alone needs no snapshot to know where they are.
        let is_company = visitors.len() > 1 || shown().count() > 1;
        let is_shown = |visitor: &Visitor| {
            if visitor.dimension == session.dimension().name {
                self.snapshot.visitors.contains(visitor)
            } else {
                self.snapshot.elsewhere.iter().any(|shown| shown.name == visitor.name)
            }
        };
        self.is_changed |= (is_company && (shown().count() != visitors.len() || !visitors.iter().all(is_shown)))
            || self.snapshot.saving != session.saving()
            || self.snapshot.clock != session.clock();
        self.is_changed && self.published.elapsed() >= PUBLISH_INTERVAL
    }

    pub fn publish(&mut self, session: &mut Session, visitors: Vec<Visitor>) {
        let snapshot = Snapshot::of(session, Some(&self.snapshot), visitors);
        for pos in session.take_changed_chunks() {
            if let Some(chunk) = session.history().latest().world().chunk(pos) {
                snapshot.survey.note_chunk(pos, chunk);
            }
        }
        (self.snapshot, self.published, self.is_changed) = (Arc::new(snapshot), Instant::now(), false);
    }
}

/// A blank sky would look like a fault.
fn warn_if_empty(session: &mut Session) {
    if session.chunk_policy() != ChunkPolicy::Everything && session.is_blank() {
        let warning = Diagnostic::warning(format!("{} has no terrain here", session.dimension().name));
        session.notify([warning.help(format!("`dimension NAME` opens any of {}", session.dimensions().join(", ")))]);
    }
}
