//! Column summaries: what a world looks like from above. The map and far terrain are both drawn from them.

mod surveyor;
mod tile;

use glam::IVec2;

pub use surveyor::{LazyChunk, Surveyor, TopBlocks, TopView};
pub use tile::{TILE_SIDE, Tile, TileKey};

use super::{Biome, Marker};
use crate::block::StateId;
use crate::geom::{BlockBox, ChunkPos};

/// What kind of thing is on top of a column.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::FromRepr)]
#[repr(u8)]
pub enum Cover {
    /// There is no chunk, or no block that shows.
    #[default]
    Nothing,
    Ground,
    Water,
    /// Leaves. Only [`TopBlocks::Natural`] tells them from ground.
    Canopy,
}

/// The top of one column of cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Column {
    pub cover: Cover,
    /// The highest block that shows. A waterlogged block shows as its water.
    pub top: StateId,
    /// The floor under water, the ground under a canopy or a bridge, or else what the side of a cliff here is made of.
    pub under: StateId,
    /// The height of `top`, whose upper face is one higher.
    pub y: i16,
    /// How far below `top` the floor or the ground is, for water, canopies, and a bridge or roof with air under it.
    pub depth: u8,
    /// The block light that falls on it.
    pub light: u8,
    pub biome: Biome,
}

impl Column {
    pub fn exists(self) -> bool {
        self.cover != Cover::Nothing
    }
}

/// Where one cell of a far zoom covers several chunks, the greatest status stands for them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, strum::FromRepr)]
#[repr(u8)]
pub enum ChunkStatus {
    #[default]
    Absent,
    Unfinished,
    Finished,
    Damaged,
}

/// What a save says of a chunk as a whole.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ChunkFacts {
    pub status: ChunkStatus,
    /// How many ticks players have spent near it.
    pub inhabited: u32,
    /// In seconds since 1970, or 0 if unknown.
    pub saved: u32,
}

/// One chunk from above.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ChunkSummary {
    pub facts: ChunkFacts,
    /// Indexed `16z + x`. `None` if the chunk has no terrain to show.
    pub columns: Option<Box<[Column; 256]>>,
    /// The signs that have text.
    pub signs: Vec<Marker>,
    /// What to tell the user of a damaged chunk: its file, its place and the fault.
    pub damage: Option<String>,
    /// Reading it gave a warning, which reading a cached copy would not.
    pub is_doubtful: bool,
}

/// A square of 32 chunks a side, as x and z.
pub type RegionPos = IVec2;

pub const fn region_of(chunk: ChunkPos) -> RegionPos {
    IVec2::new(chunk.x >> 5, chunk.z >> 5)
}

/// The 1,024 chunks that a region has room for, in the order of its file's header.
pub fn slots(region: RegionPos) -> impl Iterator<Item = ChunkPos> {
    (0..1024).map(move |slot| ChunkPos::new(region.x * 32 + slot % 32, region.y * 32 + slot / 32))
}

/// A finite world that is read region by region.
pub trait Archive: Send + Sync {
    /// Every region that may hold chunks, as of now.
    fn regions(&self) -> Vec<RegionPos>;

    /// At least the regions that hold chunks of `area`. It can be much quicker than finding them all.
    fn regions_near(&self, _area: BlockBox) -> Vec<RegionPos> {
        self.regions()
    }

    /// A number that changes whenever the region's content does, and seldom otherwise. Summaries are kept by it.
    fn stamp(&self, region: RegionPos) -> u64;

    /// As many of the regions as can be found at once. Finding them all may mean reading the whole save.
    fn known_regions(&self) -> Vec<RegionPos> {
        self.regions()
    }

    /// A text that changes only when chunks are saved. It misses a file restored with its old size and time.
    fn saved_stamp(&self) -> String {
        self.regions().into_iter().map(|region| self.stamp(region).to_string()).collect()
    }

    /// What tells this world and dimension from others in the cache folder, or `None` if it is not worth caching.
    fn identity(&self) -> Option<String>;

    /// Reads the region afresh, on this thread, and calls `found` for each stored chunk that is `wanted`.
    ///
    /// `wanted` is asked about each chunk that exists just before it would be decoded, so that a far zoom can stop at
    /// a few chunks.
    fn summarize(
        &self,
        region: RegionPos,
        surveyor: &Surveyor,
        wanted: &mut dyn FnMut(ChunkPos) -> bool,
        found: &mut dyn FnMut(ChunkPos, ChunkSummary),
    );
}
