//! Shadows of a height field.
//!
//! The sun runs from east to west, so a shadow stays in its own row of columns, and one sweep along a row finds them all.

use glam::IVec2;

use super::atmosphere::Atmosphere;
use super::mesh::NO_GROUND;

/// A square of columns, each `step` blocks wide.
#[derive(Default)]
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
