//! Where chunks come from: the generator, a save, a structure or the void.

use std::ops::Range;

use glam::{DVec3, Vec3Swizzles};

use super::records::Records;
use super::summary::{Archive, Surveyor, Tile, TileKey};
use super::{Chunk, World};
use crate::block::{Registry, StateId};
use crate::geom::{BlockBox, BlockPos, ChunkPos, Pose};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sky {
    Overworld,
    Nether,
    End,
}

/// One of a world's separate spaces, such as the nether: its name, sky and height.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dimension {
    /// Such as `minecraft:overworld`, `DIM7` or `mod:name`.
    pub name: String,
    pub sky: Sky,
    /// The sections that a chunk usually has. A stored chunk may have others.
    pub sections: Range<i32>,
}

impl Dimension {
    /// Today's, from y -64 to 319.
    pub fn overworld() -> Self {
        Self { name: "minecraft:overworld".to_owned(), sky: Sky::Overworld, sections: -4..20 }
    }

    pub fn has_sky_light(&self) -> bool {
        self.sky == Sky::Overworld
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{file}: chunk {} {} (blocks {} {}) is damaged: {reason}", pos.x, pos.z, pos.origin().x, pos.origin().z)]
pub struct DamagedChunk {
    pub file: String,
    pub pos: ChunkPos,
    pub reason: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MarkerKind {
    Spawn,
    Player,
    Sign,
}

/// A place worth showing on the map.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Marker {
    pub kind: MarkerKind,
    pub pos: BlockPos,
    pub label: String,
}

/// One dimension's chunks as they were before any edit. Many threads call it at once.
pub trait ChunkSource: Send + Sync {
    fn dimension(&self) -> &Dimension;

    /// The chunk, not yet lit, or `None` where none exists.
    fn load(&self, pos: ChunkPos, registry: &Registry) -> Result<Option<Chunk>, DamagedChunk>;

    /// The chunk, or `None` if a quick look shows that it holds no wanted block.
    fn load_holding(
        &self,
        pos: ChunkPos,
        registry: &Registry,
        _wanted: &dyn Fn(StateId) -> bool,
    ) -> Result<Option<Chunk>, DamagedChunk> {
        self.load(pos, registry)
    }

    /// Where a new viewer starts.
    fn start(&self, registry: &Registry) -> Pose;

    /// The world before any chunk is loaded into it.
    fn empty_world(&self) -> World {
        World::default()
    }

    /// What the file holds for a cell, in the file's own terms.
    fn stored(&self, _pos: BlockPos) -> Option<String> {
        None
    }

    /// A box round everything that exists, or `None` for an endless world.
    fn bounds(&self) -> Option<BlockBox> {
        None
    }

    /// The chunks that reach into `area` and may hold anything. An endless world lists none.
    fn chunks_in(&self, area: BlockBox) -> Vec<ChunkPos> {
        self.bounds().and_then(|bounds| bounds.intersection(area)).into_iter().flat_map(BlockBox::chunks).collect()
    }

    /// The time of day that the world was saved at, in ticks.
    fn time_of_day(&self) -> Option<i64> {
        None
    }

    /// The names and values of a save's game rules, as it spells them. A switch may be `true` or `1`.
    fn game_rules(&self) -> Vec<(String, String)> {
        Vec::new()
    }

    /// What the user should know of how the source was read, each thing once: an unknown format, or files left out.
    fn take_warnings(&self) -> Vec<String> {
        Vec::new()
    }

    /// Tells the source that time has run in it. If its game has other rules than ours, it then has a warning.
    fn note_time_has_run(&self) {}

    /// Today's name for the block that the source's files call `name`, which is no block's name today.
    fn block_stored_as(&self, _name: &str, _registry: &Registry) -> Option<String> {
        None
    }

    /// The spawn and the players.
    fn markers(&self) -> Vec<Marker> {
        Vec::new()
    }

    /// The chunks that another program has written since the last call. The engine polls it.
    fn take_changes(&self) -> Vec<ChunkPos> {
        Vec::new()
    }

    /// A save's figures, holders and players.
    fn records(&self) -> Option<&dyn Records> {
        None
    }

    /// The version of the game that wrote a chunk, if the file says.
    fn data_version(&self, _pos: ChunkPos) -> Option<i32> {
        None
    }

    /// The name of the format that a chunk is stored in, if it is converted to Java's as it is read.
    fn converted_from(&self, _pos: ChunkPos) -> Option<String> {
        None
    }

    /// How a save is surveyed for the map and far terrain.
    fn archive(&self) -> Option<&dyn Archive> {
        None
    }

    /// How any other source is surveyed. One that has no [bounds](Self::bounds) must do without its chunks.
    fn estimate(&self, key: TileKey, surveyor: &Surveyor) -> Tile {
        let mut tile = Tile::empty(key);
        let shaft = BlockBox::new(key.origin().extend(i32::MIN).xzy(), key.last().extend(i32::MAX).xzy());
        for pos in self.chunks_in(shaft) {
            if let Ok(Some(chunk)) = self.load(pos, surveyor.registry()) {
                tile.set_columns(pos, &surveyor.columns(&mut &chunk));
            }
        }
        tile
    }
}

/// The empty world that scripts and tests start in.
pub struct Void(Dimension);

impl Void {
    pub fn new(dimension: Dimension) -> Self {
        Self(dimension)
    }
}

impl ChunkSource for Void {
    fn dimension(&self) -> &Dimension {
        &self.0
    }

    fn load(&self, _pos: ChunkPos, _registry: &Registry) -> Result<Option<Chunk>, DamagedChunk> {
        Ok(Some(Chunk::new(self.0.sections.clone())))
    }

    fn start(&self, _registry: &Registry) -> Pose {
        Pose::standing(DVec3::ZERO, 0.0, 0.0)
    }

    fn empty_world(&self) -> World {
        World::void(self.0.sections.clone())
    }
}
