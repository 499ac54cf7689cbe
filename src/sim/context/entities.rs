//! What a rule can ask of entities and players, and do to them.

use std::sync::Arc;

use glam::DVec3;

use super::Context;
use crate::entity::{Entity, EntityData, Groups, Population};
use crate::geom::{Aabb, ChunkPos, SectionPos, cell_of};
use crate::item::Stack;
use crate::sim::Simulation;
use crate::sim::entities::{self, Players, Roster, Space};
use crate::world::EntityKey;

/// An entity that moves, comes or goes wakes the sleepers this near to it, since they may merge with it, be pushed by
/// it or have been resting on it.
const DISTURBANCE: f64 = 0.5;
/// The ticks for which a player cannot collect what has just dropped.
const PICKUP_DELAY: i16 = 10;

/// Looking for entities.
impl Context {
    pub(in crate::sim) fn entity(&self, key: EntityKey) -> Option<&Entity> {
        self.0.world.entity(key)
    }

    /// False only if there has never been an entity, and there is no player.
    pub(in crate::sim) fn has_entities(&self) -> bool {
        self.0.entities.has_numbered_any() || self.players().feet().next().is_some()
    }

    /// Those in any of `groups` that overlap `area`, in the game's order. Players are not among them.
    pub(in crate::sim) fn entities_in(&self, area: Aabb, groups: Groups) -> Vec<(EntityKey, &Entity)> {
        self.0.world.entities_in(area, groups)
    }

    /// The keys of what [`entities_in`](Self::entities_in) finds, for a rule that goes on to change them.
    pub(in crate::sim) fn entity_keys_in(&self, area: Aabb, groups: Groups) -> Vec<EntityKey> {
        let mut keys = Vec::new();
        self.0.world.search_entities(area, groups, |key, _| keys.push(key));
        keys
    }

    /// Players count too, if the living do.
    pub(in crate::sim) fn count_entities(&self, area: Aabb, groups: Groups) -> usize {
        let has_players = groups.intersects(Groups::ANY | Groups::TANGIBLE | Groups::LIVING);
        let mut count = if has_players { self.players().overlapping(area).count() } else { 0 };
        self.0.world.search_entities(area, groups, |_, _| count += 1);
        count
    }

    /// How many of the wandering creatures of a generated world there are.
    pub(in crate::sim) fn count_wanderers(&self, population: Population) -> usize {
        let awake = self.0.entities.awake().filter_map(|key| self.entity(key));
        awake.filter(|entity| entity.progress.wander.is_some() && entity.kind.wanders == Some(population)).count()
    }

    pub fn players(&self) -> &Players {
        &self.0.players
    }

    pub(in crate::sim) fn players_mut(&mut self) -> &mut Players {
        &mut self.0.players
    }

    /// The blocks as a walker meets them. `moving` has the boxes of those that pistons are moving.
    pub(in crate::sim) fn space<'a>(&'a self, moving: &'a [Aabb]) -> Space<'a> {
        Space { world: &self.0.world, registry: &self.0.registry, moving }
    }
}

/// Adding, changing and removing entities.
impl Context {
    /// Adds an entity with its riders. `None` if its chunk is absent.
    pub(in crate::sim) fn spawn(&mut self, mut entity: Entity) -> Option<EntityKey> {
        self.0.entities.number(&mut entity);
        let cause = self.cause().map(|event| event.0);
        entity.for_each_mut(&mut |entity| {
            (entity.progress.cause, entity.progress.asleep_since) = (cause.or(entity.progress.cause), None);
        });
        if entity.groups().contains(Groups::ITEM) {
            entities::make_room_for_item(self, entity.section());
        }
        let (key, footprint) = (EntityKey::of(&entity), Footprint::of(&entity));
        self.0.world.add_entity(entity).then(|| {
            self.0.entities.keep_awake(key);
            self.0.disturb(key, footprint);
            key
        })
    }

    pub(in crate::sim) fn drop_item(&mut self, at: DVec3, motion: DVec3, stack: Stack) {
        if stack.count > 0 {
            let mut entity = Entity::item(stack, at).with_motion(motion);
            if let EntityData::Item(item) = &mut entity.data {
                item.pickup_delay = PICKUP_DELAY;
            }
            self.spawn(entity);
        }
    }

