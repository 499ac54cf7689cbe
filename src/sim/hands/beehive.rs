//! A full hive gives three honeycombs to shears, or fills a bottle. Its bees are not simulated.

use super::Click;
use crate::block::prop::HONEY_LEVEL;
use crate::block::{Behaviour, BlockState, StateId};
use crate::geom::BlockPos;
use crate::item::{ItemBehaviour, Stack};
use crate::sim::action::USE;
use crate::sim::component::{Component, Hooks};
use crate::sim::{Context, UpdateFlags, nature};

const BEEHIVE: Behaviour = Behaviour::Named("beehive");
const FULL: u8 = 5;

pub const COMPONENT: Component = Component::new(&[BEEHIVE], &[], hooks);

fn hooks(_: &BlockState) -> Hooks {
    Hooks { used_with_item: Some(used), reading: Some(|world, _, id| world.value(id, HONEY_LEVEL)), ..Hooks::default() }
}

fn used(world: &mut Context, pos: BlockPos, _: StateId, click: &mut Click) -> bool {
    match click.behaviour(world) {
        ItemBehaviour::Shears => shear(world, pos).then(|| click.use_up(world)).is_some(),
        ItemBehaviour::GlassBottle => take_honey(world, pos).map(|honey| click.exchange(honey)).is_some(),
        _ => false,
    }
}

fn empty(world: &mut Context, pos: BlockPos, words: &'static str) -> bool {
    let id = world.get(pos);
    world.behaviour(id) == BEEHIVE
        && world.value(id, HONEY_LEVEL) >= FULL
        && world.set(pos, world.with(id, HONEY_LEVEL, 0), UpdateFlags::ALL, USE.because(words)).is_some()
}

/// Uses shears on a cell, as a dispenser does. They work only on a full hive.
pub(in crate::sim) fn shear(world: &mut Context, pos: BlockPos) -> bool {
    let is_full = empty(world, pos, "its honeycomb was cut out");
    if is_full {
        nature::pop_item(world, pos, Stack::of("honeycomb", 3));
    }
    is_full
}

pub(super) fn take_honey(world: &mut Context, pos: BlockPos) -> Option<Stack> {
    empty(world, pos, "its honey was bottled").then(|| Stack::of("honey_bottle", 1))
}
