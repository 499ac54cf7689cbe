//! A fence gate opens as a trapdoor does, and sits lower beside a wall.

use super::trapdoor;
use crate::block::prop::{FACING, IN_WALL, OPEN};
use crate::block::{Behaviour, BlockState, StateId};
use crate::geom::{BlockPos, Direction};
use crate::sim::component::{Component, Hooks, Input};
use crate::sim::hands::Click;
use crate::sim::{Context, Reason, Rule};

pub(super) const RULE: Rule = Rule("gate");

pub const COMPONENT: Component = Component::new(&[Behaviour::FenceGate], &[RULE], hooks);

fn hooks(_: &BlockState) -> Hooks {
    Hooks {
        neighbor: Some(|world, pos, state, _| trapdoor::follow(world, pos, state, world.signal(pos), RULE)),
        shape: Some(shape),
        used_with_item: Some(open_away),
        used: Some(trapdoor::swing),
        input: Input::ALL_SIDES,
        ..Hooks::default()
    }
}

/// A gate opens away from a player who comes from behind it.
fn open_away(world: &mut Context, pos: BlockPos, state: StateId, click: &mut Click) -> bool {
    let ahead = click.look.facing();
    let turns = click.is_aimed && !world.value(state, OPEN) && world.value(state, FACING) == ahead.opposite();
    turns && trapdoor::swing(world, pos, world.with(state, FACING, ahead))
}

fn shape(
    world: &mut Context,
    pos: BlockPos,
    state: StateId,
    toward: Direction,
    _: StateId,
) -> Option<(StateId, Reason)> {
    if toward.axis() != world.value(state, FACING).clockwise().axis() {
        return None;
    }
    let wall = [pos + toward, pos - toward].into_iter().find(|&cell| world.behaviour_at(cell) == Behaviour::Wall);
    let reason = match wall {
        Some(wall) => RULE.because("hangs on the wall at {pos}").at(wall),
        None => RULE.because("has no wall beside it"),
    };
    Some((world.with(state, IN_WALL, wall.is_some()), reason))
}
