//! What every view is given to draw from.

use crate::debug::Connections;
use crate::engine::{Snapshot, Visitor};
use crate::geom::{BlockPos, Pose};
use crate::term::Display;

#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub snapshot: &'a Snapshot,
    pub display: Display,
    /// This viewer's name and place.
    pub name: &'a str,
    pub pose: Pose,
    /// What the last `find` has turned up, nearest first.
    pub found: &'a [BlockPos],
    /// The circuit that the viewer has lit.
    pub circuit: Option<&'a Connections>,
}

impl Context<'_> {
    pub fn others(&self) -> impl Iterator<Item = &Visitor> {
        self.snapshot.visitors.iter().filter(|visitor| *visitor.name != *self.name)
    }
}
