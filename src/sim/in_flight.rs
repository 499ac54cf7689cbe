//! Everything in a simulation but its cells, as data for the world file, and the hash of the whole.

use std::sync::Arc;

use fastnbt::Value;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::{GameRules, Scheduled, Simulation, block_events, entities, nature, saved_state, tickers, ticks};
use crate::block::{Registry, StateId};
use crate::geom::{BlockPos, ChunkPos};
use crate::world::{CELL_COUNT, Compound};

/// Blocks go by name. Causes are left out, since the events that they name are not kept.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct InFlight {
    pub tick: u64,
    pub time: u64,
    weather: nature::Weather,
    rules: GameRules,
    ticks: Vec<SavedTick>,
    block_events: Vec<block_events::Saved>,
    /// The ticking block entities that were placed here, in that order.
    machines: Vec<BlockPos>,
    #[serde(alias = "bodies")]
    entities: entities::SavedEntities,
    /// The chunks whose ticks in the source world are already among `ticks`, or have run.
    adopted_chunks: Vec<ChunkPos>,
    #[serde(flatten)]
    components: saved_state::Entries,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedTick {
    pos: BlockPos,
    target: Named,
    fluid: bool,
    delay: i32,
    priority: i8,
}

/// A state as text: `minecraft:oak_log[axis=y]`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Named(String);

impl Named {
    pub fn of(state: StateId, registry: &Registry) -> Self {
        Self(registry[state].to_string())
    }

    /// A block that no definition names is kept as an unknown one.
    pub fn state(&self, registry: &Registry) -> StateId {
        let (name, properties) = self.0.split_once('[').unwrap_or((&self.0, ""));
        let properties = properties.trim_end_matches(']').split(',').filter_map(|pair| pair.split_once('='));
        registry.intern(name, &properties.collect_vec())
    }
}

impl Simulation {
    pub fn in_flight(&self) -> InFlight {
        let ticks = self.scheduled(|_| true).into_iter().map(|tick| SavedTick {
            pos: tick.pos,
            target: Named::of(tick.target, &self.registry),
            fluid: tick.is_fluid,
            delay: tick.delay.clamp(i32::MIN.into(), i32::MAX.into()) as i32,
            priority: tick.priority,
        });
        InFlight {
            tick: self.tick,
            time: self.time,
            weather: self.weather,
            rules: self.rules,
            ticks: ticks.collect(),
            block_events: self.block_events.save(&self.registry),
            machines: self.tickers.save(),
            entities: self.save_entities(),
            adopted_chunks: self.chunks.adopted.iter().copied().collect(),
            components: self.save_components(),
        }
    }

    /// Roughly, what a clone copies rather than shares.
    pub fn bytes_in_flight(&self) -> usize {
        self.block_ticks.bytes() + self.fluid_ticks.bytes() + self.entities.bytes() + size_of_val(&self.unlit[..])
    }

    /// Replaces everything but the cells. Chunks may be inserted before or after.
    pub fn restore(&mut self, saved: InFlight) {
        // Far beyond any real count, and far from overflowing.
        self.tick = saved.tick.min(1 << 60);
        self.time = saved.time;
        self.weather = saved.weather;
        self.rules = saved.rules;
        self.block_events = block_events::Queue::load(saved.block_events, &self.registry);
        self.tickers = tickers::Tickers::load(saved.machines);
        self.load_entities(saved.entities);
        self.chunks.adopted = Arc::new(saved.adopted_chunks.into_iter().collect());
        self.load_components(&saved.components);
        self.settled.layout_changed();
        (self.block_ticks, self.fluid_ticks) = (ticks::Queue::default(), ticks::Queue::default());
        for SavedTick { pos, target, fluid, delay, priority } in saved.ticks {
            let target = target.state(&self.registry);
            self.enqueue(Scheduled { pos, target, is_fluid: fluid, delay: delay.into(), priority, cause: None });
        }
        for chunk in self.held_chunks() {
            self.adopt(chunk);
        }
    }

    /// A digest of the loaded cells and everything in flight. It goes by names, so it is the same in every run.
    pub fn hash(&self) -> u64 {
        self.hash_within(self.held_chunks())
    }

    /// As [`hash`](Self::hash), of the cells in these chunks only. Air counts for nothing.
    pub fn hash_within(&self, chunks: impl IntoIterator<Item = ChunkPos>) -> u64 {
        let mut hasher = Xxh3::new();
        let mut names = FxHashMap::default();
        for pos in chunks.into_iter().sorted().dedup() {
            let Some(chunk) = self.world.chunk(pos) else { continue };
            for (y, section) in chunk.sections() {
                if section.blocks.values().iter().all(|&state| state == StateId::AIR) {
                    continue;
                }
                let cells: [u64; CELL_COUNT] = std::array::from_fn(|cell| {
                    let state = section.blocks.get(cell);
                    *names.entry(state).or_insert_with(|| xxh3_64(self.registry[state].to_string().as_bytes()).to_le())
                });
                hash_pos(&mut hasher, pos.section(y).origin());
                hasher.update(bytemuck::cast_slice(&cells));
            }
            for (cell, data) in chunk.block_entities(pos) {
                hash_pos(&mut hasher, cell);
                hash_compound(&mut hasher, &data.to_full_nbt());
            }
            for entity in chunk.entities.iter() {
                hash_compound(&mut hasher, &self.up_to_date(entity).to_nbt(&self.registry));
            }
        }
        let mut in_flight = InFlight { adopted_chunks: Vec::new(), ..self.in_flight() };
        in_flight.entities.last_id = 0;
        hasher.update(&serde_json::to_vec(&in_flight).unwrap_or_default());
        hasher.digest()
    }
}

fn hash_pos(hasher: &mut Xxh3, pos: BlockPos) {
    hasher.update(pos.to_array().map(i32::to_le_bytes).as_flattened());
}

fn hash_compound(hasher: &mut Xxh3, data: &Compound) {
    hasher.update(&(data.len() as u64).to_le_bytes());
    for (key, value) in data.iter().sorted_by_key(|(key, _)| *key) {
        hasher.update(key.as_bytes());
        hash_value(hasher, value);
    }
}

fn hash_value(hasher: &mut Xxh3, value: &Value) {
    match value {
        Value::Compound(data) => hash_compound(hasher, data),
        Value::List(values) => values.iter().for_each(|value| hash_value(hasher, value)),
        plain => hasher.update(format!("{plain:?}").as_bytes()),
    }
}
