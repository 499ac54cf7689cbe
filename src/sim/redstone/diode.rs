//! What repeaters and comparators share. Their `facing` points at their input.

use super::{Signal, falls_without};
use crate::block::prop::{FACING, POWERED};
use crate::block::{Behaviour, BlockState, StateId};
use crate::geom::{BlockPos, Direction};
use crate::model::Faces;
use crate::sim::Context;
use crate::sim::component::{Hooks, Input, Output, OutputKind};
use crate::sim::rulebook::{StateFlags, StateInfo};
use crate::sim::updates::SIDES;

pub fn hooks(state: &BlockState) -> Hooks {
    let facing = state.value(FACING);
    let sides = Faces::only(facing.clockwise()).with(facing.counter_clockwise());
    let output = Output::toward(facing.opposite(), Output::full_if(state.value(POWERED)));
    Hooks {
        placed: Some(|world, pos, state, _| update_output(world, pos, state)),
        removed: Some(|world, pos, state, moved| {
            if !moved {
                update_output(world, pos, state);
            }
        }),
        output: Output { kind: OutputKind::Diode, ..output },
        input: Input { control_sides: sides, ..Input::sides(Faces::only(facing)) },
        ..Hooks::default()
    }
}

pub fn is_diode(info: StateInfo) -> bool {
    info.is(StateFlags::DIODE)
}

/// Breaks it if it has no floor, and says whether it did.
pub fn falls(world: &mut Context, pos: BlockPos, state: StateId) -> bool {
    let has_fallen = falls_without(world, pos, pos + Direction::Down);
    if has_fallen {
        for side in SIDES {
            world.update_neighbors(pos + side, state);
        }
    }
    has_fallen
}

/// Updates the block that it feeds, and that block's other neighbours.
pub fn update_output(world: &mut Context, pos: BlockPos, state: StateId) {
    let facing = world.value(state, FACING);
    world.update_cell(pos - facing, state);
    world.update_neighbors_except(pos - facing, state, facing);
}

/// Dust behind it counts whichever way the dust points.
pub fn input(world: &Context, pos: BlockPos, facing: Direction) -> Signal {
    let (source, behind) = (pos + facing, world.info_at(pos + facing));
    if behind.is_wire() { Signal { strength: behind.strength(), source } } else { world.signal_from(pos, facing) }
}

/// The stronger of its two side inputs, among the neighbours that `counts`.
pub fn side_input(world: &Context, pos: BlockPos, facing: Direction, counts: impl Fn(StateInfo) -> bool) -> Signal {
    let from = |side: Direction| {
        let info = world.info_at(pos + side);
        if info.strength() == 0 || !counts(info) {
            Signal::default()
        } else if info.is_wire() || world.behaviour_at(pos + side) == Behaviour::RedstoneBlock {
            Signal { strength: info.strength(), source: pos + side }
        } else {
            world.strong_from(pos, side)
        }
    };
    from(facing.clockwise()).max(from(facing.counter_clockwise()))
}

/// Whether it feeds the back or side of another diode, in which case it ticks early.
pub fn feeds_diode(world: &Context, pos: BlockPos, facing: Direction) -> bool {
    let ahead = world.info_at(pos - facing);
    is_diode(ahead) && !ahead.powers(facing)
}
