//! How far a box can move before a block's shape stops it, from outside or from within.

use glam::DVec3;

use super::movement::EPSILON;
use crate::geom::Aabb;

/// The boxes of one block or entity, measured from `origin`.
#[derive(Clone, Copy)]
pub(in crate::sim) struct Solid<'a> {
    pub boxes: &'a [Aabb],
    pub origin: DVec3,
}

impl Solid<'_> {
    /// Its boxes, where they are in the world.
    #[inline]
    pub fn placed(self) -> impl Iterator<Item = Aabb> {
        self.boxes.iter().map(move |bounds| bounds.moved(self.origin))
    }

    /// How much of `distance` the box can go along one axis.
    ///
    /// The game cuts a shape into a grid, and stops a box at the next filled part of it. So a box that is inside a whole
    /// cube moves freely, but one inside a piston's base gets only as far as the next quarter of a block.
    #[inline]
    pub(super) fn clip(self, bounds: Aabb, axis: usize, distance: f64) -> f64 {
        let (inner, sign) = (bounds.grown(-EPSILON), distance.signum());
        let front = if distance > 0.0 { bounds.max[axis] } else { bounds.min[axis] };
        let gap_to = |plane: f64| (plane - front) * sign;
        let mut allowed = distance.abs();
        for obstacle in self.placed() {
            let is_in_line =
                |across: usize| inner.min[across] < obstacle.max[across] && obstacle.min[across] <= inner.max[across];
            if !is_in_line((axis + 1) % 3) || !is_in_line((axis + 2) % 3) {
                continue;
            }
            let faces = [obstacle.min[axis], obstacle.max[axis]].map(gap_to);
            let (near, far) = (faces[0].min(faces[1]), faces[0].max(faces[1]));
            if near >= -EPSILON {
                allowed = allowed.min(near);
            } else if far > 0.0 {
                let inside = self.grid(axis).map(gap_to).filter(|&gap| gap >= -EPSILON && gap < far - EPSILON);
                allowed = inside.fold(allowed, f64::min);
            }
        }
        allowed * sign
    }

    /// The planes across an axis that cut it. A box whose sides all lie on halves, quarters or eighths of its cell cuts
    /// the whole cell that finely.
    fn grid(self, axis: usize) -> impl Iterator<Item = f64> {
        let planes = self.boxes.iter().flat_map(move |bounds| {
            let parts = [0, 1, 2].map(|axis| parts_of_cell(bounds.min[axis], bounds.max[axis]));
            let parts = parts[axis].filter(|_| !parts.contains(&None)).unwrap_or(0);
            (1..parts).map(move |part| f64::from(part) / f64::from(parts)).chain([bounds.min[axis], bounds.max[axis]])
        });
        planes.map(move |plane| plane + self.origin[axis])
    }
}

/// The fewest equal parts of a cell, up to eight, that have a boundary at both places.
fn parts_of_cell(low: f64, high: f64) -> Option<u8> {
    let is_on_boundary = |place: f64, parts: f64| (place * parts - (place * parts).round()).abs() < EPSILON * parts;
    let fits = |&parts: &u8| is_on_boundary(low, parts.into()) && is_on_boundary(high, parts.into());
    [1, 2, 4, 8].into_iter().find(fits).filter(|_| low >= -EPSILON && high <= 1.0 + EPSILON)
}
