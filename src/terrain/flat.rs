//! An endless lawn to build on.

use glam::DVec3;

use crate::block::Registry;
use crate::geom::{BlockPos, ChunkPos, Pose};
use crate::world::summary::{Surveyor, Tile, TileKey};
use crate::world::{Cells, Chunk, ChunkSource, DamagedChunk, Dimension, cell_offset};

/// From the bottom up. The grass is at y -1, so that a build starts at 0, as it does in the void.
const LAYERS: [&str; 4] = ["bedrock", "dirt", "dirt", "grass_block"];

/// World files hold only the edits to it, so it must never change.
pub struct Flat(Dimension);

impl Default for Flat {
    fn default() -> Self {
        Self(Dimension { sections: -1..20, ..Dimension::overworld() })
    }
}

impl Flat {
    fn chunk(&self, registry: &Registry) -> Chunk {
        let (mut chunk, layers) = (Chunk::new(self.0.sections.clone()), LAYERS.map(|name| registry.named(name)));
        let state = |index| {
            let depth = 15 - cell_offset(index).y as usize;
            layers[LAYERS.len().saturating_sub(depth + 1)]
        };
        chunk
            .section_mut(-1)
            .into_iter()
            .for_each(|ground| ground.blocks = Cells::compact(&std::array::from_fn(state)));
        chunk
    }
}

impl ChunkSource for Flat {
    fn dimension(&self) -> &Dimension {
        &self.0
    }

    fn load(&self, _: ChunkPos, registry: &Registry) -> Result<Option<Chunk>, DamagedChunk> {
        Ok(Some(self.chunk(registry)))
    }

    fn start(&self, _: &Registry) -> Pose {
        Pose::standing(DVec3::new(0.5, 0.0, 0.5), 0.0, 25.0)
    }

    fn estimate(&self, key: TileKey, surveyor: &Surveyor) -> Tile {
        let chunk = self.chunk(surveyor.registry());
        let column = surveyor.probe(chunk.height_range(), |y| chunk.block(BlockPos::Y * y));
        Tile::from_fn(key, |_| column)
    }
}
