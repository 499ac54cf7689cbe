//! Finds a fault with no good copy to compare with, by trying changes of one block until the machine works.
//!
//! The changes tried are those that would join something that fired to something that did not, and those that undo the
//! usual slips: a block in the way, a part turned wrongly, a wrong delay. A change counts only if the cell asked about
//! then does change. Among those, the best is the one with which most of the machine's parts have something to do.

use std::cmp::Reverse;

use itertools::{Itertools, iproduct};
use rustc_hash::{FxHashMap, FxHashSet};

use super::attempt::{Attempt, Replay};
use super::chain::title;
use super::circuit::{Circuit, reachable, steps, steps_within};
use crate::block::prop::ComparatorMode;
use crate::block::prop::{DELAY, DUST_EAST, DUST_NORTH, DUST_SOUTH, DUST_WEST, DustSide, EXTENDED, FACING, MODE};
use crate::block::{Behaviour, BlockState, Registry, StateId};
use crate::geom::{BlockPos, Direction, spaced};
use crate::material::PushReaction;
use crate::sim::{Action, Event, FeedKind, Outcome, Simulation};
use crate::task::{self, Interrupted};

/// The search ends after this many ticks and events in all, which take about a second.
const MOST_WORK: usize = 2_000_000;
/// What copying the world for a replay costs, in the same units.
const WORK_OF_A_COPY: usize = 200;
/// No more cells than this are looked at for a missing part.
const MOST_GAPS: usize = 1500;
const FEW_SUBSTITUTES: usize = 24;
const MOST_FOUND: usize = 3;

pub struct Repairs {
    /// Each cell, with what is wrong there in words.
    pub found: Vec<(BlockPos, String)>,
    /// Some changes were not tried.
    pub is_cut: bool,
    /// With the first of them, flipping the levers back leaves every block where it was.
    pub is_reversible: bool,
}

/// What a change must bring about in the cell that was asked about.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    /// It changes where it had not, or else ends as a block that it neither began nor ended as.
    Change,
    /// The machine is used twice, and the cell changes and ends otherwise than it did. That may be as it began.
    RoundTrip,
}

/// A block to try in a cell, and how much speaks for it before it is tried.
#[derive(Clone, Copy)]
struct Change {
    pos: BlockPos,
    state: StateId,
    evidence: i32,
}

/// How well the machine works with a change. Greater is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Merit {
    has_settled: bool,
    /// Flipping the levers back leaves every block where it was.
    is_reversible: bool,
    /// How many of its components fired, less those that then left their signal nowhere to go.
    busy: usize,
    evidence: i32,
}

pub fn search(
    attempt: &Attempt,
    circuit: &Circuit,
    baseline: &Replay,
    asked: BlockPos,
    goal: Goal,
) -> Result<Repairs, Interrupted> {
    let fired = baseline.fired();
    if fired.is_empty() {
        return Ok(Repairs { found: Vec::new(), is_cut: false, is_reversible: false });
    }
    let mut changes = Clues::new(circuit, baseline, &fired, asked).changes()?;
    changes.sort_by_key(|change| (Reverse(change.evidence), steps(change.pos - asked)));
    let (mut work, mut working) = (0, Vec::new());
    let mut untried = changes.into_iter().unique_by(|change| (change.pos, change.state)).peekable();
    while let Some(change) = untried.next_if(|_| work < MOST_WORK) {
        task::advance("trying repairs", work, MOST_WORK)?;
        let start = attempt.start_with(change.pos, change.state);
        let replay = attempt.play_with(start.clone(), change.pos);
        work += replay.work + WORK_OF_A_COPY;
        if goal.is_met(baseline, &start, &replay, asked) {
            let fired = replay.fired();
            let busy =
                circuit.components.iter().filter(|cell| **cell != change.pos && fired.contains_key(cell)).count();
            let back = attempt.reverse(replay.end.clone());
            work += back.as_ref().map_or(0, |back| back.work);
            let is_reversible = back.is_some_and(|back| {
                let mut moved = replay.events.iter().chain(&back.events);
                moved.all(|event| block_at(&start, event.pos) == block_at(&back.end, event.pos))
            });
            let has_settled = replay.has_settled || !baseline.has_settled;
            working.push((Merit { has_settled, is_reversible, busy, evidence: change.evidence }, change));
        }
    }
    working.sort_by_key(|(merit, _)| Reverse(*merit));
    let best = working.first().map(|(merit, _)| (merit.has_settled, merit.is_reversible));
    let rivals = working.into_iter().take_while(|(merit, _)| Some((merit.has_settled, merit.is_reversible)) == best);
    let found = rivals.map(|(_, change)| change).unique_by(|change| change.pos).take(MOST_FOUND);
    let found = found.map(|change| (change.pos, words(change, circuit.sim, asked, goal))).collect();
    Ok(Repairs { found, is_cut: untried.peek().is_some(), is_reversible: best.is_some_and(|best| best.1) })
}

