//! The samples of one tile: which face each shows, where on it, and how near.

use fearless_simd::prelude::*;
use glam::{UVec2, Vec2};

use super::lanes::{Floats, LANES, Mask, Words};

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Aligned<T>(pub [T; LANES]);

/// One surface for each sample, in blocks of two by two pixels, row by row.
#[derive(Default)]
pub struct Layer {
    nearness: Vec<Aligned<f32>>,
    faces: Vec<Aligned<u32>>,
    points: Vec<Aligned<u32>>,
}

/// One block of a layer.
pub struct Hit<S: Simd> {
    /// One over the depth; 0 where there is no surface.
    pub nearness: Floats<S>,
    /// The mesh's place in the frame, and the face's in the mesh.
    pub faces: Words<S>,
    /// How far along each edge of the face, in 256ths: a byte each.
    pub points: Words<S>,
}

impl Layer {
    fn clear(&mut self, blocks: usize) {
        self.nearness.clear();
        self.nearness.resize(blocks, Aligned::default());
        self.faces.resize(blocks.max(self.faces.len()), Aligned::default());
        self.points.resize(blocks.max(self.points.len()), Aligned::default());
    }

    #[inline]
    pub fn nearness<S: Simd>(&self, simd: S, block: usize) -> Floats<S> {
        vectorized!(simd, { Floats::load_array_ref(simd, &self.nearness[block].0) })
    }

    #[inline]
    pub fn load<S: Simd>(&self, simd: S, block: usize) -> Hit<S> {
        vectorized!(simd, {
            Hit {
                nearness: self.nearness(simd, block),
                faces: Words::load_array_ref(simd, &self.faces[block].0),
                points: Words::load_array_ref(simd, &self.points[block].0),
            }
        })
    }

    #[inline]
    pub fn store<S: Simd>(&mut self, mask: Mask<S>, block: usize, hit: &Hit<S>) {
        vectorized!(mask, {
            let old = self.load(hit.nearness.simd, block);
            mask.select(hit.nearness, old.nearness).store_array(&mut self.nearness[block].0);
            mask.select(hit.faces, old.faces).store_array(&mut self.faces[block].0);
            mask.select(hit.points, old.points).store_array(&mut self.points[block].0);
        });
    }
}

/// Blocks of a canvas, from the first to the last, both included.
#[derive(Clone, Copy)]
pub struct Span {
    pub first: UVec2,
    pub last: UVec2,
}

impl Span {
    #[inline(always)]
    pub fn rows(self) -> std::ops::Range<u32> {
        self.first.y..self.last.y + 1
    }
}

#[derive(Default)]
pub struct Canvas {
    /// In blocks.
    pub size: UVec2,
    pub opaque: Layer,
    /// The two nearest surfaces that blend, the nearer first. Keeping them by depth means that no quad needs sorting.
    pub translucent: [Layer; 2],
    /// Whether the translucent layers are in use.
    pub has_translucent: bool,
}

impl Canvas {
    pub fn clear(&mut self, pixels: UVec2) {
        self.size = (pixels + 1) / 2;
        self.opaque.clear(self.size.element_product() as usize);
        self.has_translucent = false;
    }

    pub fn prepare_translucent(&mut self) {
        if !std::mem::replace(&mut self.has_translucent, true) {
            self.translucent.iter_mut().for_each(|layer| layer.clear(self.size.element_product() as usize));
        }
    }

    /// The blocks that hold the pixels from `min` to `max`, if any do.
    #[inline]
    pub fn span(&self, min: Vec2, max: Vec2) -> Option<Span> {
        let size = self.size.as_vec2() * 2.0;
        let block = |pixel: Vec2| pixel.max(Vec2::ZERO).min(size - 1.0).as_uvec2() / 2;
        (min.cmplt(size).all() && max.cmpgt(Vec2::ZERO).all()).then(|| Span { first: block(min), last: block(max) })
    }

    /// Whether any sample of `span` shows something further than `nearness`.
    #[inline]
    pub fn is_open<S: Simd>(&self, simd: S, span: Span, nearness: f32) -> bool {
        vectorized!(simd, {
            for y in span.rows() {
                let row = (y * self.size.x) as usize;
                let mut furthest = Floats::splat(simd, f32::MAX);
                for block in &self.opaque.nearness[row + span.first.x as usize..=row + span.last.x as usize] {
                    furthest = furthest.min(Floats::load_array_ref(simd, &block.0));
                }
                if furthest.simd_le(nearness).any_true() {
                    return true;
                }
            }
            false
        })
    }
}
