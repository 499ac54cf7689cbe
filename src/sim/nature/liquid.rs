//! Liquids flow, fall, seek drops, pool into sources and drain, as in today's Java Edition.

use smallvec::{SmallVec, smallvec};

use super::{Verdict, bubbles, drop_block, waterlogged};
use crate::block::prop::LEVEL;
use crate::block::{Behaviour, BlockState, Fluid, Question, RuleSet, StateId, Tag};
use crate::geom::{BlockPos, Direction};
use crate::sim::component::{Component, Hooks};
use crate::sim::{Context, Reason, Rule, UpdateFlags};

const LIQUID: Rule = Rule("liquid");
pub(super) const MIXING: Rule = Rule("mixing");

const SOURCE: u8 = 0;
const THINNEST: u8 = 7;
const FALLING: u8 = 8;
/// The order in which the game spreads a liquid, and so that of the new cells' ticks.
const OUTLETS: [Direction; 4] = [Direction::North, Direction::South, Direction::West, Direction::East];

pub const COMPONENT: Component = Component::new(&[Behaviour::Liquid], &[LIQUID, MIXING], hooks);

/// What a liquid shares with the blocks that it soaks is in `waterlogged`.
fn hooks(_: &BlockState) -> Hooks {
    Hooks { neighbor: Some(|world, pos, id, _| disturbed(world, pos, id)), ..Hooks::default() }
}

/// Whether flowing liquid may take a cell from the block in it.
pub fn liquid_enters(pos: BlockPos, state: &BlockState, rules: RuleSet) -> Verdict {
    let (holds, flag, words) = if state.material.liquid {
        (false, "liquid", "the {block} at {pos} is liquid already")
    } else if state.block.holds_liquid || state.fluid.is_some() {
        (false, "holds_liquid", "the {block} at {pos} holds liquid back, whatever its material")
    } else if state.material.lets_water_through() {
        (true, "lets_water_through", "the {block} at {pos} gives way to liquid: {material} lets water through")
    } else if state.block.washed_away {
        (true, "washed_away", "the {block} at {pos} is washed away, whatever its material")
    } else {
        (false, "lets_water_through", "the {block} at {pos} stops liquid: {material} does not let water through")
    };
    let verdict = Verdict::new(holds, flag, LIQUID.because(words), pos, state);
    let words = [
        "the {block} at {pos} stops liquid under the java rule set",
        "the {block} at {pos} is washed away under the java rule set",
    ];
    if state.fluid.is_some() { verdict } else { verdict.under(rules, Question::LetsWaterThrough, state, words) }
}

/// How one kind of liquid moves in this dimension.
#[derive(Clone, Copy)]
struct Liquid {
    kind: StateId,
    hot: bool,
    delay: u32,
    /// The levels that it loses with each block.
    step: u8,
    /// How far past a neighbouring cell it looks for a drop.
    sight: u8,
    rules: RuleSet,
}

/// The level that a cell's surroundings give it, and the neighbour that it comes from.
#[derive(Clone, Copy)]
struct Inflow {
    level: u8,
    from: Direction,
}

/// A liquid was placed or a neighbour changed.
pub(super) fn disturbed(world: &mut Context, pos: BlockPos, id: StateId) {
    let Some(fluid) = world.registry()[id].fluid else { return };
    let liquid = Liquid::of(world, fluid);
    if !(liquid.hot && harden(world, pos, fluid)) {
        world.schedule_fluid(pos, liquid.delay);
    }
    if fluid.level == SOURCE {
        bubbles::stir(world, pos);
    }
}

/// Shape updates wake sources, those in waterlogged blocks too, and the liquid beside them.
pub(super) fn reshaped(world: &mut Context, pos: BlockPos, id: StateId, neighbor: StateId) {
    let Some(fluid) = world.registry()[id].fluid else { return };
    if fluid.level == SOURCE || world.registry()[neighbor].fluid.is_some_and(|other| other.level == SOURCE) {
        world.schedule_fluid(pos, Liquid::of(world, fluid).delay);
    }
}

