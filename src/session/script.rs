//! A world that a script builds. The session knows when to run one, and `command` knows how.

use std::path::Path;

use super::{Effect, Session};
use crate::text::Diagnostic;

/// A scene or a demo: it builds something in an empty void, and may go on acting there as time passes.
///
/// What it does is no user's edit, so it never has to be saved.
pub trait Script: Send {
    /// What to call the world.
    fn title(&self) -> String;

    /// The file whose saving starts it afresh.
    fn path(&self) -> Option<&Path> {
        None
    }

    fn start(&mut self, session: &mut Session) -> Result<(), Diagnostic>;

    /// Called after each tick that runs for the first time.
    fn after_tick(&mut self, _: &mut Session) {}
}

impl Session {
    pub(super) fn start_script(&mut self, script: &mut dyn Script) -> Result<(), Diagnostic> {
        script.start(self)?;
        self.saving.has_edits = false;
        Ok(())
    }

    pub(super) fn continue_script(&mut self) {
        let current = self.current.name();
        let Some((mut script, dimension)) = self.script.take_if(|(_, dimension)| dimension == current) else { return };
        let had_edits = self.saving.has_edits;
        script.after_tick(self);
        (self.script, self.saving.has_edits) = (Some((script, dimension)), had_edits);
    }

    /// Whether this is the dimension that the world's script plays in.
    pub fn is_scripted(&self, dimension: &str) -> bool {
        self.script.as_ref().is_some_and(|(_, played_in)| played_in == dimension)
    }

    /// Whether the scene that was opened stopped at a failed expectation.
    pub fn scene_failed(&self) -> bool {
        self.scene_failed
    }

    pub fn note_failed_scene(&mut self) {
        self.scene_failed = true;
    }

    pub fn ask_of_viewers(&mut self, effects: impl IntoIterator<Item = Effect>) {
        self.effects.extend(effects);
    }

    /// What the script, or a world that runs beside this one, has asked of every viewer since the last call.
    pub fn take_effects(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.effects)
    }
}
