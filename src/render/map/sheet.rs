//! Lays tiles out on the square cells of one map.

use glam::{IVec2, UVec2};
use itertools::iproduct;

use crate::world::summary::{ChunkFacts, ChunkStatus, Column, TILE_SIDE, Tile, TileKey};

/// From this level on, a cell is wider than a chunk, and could hide a lone one.
const SPARSE_LEVEL: u8 = 4;

/// Squares of ground, each `scale` blocks wide, from the north-west block `origin`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    pub origin: IVec2,
    pub scale: i32,
    pub size: UVec2,
}

impl Grid {
    /// The cells that cover the blocks from `min` to `max`, both included.
    pub fn covering(min: IVec2, max: IVec2, scale: i32) -> Self {
        Self { origin: min, scale, size: ((max - min) / scale + 1).as_uvec2() }
    }

    /// The coarsest tiles that have a column for each cell.
    pub fn level(self) -> u8 {
        (self.scale.ilog2() as u8).min(TileKey::MAX_LEVEL)
    }

    /// The south-east block.
    pub fn last(self) -> IVec2 {
        self.origin + self.size.as_ivec2() * self.scale - 1
    }

    /// The block in the middle of a cell, which stands for it.
    pub fn sample(self, cell: IVec2) -> IVec2 {
        self.origin + cell * self.scale + self.scale / 2
    }

    /// The cell that holds a block. It may lie outside the grid.
    pub fn cell_of(self, block: IVec2) -> IVec2 {
        (block - self.origin).div_euclid(IVec2::splat(self.scale))
    }

    /// With one more row to the north and column to the west, which the first ones are shaded by.
    pub(super) fn with_margin(self) -> Self {
        Self { origin: self.origin - self.scale, size: self.size + 1, ..self }
    }

    /// The cells whose samples lie in a tile, as the first and one past the last.
    pub(super) fn cells_in(self, key: TileKey) -> (IVec2, IVec2) {
        let first_from =
            |block: IVec2| (self.cell_of(block - self.scale / 2 - 1) + 1).clamp(IVec2::ZERO, self.size.as_ivec2());
        (first_from(key.origin()), first_from(key.last() + 1))
    }

    /// The part of the grid whose samples lie in a tile.
    pub(super) fn part_in(self, key: TileKey) -> Self {
        let (first, end) = self.cells_in(key);
        Self { origin: self.origin + first * self.scale, size: (end - first).as_uvec2(), ..self }
    }
}

/// All that the map knows of one place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Spot {
    pub block: IVec2,
    pub column: Column,
    pub facts: ChunkFacts,
    /// Its chunk's number, for an overlay that has [`ChunkValues`](super::ChunkValues).
    pub value: u32,
}

impl Spot {
    #[inline]
    pub fn of(tile: &Tile, block: IVec2) -> Self {
        Self { block, column: tile.column_at(block), facts: tile.facts_at(block), value: 0 }
    }

    pub fn is_damaged(&self) -> bool {
        self.facts.status == ChunkStatus::Damaged
    }

    fn shows(&self) -> bool {
        self.column.exists() || self.is_damaged()
    }
}

/// A value for each cell of a grid that shows anything, row by row.
pub struct Sheet<T> {
    pub grid: Grid,
    cells: Vec<Option<T>>,
}

impl<T: Clone> Sheet<T> {
    pub fn new(grid: Grid) -> Self {
        Self { grid, cells: vec![None; grid.size.element_product() as usize] }
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.cells.iter_mut().flatten()
    }

    pub fn row(&self, z: u32) -> &[Option<T>] {
        &self.cells[(z * self.grid.size.x) as usize..][..self.grid.size.x as usize]
    }

    /// Fills the cells in `area` from a tile that covers it.
    pub fn lay(&mut self, tile: &Tile, area: TileKey, mut value: impl FnMut(Spot) -> T) {
        let grid = self.grid;
        let (first, end) = grid.cells_in(area);
        let index = |cell: IVec2| (cell.y * grid.size.x as i32 + cell.x) as usize;
        for start in (first.y..end.y).map(|z| first.with_y(z)) {
            let (west, row) = (grid.sample(start), &mut self.cells[index(start)..index(start.with_x(end.x))]);
            for (step, cell) in (0..).zip(row) {
                let spot = Spot::of(tile, west.with_x(west.x + step * grid.scale));
                if spot.shows() {
                    *cell = Some(value(spot));
                }
            }
        }
        // Columns that no sample hit still show in an empty cell, so that a far island is never lost.
        if tile.key() == area && area.level >= SPARSE_LEVEL && first.cmplt(end).all() {
            let spots =
                iproduct!(0..TILE_SIDE, 0..TILE_SIDE).map(|(z, x)| Spot::of(tile, area.sample(IVec2::new(x, z))));
            for spot in spots.filter(Spot::shows) {
                if (spot.block.clamp(grid.origin, grid.last()) - spot.block).abs().max_element() <= area.step() / 2 {
                    self.cells[index(grid.cell_of(spot.block).clamp(first, end - 1))]
                        .get_or_insert_with(|| value(spot));
                }
            }
        }
    }
}
