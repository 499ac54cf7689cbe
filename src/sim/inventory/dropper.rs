//! A dropper, four ticks after power reaches it or the cell above, passes one item on or throws it out.

use glam::DVec3;
use itertools::Itertools;

use super::{Stack, Store, put_one};
use crate::block::{Behaviour, StateId};
use crate::geom::{BlockPos, Direction};
use crate::sim::part::Is;
use crate::sim::{Flags, Hooks, Rule, Simulation, bodies};

pub const RULE: Rule = Rule("dropper");

const DELAY: u32 = 4;

pub fn hooks() -> Hooks {
    Hooks { neighbor: Some(neighbor), tick: Some(tick), ..Hooks::default() }
}

fn rule(sim: &Simulation, state: StateId) -> Rule {
    if sim.part(state).behaviour == Behaviour::Dropper { RULE } else { super::dispenser::RULE }
}

fn neighbor(sim: &mut Simulation, pos: BlockPos, state: StateId, _: StateId) {
    let signal = sim.signal(pos).max(sim.signal(pos + Direction::Up));
    if signal.is_on() == sim.registry[state].is("triggered") {
        return;
    }
    if signal.is_on() {
        // The tick is asked for before the state changes, and so before that of any observer that sees it.
        let trigger = sim.note(pos, signal.reason(sim, rule(sim, state)));
        sim.caused_by(Some(trigger), |sim| sim.schedule(pos, DELAY));
    }
    sim.set(
        pos,
        sim.with_flag(state, "triggered", signal.is_on()),
        Flags::SHAPES,
        signal.reason(sim, rule(sim, state)),
    );
}

/// Its slots, with one of those that hold anything picked by chance.
pub fn pick(sim: &mut Simulation, pos: BlockPos, state: StateId) -> Option<(Store, usize, Stack)> {
    let store = Store::at(sim, pos)?;
    let filled = store.slots.iter().positions(Option::is_some).collect_vec();
    let Some(&slot) = filled.get(sim.chance(pos, "slot").below(filled.len() as u32) as usize) else {
        sim.refuse(pos, rule(sim, state).because("it is empty"));
        return None;
    };
    let item = store.slots[slot].clone()?;
    Some((store, slot, item))
}

pub fn throw(sim: &mut Simulation, pos: BlockPos, facing: Direction, name: &str) {
    let mut chance = sim.chance(pos, "throw");
    let ahead = facing.offset().as_dvec3();
    let scatter = DVec3::from_array([(); 3].map(|()| 0.1 * (chance.unit() - chance.unit())));
    let velocity = (ahead * (0.2 + 0.1 * chance.unit())).with_y(0.2) + scatter;
    bodies::drop_item(sim, pos.as_dvec3() + DVec3::new(0.5, 0.35, 0.5) + 0.7 * ahead, velocity, name, 1);
}

fn tick(sim: &mut Simulation, pos: BlockPos, state: StateId) {
    let Some((mut store, slot, item)) = pick(sim, pos, state) else { return };
    let facing = sim.part(state).facing;
    let (target, ahead) = (pos + facing, sim.get(pos + facing));
    let received = RULE.because("received an item from the {block} at {pos}").at(pos).block(state);
    let text = if !sim.part(ahead).is(Is::STORE) {
        throw(sim, pos, facing, &item.name);
        "threw an item out"
    } else if put_one(sim, target, facing.opposite(), &item, received) {
        "passed an item to the {block} at {pos}"
    } else {
        return sim.refuse(pos, RULE.because("the {block} at {pos} has no room for its item").at(target).block(ahead));
    };
    store.remove_one(slot);
    store.write(sim, RULE.because(text).at(target).block(ahead));
}
