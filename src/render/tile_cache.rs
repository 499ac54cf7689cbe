//! The tiles of a viewer's last picture, of which only those that would change are painted again.

use std::hash::BuildHasher;

use fearless_simd::Level;
use glam::UVec2;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use super::paint::{Frame, Tally, Tile};
use crate::picture::{Picture, Rgb};

/// Waking another core costs more than it saves on fewer pixels than this.
const PIXELS_TO_A_CORE: u32 = 12_000;

/// A picture as rectangular tiles, each with a digest of what it shows.
#[derive(Default)]
pub struct TileCache {
    size: UVec2,
    tiles: Vec<Painted>,
}

struct Painted {
    tile: Tile,
    /// Empty until it is first painted.
    pixels: Vec<Rgb>,
    tally: Tally,
    /// Of the meshes that it shows; `None` if it must be painted again whatever they are.
    digest: Option<u64>,
}

impl TileCache {
    /// Something other than the meshes has changed.
    pub fn invalidate(&mut self) {
        self.tiles.iter_mut().for_each(|painted| painted.digest = None);
    }

    /// Says whether any pixel changed.
    pub fn paint(&mut self, frame: &Frame, level: Level) -> bool {
        if self.size != frame.view.size {
            let blank = |tile| Painted { tile, pixels: Vec::new(), tally: Tally::default(), digest: None };
            *self = Self { size: frame.view.size, tiles: Tile::covering(frame.view.size).map(blank).collect() };
        }
        let stale: Vec<_> =
            self.tiles.iter_mut().filter_map(|painted| painted.note(frame).then_some(painted)).collect();
        let tile_pixels = stale.first().map_or(1, |painted| painted.tile.size.element_product());
        let jobs = stale.into_par_iter().with_min_len(PIXELS_TO_A_CORE.div_ceil(tile_pixels) as usize);
        jobs.map(|painted| painted.paint(frame, level)).reduce(|| false, |a, b| a | b)
    }

    pub fn copy_to(&self, picture: &mut Picture) {
        for Painted { tile, pixels, .. } in &self.tiles {
            let rows = picture.pixels_mut().chunks_exact_mut(self.size.x as usize).skip(tile.corner.y as usize);
            for (row, own) in rows.zip(pixels.chunks_exact(tile.size.x as usize)) {
                row[tile.corner.x as usize..][..own.len()].copy_from_slice(own);
            }
        }
    }

    pub fn legend(&self) -> Vec<Rgb> {
        Tally::legend(self.tiles.iter().map(|painted| &painted.tally))
    }
}

impl Painted {
    /// Notes which meshes it is to show, and says whether they are new.
    fn note(&mut self, frame: &Frame) -> bool {
        let shown = frame.placed.iter().filter(|placed| self.tile.may_show(placed));
        let digest =
            shown.fold(0, |digest, placed| FxBuildHasher.hash_one((digest, placed.mesh.digest, placed.origin)));
        self.digest.replace(digest) != Some(digest)
    }

    /// Says whether any pixel changed.
    fn paint(&mut self, frame: &Frame, level: Level) -> bool {
        let mut pixels = vec![Rgb::BLACK; self.tile.size.element_product() as usize];
        self.tally = frame.paint(level, self.tile, &mut pixels);
        std::mem::replace(&mut self.pixels, pixels) != self.pixels
    }
}
