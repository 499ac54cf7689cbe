//! A composter fills with plants, a layer at a time and by chance, and then gives one bone meal.

use super::{causes, loose};
use crate::block::prop::LEVEL;
use crate::block::{Behaviour, BlockState, StateId};
use crate::geom::BlockPos;
use crate::item::Stack;
use crate::sim::action::USE;
use crate::sim::component::{Component, Hooks};
use crate::sim::hands::Click;
use crate::sim::{Context, Rule, UpdateFlags};

const RULE: Rule = Rule("composter");

const FULL: u8 = 7;
const READY: u8 = 8;
const ROTTING_TICKS: u32 = 20;

pub const COMPONENT: Component = Component::new(&[Behaviour::Composter], &[RULE], hooks);

fn hooks(_: &BlockState) -> Hooks {
    Hooks {
        placed: Some(placed),
        tick: Some(tick),
        used_with_item: Some(fed_by_hand),
        used: Some(used),
        forget: Some(causes::forget),
        reading: Some(|world, _, state| world.value(state, LEVEL)),
        holds_items: true,
        ..Hooks::default()
    }
}

fn level(world: &Context, pos: BlockPos) -> u8 {
    world.state(pos).value(LEVEL)
}

fn fill_to(world: &mut Context, pos: BlockPos, level: u8, text: &'static str) {
    let change = world.set(pos, world.with(world.get(pos), LEVEL, level), UpdateFlags::ALL, RULE.because(text));
    causes::remember(world, pos, change);
}

fn placed(world: &mut Context, pos: BlockPos, _: StateId, _: StateId) {
    if level(world, pos) == FULL {
        world.schedule(pos, ROTTING_TICKS);
    }
}

fn tick(world: &mut Context, pos: BlockPos, _: StateId) {
    if level(world, pos) == FULL {
        fill_to(world, pos, READY, "its compost is ready");
    }
}

fn fed_by_hand(world: &mut Context, pos: BlockPos, _: StateId, click: &mut Click) -> bool {
    let is_compost = click.held.as_ref().is_some_and(|held| world.items().facts(&held.item).compost > 0);
    if is_compost
        && level(world, pos) < FULL
        && let Some(one) = click.take_one()
    {
        let event = world.note(pos, USE.because("a player put {stack} into it").stack(&one, world.items()));
        // Clicks in one tick, as while time is frozen, each have their own chance.
        let nth = (event.0.get() % 64) as u32;
        world.caused_by(Some(event), |world| feed(world, pos, &one, nth));
    }
    is_compost && level(world, pos) < READY
}

fn used(world: &mut Context, pos: BlockPos, _: StateId) -> bool {
    let Some(stack) = harvest(world, pos) else { return false };
    loose::pop(world, pos, &stack);
    empty(world, pos);
    true
}

pub fn accepts(world: &Context, pos: BlockPos, stack: &Stack) -> bool {
    level(world, pos) < FULL && world.items().facts(&stack.item).compost > 0
}

/// Takes an item that it accepts, the `nth` of this tick. The first item always makes a layer.
pub fn feed(world: &mut Context, pos: BlockPos, stack: &Stack, nth: u32) {
    let mut chance = world.chance(pos, "compost");
    let roll = std::iter::repeat_with(|| chance.below(100)).nth(nth as usize).unwrap_or(0);
    let level = level(world, pos);
    if level == 0 || roll < world.items().facts(&stack.item).compost {
        fill_to(world, pos, level + 1, "an item made another layer");
    }
}

/// What can be taken from it.
pub fn harvest(world: &Context, pos: BlockPos) -> Option<Stack> {
    (level(world, pos) == READY).then(|| Stack::of("bone_meal", 1))
}

pub fn empty(world: &mut Context, pos: BlockPos) {
    fill_to(world, pos, 0, "its bone meal was taken");
}
