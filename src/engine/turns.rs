//! Carries out viewers' commands: each viewer's in the order given, and the viewers in turn.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use itertools::Itertools;

use super::GRACE;
use super::active::ActiveDimension;
use super::job::{self, Job};
use super::main_loop::MainLoop;
use super::viewer::{Link, Notice, Request, RequestKind};
use crate::command::{Access, Caller, Effect, Outcome, Reply, Workspace, access};
use crate::debug::Label;
use crate::geom::Pose;
use crate::session::{Fork, claim_time_for};
use crate::task::{self, Progress};
use crate::text::Diagnostic;

/// The engine serves commands for about this long before it publishes what they did.
const ROUND: Duration = Duration::from_millis(25);

/// A command's answer, and its caller as it left them.
type Answered = (Result<Reply, Diagnostic>, Caller);

/// One viewer's commands that wait or run, and what the earlier ones left behind. It outlasts the viewer by [`GRACE`].
pub struct CommandQueue {
    pub link: Arc<Link>,
    waiting: VecDeque<Request>,
    /// The first that waits is a long edit, which needs the dimension to itself.
    needs_fork: bool,
    running: Option<Running>,
    /// The dimension in which this viewer's `tick step` goes on, and how many ticks it had left at first.
    stepping: Option<(String, u64)>,
    workspace: Workspace,
    /// Where the viewer stood in each dimension that they have left.
    poses: BTreeMap<String, Pose>,
    left_at: Option<Instant>,
}

struct Running {
    request: Request,
    job: Job<Answered>,
    /// The dimension that it will be merged into, if it is an edit.
    edits: Option<String>,
}

/// What to tell a viewer once the snapshot that shows it is out. Until then the request counts as waiting.
pub struct Served {
    pub request: Request,
    pub notices: Vec<Notice>,
}

impl CommandQueue {
    pub fn new(link: Arc<Link>) -> Self {
        let (waiting, workspace, poses) = Default::default();
        Self { link, waiting, needs_fork: false, running: None, stepping: None, workspace, poses, left_at: None }
    }

    pub fn push(&mut self, request: Request) {
        self.waiting.push_back(request);
    }

    pub fn is_busy(&self) -> bool {
        self.running.is_some() || !self.waiting.is_empty()
    }
}

