//! Skips the neighbour updates that can do nothing.
//!
//! A piece of dust that changes sends 42 updates, and most reach blocks that read nothing which has changed. A rule that
//! finds its block in step with its inputs says so with [`Context::settle`](super::Context::settle), and is not called
//! again until one of those inputs changes. This changes no result, so a clone starts empty.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Simulation;
use super::rulebook::StateFlags;
use crate::geom::BlockPos;

/// Nothing is noted until this many changes of power have left the layout alone. Among pistons it would not pay.
const WARM_UP: u32 = 64;

/// The blocks that are in step with their inputs, and which blocks read each cell.
#[derive(Debug, Default)]
pub(super) struct Settled {
    /// Grows whenever a cell changes in more than its power.
    layout: u64,
    /// Grows whenever something that comparators read is changed.
    contents: u64,
    power_changes: u32,
    blocks: FxHashMap<BlockPos, Status>,
    readers: FxHashMap<BlockPos, SmallVec<[BlockPos; 4]>>,
}

/// What a settled block depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Reads {
    Power,
    /// It also reads the contents of a block or an entity.
    Contents,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Status {
    Disturbed,
    Settled,
    /// Settled for as long as [`Settled::contents`] has this value.
    SettledWith(u64),
    /// One of its inputs can change without being written.
    Untracked,
}

impl Clone for Settled {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// Clearing takes as long as a table is large, however little it holds.
pub(super) fn empty<K, V>(table: &mut FxHashMap<K, V>) {
    if table.capacity() > 256 + 8 * table.len() { *table = FxHashMap::default() } else { table.clear() }
}

impl Settled {
    #[inline]
    pub fn layout(&self) -> u64 {
        self.layout
    }

    #[inline]
    pub fn layout_changed(&mut self) {
        (self.layout, self.power_changes) = (self.layout + 1, 0);
        if !self.blocks.is_empty() {
            empty(&mut self.blocks);
            empty(&mut self.readers);
        }
    }

    /// The power of a cell has changed, in its state or in its data.
    #[inline]
    pub fn power_changed(&mut self, pos: BlockPos) {
        self.power_changes = self.power_changes.saturating_add(1);
        for reader in self.readers.get(&pos).into_iter().flatten() {
            self.blocks.insert(*reader, Status::Disturbed);
        }
    }
}

impl Simulation {
    pub(super) fn data_changed(&mut self, pos: BlockPos) {
        self.settled.power_changed(pos);
        self.settled.contents += u64::from(!self.info_at(pos).is(StateFlags::DIODE));
    }

    #[inline]
    pub(super) fn is_settled(&self, pos: BlockPos) -> bool {
        match self.settled.blocks.get(&pos) {
            Some(Status::Settled) => true,
            Some(Status::SettledWith(contents)) => *contents == self.settled.contents && !self.has_entities(),
            _ => false,
        }
    }

    #[inline]
    pub(super) fn settle(
        &mut self,
        pos: BlockPos,
        reads: Reads,
        inputs: fn(&super::Context, BlockPos) -> Vec<BlockPos>,
    ) {
        if self.settled.power_changes < WARM_UP {
            return;
        }
        let status = if reads == Reads::Power { Status::Settled } else { Status::SettledWith(self.settled.contents) };
        match self.settled.blocks.get_mut(&pos) {
            Some(Status::Untracked) => {}
            Some(known) => *known = status,
            None => self.track(pos, status, &inputs(self, pos)),
        }
    }

    #[cold]
    fn track(&mut self, pos: BlockPos, status: Status, inputs: &[BlockPos]) {
        let is_opaque = |cell: &BlockPos| {
            let info = self.info_at(*cell);
            info.is(StateFlags::VARIES) && !info.is(StateFlags::WIRE | StateFlags::DIODE)
                || info.is(StateFlags::NOT_SIMULATED) && status != Status::Settled
        };
        if inputs.iter().any(is_opaque) || self.rules_of(self.get(pos)).neighbor.len() != 1 {
            self.settled.blocks.insert(pos, Status::Untracked);
            return;
        }
        self.settled.blocks.insert(pos, status);
        for cell in inputs.iter().chain([&pos]) {
            self.settled.readers.entry(*cell).or_default().push(pos);
        }
    }
}
