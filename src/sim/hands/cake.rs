//! A whole cake takes a candle, and any cake is eaten in seven bites. A hand puts out candles, on a cake or not.

use super::{Click, Mode};
use crate::block::prop::{BITES, LIT};
use crate::block::{Behaviour, BlockState, Form, StateId};
use crate::geom::BlockPos;
use crate::item::ItemBehaviour;
use crate::sim::action::USE;
use crate::sim::component::{Component, Hooks};
use crate::sim::{Context, UpdateFlags, nature};

const CANDLE: Behaviour = Behaviour::Named("candle");
const LAST_BITE: u8 = 6;

pub const COMPONENT: Component = Component::new(&[Behaviour::Cake, CANDLE], &[], hooks);

fn hooks(state: &BlockState) -> Hooks {
    if state.block.behaviour == CANDLE {
        return Hooks { used_with_item: Some(blow_out), ..Hooks::default() };
    }
    Hooks {
        used_with_item: Some(use_cake),
        reading: Some(|world, _, id| 2 * (LAST_BITE + 1).saturating_sub(world.value(id, BITES))),
        ..Hooks::default()
    }
}

fn blow_out(world: &mut Context, pos: BlockPos, id: StateId, click: &mut Click) -> bool {
    let may = click.held.is_none() && (click.mode != Mode::Adventure || world.behaviour(id) != CANDLE);
    may && world.set(pos, world.with(id, LIT, false), UpdateFlags::ALL, USE.because("put out by hand")).is_some()
}

fn use_cake(world: &mut Context, pos: BlockPos, id: StateId, click: &mut Click) -> bool {
    let has_candle = world.registry()[id].block.form(Form::Candle).is_some();
    let is_on_candle = click.point.y - f64::from(pos.y) > 0.5;
    if has_candle && matches!(click.behaviour(world), ItemBehaviour::FlintAndSteel | ItemBehaviour::FireCharge) {
        return false;
    } else if has_candle && is_on_candle && blow_out(world, pos, id, click) {
        return true;
    }
    let with_candle = click.block(world).and_then(|candle| world.registry()[candle].block.form(Form::OnCake));
    if let Some(with_candle) = with_candle.filter(|_| !has_candle && world.value(id, BITES) == 0) {
        click.take_one();
        return world.set(pos, with_candle, UpdateFlags::ALL, USE.because("a candle was put on it")).is_some();
    }
    // Nobody here gets hungry, and in the game only a player in creative mode eats without hunger.
    if click.mode != Mode::Instant {
        return false;
    }
    let (cake, bites) = (world.successor(id).unwrap_or(id), world.value(id, BITES));
    let left = if bites < LAST_BITE { world.with(cake, BITES, bites + 1) } else { StateId::AIR };
    world.set(pos, left, UpdateFlags::ALL, USE.because("a slice was eaten"));
    if has_candle {
        nature::drop_block(world, pos, id);
    }
    true
}
