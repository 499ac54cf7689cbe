//! Sand, gravel and their like fall through whatever is replaceable. Concrete powder also sets in water.

use super::{drop_block, emptied, liquid, support, waterlogged};
use crate::block::prop::WATERLOGGED;
use crate::block::{Behaviour, BlockState, StateId, Tag};
use crate::entity::{Entity, EntityData, FallingBlock};
use crate::geom::{BlockPos, Direction};
use crate::sim::component::{Component, Hooks};
use crate::sim::entities::floor_of;
use crate::sim::{Context, Reason, Rule, UpdateFlags, hands};

const FALLING: Rule = Rule("falling");

/// From an update to the fall.
const DELAY: u32 = 2;

pub const COMPONENT: Component = Component::new(&[Behaviour::Falling, Behaviour::ConcretePowder], &[FALLING], hooks);

fn hooks(state: &BlockState) -> Hooks {
    Hooks {
        used: state.block.has(Tag::Teleports).then_some(teleport),
        placed: Some(|world, pos, _, _| world.schedule(pos, DELAY)),
        shape: Some(shape),
        tick: Some(tick),
        placing: Some(|world, placement, id| {
            Ok(concrete(world, id).filter(|_| liquid::is_cool(world, placement.pos)).unwrap_or(id))
        }),
        ..Hooks::default()
    }
}

fn shape(world: &mut Context, pos: BlockPos, id: StateId, _: Direction, _: StateId) -> Option<(StateId, Reason)> {
    if !world.is_fitting() {
        world.schedule(pos, DELAY);
    }
    Some((concrete(world, id)?, sets_in(world, liquid::wet_neighbor(world, pos)?)))
}

pub(super) fn tick(world: &mut Context, pos: BlockPos, _: StateId) {
    let below = pos + Direction::Down;
    if world.try_get(below).is_some() && hands::replaceable(below, world.state(below), world.rule_set()).holds {
        let reason = FALLING.because("fell: the {block} at {pos} is of {material}, which is replaceable");
        let_fall(world, pos, world.citing(below, reason));
    }
}

/// Turns the block into a falling one.
pub(super) fn let_fall(world: &mut Context, pos: BlockPos, reason: Reason) {
    let id = world.get(pos);
    let change = world.set(pos, emptied(&world.registry()[id]), UpdateFlags::ALL, reason);
    let dry = FallingBlock::of(world.with(id, WATERLOGGED, false));
    let falling = Entity::of("falling_block", floor_of(pos)).with_data(EntityData::FallingBlock(dry));
    world.caused_by(change, |world| world.spawn(falling));
}

/// What is left of a block that strikes the ground after so many blocks. An anvil may turn into what it `becomes`.
pub(in crate::sim) fn after_fall(world: &mut Context, pos: BlockPos, id: StateId, fallen: f32) -> Option<StateId> {
    // The steps of a fall of whole blocks add up to a hair more.
    let blocks = f64::from(fallen - 1e-3).ceil();
    let is_damaged = blocks > 1.0 && world.chance(pos, "anvil").unit() < 0.05 * blocks;
    let Some(damaged) = world.successor(id).filter(|_| is_damaged && world.behaviour(id) == Behaviour::Falling) else {
        return Some(id);
    };
    world.note(
        pos,
        FALLING.because("the {block} was damaged by a fall of {number} blocks").block(id).number(blocks as i32),
    );
    (damaged != StateId::AIR).then_some(damaged)
}

/// Settles a falling block that has reached `pos`, if it stops there. True once it is no longer falling.
pub(in crate::sim) fn land(world: &mut Context, pos: BlockPos, id: StateId, on_ground: bool) -> bool {
    let there = world.state(pos);
    if let Some(concrete) = concrete(world, id).filter(|_| there.material.liquid && liquid::is_cool(world, pos)) {
        world.set(pos, concrete, UpdateFlags::ALL, sets_in(world, pos));
        return true;
    }
    if !on_ground || there.block.behaviour == Behaviour::MovingPiston {
        return false;
    }
    // A replaceable block that is firm enough to stop it is crushed.
    let floor = world.state(pos + Direction::Down);
    let pos = if floor.material.replaceable && floor.shape.is_full() { pos + Direction::Down } else { pos };
    let (room, below) = (hands::replaceable(pos, world.state(pos), world.rule_set()), pos + Direction::Down);
    if world.registry()[id].block.has(Tag::Fragile) {
        world.note(pos, FALLING.because("the falling {block} was too fragile to land").block(id));
    } else if room.holds && support::stands(world, pos, id) {
        let id = waterlogged::as_placed(world, pos, id);
        world.set(
            pos,
            id,
            UpdateFlags::ALL,
            FALLING.because("landed on the {block} at {pos}").at(below).block(world.get(below)),
        );
    } else {
        let reason = FALLING.because("a falling block broke on the {block} at {pos}: {material} is not replaceable");
        world.refuse(pos, reason.at(pos).block(world.get(pos)));
        if world.rules().do_entity_drops {
            drop_block(world, pos, id);
        }
    }
    true
}

/// Sends a dragon egg to a free cell that has a block under it, up to 15 blocks away and 7 up or down.
fn teleport(world: &mut Context, pos: BlockPos, id: StateId) -> bool {
    const TRIES: usize = 1000;
    let mut chance = world.chance(pos, "teleport");
    let offset = || BlockPos::from([16, 8, 16].map(|reach| chance.below(reach) as i32 - chance.below(reach) as i32));
    let is_free = |&cell: &BlockPos| world.is_air(cell) && !world.state(cell + Direction::Down).is_air();
    if let Some(cell) = std::iter::repeat_with(offset).take(TRIES).map(|offset| pos + offset).find(is_free) {
        world.set(cell, id, UpdateFlags::SHAPES, FALLING.because("teleported from {pos}").at(pos));
        world.set(pos, StateId::AIR, UpdateFlags::ALL, FALLING.because("teleported to {pos}").at(cell));
    }
    true
}

fn concrete(world: &Context, id: StateId) -> Option<StateId> {
    let block = &world.registry()[id].block;
    block.becomes.filter(|_| block.behaviour == Behaviour::ConcretePowder)
}

fn sets_in(world: &Context, wet: BlockPos) -> Reason {
    liquid::MIXING.because("set hard on touching the {block} at {pos}").at(wet).block(world.get(wet))
}
