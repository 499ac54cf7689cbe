//! Kelp and the weeping, twisting and cave vines: a tip that grows one way, and the body that it leaves behind.

use super::support::{self, SUPPORT};
use super::{GROWTH, pop_item};
use crate::block::prop::{AGE, BERRIES};
use crate::block::{Behaviour, BlockState, Form, StateId, Tag};
use crate::geom::{BlockPos, Direction};
use crate::item::Stack;
use crate::sim::action::USE;
use crate::sim::component::{Component, Hooks};
use crate::sim::{Context, Reason, UpdateFlags};

const CLIMBING: Behaviour = Behaviour::Named("rising_vine");
const HANGING: Behaviour = Behaviour::Named("hanging_vine");
/// A tip of this age grows no more by itself.
const OLDEST: u8 = 25;

pub const COMPONENT: Component = Component::new(&[CLIMBING, HANGING], &[GROWTH], hooks);

fn hooks(state: &BlockState) -> Hooks {
    let is_growing = state.try_value(AGE).is_some_and(|age| age < OLDEST);
    Hooks {
        random_tick: is_growing.then_some(random_tick),
        sheared: is_growing.then_some(trim),
        fertilized: Some(fertilize),
        used: state.value(BERRIES).then_some(pick_berries),
        shape: Some(shape),
        lacks: Some(lacks),
        placing: Some(|world, placement, id| Ok(young_tip(world, placement.pos, id))),
        ..support::toppling()
    }
}

fn heading(world: &Context, id: StateId) -> Direction {
    if world.behaviour(id) == CLIMBING { Direction::Up } else { Direction::Down }
}

fn tip(world: &Context, id: StateId) -> StateId {
    world.form(id, Form::Tip).unwrap_or(id)
}

fn young_tip(world: &Context, pos: BlockPos, id: StateId) -> StateId {
    world.with(tip(world, id), AGE, world.chance(pos, "vine age").below(OLDEST.into()) as u8)
}

fn is_kin(world: &Context, id: StateId, other: StateId) -> bool {
    world.same_block(tip(world, id), tip(world, other))
}

fn lacks(world: &mut Context, pos: BlockPos, id: StateId) -> Option<Reason> {
    let back = heading(world, id).opposite();
    let scalds = world.registry()[id].block.has(Tag::Submerged) && world.state(pos + back).block.has(Tag::BubblesDown);
    let is_held = is_kin(world, id, world.get(pos + back)) || world.is_firm(pos, back) && !scalds;
    (!is_held && world.is_loaded(pos))
        .then(|| world.citing(pos + back, SUPPORT.because("cannot hold on to the {block} at {pos}")))
}

fn shape(
    world: &mut Context,
    pos: BlockPos,
    id: StateId,
    toward: Direction,
    other: StateId,
) -> Option<(StateId, Reason)> {
    if toward == heading(world, id).opposite() {
        support::totter(world, pos, id);
    }
    if toward != heading(world, id) {
        return None;
    }
    let (new, words) = if is_kin(world, id, other) {
        (world.form(id, Form::Body)?, "is no longer the tip: the {block} at {pos} is")
    } else {
        (young_tip(world, pos, world.form(id, Form::Tip)?), "is now the tip, with the {block} at {pos} beyond it")
    };
    Some((new, world.citing(pos + toward, GROWTH.because(words))))
}

/// Kelp grows into water, and the rest into air.
fn has_room(world: &Context, cell: BlockPos, id: StateId) -> bool {
    let there = world.state(cell);
    if world.registry()[id].block.has(Tag::Submerged) {
        world.same_block(there.id, world.water())
    } else {
        world.is_air(cell)
    }
}

fn extend(world: &mut Context, pos: BlockPos) -> bool {
    let id = world.get(pos);
    let next = pos + heading(world, id);
    let older = world.with(id, AGE, (world.value(id, AGE) + 1).min(OLDEST));
    let grown = world.with(older, BERRIES, world.chance(next, "berries").unit() < 0.11);
    let reason = world.citing(pos, GROWTH.because("grew from the {block} at {pos}"));
    has_room(world, next, id) && world.set(next, grown, UpdateFlags::ALL, reason).is_some()
}

fn random_tick(world: &mut Context, pos: BlockPos, id: StateId) {
    let odds = if world.registry()[id].block.has(Tag::Submerged) { 0.14 } else { 0.1 };
    if world.chance(pos, "vine").unit() < odds {
        extend(world, pos);
    }
}

/// A vine that bears berries gets some. Kelp gains one block at its tip, and the rest one or more.
fn fertilize(world: &mut Context, pos: BlockPos, id: StateId) -> bool {
    if world.registry()[id].has(BERRIES) {
        return world
            .set(pos, world.with(id, BERRIES, true), UpdateFlags::SHAPES, GROWTH.because("fruited from bone meal"))
            .is_some();
    }
    let toward = heading(world, id);
    let cells = std::iter::successors(Some(pos), |&cell| Some(cell + toward));
    let mut end = cells.take_while(|&cell| is_kin(world, id, world.get(cell))).last().unwrap_or(pos);
    if !world.state(end).has(AGE) || !extend(world, end) {
        return false;
    }
    let mut chance = world.chance(pos, "bone meal");
    let mut odds = if world.registry()[id].block.has(Tag::Submerged) { 0.0 } else { 0.826 };
    while chance.unit() < odds && extend(world, end + toward) {
        (end, odds) = (end + toward, odds * 0.826);
    }
    true
}

fn trim(world: &mut Context, pos: BlockPos, id: StateId) -> bool {
    world.set(pos, world.with(id, AGE, OLDEST), UpdateFlags::ALL, USE.because("trimmed with shears")).is_some()
}

fn pick_berries(world: &mut Context, pos: BlockPos, id: StateId) -> bool {
    let berries = world.registry()[id].drops.certain().and_then(|choice| Some(Stack::of(choice.item.as_deref()?, 1)));
    if let Some(berries) = berries {
        pop_item(world, pos, berries);
    }
    world.set(pos, world.with(id, BERRIES, false), UpdateFlags::SHAPES, USE.because("its berries were picked"));
    true
}