pub(super) fn tick(world: &mut Context, pos: BlockPos, id: StateId) {
    let Some(fluid) = world.registry()[id].fluid else { return };
    let liquid = Liquid::of(world, fluid);
    let level = if fluid.level == SOURCE { Some(SOURCE) } else { liquid.settle(world, pos, fluid.level) };
    if let Some(level) = level {
        liquid.spread(world, pos, level);
    }
}

/// Whether the cell holds water, or another liquid that is not hot.
pub(in crate::sim) fn is_cool(world: &Context, pos: BlockPos) -> bool {
    world.state(pos).fluid.is_some_and(|fluid| !world.registry()[fluid.kind].block.has(Tag::Hot))
}

/// Whether the cell holds a source of water, be it in a waterlogged block.
pub(in crate::sim) fn is_still_water(world: &Context, pos: BlockPos) -> bool {
    world.state(pos).fluid.is_some_and(|fluid| fluid.level == SOURCE && fluid.kind == world.water())
}

/// The cell above or beside `pos` that holds water, or another liquid that is not hot.
pub(super) fn wet_neighbor(world: &Context, pos: BlockPos) -> Option<BlockPos> {
    Direction::ALL
        .into_iter()
        .filter(|&side| side != Direction::Down)
        .map(|side| pos + side)
        .find(|&next| is_cool(world, next))
}

fn harden(world: &mut Context, pos: BlockPos, fluid: Fluid) -> bool {
    let makes_basalt = world.state(pos + Direction::Down).block.has(Tag::BasaltFloor);
    let hardens =
        |&next: &BlockPos| is_cool(world, next) || makes_basalt && world.state(next).block.has(Tag::BasaltSide);
    let Some(cold) = [Direction::Up].into_iter().chain(OUTLETS).map(|side| pos + side).find(hardens) else {
        return false;
    };
    let (name, words) = match fluid.level {
        _ if !is_cool(world, cold) => ("basalt", "hardened over soul soil, beside the {block} at {pos}"),
        SOURCE => ("obsidian", "a hot source hardened beside the {block} at {pos}"),
        _ => ("cobblestone", "a hot flow hardened beside the {block} at {pos}"),
    };
    world.set(
        pos,
        world.registry().named(name),
        UpdateFlags::ALL,
        MIXING.because(words).at(cold).block(world.get(cold)),
    );
    true
}

/// Whether liquid can cross this side of a block that it stands in.
fn is_open(state: &BlockState, side: Direction) -> bool {
    !state.shape.sturdy.contains(side) && !state.shape.is_full()
}

/// The levels that a cell is below full. Falling liquid feeds its neighbours as a source does.
fn spent(level: u8) -> u8 {
    if level >= FALLING { 0 } else { level }
}

impl Liquid {
    fn of(world: &Context, fluid: Fluid) -> Self {
        let hot = world.registry()[fluid.kind].block.has(Tag::Hot);
        let (delay, step, sight) = match (hot, world.is_ultrawarm()) {
            (false, _) => (5, 1, 4),
            (true, true) => (10, 1, 4),
            (true, false) => (30, 2, 2),
        };
        Self { kind: fluid.kind, hot, delay, step, sight, rules: world.rule_set() }
    }

    fn level_of(self, state: &BlockState) -> Option<u8> {
        state.fluid.filter(|fluid| fluid.kind == self.kind).map(|fluid| fluid.level)
    }

    fn state_at(self, world: &Context, level: u8) -> StateId {
        world.with(self.kind, LEVEL, level)
    }

    /// Gives a flowing cell the level that its neighbours feed it now, and returns that.
    fn settle(self, world: &mut Context, pos: BlockPos, old: u8) -> Option<u8> {
        let Some(inflow) = self.inflow(world, pos) else {
            world.set(pos, StateId::AIR, UpdateFlags::ALL, LIQUID.because("drained: no neighbour feeds it"));
            return None;
        };
        if inflow.level != old {
            world.set(pos, self.state_at(world, inflow.level), UpdateFlags::ALL, self.reason(pos, inflow));
        }
        // Its own change may have hardened it.
        self.level_of(world.state(pos))
    }

    fn reason(self, pos: BlockPos, inflow: Inflow) -> Reason {
        let words = match inflow.level {
            SOURCE => "became a source between the {block} at {pos} and another source",
            FALLING => "fell from the {block} at {pos}",
            _ => "flowed from the {block} at {pos}, at level {number}",
        };
        LIQUID.because(words).at(pos + inflow.from).block(self.kind).number(inflow.level)
    }

