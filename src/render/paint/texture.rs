//! Reads the face and the texel behind each sample.

use fearless_simd::prelude::*;

use super::Frame;
use super::lanes::{Floats, LANES, Mask, Words, byte, gather, lerp, per_lane, whole};
use crate::render::mesh::{Face, FaceFlags};

/// Each sample of a pixel changes mip level at its own distance, which blends the levels for nothing.
const LEVEL_BIAS: [f32; LANES] = per_lane([1.30, 1.84, 1.09, 1.54], [0.0; 4]);

/// The words of a [`Face`], in each lane.
pub struct FaceLanes<S: Simd> {
    texture: Words<S>,
    /// With the flags in the top byte.
    pub tint: Words<S>,
    uv: Words<S>,
    pub sky: Words<S>,
    pub block: Words<S>,
    pub shade: Words<S>,
}

impl<S: Simd> FaceLanes<S> {
    /// Lanes outside `wanted`, which must not be empty, get some other lane's face.
    #[inline]
    pub fn gather(ids: Words<S>, frame: &Frame, wanted: Mask<S>) -> Self {
        vectorized!(ids, {
            let first = ids[wanted.to_bitmask().trailing_zeros() as usize % LANES];
            let mut faces = Self::splat(ids.simd, frame.face(first));
            // A block seldom shows more than a few faces, so it pays to fetch each just once.
            let mut left = (wanted & ids.simd_ne(first)).to_bitmask();
            while left != 0 {
                let id = ids[left.trailing_zeros() as usize % LANES];
                let (same, face) = (ids.simd_eq(id), Self::splat(ids.simd, frame.face(id)));
                faces = Self {
                    texture: same.select(face.texture, faces.texture),
                    tint: same.select(face.tint, faces.tint),
                    uv: same.select(face.uv, faces.uv),
                    sky: same.select(face.sky, faces.sky),
                    block: same.select(face.block, faces.block),
                    shade: same.select(face.shade, faces.shade),
                };
                left &= !same.to_bitmask();
            }
            faces
        })
    }

    #[inline]
    fn splat(simd: S, face: &Face) -> Self {
        vectorized!(simd, {
            let [texture, tint, uv, sky, block, shade, _] = *bytemuck::cast_ref::<Face, [u32; 7]>(face);
            Self {
                texture: Words::splat(simd, texture),
                tint: Words::splat(simd, tint),
                uv: Words::splat(simd, uv),
                sky: Words::splat(simd, sky),
                block: Words::splat(simd, block),
                shade: Words::splat(simd, shade),
            }
        })
    }

    #[inline(always)]
    pub fn has(&self, flag: FaceFlags) -> Mask<S> {
        (self.tint & u32::from(flag.bits()) << 24).simd_ne(0)
    }

    /// The index of the direction that each is turned in.
    #[inline(always)]
    pub fn direction(&self) -> Words<S> {
        self.tint >> 24 & u32::from(FaceFlags::DIRECTION.bits())
    }

    /// The texel at `points` of each face, from the level that suits a face `pixels` wide.
    #[inline]
    pub fn texel(&self, points: Words<S>, frame: &Frame, pixels: Floats<S>) -> Words<S> {
        vectorized!(points, {
            let simd = points.simd;
            let (a, b) = fractions(points);
            let swapped = self.has(FaceFlags::SWAP_UV);
            let u = lerp(byte(self.uv, 0), byte(self.uv, 2), swapped.select(b, a));
            let v = lerp(byte(self.uv, 1), byte(self.uv, 3), swapped.select(a, b));
            // A float's exponent is its logarithm, and without the other bits it is a power of two.
            let wanted = (pixels * Floats::load_array(simd, LEVEL_BIAS)).max(1.0).to_bits() >> 23;
            let side = Floats::from_bits(wanted.min((self.texture & 7) + 127) << 23);
            let (scale, last) = (side * (1.0 / 128.0), side - 1.0);
            let within = (side + (v * scale).floor().min(last)) * side + (u * scale).floor().min(last);
            Words::load_array(simd, gather((self.texture >> 3) + whole(within), frame.texels))
        })
    }
}

/// How far along each edge of its face a sample lies, from 0 to 1.
#[inline]
pub fn fractions<S: Simd>(points: Words<S>) -> (Floats<S>, Floats<S>) {
    vectorized!(points, { ((byte(points, 0) + 0.5) * (1.0 / 256.0), (byte(points, 1) + 0.5) * (1.0 / 256.0)) })
}
