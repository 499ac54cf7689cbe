//! The engine's loop.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, select_biased};
use glam::DVec3;
use itertools::Itertools;

use super::stream::{Area, ChunkStream};
use super::viewer::{Notice, Request, RequestKind};
use super::{Shared, Snapshot, Visitor};
use crate::command::{Effect, Outcome};
use crate::debug::Label;
use crate::session::Session;
use crate::sim::{Action, hands};
use crate::text::Diagnostic;

/// The longest sleep, and so how soon a viewer's move is noticed.
const HEARTBEAT: Duration = Duration::from_millis(50);
/// Snapshots come no faster, however fast ticks or chunks do.
const PUBLISH_INTERVAL: Duration = Duration::from_millis(25);
/// How often other programs' files are looked at.
const POLL_INTERVAL: Duration = Duration::from_millis(500);
/// A world that falls further behind its clock slows down rather than catching up.
const MOST_LAG: Duration = Duration::from_millis(250);

pub struct MainLoop<'a> {
    session: &'a mut Session,
    shared: &'a Shared,
    log: Box<dyn Fn(&Diagnostic) + Send>,
    last_step: Instant,
    published: Instant,
    polled: Instant,
    is_changed: bool,
    /// The viewers have yet to hear what in this dimension is not simulated.
    must_warn_of_unsimulated: bool,
    /// Those that came up while nobody was there to read them.
    unread: Vec<Diagnostic>,
    players: Vec<(Arc<str>, DVec3)>,
}

impl<'a> MainLoop<'a> {
    pub fn new(session: &'a mut Session, shared: &'a Shared, log: Box<dyn Fn(&Diagnostic) + Send>) -> Self {
        let now = Instant::now();
        let (unread, players) = Default::default();
        Self {
            session,
            shared,
            log,
            last_step: now,
            published: now,
            polled: now,
            is_changed: false,
            must_warn_of_unsimulated: true,
            unread,
            players,
        }
    }

    pub fn run(mut self, requests: &Receiver<Request>) {
        let (mut stream, arrivals) = ChunkStream::new(self.session.epoch());
        while !self.shared.is_stopping.load(Ordering::Relaxed) {
            select_biased! {
                recv(requests) -> request => self.serve(request.into_iter().chain(requests.try_iter())),
                recv(arrivals) -> arrival => for arrival in arrival.into_iter().chain(arrivals.try_iter()) {
                    stream.receive(self.session, arrival);
                    self.is_changed = true;
                },
                default(self.sleep()) => {}
            }
            let visitors = self.follow_viewers(&mut stream);
            self.run_due_ticks(&visitors);
            self.poll_files(&mut stream);
            self.session.note_kits(&self.shared.kits.lock());
            self.session.autosave();
            self.pass_on_news();
            self.is_changed |= self.differs_from_snapshot(&visitors);
            if self.is_changed && self.published.elapsed() >= PUBLISH_INTERVAL {
                self.publish();
            }
        }
        self.serve(requests.try_iter());
        self.session.note_kits(&self.shared.kits.lock());
    }

    fn sleep(&self) -> Duration {
        let until_tick = self.session.tick_interval().map(|interval| interval.saturating_sub(self.last_step.elapsed()));
        let until_publish = self.is_changed.then(|| PUBLISH_INTERVAL.saturating_sub(self.published.elapsed()));
        until_tick.into_iter().chain(until_publish).fold(HEARTBEAT, Duration::min)
    }

    /// Answers go out after the snapshot that shows what was done.
    fn serve(&mut self, requests: impl Iterator<Item = Request>) {
        let (began, is_stopping) = (Instant::now(), self.shared.is_stopping.load(Ordering::Relaxed));
        let served = requests
            .map(|request| (self.carry_out(&request).unwrap_or_else(|error| vec![Notice::Error(error)]), request))
            .take_while_inclusive(|_| began.elapsed() < HEARTBEAT || is_stopping)
            .collect_vec();
        self.publish();
        let viewers = self.shared.viewers.lock();
        for (notices, request) in served {
            for notice in notices {
                let is_for_all = matches!(notice, Notice::Said { .. });
                let readers = viewers.0.iter().filter(|(name, _)| is_for_all || **name == request.caller.name);
                readers.for_each(|(_, viewer)| viewer.tell(notice.clone()));
            }
        }
        viewers.wake_all();
    }

    fn carry_out(&mut self, Request { caller, line, kind, .. }: &Request) -> Result<Vec<Notice>, Diagnostic> {
        let name = &caller.name;
        if let RequestKind::Edit(action) = kind {
            let label = Label { author: Arc::clone(name), text: Arc::clone(line) };
            self.session.apply(action.clone(), label).map_err(Diagnostic::new)?;
            self.shared.viewers.lock().tell_others(name, line);
            return Ok(Vec::new());
        }
        if matches!(kind, RequestKind::KeepEdits) {
            return Ok(vec![self.session.keep_edits().map_or_else(Notice::NotKept, |()| Notice::Effect(Effect::Quit))]);
        }
        let mut after = caller.clone();
        let reply = self.session.execute(&mut after, line)?;
        if reply.is_shared {
            self.shared.viewers.lock().tell_others(name, line);
        }
        let mut notices =
            Vec::from_iter((after.selection != caller.selection).then_some(Notice::Selected(after.selection)));
        let is_wanted = matches!(kind, RequestKind::Command) || !matches!(reply.outcome, Outcome::Done);
        notices.extend((is_wanted && !reply.text.is_empty()).then_some(Notice::Answer(reply.text)));
        for effect in reply.effects {
            match effect {
                Effect::Dimension(dimension) => {
                    self.session.switch_dimension(&dimension)?;
                    self.must_warn_of_unsimulated = true;
                }
                Effect::Say(text) => notices.push(Notice::Said { name: Arc::clone(name), text: text.into() }),
                effect => notices.push(Notice::Effect(effect)),
            }
        }
        Ok(notices)
    }

