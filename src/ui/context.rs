//! What every view is given to draw from.

use std::sync::Arc;

use super::compare::Comparison;
use super::sharp::Layers;
use crate::audit::answer::Entry;
use crate::debug::Connections;
use crate::engine::{Snapshot, Visitor};
use crate::geom::{BlockBox, Pose};
use crate::term::Display;

#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub snapshot: &'a Snapshot,
    pub display: Display,
    /// Where a view offers real pixels for the cells that it has drawn.
    pub layers: &'a Layers,
    /// This viewer's name and place.
    pub name: &'a str,
    pub pose: Pose,
    pub selection: Option<BlockBox>,
    /// What the last `find` has turned up, nearest first.
    pub found: &'a [Entry],
    pub comparison: Option<&'a Comparison>,
    /// The circuit that the viewer has lit.
    pub circuit: Option<&'a Arc<Connections>>,
}

impl Context<'_> {
    pub fn others(&self) -> impl Iterator<Item = &Visitor> {
        self.snapshot.visitors.iter().filter(|visitor| *visitor.name != *self.name)
    }
}