fn block_at(sim: &Simulation, pos: BlockPos) -> Option<StateId> {
    Some(sim.registry()[sim.world().block(pos)?].block.default_state)
}

impl Goal {
    fn is_met(self, baseline: &Replay, start: &Simulation, replay: &Replay, asked: BlockPos) -> bool {
        let end = |replay: &Replay| replay.end.world().block(asked);
        let (has_changed, ends_otherwise) = (replay.first_at(asked).is_some(), end(replay) != end(baseline));
        match self {
            Self::Change if baseline.first_at(asked).is_none() => has_changed,
            Self::Change => ends_otherwise && end(replay) != start.world().block(asked),
            Self::RoundTrip => has_changed && ends_otherwise,
        }
    }
}

fn words(Change { pos, state, .. }: Change, sim: &Simulation, asked: BlockPos, goal: Goal) -> String {
    let registry = sim.registry();
    let (old, new) = (&registry[sim.world().block(pos).unwrap_or_default()], &registry[state]);
    let (was, facing) = (title(old), new.try_value(FACING).map(|side| format!(" facing {side}")).unwrap_or_default());
    let is_plain = !sim.is_component(state) && new.block.behaviour == Behaviour::None;
    let part = if is_plain { "a plain solid block".to_owned() } else { format!("{}{facing}", title(new)) };
    let change = if new.is_air() {
        format!("without the {was}")
    } else if old.is_air() {
        format!("something is missing: with {part} here")
    } else if old.block.default_state != new.block.default_state {
        format!("with {part} in place of the {was}")
    } else if old.value(FACING) != new.value(FACING) {
        format!("the {was} faces {}: with it{facing}", old.value(FACING))
    } else if old.value(DELAY) != new.value(DELAY) {
        format!("the {was} has delay={}: with delay={}", old.value(DELAY), new.value(DELAY))
    } else {
        format!("the {was} is set to {}: with it set to {}", old.value(MODE), new.value(MODE))
    };
    let result = if goal == Goal::Change { "would change" } else { "would end otherwise after the last two uses" };
    format!("{change}, {} {result}", if pos == asked { "it".to_owned() } else { spaced(asked).to_string() })
}

/// What is known of the machine before anything is tried.
struct Clues<'a> {
    circuit: &'a Circuit<'a>,
    registry: &'a Registry,
    baseline: &'a Replay,
    fired: &'a FxHashMap<BlockPos, &'a Event>,
    changed: FxHashSet<BlockPos>,
    consumers: FxHashMap<BlockPos, Vec<BlockPos>>,
    /// Everything that can drive the cell asked about.
    upstream: FxHashMap<BlockPos, u32>,
}