    fn follow_viewers(&mut self, stream: &mut ChunkStream) -> Vec<Visitor> {
        let (mut present, visitors) = {
            let viewers = self.shared.viewers.lock();
            (viewers.0.values().filter_map(|viewer| viewer.presence).collect_vec(), viewers.visitors())
        };
        // A viewer who has not yet seen a new dimension is still standing in the old one.
        present.retain(|at| at.epoch == self.session.epoch());
        stream.follow(self.session, present.iter().map(|at| Area { centre: at.focus, radius: at.radius }));
        if let Some(first) = present.first().filter(|_| self.must_warn_of_unsimulated && stream.is_idle()) {
            self.must_warn_of_unsimulated = false;
            self.session.warn_of_unsimulated(first.pose);
            self.warn_if_empty();
        }
        if let [only] = &present[..] {
            self.session.note_pose(only.pose);
        }
        visitors
    }

    /// A blank sky would look like a fault.
    fn warn_if_empty(&mut self) {
        if !self.session.sim().world().is_void() && self.session.is_blank() {
            let warning = Diagnostic::warning(format!("{} has no terrain here", self.session.dimension().name));
            self.warn(warning.help(format!("`dimension NAME` opens any of {}", self.session.dimensions().join(", "))));
        }
    }

    fn run_due_ticks(&mut self, visitors: &[Visitor]) {
        let began = Instant::now();
        while let Some(interval) = self.session.tick_interval()
            && self.last_step.elapsed() >= interval
            && began.elapsed() < PUBLISH_INTERVAL
        {
            let is_late = self.last_step.elapsed() > interval + MOST_LAG;
            self.last_step = if is_late || interval.is_zero() { Instant::now() } else { self.last_step + interval };
            self.place_players(visitors);
            if let Err(runaway) = self.session.step() {
                self.warn(Diagnostic::warning(runaway));
            }
            self.is_changed = true;
        }
        if self.session.tick_interval().is_none() {
            self.last_step = Instant::now();
        }
    }

    fn place_players(&mut self, visitors: &[Visitor]) {
        let bodies = visitors.iter().filter(|visitor| visitor.has_body);
        let players = bodies.map(|visitor| (Arc::clone(&visitor.name), visitor.pose.feet())).collect_vec();
        if players != self.players && !self.session.history().is_rewound() {
            self.players.clone_from(&players);
            self.session.upkeep(Action::Hands(hands::Act::Players(players)));
        }
    }

    fn poll_files(&mut self, stream: &mut ChunkStream) {
        if self.polled.elapsed() < POLL_INTERVAL {
            return;
        }
        self.polled = Instant::now();
        if let Some(reloaded) = self.session.reload_if_changed() {
            self.warn(reloaded.map_or_else(|mistake| mistake, Diagnostic::warning));
            self.is_changed = true;
        }
        let (rewritten, survey) = (self.session.source().take_changes(), self.shared.snapshot.load().survey.clone());
        if !rewritten.is_empty() {
            stream.refresh(self.session, &rewritten);
            survey.invalidate(&rewritten);
        }
        self.session.note_damage(survey.take_damage());
    }

    fn pass_on_news(&mut self) {
        for warning in self.session.take_notices() {
            self.warn(warning);
        }
        let viewers = self.shared.viewers.lock();
        if viewers.0.is_empty() {
            return;
        }
        // Warnings name files, which are no business of guests.
        let editors = || viewers.0.values().filter(|viewer| viewer.identity.may_edit());
        if editors().next().is_some() {
            for warning in self.unread.drain(..) {
                editors().for_each(|viewer| viewer.tell(Notice::Warning(warning.clone())));
            }
        }
        for effect in self.session.take_effects() {
            viewers.0.values().for_each(|viewer| viewer.tell(Notice::Effect(effect.clone())));
        }
    }

    fn warn(&mut self, warning: Diagnostic) {
        const MOST_UNREAD: usize = 20;
        (self.log)(&warning);
        if self.unread.len() < MOST_UNREAD {
            self.unread.push(warning);
        }
    }

    fn differs_from_snapshot(&self, visitors: &[Visitor]) -> bool {
        let shown = self.shared.snapshot.load();
        // Someone alone needs no snapshot to know where they are.
        let is_company = visitors.len() > 1 || shown.visitors.len() > 1;
        (is_company && shown.visitors != visitors) || shown.has_unsaved_edits != self.session.has_unsaved_edits()
    }

    fn publish(&mut self) {
        let visitors = self.shared.viewers.lock().visitors();
        let snapshot = Snapshot::of(self.session, Some(&self.shared.snapshot.load()), visitors);
        for pos in self.session.take_changed_chunks() {
            if let Some(chunk) = self.session.history().latest().world().chunk(pos) {
                snapshot.survey.note_chunk(pos, chunk);
            }
        }
        self.shared.snapshot.store(Arc::new(snapshot));
        self.shared.viewers.lock().wake_all();
        (self.published, self.is_changed) = (Instant::now(), false);
    }
}
