//! The players, as the simulation knows them. Each viewer moves its own body, and reports where it is.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DVec3;

use super::movement::is_clear;
use super::{Mover, Player};
use crate::entity::{Entity, EntityData, EntityId, Groups};
use crate::geom::{Aabb, cell_of};
use crate::item::{Item, Stack};
use crate::sim::{Context, nature};
use crate::world::EntityKey;

#[derive(Clone, Debug, Default)]
pub struct Players {
    present: Vec<Present>,
    /// What each carries, in order of name, and with no limit. It is kept while they are away.
    pub(super) carried: Arc<BTreeMap<Arc<str>, Vec<Stack>>>,
}

#[derive(Clone, Debug)]
struct Present {
    name: Arc<str>,
    feet: DVec3,
    shoves: Shoves,
}

/// All that pistons and blasts have done to one player. A viewer compares this with what it last saw, and moves its
/// body by the difference, so it misses nothing when it skips a tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Shoves {
    pub distance: DVec3,
    /// The tick in which slime or a blast last threw the player, and the speed that it gave along each axis, if any.
    pub throw: (u64, DVec3),
}

impl Players {
    pub(in crate::sim) fn feet(&self) -> impl Iterator<Item = DVec3> {
        self.present.iter().map(|player| player.feet)
    }

    pub(in crate::sim) fn overlapping(&self, area: Aabb) -> impl Iterator<Item = DVec3> {
        self.feet().filter(move |&feet| Player::bounds_at(feet).overlaps(area))
    }

    /// Takes the name and the feet of everyone who is here.
    pub(in crate::sim) fn place(&mut self, players: &[(Arc<str>, DVec3)]) {
        let present = |(name, feet): &(Arc<str>, DVec3)| Present {
            name: Arc::clone(name),
            feet: *feet,
            shoves: self.shoves(name).unwrap_or_default(),
        };
        self.present = players.iter().map(present).collect();
    }

    /// Whether [`place`](Self::place) would change nothing.
    pub fn stand_at(&self, players: &[(Arc<str>, DVec3)]) -> bool {
        self.present
            .iter()
            .map(|player| (&player.name, &player.feet))
            .eq(players.iter().map(|(name, feet)| (name, feet)))
    }

    pub fn shoves(&self, player: &str) -> Option<Shoves> {
        self.present.iter().find(|present| *present.name == *player).map(|present| present.shoves)
    }

    pub fn carried(&self, player: &str) -> &[Stack] {
        self.carried.get(player).map_or(&[], Vec::as_slice)
    }

    pub(in crate::sim) fn give(&mut self, player: &Arc<str>, stack: Stack) {
        let carried = Arc::make_mut(&mut self.carried).entry(Arc::clone(player)).or_default();
        match carried.iter_mut().find(|held| held.stacks_with(&stack)) {
            Some(held) => held.count = held.count.saturating_add(stack.count).min(i32::MAX.cast_unsigned()),
            None if stack.count == 0 => {}
            None => carried.insert(carried.partition_point(|held| held.item.name() <= stack.item.name()), stack),
        }
    }

    /// Takes as much of a stack from a player as they have, and returns how many items that was.
    pub(in crate::sim) fn take(&mut self, player: &str, stack: &Stack) -> u32 {
        let Some(carried) = Arc::make_mut(&mut self.carried).get_mut(player) else { return 0 };
        let Some(held) = carried.iter_mut().find(|held| held.stacks_with(stack)) else { return 0 };
        let taken = held.count.min(stack.count);
        held.count -= taken;
        carried.retain(|held| held.count > 0);
        taken
    }

    pub fn carries(&self, player: &str, stack: &Stack) -> bool {
        self.carried(player).iter().any(|held| held.stacks_with(stack))
    }

    /// Takes one of an item from a player, if they have any.
    pub(in crate::sim) fn spend(&mut self, player: &str, item: &Item) -> Option<Stack> {
        let place = self.carried(player).iter().position(|held| held.item == *item)?;
        let carried = Arc::make_mut(&mut self.carried).get_mut(player)?;
        let spent = carried[place].with_count(1);
        carried[place].count -= 1;
        carried.retain(|held| held.count > 0);
        Some(spent)
    }
}

/// Each player touches the blocks that they stand in, pushes what they walk into, and collects the items near them.
pub(super) fn tick(world: &mut Context) {
    for (index, Present { name, feet, .. }) in world.players().present.clone().into_iter().enumerate() {
        let bounds = Player::bounds_at(feet);
        for pos in bounds.grown(-1e-5).cells().cells() {
            world.entity_inside(pos);
        }
        nature::tread(world, cell_of(feet - DVec3::Y * 1e-5));
        let body = body_at(feet, index);
        Mover::of(world, EntityKey::of(&body), body).push_neighbors(false);
        let reach = DVec3::new(1.0, 0.5, 1.0);
        for key in world.entity_keys_in(Aabb { min: bounds.min - reach, max: bounds.max + reach }, Groups::ITEM) {
            let is_ready = |it: &Entity| matches!(&it.data, EntityData::Item(item) if item.pickup_delay <= 0);
            if world.entity(key).is_some_and(is_ready)
                && let Some(stack) = world.remove_entity(key).and_then(|entity| entity.stack().cloned())
            {
                world.players_mut().give(&name, stack);
            }
        }
    }
}

/// An entity that stands in for a player, and is in no chunk.
fn body_at(feet: DVec3, index: usize) -> Entity {
    let mut body = Entity::of("player", feet);
    (body.id, body.health) = (EntityId(u64::MAX - index as u64), f32::INFINITY);
    body
}

/// Lets `act` move each player in `area` as it would an entity, and passes the result on to their viewers.
pub(in crate::sim) fn move_each(world: &mut Context, area: Aabb, mut act: impl FnMut(&mut Mover)) {
    for index in 0..world.players().present.len() {
        let feet = world.players().present[index].feet;
        if !Player::bounds_at(feet).overlaps(area) {
            continue;
        }
        let mut body = body_at(feet, index);
        let sole = Aabb { min: body.bounds().min - DVec3::Y * 0.1, max: body.bounds().max.with_y(feet.y) };
        body.on_ground = !is_clear(world, sole);
        let mut mover = Mover::of(world, EntityKey::of(&body), body);
        act(&mut mover);
        let Entity { pos, motion, .. } = mover.entity;
        let now = world.tick();
        let player = &mut world.players_mut().present[index];
        (player.feet, player.shoves.distance) = (pos, player.shoves.distance + pos - feet);
        if motion != DVec3::ZERO {
            player.shoves.throw = (now, motion);
        }
    }
}
