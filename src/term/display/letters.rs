//! A picture in plain characters.

use glam::UVec2;

use super::Drawn;
use crate::picture::Rgb;
use crate::term::ink::{ColorMode, Ink};

const RAMP: &[u8] = b" .:-=+*#%@";

pub fn draw([top, bottom]: [Rgb; 2], _at: UVec2, mode: ColorMode) -> Drawn {
    let color = top.mix(bottom, 0.5);
    let glyph = RAMP[usize::from(color.luma()) * RAMP.len() / 256].into();
    Drawn { glyph, fg: Ink::nearest(color.to_array(), mode.min(ColorMode::Ansi256)), bg: Ink::DEFAULT }
}
