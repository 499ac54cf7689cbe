//! A respawn anchor takes up to four charges of glowstone.

use super::Click;
use crate::block::prop::CHARGES;
use crate::block::{Behaviour, BlockState, StateId};
use crate::geom::BlockPos;
use crate::item::ItemBehaviour;
use crate::sim::action::USE;
use crate::sim::component::{Component, Hooks};
use crate::sim::{Context, Reason, UpdateFlags};

const FULL: u8 = 4;

const ANCHOR: Behaviour = Behaviour::Named("respawn_anchor");

pub const COMPONENT: Component = Component::new(&[ANCHOR], &[], hooks);

fn hooks(_: &BlockState) -> Hooks {
    Hooks {
        used_with_item: Some(used),
        reading: Some(|world, _, id| world.value(id, CHARGES).min(FULL) * 15 / FULL),
        ..Hooks::default()
    }
}

/// Adds a charge, and says whether there was room for it. `None` if there is no anchor at `pos`.
pub(in crate::sim) fn charge(world: &mut Context, pos: BlockPos, reason: Reason) -> Option<bool> {
    let id = Some(world.get(pos)).filter(|&id| world.behaviour(id) == ANCHOR)?;
    let charged = world.with(id, CHARGES, (world.value(id, CHARGES) + 1).min(FULL));
    Some(world.set(pos, charged, UpdateFlags::ALL, reason).is_some())
}

fn used(world: &mut Context, pos: BlockPos, id: StateId, click: &mut Click) -> bool {
    let charges = world.value(id, CHARGES);
    if charges < FULL && click.behaviour(world) == ItemBehaviour::Glowstone {
        click.take_one();
        charge(world, pos, USE.because("charged with glowstone"));
    } else if charges == 0 {
        return false;
    } else if world.is_ultrawarm() {
        world.not_simulated(pos, "the {block} at {pos} would have become the player's spawn point");
    } else {
        world.not_simulated(pos, "the {block} at {pos} would have exploded");
    }
    true
}
