//! The thread that owns a running world. It ticks, loads chunks round its viewers, carries out their commands and
//! publishes snapshots, and never waits for any of them.
//!
//! Viewers take turns, one command each. Only what is quick runs on the engine's own thread: a question or a large
//! edit runs as a [`Job`](job::Job) on a fork of the session.

mod active;
mod job;
mod main_loop;
mod snapshot;
mod stream;
#[cfg(test)]
pub(crate) mod tests;
mod turns;
mod viewer;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use arc_swap::ArcSwap;
use crossbeam_channel::Sender;
use parking_lot::Mutex;

pub use snapshot::{Snapshot, Visitor};
pub use viewer::{Identity, Notice, Presence, Viewer};

use self::main_loop::{MainLoop, Message};
use self::viewer::ConnectedViewers;
use crate::session::Session;
use crate::store::Kits;
use crate::text::Diagnostic;

/// How long the edits that a viewer typed just before leaving have to finish.
const GRACE: Duration = Duration::from_secs(1);

/// A running world, for its owner to stop.
pub struct Engine {
    handle: EngineHandle,
    thread: JoinHandle<(Session, bool)>,
}

/// The way in for viewers. Clones can go to any thread.
#[derive(Clone)]
pub struct EngineHandle(Arc<Shared>);

struct Shared {
    /// Of the dimension in which a new viewer starts.
    home: ArcSwap<Snapshot>,
    viewers: Mutex<ConnectedViewers>,
    /// Kept apart from the viewers, so that a change made just before leaving is kept.
    kits: Mutex<Kits>,
    /// Each viewer's share of it is limited.
    messages: Sender<Message>,
    has_stopped: AtomicBool,
}

impl Engine {
    /// `log` hears every warning, whether or not a viewer does.
    pub fn start(mut session: Session, log: impl Fn(&Diagnostic) + Send + 'static) -> Self {
        session.serve_viewers();
        let (messages, inbox) = crossbeam_channel::unbounded();
        let home = ArcSwap::from_pointee(Snapshot::of(&mut session, None, Vec::new()));
        let kits = Mutex::new(session.kits().clone());
        let shared = Arc::new(Shared { home, viewers: Mutex::default(), kits, messages, has_stopped: false.into() });
        let handle = EngineHandle(Arc::clone(&shared));
        let run = move || {
            // Whatever goes wrong, the session comes back, so that its edits can still be saved.
            let main_loop = MainLoop::new(&mut session, &shared, Box::new(log));
            let panicked = catch_unwind(AssertUnwindSafe(|| main_loop.run(&inbox))).is_err();
            shared.has_stopped.store(true, Ordering::Relaxed);
            shared.viewers.lock().wake_all();
            (session, panicked)
        };
        let thread = thread::Builder::new().name("engine".into()).stack_size(job::STACK).spawn(run);
        Self { handle, thread: thread.expect("the system starts threads") }
    }

    pub fn handle(&self) -> EngineHandle {
        self.handle.clone()
    }

    /// Gives the commands that wait a moment to finish, and closes the world. Unless `discard` says otherwise, edits
    /// that have no file go to a recovery file, which the answer names.
    pub fn stop(self, discard: bool) -> Result<Option<PathBuf>, Diagnostic> {
        self.stop_within(GRACE, discard)
    }

    /// Saves and closes the world now, whatever is running or waiting.
    pub fn stop_at_once(self) -> Result<Option<PathBuf>, Diagnostic> {
        self.stop_within(Duration::ZERO, false)
    }

    fn stop_within(self, grace: Duration, discard: bool) -> Result<Option<PathBuf>, Diagnostic> {
        let _ = self.handle.0.messages.send(Message::Stop { grace });
        let (mut session, panicked) =
            self.thread.join().map_err(|_| Diagnostic::new("the world could not be closed"))?;
        session.close()?;
        let recovery = if discard { None } else { session.write_recovery()? };
        if panicked {
            let error = Diagnostic::new("the world stopped on an internal error");
            return Err(recovery
                .iter()
                .fold(error, |error, path| error.help(format!("edits are in {}", path.display()))));
        }
        Ok(recovery)
    }
}
