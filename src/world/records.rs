//! What a save keeps beside its blocks, read without building its chunks. Every edition gives the same.

use super::DamagedChunk;
use super::summary::RegionPos;
use crate::block::{Registry, StateId};
use crate::entity::Entity;
use crate::geom::{BlockBox, BlockPos, ChunkPos, Pose};
use crate::item::Inventory;
use crate::nbt::Compound;

/// One dimension of a save.
pub trait Records: Send + Sync {
    /// At least those that have chunks in `area`, if one is given.
    fn regions(&self, area: Option<BlockBox>) -> Vec<RegionPos>;

    fn open(&self, region: RegionPos) -> Box<dyn RegionRecords + '_>;

    /// The players of the whole save in order of name, and a message for each file that cannot be read.
    fn players(&self, registry: &Registry) -> (Vec<PlayerRecord>, Vec<String>);

    fn seed(&self) -> Option<i64>;

    /// Why a chunk that reads well, or seems absent, may yet have lost something to damage.
    fn doubt(&self, pos: ChunkPos) -> Option<DamagedChunk>;

    /// The structures that are listed apart from the chunks in which they begin.
    fn structures(&self) -> Vec<(String, BlockPos)> {
        Vec::new()
    }
}

/// An open region. Many threads read it at once.
pub trait RegionRecords: Send + Sync {
    /// Those that have blocks or entities.
    fn chunks(&self) -> Vec<ChunkPos>;

    /// A hash of the bytes that are stored for a chunk and its entities, unless they cannot be read.
    fn fingerprint(&self, pos: ChunkPos) -> Option<u64>;

    /// The same for the whole region, if that is quicker than asking for each chunk's.
    fn whole_fingerprint(&self) -> Option<u64>;

    fn record(&self, pos: ChunkPos) -> Result<Option<ChunkRecord>, DamagedChunk>;

    fn holdings(&self, pos: ChunkPos, wanted: Holders, registry: &Registry) -> Holdings;
}

/// The figures of one chunk.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ChunkRecord {
    /// As stored, which is compressed, with those of its entities.
    pub bytes: u64,
    /// In ticks. Saves from before 1.6 do not count them.
    pub inhabited: Option<u64>,
    /// In seconds since 1970.
    pub saved: Option<u32>,
    /// Riders count too.
    pub entities: Tally,
    pub block_entities: Tally,
    /// The villages, temples and so on that begin in it.
    pub structures: Vec<(String, BlockPos)>,
}

/// How many there are of some things, and of their commonest kind.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub total: u32,
    pub commonest: Option<(std::sync::Arc<str>, u32)>,
}

impl Tally {
    /// `name` is asked only about the commonest kind.
    pub fn of<K: Ord>(mut kinds: Vec<K>, name: impl FnOnce(&K) -> String) -> Self {
        kinds.sort_unstable();
        let commonest = kinds.chunk_by(K::eq).min_by_key(|run| std::cmp::Reverse(run.len()));
        Self { total: kinds.len() as u32, commonest: commonest.map(|run| (name(&run[0]).into(), run.len() as u32)) }
    }
}

/// Which holders to read. More than these may be given.
#[derive(Clone, Copy)]
pub enum Holders<'a> {
    Entities,
    /// The entities and block entities that have such an `id` anywhere in their data.
    Naming(&'a (dyn Fn(&str) -> bool + Sync)),
}

/// What in a chunk can hold items.
#[derive(Default)]
pub struct Holdings {
    pub blocks: Vec<(BlockPos, StateId, Compound)>,
    pub entities: Vec<Entity>,
    /// The chunk or its entities could not be read. The other may have been.
    pub damage: Vec<String>,
}

/// A player as they were when they last left.
#[derive(Clone, Debug)]
pub struct PlayerRecord {
    pub name: String,
    pub uuid: Option<String>,
    pub dimension: String,
    pub pose: Pose,
    /// In seconds since 1970.
    pub last_seen: Option<i64>,
    /// Where they respawn, with its dimension.
    pub bed: Option<(BlockPos, String)>,
    /// What they wear and hold is in the slots of [`EQUIPMENT_SLOTS`].
    pub inventory: Inventory,
    pub ender_chest: Inventory,
    /// What they rode or had on their shoulders, which leaves the world with them.
    pub companions: Vec<Entity>,
}

/// The game's numbers for these slots until 1.21.5, when it began to name them. It never numbered the last two.
pub const EQUIPMENT_SLOTS: [(&str, usize); 7] =
    [("feet", 100), ("legs", 101), ("chest", 102), ("head", 103), ("offhand", 150), ("body", 105), ("saddle", 106)];
