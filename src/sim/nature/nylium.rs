//! Nylium dies when covered, and bone meal sows it with nether plants, or spreads it to netherrack beside it.

use super::{GROWTH, grass, pick};
use crate::block::{Behaviour, BlockState, StateId};
use crate::geom::{BlockBox, BlockPos, Direction};
use crate::sim::component::{Component, Hooks};
use crate::sim::{Context, UpdateFlags};

const NYLIUM: Behaviour = Behaviour::Named("nylium");
const NETHERRACK: Behaviour = Behaviour::Named("netherrack");

pub const COMPONENT: Component = Component::new(&[NYLIUM, NETHERRACK], &[GROWTH], hooks);

fn hooks(state: &BlockState) -> Hooks {
    match state.block.behaviour {
        NYLIUM => Hooks { random_tick: Some(die), fertilized: Some(grass::fertilize), ..Hooks::default() },
        _ => Hooks { fertilized: Some(catch), ..Hooks::default() },
    }
}

fn die(world: &mut Context, pos: BlockPos, id: StateId) {
    let above = pos + Direction::Up;
    if let Some(bare) =
        world.successor(id).filter(|_| world.state(above).fluid.is_none() && grass::smothers(world.state(above)))
    {
        world.set(pos, bare, UpdateFlags::ALL, world.citing(above, GROWTH.because("died under the {block} at {pos}")));
    }
}

fn catch(world: &mut Context, pos: BlockPos, _: StateId) -> bool {
    let near: Vec<_> =
        BlockBox::cell(pos).grown(1).cells().filter(|&cell| world.behaviour_at(cell) == NYLIUM).collect();
    let is_open = world.state(pos + Direction::Up).opacity == 0;
    let Some(from) = pick(&mut world.chance(pos, "nylium"), &near).filter(|_| is_open) else { return false };
    world.set(
        pos,
        world.get(from),
        UpdateFlags::ALL,
        world.citing(from, GROWTH.because("spread from the {block} at {pos}")),
    );
    true
}
