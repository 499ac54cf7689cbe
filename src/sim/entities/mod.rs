//! How entities move and act: one turn each in a tick, oldest first, with the game's own arithmetic.
//!
//! An entity whose turn changed nothing goes to sleep, and costs nothing until a block or an entity near it changes.

mod blast;
mod boat;
pub(super) mod commands;
mod contact;
mod dropped;
mod falling;
mod fluids;
mod hanging;
mod living;
mod minecart;
mod movement;
mod mover;
mod player;
mod players;
mod projectile;
mod rails;
mod rays;
mod roster;
mod saved;
mod solid;
mod space;
#[cfg(test)]
mod tests;
mod walking;
mod wander;
mod words;

use glam::DVec3;

pub use blast::Cloud;
pub(super) use blast::feel_blast;
pub(super) use dropped::make_room_for_item;
pub(super) use mover::{Mover, scatter};
pub use player::{Intent, Player};
pub(super) use players::move_each as move_players;
pub use players::{Players, Shoves};
pub(super) use projectile::rocket_lifetime;
pub(super) use roster::Roster;
pub(super) use saved::SavedEntities;
pub(super) use solid::Solid;
pub use space::{Space, colliders};
pub(super) use wander::{fits, start_wandering};
pub(super) use words::{Phrases, phrases};

use super::component::{Component, Hooks};
use super::{Chance, Context, EventId, Rule, Simulation};
use crate::block;
use crate::entity::{Behaviour, Entity};
use crate::geom::{BlockPos, cell_of};
use crate::world::EntityKey;

pub(super) const RULE: Rule = Rule("entity");

const POWDER_SNOW: block::Behaviour = block::Behaviour::Named("powder_snow");

pub(super) const COMPONENTS: &[Component] = &[
    // A click on a rail reaches the cart that stands on it.
    Component::shared(&[RULE], |state| {
        rails::is_rail(state).then(|| Hooks { used_with_item: Some(minecart::fuel_by_hand), ..Hooks::default() })
    }),
    // It acts only on the entities that move through it.
    Component::new(&[POWDER_SNOW], &[], |_| Hooks::default()),
];

/// Any further riders of one vehicle are carried along, and take no turns.
const MOST_RIDERS: usize = 64;

/// The middle of a cell's floor.
pub(super) fn floor_of(pos: BlockPos) -> DVec3 {
    pos.as_dvec3() + DVec3::new(0.5, 0.0, 0.5)
}

/// A level unit vector. It takes no sines, which differ between platforms.
pub(super) fn any_heading(chance: &mut Chance) -> DVec3 {
    DVec3::new(chance.unit() - 0.5, 0.0, chance.unit() - 0.5).normalize_or(DVec3::X)
}

/// Gives a turn to every entity that is awake in a ticking chunk.
pub(super) fn tick(sim: &mut Simulation) {
    sim.begin_entity_turns();
    players::tick(sim);
    while let Some(key) = sim.entities.next_turn() {
        let Some(entity) = sim.world.entity(key) else {
            sim.entities.strike_off(key.id);
            continue;
        };
        if sim.is_ticking(key.section.origin()) {
            take_turns(sim, key);
        } else if entity.progress.wander.is_none() {
            sim.entities.strike_off(key.id);
        } else if wander::is_forgotten(sim, entity.pos) {
            sim.remove_entity(key);
        }
    }
}

/// A vehicle goes first, and then each of its riders, which is put back in its seat afterwards.
fn take_turns(world: &mut Context, root: EntityKey) {
    let Some((root, mut is_settled)) = take_turn(world, root, None) else { return };
    let riders = world.entity(root).into_iter().flat_map(Entity::with_riders).skip(1);
    let riders: Vec<_> = riders.map(|rider| rider.id).collect();
    for &id in riders.iter().take(MOST_RIDERS) {
        let seat = world
            .entity(root)
            .into_iter()
            .flat_map(Entity::with_riders)
            .find_map(|vehicle| Some(vehicle.seat(vehicle.riders.iter().position(|rider| rider.id == id)?)));
        is_settled &= take_turn(world, EntityKey { id, ..root }, seat).is_some_and(|(_, is_settled)| is_settled);
    }
    if is_settled {
        world.put_to_sleep(root);
    } else if riders.len() > MOST_RIDERS {
        world.edit_entity(root, Entity::seat_riders);
    }
}

/// The entity's key afterwards, and whether it may sleep. `None` if it is gone.
fn take_turn(world: &mut Context, key: EntityKey, seat: Option<DVec3>) -> Option<(EntityKey, bool)> {
    let progress = world.entity(key)?.progress;
    world.caused_by(progress.woken_by.or(progress.cause).map(EventId), |world| {
        let mut mover = Mover::new(world, key)?;
        if seat.is_some() {
            mover.entity.motion = DVec3::ZERO;
        }
        match mover.entity.kind.behaviour {
            Behaviour::Marker => {}
            Behaviour::Inert => {
                mover.not_simulated(mover.entity.cell(), "the {entity} at {pos} might have moved or acted");
            }
            Behaviour::Lightning => {
                mover.discard();
                super::redstone::strike_with_lightning(mover.world, cell_of(mover.entity.pos - DVec3::Y * 1e-6));
            }
            Behaviour::Item | Behaviour::Orb => mover.tick_dropped(),
            Behaviour::FallingBlock => mover.tick_falling_block(),
            Behaviour::Tnt => mover.tick_tnt(),
            Behaviour::Minecart | Behaviour::HopperMinecart | Behaviour::FurnaceMinecart | Behaviour::TntMinecart => {
                mover.tick_minecart();
            }
            Behaviour::Boat => mover.tick_boat(),
            Behaviour::Arrow => mover.tick_arrow(),
            Behaviour::Thrown | Behaviour::Fireball => mover.tick_projectile(),
            Behaviour::Rocket => mover.tick_rocket(),
            Behaviour::ItemFrame | Behaviour::Painting => mover.tick_hanging(),
            Behaviour::Mob if progress.wander.is_some() && seat.is_none() => mover.tick_wanderer(),
            Behaviour::ArmorStand | Behaviour::Mob => mover.tick_living(),
        }
        mover.entity.pos = seat.unwrap_or(mover.entity.pos);
        mover.finish()
    })
}
