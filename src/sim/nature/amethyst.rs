//! Budding amethyst puts out a bud on a free side, or grows one that is there into what it `becomes`.

use super::{GROWTH, pick, waterlogged};
use crate::block::prop::FACING;
use crate::block::{Behaviour, BlockState, Form, StateId};
use crate::geom::{BlockPos, Direction};
use crate::sim::component::{Component, Hooks};
use crate::sim::{Context, UpdateFlags};

/// From the small bud to the cluster.
const STAGES: usize = 4;

pub const COMPONENT: Component = Component::new(&[Behaviour::Named("budding")], &[GROWTH], hooks);

fn hooks(_: &BlockState) -> Hooks {
    Hooks { random_tick: Some(bud), ..Hooks::default() }
}

fn bud(world: &mut Context, pos: BlockPos, id: StateId) {
    let mut chance = world.chance(pos, "amethyst");
    let Some(side) = pick(&mut chance, &Direction::ALL).filter(|_| chance.one_in(5)) else { return };
    let (cell, first) = (pos + side, world.registry()[id].block.form(Form::Fruit));
    let there = world.get(cell);
    let mut stages = std::iter::successors(first, |&stage| world.registry()[stage].block.becomes).take(STAGES);
    let grown = if world.is_air(cell) || there == world.water() {
        first.map(|bud| waterlogged::as_placed(world, cell, world.with(bud, FACING, side)))
    } else {
        let is_own = stages.any(|stage| world.same_block(stage, there)) && world.value(there, FACING) == side;
        world.successor(there).filter(|_| is_own)
    };
    if let Some(grown) = grown {
        world.set(cell, grown, UpdateFlags::ALL, GROWTH.because("grew from the {block} at {pos}").at(pos).block(id));
    }
}
