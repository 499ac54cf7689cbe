//! What lies behind the meshes: the sky, its sun, moon, stars and clouds, and the panorama of far terrain.

use std::f32::consts::{FRAC_PI_2, PI, TAU};
use std::sync::LazyLock;

use fearless_simd::prelude::*;
use glam::{DVec2, DVec3, FloatExt, UVec2, Vec2, Vec3, Vec3Swizzles, vec3};
use xxhash_rust::xxh3::xxh3_64;

use super::Frame;
use super::lanes::{Floats, SAMPLE_X, SAMPLE_Y, Triple, Words, bilinear, byte, float, gather, unit, whole};
use super::rays::Rays;
use crate::render::atmosphere::Atmosphere;

/// The radii of the discs, in radians.
const SUN_RADIUS: f32 = 0.05;
const MOON_RADIUS: f32 = 0.045;
const STARLIGHT: Vec3 = vec3(0.9, 0.93, 1.0);
/// Clouds are always this far above the eye, so that no mountain or flight passes through them.
const CLOUD_HEIGHT: f32 = 200.0;
/// Blocks to a texel of the cloud pattern, and its texels to a side.
const CLOUD_GRAIN: f32 = 20.0;
const CLOUD_SIDE: u32 = 128;

/// A pattern that repeats. Each word holds a texel and its three neighbours, so that one read can be filtered.
static CLOUDS: LazyLock<Vec<u32>> = LazyLock::new(|| {
    let places = || (0..CLOUD_SIDE * CLOUD_SIDE).map(|index| UVec2::new(index % CLOUD_SIDE, index / CLOUD_SIDE));
    let octaves = [(16, 0.34), (8, 0.34), (4, 0.2), (2, 0.12)];
    let density = |at| octaves.iter().map(|(period, weight)| weight * value_noise(at, *period)).sum::<f32>();
    let texels: Vec<u8> = places().map(|at| (density(at) * 255.0) as u8).collect();
    let texel = |at: UVec2| texels[(at.y % CLOUD_SIDE * CLOUD_SIDE + at.x % CLOUD_SIDE) as usize];
    places().map(|at| u32::from_le_bytes([at, at + UVec2::X, at + UVec2::Y, at + 1].map(texel))).collect()
});

/// The noise crate has none that repeats.
fn value_noise(at: UVec2, period: u32) -> f32 {
    let value = |step: UVec2| {
        let node = (at / period + step) % (CLOUD_SIDE / period);
        f32::from(xxh3_64(&[node.x as u8, node.y as u8, period as u8]) as u8) / 255.0
    };
    let within = (at % period).as_vec2() / period as f32;
    let eased = within * within * (3.0 - 2.0 * within);
    let [north, south] = [0, 1].map(|y| FloatExt::lerp(value(UVec2::new(0, y)), value(UVec2::new(1, y)), eased.x));
    FloatExt::lerp(north, south, eased.y)
}

/// Where in the cloud pattern the eye is.
pub fn cloud_offset(eye: DVec3, atmosphere: &Atmosphere) -> Vec2 {
    let place = (eye.xz() + DVec2::X * atmosphere.cloud_drift) / f64::from(CLOUD_GRAIN);
    place.rem_euclid(DVec2::splat(CLOUD_SIDE.into())).as_vec2()
}

/// The bare sky. Below the horizon it mirrors itself, as it does in water.
#[inline]
pub fn gradient<S: Simd>(direction: Triple<S>, atmosphere: &Atmosphere) -> Triple<S> {
    vectorized!(direction, {
        let (palette, height) = (&atmosphere.palette, direction.y.abs());
        let down = 1.0 - height;
        let low = (down * down) * (down * down) * 0.8 + down * 0.2;
        let sunward = Triple { y: height, ..direction }.along(atmosphere.sun) * 0.5 + 0.5;
        let glow = (sunward * sunward) * (sunward * sunward) * low;
        let base = Triple::even(low) * (palette.horizon - palette.zenith) + palette.zenith;
        base.mix(Triple::splat(height.simd, palette.glow), glow)
    })
}

