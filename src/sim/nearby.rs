//! The sections where updates are running, kept at hand. Redstone reads a hundred cells for each that it writes, and
//! finding their chunk would be most of the cost.

use crate::block::StateId;
use crate::geom::{BlockPos, SectionPos};
use crate::world::{Cells, World, cell_index};

/// One slot for each corner of a cube of eight sections, so that neighbours never displace each other.
#[derive(Clone, Debug, Default)]
pub(super) struct Nearby([Option<(SectionPos, Cells<StateId>)>; 8]);

#[inline]
fn place(pos: BlockPos) -> (usize, SectionPos) {
    let section = pos >> 4_i32;
    ((section.x & 1 | (section.y & 1) << 1 | (section.z & 1) << 2) as usize, SectionPos(section))
}

impl Nearby {
    #[inline]
    pub fn get(&self, pos: BlockPos) -> Option<StateId> {
        let (slot, section) = place(pos);
        self.0[slot].as_ref().filter(|(held, _)| *held == section).map(|(_, cells)| cells.get(cell_index(pos)))
    }

    #[inline]
    pub fn fetch(&mut self, world: &World, pos: BlockPos) {
        let (slot, section) = place(pos);
        if self.0[slot].as_ref().is_none_or(|(held, _)| *held != section) {
            self.0[slot] = world.section(section).map(|found| (section, found.blocks.clone()));
        }
    }

    pub fn write(&mut self, world: &mut World, pos: BlockPos, state: StateId) {
        // The cells are shared with the world, which would otherwise copy them to write.
        self.0[place(pos).0] = None;
        world.set_block(pos, state);
        self.fetch(world, pos);
    }
}
