//! Cells to bytes: tracks the terminal's cursor and pen, and sends only what differs from them.

use ratatui::style::Modifier;

use super::cell::{Cell, PixelCell, Text};
use super::color::{CellColor, Code};
use super::mask::Mask;

/// From this many blanks on, erasing them and stepping over them is shorter than writing them.
const ERASE_FROM: usize = 11;

const ATTRIBUTES: [(Modifier, &[u8]); 6] = [
    (Modifier::BOLD, b"1;"),
    (Modifier::DIM, b"2;"),
    (Modifier::ITALIC, b"3;"),
    (Modifier::UNDERLINED, b"4;"),
    (Modifier::REVERSED, b"7;"),
    (Modifier::CROSSED_OUT, b"9;"),
];

/// Each byte's digits and a semicolon, and their length.
static PARAMETERS: [([u8; 4], u8); 256] = {
    let mut table = [([0; 4], 0); 256];
    let mut index = 0;
    while index < 256 {
        let value = index as u8;
        let (hundreds, tens, ones) = (b'0' + value / 100, b'0' + value / 10 % 10, b'0' + value % 10);
        table[index] = match value {
            0..10 => ([ones, b';', 0, 0], 2),
            10..100 => ([tens, ones, b';', 0], 3),
            _ => ([hundreds, tens, ones, b';'], 4),
        };
        index += 1;
    }
    table
};

#[derive(Clone, Copy, Debug, Default)]
pub struct Pen {
    pub fg: CellColor,
    pub bg: CellColor,
    modifier: Modifier,
}

/// The editing sequences that save bytes, and that not every terminal takes well.
#[derive(Clone, Copy, Debug, Default)]
pub struct EditSupport {
    /// Erasing paints with the pen's background.
    pub erase: bool,
    /// Inserting and deleting characters costs no more than its own bytes.
    pub slide: bool,
}

/// Starts from a reset pen and an unknown cursor.
pub struct Writer {
    bytes: Vec<u8>,
    pen: Pen,
    /// The column is `width` after the last cell, where terminals disagree about relative moves.
    cursor: Option<(usize, usize)>,
    /// Blanks at the cursor, held back until the length of their run is known.
    blanks: usize,
    width: usize,
    edit_support: EditSupport,
}

impl Writer {
    pub fn new(width: usize, edit_support: EditSupport) -> Self {
        Self {
            bytes: Vec::with_capacity(width * 64),
            pen: Pen::default(),
            cursor: None,
            blanks: 0,
            width,
            edit_support,
        }
    }

    /// Makes room for a frame at once, which saves copying it as it grows.
    pub fn reserve(&mut self, bytes: usize) {
        self.bytes.reserve(bytes);
    }

    /// For one line of ordinary output, which starts at the cursor and never moves it.
    pub fn for_line(width: usize) -> Self {
        Self { cursor: Some((0, 0)), ..Self::new(width, EditSupport::default()) }
    }

    pub fn len(&self) -> usize {
        self.bytes.len() + self.blanks.min(ERASE_FROM)
    }

    pub fn pen(&self) -> Pen {
        self.pen
    }

    /// The bytes so far, which leave the pen reset.
    pub fn finish(mut self) -> Vec<u8> {
        self.flush_blanks();
        if self.pen.fg != CellColor::DEFAULT || self.pen.bg != CellColor::DEFAULT || !self.pen.modifier.is_empty() {
            self.bytes.extend_from_slice(b"\x1b[m");
        }
        self.bytes
    }

    /// The form of a canonical patch that changes the pen least.
    #[inline]
    pub fn cheapest(&self, patch: PixelCell) -> PixelCell {
        let Pen { fg, bg, .. } = self.pen;
        let invert = if patch.mask == Mask::EMPTY {
            patch.bg != bg && patch.bg == fg
        } else {
            patch.fg != fg && patch.bg != bg && (patch.fg == bg || patch.bg == fg) && !patch.mask.is_shade()
        };
        if invert { patch.inverted() } else { patch }
    }

    /// The length of a cell that needs no change of pen.
    pub fn cost_with_this_pen(&self, cell: &Cell) -> Option<usize> {
        let Pen { fg, bg, modifier } = self.pen;
        match cell {
            Cell::Pixels(patch) if patch.mask == Mask::EMPTY && patch.bg == bg && modifier.is_empty() => Some(1),
            Cell::Text(text) if text.bg == bg && text.modifier == modifier && (text.fg == fg || text.is_blank()) => {
                Some(text.symbol().len()).filter(|_| !text.wide)
            }
            _ => None,
        }
    }

    /// The column that the next cell would take without a move, if that is in row `y`.
    pub fn column_in(&self, y: usize) -> Option<usize> {
        self.cursor.filter(|&(_, row)| row == y).map(|(x, _)| x + self.blanks)
    }

    pub fn cell(&mut self, x: usize, y: usize, cell: &Cell) {
        match cell {
            Cell::Pixels(patch) => self.patch(x, y, self.cheapest(*patch)),
            Cell::Text(text) => self.text(x, y, text),
            Cell::Tail | Cell::Covered | Cell::Unknown => {}
        }
    }

    /// Writes a patch in just the form given.
    #[inline]
    pub fn patch(&mut self, x: usize, y: usize, patch: PixelCell) {
        if patch.mask == Mask::EMPTY {
            return self.blank(x, y, patch.bg);
        }
        self.move_to(x, y);
        let bg = if patch.mask == Mask::FULL { self.pen.bg } else { patch.bg };
        self.set_pen(Pen { fg: patch.fg, bg, modifier: Modifier::empty() });
        if patch.mask == Mask::TOP {
            self.bytes.extend_from_slice("▀".as_bytes());
        } else {
            self.bytes.extend_from_slice(patch.mask.glyph().encode_utf8(&mut [0; 4]).as_bytes());
        }
        self.cursor = Some((x + 1, y));
    }

