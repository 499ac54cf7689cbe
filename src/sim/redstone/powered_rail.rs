//! Powered and activator rails pass power along their own kind, up to eight rails from its source.

use super::Signal;
use super::rail::RULE;
use super::track::Shape;
use crate::block::prop::POWERED;
use crate::block::{Behaviour, BlockState, StateId};
use crate::geom::BlockPos;
use crate::geom::Direction::{Down, Up};
use crate::sim::component::{Component, Hooks, Input};
use crate::sim::{Context, UpdateFlags};

const REACH: u8 = 8;

pub const COMPONENT: Component = Component::new(&[Behaviour::PoweredRail, Behaviour::ActivatorRail], &[], hooks);

fn hooks(_: &BlockState) -> Hooks {
    Hooks {
        neighbor: Some(|world, pos, state, _| refresh(world, pos, state)),
        input: Input::ALL_SIDES,
        watches: Some(joined_rails),
        ..Hooks::default()
    }
}

/// The rails of its own kind at its two ends.
fn joined_rails(world: &Context, pos: BlockPos, state: StateId) -> Vec<BlockPos> {
    let ends = Shape::of(&world.registry()[state]).ends;
    let cells = ends.into_iter().flat_map(|end| [pos + end, pos + end + Up, pos + end + Down]);
    cells.filter(|&cell| world.same_block(world.get(cell), state)).collect()
}

fn refresh(world: &mut Context, pos: BlockPos, state: StateId) {
    let own = Some(world.signal(pos)).filter(|signal| signal.is_on());
    let signal = own.or_else(|| (0..2).find_map(|end| along(world, pos, state, end, REACH))).unwrap_or_default();
    if signal.is_on() == world.value(state, POWERED) {
        return;
    }
    let change =
        world.set(pos, world.with(state, POWERED, signal.is_on()), UpdateFlags::ALL, signal.reason(world, RULE));
    world.caused_by(change, |world| {
        world.update_neighbors(pos + Down, state);
        if Shape::of(&world.registry()[state]).rise.is_some() {
            world.update_neighbors(pos + Up, state);
        }
    });
}

/// The power that reaches one end of a rail through an unbroken line of powered rails.
fn along(world: &Context, pos: BlockPos, state: StateId, end: usize, reach: u8) -> Option<Signal> {
    let reach = reach.checked_sub(1)?;
    let shape = Shape::of(&world.registry()[state]);
    let side = shape.ends[end];
    let cells = if shape.rise == Some(side) { &[pos + side + Up][..] } else { &[pos + side, pos + side + Down] };
    cells.iter().find_map(|&cell| {
        let next = world.get(cell);
        if !world.same_block(next, state)
            || !world.value(next, POWERED)
            || Shape::of(&world.registry()[next]).ends != shape.ends
        {
            return None;
        }
        Some(world.signal(cell)).filter(|signal| signal.is_on()).or_else(|| along(world, cell, next, end, reach))
    })
}
