//! A chiselled bookshelf holds six books, and a comparator reads which place was last filled or emptied.

use super::slots::SlotRules;
use crate::block::prop::{
    SLOT_0_OCCUPIED, SLOT_1_OCCUPIED, SLOT_2_OCCUPIED, SLOT_3_OCCUPIED, SLOT_4_OCCUPIED, SLOT_5_OCCUPIED,
};
use crate::block::{Behaviour, BlockState, Key};
use crate::geom::BlockPos;
use crate::item::{ItemBehaviour, Stack};
use crate::sim::component::{Component, Hooks};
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
        slots: Some(&SLOTS),
        ..Hooks::default()
    }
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
