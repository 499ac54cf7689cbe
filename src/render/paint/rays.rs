//! The line of sight of each pixel, and all that depends on nothing else. That is smooth, so its samples share it.

use fearless_simd::f32x4;
use fearless_simd::prelude::*;
use glam::UVec2;

use super::Frame;
use super::lanes::{Floats, LANES, Triple, per_lane};
use super::sky::{gradient, heavens, turn};

/// The blocks whose pixels fill a vector, side by side.
pub const STRIP: u32 = 4;
const PIXEL_X: [f32; LANES] = per_lane([0.0, 2.0, 4.0, 6.0], [0.5, 1.5, 0.5, 1.5]);
const PIXEL_Y: [f32; LANES] = per_lane([0.0; 4], [0.5, 0.5, 1.5, 1.5]);

/// The rays of a strip of blocks, a pixel in each lane.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Strip {
    direction: [[f32; LANES]; 3],
    stretch: [f32; LANES],
    level: [f32; LANES],
    sky: [[f32; LANES]; 3],
    heavens: [[f32; LANES]; 3],
    turn: [f32; LANES],
    rise: [f32; LANES],
}

impl Strip {
    /// `is_open` says whether any of its samples shows no mesh.
    #[inline]
    pub fn trace<S: Simd>(&mut self, simd: S, frame: &Frame, corner: UVec2, is_open: bool) {
        vectorized!(simd, {
            let ray = ray(Floats::load_array(simd, PIXEL_X), frame, corner, Floats::load_array(simd, PIXEL_Y));
            let stretch = ray.dot(ray).sqrt();
            let direction = ray * (1.0 / stretch);
            let level = (direction.x * direction.x + direction.z * direction.z).sqrt();
            let sky = gradient(direction, frame.atmosphere);
            (self.direction, self.sky) = (direction.to_array(), sky.to_array());
            (self.stretch, self.level) = (stretch.to_array(), level.to_array());
            if is_open {
                self.heavens = heavens(direction, frame, sky).to_array();
                self.turn = turn(direction).to_array();
                self.rise = (direction.y / (direction.y.abs() + level)).to_array();
            }
        });
    }
}

/// What the points `x`, `y` pixels from `corner` show at depth 1.
#[inline]
pub fn ray<S: Simd>(x: Floats<S>, frame: &Frame, corner: UVec2, y: Floats<S>) -> Triple<S> {
    vectorized!(x, {
        let to_world = &frame.view.to_world;
        Triple::even(x + corner.x as f32) * to_world.x_axis
            + Triple::even(y + corner.y as f32) * to_world.y_axis
            + to_world.z_axis
    })
}

/// The rays of one block, a sample in each lane.
#[derive(Clone, Copy)]
pub struct Rays<'a, S: Simd> {
    pub simd: S,
    pub strip: &'a Strip,
    /// The block's place in the strip.
    pub index: usize,
    /// Its top left pixel in the picture.
    pub corner: UVec2,
}

impl<S: Simd> ExtractToken for Rays<'_, S> {
    type S = S;

    #[inline]
    fn token(&self) -> S {
        self.simd
    }
}

impl<S: Simd> Rays<'_, S> {
    #[inline(always)]
    fn spread(self, pixels: &[f32; LANES]) -> Floats<S> {
        Floats::block_splat(f32x4::load_array_ref(self.simd, &pixels.as_chunks().0[self.index % STRIP as usize]))
    }

    #[inline(always)]
    fn spread_all(self, [x, y, z]: &[[f32; LANES]; 3]) -> Triple<S> {
        Triple { x: self.spread(x), y: self.spread(y), z: self.spread(z) }
    }

    #[inline(always)]
    pub fn direction(self) -> Triple<S> {
        self.spread_all(&self.strip.direction)
    }

    /// How far they run for each block of depth.
    #[inline(always)]
    pub fn stretch(self) -> Floats<S> {
        self.spread(&self.strip.stretch)
    }

    /// The cosine of their slope.
    #[inline(always)]
    pub fn level(self) -> Floats<S> {
        self.spread(&self.strip.level)
    }

    /// The bare sky's colour that way, or that way mirrored in level water. Haze has it too.
    #[inline(always)]
    pub fn sky(self) -> Triple<S> {
        self.spread_all(&self.strip.sky)
    }

    /// The sky with its sun, moon and clouds. Known only in an open strip.
    #[inline(always)]
    pub fn heavens(self) -> Triple<S> {
        self.spread_all(&self.strip.heavens)
    }

    /// Where they meet the panorama: from 0 to 1 round it, and from -1 to 1 up it. Known only in an open strip.
    #[inline(always)]
    pub fn turn_and_rise(self) -> (Floats<S>, Floats<S>) {
        (self.spread(&self.strip.turn), self.spread(&self.strip.rise))
    }
}
