//! Shadows of a height field.
//!
//! The sun runs from east to west, so a shadow stays in its own row of columns, and one sweep along a row finds them all.

use std::hash::BuildHasher;
use std::sync::Arc;

use glam::IVec2;
use rustc_hash::FxBuildHasher;

use super::atmosphere::Atmosphere;
use super::far::Far;
use super::mesh::{ChunkMesh, NO_GROUND};
use crate::geom::ChunkPos;

/// A square of columns, each `step` blocks wide.
#[derive(Default, PartialEq)]
pub struct Shadows {
    /// The north-west block.
    pub origin: IVec2,
    pub step: i32,
    pub side: usize,
    /// How high the shadow stands where it enters each column, row by row. Empty if nothing casts one.
    pub heights: Vec<f32>,
}

impl Shadows {
    pub fn new(origin: IVec2, step: i32, side: usize) -> Self {
        Self { origin, step, side, heights: Vec::new() }
    }

    /// `ground` has the height of each column. Shadows come in from outside through `beyond`, finest first.
    pub fn cast(&mut self, ground: &[i16], atmosphere: &Atmosphere, beyond: &[&Self]) {
        if atmosphere.lean == 0.0 {
            return self.heights.clear();
        }
        self.heights.resize(ground.len(), 0.0);
        let (drop, from_east) = (atmosphere.shadow_slope * self.step as f32, atmosphere.lean > 0.0);
        let rows = self.heights.chunks_exact_mut(self.side).zip(ground.chunks_exact(self.side));
        for (z, (row, ground)) in rows.enumerate() {
            let edge = self.origin + IVec2::new(i32::from(from_east) * (self.side as i32 - 1), z as i32) * self.step;
            let mut shadow = beyond.iter().find_map(|outer| outer.at(edge)).unwrap_or(NO_GROUND.into());
            let pass = |(entering, ground): (&mut f32, &i16)| {
                *entering = shadow;
                let (fallen, own) = (shadow - drop, f32::from(*ground));
                shadow = if fallen > own { fallen } else { own };
            };
            let columns = row.iter_mut().zip(ground);
            if from_east { columns.rev().for_each(pass) } else { columns.for_each(pass) }
        }
    }

    fn at(&self, block: IVec2) -> Option<f32> {
        let [x, z] = (block - self.origin).div_euclid(IVec2::splat(self.step)).to_array().map(|at| at as usize);
        (x < self.side && z < self.side).then(|| self.heights.get(z * self.side + x).copied())?
    }
}

/// The shadows on the meshed chunks.
#[derive(Default)]
pub struct NearShadows {
    pub shadows: Shadows,
    /// Changes whenever they do.
    pub epoch: u64,
    /// A digest of what they were cast from.
    sources: u64,
}

impl NearShadows {
    pub fn update(&mut self, chunks: &[(ChunkPos, Arc<ChunkMesh>)], atmosphere: &Atmosphere, far: Option<&Far>) {
        let chunks = if atmosphere.lean == 0.0 { &[] } else { chunks };
        // A sum, because their order changes with every step that the viewer takes.
        let ground = chunks
            .iter()
            .map(|(pos, chunk)| FxBuildHasher.hash_one((pos, chunk.heights_digest)))
            .fold(0, u64::wrapping_add);
        let light = [atmosphere.lean, atmosphere.shadow_slope].map(f32::to_bits);
        let sources = FxBuildHasher.hash_one((ground, light, far.map(|far| far.relief_epoch)));
        if std::mem::replace(&mut self.sources, sources) == sources {
            return;
        }
        let corners = || chunks.iter().map(|(pos, _)| IVec2::new(pos.x, pos.z) * 16);
        let origin = corners().reduce(IVec2::min).unwrap_or_default();
        let side = corners().map(|corner| (corner - origin).max_element() as usize + 16).max().unwrap_or(1);
        let mut ground = vec![NO_GROUND; side * side];
        for (corner, (_, chunk)) in corners().map(|corner| (corner - origin).as_usizevec2()).zip(chunks) {
            for (z, row) in chunk.heights.chunks_exact(16).enumerate() {
                ground[(corner.y + z) * side + corner.x..][..16].copy_from_slice(row);
            }
        }
        let mut shadows = Shadows::new(origin, 1, side);
        shadows.cast(&ground, atmosphere, &far.map(Far::shadows).unwrap_or_default());
        self.epoch += u64::from(shadows != self.shadows);
        self.shadows = shadows;
    }
}
