//! TNT is lit by power, fire, a hand or a blast, and becomes an entity with a fuse.

use glam::DVec3;

use super::emptied;
use crate::block::{Behaviour, BlockState, StateId};
use crate::entity::{Entity, EntityData, Tnt};
use crate::geom::BlockPos;
use crate::item::ItemBehaviour;
use crate::sim::component::{Component, Hooks, Input};
use crate::sim::entities::{any_heading, floor_of};
use crate::sim::hands::Click;
use crate::sim::{Context, Reason, Rule, UpdateFlags};

pub(super) const TNT: Rule = Rule("tnt");

const FUSE: u32 = 80;

pub const COMPONENT: Component = Component::new(&[Behaviour::Tnt], &[TNT], hooks);

fn hooks(_: &BlockState) -> Hooks {
    Hooks {
        placed: Some(check_power),
        neighbor: Some(check_power),
        used_with_item: Some(used),
        projectile_hit: Some(|world, pos, _, hit| {
            if hit.is_burning {
                light(world, pos, TNT.because("lit by a burning projectile"));
            }
        }),
        input: Input::ALL_SIDES,
        ..Hooks::default()
    }
}

fn check_power(world: &mut Context, pos: BlockPos, _: StateId, _: StateId) {
    if world.has_signal(pos) {
        light(world, pos, TNT.because("lit by redstone power"));
    }
}

/// A plain `use` lights it too, as if with flint and steel.
fn used(world: &mut Context, pos: BlockPos, _: StateId, click: &mut Click) -> bool {
    let has_flame = matches!(click.behaviour(world), ItemBehaviour::FlintAndSteel | ItemBehaviour::FireCharge);
    let is_lit =
        (has_flame || click.held.is_none() && !click.is_aimed) && light(world, pos, TNT.because("lit by hand"));
    if is_lit {
        click.use_up(world);
    }
    is_lit
}

/// Turns the block at `pos` into lit TNT, unless the game rules forbid it.
pub(in crate::sim) fn light(world: &mut Context, pos: BlockPos, reason: Reason) -> bool {
    light_with_fuse(world, pos, FUSE, reason)
}

pub(super) fn light_with_fuse(world: &mut Context, pos: BlockPos, fuse: u32, reason: Reason) -> bool {
    if !world.rules().tnt_explodes {
        world.refuse(pos, TNT.because("not lit: the game rule tntExplodes is false"));
        return false;
    }
    let id = world.get(pos);
    let change = world.set(pos, emptied(&world.registry()[id]), UpdateFlags::ALL, reason);
    world.caused_by(change, |world| launch(world, pos, id, fuse));
    true
}

/// Puts lit TNT in a cell, as a dispenser does.
pub(in crate::sim) fn prime_tnt(world: &mut Context, pos: BlockPos) {
    launch(world, pos, world.registry().named("tnt"), FUSE);
}

fn launch(world: &mut Context, pos: BlockPos, block: StateId, fuse: u32) {
    let hop = any_heading(&mut world.chance(pos, "tnt")) * 0.02 + DVec3::Y * f64::from(0.2_f32);
    let data = EntityData::Tnt(Tnt { block: Some(block), fuse: fuse as i16, power: Tnt::POWER });
    world.spawn(Entity::of("tnt", floor_of(pos)).with_motion(hop).with_data(data));
}
