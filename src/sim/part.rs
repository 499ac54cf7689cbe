//! What the hot paths ask of a state, read from its properties once.

use super::{Hooks, inventory, nature, piston, redstone};
use crate::block::{Behaviour, BlockState, Registry, StateId};
use crate::geom::Direction;

#[derive(Debug)]
pub(super) struct Traits {
    pub part: Part,
    pub hooks: [Hooks; 2],
}

impl Traits {
    pub fn of(state: &BlockState, registry: &Registry) -> Self {
        let tables = [piston::hooks, inventory::hooks, redstone::hooks, nature::own_hooks];
        let component = tables.into_iter().find_map(|hooks| hooks(state));
        let hooks = [nature::hooks(state), component.unwrap_or_default()];
        let any = |has: fn(&Hooks) -> bool| hooks.iter().any(has);
        let facing = state.get("facing").and_then(|facing| facing.parse().ok()).unwrap_or(Direction::Up);
        let on = ["lit", "extended", "powered"].iter().find_map(|key| state.get(key)) == Some("true");
        let mut traits = Is::empty();
        traits.set(Is::AIR, state.is_air());
        traits.set(Is::CONDUCTOR, state.conducts);
        traits.set(Is::RANDOM, any(|hooks| hooks.random_tick.is_some()));
        traits.set(Is::MACHINE, any(|hooks| hooks.machine.is_some()));
        traits.set(Is::STORE, inventory::is_store(state));
        traits.set(Is::MEASURABLE, redstone::is_measurable(state));
        let fluid = state.fluid.map(|fluid| match fluid.level {
            0 => fluid.kind,
            _ => registry.with(fluid.kind, "level", "1"),
        });
        let part = Part {
            behaviour: state.block.behaviour,
            block: state.block.default_state,
            facing,
            on,
            traits,
            output: redstone::Output::of(state, facing, on),
            wire: redstone::Wire::of(state),
            fluid,
        };
        Self { part, hooks }
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug)]
    pub(super) struct Is: u8 {
        const AIR = 1;
        const CONDUCTOR = 2;
        /// Changed by random ticks.
        const RANDOM = 4;
        const MACHINE = 8;
        /// Hoppers can reach into it.
        const STORE = 16;
        /// Comparators read it.
        const MEASURABLE = 32;
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Part {
    pub behaviour: Behaviour,
    /// The block's default state, which stands for the block.
    pub block: StateId,
    /// Up for a block that has no `facing`.
    pub facing: Direction,
    /// Lit, extended or powered: the first of these that the block can be.
    pub on: bool,
    traits: Is,
    pub output: redstone::Output,
    pub wire: redstone::Wire,
    /// What its fluid ticks are for. A source and a flow are different fluids, as in the game.
    pub fluid: Option<StateId>,
}

impl Part {
    /// Whether it is any of these.
    pub fn is(self, traits: Is) -> bool {
        self.traits.intersects(traits)
    }

    pub fn conducts(self) -> bool {
        self.is(Is::CONDUCTOR)
    }
}
