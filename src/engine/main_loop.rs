//! The engine's loop.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant};

use crossbeam_channel::Receiver;
use itertools::Itertools;

use super::active::ActiveDimension;
use super::stream::Arrival;
use super::turns::{CommandQueue, Served};
use super::viewer::{Link, Notice, Request};
use super::{Shared, Snapshot};
use crate::session::{Effect, Session};
use crate::text::Diagnostic;

/// The longest sleep, and so how soon a viewer's move is noticed.
const HEARTBEAT: Duration = Duration::from_millis(50);
/// How often other programs' files are looked at.
const POLL_INTERVAL: Duration = Duration::from_millis(500);

/// What other threads tell the engine.
pub enum Message {
    Request(Request),
    /// The viewer no longer wants what they have asked for.
    Cancel(Arc<Link>),
    /// A chunk of the named dimension has been read.
    Chunk(String, Arrival),
    /// A job has ended.
    Wake,
    /// The commands that wait have this long to finish.
    Stop {
        grace: Duration,
    },
}

/// All that the engine's thread keeps from one pass to the next.
pub struct MainLoop<'a> {
    pub(super) session: &'a mut Session,
    pub(super) shared: &'a Shared,
    /// By name.
    pub(super) active: BTreeMap<String, ActiveDimension>,
    /// The viewer whose turn is next comes first.
    pub(super) queues: VecDeque<CommandQueue>,
    /// Where new viewers start, and the world opens next time.
    home: String,
    log: Box<dyn Fn(&Diagnostic) + Send>,
    polled: Instant,
    /// The warnings that came up while nobody was there to read them.
    unread: Vec<Diagnostic>,
    stop_at: Option<Instant>,
}

impl<'a> MainLoop<'a> {
    pub(super) fn new(session: &'a mut Session, shared: &'a Shared, log: Box<dyn Fn(&Diagnostic) + Send>) -> Self {
        let home = session.dimension().name.clone();
        let active = [(home.clone(), ActiveDimension::new(shared.home.load_full(), shared.messages.clone()))].into();
        let (queues, unread) = Default::default();
        Self { session, shared, active, queues, home, log, polled: Instant::now(), unread, stop_at: None }
    }

    pub fn run(mut self, inbox: &Receiver<Message>) {
        let mut has_more = false;
        loop {
            let sleep = self.active.values().filter_map(ActiveDimension::sleep).fold(HEARTBEAT, Duration::min);
            let first = inbox.recv_timeout(if has_more { Duration::ZERO } else { sleep });
            first.into_iter().chain(inbox.try_iter()).for_each(|message| self.receive(message));
            if self.stop_at.is_some_and(|at| at <= Instant::now() || !self.queues.iter().any(CommandQueue::is_busy)) {
                break;
            }
            self.in_each_dimension(ActiveDimension::finish_tick);
            has_more = self.serve();
            self.run_dimensions();
            self.poll_files();
            self.return_home();
            self.session.autosave();
            self.pass_on_news();
        }
        self.return_home();
    }

    fn receive(&mut self, message: Message) {
        let position = |queues: &VecDeque<CommandQueue>, link: &Arc<Link>| {
            queues.iter().position(|queue| Arc::ptr_eq(&queue.link, link))
        };
        match message {
            Message::Request(request) => {
                let link = Arc::clone(&request.link);
                let index = position(&self.queues, &link).unwrap_or(self.queues.len());
                if index == self.queues.len() {
                    self.queues.push_back(CommandQueue::new(link));
                }
                self.queues[index].push(request);
            }
            Message::Cancel(link) => {
                if let Some(mut queue) = position(&self.queues, &link).and_then(|index| self.queues.remove(index)) {
                    self.cancel(&mut queue);
                    self.queues.push_back(queue);
                }
            }
            Message::Chunk(dimension, arrival) => {
                if let Some(active) = self.active.get_mut(&dimension)
                    && self.session.select_dimension(&dimension).is_ok()
                {
                    active.receive(self.session, arrival);
                }
            }
            Message::Wake => {}
            Message::Stop { grace } => self.stop_at = Some(Instant::now() + grace),
        }
    }

    /// Makes a dimension the session's current one, and runs it from now on.
    pub(super) fn select(&mut self, name: &str) -> Option<&mut ActiveDimension> {
        if let Err(error) = self.session.select_dimension(name) {
            self.warn(error);
            return None;
        }
        Some(self.active.entry(name.to_owned()).or_insert_with(|| {
            let snapshot = Snapshot { has_travelled: true, ..Snapshot::of(self.session, None, Vec::new()) };
            ActiveDimension::new(Arc::new(snapshot), self.shared.messages.clone())
        }))
    }