    fn inflow(self, world: &Context, pos: BlockPos) -> Option<Inflow> {
        let feed = |from: Direction| {
            let state = world.state(pos + from);
            self.level_of(state).filter(|_| is_open(state, from.opposite())).map(|level| Inflow { level, from })
        };
        let feeds = Direction::HORIZONTAL.map(feed);
        let feeds = feeds.iter().flatten();
        if let Some(&second) = feeds.clone().filter(|feed| feed.level == SOURCE).nth(1)
            && self.pools(world, pos)
        {
            return Some(second);
        }
        if feed(Direction::Up).is_some() {
            return Some(Inflow { level: FALLING, from: Direction::Up });
        }
        let fullest = feeds.min_by_key(|feed| spent(feed.level))?;
        Some(Inflow { level: spent(fullest.level) + self.step, ..*fullest }).filter(|inflow| inflow.level <= THINNEST)
    }

    fn pools(self, world: &Context, pos: BlockPos) -> bool {
        let below = world.state(pos + Direction::Down);
        let allowed =
            if self.hot { world.rules().lava_source_conversion } else { world.rules().water_source_conversion };
        allowed && (below.answer(Question::Solid, self.rules) || self.level_of(below) == Some(SOURCE))
    }

    fn spread(self, world: &mut Context, pos: BlockPos, level: u8) {
        let can_fall = is_open(world.state(pos), Direction::Down);
        let below = pos + Direction::Down;
        let fell = can_fall && self.fall(world, below);
        let goes_sideways = if fell {
            Direction::HORIZONTAL.iter().filter(|&&side| self.level_of(world.state(pos + side)) == Some(SOURCE)).count()
                >= 3
        } else {
            level == SOURCE || !(can_fall && self.is_drop(world, pos))
        };
        if goes_sideways && spent(level) + self.step <= THINNEST {
            for (next, inflow) in self.outlets(world, pos) {
                self.pour(world, next, inflow);
            }
        }
    }

    fn fall(self, world: &mut Context, below: BlockPos) -> bool {
        let there = world.state(below);
        if self.hot && there.block.behaviour == Behaviour::Liquid && is_cool(world, below) {
            let reason =
                MIXING.because("quenched the {block} that fell from {pos}").at(below + Direction::Up).block(self.kind);
            return world.set(below, world.registry().named("stone"), UpdateFlags::ALL, reason).is_some();
        }
        let inflow = self.admits(world, below, Direction::Down).filter(|_| world.state(below).fluid.is_none());
        inflow.inspect(|&inflow| self.pour(world, below, inflow)).is_some()
    }

    /// The neighbours that it spreads to: those nearest to a drop, or all if it sees none.
    fn outlets(self, world: &mut Context, pos: BlockPos) -> SmallVec<[(BlockPos, Inflow); 4]> {
        let mut ways: SmallVec<[(BlockPos, Inflow); 4]> = SmallVec::new();
        for side in OUTLETS {
            if is_open(world.state(pos), side) {
                ways.extend(self.admits(world, pos + side, side).map(|inflow| (pos + side, inflow)));
            }
        }
        // A way that is flooded already still draws the flow from the others, but there may be nothing left to decide.
        let is_dry = |next: BlockPos| world.state(next).fluid.is_none();
        if ways.len() > 1 && ways.iter().any(|way| is_dry(way.0)) {
            let distances: SmallVec<[u8; 4]> =
                ways.iter().map(|way| self.distance_to_drop(world, pos, way.0)).collect();
            let nearest = distances.iter().min();
            let mut distances = distances.iter();
            ways.retain(|_| distances.next() == nearest);
        }
        ways.retain(|way| is_dry(way.0));
        ways
    }

