//! A dropper, four ticks after power reaches it or the cell above, passes one item on or throws it out.

use itertools::Itertools;

use super::{carts, hopper, loose, transfer};
use crate::block::prop::{FACING, TRIGGERED};
use crate::block::{Behaviour, BlockState, StateId};
use crate::geom::{BlockPos, Direction};
use crate::item::Stack;
use crate::sim::component::{Component, Hooks, Input};
use crate::sim::{Context, Reason, Rule, UpdateFlags};

const RULE: Rule = Rule("dropper");

const TICKS: u32 = 4;

pub const COMPONENT: Component = Component::new(&[Behaviour::Dropper], &[RULE], hooks);

pub fn hooks(_: &BlockState) -> Hooks {
    Hooks {
        neighbor: Some(|world, pos, state, _| trigger(world, pos, state, RULE)),
        tick: Some(tick),
        input: Input::ALL_SIDES.or_at(Direction::Up),
        ..Hooks::default()
    }
}

pub fn trigger(world: &mut Context, pos: BlockPos, state: StateId, rule: Rule) {
    let signal = world.signal(pos).max(world.signal(pos + Direction::Up));
    if signal.is_on() == world.value(state, TRIGGERED) {
        return;
    }
    let reason = signal.reason(world, rule);
    if signal.is_on() {
        // The tick is asked for before the state changes, and so before that of any observer that sees it.
        let trigger = world.note(pos, reason);
        world.caused_by(Some(trigger), |world| world.schedule(pos, TICKS));
    }
    world.set(pos, world.with(state, TRIGGERED, signal.is_on()), UpdateFlags::SHAPES, reason);
}

/// One of the slots that hold anything, picked by chance, and its stack.
pub fn pick(world: &mut Context, pos: BlockPos, rule: Rule) -> Option<(usize, Stack)> {
    transfer::tell_of_loot(world, pos);
    let picked = {
        let entity = world.block_entity(pos);
        let filled = entity.items.slots().iter().positions(Option::is_some).collect_vec();
        let slot = filled.get(world.chance(pos, "slot").below(filled.len() as u32) as usize);
        slot.and_then(|&slot| Some((slot, entity.items.get(slot)?.clone())))
    };
    if picked.is_none() {
        world.refuse(pos, rule.because("it is empty"));
    }
    picked
}

/// Records why one item has left a slot, and takes it out.
pub fn use_up(world: &mut Context, pos: BlockPos, slot: usize, reason: Reason) {
    let event = world.note(pos, reason);
    world.caused_by(Some(event), |world| transfer::remove(world, pos, slot, 1));
}

pub fn throw(world: &mut Context, pos: BlockPos, slot: usize, item: &Stack, rule: Rule) {
    let event = world.note(pos, rule.because("threw {stack} out").stack(item, world.items()));
    world.caused_by(Some(event), |world| {
        loose::throw(world, pos, world.state(pos).value(FACING), item);
        transfer::remove(world, pos, slot, 1);
    });
}

fn tick(world: &mut Context, pos: BlockPos, state: StateId) {
    let Some((slot, stack)) = pick(world, pos, RULE) else { return };
    let (facing, item) = (world.value(state, FACING), stack.with_count(1));
    let target = pos + facing;
    if let Some(carrier) = carts::carrier_in(world, target) {
        if carts::load(world, carrier, &item) > 0 {
            use_up(world, pos, slot, RULE.because("passed {stack} to a cart or boat").stack(&item, world.items()));
        } else {
            world.refuse(pos, RULE.because("the cart or boat has no room for {stack}").stack(&item, world.items()));
        }
    } else if !transfer::is_container(world, target) {
        throw(world, pos, slot, &item, RULE);
    } else if hopper::pass_on(world, pos, facing, &item, RULE) > 0 {
        use_up(world, pos, slot, hopper::passed(world, target, &item, RULE));
    } else {
        let reason = RULE.because("the {block} at {pos} has no room for {stack}").at(target).block(world.get(target));
        world.refuse(pos, reason.stack(&item, world.items()));
    }
}
