//! Joins a box that was laid down as it stood to what is round it.

use super::{Rule, Simulation, UpdateFlags, nature};
use crate::block::StateId;
use crate::geom::{BlockBox, BlockPos, Direction};
use crate::task;

impl Simulation {
    /// Lets the blocks on both sides of each face notice each other. Deeper in, nothing is updated, so that a machine's
    /// observers do not fire and its pistons stay as they were.
    pub(super) fn join_seams(&mut self, area: BlockBox, rule: Rule) {
        for side in Direction::ALL {
            let (axis, mut face) = (side.axis() as usize, area);
            let layer = if side.is_positive() { area.max[axis] } else { area.min[axis] };
            (face.min[axis], face.max[axis]) = (layer, layer);
            for inner in task::tracked("updating", face.volume() as usize, face.cells()) {
                self.settle_at_seam(inner, false, rule);
                self.settle_at_seam(inner + side, true, rule);
            }
        }
    }

    /// What was laid down stays even with nothing to hold it, since its floor may be the next thing to come.
    fn settle_at_seam(&mut self, pos: BlockPos, may_fall: bool, rule: Rule) {
        let state = self.get(pos);
        if state == StateId::AIR || self.updates.runaway.is_some() {
            return;
        }
        match self.fit_by_shape(pos, state) {
            StateId::AIR if may_fall => {
                nature::destroy(self, pos, rule.because("what held it was taken away by a command"));
            }
            StateId::AIR => return,
            fitted => drop(self.set(pos, fitted, UpdateFlags::ALL, rule.because("joined to what a command laid down"))),
        }
        self.update_cell(pos, StateId::AIR);
    }

    /// As [`fit`](Self::fit), but for the blocks that would answer with more than a new shape.
    fn fit_by_shape(&mut self, pos: BlockPos, state: StateId) -> StateId {
        if self.rules_of(state).layers.iter().any(|hooks| hooks.is_set_as_given) { state } else { self.fit(pos, state) }
    }

    /// Whether `state` would find what it needs to stay at `pos`.
    pub fn can_stand(&self, pos: BlockPos, state: StateId) -> bool {
        self.clone().fit_by_shape(pos, state) != StateId::AIR
    }

    /// Whether the block at `pos` passes power on.
    pub fn is_conductor(&self, pos: BlockPos) -> bool {
        self.info_at(pos).conducts()
    }
}
