//! A mangrove propagule ripens while it hangs from its leaves. Once it is planted, it grows as a sapling does.

use super::support::{self, SUPPORT};
use super::{GROWTH, crop, sapling};
use crate::block::prop::{AGE, HANGING};
use crate::block::{Behaviour, BlockState, Form, StateId, Tag};
use crate::geom::{BlockPos, Direction};
use crate::sim::component::{Component, Hooks};
use crate::sim::{Context, Reason, UpdateFlags};

pub const COMPONENT: Component = Component::new(&[Behaviour::Named("propagule")], &[GROWTH], hooks);

fn hooks(state: &BlockState) -> Hooks {
    let rooted = Hooks {
        lacks: Some(lacks),
        shape: Some(|world, pos, id, _, _| Some((StateId::AIR, lacks(world, pos, id)?))),
        placing: Some(|world, _, id| Ok(world.with(id, AGE, crop::oldest(&world.registry()[id])))),
        ..Hooks::default()
    };
    if state.value(HANGING) {
        return Hooks {
            random_tick: Some(|world, pos, id| _ = ripen(world, pos, id)),
            fertilized: Some(ripen),
            ..rooted
        };
    }
    Hooks { random_tick: Some(sapling::random_tick), fertilized: Some(sapling::fertilize), ..rooted }
}

fn lacks(world: &mut Context, pos: BlockPos, id: StateId) -> Option<Reason> {
    let state = &world.registry()[id];
    let cell = pos + if state.value(HANGING) { Direction::Up } else { Direction::Down };
    let base = world.state(cell);
    let is_held = if state.value(HANGING) {
        state.block.form(Form::Crown).is_some_and(|leaves| world.same_block(leaves, base.id))
    } else {
        base.block.has(Tag::Dirt) || support::grows_on(state, base)
    };
    (!is_held).then(|| world.citing(cell, SUPPORT.because("cannot grow on the {block} at {pos}")))
}

fn ripen(world: &mut Context, pos: BlockPos, id: StateId) -> bool {
    let older = crop::older(world, id, 1);
    older.and_then(|older| world.set(pos, older, UpdateFlags::SHAPES, GROWTH.because("ripened"))).is_some()
}
