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
    /// The Linux console's: 16 colours for characters, and the darker 8 behind them
    #[strum(to_string = "linux")]
    Linux,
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

/// A colour as it looks, in the low three bytes, and how it is asked for, in the top one. Comparing and measuring
/// colours is most of a frame's encoding, and this way neither branches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CellColor(u32);

/// How a colour is asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Code {
    Default,
    Indexed(u8),
    Rgb([u8; 3]),
}

/// Top bytes of a [`CellColor`]. The basic colours follow, each with its own.
const RGB_TAG: u8 = 1;
const EXTENDED_TAG: u8 = 2;
const BASIC_TAG: u8 = 3;

/// Themes differ, so these are typical values rather than any one terminal's.
const BASIC: [u32; 16] = [
    0x00_0000, 0xc8_2828, 0x32_af28, 0xcd_aa14, 0x1e_5ac8, 0xb4_37b4, 0x14_a5be, 0xdc_dcdc, //
    0x66_6666, 0xf5_5050, 0x5a_e150, 0xf5_f550, 0x46_87f0, 0xe1_69e1, 0x46_cde6, 0xff_ffff,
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

impl CellColor {
    pub const DEFAULT: Self = Self(0);

    #[inline]
    fn tagged([r, g, b]: [u8; 3], tag: u8) -> Self {
        Self(u32::from_le_bytes([r, g, b, tag]))
    }

    #[inline]
    pub fn from_rgb(rgb: [u8; 3]) -> Self {
        Self::tagged(rgb, RGB_TAG)
    }

    #[inline]
    pub fn indexed(index: u8) -> Self {
        Self::tagged(PALETTE[usize::from(index)], if index < 16 { BASIC_TAG + index } else { EXTENDED_TAG })
    }

    #[inline]
    pub fn code(self) -> Code {
        match (self.0 >> 24) as u8 {
            RGB_TAG => Code::Rgb(self.rgb()),
            EXTENDED_TAG => Code::Indexed(nearest_of_256(self.rgb())),
            tag => tag.checked_sub(BASIC_TAG).map_or(Code::Default, Code::Indexed),
        }
    }

    #[inline]
    pub fn rgb(self) -> [u8; 3] {
        let [r, g, b, _] = self.0.to_le_bytes();
        [r, g, b]
    }

    /// The dark colour that a bright basic colour is the bold form of. Any other colour has none.
    pub fn without_bold(self) -> Option<Self> {
        match self.code() {
            Code::Indexed(index @ 8..16) => Some(Self::indexed(index - 8)),
            _ => None,
        }
    }

    /// Whether no channel differs by more than `levels`.
    #[inline]
    pub fn is_near(self, other: Self, levels: u8) -> bool {
        // Each channel gets 16 bits, whose top one stays set unless the subtraction goes below zero.
        const ONES: u64 = 0x0001_0001_0001;
        let spread = |ink: Self| u64::from(ink.0 & 0x00ff_00ff) | u64::from(ink.0 & 0xff00) << 24;
        let (a, b, slack) = (spread(self), spread(other), ONES * (0x8000 + u64::from(levels)));
        (slack + a - b) & (slack + b - a) & ONES << 15 == ONES << 15
    }

    /// Halfway to `other` if both are 24-bit colours, or else this colour.
    #[inline]
    pub fn towards(self, other: Self) -> Self {
        let halfway = (self.0 & other.0) + ((self.0 ^ other.0) >> 1 & 0x007f_7f7f);
        if [self, other].map(|ink| (ink.0 >> 24) as u8) == [RGB_TAG; 2] { Self(halfway) } else { self }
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

    #[inline]
    pub fn nearest(rgb: [u8; 3], mode: ColorMode) -> Self {
        match mode {
            ColorMode::Truecolor => Self::from_rgb(rgb),
            ColorMode::Ansi256 => Self::indexed(nearest_of_256(rgb)),
            ColorMode::Linux | ColorMode::Ansi16 => Self::indexed(nearest_among(0..16, rgb)),
            ColorMode::None => Self::DEFAULT,
        }
    }

    /// A widget's colour, reduced to what the terminal has.
    #[inline]
    pub fn of(color: Color, mode: ColorMode) -> Self {
        let index = match color {
            Color::Rgb(r, g, b) => return Self::nearest([r, g, b], mode),
            Color::Reset => return Self::DEFAULT,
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
            ColorMode::None => Self::DEFAULT,
            ColorMode::Linux | ColorMode::Ansi16 if index >= 16 => Self::nearest(PALETTE[usize::from(index)], mode),
            _ => Self::indexed(index),
        }
    }
}

impl From<CellColor> for Color {
    #[inline]
    fn from(ink: CellColor) -> Self {
        match ink.code() {
            Code::Default => Self::Reset,
            Code::Indexed(index) => Self::Indexed(index),
            Code::Rgb([r, g, b]) => Self::Rgb(r, g, b),
        }
    }
}

#[inline]
fn distance(a: [u8; 3], b: [u8; 3]) -> u32 {
    let square = |channel: usize| (i32::from(a[channel]) - i32::from(b[channel])).pow(2);
    (square(0) + square(1) + square(2)) as u32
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
    fn nearness_is_by_the_furthest_channel() {
        let values = [0, 5, 6, 7, 249, 255];
        for (a, b, channel) in iproduct!(values, values, 0..3) {
            let ink =
                |value| CellColor::from_rgb(std::array::from_fn(|index| if index == channel { value } else { 255 }));
            assert_eq!(ink(a).is_near(ink(b), 6), a.abs_diff(b) <= 6, "{a} {b} {channel}");
        }
    }

    #[test]
    fn every_index_survives_being_a_cell_colour() {
        assert!((0..=255).all(|index| CellColor::indexed(index).code() == Code::Indexed(index)));
    }

    #[test]
    fn widget_colours_are_reduced_to_the_mode() {
        assert_eq!(CellColor::of(Color::Rgb(255, 0, 0), ColorMode::Ansi256), CellColor::indexed(196));
        assert_eq!(CellColor::of(Color::Indexed(231), ColorMode::Ansi16), CellColor::indexed(15));
        assert_eq!(CellColor::of(Color::Red, ColorMode::None), CellColor::DEFAULT);
    }
}
