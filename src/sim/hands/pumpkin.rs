//! Shears carve a face into the side of a pumpkin that is clicked, and its seeds fall out.

use super::Click;
use crate::block::prop::FACING;
use crate::block::{Behaviour, BlockState, Form, StateId};
use crate::geom::BlockPos;
use crate::item::{ItemBehaviour, Stack};
use crate::sim::action::USE;
use crate::sim::component::{Component, Hooks};
use crate::sim::{Context, UpdateFlags, nature};

pub const COMPONENT: Component = Component::new(&[Behaviour::Named("pumpkin")], &[], hooks);

fn hooks(_: &BlockState) -> Hooks {
    Hooks { used_with_item: Some(carve), ..Hooks::default() }
}

fn carve(world: &mut Context, pos: BlockPos, id: StateId, click: &mut Click) -> bool {
    let Some(carved) = world.form(id, Form::Carved).filter(|_| click.behaviour(world) == ItemBehaviour::Shears) else {
        return false;
    };
    let side = if click.face.is_horizontal() { click.face } else { click.look.facing().opposite() };
    world.set(pos, world.with(carved, FACING, side), UpdateFlags::ALL, USE.because("carved with shears"));
    nature::pop_item(world, pos + side, Stack::of("pumpkin_seeds", 4));
    click.use_up(world);
    true
}
