//! What one character cell shows: a patch of the picture, which may be approximated, or text, which may not.

use std::hint::select_unpredictable;
use std::mem;

use ratatui::buffer::{self, CellWidth};
use ratatui::style::{Color, Modifier};

use super::color::{CellColor, ColorMode};
use super::mask::Mask;

#[derive(Clone, Copy, Debug, Eq)]
pub enum Cell {
    Pixels(PixelCell),
    Text(Text),
    /// The right half of a wide character.
    Tail,
    /// Whatever lies under an image.
    Covered,
    /// What is left when half of a wide character is overwritten.
    Unknown,
}

/// As derived, but small enough in the usual case to be inlined.
impl PartialEq for Cell {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Pixels(a), Self::Pixels(b)) => a == b,
            (Self::Text(a), Self::Text(b)) => a == b,
            _ => mem::discriminant(self) == mem::discriminant(other),
        }
    }
}

/// Two colours and the shape that parts them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PixelCell {
    pub mask: Mask,
    pub fg: CellColor,
    pub bg: CellColor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Text {
    /// One grapheme in UTF-8, padded with zeros.
    symbol: [u8; Self::SYMBOL_BYTES],
    pub wide: bool,
    pub fg: CellColor,
    pub bg: CellColor,
    pub modifier: Modifier,
}

impl Cell {
    pub const BLANK: Self = Self::Text(Text::BLANK);

    /// A block glyph in two explicit colours is picture, whichever widget drew it.
    pub fn of(cell: &buffer::Cell, mode: ColorMode) -> Self {
        let (symbol, fg, bg) = (cell.symbol(), CellColor::of(cell.fg, mode), CellColor::of(cell.bg, mode));
        if mode == ColorMode::Linux {
            return Self::Text(Text::on_linux_console(symbol, fg, bg, cell.modifier));
        }
        let mask = if symbol.len() >= 3 { symbol.parse().ok().and_then(Mask::of) } else { None };
        match mask {
            Some(mask) if fg != CellColor::DEFAULT && bg != CellColor::DEFAULT && cell.modifier.is_empty() => {
                Self::Pixels(PixelCell { mask, fg, bg }.canonical())
            }
            _ => Self::Text(Text::new(symbol, fg, bg, cell.modifier)),
        }
    }

    #[inline]
    pub fn patch(&self) -> Option<PixelCell> {
        match self {
            Self::Pixels(patch) => Some(*patch),
            _ => None,
        }
    }

    pub fn is_wide(&self) -> bool {
        matches!(self, Self::Text(text) if text.wide)
    }
}

impl PixelCell {
    /// The same look from the opposite glyph.
    #[inline]
    pub fn inverted(self) -> Self {
        Self { mask: !self.mask, fg: self.bg, bg: self.fg }
    }

    /// One form for each look, so that `==` compares looks.
    #[inline]
    pub fn canonical(self) -> Self {
        let is_upright = self.mask.covers_top_left();
        let mask = select_unpredictable(is_upright, self.mask, !self.mask);
        let fg = select_unpredictable(is_upright, self.fg, self.bg);
        let bg = select_unpredictable(mask == Mask::FULL, fg, select_unpredictable(is_upright, self.bg, self.fg));
        Self { mask: select_unpredictable(fg == bg, Mask::EMPTY, mask), fg, bg }
    }

    /// Whether two canonical patches surely differ nowhere by more than `levels` in a channel.
    #[inline]
    pub fn is_near(self, other: Self, levels: u8) -> bool {
        let same_shape = self.mask == other.mask || self.mask == Mask::EMPTY || other.mask == Mask::EMPTY;
        same_shape & self.fg.is_near(other.fg, levels) & self.bg.is_near(other.bg, levels)
    }

    /// Squared error, summed over the channels and averaged over the cell.
    #[inline]
    pub fn error(self, other: Self) -> u32 {
        if self.mask == Mask::TOP && other.mask == Mask::TOP {
            return u32::midpoint(self.fg.error(other.fg), self.bg.error(other.bg));
        }
        let (mine, theirs, both) = (self.mask.area(), other.mask.area(), (self.mask & other.mask).area());
        let sum = both * self.fg.error(other.fg)
            + (mine - both) * self.fg.error(other.bg)
            + (theirs - both) * self.bg.error(other.fg)
            + (Mask::AREA + both - mine - theirs) * self.bg.error(other.bg);
        sum / Mask::AREA
    }
}

