//! Ticks and rules. A [`Simulation`] changes only by [`apply`](Simulation::apply) and [`step`](Simulation::step), and
//! reads no clock, file or hash-map order, so a clone and the actions since replay exactly.

#![expect(clippy::inline_always, reason = "inlined, the reads of neighbouring cells share most of their arithmetic")]

mod action;
mod block_events;
mod cell_list;
mod chance;
mod change;
mod component;
mod context;
pub mod entities;
mod event;
mod game_rules;
pub mod hands;
mod in_flight;
mod inspect;
mod inventory;
mod loading;
pub mod nature;
mod nearby;
mod not_simulated;
mod piston;
mod random;
mod redstone;
#[cfg(test)]
mod rig;
mod rulebook;
mod saved_state;
mod seams;
mod settled;
mod step;
#[cfg(test)]
mod tests;
mod tickers;
mod ticks;
mod updates;

use std::sync::Arc;

pub use action::{Action, BULK_SIZE, FILL_LIMIT, GameFill, Paste, Refusal};
pub use cell_list::{Cell, CellList};
pub use context::Context;
pub use event::{Event, EventId, Fact, Outcome, Reason, Rule};
pub use game_rules::GameRules;
pub use in_flight::InFlight;
pub use inspect::{Unsimulated, unsimulated_near};
pub use inventory::{Counter, CounterEdit, SlotEdit, cells_of_container};
use itertools::Itertools;
pub use loading::Ticking;
pub use piston::{MovingBlock, Push};
pub use redstone::{Feed, FeedKind, Signal};
pub use ticks::Scheduled;
pub use updates::Runaway;

use self::chance::Chance;
use self::change::UpdateFlags;
use self::component::Component;
use self::rulebook::Rulebook;
use self::ticks::TickPriority;
use crate::block::{BlockState, Registry, StateId};
use crate::geom::{BlockPos, SectionPos};
use crate::world::{Dimension, Sky, World, cell_index};

const NOON: u64 = 6000;

/// Each folder's list of components. Where two have a hook for the same block, the earlier runs first.
#[rustfmt::skip]
const COMPONENTS: &[&[Component]] = &[
    &[not_simulated::COMPONENT],

    nature::COMPONENTS,
    hands::COMPONENTS,
    inventory::COMPONENTS,

    piston::COMPONENTS,

    redstone::COMPONENTS,

    entities::COMPONENTS,
];

fn all_components() -> impl Iterator<Item = &'static Component> + Clone {
    COMPONENTS.iter().copied().flatten()
}

/// Every rule that an event can name.
pub fn rules() -> impl Iterator<Item = Rule> {
    action::RULES
        .iter()
        .chain(hands::RULES)
        .chain(all_components().flat_map(|component| component.rules))
        .copied()
        .unique()
}

/// A world and everything under way in it. A clone shares its cells, and so is a cheap keyframe.
#[derive(Clone)]
pub struct Simulation {
    /// Its blocks are written only by [`set`](Self::set) and its bulk form.
    world: World,
    nearby: nearby::Nearby,
    settled: settled::Settled,
    registry: Arc<Registry>,
    rulebook: Arc<Rulebook>,
    seed: u64,
    /// Lava runs fast and far, as in the nether.
    ultrawarm: bool,
    has_sky: bool,

    tick: u64,
    time: u64,
    weather: nature::Weather,
    rules: GameRules,
    entities: entities::Roster,
    players: entities::Players,
    block_ticks: ticks::Queue,
    fluid_ticks: ticks::Queue,
    block_events: block_events::Queue,
    saved: saved_state::SavedStates,

    chunks: loading::Chunks,
    random: random::Candidates,
    repeats: chance::Repeats,
    tickers: tickers::Tickers,
    updates: updates::UpdateStack,
    log: event::Log,
    /// The state that [`fit`](Self::fit) is trying in a cell, which is what a tick scheduled there is for.
    fitting: Option<(BlockPos, StateId)>,
    /// The changes that light has not yet followed.
    unlit: Vec<BlockPos>,
}

/// A position that sorts by y, then z, then x.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct SortedPos(i32, i32, i32);

impl SortedPos {
    fn of(pos: BlockPos) -> Self {
        Self(pos.y, pos.z, pos.x)
    }

    fn pos(self) -> BlockPos {
        BlockPos::new(self.2, self.0, self.1)
    }
}

impl Simulation {
    /// Starts as the void does: at noon under an open sky, with [`GameRules::still`] and every chunk ticking.
    pub fn new(world: World, registry: Arc<Registry>, seed: u64) -> Self {
        let mut sim = Self {
            world,
            nearby: nearby::Nearby::default(),
            settled: settled::Settled::default(),
            registry,
            rulebook: Arc::default(),
            seed,
            ultrawarm: false,
            has_sky: true,
            tick: 0,
            time: NOON,
            weather: nature::Weather::default(),
            rules: GameRules::still(),
            entities: entities::Roster::default(),
            players: entities::Players::default(),
            block_ticks: ticks::Queue::default(),
            fluid_ticks: ticks::Queue::default(),
            block_events: block_events::Queue::default(),
            saved: saved_state::SavedStates::default(),
            chunks: loading::Chunks::default(),
            random: random::Candidates::default(),
            repeats: chance::Repeats::default(),
            tickers: tickers::Tickers::default(),
            updates: updates::UpdateStack::default(),
            log: event::Log::default(),
            fitting: None,
            unlit: Vec::new(),
        };
        for pos in sim.held_chunks() {
            sim.adopt(pos);
        }
        sim
    }

    /// Takes on a dimension's sky and heat.
    pub fn in_dimension(mut self, dimension: &Dimension) -> Self {
        self.ultrawarm = dimension.sky == Sky::Nether;
        self.has_sky = dimension.has_sky_light();
        self
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    pub fn registry(&self) -> &Arc<Registry> {
        &self.registry
    }

    /// How many steps have run.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// The time of day in ticks, which goes on past 24,000 into the next day.
    pub fn time(&self) -> u64 {
        self.time
    }

    pub fn weather(&self) -> &nature::Weather {
        &self.weather
    }

    pub fn rules(&self) -> &GameRules {
        &self.rules
    }

    /// The cell's state, or air where there is no cell. Nothing can be written there.
    #[inline(always)]
    fn get(&self, pos: BlockPos) -> StateId {
        match self.nearby.get(pos) {
            Some(state) => state,
            None => self.get_distant(pos),
        }
    }

    #[cold]
    fn get_distant(&self, pos: BlockPos) -> StateId {
        self.world.block(pos).unwrap_or(StateId::AIR)
    }

    /// `None` in an absent chunk, and above and below a chunk.
    #[inline]
    fn try_get(&self, pos: BlockPos) -> Option<StateId> {
        self.nearby.get(pos).or_else(|| Some(self.world.section(SectionPos::of(pos))?.blocks.get(cell_index(pos))))
    }

    #[inline]
    fn state(&self, pos: BlockPos) -> &BlockState {
        &self.registry[self.get(pos)]
    }

    /// The block that this one's behaviour turns it into, with the properties that the two share.
    fn successor(&self, state: StateId) -> Option<StateId> {
        let state = &self.registry[state];
        Some(state.properties().fold(state.block.becomes?, |next, (key, value)| self.registry.with(next, key, value)))
    }
}
