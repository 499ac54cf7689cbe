//! What a viewer is allowed to do with the world.

use crate::text::Diagnostic;

/// Each level includes those before it. Commands and keys need [`Inspect`](Self::Inspect) unless they say otherwise, so
/// a new one reveals nothing to guests who may only look.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Permission {
    /// To walk and fly about, see what a player there would see, and talk.
    Look,
    /// To learn anything about the world and go anywhere in it: search, maps, containers, players and teleporting.
    Inspect,
    /// What an owner may do in a world that was opened with `--read-only`: all that changes and saves nothing.
    ReadOnly,
    /// To change what all viewers share.
    Edit,
}

impl Permission {
    /// The error tells a guest what they can do instead.
    pub fn check(self, needed: Self) -> Result<(), Diagnostic> {
        match self {
            _ if self >= needed => Ok(()),
            Self::Look => Err(Diagnostic::new("guests can look, move and chat here, and nothing else")),
            Self::Inspect => Err(Diagnostic::new("guests can look and move, but change nothing")),
            _ => Err(Diagnostic::new("the world is open with --read-only, so nothing can be changed or saved")),
        }
    }

    pub fn is_guests(self) -> bool {
        self <= Self::Inspect
    }
}
