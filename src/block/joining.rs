//! How fences, panes, walls and stairs fit their neighbours, in the simulation and in saves that did not store it.

use super::prop::{HALF, StairsShape};
use super::{Behaviour, BlockState, Tag};
use crate::geom::Direction;

impl BlockState {
    /// Whether this fence, pane or wall reaches out to `other`. `face` is the state whose shape is met there, which for
    /// a moving block is the one that it carries.
    pub fn joins(&self, toward: Direction, other: &Self, face: &Self) -> bool {
        use Behaviour::{Fence, FenceGate, Pane, Wall};
        match (self.block.behaviour, other.block.behaviour) {
            (Fence, Fence) => self.block.has(Tag::Wooden) == other.block.has(Tag::Wooden),
            (Fence | Wall, FenceGate) => other.facing().is_some_and(|gate| gate.axis() != toward.axis()),
            (Pane | Wall, Pane | Wall) => true,
            _ => face.shape.sturdy.contains(toward.opposite()) && !other.block.has(Tag::NoConnect),
        }
    }

    /// The `shape` of these stairs: a corner where the stairs behind or in front of them run across.
    pub fn stair_shape<'a>(&self, beside: impl Fn(Direction) -> &'a Self) -> Option<StairsShape> {
        let rise = self.facing()?;
        let rise_at = |side: Direction| {
            let other = beside(side);
            other
                .facing()
                .filter(|_| other.block.behaviour == Behaviour::Stairs && other.value(HALF) == self.value(HALF))
        };
        let across = |side| rise_at(side).filter(|other| other.axis() != rise.axis());
        let is_left = |other| other == rise.counter_clockwise();
        let outer = across(rise).filter(|other| rise_at(other.opposite()) != Some(rise));
        let inner = across(rise.opposite()).filter(|&other| rise_at(other) != Some(rise));
        Some(match (outer.map(is_left), inner.map(is_left)) {
            (Some(true), _) => StairsShape::OuterLeft,
            (Some(false), _) => StairsShape::OuterRight,
            (None, Some(true)) => StairsShape::InnerLeft,
            (None, Some(false)) => StairsShape::InnerRight,
            (None, None) => StairsShape::Straight,
        })
    }
}
