//! Fire ages, spreads and consumes by each block's odds. Lava lights it by the material's flag.

use super::{Verdict, stray, tnt, weather};
use crate::block::prop::{AGE, joined};
use crate::block::{Behaviour, BlockState, Question, RuleSet, StateId, Tag};
use crate::geom::{BlockBox, BlockPos, Direction};
use crate::sim::component::{Component, Hooks};
use crate::sim::{Chance, Context, Reason, Rule, UpdateFlags};

const FIRE: Rule = Rule("fire");

const OLDEST: u8 = 15;
/// Added to a neighbour's flame odds: the game's 40, and 14 for its normal difficulty.
const EAGERNESS: u32 = 54;

pub const COMPONENT: Component = Component::new(&[Behaviour::Fire, Behaviour::Liquid], &[FIRE], hooks);

fn hooks(state: &BlockState) -> Hooks {
    if state.block.behaviour == Behaviour::Liquid {
        return Hooks { random_tick: state.block.has(Tag::Hot).then_some(spark), ..Hooks::default() };
    }
    Hooks { placed: Some(placed), shape: Some(shape), tick: Some(tick), ..Hooks::default() }
}

/// Lights a fire in an empty cell, as flint and steel does. False if none could burn there.
pub(in crate::sim) fn start(world: &mut Context, pos: BlockPos, reason: Reason) -> bool {
    let burns = world.is_air(pos) && (has_footing(world, pos) || super::portal::frame_around(world, pos).is_some());
    if burns {
        light(world, pos, world.registry().named("fire"), reason);
    }
    burns
}

/// Whether lava sets fire to the air beside this block.
pub fn lava_ignites(pos: BlockPos, state: &BlockState, rules: RuleSet) -> Verdict {
    let holds = state.material.flammable;
    let words = if holds {
        "lava lights the air beside the {block} at {pos}: {material} is flammable"
    } else {
        "lava does not light the {block} at {pos}: {material} is not flammable"
    };
    let java = [
        "lava does not light the {block} at {pos} under the java rule set",
        "lava lights the air beside the {block} at {pos} under the java rule set",
    ];
    Verdict::new(holds, "flammable", FIRE.because(words), pos, state).under(rules, Question::Flammable, state, java)
}

/// Whether the game rules let fire spread and die here. A script has no players, so only the switch counts for it.
fn is_lively(world: &Context, pos: BlockPos) -> bool {
    let nearest = || world.players().feet().map(|feet| feet.distance(pos.as_dvec3())).reduce(f64::min);
    world.rules().do_fire_tick
        && world.rules().fire_radius.is_none_or(|radius| nearest().is_none_or(|distance| distance < radius.into()))
}

/// Lava's random tick: a spark climbs up to two blocks, or skips along the surface.
fn spark(world: &mut Context, lava: BlockPos, _: StateId) {
    if !is_lively(world, lava) {
        return;
    }
    let mut chance = world.chance(lava, "spark");
    let climb = chance.below(3);
    if climb == 0 {
        for _ in 0..3 {
            kindle(world, lava + stray(&mut chance) + Direction::Up, &[Direction::Down]);
        }
    }
    let mut pos = lava;
    for _ in 0..climb {
        pos += stray(&mut chance) + Direction::Up;
        if kindle(world, pos, &Direction::ALL) || world.state(pos).material.blocks_motion {
            break;
        }
    }
}

fn kindle(world: &mut Context, pos: BlockPos, sides: &[Direction]) -> bool {
    if !world.state(pos).is_air() {
        return false;
    }
    let fuel = sides
        .iter()
        .map(|&side| lava_ignites(pos + side, world.state(pos + side), world.rule_set()))
        .find(|verdict| verdict.holds);
    fuel.inspect(|fuel| light(world, pos, world.registry().named("fire"), fuel.reason)).is_some()
}

fn light(world: &mut Context, pos: BlockPos, fire: StateId, reason: Reason) {
    world.set(pos, fitted(world, pos, fire), UpdateFlags::ALL, reason);
}

fn placed(world: &mut Context, pos: BlockPos, _: StateId, _: StateId) {
    if has_footing(world, pos) {
        schedule(world, pos);
    } else {
        world.set(pos, StateId::AIR, UpdateFlags::ALL, unfed());
    }
}

fn shape(world: &mut Context, pos: BlockPos, id: StateId, toward: Direction, _: StateId) -> Option<(StateId, Reason)> {
    if !has_footing(world, pos) {
        return Some((StateId::AIR, unfed()));
    }
    let reason = FIRE.because("fitted itself to what it burns on, after a change at {pos}").at(pos + toward);
    Some((fitted(world, pos, id), reason)).filter(|(fitted, _)| *fitted != id)
}

fn tick(world: &mut Context, pos: BlockPos, id: StateId) {
    // A fire that has no age, as soul fire, neither spreads nor dies.
    let Some(age) = world.registry()[id].try_value(AGE) else { return };
    schedule(world, pos);
    if !is_lively(world, pos) {
        return;
    }
    let mut chance = world.chance(pos, "fire");
    if let Some(reason) = goes_out(world, pos, age, &mut chance) {
        world.set(pos, StateId::AIR, UpdateFlags::ALL, reason);
        return;
    }
    if age < OLDEST && chance.one_in(3) {
        world.set(
            pos,
            world.with(id, AGE, age + 1),
            UpdateFlags::QUIET,
            FIRE.because("burnt on, to age {number}").number(age + 1),
        );
    }
    let mut flame = Flame { pos, id, age, chance };
    for side in Direction::ALL {
        flame.consume(world, side);
    }
    for next in BlockBox::new(pos - 1, pos + BlockPos::new(1, 4, 1)).cells() {
        flame.leap(world, next);
    }
}

