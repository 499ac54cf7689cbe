//! Crops ripen in the light, sooner on wet farmland and in rows.

use super::GROWTH;
use super::light::noon_brightness;
use super::support::SUPPORT;
use crate::block::prop::{AGE, MOISTURE};
use crate::block::{Behaviour, BlockState, StateId, Support, Tag};
use crate::geom::BlockPos;
use crate::sim::component::{Component, Hooks};
use crate::sim::{Context, Reason, UpdateFlags};

pub const COMPONENT: Component = Component::new(&[Behaviour::Crop], &[GROWTH], hooks);

fn hooks(state: &BlockState) -> Hooks {
    Hooks {
        random_tick: Some(ripen),
        fertilized: Some(fertilize),
        lacks: (state.block.support == Support::Farmland).then_some(lacks_light),
        ..Hooks::default()
    }
}

pub(super) fn lacks_light(world: &mut Context, pos: BlockPos, _: StateId) -> Option<Reason> {
    let light = noon_brightness(world, pos);
    (light < 8).then(|| SUPPORT.because("needs light 8 or more, and has {number}").number(light))
}

/// The last value of the block's `age`.
pub(super) fn oldest(state: &BlockState) -> u8 {
    state.block.property(AGE.name()).and_then(|age| age.values.last()?.parse().ok()).unwrap_or(0)
}

/// The state that is up to `steps` older, unless it is ripe. Past its last age it is what it `becomes`, if anything.
pub(super) fn older(world: &Context, id: StateId, steps: u8) -> Option<StateId> {
    let state = &world.registry()[id];
    let (age, oldest) = (state.value(AGE), oldest(state));
    match state.block.becomes {
        Some(flower) if age.saturating_add(steps) > oldest => Some(flower),
        _ => (age < oldest).then(|| world.with(id, AGE, age.saturating_add(steps).min(oldest))),
    }
}

fn ripen(world: &mut Context, pos: BlockPos, id: StateId) {
    let rests = world.registry()[id].block.has(Tag::SlowCrop) && world.chance(pos, "slow crop").one_in(3);
    if let Some(older) = older(world, id, 1).filter(|_| !rests)
        && let Some(reason) = grows(world, pos)
    {
        world.set(pos, older, UpdateFlags::SHAPES, reason);
    }
}

/// Rolls whether the plant at `pos` grows on this random tick, and gives the words for it.
pub(super) fn grows(world: &mut Context, pos: BlockPos) -> Option<Reason> {
    let light = noon_brightness(world, pos);
    let grows = light >= 9 && world.chance(pos, "crop").one_in((25.0 / vigour(world, pos)) as u32 + 1);
    grows.then(|| GROWTH.because("grew, in light {number}").number(light))
}

/// Two to five stages, or a third of that for a slow crop.
pub(super) fn fertilize(world: &mut Context, pos: BlockPos, id: StateId) -> bool {
    let block = &world.registry()[id].block;
    let steps = 2 + world.chance(pos, "bone meal").below(4) as u8;
    let steps = if block.has(Tag::SlowCrop) { (steps / 3).max(block.becomes.is_some().into()) } else { steps };
    let Some(older) = older(world, id, steps) else { return false };
    world.set(pos, older, UpdateFlags::SHAPES, GROWTH.because("grew from bone meal"));
    true
}

/// Wet farmland under and around a crop speeds it. Its own kind packed around it halves that.
fn vigour(world: &Context, pos: BlockPos) -> f32 {
    let fed: f32 = itertools::iproduct!(-1..=1, -1..=1)
        .map(|(x, z)| {
            let soil = world.state(pos + BlockPos::new(x, -1, z));
            let food = match (soil.block.behaviour, soil.value(MOISTURE)) {
                (Behaviour::Soil, 1..) => 3.0,
                (Behaviour::Soil, _) => 1.0,
                _ => 0.0,
            };
            if (x, z) == (0, 0) { food } else { food / 4.0 }
        })
        .sum();
    let is_kin = |offset| world.same_block(world.get(pos + offset), world.get(pos));
    let along = |x, z| is_kin(BlockPos::new(x, 0, z)) || is_kin(-BlockPos::new(x, 0, z));
    let crowded = (along(1, 0) && along(0, 1)) || along(1, 1) || along(1, -1);
    (1.0 + fed) / if crowded { 2.0 } else { 1.0 }
}