    /// Changes an entity, and gives its key from now on. It must stay in chunks that are there.
    pub(in crate::sim) fn edit_entity(
        &mut self,
        key: EntityKey,
        change: impl FnOnce(&mut Entity),
    ) -> Option<EntityKey> {
        self.0.wake_entity(key);
        let mut footprints = None;
        let moved = self.0.world.edit_entity(key, |entity| {
            let before = Footprint::of(entity);
            change(entity);
            footprints = Some((before, Footprint::of(entity)));
        })?;
        let (before, after) = footprints?;
        self.0.chunks.touch(key.section.chunk());
        self.0.entities.keep_awake(moved);
        if before != after {
            self.0.disturb(moved, Footprint { bounds: before.bounds.union(after.bounds), ..after });
        } else if after.groups.contains(Groups::CONTAINER) {
            self.0.wake_collectors(after.bounds);
        }
        Some(moved)
    }

    /// Takes an entity out of the world, with its riders.
    pub(in crate::sim) fn take_entity(&mut self, key: EntityKey) -> Option<Entity> {
        self.0.wake_entity(key);
        let entity = self.0.world.remove_entity(key)?;
        self.0.disturb(key, Footprint::of(&entity));
        Some(entity)
    }

    /// Takes an entity out of the world. Its riders stay behind.
    pub(in crate::sim) fn remove_entity(&mut self, key: EntityKey) -> Option<Entity> {
        let mut entity = self.take_entity(key)?;
        for rider in std::mem::take(&mut entity.riders) {
            self.spawn(rider);
        }
        Some(entity)
    }

    /// Takes items from a dropped stack, which goes when it has none left.
    pub(in crate::sim) fn shrink_dropped_stack(&mut self, key: EntityKey, by: u32) {
        match self.entity(key).and_then(Entity::stack).filter(|_| by > 0) {
            None => {}
            Some(stack) if stack.count <= by => _ = self.remove_entity(key),
            Some(stack) => {
                let left = stack.with_count(stack.count - by);
                self.edit_entity(key, |entity| {
                    if let EntityData::Item(item) = &mut entity.data {
                        item.stack = Some(left);
                    }
                });
            }
        }
    }

    /// Wakes the sleepers in `area`, when something there has changed that is neither a cell nor an entity.
    pub(in crate::sim) fn wake_entities(&mut self, area: Aabb) {
        self.0.wake_entities_in(area);
    }
}

/// For the rules that move entities.
impl Context {
    pub(in crate::sim) fn roster(&mut self) -> &mut Roster {
        &mut self.0.entities
    }

    pub(in crate::sim) fn put_to_sleep(&mut self, key: EntityKey) {
        self.0.put_entity_to_sleep(key);
    }

    /// The lowest height of the chunk's cells, if it is there.
    pub(in crate::sim) fn floor_height(&self, chunk: ChunkPos) -> Option<i32> {
        Some(self.0.world.chunk(chunk)?.height_range().start)
    }

    /// The entities that stand in a section, in order of arrival.
    pub(in crate::sim) fn entities_of(&self, section: SectionPos) -> &[Arc<Entity>] {
        self.0.world.chunk(section.chunk()).map_or(&[], |chunk| chunk.entities.in_section(section.0.y))
    }
}

/// What the things round an entity can notice of it.
#[derive(Clone, Copy, PartialEq)]
struct Footprint {
    bounds: Aabb,
    groups: Groups,
    /// What a comparator reads from a frame.
    signal: u8,
}

impl Footprint {
    fn of(entity: &Entity) -> Self {
        let signal = if let EntityData::Hanging(frame) = &entity.data { frame.signal() } else { 0 };
        Self { bounds: entity.bounds(), groups: entity.groups(), signal }
    }
}

impl Simulation {
    fn disturb(&mut self, key: EntityKey, footprint: Footprint) {
        self.chunks.touch(key.section.chunk());
        self.wake_entities_in(footprint.bounds.grown(DISTURBANCE));
        if footprint.groups.contains(Groups::CONTAINER) {
            self.wake_collectors(footprint.bounds);
        } else if footprint.groups.contains(Groups::ITEM) {
            self.wake_collectors_under(footprint.bounds);
        }
        if footprint.groups.contains(Groups::ITEM_FRAME) {
            let cell = cell_of(footprint.bounds.center());
            self.update_readers(cell, self.get(cell));
        }
    }

    fn wake_collectors(&mut self, bounds: Aabb) {
        self.wake_collectors_under(bounds);
        for cell in bounds.cells().cells() {
            self.wake_around(cell);
        }
    }
}
