//! A detector rail gives power while a minecart is on it, and lets a comparator read what the cart carries.

use glam::DVec3;

use super::track::Shape;
use crate::block::prop::POWERED;
use crate::block::{Behaviour, BlockState, StateId};
use crate::entity::Groups;
use crate::geom::{Aabb, BlockPos, Direction};
use crate::sim::component::{Component, Hooks, Output};
use crate::sim::entities::phrases;
use crate::sim::{Context, Rule, UpdateFlags};

const RULE: Rule = Rule("detector_rail");

/// Between one look for a cart and the next.
const DELAY: u32 = 20;
const FEELS: Aabb = Aabb { min: DVec3::new(0.2, 0.0, 0.2), max: DVec3::new(0.8, 0.8, 0.8) };

pub const COMPONENT: Component = Component::new(&[Behaviour::DetectorRail], &[RULE], hooks);

fn hooks(state: &BlockState) -> Hooks {
    Hooks {
        placed: Some(|world, pos, state, old| {
            if !world.same_block(old, state) {
                feel(world, pos, state);
            }
        }),
        entity_inside: Some(|world, pos, state| {
            // One that was loaded pressed may have no tick to let it up.
            if !world.value(state, POWERED) || !world.is_scheduled(pos, state) {
                feel(world, pos, state);
            }
        }),
        tick: state.value(POWERED).then_some(feel),
        reading: Some(reading),
        output: Output::all_sides(Output::full_if(state.value(POWERED))).strong(Direction::Down),
        ..Hooks::default()
    }
}

fn feel(world: &mut Context, pos: BlockPos, state: StateId) {
    let pressed = world.blame(FEELS.moved(pos.as_dvec3()), Groups::MINECART, RULE, &phrases!("pressed"));
    let new = world.with(state, POWERED, pressed.is_some());
    let reason = pressed.unwrap_or(RULE.because("no minecart is on it any more"));
    let change = world.set(pos, new, UpdateFlags::ALL, reason);
    world.caused_by(change, |world| {
        if change.is_some() {
            for joined in Shape::of(&world.registry()[new]).reaches(pos) {
                world.update_cell(joined, world.get(joined));
            }
            world.update_neighbors(pos, state);
            world.update_neighbors(pos + Direction::Down, state);
        }
        if pressed.is_some() {
            world.schedule(pos, DELAY);
        }
        world.update_comparators(pos);
    });
}

fn reading(world: &Context, pos: BlockPos, state: StateId) -> u8 {
    let carts = world.entities_in(FEELS.moved(pos.as_dvec3()), Groups::MINECART);
    let cargo = carts.into_iter().find_map(|(_, cart)| cart.inventory.as_ref()).filter(|_| world.value(state, POWERED));
    cargo.map_or(0, |cargo| cargo.signal(world.registry().items()))
}
