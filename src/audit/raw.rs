//! The raw data of one cell.

use crate::block::Registry;
use crate::entity::Entity;
use crate::geom::{BlockPos, ChunkPos};
use crate::nbt::Compound;
use crate::world::World;

/// The tags of what is in a cell, in the layout of the save that they came from.
#[derive(Clone, Debug, Default)]
pub struct RawData {
    pub block_entity: Option<Compound>,
    /// Those whose feet are in the cell, each with its kind. A vehicle's tags include its riders'.
    pub entities: Vec<(String, Compound)>,
}

impl RawData {
    pub fn of(world: &World, registry: &Registry, pos: BlockPos) -> Self {
        let near = ChunkPos::of(pos).square(1).filter_map(|chunk| world.chunk(chunk));
        let entities = near.flat_map(|chunk| chunk.entities.iter()).flat_map(Entity::with_riders);
        let entities = entities.filter(|entity| entity.cell() == pos);
        Self {
            block_entity: world.block_entity(pos).map(|data| data.to_nbt()),
            entities: entities.map(|entity| (entity.kind.name().to_owned(), entity.to_nbt(registry))).collect(),
        }
    }
}
