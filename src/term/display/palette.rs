//! A picture's colours in a palette of 256 or 16.
//!
//! The nearest entry alone bands the sky and turns shaded grass grey. So a colour is matched by hue before
//! brightness, and a cell without a clear edge mixes two entries with a shade glyph. Unlike dithering, that needs no
//! neighbours: it does not crawl as the camera moves, and its grain is finer than a pixel.

use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicU32, Ordering};

use glam::Vec3A;
use itertools::Itertools;

use crate::picture::Rgb;
use crate::term::cell::PixelCell;
use crate::term::color::CellColor;
use crate::term::mask::Mask;

/// Matches are worked out for this many bits of each channel.
const BITS: u32 = 6;
/// A mix is one of the few nearest entries, and one of a wider choice.
const NEAREST: usize = 4;
const PARTNERS: usize = 32;
const SHADES: [Mask; 4] = [Mask::EMPTY, Mask::LIGHT, Mask::MEDIUM, Mask::DARK];

pub struct Palette {
    entries: RangeInclusive<u8>,
    /// The last entry that can be a background.
    last_background: u8,
    /// How an entry looks, with channels from 0 to 255.
    look: fn(u8) -> Vec3A,
    /// How much the grain of a mix counts against it.
    grain: f32,
    /// Applied to the picture's colours first: few colours read better brighter and bolder.
    gamma: f32,
    saturation: f32,
    /// How much hue counts beside brightness.
    chroma: f32,
    /// The squared difference between a cell's two colours from which they are shown apart.
    edge: f32,
    /// For each colour met so far: its nearest entry, the two entries of its mix, and one more than its shade.
    matches: &'static Matches,
}

type Matches = [AtomicU32; 1 << (3 * BITS)];

// Statics of their own, which being all zeros take no room in the program.
static EXTENDED_MATCHES: Matches = [const { AtomicU32::new(0) }; _];
static BASIC_MATCHES: Matches = [const { AtomicU32::new(0) }; _];
static CONSOLE_MATCHES: Matches = [const { AtomicU32::new(0) }; _];

pub static EXTENDED: Palette = Palette {
    entries: 16..=255,
    last_background: 255,
    look: usual_look,
    grain: 0.1,
    gamma: 0.9,
    saturation: 1.2,
    chroma: 1.0,
    edge: 0.02,
    matches: &EXTENDED_MATCHES,
};
pub static BASIC: Palette = Palette {
    entries: 0..=15,
    last_background: 15,
    look: usual_look,
    grain: 0.03,
    gamma: 0.85,
    saturation: 1.55,
    chroma: 0.7,
    edge: 0.25,
    matches: &BASIC_MATCHES,
};
pub static CONSOLE: Palette =
    Palette { entries: 0..=15, last_background: 7, look: vga_look, matches: &CONSOLE_MATCHES, ..BASIC };

fn usual_look(index: u8) -> Vec3A {
    CellColor::indexed(index).vector()
}

/// An index has a bit each for red, green, blue and bright. Dark yellow is brown.
fn vga_look(index: u8) -> Vec3A {
    let bit = |bit: u8| f32::from(index >> bit & 1);
    let green = if index == 3 { 0.5 } else { bit(1) };
    Vec3A::new(bit(0), green, bit(2)) * 170.0 + bit(3) * 85.0
}

impl Palette {
    pub fn patch(&self, mask: Mask, inside: Rgb, outside: Rgb) -> PixelCell {
        if inside.to_vec3().distance_squared(outside.to_vec3()) > self.edge
            && let (fg, bg) = (self.matched(inside)[0], self.matched(outside)[0])
            && fg != bg
            && fg.min(bg) <= self.last_background
        {
            let cell = PixelCell { mask, fg: CellColor::indexed(fg), bg: CellColor::indexed(bg) };
            return if bg > self.last_background { cell.inverted() } else { cell };
        }
        let [_, fg, bg, shade] = self.matched(outside.mix(inside, mask.area() as f32 / Mask::AREA as f32));
        let is_background = bg <= self.last_background;
        let (fg, bg) = (CellColor::indexed(fg), CellColor::indexed(bg));
        if !is_background {
            PixelCell { mask: Mask::FULL, fg, bg: CellColor::indexed(0) }
        } else if shade == 1 {
            PixelCell { mask: Mask::TOP, fg: bg, bg }
        } else {
            PixelCell { mask: SHADES[usize::from(shade - 1)], fg, bg }
        }
    }

    fn matched(&self, color: Rgb) -> [u8; 4] {
        let levels = color.to_array().map(|value| value >> (8 - BITS));
        let slot = &self.matches[levels.iter().fold(0, |key, &level| key << BITS | usize::from(level))];
        if slot.load(Ordering::Relaxed) == 0 {
            let color = Vec3A::from_array(levels.map(f32::from)) / ((1 << BITS) - 1) as f32;
            slot.store(u32::from_le_bytes(self.search(color)), Ordering::Relaxed);
        }
        slot.load(Ordering::Relaxed).to_le_bytes()
    }

    fn search(&self, color: Vec3A) -> [u8; 4] {
        let wanted = self.seen(color.powf(self.gamma)) * Vec3A::new(1.0, self.saturation, self.saturation);
        let entries = self.entries.clone().map(|index| (index, self.seen((self.look)(index) / 255.0)));
        let entries =
            entries.k_smallest_by_key(PARTNERS, |(_, entry)| entry.distance_squared(wanted).to_bits()).collect_vec();
        let nearest = entries[0].0;
        let mut best = (entries[0].1.distance_squared(wanted), [nearest, nearest, nearest, 1]);
        for (a, b) in entries[..NEAREST].iter().cartesian_product(&entries) {
            // The darker entry is the background, which also shows between the lines of some fonts.
            let (dark, light) = if a.1.x < b.1.x { (a, b) } else { (b, a) };
            let (dark, light) = if dark.0 > self.last_background { (light, dark) } else { (dark, light) };
            for quarters in (1..4_u8).filter(|_| dark.0 <= self.last_background) {
                let share = f32::from(quarters) / 4.0;
                let grain = self.grain * share * (1.0 - share) * dark.1.distance_squared(light.1);
                let cost = dark.1.lerp(light.1, share).distance_squared(wanted) + grain;
                if cost < best.0 {
                    best = (cost, [nearest, light.0, dark.0, quarters + 1]);
                }
            }
        }
        best.1
    }

    /// Brightness, red against green, and blue against yellow, scaled by how much a change in each shows.
    fn seen(&self, color: Vec3A) -> Vec3A {
        let luma = color.dot(Vec3A::new(0.3, 0.59, 0.11));
        Vec3A::new(luma, (color.x - color.y) * self.chroma, (color.z - color.x.midpoint(color.y)) * self.chroma * 0.7)
    }
}
