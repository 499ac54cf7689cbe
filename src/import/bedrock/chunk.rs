//! From a chunk's records to one document of Java's shape.

use std::borrow::Cow;
use std::cell::LazyCell;
use std::collections::BTreeMap;

use fastnbt::{IntArray, Value};

use super::blocks::Block;
use super::sub_chunk::{Stored, take_biomes};
use super::{DATA_VERSION, block_entities, compound, entities, keys, list, nbt};
use crate::geom::BlockPos;
use crate::import::Fault;
use crate::import::document::{Document, FORMAT_TAG};
use crate::nbt::{Compound, Tag};
use crate::world::{CELL_COUNT, cell_index};

/// In a section: a sub-chunk, and its biomes, as Bedrock packs them.
pub const BLOCKS_TAG: &str = "bedrock:blocks";
pub const BIOMES_TAG: &str = "bedrock:biomes";
/// In a chunk: the cells whose states a block entity decides, each with its position and its `state` as text.
pub const DECIDED_TAG: &str = "bedrock:decided";

/// The heights come before the biomes.
const HEIGHTS_BYTES: usize = 512;
/// The chunks of the Caves and Cliffs experiment, which counted the overworld's sub-chunks from its new bottom.
const EXPERIMENTAL_VERSIONS: std::ops::RangeInclusive<u8> = 24..=28;

pub fn lowest_section(dimension: i32) -> i32 {
    if dimension == keys::OVERWORLD { -4 } else { 0 }
}

/// For what follows a chunk's prefix in a key.
pub fn is_wanted(tag: &[u8]) -> bool {
    use keys::{
        BLOCK_ENTITIES, DATA_2D, DATA_3D, GENERATION_STATE, OLD_VERSION, PENDING_TICKS, POCKET_TERRAIN, SUB_CHUNK,
        VERSION,
    };
    matches!(
        tag,
        [SUB_CHUNK, _]
            | [DATA_3D
                | VERSION
                | DATA_2D
                | POCKET_TERRAIN
                | BLOCK_ENTITIES
                | PENDING_TICKS
                | GENERATION_STATE
                | OLD_VERSION]
    )
}

/// A record is its tag, a sub-chunk's height, a length and the value.
pub fn push_record(packed: &mut Vec<u8>, tag: &[u8], value: &[u8]) {
    packed.extend([tag[0], tag.get(1).copied().unwrap_or(0)]);
    packed.extend((value.len() as u32).to_le_bytes());
    packed.extend(value);
}

fn records(mut packed: &[u8]) -> impl Iterator<Item = (u8, i8, &[u8])> + Clone {
    std::iter::from_fn(move || {
        let (&[tag, y, len @ ..], rest) = packed.split_first_chunk::<6>()?;
        let (value, rest) = rest.split_at_checked(u32::from_le_bytes(len) as usize)?;
        packed = rest;
        Some((tag, y.cast_signed(), value))
    })
}

pub fn convert(packed: &[u8], dimension: i32, out: &mut Vec<u8>) -> Result<(), Fault> {
    let record = |wanted: u8| records(packed).find(|(tag, ..)| *tag == wanted).map(|(.., value)| value);
    let version = record(keys::VERSION).or(record(keys::OLD_VERSION)).and_then(<[u8]>::first);
    let is_shifted = version.is_some_and(|version| EXPERIMENTAL_VERSIONS.contains(version));
    let shift = if is_shifted { lowest_section(dimension) } else { 0 };
    let stored = records(packed).filter(|(tag, ..)| *tag == keys::SUB_CHUNK);
    let mut sub_chunks: BTreeMap<i32, Cow<[u8]>> =
        stored.map(|(_, y, value)| (i32::from(y) + shift, value.into())).collect();
    if let Some(terrain) = record(keys::POCKET_TERRAIN).filter(|_| sub_chunks.is_empty()) {
        sub_chunks = (0..8)
            .map(|y| Ok::<_, Fault>((y, pocket_sub_chunk(terrain, y as usize)?.into())))
            .collect::<Result<_, _>>()?;
    }

    let is_finished = record(keys::GENERATION_STATE).is_none_or(|state| state.first() == Some(&2));
    let mut fields = compound([
        ("DataVersion", Value::Int(DATA_VERSION)),
        ("Status", if is_finished { "full" } else { "features" }.into()),
    ]);
    fields.insert(FORMAT_TAG.to_owned(), format!("chunk version {}", version.unwrap_or(&0)).into());
    fields.extend(convert_block_entities(record(keys::BLOCK_ENTITIES).unwrap_or_default(), &sub_chunks)?);
    nbt::read_each(record(keys::PENDING_TICKS).unwrap_or_default(), |ticks| fields.extend(convert_ticks(ticks)))?;
    let columns =
        record(keys::DATA_2D).and_then(|data| data.get(HEIGHTS_BYTES..HEIGHTS_BYTES + 256)).map(<[u8]>::to_vec);
    // Pocket Edition kept each column's biome with its colour of grass, at the very end.
    let in_terrain = || Some(record(keys::POCKET_TERRAIN)?.get(82_176..83_200)?.iter().step_by(4).copied().collect());
    if let Some(columns) = columns.or_else(in_terrain) {
        fields
            .insert("Biomes".to_owned(), Value::IntArray(IntArray::new(columns.into_iter().map(i32::from).collect())));
    }

    let biomes = split_biomes(record(keys::DATA_3D).unwrap_or_default());
    let heights =
        sub_chunks.keys().next().zip(sub_chunks.keys().next_back()).map_or(0..0, |(bottom, top)| *bottom..top + 1);
    let mut document = Document::new(out, &fields)?;
    document.list("sections", heights, |section, y| {
        section.int("Y", y);
        let biomes = biomes.get((y - lowest_section(dimension)).max(0) as usize).or(biomes.last());
        sub_chunks.get(&y).inspect(|blocks| section.bytes(BLOCKS_TAG, blocks));
        biomes.inspect(|biomes| section.bytes(BIOMES_TAG, biomes));
    });
    document.finish();
    Ok(())
}

