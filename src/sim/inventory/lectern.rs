//! A lectern gives a two-tick pulse when a page is turned, and a comparator reads how far the book is open.

use super::causes;
use super::slots::{self, SlotRules};
use crate::block::prop::{HAS_BOOK, POWERED};
use crate::block::{Behaviour, BlockState, StateId};
use crate::geom::{BlockPos, Direction};
use crate::item::{ItemBehaviour, Stack};
use crate::sim::action::USE;
use crate::sim::component::{Component, Hooks, Output};
use crate::sim::{Context, Reason, Rule, UpdateFlags};
use crate::world::Lectern;

const RULE: Rule = Rule("lectern");

const PULSE_TICKS: u32 = 2;

pub const COMPONENT: Component = Component::new(&[Behaviour::Lectern], &[RULE], hooks);

const SLOTS: SlotRules = SlotRules { takes, changed, ..SlotRules::ANY };

fn hooks(state: &BlockState) -> Hooks {
    Hooks {
        used_with_item: Some(|world, pos, _, click| slots::fill_by_hand(world, pos, 0, click)),
        used: Some(turn_page),
        tick: Some(|world, pos, state| {
            set(world, pos, world.with(state, POWERED, false), RULE.because("its pulse ended"));
        }),
        removed: Some(|world, pos, state, _| {
            if world.value(state, POWERED) {
                world.update_neighbors(pos + Direction::Down, state);
            }
        }),
        forget: Some(causes::forget),
        output: Output::all_sides(Output::full_if(state.value(POWERED))).strong(Direction::Down),
        reading: Some(reading),
        slots: Some(&SLOTS),
        ..Hooks::default()
    }
}

fn set(world: &mut Context, pos: BlockPos, state: StateId, reason: Reason) {
    let change = world.set(pos, state, UpdateFlags::ALL, reason);
    world.caused_by(change, |world| world.update_neighbors(pos + Direction::Down, state));
}

fn pages(world: &Context, pos: BlockPos) -> i32 {
    world.block_entity(pos).items.get(0).map_or(0, |book| book.pages() as i32)
}

/// From 1 on the first page to 15 on the last.
fn reading(world: &Context, pos: BlockPos, state: StateId) -> u8 {
    let (last, Lectern { page }) = (pages(world, pos) - 1, world.data(pos));
    match last {
        _ if !world.value(state, HAS_BOOK) => 0,
        1.. => (page.clamp(0, last) * 14 / last) as u8 + 1,
        _ => 15,
    }
}

fn takes(world: &Context, pos: BlockPos, _: usize, stack: &Stack) -> bool {
    world.items().facts(&stack.item).behaviour == ItemBehaviour::BookWithPages && !world.state(pos).value(HAS_BOOK)
}

fn changed(world: &mut Context, pos: BlockPos, _: usize, _: Option<&Stack>) {
    let has_book = !world.block_entity(pos).items.is_empty();
    world.set_data(pos, Lectern { page: 0 });
    let state = world.with(world.with(world.get(pos), POWERED, false), HAS_BOOK, has_book);
    set(world, pos, state, RULE.because(if has_book { "a book was laid on it" } else { "its book was taken" }));
}

/// There is no book to read here, so a use turns to the next page, and from the last to the first.
fn turn_page(world: &mut Context, pos: BlockPos, state: StateId) -> bool {
    let (pages, Lectern { page }) = (pages(world, pos), world.data(pos));
    if pages > 1 {
        let page = (page.clamp(0, pages - 1) + 1) % pages;
        world.set_data(pos, Lectern { page });
        let event = slots::announce(world, pos, USE.because("its book was turned to page {number}").number(page + 1));
        world.caused_by(Some(event), |world| {
            set(world, pos, world.with(state, POWERED, true), RULE.because("a page was turned"));
            world.schedule(pos, PULSE_TICKS);
        });
    }
    world.value(state, HAS_BOOK)
}
