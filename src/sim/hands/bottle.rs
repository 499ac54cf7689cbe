//! A glass bottle takes water or honey, and a bottle of water turns dirt to mud.

use super::{Click, tools};
use crate::block::Form;
use crate::geom::{BlockPos, Direction};
use crate::item::Stack;
use crate::sim::Context;
use crate::sim::action::USE;
use crate::sim::nature::liquid;

pub(in crate::sim) fn water_bottle() -> Stack {
    Stack::of("potion", 1).with_potion("water")
}

pub(super) fn use_empty(world: &mut Context, click: &mut Click) -> bool {
    let is_wet = liquid::is_still_water(world, click.pos);
    if is_wet {
        click.exchange(water_bottle());
    }
    is_wet
}

pub(super) fn use_filled(world: &mut Context, click: &mut Click) -> bool {
    let is_water = click.held.as_ref().and_then(Stack::potion) == Some("water");
    let is_poured = is_water && click.face != Direction::Down && moisten(world, click.pos);
    if is_poured {
        click.exchange(Stack::of("glass_bottle", 1));
    }
    is_poured
}

/// Pours a bottle of water on a block, as a dispenser does.
pub(in crate::sim) fn moisten(world: &mut Context, pos: BlockPos) -> bool {
    tools::reform(world, pos, Form::Wet, USE.because("soaked with a bottle of water"))
}

/// Fills a glass bottle from a hive or from water, as a dispenser does.
pub(in crate::sim) fn fill_bottle(world: &mut Context, pos: BlockPos) -> Option<Stack> {
    super::beehive::take_honey(world, pos).or_else(|| liquid::is_cool(world, pos).then(water_bottle))
}
