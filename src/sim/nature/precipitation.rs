//! In the cold, water freezes and snow settles. Rain and snow fill cauldrons.

use super::{ice, liquid, support, weather};
use crate::block::Behaviour;
use crate::block::prop::LAYERS;
use crate::geom::{BlockPos, Direction};
use crate::sim::component::{Component, Phase};
use crate::sim::game_rules::FASTEST_RANDOM_TICKS;
use crate::sim::hands::cauldron;
use crate::sim::{Context, Rule, UpdateFlags};

const FREEZING: Rule = Rule("freezing");

/// Nothing freezes in this much block light.
const THAWING_LIGHT: u8 = 10;

pub const COMPONENT: Component =
    Component::shared(&[FREEZING], |_| None).every_tick(Phase::AfterScheduledTicks, visit_columns);

/// At the usual random tick speed, one column of a chunk is visited every 16 ticks.
fn visit_columns(world: &mut Context) {
    let speed = world.rules().random_tick_speed.min(FASTEST_RANDOM_TICKS);
    if speed == 0 || !world.has_sky() {
        return;
    }
    for chunk in world.ticking_chunks() {
        let mut chance = world.chance(chunk.origin(), "frost");
        for _ in 0..speed / 48 + u32::from(chance.below(48) < speed % 48) {
            let column = chunk.origin() + BlockPos::new(chance.below(16) as i32, 0, chance.below(16) as i32);
            let Some(top) = world.surface(column) else { continue };
            let is_cold = weather::is_cold(world, top);
            if world.weather().is_wet() && chance.one_in(if is_cold { 10 } else { 20 }) {
                fill_cauldron(world, top, is_cold);
            }
            if is_cold {
                freeze(world, top);
                settle_snow(world, top);
            }
        }
    }
}

fn fill_cauldron(world: &mut Context, top: BlockPos, is_cold: bool) {
    if is_cold || weather::rains_at(world, top + Direction::Up) {
        let fallen = if is_cold { world.registry().named("powder_snow") } else { world.water() };
        cauldron::top_up(world, top, fallen, super::GROWTH.because("filled by the weather"));
    }
}

fn freeze(world: &mut Context, top: BlockPos) {
    let at_shore = || !Direction::HORIZONTAL.into_iter().all(|side| liquid::is_cool(world, top + side));
    if world.get(top) == ice::meltwater(world) && at_shore() && world.light(top).block() < THAWING_LIGHT {
        let reason = FREEZING.because("froze: it is still, cold and by a shore");
        world.set(top, world.registry().named("ice"), UpdateFlags::ALL, reason);
    }
}

fn settle_snow(world: &mut Context, top: BlockPos) {
    let above = top + Direction::Up;
    let depth = world.state(above).value(LAYERS);
    if !world.weather().is_wet() || u32::from(depth) >= world.rules().snow_accumulation_height {
        return;
    }
    let snow = world.with(world.registry().named("snow"), LAYERS, depth + 1);
    if (world.is_air(above) || world.behaviour_at(above) == Behaviour::SnowLayer)
        && support::stands(world, above, snow)
        && world.light(above).block() < THAWING_LIGHT
    {
        world.set(
            above,
            snow,
            UpdateFlags::ALL,
            world.citing(top, FREEZING.because("snow settled on the {block} at {pos}")),
        );
    }
}
