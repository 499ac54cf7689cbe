//! The colours of the sky and of the light at each time of day, and what air and water do to them on the way.

use std::f32::consts::{PI, TAU};
use std::ops::{Add, Div, Mul};

use glam::{Vec2, Vec3, vec3};

use super::{Scene, Weather};
use crate::world::Sky;

/// The sky moves in steps of this many ticks, so that a viewer who stands still is seldom sent anything. At dawn and
/// dusk, when its colours change fast, the steps are half as long.
const SKY_STEP: i64 = 100;
const DAY: i64 = crate::world::DAY.cast_signed();
/// Blocks a tick.
const CLOUD_SPEED: f64 = 0.02;
/// Enough to tell shapes apart by where no light reaches.
const CAVE_LIGHT: Vec3 = vec3(0.21, 0.22, 0.27);
pub const LAMP_LIGHT: Vec3 = vec3(1.5, 1.12, 0.62);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Palette {
    pub zenith: Vec3,
    pub horizon: Vec3,
    /// The horizon towards the sun.
    pub glow: Vec3,
    pub cloud: Vec3,
    /// The light in the open but in shadow.
    pub fill: Vec3,
    /// What the sun or the moon adds to that.
    pub direct: Vec3,
}

const fn palette([zenith, horizon, glow, cloud, fill, direct]: [u32; 6]) -> Palette {
    const fn color(hex: u32) -> Vec3 {
        vec3((hex >> 16) as f32 / 255.0, (hex >> 8 & 255) as f32 / 255.0, (hex & 255) as f32 / 255.0)
    }
    Palette {
        zenith: color(zenith),
        horizon: color(horizon),
        glow: color(glow),
        cloud: color(cloud),
        fill: color(fill),
        direct: color(direct),
    }
}

/// By the sine of the sun's height. In full day, fill and direct light add up to white.
#[expect(clippy::unreadable_literal, reason = "these are colours")]
const DAY_CYCLE: [(f32, Palette); 6] = [
    (-0.32, palette([0x070c24, 0x1a2748, 0x1a2748, 0x2a3658, 0x222c50, 0x1c2634])),
    (-0.14, palette([0x101840, 0x35386a, 0x8a4a58, 0x4a3c60, 0x383c60, 0x000000])),
    (-0.03, palette([0x27397a, 0x8d7a9e, 0xff7a3c, 0xe08878, 0x625e7e, 0x000000])),
    (0.07, palette([0x3a5caa, 0xc4aab2, 0xffa84e, 0xffc8a0, 0x7c7c96, 0x965618])),
    (0.26, palette([0x3c78da, 0xb9d2ee, 0xffe8c0, 0xfff6ea, 0x96a0b8, 0x786438])),
    (0.55, palette([0x3a7ae6, 0xb0d4fa, 0xd8eaff, 0xffffff, 0xa0aac0, 0x5f553f])),
];
#[expect(clippy::unreadable_literal, reason = "these are colours")]
const NETHER: Palette = palette([0x2c0806, 0x4a120a, 0x4a120a, 0, 0x404040, 0]);
#[expect(clippy::unreadable_literal, reason = "these are colours")]
const END: Palette = palette([0x0a0612, 0x241a34, 0x241a34, 0, 0x303030, 0]);

impl Palette {
    fn combine(self, other: Self, with: impl Fn(Vec3, Vec3) -> Vec3) -> Self {
        Self {
            zenith: with(self.zenith, other.zenith),
            horizon: with(self.horizon, other.horizon),
            glow: with(self.glow, other.glow),
            cloud: with(self.cloud, other.cloud),
            fill: with(self.fill, other.fill),
            direct: with(self.direct, other.direct),
        }
    }

    fn at(sun_height: f32) -> Self {
        let next = DAY_CYCLE.partition_point(|(height, _)| *height < sun_height).clamp(1, DAY_CYCLE.len() - 1);
        let [(low, before), (high, after)] = [DAY_CYCLE[next - 1], DAY_CYCLE[next]];
        before.combine(after, |a, b| a.lerp(b, ((sun_height - low) / (high - low)).clamp(0.0, 1.0)))
    }

