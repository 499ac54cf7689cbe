//! A question about the whole world that is answered while the viewer goes on exploring.

use std::ops::ControlFlow;

use crossbeam_channel::{Receiver, Sender, TryRecvError};

use crate::world::find::Report;

/// How many reports wait for the viewer's next look.
const WAITING: usize = 1 << 14;

/// How many of one viewer's jobs run at once, counting those that were dropped and have yet to notice.
const AT_ONCE: usize = 4;

thread_local! {
    /// Holds a token for each job that runs. Every viewer has a thread of their own.
    static RUNNING: (Sender<()>, Receiver<()>) = crossbeam_channel::bounded(AT_ONCE);
}

/// Dropping it ends the work.
pub struct Job<T> {
    reports: Option<Receiver<Report<T>>>,
    percent: u64,
    /// How many chunks and files could not be read.
    pub unread: usize,
}

impl<T> Default for Job<T> {
    fn default() -> Self {
        Self { reports: None, percent: 0, unread: 0 }
    }
}

pub type Reporter<'a, T> = &'a mut (dyn FnMut(Report<T>) -> ControlFlow<()> + Send);

impl<T: Send + 'static> Job<T> {
    pub fn start(work: impl FnOnce(Reporter<T>) -> ControlFlow<()> + Send + 'static) -> Self {
        let (sender, reports) = crossbeam_channel::bounded(WAITING);
        let mut report = move |report| sender.send(report).map_or(ControlFlow::Break(()), ControlFlow::Continue);
        let (enter, leave) = RUNNING.with(Clone::clone);
        std::thread::spawn(move || {
            let _ = enter.send(());
            // It may have been dropped while it waited.
            if report(Report::Progress { done: 0, total: 1 }).is_continue() {
                let _ = crate::background::run_apart(|| work(&mut report));
            }
            leave.recv()
        });
        Self { reports: Some(reports), ..Self::default() }
    }

    /// Gives `take` what has been found, until it returns false, which ends the job. Returns whether there was news.
    pub fn poll(&mut self, mut take: impl FnMut(T) -> bool) -> bool {
        let mut has_news = false;
        while let Some(reports) = &self.reports {
            match reports.try_recv() {
                Ok(Report::Found(found)) => self.reports = self.reports.take().filter(|_| take(found)),
                Ok(Report::Progress { done, total }) => self.percent = 100 * done / total.max(1),
                Ok(Report::Damaged(_)) => self.unread += 1,
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => self.reports = None,
            }
            has_news = true;
        }
        has_news
    }

    /// How far it has come, while it runs.
    pub fn percent(&self) -> Option<u64> {
        self.reports.as_ref().map(|_| self.percent)
    }

    /// Returns whether it was running.
    pub fn stop(&mut self) -> bool {
        self.reports.take().is_some()
    }
}
