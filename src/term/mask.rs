//! The shapes of block glyphs, on one grid of 2 × 6 that holds halves, quadrants and sextants alike.

use std::ops::{BitAnd, Not};

/// The part of a cell that a glyph paints. The lowest bit is the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mask(u32);

const QUADRANTS: [char; 16] = [' ', '▘', '▝', '▀', '▖', '▌', '▞', '▛', '▗', '▚', '▐', '▜', '▄', '▙', '▟', '█'];
const FIRST_SEXTANT: u32 = 0x1FB00;
/// Unicode's sextants leave out these two, which are `▌` and `▐`.
const LEFT_SEXTANTS: u32 = 0b01_0101;
const RIGHT_SEXTANTS: u32 = 0b10_1010;

impl Mask {
    pub const EMPTY: Self = Self(0);
    pub const TOP: Self = Self(0x03F);
    pub const FULL: Self = Self(0xFFF);
    /// The shade glyphs, as patterns that no other glyph has.
    pub const LIGHT: Self = Self(0x111);
    pub const MEDIUM: Self = Self(0x999);
    pub const DARK: Self = Self(0xDDD);
    /// The area of a whole cell.
    pub const AREA: u32 = 12;

    /// From one bit for each part of a cell two parts wide and `rows` high, in reading order.
    pub fn from_parts(parts: u32, rows: u32) -> Self {
        Self((0..6).fold(0, |mask, row| mask | (parts >> (row * rows / 6 * 2) & 3) << (row * 2)))
    }

    fn parts(self, rows: u32) -> u32 {
        (0..rows).fold(0, |parts, row| parts | (self.0 >> (row * 6 / rows * 2) & 3) << (row * 2))
    }

    /// The shape of a block glyph that shows both colours.
    pub fn of(glyph: char) -> Option<Self> {
        match u32::from(glyph).checked_sub(FIRST_SEXTANT) {
            Some(index @ 0..60) => {
                let parts = index + 1 + u32::from(index + 1 >= LEFT_SEXTANTS) + u32::from(index + 2 >= RIGHT_SEXTANTS);
                Some(Self::from_parts(parts, 3))
            }
            _ if glyph == '░' => Some(Self::LIGHT),
            _ if glyph == '▒' => Some(Self::MEDIUM),
            _ if glyph == '▓' => Some(Self::DARK),
            _ => (1..15).find(|&parts| QUADRANTS[parts] == glyph).map(|parts| Self::from_parts(parts as u32, 2)),
        }
    }

    #[inline]
    pub fn glyph(self) -> char {
        match self {
            Self::TOP => '▀',
            Self::LIGHT => '░',
            Self::MEDIUM => '▒',
            Self::DARK => '▓',
            _ if self == !Self::TOP => '▄',
            _ if self == Self::from_parts(self.parts(2), 2) => QUADRANTS[self.parts(2) as usize],
            _ => {
                let parts = self.parts(3);
                let index = parts - 1 - u32::from(parts > LEFT_SEXTANTS) - u32::from(parts > RIGHT_SEXTANTS);
                char::from_u32(FIRST_SEXTANT + index).unwrap_or(' ')
            }
        }
    }

    /// Fonts do not make the shades each other's opposites, so a shade is never inverted.
    #[inline]
    pub fn is_shade(self) -> bool {
        matches!(self, Self::LIGHT | Self::MEDIUM | Self::DARK)
    }

    #[inline]
    pub fn area(self) -> u32 {
        self.0.count_ones()
    }

    #[inline]
    pub fn covers_top_left(self) -> bool {
        self.0 & 1 == 1
    }
}

impl Not for Mask {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(self.0 ^ Self::FULL.0)
    }
}

impl BitAnd for Mask {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_shape_has_its_own_glyph() {
        for rows in [2, 3] {
            for parts in 1..(1 << (2 * rows)) - 1 {
                let mask = Mask::from_parts(parts, rows);
                assert_eq!(Mask::of(mask.glyph()), Some(mask), "{parts:b}");
            }
        }
    }

    #[test]
    fn glyphs_follow_unicode() {
        assert_eq!(Mask::from_parts(0b0011, 2), Mask::TOP);
        assert_eq!(Mask::from_parts(0b1001, 2).glyph(), '▚');
        assert_eq!(Mask::from_parts(0b00_0001, 3).glyph(), '\u{1FB00}');
        assert_eq!(Mask::from_parts(0b01_0101, 3).glyph(), '▌');
        assert_eq!(Mask::from_parts(0b01_0110, 3).glyph(), '\u{1FB14}');
        assert_eq!(Mask::from_parts(0b11_1110, 3).glyph(), '\u{1FB3B}');
    }
}
