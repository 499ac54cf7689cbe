//! A pressure plate gives power while entities are on it.

use glam::DVec3;

use super::signal::FULL;
use crate::block::prop::{POWER, POWERED};
use crate::block::{Behaviour, BlockState, StateId, Tag};
use crate::entity::Groups;
use crate::geom::{Aabb, BlockPos, Direction};
use crate::sim::component::{Component, Hooks, Output};
use crate::sim::entities::phrases;
use crate::sim::{Context, Rule, UpdateFlags};

pub(super) const RULE: Rule = Rule("plate");

const FEELS: Aabb = Aabb { min: DVec3::new(0.0625, 0.0, 0.0625), max: DVec3::new(0.9375, 0.25, 0.9375) };

pub const COMPONENT: Component = Component::new(&[Behaviour::Plate, Behaviour::WeightedPlate], &[RULE], hooks);

fn hooks(state: &BlockState) -> Hooks {
    let strength = state.try_value(POWER).unwrap_or(Output::full_if(state.value(POWERED)));
    Hooks {
        entity_inside: Some(|world, pos, state| {
            // One that was loaded pressed may have no tick to let it up.
            if world.info(state).strength() == 0 || !world.is_scheduled(pos, state) {
                weigh(world, pos, state);
            }
        }),
        tick: Some(weigh),
        removed: Some(|world, pos, state, moved| {
            if !moved && world.info(state).strength() > 0 {
                update(world, pos, state);
            }
        }),
        output: Output::all_sides(strength).strong(Direction::Down),
        ..Hooks::default()
    }
}

fn update(world: &mut Context, pos: BlockPos, state: StateId) {
    world.update_neighbors(pos, state);
    world.update_neighbors(pos + Direction::Down, state);
}

fn weigh(world: &mut Context, pos: BlockPos, state: StateId) {
    let block = &world.registry()[state].block;
    let is_weighted = block.behaviour == Behaviour::WeightedPlate;
    let (area, groups) = (
        FEELS.moved(pos.as_dvec3()),
        if is_weighted || block.has(Tag::Wooden) { Groups::TANGIBLE } else { Groups::LIVING },
    );
    let load = world.count_entities(area, groups);
    let (new, delay) = if is_weighted {
        let strength = load.div_ceil(if block.has(Tag::Heavy) { 10 } else { 1 }).min(FULL.into());
        (world.with(state, POWER, strength as u8), 10)
    } else {
        (world.with(state, POWERED, load > 0), 20)
    };
    let pressed = (new != state).then(|| world.blame(area, groups, RULE, &phrases!("pressed"))).flatten();
    let change = world.set(pos, new, UpdateFlags::SHAPES, pressed.unwrap_or(RULE.because("nothing is on it any more")));
    world.caused_by(change, |world| {
        if change.is_some() {
            update(world, pos, state);
        }
        if load > 0 {
            world.schedule(pos, delay);
        }
    });
}
