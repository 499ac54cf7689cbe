//! A camera that has a build in view.

use glam::{DVec3, IVec3};
use itertools::Itertools;

use super::{CELL_COUNT, Cells, cell_offset};
use crate::geom::{BlockBox, Pose, SectionPos};

const HALF_FIELD_OF_VIEW: f64 = 28_f64.to_radians();
const WIDTH_OVER_HEIGHT: f64 = 1.5;
/// From further away, a build is lost in the fog.
const MAX_DISTANCE: f64 = 240.0;

/// From above a corner, nearer the broad side: all that `is_built`, or the busiest part of a build too large for that.
/// `None` if nothing is.
pub fn frame<'a, T: Copy + PartialEq + 'a>(
    sections: impl Iterator<Item = (SectionPos, &'a Cells<T>)>,
    is_built: impl Fn(T) -> bool,
) -> Option<Pose> {
    let parts = sections.filter_map(|(pos, cells)| part(pos, cells, &is_built)).collect_vec();
    let whole = parts.iter().map(|(area, _)| *area).reduce(BlockBox::union)?;
    // The box itself would mislead: one stray block can make a wall's box deeper than it is wide.
    let breadth: DVec3 = parts.iter().map(|(area, count)| area.aabb().size() * *count as f64).sum();
    let away = away_from(breadth);
    let pose = facing(whole, away);
    if pose.eye.distance(whole.aabb().center()) <= MAX_DISTANCE {
        return Some(pose);
    }
    let cubes = parts.iter().map(|(area, count)| ((area.min >> 6u8).to_array(), *count)).into_grouping_map().sum();
    let corner = IVec3::from(cubes.into_iter().max_by_key(|&(cube, count)| (count, cube))?.0) << 6u8;
    let busiest = BlockBox::new(corner, corner + 63).grown(16);
    parts
        .iter()
        .filter_map(|(area, _)| area.intersection(busiest))
        .reduce(BlockBox::union)
        .map(|area| facing(area, away))
}

/// The same for a box, however large.
pub fn frame_box(area: BlockBox) -> Pose {
    let (middle, pose) = (area.aabb().center(), facing(area, away_from(area.aabb().size())));
    Pose { eye: middle + (pose.eye - middle).clamp_length_max(MAX_DISTANCE), ..pose }
}

fn away_from(breadth: DVec3) -> DVec3 {
    if breadth.x >= breadth.z { DVec3::new(0.55, 0.5, 1.0) } else { DVec3::new(1.0, 0.5, 0.55) }.normalize()
}

/// The box round a section's built cells, and their count.
fn part<T: Copy + PartialEq>(
    pos: SectionPos,
    cells: &Cells<T>,
    is_built: impl Fn(T) -> bool,
) -> Option<(BlockBox, usize)> {
    let Some(values) = cells.dense() else {
        return is_built(cells.get(0)).then(|| (BlockBox::new(pos.origin(), pos.origin() + 15), CELL_COUNT));
    };
    let built = values.iter().positions(|value| is_built(*value));
    let cells = built.map(|index| (BlockBox::cell(pos.origin() + cell_offset(index)), 1));
    cells.reduce(|(area, count), (cell, _)| (area.union(cell), count + 1))
}

/// The nearest pose in the direction `away` that has all of `area` in view.
fn facing(area: BlockBox, away: DVec3) -> Pose {
    let (middle, size) = (area.aabb().center(), area.aabb().size());
    let pose = Pose::looking_at(away, DVec3::ZERO);
    let distance_for = |corner: IVec3| {
        let corner = (corner.as_dvec3() - 0.5) * size;
        let off_axis = corner.dot(pose.up()).abs().max(corner.dot(pose.right()).abs() / WIDTH_OVER_HEIGHT);
        corner.dot(away) + off_axis / HALF_FIELD_OF_VIEW.tan()
    };
    let distance = BlockBox::new(IVec3::ZERO, IVec3::ONE).cells().map(distance_for).fold(3.0, f64::max);
    Pose { eye: middle + away * distance, ..pose }
}
