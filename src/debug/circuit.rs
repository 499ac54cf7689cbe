//! A machine as a graph: its components, and which of them can drive which.

use std::collections::VecDeque;

use itertools::{Itertools, iproduct};
use rustc_hash::FxHashMap;

use super::EventLog;
use crate::block::Behaviour;
use crate::block::prop::{EXTENDED, FACING};
use crate::geom::{BlockPos, Direction};
use crate::sim::{Event, Feed, FeedKind, Outcome, Simulation};

/// The search for a machine's components ends after this many.
const MOST_COMPONENTS: usize = 16_384;
/// A cell this near to a component may be moved by it, as a door's blocks are.
const NEAR: i32 = 4;
/// How far a piston is taken to reach when no stroke of it reaches a cell as things stand. Others may move it first.
const PISTON_REACH: i32 = 3;
const MOST_EDITS: usize = 3;

/// The steps to the cells within `distance`, counted along the axes.
pub fn steps_within(distance: i32) -> impl Iterator<Item = BlockPos> + Clone {
    let range = -distance..=distance;
    iproduct!(range.clone(), range.clone(), range).map(BlockPos::from).filter(move |step| steps(*step) <= distance)
}

pub fn steps(step: BlockPos) -> i32 {
    step.abs().to_array().into_iter().fold(0, i32::saturating_add)
}

/// The components around one cell that are close enough to each other to be one machine.
pub struct Circuit<'a> {
    pub sim: &'a Simulation,
    /// Nearest first.
    pub components: Vec<BlockPos>,
    /// Every cell that they could act on, with the number of components between it and the first cell.
    distances: FxHashMap<BlockPos, u32>,
    /// For each cell that a piston's next stroke would empty or fill, that piston and the cell of the block that moves.
    strokes: FxHashMap<BlockPos, Vec<(BlockPos, BlockPos)>>,
    /// The machine has more components than were looked at.
    pub is_cut: bool,
}

/// Everything that can drive one cell, and everything that it can drive, each with the number of steps between them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Connections {
    pub pos: BlockPos,
    pub feeding: FxHashMap<BlockPos, u32>,
    pub fed: FxHashMap<BlockPos, u32>,
    pub is_cut: bool,
}

impl Connections {
    pub fn contains(&self, pos: BlockPos) -> bool {
        pos == self.pos || self.feeding.contains_key(&pos) || self.fed.contains_key(&pos)
    }
}

impl<'a> Circuit<'a> {
    pub fn around(sim: &'a Simulation, pos: BlockPos) -> Self {
        // Power crosses two cells at most: through a conductor, up a step, or by quasi-connectivity.
        let reach = steps_within(2).collect_vec();
        let is_component = |pos| sim.world().block(pos).is_some_and(|state| sim.is_component(state));
        let seeds = steps_within(NEAR).sorted_by_key(|step| steps(*step)).map(|step| pos + step);
        let mut waiting: VecDeque<_> = seeds.filter(|&cell| is_component(cell)).map(|cell| (cell, 0)).collect();
        let (mut distances, mut components): (FxHashMap<_, _>, _) = (waiting.iter().copied().collect(), Vec::new());
        while components.len() < MOST_COMPONENTS
            && let Some((component, count)) = waiting.pop_front()
        {
            components.push(component);
            for cell in reach.iter().map(|step| component + *step) {
                distances.entry(cell).or_insert_with(|| {
                    waiting.extend(is_component(cell).then_some((cell, count + 1)));
                    count
                });
            }
        }
        let mut circuit =
            Self { sim, components, distances, strokes: FxHashMap::default(), is_cut: !waiting.is_empty() };
        circuit.find_strokes();
        circuit
    }

