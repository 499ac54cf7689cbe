//! Candles, sea pickles, turtle eggs and petals share a cell with up to three more of their kind.

use crate::block::prop::{CANDLES, EGGS, FLOWER_AMOUNT, LAYERS, PICKLES, SEGMENT_AMOUNT, SLAB_TYPE, SlabType};
use crate::block::{BlockState, Key, StateId};
use crate::sim::Context;
use crate::sim::component::{Component, Hooks};
use crate::sim::hands::Placement;

/// The properties that count the pieces of a pile.
const COUNTS: [Key<u8>; 5] = [CANDLES, PICKLES, EGGS, FLOWER_AMOUNT, SEGMENT_AMOUNT];
const MOST: u8 = 4;

pub const COMPONENT: Component = Component::shared(&[], hooks);

fn hooks(state: &BlockState) -> Option<Hooks> {
    COUNTS.into_iter().any(|key| state.has(key)).then(|| Hooks { stacked: Some(stacked), ..Hooks::default() })
}

fn stacked(world: &Context, placement: &Placement, id: StateId) -> Option<StateId> {
    let state = &world.registry()[id];
    let key = COUNTS.into_iter().find(|&key| state.has(key)).filter(|_| !placement.is_sneaking)?;
    (state.value(key) < MOST).then(|| world.with(id, key, state.value(key) + 1))
}

/// How many items went into the block, and so how many times over it drops.
pub(super) fn pieces(state: &BlockState) -> u32 {
    if state.value(SLAB_TYPE) == SlabType::Double {
        return 2;
    }
    COUNTS
        .into_iter()
        .chain([LAYERS])
        .find_map(|key| state.try_value(key))
        .map(u32::from)
        .or_else(|| super::lichen::pieces(state))
        .unwrap_or(1)
}
