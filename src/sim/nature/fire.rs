//! Fire ages, spreads and consumes by each block's odds. Lava lights it by the material's flag.

use super::{Verdict, stray, tnt, weather};
use crate::block::{Behaviour, BlockState, Question, RuleSet, StateId, Tag};
use crate::geom::{BlockBox, BlockPos, Direction};
use crate::sim::{Chance, Flags, Reason, Rule, Simulation};

pub(super) const FIRE: Rule = Rule("fire");

const OLDEST: u8 = 15;
/// Added to a neighbour's flame odds: the game's 40, and 14 for its normal difficulty.
const EAGERNESS: u32 = 54;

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
fn is_lively(sim: &Simulation, pos: BlockPos) -> bool {
    let nearest = || sim.bodies.players().map(|feet| feet.distance(pos.as_dvec3())).reduce(f64::min);
    sim.rules.do_fire_tick
        && sim.rules.fire_radius.is_none_or(|radius| nearest().is_none_or(|distance| distance < radius.into()))
}

/// Lava's random tick: a spark climbs up to two blocks, or skips along the surface.
pub(super) fn spark(sim: &mut Simulation, lava: BlockPos, _: StateId) {
    if !is_lively(sim, lava) {
        return;
    }
    let mut chance = sim.chance(lava, "spark");
    let climb = chance.below(3);
    if climb == 0 {
        for _ in 0..3 {
            kindle(sim, lava + stray(&mut chance) + Direction::Up, &[Direction::Down]);
        }
    }
    let mut pos = lava;
    for _ in 0..climb {
        pos += stray(&mut chance) + Direction::Up;
        if kindle(sim, pos, &Direction::ALL) || sim.state(pos).material.blocks_motion {
            break;
        }
    }
}

fn kindle(sim: &mut Simulation, pos: BlockPos, sides: &[Direction]) -> bool {
    if !sim.state(pos).is_air() {
        return false;
    }
    let fuel = sides
        .iter()
        .map(|&side| lava_ignites(pos + side, sim.state(pos + side), sim.rules.rule_set))
        .find(|verdict| verdict.holds);
    fuel.inspect(|fuel| light(sim, pos, sim.registry.named("fire"), fuel.reason)).is_some()
}

fn light(sim: &mut Simulation, pos: BlockPos, fire: StateId, reason: Reason) {
    sim.set(pos, clinging(sim, pos, fire), Flags::ALL, reason);
}

pub(super) fn placed(sim: &mut Simulation, pos: BlockPos, _: StateId, _: StateId) {
    if has_footing(sim, pos) {
        schedule(sim, pos);
    } else {
        sim.set(pos, StateId::AIR, Flags::ALL, unfed());
    }
}

pub(super) fn reshape(sim: &Simulation, pos: BlockPos, id: StateId, toward: Direction) -> Option<(StateId, Reason)> {
    if !has_footing(sim, pos) {
        return Some((StateId::AIR, unfed()));
    }
    let reason = FIRE.because("leaned to what burns, after a change at {pos}").at(pos + toward);
    Some((clinging(sim, pos, id), reason)).filter(|(leaning, _)| *leaning != id)
}

pub(super) fn tick(sim: &mut Simulation, pos: BlockPos, id: StateId) {
    // Soul fire has no age: it neither spreads nor dies.
    let Some(age) = sim.registry[id].number("age") else { return };
    schedule(sim, pos);
    if !is_lively(sim, pos) {
        return;
    }
    let mut chance = sim.chance(pos, "fire");
    if let Some(reason) = goes_out(sim, pos, age, &mut chance) {
        sim.set(pos, StateId::AIR, Flags::ALL, reason);
        return;
    }
    if age < OLDEST && chance.one_in(3) {
        sim.set(
            pos,
            sim.with_number(id, "age", age + 1),
            Flags::QUIET,
            FIRE.because("burnt on, to age {number}").number(age + 1),
        );
    }
    let mut flame = Flame { pos, id, age, chance };
    for side in Direction::ALL {
        flame.consume(sim, side);
    }
    for next in BlockBox::new(pos - 1, pos + BlockPos::new(1, 4, 1)).cells() {
        flame.leap(sim, next);
    }
}

fn schedule(sim: &mut Simulation, pos: BlockPos) {
    let delay = 30 + sim.chance(pos, "fire delay").below(10);
    sim.schedule(pos, delay);
}

fn unfed() -> Reason {
    FIRE.because("went out: it has no floor, and nothing beside it burns")
}

