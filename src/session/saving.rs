//! When and where a session is written: by itself every few seconds, on `save`, and to a recovery file.

use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::Session;
use crate::store::{self, Header, Saved, StoreError, WorldFile};
use crate::text::Diagnostic;

const AUTOSAVE_INTERVAL: Duration = Duration::from_secs(2);

/// The session's world file, and how far behind it is.
#[derive(Default)]
pub(super) struct SaveState {
    /// Lent to `writing` while that runs.
    file: Option<WorldFile>,
    writing: Option<JoinHandle<(WorldFile, Result<(), StoreError>)>>,
    /// When the next autosave may start, if the world saves itself.
    due: Option<Instant>,
    /// Anything at all has changed since the last save began.
    pub is_behind: bool,
    /// Someone made an edit that no `save` has written.
    pub has_edits: bool,
    is_failing: bool,
    /// The recovery file that was written as a viewer left.
    recovery: Option<PathBuf>,
}

/// What becomes of a world's edits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Saving {
    NoEdits,
    /// Closing now would lose an edit.
    Unsaved,
    /// The world saves itself.
    Automatic {
        has_edits: bool,
    },
}

/// Edits that could not be written to a recovery file, and are still in memory.
#[derive(Clone, Debug)]
pub struct NotKept {
    pub reason: Diagnostic,
    /// A file on a disk that has room.
    pub elsewhere: Option<PathBuf>,
}

impl SaveState {
    pub fn new(file: WorldFile, is_automatic: bool) -> Self {
        Self { file: Some(file), due: is_automatic.then(|| Instant::now() + AUTOSAVE_INTERVAL), ..Self::default() }
    }

    pub fn stop_saving_itself(&mut self) {
        self.due = None;
    }
}

impl Session {
    /// Whether the world saves itself as it changes.
    pub fn saves_itself(&self) -> bool {
        self.saving.due.is_some()
    }

    /// Whether closing now would lose an edit.
    pub fn has_unsaved_edits(&self) -> bool {
        self.saving.has_edits && (!self.saves_itself() || self.saving.is_failing)
    }

    pub fn saving(&self) -> Saving {
        if self.has_unsaved_edits() {
            Saving::Unsaved
        } else if self.saves_itself() {
            Saving::Automatic { has_edits: self.saving.has_edits }
        } else {
            Saving::NoEdits
        }
    }

    /// Starts a save on another thread if one is due. Call it often: it never waits for the disk.
    pub fn autosave(&mut self) {
        if self.saving.writing.as_ref().is_some_and(JoinHandle::is_finished) {
            self.finish_autosave();
        }
        let is_due = self.saving.is_behind && self.saving.due.is_some_and(|due| due <= Instant::now());
        if let Some(mut file) = self.saving.file.take_if(|_| is_due) {
            let saved = self.capture();
            (self.saving.is_behind, self.saving.due) = (false, Some(Instant::now() + AUTOSAVE_INTERVAL));
            self.saving.writing = Some(thread::spawn(move || {
                let result = file.write(saved());
                (file, result)
            }));
        }
    }

    fn finish_autosave(&mut self) {
        let Some(writing) = self.saving.writing.take() else { return };
        let (file, result) = writing.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        match &result {
            Err(error) if !self.saving.is_failing => {
                let advice = "edits are kept in memory and tried again; `save FILE.hbw` writes them elsewhere";
                self.current.notices.push(Diagnostic::warning(error).help(advice));
            }
            Ok(()) if self.saving.is_failing => {
                self.current
                    .notices
                    .push(Diagnostic::warning(format!("{} is being saved again", file.path().display())));
            }
            _ => {}
        }
        self.saving.is_failing = result.is_err();
        self.saving.is_behind |= result.is_err();
        self.saving.file = Some(file);
    }

    /// Writes the moment shown to `path`, or to the session's own file, and returns where it went.
    ///
    /// A world that saves itself goes on doing so in its own file. Any other takes `path` for its own.
    pub fn save(&mut self, path: Option<&Path>) -> Result<PathBuf, Diagnostic> {
        // The future is dropped only once the file is known to take a save.
        let written = self.save_latest(path)?;
        if !self.history().is_rewound() {
            return Ok(written);
        }
        self.current.history.branch();
        self.save_latest(path)
    }

    /// Leaving while rewound must not cost the edits made since the moment shown.
    fn save_latest(&mut self, path: Option<&Path>) -> Result<PathBuf, Diagnostic> {
        self.finish_autosave();
        let saved = self.capture()();
        let own = self.saving.file.as_ref().map(WorldFile::path);
        let mut other = path.map(WorldFile::at).filter(|other| Some(other.path()) != own);
        let Some(file) = other.as_mut().or(self.saving.file.as_mut()) else {
            return Err(Diagnostic::new("this world has no file of its own yet").help("name one: `save FILE.hbw`"));
        };
        file.write(saved).map_err(Diagnostic::new)?;
        let written = file.path().to_owned();
        match other {
            Some(other) if !self.saves_itself() => self.saving.file = Some(other),
            Some(_) => {}
            None => (self.saving.is_behind, self.saving.is_failing) = (false, false),
        }
        self.saving.has_edits = false;
        Ok(written)
    }

    /// Writes unsaved edits where the next start will find them, for a viewer who can be asked what to do if that fails.
    pub fn keep_edits(&mut self) -> Result<(), NotKept> {
        self.finish_autosave();
        if self.has_unsaved_edits() {
            let path = store::new_recovery_path(&self.title);
            let not_kept = |reason| NotKept { reason, elsewhere: store::spare_paths(&path).next() };
            self.saving.recovery = Some(self.save_latest(Some(&path)).map_err(not_kept)?);
        }
        Ok(())
    }

    /// The same when nobody can be asked, so that any disk with room will do. Returns the file, if there is one.
    pub fn write_recovery(&mut self) -> Result<Option<PathBuf>, Diagnostic> {
        let Err(NotKept { reason, .. }) = self.keep_edits() else { return Ok(self.saving.recovery.take()) };
        let mut spares = store::spare_paths(&store::new_recovery_path(&self.title));
        spares.find_map(|path| self.save_latest(Some(&path)).ok()).map(Some).ok_or(reason)
    }

    /// Brings the file of a world that saves itself up to date. If that fails, its edits go to a recovery file.
    pub fn close(&mut self) -> Result<(), Diagnostic> {
        self.finish_autosave();
        if !self.saves_itself() || !self.saving.is_behind {
            return Ok(());
        }
        let Err(error) = self.save_latest(None) else { return Ok(()) };
        self.saving.is_failing = true;
        Err(match self.write_recovery() {
            Ok(Some(path)) => error.help(format!("the world was written to {} instead", path.display())),
            Ok(None) => error,
            Err(second) => error.help(second.message()),
        })
    }

    /// Captures the whole world. What it returns finishes the work, on any thread.
    fn capture(&mut self) -> impl FnOnce() -> Saved + Send + use<> {
        let header = Header {
            origin: self.base.origin(),
            dimension: self.dimension().name.clone(),
            packs: self.pack_names.clone(),
            frozen: self.current.clock.frozen,
            tick_rate: self.current.clock.rate,
            kits: self.kits.clone(),
        };
        let mut dimensions = self.closed.clone();
        let open: Vec<_> = self.open_dimensions().map(|open| (open.name().to_owned(), open.capture())).collect();
        move || {
            dimensions.extend(open.into_iter().map(|(name, captured)| (name, captured())));
            Saved { header, dimensions }
        }
    }
}
