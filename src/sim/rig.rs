//! A void to build in, for tests.

use std::sync::Arc;

use super::{Action, Event, Simulation};
use crate::block::Registry;
use crate::geom::{BlockBox, BlockPos};
use crate::world::World;

pub type At = [i32; 3];

#[derive(Clone)]
pub struct Rig {
    pub sim: Simulation,
    pub events: Vec<Event>,
}

impl Rig {
    /// With a stone floor at y -1, from -20 to 20.
    pub fn new() -> Self {
        Self::with(Registry::builtin())
    }

    pub fn with(registry: Arc<Registry>) -> Self {
        let area = BlockBox::new(BlockPos::new(-20, -1, -20), BlockPos::new(20, -1, 20));
        let state = registry.parse("stone").unwrap();
        let mut rig = Self { sim: Simulation::new(World::void(-1..2), registry, 1), events: Vec::new() };
        rig.apply(Action::Fill { area, state, nbt: None, strict: true });
        rig.events.clear();
        rig
    }

    pub fn apply(&mut self, action: Action) -> &mut Self {
        self.sim.apply(action).unwrap();
        self.events.extend(self.sim.take_events());
        self
    }

    fn write(&mut self, at: At, block: &str, strict: bool) -> &mut Self {
        let (block, nbt) = block.split_at(block.find('{').unwrap_or(block.len()));
        let state = self.sim.registry.parse(block).unwrap();
        let tags = (!nbt.is_empty()).then(|| crate::snbt::parse(nbt).unwrap());
        let nbt = tags.map(|tags| Arc::new(crate::world::BlockEntity::from_nbt(tags, &self.sim.registry[state])));
        self.apply(Action::Set { pos: at.into(), state, nbt, strict })
    }

    pub fn set(&mut self, at: At, block: &str) -> &mut Self {
        self.write(at, block, false)
    }

    pub fn strict(&mut self, at: At, block: &str) -> &mut Self {
        self.write(at, block, true)
    }

    /// Sets blocks eastward from `at`.
    pub fn row(&mut self, [x, y, z]: At, blocks: &[&str]) -> &mut Self {
        for (x, block) in (x..).zip(blocks) {
            self.set([x, y, z], block);
        }
        self
    }

    pub fn click(&mut self, at: At) -> &mut Self {
        self.apply(Action::Use(at.into()))
    }

    pub fn kill_entities(&mut self) -> &mut Self {
        let all = self.sim.entities().iter().map(|entity| entity.id).collect();
        self.apply(Action::Hands(super::hands::Act::Kill(all)))
    }

    pub fn step(&mut self, count: usize) -> &mut Self {
        for _ in 0..count {
            self.sim.step().unwrap();
        }
        self.events.extend(self.sim.take_events());
        self
    }

    /// Only the properties named are compared.
    pub fn holds(&self, at: At, block: &str) -> bool {
        let (name, properties) = block.split_once('[').unwrap_or((block, ""));
        let state = self.sim.state(at.into());
        let mut pairs = properties.trim_end_matches(']').split(',').filter_map(|pair| pair.split_once('='));
        state.block.short_name() == name && pairs.all(|(key, value)| state.get(key) == Some(value))
    }

    #[track_caller]
    pub fn expect(&mut self, at: At, block: &str) -> &mut Self {
        assert!(
            self.holds(at, block),
            "tick {}: {at:?} holds {}, not {block}",
            self.sim.tick,
            self.sim.state(at.into())
        );
        self
    }

    /// One character for each of the next steps: `#` if the cell then holds the block.
    pub fn trace(&mut self, at: At, block: &str, steps: usize) -> String {
        (0..steps).map(|_| if self.step(1).holds(at, block) { '#' } else { '.' }).collect()
    }

    /// The cell's last event and its causes, back to the root.
    pub fn why(&self, at: At) -> Vec<String> {
        let last = self.events.iter().rfind(|event| event.pos == BlockPos::from(at));
        let chain = std::iter::successors(last, |event| self.events.iter().find(|cause| Some(cause.id) == event.cause));
        chain.map(|event| format!("{}: {}", event.tick, event.reason.text(&self.sim.registry))).collect()
    }
}