    fn overcast(self, brightness: f32) -> Self {
        let lit = Self { zenith: self.horizon * 0.8, glow: self.horizon, cloud: self.horizon * 0.85, ..self };
        let flat = Self { fill: self.fill + self.direct * 0.8, direct: Vec3::ZERO, ..lit };
        flat.combine(flat, |color, _| color.lerp(Vec3::splat(color.element_sum() / 3.0), 0.7) * brightness)
    }
}

/// What the eye is in, when that is not air.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Murk {
    pub color: Vec3,
    /// The distance at which half of the view is lost.
    pub reach: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Atmosphere {
    pub palette: Palette,
    /// Towards the sun. The moon is opposite.
    pub sun: Vec3,
    /// Whether the sun and the moon can be seen.
    pub is_clear: bool,
    pub stars: f32,
    /// Which side of the moon is lit, as 1 or -1, and how full it is, from -1 to 1.
    pub moon: (f32, f32),
    /// The share of the sky, from 0 to 1.
    pub cloud_cover: f32,
    pub cloud_drift: f64,
    /// The light that is everywhere.
    pub ambient: Vec3,
    /// How the direct light leans east, from -1 to 1. At noon it does not, and nothing casts a shadow.
    pub lean: f32,
    /// How far a shadow drops with each block that it runs.
    pub shadow_slope: f32,
    pub haze: Haze,
    pub murk: Option<Murk>,
}

impl Atmosphere {
    /// `edge` is the distance at which the view ends.
    pub fn new(scene: &Scene, edge: f32) -> Self {
        let stepped = |step: i64| scene.time_of_day - scene.time_of_day.rem_euclid(step);
        let time = stepped(if sun_direction(stepped(SKY_STEP)).y.abs() < 0.2 { SKY_STEP / 2 } else { SKY_STEP });
        let sun = sun_direction(time);
        let (sky, day) = (scene.dimension.sky, Palette::at(sun.y));
        let (palette, ambient, cloud_cover, thickness) = match (sky, scene.weather) {
            (Sky::Overworld, Weather::Clear) => (day, CAVE_LIGHT, 0.42, 1.0),
            (Sky::Overworld, Weather::Rain) => (day.overcast(0.78), CAVE_LIGHT, 0.85, 4.0),
            (Sky::Overworld, Weather::Snow) => (day.overcast(0.92), CAVE_LIGHT, 0.85, 5.0),
            (Sky::Overworld, Weather::Thunder) => (day.overcast(0.55), CAVE_LIGHT, 0.95, 5.0),
            (Sky::Nether, _) => (NETHER, vec3(0.52, 0.44, 0.40), 0.0, 4.0),
            (Sky::End, _) => (END, vec3(0.66, 0.64, 0.72), 0.0, 1.5),
        };
        let is_clear = sky == Sky::Overworld && scene.weather == Weather::Clear;
        let lamp = if sun.y > -0.08 { sun } else { -sun };
        let phase = Vec2::from_angle(time.div_euclid(DAY).rem_euclid(8) as f32 / 8.0 * TAU);
        let night = if is_clear { (-0.04 - sun.y) * 5.0 } else { f32::from(sky == Sky::End) * 0.5 };
        Self {
            palette,
            sun: if sky == Sky::Overworld { sun } else { Vec3::Y },
            is_clear,
            stars: night.clamp(0.0, 1.0),
            moon: (phase.y.signum(), phase.x),
            cloud_cover,
            cloud_drift: if sky == Sky::Overworld { time as f64 * CLOUD_SPEED } else { 0.0 },
            ambient,
            lean: if is_clear { (lamp.x * 3.0).clamp(-1.0, 1.0) } else { 0.0 },
            shadow_slope: if is_clear { (lamp.y / lamp.x.abs().max(0.02)).max(0.08) } else { 0.0 },
            haze: Haze { density: thickness / (2.1 * (512.0 * edge.max(256.0)).sqrt()), edge: 1.0 / edge },
            murk: None,
        }
    }

    /// For a parallel projection, which has no distance and looks one way only.
    pub fn flattened(self) -> Self {
        let backdrop = self.palette.horizon.lerp(self.palette.zenith, 0.2);
        let palette = Palette { zenith: backdrop, horizon: backdrop, glow: backdrop, ..self.palette };
        Self { palette, haze: Haze { density: 0.0, edge: 0.0 }, ..self }
    }

