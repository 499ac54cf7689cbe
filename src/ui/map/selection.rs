//! The selection's outline on the map.

use glam::{DVec2, Vec3Swizzles};
use ratatui::buffer::Buffer;

use super::frame::Frame;
use crate::geom::BlockBox;
use crate::ui::theme;

/// Draws a line through the outermost screen cells that show any of `area`.
pub fn outline(area: BlockBox, frame: Frame, buffer: &mut Buffer) {
    let (min, max) = (area.aabb().min.xz(), area.aabb().max.xz());
    for at in frame.area.positions() {
        let near = frame.point_at(at) - frame.cell() * DVec2::new(0.5, 0.25);
        let far = near + frame.cell();
        if near.cmpge(max).any() || far.cmple(min).any() {
            continue;
        }
        let sign = match [near.x <= min.x, far.x >= max.x, near.y <= min.y, far.y >= max.y] {
            [true, true, true, true] => "□",
            [true, false, true, false] => "┌",
            [false, true, true, false] => "┐",
            [true, false, false, true] => "└",
            [false, true, false, true] => "┘",
            [false, false, false, false] => continue,
            [true, true, ..] | [.., false, false] => "│",
            _ => "─",
        };
        buffer[at].set_symbol(sign).set_style(theme::TEXT.patch(theme::PLACE));
    }
}