    fn find_strokes(&mut self) {
        for &piston in &self.components {
            let (Some(stroke), Some(state)) = (self.sim.push(piston), self.sim.world().block(piston)) else { continue };
            let state = &self.sim.registry()[state];
            let (facing, is_extended) = (state.value(FACING), state.value(EXTENDED));
            let toward = if is_extended { facing.opposite() } else { facing };
            let first = if is_extended { piston + facing + facing } else { piston + facing };
            let moved = stroke.map_or_else(|_| vec![first], |push| [push.moved, push.broken].concat());
            let cells = moved.into_iter().flat_map(|cell| [(cell, cell), (cell + toward, cell)]);
            for (cell, block) in cells.chain([(piston + facing, piston)]) {
                self.strokes.entry(cell).or_default().push((piston, block));
            }
        }
    }

    pub fn distance(&self, pos: BlockPos) -> Option<u32> {
        self.distances.get(&pos).copied()
    }

    pub fn behaviour(&self, pos: BlockPos) -> Behaviour {
        self.sim.world().block(pos).map_or(Behaviour::None, |state| self.sim.registry()[state].block.behaviour)
    }

    pub fn facing(&self, pos: BlockPos) -> Option<Direction> {
        self.sim.registry()[self.sim.world().block(pos)?].try_value(FACING)
    }

    pub fn is_component(&self, pos: BlockPos) -> bool {
        self.sim.world().block(pos).is_some_and(|state| self.sim.is_component(state))
    }

    fn conducts(&self, pos: BlockPos) -> bool {
        self.sim.world().block(pos).is_some_and(|state| self.sim.registry()[state].conducts)
    }

    /// The pistons that would move a block into or out of the cell, if that block `matters`.
    fn movers(&self, pos: BlockPos, matters: impl Fn(BlockPos) -> bool) -> impl Iterator<Item = BlockPos> {
        self.strokes
            .get(&pos)
            .into_iter()
            .flatten()
            .filter(move |(_, block)| matters(*block))
            .map(|(piston, _)| *piston)
    }

    /// Everything that can act on the cell directly: by power, by items, or by moving it or what powers it.
    pub fn feeds(&self, pos: BlockPos) -> Vec<Feed> {
        let mut feeds = self.sim.feeds(pos);
        let carries_power = |cell| self.sim.strong_sources(cell).next().is_some();
        let brought = self.sim.input_cells(pos).flat_map(|cell| {
            self.movers(cell, move |block| self.sim.is_source(block) || self.conducts(block) && carries_power(cell))
        });
        let pistons = self.movers(pos, |_| true).chain(brought).filter(|&piston| piston != pos);
        feeds.extend(pistons.map(|piston| Feed::direct(piston, FeedKind::Motion)));
        feeds.extend(self.item_sources(pos).map(|source| Feed::direct(source, FeedKind::Items)));
        if feeds.is_empty() && !self.is_component(pos) {
            let sources = self.sim.strong_sources(pos).filter(|_| self.conducts(pos));
            feeds.extend(sources.map(|source| Feed::direct(source, FeedKind::Power)));
            feeds.extend(self.pistons_facing(pos).map(|piston| Feed::direct(piston, FeedKind::Motion)));
        }
        feeds.into_iter().unique_by(|feed| feed.source).collect()
    }

    fn pistons_facing(&self, pos: BlockPos) -> impl Iterator<Item = BlockPos> {
        iproduct!(1..=PISTON_REACH, Direction::ALL).filter_map(move |(count, side)| {
            let cell = pos + side.offset() * count;
            let is_piston = matches!(self.behaviour(cell), Behaviour::Piston | Behaviour::StickyPiston);
            (is_piston && self.facing(cell) == Some(side.opposite())).then_some(cell)
        })
    }

    /// The cells from which items come into the cell.
    fn item_sources(&self, pos: BlockPos) -> impl Iterator<Item = BlockPos> {
        let holds_items = move |cell| self.sim.holds_items(cell);
        Direction::ALL.into_iter().filter(move |_| holds_items(pos)).filter_map(move |side| {
            let cell = pos + side;
            let sends = matches!(self.behaviour(cell), Behaviour::Hopper | Behaviour::Dropper)
                && self.facing(cell) == Some(side.opposite());
            let is_drained = side == Direction::Up && self.behaviour(pos) == Behaviour::Hopper && holds_items(cell);
            (sends || is_drained).then_some(cell)
        })
    }

