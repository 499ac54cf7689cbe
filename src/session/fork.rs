//! Copies of a session, on which long work is done while the session itself goes on serving.

use std::sync::Arc;

use super::{Clock, Session};
use crate::debug::ForkPoint;
use crate::task::{self, Interrupted};

/// A copy of a session that any thread can work on. It shares the session's cells and history, and has no file.
///
/// Dropping it throws the work away, and [`Session::merge`] keeps it.
pub struct Fork {
    pub session: Session,
    point: ForkPoint,
    epoch: u64,
    clock: Clock,
    tick: u64,
}

impl Fork {
    /// Does the slow part of what follows an edit, so that the merge need not.
    pub fn prepare_to_merge(&mut self) {
        self.session.current.history.flush_light();
        self.session.current.record_all();
    }
}

impl Session {
    /// Does `work` in the current dimension if it proves [brief](task::briefly), and otherwise leaves all as it was.
    pub fn briefly<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Result<T, Interrupted> {
        let (before, stop, effects) = (self.current.clone(), self.stop.clone(), self.effects.len());
        task::briefly(|| work(self)).inspect_err(|_| {
            (self.current, self.stop) = (before, stop);
            self.effects.truncate(effects);
        })
    }

    pub fn fork(&self) -> Fork {
        let session = Self {
            title: self.title.clone(),
            base: Arc::clone(&self.base),
            current: self.current.fork(),
            others: self.others.iter().map(|(name, other)| (name.clone(), other.fork())).collect(),
            closed: self.closed.clone(),
            pack_names: self.pack_names.clone(),
            kits: self.kits.clone(),
            saving: super::saving::SaveState::default(),
            is_live: self.is_live,
            script: None,
            effects: Vec::new(),
            stop: None,
            scene_failed: self.scene_failed,
            watcher: None,
        };
        let (point, tick) = (self.history().fork_point(), self.history().latest().tick());
        Fork { session, point, epoch: self.epoch(), clock: self.clock(), tick }
    }

    /// Takes over what was done in the fork's current dimension, which must be the current one here too. Edits that
    /// were made here meanwhile are made again after it.
    ///
    /// Returns false, and changes nothing, if the history was rewound or replaced here meanwhile.
    #[must_use]
    pub fn merge(&mut self, fork: Fork) -> bool {
        let Fork { session: mut fork, point, epoch, clock, tick } = fork;
        if epoch != self.epoch() || !fork.history().can_catch_up(self.history(), point) {
            return false;
        }
        if fork.current.clock == clock {
            fork.current.clock = self.clock();
        } else {
            // The steps that the fork ran are no longer owed, unless someone has changed the pace meanwhile.
            let here = self.clock();
            let owed = if here.owed == clock.owed { fork.current.clock.owed } else { here.owed };
            let frozen = here.frozen || fork.current.clock.frozen;
            fork.current.clock = Clock { frozen, owed, rate: here.rate };
        }
        let has_ticked = fork.history().latest().tick() > tick;
        self.current.merge(fork.current, point);
        self.saving.is_behind = true;
        self.saving.has_edits |= fork.saving.has_edits;
        self.stop = fork.stop.or(self.stop.take());
        self.effects.extend(fork.effects);
        if has_ticked {
            self.continue_script();
        }
        true
    }
}
