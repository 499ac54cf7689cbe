//! Spends a frame's bytes on the difference between what the terminal shows and what it should show.
//!
//! Text is always sent whole, and first. A moving picture is approximated: by [`quick`] when bytes are plentiful,
//! by [`coarse`] when they are scarce. A resting one is made exact by [`refine`], the largest errors first.

mod coarse;
mod quick;
mod refine;

use ratatui::buffer::Buffer;

use super::cell::{self, Cell, Patch};
use super::ink::ColorMode;
use super::writer::{Pen, Writer};

/// A change of a cell by less than this squared error is drift, not motion.
const NOTICEABLE: u32 = 12;
/// About what an exact patch costs.
const EXACT_BYTES: usize = 24;
/// The picture is moving, however quick the link, once one cell in this many changes.
const MOVING_SHARE: usize = 8;
/// Trial encodings take about this many rows.
const SAMPLE_ROWS: usize = 8;

/// One row of the screen, as a planner sees it.
#[derive(Clone, Copy)]
struct Row<'a> {
    wanted: &'a [Cell],
    shown: &'a [Cell],
    ages: &'a [u8],
}

/// What to write in each cell of a row, in just that form.
type Strokes = Vec<Option<Patch>>;

/// How a moving picture is approximated.
#[derive(Clone, Copy, Debug)]
enum Loss {
    /// Colours within this squared error count as equal.
    Quick(u32),
    /// A byte is worth this much squared error.
    Coarse(f32),
}

pub struct Encoder {
    width: usize,
    mode: ColorMode,
    may_erase: bool,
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
    pub fn new(width: u16, height: u16, mode: ColorMode, may_erase: bool) -> Self {
        let cells = usize::from(width) * usize::from(height);
        Self {
            width: usize::from(width.max(1)),
            mode,
            may_erase,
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
        let mut cells = Vec::with_capacity(self.width);
        for (row, wanted) in buffer.content.chunks(self.width).zip(self.wanted.chunks_mut(self.width)) {
            cell::read_row(row, self.mode, &mut cells);
            for (new, old) in cells.iter().zip(wanted).filter(|(new, old)| new != old) {
                if let Cell::Patch(new) = new {
                    self.moved += usize::from(old.patch().is_none_or(|old| old.error(*new) > NOTICEABLE));
                }
                *old = *new;
                (self.changed, self.exact) = (true, false);
            }
        }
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
        let mut writer = Writer::new(self.width, self.may_erase);
        self.write_text(&mut writer);
        let left = budget.saturating_sub(writer.len()).max(budget / 4);
        if self.moved > (left / EXACT_BYTES).min(self.wanted.len() / MOVING_SHARE) {
            self.approximate(&mut writer, left);
        } else {
            self.refine(&mut writer, left);
        }
        self.exact = true;
        for ((wanted, shown), age) in self.wanted.iter().zip(&self.shown).zip(&mut self.ages) {
            *age = if wanted == shown { 0 } else { age.saturating_add(1) };
            self.exact &= *age == 0;
        }
        (self.moved, self.changed) = (0, false);
        writer.finish()
    }

    fn height(&self) -> usize {
        self.wanted.len() / self.width
    }

    fn row(&self, y: usize) -> Row<'_> {
        let cells = y * self.width..(y + 1) * self.width;
        Row { wanted: &self.wanted[cells.clone()], shown: &self.shown[cells.clone()], ages: &self.ages[cells] }
    }

    fn write_text(&mut self, writer: &mut Writer) {
        for index in 0..self.wanted.len() {
            if matches!(self.wanted[index], Cell::Text(_)) && self.wanted[index] != self.shown[index] {
                self.write_exactly(writer, index);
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

    fn approximate(&mut self, writer: &mut Writer, budget: usize) {
        let mut loss = self.choose_loss(budget);
        let (start, height) = (writer.len(), self.height());
        let mut strokes = Strokes::new();
        for y in 0..height {
            // The sample can miss. Once the budget is gone, the remaining rows get only what matters most.
            if writer.len() - start > budget + budget / 8 {
                loss = Loss::Coarse(self.price * 8.0);
            }
            self.plan(y, writer.pen(), loss, &mut strokes);
            for (x, stroke) in strokes.iter().enumerate() {
                if let Some(stroke) = *stroke {
                    writer.patch(x, y, stroke);
                    self.record(y * self.width + x, Cell::Patch(stroke.canonical()));
                }
            }
        }
    }

    fn plan(&self, y: usize, pen: Pen, loss: Loss, strokes: &mut Strokes) {
        strokes.clear();
        match loss {
            Loss::Quick(tolerance) => quick::plan(self.row(y), pen, tolerance, strokes),
            Loss::Coarse(price) => coarse::plan(self.row(y), pen, price, self.mode, strokes),
        }
    }

    /// The least loss that is likely to fit.
    fn choose_loss(&mut self, budget: usize) -> Loss {
        let mut tolerances = quick::TOLERANCES.into_iter().map(Loss::Quick);
        if let Some(loss) = tolerances.find(|&loss| self.estimate(loss) <= budget) {
            return loss;
        }
        for _ in 0..4 {
            let excess = self.estimate(Loss::Coarse(self.price)) as f32 / budget.max(1) as f32;
            // Bytes fall about as the square root of the price.
            self.price = (self.price * excess.powf(1.7).clamp(0.1, 10.0)).clamp(0.5, 50_000.0);
            if (0.85..1.15).contains(&excess) {
                break;
            }
        }
        Loss::Coarse(self.price)
    }

    /// The size of the whole picture at this loss, judged by a sample of its rows.
    fn estimate(&self, loss: Loss) -> usize {
        let rows = SAMPLE_ROWS.min(self.height());
        let mut writer = Writer::new(self.width, self.may_erase);
        let mut strokes = Strokes::new();
        for y in (0..rows).map(|row| (2 * row + 1) * self.height() / (2 * rows)) {
            self.plan(y, writer.pen(), loss, &mut strokes);
            for (x, stroke) in strokes.iter().enumerate() {
                if let Some(stroke) = *stroke {
                    writer.patch(x, y, stroke);
                }
            }
        }
        writer.len() * self.height() / rows.max(1)
    }
}

#[cfg(test)]
mod tests;
