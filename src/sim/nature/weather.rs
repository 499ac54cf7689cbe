//! The weather, and how much of the sky's light it and the hour take away.

use std::f64::consts::{PI, TAU};

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantNames};

use super::frost;
use crate::geom::BlockPos;
use crate::sim::Simulation;
use crate::world::DAY;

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

pub(super) fn advance(sim: &mut Simulation) {
    if !sim.rules.do_weather_cycle || !sim.has_sky {
        return;
    }
    let mut chance = sim.chance(BlockPos::ZERO, "weather");
    let weather = sim.weather;
    sim.weather = match (weather.ticks_left, weather.is_wet()) {
        (Some(0), true) => Weather::new(WeatherKind::Clear),
        (Some(0), false) => Weather::new(if chance.one_in(5) { WeatherKind::Thunder } else { WeatherKind::Rain }),
        (Some(left), _) => weather.lasting(left - 1),
        (None, true) => weather.lasting(12_000 + chance.below(12_000)),
        (None, false) => weather.lasting(12_000 + chance.below(168_000)),
    };
}

/// The levels taken from sky light: 0 at noon, up to 11 at night.
pub fn sky_darkening(sim: &Simulation) -> u8 {
    darkening(sim.time, sim.weather.kind)
}

fn darkening(time: u64, weather: WeatherKind) -> u8 {
    let since_noon = ((time % DAY) as f64 / DAY as f64 + 0.75).fract();
    // The sun lingers in the sky, so that days are longer than nights.
    let turn = (2.0 * since_noon + 0.5 - (since_noon * PI).cos() / 2.0) / 3.0;
    let daylight = 0.5 + 2.0 * (turn * TAU).cos().clamp(-0.25, 0.25);
    let cloud: f64 = 11.0 / 16.0;
    let clarity = match weather {
        WeatherKind::Clear => 1.0,
        WeatherKind::Rain | WeatherKind::Snow => cloud,
        WeatherKind::Thunder => cloud * cloud,
    };
    ((1.0 - daylight * clarity) * 11.0) as u8
}

/// Whether water freezes here.
pub(super) fn is_cold(sim: &Simulation, pos: BlockPos) -> bool {
    sim.weather.kind == WeatherKind::Snow || sim.world.biome(pos).is_some_and(|biome| biome.is_cold_at(pos.y))
}

pub(super) fn rains_at(sim: &Simulation, pos: BlockPos) -> bool {
    sim.weather.is_wet()
        && sim.has_sky
        && !is_cold(sim, pos)
        && sim.world.biome(pos).is_some_and(|biome| biome.downfall() > 0.0)
        && frost::surface(sim, pos).is_none_or(|top| top.y < pos.y)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn night_and_cloud_darken_the_sky() {
        assert_eq!(
            [0, 6_000, 13_000, 18_000, 30_000].map(|time| darkening(time, WeatherKind::Clear)),
            [0, 0, 6, 11, 0]
        );
        assert_eq!([WeatherKind::Rain, WeatherKind::Thunder].map(|weather| darkening(6_000, weather)), [3, 5]);
    }
}