impl Text {
    const SYMBOL_BYTES: usize = 12;
    const BLANK: Self = Self {
        symbol: *b" \0\0\0\0\0\0\0\0\0\0\0",
        wide: false,
        fg: CellColor::DEFAULT,
        bg: CellColor::DEFAULT,
        modifier: Modifier::empty(),
    };

    fn new(symbol: &str, fg: CellColor, bg: CellColor, modifier: Modifier) -> Self {
        let symbol = &symbol[..symbol.floor_char_boundary(Self::SYMBOL_BYTES)];
        // The last guard before the terminal: whatever a widget put in a cell, it is not obeyed.
        let width = if symbol.contains(char::is_control) { 0 } else { symbol.cell_width() };
        let symbol = if matches!(width, 1 | 2) { symbol } else { "\u{FFFD}" };
        let mut bytes = [0; Self::SYMBOL_BYTES];
        bytes[..symbol.len()].copy_from_slice(symbol.as_bytes());
        let mut text = Self { symbol: bytes, wide: width == 2, fg, bg, modifier };
        if text.is_blank() {
            text.fg = CellColor::DEFAULT;
        }
        text
    }

    /// The console has no bright backgrounds, and shows a bright character as a bold one, so the pen must know of that.
    /// Its cells are all text, because an approximation might swap their two colours.
    fn on_linux_console(symbol: &str, mut fg: CellColor, mut bg: CellColor, mut modifier: Modifier) -> Self {
        if modifier.contains(Modifier::REVERSED) && fg != CellColor::DEFAULT && bg != CellColor::DEFAULT {
            (fg, bg, modifier) = (bg, fg, modifier - Modifier::REVERSED);
        }
        if fg != CellColor::DEFAULT {
            modifier.set(Modifier::BOLD, fg.without_bold().is_some());
        }
        Self::new(symbol, fg.without_bold().unwrap_or(fg), bg.without_bold().unwrap_or(bg), modifier)
    }

    pub fn symbol(&self) -> &[u8] {
        &self.symbol[..self.symbol.iter().position(|&byte| byte == 0).unwrap_or(Self::SYMBOL_BYTES)]
    }

    /// Whether only the background shows.
    pub fn is_blank(&self) -> bool {
        self.symbol == Self::BLANK.symbol && self.modifier.is_empty()
    }
}

/// Makes `cells` the contents of a ratatui row, and calls `compare` with the old and new patch of each cell that
/// may have changed. Two `None`s mean that text did. Cells that are `covered` by an image are not read.
#[inline]
pub fn read_row(
    row: &[buffer::Cell],
    mode: ColorMode,
    covered: &[bool],
    cells: &mut [Cell],
    mut compare: impl FnMut(Option<PixelCell>, Option<PixelCell>),
) {
    let mut after_wide = false;
    for (x, (cell, old)) in row.iter().zip(cells).enumerate() {
        if covered.get(x) == Some(&true) {
            if mem::replace(old, Cell::Covered) != Cell::Covered {
                compare(None, None);
            }
            after_wide = false;
            continue;
        }
        // Nearly every cell takes this way, which is several times quicker.
        if let (Color::Rgb(r, g, b), Color::Rgb(r2, g2, b2), Cell::Pixels(old)) = (cell.fg, cell.bg, &mut *old)
            && (mode == ColorMode::Truecolor && !after_wide && cell.modifier.is_empty() && cell.symbol() == "▀")
        {
            let new = PixelCell {
                mask: Mask::TOP,
                fg: CellColor::from_rgb([r, g, b]),
                bg: CellColor::from_rgb([r2, g2, b2]),
            }
            .canonical();
            compare(Some(mem::replace(old, new)), Some(new));
            continue;
        }
        let new = if after_wide { Cell::Tail } else { Cell::of(cell, mode) };
        after_wide = new.is_wide();
        let new = if after_wide && x + 1 == row.len() { Cell::BLANK } else { new };
        if *old != new {
            compare(mem::replace(old, new).patch(), new.patch());
        }
    }
}