/// One eighth of a chunk of Pocket Edition, whose columns are 128 cells high, in the oldest form of a sub-chunk.
fn pocket_sub_chunk(terrain: &[u8], y: usize) -> Result<Vec<u8>, Fault> {
    let (ids, metadata) = terrain.get(..12 * CELL_COUNT).ok_or(Fault::WrongLength("terrain"))?.split_at(8 * CELL_COUNT);
    let ids = ids.chunks_exact(128).flat_map(|column| &column[16 * y..][..16]);
    let metadata = metadata.chunks_exact(64).flat_map(|column| &column[8 * y..][..8]);
    Ok([0].iter().chain(ids).chain(metadata).copied().collect())
}

/// From the bottom up. Those that cannot be read go on as one that cannot, which gives a warning when it is unpacked.
fn split_biomes(record: &[u8]) -> Vec<&[u8]> {
    let (mut rest, mut sections) = (record.get(HEIGHTS_BYTES..).unwrap_or_default(), Vec::new());
    while !rest.is_empty() && sections.len() < 256 {
        let Ok(biomes) = take_biomes(&mut rest) else {
            sections.push(&[][..]);
            break;
        };
        let below = sections.last().copied();
        sections.extend(biomes.or(below));
    }
    sections
}

fn convert_block_entities(record: &[u8], sub_chunks: &BTreeMap<i32, Cow<[u8]>>) -> Result<Compound, Fault> {
    let (mut block_entities, mut frames, mut decided) = (Vec::new(), Vec::new(), Vec::new());
    let parsed: BTreeMap<_, _> =
        sub_chunks.iter().map(|(y, bytes)| (*y, LazyCell::new(|| Stored::parse(bytes).ok()))).collect();
    nbt::read_each(record, |tag| {
        let Some(pos) = tag.position() else { return };
        // A damaged sub-chunk is reported when its blocks are read.
        let block = || parsed.get(&(pos.y >> 4))?.as_ref()?.blocks_at(cell_index(pos)).ok()?.into_iter().next();
        let placed = block_entities::convert(tag, pos, block);
        block_entities.extend(placed.block_entity.map(|data| at(pos, data)));
        frames.extend(placed.entity);
        decided.extend(placed.state.map(|state| at(pos, compound([("state", state.to_string().into())]))));
    })?;
    Ok(compound([("block_entities", list(block_entities)), ("Entities", list(frames)), (DECIDED_TAG, list(decided))]))
}

fn at(pos: BlockPos, mut fields: Compound) -> Compound {
    fields.extend(compound(["x", "y", "z"].into_iter().zip(pos.to_array().map(Value::Int))));
    fields
}

fn convert_ticks(ticks: Tag) -> Compound {
    let now = ticks.get("currentTick").and_then(Tag::long).unwrap_or(0);
    let (mut blocks, mut fluids) = (Vec::new(), Vec::new());
    for tick in ticks.each(&["tickList"]) {
        let block = tick.get("blockState").and_then(|state| Block::read(state).ok()).map(|block| block.to_java());
        let (Some(pos), Some(block)) = (tick.position(), block) else { continue };
        let delay = tick.get("time").and_then(Tag::long).unwrap_or(now).saturating_sub(now).clamp(0, i32::MAX.into());
        let list = if matches!(block.short_name(), "water" | "lava") { &mut fluids } else { &mut blocks };
        list.push(at(pos, compound([("i", block.name.into()), ("t", Value::Int(delay as i32))])));
    }
    compound([("block_ticks", list(blocks)), ("fluid_ticks", list(fluids))])
}

pub fn convert_entities(packed: &[u8], out: &mut Vec<u8>) -> Result<(), Fault> {
    let mut found = entities::Linked::default();
    nbt::read_each(packed, |entity| found.add(entity))?;
    let found = found.finish();
    Document::new(out, &compound([("DataVersion", Value::Int(DATA_VERSION)), ("Entities", list(found))]))?.finish();
    Ok(())
}
