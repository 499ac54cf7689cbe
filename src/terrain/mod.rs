//! The generator: an endless world that follows from its seed.
//!
//! Every cell is a function of its place alone. So chunks can be made in any order and on any thread, and the top of
//! any column can be had without its chunk.

mod blocks;
mod caves;
mod chunk;
mod estimate;
mod flat;
mod forest;
mod land;
mod noise;
mod plants;
mod site;
mod start;
#[cfg(test)]
mod tests;
mod trees;

use std::ops::Range;
use std::sync::OnceLock;

use glam::{IVec2, IVec3, Vec2};

use self::blocks::{Palette, Species};
use self::caves::Caves;
pub use self::flat::Flat;
use self::forest::Forest;
use self::land::{Land, Relief};
use self::noise::Seed;
use self::plants::Plants;
use self::site::{Climate, Site};
use self::trees::Shape;
use crate::block::{BlockState, Registry, StateId};
use crate::geom::{ChunkPos, Pose, cell_of};
use crate::world::summary::{Surveyor, Tile, TileKey};
use crate::world::{Chunk, ChunkSource, DamagedChunk, Dimension, Marker, MarkerKind};

/// World files keep only what differs from the generator, so this rises whenever any seed's blocks change.
pub const GENERATOR_VERSION: u32 = 1;

/// Gives seed 0, which opens by default, a start that was picked for its looks.
const SEED_OFFSET: i64 = 23;

/// From y 0 to 319.
const SECTIONS: Range<i32> = 0..20;

pub struct Generator {
    seed: Seed,
    dimension: Dimension,
    land: Land,
    climate: Climate,
    caves: Caves,
    forest: Forest,
    plants: Plants,
    start: OnceLock<Pose>,
}

impl Generator {
    pub fn new(seed: i64) -> Self {
        let seed = Seed(seed.wrapping_add(SEED_OFFSET) as u64).derive("world");
        Self {
            seed,
            dimension: Dimension { sections: SECTIONS, ..Dimension::overworld() },
            land: Land::new(seed),
            climate: Climate::new(seed),
            caves: Caves::new(seed),
            forest: Forest::new(seed),
            plants: Plants::new(seed),
            start: OnceLock::new(),
        }
    }

    /// The chunk, not yet lit.
    pub fn chunk(&self, pos: ChunkPos, registry: &Registry) -> Chunk {
        chunk::build(self, pos, &Palette::new(registry))
    }

    fn vantage(&self) -> Pose {
        *self.start.get_or_init(|| start::find(self))
    }

    fn site(&self, place: IVec2) -> Site {
        self.site_from(place, |place| self.land.relief(place))
    }

    /// `relief_at` is asked for the place, and in rugged country for its neighbours to the east and south.
    fn site_from(&self, place: IVec2, relief_at: impl Fn(IVec2) -> Relief) -> Site {
        let relief = relief_at(place);
        let rise = |axis| relief_at(place + axis).height - relief.height;
        let slope = if relief.may_have_cliffs() { Vec2::from_array(IVec2::AXES.map(rise)).length() } else { 0.0 };
        self.climate.site(place, &relief, slope)
    }

    /// The site as if it were not on a cliff, for a third of the work.
    fn level_site(&self, place: IVec2) -> Site {
        self.climate.site(place, &self.land.relief(place), 0.0)
    }
}

impl ChunkSource for Generator {
    fn dimension(&self) -> &Dimension {
        &self.dimension
    }

    fn load(&self, pos: ChunkPos, registry: &Registry) -> Result<Option<Chunk>, DamagedChunk> {
        Ok(Some(self.chunk(pos, registry)))
    }

    fn start(&self, _registry: &Registry) -> Pose {
        self.vantage()
    }

    fn markers(&self) -> Vec<Marker> {
        vec![Marker { kind: MarkerKind::Spawn, pos: cell_of(self.vantage().feet()), label: "spawn".to_owned() }]
    }

    fn estimate(&self, key: TileKey, surveyor: &Surveyor) -> Tile {
        estimate::tile(self, key, surveyor)
    }
}

/// The logs and leaves that a sapling grows into, from its own cell. A sapling of no known species grows an oak.
pub fn tree(sapling: &BlockState, seed: u64, registry: &Registry) -> Vec<(IVec3, StateId)> {
    let species = sapling.block.short_name().trim_end_matches("_sapling").parse().unwrap_or(Species::Oak);
    let palette = Palette::new(registry);
    let shape = Shape::pick(species, &mut Seed(seed).at(IVec2::ZERO));
    shape.cells.iter().map(|&(offset, distance)| (offset, palette.wood(species, distance))).collect()
}
