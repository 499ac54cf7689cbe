//! An observer gives a two-tick pulse, two ticks after the block in front of it changes.

use super::diode::update_output;
use crate::block::prop::{FACING, POWERED};
use crate::block::{Behaviour, BlockState, StateId, properties};
use crate::geom::{BlockPos, Direction};
use crate::model::Faces;
use crate::sim::component::{Component, Hooks, Output};
use crate::sim::{Context, Reason, Rule, UpdateFlags};

pub(super) const RULE: Rule = Rule("observer");

const DELAY: u32 = 2;

pub const COMPONENT: Component = Component::new(&[Behaviour::Observer], &[RULE], hooks);

properties! {
    struct Observer { facing: Direction = FACING, powered: bool = POWERED }
}

fn hooks(state: &BlockState) -> Hooks {
    let back = state.value(FACING).opposite();
    let output = Output::toward(back, Output::full_if(state.value(POWERED)));
    Hooks {
        placed: Some(placed),
        removed: Some(removed),
        shape: Some(shape),
        shape_sides: Some(Faces::only(back.opposite())),
        tick: Some(tick),
        watches: Some(|world, pos, state| vec![pos + world.value(state, FACING)]),
        output: Output { dust_sides: Faces::only(back), ..output },
        // Its answer to its neighbours is a pulse.
        is_set_as_given: true,
        ..Hooks::default()
    }
}

fn shape(
    world: &mut Context,
    pos: BlockPos,
    state: StateId,
    toward: Direction,
    _: StateId,
) -> Option<(StateId, Reason)> {
    let observer: Observer = world.read(state);
    if toward == observer.facing && !observer.powered {
        world.schedule(pos, DELAY);
    }
    None
}

fn tick(world: &mut Context, pos: BlockPos, state: StateId) {
    let observer: Observer = world.read(state);
    let reason = if observer.powered {
        RULE.because("its pulse ended")
    } else {
        RULE.because("saw a change at {pos}").at(pos + observer.facing)
    };
    let change = world.set(pos, world.with(state, POWERED, !observer.powered), UpdateFlags::SHAPES, reason);
    world.caused_by(change, |world| {
        if !observer.powered {
            world.schedule(pos, DELAY);
        }
        update_output(world, pos, state);
    });
}

/// One that is moved in mid-pulse has left behind the tick that would have ended it.
fn placed(world: &mut Context, pos: BlockPos, state: StateId, old: StateId) {
    let observer: Observer = world.read(state);
    if observer.powered && !world.same_block(old, state) && !world.is_scheduled(pos, state) {
        let reason = RULE.because("its pulse ended as it was put down");
        let change = world.set(pos, world.with(state, POWERED, false), UpdateFlags::QUIET, reason);
        world.caused_by(change, |world| update_output(world, pos, state));
    }
}

fn removed(world: &mut Context, pos: BlockPos, state: StateId, _: bool) {
    if world.value(state, POWERED) && world.is_scheduled(pos, state) {
        update_output(world, pos, state);
    }
}
