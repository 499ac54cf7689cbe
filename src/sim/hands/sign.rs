//! A sign takes dye, ink and wax. A hanging sign hangs under a block or another sign, or on a bar between walls.

use super::{Click, Mode, PLACING, Placement, click};
use crate::block::prop::{ATTACHED, FACING, ROTATION};
use crate::block::{Behaviour, BlockState, StateId};
use crate::geom::{BlockPos, Direction, Pose};
use crate::item::ItemBehaviour;
use crate::sim::action::USE;
use crate::sim::component::{Component, Hooks};
use crate::sim::{Context, Reason};
use crate::world::SignFinish;

/// The steps of a sign's `rotation` in a quarter turn, and the degrees in one.
const QUARTER: u8 = 4;
const STEP: f64 = 22.5;

pub const COMPONENT: Component = Component::new(&[Behaviour::Sign, Behaviour::HangingSign], &[], hooks);

fn hooks(state: &BlockState) -> Hooks {
    let hooks = Hooks { used_with_item: Some(used), ..Hooks::default() };
    match (state.block.behaviour, state.has(FACING)) {
        (Behaviour::Sign, _) => hooks,
        (_, true) => Hooks { placing: Some(hang_from_wall), ..hooks },
        (_, false) => Hooks { placing: Some(hang_from_ceiling), ..hooks },
    }
}

/// The way that its front looks.
fn front(state: &BlockState) -> Pose {
    let turned = Pose { yaw: f64::from(state.value(ROTATION)) * STEP, ..Pose::default() };
    let facing = state.try_value(FACING).map(|side| side.offset().as_dvec3());
    facing.map_or(turned, |facing| Pose::looking_at(turned.eye, turned.eye + facing))
}

fn used(world: &mut Context, pos: BlockPos, id: StateId, click: &mut Click) -> bool {
    let (state, Some(held)) = (&world.registry()[id], click.held.clone()) else { return false };
    let finish = match (click.behaviour(world), click.block(world)) {
        _ if click.mode == Mode::Adventure => return false,
        (ItemBehaviour::Honeycomb, _) => SignFinish::Wax,
        (ItemBehaviour::Dye, _) => SignFinish::Color(held.item.short().trim_end_matches("_dye")),
        (ItemBehaviour::GlowInk, _) => SignFinish::Glow(true),
        (ItemBehaviour::Ink, _) => SignFinish::Glow(false),
        (_, Some(next)) if [id, next].map(|id| world.behaviour(id)) == [Behaviour::HangingSign; 2] => {
            let is_edge = |facing: Direction| facing.axis() != click.face.axis();
            let chains = state.try_value(FACING).map_or(click.face == Direction::Down, is_edge);
            return chains && click::place_held(world, click, next).is_ok();
        }
        _ => return false,
    };
    let towards_player = if click.is_aimed { click.look.eye } else { click.point } - pos.as_dvec3() - 0.5;
    let is_front = front(state).level_forward().dot(towards_player) >= 0.0;
    let Some(finished) = world.block_entity(pos).finished(finish, is_front) else { return false };
    world.note(pos, USE.because("the sign was dyed, inked or waxed"));
    world.put_block_entity(pos, finished);
    click.take_one();
    true
}

fn hang_from_wall(world: &mut Context, placement: &Placement, id: StateId) -> Result<StateId, Reason> {
    let holds = |facing: Direction, side: Direction| match world.state(placement.pos + side) {
        other if other.block.behaviour == Behaviour::HangingSign => {
            other.try_value(FACING).is_some_and(|other| other.axis() == facing.axis())
        }
        _ => world.is_firm(placement.pos, side),
    };
    let is_free =
        |side: &Direction| side.is_horizontal() && placement.face.is_none_or(|face| face.axis() != side.axis());
    let mut facings = placement.sides().into_iter().filter(is_free).map(Direction::opposite);
    let facing = facings.find(|&facing| holds(facing, facing.clockwise()) || holds(facing, facing.counter_clockwise()));
    facing.map(|facing| world.with(id, FACING, facing)).ok_or(PLACING.because("has nothing to hang from"))
}

/// It hangs square on two chains where there is room for them, and otherwise from one point, at any angle.
#[expect(clippy::unnecessary_wraps, reason = "it is a hook")]
fn hang_from_ceiling(world: &mut Context, placement: &Placement, id: StateId) -> Result<StateId, Reason> {
    let above = world.state(placement.pos + Direction::Up);
    let is_in_line = above.block.behaviour == Behaviour::HangingSign
        && above.value(ROTATION).is_multiple_of(QUARTER)
        && front(above).facing().axis() == placement.look.facing().axis();
    if placement.is_sneaking || !(is_in_line || world.is_firm(placement.pos, Direction::Up)) {
        return Ok(world.with(id, ATTACHED, true));
    }
    let quarters = ((placement.look.yaw / 90.0).round() as i32 + 2).rem_euclid(4) as u8;
    Ok(world.with(world.with(id, ATTACHED, false), ROTATION, quarters * QUARTER))
}
