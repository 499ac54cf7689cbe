//! Which slots of a block can be reached, and what follows when one of them changes.

use smallvec::{SmallVec, smallvec};

use super::{causes, chest, counter};
use crate::block::{Registry, StateId};
use crate::geom::{BlockPos, Direction, spaced};
use crate::item::{Inventory, Items, Stack};
use crate::sim::action::COMMAND;
use crate::sim::{Context, EventId, Reason, Refusal};
use crate::world::World;

/// How a block's slots treat hoppers and droppers.
#[derive(Clone, Copy, Debug)]
pub(in crate::sim) struct SlotRules {
    /// The slots that can be reached from a side, in order. `None` is all of them.
    pub reachable: fn(Direction) -> Option<&'static [usize]>,
    /// Whether a slot that has room for the item takes it.
    pub takes: fn(&Context, BlockPos, usize, &Stack) -> bool,
    /// Whether the item may be pulled out of the slot.
    pub gives: fn(&Items, usize, &Stack) -> bool,
    /// Something other than the block itself has changed a slot. The last argument is what it held.
    pub changed: fn(&mut Context, BlockPos, usize, Option<&Stack>),
}

impl SlotRules {
    /// Those of a chest.
    pub const ANY: Self =
        Self { reachable: |_| None, takes: |_, _, _, _| true, gives: |_, _, _| true, changed: |_, _, _, _| {} };

    pub(super) fn at(world: &Context, pos: BlockPos) -> &'static Self {
        world.rules_of(world.get(pos)).layers.iter().rev().find_map(|hooks| hooks.slots).unwrap_or(&Self::ANY)
    }

    pub(super) fn reachable_from(&self, side: Direction, count: usize) -> impl Iterator<Item = usize> + use<> {
        let listed = (self.reachable)(side);
        (0..listed.map_or(count, <[usize]>::len)).map(move |index| listed.map_or(index, |slots| slots[index]))
    }
}

/// The cells that share one inventory, in the order of their slots: two for a double chest, and otherwise `pos` alone.
pub fn cells_of_container(world: &World, registry: &Registry, pos: BlockPos) -> SmallVec<[BlockPos; 2]> {
    let state = |pos| &registry[world.block(pos).unwrap_or(StateId::AIR)];
    chest::halves(pos, state).map_or_else(|| smallvec![pos], SmallVec::from)
}

pub(super) fn cells(world: &Context, pos: BlockPos) -> SmallVec<[BlockPos; 2]> {
    chest::halves(pos, |pos| world.state(pos)).map_or_else(|| smallvec![pos], SmallVec::from)
}

/// What a comparator reads from a container.
pub(super) fn fullness(world: &Context, pos: BlockPos) -> u8 {
    let parts: SmallVec<[_; 2]> = cells(world, pos).into_iter().map(|cell| world.block_entity(cell)).collect();
    let parts: SmallVec<[_; 2]> = parts.iter().map(|entity| &entity.items).collect();
    Inventory::joint_signal(&parts, world.items())
}

/// Tells the block, and whatever reads it, that something else has changed one of its slots.
pub(super) fn changed(world: &mut Context, pos: BlockPos, slot: usize, before: Option<&Stack>) {
    (SlotRules::at(world, pos).changed)(world, pos, slot, before);
    counter::collect(world, pos);
    for cell in cells(world, pos) {
        world.update_comparators(cell);
    }
}

/// Replaces what a slot holds, records why, and returns what was there.
pub(super) fn replace(
    world: &mut Context,
    pos: BlockPos,
    slot: usize,
    stack: Option<Stack>,
    reason: Reason,
) -> Option<Stack> {
    let before = world.inventory_mut(pos)?.0.set(slot, stack);
    let event = note(world, pos, reason);
    world.caused_by(Some(event), |world| changed(world, pos, slot, before.as_ref()));
    before
}

/// Records an event to which the container's next deeds are put down.
pub(super) fn note(world: &mut Context, pos: BlockPos, reason: Reason) -> EventId {
    let event = world.note(pos, reason);
    causes::remember(world, pos, Some(event));
    event
}

/// Records that a machine changed its own slots, and tells whatever reads them.
pub(super) fn announce(world: &mut Context, pos: BlockPos, reason: Reason) -> EventId {
    let event = note(world, pos, reason);
    world.caused_by(Some(event), |world| world.update_comparators(pos));
    event
}

/// An edit of one slot, by a command or from the explorer.
#[derive(Clone, Debug)]
pub struct SlotEdit {
    pub pos: BlockPos,
    pub slot: usize,
    pub stack: Option<Stack>,
}

impl SlotEdit {
    pub(in crate::sim) fn apply(self, world: &mut Context) -> Result<(), Refusal> {
        let Self { pos, slot, stack } = self;
        if slot >= world.block_entity(pos).items.size() {
            let block = world.state(pos).block.short_name();
            return Err(Refusal::new(format!("the {block} at {} has no slot {slot}", spaced(pos))));
        }
        let reason = match &stack {
            Some(stack) => COMMAND.because("given {stack} by a command").stack(stack, world.items()),
            None => COMMAND.because("a slot was emptied by a command"),
        };
        replace(world, pos, slot, stack, reason);
        Ok(())
    }
}
