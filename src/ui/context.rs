//! What every view is given to draw from.

use super::compare::Comparison;
use crate::audit::answer::Entry;
use crate::debug::Connections;
use crate::engine::{Snapshot, Visitor};
use crate::geom::{BlockBox, Pose};
use crate::term::Display;

#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub snapshot: &'a Snapshot,
    pub display: Display,
    /// This viewer's name and place.
    pub name: &'a str,
    pub pose: Pose,
    pub selection: Option<BlockBox>,
    /// What the last `find` has turned up, nearest first.
    pub found: &'a [Entry],
    pub comparison: Option<&'a Comparison>,
    /// The circuit that the viewer has lit.
    pub circuit: Option<&'a Connections>,
}

impl Context<'_> {
    pub fn others(&self) -> impl Iterator<Item = &Visitor> {
        self.snapshot.visitors.iter().filter(|visitor| *visitor.name != *self.name)
    }
}
