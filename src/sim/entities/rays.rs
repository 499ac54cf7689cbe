//! Where a straight line first meets a block.

use glam::DVec3;

use super::colliders;
use super::movement::EPSILON;
use crate::geom::{Aabb, BlockPos, Direction, cell_of};
use crate::sim::Context;

#[derive(Clone, Copy, Debug)]
pub(super) struct BlockHit {
    pub point: DVec3,
    pub pos: BlockPos,
    pub face: Direction,
}

/// The share of `way` after which a line from outside enters the box, and the face that it enters by.
pub(super) fn entry(bounds: Aabb, from: DVec3, way: DVec3) -> Option<(f64, Direction)> {
    bounds.ray_entry(from, way).filter(|&(share, _)| share > 0.0 && share < 1.0)
}

pub(super) fn contains(bounds: Aabb, point: DVec3) -> bool {
    bounds.min.cmple(point).all() && point.cmplt(bounds.max).all()
}

pub(super) fn first_block(world: &Context, from: DVec3, to: DVec3) -> Option<BlockHit> {
    let way = to - from;
    if way.length_squared() < EPSILON {
        return None;
    }
    let (mut pos, step) = (cell_of(from), way.signum().as_ivec3());
    let stride = way.abs().recip();
    let to_border = DVec3::select(way.cmpgt(DVec3::ZERO), 1.0 - from.fract_gl(), from.fract_gl());
    let mut borders = DVec3::select(way.cmpeq(DVec3::ZERO), DVec3::INFINITY, to_border * stride);
    let just_inside = from + way * 0.001;
    loop {
        let boxes = colliders(world.state(pos)).iter().map(|collider| collider.moved(pos.as_dvec3()));
        let hits = boxes.filter_map(|bounds| {
            if contains(bounds, just_inside) {
                Some((0.001, Direction::nearest(-way)))
            } else {
                entry(bounds, from, way)
            }
        });
        if let Some((share, face)) = hits.min_by(|a, b| a.0.total_cmp(&b.0)) {
            return Some(BlockHit { point: from + way * share, pos, face });
        }
        let axis = borders.min_position();
        if borders[axis] > 1.0 {
            return None;
        }
        pos[axis] += step[axis];
        borders[axis] += stride[axis];
    }
}
