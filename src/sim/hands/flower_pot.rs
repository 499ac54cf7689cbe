//! A flower pot takes a plant from the hand, and gives it back.

use super::Click;
use crate::block::{Behaviour, BlockState, Form, StateId};
use crate::geom::BlockPos;
use crate::item::Stack;
use crate::sim::action::USE;
use crate::sim::component::{Component, Hooks};
use crate::sim::{Context, UpdateFlags};

pub const COMPONENT: Component = Component::new(&[Behaviour::Named("flower_pot")], &[], hooks);

fn hooks(_: &BlockState) -> Hooks {
    Hooks { used_with_item: Some(used), ..Hooks::default() }
}

fn used(world: &mut Context, pos: BlockPos, id: StateId, click: &mut Click) -> bool {
    let pot = &world.registry()[id].block;
    let offered = click.block(world).and_then(|plant| world.registry()[plant].block.form(Form::Potted));
    match (pot.form(Form::Unpotted).zip(pot.becomes), offered) {
        (None, Some(potted)) => {
            click.take_one();
            world.set(pos, potted, UpdateFlags::ALL, USE.because("a plant was put into it"));
        }
        (Some((plant, empty)), None) => {
            click.give(Stack::of(world.registry()[plant].name(), 1));
            world.set(pos, empty, UpdateFlags::ALL, USE.because("its plant was taken out"));
        }
        (None, None) => return click.held.is_some(),
        (Some(_), Some(_)) => {}
    }
    true
}
