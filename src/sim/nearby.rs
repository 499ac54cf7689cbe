//! The sections where updates are running, kept at hand. Redstone reads a hundred cells for each that it writes, and
//! finding their chunk would be most of the cost.

use std::sync::{Arc, LazyLock};

use crate::block::StateId;
use crate::geom::{BlockPos, SectionPos};
use crate::world::{CELL_COUNT, World, cell_index};

type Blocks = Arc<[StateId; CELL_COUNT]>;

/// What has been looked up lately. It changes no result, so a clone starts empty.
#[derive(Debug)]
pub(super) struct Nearby {
    /// One slot for each section of a cube four sections wide, so that neighbours never displace each other.
    slots: Box<[Slot; 64]>,
}

#[derive(Debug, Default)]
#[repr(align(32))]
struct Slot {
    /// The section's lowest corner.
    origin: BlockPos,
    blocks: Option<Blocks>,
}

impl Default for Nearby {
    fn default() -> Self {
        Self { slots: Box::new(std::array::from_fn(|_| Slot::default())) }
    }
}

impl Clone for Nearby {
    fn clone(&self) -> Self {
        Self::default()
    }
}

#[inline(always)]
fn slot_of(pos: BlockPos) -> usize {
    ((pos.x & 0x30) >> 4 | (pos.y & 0x30) >> 2 | pos.z & 0x30) as usize
}

impl Nearby {
    #[inline(always)]
    pub fn get(&self, pos: BlockPos) -> Option<StateId> {
        let Slot { origin, blocks } = &self.slots[slot_of(pos)];
        let is_inside = ((pos.x ^ origin.x) | (pos.y ^ origin.y) | (pos.z ^ origin.z)) >> 4 == 0;
        if is_inside { Some(blocks.as_ref()?[cell_index(pos)]) } else { None }
    }

    /// Reads a cell, and keeps its section at hand. Air where there is no cell.
    #[inline(always)]
    pub fn fetch(&mut self, world: &World, pos: BlockPos) -> StateId {
        match self.get(pos) {
            Some(state) => state,
            None => self.load(world, pos),
        }
    }

    #[cold]
    fn load(&mut self, world: &World, pos: BlockPos) -> StateId {
        static AIR: LazyLock<Blocks> = LazyLock::new(|| Arc::new([StateId::AIR; _]));
        let section = SectionPos::of(pos);
        let Some(found) = world.section(section) else { return StateId::AIR };
        let blocks = match found.blocks.uniform() {
            Some(StateId::AIR) => Arc::clone(&AIR),
            // Nothing happens in solid rock, so it is not worth an array.
            Some(state) => return state,
            None => found.blocks.shared_array(),
        };
        self.slots[slot_of(pos)] = Slot { origin: section.origin(), blocks: Some(blocks) };
        found.blocks.get(cell_index(pos))
    }

    pub fn write(&mut self, world: &mut World, pos: BlockPos, state: StateId) {
        let (slot, section) = (&mut self.slots[slot_of(pos)], SectionPos::of(pos));
        // The cells are shared with the world, which would otherwise copy them to write.
        slot.blocks = None;
        if let Some(found) = world.section_mut(section) {
            found.blocks.dense_mut()[cell_index(pos)] = state;
            *slot = Slot { origin: section.origin(), blocks: Some(found.blocks.shared_array()) };
        }
    }
}
