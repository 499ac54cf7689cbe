//! What axes, hoes, shovels, shears and wax do to a block, by the forms in its definition.

use super::Click;
use crate::block::Form;
use crate::geom::{BlockPos, Direction};
use crate::item::Stack;
use crate::sim::action::USE;
use crate::sim::{Context, Reason, nature};

/// Changes the block into that form of itself, if it has one.
pub(super) fn reform(world: &mut Context, pos: BlockPos, form: Form, reason: Reason) -> bool {
    let Some(state) = world.form(world.get(pos), form) else { return false };
    world.transmute(pos, state, reason);
    true
}

fn work(world: &mut Context, click: &mut Click, form: Form, words: &'static str) -> bool {
    let is_done = reform(world, click.pos, form, USE.because(words));
    if is_done {
        click.use_up(world);
    }
    is_done
}

pub(super) fn use_axe(world: &mut Context, click: &mut Click) -> bool {
    work(world, click, Form::Stripped, "stripped with an axe")
        || work(world, click, Form::Scraped, "scraped with an axe")
        || work(world, click, Form::Unwaxed, "its wax was taken off with an axe")
}

pub(super) fn use_hoe(world: &mut Context, click: &mut Click) -> bool {
    // Rooted dirt gives up its roots, whatever covers it.
    let roots =
        world.state(click.pos).block.form(Form::Fruit).map(|roots| Stack::of(world.registry()[roots].name(), 1));
    let is_tilled =
        (roots.is_some() || is_open_ground(world, click)) && work(world, click, Form::Tilled, "tilled with a hoe");
    if let Some(roots) = roots.filter(|_| is_tilled) {
        nature::pop_item(world, click.pos + click.face, roots);
    }
    is_tilled
}

pub(super) fn use_shovel(world: &mut Context, click: &mut Click) -> bool {
    is_open_ground(world, click) && work(world, click, Form::Flattened, "flattened with a shovel")
}

fn is_open_ground(world: &Context, click: &Click) -> bool {
    click.face != Direction::Down && world.state(click.pos + Direction::Up).is_air()
}

pub(super) fn use_honeycomb(world: &mut Context, click: &mut Click) -> bool {
    work(world, click, Form::Waxed, "waxed with honeycomb")
}

/// Waxes copper, as a dispenser does with honeycomb.
pub(in crate::sim) fn wax(world: &mut Context, pos: BlockPos) -> bool {
    reform(world, pos, Form::Waxed, USE.because("waxed with honeycomb"))
}

pub(super) fn use_shears(world: &mut Context, click: &mut Click) -> bool {
    let id = world.get(click.pos);
    let is_done = world.hook(id, |hooks| hooks.sheared).is_some_and(|shear| shear(world, click.pos, id));
    if is_done {
        click.use_up(world);
    }
    is_done
}
