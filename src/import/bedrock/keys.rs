//! The keys of a chunk's records: its x and z, its dimension unless that is the overworld, and a tag.

use crate::geom::{ChunkPos, WORLD_LIMIT};

/// Heights and a biome for each cell.
pub const DATA_3D: u8 = 43;
pub const VERSION: u8 = 44;
/// Heights and a biome for each column.
pub const DATA_2D: u8 = 45;
/// The sub-chunk's height follows the tag.
pub const SUB_CHUNK: u8 = 47;
/// All the blocks of a chunk of Pocket Edition.
pub const POCKET_TERRAIN: u8 = 48;
pub const BLOCK_ENTITIES: u8 = 49;
/// Where entities were kept before 1.18.30.
pub const ENTITIES: u8 = 50;
pub const PENDING_TICKS: u8 = 51;
pub const GENERATION_STATE: u8 = 54;
pub const OLD_VERSION: u8 = 118;

/// Before a chunk's prefix, for the list of its entities' ids.
pub const ENTITY_LIST: &[u8] = b"digp";
/// Before an entity's id.
pub const ENTITY: &[u8] = b"actorprefix";

pub const OVERWORLD: i32 = 0;

/// What the keys of all a chunk's records begin with. The overworld's is also the beginning of the other dimensions'.
pub fn prefix(pos: ChunkPos, dimension: i32) -> Vec<u8> {
    let mut prefix = [pos.x, pos.z, dimension].map(i32::to_le_bytes).concat();
    prefix.truncate(if dimension == OVERWORLD { 8 } else { 12 });
    prefix
}

/// The chunk and the dimension of a prefix. Keys that are text can be as long, but lie far outside any world.
pub fn parse_prefix(prefix: &[u8]) -> Option<(ChunkPos, i32)> {
    let (x, z, dimension) = match prefix.as_chunks() {
        ([x, z], []) => (*x, *z, OVERWORLD),
        ([x, z, dimension], []) => (*x, *z, i32::from_le_bytes(*dimension)),
        _ => return None,
    };
    let [x, z] = [x, z].map(i32::from_le_bytes);
    let is_in_world = x.unsigned_abs().max(z.unsigned_abs()) < WORLD_LIMIT as u32 >> 4;
    is_in_world.then_some((ChunkPos::new(x, z), dimension))
}

/// The chunk, the dimension and the tag of a record's key.
pub fn parse(key: &[u8]) -> Option<(ChunkPos, i32, u8)> {
    let (prefix, rest) = key.split_at(key.len() / 4 * 4);
    let (pos, dimension) = parse_prefix(prefix)?;
    matches!(rest, [_] | [SUB_CHUNK, _]).then(|| (pos, dimension, rest[0]))
}