fn goes_out(sim: &Simulation, pos: BlockPos, age: u8, chance: &mut Chance) -> Option<Reason> {
    let below = pos + Direction::Down;
    if sim.state(below).block.has(Tag::BurnsForever) {
        None
    } else if is_rained_on(sim, pos) {
        Some(FIRE.because("put out by rain"))
    } else if !has_footing(sim, pos) {
        Some(unfed())
    } else if age > 3 && best_fuel(sim, pos).is_none() {
        Some(FIRE.because("went out at age {number}: nothing beside it burns").number(age))
    } else if age == OLDEST && flame_odds(sim.state(below)) == 0 && chance.one_in(4) {
        Some(FIRE.because("died of age: the {block} at {pos} does not burn").at(below).block(sim.get(below)))
    } else {
        None
    }
}

fn is_rained_on(sim: &Simulation, pos: BlockPos) -> bool {
    weather::rains_at(sim, pos) || Direction::HORIZONTAL.into_iter().any(|side| weather::rains_at(sim, pos + side))
}

/// A waterlogged block does not burn.
fn flame_odds(state: &BlockState) -> u8 {
    if state.fluid.is_some() { 0 } else { state.block.flame_odds }
}

/// The neighbour that catches most readily, and its odds.
fn best_fuel(sim: &Simulation, pos: BlockPos) -> Option<(BlockPos, u8)> {
    let neighbors = Direction::ALL.into_iter().map(|side| (pos + side, flame_odds(sim.state(pos + side))));
    neighbors.filter(|fuel| fuel.1 > 0).max_by_key(|fuel| fuel.1)
}

fn has_footing(sim: &Simulation, pos: BlockPos) -> bool {
    sim.state(pos + Direction::Down).shape.sturdy.contains(Direction::Up) || best_fuel(sim, pos).is_some()
}

/// Fire without a floor clings to the sides that burn.
fn clinging(sim: &Simulation, pos: BlockPos, fire: StateId) -> StateId {
    let below = sim.state(pos + Direction::Down);
    let floored = flame_odds(below) > 0 || below.shape.sturdy.contains(Direction::Up);
    Direction::ALL
        .into_iter()
        .fold(fire, |fire, side| sim.with_flag(fire, side.name(), !floored && flame_odds(sim.state(pos + side)) > 0))
}

/// A fire during its tick.
struct Flame {
    pos: BlockPos,
    id: StateId,
    age: u8,
    chance: Chance,
}

impl Flame {
    fn offspring(&mut self, sim: &Simulation) -> StateId {
        sim.with_number(self.id, "age", (self.age + u8::from(self.chance.one_in(5))).min(OLDEST))
    }

    fn consume(&mut self, sim: &mut Simulation, side: Direction) {
        let pos = self.pos + side;
        let fuel = sim.state(pos);
        let (odds, out_of) = (fuel.block.burn_odds, if side.is_horizontal() { 300 } else { 250 });
        if fuel.fluid.is_some() || self.chance.below(out_of) >= u32::from(odds) {
            return;
        }
        let reason = FIRE.because("burnt by the fire at {pos}: {block} has burn odds {number}");
        let reason = reason.at(self.pos).block(fuel.id).number(odds);
        if fuel.block.behaviour == Behaviour::Tnt && tnt::light(sim, pos, reason) {
            return;
        }
        if self.chance.below(u32::from(self.age) + 10) < 5 && !weather::rains_at(sim, pos) {
            let fire = self.offspring(sim);
            light(sim, pos, fire, reason);
        } else {
            sim.set(pos, StateId::AIR, Flags::ALL, reason);
        }
    }

    fn leap(&mut self, sim: &mut Simulation, pos: BlockPos) {
        let score = |odds: u8| (u32::from(odds) + EAGERNESS) / (u32::from(self.age) + 30);
        let roll = self.chance.below(100 * (pos.y - self.pos.y).max(1) as u32);
        // Most rolls would fail beside any fuel, which spares looking for it.
        if roll > score(u8::MAX) || !sim.state(pos).is_air() {
            return;
        }
        let Some((fuel, odds)) = best_fuel(sim, pos) else { return };
        if roll <= score(odds) && !is_rained_on(sim, pos) {
            let reason = FIRE.because("spread beside the {block} at {pos}, which has flame odds {number}");
            let fire = self.offspring(sim);
            light(sim, pos, fire, reason.at(fuel).block(sim.get(fuel)).number(odds));
        }
    }
}
