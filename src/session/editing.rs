//! Edits and ticks: all that changes the current dimension's simulation.

use std::time::{Duration, Instant};

use super::Session;
use crate::debug::{Label, Stop};
use crate::sim::{Action, BULK_SIZE, Refusal, Runaway};
use crate::task::{self, Interrupted};
use crate::text::Diagnostic;

/// A tick that takes longer would keep viewers waiting.
const SLOW_TICK: Duration = Duration::from_millis(40);
/// After a slow tick or a large edit, this many more ticks may be slow: sand starts to fall, and lava to flow.
const TICKS_WATCHED: u32 = 40;

/// Fails where a large edit may not be made, or if the command that makes it has been interrupted.
pub fn claim_time_for(action: &Action) -> Result<(), Interrupted> {
    if action.size() > BULK_SIZE { task::claim_time() } else { task::check() }
}

impl Session {
    /// Makes an edit. `label` says who made it, and gives the console line that does the same.
    pub fn apply(&mut self, action: Action, label: Label) -> Result<(), Refusal> {
        self.watch_ticks_after(&action);
        let result = self.history_mut().apply(action, label);
        self.saving.has_edits |= !matches!(result, Err(Refusal::Refused(_)));
        self.settle(matches!(result, Err(Refusal::Runaway(_))));
        result
    }

    /// Takes back the author's last edit, and returns its label.
    pub fn undo(&mut self, author: &str) -> Result<Option<Label>, Interrupted> {
        let Some((action, chunks)) = self.history().next_undo(author) else { return Ok(None) };
        claim_time_for(action)?;
        self.watch_ticks_after(&action.clone());
        // The viewer may have walked away from it.
        self.load(chunks);
        task::check()?;
        let undone = self.history_mut().undo(author);
        self.saving.has_edits = true;
        self.settle(false);
        Ok(undone)
    }

    /// Makes the edit that the author last undid again, and returns its label.
    pub fn redo(&mut self, author: &str) -> Result<Option<Label>, Diagnostic> {
        let Some(action) = self.history().next_redo(author).cloned() else { return Ok(None) };
        claim_time_for(&action)?;
        self.watch_ticks_after(&action);
        action.reach().into_iter().for_each(|area| self.touch(area));
        task::check()?;
        let result = self.history_mut().redo(author).transpose();
        self.saving.has_edits = true;
        self.settle(matches!(result, Err(Refusal::Runaway(_))));
        result.map_err(Diagnostic::new)
    }

    /// Tells the simulation what is no edit, such as where players stand.
    pub fn upkeep(&mut self, action: Action) {
        self.current.history.upkeep(action);
    }

    /// Runs one tick. A breakpoint or a runaway freezes the clock.
    pub fn step(&mut self) -> Result<(), Runaway> {
        self.current.clock.owed = self.current.clock.owed.saturating_sub(1);
        if !self.is_live && self.history().span().end() == self.history().span().start() {
            self.warn_of_unsimulated_near(self.current.last_touched.unwrap_or_default());
        }
        let (is_new, began) = (self.sim().tick() == self.history().latest().tick(), self.is_live.then(Instant::now));
        let result = self.history_mut().step();
        let was_slow = began.is_some_and(|began| began.elapsed() > SLOW_TICK);
        self.current.ticks_watched =
            if was_slow { TICKS_WATCHED } else { self.current.ticks_watched.saturating_sub(1) };
        self.settle(result.is_err());
        if is_new {
            self.continue_script();
        }
        result
    }

    /// Whether the next tick may take so long that it should run on a [`Fork`](super::Fork).
    pub fn expects_slow_ticks(&self) -> bool {
        self.current.ticks_watched > 0
    }

    fn watch_ticks_after(&mut self, action: &Action) {
        if action.size() > BULK_SIZE {
            self.current.ticks_watched = TICKS_WATCHED;
        }
    }

    /// The breakpoint that froze the clock. If nobody takes it, it becomes a notice.
    pub fn take_stop(&mut self) -> Option<Stop> {
        self.stop.take()
    }

    fn settle(&mut self, ran_away: bool) {
        let stop = self.current.history.take_stop();
        if stop.is_some() || ran_away {
            self.current.clock.stop();
        }
        if let Some(Stop::Parted(parting)) = &stop {
            self.ask_of_viewers([super::Effect::Parted(std::sync::Arc::clone(parting))]);
        }
        self.stop = stop.or(self.stop.take());
        self.current.follow_activity();
    }
}
