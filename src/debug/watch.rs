//! Watches and buses: numbers that are read from some cells after every tick and edit.

use std::collections::VecDeque;
use std::sync::Arc;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use strum::Display;

use crate::block::prop::{ENABLED, EXTENDED, LIT, OPEN, POWER, POWERED, TRIGGERED};
use crate::block::{Behaviour, BlockState};
use crate::geom::{BlockPos, spaced};
use crate::sim::{Simulation, cells_of_container};

/// The most watches and buses together. Each is read after every tick.
pub const MAX_WATCHES: usize = 64;
pub const MAX_BITS: usize = 64;
const PAGE: usize = 512;
/// A watch keeps this many pages of changes, which is 2 MB.
const MOST_PAGES: usize = 256;

/// What is read from a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, Serialize, Deserialize)]
#[strum(serialize_all = "lowercase")]
#[serde(rename_all = "lowercase")]
pub enum Quantity {
    /// The block's `power` or depth, or else 1 if it is on, or else 1 if it is there at all.
    State,
    /// The strength that it gives out, passes on or receives.
    Power,
    /// How many items it holds, in both halves of a double chest.
    Items,
}

impl Quantity {
    /// What someone who watches the block at `pos` most likely wants to see.
    pub fn of(sim: &Simulation, pos: BlockPos) -> Self {
        let state = &sim.registry()[sim.world().block(pos).unwrap_or_default()];
        if state.block.slots > 0 {
            Self::Items
        } else if state.block.behaviour == Behaviour::Comparator || (switch(state).is_none() && sim.is_conductor(pos)) {
            Self::Power
        } else {
            Self::State
        }
    }

    pub fn read(self, sim: &Simulation, pos: BlockPos) -> u64 {
        match self {
            Self::State => level(&sim.registry()[sim.world().block(pos).unwrap_or_default()]),
            Self::Power => sim.power(pos).into(),
            Self::Items => {
                let cells = cells_of_container(sim.world(), sim.registry(), pos).into_iter();
                let stacks = cells.filter_map(|pos| sim.world().block_entity(pos)).flat_map(|data| data.items.stacks());
                stacks.map(|(_, stack)| u64::from(stack.count)).sum()
            }
        }
    }
}

/// Whether the block is on, by the most telling property that it has.
fn switch(state: &BlockState) -> Option<bool> {
    [LIT, EXTENDED, OPEN, POWERED, TRIGGERED, ENABLED].into_iter().find_map(|key| state.try_value(key))
}

/// What [`Quantity::State`] reads from a state.
pub fn level(state: &BlockState) -> u64 {
    match (state.try_value(POWER), switch(state), state.fluid) {
        (Some(power), ..) => power.into(),
        (_, Some(is_on), _) => is_on.into(),
        (.., Some(fluid)) if state.material.liquid => (8 - fluid.level % 8).into(),
        _ => (!state.is_air()).into(),
    }
}

/// One cell of a watch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Probe {
    pub pos: BlockPos,
    pub quantity: Quantity,
}

/// A number that is followed through time: the reading of one cell, or for a bus one bit from each of several.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Watch {
    pub name: Option<String>,
    /// Never empty. A bus has its lowest bit first.
    probes: Vec<Probe>,
    pub is_bus: bool,
    #[serde(skip)]
    pub samples: Samples,
}

impl Watch {
    pub fn cell(name: Option<String>, probe: Probe) -> Self {
        Self { name, probes: vec![probe], is_bus: false, samples: Samples::default() }
    }

    /// A bit is set while its cell is on or powered.
    pub fn bus(name: String, cells: &[BlockPos], sim: &Simulation) -> Self {
        let probe = |&pos: &BlockPos| Probe { pos, quantity: Quantity::of(sim, pos) };
        Self { name: Some(name), probes: cells.iter().map(probe).collect(), is_bus: true, samples: Samples::default() }
    }

    /// Whether one that was read from a file can be used.
    pub fn is_sound(&self) -> bool {
        let is_in_world = |probe: &Probe| probe.pos.as_i64vec3().abs().max_element() <= crate::geom::WORLD_LIMIT.into();
        (1..=MAX_BITS).contains(&self.probes.len()) && self.probes.iter().all(is_in_world)
    }

    pub fn probes(&self) -> &[Probe] {
        &self.probes
    }

    pub fn cells(&self) -> impl ExactSizeIterator<Item = BlockPos> {
        self.probes.iter().map(|probe| probe.pos)
    }

    /// Its only cell, or that of its lowest bit.
    pub fn pos(&self) -> BlockPos {
        self.probes[0].pos
    }

    /// Its name, or else its place.
    pub fn title(&self) -> String {
        self.name.clone().unwrap_or_else(|| spaced(self.pos()).to_string())
    }

