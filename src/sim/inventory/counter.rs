//! A hopper that has been made a counter counts what it receives, and discards it.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::block::{Behaviour, BlockState};
use crate::geom::{BlockPos, spaced};
use crate::item::{Inventory, Item};
use crate::sim::component::{Component, Hooks};
use crate::sim::saved_state::SavedState;
use crate::sim::{Context, Refusal};

const TICKS_AN_HOUR: f64 = 72_000.0;
const MOST_COUNTERS: usize = 256;
/// The most samples that a counter keeps. Then it keeps every other one, and takes them half as often.
const MOST_SAMPLES: usize = 256;

pub const COMPONENT: Component = Component::new(&[Behaviour::Hopper], &[], hooks).saving::<Counters>();

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Counter {
    pub name: String,
    pub pos: BlockPos,
    /// The tick at which it began to count.
    pub since: u64,
    pub items: BTreeMap<Item, u64>,
    /// How many items came in each stretch of `sample_ticks`, from the start.
    samples: Vec<u64>,
    sample_ticks: u64,
}

impl Counter {
    fn new(name: String, pos: BlockPos, since: u64) -> Self {
        Self { name, pos, since, items: BTreeMap::new(), samples: Vec::new(), sample_ticks: 1 }
    }

    pub fn total(&self) -> u64 {
        self.items.values().sum()
    }

    /// What a count comes to in an hour of game time, as of the tick `now`.
    pub fn per_hour(&self, count: u64, now: u64) -> f64 {
        let ticks = now.saturating_sub(self.since);
        if ticks == 0 { 0.0 } else { count as f64 * TICKS_AN_HOUR / ticks as f64 }
    }

    /// Items an hour in each of up to `parts` equal stretches of the time since it began.
    pub fn rates(&self, parts: usize, now: u64) -> Vec<f64> {
        let (elapsed, sample_ticks) = (now.saturating_sub(self.since), self.sample_ticks.max(1));
        let stretch = elapsed.div_ceil(sample_ticks).div_ceil(parts.max(1) as u64).max(1) * sample_ticks;
        let rate = |start: u64| {
            let samples = self.samples.iter().skip((start / sample_ticks) as usize);
            let count: u64 = samples.take((stretch / sample_ticks) as usize).sum();
            count as f64 * TICKS_AN_HOUR / stretch.min(elapsed - start) as f64
        };
        (0..elapsed.div_ceil(stretch)).map(|part| rate(part * stretch)).collect()
    }

    fn add(&mut self, item: Item, count: u64, now: u64) {
        *self.items.entry(item).or_default() += count;
        let age = now.saturating_sub(self.since).saturating_sub(1);
        self.sample_ticks = self.sample_ticks.max(1);
        while age / self.sample_ticks >= MOST_SAMPLES as u64 {
            self.samples = self.samples.chunks(2).map(|pair| pair.iter().sum()).collect();
            self.sample_ticks *= 2;
        }
        let sample = (age / self.sample_ticks) as usize;
        self.samples.resize(self.samples.len().max(sample + 1), 0);
        self.samples[sample] += count;
    }
}

#[derive(Clone, Default)]
struct Counters(Arc<Vec<Counter>>);

impl SavedState for Counters {
    const KEY: &'static str = "counters";
    type Saved = Vec<Counter>;

    fn save(&self, _: &Context) -> Vec<Counter> {
        self.0.to_vec()
    }

    fn load(saved: Vec<Counter>, _: &mut Context) -> Self {
        Self(Arc::new(saved))
    }
}

fn hooks(_: &BlockState) -> Hooks {
    Hooks::default()
}

impl Context {
    /// In the order in which they were added.
    pub fn counters(&self) -> &[Counter] {
        &self.saved::<Counters>().0
    }
}

fn counters_mut(world: &mut Context) -> &mut Vec<Counter> {
    Arc::make_mut(&mut world.saved_mut::<Counters>().0)
}

/// Counts and discards what the block at `pos` holds, if it is a counter's hopper.
pub fn collect(world: &mut Context, pos: BlockPos) {
    let Some(index) = world.counters().iter().position(|counter| counter.pos == pos) else { return };
    let (now, is_hopper) = (world.tick(), world.behaviour_at(pos) == Behaviour::Hopper);
    let Some((slots, _)) = is_hopper.then(|| world.inventory_mut(pos)).flatten() else { return };
    for (_, stack) in std::mem::replace(slots, Inventory::new(slots.size())).into_stacks() {
        counters_mut(world)[index].add(stack.item, stack.count.into(), now);
    }
}

#[derive(Clone, Debug)]
pub enum CounterEdit {
    /// Also starts again one that has this name.
    Add {
        name: String,
        pos: BlockPos,
    },
    Remove(String),
}

impl CounterEdit {
    pub(in crate::sim) fn apply(self, world: &mut Context) -> Result<(), Refusal> {
        let (name, pos) = match self {
            Self::Add { name, pos } => (name, pos),
            Self::Remove(name) => {
                counters_mut(world).retain(|counter| counter.name != name);
                return Ok(());
            }
        };
        let others = || world.counters().iter().filter(|counter| counter.name != name);
        if world.behaviour_at(pos) != Behaviour::Hopper {
            return Err(Refusal::new(format!("there is no hopper at {}", spaced(pos))));
        } else if let Some(other) = others().find(|counter| counter.pos == pos) {
            return Err(Refusal::new(format!("the hopper at {} is already the counter {}", spaced(pos), other.name)));
        } else if others().count() >= MOST_COUNTERS {
            return Err(Refusal::new(format!("there is room for {MOST_COUNTERS} counters")));
        }
        // What the hopper already holds is discarded uncounted, since it came before the clock started.
        if let Some((slots, _)) = world.inventory_mut(pos) {
            *slots = Inventory::new(slots.size());
        }
        world.update_comparators(pos);
        let counter = Counter::new(name, pos, world.tick());
        let counters = counters_mut(world);
        match counters.iter_mut().find(|other| other.name == counter.name) {
            Some(other) => *other = counter,
            None => counters.push(counter),
        }
        Ok(())
    }
}
