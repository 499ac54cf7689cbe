//! How the ground lies on the screen's cells.

use glam::{DVec2, IVec2, Vec3Swizzles};
use ratatui::layout::{Position, Rect};

use crate::geom::{BlockBox, WORLD_LIMIT};
use crate::render::map::Viewport;
use crate::term::Display;
use crate::world::summary::TileKey;

/// Eight cells to a block.
pub const CLOSEST_ZOOM: i32 = -3;

/// Where the map looks and how closely.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    pub centre: DVec2,
    /// A cell is `2^zoom` blocks wide, and twice that high.
    pub zoom: i32,
    pub area: Rect,
}

impl Default for Frame {
    /// Keys can come before the first drawing tells the real area.
    fn default() -> Self {
        Self { centre: DVec2::ZERO, zoom: 0, area: Rect::new(0, 0, 80, 22) }
    }
}

impl Frame {
    /// The closest zoom at which all of `bounds` fits.
    pub fn fitting_zoom(self, bounds: BlockBox) -> i32 {
        let pixels = DVec2::new(self.area.width.into(), 2.0 * f64::from(self.area.height)).max(DVec2::ONE);
        let zoom = (bounds.size().xz().as_dvec2() / pixels).max_element().log2().ceil();
        (zoom as i32).clamp(CLOSEST_ZOOM, TileKey::MAX_LEVEL.into())
    }

    pub fn fit(&mut self, bounds: BlockBox) {
        (self.centre, self.zoom) = (bounds.aabb().center().xz(), self.fitting_zoom(bounds));
    }

    /// Whether a block has a row of its own, which is close enough to show entities.
    pub fn is_close(self) -> bool {
        self.zoom < 0
    }

    /// How many blocks a cell is wide and high.
    pub fn cell(self) -> DVec2 {
        DVec2::new(1.0, 2.0) * f64::from(self.zoom).exp2()
    }

    /// How many blocks one value of the map stands for, each way.
    pub fn scale(self) -> i32 {
        1 << self.zoom.max(0)
    }

    /// The x and z of the top left corner. It moves by whole pixels, so that panning does not shimmer.
    pub fn corner(self) -> DVec2 {
        let pixel = self.cell().x;
        ((self.centre / pixel).floor() - DVec2::new((self.area.width / 2).into(), (self.area.height / 2 * 2).into()))
            * pixel
    }

    pub fn viewport(self, display: Display) -> Viewport {
        Viewport {
            corner: self.corner(),
            pixel: self.cell() / display.cell_size().as_dvec2(),
            size: display.pixel_size(self.area),
        }
    }

    /// The cell, counted from the top left, that shows a point. It may be off the screen.
    pub fn cell_of(self, point: DVec2) -> IVec2 {
        ((point - self.corner()) / self.cell()).floor().as_ivec2()
    }

    pub fn position_of(self, point: DVec2) -> Option<Position> {
        let cell = self.cell_of(point);
        let at = Position::new(
            self.area.x.checked_add(cell.x.try_into().ok()?)?,
            self.area.y.checked_add(cell.y.try_into().ok()?)?,
        );
        self.area.contains(at).then_some(at)
    }

    /// The point in the middle of a cell's upper half.
    pub fn point_at(self, at: Position) -> DVec2 {
        let cell = DVec2::new(at.x.into(), at.y.into()) - DVec2::new(self.area.x.into(), self.area.y.into());
        self.corner() + (cell + DVec2::new(0.5, 0.25)) * self.cell()
    }

    pub fn pan(&mut self, by: DVec2) {
        let limit = DVec2::splat(f64::from(WORLD_LIMIT - 1));
        self.centre = (self.centre + by).clamp(-limit, limit);
    }
}
