//! A chiselled bookshelf holds six books, and a comparator reads which place was last filled or emptied.

use super::slots::{self, SlotRules};
use crate::block::prop::{
    SLOT_0_OCCUPIED, SLOT_1_OCCUPIED, SLOT_2_OCCUPIED, SLOT_3_OCCUPIED, SLOT_4_OCCUPIED, SLOT_5_OCCUPIED,
};
use crate::block::{Behaviour, BlockState, Key, StateId};
use crate::geom::BlockPos;
use crate::item::{ItemBehaviour, Stack};
use crate::sim::action::USE;
use crate::sim::component::{Component, Hooks};
use crate::sim::hands::Click;
use crate::sim::{Context, Rule, UpdateFlags};
use crate::world::Bookshelf;

const RULE: Rule = Rule("bookshelf");

const OCCUPIED: [Key<bool>; 6] =
    [SLOT_0_OCCUPIED, SLOT_1_OCCUPIED, SLOT_2_OCCUPIED, SLOT_3_OCCUPIED, SLOT_4_OCCUPIED, SLOT_5_OCCUPIED];

pub const COMPONENT: Component = Component::new(&[Behaviour::Bookshelf], &[RULE], hooks);

const SLOTS: SlotRules = SlotRules { takes, changed, ..SlotRules::ANY };

fn hooks(_: &BlockState) -> Hooks {
    Hooks {
        reading: Some(|world, pos, _| {
            world.data::<Bookshelf>(pos).last_slot.map_or(0, |slot| slot.clamp(-1, 5) + 1) as u8
        }),
        used_with_item: Some(used),
        slots: Some(&SLOTS),
        ..Hooks::default()
    }
}

/// A click takes the book from its place, or puts the held one there. A command means the first place that will do.
fn used(world: &mut Context, pos: BlockPos, _: StateId, click: &mut Click) -> bool {
    let books = world.block_entity(pos).items.slots().to_vec();
    let named = || books.iter().position(|book| book.is_some() != click.held.is_some()).filter(|_| !click.is_aimed);
    let Some(slot) = slots::clicked_part(world, click, [3, 2]).or_else(named) else { return false };
    if let Some(book) = books[slot].clone() {
        slots::replace(world, pos, slot, None, USE.because("a player took {stack}").stack(&book, world.items()));
        click.give(book);
        return true;
    }
    // In the game, a click on an empty place is spent even if no book goes in.
    slots::fill_by_hand(world, pos, slot, click) || click.is_aimed
}

fn takes(world: &Context, pos: BlockPos, slot: usize, stack: &Stack) -> bool {
    matches!(world.items().facts(&stack.item).behaviour, ItemBehaviour::Book | ItemBehaviour::BookWithPages)
        && world.block_entity(pos).items.get(slot).is_none()
}

fn changed(world: &mut Context, pos: BlockPos, slot: usize, _: Option<&Stack>) {
    world.set_data(pos, Bookshelf { last_slot: Some(slot as i32) });
    let show = |state, (slot, key)| world.with(state, key, world.block_entity(pos).items.get(slot).is_some());
    let state = OCCUPIED.into_iter().enumerate().fold(world.get(pos), show);
    world.set(pos, state, UpdateFlags::ALL, RULE.because("its books changed"));
}