/// `sky` with the sun, the moon and the clouds in it.
#[inline]
pub fn heavens<S: Simd>(direction: Triple<S>, frame: &Frame, sky: Triple<S>) -> Triple<S> {
    vectorized!(direction, {
        let is_above = direction.y.simd_gt(0.0);
        if !is_above.any_true() {
            return sky;
        }
        let lit = if frame.atmosphere.is_clear { sun_and_moon(direction, frame, sky) } else { sky };
        sky.or_where(is_above, clouds(direction, frame, lit))
    })
}

#[inline]
pub fn backdrop<S: Simd>(rays: Rays<S>, frame: &Frame) -> Triple<S> {
    vectorized!(rays, {
        let (simd, (turn, rise), pixel) = (rays.simd, rays.turn_and_rise(), frame.view.focal.recip());
        // Samples spread over about a pixel of the panorama, which filters it.
        let turn = turn + (Floats::load_array(simd, SAMPLE_X).fract() - 0.5) * (pixel * 0.85 / TAU);
        let rise = rise - (Floats::load_array(simd, SAMPLE_Y).fract() - 0.5) * pixel * 0.75;
        let mut heavens = rays.heavens();
        if frame.atmosphere.stars > 0.0 {
            // Clouds and moonlight drown them.
            let darkness = unit(1.0 - (heavens.y - rays.sky().y) * 24.0) * frame.atmosphere.stars;
            heavens = heavens + Triple::even(stars(turn, frame, rise) * darkness) * STARLIGHT;
        }
        let Some(panorama) = frame.panorama else {
            // A tunnel that runs past the end of the view leads into darkness.
            return heavens * unit(rise * 5.0 - 1.0).max(frame.openness);
        };
        if rise[0] >= panorama.skyline + 4.0 * pixel {
            return heavens;
        }
        let (bearings, rows) = (panorama.bearings as f32, panorama.rows as f32);
        let bearing = whole((turn * bearings).max(0.0).min(bearings - 1.0));
        let row = whole(((rise + 1.0) * (rows / 2.0)).max(0.0).min(rows - 1.0));
        let far = Words::load_array(simd, gather(bearing * panorama.rows as u32 + row, &panorama.texels));
        let open = 1.0 - byte(far, 3) * (1.0 / 255.0);
        // Hazy hills take the sky's colour, but still hide what is in it.
        Triple::color(far) + rays.sky().mix(heavens, unit(open * 4.0 - 3.0)) * open
    })
}

/// The bearing as a share of a full turn, from east through south.
#[inline]
pub fn turn<S: Simd>(direction: Triple<S>) -> Floats<S> {
    vectorized!(direction, {
        let (x, z) = (direction.x.abs(), direction.z.abs());
        let tangent = x.min(z) / x.max(z).max(1e-9);
        let square = tangent * tangent;
        // A polynomial that is the arctangent to within 0.00002 from 0 to 1.
        let series =
            (((square * 0.020_835_1 - 0.085_133) * square + 0.180_141) * square - 0.330_299_5) * square + 0.999_866;
        let octant = series * tangent;
        let quadrant = z.simd_gt(x).select(FRAC_PI_2 - octant, octant);
        let half = direction.x.simd_lt(0.0).select(PI - quadrant, quadrant);
        direction.z.simd_lt(0.0).select(TAU - half, half) * (1.0 / TAU)
    })
}