    /// For each cell, the cells that it feeds.
    pub fn consumers(&self) -> FxHashMap<BlockPos, Vec<BlockPos>> {
        let containers = self.distances.keys().filter(|cell| self.sim.holds_items(**cell));
        let watched = self.components.iter().flat_map(|cell| self.sim.feeds(*cell)).map(|feed| feed.source);
        let cells = self.components.iter().chain(self.strokes.keys()).chain(containers).copied().chain(watched);
        let mut consumers: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for cell in cells.unique() {
            for source in self.feeds(cell).into_iter().flat_map(|feed| [Some(feed.source), feed.via]).flatten() {
                consumers.entry(source).or_default().push(cell);
            }
        }
        consumers
    }

    pub fn connections(&self, pos: BlockPos) -> Connections {
        let consumers = self.consumers();
        let mut feeding = reachable(pos, |cell| self.feeds(cell).into_iter().map(|feed| feed.source).collect());
        let mut fed = reachable(pos, |cell| consumers.get(&cell).cloned().unwrap_or_default());
        // The conductors on the way, so that what is lit has no gaps.
        let conductors = |cells: &FxHashMap<BlockPos, u32>, is_on_the_way: &dyn Fn(&Feed) -> bool, further: u32| {
            let feeds =
                cells.iter().flat_map(|(cell, count)| self.sim.feeds(*cell).into_iter().map(move |feed| (feed, count)));
            let found = feeds
                .filter(|(feed, _)| is_on_the_way(feed))
                .filter_map(|(feed, count)| Some((feed.via?, count + further)));
            found.sorted_by_key(|(_, count)| *count).collect_vec()
        };
        let between = [conductors(&feeding, &|_| true, 1), conductors(&fed, &|feed| fed.contains_key(&feed.source), 0)];
        for (cells, between) in [&mut feeding, &mut fed].into_iter().zip(between) {
            for (cell, count) in between {
                cells.entry(cell).or_insert(count);
            }
            cells.remove(&pos);
        }
        Connections { pos, feeding, fed, is_cut: self.is_cut }
    }

    /// The edits, still in force, that took a component or any other block out of the circuit. Nearest first.
    pub fn removals<'log>(&self, log: &'log EventLog, asked: BlockPos) -> Vec<&'log Event> {
        let (sim, registry) = (self.sim, self.sim.registry());
        if !steps_within(2).any(|step| self.is_component(asked + step)) {
            return Vec::new();
        }
        let removals = log.iter().rev().filter(|event| {
            let Outcome::Changed { from, to } = event.outcome else { return false };
            let is_gone =
                || sim.world().block(event.pos).is_some_and(|now| registry[now].name() != registry[from].name());
            event.reason.rule.is_edit()
                && event.pos != asked
                && self.distances.contains_key(&event.pos)
                && !registry[from].is_air()
                && registry[from].name() != registry[to].name()
                && (sim.is_component(from) || registry[to].is_air())
                && is_gone()
        });
        let nearness = |event: &&Event| (self.distances[&event.pos], steps(event.pos - asked));
        removals.unique_by(|event| event.pos).sorted_by_key(nearness).take(MOST_EDITS).collect()
    }
}

/// The cells that can be reached from `start`, each with its number of steps.
pub fn reachable(start: BlockPos, next: impl Fn(BlockPos) -> Vec<BlockPos>) -> FxHashMap<BlockPos, u32> {
    let (mut found, mut waiting) = (FxHashMap::from_iter([(start, 0)]), VecDeque::from([(start, 0)]));
    while found.len() < 2 * MOST_COMPONENTS
        && let Some((cell, count)) = waiting.pop_front()
    {
        for other in next(cell) {
            found.entry(other).or_insert_with(|| {
                waiting.push_back((other, count + 1));
                count + 1
            });
        }
    }
    found
}
