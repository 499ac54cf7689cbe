//! A piston's base decides when to push and when to pull.

use serde::{Deserialize, Serialize};
use strum::FromRepr;

use super::{Piston, RULE, moving, push, stroke};
use crate::block::prop::{EXTENDED, FACING};
use crate::block::{Behaviour, BlockState, StateId};
use crate::geom::{BlockPos, Direction};
use crate::model::Faces;
use crate::sim::component::{Component, Hooks, Input};
use crate::sim::updates::SIDES;
use crate::sim::{Context, Reason, Signal, UpdateFlags};

pub const COMPONENT: Component = Component::new(&[Behaviour::Piston, Behaviour::StickyPiston], &[RULE], hooks);

/// The number of a piston's block event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, FromRepr, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[repr(u8)]
pub enum Stroke {
    Extend,
    Retract,
    /// Retracts before the push has ended, and so pulls nothing back.
    Abandon,
}

fn hooks(state: &BlockState) -> Hooks {
    Hooks {
        placed: Some(|world, pos, state, old| {
            if !world.same_block(old, state) {
                check(world, pos, state, old);
            }
        }),
        neighbor: Some(check),
        block_event: Some(obey),
        input: Input::sides(Faces::ALL.without(state.value(FACING))).or_at(Direction::Up),
        ..Hooks::default()
    }
}

/// The power at any side but its face, or else at the cell above it, and whether it is the latter.
pub fn power(world: &Context, pos: BlockPos, facing: Direction) -> Option<(Signal, bool)> {
    for side in SIDES {
        if side != facing
            && let Some(signal) = Some(world.signal_from(pos, side)).filter(|signal| signal.is_on())
        {
            return Some((signal, false));
        }
    }
    for &side in &SIDES[1..] {
        if let Some(signal) = Some(world.signal_from(pos + Direction::Up, side)).filter(|signal| signal.is_on()) {
            return Some((signal, true));
        }
    }
    None
}

fn power_reason(world: &Context, power: Option<(Signal, bool)>) -> Reason {
    match power {
        Some((signal, true)) => signal.worded(
            world,
            RULE,
            "powered by the {block} at {pos}, through the cell above (quasi-connectivity)",
            "",
        ),
        _ => power.unwrap_or_default().0.reason(world, RULE),
    }
}

fn check(world: &mut Context, pos: BlockPos, state: StateId, _: StateId) {
    if world.is_repeat(pos) {
        return;
    }
    let Some(Piston { facing, extended, .. }) = Piston::of(&world.registry()[state]) else { return };
    let stroke = match (extended, power(world, pos, facing)) {
        (false, Some(_)) => match push::plan(world, pos, facing, true) {
            Ok(_) => Stroke::Extend,
            // It is extending already: its own state changes last.
            Err(_) if world.moving_block(pos + facing).is_some_and(|head| head.is_piston && head.piston == pos) => {
                return;
            }
            Err(reason) => return world.refuse(pos, reason),
        },
        (true, None) if moving::has_only_set_out(world, pos + facing + facing, facing) => Stroke::Abandon,
        (true, None) => Stroke::Retract,
        _ => return,
    };
    world.queue_block_event(pos, state, stroke as u8);
}

fn obey(world: &mut Context, pos: BlockPos, state: StateId, event: u8) {
    let (Some(piston), Some(stroke)) = (Piston::of(&world.registry()[state]), Stroke::from_repr(event)) else { return };
    let power = power(world, pos, piston.facing);
    let reason = power_reason(world, power);
    match (stroke, power) {
        (Stroke::Extend, Some(_)) => stroke::extend(world, pos, piston, reason),
        (Stroke::Extend, None) => world.refuse(pos, RULE.because("its power was gone before it could move")),
        (_, Some(_)) => _ = world.set(pos, world.with(state, EXTENDED, true), UpdateFlags::SHAPES, reason),
        (_, None) => stroke::retract(world, pos, piston, stroke == Stroke::Retract, reason),
    }
}
