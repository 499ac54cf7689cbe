//! The cells that one action writes.

use std::sync::Arc;

use itertools::Itertools;

use crate::block::StateId;
use crate::geom::{BlockBox, BlockPos, ChunkPos};
use crate::world::BlockEntity;

/// A cell, its state and the data beside it.
pub type Cell = (BlockPos, StateId, Option<Arc<BlockEntity>>);

/// Cells in the order in which they were added. One that follows another along x takes two bytes.
#[derive(Clone, Debug, Default)]
pub struct CellList {
    rows: Vec<Row>,
    states: Vec<StateId>,
    /// By index into `states`, in order.
    data: Vec<(usize, Arc<BlockEntity>)>,
}

#[derive(Clone, Copy, Debug)]
struct Row {
    first: BlockPos,
    length: i32,
}

impl Row {
    fn area(self) -> BlockBox {
        BlockBox::new(self.first, self.first + BlockPos::X * (self.length - 1))
    }
}

impl CellList {
    pub fn push(&mut self, (pos, state, data): Cell) {
        match self.rows.last_mut() {
            Some(row) if row.first + BlockPos::X * row.length == pos => row.length += 1,
            _ => self.rows.push(Row { first: pos, length: 1 }),
        }
        self.data.extend(data.map(|data| (self.states.len(), data)));
        self.states.push(state);
    }

    pub fn len(&self) -> usize {
        self.states.len()
    }

    pub fn is_empty(&self) -> bool {
        self.states.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = Cell> + Clone {
        let places = self.rows.iter().flat_map(|row| (0..row.length).map(|x| row.first + BlockPos::X * x));
        let mut data = self.data.iter().peekable();
        places.zip(&self.states).enumerate().map(move |(index, (pos, state))| {
            (pos, *state, data.next_if(|(at, _)| *at == index).map(|(_, data)| Arc::clone(data)))
        })
    }

    pub fn bounds(&self) -> Option<BlockBox> {
        self.rows.iter().map(|row| row.area()).reduce(BlockBox::union)
    }

    /// The chunks that hold any of the cells, in order.
    pub fn chunks(&self) -> Vec<ChunkPos> {
        self.rows.iter().flat_map(|row| row.area().chunks()).dedup().unique().sorted().collect()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.rows[..]) + size_of_val(&self.states[..]) + size_of_val(&self.data[..])
    }
}

impl FromIterator<Cell> for CellList {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        let mut list = Self::default();
        cells.into_iter().for_each(|cell| list.push(cell));
        list
    }
}
