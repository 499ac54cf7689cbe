//! The tops of columns, which is all that the map and far terrain need.

/// A square of columns, each `2^level` blocks wide.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TileKey {
    pub level: u8,
    pub x: i32,
    pub z: i32,
}

#[derive(Clone, Debug)]
pub struct Tile;
