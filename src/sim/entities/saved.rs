//! What the world file keeps beside the entities in its chunks, and the entities of version 1, which kept them here.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::{Players, Roster};
use crate::block::{NamedState, Registry};
use crate::entity::{Entities, Entity, EntityData, FallingBlock, Tnt, Wander};
use crate::geom::WORLD_LIMIT;
use crate::item::Stack;
use crate::sim::Simulation;
use crate::snbt;

/// Players' places are left out, since their viewers report them. Stacks and entities are SNBT.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(in crate::sim) struct SavedEntities {
    pub last_id: u64,
    carried: BTreeMap<Arc<str>, Vec<String>>,
    /// Entities of version 1 whose chunks have not been loaded since.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    waiting: Vec<String>,
    /// These two are version 1's.
    #[serde(skip_serializing)]
    bodies: Vec<Body>,
    #[serde(skip_serializing)]
    inventories: BTreeMap<Arc<str>, BTreeMap<String, u32>>,
}

impl Simulation {
    pub(in crate::sim) fn save_entities(&self) -> SavedEntities {
        let written = |stacks: &[Stack]| stacks.iter().map(|stack| snbt::write(&stack.to_nbt())).collect();
        let waiting: Entities = self.entities.waiting.iter().cloned().collect();
        SavedEntities {
            last_id: self.entities.last_id,
            carried: self.players.carried.iter().map(|(name, stacks)| (Arc::clone(name), written(stacks))).collect(),
            waiting: waiting.to_saved(&self.registry).iter().map(snbt::write).collect(),
            ..SavedEntities::default()
        }
    }

    pub(in crate::sim) fn load_entities(&mut self, saved: SavedEntities) {
        (self.entities, self.players) = (Roster::resumed(self.tick, saved.last_id.min(1 << 60)), Players::default());
        for (player, stacks) in &saved.carried {
            for stack in stacks.iter().filter_map(|text| Stack::from_nbt(&snbt::parse(text).ok()?)) {
                self.players.give(player, stack);
            }
        }
        for (player, counts) in &saved.inventories {
            for (name, &count) in counts {
                self.players.give(player, Stack::of(name, count));
            }
        }
        let kept = saved.waiting.iter().filter_map(|text| snbt::parse(text).ok());
        let mut waiting = Entities::from_saved(kept, &self.registry).take();
        waiting.extend(saved.bodies.into_iter().filter_map(|body| body.entity(&self.registry)));
        for entity in &mut waiting {
            self.entities.number(entity);
        }
        self.entities.waiting = Arc::new(waiting);
    }
}

/// An entity of version 1.
#[derive(Clone, Debug, PartialEq, Deserialize)]
struct Body {
    kind: Kind,
    motion: Motion,
    age: u32,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Item { name: String, count: u32 },
    Falling { block: NamedState },
    Lit { block: NamedState, fuse: u32 },
    Creature { species: String, heading: Vector, walking: u32 },
    Smoke,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
struct Motion {
    feet: Vector,
    velocity: Vector,
    on_ground: bool,
}

/// Three numbers as strings, so that no reader of JSON rounds them.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "[String; 3]")]
struct Vector(DVec3);

impl TryFrom<[String; 3]> for Vector {
    type Error = std::num::ParseFloatError;

    fn try_from([x, y, z]: [String; 3]) -> Result<Self, Self::Error> {
        Ok(Self(DVec3::new(x.parse()?, y.parse()?, z.parse()?)))
    }
}

impl Body {
    fn entity(self, registry: &Registry) -> Option<Entity> {
        let Motion { feet: Vector(pos), velocity: Vector(motion), on_ground } = self.motion;
        let ticks = |count: u32| i16::try_from(count).unwrap_or(i16::MAX);
        let mut entity = match self.kind {
            Kind::Item { name, count } => Entity::item(Stack::of(&name, count), pos),
            Kind::Falling { block } => Entity::of("falling_block", pos)
                .with_data(EntityData::FallingBlock(FallingBlock::of(block.intern(registry)))),
            Kind::Lit { block, fuse } => Entity::of("tnt", pos).with_data(EntityData::Tnt(Tnt {
                block: Some(block.intern(registry)),
                fuse: ticks(fuse.saturating_sub(self.age)),
                power: Tnt::POWER,
            })),
            Kind::Creature { species, heading: Vector(heading), walking } => {
                let (mut creature, heading) = (Entity::of(&species, pos), heading.normalize_or(DVec3::X));
                creature.progress.wander = Some(Wander { east: heading.x, south: heading.z, walking });
                creature
            }
            Kind::Smoke => return None,
        };
        if let EntityData::Item(item) = &mut entity.data {
            (item.age, item.pickup_delay) = (ticks(self.age), ticks(10_u32.saturating_sub(self.age)));
        }
        (entity.motion, entity.on_ground) = (motion, on_ground);
        (pos.abs().cmplt(DVec3::splat(WORLD_LIMIT.into())).all() && motion.is_finite()).then_some(entity)
    }
}
