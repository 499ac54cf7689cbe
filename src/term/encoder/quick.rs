//! Approximates a row in one cheap pass, by treating colours that the eye cannot tell apart in motion as equal.

use super::{Row, Strokes};
use crate::term::cell::Patch;
use crate::term::ink::Ink;
use crate::term::mask::Mask;
use crate::term::writer::Pen;

/// Squared errors, in the order tried: about 4 and 8 levels in each channel.
pub const TOLERANCES: [u32; 2] = [48, 192];

pub fn plan(row: Row, mut pen: Pen, tolerance: u32) -> Strokes {
    let strokes = row.wanted.iter().zip(row.shown).zip(row.ages).map(|((wanted, shown), &age)| {
        let wanted = wanted.patch()?;
        if shown.patch().is_some_and(|shown| shown.error(wanted) * (2 + u32::from(age)) <= tolerance * 2) {
            return None;
        }
        let stroke = stroke(wanted, pen, tolerance);
        (pen.fg, pen.bg) = (stroke.fg, stroke.bg);
        Some(stroke)
    });
    strokes.collect()
}

/// Keeps as much of the pen as the tolerance allows. A colour that the glyph does not show stays the pen's.
#[inline]
fn stroke(wanted: Patch, pen: Pen, tolerance: u32) -> Patch {
    let near = |held: Ink, ink: Ink| held != Ink::DEFAULT && held.error(ink) <= tolerance;
    let kept = |mask| Patch { mask, fg: pen.fg, bg: pen.bg };
    if wanted.mask.is_shade() {
        return wanted;
    }
    // Whether the pen can stand in for each colour as it is, and then with the glyph inverted.
    match (near(pen.fg, wanted.fg), near(pen.bg, wanted.bg), near(pen.bg, wanted.fg), near(pen.fg, wanted.bg)) {
        (_, true, true, _) => kept(Mask::EMPTY),
        (true, true, ..) => kept(wanted.mask),
        (.., true, true) => kept(!wanted.mask),
        (true, .., true) => kept(Mask::FULL),
        _ if wanted.fg.error(wanted.bg) <= tolerance * 2 => {
            Patch { bg: wanted.bg.towards(wanted.fg), ..kept(Mask::EMPTY) }
        }
        (true, ..) => Patch { fg: pen.fg, ..wanted },
        (_, true, ..) => Patch { bg: pen.bg, ..wanted },
        (.., true, _) => Patch { bg: pen.bg, ..wanted.inverted() },
        (.., true) => Patch { fg: pen.fg, ..wanted.inverted() },
        _ => wanted,
    }
}
