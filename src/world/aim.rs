//! Finding the block that a ray hits.

use glam::DVec3;

use super::World;
use crate::block::{Registry, StateId};
use crate::geom::{Aabb, BlockPos, Direction, Pose, cell_of};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    pub pos: BlockPos,
    pub state: StateId,
    pub face: Direction,
    pub point: DVec3,
}

impl World {
    /// The first block within `reach` that is `wanted` and whose outline the line of sight meets. Liquids have no
    /// outline, so the line passes through them.
    pub fn aim(
        &self,
        registry: &Registry,
        from: Pose,
        reach: f64,
        wanted: impl Fn(BlockPos, StateId) -> bool,
    ) -> Option<Hit> {
        self.aim_at_boxes(
            from,
            reach,
            |pos, state| if wanted(pos, state) { &registry[state].shape.outline } else { &[] },
        )
    }

    /// The first block within `reach` at which the line of sight meets one of the boxes that `outline` gives for it.
    pub fn aim_at_boxes<'a>(
        &self,
        from: Pose,
        reach: f64,
        outline: impl Fn(BlockPos, StateId) -> &'a [Aabb],
    ) -> Option<Hit> {
        let direction = from.forward();
        cells_along(from.eye, direction, reach).find_map(|pos| {
            let state = self.block(pos)?;
            let origin = from.eye - pos.as_dvec3();
            let entries = outline(pos, state).iter().filter_map(|part| part.ray_entry(origin, direction));
            let (distance, face) = entries.min_by(|a, b| a.0.total_cmp(&b.0)).filter(|entry| entry.0 <= reach)?;
            Some(Hit { pos, state, face, point: from.eye + direction * distance })
        })
    }
}

/// The cells that a ray passes through, in order.
fn cells_along(origin: DVec3, direction: DVec3, reach: f64) -> impl Iterator<Item = BlockPos> {
    let first = cell_of(origin);
    let step = direction.signum().as_ivec3();
    let stride = direction.abs().recip();
    let far_sides = (first + step.max(BlockPos::ZERO)).as_dvec3();
    let mut crossings = DVec3::select(stride.is_finite_mask(), (far_sides - origin).abs() * stride, DVec3::INFINITY);
    std::iter::successors(Some(first), move |&(mut cell)| {
        let axis = crossings.min_position();
        (crossings[axis] <= reach).then(|| {
            crossings[axis] += stride[axis];
            cell[axis] += step[axis];
            cell
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_line_of_sight_passes_water_and_the_empty_half_of_a_slab() {
        let registry = Registry::builtin();
        let mut world = World::void(0..1);
        for (z, block) in [(-1, "water"), (-2, "stone_slab"), (-3, "stone")] {
            world.set_block(BlockPos::new(0, 0, z), registry.parse(block).unwrap());
        }
        let aim = |y, reach| {
            let north = Pose { eye: DVec3::new(0.5, y, 0.5), yaw: 180.0, pitch: 0.0 };
            world.aim(&registry, north, reach, |_, _| true).map(|hit| (hit.pos.z, hit.face))
        };
        assert_eq!(aim(0.25, 5.0), Some((-2, Direction::South)));
        assert_eq!(aim(0.75, 5.0), Some((-3, Direction::South)));
        assert_eq!(aim(0.75, 2.0), None);
    }
}
