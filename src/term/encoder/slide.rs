//! Motion compensation: when the camera turns or the map pans, most of the new row is already on the screen, further
//! along. Deleting and inserting characters slides it into place for a few bytes.
//!
//! Perspective moves the edges of the picture faster than its middle, and overlays stay still, so each stretch of a
//! row gets its own offset, by dynamic programming over the stretches.

use super::Row;
use crate::term::cell::Cell;

/// Cells that share an offset.
const STRETCH: usize = 16;
/// The mismatch at which a cell may as well be painted afresh.
const REPAINT: i16 = 36;
/// What an edit's bytes are worth in mismatch.
const EDIT: u32 = 160;
/// What each inserted blank adds to that.
const INSERTED: u32 = 8;
/// A feature value that nothing matches.
const NOTHING: i16 = -1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edit {
    Delete { x: usize, count: usize },
    Insert { x: usize, count: usize },
}

impl Edit {
    /// Does to a row what the terminal will do.
    pub fn apply<T: Copy>(self, row: &mut [T], blank: T) {
        let width = row.len();
        match self {
            Self::Delete { x, count } => {
                row.copy_within(x + count.., x);
                row[width - count..].fill(blank);
            }
            Self::Insert { x, count } => {
                row.copy_within(x..width - count, x + count);
                row[x..x + count].fill(blank);
            }
        }
    }
}

/// The edits that bring the shown row closest to the wanted one, in the order to make them.
pub fn find(row: Row) -> Vec<Edit> {
    let width = row.wanted.len();
    // Terminals differ in what they make of half a wide character.
    if row.shown.iter().any(|cell| cell.is_wide() || *cell == Cell::Tail) {
        return Vec::new();
    }
    // They also differ in what becomes of an image on the cells that slide.
    let is_covered = |cells: &[Cell]| cells.contains(&Cell::Covered);
    if width < 2 * STRETCH || is_covered(row.shown) || is_covered(row.wanted) {
        return Vec::new();
    }
    let reach = width / 4;
    let offsets = align(&Features::of(row.wanted, 0), &Features::of(row.shown, reach), reach);
    let (mut deletes, mut inserts, mut before) = (Vec::new(), Vec::new(), reach);
    for (x, offset) in (0..width).step_by(STRETCH).zip(offsets) {
        if offset > before {
            let x = (x + before).saturating_sub(reach).min(width - 1);
            deletes.push(Edit::Delete { x, count: (offset - before).min(width - x) });
        } else if offset < before {
            inserts.push(Edit::Insert { x, count: (before - offset).min(width - x) });
        }
        before = offset;
    }
    // Deleting first means that no insertion pushes a cell that is still needed off the right edge.
    deletes.into_iter().rev().chain(inserts).collect()
}

/// Three numbers for each cell, a plane for each so that comparing them vectorizes.
struct Features([Vec<i16>; 3]);

impl Features {
    /// With `margin` cells of nothing on each side, and more to fill the last stretch.
    fn of(cells: &[Cell], margin: usize) -> Self {
        let length = cells.len().next_multiple_of(STRETCH) + 2 * margin;
        let mut planes = [(); 3].map(|()| vec![NOTHING; length]);
        for (x, cell) in (margin..).zip(cells) {
            for (plane, value) in planes.iter_mut().zip(features(cell)) {
                plane[x] = value;
            }
        }
        Self(planes)
    }

    #[inline]
    fn stretch(&self, x: usize) -> [&[i16]; 3] {
        self.0.each_ref().map(|plane| &plane[x..x + STRETCH])
    }
}

/// The brightness of a patch's two colours, and its blueness. Text matches only the same character.
fn features(cell: &Cell) -> [i16; 3] {
    match cell {
        Cell::Pixels(patch) => {
            let ([r, g, b], [r2, g2, b2]) = (patch.fg.rgb().map(i16::from), patch.bg.rgb().map(i16::from));
            [(r + 2 * g + b) / 4, (r2 + 2 * g2 + b2) / 4, (b + b2 - g - g2) / 4]
        }
        Cell::Text(text) => [1000 + i16::from(text.symbol()[0]) * REPAINT, 0, 0],
        Cell::Tail | Cell::Covered | Cell::Unknown => [NOTHING; 3],
    }
}

#[inline]
fn mismatch(a: [&[i16]; 3], b: [&[i16]; 3]) -> u32 {
    let cell = |x: usize| (a[0][x] - b[0][x]).abs() + (a[1][x] - b[1][x]).abs() + (a[2][x] - b[2][x]).abs();
    (0..STRETCH).map(|x| cell(x).min(REPAINT)).sum::<i16>() as u32
}

/// Each stretch's offset into `shown`, where `reach` means no movement.
fn align(wanted: &Features, shown: &Features, reach: usize) -> Vec<usize> {
    let mut costs = vec![u32::MAX / 2; 2 * reach + 1];
    costs[reach] = 0;
    let mut origins = Vec::new();
    for x in (0..wanted.0[0].len()).step_by(STRETCH) {
        let arrivals = arrivals(&costs);
        let stretch = wanted.stretch(x);
        for (offset, (cost, (arrival, _))) in costs.iter_mut().zip(&arrivals).enumerate() {
            *cost = arrival + mismatch(stretch, shown.stretch(x + offset));
        }
        origins.push(arrivals);
    }
    let mut offset = (0..costs.len()).min_by_key(|&offset| costs[offset]).unwrap_or(reach);
    let mut offsets: Vec<_> = origins
        .iter()
        .rev()
        .map(|arrivals| {
            let origin = arrivals[offset].1;
            std::mem::replace(&mut offset, origin)
        })
        .collect();
    offsets.reverse();
    offsets
}

/// For each offset, the least cost of reaching it from the last stretch, and the offset that it comes from.
fn arrivals(costs: &[u32]) -> Vec<(u32, usize)> {
    let mut arrivals: Vec<_> = costs.iter().copied().zip(0..).collect();
    let (mut by_deleting, mut by_inserting) = ((u32::MAX, 0), (u32::MAX / 2, 0));
    for (low, high) in (0..costs.len()).zip((0..costs.len()).rev()) {
        arrivals[low] = arrivals[low].min(by_deleting);
        by_deleting = by_deleting.min((costs[low] + EDIT, low));
        arrivals[high] = arrivals[high].min(by_inserting);
        by_inserting = by_inserting.min((costs[high] + EDIT, high));
        by_inserting.0 += INSERTED;
    }
    arrivals
}
