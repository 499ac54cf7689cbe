//! Sugar cane needs water by its root. Its top ages, and adds a block each time that the age runs out.

use super::support::{self, SUPPORT};
use super::{GROWTH, crop, liquid};
use crate::block::prop::AGE;
use crate::block::{Behaviour, BlockState, StateId};
use crate::geom::{BlockPos, Direction};
use crate::sim::component::{Component, Hooks};
use crate::sim::{Context, Reason, UpdateFlags};

pub(super) const TALLEST: usize = 3;

pub const COMPONENT: Component = Component::new(&[Behaviour::Cane], &[GROWTH], hooks);

fn hooks(_: &BlockState) -> Hooks {
    Hooks { random_tick: Some(grow), lacks: Some(lacks_water), ..support::toppling() }
}

fn lacks_water(world: &mut Context, pos: BlockPos, id: StateId) -> Option<Reason> {
    let base = pos + Direction::Down;
    let is_wet = |next| world.try_get(next).is_none() || liquid::is_cool(world, next);
    let drinks =
        world.same_block(world.get(base), id) || Direction::HORIZONTAL.into_iter().any(|side| is_wet(base + side));
    (!drinks).then(|| world.citing(base, SUPPORT.because("needs water beside the {block} at {pos}")))
}

/// How many blocks of one kind stand in a row from `pos` on, toward that side, up to `most`.
pub(super) fn run_length(world: &Context, pos: BlockPos, toward: Direction, most: usize) -> usize {
    let cells = std::iter::successors(Some(pos), |&cell| Some(cell + toward));
    cells.take(most).take_while(|&cell| world.same_block(world.get(cell), world.get(pos))).count()
}

pub(super) fn grow(world: &mut Context, pos: BlockPos, id: StateId) {
    let above = pos + Direction::Up;
    if run_length(world, pos, Direction::Down, TALLEST) == TALLEST || !world.is_air(above) {
        return;
    }
    if !age(world, pos, id) {
        let young = world.with(id, AGE, 0);
        world.set(pos, young, UpdateFlags::QUIET, GROWTH.because("put out a new block at {pos}").at(above));
        world.set(above, young, UpdateFlags::ALL, GROWTH.because("grew from the {block} at {pos}").at(pos).block(id));
    }
}

/// False if it is as old as it gets.
pub(super) fn age(world: &mut Context, pos: BlockPos, id: StateId) -> bool {
    let Some(older) = crop::older(world, id, 1) else { return false };
    world.set(pos, older, UpdateFlags::QUIET, GROWTH.because("aged by a random tick"));
    true
}
