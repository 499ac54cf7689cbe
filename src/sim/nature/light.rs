//! How bright a cell is for what grows and spawns in it.

use std::f64::consts::{PI, TAU};

use super::WeatherKind;
use crate::geom::BlockPos;
use crate::sim::Context;
use crate::world::DAY;

/// The light in a cell as it would be at noon.
pub(super) fn noon_brightness(world: &mut Context, pos: BlockPos) -> u8 {
    let light = world.light(pos);
    light.sky().max(light.block())
}

/// The light in a cell at this hour and in this weather.
pub(super) fn brightness(world: &mut Context, pos: BlockPos) -> u8 {
    sunlight(world, pos).max(world.light(pos).block())
}

/// The sky's share of that.
pub(in crate::sim) fn sunlight(world: &mut Context, pos: BlockPos) -> u8 {
    world.light(pos).sky().saturating_sub(sky_darkening(world))
}

/// Whether it is the part of the day in which eyeblossoms open and creaking hearts wake.
pub(super) fn is_night(world: &Context) -> bool {
    world.has_sky() && (12_600..=23_400).contains(&(world.time() % DAY))
}

/// The levels taken from sky light: 0 at noon, up to 11 at night.
pub fn sky_darkening(world: &Context) -> u8 {
    darkening(world.time(), world.weather().kind)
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
