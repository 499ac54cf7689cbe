//! The thread that owns a running world. It ticks, loads chunks round its viewers, carries out their commands and
//! publishes snapshots, and never waits for any of them.

mod main_loop;
mod snapshot;
mod stream;
#[cfg(test)]
pub(crate) mod tests;
mod viewer;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};

use arc_swap::ArcSwap;
use crossbeam_channel::Sender;
use parking_lot::Mutex;

pub use snapshot::{Snapshot, Visitor};
pub use viewer::{Identity, Notice, Presence, Viewer};

use self::main_loop::MainLoop;
use self::viewer::{ConnectedViewers, Request};
use crate::session::Session;
use crate::store::Kits;
use crate::text::Diagnostic;

/// How many commands may wait, from all viewers together.
const QUEUE: usize = 256;

pub struct Engine {
    handle: EngineHandle,
    thread: JoinHandle<(Session, bool)>,
}

/// The way in for viewers. Clones can go to any thread.
#[derive(Clone)]
pub struct EngineHandle(Arc<Shared>);

struct Shared {
    snapshot: ArcSwap<Snapshot>,
    viewers: Mutex<ConnectedViewers>,
    /// Kept apart from the viewers, so that a change made just before leaving is kept.
    kits: Mutex<Kits>,
    requests: Sender<Request>,
    is_stopping: AtomicBool,
}

impl Engine {
    /// `log` hears every warning, whether or not a viewer does.
    pub fn start(mut session: Session, log: impl Fn(&Diagnostic) + Send + 'static) -> Self {
        let (requests, queue) = crossbeam_channel::bounded(QUEUE);
        let snapshot = ArcSwap::from_pointee(Snapshot::of(&mut session, None, Vec::new()));
        let kits = Mutex::new(session.kits().clone());
        let shared =
            Arc::new(Shared { snapshot, viewers: Mutex::default(), kits, requests, is_stopping: false.into() });
        let handle = EngineHandle(Arc::clone(&shared));
        let run = move || {
            // Whatever goes wrong, the session comes back, so that its edits can still be saved.
            let main_loop = MainLoop::new(&mut session, &shared, Box::new(log));
            let panicked = catch_unwind(AssertUnwindSafe(|| main_loop.run(&queue))).is_err();
            shared.is_stopping.store(true, Ordering::Relaxed);
            shared.viewers.lock().wake_all();
            (session, panicked)
        };
        Self {
            handle,
            thread: thread::Builder::new().name("engine".into()).spawn(run).expect("the system starts threads"),
        }
    }

    pub fn handle(&self) -> EngineHandle {
        self.handle.clone()
    }

    /// Finishes the commands that wait, and closes the world. Unless `discard` says otherwise, edits that have no file
    /// go to a recovery file, which the answer names.
    pub fn stop(self, discard: bool) -> Result<Option<std::path::PathBuf>, Diagnostic> {
        self.handle.0.is_stopping.store(true, Ordering::Relaxed);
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
