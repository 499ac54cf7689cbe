//! The entities of one chunk, indexed by section.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Behaviour, Entity, EntityId};
use crate::geom::Aabb;

bitflags::bitflags! {
    /// The sorts of entity that a search can ask for. It finds those that are in any of the groups given.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Groups: u16 {
        /// Every entity.
        const ANY = 1;
        /// Pistons move it and blocks feel it, which leaves out markers and displays.
        const TANGIBLE = 1 << 1;
        const LIVING = 1 << 2;
        const ITEM = 1 << 3;
        const MINECART = 1 << 4;
        const ARROW = 1 << 5;
        const ITEM_FRAME = 1 << 6;
        /// Hoppers reach into it.
        const CONTAINER = 1 << 7;
        /// Everything runs into it.
        const SOLID = 1 << 8;
        /// It gives way to mobs, and stops carts and boats.
        const PUSHABLE = 1 << 9;
        /// It has come to rest, and takes no turns until something near it changes.
        const ASLEEP = 1 << 10;
    }
}

impl Entity {
    pub fn groups(&self) -> Groups {
        let mut groups = match self.kind.behaviour {
            Behaviour::Item => Groups::ITEM,
            Behaviour::Arrow => Groups::ARROW,
            Behaviour::ItemFrame => Groups::ITEM_FRAME,
            Behaviour::Boat => Groups::PUSHABLE,
            Behaviour::Mob if self.kind.pushable => Groups::LIVING | Groups::PUSHABLE,
            behaviour if behaviour.is_living() && !self.is_marker() => Groups::LIVING,
            behaviour if behaviour.is_minecart() => Groups::MINECART | Groups::PUSHABLE,
            _ => Groups::empty(),
        };
        groups.set(Groups::TANGIBLE, !self.is_marker());
        groups.set(Groups::CONTAINER, self.inventory.is_some());
        groups.set(Groups::SOLID, self.kind.solid);
        groups.set(Groups::ASLEEP, self.progress.asleep_since.is_some());
        groups | Groups::ANY
    }
}

/// The entities whose feet are in one chunk. A rider is kept with its vehicle, as in a save.
///
/// A clone shares everything, and a write copies one section's list and one entity.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entities {
    /// From the bottom up. None is empty.
    sections: Vec<Arc<Section>>,
    /// Why some are missing, if the file that holds them could not be read.
    pub damage: Option<Arc<str>>,
}

#[derive(Clone, Debug)]
struct Section {
    y: i32,
    /// Covers all that has been in the section, so that most searches can pass it over.
    extent: Extent,
    /// The number with which each entity arrived. Unlike its place in the lists, that stays as others leave.
    arrival_of: FxHashMap<EntityId, u64>,
    /// These three lists run side by side, in order of arrival, which is the order in which the game finds entities.
    arrivals: Vec<u64>,
    extents: Vec<Extent>,
    entities: Vec<Arc<Entity>>,
}

impl PartialEq for Section {
    fn eq(&self, other: &Self) -> bool {
        self.entities == other.entities
    }
}

/// The box round some entities, and all their groups.
#[derive(Clone, Copy, Debug)]
struct Extent {
    bounds: Aabb,
    groups: Groups,
}

impl Extent {
    fn of(entity: &Entity) -> Self {
        let own = Self { bounds: entity.bounds(), groups: entity.groups() };
        entity.riders.iter().map(Self::of).fold(own, Self::union)
    }

    fn union(self, other: Self) -> Self {
        Self { bounds: self.bounds.union(other.bounds), groups: self.groups | other.groups }
    }

    #[inline]
    fn may_hold(&self, area: Aabb, groups: Groups) -> bool {
        self.groups.intersects(groups) && self.bounds.overlaps(area)
    }
}

impl Entities {
    pub fn is_empty(&self) -> bool {
        self.sections.is_empty()
    }

    /// Riders are not counted.
    pub fn len(&self) -> usize {
        self.sections.iter().map(|section| section.entities.len()).sum()
    }

    /// From the lowest section up. [`Entity::with_riders`] gives the riders.
    pub fn iter(&self) -> impl Iterator<Item = &Entity> + Clone {
        self.sections.iter().flat_map(|section| &section.entities).map(|entity| &**entity)
    }

    /// Those of one section, in order of arrival.
    pub fn in_section(&self, y: i32) -> &[Arc<Entity>] {
        self.sections.iter().find(|section| section.y == y).map_or(&[], |section| &section.entities)
    }

