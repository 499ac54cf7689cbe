//! One value for each cell of a section.

use std::borrow::Cow;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::IVec3;
use itertools::{Either, Itertools};

use crate::geom::BlockPos;

pub const CELL_COUNT: usize = 16 * 16 * 16;

/// Where its section keeps `pos`: x changes fastest, then z, then y, as in Anvil files.
#[inline]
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
    Runs(Arc<Runs<T>>),
}

/// A section that is nearly all one value, such as sky with a block or its shadow in it.
#[derive(Debug)]
struct Runs<T> {
    /// The index after each run's last cell.
    ends: Box<[u16]>,
    values: Box<[T]>,
}

impl<T: Copy> Runs<T> {
    /// With more, a read would cost too much beside an array's.
    const MOST: usize = 96;

    #[inline(never)]
    fn get(&self, index: usize) -> T {
        self.values[self.ends.partition_point(|end| usize::from(*end) <= index)]
    }

    fn iter(&self) -> impl Iterator<Item = (T, usize)> {
        let lengths = [&0].into_iter().chain(&self.ends).tuple_windows().map(|(start, end)| usize::from(end - start));
        self.values.iter().copied().zip(lengths)
    }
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

    /// The same, and keeps only the runs if there are few. Reading is then slower, until the first write.
    pub fn compact(values: &[T; CELL_COUNT]) -> Self {
        let runs = values.chunk_by(|one, other| one == other).take(Runs::<T>::MOST + 1).collect_vec();
        if !(2..=Runs::<T>::MOST).contains(&runs.len()) {
            return Self::from_array(values);
        }
        let ends = runs.iter().scan(0, |end, run| {
            *end += run.len() as u16;
            Some(*end)
        });
        let runs = Runs { ends: ends.collect(), values: runs.iter().map(|run| run[0]).collect() };
        Self { values: Values::Runs(Arc::new(runs)), stamp: fresh_stamp() }
    }

    /// Writes a cell, and stays [compact](Self::compact) for as long as it can.
    pub fn set_compactly(&mut self, index: usize, value: T) {
        if matches!(self.values, Values::Dense(_)) {
            self.set(index, value);
        } else {
            let mut values = self.to_array();
            values[index] = value;
            *self = Self::compact(&values);
        }
    }

    pub fn to_array(&self) -> [T; CELL_COUNT] {
        match &self.values {
            Values::Uniform(value) => [*value; CELL_COUNT],
            Values::Dense(values) => **values,
            Values::Runs(runs) => {
                let (mut values, mut start) = ([runs.values[0]; CELL_COUNT], 0);
                for (value, length) in runs.iter() {
                    values[start..start + length].fill(value);
                    start += length;
                }
                values
            }
        }
    }

    /// Fills `row` from the cells that begin at the index `start`.
    pub fn copy_row<U: Copy>(&self, start: usize, row: &mut [U], convert: impl Fn(T) -> U) {
        match &self.values {
            Values::Uniform(value) => row.fill(convert(*value)),
            Values::Dense(values) => row.iter_mut().zip(&values[start..]).for_each(|(to, from)| *to = convert(*from)),
            Values::Runs(runs) => {
                let mut run = runs.ends.partition_point(|end| usize::from(*end) <= start);
                for (index, to) in (start..).zip(row) {
                    run += usize::from(usize::from(runs.ends[run]) == index);
                    *to = convert(runs.values[run]);
                }
            }
        }
    }

    /// The memory that the values take beside this struct.
    pub fn bytes(&self) -> usize {
        match &self.values {
            Values::Uniform(_) => 0,
            Values::Dense(values) => size_of_val(&**values),
            Values::Runs(runs) => size_of_val(&*runs.ends) + size_of_val(&*runs.values),
        }
    }

    /// Equal stamps mean equal contents, so what is derived from cells can be kept by stamp. Never 0.
    pub fn stamp(&self) -> u64 {
        self.stamp
    }

    pub fn get(&self, index: usize) -> T {
        match &self.values {
            Values::Uniform(value) => *value,
            Values::Dense(values) => values[index],
            Values::Runs(runs) => runs.get(index),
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
            Values::Dense(_) | Values::Runs(_) => None,
        }
    }

    /// The values, unless they are [uniform](Self::uniform).
    pub fn dense(&self) -> Option<Cow<'_, [T; CELL_COUNT]>> {
        match &self.values {
            Values::Uniform(_) => None,
            Values::Dense(values) => Some(Cow::Borrowed(values)),
            Values::Runs(_) => Some(Cow::Owned(self.to_array())),
        }
    }

    /// All the values as one array, which is the cells' own if they are stored so.
    pub fn shared_array(&self) -> Arc<[T; CELL_COUNT]> {
        match &self.values {
            Values::Dense(values) => Arc::clone(values),
            Values::Uniform(_) | Values::Runs(_) => Arc::new(self.to_array()),
        }
    }

    /// For many writes at once.
    pub fn dense_mut(&mut self) -> &mut [T; CELL_COUNT] {
        self.stamp = fresh_stamp();
        if !matches!(self.values, Values::Dense(_)) {
            self.expand();
        }
        match &mut self.values {
            Values::Dense(values) => Arc::make_mut(values),
            Values::Uniform(_) | Values::Runs(_) => unreachable!("just made dense"),
        }
    }

    #[cold]
    fn expand(&mut self) {
        self.values = Values::Dense(Arc::new(self.to_array()));
    }

    /// Each run of cells that share a value, in order, with its length.
    pub fn runs(&self) -> impl Iterator<Item = (T, usize)> {
        if let Values::Runs(runs) = &self.values {
            return Either::Left(runs.iter());
        }
        let repeats = CELL_COUNT / self.values().len();
        Either::Right(self.values().chunk_by(|one, other| one == other).map(move |run| (run[0], run.len() * repeats)))
    }

    /// Every value that occurs, most of them many times.
    pub fn values(&self) -> &[T] {
        match &self.values {
            Values::Uniform(value) => std::slice::from_ref(value),
            Values::Dense(values) => &values[..],
            Values::Runs(runs) => &runs.values,
        }
    }
}

impl<T: Copy + PartialEq> PartialEq for Cells<T> {
    fn eq(&self, other: &Self) -> bool {
        self.stamp == other.stamp
            || match (self.uniform(), other.uniform()) {
                (Some(value), _) => other.values().iter().all(|found| *found == value),
                (_, Some(value)) => self.values().iter().all(|found| *found == value),
                (None, None) => self.dense() == other.dense(),
            }
    }
}
