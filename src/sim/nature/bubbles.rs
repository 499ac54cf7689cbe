//! A column of bubbles rises at once through the still water over soul sand or magma.

use crate::block::prop::DRAG;
use crate::block::{Behaviour, BlockState, StateId, Tag};
use crate::geom::BlockPos;
use crate::geom::Direction::{self, Down, Up};
use crate::sim::component::{Component, Hooks};
use crate::sim::{Context, Reason, Rule, UpdateFlags};

const BUBBLES: Rule = Rule("bubbles");

const FORMING: u32 = 20;
const CHANGING: u32 = 5;

pub const COMPONENT: Component = Component::new(&[Behaviour::BubbleColumn, Behaviour::Liquid], &[BUBBLES], hooks);

fn hooks(state: &BlockState) -> Hooks {
    let is_column = state.block.behaviour == Behaviour::BubbleColumn;
    Hooks { shape: is_column.then_some(shape), tick: (!state.block.has(Tag::Hot)).then_some(tick), ..Hooks::default() }
}

/// The source at `pos` was placed or updated.
pub(super) fn stir(world: &mut Context, pos: BlockPos) {
    if drag_of(world, pos + Down).is_some() && world.get(pos) == world.water() {
        world.schedule(pos, FORMING);
    }
}

/// If the block makes bubbles, whether they drag down.
fn drag_of(world: &Context, base: BlockPos) -> Option<bool> {
    let block = &world.state(base).block;
    (block.has(Tag::BubblesUp) || block.has(Tag::BubblesDown)).then(|| block.has(Tag::BubblesDown))
}

/// What a column's cell should hold, by the block below it.
fn wanted(world: &Context, pos: BlockPos) -> StateId {
    match drag_of(world, pos + Down) {
        Some(drags) => world.with(world.registry().named("bubble_column"), DRAG, drags),
        None if world.behaviour_at(pos + Down) == Behaviour::BubbleColumn => world.get(pos + Down),
        None => world.water(),
    }
}

fn shape(
    world: &mut Context,
    pos: BlockPos,
    _: StateId,
    toward: Direction,
    other: StateId,
) -> Option<(StateId, Reason)> {
    let water = world.water();
    if toward == Down || toward == Up && other == water || wanted(world, pos) == water {
        world.schedule(pos, CHANGING);
    }
    None
}

fn tick(world: &mut Context, pos: BlockPos, _: StateId) {
    let (state, water) = (wanted(world, pos), world.water());
    let text = if state == water {
        "no bubbles rise from the {block} at {pos}"
    } else {
        "bubbles rise from the {block} at {pos}"
    };
    let reason = BUBBLES.because(text).at(pos + Down).block(world.get(pos + Down));
    let mut cell = pos;
    while (world.get(cell) == water || world.behaviour_at(cell) == Behaviour::BubbleColumn)
        && (world.set(cell, state, UpdateFlags::SHAPES, reason).is_some() || cell == pos)
    {
        cell = cell + Up;
    }
}
