//! Sky and block light, each from 0 to 15.
//!
//! A cell's level is the brightest of what it emits and what reaches it from its six neighbours. Entering a cell costs
//! its opacity, and at least 1, but full sky light falls through clear cells for free. Only one set of levels satisfies
//! that everywhere, so the result never depends on the order of loads and edits.

mod column;
mod region;
#[cfg(test)]
mod tests;

use itertools::Itertools;

use crate::block::Registry;
use crate::geom::{BlockPos, ChunkPos, Direction};
use crate::task;
use crate::world::{Cells, Chunk, Light, World, cell_index};
use region::Region;

const FULL: u8 = 15;

/// Lights a chunk as though it stood alone. [`join`] adds what its neighbours give and take.
pub fn light_chunk(chunk: &mut Chunk, registry: &Registry, has_sky: bool) {
    chunk.has_sky = has_sky;
    column::light(chunk, registry);
}

/// Lets light cross the borders of a chunk that was just inserted.
pub fn join(world: &mut World, registry: &Registry, pos: ChunkPos) {
    for channel in Channel::BOTH {
        let mut region = Region::new(world, registry, channel);
        for side in Direction::HORIZONTAL {
            let beside = pos.offset(side.offset().x, side.offset().z);
            offer_across(&mut region, world, pos, side);
            offer_across(&mut region, world, beside, side.opposite());
        }
        region.spread();
        region.finish().write(world);
    }
}

/// Brings light up to date after the blocks in these cells changed.
pub fn update(world: &mut World, registry: &Registry, changed: &[BlockPos]) {
    for channel in Channel::BOTH {
        let mut region = Region::new(world, registry, channel);
        region.relight(changed);
        region.finish().write(world);
    }
}

/// Lights some chunks afresh. After a change to most of their cells, that is quicker than [`update`].
pub fn redo(world: &mut World, registry: &Registry, changed: &[ChunkPos]) {
    // What the old blocks gave or took reaches no further than the next chunk.
    let around = changed.iter().flat_map(|pos| pos.square(1)).filter(|pos| world.holds(*pos));
    let chunks = around.sorted().dedup().collect_vec();
    let steps =
        || chunks.iter().enumerate().take_while(|(done, _)| task::advance("lighting", *done, chunks.len()).is_ok());
    for (_, pos) in steps() {
        world.chunk_mut(*pos).into_iter().for_each(|chunk| column::light(chunk, registry));
    }
    steps().for_each(|(_, pos)| join(world, registry, *pos));
}

/// Offers the cells along one side of a chunk the light of the cells that face them.
fn offer_across(region: &mut Region, world: &World, pos: ChunkPos, side: Direction) {
    let step = side.offset();
    let (Some(chunk), Some(beside)) = (world.chunk(pos), world.chunk(pos.offset(step.x, step.z))) else { return };
    let channel = region.channel();
    let edge = if side.is_positive() { 15 } else { 0 };
    for (y, section) in chunk.sections() {
        let facing = beside.section(y).map(|section| &section.light);
        let beyond = light_beyond(beside, y);
        let brightest = facing.map_or(Some(beyond), Cells::uniform).map_or(FULL, |all| channel.of(all));
        let dimmest = section.light.uniform().map_or(0, |all| channel.of(all));
        if brightest <= dimmest + 1 {
            continue;
        }
        for (up, along) in itertools::iproduct!(0..16, 0..16) {
            let cell = if step.x == 0 { BlockPos::new(along, up, edge) } else { BlockPos::new(edge, up, along) };
            let outside = channel.of(facing.map_or(beyond, |light| light.get(cell_index(cell + step))));
            if outside > channel.of(section.light.get(cell_index(cell))) + 1 {
                region.shine_into(pos.section(y).origin() + cell, outside);
            }
        }
    }
}

/// What shines from a section that a chunk lacks: the sky from above it, and nothing from below.
fn light_beyond(chunk: &Chunk, section: i32) -> Light {
    if chunk.has_sky && section >= chunk.section_range().end { Light::OPEN_SKY } else { Light::DARK }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Channel {
    Sky,
    Block,
}

impl Channel {
    const BOTH: [Self; 2] = [Self::Sky, Self::Block];

    fn of(self, light: Light) -> u8 {
        match self {
            Self::Sky => light.sky(),
            Self::Block => light.block(),
        }
    }

    fn replace(self, light: Light, level: u8) -> Light {
        match self {
            Self::Sky => Light::new(level, light.block()),
            Self::Block => Light::new(light.sky(), level),
        }
    }
}

/// What is left of `level` inside a cell of this opacity.
fn dimmed(level: u8, opacity: u8) -> u8 {
    level.saturating_sub(opacity.max(1))
}

/// Cells whose light has yet to spread, by level. Taking the brightest first settles each cell once.
#[derive(Default)]
struct Frontier {
    by_level: [Vec<u32>; FULL as usize + 1],
    brightest: u8,
}

impl Frontier {
    fn push(&mut self, cell: u32, level: u8) {
        if level > 1 {
            self.by_level[usize::from(level)].push(cell);
            self.brightest = self.brightest.max(level);
        }
    }

    fn pop(&mut self) -> Option<(u32, u8)> {
        loop {
            if let Some(cell) = self.by_level[usize::from(self.brightest)].pop() {
                return Some((cell, self.brightest));
            }
            self.brightest = self.brightest.checked_sub(1)?;
        }
    }
}