    /// What would stand at `pos` if liquid heading this way got in. A refusal that may surprise is recorded.
    fn admits(self, world: &mut Context, pos: BlockPos, heading: Direction) -> Option<Inflow> {
        let state = &world.registry()[world.try_get(pos)?];
        if self.is_shed_by(state, heading.opposite()) {
            let words = "the {block} at {pos} stops liquid with a full face under the java rule set";
            world.refuse(pos, world.citing(pos, LIQUID.because(words)));
            return None;
        } else if self.can_occupy(pos, state) {
            return self.inflow(world, pos);
        }
        if state.fluid.is_some() || state.shape.is_opaque_cube() {
            return None;
        }
        let reason = liquid_enters(pos, state, self.rules).reason;
        let soaking = self.inflow(world, pos).filter(|&inflow| self.soaked(world, pos, inflow).is_some());
        if soaking.is_none() || !is_open(state, heading.opposite()) {
            world.refuse(pos, reason);
            return None;
        }
        soaking
    }

    /// In the game, a full face keeps liquid out of a block that it would wash away from another side.
    fn is_shed_by(self, state: &BlockState, face: Direction) -> bool {
        !is_open(state, face) && state.follows_java(self.rules) && state.answer(Question::LetsWaterThrough, self.rules)
    }

    fn can_occupy(self, pos: BlockPos, state: &BlockState) -> bool {
        match self.level_of(state) {
            Some(level) => level != SOURCE,
            None => self.is_drawn_to(pos, state),
        }
    }

    /// Hot and cool liquids seek each other as they do an empty cell, though neither takes the other's.
    fn is_drawn_to(self, pos: BlockPos, state: &BlockState) -> bool {
        let is_opposite = state.block.behaviour == Behaviour::Liquid && state.block.has(Tag::Hot) != self.hot;
        is_opposite || liquid_enters(pos, state, self.rules).holds
    }

    /// Only a new source waterlogs a block.
    fn soaked(self, world: &Context, pos: BlockPos, inflow: Inflow) -> Option<StateId> {
        let wet = waterlogged::filled(world, world.get(pos)).filter(|_| inflow.level == SOURCE)?;
        self.level_of(&world.registry()[wet]).map(|_| wet)
    }

    fn is_drop(self, world: &Context, pos: BlockPos) -> bool {
        let below = pos + Direction::Down;
        world.try_get(below).is_some_and(|id| {
            let state = &world.registry()[id];
            match self.level_of(state) {
                Some(_) => is_open(state, Direction::Up),
                None => self.is_drawn_to(below, state) && !self.is_shed_by(state, Direction::Up),
            }
        })
    }

    /// The steps from `start` to the nearest drop in sight, not by way of `origin`, or `u8::MAX`.
    fn distance_to_drop(self, world: &Context, origin: BlockPos, start: BlockPos) -> u8 {
        let bit = |pos: BlockPos| 1u128 << ((pos.z - origin.z + 5) * 11 + pos.x - origin.x + 5);
        let mut seen = bit(origin) | bit(start);
        let mut queue: SmallVec<[(BlockPos, u8); 64]> = smallvec![(start, 0)];
        let mut taken = 0;
        while let Some(&(pos, distance)) = queue.get(taken) {
            taken += 1;
            if self.is_drop(world, pos) {
                return distance;
            }
            for next in Direction::HORIZONTAL.map(|side| pos + side) {
                if distance < self.sight && seen & bit(next) == 0 {
                    seen |= bit(next);
                    if world.try_get(next).is_some_and(|id| self.can_occupy(next, &world.registry()[id])) {
                        queue.push((next, distance + 1));
                    }
                }
            }
        }
        u8::MAX
    }

    fn pour(self, world: &mut Context, pos: BlockPos, inflow: Inflow) {
        let (old, from) = (world.get(pos), pos + inflow.from);
        if let Some(wet) = self.soaked(world, pos, inflow) {
            let reason =
                LIQUID.because("waterlogged between the {block} at {pos} and another source").at(from).block(self.kind);
            let change = world.set(pos, wet, UpdateFlags::ALL, reason);
            world.caused_by(change, |world| world.schedule_fluid(pos, self.delay));
        } else if world.registry()[old].is_air() {
            world.set(pos, self.state_at(world, inflow.level), UpdateFlags::ALL, self.reason(pos, inflow));
        } else {
            let verdict = liquid_enters(pos, &world.registry()[old], self.rules);
            if verdict.holds {
                if !self.hot {
                    drop_block(world, pos, old);
                }
                world.set(pos, self.state_at(world, inflow.level), UpdateFlags::ALL, verdict.reason);
            }
        }
    }
}
