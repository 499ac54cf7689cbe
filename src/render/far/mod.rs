//! Terrain beyond the meshed chunks, drawn from column summaries into a panorama round the eye.
//!
//! Each column of the panorama is one bearing, and is drawn by walking a height field outwards along it. The cost follows
//! the number of bearings and the logarithm of the distance, a height field has no cracks, and turning draws only the
//! bearings that come into view.

mod march;
mod relief;
#[cfg(test)]
mod tests;

use std::f32::consts::{PI, TAU};

use glam::{DVec3, Vec2, Vec3Swizzles};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use self::march::March;
pub use self::relief::Coloring;
use self::relief::Relief;
use super::Scene;
use super::atmosphere::Atmosphere;
use super::camera::View;
use super::shadows::Shadows;
use crate::geom::ChunkPos;
use crate::survey::Survey;

/// Bearings to a pixel, and rows to a pixel at the horizon.
const BEARING_DETAIL: f32 = 1.5;
const ROW_DETAIL: f32 = 2.0;
/// A larger picture than this calls for stretches the panorama.
const MAX_DETAIL: f32 = 1400.0;
/// The focal length from which the air under a far tree is a few pixels high.
const GAPS_FROM: f32 = 200.0;

/// A texel's red, green and blue are terrain's share of the colour, and its fourth byte says how much sky that replaces.
#[derive(Default)]
pub struct Panorama {
    pub bearings: usize,
    /// Row `r` shows the slope `s` for which `s / (1 + |s|)` is `2r / rows - 1`.
    pub rows: usize,
    /// Bearing by bearing, from east through south, each from the bottom up.
    pub texels: Vec<u32>,
    /// No terrain shows above this, from -1 to 1.
    pub skyline: f32,
    /// For each bearing, the epoch that it was drawn in and how many rows that filled.
    drawn: Vec<(u64, usize)>,
}

/// All that the panorama depends on, other than the relief.
#[derive(PartialEq)]
struct Standpoint {
    eye: DVec3,
    atmosphere: Atmosphere,
    distance: f32,
    floor: f32,
    /// Whether canopies and bridges have air under them, which only a large picture could show.
    has_gaps: bool,
    meshed: FxHashSet<ChunkPos>,
}

#[derive(Default)]
pub struct Far {
    relief: Relief,
    standpoint: Option<Standpoint>,
    /// Changes whenever the shadows do.
    pub relief_epoch: u64,
    /// Changes whenever the panorama would.
    pub epoch: u64,
    pub panorama: Panorama,
}

pub struct Request<'a> {
    pub scene: &'a Scene<'a>,
    pub survey: &'a Survey,
    pub view: &'a View,
    /// The view's, or less for less detail.
    pub focal: f32,
    pub atmosphere: &'a Atmosphere,
    pub distance: f32,
    pub coloring: Coloring,
    pub wait: bool,
}

impl Far {
    /// Draws what the view needs of the panorama, starting where the `meshed` chunks end.
    pub fn update(&mut self, request: &Request, meshed: FxHashSet<ChunkPos>) {
        let view = request.view;
        // Far terrain does not show a step this small, so walking draws it again only every other frame or so.
        let grain = f64::from(24.0 / request.focal).min(0.5);
        let standpoint = Standpoint {
            eye: (view.eye / grain).round() * grain,
            atmosphere: *request.atmosphere,
            distance: request.distance,
            floor: (request.scene.dimension.sections.start * 16) as f32,
            has_gaps: request.focal >= GAPS_FROM,
            meshed,
        };
        let is_changed = self.relief.update(request) | self.panorama.fit(request.focal);
        self.relief_epoch += u64::from(is_changed);
        self.epoch += u64::from(is_changed || self.standpoint.as_ref() != Some(&standpoint));
        let march = March::new(&self.relief, self.standpoint.insert(standpoint));
        self.panorama.draw(view, self.epoch, &march);
    }

    pub fn is_complete(&self) -> bool {
        self.relief.is_complete
    }

    /// Finest first.
    pub fn shadows(&self) -> Vec<&Shadows> {
        self.relief.levels.iter().map(|level| &level.shadows).collect()
    }
}

impl Panorama {
    /// Says whether its size changed.
    fn fit(&mut self, focal: f32) -> bool {
        let bearings = (TAU * (focal * BEARING_DETAIL).min(MAX_DETAIL)) as usize + 1;
        let rows = 2 * (focal * ROW_DETAIL).min(MAX_DETAIL) as usize + 2;
        let is_changed = (bearings, rows) != (self.bearings, self.rows);
        if is_changed {
            *self =
                Self { bearings, rows, texels: vec![0; bearings * rows], skyline: 1.0, drawn: vec![(0, 0); bearings] };
        }
        is_changed
    }

    fn draw(&mut self, view: &View, epoch: u64, march: &March) {
        let (forward, width) = (view.forward(), TAU / self.bearings as f32);
        // The picture's corners reach furthest round, and all the way once it holds the point overhead or underfoot.
        let ahead = forward.xz().length() - view.spread.y * forward.y.abs();
        let reach = if ahead > 0.0 { view.spread.x.atan2(ahead) + 2.0 * width } else { PI };
        let middle = forward.xz().to_angle();
        let bearing = |index: usize| (index as f32 + 0.5) * width;
        let is_seen = |index| {
            let apart = (bearing(index) - middle).abs();
            apart.min((TAU - apart).abs()) <= reach
        };
        let columns = self.texels.chunks_exact_mut(self.rows).zip(&mut self.drawn).enumerate();
        let stale: Vec<_> = columns.filter(|(index, (_, drawn))| drawn.0 != epoch && is_seen(*index)).collect();
        stale.into_par_iter().with_min_len(48).for_each(|(index, (column, drawn))| {
            let filled = march.draw(Vec2::from_angle(bearing(index)), column);
            column[filled..drawn.1.max(filled)].fill(0);
            *drawn = (epoch, filled);
        });
        let highest = self.drawn.iter().filter(|drawn| drawn.0 == epoch).map(|drawn| drawn.1).max();
        self.skyline = 2.0 * highest.unwrap_or(0) as f32 / self.rows as f32 - 1.0;
    }
}
