//! Squares of columns, at every level of detail.

use glam::IVec2;

use super::{ChunkFacts, ChunkStatus, ChunkSummary, Column, RegionPos};
use crate::geom::ChunkPos;

/// How many columns a tile has along each side.
pub const TILE_SIDE: i32 = 64;

/// The level at which a column is as wide as a chunk.
const CHUNK_LEVEL: u8 = 4;

/// A square of columns, each `2^level` blocks wide. Places on the ground are x and z, in an `IVec2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TileKey {
    pub level: u8,
    pub x: i32,
    pub z: i32,
}

impl TileKey {
    /// At this level, four tiles cover the largest world.
    pub const MAX_LEVEL: u8 = 19;

    pub const fn containing(level: u8, block: IVec2) -> Self {
        Self { level, x: block.x >> (6 + level), z: block.y >> (6 + level) }
    }

    /// The tiles that cover the blocks from `min` to `max`, both included, row by row.
    pub fn covering(level: u8, min: IVec2, max: IVec2) -> impl Iterator<Item = Self> + Clone {
        let (first, last) = (Self::containing(level, min), Self::containing(level, max));
        (first.z..=last.z).flat_map(move |z| (first.x..=last.x).map(move |x| Self { level, x, z }))
    }

    /// How wide a column is, in blocks.
    pub const fn step(self) -> i32 {
        1 << self.level
    }

    /// How wide the tile is, in blocks.
    pub const fn span(self) -> i32 {
        TILE_SIDE << self.level
    }

    /// The north-west block.
    pub const fn origin(self) -> IVec2 {
        IVec2::new(self.x * self.span(), self.z * self.span())
    }

    /// The south-east block.
    pub fn last(self) -> IVec2 {
        self.origin() + (self.span() - 1)
    }

    /// The block in the middle of a column, which stands for all of it.
    pub fn sample(self, column: IVec2) -> IVec2 {
        self.origin() + column * self.step() + self.step() / 2
    }

    /// The tile of the next coarser level that holds this one.
    pub const fn parent(self) -> Self {
        Self { level: self.level + 1, x: self.x >> 1, z: self.z >> 1 }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tile {
    key: TileKey,
    /// Empty until one exists, so that the void costs nothing.
    columns: Vec<Column>,
    /// One for each chunk, or for each column where those are wider. Empty in a generated world.
    facts: Vec<ChunkFacts>,
}

impl Tile {
    pub fn empty(key: TileKey) -> Self {
        Self { key, columns: Vec::new(), facts: Vec::new() }
    }

    /// Asks `column_at` for the column of each [sampled](TileKey::sample) block, row by row.
    pub fn from_fn(key: TileKey, mut column_at: impl FnMut(IVec2) -> Column) -> Self {
        let places = (0..TILE_SIDE * TILE_SIDE).map(|index| IVec2::new(index % TILE_SIDE, index / TILE_SIDE));
        Self { key, columns: places.map(|place| column_at(key.sample(place))).collect(), facts: Vec::new() }
    }

    pub fn key(&self) -> TileKey {
        self.key
    }

    /// Whether it holds no column at all.
    pub fn is_empty(&self) -> bool {
        self.columns.is_empty()
    }

    /// Whether it holds neither a column nor a damaged chunk.
    pub fn is_blank(&self) -> bool {
        self.is_empty() && self.facts.iter().all(|facts| facts.status != ChunkStatus::Damaged)
    }

    /// The column `x` east and `z` south of the tile's corner, each from 0 to 63.
    #[inline]
    pub fn column(&self, x: i32, z: i32) -> Column {
        self.columns.get((z * TILE_SIDE + x) as usize).copied().unwrap_or_default()
    }

    /// The column that covers a block of the world, which must lie in the tile.
    #[inline]
    pub fn column_at(&self, block: IVec2) -> Column {
        let place = (block >> self.key.level) & (TILE_SIDE - 1);
        self.column(place.x, place.y)
    }

    /// The facts of the chunk that holds a block of the world, which must lie in the tile.
    #[inline]
    pub fn facts_at(&self, block: IVec2) -> ChunkFacts {
        self.facts.get(self.facts_index(block)).copied().unwrap_or_default()
    }

    /// The memory that it takes, in bytes.
    pub fn weight(&self) -> usize {
        size_of::<Self>() + size_of_val(&self.columns[..]) + size_of_val(&self.facts[..])
    }

    /// Takes in a chunk that lies in the tile. Where a column is wider than a chunk, any one of its chunks stands for
    /// it, so that a lone island shows at every zoom.
    pub fn set_chunk(&mut self, pos: ChunkPos, summary: &ChunkSummary) {
        self.set_facts(pos, summary.facts);
        if let Some(columns) = &summary.columns {
            self.set_columns(pos, columns);
        }
    }

    /// Takes the columns that it needs from a chunk that lies in the tile.
    pub fn set_columns(&mut self, pos: ChunkPos, columns: &[Column; 256]) {
        self.columns.resize((TILE_SIDE * TILE_SIDE) as usize, Column::default());
        let corner = ((IVec2::new(pos.x, pos.z) << 4u8 >> self.key.level) & (TILE_SIDE - 1)).as_usizevec2();
        let step = 1 << self.key.level.min(CHUNK_LEVEL);
        for z in 0..16 / step {
            let row = &mut self.columns[(corner.y + z) * TILE_SIDE as usize + corner.x..][..16 / step];
            let source = &columns[16 * (z * step + step / 2)..][..16];
            if step == 1 {
                row.copy_from_slice(source);
                continue;
            }
            for (slot, &column) in row.iter_mut().zip(source.iter().skip(step / 2).step_by(step)) {
                if column.exists() || self.key.level <= CHUNK_LEVEL {
                    *slot = column;
                }
            }
        }
    }

    fn set_facts(&mut self, pos: ChunkPos, facts: ChunkFacts) {
        self.facts.resize(self.facts_side().pow(2) as usize, ChunkFacts::default());
        let index = self.facts_index(IVec2::new(pos.x, pos.z) * 16);
        let slot = &mut self.facts[index];
        *slot = match slot.status {
            ChunkStatus::Absent => facts,
            status => ChunkFacts {
                status: status.max(facts.status),
                inhabited: slot.inhabited.max(facts.inhabited),
                saved: slot.saved.max(facts.saved),
            },
        };
    }

    /// Forgets a region of a tile that spans several, unless its columns also stand for other regions.
    pub fn clear_region(&mut self, region: RegionPos) {
        let across = (512 >> self.key.level) as usize;
        let corner = (region << 9u8 >> self.key.level & (TILE_SIDE - 1)).as_usizevec2();
        for start in (corner.y..corner.y + across).map(|z| z * TILE_SIDE as usize + corner.x) {
            self.columns.get_mut(start..start + across).unwrap_or_default().fill(Column::default());
            self.facts.get_mut(start..start + across).unwrap_or_default().fill(ChunkFacts::default());
        }
    }

    fn facts_side(&self) -> i32 {
        4 << self.key.level.min(CHUNK_LEVEL)
    }

    #[inline]
    fn facts_index(&self, block: IVec2) -> usize {
        let place = (block >> self.key.level.max(CHUNK_LEVEL)) & (self.facts_side() - 1);
        (place.y * self.facts_side() + place.x) as usize
    }
}
