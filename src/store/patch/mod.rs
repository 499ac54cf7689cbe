//! How one chunk differs from what its generator or source world gives.

mod records;
mod version_1;

use std::sync::Arc;

use fastnbt::IntArray;
use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use self::records::{Limits, Record, Writer};
use super::file::StoredPatch;
use crate::block::{NamedState, Registry, StateId};
use crate::entity::Entities;
use crate::geom::{BlockPos, ChunkPos};
use crate::world::{BlockEntity, CELL_COUNT, Chunk, Compound, cell_offset};

/// An id that no registry hands out.
const NO_STATE: StateId = StateId(u16::MAX);
/// No world reaches above or below this cell number, not even the void round the tallest structure.
const MAX_CELL: i32 = 8192 << 8;

/// A chunk's edits, packed as the world file holds them. It names blocks, so it outlives any registry.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Patch(Packed);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Packed {
    Held(Arc<[u8]>),
    /// It is read from the file each time that it is needed.
    Stored(Arc<StoredPatch>),
    /// No file could give it back, for this reason. It serves in memory, and saving it is refused.
    OverLimit(Arc<(Vec<u8>, String)>),
}

#[derive(Serialize, Deserialize)]
struct Blocks {
    palette: Vec<NamedState>,
    /// Threes of first cell, length and palette index. A cell's number is `y * 256 + z * 16 + x`.
    runs: IntArray,
}

fn cell_number(pos: BlockPos) -> i32 {
    pos.y << 8 | (pos.z & 15) << 4 | pos.x & 15
}

fn cell_position(number: i32) -> BlockPos {
    cell_offset(number as usize % CELL_COUNT).with_y(number >> 8)
}

impl Patch {
    pub(super) fn held(bytes: &[u8]) -> Self {
        Self(Packed::Held(bytes.into()))
    }

    pub(super) fn stored(stored: StoredPatch) -> Self {
        Self(Packed::Stored(Arc::new(stored)))
    }

    /// What to write to a file. An error says why it could not be read back from one.
    pub(super) fn bytes(&self) -> Result<Arc<[u8]>, String> {
        match &self.0 {
            Packed::Held(bytes) => Ok(Arc::clone(bytes)),
            Packed::Stored(stored) => stored.read().map(Arc::from),
            Packed::OverLimit(over) => Err(over.1.clone()),
        }
    }

    /// What turns `source` into `edited`, or `None` if they are alike. Light does not count.
    pub fn between(source: &Chunk, edited: &Chunk, registry: &Registry) -> Option<Self> {
        Self::within(Limits::FILE, source, edited, registry)
    }

    fn within(limits: Limits, source: &Chunk, edited: &Chunk, registry: &Registry) -> Option<Self> {
        let (states, runs) = changed_cells(source, edited);
        let (block_entities, has_entities) =
            (changed_block_entities(source, edited), source.entities != edited.entities);
        if runs.is_empty() && block_entities.is_empty() && !has_entities {
            return None;
        }
        let mut writer = Writer::new(limits);
        if runs.iter().any(|&[first, length, _]| first < -MAX_CELL || first + length > MAX_CELL) {
            writer.refuse("it has blocks over 8192 cells above or below 0");
        }
        let palette = states.into_iter().map(|state| NamedState::of(&registry[state])).collect();
        writer.write(&Record::Blocks(Blocks { palette, runs: IntArray::new(runs.into_flattened()) }));
        for (entity, cells) in block_entities {
            writer.write(&Record::BlockEntity { cells, tags: entity.map(|entity| records::storable(entity.to_nbt())) });
        }
        if has_entities {
            writer.write(&Record::NoEntities);
            for tags in edited.entities.to_saved(registry) {
                writer.write(&Record::Entity(records::storable(tags)));
            }
        }
        Some(Self(match writer.finish() {
            (bytes, None) => Packed::Held(bytes.into()),
            (bytes, Some(fault)) => Packed::OverLimit(Arc::new((bytes, fault))),
        }))
    }

    /// `source` with the edits laid over it. An error says how the patch is damaged.
    ///
    /// Where a changed or missing source happens to agree with an edit, it is made to differ, so that
    /// [`between`](Self::between) still finds that edit.
    pub fn apply(&self, source: &mut Chunk, registry: &Registry) -> Result<Chunk, String> {
        let (mut chunk, mut entities) = (source.clone(), None);
        let mut lay = |record| {
            match record {
                Record::Blocks(blocks) => lay_blocks(&blocks, &mut chunk, source, registry)?,
                Record::BlockEntity { cells, tags } => {
                    lay_block_entity(&cells, tags.as_ref(), &mut chunk, source, registry);
                }
                Record::NoEntities => entities = Some(Vec::new()),
                Record::Entity(tags) => entities.get_or_insert_default().push(tags),
            }
            Ok(())
        };
        if let Packed::OverLimit(over) = &self.0 {
            records::read(&over.0, None, &mut lay)?;
        } else {
            let bytes = self.bytes()?;
            if bytes.starts_with(&records::SIGNATURE) {
                records::read(&bytes, Some(Limits::FILE), &mut lay)?;
            } else {
                version_1::read(&bytes)?.into_iter().try_for_each(lay)?;
            }
        }
        if let Some(saved) = entities {
            chunk.entities = Entities::from_saved(saved, registry);
            if chunk.entities == source.entities {
                source.entities.damage = Some("they were replaced".into());
            }
        }
        Ok(chunk)
    }
}

