//! Makes a resting picture exact, the largest errors first.
//!
//! Each cell is written once, exactly. Passing through finer and finer approximations would look smoother, and take
//! half as long again to finish.

use std::cmp::Reverse;
use std::ops::Range;

use super::{EXACT_BYTES, Encoder};
use crate::term::cell::Cell;
use crate::term::writer::Writer;

/// Cells are ranked in spans this long, so that little goes to moving the cursor.
const SPAN: usize = 25;

impl Encoder {
    pub(super) fn refine(&mut self, writer: &mut Writer, budget: usize) {
        let mut spans: Vec<_> = self.spans().filter_map(|span| Some((self.urgency(span.clone())?, span))).collect();
        let wrong: usize = spans.iter().map(|(urgency, _)| urgency.wrong).sum();
        // When everything fits, reading order is the shortest.
        if wrong * EXACT_BYTES > budget {
            spans.sort_by_key(|(urgency, _)| Reverse((urgency.covers_text, urgency.error / urgency.wrong as u64)));
        }
        let end = writer.len() + budget;
        for (urgency, span) in spans {
            if writer.len() >= end && !urgency.covers_text {
                break;
            }
            for index in span {
                if self.wanted[index] != self.shown[index] {
                    self.write_exactly(writer, index);
                }
            }
        }
    }

    fn spans(&self) -> impl Iterator<Item = Range<usize>> {
        let width = self.width;
        (0..self.height())
            .flat_map(move |y| (0..width).step_by(SPAN).map(move |x| y * width + x..y * width + (x + SPAN).min(width)))
    }

    fn urgency(&self, span: Range<usize>) -> Option<Urgency> {
        let mut urgency = Urgency::default();
        for index in span.filter(|&index| self.wanted[index] != self.shown[index]) {
            urgency.wrong += 1;
            match (self.wanted[index], self.shown[index]) {
                (Cell::Pixels(wanted), Cell::Pixels(shown)) => {
                    urgency.error += u64::from(wanted.error(shown) + 1) * (4 + u64::from(self.ages[index]));
                }
                _ => urgency.covers_text = true,
            }
        }
        (urgency.wrong > 0).then_some(urgency)
    }
}

#[derive(Default)]
struct Urgency {
    wrong: usize,
    error: u64,
    /// Text that should be gone is as wrong as text that is missing.
    covers_text: bool,
}
