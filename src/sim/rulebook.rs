//! Which components run each block state, worked out once and kept in tables by state id.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use smallvec::SmallVec;

use super::component::{Blocks, Hook, HookWith, Hooks, Input, Output, OutputKind, Query, ShapeHook, StrengthHook};
use super::{Simulation, all_components};
use crate::block::prop::{ENABLED, LEVEL, LIT, LOCKED, POWER, POWERED, TRIGGERED};
use crate::block::{BlockState, Coverage, Registry, StateCache, StateId};
use crate::geom::{BlockPos, Direction};
use crate::model::Faces;

const STATE_IDS: usize = 1 << u16::BITS;

/// The rules of every state met so far. Clones of a simulation share it.
pub(super) struct Rulebook {
    /// Each state's [`StateInfo`], or 0 until it is first asked for.
    info: Box<[AtomicU64; STATE_IDS]>,
    rules: StateCache<StateRules>,
}

impl Default for Rulebook {
    fn default() -> Self {
        let info: Box<[_]> = (0..STATE_IDS).map(|_| AtomicU64::new(0)).collect();
        Self { info: info.try_into().expect("it has that length"), rules: StateCache::new() }
    }
}

/// Everything that the components say of one state. Where only one answer can hold, it is the last component's.
pub(super) struct StateRules {
    /// The hooks of each component that runs it, in the order to call them.
    pub layers: Box<[Hooks]>,
    /// The busiest hooks of the layers, side by side.
    pub neighbor: SmallVec<[HookWith<StateId>; 2]>,
    pub shape: SmallVec<[(Faces, ShapeHook); 2]>,
    pub strength: Option<StrengthHook>,
    pub output: Output,
    pub input: Input,
    pub reading: Option<Query<u8>>,
    /// What its fluid ticks are for. A source and a flow are different fluids, as in the game.
    pub fluid: Option<StateId>,
    /// The same state with every property that follows power switched off.
    unpowered: StateId,
}

impl StateRules {
    fn of(state: &BlockState, registry: &Registry) -> Self {
        let behaviour = state.block.behaviour.name();
        let shared = all_components().filter_map(|component| match component.blocks {
            Blocks::Shared(hooks) => hooks(state),
            Blocks::With(..) => None,
        });
        let own = all_components().filter_map(|component| match component.blocks {
            Blocks::With(behaviours, hooks) if behaviours.iter().any(|own| own.name() == behaviour) => {
                Some(hooks(state))
            }
            _ => None,
        });
        Self::with_layers(shared.chain(own).collect(), state, registry)
    }

    fn with_layers(layers: Box<[Hooks]>, state: &BlockState, registry: &Registry) -> Self {
        let last_first = || layers.iter().rev();
        Self {
            output: last_first()
                .map(|hooks| hooks.output)
                .find(|&found| found != Output::default())
                .unwrap_or_default(),
            input: last_first().map(|hooks| hooks.input).find(|&found| found != Input::default()).unwrap_or_default(),
            neighbor: layers.iter().filter_map(|hooks| hooks.neighbor).collect(),
            shape: layers
                .iter()
                .filter_map(|hooks| Some((hooks.shape_sides.unwrap_or(Faces::ALL), hooks.shape?)))
                .collect(),
            strength: last_first().find_map(|hooks| hooks.strength),
            reading: last_first().find_map(|hooks| hooks.reading),
            fluid: state.fluid.map(|fluid| registry.with_value(fluid.kind, LEVEL, fluid.level.min(1))),
            unpowered: [POWERED, LIT, LOCKED, ENABLED, TRIGGERED]
                .into_iter()
                .fold(registry.with_value(state.id, POWER, 0), |state, key| registry.with_value(state, key, false)),
            layers,
        }
    }
}

