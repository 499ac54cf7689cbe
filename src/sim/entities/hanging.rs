//! Item frames and paintings hang for as long as their wall stands.

use glam::DVec3;
use itertools::Itertools;

use super::movement::{EPSILON, is_clear};
use super::{Mover, RULE, scatter};
use crate::entity::{EntityData, Groups};
use crate::geom::{Aabb, BlockPos, Direction};
use crate::sim::Context;

/// The ticks between one look at the wall and the next.
const CHECK_PERIOD: u32 = 101;

impl Context {
    /// What a comparator reads from the one item frame in a cell that faces that way, if there is just one.
    pub(in crate::sim) fn frame_reading(&self, pos: BlockPos, facing: Direction) -> Option<u8> {
        if !self.has_entities() {
            return None;
        }
        let frames = self.entities_in(Aabb::UNIT.moved(pos.as_dvec3()), Groups::ITEM_FRAME);
        let readings = frames.into_iter().filter_map(|(_, entity)| match &entity.data {
            EntityData::Hanging(frame) if frame.facing == facing => Some(frame.signal()),
            _ => None,
        });
        readings.exactly_one().ok()
    }
}

impl Mover<'_> {
    pub(super) fn is_fixed(&self) -> bool {
        matches!(&self.entity.data, EntityData::Hanging(hanging) if hanging.is_fixed)
    }

    pub(super) fn tick_hanging(&mut self) {
        let EntityData::Hanging(hanging) = &self.entity.data else { return };
        let bounds = self.entity.bounds().grown(-EPSILON);
        let wall = bounds.moved(hanging.facing.offset().as_dvec3() * -0.5).cells();
        let holds = |pos| {
            !self.world.is_loaded(pos) || {
                let state = self.world.state(pos);
                state.material.solid || !super::colliders(state).is_empty()
            }
        };
        if hanging.is_fixed || wall.cells().all(holds) && is_clear(self.world, bounds) {
            return;
        }
        let ticks = &mut self.entity.progress.ticks;
        *ticks = ticks.wrapping_add(1);
        if ticks.is_multiple_of(CHECK_PERIOD) {
            self.destroy(RULE.because("the {entity} fell: its wall is gone, or a block is in its place"));
        }
    }

    /// Whatever moves something that hangs breaks it. False if it does not hang.
    pub(super) fn knock_off_wall(&mut self) -> bool {
        let hangs = matches!(self.entity.data, EntityData::Hanging(_));
        if hangs {
            self.entity.motion = DVec3::ZERO;
            self.hurt(1.0, RULE.because("a piston knocked the {entity} off its wall"));
        }
        hangs
    }

    /// False if it is not a frame with an item in it.
    pub(super) fn knock_item_out(&mut self) -> bool {
        let EntityData::Hanging(frame) = &mut self.entity.data else { return false };
        let Some(stack) = frame.item.take_if(|_| !frame.is_fixed) else { return false };
        scatter(self.world, &self.entity, [stack]);
        true
    }
}
