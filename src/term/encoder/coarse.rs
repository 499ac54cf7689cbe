//! Approximates a row for the least sum of squared error and bytes, at a given price of a byte.
//!
//! A change of colour costs as much as six block glyphs or seventeen blanks, so the question is where to change the
//! pen, and to what. A beam search answers it. Each of its paths leaves the pen's two colours open, as the means of
//! whatever it has painted with them so far. A second pass, with the colours fixed, picks the cells worth writing.

use glam::Vec3A;

use super::{Glyph, Row, RowPlan};
use crate::term::cell::PixelCell;
use crate::term::color::{CellColor, ColorMode};
use crate::term::mask::Mask;
use crate::term::writer::Pen;

const BEAM: usize = 6;
const BLANK_BYTES: f32 = 1.0;
const GLYPH_BYTES: f32 = 3.0;
const MOVE_BYTES: f32 = 4.0;
/// What a palette colour saves over a 24-bit one.
const PALETTE_SAVING: f32 = 7.0;
/// A path that has just paid for a colour ranks as if it had not, by a credit that fades at this rate a cell.
const CREDIT_FADE: f32 = 0.8;
/// How much more an error weighs for each frame that it has stood.
const AGE_WEIGHT: f32 = 0.15;

const FG: usize = 0;
const BG: usize = 1;

/// What a cell should look like, and the error of leaving it as it is.
struct Target {
    mask: Mask,
    /// The colours inside and outside the mask, and their shares of the cell.
    colors: [Vec3A; 2],
    shares: [f32; 2],
    mean: Vec3A,
    /// The error of showing only the mean.
    spread: f32,
    skip: f32,
}

/// A pen colour that is still being decided.
#[derive(Clone, Copy)]
struct Blend {
    mean: Vec3A,
    weight: f32,
    /// The share of a newcomer's error that remains once the mean has moved to meet it.
    stiffness: f32,
}

#[derive(Clone, Copy)]
struct Path {
    pen: [Blend; 2],
    cost: f32,
    credit: f32,
    writing: bool,
    last_change: Option<usize>,
}

/// A change of pen, with the colours that it closed.
struct Change {
    x: usize,
    closed: [Option<Blend>; 2],
    previous: Option<usize>,
}

pub fn plan(row: Row, pen: Pen, price: f32, mode: ColorMode) -> RowPlan {
    let targets: Vec<_> = (0..row.wanted.len()).map(|x| Target::at(row, x)).collect();
    let (best, changes) = search(&targets, pen, price, mode);
    let pens = fix_pens(&best, &changes, pen, targets.len(), |blend| blend.ink(price, mode));
    choose_strokes(&targets, &pens, price)
}

fn search(targets: &[Option<Target>], pen: Pen, price: f32, mode: ColorMode) -> (Path, Vec<Change>) {
    let color_bytes = match mode {
        ColorMode::Truecolor => 16.0,
        ColorMode::Ansi256 => 11.0,
        ColorMode::Ansi16 | ColorMode::Linux | ColorMode::None => 5.0,
    };
    let pen = [pen.fg, pen.bg].map(Blend::fixed);
    let mut best = Path { pen, cost: 0.0, credit: 0.0, writing: false, last_change: None };
    let (mut paths, mut changes) = (vec![best], Vec::new());
    for (x, target) in targets.iter().enumerate() {
        let Some(target) = target else { continue };
        let parent = best;
        for path in &mut paths {
            path.step(target, price);
        }
        if target.skip > price * BLANK_BYTES {
            for (renew, bytes) in
                [([false, true], color_bytes), ([true, false], color_bytes), ([true; 2], 2.0 * color_bytes - 3.0)]
            {
                if let Some(path) = parent.renewed(renew, price * bytes, target, price) {
                    let closed = [FG, BG].map(|side| renew[side].then_some(parent.pen[side]));
                    paths.push(Path { last_change: Some(changes.len()), ..path });
                    changes.push(Change { x, closed, previous: parent.last_change });
                }
            }
        }
        best = *paths.iter().min_by(|a, b| a.cost.total_cmp(&b.cost)).unwrap_or(&best);
        // A path this far behind would do better to follow the best one and then buy both its own colours.
        paths.retain(|path| path.cost <= best.cost + 2.0 * color_bytes * price);
        while paths.len() > BEAM {
            let rank = |path: &Path| if path.cost > best.cost { path.cost - path.credit } else { f32::MIN };
            let worst = (0..paths.len()).max_by(|&a, &b| rank(&paths[a]).total_cmp(&rank(&paths[b])));
            paths.swap_remove(worst.unwrap_or(0));
        }
    }
    (best, changes)
}

