//! Finds which face each sample shows.
//!
//! Quads are rasterized in homogeneous coordinates: for a sample, three linear functions give the depth and the exact
//! point on the quad's plane. That is correct in perspective, and the near plane is one more comparison.

use std::ops::Range;

use fearless_simd::prelude::*;
use glam::{UVec2, Vec2, Vec3};

use super::canvas::{Canvas, Hit, Span};
use super::lanes::{Floats, LANES, Mask, SAMPLE_X, SAMPLE_Y, Triple, byte, per_lane, whole};
use super::place::NEAR;
use super::project::{Projected, Projection};
use super::texture::FaceLanes;
use super::{Frame, Tile};
use crate::render::mesh::{Batch, FACE_BITS, Geometry, Pass, bits};

/// Every quad is drawn this much larger, in faces, so that rounding opens no crack between two.
const OVERLAP: f32 = 1.0 / 1024.0;
/// With fewer pixels to a block than this, leaves have no holes.
const SOLID_FOLIAGE: f32 = 3.0;
/// With fewer than this, plants are left out of a landscape, as they are from its far terrain.
const SMALLEST_PLANT: f32 = 1.5;
/// Each sample of a pixel needs its own alpha, so that something too thin to see covers its fair share of them.
const COVERAGE: [f32; LANES] = per_lane([96.0, 224.0, 160.0, 32.0], [0.0; 4]);

pub struct Raster<'a, S: Simd> {
    simd: S,
    frame: &'a Frame<'a>,
    corner: Vec2,
    canvas: &'a mut Canvas,
}

impl<'a, S: Simd> Raster<'a, S> {
    pub fn new(simd: S, frame: &'a Frame<'a>, tile: Tile, canvas: &'a mut Canvas) -> Self {
        Self { simd, frame, corner: tile.corner.as_vec2(), canvas }
    }

    /// Draws from front to back, so that most of what is hidden is passed over a mesh or a batch at a time.
    #[inline(always)]
    pub fn draw(&mut self) {
        let mut translucent = Vec::new();
        for (number, placed) in self.frame.placed.iter().enumerate() {
            let (footprint, batches) = (&placed.footprint, &placed.mesh.batches);
            let Some(span) = self.canvas.span(footprint.min - self.corner, footprint.max - self.corner) else {
                continue;
            };
            if self.canvas.is_open(self.simd, span, footprint.nearness) {
                let blended = batches.partition_point(|batch| batch.pass < Pass::Blended);
                self.draw_batches(number, 0..blended);
                translucent.extend((blended < batches.len()).then_some((number, blended..batches.len())));
            }
        }
        for (number, blended) in translucent {
            self.canvas.prepare_translucent();
            self.draw_batches(number, blended);
        }
    }

    fn draw_batches(&mut self, number: usize, range: Range<usize>) {
        let (view, placed) = (self.frame.view, &self.frame.placed[number]);
        let [x, y, depth] = [0, 1, 2].map(|row| view.to_screen.row(row));
        let projection =
            Projection { offset: placed.offset, rows: [x - depth * self.corner.x, y - depth * self.corner.y, depth] };
        let pixels = placed.footprint.nearness * view.focal;
        let (has_holes, has_plants) =
            (pixels > SOLID_FOLIAGE, pixels > SMALLEST_PLANT || self.frame.panorama.is_none());
        let is_wanted = |batch: &Batch| match batch.pass {
            Pass::Foliage if batch.is_inner => has_holes,
            Pass::CutOut if batch.front.0 == Vec3::ZERO => has_plants,
            _ => true,
        };
        let batches = placed.mesh.batches[range.clone()].iter().zip(&placed.mesh.geometry[range]);
        vectorized!(self.simd, {
            for (batch, geometry) in batches {
                if batch.front.0.dot(-placed.offset) > batch.front.1
                    && is_wanted(batch)
                    && let Some(projected) = projection.batch(self.simd, geometry, batch.present, self.canvas)
                {
                    let pass = if batch.pass == Pass::Foliage && !has_holes { Pass::Solid } else { batch.pass };
                    for lane in bits(projected.visible) {
                        let span = match projected.clipped >> lane & 1 {
                            0 => Some(projected.span(lane)),
                            _ => projection.clipped_span(geometry, lane, self.canvas),
                        };
                        let Some(span) = span else { continue };
                        self.fill(self.simd, &Quad::new(number, geometry, &projected, lane), span, pass);
                    }
                }
            }
        });
    }

