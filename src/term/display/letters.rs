//! A picture in plain characters, drawn as a pen would: blank sky, strokes along strong edges, and tone between.

use std::ops::Range;

use glam::{IVec2, UVec2, Vec2};

use super::Drawn;
use crate::picture::{Picture, Rgb};
use crate::term::color::{CellColor, ColorMode};

const RAMP: &[u8] = b" .,:;+=*x#%@";
/// A step in tone, out of 1, from which an edge gets a stroke.
const EDGE: f32 = 0.22;
/// Blue that is darker than the day sky and lighter than the night's.
const WATER: Range<u8> = 100..205;
/// A colour is kept along a row within this squared error, since changing it costs as much as ten characters.
const SAME_HUE: u32 = 4000;
/// The brightest tone that a dark picture is stretched from, so that night and caves stay readable.
const LEAST_WHITE: usize = 64;

pub struct Letters {
    size: UVec2,
    /// Each pixel's share of ink, from 0 to 1.
    tones: Vec<f32>,
    /// The colour of the last character drawn.
    ink: CellColor,
}

impl Letters {
    pub fn new(picture: &Picture) -> Self {
        let tones: Vec<u8> = picture.pixels().iter().map(|&pixel| tone(pixel)).collect();
        let mut sorted = tones.clone();
        let white = if sorted.is_empty() { 0 } else { *sorted.select_nth_unstable(tones.len() * 49 / 50).1 };
        // In steps, so that the whole picture does not change with every small move.
        let white = usize::from(white).next_multiple_of(16).max(LEAST_WHITE) as f32;
        Self {
            size: picture.size(),
            tones: tones.into_iter().map(|tone| (f32::from(tone) / white).min(1.0)).collect(),
            ink: CellColor::DEFAULT,
        }
    }

    fn tone(&self, at: IVec2) -> f32 {
        let at = at.max(IVec2::ZERO).as_uvec2().min(self.size - 1);
        self.tones[at.y as usize * self.size.x as usize + at.x as usize]
    }

    /// Cells are drawn in reading order.
    pub fn draw(&mut self, [top, bottom]: [Rgb; 2], cell: UVec2, mode: ColorMode) -> Drawn {
        let (at, color) = (cell.as_ivec2() * IVec2::new(1, 2), top.mix(bottom, 0.5));
        let level = (self.column(at) * (RAMP.len() - 1) as f32 + 0.5) as usize;
        let is_ripple = level == 0 && WATER.contains(&color.b) && (cell.x + 2 * cell.y) % 4 < 2;
        let glyph = self.stroke(at).unwrap_or(if is_ripple { b'~' } else { RAMP[level] });
        let hue = hue(color);
        if cell.x == 0 || (glyph != b' ' && self.ink.error(CellColor::from_rgb(hue)) > SAME_HUE) {
            self.ink = CellColor::nearest(hue, mode.min(ColorMode::Ansi256));
        }
        Drawn { glyph: glyph.into(), fg: self.ink, bg: CellColor::DEFAULT }
    }

    /// The tone of the cell whose upper pixel is `at`.
    fn column(&self, at: IVec2) -> f32 {
        self.tone(at).midpoint(self.tone(at + IVec2::Y))
    }

    /// The line that follows an edge through the cell, if the cell is on the edge's inked side.
    fn stroke(&self, at: IVec2) -> Option<u8> {
        let [left, here, right, above, below] =
            [(-1, 0), (0, 0), (1, 0), (0, -2), (0, 2)].map(|step| self.column(at + IVec2::from(step)));
        let slope = Vec2::new(right - left, (below - above) * 0.6);
        let (steepness, faintest) = (slope.abs(), left.min(right).min(above).min(below));
        let is_low = self.tone(at + IVec2::Y) > self.tone(at) + EDGE / 2.0;
        (slope.length() > EDGE && here > faintest + EDGE / 2.0).then_some(match () {
            () if steepness.y > 2.0 * steepness.x && is_low => b'_',
            () if steepness.y > 2.0 * steepness.x => b'-',
            () if steepness.x > 2.0 * steepness.y => b'|',
            () if slope.x * slope.y > 0.0 => b'/',
            () => b'\\',
        })
    }
}

/// Brightness, less what is blue: sky, haze and water are left nearly blank, and the land stands out against them.
fn tone(color: Rgb) -> u8 {
    let blueness = i32::from(color.b) - i32::from(color.r.midpoint(color.g));
    let share = 1.0 - (blueness as f32 / f32::from(color.b.max(1)) * 5.0).clamp(0.0, 1.0);
    (f32::from(color.luma()) * share) as u8
}

/// The character carries the brightness, so its colour is raised.
fn hue(color: Rgb) -> [u8; 3] {
    let color = color.to_vec3();
    let raised = color / color.max_element().max(0.02) * (0.6 + 0.4 * color.max_element());
    Rgb::from_vec3(raised).to_array()
}
