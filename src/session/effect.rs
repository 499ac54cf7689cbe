//! What a command or a playing demo asks of a viewer.

use std::fmt::{self, Display};
use std::sync::Arc;

use crate::block::{Pattern, StateId};
use crate::debug::{Explanation, Parting};
use crate::geom::{BlockPos, Pose};
use crate::item::Stack;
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
    HoldItem(Stack),
    Find(Query),
    /// List the sites of the comparison that the explorer was started with.
    ListChanges,
    /// Name a place or, without one, forget the name.
    Bookmark(String, Option<BlockPos>),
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

/// A question about the whole world, as it was typed. `with` is text that what is found must mention.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Query {
    Blocks {
        block: String,
        with: Option<String>,
    },
    Entities {
        kind: String,
        with: Option<String>,
    },
    Items {
        item: String,
        with: Option<String>,
    },
    /// All of them, or those with this name.
    Players(Option<String>),
    /// By the name of the column that they are ordered by.
    Chunks(String),
    Places,
}

impl Query {
    /// Whether its answer covers every dimension.
    pub fn spans_dimensions(&self) -> bool {
        matches!(self, Self::Items { .. } | Self::Players(_))
    }
}

/// What one of its finds is called.
impl Display for Query {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Blocks { block: name, with }
            | Self::Entities { kind: name, with }
            | Self::Items { item: name, with } => {
                write!(f, "{name}")?;
                with.iter().try_for_each(|text| write!(f, " with {text}"))
            }
            Self::Players(None) => write!(f, "players"),
            Self::Players(Some(name)) => write!(f, "player {name}"),
            Self::Chunks(column) => write!(f, "chunks by {column}"),
            Self::Places => write!(f, "places"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Panel {
    Inspector,
}