/// They stand still: turning with the night, each would cost bytes every second.
#[inline]
fn stars<S: Simd>(turn: Floats<S>, frame: &Frame, rise: Floats<S>) -> Floats<S> {
    vectorized!(turn, {
        let fineness = (frame.view.focal * 1.25).min(500.0);
        let row = (rise * (1.0 + rise) * fineness).floor();
        // Fewer cells to a ring higher up keeps them about square.
        let ring = 1.0 - row * (0.4 / fineness);
        let cell = whole(row * 8192.0 + (turn * ring * (fineness * TAU * 1.1)).floor());
        let hash = (cell ^ cell >> 9) * 0x9e37_79b1;
        let hash = (hash ^ hash >> 15) * 0x85eb_ca6b;
        let rank = float(hash >> 8) * (fineness.max(110.0).powi(2) / 260.0 / 16_777_216.0);
        let brightness = unit(1.0 - rank);
        brightness * brightness * brightness * unit(rise * 6.0)
    })
}

#[inline]
fn sun_and_moon<S: Simd>(direction: Triple<S>, frame: &Frame, sky: Triple<S>) -> Triple<S> {
    vectorized!(direction, {
        let (simd, atmosphere) = (direction.x.simd, frame.atmosphere);
        let (sun, toward) = (atmosphere.sun, direction.along(atmosphere.sun));
        if toward.abs().simd_lt(0.8).all_true() {
            return sky;
        }
        // Across the disc, along its path and to the side of that.
        let (along, aside) = (direction.along(sun.cross(Vec3::Z)), direction.z);
        let radius = (along * along + aside * aside).sqrt();
        let (is_sun, sharpness) = (toward.simd_gt(0.0), frame.view.focal.min(300.0));
        let halo = unit(1.0 - radius * (1.0 / 0.6));
        let halo = (halo * halo) * (halo * halo) * halo;
        let fire = atmosphere.palette.glow.lerp(vec3(1.0, 0.98, 0.88), (0.65 + sun.y * 2.0).clamp(0.4, 1.0));
        let day = sky.mix(Triple::splat(simd, fire), (halo * 0.7).max(unit((SUN_RADIUS - radius) * sharpness + 0.5)));

        let (waning, fullness) = atmosphere.moon;
        let half_chord = (MOON_RADIUS * MOON_RADIUS - along * along).max(0.0).sqrt();
        let lit = unit((aside * waning + half_chord * fullness) * sharpness + 0.5) * 0.88 + 0.12;
        let disc = unit((MOON_RADIUS - radius) * sharpness + 0.5) * lit;
        let shine = (halo * (0.07 * (1.0 + fullness))).max(disc) * (0.3 + 0.7 * atmosphere.stars);
        sky.mix(Triple::splat(simd, STARLIGHT), shine).or_where(is_sun, day)
    })
}

#[inline]
fn clouds<S: Simd>(direction: Triple<S>, frame: &Frame, sky: Triple<S>) -> Triple<S> {
    vectorized!(direction, {
        let atmosphere = frame.atmosphere;
        if atmosphere.cloud_cover == 0.0 {
            return sky;
        }
        // The layer curves down towards the horizon, which keeps distant clouds from shrinking into noise.
        let reach = (CLOUD_HEIGHT / CLOUD_GRAIN) / (direction.y.max(0.0) + 0.09);
        let (x, z) = (direction.x * reach + frame.cloud_offset.x, direction.z * reach + frame.cloud_offset.y);
        let (column, row) = (x.floor(), z.floor());
        let index = (whole(row) & (CLOUD_SIDE - 1)) * CLOUD_SIDE + (whole(column) & (CLOUD_SIDE - 1));
        let corners = Words::load_array(x.simd, gather(index, &CLOUDS));
        let depth = bilinear(corners, x - column, z - row) - (0.76 - 0.52 * atmosphere.cloud_cover);
        let edge = unit(depth * 11.0);
        let cover = edge * edge * (3.0 - edge * 2.0) * unit(direction.y * 7.0 - 0.1) * 0.92;
        let lit = Triple::splat(x.simd, atmosphere.palette.cloud);
        let underside = Triple::splat(x.simd, atmosphere.palette.cloud.lerp(atmosphere.palette.zenith, 0.2) * 0.88);
        sky.mix(lit.mix(underside, unit(depth * 5.0 - 0.3)), cover)
    })
}
