//! A furnace, smoker or blast furnace burns fuel to cook one item at a time.

use super::causes;
use super::slots::{self, SlotRules};
use crate::block::prop::LIT;
use crate::block::{Behaviour, BlockState, StateId};
use crate::geom::{BlockPos, Direction};
use crate::item::{Cooker, Cooking, Inventory, ItemBehaviour, Items, Stack};
use crate::sim::component::{Component, Hooks};
use crate::sim::{Context, EventId, Rule, UpdateFlags};
use crate::world::Furnace;

const RULE: Rule = Rule("furnace");

const INPUT: usize = 0;
const FUEL: usize = 1;
const RESULT: usize = 2;

pub const COMPONENT: Component = Component::new(&[Behaviour::Furnace], &[RULE], hooks);

const SLOTS: SlotRules = SlotRules {
    reachable: |side| match side {
        Direction::Up => Some(&[INPUT]),
        Direction::Down => Some(&[RESULT, FUEL]),
        _ => Some(&[FUEL]),
    },
    takes,
    // What is left in the fuel slot can be pulled out, but not fuel.
    gives: |items, slot, stack| {
        let facts = items.facts(&stack.item);
        slot != FUEL
            || facts.fuel == 0 && matches!(facts.behaviour, ItemBehaviour::Bucket | ItemBehaviour::FilledBucket)
    },
    changed,
};

fn hooks(state: &BlockState) -> Hooks {
    if state.block.slots != 3 {
        return Hooks::default();
    }
    Hooks { block_entity_tick: Some(tick), slots: Some(&SLOTS), ..Hooks::default() }
}

fn takes(world: &Context, pos: BlockPos, slot: usize, stack: &Stack) -> bool {
    let facts = world.items().facts(&stack.item);
    let is_lone_bucket =
        || facts.behaviour == ItemBehaviour::Bucket && world.block_entity(pos).items.get(FUEL).is_none();
    slot == INPUT || slot == FUEL && (facts.fuel > 0 || is_lone_bucket())
}

/// Another kind of item starts from the beginning.
fn changed(world: &mut Context, pos: BlockPos, slot: usize, before: Option<&Stack>) {
    let is_same = before.zip(world.block_entity(pos).items.get(INPUT)).is_some_and(|(old, new)| old.stacks_with(new));
    if slot == INPUT && !is_same {
        let cook_total = cook_ticks(cooker(world.items(), world.state(pos)).1);
        world.set_data(pos, Furnace { cooked: 0, cook_total, ..world.data(pos) });
    }
}

fn cooker<'a>(items: &'a Items, state: &BlockState) -> (&'a str, &'a Cooker) {
    items.recipes().cooker(state.name(), "furnace")
}

fn cook_ticks(cooker: &Cooker) -> i16 {
    cooker.ticks.try_into().unwrap_or(i16::MAX)
}

/// The recipe for its input, if the result has room.
fn recipe<'a>(items: &'a Items, state: &BlockState, slots: &Inventory) -> Option<&'a Cooking> {
    let input = slots.get(INPUT)?;
    let recipe = items.recipes().cooked(cooker(items, state), &input.item)?;
    (slots.room(RESULT, &recipe.result, items) >= recipe.result.count).then_some(recipe)
}

