//! What a command or a playing demo asks of a viewer.

use std::fmt::{self, Display};
use std::sync::Arc;

use crate::block::{Pattern, StateId};
use crate::debug::{Explanation, Parting};
use crate::geom::{BlockPos, Pose};
use crate::sim::hands::{Held, Mode};

/// What a command asks of the caller's side.
#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    Teleport(Pose),
    /// To the viewer of this name.
    GoTo(String),
    Say(String),
    GameMode(Mode),
    HoldBlock(StateId),
    HoldTool(Held),
    Find(Query),
    /// Point at the cell, and open that panel on it in place of the reply's text.
    Examine(BlockPos, Option<Panel>),
    /// Point at the cell, and show this answer to `why` in place of the reply's text.
    Explain(Arc<Explanation>),
    /// Show where the world parted from the copy that runs beside it.
    Parted(Arc<Parting>),
    /// Draw only these blocks, or all if there are none.
    Only(Vec<Pattern>),
    Dimension(String),
    Quit,
}

/// What `find` is after.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Query {
    /// As [`Wanted::parse`](crate::world::find::Wanted::parse) takes it.
    pub block: String,
    /// What its sign, name or items must mention.
    pub with: Option<String>,
}

impl Display for Query {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.block)?;
        self.with.iter().try_for_each(|text| write!(f, " with {text}"))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Panel {
    Inspector,
}
