//! Fits a moving picture into its budget: by [`quick`] when bytes are plentiful, and by [`slide`] and [`coarse`]
//! when they are scarce.

use super::slide::{self, Edit};
use super::{Encoder, RowPlan, coarse, quick};
use crate::term::cell::Cell;
use crate::term::writer::Writer;

/// Trial encodings take one row from each band of this many.
const BAND: usize = 6;
/// Bytes a cell from which the processor is scarcer than the link, and from which not even a trial is worth making.
const FAIR: usize = 5;
const AMPLE: usize = 15;
/// About what an edit takes, with the move to it.
const EDIT_BYTES: usize = 10;
/// To shrink a frame by some factor, the price of a byte rises by about this power of it.
const ELASTICITY: f32 = 1.7;

#[derive(Clone, Copy, Debug)]
enum Loss {
    /// Colours within this many levels in each channel count as equal.
    Quick(u8),
    /// A byte is worth this much squared error.
    Coarse(f32),
}

impl Encoder {
    pub(super) fn approximate(&mut self, writer: &mut Writer, budget: usize) {
        let per_cell = budget / self.wanted.len().max(1);
        let fits = |&loss: &Loss| per_cell >= AMPLE || self.forecast(loss).iter().sum::<f32>() <= budget as f32;
        // The coarser tolerances look worse than the search would, and are for links that they do not slow much.
        let quick = match quick::TOLERANCES.map(Loss::Quick) {
            [finest, ..] if per_cell < FAIR => Some(finest).filter(fits),
            [finer @ .., coarsest] => finer.into_iter().find(fits).or(Some(coarsest)),
        };
        match quick {
            Some(loss) => (0..self.height()).for_each(|y| self.paint_row(writer, y, loss)),
            None => self.economize(writer, budget),
        }
    }

    fn economize(&mut self, writer: &mut Writer, budget: usize) {
        let sliding_rows = if self.edit_support.slide { self.height() } else { 0 };
        let edits: Vec<_> = (0..sliding_rows).map(|y| self.slide_in_model(y)).collect();
        let budget = budget.saturating_sub(EDIT_BYTES * edits.iter().flatten().count()).max(budget / 4 + 1) as f32;
        let shares = self.find_price(budget);
        let (mut planned, mut left) = (budget, budget);
        for (y, share) in shares.into_iter().enumerate() {
            // Each row slides only just before it is painted, for terminals that show a frame as it arrives.
            self.slide_on_screen(writer, y, edits.get(y).map_or(&[], Vec::as_slice));
            // The forecast can miss. The slack keeps the last rows from paying for all of that.
            let slack = budget / 8.0;
            let pressure = ((planned + slack) / (left + slack).max(1.0)).powf(ELASTICITY).clamp(0.5, 10.0);
            let start = writer.len();
            self.paint_row(writer, y, Loss::Coarse(self.price * pressure));
            planned -= share * budget;
            left -= writer.len().saturating_sub(start) as f32;
        }
    }

    /// Slides a row in the model alone, so that trials see what the terminal will have.
    fn slide_in_model(&mut self, y: usize) -> Vec<Edit> {
        let (edits, cells) = (slide::find(self.row(y)), self.cells_of(y));
        for edit in &edits {
            edit.apply(&mut self.shown[cells.clone()], Cell::Unknown);
            edit.apply(&mut self.ages[cells.clone()], 0);
        }
        edits
    }

    fn slide_on_screen(&mut self, writer: &mut Writer, y: usize, edits: &[Edit]) {
        for &edit in edits {
            match edit {
                Edit::Delete { x, count } => writer.delete(x, y, count),
                Edit::Insert { x, count } => writer.insert(x, y, count),
            }
        }
        self.write_text(writer, self.cells_of(y));
    }

    /// Sets the price of a byte at which the frame should fit, and gives each row's share of the bytes.
    fn find_price(&mut self, budget: f32) -> Vec<f32> {
        let mut shares = Vec::new();
        for _ in 0..4 {
            let rows = self.forecast(Loss::Coarse(self.price));
            let total = rows.iter().sum::<f32>().max(1.0);
            shares = rows.iter().map(|bytes| bytes / total).collect();
            self.price = (self.price * (total / budget).powf(ELASTICITY).clamp(0.1, 10.0)).clamp(0.5, 50_000.0);
            if (0.75..1.25).contains(&(total / budget)) {
                break;
            }
        }
        shares
    }

    fn paint_row(&mut self, writer: &mut Writer, y: usize, loss: Loss) {
        for (index, stroke) in self.cells_of(y).zip(self.write_row(writer, y, loss)) {
            match (stroke, &mut self.shown[index]) {
                (Some(stroke), Cell::Pixels(shown)) => (*shown, self.ages[index]) = (stroke.canonical(), 0),
                (Some(stroke), _) => self.record(index, Cell::Pixels(stroke.canonical())),
                (None, _) => {}
            }
        }
    }

    fn write_row(&self, writer: &mut Writer, y: usize, loss: Loss) -> RowPlan {
        let strokes = match loss {
            Loss::Quick(tolerance) => quick::plan(self.row(y), writer.pen(), tolerance),
            Loss::Coarse(price) => coarse::plan(self.row(y), writer.pen(), price, self.mode),
        };
        for (x, stroke) in strokes.iter().enumerate() {
            if let Some(stroke) = *stroke {
                writer.patch(x, y, stroke);
            }
        }
        strokes
    }

    /// The bytes of each row at this loss, judged by the middle row of its band.
    fn forecast(&self, loss: Loss) -> Vec<f32> {
        let mut writer = Writer::new(self.width, self.edit_support);
        let bands = (0..self.height()).step_by(BAND).map(|top| top..(top + BAND).min(self.height()));
        let rows = bands.flat_map(|band| {
            let start = writer.len();
            self.write_row(&mut writer, band.start + band.len() / 2, loss);
            std::iter::repeat_n(writer.len().saturating_sub(start) as f32, band.len())
        });
        rows.collect()
    }
}