    pub fn read(&self, sim: &Simulation) -> u64 {
        self.combine(self.probes.iter().map(|probe| probe.quantity.read(sim, probe.pos)))
    }

    /// Its value when its cells give these readings.
    pub fn combine(&self, mut readings: impl Iterator<Item = u64>) -> u64 {
        if self.is_bus {
            readings.enumerate().map(|(bit, reading)| u64::from(reading > 0) << bit).sum()
        } else {
            readings.next().unwrap_or(0)
        }
    }

    /// How many bits its values can need.
    pub fn width(&self) -> u32 {
        match self.probes[0].quantity {
            _ if self.is_bus => self.probes.len() as u32,
            Quantity::Items => 32,
            Quantity::State if self.samples.iter().all(|sample| sample.value <= 1) => 1,
            Quantity::State | Quantity::Power => 4,
        }
    }
}

/// The value that a watch had at the end of a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Sample {
    pub tick: u64,
    pub value: u64,
}

/// A watch's first value and each change since, in pages that snapshots share.
#[derive(Clone, Debug, Default)]
pub struct Samples {
    /// None is empty.
    pages: VecDeque<Arc<Vec<Sample>>>,
}

impl Samples {
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Sample> {
        self.pages.iter().flat_map(|page| page.iter().copied())
    }

    /// `None` before it began.
    pub fn at(&self, tick: u64) -> Option<u64> {
        let page = &self.pages[self.pages.partition_point(|page| page[0].tick <= tick).checked_sub(1)?];
        Some(page[page.partition_point(|sample| sample.tick <= tick) - 1].value)
    }

    /// Notes the value at the end of the recording. What it held for that tick or a later one is forgotten.
    pub fn note(&mut self, tick: u64, value: u64) {
        let last = |pages: &VecDeque<Arc<Vec<Sample>>>| pages.back().and_then(|page| page.last().copied());
        if last(&self.pages).is_some_and(|last| last.tick <= tick && last.value == value) {
            return;
        }
        while last(&self.pages).is_some_and(|last| last.tick >= tick) {
            self.pages.back_mut().map(|page| Arc::make_mut(page).pop());
            self.pages.retain(|page| !page.is_empty());
        }
        if last(&self.pages).is_some_and(|last| last.value == value) {
            return;
        }
        match self.pages.back_mut().filter(|page| page.len() < PAGE) {
            Some(page) => Arc::make_mut(page).push(Sample { tick, value }),
            None => self.pages.push_back(Arc::new(vec![Sample { tick, value }])),
        }
        self.pages.drain(..self.pages.len().saturating_sub(MOST_PAGES));
    }
}

/// A dimension's watches and buses, in the order in which they were added.
#[derive(Clone, Debug, Default)]
pub struct Watches {
    all: Vec<Watch>,
    /// Grows whenever one is added or removed.
    revision: u64,
}

impl Watches {
    pub fn all(&self) -> &[Watch] {
        &self.all
    }

    pub fn named(&self, name: &str) -> Option<&Watch> {
        self.all.iter().find(|watch| watch.name.as_ref().is_some_and(|own| own.eq_ignore_ascii_case(name)))
    }

    /// The watch on this one cell, if there is one.
    pub fn on(&self, pos: BlockPos) -> Option<&Watch> {
        self.all.iter().find(|watch| !watch.is_bus && watch.pos() == pos)
    }

    /// The place of the one that `watch` would replace: that of the same name, or an unnamed one on the same cell.
    fn place_of(&self, watch: &Watch) -> Option<usize> {
        let is_same = |old: &Watch| old.name.is_some() && old.title().eq_ignore_ascii_case(&watch.title());
        let is_unnamed = |old: &Watch| old.name.is_none() && !watch.is_bus && old.pos() == watch.pos();
        self.all.iter().position(is_same).or_else(|| self.all.iter().position(is_unnamed))
    }

    pub fn has_room_for(&self, watch: &Watch) -> bool {
        self.all.len() < MAX_WATCHES || self.place_of(watch).is_some()
    }

    pub(super) fn add(&mut self, watch: Watch) {
        self.revision += 1;
        match self.place_of(&watch) {
            Some(place) => self.all[place] = watch,
            None => self.all.push(watch),
        }
    }

    /// Returns those that it removed.
    pub fn remove(&mut self, is_ended: impl Fn(&Watch) -> bool) -> Vec<Watch> {
        self.revision += 1;
        self.all.extract_if(.., |watch| is_ended(watch)).collect_vec()
    }

    pub(super) fn revision(&self) -> u64 {
        self.revision
    }

    /// Reads each at the end of the recording. One whose chunk has left memory keeps its value.
    pub(super) fn sample(&mut self, sim: &Simulation) {
        for watch in self.all.iter_mut().filter(|watch| watch.cells().all(|pos| sim.world().block(pos).is_some())) {
            watch.samples.note(sim.tick(), watch.read(sim));
        }
    }
}
