//! A sponge soaks up the water around it, and a wet one dries in the nether.

use std::collections::VecDeque;

use super::{drop_block, liquid};
use crate::block::prop::WATERLOGGED;
use crate::block::{Behaviour, BlockState, StateId};
use crate::geom::BlockPos;
use crate::sim::component::{Component, Hooks};
use crate::sim::updates::SIDES;
use crate::sim::{Context, Rule, UpdateFlags};

const SPONGE: Rule = Rule("sponge");

const REACH: u8 = 6;
const CAPACITY: u8 = 64;

pub const COMPONENT: Component = Component::new(&[Behaviour::Sponge, Behaviour::WetSponge], &[SPONGE], hooks);

fn hooks(state: &BlockState) -> Hooks {
    match state.block.behaviour {
        Behaviour::Sponge => Hooks { placed: Some(soak), neighbor: Some(soak), ..Hooks::default() },
        _ => Hooks { placed: Some(dry), ..Hooks::default() },
    }
}

fn soak(world: &mut Context, pos: BlockPos, id: StateId, _: StateId) {
    let (mut queue, mut taken) = (VecDeque::from(SIDES.map(|side| (pos + side, 1))), 0);
    // A sponge that is wet at once hears none of the updates that it sends.
    let Some(wet) = world.successor(id).filter(|_| queue.iter().any(|&(cell, _)| liquid::is_cool(world, cell))) else {
        return;
    };
    let change = world.set(pos, wet, UpdateFlags::STRICT, SPONGE.because("soaked up the water beside it"));
    world.caused_by(change, |world| {
        while let Some((cell, steps)) = queue.pop_front().filter(|_| taken < CAPACITY) {
            if liquid::is_cool(world, cell) {
                drain(world, cell, pos);
                taken += 1;
                queue.extend(SIDES.into_iter().filter(|_| steps < REACH).map(|side| (cell + side, steps + 1)));
            }
        }
        world.update_shapes(pos, wet);
    });
}

fn drain(world: &mut Context, cell: BlockPos, sponge: BlockPos) {
    let id = world.get(cell);
    let left = if world.registry()[id].value(WATERLOGGED) {
        world.with(id, WATERLOGGED, false)
    } else {
        drop_block(world, cell, id);
        StateId::AIR
    };
    world.set(cell, left, UpdateFlags::ALL, SPONGE.because("soaked up by the sponge at {pos}").at(sponge));
}

fn dry(world: &mut Context, pos: BlockPos, id: StateId, _: StateId) {
    if let Some(dried) = world.successor(id).filter(|_| world.is_ultrawarm()) {
        world.set(pos, dried, UpdateFlags::ALL, SPONGE.because("dried in the nether's heat"));
    }
}
