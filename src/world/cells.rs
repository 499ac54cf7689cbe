//! One value for each cell of a section.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::IVec3;

use crate::geom::BlockPos;

pub const CELL_COUNT: usize = 16 * 16 * 16;

/// Where its section keeps `pos`: x changes fastest, then z, then y, as in Anvil files.
pub const fn cell_index(pos: BlockPos) -> usize {
    ((pos.y & 15) << 8 | (pos.z & 15) << 4 | pos.x & 15) as usize
}

/// The position within a section of the cell at `index`.
pub const fn cell_offset(index: usize) -> IVec3 {
    IVec3::new(index as i32 & 15, index as i32 >> 8, index as i32 >> 4 & 15)
}

/// Clones share their memory until one is written.
#[derive(Clone, Debug)]
pub struct Cells<T> {
    values: Values<T>,
    stamp: u64,
}

#[derive(Clone, Debug)]
enum Values<T> {
    Uniform(T),
    Dense(Arc<[T; CELL_COUNT]>),
}

fn fresh_stamp() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

impl<T: Copy + PartialEq> Cells<T> {
    pub fn filled(value: T) -> Self {
        Self { values: Values::Uniform(value), stamp: fresh_stamp() }
    }

    /// Keeps a single value if all are the same.
    pub fn from_array(values: &[T; CELL_COUNT]) -> Self {
        if values.iter().all(|value| *value == values[0]) {
            return Self::filled(values[0]);
        }
        Self { values: Values::Dense(Arc::new(*values)), stamp: fresh_stamp() }
    }

    /// Equal stamps mean equal contents, so what is derived from cells can be kept by stamp. Never 0.
    pub fn stamp(&self) -> u64 {
        self.stamp
    }

    pub fn get(&self, index: usize) -> T {
        match &self.values {
            Values::Uniform(value) => *value,
            Values::Dense(values) => values[index],
        }
    }

    /// Returns what the cell held.
    pub fn set(&mut self, index: usize, value: T) -> T {
        let old = self.get(index);
        if old != value {
            self.dense_mut()[index] = value;
        }
        old
    }

    /// The one value that all cells share, if they are stored as one.
    pub fn uniform(&self) -> Option<T> {
        match self.values {
            Values::Uniform(value) => Some(value),
            Values::Dense(_) => None,
        }
    }

    /// The values, unless they are [uniform](Self::uniform).
    pub fn dense(&self) -> Option<&[T; CELL_COUNT]> {
        match &self.values {
            Values::Uniform(_) => None,
            Values::Dense(values) => Some(values),
        }
    }

    /// For many writes at once.
    pub fn dense_mut(&mut self) -> &mut [T; CELL_COUNT] {
        self.stamp = fresh_stamp();
        if let Values::Uniform(value) = self.values {
            self.values = Values::Dense(Arc::new([value; CELL_COUNT]));
        }
        match &mut self.values {
            Values::Dense(values) => Arc::make_mut(values),
            Values::Uniform(_) => unreachable!("just made dense"),
        }
    }

    /// Each run of cells that share a value, in order, with its length.
    pub fn runs(&self) -> impl Iterator<Item = (T, usize)> {
        let repeats = CELL_COUNT / self.values().len();
        self.values().chunk_by(|one, other| one == other).map(move |run| (run[0], run.len() * repeats))
    }

    /// Every value that occurs, most of them many times.
    pub fn values(&self) -> &[T] {
        match &self.values {
            Values::Uniform(value) => std::slice::from_ref(value),
            Values::Dense(values) => &values[..],
        }
    }
}

impl<T: Copy + PartialEq> PartialEq for Cells<T> {
    fn eq(&self, other: &Self) -> bool {
        self.stamp == other.stamp
            || match (self.uniform(), other.uniform()) {
                (Some(value), _) => other.values().iter().all(|found| *found == value),
                (_, Some(value)) => self.values().iter().all(|found| *found == value),
                (None, None) => self.values() == other.values(),
            }
    }
}
