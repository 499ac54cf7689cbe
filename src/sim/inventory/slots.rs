//! Which slots of a block can be reached, and what follows when one of them changes.

use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use super::{causes, chest, counter};
use crate::block::prop::FACING;
use crate::block::{Registry, StateId};
use crate::geom::{BlockPos, Direction, spaced};
use crate::item::{Inventory, Items, Stack};
use crate::sim::action::{COMMAND, USE};
use crate::sim::hands::Click;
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

/// Moves one of the held items into a slot that takes it, and says whether it did.
pub(super) fn fill_by_hand(world: &mut Context, pos: BlockPos, slot: usize, click: &mut Click) -> bool {
    let entity = world.block_entity(pos);
    let fits = |held: &Stack| {
        entity.items.room(slot, held, world.items()) > 0 && (SlotRules::at(world, pos).takes)(world, pos, slot, held)
    };
    let count = entity.items.get(slot).map_or(1, |there| there.count + 1);
    let Some(one) = click.held.as_ref().is_some_and(fits).then(|| click.take_one()).flatten() else { return false };
    let reason = USE.because("a player put {stack} into it").stack(&one, world.items());
    replace(world, pos, slot, Some(one.with_count(count)), reason);
    true
}

/// The part of a block's front that was clicked, in a grid that is numbered as a page is read.
///
/// `None` if the click was on another face, or came from a command, which names no point.
pub(super) fn clicked_part(world: &Context, click: &Click, [columns, rows]: [usize; 2]) -> Option<usize> {
    let front = Some(world.state(click.pos).value(FACING)).filter(|&front| click.is_aimed && click.face == front)?;
    let off_centre = click.point - click.pos.as_dvec3() - 0.5;
    let part = |along: f64, parts: usize| (((along + 0.5) * parts as f64) as usize).min(parts - 1);
    let rightward = off_centre.dot(front.counter_clockwise().offset().as_dvec3());
    Some(part(-off_centre.y, rows) * columns + part(rightward, columns))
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
    /// The player who gets what the slot held, and gives what goes in as far as they have it.
    pub payer: Option<Arc<str>>,
}

impl SlotEdit {
    /// The console line that does the same.
    pub fn command(&self) -> String {
        let stack = self.stack.as_ref().map(|stack| format!("{} {}", stack.as_argument(), stack.count));
        format!(
            "item replace block {} container.{} with {}",
            spaced(self.pos),
            self.slot,
            stack.unwrap_or("air".into())
        )
    }

    pub(in crate::sim) fn apply(self, world: &mut Context) -> Result<(), Refusal> {
        let Self { pos, slot, mut stack, payer } = self;
        if slot >= world.block_entity(pos).items.size() {
            let block = world.state(pos).block.short_name();
            return Err(Refusal::new(format!("the {block} at {} has no slot {slot}", spaced(pos))));
        }
        if let Some(payer) = payer {
            let old = world.block_entity(pos).items.get(slot).cloned();
            let has =
                |new| world.players().carries(&payer, new) || old.as_ref().is_some_and(|old| old.stacks_with(new));
            if let Some(lacking) = stack.as_ref().filter(|new| !has(new)) {
                return Err(Refusal::new(format!("you carry no {}", lacking.label())));
            }
            if let Some(old) = old {
                world.players_mut().give(&payer, old);
            }
            stack = stack.map(|new| new.with_count(world.players_mut().take(&payer, &new)));
        }
        let reason = match &stack {
            Some(stack) => COMMAND.because("given {stack} by a command").stack(stack, world.items()),
            None => COMMAND.because("a slot was emptied by a command"),
        };
        replace(world, pos, slot, stack, reason);
        Ok(())
    }
}
