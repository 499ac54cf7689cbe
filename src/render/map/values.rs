//! A number for each chunk that the survey does not keep, such as how many entities it has.

use glam::IVec2;
use rustc_hash::FxHashMap;

use crate::geom::ChunkPos;

/// Enough for a cell of the map that is as wide as the world.
const LEVELS: usize = 20;

/// Where a cell of the map covers several chunks, their largest number stands for them, so that no hot spot is lost.
#[derive(Clone, Debug, Default)]
pub struct ChunkValues([FxHashMap<IVec2, u32>; LEVELS]);

impl ChunkValues {
    /// Adds to a chunk's number, which starts at 0.
    pub fn add(&mut self, pos: ChunkPos, more: u32) {
        let chunk = IVec2::new(pos.x, pos.z);
        let value = self.0[0].get(&chunk).unwrap_or(&0).saturating_add(more);
        for (squares, level) in self.0.iter_mut().zip(0_u8..) {
            if squares.get(&(chunk >> level)).unwrap_or(&0) >= &value {
                break;
            }
            squares.insert(chunk >> level, value);
        }
    }

    /// The number for the cell of a map, `scale` blocks wide, that holds `block`.
    pub fn at(&self, block: IVec2, scale: i32) -> u32 {
        let level = (scale.cast_unsigned().div_ceil(16).next_power_of_two().ilog2() as usize).min(LEVELS - 1);
        self.0[level].get(&(block >> (4 + level as u8))).copied().unwrap_or(0)
    }
}