impl MainLoop<'_> {
    /// Gives each viewer one command at a time, until none is ready or the round is over. True if some may be left.
    pub fn serve(&mut self) -> bool {
        let (began, mut served, mut passed) = (Instant::now(), Vec::new(), 0);
        while passed < self.queues.len()
            && began.elapsed() < ROUND
            && let Some(mut queue) = self.queues.pop_front()
        {
            passed = if self.take_turn(&mut queue, &mut served) { 0 } else { passed + 1 };
            if queue.left_at.is_none() || queue.is_busy() {
                self.queues.push_back(queue);
            }
        }
        if !served.is_empty() {
            self.answer(served);
        }
        passed < self.queues.len()
    }

    /// Whether there was anything to do.
    fn take_turn(&mut self, queue: &mut CommandQueue, served: &mut Vec<Served>) -> bool {
        self.heed_cancelling(queue);
        let has_acted = self.finish_job(queue, served) || self.begin_next(queue, served);
        let progress = self.progress_of(queue);
        if std::mem::replace(&mut *queue.link.progress.lock(), progress) != progress {
            queue.link.wake();
        }
        has_acted
    }

    fn heed_cancelling(&mut self, queue: &mut CommandQueue) {
        if queue.link.has_left.load(Ordering::Relaxed) && queue.left_at.is_none() {
            queue.left_at = Some(Instant::now());
            self.stop_stepping(queue);
            queue.running.iter().filter(|running| running.edits.is_none()).for_each(|running| running.job.cancel());
        }
        if queue.left_at.is_some_and(|left_at| left_at.elapsed() >= GRACE) {
            self.cancel(queue);
        }
    }

    /// Stops all that a viewer has asked for. A job stays until its thread ends, so that nobody has two at once.
    pub fn cancel(&mut self, queue: &mut CommandQueue) {
        let was_stepping = self.stop_stepping(queue);
        let running = queue.running.as_mut().filter(|running| !running.job.is_cancelled());
        let stopped = running.map(|running| {
            running.job.cancel();
            self.release(running.edits.take());
            Arc::clone(&running.request.line)
        });
        let mut dropped = stopped.into_iter().chain(queue.waiting.drain(..).map(|request| request.line));
        let text = match (dropped.next(), dropped.count()) {
            (Some(line), 0) => format!("stopped `{line}`, which changed nothing"),
            (Some(line), more) => format!("stopped `{line}` and the {more} after it, which changed nothing"),
            (None, _) if was_stepping => format!("stopped at tick {}", self.session.sim().tick()),
            (None, _) => return,
        };
        queue.needs_fork = false;
        queue.link.tell(Notice::Answer(crate::text::printable(&text).into_owned()));
    }

    fn stop_stepping(&mut self, queue: &mut CommandQueue) -> bool {
        let Some((dimension, _)) = queue.stepping.take() else { return false };
        self.select(&dimension).is_some() && std::mem::take(&mut self.session.clock_mut().owed) > 0
    }

    fn release(&mut self, edited: Option<String>) {
        if let Some(active) = edited.and_then(|name| self.active.get_mut(&name)) {
            active.is_being_edited = false;
        }
    }

    fn progress_of(&self, queue: &mut CommandQueue) -> Option<Progress> {
        if let Some(running) = &queue.running {
            return running.job.progress();
        }
        if queue.needs_fork {
            return Some(Progress { doing: "waiting for other work", percent: None });
        }
        let (dimension, total) = queue.stepping.as_ref()?;
        match self.session.clock_of(dimension).map_or(0, |clock| clock.owed) {
            0 => queue.stepping.take().and(None),
            owed => Some(Progress::of("stepping", total.saturating_sub(owed) as usize, *total as usize)),
        }
    }

    fn finish_job(&mut self, queue: &mut CommandQueue, served: &mut Vec<Served>) -> bool {
        let Some(ended) = queue.running.as_ref().and_then(|running| running.job.poll()) else { return false };
        let Some(Running { request, job, edits }) = queue.running.take() else { return false };
        self.release(edits.clone());
        let (answered, fork) = match ended {
            Ok(ended) => ended,
            Err(error) => {
                served.push(Served { request, notices: vec![Notice::Error(error)] });
                return true;
            }
        };
        let dimension = queue.link.dimension();
        if job.is_cancelled() || self.select(&dimension).is_none() {
            crate::background::spawn(move || drop(fork));
            return true;
        }
        if edits.is_none() {
            job::discard(fork, self.session);
        } else if !self.session.merge(fork) {
            queue.waiting.push_front(request);
            return true;
        }
        served.push(self.conclude(queue, request, answered));
        true
    }

    fn begin_next(&mut self, queue: &mut CommandQueue, served: &mut Vec<Served>) -> bool {
        if queue.running.is_some() || queue.waiting.is_empty() {
            return false;
        }
        let (dimension, needs_fork) = (queue.link.dimension(), queue.needs_fork);
        if self.select(&dimension).is_some_and(|active| needs_fork && active.is_forked()) {
            return false;
        }
        let Some(request) = queue.waiting.pop_front() else { return false };
        let caller = Caller { workspace: queue.workspace.clone(), company: self.company(), ..request.caller.clone() };
        let access = match &request.kind {
            RequestKind::KeepEdits => {
                let kept = self.session.keep_edits().map_or_else(Notice::NotKept, |()| Notice::Effect(Effect::Quit));
                served.push(Served { request, notices: vec![kept] });
                return true;
            }
            RequestKind::Edit(_) => {
                // While time is frozen, no tick tells the simulation who has stepped out of the way.
                ActiveDimension::place_players(self.session, &self.shared.viewers.lock().visitors());
                Access::Writes
            }
            RequestKind::Command | RequestKind::Quietly => access(&request.line),
        };
        let work = request.work(caller);
        let answered = match access {
            Access::Reads if queue.left_at.is_some() => return true,
            Access::Reads => {
                let job = Job::start(self.session.fork(), &self.shared.messages, |fork| work(&mut fork.session));
                queue.running = Some(Running { request, job, edits: None });
                return true;
            }
            Access::Writes if std::mem::take(&mut queue.needs_fork) => {
                let edit = |fork: &mut Fork| {
                    let answered = work(&mut fork.session);
                    if task::advance("recording", 0, 0).is_ok() {
                        fork.prepare_to_merge();
                    }
                    answered
                };
                let job = Job::start(self.session.fork(), &self.shared.messages, edit);
                self.active.get_mut(&dimension).into_iter().for_each(|active| active.is_being_edited = true);
                queue.running = Some(Running { request, job, edits: Some(dimension) });
                return true;
            }
            Access::Writes => self.session.briefly(work),
            Access::Direct => Ok(work(self.session)),
        };
        if let Ok(answered) = answered {
            served.push(self.conclude(queue, request, answered));
        } else {
            queue.needs_fork = true;
            queue.waiting.push_front(request);
        }
        true
    }

    /// Whether a long edit waits for the dimension, so that no further tick should start there.
    pub fn is_awaited(&self, dimension: &str) -> bool {
        self.queues.iter().any(|queue| queue.needs_fork && queue.link.dimension() == dimension)
    }

    /// Each viewer's name and dimension.
    fn company(&self) -> Vec<(Arc<str>, String)> {
        self.shared.viewers.lock().visitors().into_iter().map(|visitor| (visitor.name, visitor.dimension)).collect()
    }

    /// Acts on a command's answer, and says what its viewer is to hear.
    fn conclude(&mut self, queue: &mut CommandQueue, request: Request, (reply, caller): Answered) -> Served {
        let dimension = queue.link.dimension();
        let reply = match reply {
            Ok(reply) => reply,
            Err(error) => return Served { request, notices: vec![Notice::Error(error)] },
        };
        if reply.is_shared {
            self.shared.viewers.lock().tell_others(&caller.name, &request.line);
            let (owed, shown) = (self.session.clock().owed, self.active.get(&dimension));
            if shown.is_some_and(|active| owed > active.snapshot.clock.owed) {
                queue.stepping = Some((dimension, owed));
            }
        }
        let mut notices = Vec::new();
        let is_wanted = matches!(request.kind, RequestKind::Command) || !matches!(reply.outcome, Outcome::Done);
        notices.extend((is_wanted && !reply.text.is_empty()).then_some(Notice::Answer(reply.text)));
        let mut workspace = caller.workspace.clone();
        for effect in reply.effects {
            match effect {
                Effect::Dimension(name) if name == queue.link.dimension() => {}
                Effect::Dimension(name) => match self.travel(queue, &request.caller, &name) {
                    Ok(pose) => {
                        workspace.selection = None;
                        notices.push(Notice::Effect(Effect::Teleport(pose)));
                    }
                    Err(error) => return Served { request, notices: vec![Notice::Error(error)] },
                },
                Effect::Say(text) => notices.push(Notice::Said { name: Arc::clone(&caller.name), text: text.into() }),
                effect => notices.push(Notice::Effect(effect)),
            }
        }
        if workspace != queue.workspace {
            notices.insert(0, Notice::Workspace(workspace.clone()));
            queue.workspace = workspace;
        }
        Served { request, notices }
    }

    /// Moves one viewer to another dimension, and says where they stand there.
    fn travel(&mut self, queue: &mut CommandQueue, caller: &Caller, name: &str) -> Result<Pose, Diagnostic> {
        let company = self.company();
        if caller.may_edit() && !company.iter().map(|(_, dimension)| dimension).contains(&name.to_owned()) {
            self.session.switch_dimension(name)?;
        } else {
            self.session.select_dimension(name)?;
        }
        queue.poses.insert(queue.link.dimension(), caller.pose);
        let snapshot = self.select(name).map(|active| Arc::clone(&active.snapshot));
        if let Some(snapshot) = snapshot {
            queue.link.snapshot.store(snapshot);
        }
        Ok(queue.poses.get(name).copied().unwrap_or_else(|| self.session.start()))
    }
}

impl Request {
    /// What it does to a session or a fork, on any thread.
    fn work(&self, mut caller: Caller) -> impl FnOnce(&mut crate::session::Session) -> Answered + Send + use<> {
        let line = Arc::clone(&self.line);
        let action = if let RequestKind::Edit(action) = &self.kind { Some(action.clone()) } else { None };
        move |session| {
            let Some(action) = action else { return (session.execute(&mut caller, &line), caller) };
            let label = Label { author: Arc::clone(&caller.name), text: line };
            let claimed = claim_time_for(&action).map_err(Diagnostic::from);
            let applied = claimed.and_then(|()| session.apply(action, label).map_err(Diagnostic::new));
            (applied.map(|()| Reply { is_shared: true, ..Reply::default() }), caller)
        }
    }
}
