//! A shelf shows three stacks. Powered shelves join in rows of up to three, and a comparator reads which slots are filled.

use super::slots;
use crate::block::prop::{FACING, POWERED, SIDE_CHAIN, SideChain};
use crate::block::{Behaviour, BlockState, StateId};
use crate::geom::{BlockPos, Direction};
use crate::sim::action::USE;
use crate::sim::component::{Component, Hooks, Input};
use crate::sim::hands::{Click, Mode};
use crate::sim::{Context, Rule, UpdateFlags};

const RULE: Rule = Rule("shelf");

const LONGEST_ROW: usize = 3;

pub const COMPONENT: Component = Component::new(&[Behaviour::Shelf], &[RULE], hooks);

fn hooks(_: &BlockState) -> Hooks {
    Hooks {
        used_with_item: Some(swap),
        neighbor: Some(neighbor),
        removed: Some(|world, pos, state, _| leave_row(world, pos, state)),
        reading: Some(|world, pos, _| {
            world.block_entity(pos).items.stacks().take_while(|held| held.0 < 3).map(|(slot, _)| 1 << slot).sum()
        }),
        input: Input::ALL_SIDES,
        ..Hooks::default()
    }
}

/// A click swaps what is in the hand with what is in that place. A command means the first place that will do.
fn swap(world: &mut Context, pos: BlockPos, state: StateId, click: &mut Click) -> bool {
    let shown = world.block_entity(pos).items.slots().to_vec();
    let named = || shown.iter().position(|stack| stack.is_some() != click.held.is_some()).filter(|_| !click.is_aimed);
    let slot = slots::clicked_part(world, click, [3, 1]).or_else(named);
    let Some(slot) = slot.filter(|&slot| slot < shown.len()) else { return false };
    if world.value(state, POWERED) {
        world.not_simulated(pos, "the {block} at {pos} would have swapped its items with the player's hotbar");
    } else if shown[slot].is_some() || click.held.is_some() {
        let taken = slots::replace(world, pos, slot, click.held.clone(), USE.because("a player swapped what it shows"));
        if taken.is_some() || click.mode != Mode::Instant {
            click.held = taken;
        }
    }
    true
}

/// Whether it is joined to its left and to its right, as seen from in front.
fn joins(chain: SideChain) -> [bool; 2] {
    [matches!(chain, SideChain::Right | SideChain::Center), matches!(chain, SideChain::Left | SideChain::Center)]
}

fn chain(joins: [bool; 2]) -> SideChain {
    match joins {
        [false, false] => SideChain::Unconnected,
        [false, true] => SideChain::Left,
        [true, true] => SideChain::Center,
        [true, false] => SideChain::Right,
    }
}

fn sides(facing: Direction) -> [Direction; 2] {
    [facing.clockwise(), facing.clockwise().opposite()]
}

/// How the shelf at `pos` is joined, if it is powered and faces that way.
fn link(world: &Context, pos: BlockPos, facing: Direction) -> Option<[bool; 2]> {
    let state = world.state(pos);
    let fits = state.block.behaviour == Behaviour::Shelf && state.value(POWERED) && state.value(FACING) == facing;
    fits.then(|| joins(state.value(SIDE_CHAIN)))
}

/// Joins the shelf on one side of `pos` to it, or parts it.
fn set_link(world: &mut Context, pos: BlockPos, facing: Direction, side: usize, is_joined: bool) {
    let other = pos + sides(facing)[side];
    if let Some(mut links) = link(world, other, facing) {
        links[1 - side] = is_joined;
        let state = world.with(world.get(other), SIDE_CHAIN, chain(links));
        world.set(other, state, UpdateFlags::ALL, RULE.because("the shelf at {pos} joined or left its row").at(pos));
    }
}

fn leave_row(world: &mut Context, pos: BlockPos, state: StateId) {
    (0..2).for_each(|side| set_link(world, pos, world.value(state, FACING), side, false));
}

fn neighbor(world: &mut Context, pos: BlockPos, state: StateId, _: StateId) {
    let (signal, facing) = (world.signal(pos), world.value(state, FACING));
    if signal.is_on() == world.value(state, POWERED) {
        return;
    }
    let mut length = 1;
    let links = [0, 1].map(|side| {
        let step = sides(facing)[side];
        let next = |&cell: &BlockPos| link(world, cell, facing)?[side].then(|| cell + step);
        let cells = std::iter::successors(Some(pos + step), next).take(LONGEST_ROW);
        let row = cells.take_while(|&cell| link(world, cell, facing).is_some()).count();
        let fits = signal.is_on() && row > 0 && length + row <= LONGEST_ROW;
        length += if fits { row } else { 0 };
        fits
    });
    let state = world.with(world.with(state, POWERED, signal.is_on()), SIDE_CHAIN, chain(links));
    let change = world.set(pos, state, UpdateFlags::ALL, signal.reason(world, RULE));
    world.caused_by(change, |world| (0..2).for_each(|side| set_link(world, pos, facing, side, links[side])));
}
