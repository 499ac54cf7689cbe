//! A hopper passes one item on and takes one in every eight ticks, unless it is powered.

use std::collections::BTreeMap;

use glam::DVec3;

use super::{Stack, Store, composter, put_one};
use crate::block::{Behaviour, StateId};
use crate::geom::{Aabb, BlockPos, Direction};
use crate::sim::part::Is;
use crate::sim::{Flags, Hooks, Rank, Rule, Simulation, bodies};

pub const RULE: Rule = Rule("hopper");

const COOLDOWN: u64 = 8;
/// Its bowl and the cell above.
const MOUTH: Aabb = Aabb { min: DVec3::new(0.0, 0.6875, 0.0), max: DVec3::new(1.0, 2.0, 1.0) };

/// The tick at which each waiting hopper may next move an item.
#[derive(Clone, Debug, Default)]
pub(in crate::sim) struct Cooldowns(BTreeMap<Rank, u64>);

impl Cooldowns {
    pub fn expire(&mut self, now: u64) {
        self.0.retain(|_, ready| *ready > now);
    }

    pub fn forget(&mut self, pos: BlockPos) {
        self.0.remove(&Rank::of(pos));
    }

    pub fn save(&self) -> Vec<(BlockPos, u64)> {
        self.0.iter().map(|(rank, ready)| (rank.pos(), *ready)).collect()
    }

    pub fn load(saved: Vec<(BlockPos, u64)>) -> Self {
        Self(saved.into_iter().map(|(pos, ready)| (Rank::of(pos), ready)).collect())
    }
}

pub fn hooks() -> Hooks {
    Hooks {
        placed: Some(|sim, pos, state, old| {
            if sim.part(old).block != sim.part(state).block {
                neighbor(sim, pos, state, old);
            }
        }),
        neighbor: Some(neighbor),
        machine: Some(machine),
        ..Hooks::default()
    }
}

/// Takes over the wait that the game saved with a hopper, and says whether there was one.
pub(in crate::sim) fn adopt(sim: &mut Simulation, pos: BlockPos) -> bool {
    let is_hopper = sim.part_at(pos).behaviour == Behaviour::Hopper;
    let wait = sim.block_number(pos, "TransferCooldown").filter(|&wait| is_hopper && wait > 0);
    wait.map(|wait| sim.hoppers.0.insert(Rank::of(pos), sim.tick.saturating_add(wait as u64))).is_some()
}

/// An empty hopper holds its first item for seven ticks, whether it has had its turn in this one or not.
pub fn received_first(sim: &mut Simulation, pos: BlockPos) {
    sim.hoppers.0.insert(Rank::of(pos), sim.tick + COOLDOWN - 1);
}

fn neighbor(sim: &mut Simulation, pos: BlockPos, state: StateId, _: StateId) {
    let signal = sim.signal(pos);
    let reason = signal.worded(sim, RULE, "locked by the {block} at {pos}", "no longer locked");
    sim.set(pos, sim.with_flag(state, "enabled", !signal.is_on()), Flags::SHAPES, reason);
}

fn machine(sim: &mut Simulation, pos: BlockPos, state: StateId) -> bool {
    if sim.hoppers.0.contains_key(&Rank::of(pos)) {
        return true;
    }
    if !sim.registry[state].is("enabled") {
        return false;
    }
    let (gave, took) = (give(sim, pos, state), take(sim, pos, state));
    if gave || took {
        sim.hoppers.0.insert(Rank::of(pos), sim.tick + COOLDOWN);
    }
    gave || took || sim.bodies.touching(MOUTH.moved(pos.as_dvec3())).1 > 0
}

fn give(sim: &mut Simulation, pos: BlockPos, state: StateId) -> bool {
    let facing = sim.part(state).facing;
    let target = pos + facing;
    let Some(mut own) = sim.part_at(target).is(Is::STORE).then(|| Store::at(sim, pos)).flatten() else { return false };
    let reason = RULE.because("received an item from the {block} at {pos}").at(pos).block(state);
    let goes_in =
        |item: &Option<Stack>| item.as_ref().is_some_and(|item| put_one(sim, target, facing.opposite(), item, reason));
    let Some(slot) = own.slots.iter().position(goes_in) else { return false };
    own.remove_one(slot);
    own.write(sim, RULE.because("passed an item to the {block} at {pos}").at(target).block(sim.get(target)));
    true
}

fn take(sim: &mut Simulation, pos: BlockPos, state: StateId) -> bool {
    let above = pos + Direction::Up;
    let reason = RULE.because("took an item from the {block} at {pos}").at(above).block(sim.get(above));
    if sim.part_at(above).behaviour == Behaviour::Composter {
        return composter::harvest(sim, above, |sim, item| put_one(sim, pos, Direction::Up, item, reason));
    }
    let Some(mut source) = Store::at(sim, above) else { return !sim.state(above).shape.is_full() && collect(sim, pos) };
    let Some(mut own) = Store::at(sim, pos) else { return false };
    let mut fits = |item: &Stack| own.add(&Stack { count: 1, ..item.clone() }, Direction::Up) > 0;
    let slot = source.reachable(Direction::Down).find(|&slot| source.slots[slot].as_ref().is_some_and(&mut fits));
    let Some(slot) = slot else { return false };
    own.write(sim, reason);
    source.remove_one(slot);
    source.write(sim, RULE.because("gave an item to the {block} at {pos}").at(pos).block(state));
    true
}

/// Picks up dropped items: one stack a turn.
fn collect(sim: &mut Simulation, pos: BlockPos) -> bool {
    let Some(mut own) = Store::at(sim, pos) else { return false };
    let mut taken = 0;
    bodies::take_items(sim, MOUTH.moved(pos.as_dvec3()), &mut |name, count| {
        if taken > 0 {
            return 0;
        }
        taken = own.add(&Stack::new(name, count), Direction::Up);
        taken
    });
    if taken > 0 {
        own.write(sim, RULE.because("picked up dropped items: {number}").number(taken));
    }
    taken > 0
}
