//! Sixteen samples at once: four in each pixel of a block of two by two.
//!
//! Nothing here fuses a multiplication with an addition or estimates a reciprocal, so every instruction set, and the
//! scalar fallback, gives the same picture to the bit.

use std::ops::{Add, Mul, Sub};

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, mask32x16, u32x16};
use glam::Vec3;

pub const LANES: usize = 16;

pub type Floats<S> = f32x16<S>;
pub type Words<S> = u32x16<S>;
pub type Mask<S> = mask32x16<S>;

/// Where each lane's sample lies in its block. Lane `4s + p` is sample `s` of pixel `p`, and the samples of a pixel are a
/// turned square, so that no two share a row or a column.
pub const SAMPLE_X: [f32; LANES] = per_lane([0.375, 0.875, 0.125, 0.625], [0.0, 1.0, 0.0, 1.0]);
pub const SAMPLE_Y: [f32; LANES] = per_lane([0.125, 0.375, 0.625, 0.875], [0.0, 0.0, 1.0, 1.0]);

pub const fn per_lane(by_sample: [f32; 4], by_pixel: [f32; 4]) -> [f32; LANES] {
    let (mut lanes, mut lane) = ([0.0; LANES], 0);
    while lane < LANES {
        lanes[lane] = by_sample[lane / 4] + by_pixel[lane % 4];
        lane += 1;
    }
    lanes
}

#[inline]
pub fn unit<S: Simd>(value: Floats<S>) -> Floats<S> {
    vectorized!(value, { value.max(0.0).min(1.0) })
}

#[inline]
pub fn lerp<S: Simd>(from: Floats<S>, to: Floats<S>, share: Floats<S>) -> Floats<S> {
    vectorized!(from, { from + (to - from) * share })
}

/// `value` where `mask` is set, and else 0.
#[inline]
pub fn only<S: Simd>(mask: Mask<S>, value: Floats<S>) -> Floats<S> {
    vectorized!(mask, { mask.select(value, Floats::splat(value.simd, 0.0)) })
}

/// Rounds towards 0. Through signed numbers, which every instruction set converts directly.
#[inline]
pub fn whole<S: Simd>(value: Floats<S>) -> Words<S> {
    vectorized!(value, { value.to_int::<i32x16<S>>().bitcast() })
}

#[inline]
pub fn float<S: Simd>(value: Words<S>) -> Floats<S> {
    vectorized!(value, { value.bitcast::<i32x16<S>>().to_float() })
}

/// One byte of each word, from 0 to 255.
#[inline]
pub fn byte<S: Simd>(words: Words<S>, index: u32) -> Floats<S> {
    vectorized!(words, { float(words >> (8 * index) & 255) })
}

/// The four bytes of each word as the corners of a square, blended at a point in it, from 0 to 1.
#[inline]
pub fn bilinear<S: Simd>(corners: Words<S>, x: Floats<S>, y: Floats<S>) -> Floats<S> {
    vectorized!(corners, {
        lerp(lerp(byte(corners, 0), byte(corners, 1), x), lerp(byte(corners, 2), byte(corners, 3), x), y)
            * (1.0 / 255.0)
    })
}

/// An index past the end reads the last value.
#[inline]
pub fn gather<S: Simd, T: Copy + Default>(indices: Words<S>, table: &[T]) -> [T; LANES] {
    vectorized!(indices, {
        let Some(last) = table.len().checked_sub(1) else { return [T::default(); LANES] };
        let at = |lane: usize| table[(indices[lane] as usize).min(last)];
        // Written out, because a loop's stores would stall the vector load that follows.
        [
            at(0),
            at(1),
            at(2),
            at(3),
            at(4),
            at(5),
            at(6),
            at(7),
            at(8),
            at(9),
            at(10),
            at(11),
            at(12),
            at(13),
            at(14),
            at(15),
        ]
    })
}

/// A point, a direction or a colour in each lane.
#[derive(Clone, Copy)]
pub struct Triple<S: Simd> {
    pub x: Floats<S>,
    pub y: Floats<S>,
    pub z: Floats<S>,
}

impl<S: Simd> Triple<S> {
    #[inline]
    pub fn splat(simd: S, value: Vec3) -> Self {
        vectorized!(simd, {
            Self { x: Floats::splat(simd, value.x), y: Floats::splat(simd, value.y), z: Floats::splat(simd, value.z) }
        })
    }

    #[inline(always)]
    pub fn even(value: Floats<S>) -> Self {
        Self { x: value, y: value, z: value }
    }

    #[inline]
    pub fn load(simd: S, [x, y, z]: &[[f32; LANES]; 3]) -> Self {
        vectorized!(simd, {
            Self {
                x: Floats::load_array_ref(simd, x),
                y: Floats::load_array_ref(simd, y),
                z: Floats::load_array_ref(simd, z),
            }
        })
    }

    /// The three low bytes of each word, from 0 to 1.
    #[inline]
    pub fn color(words: Words<S>) -> Self {
        vectorized!(words, {
            Self { x: byte(words, 0), y: byte(words, 1), z: byte(words, 2) } * Vec3::splat(1.0 / 255.0)
        })
    }

    #[inline(always)]
    pub fn to_array(self) -> [[f32; LANES]; 3] {
        [self.x.to_array(), self.y.to_array(), self.z.to_array()]
    }

    #[inline]
    pub fn dot(self, other: Self) -> Floats<S> {
        vectorized!(other, { self.x * other.x + self.y * other.y + self.z * other.z })
    }

    #[inline(always)]
    pub fn along(self, direction: Vec3) -> Floats<S> {
        self.dot(Self::splat(self.x.simd, direction))
    }

    #[inline]
    pub fn cross(self, other: Self) -> Self {
        vectorized!(other, {
            Self {
                x: self.y * other.z - self.z * other.y,
                y: self.z * other.x - self.x * other.z,
                z: self.x * other.y - self.y * other.x,
            }
        })
    }

    /// Multiplied by the matrix with these rows.
    #[inline(always)]
    pub fn transformed(self, [x, y, z]: [Vec3; 3]) -> Self {
        Self { x: self.along(x), y: self.along(y), z: self.along(z) }
    }

    #[inline]
    pub fn mix(self, other: Self, share: Floats<S>) -> Self {
        vectorized!(other, { self + (other - self) * share })
    }

    /// `other` where `mask` is set.
    #[inline]
    pub fn or_where(self, mask: Mask<S>, other: Self) -> Self {
        vectorized!(mask, {
            Self { x: mask.select(other.x, self.x), y: mask.select(other.y, self.y), z: mask.select(other.z, self.z) }
        })
    }
}

impl<S: Simd> ExtractToken for Triple<S> {
    type S = S;

    #[inline]
    fn token(&self) -> S {
        self.x.simd
    }
}

macro_rules! by_component {
    ($($trait:ident $method:ident),*) => {$(
        impl<S: Simd> $trait for Triple<S> {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                vectorized!(other, Self { x: self.x.$method(other.x), y: self.y.$method(other.y), z: self.z.$method(other.z) })
            }
        }

        impl<S: Simd> $trait<Vec3> for Triple<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Vec3) -> Self {
                self.$method(Self::splat(self.x.simd, other))
            }
        }

        impl<S: Simd> $trait<Floats<S>> for Triple<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Floats<S>) -> Self {
                self.$method(Self::even(other))
            }
        }
    )*};
}

by_component!(Add add, Sub sub, Mul mul);
