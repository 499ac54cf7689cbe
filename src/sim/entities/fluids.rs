//! How deep an entity is in water or lava, and how their currents push it.

use glam::DVec3;

use super::Mover;
use super::movement::normalized;
use crate::block::{Behaviour, BlockState, Fluid, StateId, Tag};
use crate::geom::{BlockPos, Direction};
use crate::sim::Context;

/// From the bottom of an entity's box to the surface, for each liquid that it touches.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Depths {
    pub water: Option<f64>,
    pub lava: Option<f64>,
}

/// How far up its cell a liquid stands when none is above it.
pub(super) fn own_height(fluid: Fluid) -> f32 {
    f32::from(if fluid.level >= 8 { 8 } else { 8 - fluid.level }) / 9.0
}

pub(super) fn is_hot(world: &Context, fluid: Fluid) -> bool {
    world.registry()[fluid.kind].block.has(Tag::Hot)
}

/// The height of the liquid's surface in its cell.
pub(super) fn surface(world: &Context, pos: BlockPos, fluid: Fluid) -> f64 {
    let is_covered = world.state(pos + Direction::Up).fluid.is_some_and(|above| above.kind == fluid.kind);
    f64::from(pos.y) + f64::from(if is_covered { 1.0 } else { own_height(fluid) })
}

/// The way that the liquid in a cell runs, as a unit vector. Zero where it is still, or there is none.
pub(super) fn current<'a>(state_at: impl Fn(BlockPos) -> &'a BlockState, pos: BlockPos) -> DVec3 {
    let Some(fluid) = state_at(pos).fluid else { return DVec3::ZERO };
    let own = own_height(fluid);
    let same = |state: &BlockState| state.fluid.filter(|other| other.kind == fluid.kind).map(own_height);
    let drop_toward = |side: Direction| {
        let next = state_at(pos + side);
        if next.fluid.is_some() {
            return same(next).map(|height| own - height);
        }
        let is_open = !next.material.blocks_motion;
        same(state_at(pos + side + Direction::Down)).filter(|_| is_open).map(|height| own - (height - 8.0 / 9.0))
    };
    let slope = |side: Direction| Some(side.offset().as_dvec3() * f64::from(drop_toward(side)?));
    let flow: DVec3 = Direction::HORIZONTAL.into_iter().filter_map(slope).sum();
    let is_wall = |side: Direction, cell: BlockPos| {
        let state = state_at(cell);
        same(state).is_none() && state.block.behaviour != Behaviour::Ice && state.shape.sturdy.contains(side)
    };
    let has_wall = |side: Direction| is_wall(side, pos + side) || is_wall(side, pos + side + Direction::Up);
    if fluid.level >= 8 && Direction::HORIZONTAL.into_iter().any(has_wall) {
        return normalized(normalized(flow) - DVec3::Y * 6.0);
    }
    normalized(flow)
}

/// The currents in the cells of one liquid that a box touches.
#[derive(Default)]
struct Currents {
    depth: Option<f64>,
    sum: DVec3,
}

impl Mover<'_> {
    /// Measures how deep it is in each liquid, and takes the push of their currents.
    pub(super) fn feel_fluids(&mut self) {
        let (world, bounds) = (&*self.world, self.entity.bounds());
        let inner = bounds.grown(-0.001);
        let [mut water, mut lava] = [Currents::default(), Currents::default()];
        let cells = inner.cells();
        for (x, y, z) in
            itertools::iproduct!(cells.min.x..=cells.max.x, cells.min.y..=cells.max.y, cells.min.z..=cells.max.z)
        {
            let pos = BlockPos::new(x, y, z);
            let id = world.get(pos);
            let Some(fluid) = (id != StateId::AIR).then(|| world.registry()[id].fluid).flatten() else { continue };
            let top = surface(world, pos, fluid);
            if top >= inner.min.y {
                let currents = if is_hot(world, fluid) { &mut lava } else { &mut water };
                let depth = *currents.depth.insert(currents.depth.unwrap_or(0.0).max(top - bounds.min.y));
                currents.sum += current(|pos| world.state(pos), pos) * if depth < 0.4 { depth } else { 1.0 };
            }
        }
        self.depths = Depths { water: water.depth, lava: lava.depth };
        self.entity.progress.in_water = water.depth.is_some();
        let lava_strength = if self.world.is_ultrawarm() { 0.007 } else { 0.007 / 3.0 };
        self.drift(&water, 0.014);
        self.drift(&lava, lava_strength);
    }

    fn drift(&mut self, currents: &Currents, strength: f64) {
        /// A current moves what is at rest by at least this much.
        const LEAST_PUSH: f64 = 0.0045;
        if currents.sum.length_squared() < f64::from(1e-5_f32) || self.entity.kind.swims {
            return;
        }
        let is_at_rest = self.entity.motion.with_y(0.0).abs().max_element() < 0.003;
        self.entity.motion += normalized(currents.sum) * if is_at_rest { strength.max(LEAST_PUSH) } else { strength };
    }
}
