//! Scaffolding counts its distance from a footing, a step a tick, and comes down at seven.

use super::support::SUPPORT;
use super::{destroy, falling};
use crate::block::prop::{BOTTOM, DISTANCE};
use crate::block::{Behaviour, BlockState, StateId};
use crate::geom::{BlockPos, Direction};
use crate::sim::component::{Component, Hooks};
use crate::sim::{Context, Reason, UpdateFlags};

const TOO_FAR: u8 = 7;

pub const COMPONENT: Component = Component::new(&[Behaviour::Scaffolding], &[SUPPORT], hooks);

fn hooks(_: &BlockState) -> Hooks {
    Hooks {
        placed: Some(|world, pos, _, _| world.schedule(pos, 1)),
        shape: Some(|world, pos, _, _, _| {
            world.schedule(pos, 1);
            None
        }),
        tick: Some(tick),
        placing: Some(|world, placement, id| measured(world, placement.pos, id).ok_or_else(no_footing)),
        ..Hooks::default()
    }
}

fn distance(world: &Context, pos: BlockPos) -> Option<u8> {
    let state = world.state(pos);
    state.try_value(DISTANCE).filter(|_| state.block.behaviour == Behaviour::Scaffolding)
}

/// The state with its distance from a footing, unless that is too far.
fn measured(world: &Context, pos: BlockPos, id: StateId) -> Option<StateId> {
    let below = pos + Direction::Down;
    let from_below = distance(world, below).or_else(|| world.is_firm(pos, Direction::Down).then_some(0));
    let beside = Direction::HORIZONTAL.into_iter().filter_map(|side| distance(world, pos + side));
    let steps = beside.map(|steps| steps.saturating_add(1)).chain(from_below).min().filter(|&steps| steps < TOO_FAR)?;
    let overhangs = steps > 0 && distance(world, below).is_none();
    Some(world.with(world.with(id, DISTANCE, steps), BOTTOM, overhangs))
}

fn no_footing() -> Reason {
    SUPPORT.because("has no footing within {number} steps").number(TOO_FAR - 1)
}

fn tick(world: &mut Context, pos: BlockPos, id: StateId) {
    match measured(world, pos, id) {
        Some(new) => {
            let reason = SUPPORT.because("is {number} from a footing").number(world.value(new, DISTANCE));
            world.set(pos, new, UpdateFlags::ALL, reason);
        }
        None if distance(world, pos) == Some(TOO_FAR) && world.is_replaceable(pos + Direction::Down) => {
            falling::tick(world, pos, id);
        }
        None => destroy(world, pos, no_footing()),
    }
}
