//! Approximates a row in one cheap pass, by treating colours that the eye cannot tell apart in motion as equal.
//!
//! What each cell needs is as good as random, so the choice is looked up rather than branched on.

use std::hint::select_unpredictable;

use super::{Glyph, Row, RowPlan};
use crate::term::cell::PixelCell;
use crate::term::color::CellColor;
use crate::term::mask::Mask;
use crate::term::writer::Pen;

/// Levels in each channel, in the order tried.
pub const TOLERANCES: [u8; 3] = [6, 9, 12];

#[derive(Clone, Copy)]
enum Source {
    PenFg,
    PenBg,
    Inside,
    Outside,
    Between,
}

/// The stroke's shape, foreground and background, for each set of answers to [`choice`]'s questions.
static CHOICES: [(Glyph, Source, Source); 32] = {
    let mut choices = [choice([false; 5]); 32];
    let mut bits = 0;
    while bits < 32 {
        choices[bits] = choice([bits & 16 != 0, bits & 8 != 0, bits & 4 != 0, bits & 2 != 0, bits & 1 != 0]);
        bits += 1;
    }
    choices
};

/// Keeps as much of the pen as it can. The answers say whether the pen's foreground can stand in for the inside and
/// its background for the outside; the same with the glyph inverted; and whether one colour would do for both.
const fn choice(answers: [bool; 5]) -> (Glyph, Source, Source) {
    use Source::{Between, Inside, Outside, PenBg, PenFg};
    match answers {
        [_, true, true, _, _] => (Glyph::Blank, PenFg, PenBg),
        [true, true, ..] => (Glyph::Same, PenFg, PenBg),
        [_, _, true, true, _] => (Glyph::Inverse, PenFg, PenBg),
        [true, _, _, true, _] => (Glyph::Full, PenFg, PenBg),
        [.., true] => (Glyph::Blank, PenFg, Between),
        [true, ..] => (Glyph::Same, PenFg, Outside),
        [_, true, ..] => (Glyph::Same, Inside, PenBg),
        [_, _, true, ..] => (Glyph::Inverse, Outside, PenBg),
        [.., true, _] => (Glyph::Inverse, PenFg, Inside),
        _ => (Glyph::Same, Inside, Outside),
    }
}

pub fn plan(row: Row, pen: Pen, tolerance: u8) -> RowPlan {
    let mut pen = (pen.fg, pen.bg);
    let mut strokes = vec![None; row.wanted.len()];
    for (((planned, wanted), shown), age) in strokes.iter_mut().zip(row.wanted).zip(row.shown).zip(row.ages) {
        let Some(wanted) = wanted.patch() else { continue };
        // The longer an error stands, the smaller it must be.
        let lasting = tolerance.saturating_sub(age / 2).max(tolerance / 3);
        let is_good = shown.patch().is_some_and(|shown| shown.is_near(wanted, lasting));
        let stroke = if wanted.mask.is_shade() { wanted } else { stroke(wanted, pen, tolerance) };
        pen = select_unpredictable(is_good, pen, (stroke.fg, stroke.bg));
        *planned = (!is_good).then_some(stroke);
    }
    strokes
}

/// A colour that the glyph does not show stays the pen's.
#[inline]
fn stroke(wanted: PixelCell, (fg, bg): (CellColor, CellColor), tolerance: u8) -> PixelCell {
    let near =
        |held: CellColor, ink: CellColor| usize::from((held != CellColor::DEFAULT) & held.is_near(ink, tolerance));
    let is_flat = usize::from(wanted.fg.is_near(wanted.bg, tolerance + tolerance / 2));
    let kept = near(fg, wanted.fg) << 4 | near(bg, wanted.bg) << 3;
    let (shape, front, back) = CHOICES[kept | near(bg, wanted.fg) << 2 | near(fg, wanted.bg) << 1 | is_flat];
    let inks = [fg, bg, wanted.fg, wanted.bg, wanted.bg.towards(wanted.fg)];
    let masks = [Mask::EMPTY, Mask::FULL, wanted.mask, !wanted.mask];
    PixelCell { mask: masks[shape as usize], fg: inks[front as usize], bg: inks[back as usize] }
}
