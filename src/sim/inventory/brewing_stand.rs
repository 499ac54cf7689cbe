//! A brewing stand takes 400 ticks to brew an ingredient into up to three bottles.

use super::slots::{self, SlotRules};
use super::{causes, loose};
use crate::block::prop::{HAS_BOTTLE_0, HAS_BOTTLE_1, HAS_BOTTLE_2};
use crate::block::{Behaviour, BlockState, StateId};
use crate::geom::{BlockPos, Direction};
use crate::item::{ItemBehaviour, Stack};
use crate::sim::component::{Component, Hooks};
use crate::sim::{Context, Rule, UpdateFlags};
use crate::world::BrewingStand;

const RULE: Rule = Rule("brewing");

const TICKS: i16 = 400;
const BOTTLES: [usize; 3] = [0, 1, 2];
const INGREDIENT: usize = 3;
const FUEL: usize = 4;

pub const COMPONENT: Component = Component::new(&[Behaviour::BrewingStand], &[RULE], hooks);

const SLOTS: SlotRules = SlotRules {
    reachable: |side| match side {
        Direction::Up => Some(&[INGREDIENT]),
        Direction::Down => Some(&[0, 1, 2, INGREDIENT]),
        _ => Some(&[0, 1, 2, FUEL]),
    },
    takes,
    gives: |items, slot, stack| slot != INGREDIENT || items.facts(&stack.item).behaviour == ItemBehaviour::GlassBottle,
    changed,
};

fn hooks(_: &BlockState) -> Hooks {
    Hooks { block_entity_tick: Some(tick), slots: Some(&SLOTS), ..Hooks::default() }
}

fn takes(world: &Context, pos: BlockPos, slot: usize, stack: &Stack) -> bool {
    let (facts, recipes) = (world.items().facts(&stack.item), world.items().recipes());
    match slot {
        INGREDIENT => recipes.is_brewing_ingredient(&stack.item),
        FUEL => facts.brewing_fuel > 0,
        _ => {
            (recipes.is_potion(&stack.item) || facts.behaviour == ItemBehaviour::GlassBottle)
                && world.block_entity(pos).items.get(slot).is_none()
        }
    }
}

/// Another ingredient spoils the brew.
fn changed(world: &mut Context, pos: BlockPos, slot: usize, before: Option<&Stack>) {
    let is_swapped = before.zip(world.block_entity(pos).items.get(slot)).is_some_and(|(old, new)| old.item != new.item);
    if slot == INGREDIENT && is_swapped {
        world.set_data(pos, BrewingStand { ticks_left: 0, ..world.data(pos) });
    }
}

/// What each bottle would become.
fn brews(world: &Context, pos: BlockPos) -> [Option<Stack>; 3] {
    let slots = &world.block_entity(pos).items;
    BOTTLES.map(|slot| {
        let (bottle, ingredient) = slots.get(slot).zip(slots.get(INGREDIENT))?;
        world.items().recipes().brewed(bottle, &ingredient.item)
    })
}

fn tick(world: &mut Context, pos: BlockPos, state: StateId) -> bool {
    world.caused_by(causes::last(world, pos), |world| {
        let mut stand: BrewingStand = world.data(pos);
        if stand.fuel <= 0 {
            stand.fuel = refuel(world, pos).unwrap_or(stand.fuel);
        }
        let brews = brews(world, pos);
        let (can_brew, was_brewing) = (brews.iter().any(Option::is_some), stand.ticks_left > 0);
        if was_brewing {
            stand.ticks_left = if can_brew { stand.ticks_left - 1 } else { 0 };
            if can_brew && stand.ticks_left == 0 {
                finish(world, pos, brews);
            }
        } else if can_brew && stand.fuel > 0 {
            stand = BrewingStand { ticks_left: TICKS, fuel: stand.fuel - 1 };
            world.note(pos, RULE.because("began to brew"));
        }
        world.set_data(pos, stand);

        let held = BOTTLES.map(|slot| world.block_entity(pos).items.get(slot).is_some());
        let keys = [HAS_BOTTLE_0, HAS_BOTTLE_1, HAS_BOTTLE_2].into_iter().zip(held);
        let shown = keys.fold(state, |state, (key, is_held)| world.with(state, key, is_held));
        world.set(pos, shown, UpdateFlags::SHAPES, RULE.because("its bottles changed"));
        let is_busy = was_brewing || stand.ticks_left > 0;
        if !is_busy {
            explain_idleness(world, pos, can_brew);
        }
        is_busy
    })
}

/// Records why it is not brewing, if it has an ingredient and a bottle.
fn explain_idleness(world: &mut Context, pos: BlockPos, can_brew: bool) {
    let held = |slot| world.block_entity(pos).items.get(slot).cloned();
    let Some(ingredient) = held(INGREDIENT).filter(|_| BOTTLES.into_iter().any(|slot| held(slot).is_some())) else {
        return;
    };
    let reason = if world.items().index_of(&ingredient.item).is_none() {
        let words = "the {block} at {pos} holds an item that nothing defines, and might have brewed";
        world.citing(pos, Rule::NOT_SIMULATED.because(words))
    } else if can_brew {
        RULE.because("it has no fuel")
    } else {
        RULE.because("none of its bottles can be brewed with {stack}").stack(&ingredient, world.items())
    };
    world.refuse(pos, reason);
}

/// Uses up a piece of fuel, and returns how many batches that brews.
fn refuel(world: &mut Context, pos: BlockPos) -> Option<i8> {
    let fuel = world.block_entity(pos).items.get(FUEL)?.with_count(1);
    let batches = Some(world.items().facts(&fuel.item).brewing_fuel).filter(|&batches| batches > 0)?;
    world.inventory_mut(pos)?.0.take(FUEL, 1);
    slots::announce(world, pos, RULE.because("took {stack} for fuel").stack(&fuel, world.items()));
    Some(batches.try_into().unwrap_or(i8::MAX))
}

fn finish(world: &mut Context, pos: BlockPos, brews: [Option<Stack>; 3]) {
    let Some((slots, items)) = world.inventory_mut(pos) else { return };
    let Some(ingredient) = slots.take(INGREDIENT, 1) else { return };
    for (slot, brew) in brews.into_iter().enumerate().filter(|(_, brew)| brew.is_some()) {
        slots.set(slot, brew);
    }
    let mut left = items.facts(&ingredient.item).remainder.clone().map(|left| Stack::new(left, 1));
    if slots.get(INGREDIENT).is_none() {
        slots.set(INGREDIENT, left.take());
    }
    loose::scatter(world, pos, left);
    slots::announce(world, pos, RULE.because("brewed with {stack}").stack(&ingredient, world.items()));
}
