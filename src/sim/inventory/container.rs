//! Any block with slots: hoppers reach into it, comparators read how full it is, and it spills when it is broken.

use super::causes::{self, Causes};
use super::loose;
use super::slots::{self, SlotRules};
use crate::block::{BlockState, StateId};
use crate::geom::BlockPos;
use crate::item::{Item, ItemBehaviour, Items};
use crate::sim::Context;
use crate::sim::component::{Component, Hooks};
use crate::world::BlockEntity;

pub const COMPONENT: Component = Component::shared(&[], hooks).saving::<Causes>();

const SLOTS: SlotRules = SlotRules {
    takes: |world, pos, _, stack| !(is_box(world.items(), &stack.item) && keeps_contents(world, world.get(pos))),
    ..SlotRules::ANY
};

fn hooks(state: &BlockState) -> Option<Hooks> {
    let spills = Hooks { spill: Some(spill), ..Hooks::default() };
    if state.block.slots == 0 {
        // Its data may still list items, as a mod's chest does.
        return (state.block.has_block_entity || !state.block.known).then_some(spills);
    }
    Some(Hooks {
        holds_items: true,
        slots: Some(&SLOTS),
        reading: Some(|world, pos, _| slots::fullness(world, pos)),
        forget: Some(causes::forget),
        loaded: Some(loaded),
        ..spills
    })
}

/// What a command put into it is the start of its items' story.
fn loaded(world: &mut Context, pos: BlockPos, _: StateId) -> bool {
    causes::remember(world, pos, world.cause());
    false
}

fn is_box(items: &Items, item: &Item) -> bool {
    items.facts(item).behaviour == ItemBehaviour::ShulkerBox
}

/// Whether the block's items stay inside it when it is broken, as a shulker box's do.
pub fn keeps_contents(world: &Context, state: StateId) -> bool {
    is_box(world.items(), &Item::named(world.registry()[state].name()))
}

/// Drops what a block that is gone had held.
fn spill(world: &mut Context, pos: BlockPos, state: StateId, entity: &BlockEntity) {
    if keeps_contents(world, state) {
        return;
    }
    loose::scatter(world, pos, entity.stacks().into_iter().map(|(_, stack)| stack));
}
