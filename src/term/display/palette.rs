//! A picture's colours in a palette of 256 or 16.

use glam::UVec2;

use crate::picture::Rgb;
use crate::term::ink::{ColorMode, Ink};

#[inline]
pub fn ink(color: Rgb, _place: UVec2, mode: ColorMode) -> Ink {
    Ink::nearest(color.to_array(), mode)
}
