//! Leaves count their distance to a log, a step a tick. Observers see it, so builds use leaves as wires.

use crate::block::prop::DISTANCE;
use crate::block::{Behaviour, BlockState, StateId};
use crate::geom::{BlockPos, Direction};
use crate::sim::component::{Component, Hooks};
use crate::sim::{Context, Reason, Rule, UpdateFlags};

pub(super) const RULE: Rule = Rule("leaf_distance");

const FAR: u8 = 7;

pub const COMPONENT: Component = Component::new(&[Behaviour::Leaves], &[RULE], hooks);

fn hooks(_: &BlockState) -> Hooks {
    Hooks {
        shape: Some(shape),
        tick: Some(tick),
        watches: Some(|_, pos, _| Direction::ALL.map(|side| pos + side).into()),
        ..Hooks::default()
    }
}

fn distance(world: &Context, state: StateId) -> u8 {
    match world.behaviour(state) {
        Behaviour::Log => 0,
        Behaviour::Leaves => world.registry()[state].try_value(DISTANCE).map_or(FAR, |distance| distance.min(FAR)),
        _ => FAR,
    }
}

fn shape(
    world: &mut Context,
    pos: BlockPos,
    state: StateId,
    _: Direction,
    other: StateId,
) -> Option<(StateId, Reason)> {
    if distance(world, other) != 0 || distance(world, state) != 1 {
        world.schedule(pos, 1);
    }
    None
}

fn tick(world: &mut Context, pos: BlockPos, state: StateId) {
    let around = Direction::ALL.into_iter().map(|side| (distance(world, world.get(pos + side)) + 1, pos + side));
    let (distance, reason) = match around.min_by_key(|(distance, _)| *distance) {
        Some((distance, cell)) if distance < FAR => {
            let reason = RULE.because("is {number} from a log, by way of the {block} at {pos}");
            (distance, reason.number(distance).at(cell).block(world.get(cell)))
        }
        _ => (FAR, RULE.because("has no log within {number} steps").number(FAR - 1)),
    };
    world.set(pos, world.with(state, DISTANCE, distance), UpdateFlags::ALL, reason);
}
