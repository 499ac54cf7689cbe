//! Two ways of reading a world's cells that several commands need.

use crate::block::StateId;
use crate::geom::{BlockBox, BlockPos, ChunkPos};
use crate::world::{CELL_COUNT, World, cell_offset};

/// What a cell holds, or `None` in an absent chunk and above or below a chunk.
pub fn existing(world: &World, pos: BlockPos) -> Option<StateId> {
    let chunk = world.chunk(ChunkPos::of(pos))?;
    chunk.height_range().contains(&pos.y).then(|| chunk.block(pos))
}

/// The cells in memory that are not air, within `area` if there is one, in no dependable order.
pub fn filled(world: &World, area: Option<BlockBox>) -> impl Iterator<Item = (BlockPos, StateId)> {
    let meets = move |part: BlockBox| area.is_none_or(|area| area.intersection(part).is_some());
    world
        .chunks()
        .flat_map(|(pos, chunk)| chunk.sections().map(move |(y, section)| (pos.section(y).origin(), &section.blocks)))
        .filter(move |(origin, blocks)| {
            blocks.uniform() != Some(StateId::AIR) && meets(BlockBox::new(*origin, origin + 15))
        })
        .flat_map(|(origin, blocks)| (0..CELL_COUNT).map(move |index| (origin + cell_offset(index), blocks.get(index))))
        .filter(move |&(pos, state)| state != StateId::AIR && meets(BlockBox::cell(pos)))
}
