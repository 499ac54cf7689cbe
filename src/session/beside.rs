//! Running another copy of the world beside this one, to find where the two part.

use std::sync::Arc;

use super::Session;
use crate::text::Diagnostic;

impl Session {
    /// Gives `other` every edit and tick of this dimension from now on. It must have this session's definitions.
    pub fn run_beside(&mut self, other: &Self) -> Result<(), Diagnostic> {
        if self.sim().world().is_void() != other.sim().world().is_void() {
            let (this, other) = (self.title(), other.title());
            return Err(Diagnostic::new(format!("{this} and {other} cannot run side by side"))
                .help("give two builds or two worlds, not one of each"));
        }
        let loader = other.loader();
        let load = Arc::new(move |pos| loader.load(pos).chunk().cloned());
        self.history_mut().run_beside(other.title(), other.sim().clone(), load);
        Ok(())
    }
}
