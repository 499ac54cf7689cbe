//! A crafter, four ticks after power reaches it, crafts what its nine slots make and passes that on or throws it out.

use super::slots::{self, SlotRules};
use super::{carts, hopper, loose, transfer};
use crate::block::prop::{CRAFTING, ORIENTATION, Orientation, TRIGGERED};
use crate::block::{Behaviour, BlockState, StateId};
use crate::geom::{BlockPos, Direction};
use crate::item::Stack;
use crate::sim::component::{Component, Hooks, Input};
use crate::sim::{Context, Rule, UpdateFlags};
use crate::world::Crafter;

const RULE: Rule = Rule("crafter");

const TICKS: u32 = 4;
/// How long it shows that it has crafted.
const CRAFTING_TICKS: i32 = 6;
const SIZE: usize = 9;

pub const COMPONENT: Component = Component::new(&[Behaviour::Crafter], &[RULE], hooks);

const SLOTS: SlotRules = SlotRules { takes, changed, ..SlotRules::ANY };

fn hooks(_: &BlockState) -> Hooks {
    Hooks {
        neighbor: Some(neighbor),
        tick: Some(craft),
        block_entity_tick: Some(count_down),
        reading: Some(taken_slots),
        slots: Some(&SLOTS),
        input: Input::ALL_SIDES,
        ..Hooks::default()
    }
}

/// Items are spread evenly: a slot takes more only if no later one is empty or has fewer of them.
fn takes(world: &Context, pos: BlockPos, slot: usize, _: &Stack) -> bool {
    let (Crafter { disabled, .. }, entity) = (world.data(pos), world.block_entity(pos));
    let is_outdone = |held: &Stack| {
        let mut later = (slot + 1..SIZE).filter(|&later| !disabled[later]).map(|later| entity.items.get(later));
        later.any(|other| other.is_none_or(|other| other.count < held.count && other.stacks_with(held)))
    };
    !disabled[slot] && !entity.items.get(slot).is_some_and(is_outdone)
}

/// A disabled slot that is filled by hand is enabled again.
fn changed(world: &mut Context, pos: BlockPos, slot: usize, _: Option<&Stack>) {
    let mut crafter: Crafter = world.data(pos);
    crafter.disabled[slot] &= world.block_entity(pos).items.get(slot).is_none();
    world.set_data(pos, crafter);
}

fn taken_slots(world: &Context, pos: BlockPos, _: StateId) -> u8 {
    let (Crafter { disabled, .. }, entity) = (world.data(pos), world.block_entity(pos));
    (0..SIZE).filter(|&slot| disabled[slot] || entity.items.get(slot).is_some()).count() as u8
}

fn neighbor(world: &mut Context, pos: BlockPos, state: StateId, _: StateId) {
    let signal = world.signal(pos);
    if signal.is_on() == world.value(state, TRIGGERED) {
        return;
    }
    let (reason, mut state) = (signal.reason(world, RULE), world.with(state, TRIGGERED, signal.is_on()));
    if signal.is_on() {
        let trigger = world.note(pos, reason);
        world.caused_by(Some(trigger), |world| world.schedule(pos, TICKS));
    } else {
        state = world.with(state, CRAFTING, false);
    }
    world.set(pos, state, UpdateFlags::SHAPES, reason);
}

fn front(orientation: Orientation) -> Direction {
    use Orientation as O;
    match orientation {
        O::DownEast | O::DownNorth | O::DownSouth | O::DownWest => Direction::Down,
        O::UpEast | O::UpNorth | O::UpSouth | O::UpWest => Direction::Up,
        O::NorthUp => Direction::North,
        O::SouthUp => Direction::South,
        O::WestUp => Direction::West,
        O::EastUp => Direction::East,
    }
}

fn craft(world: &mut Context, pos: BlockPos, state: StateId) {
    let grid = world.block_entity(pos).items.slots().to_vec();
    let Some(result) = world.items().recipes().crafted(&grid) else {
        return explain_failure(world, pos, &grid);
    };
    let reason = RULE.because("crafted {stack}").stack(&result, world.items());
    let remainders = grid.iter().flatten().filter_map(|stack| world.items().facts(&stack.item).remainder.clone());
    let made: Vec<_> = [result].into_iter().chain(remainders.map(|left| Stack::new(left, 1))).collect();
    world.set_data(pos, Crafter { ticks_left: CRAFTING_TICKS, ..world.data(pos) });
    let change = world.set(pos, world.with(state, CRAFTING, true), UpdateFlags::SHAPES, reason);
    let event = change.unwrap_or_else(|| slots::note(world, pos, reason));
    let facing = front(world.value(state, ORIENTATION));
    world.caused_by(Some(event), |world| {
        for stack in made {
            let passed = match carts::carrier_in(world, pos + facing) {
                Some(carrier) => carts::load(world, carrier, &stack),
                None if transfer::is_container(world, pos + facing) => {
                    hopper::pass_on(world, pos, facing, &stack, RULE)
                }
                None => 0,
            };
            let left = stack.count - passed;
            if left > 0 {
                loose::throw(world, pos, facing, &stack.with_count(left));
            }
        }
        if let Some((slots, _)) = world.inventory_mut(pos) {
            (0..SIZE).for_each(|slot| _ = slots.take(slot, 1));
        }
        world.update_comparators(pos);
    });
}

fn explain_failure(world: &mut Context, pos: BlockPos, grid: &[Option<Stack>]) {
    let (items, count) = (world.items(), grid.iter().flatten().count());
    let may_craft = |stack: &Stack| {
        let facts = items.facts(&stack.item);
        items.index_of(&stack.item).is_none() || count > 1 && (facts.special_recipes || facts.durability > 0)
    };
    if grid.iter().flatten().any(may_craft) {
        world.not_simulated(pos, "the {block} at {pos} might have used a recipe that halfblock does not have");
    } else {
        world.refuse(pos, RULE.because(if count == 0 { "it is empty" } else { "its items make no recipe" }));
    }
}

fn count_down(world: &mut Context, pos: BlockPos, state: StateId) -> bool {
    let crafter: Crafter = world.data(pos);
    if crafter.ticks_left > 0 {
        world.set_data(pos, Crafter { ticks_left: crafter.ticks_left - 1, ..crafter });
    }
    if crafter.ticks_left == 1 {
        world.set(pos, world.with(state, CRAFTING, false), UpdateFlags::ALL, RULE.because("it has finished crafting"));
    }
    crafter.ticks_left > 1
}
