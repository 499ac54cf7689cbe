//! The sections where updates are running, kept at hand. Redstone reads a hundred cells for each that it writes, and
//! finding their chunk would be most of the cost.

use super::redstone::Wiring;
use crate::block::StateId;
use crate::geom::{BlockPos, SectionPos};
use crate::world::{Cells, World, cell_index};

/// No cell lies in this section.
const NOWHERE: SectionPos = SectionPos(BlockPos::MAX);

/// What has been looked up lately. It changes no result, so a clone starts empty.
#[derive(Debug)]
pub(super) struct Nearby {
    /// One slot for each section of a cube four sections wide, so that neighbours never displace each other.
    sections: Box<[(SectionPos, Cells<StateId>); 64]>,
    blank: Cells<StateId>,
    pub wiring: Wiring,
}

impl Default for Nearby {
    fn default() -> Self {
        let blank = Cells::filled(StateId::AIR);
        Self { sections: Box::new(std::array::from_fn(|_| (NOWHERE, blank.clone()))), blank, wiring: Wiring::default() }
    }
}

impl Clone for Nearby {
    fn clone(&self) -> Self {
        Self::default()
    }
}

#[inline]
fn place(pos: BlockPos) -> (usize, SectionPos) {
    let section = pos >> 4_i32;
    ((section.x & 3 | (section.y & 3) << 2 | (section.z & 3) << 4) as usize, SectionPos(section))
}

impl Nearby {
    #[inline]
    pub fn get(&self, pos: BlockPos) -> Option<StateId> {
        let (slot, section) = place(pos);
        let (held, cells) = &self.sections[slot];
        (*held == section).then(|| cells.get(cell_index(pos)))
    }

    /// Reads a cell, and keeps its section at hand. Air where there is no cell.
    #[inline]
    pub fn fetch(&mut self, world: &World, pos: BlockPos) -> StateId {
        self.get(pos).unwrap_or_else(|| self.load(world, pos))
    }

    #[inline(never)]
    fn load(&mut self, world: &World, pos: BlockPos) -> StateId {
        let (slot, section) = place(pos);
        let Some(found) = world.section(section) else { return StateId::AIR };
        self.sections[slot] = (section, found.blocks.clone());
        found.blocks.get(cell_index(pos))
    }

    pub fn write(&mut self, world: &mut World, pos: BlockPos, state: StateId) {
        self.wiring.forget();
        self.write_power(world, pos, state);
    }

    /// Writes a state that differs from the one in the cell only in its power, which leaves all wiring as it is.
    pub fn write_power(&mut self, world: &mut World, pos: BlockPos, state: StateId) {
        let (slot, section) = place(pos);
        // The cells are shared with the world, which would otherwise copy them to write.
        self.sections[slot] = (NOWHERE, self.blank.clone());
        if let Some(found) = world.section_mut(section) {
            found.blocks.set(cell_index(pos), state);
            self.sections[slot] = (section, found.blocks.clone());
        }
    }
}
