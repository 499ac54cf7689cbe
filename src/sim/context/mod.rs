//! Everything that a rule can see and do. This module is the whole list: the simulation's own fields are out of reach.

mod block_entities;
mod effects;
mod entities;
mod land;

use std::ops::{Deref, DerefMut};

use bytemuck::TransparentWrapper;

use super::component::Input;
use super::rulebook::{StateFlags, StateInfo, StateRules};
use super::saved_state::SavedState;
use super::{Chance, GameRules, Simulation, nature};
use crate::block::{Behaviour, BlockState, Key, Properties, PropertyValue, Registry, StateId};
use crate::geom::BlockPos;
use crate::world::Light;

/// The world as a rule sees it: cells, power, ticks and causes, but no loading, saving, stepping or editing.
///
/// A [`Simulation`] can be used wherever a context is wanted.
#[derive(TransparentWrapper)]
#[repr(transparent)]
pub struct Context(Simulation);

impl Deref for Simulation {
    type Target = Context;

    #[inline]
    fn deref(&self) -> &Context {
        Context::wrap_ref(self)
    }
}

impl DerefMut for Simulation {
    #[inline]
    fn deref_mut(&mut self) -> &mut Context {
        Context::wrap_mut(self)
    }
}

/// Cells and their states.
impl Context {
    /// The cell's state, or air where there is no cell.
    #[inline(always)]
    pub(super) fn get(&self, pos: BlockPos) -> StateId {
        self.0.get(pos)
    }

    /// `None` in an absent chunk, and above and below a chunk.
    #[inline]
    pub(super) fn try_get(&self, pos: BlockPos) -> Option<StateId> {
        self.0.try_get(pos)
    }

    /// Whether the chunk that `pos` lies in, above or below is in memory.
    pub(super) fn is_loaded(&self, pos: BlockPos) -> bool {
        self.0.world.block(pos).is_some()
    }

    #[inline]
    pub(super) fn state(&self, pos: BlockPos) -> &BlockState {
        self.0.state(pos)
    }

    #[inline]
    pub(super) fn registry(&self) -> &Registry {
        &self.0.registry
    }

    #[inline(always)]
    pub(super) fn info(&self, state: StateId) -> StateInfo {
        self.0.info(state)
    }

    #[inline(always)]
    pub(super) fn info_at(&self, pos: BlockPos) -> StateInfo {
        self.0.info_at(pos)
    }

    #[inline]
    pub(super) fn rules_of(&self, state: StateId) -> &StateRules {
        self.0.rules_of(state)
    }

    #[inline]
    pub(super) fn behaviour(&self, state: StateId) -> Behaviour {
        self.registry()[state].block.behaviour
    }

    #[inline]
    pub(super) fn behaviour_at(&self, pos: BlockPos) -> Behaviour {
        self.behaviour(self.get(pos))
    }

    /// Whether the two are states of one block.
    #[inline]
    pub(super) fn same_block(&self, one: StateId, other: StateId) -> bool {
        self.info(one).block() == self.info(other).block()
    }

    /// Whether the cell passes redstone power on.
    #[inline(always)]
    pub(super) fn conducts(&self, pos: BlockPos) -> bool {
        self.info_at(pos).conducts()
    }

    /// Where the state takes power from.
    pub(super) fn input(&self, state: StateId) -> Input {
        self.rules_of(state).input
    }

    /// A number that changes whenever any cell changes in more than its power. What follows from the layout of the
    /// blocks can be kept for as long as it stays the same.
    #[inline]
    pub(super) fn layout(&self) -> u64 {
        self.0.settled.layout()
    }

    /// What a comparator reads from the cell, if it reads anything.
    pub fn reading(&self, pos: BlockPos) -> Option<u8> {
        let state = Some(self.get(pos)).filter(|&state| self.info(state).is(StateFlags::READABLE))?;
        Some(self.rules_of(state).reading?(self, pos, state))
    }

    /// The light in a cell, brought up to date.
    pub(super) fn light(&mut self, pos: BlockPos) -> Light {
        self.0.flush_light();
        self.0.world.light(pos).unwrap_or(Light::DARK)
    }
}

/// Properties.
impl Context {
    #[inline]
    pub(super) fn value<T: PropertyValue>(&self, state: StateId, key: Key<T>) -> T {
        self.registry()[state].value(key)
    }

    /// The state with one property changed.
    #[inline]
    pub(super) fn with<T: PropertyValue>(&self, state: StateId, key: Key<T>, value: T) -> StateId {
        self.registry().with_value(state, key, value)
    }

    #[inline]
    pub(super) fn read<T: Properties>(&self, state: StateId) -> T {
        T::read(&self.registry()[state])
    }

    /// The state with these properties changed.
    #[inline]
    pub(super) fn write(&self, state: StateId, properties: impl Properties) -> StateId {
        properties.write(state, self.registry())
    }

    /// The block that this one's behaviour turns it into, with the properties that the two share.
    pub(super) fn successor(&self, state: StateId) -> Option<StateId> {
        self.0.successor(state)
    }
}

/// Time, chance and the world as a whole.
impl Context {
    /// The number of the tick that is running.
    pub(super) fn tick(&self) -> u64 {
        self.0.tick
    }

    /// The time of day in ticks.
    pub(super) fn time(&self) -> u64 {
        self.0.time
    }

    pub(super) fn rules(&self) -> &GameRules {
        &self.0.rules
    }

    pub(super) fn weather(&self) -> &nature::Weather {
        &self.0.weather
    }

    pub(super) fn has_sky(&self) -> bool {
        self.0.has_sky
    }

    /// Whether lava runs fast and water boils away, as in the nether.
    pub(super) fn is_ultrawarm(&self) -> bool {
        self.0.ultrawarm
    }

    /// Whether time passes in the cell's chunk.
    pub(super) fn is_ticking(&self, pos: BlockPos) -> bool {
        self.0.is_ticking(pos)
    }

    /// Numbers that depend only on the seed, the tick, the place and what they are for.
    pub(super) fn chance(&self, pos: BlockPos, purpose: &str) -> Chance {
        self.0.chance(pos, purpose)
    }

    /// What a component keeps for the whole world. It must have been registered with `saving`.
    #[inline]
    pub(super) fn saved<T: SavedState>(&self) -> &T {
        self.0.saved.get()
    }

    #[inline]
    pub(super) fn saved_mut<T: SavedState>(&mut self) -> &mut T {
        self.0.saved.get_mut()
    }
}
