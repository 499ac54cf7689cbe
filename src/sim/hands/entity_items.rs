//! Items that become entities: carts, boats, stands, frames, spawn eggs and what is thrown.

use glam::DVec3;

use super::Click;
use crate::block::Registry;
use crate::entity::{Behaviour, Entity, EntityData, EntityKind, Groups};
use crate::geom::{Aabb, Pose};
use crate::item::{ItemBehaviour, Stack};
use crate::sim::Context;
use crate::sim::action::USE;
use crate::sim::entities::{floor_of, rocket_lifetime};
use crate::sim::redstone::{RailShape, is_rail};

/// Whether a player throws it, for which no block needs to be in reach.
pub fn is_thrown(registry: &Registry, stack: &Stack) -> bool {
    let kind = EntityKind::known(registry.items().entity_of(&stack.item));
    kind.is_some_and(|kind| kind.throw.is_some())
}

/// Puts down or throws the entity that the held item stands for. False if it stands for none, or there is no place.
pub(super) fn use_on(world: &mut Context, click: &mut Click) -> bool {
    let Some(held) = &click.held else { return false };
    let Some(kind) = EntityKind::known(world.registry().items().entity_of(&held.item)) else { return false };
    let mut entity = Entity::new(kind, floor_of(click.front(world)));
    match (entity.kind.behaviour, &mut entity.data) {
        (_, EntityData::Minecart(_)) if is_rail(world.behaviour_at(click.pos)) => {
            let is_slope = RailShape::of(world.state(click.pos)).rise.is_some();
            entity.pos = floor_of(click.pos) + DVec3::Y * if is_slope { 0.5625 } else { 0.0625 };
        }
        (Behaviour::ItemFrame, EntityData::Hanging(frame)) => frame.facing = click.face,
        (Behaviour::Boat, _) => entity.yaw = click.look.yaw as f32,
        // Meat and fish have the names of mobs too.
        (Behaviour::Mob, _) if click.behaviour(world) != ItemBehaviour::SpawnEgg => return false,
        (Behaviour::ArmorStand | Behaviour::Mob, _) => entity.yaw = click.look.yaw as f32 + 180.0,
        (_, EntityData::Rocket(rocket)) => {
            rocket.lifetime = rocket_lifetime(world, click.pos, held);
            (entity.pos, entity.motion) = (click.point + click.face.offset().as_dvec3() * 0.15, DVec3::Y * 0.05);
        }
        _ => {
            let Some(throw) = entity.kind.throw else { return false };
            let aim = Pose { pitch: (click.look.pitch - throw.lift).max(-90.0), ..click.look };
            (entity.pos, entity.motion) = (click.look.eye - DVec3::Y * 0.1, aim.forward() * throw.speed);
        }
    }
    let words = USE.because("the {entity} came from a player's hand").entity(&entity.kind);
    let event = world.note(entity.cell(), words);
    world.caused_by(Some(event), |world| world.spawn(entity));
    click.take_one();
    true
}

/// Puts the held item into the frame in the clicked cell or on the clicked face, or turns the item that it has.
pub(super) fn use_frame(world: &mut Context, click: &mut Click) -> bool {
    let face = Aabb::new(click.point, click.point).grown(1.0 / 16.0);
    let area = if click.is_aimed { face } else { Aabb::UNIT.moved(click.pos.as_dvec3()) };
    let Some(&key) = world.entity_keys_in(area, Groups::ITEM_FRAME).first() else { return false };
    let Some((EntityData::Hanging(mut frame), cell)) = world.entity(key).map(|it| (it.data.clone(), it.cell())) else {
        return false;
    };
    let words = match (&frame.item, &click.held) {
        _ if frame.is_fixed => return false,
        (None, None) => return false,
        (None, Some(_)) => {
            frame.item = click.take_one();
            "an item was put into the frame"
        }
        (Some(_), _) => {
            frame.rotation = (frame.rotation + 1) % 8;
            "the item in the frame was turned"
        }
    };
    let event = world.note(cell, USE.because(words));
    world.caused_by(Some(event), |world| world.edit_entity(key, |entity| entity.data = EntityData::Hanging(frame)));
    true
}