    pub fn delete(&mut self, x: usize, y: usize, count: usize) {
        self.move_to(x, y);
        self.command(count, b'P');
    }

    pub fn insert(&mut self, x: usize, y: usize, count: usize) {
        self.move_to(x, y);
        self.command(count, b'@');
    }

    fn text(&mut self, x: usize, y: usize, text: &Text) {
        if text.is_blank() {
            return self.blank(x, y, text.bg);
        }
        self.move_to(x, y);
        self.set_pen(Pen { fg: text.fg, bg: text.bg, modifier: text.modifier });
        let symbol = text.symbol();
        self.bytes.extend_from_slice(symbol);
        // Terminals disagree about the width of wide characters and clusters.
        self.cursor = (!text.wide && symbol.len() <= 3).then_some((x + 1, y));
    }

    #[inline]
    fn blank(&mut self, x: usize, y: usize, bg: CellColor) {
        if self.column_in(y) != Some(x) || self.pen.bg != bg || !self.pen.modifier.is_empty() {
            self.move_to(x, y);
            self.set_pen(Pen { bg, modifier: Modifier::empty(), ..self.pen });
        }
        self.blanks += 1;
    }

    fn flush_blanks(&mut self) {
        let count = std::mem::take(&mut self.blanks);
        if self.edit_support.erase && count >= ERASE_FROM {
            self.command(count, b'X');
            // tmux leaves erased cells at the end of a row out of what it copies and captures.
            if let Some((x, y)) = self.cursor.filter(|&(x, _)| x + count == self.width) {
                self.jump_to(x + count - 1, y);
                self.bytes.push(b' ');
                self.cursor = Some((self.width, y));
            }
        } else {
            self.bytes.resize(self.bytes.len() + count, b' ');
            self.cursor = self.cursor.map(|(x, y)| (x + count, y));
        }
    }

    #[inline]
    fn move_to(&mut self, x: usize, y: usize) {
        if self.blanks > 0 {
            self.flush_blanks();
        }
        if self.cursor != Some((x, y)) {
            self.jump_to(x, y);
        }
    }

    fn jump_to(&mut self, x: usize, y: usize) {
        match self.cursor {
            Some((column, row)) if row == y && column < x => self.command(x - column, b'C'),
            Some((column, row)) if row == y && column < self.width => self.command(x + 1, b'G'),
            Some((_, row)) if row + 1 == y && x == 0 => self.bytes.extend_from_slice(b"\r\n"),
            _ if x == 0 => self.command(y + 1, b'H'),
            _ => {
                self.command(y + 1, b';');
                self.number(x + 1);
                self.bytes.push(b'H');
            }
        }
        self.cursor = Some((x, y));
    }

    /// A control sequence with one parameter, whose default is 1.
    fn command(&mut self, parameter: usize, last: u8) {
        self.bytes.extend_from_slice(b"\x1b[");
        if parameter != 1 {
            self.number(parameter);
        }
        self.bytes.push(last);
    }

    fn number(&mut self, value: usize) {
        if value >= 10 {
            self.number(value / 10);
        }
        self.bytes.push(b'0' + (value % 10) as u8);
    }

    #[inline]
    fn set_pen(&mut self, pen: Pen) {
        if pen.fg == self.pen.fg && pen.bg == self.pen.bg && pen.modifier == self.pen.modifier {
            return;
        }
        self.bytes.extend_from_slice(b"\x1b[");
        if pen.modifier != self.pen.modifier {
            self.set_attributes(pen.modifier);
        }
        if pen.fg != self.pen.fg {
            self.ink(pen.fg, 30);
        }
        if pen.bg != self.pen.bg {
            self.ink(pen.bg, 40);
        }
        self.bytes.pop();
        self.bytes.push(b'm');
        self.pen = pen;
    }

    fn set_attributes(&mut self, modifier: Modifier) {
        self.bytes.extend_from_slice(b"0;");
        self.pen = Pen::default();
        for (_, code) in ATTRIBUTES.iter().filter(|(attribute, _)| modifier.contains(*attribute)) {
            self.bytes.extend_from_slice(code);
        }
    }

    #[inline]
    fn ink(&mut self, ink: CellColor, base: u8) {
        match ink.code() {
            Code::Default => self.parameter(base + 9),
            Code::Indexed(index @ 0..8) => self.parameter(base + index),
            Code::Indexed(index @ 8..16) => self.parameter(base + 52 + index),
            Code::Indexed(index) => {
                self.bytes.extend_from_slice(&[b'0' + base / 10, b'8', b';', b'5', b';']);
                self.parameter(index);
            }
            Code::Rgb(rgb) => {
                self.bytes.extend_from_slice(&[b'0' + base / 10, b'8', b';', b'2', b';']);
                for value in rgb {
                    self.parameter(value);
                }
            }
        }
    }

    #[inline]
    fn parameter(&mut self, value: u8) {
        // Copying a fixed length and cutting it back is much quicker than copying a varying one.
        let (digits, length) = PARAMETERS[usize::from(value)];
        let end = self.bytes.len() + usize::from(length);
        self.bytes.extend_from_slice(&digits);
        self.bytes.truncate(end);
    }
}
