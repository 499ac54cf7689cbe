//! The world as a walker meets it: colliders, liquids and their currents.

use glam::DVec3;

use super::fluids::{self, own_height};
use crate::block::{Behaviour, BlockState, Fluid, Registry, StateId, Tag};
use crate::geom::{Aabb, Axis, BlockBox, BlockPos, ChunkPos, Direction};
use crate::world::World;

/// Boxes closer than this touch. Far from the origin, positions are not much finer.
const TOUCHING: f64 = 1e-6;

/// The boxes of a block that stop bodies.
///
/// A whole cube stops them only if its material blocks motion. A smaller model always does, so that a carpet or a
/// ladder can be stood on.
pub fn colliders(state: &BlockState) -> &[Aabb] {
    if state.material.blocks_motion || !state.shape.is_full() { &state.shape.colliders } else { &[] }
}

/// The liquid that a box stands in.
#[derive(Clone, Copy)]
pub(super) struct Immersion {
    /// From the bottom of the box to the surface.
    pub depth: f64,
    pub hot: bool,
    /// What the current adds to a body's velocity in a tick.
    pub push: DVec3,
}

#[derive(Clone, Copy)]
pub struct Space<'a> {
    pub world: &'a World,
    pub registry: &'a Registry,
    /// The boxes of the blocks nearby that pistons are moving.
    pub moving: &'a [Aabb],
}

impl<'a> Space<'a> {
    /// Air where no chunk is loaded.
    pub(super) fn state(self, pos: BlockPos) -> &'a BlockState {
        &self.registry[self.world.block(pos).unwrap_or(StateId::AIR)]
    }

    pub(super) fn is_loaded(self, bounds: Aabb) -> bool {
        bounds.grown(-TOUCHING).cells().chunks().all(|chunk| self.world.chunk(chunk).is_some())
    }

    /// Whether a point has dropped well clear of the bottom of its chunk.
    pub(super) fn is_below_world(self, pos: BlockPos) -> bool {
        self.world.chunk(ChunkPos::of(pos)).is_some_and(|chunk| pos.y < chunk.height_range().start - 16)
    }

    pub(super) fn overlapped(self, bounds: Aabb) -> impl Iterator<Item = (BlockPos, &'a BlockState)> {
        bounds.grown(-TOUCHING).cells().cells().map(move |pos| (pos, self.state(pos)))
    }

    pub(super) fn is_free(self, bounds: Aabb) -> bool {
        let inner = bounds.grown(-TOUCHING);
        !self.obstacles(inner).any(|obstacle| obstacle.overlaps(inner))
    }

    /// Whether the box touches fire or a hot liquid.
    pub(super) fn burns(self, bounds: Aabb) -> bool {
        self.overlapped(bounds).any(|(_, state)| state.block.behaviour == Behaviour::Fire || state.block.has(Tag::Hot))
    }

    /// How much of `distance` along `axis` the box can move. What it already overlaps does not hold it.
    pub(super) fn clip(self, bounds: Aabb, axis: Axis, distance: f64) -> f64 {
        if distance == 0.0 {
            return 0.0;
        }
        let index = axis as usize;
        let inner = bounds.grown(-TOUCHING);
        let swept = inner.union(inner.moved(DVec3::AXES[index] * (distance + TOUCHING.copysign(distance))));
        let ahead = self.obstacles(swept).filter(|obstacle| obstacle.overlaps(swept) && !obstacle.overlaps(inner));
        ahead.fold(distance, |free, obstacle| {
            if distance > 0.0 {
                free.min(obstacle.min[index] - bounds.max[index])
            } else {
                free.max(obstacle.max[index] - bounds.min[index])
            }
        })
    }

    /// The colliders that may reach into `area`, from a cell lower too, since fences stand taller than theirs.
    fn obstacles(self, area: Aabb) -> impl Iterator<Item = Aabb> {
        let cells = area.cells();
        BlockBox { min: cells.min - BlockPos::Y, ..cells }
            .cells()
            .flat_map(move |pos| colliders(self.state(pos)).iter().map(move |collider| collider.moved(pos.as_dvec3())))
            .chain(self.moving.iter().copied())
    }

    pub(super) fn immersion(self, bounds: Aabb) -> Option<Immersion> {
        let (mut found, mut lift): (Option<Immersion>, f64) = (None, 0.0);
        for (pos, state) in self.overlapped(bounds) {
            let Some(fluid) = state.fluid else { continue };
            let height =
                if self.fluid(pos + Direction::Up, fluid.kind).is_some() { 1.0 } else { own_height(fluid).into() };
            let depth = f64::from(pos.y) + height - bounds.min.y;
            if depth > 0.0 {
                let sum = found.get_or_insert(Immersion { depth, hot: false, push: DVec3::ZERO });
                sum.depth = sum.depth.max(depth);
                sum.hot |= self.registry[fluid.kind].block.has(Tag::Hot);
                sum.push += self.current(pos);
                if state.block.behaviour == Behaviour::BubbleColumn {
                    lift += if state.is("drag") { -0.03 } else { 0.06 };
                }
            }
        }
        found.map(|sum| {
            let current = sum.push.normalize_or_zero() * if sum.hot { 0.0023 } else { 0.014 };
            Immersion { push: current + DVec3::Y * lift, ..sum }
        })
    }

    /// The way that the liquid in a cell runs, as a unit vector. Zero where it is still, or there is none.
    pub fn current(self, pos: BlockPos) -> DVec3 {
        fluids::current(|pos| self.state(pos), pos)
    }

    fn fluid(self, pos: BlockPos, kind: StateId) -> Option<Fluid> {
        self.state(pos).fluid.filter(|fluid| fluid.kind == kind)
    }
}
