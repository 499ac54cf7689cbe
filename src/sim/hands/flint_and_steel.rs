//! Flint and steel, and a fire charge, light a candle or a campfire, or else start a fire.

use super::Click;
use crate::block::Tag;
use crate::block::prop::{LIT, WATERLOGGED};
use crate::geom::BlockPos;
use crate::sim::action::USE;
use crate::sim::nature::{fire, tnt};
use crate::sim::{Context, Reason, UpdateFlags};

pub(super) fn use_on(world: &mut Context, click: &mut Click) -> bool {
    let reason = USE.because("lit by hand");
    let is_lit = kindle(world, click.pos, reason) || fire::start(world, click.front(world), reason);
    if is_lit {
        click.use_up(world);
    }
    is_lit
}

/// Lights what is in a cell, or a fire in an empty one, as a dispenser does.
pub(in crate::sim) fn ignite(world: &mut Context, pos: BlockPos, reason: Reason) -> bool {
    let is_tnt = world.behaviour_at(pos) == crate::block::Behaviour::Tnt;
    fire::start(world, pos, reason) || kindle(world, pos, reason) || is_tnt && tnt::light(world, pos, reason)
}

fn kindle(world: &mut Context, pos: BlockPos, reason: Reason) -> bool {
    let state = world.state(pos);
    let takes_flame = state.block.has(Tag::Lightable) && !state.value(LIT) && !state.value(WATERLOGGED);
    takes_flame && world.set(pos, world.with(world.get(pos), LIT, true), UpdateFlags::ALL, reason).is_some()
}
