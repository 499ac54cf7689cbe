//! Pistons: they notice power when updated, and act on it later in the tick, as block events.

mod predict;
mod push;
mod shove;
mod stroke;
#[cfg(test)]
mod tests;

pub use moving::MovingBlock;
pub use push::Push;

use crate::block::prop::{EXTENDED, FACING, PISTON_TYPE, PistonType};
use crate::block::{Behaviour, BlockState, StateId};
use crate::geom::Direction;
use crate::sim::component::components;
use crate::sim::{Context, Rule};

components! {
    base,
    head,
    moving,
}

const RULE: Rule = Rule("piston");

/// What the rules ask of a piston's base.
#[derive(Clone, Copy, Debug)]
struct Piston {
    facing: Direction,
    extended: bool,
    kind: PistonType,
}

impl Piston {
    /// `None` for any other block.
    fn of(state: &BlockState) -> Option<Self> {
        let kind = match state.block.behaviour {
            Behaviour::Piston => PistonType::Normal,
            Behaviour::StickyPiston => PistonType::Sticky,
            _ => return None,
        };
        Some(Self { facing: state.value(FACING), extended: state.value(EXTENDED), kind })
    }

    fn is_sticky(self) -> bool {
        self.kind == PistonType::Sticky
    }

    /// Its head, or the moving block that stands for it: `block`, turned and typed to match.
    fn matching(self, world: &Context, block: StateId) -> StateId {
        world.with(world.with(block, FACING, self.facing), PISTON_TYPE, self.kind)
    }

    fn head(self, world: &Context) -> StateId {
        self.matching(world, world.registry().named("piston_head"))
    }

    /// The block that fills a cell while another moves into it.
    fn moving_cell(self, world: &Context) -> StateId {
        self.matching(world, world.registry().named("moving_piston"))
    }
}
