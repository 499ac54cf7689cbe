//! Work that may take long: how it tells its progress, and how it is stopped.
//!
//! The code that does the work calls [`claim_time`] and [`advance`], and need not know who is waiting. In a script
//! both always succeed. The engine runs a command [`briefly`] on its own thread. If that claims time, or [turns out
//! slow](check_time), it is taken back and run again as a [`Task`] on another thread, which its viewer can cancel.

use std::cell::RefCell;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::text::Diagnostic;

/// How long brief work may go on. It is more than a `tick step` takes before it leaves its other ticks to the engine.
const BRIEF: Duration = Duration::from_millis(70);

/// The work is not to go on here. Whatever it has done so far is thrown away.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interrupted;

impl From<Interrupted> for Diagnostic {
    fn from(_: Interrupted) -> Self {
        Self::new("stopped")
    }
}

/// How far the present step of a task has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    /// Such as `loading chunks`.
    pub doing: &'static str,
    /// `None` if that cannot be told.
    pub percent: Option<u8>,
}

impl Progress {
    pub fn of(doing: &'static str, done: usize, total: usize) -> Self {
        Self { doing, percent: (100 * done).checked_div(total).map(|percent| percent.min(100) as u8) }
    }
}

impl fmt::Display for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.doing)?;
        self.percent.iter().try_for_each(|percent| write!(f, " {percent}%"))
    }
}

/// One piece of work on a thread of its own, as that thread and whoever waits for it share it.
#[derive(Debug, Default)]
pub struct Task {
    progress: Mutex<Option<Progress>>,
    is_cancelled: AtomicBool,
    has_yielded: AtomicBool,
}

#[derive(Default)]
enum Runner {
    #[default]
    Unlimited,
    Brief {
        has_claimed_time: bool,
        /// Set by the first [`check_time`], so that loading a few chunks does not count.
        deadline: Option<Instant>,
    },
    Task(Arc<Task>),
}

thread_local! {
    static RUNNER: RefCell<Runner> = RefCell::default();
}

impl Task {
    /// Does `work` on this thread as this task.
    pub fn run<T>(self: &Arc<Self>, work: impl FnOnce() -> T) -> T {
        let outer = RUNNER.replace(Runner::Task(Arc::clone(self)));
        let result = work();
        RUNNER.set(outer);
        result
    }

    pub fn cancel(&self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Ordering::Relaxed)
    }

    pub fn progress(&self) -> Option<Progress> {
        *self.progress.lock()
    }
}

/// Does `work` unless it claims time. The caller must then throw away whatever it has changed.
pub fn briefly<T>(work: impl FnOnce() -> T) -> Result<T, Interrupted> {
    let outer = RUNNER.replace(Runner::Brief { has_claimed_time: false, deadline: None });
    let result = work();
    let verdict = check();
    RUNNER.set(outer);
    verdict.map(|()| result)
}

/// Says that what follows may take longer than a frame.
pub fn claim_time() -> Result<(), Interrupted> {
    RUNNER.with_borrow_mut(|runner| {
        if let Runner::Brief { has_claimed_time, .. } = runner {
            *has_claimed_time = true;
        }
    });
    check()
}

/// For work whose length cannot be told beforehand: claims time once it has gone on for a while.
pub fn check_time() -> Result<(), Interrupted> {
    RUNNER.with_borrow_mut(|runner| {
        if let Runner::Brief { has_claimed_time, deadline } = runner {
            let now = Instant::now();
            *has_claimed_time |= now > *deadline.get_or_insert(now + BRIEF);
        }
    });
    check()
}

/// Fails once the work has been cancelled, or has claimed time that it cannot have here.
pub fn check() -> Result<(), Interrupted> {
    RUNNER.with_borrow(|runner| match runner {
        Runner::Brief { has_claimed_time: true, .. } => Err(Interrupted),
        Runner::Task(task) if task.is_cancelled() => Err(Interrupted),
        _ => Ok(()),
    })
}

/// Tells how far a step has come, and whether to go on.
pub fn advance(doing: &'static str, done: usize, total: usize) -> Result<(), Interrupted> {
    RUNNER.with_borrow(|runner| {
        if let Runner::Task(task) = runner {
            let mut progress = task.progress.lock();
            // Work that has come some way is long work, which must not slow anyone's frames or quick commands.
            if done > 0 && !task.has_yielded.swap(true, Ordering::Relaxed) {
                crate::background::lower_priority();
            }
            *progress = Some(Progress::of(doing, done, total));
        }
    });
    check()
}

/// The items for as long as the work is to go on, with their progress told now and then.
pub fn tracked<I: Iterator>(doing: &'static str, total: usize, items: I) -> impl Iterator<Item = I::Item> {
    const STRIDE: usize = 64;
    let goes_on =
        move |done: usize| !done.is_multiple_of(STRIDE) || advance(doing, done, total).and(check_time()).is_ok();
    items.enumerate().take_while(move |(done, _)| goes_on(*done)).map(|(_, item)| item)
}

/// Whether this thread works on a [`Task`], and so should leave the other cores alone.
pub fn is_running() -> bool {
    RUNNER.with_borrow(|runner| matches!(runner, Runner::Task(_)))
}
