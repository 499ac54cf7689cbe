//! Colours as a terminal takes them, and the nearest one that it has.

use clap::ValueEnum;
use glam::Vec3A;
use ratatui::style::Color;

/// How many colours the terminal can show.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum, strum::Display)]
pub enum ColorMode {
    /// Characters alone
    #[value(alias = "off", alias = "never")]
    #[strum(to_string = "none")]
    None,
    /// The basic colours
    #[value(name = "16")]
    #[strum(to_string = "16")]
    Ansi16,
    /// The xterm palette
    #[value(name = "256")]
    #[strum(to_string = "256")]
    Ansi256,
    /// 24-bit colour
    #[value(alias = "24bit")]
    #[strum(to_string = "truecolor")]
    Truecolor,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Ink {
    #[default]
    Default,
    Indexed(u8),
    Rgb([u8; 3]),
}

/// Themes differ, so these are typical values rather than any one terminal's.
const BASIC: [u32; 16] = [
    0x00_0000, 0xc8_2828, 0x14_aa46, 0xcd_b914, 0x1e_5ac8, 0xb4_37b4, 0x14_a5be, 0xd2_d2d2, //
    0x66_6666, 0xf5_5050, 0x3c_dc6e, 0xf5_f550, 0x46_87f0, 0xe1_69e1, 0x46_cde6, 0xff_ffff,
];
const CUBE_LEVELS: [u8; 6] = [0, 95, 135, 175, 215, 255];

static PALETTE: [[u8; 3]; 256] = {
    let mut palette = [[0; 3]; 256];
    let mut index = 0;
    while index < 256 {
        palette[index] = match index {
            0..16 => {
                let [_, r, g, b] = BASIC[index].to_be_bytes();
                [r, g, b]
            }
            16..232 => {
                let n = index - 16;
                [CUBE_LEVELS[n / 36], CUBE_LEVELS[n / 6 % 6], CUBE_LEVELS[n % 6]]
            }
            _ => [8 + 10 * (index - 232) as u8; 3],
        };
        index += 1;
    }
    palette
};

impl Ink {
    #[inline]
    pub fn rgb(self) -> [u8; 3] {
        match self {
            Self::Default => [0; 3],
            Self::Indexed(index) => PALETTE[usize::from(index)],
            Self::Rgb(rgb) => rgb,
        }
    }

    #[inline]
    pub fn vector(self) -> Vec3A {
        Vec3A::from_array(self.rgb().map(f32::from))
    }

    /// Squared distance, summed over the channels.
    #[inline]
    pub fn error(self, other: Self) -> u32 {
        distance(self.rgb(), other.rgb())
    }

    pub fn nearest(rgb: [u8; 3], mode: ColorMode) -> Self {
        match mode {
            ColorMode::Truecolor => Self::Rgb(rgb),
            ColorMode::Ansi256 => Self::Indexed(nearest_of_256(rgb)),
            ColorMode::Ansi16 => Self::Indexed(nearest_among(0..16, rgb)),
            ColorMode::None => Self::Default,
        }
    }

    /// A widget's colour, reduced to what the terminal has.
    #[inline]
    pub fn of(color: Color, mode: ColorMode) -> Self {
        let index = match color {
            Color::Rgb(r, g, b) => return Self::nearest([r, g, b], mode),
            Color::Reset => return Self::Default,
            Color::Indexed(index) => index,
            Color::Black => 0,
            Color::Red => 1,
            Color::Green => 2,
            Color::Yellow => 3,
            Color::Blue => 4,
            Color::Magenta => 5,
            Color::Cyan => 6,
            Color::Gray => 7,
            Color::DarkGray => 8,
            Color::LightRed => 9,
            Color::LightGreen => 10,
            Color::LightYellow => 11,
            Color::LightBlue => 12,
            Color::LightMagenta => 13,
            Color::LightCyan => 14,
            Color::White => 15,
        };
        match mode {
            ColorMode::None => Self::Default,
            ColorMode::Ansi16 if index >= 16 => Self::nearest(PALETTE[usize::from(index)], mode),
            _ => Self::Indexed(index),
        }
    }
}

impl From<Ink> for Color {
    fn from(ink: Ink) -> Self {
        match ink {
            Ink::Default => Self::Reset,
            Ink::Indexed(index) => Self::Indexed(index),
            Ink::Rgb([r, g, b]) => Self::Rgb(r, g, b),
        }
    }
}

#[inline]
fn distance(a: [u8; 3], b: [u8; 3]) -> u32 {
    (0..3).map(|channel| u32::from(a[channel].abs_diff(b[channel])).pow(2)).sum()
}

fn nearest_among(indices: impl IntoIterator<Item = u8>, rgb: [u8; 3]) -> u8 {
    indices.into_iter().min_by_key(|&index| distance(PALETTE[usize::from(index)], rgb)).unwrap_or(0)
}

/// Leaves out the first 16, which themes redefine.
fn nearest_of_256(rgb: [u8; 3]) -> u8 {
    let [r, g, b] = rgb.map(|value| if value < 48 { 0 } else { (value.max(75) - 35) / 40 });
    let mean = rgb.into_iter().map(u16::from).sum::<u16>() / 3;
    let grey = (mean.saturating_sub(3) / 10).min(23) as u8;
    nearest_among([16 + 36 * r + 6 * g + b, 232 + grey], rgb)
}

#[cfg(test)]
mod tests {
    use itertools::iproduct;

    use super::*;

    #[test]
    fn the_shortcut_finds_the_nearest_palette_entry() {
        for (r, g, b) in iproduct!((0..=255).step_by(17), (0..=255).step_by(15), (0..=255).step_by(23)) {
            let error = |index: u8| distance(PALETTE[usize::from(index)], [r, g, b]);
            assert_eq!(error(nearest_of_256([r, g, b])), error(nearest_among(16..=255, [r, g, b])), "{r} {g} {b}");
        }
    }

    #[test]
    fn widget_colours_are_reduced_to_the_mode() {
        assert_eq!(Ink::of(Color::Rgb(255, 0, 0), ColorMode::Ansi256), Ink::Indexed(196));
        assert_eq!(Ink::of(Color::Indexed(231), ColorMode::Ansi16), Ink::Indexed(15));
        assert_eq!(Ink::of(Color::Red, ColorMode::None), Ink::Default);
    }
}