fn schedule(world: &mut Context, pos: BlockPos) {
    let delay = 30 + world.chance(pos, "fire delay").below(10);
    world.schedule(pos, delay);
}

fn unfed() -> Reason {
    FIRE.because("went out: it has no floor, and nothing beside it burns")
}

fn goes_out(world: &Context, pos: BlockPos, age: u8, chance: &mut Chance) -> Option<Reason> {
    let below = pos + Direction::Down;
    if world.state(below).block.has(Tag::BurnsForever) {
        None
    } else if is_rained_on(world, pos) {
        Some(FIRE.because("put out by rain"))
    } else if !has_footing(world, pos) {
        Some(unfed())
    } else if age > 3 && best_fuel(world, pos).is_none() {
        Some(FIRE.because("went out at age {number}: nothing beside it burns").number(age))
    } else if age == OLDEST && flame_odds(world.state(below)) == 0 && chance.one_in(4) {
        Some(FIRE.because("died of age: the {block} at {pos} does not burn").at(below).block(world.get(below)))
    } else {
        None
    }
}

fn is_rained_on(world: &Context, pos: BlockPos) -> bool {
    weather::rains_at(world, pos) || Direction::HORIZONTAL.into_iter().any(|side| weather::rains_at(world, pos + side))
}

/// A waterlogged block does not burn.
fn flame_odds(state: &BlockState) -> u8 {
    if state.fluid.is_some() { 0 } else { state.block.flame_odds }
}

/// The neighbour that catches most readily, and its odds.
fn best_fuel(world: &Context, pos: BlockPos) -> Option<(BlockPos, u8)> {
    let neighbors = Direction::ALL.into_iter().map(|side| (pos + side, flame_odds(world.state(pos + side))));
    neighbors.filter(|fuel| fuel.1 > 0).max_by_key(|fuel| fuel.1)
}

fn has_footing(world: &Context, pos: BlockPos) -> bool {
    world.state(pos + Direction::Down).shape.sturdy.contains(Direction::Up) || best_fuel(world, pos).is_some()
}

/// Fire on soul sand is soul fire, and fire without a floor clings to the sides that burn.
fn fitted(world: &Context, pos: BlockPos, fire: StateId) -> StateId {
    let below = world.state(pos + Direction::Down);
    if below.block.has(Tag::SoulFire) {
        return world.registry().named("soul_fire");
    }
    let floored = flame_odds(below) > 0 || below.shape.sturdy.contains(Direction::Up);
    Direction::ALL
        .into_iter()
        .fold(fire, |fire, side| world.with(fire, joined(side), !floored && flame_odds(world.state(pos + side)) > 0))
}

/// A fire during its tick.
struct Flame {
    pos: BlockPos,
    id: StateId,
    age: u8,
    chance: Chance,
}

impl Flame {
    fn offspring(&mut self, world: &Context) -> StateId {
        world.with(self.id, AGE, (self.age + u8::from(self.chance.one_in(5))).min(OLDEST))
    }

    fn consume(&mut self, world: &mut Context, side: Direction) {
        let pos = self.pos + side;
        let fuel = world.state(pos);
        let (odds, out_of) = (fuel.block.burn_odds, if side.is_horizontal() { 300 } else { 250 });
        if fuel.fluid.is_some() || self.chance.below(out_of) >= u32::from(odds) {
            return;
        }
        let reason = FIRE.because("burnt by the fire at {pos}: {block} has burn odds {number}");
        let reason = reason.at(self.pos).block(fuel.id).number(odds);
        if fuel.block.behaviour == Behaviour::Tnt && tnt::light(world, pos, reason) {
            return;
        }
        if self.chance.below(u32::from(self.age) + 10) < 5 && !weather::rains_at(world, pos) {
            let fire = self.offspring(world);
            light(world, pos, fire, reason);
        } else {
            world.set(pos, StateId::AIR, UpdateFlags::ALL, reason);
        }
    }

    fn leap(&mut self, world: &mut Context, pos: BlockPos) {
        let score = |odds: u8| (u32::from(odds) + EAGERNESS) / (u32::from(self.age) + 30);
        let roll = self.chance.below(100 * (pos.y - self.pos.y).max(1) as u32);
        // Most rolls would fail beside any fuel, which spares looking for it.
        if roll > score(u8::MAX) || !world.state(pos).is_air() {
            return;
        }
        let Some((fuel, odds)) = best_fuel(world, pos) else { return };
        if roll <= score(odds) && !is_rained_on(world, pos) {
            let reason = FIRE.because("spread beside the {block} at {pos}, which has flame odds {number}");
            let fire = self.offspring(world);
            light(world, pos, fire, reason.at(fuel).block(world.get(fuel)).number(odds));
        }
    }
}
