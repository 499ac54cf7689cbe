//! A bench on which the natural rules are tried, and their tests by subject.

mod burning;
mod growth;
mod liquids;
mod materials;
mod real_worlds;

use std::sync::Arc;

use itertools::Itertools;

use crate::block::{Registry, StateId};
use crate::geom::{BlockBox, BlockPos, Pose};
use crate::sim::hands::{self, Act, Mode, Placement};
use crate::sim::{Action, Event, Outcome, Refusal, Simulation};
use crate::world::World;

pub(in crate::sim) type At = [i32; 3];

/// A low void with a stone floor at y -1, from -12 to 12.
#[derive(Clone)]
pub(in crate::sim) struct Lab {
    pub sim: Simulation,
}

impl Lab {
    pub fn new() -> Self {
        Self::on_floor(Registry::builtin(), 12)
    }

    pub fn on_floor(registry: Arc<Registry>, radius: i32) -> Self {
        let mut lab = Self { sim: Simulation::new(World::void(-1..2), registry, 1) };
        lab.lay([-radius, -1, -radius], [radius, -1, radius], "stone");
        lab
    }

    pub fn id(&self, block: &str) -> StateId {
        self.sim.registry.parse(block).unwrap()
    }

    pub fn set(&mut self, pos: At, block: &str) -> &mut Self {
        self.sim.apply(Action::Set { pos: pos.into(), state: self.id(block), nbt: None, strict: false }).unwrap();
        self
    }

    pub fn fill(&mut self, from: At, to: At, block: &str) -> &mut Self {
        self.write(from, to, block, false)
    }

    /// Fills with no updates.
    pub fn lay(&mut self, from: At, to: At, block: &str) -> &mut Self {
        self.write(from, to, block, true)
    }

    fn write(&mut self, from: At, to: At, block: &str, strict: bool) -> &mut Self {
        let area = BlockBox::new(from.into(), to.into());
        self.sim.apply(Action::Fill { area, state: self.id(block), nbt: None, strict }).unwrap();
        self
    }

    pub fn rule(&mut self, name: &str, value: &str) -> &mut Self {
        self.sim.rules.set(name, value).unwrap();
        self
    }

    pub fn act(&mut self, act: Act) -> Result<(), Refusal> {
        self.sim.apply(Action::Hands(act))
    }

    /// As a player who looks south.
    pub fn place(&mut self, pos: At, block: &str) -> Result<(), Refusal> {
        self.act(Act::Place(Placement::new(pos.into(), self.id(block), Pose::default())))
    }

    pub fn mine(&mut self, pos: At, tool: &str, mode: Mode) -> Result<(), Refusal> {
        self.act(Act::Mine { pos: pos.into(), held: tool.parse::<hands::Held>().unwrap(), mode })
    }

    pub fn run(&mut self, ticks: u32) -> &mut Self {
        for _ in 0..ticks {
            self.sim.step().unwrap();
        }
        self
    }

    /// Gives one cell this many random ticks, a step apart.
    pub fn roll(&mut self, pos: At, times: u32) -> &mut Self {
        for _ in 0..times {
            self.run(1);
            self.sim.call(pos.into(), self.sim.get(pos.into()), |hooks| hooks.random_tick);
        }
        self
    }

    pub fn holds(&self, pos: At, pattern: &str) -> bool {
        self.sim.registry.pattern(pattern).unwrap().matches(self.sim.state(pos.into()))
    }

    #[track_caller]
    pub fn expect(&mut self, pos: At, pattern: &str) -> &mut Self {
        assert!(self.holds(pos, pattern), "{pos:?} holds {}, not {pattern}", self.sim.state(pos.into()));
        self
    }

    pub fn count(&self, from: At, to: At, pattern: &str) -> usize {
        let pattern = self.sim.registry.pattern(pattern).unwrap();
        BlockBox::new(from.into(), to.into()).cells().filter(|&pos| pattern.matches(self.sim.state(pos))).count()
    }

    /// Every dropped item, one name for each, in order.
    pub fn items(&self) -> Vec<String> {
        let dropped = self.sim.entities().into_iter().filter(|entity| entity.kind.short_name() == "item");
        let stacks = dropped.filter_map(|entity| entity.stack());
        stacks.flat_map(|stack| vec![stack.item.short().to_owned(); stack.count as usize]).sorted().collect()
    }

    /// The words of the cell's last change and of its causes, back to the root.
    pub fn why(&self, pos: At) -> Vec<String> {
        let events = self.sim.clone().take_events();
        let is_change =
            |event: &&Event| event.pos == BlockPos::from(pos) && matches!(event.outcome, Outcome::Changed { .. });
        let cause = |event: &&Event| events.iter().find(|earlier| Some(earlier.id) == event.cause);
        let chain = std::iter::successors(events.iter().rfind(is_change), cause);
        chain.map(|event| event.reason.text(&self.sim.registry)).collect()
    }

    /// The words of the last refusal at the cell.
    pub fn why_not(&self, pos: At) -> String {
        let events = self.sim.clone().take_events();
        let refusal =
            events.iter().rfind(|event| event.pos == BlockPos::from(pos) && event.outcome == Outcome::Refused);
        refusal.map(|event| event.reason.text(&self.sim.registry)).unwrap_or_default()
    }
}
