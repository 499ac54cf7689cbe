//! A bell stands, hangs, or is fixed to one wall or between two.

use super::{Click, Placement};
use crate::block::prop::{ATTACHMENT, BellAttachment, FACING};
use crate::block::{Behaviour, BlockState, StateId};
use crate::geom::{BlockPos, Direction};
use crate::sim::action::USE;
use crate::sim::component::{Component, Hooks};
use crate::sim::nature::support::SUPPORT;
use crate::sim::{Context, Reason};

pub const COMPONENT: Component = Component::new(&[Behaviour::Bell], &[SUPPORT], hooks);

fn hooks(_: &BlockState) -> Hooks {
    Hooks {
        lacks: Some(lacks),
        shape: Some(shape),
        placing: Some(placing),
        used_with_item: Some(ring),
        ..Hooks::default()
    }
}

fn held_side(world: &Context, id: StateId) -> Direction {
    match world.value(id, ATTACHMENT) {
        BellAttachment::Floor => Direction::Down,
        BellAttachment::Ceiling => Direction::Up,
        BellAttachment::SingleWall | BellAttachment::DoubleWall => world.value(id, FACING),
    }
}

fn lacks(world: &mut Context, pos: BlockPos, id: StateId) -> Option<Reason> {
    let side = held_side(world, id);
    let base = world.state(pos + side);
    let hangs = side == Direction::Up
        && base.shape.sturdy_centre.contains(Direction::Down)
        && base.block.behaviour != Behaviour::FenceGate;
    (!world.is_firm(pos, side) && !hangs && world.is_loaded(pos + side))
        .then(|| world.citing(pos + side, SUPPORT.because("needs a firm face, which the {block} at {pos} lacks")))
}

fn shape(world: &mut Context, pos: BlockPos, id: StateId, toward: Direction, _: StateId) -> Option<(StateId, Reason)> {
    let (side, is_firm) = (held_side(world, id), world.is_firm(pos, toward));
    let reason = world.citing(pos + toward, SUPPORT.because("fitted itself to the {block} at {pos}"));
    match world.value(id, ATTACHMENT) {
        BellAttachment::DoubleWall => (toward.axis() == side.axis() && !is_firm).then(|| {
            (world.with(world.with(id, ATTACHMENT, BellAttachment::SingleWall), FACING, toward.opposite()), reason)
        }),
        BellAttachment::SingleWall if toward == side.opposite() && is_firm => {
            Some((world.with(id, ATTACHMENT, BellAttachment::DoubleWall), reason))
        }
        _ => Some((StateId::AIR, (toward == side).then(|| lacks(world, pos, id))??)),
    }
}

#[expect(clippy::unnecessary_wraps, reason = "it is a hook")]
fn placing(world: &mut Context, placement: &Placement, id: StateId) -> Result<StateId, Reason> {
    let (pos, face) = (placement.pos, placement.face.unwrap_or(Direction::Up));
    let attachment = match face {
        Direction::Up => BellAttachment::Floor,
        Direction::Down => BellAttachment::Ceiling,
        _ if world.is_firm(pos, face.opposite()) && world.is_firm(pos, face) => BellAttachment::DoubleWall,
        _ if world.is_firm(pos, face.opposite()) => BellAttachment::SingleWall,
        _ if world.is_firm(pos, Direction::Down) => BellAttachment::Floor,
        _ => BellAttachment::Ceiling,
    };
    let facing = if face.is_horizontal() { face.opposite() } else { placement.look.facing() };
    Ok(world.with(world.with(id, ATTACHMENT, attachment), FACING, facing))
}

fn ring(world: &mut Context, pos: BlockPos, _: StateId, click: &mut Click) -> bool {
    let is_struck = click.face.is_horizontal() || !click.is_aimed && click.held.is_none();
    is_struck.then(|| world.note(pos, USE.because("the bell was rung"))).is_some()
}
