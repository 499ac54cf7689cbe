//! A copy of a box of the world.

use glam::IVec3;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Session, cells};
use crate::block::{Registry, StateId};
use crate::entity::{Entity, EntityData, EntityId};
use crate::geom::{BlockBox, BlockPos, Turn};
use crate::sim::{CellList, Paste};
use crate::world::PendingTick;

/// The cells of a box with their data, the ticks that they wait for and the entities in it. Its lowest corner is the
/// origin.
#[derive(Debug)]
pub struct Clipboard {
    pub size: IVec3,
    /// With the air.
    pub cells: CellList,
    ticks: Vec<PendingTick>,
    pub entities: Vec<Entity>,
}

/// Two are equal only if they are the same copy.
impl PartialEq for Clipboard {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Session {
    /// Copies a box whose chunks are in memory.
    pub fn copy(&self, area: BlockBox) -> Clipboard {
        let (world, registry) = (self.cells(), self.registry());
        let cell = |pos| Some((pos - area.min, cells::existing(&world, pos)?, world.block_entity(pos).cloned()));
        let ticks = self.sim().scheduled(|pos| area.contains(pos)).into_iter().map(|tick| PendingTick {
            pos: tick.pos - area.min,
            target: registry[tick.target].name().to_owned(),
            is_fluid: tick.is_fluid,
            delay: tick.delay.try_into().unwrap_or(i32::MAX),
            priority: tick.priority.into(),
        });
        let entities = world.entities_standing_in(area).map(|entity| {
            let mut copy = entity.clone();
            copy.translate(-area.min.as_dvec3());
            copy.for_each_mut(&mut |entity| entity.id = EntityId::NONE);
            copy
        });
        Clipboard {
            size: area.size(),
            cells: area.cells().filter_map(cell).collect(),
            ticks: ticks.collect(),
            entities: entities.collect(),
        }
    }
}

impl Clipboard {
    /// The box that it fills with its lowest corner at `corner`.
    pub fn area_at(&self, corner: BlockPos) -> BlockBox {
        BlockBox::new(corner, corner + self.size - 1)
    }

    pub fn turned(&self, turn: Turn, registry: &Registry) -> Self {
        let mut states = FxHashMap::default();
        let cells = self.cells.iter().map(|(pos, state, data)| {
            let state = *states.entry(state).or_insert_with(|| registry.turned(state, turn));
            (turn.cell(pos, self.size), state, data)
        });
        let tick = |tick: &PendingTick| PendingTick { pos: turn.cell(tick.pos, self.size), ..tick.clone() };
        let mut entities = self.entities.clone();
        for entity in &mut entities {
            entity.for_each_mut(&mut |entity| turn_entity(entity, turn, self.size, registry));
        }
        Self {
            size: turn.size(self.size),
            cells: cells.sorted_unstable_by_key(|(pos, ..)| (pos.y, pos.z, pos.x)).collect(),
            ticks: self.ticks.iter().map(tick).collect(),
            entities,
        }
    }

    /// Adds a copy at `corner` to what `paste` writes, without the cells that are `left_out`.
    pub fn add_to(&self, paste: &mut Paste, corner: BlockPos, left_out: impl Fn(StateId) -> bool) {
        for (pos, state, data) in self.cells.iter().filter(|(_, state, _)| !left_out(*state)) {
            paste.cells.push((corner + pos, state, data));
        }
        paste.ticks.extend(self.ticks.iter().map(|tick| PendingTick { pos: corner + tick.pos, ..tick.clone() }));
        paste.entities.extend(self.entities.iter().cloned().update(|entity| entity.translate(corner.as_dvec3())));
        paste.seams.push(self.area_at(corner));
    }
}

fn turn_entity(entity: &mut Entity, turn: Turn, size: IVec3, registry: &Registry) {
    (entity.pos, entity.motion) = (turn.point(entity.pos, size), turn.vector(entity.motion));
    entity.yaw = turn.yaw(entity.yaw);
    match &mut entity.data {
        EntityData::Hanging(hanging) => hanging.facing = turn.direction(hanging.facing),
        EntityData::FallingBlock(falling) => falling.block = registry.turned(falling.block, turn),
        _ => {}
    }
}
