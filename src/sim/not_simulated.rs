//! A block that is not simulated says so when it would have acted. Its tags tell what would have set it off.

use super::component::{Component, Hooks, Input};
use super::rulebook::StateFlags;
use super::{Context, Rule};
use crate::block::{BlockState, Coverage, StateId, Tag};
use crate::geom::{BlockPos, Direction};

/// A spawner works while a player is within this many blocks.
const SPAWNER_RANGE: f64 = 16.0;

pub const COMPONENT: Component = Component::shared(&[Rule::NOT_SIMULATED], hooks);

fn hooks(state: &BlockState) -> Option<Hooks> {
    let block = &state.block;
    let mut hooks = Hooks { tick: Some(missed_tick), ..Hooks::default() };
    match block.coverage() {
        Coverage::Simulated => return None,
        Coverage::Unknown => return Some(Hooks { neighbor: Some(unknown_neighbor), ..hooks }),
        Coverage::Inert => {}
    }
    if block.has(Tag::RunsOnPower) {
        hooks = Hooks { neighbor: Some(neighbor), input: Input::ALL_SIDES, ..hooks };
    }
    if block.has(Tag::ActsOnEntities) {
        hooks.entity_inside =
            Some(|world, pos, _| world.not_simulated(pos, "the {block} at {pos} would have acted on what entered it"));
    }
    if block.has(Tag::SignalSource) {
        hooks.neighbor = Some(|world, pos, _, _| world.wake(pos));
        hooks.block_entity_tick = Some(sense);
    } else if block.has(Tag::ActsNearPlayers) {
        hooks.block_entity_tick = Some(wait_for_player);
    } else if block.has(Tag::ActsByItself) {
        hooks.block_entity_tick = Some(|world, pos, _| {
            world.not_simulated(pos, "the {block} at {pos} might have acted as time passed");
            false
        });
    }
    Some(hooks)
}

/// Only a save can have scheduled it.
fn missed_tick(world: &mut Context, pos: BlockPos, _: StateId) {
    world.not_simulated(pos, "the {block} at {pos} would have acted on a tick that the save had scheduled");
}

fn neighbor(world: &mut Context, pos: BlockPos, _: StateId, _: StateId) {
    if world.has_signal(pos) {
        world.not_simulated(pos, "the {block} at {pos} has power, and would have run");
    }
}

/// Of a mod's blocks, those with a block entity are likely to be machines.
fn unknown_neighbor(world: &mut Context, pos: BlockPos, _: StateId, _: StateId) {
    if world.has_block_entity(pos) && world.has_signal(pos) {
        world.not_simulated(pos, "the {block} at {pos} has power, and might have answered to it");
    }
}

/// A sensor matters only if something is wired to it.
fn sense(world: &mut Context, pos: BlockPos, _: StateId) -> bool {
    if Direction::ALL.into_iter().any(|side| world.input(world.get(pos + side)) != Input::default()) {
        world.not_simulated(pos, "the {block} at {pos} would have powered its neighbours when it sensed something");
    }
    false
}

fn wait_for_player(world: &mut Context, pos: BlockPos, _: StateId) -> bool {
    let is_near = world.players().feet().any(|feet| feet.distance(pos.as_dvec3()) <= SPAWNER_RANGE);
    if is_near {
        world.not_simulated(pos, "the {block} at {pos} would have acted, since a player is near");
    }
    !is_near
}

impl Context {
    /// Says that a rule would have used the block at `pos`, if that block has data and is not simulated.
    pub(super) fn tell_if_not_simulated(&mut self, pos: BlockPos, would_have: &'static str) {
        if self.info_at(pos).is(StateFlags::NOT_SIMULATED)
            && (self.state(pos).block.has_block_entity || self.has_block_entity(pos))
        {
            self.not_simulated(pos, would_have);
        }
    }
}
