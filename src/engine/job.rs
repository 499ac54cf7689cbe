//! Work that runs on a thread of its own, on a fork of the session.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender};

use super::main_loop::Message;
use crate::session::{Fork, Session};
use crate::task::{Progress, Task};
use crate::text::Diagnostic;

/// A job that ends sooner shows no progress.
const UNNOTICED: Duration = Duration::from_millis(150);
/// As much as the main thread has: some rules and the SNBT reader recurse.
pub(super) const STACK: usize = 8 << 20;

/// Something that is being done to a fork, and that will give a `T`. Dropping it cancels it.
pub struct Job<T> {
    task: Arc<Task>,
    began: Instant,
    result: Receiver<Result<(T, Fork), Diagnostic>>,
}

impl<T: Send + 'static> Job<T> {
    /// `engine` is woken when it ends.
    pub fn start(mut fork: Fork, engine: &Sender<Message>, work: impl FnOnce(&mut Fork) -> T + Send + 'static) -> Self {
        let (task, engine) = (Arc::<Task>::default(), engine.clone());
        let (sender, result) = crossbeam_channel::bounded(1);
        let (own_task, no_thread) = (Arc::clone(&task), sender.clone());
        let run = move || {
            // The session itself is untouched, so the world can go on.
            let result = catch_unwind(AssertUnwindSafe(|| own_task.run(|| work(&mut fork))));
            let result = result.map_err(|_| Diagnostic::new("this stopped on an internal error, and changed nothing"));
            let _ = sender.send(result.map(|value| (value, fork)));
            let _ = engine.send(Message::Wake);
        };
        if let Err(error) = thread::Builder::new().name("job".into()).stack_size(STACK).spawn(run) {
            let _ = no_thread.send(Err(Diagnostic::new(format!("cannot start a thread: {error}"))));
        }
        Self { task, began: Instant::now(), result }
    }

    /// What it gave and the fork as it left it, once it has ended.
    pub fn poll(&self) -> Option<Result<(T, Fork), Diagnostic>> {
        self.result.try_recv().ok()
    }

    pub fn cancel(&self) {
        self.task.cancel();
    }

    pub fn is_cancelled(&self) -> bool {
        self.task.is_cancelled()
    }

    pub fn progress(&self) -> Option<Progress> {
        let is_noticed = self.began.elapsed() >= UNNOTICED && !self.is_cancelled();
        is_noticed.then(|| self.task.progress().unwrap_or(Progress { doing: "working", percent: None }))
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.task.cancel();
    }
}

/// Keeps the warnings of a fork whose work is not kept, and frees it where that holds nobody up.
pub fn discard(mut fork: Fork, session: &mut Session) {
    session.note_damage(fork.session.take_notices().iter().map(Diagnostic::summary));
    crate::background::spawn(move || drop(fork));
}