impl<'a> Clues<'a> {
    fn new(
        circuit: &'a Circuit,
        baseline: &'a Replay,
        fired: &'a FxHashMap<BlockPos, &'a Event>,
        asked: BlockPos,
    ) -> Self {
        Self {
            circuit,
            registry: circuit.sim.registry(),
            baseline,
            fired,
            changed: baseline.events.iter().map(|event| event.pos).collect(),
            consumers: circuit.consumers(),
            upstream: reachable(asked, |cell| circuit.feeds(cell).into_iter().map(|feed| feed.source).collect()),
        }
    }

    fn state(&self, pos: BlockPos) -> &'a BlockState {
        &self.registry[self.circuit.sim.world().block(pos).unwrap_or_default()]
    }

    fn is_idle(&self, pos: BlockPos) -> bool {
        !self.fired.contains_key(&pos)
    }

    /// Whether it feeds nothing but the dust that feeds it.
    fn is_dead_end(&self, pos: BlockPos) -> bool {
        let consumers = self.consumers.get(&pos).map_or(&[][..], Vec::as_slice);
        let is_dust = |cell| self.circuit.behaviour(cell) == Behaviour::Dust;
        matches!(consumers, []) || matches!(consumers, &[only] if is_dust(pos) && is_dust(only))
    }

    fn changes(&self) -> Result<Vec<Change>, Interrupted> {
        let mut scratch = self.circuit.sim.clone();
        scratch.set_recording(false);
        let mut changes = [self.unblockings(), self.substitutes()].concat();
        for &pos in &self.circuit.components {
            task::check()?;
            changes.extend(self.adjustments(pos));
            changes.extend(self.turns(pos).filter_map(|state| self.joining(&mut scratch, pos, state, 2)));
        }
        let parts = self.parts();
        for pos in self.gaps() {
            task::check()?;
            let fitting = parts.iter().filter(|(state, _)| self.fits(pos, *state));
            changes.extend(fitting.filter_map(|&(state, bonus)| self.joining(&mut scratch, pos, state, bonus)));
        }
        Ok(changes)
    }

    /// Takes away, or makes movable, each block that stopped a piston, and gives a piston that moved nothing a load.
    fn unblockings(&self) -> Vec<Change> {
        let refusals = self.baseline.events.iter().filter(|event| event.outcome == Outcome::Refused);
        let blockers = refusals.filter_map(|event| event.reason.fact.pos).unique();
        let blockers = blockers.filter(|cell| self.state(*cell).push_reaction == PushReaction::Block);
        let blockers = blockers.filter(|cell| !self.changed.contains(cell) || !self.circuit.is_component(*cell));
        let states =
            ["stone", "air", "slime_block", "redstone_block", "honey_block"].map(|name| self.registry.named(name));
        let unblocked =
            iproduct!(blockers.collect_vec(), states).map(|(pos, state)| Change { pos, state, evidence: 12 });
        let loads = self.circuit.components.iter().filter(|piston| !self.is_idle(**piston)).filter_map(|&piston| {
            let state = self.state(piston);
            let reach = if state.value(EXTENDED) { 2 } else { 1 };
            let load = piston + state.value(FACING).offset() * reach;
            (state.block.behaviour == Behaviour::StickyPiston && self.state(load).is_air()).then_some(load)
        });
        let loaded = iproduct!(loads.collect_vec(), [states[3], states[0], states[2]]);
        unblocked.chain(loaded.map(|(pos, state)| Change { pos, state, evidence: 7 })).collect()
    }

    /// Puts a conductor or a sticky block in place of each block like glass that lies where something happened.
    fn substitutes(&self) -> Vec<Change> {
        let is_like_glass = |pos: &BlockPos| {
            let state = self.state(*pos);
            let is_sticky = matches!(state.block.behaviour, Behaviour::Slime | Behaviour::Honey);
            state.shape.is_full() && !state.conducts && !is_sticky && !self.circuit.is_component(*pos)
        };
        let near = self.baseline.events.iter().map(|event| event.pos).unique();
        let cells = near.flat_map(|cell| steps_within(2).map(move |step| cell + step)).filter(is_like_glass);
        let cells = cells.unique().take(MOST_GAPS).collect_vec();
        // Where there are many, the builder meant them.
        let evidence = if cells.len() <= FEW_SUBSTITUTES { 9 } else { 0 };
        let states = ["stone", "slime_block", "honey_block"].map(|name| self.registry.named(name));
        iproduct!(cells, states).map(|(pos, state)| Change { pos, state, evidence }).collect()
    }

    /// The other settings of a component that fired.
    fn adjustments(&self, pos: BlockPos) -> Vec<Change> {
        let (state, registry) = (self.state(pos), self.registry);
        let (states, evidence) = match state.block.behaviour {
            _ if self.is_idle(pos) => return Vec::new(),
            Behaviour::Repeater => ((1..=4).map(|delay| registry.with_value(state.id, DELAY, delay)).collect(), 6),
            Behaviour::Comparator => {
                let modes = [ComparatorMode::Compare, ComparatorMode::Subtract];
                (modes.map(|mode| registry.with_value(state.id, MODE, mode)).to_vec(), 6)
            }
            Behaviour::Piston if !state.value(EXTENDED) => {
                (vec![registry.with_value(registry.named("sticky_piston"), FACING, state.value(FACING))], 8)
            }
            _ => return Vec::new(),
        };
        states.into_iter().filter(|new| *new != state.id).map(|state| Change { pos, state, evidence }).collect()
    }

    /// The component turned each other way.
    fn turns(&self, pos: BlockPos) -> impl Iterator<Item = StateId> {
        use Behaviour::{Comparator, Dispenser, Dropper, Observer, Piston, RedstoneTorch, Repeater, StickyPiston};
        let state = self.state(pos);
        let can_turn = matches!(
            state.block.behaviour,
            Comparator | Dispenser | Dropper | Observer | Piston | RedstoneTorch | Repeater | StickyPiston
        );
        let ways = if can_turn && !state.value(EXTENDED) { self.registry.other_ways(state.id) } else { Vec::new() };
        let needs_wall = state.block.behaviour == RedstoneTorch;
        ways.into_iter().filter(move |way| !needs_wall || self.circuit.sim.can_stand(pos, *way))
    }

    /// The parts that may be missing, each with how often that is so.
    fn parts(&self) -> Vec<(StateId, i32)> {
        let named = |name| self.registry.named(name);
        let turned = |name, sides: &[Direction], bonus| {
            sides.iter().map(|side| (self.registry.with_value(named(name), FACING, *side), bonus)).collect_vec()
        };
        let plain = vec![(named("redstone_wire"), 2), (named("stone"), 1), (named("redstone_torch"), -1)];
        let all = [
            plain,
            turned("repeater", &Direction::HORIZONTAL, 0),
            turned("redstone_wall_torch", &Direction::HORIZONTAL, -1),
            turned("observer", &Direction::ALL, -2),
        ];
        all.concat()
    }

    /// The cells beside a component in which a part may be missing: empty ones, and plain blocks that do not conduct.
    fn gaps(&self) -> Vec<BlockPos> {
        let is_near = |pos: BlockPos, wanted: &dyn Fn(BlockPos) -> bool| steps_within(2).any(|step| wanted(pos + step));
        let cells = iproduct!(&self.circuit.components, steps_within(2)).map(|(cell, step)| *cell + step).unique();
        let open = cells.filter(|&pos| {
            let state = self.state(pos);
            (state.is_air() || state.shape.is_full() && !state.conducts && !self.circuit.is_component(pos))
                && is_near(pos, &|cell| self.changed.contains(&cell))
        });
        let idle_near = |pos| is_near(pos, &|cell| self.circuit.is_component(cell) && self.is_idle(cell));
        open.sorted_by_cached_key(|pos| !idle_near(*pos)).take(MOST_GAPS).collect()
    }

    fn fits(&self, pos: BlockPos, part: StateId) -> bool {
        let part = &self.registry[part];
        let base = part
            .try_value(FACING)
            .filter(|_| part.block.behaviour == Behaviour::RedstoneTorch)
            .unwrap_or(Direction::Up);
        let stands = part.shape.is_full() || self.state(pos - base).shape.sturdy.contains(base);
        stands && (self.state(pos).is_air() || part.conducts)
    }

    /// The change, if it would carry a signal that did come on to something else.
    fn joining(&self, scratch: &mut Simulation, pos: BlockPos, state: StateId, bonus: i32) -> Option<Change> {
        let write =
            |scratch: &mut Simulation, state| scratch.apply(Action::Set { pos, state, nbt: None, strict: true });
        write(scratch, state).ok()?;
        let evidence = self.evidence(scratch, pos);
        let _ = write(scratch, self.state(pos).id);
        Some(Change { pos, state, evidence: evidence? + bonus })
    }

    fn evidence(&self, changed: &Simulation, pos: BlockPos) -> Option<i32> {
        let new = &self.registry[changed.world().block(pos)?];
        let is_part = changed.is_component(new.id);
        let mut sources = changed
            .feeds(pos)
            .into_iter()
            .filter(|feed| feed.kind != FeedKind::Control)
            .map(|feed| feed.source)
            .collect_vec();
        if !is_part {
            sources.extend(Direction::ALL.map(|side| pos + side).into_iter().filter(|cell| changed.is_source(*cell)));
        }
        sources.retain(|source| self.changed.contains(source));
        if sources.is_empty() {
            return None;
        }
        if new.has(EXTENDED) {
            let moves =
                |sim: &Simulation| sim.push(pos).is_some_and(|push| push.is_ok_and(|push| !push.moved.is_empty()));
            return moves(changed).then(|| if moves(self.circuit.sim) && !self.is_idle(pos) { 1 } else { 5 });
        }
        let near =
            steps_within(3).map(|step| pos + step).filter(|cell| *cell != pos && self.circuit.is_component(*cell));
        let is_newly_fed = |cell: &BlockPos| {
            let old = self.circuit.sim.feeds(*cell);
            changed.feeds(*cell).iter().any(|feed| !old.contains(feed) && !sources.contains(cell))
        };
        // A torch that is fixed to another block gets a new input, and feeds much the same as before.
        let torch = (self.state(pos).block.behaviour == Behaviour::RedstoneTorch).then_some(pos);
        let target = near.filter(is_newly_fed).chain(torch).map(|cell| self.need_of(cell)).max()?;
        let is_loose = sources.iter().any(|source| self.is_dead_end(*source));
        let was_useless = self.circuit.is_component(pos) && (self.is_idle(pos) || self.is_dead_end(pos));
        Some(target + 3 * i32::from(is_loose) + 4 * i32::from(was_useless) + self.dust_pointing_at(pos))
    }

    /// How badly the component lacks a signal.
    fn need_of(&self, pos: BlockPos) -> i32 {
        let is_fed = self.circuit.feeds(pos).iter().any(|feed| self.changed.contains(&feed.source));
        let is_unconnected = self.circuit.feeds(pos).is_empty();
        let facts = [(self.is_idle(pos), 3), (!is_fed, 1), (is_unconnected, 3), (self.upstream.contains_key(&pos), 1)];
        facts.into_iter().filter(|(holds, _)| *holds).map(|(_, weight)| weight).sum()
    }

    fn dust_pointing_at(&self, pos: BlockPos) -> i32 {
        let keys = [DUST_SOUTH, DUST_WEST, DUST_NORTH, DUST_EAST];
        let points = |(side, key): &(Direction, _)| self.state(pos + *side).value(*key) != DustSide::None;
        Direction::HORIZONTAL.into_iter().zip(keys).filter(points).count() as i32
    }
}
