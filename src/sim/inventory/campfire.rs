//! A lit campfire cooks up to four items, and drops each when it is done. Hoppers do not reach into it.

use super::loose;
use super::slots::{self, SlotRules};
use crate::block::prop::LIT;
use crate::block::{Behaviour, BlockState, StateId};
use crate::geom::BlockPos;
use crate::item::Stack;
use crate::sim::component::{Component, Hooks};
use crate::sim::hands::Click;
use crate::sim::{Context, Rule};
use crate::world::Campfire;

const RULE: Rule = Rule("campfire");

pub const COMPONENT: Component = Component::new(&[Behaviour::Campfire], &[RULE], hooks);

const SLOTS: SlotRules =
    SlotRules { takes: |world, pos, _, stack| cooked(world, pos, stack).is_some(), changed, ..SlotRules::ANY };

fn hooks(_: &BlockState) -> Hooks {
    Hooks {
        placed: Some(|world, pos, _, _| world.wake(pos)),
        used_with_item: Some(lay_food),
        block_entity_tick: Some(tick),
        forget: Some(super::causes::forget),
        slots: Some(&SLOTS),
        ..Hooks::default()
    }
}

fn cook_ticks(world: &Context, pos: BlockPos) -> i32 {
    world.items().recipes().cooker(world.state(pos).name(), "campfire").1.ticks.into()
}

fn cooked(world: &Context, pos: BlockPos, stack: &Stack) -> Option<Stack> {
    let recipes = world.items().recipes();
    recipes.cooked(recipes.cooker(world.state(pos).name(), "campfire"), &stack.item).map(|recipe| recipe.result.clone())
}

fn lay_food(world: &mut Context, pos: BlockPos, _: StateId, click: &mut Click) -> bool {
    let free = world.block_entity(pos).items.slots().iter().position(Option::is_none);
    free.is_some_and(|slot| slots::fill_by_hand(world, pos, slot, click))
}

fn changed(world: &mut Context, pos: BlockPos, slot: usize, _: Option<&Stack>) {
    let mut fire: Campfire = world.data(pos);
    (fire.cooked[slot], fire.cook_total[slot]) = (0, cook_ticks(world, pos));
    world.set_data(pos, fire);
}

fn tick(world: &mut Context, pos: BlockPos, state: StateId) -> bool {
    let mut fire: Campfire = world.data(pos);
    if !world.value(state, LIT) {
        fire.cooked = fire.cooked.map(|ticks| ticks.max(2) - 2);
        world.set_data(pos, fire);
        return fire.cooked != [0; 4];
    }
    for slot in 0..fire.cooked.len() {
        let Some(stack) = world.block_entity(pos).items.get(slot).cloned() else { continue };
        if fire.cook_total[slot] <= 0 {
            fire.cook_total[slot] = cook_ticks(world, pos);
        }
        fire.cooked[slot] = fire.cooked[slot].saturating_add(1);
        if fire.cooked[slot] >= fire.cook_total[slot] {
            let result = cooked(world, pos, &stack).unwrap_or(stack);
            world.inventory_mut(pos).map(|(slots, _)| slots.set(slot, None));
            let reason = RULE.because("made {stack}").stack(&result, world.items());
            let event = world.caused_by(super::causes::last(world, pos), |world| world.note(pos, reason));
            world.caused_by(Some(event), |world| loose::scatter(world, pos, [result]));
        }
    }
    world.set_data(pos, fire);
    !world.block_entity(pos).items.is_empty()
}
