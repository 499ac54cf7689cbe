//! Spends a frame's bytes on the difference between what the terminal shows and what it should show.
//!
//! Text is always sent whole, and first. A moving picture is approximated by [`motion`], and a resting one
//! is made exact by [`refine`], the largest errors first.

mod coarse;
mod motion;
mod quick;
mod refine;
mod slide;

use std::hint::select_unpredictable;
use std::ops::Range;

use itertools::Itertools;
use ratatui::buffer::Buffer;
use ratatui::layout::Size;

use super::cell::{self, Cell, PixelCell};
use super::color::ColorMode;
use super::writer::{EditSupport, Writer};

/// A change by no more than this many levels in each channel is drift, not motion.
const DRIFT: u8 = 2;
/// What an exact patch can cost, with the move to it. The picture is moving when its changes cost too much.
const EXACT_BYTES: usize = 48;

/// One row of the screen, as a planner sees it.
#[derive(Clone, Copy)]
struct Row<'a> {
    wanted: &'a [Cell],
    shown: &'a [Cell],
    ages: &'a [u8],
}

/// How a cell is written: as a space, a full block, the glyph wanted, or that with its colours swapped.
#[derive(Clone, Copy)]
enum Glyph {
    Blank,
    Full,
    Same,
    Inverse,
}

/// What to write in each cell of a row, in just that form.
type RowPlan = Vec<Option<PixelCell>>;

pub struct Encoder {
    width: usize,
    mode: ColorMode,
    edit_support: EditSupport,
    wanted: Vec<Cell>,
    shown: Vec<Cell>,
    /// For how many frames each cell has been left wrong. Old errors weigh more, so that none lingers.
    ages: Vec<u8>,
    /// Patches that changed noticeably since the last frame.
    moved: usize,
    changed: bool,
    exact: bool,
    /// The last frame's price of a byte, from which the next search starts.
    price: f32,
}

impl Encoder {
    /// For a screen that has just been cleared.
    pub fn new(Size { width, height }: Size, mode: ColorMode, edit_support: EditSupport) -> Self {
        let cells = usize::from(width) * usize::from(height);
        Self {
            width: usize::from(width.max(1)),
            mode,
            edit_support,
            wanted: vec![Cell::BLANK; cells],
            shown: vec![Cell::BLANK; cells],
            ages: vec![0; cells],
            moved: 0,
            changed: false,
            exact: true,
            price: 50.0,
        }
    }

    /// Takes the screen to aim for, which has this encoder's size.
    pub fn want(&mut self, buffer: &Buffer) {
        self.want_except(buffer, &[]);
    }

    /// The same, but for the cells that are `covered` by images.
    pub fn want_except(&mut self, buffer: &Buffer, covered: &[bool]) {
        let (mut moved, mut changed, mut covered) = (0, false, covered.chunks(self.width));
        for (row, wanted) in buffer.content.chunks(self.width).zip(self.wanted.chunks_mut(self.width)) {
            cell::read_row(row, self.mode, covered.next().unwrap_or_default(), wanted, |old, new| {
                moved += usize::from(new.is_some_and(|new| old.is_none_or(|old| !old.is_near(new, DRIFT))));
                changed |= new.is_none() || old != new;
            });
        }
        self.moved += moved;
        self.changed |= changed;
        self.exact &= !changed;
    }

    /// Notes the cells that images have just been sent for.
    pub fn cover(&mut self, covered: &[bool]) {
        for index in covered.iter().positions(|is_covered| *is_covered) {
            self.wanted[index] = Cell::Covered;
            self.record(index, Cell::Covered);
        }
        self.exact = self.wanted == self.shown;
    }

    /// Whether the wanted screen has changed since the last frame.
    pub fn has_news(&self) -> bool {
        self.changed
    }

    /// Whether the terminal shows just what is wanted.
    pub fn is_exact(&self) -> bool {
        self.exact
    }

    /// The next frame, of about `budget` bytes at most. Text, and covering what was text, may exceed it.
    pub fn encode(&mut self, budget: usize) -> Vec<u8> {
        let mut writer = Writer::new(self.width, self.edit_support);
        writer.reserve(budget.min(self.wanted.len() * EXACT_BYTES));
        self.write_text(&mut writer, 0..self.wanted.len());
        let left = budget.saturating_sub(writer.len()).max(budget / 4);
        if self.moved * EXACT_BYTES > left {
            self.approximate(&mut writer, left);
        } else {
            self.refine(&mut writer, left);
        }
        self.exact = true;
        for ((wanted, shown), age) in self.wanted.iter().zip(&self.shown).zip(&mut self.ages) {
            *age = select_unpredictable(wanted == shown, 0, age.saturating_add(1));
            self.exact &= *age == 0;
        }
        (self.moved, self.changed) = (0, false);
        writer.finish()
    }

    fn height(&self) -> usize {
        self.wanted.len() / self.width
    }

    fn cells_of(&self, y: usize) -> Range<usize> {
        y * self.width..(y + 1) * self.width
    }

    fn row(&self, y: usize) -> Row<'_> {
        let cells = self.cells_of(y);
        Row { wanted: &self.wanted[cells.clone()], shown: &self.shown[cells.clone()], ages: &self.ages[cells] }
    }

    fn write_text(&mut self, writer: &mut Writer, cells: Range<usize>) {
        for index in cells {
            match (&self.wanted[index], &self.shown[index]) {
                (Cell::Text(_), shown) if self.wanted[index] != *shown => self.write_exactly(writer, index),
                (Cell::Covered, Cell::Pixels(_)) => self.record(index, Cell::Covered),
                // Text that is gone must not be left under an image, where it could still be selected.
                (Cell::Covered, shown) if *shown != Cell::Covered => {
                    if *shown != Cell::BLANK {
                        writer.cell(index % self.width, index / self.width, &Cell::BLANK);
                    }
                    self.record(index, Cell::Covered);
                }
                _ => {}
            }
        }
    }

    fn write_exactly(&mut self, writer: &mut Writer, index: usize) {
        let (x, y, cell) = (index % self.width, index / self.width, self.wanted[index]);
        self.bridge(writer, x, y);
        writer.cell(x, y, &cell);
        self.record(index, cell);
        if cell.is_wide() {
            if self.shown[index + 1].is_wide() {
                self.shown[index + 2] = Cell::Unknown;
            }
            self.shown[index + 1] = Cell::Tail;
        }
    }

    /// Writes the few cells before `x` again, where that is no longer than stepping over them.
    fn bridge(&self, writer: &mut Writer, x: usize, y: usize) {
        let Some(from) = writer.column_in(y).filter(|&from| from < x && x - from <= 4) else { return };
        let gap = &self.row(y).shown[from..x];
        if gap.iter().map(|cell| writer.cost_with_this_pen(cell)).sum::<Option<usize>>().is_some_and(|cost| cost <= 4) {
            for (x, cell) in (from..).zip(gap) {
                writer.cell(x, y, cell);
            }
        }
    }

    #[inline]
    fn record(&mut self, index: usize, cell: Cell) {
        match self.shown[index] {
            Cell::Tail => self.shown[index - 1] = Cell::Unknown,
            old if old.is_wide() => self.shown[index + 1] = Cell::Unknown,
            _ => {}
        }
        self.shown[index] = cell;
        self.ages[index] = 0;
    }
}

#[cfg(test)]
mod tests;
