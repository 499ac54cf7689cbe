//! The places of cells, sections and chunks.

use std::fmt;

use glam::{DVec3, IVec2, IVec3};
use serde::{Deserialize, Serialize};

use super::BlockBox;

/// A cell. It spans from these coordinates to one more on each axis.
pub type BlockPos = IVec3;

/// No coordinate lies further from the origin: the game's 30 million, and room to look past its border.
pub const WORLD_LIMIT: i32 = 1 << 25;

/// The cell that holds `point`.
pub fn cell_of(point: DVec3) -> BlockPos {
    point.floor().as_ivec3()
}

/// Writes a position as commands take it: `3 1 0`.
pub fn spaced(pos: BlockPos) -> impl fmt::Display {
    fmt::from_fn(move |f| write!(f, "{} {} {}", pos.x, pos.y, pos.z))
}

/// A column of 16 by 16 cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ChunkPos {
    pub x: i32,
    pub z: i32,
}

impl ChunkPos {
    pub const fn new(x: i32, z: i32) -> Self {
        Self { x, z }
    }

    /// The chunk that holds `pos`.
    pub const fn of(pos: BlockPos) -> Self {
        Self::new(pos.x >> 4, pos.z >> 4)
    }

    pub const fn offset(self, dx: i32, dz: i32) -> Self {
        Self::new(self.x + dx, self.z + dz)
    }

    /// The north-west cell at height 0: add a position within the chunk to get one in the world.
    pub const fn origin(self) -> BlockPos {
        BlockPos::new(self.x << 4, 0, self.z << 4)
    }

    pub const fn section(self, y: i32) -> SectionPos {
        SectionPos(IVec3::new(self.x, y, self.z))
    }

    /// In chunks.
    pub fn distance_squared(self, other: Self) -> i64 {
        IVec2::new(self.x - other.x, self.z - other.z).as_i64vec2().length_squared()
    }

    /// Whether it lies in the disc of chunks `radius` round `centre`.
    pub fn is_within(self, radius: i32, centre: Self) -> bool {
        self.distance_squared(centre) <= i64::from(radius * (radius + 1))
    }

    /// Its cells at height 0.
    pub fn footprint(self) -> BlockBox {
        BlockBox::new(self.origin(), (self.origin() + 15).with_y(0))
    }

    /// The square of chunks up to `radius` away, this one included, row by row.
    pub fn square(self, radius: i32) -> impl Iterator<Item = Self> + Clone {
        (-radius..=radius).flat_map(move |dz| (-radius..=radius).map(move |dx| self.offset(dx, dz)))
    }
}

/// A cube of 16 cells a side, counted in sections.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct SectionPos(pub IVec3);

impl SectionPos {
    /// The section that holds `pos`.
    pub fn of(pos: BlockPos) -> Self {
        Self(pos >> 4)
    }

    pub const fn chunk(self) -> ChunkPos {
        ChunkPos::new(self.0.x, self.0.z)
    }

    /// The lowest north-west cell.
    pub fn origin(self) -> BlockPos {
        self.0 << 4
    }

    pub fn offset(self, by: IVec3) -> Self {
        Self(self.0 + by)
    }
}
