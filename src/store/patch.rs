//! How one chunk differs from what its generator or source world gives.

use std::sync::Arc;

use fastnbt::{IntArray, Value};
use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use crate::block::{NamedState, Registry, StateId};
use crate::geom::{BlockPos, ChunkPos};
use crate::nbt;
use crate::world::{CELL_COUNT, Chunk, Compound, cell_offset};

/// The most that a patch may unpack to. Every cell of the tallest chunk, each on its own, takes 12 MiB.
const MAX_UNPACKED: usize = 256 << 20;

/// An id that no registry hands out.
const NO_STATE: StateId = StateId(u16::MAX);

/// How the keys begin by which fastnbt marks its arrays. It can write no other key that does.
pub const RESERVED_KEYS: &str = "__fastnbt_";

/// A chunk's edits, packed as the world file holds them. It names blocks, so it outlives any registry.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Patch(pub(super) Arc<[u8]>);

#[derive(Serialize, Deserialize)]
struct Unpacked {
    palette: Vec<NamedState>,
    /// Threes of first cell, length and palette index. A cell's number is `y * 256 + z * 16 + x`.
    runs: IntArray,
    entities: Vec<EntityChange>,
}

#[derive(Serialize, Deserialize)]
struct EntityChange {
    cell: i32,
    /// Absent where the source's block entity was removed.
    data: Option<Arc<Compound>>,
}

fn cell_number(pos: BlockPos) -> i32 {
    pos.y << 8 | (pos.z & 15) << 4 | pos.x & 15
}

fn cell_position(number: i32) -> BlockPos {
    cell_offset(number as usize % CELL_COUNT).with_y(number >> 8)
}

impl Patch {
    /// What turns `source` into `edited`, or `None` if they are alike. Light does not count.
    pub fn between(source: &Chunk, edited: &Chunk, registry: &Registry) -> Option<Self> {
        let (states, runs) = changed_cells(source, edited);
        let entities = changed_entities(source, edited);
        if runs.is_empty() && entities.is_empty() {
            return None;
        }
        let palette = states.into_iter().map(|state| NamedState::of(&registry[state])).collect();
        let unpacked = Unpacked { palette, runs: IntArray::new(runs.into_flattened()), entities };
        let bytes = fastnbt::to_bytes(&unpacked).expect("what NBT cannot hold was left out");
        Some(Self(lz4_flex::compress_prepend_size(&bytes).into()))
    }

    /// `source` with the edits laid over it. An error says how the patch is damaged.
    ///
    /// Where a changed or missing source happens to agree with an edit, it is made to differ, so that
    /// [`between`](Self::between) still finds that edit.
    pub fn apply(&self, source: &mut Chunk, registry: &Registry) -> Result<Chunk, String> {
        let Unpacked { palette, runs, entities } = self.unpack()?;
        let states = palette.iter().map(|state| state.intern(registry)).collect_vec();
        let (mut chunk, mut reached) = (source.clone(), i32::MIN);
        for &[first, length, index] in runs.as_chunks().0 {
            let state = *states.get(index as usize).ok_or("a run names no block of its palette")?;
            let end = first.saturating_add(length);
            if first < reached || end <= first || first < -MAX_CELL || end > MAX_CELL {
                return Err("its runs of cells overlap or leave the world".into());
            }
            reached = end;
            for chunk in [&mut chunk, &mut *source] {
                make_room(chunk, first >> 12..((end - 1) >> 12) + 1);
            }
            for pos in (first..end).map(cell_position) {
                if chunk.set_block(pos, state) == Some(state) {
                    source.set_block(pos, NO_STATE);
                }
            }
        }
        // The cells of one `fill` share their data again.
        let mut data = None;
        for change in entities {
            let pos = cell_position(change.cell);
            if change.data != data {
                data = change.data;
            }
            if chunk.set_block_entity(pos, data.clone()) == data {
                source.set_block_entity(pos, data.is_none().then(Arc::default));
            }
        }
        Ok(chunk)
    }

    fn unpack(&self) -> Result<Unpacked, String> {
        let (size, _) = lz4_flex::block::uncompressed_size(&self.0).map_err(|error| error.to_string())?;
        if size > MAX_UNPACKED {
            return Err(format!("it unpacks to more than {} MiB", MAX_UNPACKED >> 20));
        }
        let bytes = lz4_flex::decompress_size_prepended(&self.0).map_err(|error| error.to_string())?;
        // fastnbt recurses without a limit, so the depth is checked first.
        nbt::Index::default().parse(&bytes).map_err(|error| error.to_string())?;
        fastnbt::from_bytes(&bytes).map_err(|error| error.to_string())
    }
}

/// No world reaches above or below this cell number, not even the void round the tallest structure.
const MAX_CELL: i32 = 8192 << 8;

/// Makes the chunk tall enough for `sections`: its source may have been replaced by a lower one since the edit.
fn make_room(chunk: &mut Chunk, sections: std::ops::Range<i32>) {
    let had = chunk.section_range();
    if had.start <= sections.start && sections.end <= had.end {
        return;
    }
    let mut taller = Chunk::new(had.start.min(sections.start)..had.end.max(sections.end));
    for (y, section) in chunk.sections() {
        taller.section_mut(y).expect("the range covers the old one").clone_from(section);
    }
    for (pos, data) in chunk.block_entities(ChunkPos::default()) {
        taller.set_block_entity(pos, Some(Arc::clone(data)));
    }
    taller.biomes = std::mem::take(&mut chunk.biomes);
    taller.pending_ticks = std::mem::take(&mut chunk.pending_ticks);
    (taller.has_sky, taller.is_unfinished) = (chunk.has_sky, chunk.is_unfinished);
    *chunk = taller;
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

fn changed_entities(source: &Chunk, edited: &Chunk) -> Vec<EntityChange> {
    let places = |chunk| Chunk::block_entities(chunk, ChunkPos::default()).map(|(pos, _)| cell_number(pos));
    let change = |cell| {
        let (old, new) = (source.block_entity(cell_position(cell)), edited.block_entity(cell_position(cell)));
        let is_untouched = old.map(Arc::as_ptr) == new.map(Arc::as_ptr);
        (!is_untouched && old != new).then(|| EntityChange { cell, data: new.map(storable) })
    };
    places(source).merge(places(edited)).dedup().filter_map(change).collect()
}

pub fn fits_nbt_string(text: &str) -> bool {
    u16::try_from(cesu8::to_java_cesu8(text).len()).is_ok()
}

/// The data without the fields that NBT cannot hold, which a damaged save can bring. One would spoil the whole patch.
fn storable(data: &Arc<Compound>) -> Arc<Compound> {
    fn field_fits((key, value): (&String, &Value)) -> bool {
        !key.starts_with(RESERVED_KEYS) && fits_nbt_string(key) && fits(value)
    }
    fn fits(value: &Value) -> bool {
        match value {
            Value::String(text) => fits_nbt_string(text),
            Value::List(items) => items.iter().map(std::mem::discriminant).all_equal() && items.iter().all(fits),
            Value::Compound(fields) => fields.iter().all(field_fits),
            _ => true,
        }
    }
    let mut data = Arc::clone(data);
    if !data.iter().all(field_fits) {
        Arc::make_mut(&mut data).retain(|key, value| field_fits((key, value)));
    }
    data
}
