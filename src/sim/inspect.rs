//! Telling the user what will not run.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::block::{Coverage, Registry, StateId};
use crate::geom::{BlockBox, BlockPos};
use crate::world::{CELL_COUNT, World, cell_offset};

/// A kind of block that does something in the game, or may, and nothing here.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unsimulated {
    /// Without `minecraft:`. It comes from the world, and may not be printable.
    pub name: String,
    /// `inert` or `unknown`.
    pub kind: Coverage,
    pub count: usize,
    pub nearest: BlockPos,
}

/// What is not simulated within `radius` cells of `centre` on each axis, nearest first.
pub fn unsimulated_near(world: &World, registry: &Registry, centre: BlockPos, radius: i32) -> Vec<Unsimulated> {
    let area = BlockBox::cell(centre).grown(radius);
    let distance = |pos: BlockPos| ((pos - centre).as_i64vec3().length_squared(), pos.to_array());
    let mut found: FxHashMap<&str, Unsimulated> = FxHashMap::default();
    for (pos, state) in uncovered_cells(world, registry, area) {
        let block = &registry[state].block;
        let name = block.short_name();
        let new = || Unsimulated { name: name.to_owned(), kind: block.coverage(), count: 0, nearest: pos };
        let entry = found.entry(name).or_insert_with(new);
        entry.count += 1;
        entry.nearest = std::cmp::min_by_key(entry.nearest, pos, |&pos| distance(pos));
    }
    found.into_values().sorted_by_key(|kind| distance(kind.nearest)).collect()
}

fn uncovered_cells(world: &World, registry: &Registry, area: BlockBox) -> Vec<(BlockPos, StateId)> {
    let is_uncovered = |state: StateId| registry[state].block.coverage() != Coverage::Simulated;
    let mut cells = Vec::new();
    for (pos, chunk) in world.chunks().filter(|(pos, _)| area.grown(15).contains(pos.origin().with_y(area.min.y))) {
        for (y, section) in chunk.sections().filter(|(y, _)| (area.min.y >> 4..=area.max.y >> 4).contains(y)) {
            if section.blocks.values().iter().dedup().any(|&state| is_uncovered(state)) {
                let all =
                    (0..CELL_COUNT).map(|cell| (pos.section(y).origin() + cell_offset(cell), section.blocks.get(cell)));
                cells.extend(all.filter(|&(cell, state)| area.contains(cell) && is_uncovered(state)));
            }
        }
    }
    cells
}