    #[inline]
    fn fill(&mut self, simd: S, quad: &Quad, span: Span, pass: Pass) {
        vectorized!(simd, {
            let [depth, along, up] = quad.planes;
            let start = Floats::load_array(simd, SAMPLE_X) + (2 * span.first.x) as f32;
            let mut y = Floats::load_array(simd, SAMPLE_Y) + (2 * span.first.y) as f32;
            for row in span.rows() {
                let in_row = Triple { x: y * depth.y + depth.z, y: y * along.y + along.z, z: y * up.y + up.z };
                let (row_start, mut x) = (row * self.canvas.size.x, start);
                for block in (row_start + span.first.x) as usize..(row_start + span.last.x + 1) as usize {
                    let Triple { x: nearness, y: a, z: b } =
                        in_row + Triple::even(x) * Vec3::new(depth.x, along.x, up.x);
                    x += 2.0;
                    let covered = nearness.simd_gt(self.canvas.opaque.nearness(simd, block))
                        & nearness.simd_le(1.0 / NEAR)
                        & a.min(b).simd_ge(nearness * -OVERLAP)
                        & (a + b * quad.cut).simd_le(nearness * (quad.size.x + OVERLAP))
                        & b.simd_le(nearness * (quad.size.y + OVERLAP));
                    if covered.any_true() {
                        self.cover(covered, block, &quad.hit(nearness, a, b), pass);
                    }
                }
                y += 2.0;
            }
        });
    }

    #[inline]
    fn cover(&mut self, mut covered: Mask<S>, block: usize, hit: &Hit<S>, pass: Pass) {
        vectorized!(covered, {
            match pass {
                Pass::Solid => {}
                Pass::CutOut | Pass::Foliage => {
                    let faces = FaceLanes::gather(hit.faces, self.frame, covered);
                    let alpha = byte(faces.texel(hit.points, self.frame, hit.nearness * self.frame.view.focal), 3);
                    let needed = if pass == Pass::CutOut { COVERAGE } else { [127.0; LANES] };
                    covered &= alpha.simd_gt(Floats::load_array(self.simd, needed));
                }
                Pass::Blended => return self.add_translucent(covered, block, hit),
            }
            self.canvas.opaque.store(covered, block, hit);
        });
    }

    #[inline]
    fn add_translucent(&mut self, covered: Mask<S>, block: usize, hit: &Hit<S>) {
        vectorized!(covered, {
            let [front, back] = &mut self.canvas.translucent;
            let (first, second) = (front.load(self.simd, block), back.nearness(self.simd, block));
            // Where neighbours overlap, the same surface must not blend twice.
            let tolerance = hit.nearness * if self.frame.view.is_isometric() { 4e-6 } else { 2e-4 };
            let is_new = covered & (hit.nearness - first.nearness).abs().simd_gt(tolerance);
            let is_first = is_new & hit.nearness.simd_gt(first.nearness);
            back.store(is_new & hit.nearness.simd_gt(second), block, hit);
            back.store(is_first, block, &first);
            front.store(is_first, block, hit);
        });
    }
}

impl Projected {
    #[inline(always)]
    fn span(&self, lane: usize) -> Span {
        let [left, top, right, bottom] = &self.spans;
        Span { first: UVec2::new(left[lane], top[lane]), last: UVec2::new(right[lane], bottom[lane]) }
    }
}

struct Quad {
    planes: [Vec3; 3],
    size: Vec2,
    width: u32,
    /// 1 for a triangle, else 0.
    cut: f32,
    first_face: u32,
}

impl Quad {
    #[inline(always)]
    fn new(mesh: usize, geometry: &Geometry, projected: &Projected, lane: usize) -> Self {
        let [width, height, is_triangle, _] = geometry.form[lane].to_le_bytes();
        let plane = |[x, y, constant]: &[[f32; LANES]; 3]| Vec3::new(x[lane], y[lane], constant[lane]);
        let [depth, along, up] = &projected.planes;
        Self {
            planes: [plane(depth), plane(along), plane(up)],
            size: Vec2::new(width.into(), height.into()),
            width: width.into(),
            cut: is_triangle.into(),
            first_face: (mesh as u32) << FACE_BITS | geometry.first_face[lane],
        }
    }

    /// `a` and `b` are the coordinates on the quad, times `nearness`.
    #[inline]
    fn hit<S: Simd>(&self, nearness: Floats<S>, a: Floats<S>, b: Floats<S>) -> Hit<S> {
        vectorized!(nearness, {
            let (scale, limit) = (256.0 / nearness, self.size * 256.0 - 1.0);
            let (a, b) = (whole((a * scale).max(0.0).min(limit.x)), whole((b * scale).max(0.0).min(limit.y)));
            let faces = (a >> 8) + (b >> 8) * self.width + self.first_face;
            Hit { nearness, faces, points: a & 255 | (b & 255) << 8 }
        })
    }
}