fn tick(world: &mut Context, pos: BlockPos, id: StateId) -> bool {
    let (registry, before) = (world.shared_registry(), world.data::<Furnace>(pos));
    let (items, state) = (registry.items(), &registry[id]);
    let (recipe, fuel, is_loaded) = {
        let slots = &world.block_entity(pos).items;
        let is_loaded = slots.get(INPUT).and(slots.get(FUEL)).is_some();
        (recipe(items, state, slots), slots.get(FUEL).map(|fuel| fuel.with_count(1)), is_loaded)
    };
    let mut furnace = Furnace { burn_left: before.burn_left.max(1) - 1, ..before };
    let mut cause = causes::last(world, pos);
    if let Some(fuel) = fuel.filter(|_| furnace.burn_left == 0 && recipe.is_some()) {
        let rate = cooker(items, state).1.burn_rate.map_or(1, |rate| rate.get().into());
        furnace.burn_total = (items.facts(&fuel.item).fuel / rate).try_into().unwrap_or(i16::MAX);
        furnace.burn_left = furnace.burn_total;
        if furnace.burn_left > 0 {
            cause = world.caused_by(cause, |world| burn(world, pos, &fuel));
        }
    }
    let is_lit = furnace.burn_left > 0;
    match recipe.filter(|_| is_lit) {
        Some(recipe) => {
            let usual = cook_ticks(cooker(items, state).1);
            // A furnace that a command filled has not been told how long its item takes.
            furnace.cook_total = if furnace.cook_total > 0 { furnace.cook_total } else { usual };
            furnace.cooked = furnace.cooked.saturating_add(1);
            if furnace.cooked >= furnace.cook_total {
                (furnace.cooked, furnace.cook_total) = (0, usual);
                world.caused_by(cause, |world| finish(world, pos, recipe));
            }
        }
        None if is_lit || is_loaded => furnace.cooked = 0,
        None => furnace.cooked = furnace.cooked.max(2) - 2,
    }
    world.set_data(pos, furnace);
    if is_lit != (before.burn_left > 0) {
        let reason = RULE.because(if is_lit { "it lit its fuel" } else { "its fuel burnt out" });
        world.caused_by(cause, |world| world.set(pos, world.with(id, LIT, is_lit), UpdateFlags::ALL, reason));
    }
    let is_busy = is_lit || furnace.cooked > 0;
    if !is_busy {
        world.caused_by(cause, |world| explain_idleness(world, pos));
    }
    is_busy
}

/// Records why it is not cooking its input, if it has any.
fn explain_idleness(world: &mut Context, pos: BlockPos) {
    let (items, state, entity) = (world.items(), world.state(pos), world.block_entity(pos));
    let (Some(input), fuel) = (entity.items.get(INPUT), entity.items.get(FUEL)) else { return };
    let is_unknown = |stack: &Stack| items.index_of(&stack.item).is_none();
    let reason = if fuel.is_some_and(|fuel| is_unknown(fuel) || is_unknown(input)) {
        let words = "the {block} at {pos} holds an item that nothing defines, and might have cooked";
        world.citing(pos, Rule::NOT_SIMULATED.because(words))
    } else if fuel.is_none_or(|fuel| items.facts(&fuel.item).fuel == 0) {
        RULE.because("it has no fuel")
    } else if items.recipes().cooked(cooker(items, state), &input.item).is_none() {
        RULE.because("it has no recipe for {stack}").stack(input, items)
    } else {
        RULE.because("its result slot has no room")
    };
    drop(entity);
    world.refuse(pos, reason);
}

fn burn(world: &mut Context, pos: BlockPos, fuel: &Stack) -> Option<EventId> {
    let (slots, items) = world.inventory_mut(pos)?;
    slots.take(FUEL, 1);
    if slots.get(FUEL).is_none() {
        slots.set(FUEL, items.facts(&fuel.item).remainder.clone().map(|left| Stack::new(left, 1)));
    }
    let event = world.note(pos, RULE.because("began to burn {stack}").stack(fuel, world.items()));
    world.caused_by(Some(event), |world| world.update_comparators(pos));
    Some(event)
}

fn finish(world: &mut Context, pos: BlockPos, recipe: &Cooking) {
    let Some((slots, items)) = world.inventory_mut(pos) else { return };
    slots.take(INPUT, 1);
    slots.add_at(RESULT, &recipe.result, items);
    let has_bucket = slots.get(FUEL).is_some_and(|held| items.facts(&held.item).behaviour == ItemBehaviour::Bucket);
    if let Some(filled) = recipe.fills_bucket.clone().filter(|_| has_bucket) {
        slots.set(FUEL, Some(Stack::new(filled, 1)));
    }
    slots::announce(world, pos, RULE.because("made {stack}").stack(&recipe.result, world.items()));
}
