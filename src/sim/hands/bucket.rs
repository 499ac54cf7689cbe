//! Buckets take up sources of liquid and powder snow, and put them down again.

use super::{Click, Mode};
use crate::block::prop::WATERLOGGED;
use crate::block::{Behaviour, StateId, Tag};
use crate::entity::Entity;
use crate::geom::BlockPos;
use crate::item::{ItemBehaviour, Stack};
use crate::sim::action::USE;
use crate::sim::entities::floor_of;
use crate::sim::nature::{self, support, waterlogged};
use crate::sim::{Context, Reason, UpdateFlags};

pub(super) fn use_empty(world: &mut Context, click: &mut Click) -> bool {
    let reason = USE.because("scooped up with a bucket");
    let mut cells = [click.pos].into_iter().chain((!click.is_aimed).then(|| click.pos + click.face));
    let full = cells.find_map(|pos| is_open(world, click, pos).then(|| fill_bucket(world, pos, reason))?);
    full.map(|full| click.exchange(full)).is_some()
}

pub(super) fn use_filled(world: &mut Context, click: &mut Click) -> bool {
    let Some(bucket) = click.held.clone() else { return false };
    let soaks = contents(world, &bucket) == Some(world.water())
        && !click.is_sneaking
        && is_open(world, click, click.pos)
        && waterlogged::filled(world, world.get(click.pos)).is_some();
    let pos = if soaks { click.pos } else { click.front(world) };
    let is_poured =
        is_open(world, click, pos) && empty_bucket(world, pos, &bucket, USE.because("poured from a bucket"));
    if is_poured && click.mode != Mode::Instant {
        click.exchange(Stack::of("bucket", 1));
    }
    is_poured
}

fn is_open(world: &Context, click: &Click, pos: BlockPos) -> bool {
    click.mode == Mode::Instant || !world.state(pos).block.has(Tag::Sealed)
}

/// The block that a filled bucket holds.
pub(in crate::sim) fn contents(world: &Context, bucket: &Stack) -> Option<StateId> {
    let name = world.registry().items().facts(&bucket.item).holds.as_deref()?;
    Some(world.registry().block(name)?.default_state)
}

/// The bucket that holds this block and nothing else.
pub(in crate::sim) fn bucket_of(world: &Context, block: StateId) -> Option<Stack> {
    let items = world.registry().items();
    let is_plain =
        |item| items.facts(item).behaviour == ItemBehaviour::FilledBucket && items.facts(item).entity.is_none();
    let mut buckets = items.iter().filter(|item| is_plain(item)).map(|item| Stack::new(item.clone(), 1));
    buckets.find(|bucket| contents(world, bucket) == Some(block))
}

/// Takes up what a bucket can from a cell, and gives the filled bucket.
pub(in crate::sim) fn fill_bucket(world: &mut Context, pos: BlockPos, reason: Reason) -> Option<Stack> {
    let there = world.state(pos);
    let (taken, left) = match there.fluid {
        Some(fluid) if fluid.level == 0 && there.material.liquid => (fluid.kind, StateId::AIR),
        Some(fluid) if there.value(WATERLOGGED) => (fluid.kind, world.with(there.id, WATERLOGGED, false)),
        Some(_) => return None,
        None => (there.id, StateId::AIR),
    };
    // A pack's liquid may have no bucket defined.
    let named = || there.fluid.map(|_| Stack::of(&format!("{}_bucket", world.registry()[taken].name()), 1));
    let bucket = bucket_of(world, taken).or_else(named)?;
    world.set(pos, left, UpdateFlags::ALL, reason);
    if let Some(lack) = support::lacks(world, pos, left) {
        nature::destroy(world, pos, lack);
    }
    Some(bucket)
}

/// Empties a bucket into a cell. False if it has no room there.
pub(in crate::sim) fn empty_bucket(world: &mut Context, pos: BlockPos, bucket: &Stack, reason: Reason) -> bool {
    let (Some(held), Some(there)) = (contents(world, bucket), world.try_get(pos)) else { return false };
    if world.behaviour(held) != Behaviour::Liquid {
        return world.is_replaceable(pos) && world.set(pos, held, UpdateFlags::ALL, reason).is_some();
    }
    let soaked = waterlogged::filled(world, there).filter(|_| held == world.water());
    if soaked.is_none() && world.is_solid(pos) && !world.is_replaceable(pos) {
        return false;
    }
    if world.is_ultrawarm() && !world.registry()[held].block.has(Tag::Hot) {
        world.note(pos, USE.because("the water boiled away in the nether's heat"));
        return true;
    }
    if soaked.is_none() {
        nature::drop_block(world, pos, there);
    }
    world.set(pos, soaked.unwrap_or(held), UpdateFlags::ALL, reason);
    if let Some(animal) = world.registry().items().facts(&bucket.item).entity.as_deref() {
        world.spawn(Entity::of(animal, floor_of(pos)));
    }
    true
}