/// The pen at each cell along a path.
fn fix_pens(
    path: &Path,
    changes: &[Change],
    start: Pen,
    width: usize,
    ink: impl Fn(Blend) -> CellColor,
) -> Vec<[CellColor; 2]> {
    let fix = |side: usize, blend: Blend| if blend.is_fixed() { [start.fg, start.bg][side] } else { ink(blend) };
    let mut pen = [FG, BG].map(|side| fix(side, path.pen[side]));
    let mut pens = vec![pen; width];
    let mut end = width;
    for change in std::iter::successors(path.last_change, |&index| changes[index].previous).map(|index| &changes[index])
    {
        pens[change.x..end].fill(pen);
        pen = [FG, BG].map(|side| change.closed[side].map_or(pen[side], |blend| fix(side, blend)));
        end = change.x;
    }
    pens[..end].fill(pen);
    pens
}

/// Decides between writing and stepping over each cell, by dynamic programming on whether the last was written.
fn choose_strokes(targets: &[Option<Target>], pens: &[[CellColor; 2]], price: f32) -> RowPlan {
    let (mut skipping, mut writing) = (0.0, f32::INFINITY);
    let (mut strokes, mut after_writing) = (RowPlan::with_capacity(targets.len()), Vec::with_capacity(targets.len()));
    for (target, &[fg, bg]) in targets.iter().zip(pens) {
        let (skip, write, stroke) = target.as_ref().map_or((0.0, f32::INFINITY, None), |target| {
            let (glyph, cost) = target.best_glyph(&[fg, bg].map(Blend::fixed), price);
            (target.skip, cost, Some(PixelCell { mask: target.mask_of(glyph), fg, bg }))
        });
        let resuming = skipping + price * MOVE_BYTES;
        after_writing.push([writing < skipping, writing < resuming]);
        (skipping, writing) = (skip + writing.min(skipping), write + writing.min(resuming));
        strokes.push(stroke);
    }
    let mut written = writing < skipping;
    for (stroke, after_writing) in strokes.iter_mut().zip(after_writing).rev() {
        *stroke = stroke.filter(|_| written);
        written = after_writing[usize::from(written)];
    }
    strokes
}

impl Target {
    fn at(row: Row, x: usize) -> Option<Self> {
        let wanted = row.wanted[x].patch()?;
        let colors = [wanted.fg.vector(), wanted.bg.vector()];
        let inside = wanted.mask.area() as f32 / Mask::AREA as f32;
        let weight = 1.0 + AGE_WEIGHT * f32::from(row.ages[x]);
        Some(Self {
            mask: wanted.mask,
            colors,
            shares: [inside, 1.0 - inside],
            mean: colors[BG].lerp(colors[FG], inside),
            spread: inside * (1.0 - inside) * colors[FG].distance_squared(colors[BG]),
            skip: row.shown[x].patch().map_or(f32::INFINITY, |shown| shown.error(wanted) as f32 * weight),
        })
    }

    #[inline]
    fn best_glyph(&self, pen: &[Blend; 2], price: f32) -> (Glyph, f32) {
        let split = |inside: usize, outside: usize| {
            self.shares[0] * pen[inside].error(self.colors[0]) + self.shares[1] * pen[outside].error(self.colors[1])
        };
        let mut best = (Glyph::Blank, self.spread + pen[BG].error(self.mean) + price * BLANK_BYTES);
        let full = self.spread + pen[FG].error(self.mean);
        let inverse = if self.mask.is_shade() { f32::INFINITY } else { split(BG, FG) };
        for (glyph, error) in [(Glyph::Full, full), (Glyph::Same, split(FG, BG)), (Glyph::Inverse, inverse)] {
            let cost = error + price * GLYPH_BYTES;
            if cost < best.1 {
                best = (glyph, cost);
            }
        }
        best
    }

