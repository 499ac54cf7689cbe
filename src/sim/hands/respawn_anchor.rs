//! A respawn anchor takes up to four charges of glowstone.

use super::Click;
use crate::block::prop::CHARGES;
use crate::block::{Behaviour, BlockState, StateId};
use crate::geom::BlockPos;
use crate::item::ItemBehaviour;
use crate::sim::action::USE;
use crate::sim::component::{Component, Hooks};
use crate::sim::{Context, UpdateFlags};

const FULL: u8 = 4;

pub const COMPONENT: Component = Component::new(&[Behaviour::Named("respawn_anchor")], &[], hooks);

fn hooks(_: &BlockState) -> Hooks {
    Hooks { used_with_item: Some(used), ..Hooks::default() }
}

fn used(world: &mut Context, pos: BlockPos, id: StateId, click: &mut Click) -> bool {
    let charges = world.value(id, CHARGES);
    if charges < FULL && click.behaviour(world) == ItemBehaviour::Glowstone {
        click.take_one();
        world.set(pos, world.with(id, CHARGES, charges + 1), UpdateFlags::ALL, USE.because("charged with glowstone"));
    } else if charges == 0 {
        return false;
    } else if world.is_ultrawarm() {
        world.not_simulated(pos, "the {block} at {pos} would have become the player's spawn point");
    } else {
        world.not_simulated(pos, "the {block} at {pos} would have exploded");
    }
    true
}
