//! Moving items between blocks and the carts and boats that carry them.

use glam::DVec3;

use super::{causes, hopper, transfer};
use crate::entity::Groups;
use crate::geom::{Aabb, BlockPos, Direction, cell_of};
use crate::item::{Inventory, Stack};
use crate::sim::{Context, EventId, Rule};
use crate::world::EntityKey;

/// A cart or boat with an inventory, within half a block of a point. The game picks one of several by chance.
fn carrier_near(world: &Context, point: DVec3, except: Option<EntityKey>) -> Option<EntityKey> {
    let mut keys = world.entity_keys_in(Aabb::new(point, point).grown(0.5), Groups::CONTAINER);
    keys.retain(|&key| Some(key) != except);
    keys.get(world.chance(cell_of(point), "carrier").below(keys.len() as u32) as usize).copied()
}

/// The cart or boat that a hopper or a dropper finds in a cell that has no container block.
pub fn carrier_in(world: &Context, pos: BlockPos) -> Option<EntityKey> {
    let may_have_one = world.has_entities() && !transfer::is_container(world, pos);
    may_have_one.then(|| carrier_near(world, pos.as_dvec3() + 0.5, None)).flatten()
}

fn cargo(world: &Context, carrier: EntityKey) -> Option<&Inventory> {
    world.entity(carrier)?.inventory.as_ref()
}

fn set_cargo(world: &mut Context, carrier: EntityKey, cargo: Inventory) {
    world.edit_entity(carrier, |entity| entity.inventory = Some(cargo));
}

fn tell_of_loot(world: &mut Context, carrier: EntityKey) {
    if let Some(entity) = world.entity(carrier).filter(|entity| entity.has_loot_table()) {
        let words = Rule::NOT_SIMULATED.because("the {entity} would have been filled from its loot table");
        world.refuse(entity.cell(), words.entity(&entity.kind));
    }
}

/// Whether one such item would go in.
pub fn accepts(world: &Context, carrier: EntityKey, stack: &Stack) -> bool {
    cargo(world, carrier).is_some_and(|cargo| (0..cargo.size()).any(|slot| cargo.room(slot, stack, world.items()) > 0))
}

/// Puts as much of a stack as fits into the carrier, and returns how many items went in.
pub fn load(world: &mut Context, carrier: EntityKey, stack: &Stack) -> u32 {
    tell_of_loot(world, carrier);
    let Some(mut cargo) = cargo(world, carrier).cloned() else { return 0 };
    let moved = cargo.add(stack, world.items());
    if moved > 0 {
        set_cargo(world, carrier, cargo);
    }
    moved
}

/// Passes one item from the hopper at `pos` to the carrier.
pub fn give(world: &mut Context, pos: BlockPos, carrier: EntityKey, rule: Rule) -> bool {
    let Some(offer) = transfer::offer(world, pos, |stack| accepts(world, carrier, stack)) else { return false };
    load(world, carrier, &offer.stack);
    world.caused_by(offer.cause, |world| {
        transfer::take(world, pos, &offer, rule.because("passed {stack} to a cart or boat"));
    });
    true
}

/// Takes one item that is `wanted` out of the carrier.
fn unload(world: &mut Context, carrier: EntityKey, wanted: impl Fn(&Context, &Stack) -> bool) -> Option<Stack> {
    tell_of_loot(world, carrier);
    let held = cargo(world, carrier)?;
    let slot = (0..held.size()).find(|&slot| held.get(slot).is_some_and(|stack| wanted(world, stack)))?;
    let mut cargo = held.clone();
    let taken = cargo.take(slot, 1);
    set_cargo(world, carrier, cargo);
    taken
}

/// Has the hopper at `pos` take one item from the carrier above it.
pub fn take(world: &mut Context, pos: BlockPos, carrier: EntityKey, rule: Rule) -> bool {
    let arrival = world.entity(carrier).and_then(|entity| entity.progress.cause).map(EventId);
    let Some(stack) = unload(world, carrier, |world, stack| transfer::accepts(world, pos, Direction::Up, stack)) else {
        return false;
    };
    let took = rule.because("took {stack} from the cart or boat above it");
    world.caused_by(arrival.or_else(|| causes::last(world, pos)), |world| {
        transfer::put(world, pos, Direction::Up, &stack, took)
    });
    true
}

/// Has a hopper cart take one item from the container at `point` into `own`. `None` if there is no container there.
pub(in crate::sim) fn pull_into(
    world: &mut Context,
    point: DVec3,
    own: &mut Inventory,
    cart: EntityKey,
) -> Option<bool> {
    let fits = |world: &Context, stack: &Stack| (0..own.size()).any(|slot| own.room(slot, stack, world.items()) > 0);
    let pos = cell_of(point);
    let taken = if transfer::is_container(world, pos) {
        transfer::tell_of_loot(world, pos);
        transfer::offer(world, pos, |stack| fits(world, stack)).map(|offer| {
            transfer::take(world, pos, &offer, hopper::RULE.because("gave {stack} to the hopper minecart below it"));
            offer.stack
        })
    } else {
        unload(world, carrier_near(world, point, Some(cart))?, fits)
    };
    Some(taken.is_some_and(|stack| own.add(&stack, world.items()) > 0))
}
