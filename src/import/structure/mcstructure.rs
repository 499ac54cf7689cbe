//! Bedrock's structure format.

use glam::IVec3;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Block, NOTHING, Structure};
use crate::geom::{BlockPos, ChunkPos, cell_of};
use crate::import::entities::Listed;
use crate::import::{Fault, bedrock};
use crate::nbt::{Compound, Tag};

/// Whether a file starts as little-endian NBT does: the length of its first field's name has its low byte first.
pub fn is_little_endian(file: &[u8]) -> bool {
    matches!(file, [10, 0, 0, _, 1..=255, 0, ..])
}

pub fn read(root: Tag) -> Result<Structure, Fault> {
    let body = root.get("structure").ok_or(Fault::Missing("structure"))?;
    let size = root.get("size").and_then(Tag::position).ok_or(Fault::Missing("size"))?;
    let mut structure =
        Structure { is_bedrock: true, ..Structure::new("Minecraft Bedrock structure".to_owned(), size.as_i64vec3())? };
    let palette = body.get("palette").and_then(|palettes| palettes.get("default"));
    let entries = palette.into_iter().flat_map(|palette| palette.each(&["block_palette"]));
    let blocks: Vec<_> = entries.map(bedrock::Block::read).try_collect()?;
    let layers: Vec<Vec<i32>> = body.each(&["block_indices"]).take(2).map(indices).collect();
    let [width, height, length] = structure.size.as_usizevec3().to_array();
    if layers.first().map_or(0, Vec::len) != width * height * length {
        return Err(Fault::WrongLength("block_indices"));
    }
    let indices_at = |index: usize| {
        [0, 1].map(|layer| layers.get(layer).and_then(|layer| layer.get(index)).map_or(-1, |entry| *entry))
    };
    // -1 stands for no block.
    let blocks_of = |indices: [i32; 2]| -> Result<Vec<_>, Fault> {
        let held = indices.into_iter().filter_map(|index| usize::try_from(index).ok());
        held.map(|index| blocks.get(index).cloned().ok_or(Fault::OutsidePalette)).collect()
    };

    let mut keys = FxHashMap::default();
    for indices in (0..width * height * length).map(indices_at).dedup().filter(|[first, _]| *first >= 0).unique() {
        keys.insert(indices, structure.key(Block::Bedrock { layers: blocks_of(indices)?, decided: None })?);
    }
    // Bedrock's cells run x, y, z, with z changing fastest.
    structure.fill(BlockPos::ZERO, structure.size, |index, _| {
        let (x, y, z) = (index % width, index / width / length, index / width % length);
        Ok(keys.get(&indices_at((x * height + y) * length + z)).copied().unwrap_or(NOTHING))
    })?;

    for cell in palette.into_iter().flat_map(|palette| palette.each(&["block_position_data"])) {
        let index = cell.name().parse().ok().filter(|index| *index < width * height * length);
        let (Some(index), Some(data)) = (index, cell.get("block_entity_data")) else { continue };
        let pos = glam::USizeVec3::new(index / length / height, index / length % height, index % length).as_ivec3();
        structure.add_bedrock_block_entity(pos, data, blocks_of(indices_at(index))?)?;
    }
    let origin = root.get("structure_world_origin").and_then(Tag::position).unwrap_or(IVec3::ZERO);
    let mut entities = bedrock::LinkedEntities::default();
    body.each(&["entities"]).for_each(|entity| entities.add(entity));
    for entity in entities.finish() {
        structure.add_bedrock_entity(entity, origin);
    }
    Ok(structure)
}

/// A layer is a list of numbers, or an array.
fn indices(layer: Tag) -> Vec<i32> {
    let array = layer.ints().unwrap_or_default().iter().copied().map(i32::from_be_bytes);
    array.chain(layer.children().filter_map(Tag::int)).collect()
}

impl Structure {
    fn add_bedrock_block_entity(&mut self, pos: BlockPos, data: Tag, layers: Vec<bedrock::Block>) -> Result<(), Fault> {
        let placed = bedrock::block_entity(data, pos, || layers.first().cloned());
        if placed.state.is_some() {
            let key = self.key(Block::Bedrock { layers, decided: placed.state })?;
            self.set(pos, key)?;
        }
        if let Some(frame) = placed.entity {
            self.add_bedrock_entity(frame, IVec3::ZERO);
        }
        if let (Some(column), Some(data)) = (self.column_at(pos), placed.block_entity) {
            column.block_entities.push((pos, data.into()));
        }
        Ok(())
    }

    /// An entity has its place in the world that it was saved from, in which the structure began at `origin`.
    fn add_bedrock_entity(&mut self, tags: Compound, origin: IVec3) {
        let Some(mut listed) = Listed::of(tags) else { return };
        listed.pos -= origin.as_dvec3();
        if listed.pos.distance(listed.pos.clamp(glam::DVec3::ZERO, self.size.as_dvec3())) < 16.0 {
            self.columns.entry(ChunkPos::of(cell_of(listed.pos))).or_default().entities.push(listed);
        }
    }
}
