//! Projects a batch of quads at once, and rejects those that cannot show.

use fearless_simd::prelude::*;
use glam::{UVec2, Vec3, Vec3A};

use super::canvas::{Canvas, Span};
use super::lanes::{Floats, LANES, Mask, Triple, Words, byte, whole};
use super::place::{Footprint, NEAR};
use crate::render::mesh::{Geometry, Sides};

/// Takes a mesh's points to a canvas's pixels.
#[derive(Clone, Copy)]
pub struct Projection {
    /// From the eye to the mesh's origin.
    pub offset: Vec3,
    /// Of the matrix that gives a pixel times its depth, and its depth.
    pub rows: [Vec3; 3],
}

/// What drawing needs of each quad of a batch.
pub struct Projected {
    /// The x, y and constant terms of nearness, and of the two coordinates on the quad times nearness.
    pub planes: [[[f32; LANES]; 3]; 3],
    /// The first and the last block, as x and y.
    pub spans: [[u32; LANES]; 4],
    /// A bit for each quad that may cover a sample.
    pub visible: u16,
    /// A bit for each of those that reach behind the near plane, and so have no span yet.
    pub clipped: u16,
}

impl Projection {
    /// `None` if none of the quads can show.
    #[inline]
    pub fn batch<S: Simd>(&self, simd: S, geometry: &Geometry, present: u16, canvas: &Canvas) -> Option<Projected> {
        vectorized!(simd, {
            let form = Words::load_array_ref(simd, &geometry.form);
            let origin = (Triple::load(simd, &geometry.origin) + self.offset).transformed(self.rows);
            let a = Triple::load(simd, &geometry.edges[0]).transformed(self.rows);
            let b = Triple::load(simd, &geometry.edges[1]).transformed(self.rows);
            let normal = a.cross(b);
            let volume = origin.dot(normal);
            let is_turned_to_eye = (volume * (byte(form, 3) - f32::from(Sides::Both as u8))).simd_le(0.0);
            let candidates = is_turned_to_eye & volume.abs().simd_gt(1e-6) & Mask::from_bitmask(simd, present.into());

            let (across, up) = (a * byte(form, 0), b * byte(form, 1));
            let bounds = Bounds::of(origin).with(origin + across).with(origin + up).with(origin + across + up);
            // Samples lie on a grid of quarter pixels, and a quad that falls between its lines covers none.
            let limit = canvas.size.as_vec2() * 8.0 - 1.0;
            let (left, right) = (first_line(bounds.left), last_line(bounds.right, limit.x));
            let (top, bottom) = (first_line(bounds.top), last_line(bounds.bottom, limit.y));
            let in_front = bounds.nearest.simd_ge(NEAR);
            let entire = candidates & in_front & left.simd_le(right) & top.simd_le(bottom);
            let clipped = (candidates & !in_front & bounds.furthest.simd_gt(NEAR)).to_bitmask() as u16;
            let visible = entire.to_bitmask() as u16 | clipped;
            if visible == 0 {
                return None;
            }
            if clipped == 0 && visible.count_ones() > 3 {
                let first = UVec2::new(least(entire, left) as u32, least(entire, top) as u32) / 8;
                let last = UVec2::new(-least(entire, -right) as u32, -least(entire, -bottom) as u32) / 8;
                if !canvas.is_open(simd, Span { first, last }, least(entire, bounds.nearest).recip()) {
                    return None;
                }
            }
            let scale = 1.0 / volume;
            let planes = [normal * scale, b.cross(origin) * scale, origin.cross(a) * scale];
            Some(Projected {
                planes: [planes[0].to_array(), planes[1].to_array(), planes[2].to_array()],
                spans: [blocks(left), blocks(top), blocks(right), blocks(bottom)],
                visible,
                clipped,
            })
        })
    }

    /// The blocks that a quad may cover, of which only a part is in front of the near plane.
    pub fn clipped_span(&self, geometry: &Geometry, lane: usize, canvas: &Canvas) -> Option<Span> {
        let vector = |lanes: &[[f32; LANES]; 3]| Vec3::from(lanes.each_ref().map(|axis| axis[lane]));
        let size = geometry.form[lane].to_le_bytes();
        let [a, b] = [0, 1].map(|edge| vector(&geometry.edges[edge]) * f32::from(size[edge]));
        let origin = vector(&geometry.origin) + self.offset;
        let corners =
            [Vec3::ZERO, a, a + b, b].map(|corner| Vec3A::from(self.rows.map(|row| row.dot(origin + corner))));
        let footprint = Footprint::of_edges((0..4).map(|corner| (corners[corner], corners[(corner + 1) % 4])))?;
        canvas.span(footprint.min - 1.0, footprint.max + 1.0)
    }
}

#[inline]
fn first_line<S: Simd>(pixel: Floats<S>) -> Floats<S> {
    vectorized!(pixel, { (pixel * 4.0 - 0.52).ceil().max(0.0) })
}

#[inline]
fn last_line<S: Simd>(pixel: Floats<S>, limit: f32) -> Floats<S> {
    vectorized!(pixel, { (pixel * 4.0 - 0.48).floor().min(limit) })
}

#[inline]
fn least<S: Simd>(among: Mask<S>, values: Floats<S>) -> f32 {
    vectorized!(among, { among.select(values, Floats::splat(values.simd, f32::MAX)).reduce_min() })
}

/// From lines of the sample grid to blocks.
#[inline]
fn blocks<S: Simd>(lines: Floats<S>) -> [u32; LANES] {
    vectorized!(lines, { (whole(lines) >> 3).to_array() })
}

/// The box round the corners of each quad: in pixels, and in depth.
struct Bounds<S: Simd> {
    left: Floats<S>,
    right: Floats<S>,
    top: Floats<S>,
    bottom: Floats<S>,
    nearest: Floats<S>,
    furthest: Floats<S>,
}

impl<S: Simd> Bounds<S> {
    #[inline]
    fn of(point: Triple<S>) -> Self {
        vectorized!(point, {
            let nearness = 1.0 / point.z;
            let (x, y) = (point.x * nearness, point.y * nearness);
            Self { left: x, right: x, top: y, bottom: y, nearest: point.z, furthest: point.z }
        })
    }

    #[inline]
    fn with(&self, point: Triple<S>) -> Self {
        vectorized!(point, {
            let other = Self::of(point);
            Self {
                left: self.left.min(other.left),
                right: self.right.max(other.right),
                top: self.top.min(other.top),
                bottom: self.bottom.max(other.bottom),
                nearest: self.nearest.min(other.nearest),
                furthest: self.furthest.max(other.furthest),
            }
        })
    }
}