    fn in_each_dimension(&mut self, mut act: impl FnMut(&mut ActiveDimension, &mut Session)) {
        for (name, active) in &mut self.active {
            if self.session.select_dimension(name).is_ok() {
                act(active, self.session);
            }
        }
    }

    fn return_home(&mut self) {
        self.select(&self.home.clone());
        self.session.note_kits(&self.shared.kits.lock());
    }

    /// Loads chunks round the viewers, ticks and publishes.
    fn run_dimensions(&mut self) {
        let (visitors, whereabouts) = {
            let viewers = self.shared.viewers.lock();
            let whereabouts = viewers.0.values().map(|viewer| (viewer.link.dimension(), viewer.presence));
            (viewers.visitors(), whereabouts.collect_vec())
        };
        let occupied = whereabouts.iter().map(|(dimension, _)| dimension);
        for name in occupied.chain(self.active.keys()).unique().cloned().collect_vec() {
            let is_occupied = name == self.home || whereabouts.iter().any(|(dimension, _)| *dimension == name);
            let may_tick = is_occupied && !self.is_awaited(&name);
            self.select(&name);
            let (Some(active), session) = (self.active.get_mut(&name), &mut *self.session) else { continue };
            // A viewer who has not yet seen the dimension that they went to is still standing in the old one.
            let present =
                whereabouts.iter().filter_map(|(_, at)| *at).filter(|at| at.epoch == session.epoch()).collect_vec();
            active.follow(session, &present);
            if let ([only], [visitor]) = (&present[..], &visitors[..])
                && (visitor.has_body || name == self.home)
            {
                session.note_pose(only.pose);
                active.is_changed |= std::mem::replace(&mut self.home, name.clone()) != name;
            }
            if may_tick {
                active.run_due_ticks(session, &visitors, &self.shared.messages);
            }
            if !is_occupied && active.is_idle(session) {
                self.active.remove(&name);
            } else if active.is_due_to_publish(session, &visitors) {
                self.publish(&name);
            }
        }
    }

    fn publish(&mut self, name: &str) {
        let visitors = self.shared.viewers.lock().visitors();
        self.select(name);
        let Some(active) = self.active.get_mut(name) else { return };
        active.publish(self.session, visitors);
        if name == self.home {
            self.shared.home.store(Arc::clone(&active.snapshot));
        }
        for viewer in self.shared.viewers.lock().0.values().filter(|viewer| viewer.link.dimension() == name) {
            viewer.link.snapshot.store(Arc::clone(&active.snapshot));
            viewer.link.wake();
        }
    }

    /// Answers go out after the snapshot that shows what was done.
    pub(super) fn answer(&mut self, served: Vec<Served>) {
        for name in self.active.keys().cloned().collect_vec() {
            self.publish(&name);
        }
        let viewers = self.shared.viewers.lock();
        for Served { request, notices } in served {
            for notice in notices {
                if matches!(notice, Notice::Said { .. }) {
                    viewers.0.values().for_each(|viewer| viewer.link.tell(notice.clone()));
                } else {
                    request.link.tell(notice);
                }
            }
        }
        viewers.wake_all();
    }

    fn poll_files(&mut self) {
        if self.polled.elapsed() < POLL_INTERVAL || self.active.values().any(|active| active.is_being_edited) {
            return;
        }
        self.polled = Instant::now();
        if let Some(reloaded) = self.session.reload_if_changed() {
            self.warn(reloaded.map_or_else(|mistake| mistake, Diagnostic::warning));
            self.active.values_mut().for_each(|active| active.is_changed = true);
        }
        self.in_each_dimension(ActiveDimension::poll_source);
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
        let owners = || viewers.0.values().filter(|viewer| !viewer.identity.permission.is_guests());
        if owners().next().is_some() {
            for warning in self.unread.drain(..) {
                owners().for_each(|viewer| viewer.link.tell(Notice::Warning(warning.clone())));
            }
        }
        for effect in self.session.take_effects() {
            let concerns = |dimension: &str| matches!(effect, Effect::Parted(_)) || self.session.is_scripted(dimension);
            let audience = viewers.0.values().filter(|viewer| concerns(&viewer.link.dimension()));
            audience.for_each(|viewer| viewer.link.tell(Notice::Effect(effect.clone())));
        }
    }

    fn warn(&mut self, warning: Diagnostic) {
        const MOST_UNREAD: usize = 20;
        (self.log)(&warning);
        if self.unread.len() < MOST_UNREAD {
            self.unread.push(warning);
        }
    }
}
