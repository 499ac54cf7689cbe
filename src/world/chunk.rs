//! A column of sections, with what is kept beside their blocks.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use xxhash_rust::xxh3::Xxh3Default;

use super::{Biome, Biomes, BlockEntity, Cells, cell_index};
use crate::block::{BlockState, Registry, StateId};
use crate::entity::Entities;
use crate::geom::{BlockPos, ChunkPos};
pub use crate::nbt::Compound;

/// Sky light in the high four bits, block light in the low four.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Light(pub u8);

impl Light {
    pub const DARK: Self = Self(0);
    pub const OPEN_SKY: Self = Self::new(15, 0);

    pub const fn new(sky: u8, block: u8) -> Self {
        Self(sky << 4 | block)
    }

    pub const fn sky(self) -> u8 {
        self.0 >> 4
    }

    pub const fn block(self) -> u8 {
        self.0 & 15
    }
}

/// A cube of 16³ cells, which is the unit of copying and of meshing.
#[derive(Clone, Debug, PartialEq)]
pub struct Section {
    pub blocks: Cells<StateId>,
    pub light: Cells<Light>,
}

/// A tick that a save holds for a block or a fluid. The simulation takes these when the chunk joins it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PendingTick {
    pub pos: BlockPos,
    /// The name of the block or fluid that it is for.
    pub target: String,
    pub is_fluid: bool,
    pub delay: i32,
    pub priority: i32,
}

/// A column of sections, 16 cells wide and long, with its biomes, block entities and entities.
///
/// Methods that take a position use its true height but only the low four bits of x and z, so a position in the world
/// and one within the chunk both work.
#[derive(Clone, Debug)]
pub struct Chunk {
    /// Each chunk has its own height, since one world can mix the chunks of several versions.
    bottom: i32,
    sections: Vec<Section>,
    /// By y, z and x within the chunk.
    block_entities: Arc<BTreeMap<(i32, i32, i32), Arc<BlockEntity>>>,
    pub entities: Entities,
    pub biomes: Biomes,
    pub pending_ticks: Vec<PendingTick>,
    /// Whether sky light falls on it.
    pub has_sky: bool,
    /// The game had not finished generating it.
    pub is_unfinished: bool,
}

impl Chunk {
    /// Air in daylight, over this range of section heights.
    pub fn new(sections: Range<i32>) -> Self {
        let empty = Section { blocks: Cells::filled(StateId::AIR), light: Cells::filled(Light::OPEN_SKY) };
        Self {
            bottom: sections.start,
            sections: vec![empty; sections.len()],
            block_entities: Arc::default(),
            entities: Entities::default(),
            biomes: Biomes::default(),
            pending_ticks: Vec::new(),
            has_sky: true,
            is_unfinished: false,
        }
    }

    pub fn section_range(&self) -> Range<i32> {
        self.bottom..self.bottom + self.sections.len() as i32
    }

    /// Makes it tall enough for these sections, with air in the new ones.
    pub fn grow_to(&mut self, sections: Range<i32>) {
        let had = self.section_range();
        if sections.start < had.start || had.end < sections.end {
            let mut taller = Self::new(had.start.min(sections.start)..had.end.max(sections.end));
            let below = (had.start - taller.bottom) as usize;
            taller.sections.splice(below..below + had.len(), std::mem::take(&mut self.sections));
            (self.bottom, self.sections) = (taller.bottom, taller.sections);
        }
    }

    /// The heights of its cells.
    pub fn height_range(&self) -> Range<i32> {
        let sections = self.section_range();
        sections.start * 16..sections.end * 16
    }

    /// From the bottom up, each with its height in sections.
    pub fn sections(&self) -> impl DoubleEndedIterator<Item = (i32, &Section)> + ExactSizeIterator {
        self.section_range().zip(&self.sections)
    }

    pub fn section(&self, y: i32) -> Option<&Section> {
        self.sections.get(y.wrapping_sub(self.bottom) as usize)
    }

    pub fn section_mut(&mut self, y: i32) -> Option<&mut Section> {
        self.sections.get_mut(y.wrapping_sub(self.bottom) as usize)
    }