    fn mask_of(&self, glyph: Glyph) -> Mask {
        match glyph {
            Glyph::Blank => Mask::EMPTY,
            Glyph::Full => Mask::FULL,
            Glyph::Same => self.mask,
            Glyph::Inverse => !self.mask,
        }
    }
}

impl Blend {
    const OPEN: Self = Self { mean: Vec3A::ZERO, weight: 0.0, stiffness: 0.0 };

    /// The terminal's default colour is unknown, so it is put far from every other.
    fn fixed(ink: CellColor) -> Self {
        let mean = if ink == CellColor::DEFAULT { Vec3A::splat(-1e5) } else { ink.vector() };
        Self { mean, weight: f32::INFINITY, stiffness: 1.0 }
    }

    fn is_fixed(&self) -> bool {
        self.weight.is_infinite()
    }

    #[inline]
    fn error(&self, color: Vec3A) -> f32 {
        self.stiffness * self.mean.distance_squared(color)
    }

    #[inline]
    fn add(&mut self, color: Vec3A, weight: f32) {
        if !self.is_fixed() && weight > 0.0 {
            self.weight += weight;
            self.mean += (color - self.mean) * (weight / self.weight);
            self.stiffness = self.weight / (self.weight + 0.75);
        }
    }

    fn ink(self, price: f32, mode: ColorMode) -> CellColor {
        let rgb = self.mean.to_array().map(|value| (value + 0.5) as u8);
        let short = CellColor::nearest(rgb, mode.min(ColorMode::Ansi256));
        let worth_it = self.weight * short.vector().distance_squared(self.mean) < price * PALETTE_SAVING;
        if worth_it { short } else { CellColor::nearest(rgb, mode) }
    }
}

impl Path {
    /// Writes the cell or steps over it, whichever is cheaper here.
    #[inline]
    fn step(&mut self, target: &Target, price: f32) {
        let (glyph, write) = target.best_glyph(&self.pen, price);
        // A gap costs one move, charged half on entering it and half on leaving it.
        let half_move = price * MOVE_BYTES / 2.0;
        let (write, skip) =
            if self.writing { (write, target.skip + half_move) } else { (write + half_move, target.skip) };
        self.writing = write < skip;
        self.cost += write.min(skip);
        self.credit *= CREDIT_FADE;
        if self.writing {
            self.paint(target, glyph);
        }
    }

    #[inline]
    fn paint(&mut self, target: &Target, glyph: Glyph) {
        match glyph {
            Glyph::Blank => self.pen[BG].add(target.mean, 1.0),
            Glyph::Full => self.pen[FG].add(target.mean, 1.0),
            Glyph::Same | Glyph::Inverse => {
                let inside = if matches!(glyph, Glyph::Same) { FG } else { BG };
                self.pen[inside].add(target.colors[0], target.shares[0]);
                self.pen[1 - inside].add(target.colors[1], target.shares[1]);
            }
        }
    }

    /// This path with new colours bought for the cell, if the cell has a use for them.
    #[inline]
    fn renewed(mut self, renew: [bool; 2], cost: f32, target: &Target, price: f32) -> Option<Self> {
        self.pen = [FG, BG].map(|side| if renew[side] { Blend::OPEN } else { self.pen[side] });
        let (glyph, write) = target.best_glyph(&self.pen, price);
        self.paint(target, glyph);
        self.cost += cost + write + if self.writing { 0.0 } else { price * MOVE_BYTES / 2.0 };
        (self.credit, self.writing) = (cost, true);
        self.pen.iter().all(|blend| blend.weight > 0.0).then_some(self)
    }
}