    /// Gives `found` each entity that overlaps `area` and is in one of `groups`, after the one that it is kept with:
    /// itself, or the vehicle at the bottom of its stack.
    #[inline]
    pub fn search<'a>(&'a self, area: Aabb, groups: Groups, found: &mut impl FnMut(&'a Entity, &'a Entity)) {
        for section in self.sections.iter().filter(|section| section.extent.may_hold(area, groups)) {
            for (extent, root) in section.extents.iter().zip(&section.entities) {
                if !extent.may_hold(area, groups) {
                    continue;
                }
                if root.riders.is_empty() {
                    found(root, root);
                    continue;
                }
                for entity in root.with_riders() {
                    if entity.groups().intersects(groups) && entity.bounds().overlaps(area) {
                        found(root, entity);
                    }
                }
            }
        }
    }

    pub fn insert(&mut self, entity: impl Into<Arc<Entity>>) {
        let entity = entity.into();
        let (y, extent) = (entity.section().0.y, Extent::of(&entity));
        let place = self.sections.binary_search_by_key(&y, |section| section.y).unwrap_or_else(|place| {
            let (arrival_of, arrivals, extents, entities) = Default::default();
            let empty = Section { y, extent, arrival_of, arrivals, extents, entities };
            self.sections.insert(place, Arc::new(empty));
            place
        });
        let section = Arc::make_mut(&mut self.sections[place]);
        section.extent = section.extent.union(extent);
        let arrival = section.arrivals.last().map_or(0, |last| last + 1);
        section.arrival_of.insert(entity.id, arrival);
        section.arrivals.push(arrival);
        section.extents.push(extent);
        section.entities.push(entity);
    }

    pub fn get(&self, y: i32, id: EntityId) -> Option<&Entity> {
        self.locate(y, id).map(|(place, index)| &*self.sections[place].entities[index])
    }

    /// Changes an entity where it is. If that takes it out of its section, the caller must remove and insert it.
    pub fn edit<T>(&mut self, y: i32, id: EntityId, change: impl FnOnce(&mut Entity) -> T) -> Option<T> {
        let (place, index) = self.locate(y, id)?;
        let section = Arc::make_mut(&mut self.sections[place]);
        let result = change(Arc::make_mut(&mut section.entities[index]));
        section.extents[index] = Extent::of(&section.entities[index]);
        section.extent = section.extent.union(section.extents[index]);
        Some(result)
    }

    pub fn remove(&mut self, y: i32, id: EntityId) -> Option<Arc<Entity>> {
        let (place, index) = self.locate(y, id)?;
        let section = Arc::make_mut(&mut self.sections[place]);
        section.arrival_of.remove(&id);
        section.arrivals.remove(index);
        section.extents.remove(index);
        let entity = section.entities.remove(index);
        if section.entities.is_empty() {
            self.sections.remove(place);
        }
        Some(entity)
    }

    /// Takes them all out, in the order of [`iter`](Self::iter).
    pub fn take(&mut self) -> Vec<Entity> {
        let sections = std::mem::take(&mut self.sections).into_iter().map(Arc::unwrap_or_clone);
        sections.flat_map(|section| section.entities).map(Arc::unwrap_or_clone).collect()
    }

    /// Roughly, the memory that these hold and `other` does not share.
    pub fn bytes_beyond(&self, other: &Self) -> usize {
        let own = self.sections.iter().filter(|own| !other.sections.iter().any(|theirs| Arc::ptr_eq(own, theirs)));
        own.map(|section| section.entities.len() * (size_of::<Extent>() + size_of::<Entity>())).sum()
    }

    fn locate(&self, y: i32, id: EntityId) -> Option<(usize, usize)> {
        let place = self.sections.iter().position(|section| section.y == y)?;
        let section = &self.sections[place];
        Some((place, section.arrivals.binary_search(section.arrival_of.get(&id)?).ok()?))
    }
}

impl Extend<Entity> for Entities {
    fn extend<I: IntoIterator<Item = Entity>>(&mut self, entities: I) {
        for entity in entities {
            self.insert(entity);
        }
    }
}

impl FromIterator<Entity> for Entities {
    fn from_iter<I: IntoIterator<Item = Entity>>(entities: I) -> Self {
        let mut all = Self::default();
        all.extend(entities);
        all
    }
}
