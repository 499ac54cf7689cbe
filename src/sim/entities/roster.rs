//! Which entities take turns, and which sleep.

use std::collections::BTreeMap;
use std::ops::Bound;
use std::sync::Arc;

use glam::DVec3;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Cloud, dropped, projectile};
use crate::entity::{Behaviour, Entity, EntityId, Groups};
use crate::geom::{Aabb, BlockPos, ChunkPos, SectionPos};
use crate::sim::Simulation;
use crate::world::EntityKey;

/// The simulation's books on the entities that chunks hold. A rider goes with its vehicle, and is not listed.
#[derive(Clone, Debug, Default)]
pub(in crate::sim) struct Roster {
    pub(super) last_id: u64,
    /// An entry whose entity has gone is dropped when its turn comes.
    awake: BTreeMap<EntityId, SectionPos>,
    /// The tick at which a sleeper must wake by itself, as an item does to vanish.
    alarms: Arc<BTreeMap<(u64, EntityId), SectionPos>>,
    /// Until one has slept, no change of a block need look for sleepers.
    has_sleepers: bool,
    /// The same for entities that collect items, which must also look for anything that comes within their reach.
    has_sleeping_collectors: bool,
    /// The tick of the latest round of turns, and the entity that it has reached.
    round: (u64, Option<EntityId>),
    /// Entities from a version 1 world file, each waiting for its chunk to be loaded.
    pub(super) waiting: Arc<Vec<Entity>>,
    /// How far pistons have moved each entity in this tick.
    pub(super) shoved: FxHashMap<EntityId, DVec3>,
    pub(super) blasts: u32,
    pub(super) clouds: Vec<Cloud>,
}

impl Roster {
    /// Nothing is under way, and the round of `tick` is over.
    pub(super) fn resumed(tick: u64, last_id: u64) -> Self {
        Self { last_id, round: (tick, None), ..Self::default() }
    }

    pub(super) fn next_turn(&mut self) -> Option<EntityKey> {
        let next = self.awake.range((Bound::Excluded(self.round.1?), Bound::Unbounded)).next();
        self.round.1 = next.map(|(&id, _)| id);
        next.map(|(&id, &section)| EntityKey { section, root: id, id })
    }

    pub(super) fn strike_off(&mut self, id: EntityId) {
        self.awake.remove(&id);
    }

    pub(in crate::sim) fn keep_awake(&mut self, key: EntityKey) {
        self.awake.insert(key.root, key.section);
    }

    pub(in crate::sim) fn awake(&self) -> impl Iterator<Item = EntityKey> {
        self.awake.iter().map(|(&id, &section)| EntityKey { section, root: id, id })
    }

    /// Gives an id to the entity and each rider that has none.
    pub(in crate::sim) fn number(&mut self, entity: &mut Entity) {
        entity.for_each_mut(&mut |entity| {
            // Far beyond any real count, and far from overflowing.
            if entity.id == EntityId::NONE || entity.id.0 > 1 << 60 {
                entity.id = EntityId(self.last_id + 1);
            }
            self.last_id = self.last_id.max(entity.id.0);
        });
    }

    pub(in crate::sim) fn has_numbered_any(&self) -> bool {
        self.last_id > 0
    }

    /// Roughly, what a clone copies rather than shares.
    pub(in crate::sim) fn bytes(&self) -> usize {
        self.awake.len() * size_of::<(EntityId, SectionPos)>()
    }

    /// The last tick in which this entity had its turn, or would have if it were awake.
    fn last_turn(&self, id: EntityId) -> u64 {
        self.round.0.saturating_sub(self.round.1.is_some_and(|reached| reached < id).into())
    }

    fn note_sleeper(&mut self, entity: &Entity, since: u64) {
        self.has_sleepers = true;
        self.has_sleeping_collectors |= entity.with_riders().any(is_collector);
        let ticks_left = |entity| dropped::ticks_left(entity).or_else(|| projectile::ticks_left(entity));
        if let Some(left) = entity.with_riders().filter_map(ticks_left).min() {
            Arc::make_mut(&mut self.alarms).insert((since.saturating_add(left), entity.id), entity.section());
        }
    }
}

impl Simulation {
    pub(super) fn begin_entity_turns(&mut self) {
        let now = self.tick;
        self.entities.round = (now, Some(EntityId::NONE));
        self.entities.blasts = 0;
        self.entities.shoved.clear();
        self.entities.clouds.retain(|cloud| cloud.spent(now) < 1.0);
        self.admit_waiting_entities(None);
        while self.entities.alarms.first_key_value().is_some_and(|(&(due, _), _)| due <= now) {
            if let Some(((_, id), section)) = Arc::make_mut(&mut self.entities.alarms).pop_first() {
                self.wake_entity(EntityKey { section, root: id, id });
            }
        }
    }

    /// Lists the entities of a chunk that has just been loaded, and numbers those that are new.
    pub(in crate::sim) fn adopt_entities(&mut self, pos: ChunkPos) {
        let Some(mut entities) = self.world.chunk(pos).map(|chunk| chunk.entities.clone()) else { return };
        let held = entities.take().into_iter().update(|entity| self.entities.number(entity)).collect_vec();
        for entity in &held {
            match entity.progress.asleep_since {
                Some(since) => self.entities.note_sleeper(entity, since),
                None => self.entities.keep_awake(EntityKey::of(entity)),
            }
        }
        if !held.is_empty()
            && let Some(chunk) = self.world.chunk_mut(pos)
        {
            entities.extend(held);
            chunk.entities = entities;
        }
        self.admit_waiting_entities(Some(pos));
    }

