//! A campfire is placed alight, a shovel puts it out, and it is a signal fire on hay.

use super::Click;
use crate::block::prop::{LIT, SIGNAL_FIRE};
use crate::block::{Behaviour, BlockState, StateId, Tag};
use crate::geom::{BlockPos, Direction};
use crate::item::ItemBehaviour;
use crate::sim::action::USE;
use crate::sim::component::{Component, Hooks};
use crate::sim::nature::support::SUPPORT;
use crate::sim::{Context, UpdateFlags};

pub const COMPONENT: Component = Component::new(&[Behaviour::Campfire], &[], hooks);

fn hooks(_: &BlockState) -> Hooks {
    Hooks {
        shape: Some(|world, pos, id, toward, other| {
            let reason = world.citing(pos + toward, SUPPORT.because("now stands on the {block} at {pos}"));
            (toward == Direction::Down)
                .then(|| (world.with(id, SIGNAL_FIRE, world.registry()[other].block.has(Tag::Smoky)), reason))
        }),
        used_with_item: Some(douse),
        ..Hooks::default()
    }
}

fn douse(world: &mut Context, pos: BlockPos, id: StateId, click: &mut Click) -> bool {
    let is_doused = click.behaviour(world) == ItemBehaviour::Shovel
        && click.face != Direction::Down
        && world.set(pos, world.with(id, LIT, false), UpdateFlags::ALL, USE.because("put out with a shovel")).is_some();
    if is_doused {
        click.use_up(world);
    }
    is_doused
}
