//! A lamp lights at once and turns off four ticks after it loses power.

use crate::block::prop::LIT;
use crate::block::{Behaviour, BlockState, StateId};
use crate::geom::BlockPos;
use crate::sim::component::{Component, Hooks, Input};
use crate::sim::settled::Reads;
use crate::sim::{Context, Rule, UpdateFlags};

pub(super) const RULE: Rule = Rule("lamp");

const AFTERGLOW: u32 = 4;

pub const COMPONENT: Component = Component::new(&[Behaviour::Lamp], &[RULE], hooks);

fn hooks(_: &BlockState) -> Hooks {
    Hooks { neighbor: Some(neighbor), tick: Some(tick), input: Input::ALL_SIDES, ..Hooks::default() }
}

fn neighbor(world: &mut Context, pos: BlockPos, state: StateId, _: StateId) {
    let signal = world.signal(pos);
    match (world.value(state, LIT), signal.is_on()) {
        (true, false) => world.schedule(pos, AFTERGLOW),
        (false, true) => {
            _ = world.set(pos, world.with(state, LIT, true), UpdateFlags::SHAPES, signal.reason(world, RULE));
        }
        _ => world.settle_on_input(pos, Reads::Power),
    }
}

fn tick(world: &mut Context, pos: BlockPos, state: StateId) {
    if !world.has_signal(pos) {
        world.set(pos, world.with(state, LIT, false), UpdateFlags::SHAPES, RULE.because("no longer powered"));
    }
}
