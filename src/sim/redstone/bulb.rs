//! A copper bulb toggles each time that power reaches it.

use crate::block::prop::{LIT, POWERED};
use crate::block::{Behaviour, BlockState, StateId, properties};
use crate::geom::BlockPos;
use crate::sim::component::{Component, Hooks, Input, Output};
use crate::sim::{Context, Rule, UpdateFlags};

const RULE: Rule = Rule("bulb");

pub const COMPONENT: Component = Component::new(&[Behaviour::CopperBulb], &[RULE], hooks);

properties! {
    struct Bulb { lit: bool = LIT, powered: bool = POWERED }
}

fn hooks(_: &BlockState) -> Hooks {
    Hooks {
        placed: Some(placed),
        neighbor: Some(neighbor),
        input: Input::ALL_SIDES,
        reading: Some(|world, _, state| Output::full_if(world.value(state, LIT))),
        ..Hooks::default()
    }
}

fn placed(world: &mut Context, pos: BlockPos, state: StateId, old: StateId) {
    if !world.same_block(old, state) {
        neighbor(world, pos, state, old);
    }
}

fn neighbor(world: &mut Context, pos: BlockPos, state: StateId, _: StateId) {
    let (mut bulb, signal) = (world.read::<Bulb>(state), world.signal(pos));
    if bulb.powered != signal.is_on() {
        bulb.powered = signal.is_on();
        bulb.lit ^= bulb.powered;
        let reason = signal.worded(world, RULE, "toggled by the {block} at {pos}", "no longer powered");
        world.set(pos, world.write(state, bulb), UpdateFlags::ALL, reason);
    }
}