bitflags::bitflags! {
    /// The yes-or-no part of a [`StateInfo`].
    #[derive(Clone, Copy, Debug)]
    pub(super) struct StateFlags: u32 {
        /// Always set, so that no [`StateInfo`] is 0.
        const KNOWN = 1;
        const AIR = 1 << 1;
        const CONDUCTOR = 1 << 2;
        const STURDY_TOP = 1 << 3;
        const RANDOM_TICKS = 1 << 4;
        const BLOCK_ENTITY_TICKS = 1 << 5;
        const HOLDS_ITEMS = 1 << 6;
        /// Comparators read it.
        const READABLE = 1 << 7;
        const READS_BLOCKS = 1 << 8;
        const HEARS_NEIGHBORS = 1 << 9;
        const HAS_PLACED = 1 << 10;
        const INDIRECT_SHAPES = 1 << 11;
        const REMOVED_BY_ANY_CHANGE = 1 << 12;
        /// Its strength must be asked of its `strength` hook.
        const VARIES = 1 << 13;
        const WIRE = 1 << 14;
        const DIODE = 1 << 15;
        /// It is inert or unknown.
        const NOT_SIMULATED = 1 << 16;
    }
}

/// What the busiest rules ask of a state, packed into one word. Redstone reads a hundred of these for each cell that it
/// writes.
#[derive(Clone, Copy, Debug)]
pub(super) struct StateInfo(u64);

impl StateInfo {
    const BLOCK: u8 = 48;
    const STRENGTH: u8 = 44;
    const SIDES: u8 = 38;
    const STRONG_SIDES: u8 = 32;
    const DUST_SIDES: u8 = 26;
    const SHAPE_SIDES: u8 = 20;

    fn of(state: &BlockState, rules: &StateRules) -> Self {
        let any = |has: fn(&Hooks) -> bool| rules.layers.iter().any(has);
        let Output { strength, sides, strong_sides, dust_sides, kind } = rules.output;
        let facts = [
            (StateFlags::KNOWN, true),
            (StateFlags::AIR, state.is_air()),
            (StateFlags::CONDUCTOR, state.conducts),
            (StateFlags::STURDY_TOP, state.shape.sturdy.contains(Direction::Up)),
            (StateFlags::RANDOM_TICKS, any(|hooks| hooks.random_tick.is_some())),
            (StateFlags::BLOCK_ENTITY_TICKS, any(|hooks| hooks.block_entity_tick.is_some())),
            (StateFlags::HOLDS_ITEMS, any(|hooks| hooks.holds_items)),
            (StateFlags::READABLE, rules.reading.is_some()),
            (StateFlags::READS_BLOCKS, any(|hooks| hooks.reads_blocks)),
            (StateFlags::HEARS_NEIGHBORS, any(|hooks| hooks.neighbor.is_some())),
            (StateFlags::HAS_PLACED, any(|hooks| hooks.placed.is_some())),
            (StateFlags::INDIRECT_SHAPES, any(|hooks| hooks.indirect_shapes.is_some())),
            (StateFlags::REMOVED_BY_ANY_CHANGE, any(|hooks| hooks.is_removed_by_any_change)),
            (StateFlags::VARIES, any(|hooks| hooks.strength.is_some())),
            (StateFlags::WIRE, kind == OutputKind::Wire),
            (StateFlags::DIODE, kind == OutputKind::Diode),
            (StateFlags::NOT_SIMULATED, state.block.coverage() != Coverage::Simulated),
        ];
        let flags: StateFlags = facts.into_iter().filter(|(_, holds)| *holds).map(|(flag, _)| flag).collect();
        let shape_sides = rules.shape.iter().fold(0, |all, (sides, _)| all | sides.bits());
        Self(
            u64::from(state.block.default_state.0) << Self::BLOCK
                | u64::from(strength.min(15)) << Self::STRENGTH
                | u64::from(sides.bits()) << Self::SIDES
                | u64::from(strong_sides.bits()) << Self::STRONG_SIDES
                | u64::from(dust_sides.bits()) << Self::DUST_SIDES
                | u64::from(shape_sides) << Self::SHAPE_SIDES
                | u64::from(flags.bits()),
        )
    }

    /// Whether it is any of these.
    #[inline]
    pub fn is(self, flags: StateFlags) -> bool {
        self.0 as u32 & flags.bits() != 0
    }

    /// The block's default state, which stands for the block.
    #[inline]
    pub fn block(self) -> StateId {
        StateId((self.0 >> Self::BLOCK) as u16)
    }

