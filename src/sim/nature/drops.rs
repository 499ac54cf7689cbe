//! What a broken block leaves behind, by the table in its definition.

use glam::DVec3;
use itertools::Itertools;

use super::piles;
use crate::block::prop::{BedPart, DOUBLE_HALF, DoubleHalf, PART};
use crate::block::{BlockState, Breaker, Choice, StateId, Tool};
use crate::geom::BlockPos;
use crate::item::{Item, Stack};
use crate::sim::{Chance, Context, Reason, UpdateFlags, inventory};

/// Breaks the block at `pos`, with its drops.
pub(in crate::sim) fn destroy(world: &mut Context, pos: BlockPos, reason: Reason) {
    let id = world.get(pos);
    drop_block(world, pos, id);
    world.set(pos, emptied(&world.registry()[id]), UpdateFlags::ALL, reason);
}

/// What stays in a cell when its block goes: the water that soaked it, or air.
pub(in crate::sim) fn emptied(state: &BlockState) -> StateId {
    state.fluid.filter(|_| !state.material.liquid).map_or(StateId::AIR, |fluid| fluid.kind)
}

/// Drops a block's items in a cell, and leaves the cell alone.
pub(in crate::sim) fn drop_block(world: &mut Context, pos: BlockPos, id: StateId) {
    drop_for(world, pos, id, &[]);
}

/// The same, for a block that a player broke with this kind of tool.
pub(in crate::sim) fn drop_mined(world: &mut Context, pos: BlockPos, id: StateId, tool: Option<Tool>) {
    drop_for(world, pos, id, &[Breaker::Player, tool.map_or(Breaker::Player, Breaker::Tool)]);
}

fn drop_for(world: &mut Context, pos: BlockPos, id: StateId, broken_by: &[Breaker]) {
    let state = &world.registry()[id];
    if drops_nothing_as_half(state) || state.is_air() || state.material.liquid {
        return;
    }
    let mut chance = world.chance(pos, "drop");
    let roll_pool = |pool: &Vec<Choice>| {
        let mut choices = pool.iter().filter(|choice| choice.needs.is_none_or(|needs| broken_by.contains(&needs)));
        let (choice, count) = choices.find_map(|choice| Some((choice, roll(choice, &mut chance)?)))?;
        let item = Item::named(choice.item.as_deref().unwrap_or(state.name()));
        (count > 0).then(|| (Stack::new(item, count * piles::pieces(state)), choice.is_each))
    };
    // As in the game, a bonus that is rolled item by item joins the stack before it.
    let stacks = state.drops.0.iter().filter_map(roll_pool).coalesce(|(last, was_bonus), (next, is_bonus)| {
        let joins = is_bonus && last.stacks_with(&next);
        if joins {
            Ok((last.with_count(last.count + next.count), true))
        } else {
            Err(((last, was_bonus), (next, is_bonus)))
        }
    });
    for (stack, _) in stacks.collect_vec() {
        pop_item(world, pos, with_data(world, pos, id, stack));
    }
}

/// A block's own item keeps its name and its patterns, and a shulker box keeps what it holds.
fn with_data(world: &Context, pos: BlockPos, id: StateId, stack: Stack) -> Stack {
    let is_own =
        || world.registry().block_of(&stack.item).is_some_and(|own| world.behaviour(own) == world.behaviour(id));
    if !(world.registry()[id].block.has_block_entity && world.get(pos) == id && is_own()) {
        return stack;
    }
    let data = world.block_entity(pos);
    let stack = data.copy_to(stack);
    if inventory::keeps_contents(world, id) { stack.with_contents(&data.items) } else { stack }
}

/// How many the choice gives, or `None` if its chance fails and the pool's next choice is to be tried.
fn roll(choice: &Choice, chance: &mut Chance) -> Option<u32> {
    let count = u32::from(*choice.count.start()) + chance.below(choice.count.len() as u32);
    if choice.is_each {
        return Some((0..count).filter(|_| chance.unit() < choice.chance).count() as u32);
    }
    (chance.unit() < choice.chance).then_some(count)
}

/// Lets a stack hop out of a cell, unless the game rules say that blocks drop nothing.
#[allow(clippy::needless_pass_by_value, reason = "the stack is given away")]
pub(in crate::sim) fn pop_item(world: &mut Context, pos: BlockPos, stack: Stack) {
    if !world.rules().do_tile_drops {
        return;
    }
    let mut chance = world.chance(pos, stack.item.name());
    let mut spread = |reach: f64| (2.0 * chance.unit() - 1.0) * reach;
    let at = pos.as_dvec3() + DVec3::new(0.5 + spread(0.25), 0.375 + spread(0.25), 0.5 + spread(0.25));
    let motion = DVec3::new(spread(0.1), 0.2, spread(0.1));
    world.drop_item(at, motion, stack);
}

/// Whether it is the half of a door, bed or tall plant that leaves the dropping to the other.
pub(in crate::sim) fn drops_nothing_as_half(state: &BlockState) -> bool {
    state.value(DOUBLE_HALF) == DoubleHalf::Upper || state.try_value(PART) == Some(BedPart::Foot)
}
