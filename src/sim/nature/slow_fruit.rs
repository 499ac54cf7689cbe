//! Cocoa, nether wart and sweet berries age on a fixed share of their random ticks. Ripe berries can be picked.

use super::light::noon_brightness;
use super::support::{self, SUPPORT};
use super::{GROWTH, crop, pop_item};
use crate::block::prop::{AGE, FACING};
use crate::block::{Behaviour, BlockState, StateId};
use crate::geom::{BlockPos, Direction};
use crate::item::{ItemBehaviour, Stack};
use crate::sim::action::USE;
use crate::sim::component::{Component, Hooks};
use crate::sim::hands::{Click, Placement};
use crate::sim::{Context, Reason, UpdateFlags};

const COCOA: Behaviour = Behaviour::Named("cocoa");
const WART: Behaviour = Behaviour::Named("wart");
const BERRY_BUSH: Behaviour = Behaviour::Named("berry_bush");

pub const COMPONENT: Component = Component::new(&[COCOA, WART, BERRY_BUSH], &[GROWTH], hooks);

fn hooks(state: &BlockState) -> Hooks {
    let is_young = state.value(AGE) < crop::oldest(state);
    let growing = Hooks {
        random_tick: is_young.then_some(random_tick),
        fertilized: (state.block.behaviour != WART)
            .then_some(|world, pos, id| age(world, pos, id, "grew from bone meal")),
        ..Hooks::default()
    };
    match state.block.behaviour {
        COCOA => Hooks { lacks: Some(lacks_log), shape: Some(fall_off), placing: Some(find_log), ..growing },
        BERRY_BUSH => Hooks { used_with_item: Some(pick), ..growing },
        _ => growing,
    }
}

fn random_tick(world: &mut Context, pos: BlockPos, id: StateId) {
    let behaviour = world.behaviour(id);
    if world.chance(pos, "fruit").one_in(if behaviour == WART { 10 } else { 5 })
        && (behaviour != BERRY_BUSH || noon_brightness(world, pos + Direction::Up) >= 9)
    {
        age(world, pos, id, "grew by a random tick");
    }
}

fn age(world: &mut Context, pos: BlockPos, id: StateId, words: &'static str) -> bool {
    crop::older(world, id, 1)
        .and_then(|older| world.set(pos, older, UpdateFlags::SHAPES, GROWTH.because(words)))
        .is_some()
}

fn lacks_log(world: &mut Context, pos: BlockPos, id: StateId) -> Option<Reason> {
    let log = pos + world.value(id, FACING);
    (world.is_loaded(log) && !support::grows_on(&world.registry()[id], world.state(log)))
        .then(|| world.citing(log, SUPPORT.because("cannot hang on the {block} at {pos}")))
}

fn fall_off(
    world: &mut Context,
    pos: BlockPos,
    id: StateId,
    toward: Direction,
    _: StateId,
) -> Option<(StateId, Reason)> {
    Some((StateId::AIR, (toward == world.value(id, FACING)).then(|| lacks_log(world, pos, id))??))
}

#[expect(clippy::unnecessary_wraps, reason = "it is a hook")]
fn find_log(world: &mut Context, placement: &Placement, id: StateId) -> Result<StateId, Reason> {
    let holds = |side: &Direction| {
        side.is_horizontal() && support::grows_on(&world.registry()[id], world.state(placement.pos + *side))
    };
    Ok(placement.sides().into_iter().find(holds).map_or(id, |side| world.with(id, FACING, side)))
}

/// Gives what the bush would drop, and leaves it bare.
fn pick(world: &mut Context, pos: BlockPos, id: StateId, click: &mut Click) -> bool {
    let is_fed = click.behaviour(world) == ItemBehaviour::BoneMeal && crop::older(world, id, 1).is_some();
    let Some(berries) = world.registry()[id].drops.certain().filter(|_| !is_fed).cloned() else { return false };
    let count = u32::from(*berries.count.start()) + world.chance(pos, "berries").below(berries.count.len() as u32);
    berries.item.into_iter().for_each(|item| pop_item(world, pos, Stack::of(&item, count)));
    world.set(pos, world.with(id, AGE, 1), UpdateFlags::SHAPES, USE.because("its berries were picked"));
    true
}