    /// Changes with its blocks and their light, but not when an entity moves or a block entity is written.
    pub fn stamp(&self) -> u64 {
        let mut hasher = Xxh3Default::new();
        for Section { blocks, light } in &self.sections {
            hasher.update(bytemuck::bytes_of(&[blocks.stamp(), light.stamp()]));
        }
        hasher.digest()
    }

    /// True only if one is a clone of the other, and no block, light or block entity of either was written since.
    pub fn has_same_blocks(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.block_entities, &other.block_entities) && self.stamp() == other.stamp()
    }

    /// Above and below the chunk, a cell is air.
    pub fn block(&self, pos: BlockPos) -> StateId {
        self.section(pos.y >> 4).map_or(StateId::AIR, |section| section.blocks.get(cell_index(pos)))
    }

    /// Returns what the cell held, or `None`, having written nothing, above and below the chunk.
    pub fn set_block(&mut self, pos: BlockPos, state: StateId) -> Option<StateId> {
        Some(self.section_mut(pos.y >> 4)?.blocks.set(cell_index(pos), state))
    }

    /// Above and below the chunk is open sky, if it has one.
    pub fn light(&self, pos: BlockPos) -> Light {
        match self.section(pos.y >> 4) {
            Some(section) => section.light.get(cell_index(pos)),
            None if self.has_sky => Light::OPEN_SKY,
            None => Light::DARK,
        }
    }

    pub fn biome(&self, pos: BlockPos) -> Biome {
        self.biomes.at(pos)
    }

    /// The height of the highest cell at `x`, `z` whose block is `wanted`. Sections of air are passed over.
    pub fn highest(&self, x: i32, z: i32, wanted: impl Fn(StateId) -> bool) -> Option<i32> {
        self.sections()
            .rev()
            .filter(|(_, section)| section.blocks.uniform() != Some(StateId::AIR))
            .flat_map(|(y, _)| (y * 16..y * 16 + 16).rev())
            .find(|&y| wanted(self.block(BlockPos::new(x, y, z))))
    }

    pub fn block_entity(&self, pos: BlockPos) -> Option<&Arc<BlockEntity>> {
        self.block_entities.get(&entity_key(pos))
    }

    /// Sets or removes a block entity, and returns the one that was there.
    pub fn set_block_entity(&mut self, pos: BlockPos, data: Option<Arc<BlockEntity>>) -> Option<Arc<BlockEntity>> {
        match data {
            Some(data) => Arc::make_mut(&mut self.block_entities).insert(entity_key(pos), data),
            None if self.block_entity(pos).is_none() => None,
            None => Arc::make_mut(&mut self.block_entities).remove(&entity_key(pos)),
        }
    }

    /// Reads the game's NBT as the block entity of the block that the cell holds.
    pub fn read_block_entity(&mut self, pos: BlockPos, tags: Compound, registry: &Registry) {
        self.set_block_entity(pos, Some(Arc::new(BlockEntity::from_nbt(tags, &registry[self.block(pos)]))));
    }

    /// The block entity of a cell that holds `state`, to be changed. A blank one is made if it has none.
    pub fn block_entity_mut(&mut self, pos: BlockPos, state: &BlockState) -> &mut BlockEntity {
        let held = Arc::make_mut(&mut self.block_entities).entry(entity_key(pos));
        let entity = Arc::make_mut(held.or_insert_with(|| Arc::new(BlockEntity::blank(state))));
        if !entity.suits(state) {
            *entity = BlockEntity::from_nbt(entity.to_nbt(), state);
        }
        entity
    }

    /// In order of y, z and x, with the positions that they have when the chunk stands at `chunk`.
    pub fn block_entities(&self, chunk: ChunkPos) -> impl Iterator<Item = (BlockPos, &Arc<BlockEntity>)> {
        self.block_entities.iter().map(move |(&(y, z, x), data)| (chunk.origin() + BlockPos::new(x, y, z), data))
    }
}

fn entity_key(pos: BlockPos) -> (i32, i32, i32) {
    (pos.y, pos.z & 15, pos.x & 15)
}
