//! Moving items into and out of containers. Each move is an event at both ends.

use smallvec::SmallVec;

use super::slots::{self, SlotRules};
use super::{causes, composter};
use crate::block::Behaviour;
use crate::geom::{BlockPos, Direction};
use crate::item::Stack;
use crate::sim::rulebook::StateFlags;
use crate::sim::{Context, EventId, Reason};

/// Whether hoppers and droppers can reach into the block.
pub fn is_container(world: &Context, pos: BlockPos) -> bool {
    world.info_at(pos).is(StateFlags::HOLDS_ITEMS)
}

/// The cell and slot into which one such item would go, coming from `side`.
fn place_for(world: &Context, pos: BlockPos, side: Direction, stack: &Stack) -> Option<(BlockPos, usize)> {
    let rules = SlotRules::at(world, pos);
    slots::cells(world, pos).into_iter().find_map(|cell| {
        let entity = world.block_entity(cell);
        let fits = |&slot: &usize| {
            entity.items.room(slot, stack, world.items()) > 0 && (rules.takes)(world, cell, slot, stack)
        };
        let found = rules.reachable_from(side, entity.items.size()).find(fits);
        found.filter(|_| entity.loot_table().is_none()).map(|slot| (cell, slot))
    })
}

/// Whether one such item would go in from `side`.
pub fn accepts(world: &Context, pos: BlockPos, side: Direction, stack: &Stack) -> bool {
    if world.behaviour_at(pos) == Behaviour::Composter {
        return side == Direction::Up && composter::accepts(world, pos, stack);
    }
    place_for(world, pos, side, stack).is_some()
}

/// Puts as much of a stack as fits into the container at `pos`, from its `side`. Returns how many items went in.
///
/// `reason` may hold `{stack}`, which is what arrived.
pub fn put(world: &mut Context, pos: BlockPos, side: Direction, stack: &Stack, reason: Reason) -> u32 {
    let one = stack.with_count(1);
    if world.behaviour_at(pos) == Behaviour::Composter {
        let reason = reason.stack(&one, world.items());
        let mut fed = 0;
        while fed < stack.count && accepts(world, pos, side, stack) {
            let event = world.note(pos, reason);
            world.caused_by(Some(event), |world| composter::feed(world, pos, stack, fed));
            fed += 1;
        }
        return fed;
    }
    let (mut moved, mut touched) = (0, SmallVec::<[(BlockPos, usize, Option<Stack>); 2]>::new());
    while moved < stack.count
        && let Some((cell, slot)) = place_for(world, pos, side, stack)
        && let Some((inventory, items)) = world.inventory_mut(cell)
    {
        if !touched.iter().any(|done| (done.0, done.1) == (cell, slot)) {
            touched.push((cell, slot, inventory.get(slot).cloned()));
        }
        if inventory.add_at(slot, &one, items) == 0 {
            break;
        }
        moved += 1;
    }
    if moved == 0 {
        return 0;
    }
    let event = note_in_each_cell(world, pos, reason.stack(&stack.with_count(moved), world.items()));
    for (cell, slot, before) in touched {
        causes::remember(world, cell, Some(event));
        world.caused_by(Some(event), |world| slots::changed(world, cell, slot, before.as_ref()));
    }
    moved
}

/// Both halves of a chest can tell of a transfer. The event at `pos` is returned.
fn note_in_each_cell(world: &mut Context, pos: BlockPos, reason: Reason) -> EventId {
    for other in slots::cells(world, pos).into_iter().filter(|&cell| cell != pos) {
        world.note(other, reason);
    }
    world.note(pos, reason)
}

/// An item that could be pulled out of a container.
pub struct Offer {
    /// One item.
    pub stack: Stack,
    /// The event that put it there, as far as that is known.
    pub cause: Option<EventId>,
    cell: BlockPos,
    slot: usize,
}

/// The first item that the container at `pos` gives from below and that is `wanted`.
pub fn offer(world: &Context, pos: BlockPos, wanted: impl Fn(&Stack) -> bool) -> Option<Offer> {
    let offer =
        |cell, slot, stack: &Stack| Offer { stack: stack.with_count(1), cause: causes::last(world, cell), cell, slot };
    if world.behaviour_at(pos) == Behaviour::Composter {
        return composter::harvest(world, pos).filter(wanted).map(|stack| offer(pos, 0, &stack));
    }
    let rules = SlotRules::at(world, pos);
    slots::cells(world, pos).into_iter().find_map(|cell| {
        let entity = world.block_entity(cell);
        rules.reachable_from(Direction::Down, entity.items.size()).find_map(|slot| {
            let stack = entity.items.get(slot)?;
            ((rules.gives)(world.items(), slot, stack) && wanted(stack)).then(|| offer(cell, slot, stack))
        })
    })
}

/// Takes what the container at `pos` offered. `reason` may hold `{stack}`.
pub fn take(world: &mut Context, pos: BlockPos, offer: &Offer, reason: Reason) {
    let event = note_in_each_cell(world, pos, reason.stack(&offer.stack, world.items()));
    world.caused_by(Some(event), |world| {
        if world.behaviour_at(pos) == Behaviour::Composter {
            composter::empty(world, pos);
        } else {
            remove(world, offer.cell, offer.slot, 1);
        }
    });
}

/// Takes items out of a slot, and tells whatever reads it.
pub fn remove(world: &mut Context, pos: BlockPos, slot: usize, count: u32) {
    let Some((inventory, _)) = world.inventory_mut(pos) else { return };
    let before = inventory.get(slot).cloned();
    inventory.take(slot, count);
    slots::changed(world, pos, slot, before.as_ref());
}

/// The game fills a container from its loot table when something first reaches into it. We have no such tables.
pub fn tell_of_loot(world: &mut Context, pos: BlockPos) {
    if world.block_entity(pos).loot_table().is_some() {
        world.not_simulated(pos, "the {block} at {pos} would have been filled from its loot table");
    }
}
