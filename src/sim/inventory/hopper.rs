//! A hopper passes one item on and takes one in every eight ticks, unless it is powered.

use glam::DVec3;

use super::old_waits::OldWaits;
use super::{carts, causes, transfer};
use crate::block::prop::{ENABLED, FACING};
use crate::block::{Behaviour, BlockState, StateId, Tag};
use crate::entity::Groups;
use crate::geom::{Aabb, BlockPos, Direction};
use crate::item::Stack;
use crate::sim::component::{Component, Hooks, Input};
use crate::sim::{Context, EventId, Reason, Rule, UpdateFlags};
use crate::world::Hopper;

pub(super) const RULE: Rule = Rule("hopper");

const WAIT: i32 = 8;
/// Its bowl and the cell above.
const MOUTH: Aabb = Aabb { min: DVec3::new(0.0, 0.6875, 0.0), max: DVec3::new(1.0, 2.0, 1.0) };
const BOWL: Aabb = Aabb { min: MOUTH.min, max: DVec3::ONE };

pub const COMPONENT: Component =
    Component::new(&[Behaviour::Hopper], &[RULE], hooks).saving::<OldWaits>().for_each_chunk(OldWaits::migrate);

fn hooks(_: &BlockState) -> Hooks {
    Hooks {
        placed: Some(placed),
        neighbor: Some(neighbor),
        block_entity_tick: Some(tick),
        entity_inside: Some(catch),
        input: Input::ALL_SIDES,
        ..Hooks::default()
    }
}

fn placed(world: &mut Context, pos: BlockPos, state: StateId, old: StateId) {
    if !world.same_block(old, state) {
        neighbor(world, pos, state, old);
    }
}

fn neighbor(world: &mut Context, pos: BlockPos, state: StateId, _: StateId) {
    let signal = world.signal(pos);
    let reason = signal.worded(world, RULE, "locked by the {block} at {pos}", "no longer locked");
    let change = world.set(pos, world.with(state, ENABLED, !signal.is_on()), UpdateFlags::SHAPES, reason);
    causes::remember(world, pos, change);
}

fn tick(world: &mut Context, pos: BlockPos, state: StateId) -> bool {
    let Hopper { wait } = world.data(pos);
    if wait > 0 {
        world.set_data(pos, Hopper { wait: wait - 1 });
    }
    if wait > 1 {
        return true;
    }
    if !world.value(state, ENABLED) {
        return false;
    }
    let (gave, took) = (give(world, pos, state), take(world, pos, state));
    if gave || took {
        world.set_data(pos, Hopper { wait: WAIT });
    }
    gave || took || world.count_entities(MOUTH.moved(pos.as_dvec3()), Groups::ITEM) > 0
}

/// An item that gets into its bowl is taken at once, whatever covers the hopper.
fn catch(world: &mut Context, pos: BlockPos, state: StateId) {
    let bowl = BOWL.moved(pos.as_dvec3());
    let is_ready = world.value(state, ENABLED) && world.data::<Hopper>(pos).wait <= 0;
    if is_ready && world.count_entities(bowl, Groups::ITEM) > 0 {
        let (gave, took) = (give(world, pos, state), pick_up(world, pos, bowl));
        if gave || took {
            world.set_data(pos, Hopper { wait: WAIT });
        }
    }
}

/// Puts a stack from the block at `pos` into the container in front of it, and returns how many items went in.
pub fn pass_on(world: &mut Context, pos: BlockPos, facing: Direction, stack: &Stack, rule: Rule) -> u32 {
    let target = pos + facing;
    let was_empty = world.behaviour_at(target) == Behaviour::Hopper && world.block_entity(target).items.is_empty();
    let reason = rule.because("received {stack} from the {block} at {pos}").at(pos).block(world.get(pos));
    let moved = transfer::put(world, target, facing.opposite(), stack, reason);
    if moved > 0 && was_empty && world.data::<Hopper>(target).wait <= WAIT {
        // An empty hopper holds its first item for seven ticks, whether it has had its turn in this one or not.
        let has_ticked = world.behaviour_at(pos) == Behaviour::Hopper && world.ticks_before(target, pos);
        world.set_data(target, Hopper { wait: WAIT - i32::from(has_ticked) });
    }
    moved
}

/// The reason that the sender records.
pub fn passed(world: &Context, target: BlockPos, stack: &Stack, rule: Rule) -> Reason {
    let reason = rule.because("passed {stack} to the {block} at {pos}").at(target).block(world.get(target));
    reason.stack(stack, world.items())
}

fn give(world: &mut Context, pos: BlockPos, state: StateId) -> bool {
    let facing = world.value(state, FACING);
    let target = pos + facing;
    if let Some(carrier) = carts::carrier_in(world, target) {
        return carts::give(world, pos, carrier, RULE);
    }
    if !transfer::is_container(world, target) || world.block_entity(pos).items.is_empty() {
        return false;
    }
    let Some(offer) = transfer::offer(world, pos, |stack| transfer::accepts(world, target, facing.opposite(), stack))
    else {
        transfer::tell_of_loot(world, target);
        return false;
    };
    world.caused_by(offer.cause, |world| {
        pass_on(world, pos, facing, &offer.stack, RULE);
        transfer::take(world, pos, &offer, passed(world, target, &offer.stack, RULE));
    });
    true
}

fn take(world: &mut Context, pos: BlockPos, state: StateId) -> bool {
    let above = pos + Direction::Up;
    if let Some(carrier) = carts::carrier_in(world, above) {
        return carts::take(world, pos, carrier, RULE);
    }
    if !transfer::is_container(world, above) {
        let cover = world.state(above);
        let is_open = !cover.shape.is_full() || cover.block.has(Tag::OpenToHoppers);
        return is_open && pick_up(world, pos, MOUTH.moved(pos.as_dvec3()));
    }
    let Some(offer) = transfer::offer(world, above, |stack| transfer::accepts(world, pos, Direction::Up, stack)) else {
        transfer::tell_of_loot(world, above);
        return false;
    };
    let took = RULE.because("took {stack} from the {block} at {pos}").at(above).block(world.get(above));
    world.caused_by(offer.cause, |world| {
        transfer::put(world, pos, Direction::Up, &offer.stack, took);
        transfer::take(world, above, &offer, RULE.because("gave {stack} to the {block} at {pos}").at(pos).block(state));
    });
    true
}

/// Picks up dropped items, until one stack has gone in whole. Only that makes it wait.
fn pick_up(world: &mut Context, pos: BlockPos, area: Aabb) -> bool {
    world.entity_keys_in(area, Groups::ITEM).into_iter().any(|key| {
        let Some((stack, cause)) = world.entity(key).and_then(|it| Some((it.stack()?.clone(), it.progress.cause)))
        else {
            return false;
        };
        world.caused_by(cause.map(EventId), |world| {
            let taken = transfer::put(world, pos, Direction::Up, &stack, RULE.because("picked up {stack}"));
            world.shrink_dropped_stack(key, taken);
            taken == stack.count
        })
    })
}
