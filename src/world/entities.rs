//! Finding and changing the entities that chunks hold.

use std::sync::Arc;

use super::World;
use crate::entity::{Entity, EntityId, Groups};
use crate::geom::{Aabb, ChunkPos, SectionPos, cell_of};

/// How far sideways from its feet an entity is looked for. This is the game's figure.
const WIDEST_REACH: f64 = 2.0;

/// Where to find an entity again, until it leaves its section or changes vehicles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EntityKey {
    pub section: SectionPos,
    /// The vehicle at the bottom of its stack, or itself if it rides nothing.
    pub root: EntityId,
    pub id: EntityId,
}

impl EntityKey {
    /// For an entity that rides nothing.
    pub fn of(entity: &Entity) -> Self {
        Self { section: entity.section(), root: entity.id, id: entity.id }
    }

    pub fn is_rider(self) -> bool {
        self.root != self.id
    }

    /// The key of the vehicle at the bottom of its stack.
    pub fn of_root(self) -> Self {
        Self { id: self.root, ..self }
    }
}

impl World {
    /// Gives `found` each entity that overlaps `area` and is in one of `groups`, riders included, in the game's order.
    #[inline]
    pub fn search_entities<'a>(&'a self, area: Aabb, groups: Groups, mut found: impl FnMut(EntityKey, &'a Entity)) {
        let [min, max] = [area.min - WIDEST_REACH, area.max + WIDEST_REACH].map(|at| ChunkPos::of(cell_of(at)));
        for x in min.x..=max.x {
            for chunk in (min.z..=max.z).filter_map(|z| self.chunks.get(&ChunkPos::new(x, z))) {
                chunk.entities.search(area, groups, &mut |root, entity| {
                    found(EntityKey { id: entity.id, ..EntityKey::of(root) }, entity);
                });
            }
        }
    }

    /// What [`search_entities`](Self::search_entities) finds, as a list.
    pub fn entities_in(&self, area: Aabb, groups: Groups) -> Vec<(EntityKey, &Entity)> {
        let mut all = Vec::new();
        self.search_entities(area, groups, |key, entity| all.push((key, entity)));
        all
    }

    /// Every entity in the chunks that it holds, riders included, oldest first.
    pub fn entities(&self) -> Vec<(EntityKey, &Entity)> {
        let roots = self.chunks.values().flat_map(|chunk| chunk.entities.iter());
        let mut all: Vec<_> = roots
            .flat_map(|root| {
                root.with_riders().map(|entity| (EntityKey { id: entity.id, ..EntityKey::of(root) }, entity))
            })
            .collect();
        all.sort_by_key(|(key, _)| (key.id, key.section.chunk()));
        all
    }

    /// Those whose own cell is in `area`, without their riders.
    pub fn entities_standing_in(&self, area: crate::geom::BlockBox) -> impl Iterator<Item = &Entity> {
        let near = self.entities_in(area.grown(1).aabb(), Groups::ANY).into_iter();
        near.filter(move |(key, entity)| !key.is_rider() && area.contains(entity.cell())).map(|(_, entity)| entity)
    }

    pub fn entity(&self, key: EntityKey) -> Option<&Entity> {
        let root = self.chunks.get(&key.section.chunk())?.entities.get(key.section.0.y, key.root)?;
        if key.is_rider() { root.with_riders().find(|entity| entity.id == key.id) } else { Some(root) }
    }

    /// False, having done nothing, if its chunk is absent.
    pub fn add_entity(&mut self, entity: impl Into<Arc<Entity>>) -> bool {
        let entity = entity.into();
        self.chunk_mut(entity.section().chunk()).map(|chunk| chunk.entities.insert(entity)).is_some()
    }

    /// Changes an entity, and gives its key from now on. The chunk that it moves into must be there.
    pub fn edit_entity(&mut self, key: EntityKey, change: impl FnOnce(&mut Entity)) -> Option<EntityKey> {
        let (entities, y) = (&mut self.chunk_mut(key.section.chunk())?.entities, key.section.0.y);
        let section = entities.edit(y, key.root, |root| {
            change(root.find_mut(key.id)?);
            Some(root.section())
        })??;
        if section != key.section {
            let moved = entities.remove(y, key.root)?;
            self.add_entity(moved);
        }
        Some(EntityKey { section, ..key })
    }

    /// Takes out an entity with its riders.
    pub fn remove_entity(&mut self, key: EntityKey) -> Option<Entity> {
        let (entities, y) = (&mut self.chunk_mut(key.section.chunk())?.entities, key.section.0.y);
        if !key.is_rider() {
            return entities.remove(y, key.id).map(Arc::unwrap_or_clone);
        }
        let mut taken = None;
        entities.edit(y, key.root, |root| {
            root.for_each_mut(&mut |vehicle| {
                if let Some(seat) = vehicle.riders.iter().position(|rider| rider.id == key.id) {
                    taken = Some(vehicle.riders.remove(seat));
                }
            });
        });
        taken
    }
}
