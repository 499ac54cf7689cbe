//! Real pixels, by the kitty, sixel and iTerm2 protocols.
//!
//! Every frame is still drawn in cells. A [`Layer`] offers better pixels for some of them, and the [`Compositor`] puts
//! those wherever nothing else was drawn on top. So text is never under an image, and wherever an image is missing or out
//! of date, the cells are the picture.

mod codec;
mod compositor;
mod kitty;
mod moving;
mod tile;

use std::io::{self, Write};
use std::sync::Arc;

use clap::ValueEnum;
use glam::UVec2;
use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::{Rect, Size};

pub use self::codec::Quality;
pub use self::compositor::Compositor;
pub use self::kitty::{DELETE_ALL as KITTY_DELETE_ALL, QUERY as KITTY_QUERY, is_ok as is_kitty_ok};
pub use self::moving::MovingSize;
use crate::picture::Picture;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Protocol {
    /// kitty, Ghostty and Konsole
    Kitty,
    /// xterm, foot, Windows Terminal and others
    Sixel,
    /// iTerm2, mintty and others
    Iterm2,
    /// Characters alone
    #[value(alias = "off")]
    None,
}

/// How a terminal shows images.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Graphics {
    pub protocol: Protocol,
    /// The pixels across and down one cell of a sharp picture: the terminal's own, unless that would be too many.
    pub cell: UVec2,
    /// A cell's width over its height.
    pub cell_aspect: f32,
    /// The most colours in one sixel image.
    pub colors: u16,
    /// The largest image that the terminal shows whole, in pixels.
    pub largest: UVec2,
}

/// Pixels that can stand in for the cells of an area.
#[derive(Clone)]
pub struct Layer {
    /// The same from frame to frame, and no two layers of a frame share it.
    id: u8,
    area: Rect,
    /// What the area held when the layer was made. A cell that differs in the finished frame was drawn over.
    cells: Vec<Cell>,
    /// Changes when all that was shown before is useless, as when the camera moves.
    view: u64,
    /// A picture with the [`MovingSize`] to a cell, which the terminal scales up.
    pub moving: Option<Arc<Picture>>,
    /// A picture with [`Graphics::cell`] pixels to a cell.
    pub sharp: Option<Arc<Picture>>,
}

impl Layer {
    /// For the picture that has just been drawn in `area` of `buffer`.
    pub fn over(id: u8, view: u64, area: Rect, buffer: &Buffer) -> Self {
        let area = area.intersection(buffer.area);
        Self {
            id,
            area,
            cells: area.positions().map(|at| buffer[at].clone()).collect(),
            view,
            moving: None,
            sharp: None,
        }
    }
}

impl Protocol {
    /// Whether the terminal stretches an image over the cells that it is given.
    pub fn scales(self) -> bool {
        matches!(self, Self::Kitty | Self::Iterm2)
    }
}

impl Graphics {
    /// The size of the sharp picture that fills `area`.
    pub fn pixel_size(self, area: impl Into<Size>) -> UVec2 {
        size_of(area.into()) * self.cell
    }

    /// Writes a picture as ordinary output, with the cursor left on a line below it.
    pub fn print(self, picture: &Picture, mut out: impl Write) -> io::Result<()> {
        // Filled out to whole cells, so that the terminal has nothing to stretch.
        let cells = (picture.size() + self.cell - 1) / self.cell;
        let filled = Picture::from_fn(cells * self.cell, |at| picture[at.min(picture.size() - 1)]);
        let cells = Size::new(cells.x.try_into().unwrap_or(u16::MAX), cells.y.try_into().unwrap_or(u16::MAX));
        let mut bytes = Vec::new();
        match self.protocol {
            Protocol::Kitty => kitty::print(&codec::png(&filled, Quality::Compact), cells, &mut bytes),
            Protocol::Iterm2 => codec::iterm2(&filled, Quality::Compact, cells, &mut bytes),
            Protocol::Sixel => codec::sixel(picture, self.colors, &mut bytes),
            Protocol::None => {}
        }
        bytes.push(b'\n');
        out.write_all(&bytes)?;
        out.flush()
    }
}

fn size_of(cells: Size) -> UVec2 {
    UVec2::new(cells.width.into(), cells.height.into())
}

fn move_to(cells: Rect, out: &mut Vec<u8>) {
    write!(out, "\x1b[{};{}H", cells.y + 1, cells.x + 1).ok();
}

/// Covers the cells of `area` that are `chosen`, by their index in it, with few rectangles and nothing else.
fn rectangles(area: Rect, chosen: impl Fn(usize) -> bool) -> Vec<Rect> {
    let mut rectangles: Vec<Rect> = Vec::new();
    let width = usize::from(area.width);
    for (row, y) in (area.y..area.bottom()).enumerate() {
        let mut x = 0;
        while let Some(start) = (x..width).find(|x| chosen(row * width + x)) {
            x = (start..width).find(|x| !chosen(row * width + x)).unwrap_or(width);
            let run = Rect::new(area.x + start as u16, y, (x - start) as u16, 1);
            match rectangles.iter_mut().rfind(|above| (above.x, above.width, above.bottom()) == (run.x, run.width, y)) {
                Some(above) => above.height += 1,
                None => rectangles.push(run),
            }
        }
    }
    rectangles
}

/// The corner and the size, in pixels, of some `cells` of a picture that fills `area`.
fn pixels_of(cells: Rect, area: Rect, picture: UVec2) -> (UVec2, UVec2) {
    let cell = picture / size_of(area.as_size());
    (size_of(Size::new(cells.x - area.x, cells.y - area.y)) * cell, size_of(cells.as_size()) * cell)
}
