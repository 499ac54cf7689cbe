//! Frosted ice cracks in bright light, sooner where little of its kind touches it, and melts at its last age.

use super::ice::{MELTING, meltwater};
use super::{crop, light};
use crate::block::prop::AGE;
use crate::block::{Behaviour, BlockState, StateId};
use crate::geom::{BlockPos, Direction};
use crate::sim::component::{Component, Hooks};
use crate::sim::{Context, UpdateFlags};

pub const COMPONENT: Component = Component::new(&[Behaviour::Named("frosted_ice")], &[MELTING], hooks);

fn hooks(_: &BlockState) -> Hooks {
    Hooks {
        placed: Some(|world, pos, id, old| _ = (!world.same_block(id, old)).then(|| wait(world, pos, 60))),
        neighbor: Some(|world, pos, id, source| {
            if world.same_block(id, source) && kin(world, pos, id).len() < 2 {
                melt(world, pos);
            }
        }),
        tick: Some(tick),
        ..Hooks::default()
    }
}

/// For `least` ticks, or up to twice as many.
fn wait(world: &mut Context, pos: BlockPos, least: u32) {
    world.schedule(pos, least + world.chance(pos, "frost delay").below(least + 1));
}

fn kin(world: &Context, pos: BlockPos, id: StateId) -> Vec<BlockPos> {
    Direction::ALL.into_iter().map(|side| pos + side).filter(|&cell| world.same_block(world.get(cell), id)).collect()
}

fn tick(world: &mut Context, pos: BlockPos, id: StateId) {
    let is_weak = world.chance(pos, "frost").one_in(3) || kin(world, pos, id).len() < 4;
    let is_bright = light::brightness(world, pos) + world.value(id, AGE) + world.registry()[id].opacity > 11;
    if !(is_weak && is_bright && crack(world, pos)) {
        return wait(world, pos, 20);
    }
    for cell in kin(world, pos, id) {
        if world.same_block(world.get(cell), id) && !crack(world, cell) {
            wait(world, cell, 20);
        }
    }
}

/// True if it melted.
fn crack(world: &mut Context, pos: BlockPos) -> bool {
    let older = crop::older(world, world.get(pos), 1);
    match older {
        Some(older) => _ = world.set(pos, older, UpdateFlags::SHAPES, MELTING.because("cracked")),
        None => melt(world, pos),
    }
    older.is_none()
}

fn melt(world: &mut Context, pos: BlockPos) {
    world.set(pos, meltwater(world), UpdateFlags::ALL, MELTING.because("melted"));
}
