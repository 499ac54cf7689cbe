//! What the natural rules and the players' hands ask of the world, beyond cells and power.

use super::Context;
use crate::block::{Form, Question, RuleSet, StateId};
use crate::geom::{BlockPos, ChunkPos, Direction};
use crate::sim::component::Hooks;
use crate::sim::nature::{self, Verdict, Weather};
use crate::sim::{EventId, Reason, UpdateFlags};
use crate::world::Biome;

/// Blocks.
impl Context {
    pub(in crate::sim) fn rule_set(&self) -> RuleSet {
        self.rules().rule_set
    }

    /// The last component's hook of one kind, for questions that have one answer.
    pub(in crate::sim) fn hook<T>(&self, state: StateId, kind: impl Fn(&Hooks) -> Option<T>) -> Option<T> {
        self.rules_of(state).layers.iter().rev().find_map(kind)
    }

    /// The state's block in that form, with the properties that the two share.
    pub(in crate::sim) fn form(&self, state: StateId, form: Form) -> Option<StateId> {
        let state = &self.registry()[state];
        let carry = |other, (key, value)| self.registry().with(other, key, value);
        Some(state.properties().fold(state.block.form(form)?, carry))
    }

    /// A source of the liquid that soaks waterlogged blocks.
    pub(in crate::sim) fn water(&self) -> StateId {
        self.registry().named("water")
    }

    /// Whether the cell exists and is empty.
    pub(in crate::sim) fn is_air(&self, pos: BlockPos) -> bool {
        self.try_get(pos).is_some_and(|state| self.registry()[state].is_air())
    }

    pub(in crate::sim) fn is_solid(&self, pos: BlockPos) -> bool {
        self.state(pos).answer(Question::Solid, self.rule_set())
    }

    pub(in crate::sim) fn is_replaceable(&self, pos: BlockPos) -> bool {
        self.try_get(pos).is_some_and(|state| self.registry()[state].answer(Question::Replaceable, self.rule_set()))
    }

    /// Whether the neighbour on that side of `pos` turns a full, firm face to it.
    pub(in crate::sim) fn is_firm(&self, pos: BlockPos, side: Direction) -> bool {
        self.registry()[self.face(pos + side, side.opposite())].shape.sturdy.contains(side.opposite())
    }

    /// Fills in a reason's `{block}` and `{pos}` with what a cell holds.
    pub(in crate::sim) fn citing(&self, pos: BlockPos, reason: Reason) -> Reason {
        reason.at(pos).block(self.get(pos))
    }

    /// Changes a block into a kindred one that keeps its data, as waxing a copper chest does.
    pub(in crate::sim) fn transmute(&mut self, pos: BlockPos, state: StateId, reason: Reason) -> Option<EventId> {
        let old = self.get(pos);
        let data = self.0.set_block_entity(pos, None);
        let change = self.set(pos, state, UpdateFlags::STRICT, reason);
        self.0.set_block_entity(pos, data);
        if change.is_some() {
            self.0.caused_by(change, |sim| sim.announce(pos, old, state, UpdateFlags::ALL));
        }
        change
    }
}

/// The land and the sky.
impl Context {
    pub(in crate::sim) fn biome(&self, pos: BlockPos) -> Option<Biome> {
        self.0.world.biome(pos)
    }

    /// The highest cell of a column that stops rain.
    pub(in crate::sim) fn surface(&self, column: BlockPos) -> Option<BlockPos> {
        let stops_rain =
            |id: StateId| self.registry()[id].material.blocks_motion || self.registry()[id].fluid.is_some();
        Some(column.with_y(self.0.world.chunk(ChunkPos::of(column))?.highest(column.x, column.z, stops_rain)?))
    }

    /// The highest cell of a column that is not air.
    pub(in crate::sim) fn highest_block(&self, column: BlockPos) -> Option<BlockPos> {
        let chunk = self.0.world.chunk(ChunkPos::of(column))?;
        Some(column.with_y(chunk.highest(column.x, column.z, |id| !self.registry()[id].is_air())?))
    }

    pub(in crate::sim) fn ticking_chunks(&self) -> Vec<ChunkPos> {
        self.0.ticking_chunks()
    }

    pub(in crate::sim) fn spawn_ok(&self, pos: BlockPos) -> Verdict {
        nature::spawn_ok(&self.0.world, self.registry(), pos)
    }

    pub(in crate::sim) fn set_weather(&mut self, weather: Weather) {
        self.0.weather = weather;
    }

    pub(in crate::sim) fn set_time(&mut self, time: u64) {
        self.0.time = time;
    }
}
