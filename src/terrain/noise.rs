//! Seeded noise and chance.
//!
//! Everything here is integer or basic floating-point arithmetic, so a seed gives the same world on every machine.

use glam::{DVec2, DVec3, IVec2, IVec3};
use noise::core::perlin::perlin_3d;
use noise::core::simplex::simplex_2d;
use noise::permutationtable::NoiseHasher;

/// A seed for one purpose. As a lattice hash it never repeats, where the library's table does every 256 cells.
#[derive(Clone, Copy, Debug)]
pub struct Seed(pub u64);

impl Seed {
    pub fn derive(self, purpose: &str) -> Self {
        Self(xxhash_rust::xxh3::xxh3_64_with_seed(purpose.as_bytes(), self.0))
    }

    fn with(self, value: i64) -> Self {
        let mixed = (self.0 ^ value as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        Self(mixed ^ mixed >> 29)
    }

    pub fn at(self, place: IVec2) -> Dice {
        Dice(self.with(place.x.into()).with(place.y.into()))
    }

    pub fn at_cell(self, pos: IVec3) -> Dice {
        Dice(self.with(pos.x.into()).with(pos.y.into()).with(pos.z.into()))
    }

    /// Smooth noise from about -1 to 1, whose hills are about `wavelength` apart.
    pub fn noise(self, at: DVec2, wavelength: f64) -> f32 {
        self.layers(at, wavelength, 1, 0.0)
    }

    /// Layers of noise, each half as wide as the last and `fade` times as strong.
    pub fn layers(self, at: DVec2, wavelength: f64, count: usize, fade: f32) -> f32 {
        self.octaves(at, wavelength).take(count).fold((0.0, 1.0), |(sum, gain), n| (sum + gain * n, gain * fade)).0
    }

    /// Sharp crests from 0 to 1. Each layer is as strong as the last was high, so peaks are jagged and valleys smooth.
    pub fn ridges(self, at: DVec2, wavelength: f64, count: usize) -> f32 {
        let (mut sum, mut gain) = (0.0, 0.58);
        for noise in self.octaves(at, wavelength).take(count) {
            let crest = (1.0 - noise.abs()).max(0.0);
            sum += gain * crest * crest;
            gain *= 0.25 + 0.3 * crest;
        }
        sum
    }

    pub fn noise_3d(self, at: DVec3) -> f32 {
        perlin_3d(at.to_array().into(), &self) as f32
    }

    fn octaves(self, at: DVec2, wavelength: f64) -> impl Iterator<Item = f32> {
        /// Doubles and turns each layer, so that their lattices never line up.
        const NEXT: DVec2 = DVec2::new(1.6, 1.2);
        /// Brings the library's simplex noise to a range of about 1.
        const GAIN: f64 = 1.7;
        // The lattice is shifted, since noise is 0 on its points.
        let mut at = at / wavelength + DVec2::new(f64::from(self.0 as u8), f64::from((self.0 >> 8) as u8)) / 37.0;
        std::iter::repeat_with(move || {
            let noise = simplex_2d(at.to_array().into(), &self).0 * GAIN;
            at = NEXT.rotate(at) + 17.3;
            noise as f32
        })
    }
}

impl NoiseHasher for Seed {
    fn hash(&self, point: &[isize]) -> usize {
        (point.iter().fold(*self, |seed, &axis| seed.with(axis as i64)).with(0).0 >> 48) as usize
    }
}

/// A run of chance that belongs to one place.
#[derive(Clone, Copy, Debug)]
pub struct Dice(Seed);

impl Dice {
    /// From 0 up to 1.
    pub fn roll(&mut self) -> f32 {
        self.0 = self.0.with(0x632b_e59b).with(1);
        (self.0.0 >> 40) as f32 / (1 << 24) as f32
    }

    pub fn chance(&mut self, odds: f32) -> bool {
        self.roll() < odds
    }

    /// From `low` to `high`, both included.
    pub fn between(&mut self, low: i32, high: i32) -> i32 {
        low + (self.roll() * (high - low + 1) as f32) as i32
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[(self.roll() * choices.len() as f32) as usize]
    }
}

/// Rises smoothly from 0 at `from` to 1 at `to`, which may be the lower.
pub fn ramp(from: f32, to: f32, value: f32) -> f32 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// Follows straight lines between points, and is level beyond them.
pub fn curve(points: &[(f32, f32)], value: f32) -> f32 {
    let rise = |[(x0, y0), (x1, y1)]: &[(f32, f32); 2]| (y1 - y0) * ((value - x0) / (x1 - x0)).clamp(0.0, 1.0);
    points[0].1 + points.array_windows().map(rise).sum::<f32>()
}
