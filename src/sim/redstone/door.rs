//! A door is two cells that copy each other, and power at either opens both.

use super::trapdoor;
use crate::block::prop::{DOUBLE_HALF, DoubleHalf};
use crate::block::{Behaviour, BlockState, StateId};
use crate::geom::{BlockPos, Direction};
use crate::sim::component::{Component, Hooks, Input};
use crate::sim::{Context, Reason, Rule};

pub(super) const RULE: Rule = Rule("door");

pub const COMPONENT: Component = Component::new(&[Behaviour::Door], &[RULE], hooks);

fn hooks(state: &BlockState) -> Hooks {
    Hooks {
        neighbor: Some(neighbor),
        shape: Some(shape),
        used: Some(trapdoor::swing),
        input: Input::ALL_SIDES.or_at(other_half(state)),
        // Its answer to its neighbours is to copy its other half, which may be stale.
        is_set_as_given: true,
        ..Hooks::default()
    }
}

fn other_half(state: &BlockState) -> Direction {
    if state.value(DOUBLE_HALF) == DoubleHalf::Upper { Direction::Down } else { Direction::Up }
}

fn neighbor(world: &mut Context, pos: BlockPos, state: StateId, source: StateId) {
    if !world.same_block(source, state) {
        let signal = world.signal(pos).max(world.signal(pos + other_half(&world.registry()[state])));
        trapdoor::follow(world, pos, state, signal, RULE);
    }
}

fn shape(
    world: &mut Context,
    pos: BlockPos,
    state: StateId,
    toward: Direction,
    other: StateId,
) -> Option<(StateId, Reason)> {
    if toward != other_half(&world.registry()[state]) {
        return None;
    }
    if world.behaviour(other) != Behaviour::Door || other_half(&world.registry()[other]) == toward {
        return Some((StateId::AIR, RULE.because("its other half at {pos} is gone").at(pos + toward)));
    }
    let half = if toward == Direction::Up { DoubleHalf::Lower } else { DoubleHalf::Upper };
    Some((world.with(other, DOUBLE_HALF, half), RULE.because("follows its other half at {pos}").at(pos + toward)))
}
