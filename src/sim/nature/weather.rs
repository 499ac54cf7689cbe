//! The weather, which changes by itself unless a game rule holds it.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantNames};

use crate::geom::BlockPos;
use crate::sim::Context;
use crate::sim::component::{Component, Phase};

pub const COMPONENT: Component = Component::shared(&[], |_| None).every_tick(Phase::BeforeClock, advance);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, VariantNames, Serialize, Deserialize)]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
#[serde(rename_all = "snake_case")]
pub enum WeatherKind {
    #[default]
    Clear,
    /// Falls as snow where it is cold, and not at all where it is dry.
    Rain,
    Thunder,
    /// A cold snap, with snow in every biome. It comes only by command.
    Snow,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Weather {
    pub kind: WeatherKind,
    /// `None` until the next tick draws a length.
    ticks_left: Option<u32>,
}

impl Weather {
    pub fn new(kind: WeatherKind) -> Self {
        Self { kind, ticks_left: None }
    }

    pub fn lasting(self, ticks: u32) -> Self {
        Self { ticks_left: Some(ticks), ..self }
    }

    pub fn is_wet(self) -> bool {
        self.kind != WeatherKind::Clear
    }
}

fn advance(world: &mut Context) {
    if !world.rules().do_weather_cycle || !world.has_sky() {
        return;
    }
    let mut chance = world.chance(BlockPos::ZERO, "weather");
    let weather = *world.weather();
    world.set_weather(match (weather.ticks_left, weather.is_wet()) {
        (Some(0), true) => Weather::new(WeatherKind::Clear),
        (Some(0), false) => Weather::new(if chance.one_in(5) { WeatherKind::Thunder } else { WeatherKind::Rain }),
        (Some(left), _) => weather.lasting(left - 1),
        (None, true) => weather.lasting(12_000 + chance.below(12_000)),
        (None, false) => weather.lasting(12_000 + chance.below(168_000)),
    });
}

/// Whether water freezes here.
pub(super) fn is_cold(world: &Context, pos: BlockPos) -> bool {
    world.weather().kind == WeatherKind::Snow || world.biome(pos).is_some_and(|biome| biome.is_cold_at(pos.y))
}

pub(super) fn rains_at(world: &Context, pos: BlockPos) -> bool {
    world.weather().is_wet()
        && world.has_sky()
        && !is_cold(world, pos)
        && world.biome(pos).is_some_and(|biome| biome.downfall() > 0.0)
        && world.surface(pos).is_none_or(|top| top.y < pos.y)
}