    /// Lights everything evenly and leaves the sky as it is.
    pub fn brightened(self) -> Self {
        Self { ambient: Vec3::ONE, lean: 0.0, shadow_slope: 0.0, ..self }
    }

    /// How much of the direct light a face with this normal takes, out of shadow.
    #[inline(always)]
    pub fn exposure<T: Number>(&self, normal_x: T) -> T {
        normal_x * self.lean + 1.0
    }

    /// The light in the open on a face that takes this much of the direct light.
    pub fn daylight(&self, exposure: f32) -> Vec3 {
        self.ambient + (1.0 - self.ambient) * (self.palette.fill + self.palette.direct * exposure)
    }
}

/// The game's path: straight overhead from east to west, hurrying through the night.
fn sun_direction(time: i64) -> Vec3 {
    let since_noon = (time - DAY / 4).rem_euclid(DAY) as f32 / DAY as f32;
    let turn = (2.0 * since_noon + 0.5 - (since_noon * PI).cos() / 2.0) / 3.0;
    let along = Vec2::from_angle(turn * TAU);
    vec3(-along.y, along.x, 0.0)
}

/// One number or a vector of them. Near and far terrain share their formulas through it, and so meet without a seam.
pub trait Number:
    Copy + Add<Output = Self> + Mul<Output = Self> + Div<Output = Self> + Add<f32, Output = Self> + Mul<f32, Output = Self>
{
}

impl<T> Number for T where
    T: Copy + Add<Output = T> + Mul<Output = T> + Div<Output = T> + Add<f32, Output = T> + Mul<f32, Output = T>
{
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Haze {
    density: f32,
    /// One over the distance at which nothing is left.
    edge: f32,
}

impl Haze {
    /// The share of a colour that is lost to the sky's, `distance` blocks away along the ground.
    #[inline(always)]
    pub fn at<T: Number>(self, distance: T) -> T {
        // Never near 0, whose powers would be subnormal numbers, which are slow.
        let (thick, near_edge) = (distance * self.density, distance * (0.95 * self.edge) + 0.05);
        let fourth = (near_edge * near_edge) * (near_edge * near_edge);
        let depth = thick * (thick * 1.6 + 1.0) + (fourth * fourth) * (fourth * fourth) * 24.0;
        depth / (depth + 1.0)
    }
}

/// A face's shade, brought nearer to full light as the face shrinks to a pixel, where contrast is only noise.
#[inline(always)]
pub fn soften<T: Number>(shade: T, smallness: T) -> T {
    shade + (shade * -1.0 + 1.0) * smallness * 0.3
}

/// The share of the sky that water mirrors, by the cosine between its normal and the line of sight.
#[inline(always)]
pub fn water_mirror<T: Number>(cosine: T) -> T {
    let grazing = cosine * -1.0 + 1.0;
    (grazing * grazing) * (grazing * grazing) * 0.52 + 0.05
}

/// The share of what lies `depth` blocks under water that the water's own colour replaces.
#[inline(always)]
pub fn water_body<T: Number>(depth: T) -> T {
    const DEEPEST_DENSITY: f32 = WATER_DEPTH * (WATER_DEPTH * 0.07 + 0.2) + 0.5;
    let density = depth * (depth * 0.07 + 0.2) + 0.5;
    density / (density + 1.0) * (1.0 + 1.0 / DEEPEST_DENSITY)
}

/// Nothing shows through more water than this.
pub const WATER_DEPTH: f32 = 9.0;
/// Deep water is darker than its tint, and shallow water greener.
pub const DEEP_WATER: Vec3 = vec3(0.42, 0.66, 0.72);
pub const SHALLOW_WATER: Vec3 = vec3(1.25, 2.0, 1.6);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sun_rises_in_the_east_and_stands_overhead_at_noon() {
        assert!(sun_direction(0).x > 0.9 && sun_direction(0).y > 0.0);
        assert!(sun_direction(6000).abs_diff_eq(Vec3::Y, 1e-6));
        assert!(sun_direction(12_000).x < -0.9);
        assert!(sun_direction(18_000 - 5 * DAY).abs_diff_eq(Vec3::NEG_Y, 1e-6));
    }

    #[test]
    fn noon_light_is_white() {
        let noon = Palette::at(1.0);
        assert!((noon.fill + noon.direct).abs_diff_eq(Vec3::ONE, 1e-6));
    }
}