fn lay_blocks(blocks: &Blocks, chunk: &mut Chunk, source: &mut Chunk, registry: &Registry) -> Result<(), String> {
    let states = blocks.palette.iter().map(|state| state.intern(registry)).collect_vec();
    let mut reached = i32::MIN;
    for &[first, length, index] in blocks.runs.as_chunks().0 {
        let state = *states.get(index as usize).ok_or("a run names no block of its palette")?;
        let end = first.saturating_add(length);
        if first < reached || end <= first || first < -MAX_CELL || end > MAX_CELL {
            return Err("its runs of cells overlap or leave the world".into());
        }
        reached = end;
        // The source may have been replaced by a lower one since the edit.
        for chunk in [&mut *chunk, &mut *source] {
            chunk.grow_to(first >> 12..((end - 1) >> 12) + 1);
        }
        for pos in (first..end).map(cell_position) {
            if chunk.set_block(pos, state) == Some(state) {
                source.set_block(pos, NO_STATE);
            }
        }
    }
    Ok(())
}

/// The cells of one `fill` share their block entity again.
fn lay_block_entity(
    cells: &[i32],
    tags: Option<&Compound>,
    chunk: &mut Chunk,
    source: &mut Chunk,
    registry: &Registry,
) {
    let mut by_block = IndexMap::<_, _, FxBuildHasher>::default();
    for pos in cells.iter().copied().map(cell_position) {
        let state = &registry[chunk.block(pos)];
        let read = || tags.map(|tags| Arc::new(BlockEntity::from_nbt(tags.clone(), state)));
        let entity = by_block.entry(state.block.default_state).or_insert_with(read);
        if chunk.set_block_entity(pos, entity.clone()) == *entity {
            source.set_block_entity(pos, entity.is_none().then(Arc::default));
        }
    }
}

/// The cells in which `after` holds another state than `before`, from the bottom up, by position within the chunk.
pub fn differences<'a>(before: &'a Chunk, after: &'a Chunk) -> impl Iterator<Item = (BlockPos, StateId)> + 'a {
    after.sections().flat_map(|(y, section)| {
        let old = before.section(y).map(|section| &section.blocks);
        let cells = if old == Some(&section.blocks) { 0 } else { CELL_COUNT };
        (0..cells).filter_map(move |index| {
            let state = section.blocks.get(index);
            (state != old.map_or(StateId::AIR, |old| old.get(index)))
                .then(|| (cell_offset(index) + BlockPos::Y * y * 16, state))
        })
    })
}

fn changed_cells(source: &Chunk, edited: &Chunk) -> (IndexSet<StateId, FxBuildHasher>, Vec<[i32; 3]>) {
    let mut states = IndexSet::default();
    let mut runs: Vec<[i32; 3]> = Vec::new();
    for (pos, state) in differences(source, edited) {
        let cell = cell_number(pos);
        match runs.last_mut() {
            Some([first, length, index]) if *first + *length == cell && states[*index as usize] == state => {
                *length += 1;
            }
            _ => runs.push([cell, 1, states.insert_full(state).0 as i32]),
        }
    }
    (states, runs)
}

/// Each block entity that is new, or `None` for those that are gone, with the cells that share it.
fn changed_block_entities<'a>(source: &Chunk, edited: &'a Chunk) -> Vec<(Option<&'a BlockEntity>, Vec<i32>)> {
    let places = |chunk| Chunk::block_entities(chunk, ChunkPos::default()).map(|(pos, _)| cell_number(pos));
    let mut shared = IndexMap::<_, (_, Vec<_>), FxBuildHasher>::default();
    for cell in places(source).merge(places(edited)).dedup() {
        let (old, new) = (source.block_entity(cell_position(cell)), edited.block_entity(cell_position(cell)));
        if old.map(Arc::as_ptr) != new.map(Arc::as_ptr) && old != new {
            shared.entry(new.map(Arc::as_ptr)).or_insert((new.map(|new| &**new), Vec::new())).1.push(cell);
        }
    }
    shared.into_values().collect()
}

#[cfg(test)]
impl Patch {
    pub(super) fn limited_to(bytes: u64, source: &Chunk, edited: &Chunk, registry: &Registry) -> Option<Self> {
        Self::within(Limits { bytes }, source, edited, registry)
    }
}