    #[inline]
    pub fn conducts(self) -> bool {
        self.is(StateFlags::CONDUCTOR)
    }

    #[inline]
    pub fn is_wire(self) -> bool {
        self.is(StateFlags::WIRE)
    }

    /// The strength of its [`Output`].
    #[inline]
    pub fn strength(self) -> u8 {
        (self.0 >> Self::STRENGTH) as u8 & 15
    }

    /// Whether it has any power to give toward that side.
    #[inline]
    pub fn gives(self, side: Direction) -> bool {
        self.powers(side) && self.strength() > 0
    }

    #[inline]
    pub fn gives_strongly(self, side: Direction) -> bool {
        self.powers_strongly(side) && self.strength() > 0
    }

    #[inline]
    pub fn powers(self, side: Direction) -> bool {
        self.0 >> (Self::SIDES + side as u8) & 1 == 1
    }

    #[inline]
    pub fn powers_strongly(self, side: Direction) -> bool {
        self.0 >> (Self::STRONG_SIDES + side as u8) & 1 == 1
    }

    #[inline]
    pub fn attracts_dust(self, side: Direction) -> bool {
        self.0 >> (Self::DUST_SIDES + side as u8) & 1 == 1
    }

    #[inline]
    pub fn hears_any_shape(self) -> bool {
        self.0 >> Self::SHAPE_SIDES & 0b11_1111 != 0
    }

    /// Whether a shape update from that side can concern it.
    #[inline]
    pub fn hears_shape(self, side: Direction) -> bool {
        self.0 >> (Self::SHAPE_SIDES + side as u8) & 1 == 1
    }

    /// Whether it gives or carries power, be it on or off.
    #[inline]
    pub fn is_source(self) -> bool {
        self.0 >> Self::DUST_SIDES & 0b11_1111 != 0
    }
}

impl Simulation {
    #[inline(always)]
    pub(super) fn info(&self, state: StateId) -> StateInfo {
        match self.rulebook.info[state.index()].load(Relaxed) {
            0 => self.first_info(state),
            info => StateInfo(info),
        }
    }

    #[inline(always)]
    pub(super) fn info_at(&self, pos: BlockPos) -> StateInfo {
        self.info(self.get(pos))
    }

    #[cold]
    fn first_info(&self, state: StateId) -> StateInfo {
        let info = StateInfo::of(&self.registry[state], self.rules_of(state));
        self.rulebook.info[state.index()].store(info.0, Relaxed);
        info
    }

    #[inline]
    pub(super) fn rules_of(&self, state: StateId) -> &StateRules {
        self.rulebook.rules.get(state, || StateRules::of(&self.registry[state], &self.registry))
    }

    /// Whether a change from one to the other leaves every shape, and every path that power can take, as it is.
    #[inline]
    pub(super) fn differ_only_in_power(&self, one: StateId, other: StateId) -> bool {
        (self.info(one).0 ^ self.info(other).0) & !(15 << StateInfo::STRENGTH) == 0
            && self.rules_of(one).unpowered == self.rules_of(other).unpowered
    }

    /// The state's next hook of one kind, from `layer` on. It moves `layer` past that hook.
    #[inline]
    pub(super) fn next_hook<T>(
        &self,
        state: StateId,
        layer: &mut usize,
        kind: impl Fn(&Hooks) -> Option<T>,
    ) -> Option<T> {
        self.rules_of(state).layers[*layer..].iter().find_map(|hooks| {
            *layer += 1;
            kind(hooks)
        })
    }

    /// Calls each of the state's hooks of one kind.
    #[inline]
    pub(super) fn call(&mut self, pos: BlockPos, state: StateId, kind: impl Fn(&Hooks) -> Option<Hook>) {
        let mut layer = 0;
        while let Some(hook) = self.next_hook(state, &mut layer, &kind) {
            hook(self, pos, state);
        }
    }

    /// Gives a state that has not been met yet these hooks and no others.
    #[cfg(test)]
    pub(super) fn give_hooks(&self, state: StateId, hooks: Hooks) {
        self.rulebook
            .rules
            .get(state, || StateRules::with_layers([hooks].into(), &self.registry[state], &self.registry));
    }
}
