//! The entities that a dispenser shoots or sets down in front of it.

use glam::DVec3;

use crate::entity::{Behaviour, Entity, EntityData, EntityKind};
use crate::geom::{BlockPos, Direction, Pose};
use crate::item::{Shot, Stack};
use crate::sim::Context;
use crate::sim::entities::{floor_of, rocket_lifetime};
use crate::sim::nature::liquid;
use crate::sim::redstone::{RailShape, is_rail};

/// How far a shot can stray on each axis, for each unit of its spread.
const STRAY: f64 = 0.017_227_5;
/// From the middle of a dispenser to a cart that it sets down.
const CART_REACH: f64 = 1.125;

/// The entity that the item becomes, facing away from the dispenser at `from` and standing in front of it.
pub fn entity_of(world: &Context, from: BlockPos, facing: Direction, stack: &Stack) -> Option<Entity> {
    let kind = EntityKind::known(world.items().entity_of(&stack.item))?;
    let mut entity = Entity::new(kind, floor_of(from + facing));
    entity.yaw = Pose::looking_at(DVec3::ZERO, facing.offset().as_dvec3()).yaw as f32;
    Some(entity)
}

/// A projectile on its way. `None` if it is one whose flight is not simulated.
pub fn shot(world: &Context, from: BlockPos, facing: Direction, stack: &Stack) -> Option<Entity> {
    let mut entity = entity_of(world, from, facing, stack).filter(|it| it.kind.behaviour != Behaviour::Inert)?;
    let (Shot { speed, spread }, ahead) = (world.items().facts(&stack.item).shot, facing.offset().as_dvec3());
    let mut chance = world.chance(from, "shot");
    let stray = DVec3::from_array([(); 3].map(|()| STRAY * f64::from(spread) * (chance.unit() - chance.unit())));
    let muzzle = match &mut entity.data {
        EntityData::Fireball(_) => ahead,
        EntityData::Rocket(rocket) => {
            (rocket.lifetime, rocket.is_shot) = (rocket_lifetime(world, from, stack), true);
            0.500_01 * ahead
        }
        _ => 0.7 * ahead + 0.1 * DVec3::Y,
    };
    entity.pos = from.as_dvec3() + 0.5 + muzzle;
    Some(entity.with_motion((ahead + stray) * f64::from(speed)))
}

/// A cart on the rail in front, or on one just below that. `None` if there is no such rail.
pub fn cart(world: &Context, from: BlockPos, facing: Direction, stack: &Stack) -> Option<Entity> {
    let slopes = |pos| is_rail(world.behaviour_at(pos)).then(|| RailShape::of(world.state(pos)).rise.is_some());
    let front = from + facing;
    let height = match slopes(front) {
        Some(true) => 0.6,
        Some(false) => 0.1,
        None if !world.is_air(front) => return None,
        None if slopes(front + Direction::Down)? && facing != Direction::Down => -0.4,
        None => -0.9,
    };
    let mut cart = entity_of(world, from, facing, stack)?;
    let ahead = from.as_dvec3() + 0.5 + facing.offset().as_dvec3() * CART_REACH;
    (cart.pos, cart.yaw) = (ahead.with_y(f64::from(front.y) + height), 0.0);
    Some(cart)
}

/// A boat on the water in front, or on water just below that. `None` if there is none.
pub fn boat(world: &Context, from: BlockPos, facing: Direction, stack: &Stack) -> Option<Entity> {
    let front = from + facing;
    let is_afloat = world.is_air(front) && liquid::is_cool(world, front + Direction::Down);
    let lift = if liquid::is_cool(world, front) { 1.0 } else { is_afloat.then_some(0.0)? };
    let mut boat = entity_of(world, from, facing, stack)?;
    let clearance = CART_REACH / 2.0 + f64::from(boat.size()[0]) / 2.0;
    let reach = DVec3::new(clearance, CART_REACH, clearance);
    boat.pos = from.as_dvec3() + 0.5 + facing.offset().as_dvec3() * reach + DVec3::Y * lift;
    Some(boat)
}
