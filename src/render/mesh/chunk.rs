//! The meshes of a whole chunk, made again only for the sections whose surroundings changed.

use std::sync::Arc;

use glam::IVec3;
use xxhash_rust::xxh3::xxh3_64;

use super::volume::{Contents, Volume};
use super::{Builder, Mesh, cubes, liquids, models};
use crate::block::StateId;
use crate::geom::{BlockPos, ChunkPos};
use crate::render::Hidden;
use crate::render::appearance::{Appearances, Traits};
use crate::world::{Biome, Chunk, World};

/// The height of a column with nothing in it.
pub const NO_GROUND: i16 = i16::MIN;
/// What floats higher than this casts no shadow: a height field would draw one from a pillar down to the ground.
const MAX_OVERHANG: i32 = 7;

/// A chunk and the eight round it.
#[derive(Clone)]
pub struct Neighborhood {
    pub pos: ChunkPos,
    /// Row by row from the north-west.
    pub chunks: [Option<Arc<Chunk>>; 9],
}

impl Neighborhood {
    pub fn of(world: &World, pos: ChunkPos) -> Self {
        let mut places = pos.square(1);
        Self { pos, chunks: std::array::from_fn(|_| world.chunk(places.next()?).cloned()) }
    }

    pub(super) fn chunk(&self, dx: i32, dz: i32) -> Option<&Chunk> {
        self.chunks[(3 * dz + dx + 4) as usize].as_deref()
    }

    /// `pos` has x and z counted from the middle chunk's corner.
    pub(super) fn biome(&self, pos: IVec3) -> Biome {
        match self.chunk(pos.x >> 4, pos.z >> 4) {
            Some(chunk) => chunk.biome(pos),
            None => self.chunk(0, 0).map_or(Biome::PLAINS, |own| {
                own.biome(pos.clamp(IVec3::ZERO.with_y(pos.y), IVec3::new(15, pos.y, 15)))
            }),
        }
    }

    /// Changes whenever a section that touches the one at height `y` does.
    fn stamp(&self, y: i32) -> u64 {
        let mut stamps = [[0; 2]; 27];
        for (index, stamp) in stamps.iter_mut().enumerate() {
            if let Some(section) =
                self.chunks[index / 3].as_ref().and_then(|chunk| chunk.section(y + index as i32 % 3 - 1))
            {
                *stamp = [section.blocks.stamp(), section.light.stamp()];
            }
        }
        xxh3_64(bytemuck::bytes_of(&stamps))
    }
}

pub struct ChunkMesh {
    pub sections: Vec<SectionMesh>,
    /// The top of what casts a shadow in each column, indexed `16z + x`.
    pub heights: [i16; 256],
    pub heights_digest: u64,
    /// Of the chunk that it was made from.
    stamp: u64,
}

#[derive(Clone)]
pub struct SectionMesh {
    pub origin: BlockPos,
    pub mesh: Arc<Mesh>,
    stamp: u64,
    contents: u64,
}

impl ChunkMesh {
    /// Takes over from `old` what has not changed.
    pub fn build(
        around: &Neighborhood,
        appearances: &Appearances,
        hidden: Option<&Hidden>,
        old: Option<&Self>,
    ) -> Self {
        let chunk = around.chunk(0, 0).expect("only a chunk that exists is meshed");
        let filled = chunk.sections().filter(|(_, section)| section.blocks.uniform() != Some(StateId::AIR));
        let mesh = |y: i32| {
            let origin = around.pos.section(y).origin();
            let old = old.and_then(|old| old.sections.iter().find(|section| section.origin == origin));
            SectionMesh::build(around, origin, appearances, hidden, old)
        };
        let sections: Vec<SectionMesh> = filled.map(|(y, _)| mesh(y)).collect();
        let (mut heights, stamp) = ([NO_GROUND; 256], chunk.stamp());
        if let Some(old) = old.filter(|old| old.stamp == stamp) {
            heights = old.heights;
        } else if let (Some(lowest), Some(highest), None) = (sections.first(), sections.last(), hidden) {
            let range = lowest.origin.y..highest.origin.y + 16;
            heights = std::array::from_fn(|index| shadow_height(chunk, appearances, index as i32, range.clone()));
        }
        Self { sections, heights, heights_digest: xxh3_64(bytemuck::cast_slice(&heights)), stamp }
    }
}

impl SectionMesh {
    fn build(
        around: &Neighborhood,
        origin: BlockPos,
        appearances: &Appearances,
        hidden: Option<&Hidden>,
        old: Option<&Self>,
    ) -> Self {
        let stamp = around.stamp(origin.y >> 4);
        if let Some(old) = old.filter(|old| old.stamp == stamp) {
            return old.clone();
        }
        // An edit changes the stamps of 27 sections, but the contents of very few.
        let contents = Contents::gather(around, origin, hidden);
        let digest = contents.digest();
        if let Some(old) = old.filter(|old| old.contents == digest) {
            return Self { stamp, ..old.clone() };
        }
        let (volume, mut out) = (Volume::new(&contents, appearances, around, origin), Builder::default());
        cubes::add(&volume, &mut out);
        models::add(&volume, &mut out);
        liquids::add(&volume, &mut out);
        Self { origin, mesh: Arc::new(out.finish()), stamp, contents: digest }
    }
}

fn shadow_height(chunk: &Chunk, appearances: &Appearances, column: i32, heights: std::ops::Range<i32>) -> i16 {
    let look = |y: i32| appearances.appearance(chunk.block(BlockPos::new(column & 15, y, column >> 4)));
    let casts = |y: i32| look(y).covers != 0 || look(y).is_foliage || look(y).traits.contains(Traits::OPAQUE);
    let mut top = None;
    let (mut gap, mut run) = (0, 0);
    for y in heights.clone().rev() {
        if !casts(y) {
            (gap, run) = (gap + 1, 0);
            continue;
        }
        if gap > MAX_OVERHANG && top.is_some_and(|top| !look(top).is_foliage) {
            top = None;
        }
        (gap, run) = (0, run + 1);
        top = top.or(Some(y));
        if run > MAX_OVERHANG {
            break;
        }
    }
    top.map_or(NO_GROUND, |top| top as i16 + i16::from(look(top).traits.contains(Traits::CUBE)))
}
