//! Smooth light and ambient occlusion at the corners of a face.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use super::face_axes;
use super::volume::{Volume, stride};
use crate::geom::Direction;
use crate::render::appearance::Traits;
use crate::world::Light;

/// How bright each corner is, out of 255.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Corners {
    pub sky: [u8; 4],
    pub block: [u8; 4],
    /// Ambient occlusion and the face's shade.
    pub shade: [u8; 4],
}

/// Brightness by the sum of four light levels. Lamps fall off more gently than daylight, to keep caves readable.
const SKY: [u8; 61] = curve(1.8);
const BLOCK: [u8; 61] = curve(1.0);

/// A rim loses one part in this many of its light.
const RIM_DIVISOR: u8 = 4;

const fn curve(sag: f32) -> [u8; 61] {
    let (mut table, mut sum) = ([0; 61], 0);
    while sum < table.len() {
        let level = sum as f32 / 60.0;
        table[sum] = (255.0 * level / (1.0 + sag * (1.0 - level)) + 0.5) as u8;
        sum += 1;
    }
    table
}

/// From 0 to 1.
pub fn sky_brightness(level: u8) -> f32 {
    f32::from(SKY[4 * usize::from(level)]) / 255.0
}

impl Corners {
    pub fn even(light: Light) -> Self {
        let (sky, block) = (SKY[4 * usize::from(light.sky())], BLOCK[4 * usize::from(light.block())]);
        Self { sky: [sky; 4], block: [block; 4], shade: [255; 4] }
    }

    /// For a face turned in `direction`, lit by the layer of cells through `front`.
    pub(super) fn smooth(volume: &Volume, front: usize, direction: Direction) -> Self {
        let [a, b] = face_axes(direction).1.map(stride);
        // Sky and block light are summed together, each in its own byte.
        let levels = |light: Light| usize::from(light.sky()) << 8 | usize::from(light.block());
        let own = levels(volume.light(front));
        let cell = |step: isize| {
            let index = front.wrapping_add_signed(step);
            let light = if volume.has(index, Traits::LIGHTLESS) { own } else { levels(volume.light(index)) };
            (light, u8::from(volume.has(index, Traits::OPAQUE)))
        };
        let (along_a, along_b) = ([cell(-a), cell(a)], [cell(-b), cell(b)]);
        let mut corners = Self::default();
        for (corner, diagonal) in [-a - b, a - b, b - a, a + b].into_iter().enumerate() {
            let (first, second) = (along_a[corner & 1], along_b[corner >> 1]);
            let third = if first.1 & second.1 == 1 { (own, 1) } else { cell(diagonal) };
            let sum = own + first.0 + second.0 + third.0;
            corners.sky[corner] = SKY[sum >> 8];
            corners.block[corner] = BLOCK[sum & 255];
            corners.shade[corner] = 255 - 64 * (first.1 + second.1 + third.1);
        }
        corners
    }

    /// Darkens the corners of the top of the cell `here` at which the ground falls away.
    ///
    /// From above, a step down shows only its top, and the occlusion at its foot is hidden behind the step before. With
    /// nothing to mark each edge, a slope would look level.
    pub(super) fn with_rim(mut self, volume: &Volume, here: usize) -> Self {
        let [a, b] = face_axes(Direction::Up).1.map(stride);
        let is_open = |step: isize| !volume.has(here.wrapping_add_signed(step), Traits::OPAQUE);
        for (shade, [a, b]) in self.shade.iter_mut().zip([[-a, -b], [a, -b], [-a, b], [a, b]]) {
            if is_open(a) || is_open(b) || is_open(a + b) {
                *shade -= *shade / RIM_DIVISOR;
            }
        }
        self
    }

    pub(super) fn shaded(self, by: f32) -> Self {
        let by = (by * 256.0) as u16;
        Self { shade: self.shade.map(|shade| ((u16::from(shade) * by.min(256)) >> 8) as u8), ..self }
    }

    /// The light at four points of the face.
    pub(super) fn at(self, points: [Vec2; 4]) -> Self {
        let blend = |corners: [u8; 4]| {
            if corners == [corners[0]; 4] {
                return corners;
            }
            let [first, second, third, last] = corners.map(f32::from);
            points.map(|at| {
                let (low, high) = (first + (second - first) * at.x, third + (last - third) * at.x);
                (low + (high - low) * at.y + 0.5) as u8
            })
        };
        Self { sky: blend(self.sky), block: blend(self.block), shade: blend(self.shade) }
    }
}
