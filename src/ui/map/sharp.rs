//! The map and the minimap in the terminal's own pixels.

use std::time::Duration;

use glam::DVec2;

use super::Frame;
use crate::render::map::{Chart, Style, Viewport};
use crate::survey::Survey;
use crate::term::Graphics;

/// The least time between two sharp pictures of the same ground.
pub const INTERVAL: Duration = Duration::from_millis(600);

/// The ground that `frame` shows, with a value for every pixel or two.
pub fn gather(frame: Frame, graphics: Graphics, style: Style, survey: &Survey) -> (Chart, Viewport) {
    let pixel: DVec2 = frame.cell() / graphics.cell.as_dvec2();
    let viewport = Viewport { corner: frame.corner(), pixel, size: graphics.pixel_size(frame.area) };
    let scale = (pixel.max_element().round().max(1.0) as u32).next_power_of_two().cast_signed();
    (Chart::gather(survey, viewport.grid(scale.min(frame.scale())), style), viewport)
}
