//! The rasterizer: meshes in, pixels out, a tile at a time.
//!
//! Every pixel has four samples. A first pass finds which face each shows, and a second shades only those, so hidden
//! faces cost no texture, light or haze.

/// Compiles `body` for the instruction set of `carrier`, which is a token or anything that holds one.
///
/// Any function of more than a few operations must use this and not `#[inline(always)]`. The compiler then simplifies
/// each by itself before it joins them, which takes seconds where one tree of forced inlining takes minutes.
macro_rules! vectorized {
    ($carrier:expr, $body:expr) => {
        fearless_simd::ExtractToken::token(&$carrier).vectorize(
            #[inline(always)]
            || $body,
        )
    };
}

mod canvas;
mod lanes;
mod overlay;
mod place;
mod project;
mod raster;
mod rays;
mod shade;
mod sky;
#[cfg(test)]
mod tests;
mod texture;

use std::cell::RefCell;

use fearless_simd::{Level, dispatch};
use glam::{UVec2, Vec2, Vec3};

use self::canvas::Canvas;
pub use self::overlay::Tally;
pub use self::place::Placed;
use self::raster::Raster;
pub use self::sky::cloud_offset;
use super::Overlay;
use super::atmosphere::{Atmosphere, Number};
use super::camera::View;
use super::far::Panorama;
use super::mesh::{FACE_BITS, Face};
use super::shadows::Shadows;
use crate::block::Registry;
use crate::picture::Rgb;

/// A sample's id has room to number this many meshes.
pub const MAX_MESHES: usize = 1 << (u32::BITS - FACE_BITS);
/// Tiles are upright, so that each has its share of sky and ground, and small enough to stay in a core's cache.
const MAX_TILE: UVec2 = UVec2::new(64, 128);

thread_local! {
    static CANVAS: RefCell<Canvas> = RefCell::default();
}

/// All that the tiles of one picture share.
pub struct Frame<'a> {
    pub view: &'a View,
    /// Nearest first.
    pub placed: &'a [Placed<'a>],
    pub texels: &'a [u32],
    pub registry: &'a Registry,
    pub overlay: Overlay<'a>,
    pub atmosphere: &'a Atmosphere,
    pub panorama: Option<&'a Panorama>,
    pub shadows: &'a Shadows,
    pub eye_in_shadows: Vec3,
    pub cloud_offset: Vec2,
    /// From 0, for an eye deep in a cave, to 1: how far haze and the horizon have the sky's colour.
    pub openness: f32,
}

/// A part of the picture, in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tile {
    pub corner: UVec2,
    pub size: UVec2,
}

impl Tile {
    /// Covers a picture with tiles of about one size.
    pub fn covering(picture: UVec2) -> impl Iterator<Item = Self> {
        let count = ((picture + MAX_TILE - 1) / MAX_TILE).max(UVec2::ONE);
        let size = (picture + count * 2 - 1) / (count * 2) * 2;
        itertools::iproduct!(0..count.y, 0..count.x)
            .map(move |(y, x)| UVec2::new(x, y) * size)
            .filter(move |corner| corner.cmplt(picture).all())
            .map(move |corner| Self { corner, size: size.min(picture - corner) })
    }

    pub fn may_show(self, placed: &Placed) -> bool {
        placed.footprint.overlaps(self.corner.as_vec2(), (self.corner + self.size).as_vec2())
    }
}

impl Frame<'_> {
    /// Fills `pixels`, which are the tile's own, row by row.
    pub fn paint(&self, level: Level, tile: Tile, pixels: &mut [Rgb]) -> Tally {
        CANVAS.with_borrow_mut(|canvas| {
            let mut tally = Tally::default();
            self.rasterize(level, tile, canvas);
            dispatch!(level, simd => shade::shade(simd, self, tile, canvas, pixels, &mut tally));
            tally
        })
    }

    fn rasterize(&self, level: Level, tile: Tile, canvas: &mut Canvas) {
        canvas.clear(tile.size);
        dispatch!(level, simd => Raster::new(simd, self, tile, canvas).draw());
    }

    #[inline(always)]
    fn face(&self, id: u32) -> &Face {
        &self.placed[(id >> FACE_BITS) as usize].mesh.faces[(id & ((1 << FACE_BITS) - 1)) as usize]
    }
}

/// What an overlay leaves of a colour that it does not paint, given the sum of its channels.
#[inline(always)]
pub fn grey<T: Number>(sum: T) -> T {
    sum * 0.13 + 0.22
}
