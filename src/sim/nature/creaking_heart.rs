//! A creaking heart between two logs that lie along its axis is awake at night and dormant by day.

use super::{GROWTH, light, support};
use crate::block::prop::{AXIS, CREAKING_HEART_STATE, CreakingState};
use crate::block::{Behaviour, BlockState, StateId};
use crate::geom::{BlockPos, Direction};
use crate::sim::component::{Component, Hooks};
use crate::sim::{Context, UpdateFlags};

/// How often a rooted heart looks at the time.
const PERIOD: u64 = 20;
/// It calls a creaking while a player is within this many blocks.
const RANGE: f64 = 32.0;

pub const COMPONENT: Component = Component::new(&[Behaviour::Named("creaking_heart")], &[GROWTH], hooks);

fn hooks(state: &BlockState) -> Hooks {
    Hooks {
        placing: Some(|world, placement, id| Ok(world.with(id, CREAKING_HEART_STATE, due(world, placement.pos, id).0))),
        shape: Some(|world, pos, _, _, _| {
            world.schedule(pos, 1);
            None
        }),
        tick: Some(update),
        block_entity_tick: (state.value(CREAKING_HEART_STATE) != CreakingState::Uprooted).then_some(beat),
        ..Hooks::default()
    }
}

/// The state that it should be in, and the words for that.
fn due(world: &Context, pos: BlockPos, id: StateId) -> (CreakingState, &'static str) {
    let (heart, axis) = (&world.registry()[id], world.value(id, AXIS));
    let mut ends = Direction::ALL.into_iter().filter(|side| side.axis() == axis).map(|side| world.state(pos + side));
    if !ends.all(|log| support::grows_on(heart, log) && log.value(AXIS) == axis) {
        (CreakingState::Uprooted, "does not lie between two logs")
    } else if light::is_night(world) {
        (CreakingState::Awake, "woke at night between its logs")
    } else {
        (CreakingState::Dormant, "lies dormant by day between its logs")
    }
}

fn update(world: &mut Context, pos: BlockPos, id: StateId) {
    let (state, words) = due(world, pos, id);
    world.set(pos, world.with(id, CREAKING_HEART_STATE, state), UpdateFlags::ALL, GROWTH.because(words));
}

fn beat(world: &mut Context, pos: BlockPos, id: StateId) -> bool {
    if world.tick().is_multiple_of(PERIOD) {
        update(world, pos, id);
        let is_awake = world.state(pos).value(CREAKING_HEART_STATE) == CreakingState::Awake;
        if is_awake && world.players().feet().any(|feet| feet.distance(pos.as_dvec3()) <= RANGE) {
            world.not_simulated(pos, "the {block} at {pos} would have called a creaking");
        }
    }
    true
}
