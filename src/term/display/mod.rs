//! Pixels to cells, in each of the colour and glyph modes.

mod letters;
mod palette;
mod split;
#[cfg(test)]
mod tests;

use std::io::{self, Write};

use clap::ValueEnum;
use glam::UVec2;
use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};
use ratatui::widgets::Widget;

use super::cell::{Cell, PixelCell};
use super::color::{CellColor, ColorMode};
use super::mask::Mask;
use super::writer::Writer;
use crate::picture::{Picture, Rgb};

/// The characters that draw a picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Glyphs {
    /// Two pixels a cell, each in its own colour
    #[default]
    Half,
    /// Four pixels a cell, in two colours
    Quadrant,
    /// Six pixels a cell, in two colours; not in every font
    Sextant,
    /// Nothing but ASCII, in text too
    Ascii,
}

/// How a terminal shows pictures. With no colours, every choice of glyphs gives plain characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Display {
    pub color: ColorMode,
    pub glyphs: Glyphs,
}

/// One cell of a picture.
struct Drawn {
    glyph: char,
    fg: CellColor,
    bg: CellColor,
}

impl Display {
    fn shown_glyphs(self) -> Glyphs {
        if self.color == ColorMode::None { Glyphs::Ascii } else { self.glyphs }
    }

    /// The pixels across and down one cell.
    pub fn cell_size(self) -> UVec2 {
        match self.shown_glyphs() {
            Glyphs::Half | Glyphs::Ascii => UVec2::new(1, 2),
            Glyphs::Quadrant => UVec2::new(2, 2),
            Glyphs::Sextant => UVec2::new(2, 3),
        }
    }

    /// The size of the picture that fills `area`.
    pub fn pixel_size(self, area: impl Into<Size>) -> UVec2 {
        let Size { width, height } = area.into();
        UVec2::new(width.into(), height.into()) * self.cell_size()
    }

    /// A pixel's width over its height, where a cell is twice as high as wide.
    pub fn pixel_aspect(self) -> f32 {
        let cell = self.cell_size().as_vec2();
        cell.y / (2.0 * cell.x)
    }

    /// A widget that shows the picture from the top left of its area, unscaled.
    pub fn picture(self, picture: &Picture) -> impl Widget {
        Shown { display: self, picture }
    }

    /// Writes the picture as lines of ordinary output.
    pub fn print(self, picture: &Picture, mut out: impl Write) -> io::Result<()> {
        let size = self.cells_for(picture);
        let mut buffer = Buffer::empty(size.into());
        self.picture(picture).render(buffer.area, &mut buffer);
        for row in buffer.content.chunks(usize::from(size.width.max(1))) {
            let mut writer = Writer::for_line(row.len());
            for (x, cell) in row.iter().enumerate() {
                writer.cell(x, 0, &Cell::of(cell, self.color));
            }
            out.write_all(&writer.finish())?;
            out.write_all(b"\n")?;
        }
        out.flush()
    }

    fn cells_for(self, picture: &Picture) -> Size {
        let cells = (picture.size() + self.cell_size() - 1) / self.cell_size();
        Size::new(cells.x.try_into().unwrap_or(u16::MAX), cells.y.try_into().unwrap_or(u16::MAX))
    }

    #[inline]
    fn blocks(self, (mask, inside, outside): (Mask, Rgb, Rgb)) -> Drawn {
        let PixelCell { mask, fg, bg } = match self.color {
            ColorMode::Ansi256 => palette::EXTENDED.patch(mask, inside, outside),
            ColorMode::Ansi16 => palette::BASIC.patch(mask, inside, outside),
            ColorMode::Linux => palette::CONSOLE.patch(mask, inside, outside),
            _ => PixelCell {
                mask,
                fg: CellColor::from_rgb(inside.to_array()),
                bg: CellColor::from_rgb(outside.to_array()),
            },
        };
        Drawn { glyph: mask.glyph(), fg, bg }
    }
}

/// The pixels of a cell `across` pixels wide, in reading order. The picture's last row and column fill any gap.
#[inline]
fn pixels<const N: usize>(picture: &Picture, cell: UVec2, across: u32) -> [Rgb; N] {
    let (corner, last) = (cell * UVec2::new(across, N as u32 / across), picture.size() - 1);
    std::array::from_fn(|part| picture[(corner + UVec2::new(part as u32 % across, part as u32 / across)).min(last)])
}

struct Shown<'a> {
    display: Display,
    picture: &'a Picture,
}

impl Widget for Shown<'_> {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let Self { display, picture } = self;
        let Size { width, height } = display.cells_for(picture);
        let area = Rect::new(area.x, area.y, width, height).intersection(area);
        match display.shown_glyphs() {
            Glyphs::Half => fill(area, buffer, |cell| {
                let [top, bottom] = pixels(picture, cell, 1);
                display.blocks((Mask::TOP, top, bottom))
            }),
            Glyphs::Quadrant => fill(area, buffer, |cell| display.blocks(split::best(pixels::<4>(picture, cell, 2)))),
            Glyphs::Sextant => fill(area, buffer, |cell| display.blocks(split::best(pixels::<6>(picture, cell, 2)))),
            Glyphs::Ascii => {
                let mut letters = letters::Letters::new(picture);
                fill(area, buffer, |cell| letters.draw(pixels(picture, cell, 1), cell, display.color));
            }
        }
    }
}

fn fill(area: Rect, buffer: &mut Buffer, mut draw: impl FnMut(UVec2) -> Drawn) {
    for row in area.intersection(buffer.area).rows().filter(|row| row.width > 0) {
        let start = buffer.index_of(row.x, row.y);
        for (x, cell) in (row.x..row.right()).zip(&mut buffer.content[start..]) {
            let drawn = draw(UVec2::new((x - area.x).into(), (row.y - area.y).into()));
            *cell = const { ratatui::buffer::Cell::new("▀") };
            if drawn.glyph != '▀' {
                cell.set_char(drawn.glyph);
            }
            (cell.fg, cell.bg) = (drawn.fg.into(), drawn.bg.into());
        }
    }
}
