//! Redstone ore glows when touched, until a random tick.

use crate::block::prop::LIT;
use crate::block::{Behaviour, BlockState, StateId};
use crate::geom::BlockPos;
use crate::sim::component::{Component, Hooks};
use crate::sim::hands::Click;
use crate::sim::{Context, Rule, UpdateFlags};

const ORE: Rule = Rule("ore");

pub const COMPONENT: Component = Component::new(&[Behaviour::RedstoneOre], &[ORE], hooks);

fn hooks(state: &BlockState) -> Hooks {
    Hooks { used_with_item: Some(used), random_tick: state.value(LIT).then_some(fade), ..Hooks::default() }
}

/// A block in the hand is still placed against it.
fn used(world: &mut Context, pos: BlockPos, _: StateId, click: &mut Click) -> bool {
    glow(world, pos, true, "lit by a hand");
    click.block(world).is_none()
}

fn fade(world: &mut Context, pos: BlockPos, _: StateId) {
    glow(world, pos, false, "faded by a random tick");
}

/// An entity stands on the cell.
pub(in crate::sim) fn tread(world: &mut Context, pos: BlockPos) {
    if world.behaviour_at(pos) == Behaviour::RedstoneOre {
        glow(world, pos, true, "lit by a body on it");
    }
}

fn glow(world: &mut Context, pos: BlockPos, is_lit: bool, text: &'static str) {
    world.set(pos, world.with(world.get(pos), LIT, is_lit), UpdateFlags::ALL, ORE.because(text));
}