    fn admit_waiting_entities(&mut self, only: Option<ChunkPos>) {
        let has_chunk = |entity: &Entity| {
            let pos = entity.section().chunk();
            only.map_or_else(|| self.world.chunk(pos).is_some(), |only| only == pos)
        };
        if self.entities.waiting.iter().any(has_chunk) {
            let (admitted, waiting): (Vec<_>, _) = self.entities.waiting.iter().cloned().partition(has_chunk);
            self.entities.waiting = Arc::new(waiting);
            for entity in admitted {
                self.spawn(entity);
            }
        }
    }

    /// Follows a change in which chunks tick. Where time stops, sleepers wake, so that they grow no older.
    pub(in crate::sim) fn regroup_entities(&mut self) {
        let mut stopped = Vec::new();
        for (pos, chunk) in self.world.chunks().filter(|(_, chunk)| !chunk.entities.is_empty()) {
            let is_ticking = self.is_ticking(pos.origin());
            for entity in chunk.entities.iter() {
                match (is_ticking, entity.progress.asleep_since) {
                    (true, None) => self.entities.keep_awake(EntityKey::of(entity)),
                    (false, Some(_)) => stopped.push(EntityKey::of(entity)),
                    _ => {}
                }
            }
        }
        for key in stopped {
            self.wake_entity(key);
        }
    }

    pub(in crate::sim) fn put_entity_to_sleep(&mut self, key: EntityKey) {
        let now = self.tick;
        self.world.edit_entity(key, |root| root.for_each_mut(&mut |entity| entity.progress.asleep_since = Some(now)));
        self.entities.strike_off(key.id);
        if let Some(entity) = self.world.entity(key) {
            self.entities.note_sleeper(entity, now);
        }
    }

    /// Wakes the sleepers that a change of the block at `pos` may matter to.
    #[inline]
    pub(in crate::sim) fn wake_entities_near(&mut self, pos: BlockPos) {
        if self.entities.has_sleepers {
            let cell = Aabb::UNIT.moved(pos.as_dvec3());
            self.wake_entities_in(cell.grown(0.75));
            self.wake_collectors_under(cell);
        }
    }

    /// Wakes the sleepers that overlap `area`.
    #[inline]
    pub(in crate::sim) fn wake_entities_in(&mut self, area: Aabb) {
        if self.entities.has_sleepers {
            let mut sleepers = Vec::new();
            self.world.search_entities(area, Groups::ASLEEP, |key, _| sleepers.push(key));
            for key in sleepers {
                self.wake_entity(key);
            }
        }
    }

    /// Wakes the entities that collect items, and may be able to reach the items in `area`.
    #[inline]
    pub(in crate::sim) fn wake_collectors_under(&mut self, area: Aabb) {
        if self.entities.has_sleeping_collectors {
            let below = Aabb { min: area.min - DVec3::Y * 2.0, ..area }.grown(0.5);
            let carts = self.world.entities_in(below, Groups::CONTAINER).into_iter();
            for key in carts.filter(|(_, cart)| is_collector(cart)).map(|(key, _)| key).collect_vec() {
                self.wake_entity(key);
            }
        }
    }

    /// Wakes an entity with its vehicle, and brings their counters up to date.
    pub(in crate::sim) fn wake_entity(&mut self, key: EntityKey) {
        let Some(since) = self.world.entity(key.of_root()).and_then(|root| root.progress.asleep_since) else { return };
        let (missed, cause) = (self.entities.last_turn(key.root).saturating_sub(since), self.cause());
        self.world.edit_entity(key.of_root(), |root| {
            root.progress.woken_by = cause.map(|event| event.0);
            catch_up(root, missed);
        });
        self.entities.keep_awake(key);
    }

    /// Every entity in memory, riders included, oldest first.
    pub fn entities(&self) -> Vec<&Entity> {
        let waiting = self.entities.waiting.iter().flat_map(Entity::with_riders);
        self.world.entities().into_iter().map(|(_, entity)| entity).chain(waiting).sorted_by_key(|it| it.id).collect()
    }

    /// A copy of an entity that shows its true age, which a sleeper does not keep count of.
    pub fn up_to_date(&self, entity: &Entity) -> Entity {
        let mut entity = entity.clone();
        if let Some(since) = entity.progress.asleep_since {
            catch_up(&mut entity, self.tick.saturating_sub(since));
        }
        entity
    }

    /// The smoke of the latest blasts.
    pub fn clouds(&self) -> &[Cloud] {
        &self.entities.clouds
    }
}

fn is_collector(entity: &Entity) -> bool {
    entity.kind.behaviour == Behaviour::HopperMinecart
}

fn catch_up(root: &mut Entity, missed: u64) {
    root.for_each_mut(&mut |entity| {
        entity.progress.asleep_since = None;
        dropped::catch_up(entity, missed);
        projectile::catch_up(entity, missed);
        if entity.progress.ticks > 0 {
            entity.progress.ticks = entity.progress.ticks.wrapping_add(missed as u32);
        }
    });
}
