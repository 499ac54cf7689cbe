//! The table by which the core calls rules. Each state has two: nature's, which runs first, and its block's own.

use super::{Reason, Simulation};
use crate::block::StateId;
use crate::geom::{BlockPos, Direction};

type Act = fn(&mut Simulation, BlockPos, StateId);
type React = fn(&mut Simulation, BlockPos, StateId, StateId);
pub(super) type Reshape = fn(&mut Simulation, BlockPos, StateId, Direction, StateId) -> Option<(StateId, Reason)>;
type Answer = fn(&mut Simulation, BlockPos, StateId) -> bool;

/// Every hook is given the cell and its state first.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Hooks {
    /// The cell took this state, from the one given last, which may be of the same block.
    pub placed: Option<React>,
    /// The block left the cell; the flag says whether a piston took it.
    pub removed: Option<fn(&mut Simulation, BlockPos, StateId, bool)>,
    /// A neighbour update, sent by the block given last.
    pub neighbor: Option<React>,
    /// The neighbour on that side took that state. The answer is the state to take; air breaks the block.
    pub shape: Option<Reshape>,
    pub tick: Option<Act>,
    pub fluid_tick: Option<Act>,
    /// Only states that have this are ever rolled.
    pub random_tick: Option<Act>,
    pub entity_inside: Option<Act>,
    /// A right click. The answer is whether the block takes it.
    pub used: Option<Answer>,
    /// Runs each tick until it answers `false`, and again once the cell or an inventory beside it changes.
    pub machine: Option<Answer>,
}

impl Simulation {
    /// Both tables' entries in one slot, in the order to call them.
    #[inline]
    pub(super) fn hooks<T>(&self, state: StateId, slot: impl Fn(&Hooks) -> Option<T>) -> [Option<T>; 2] {
        let [nature, component] = &self.traits(state).hooks;
        [slot(nature), slot(component)]
    }

    pub(super) fn call(&mut self, pos: BlockPos, state: StateId, slot: impl Fn(&Hooks) -> Option<Act>) {
        for hook in self.hooks(state, slot).into_iter().flatten() {
            hook(self, pos, state);
        }
    }

    /// Tells the block that a body overlaps its cell.
    pub(super) fn entity_inside(&mut self, pos: BlockPos) {
        self.call(pos, self.get(pos), |hooks| hooks.entity_inside);
        self.wake(pos);
        self.wake(pos + Direction::Down);
    }
}
