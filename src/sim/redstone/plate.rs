//! A pressure plate gives power while bodies are on it.

use glam::DVec3;

use super::signal::FULL;
use crate::block::{Behaviour, StateId, Tag};
use crate::geom::{Aabb, BlockPos, Direction};
use crate::sim::{Flags, Hooks, Rule, Simulation};

pub const RULE: Rule = Rule("plate");

const FEELS: Aabb = Aabb { min: DVec3::new(0.0625, 0.0, 0.0625), max: DVec3::new(0.9375, 0.25, 0.9375) };

pub fn hooks() -> Hooks {
    Hooks {
        entity_inside: Some(|sim, pos, state| {
            // One that was loaded pressed may have no tick to let it up.
            if sim.part(state).output.strength == 0 || !sim.is_scheduled(pos, state) {
                weigh(sim, pos, state);
            }
        }),
        tick: Some(weigh),
        removed: Some(|sim, pos, state, moved| {
            if !moved && sim.part(state).output.strength > 0 {
                update(sim, pos, state);
            }
        }),
        ..Hooks::default()
    }
}

fn update(sim: &mut Simulation, pos: BlockPos, state: StateId) {
    sim.update_neighbors(pos, state);
    sim.update_neighbors(pos + Direction::Down, state);
}

fn weigh(sim: &mut Simulation, pos: BlockPos, state: StateId) {
    let (living, all) = sim.bodies.touching(FEELS.moved(pos.as_dvec3()));
    let block = &sim.registry[state].block;
    let is_weighted = block.behaviour == Behaviour::WeightedPlate;
    let load = if is_weighted || block.has(Tag::Wooden) { all } else { living };
    let (new, delay) = if is_weighted {
        let strength = load.div_ceil(if block.has(Tag::Heavy) { 10 } else { 1 }).min(FULL.into());
        (sim.with_number(state, "power", strength as u8), 10)
    } else {
        (sim.with_flag(state, "powered", load > 0), 20)
    };
    let text = match load {
        0 => "nothing is on it any more",
        1 => "pressed by a body on it",
        _ => "pressed by {number} bodies on it",
    };
    let change = sim.set(pos, new, Flags::SHAPES, RULE.because(text).number(load));
    sim.caused_by(change, |sim| {
        if change.is_some() {
            update(sim, pos, state);
        }
        if load > 0 {
            sim.schedule(pos, delay);
        }
    });
}
