//! One dimension's chunks in a Bedrock world's database.

use std::path::Path;
use std::sync::Arc;

use glam::Vec3Swizzles;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::listing::Catalog;
use super::{chunk, keys};
use crate::geom::{BlockBox, ChunkPos};
use crate::import::Fault;
use crate::import::compression::MAX_CHUNK_BYTES;
use crate::import::dimensions::canonical;
use crate::import::files::Files;
use crate::import::leveldb::{Database, Outdated, Reader, Snapshot, after_all};
use crate::world::summary::{RegionPos, slots};

/// Cheap to clone.
#[derive(Clone)]
pub struct Chunks {
    catalog: Arc<Catalog>,
    dimension: i32,
    /// As in Java, a chunk's entities are read apart from its blocks.
    is_of_entities: bool,
}

/// How much of a database one watcher has been told of.
#[derive(Clone, Default)]
pub struct Seen {
    snapshot: Option<Arc<Snapshot>>,
    has_listing: bool,
}

impl std::fmt::Debug for Chunks {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "dimension {} of {:?}", self.dimension, self.database())
    }
}

impl PartialEq for Chunks {
    fn eq(&self, other: &Self) -> bool {
        (self.path(), self.dimension) == (other.path(), other.dimension)
    }
}

impl Eq for Chunks {}

impl Chunks {
    /// The dimensions of the database in `folder` with their names, the overworld first.
    pub fn open(files: Arc<Files>, folder: &Path) -> Vec<(String, Self)> {
        let catalog = Arc::new(Catalog::new(Database::open(files, folder)));
        // Until it is listed, a few chunks in the nether or the end may have gone unnoticed.
        let assumed = if catalog.is_listed() { 0..=0 } else { 0..=2 };
        let chunks = |dimension| Self { catalog: catalog.clone(), dimension, is_of_entities: false };
        let dimensions = assumed.chain(catalog.known().dimensions()).unique();
        dimensions.map(|dimension| (dimension_name(dimension), chunks(dimension))).collect()
    }

    pub fn database(&self) -> &Database {
        &self.catalog.database
    }

    /// Bedrock's number for it.
    pub fn dimension(&self) -> i32 {
        self.dimension
    }

    pub fn path(&self) -> &Path {
        self.database().path()
    }

    /// What tells this dimension from every other.
    pub fn identity(&self) -> String {
        format!("{} {}", self.path().display(), self.dimension)
    }

    pub fn of_entities(&self) -> Self {
        Self { is_of_entities: true, ..self.clone() }
    }

    /// In order of x and z.
    pub fn regions(&self) -> Vec<RegionPos> {
        self.catalog.all().regions(self.dimension)
    }

    /// Those that may hold chunks of `area`, and perhaps others. A small area is not worth listing the database for.
    pub fn regions_near(&self, area: BlockBox) -> Vec<RegionPos> {
        const MOST_UNLISTED: usize = 64;
        let (first, last) = (area.min.xz() >> 9u8, area.max.xz() >> 9u8);
        let all = (first.x..=last.x).cartesian_product(first.y..=last.y).map(RegionPos::from);
        let few = all.take(MOST_UNLISTED + 1).collect_vec();
        if self.is_listed() || few.len() > MOST_UNLISTED { self.regions() } else { few }
    }

    pub fn chunks(&self, region: RegionPos) -> Vec<ChunkPos> {
        self.catalog.all().chunks(self.dimension, region)
    }

    pub fn known_regions(&self) -> Vec<RegionPos> {
        self.catalog.known().regions(self.dimension)
    }

    pub fn known_chunks(&self, region: RegionPos) -> Vec<ChunkPos> {
        self.catalog.known().chunks(self.dimension, region)
    }

    pub fn is_listed(&self) -> bool {
        self.catalog.is_listed()
    }

    /// The region's chunks, or until they are listed all that it has room for, in the order of their keys.
    pub fn candidates(&self, region: RegionPos) -> Vec<ChunkPos> {
        if self.is_listed() { self.chunks(region) } else { slots(region).sorted_by_key(|pos| (pos.x, pos.z)).collect() }
    }

    /// The region's share of the database's size, by its number of chunks.
    pub fn bytes(&self, region: RegionPos) -> u64 {
        self.database().snapshot().bytes() * self.chunks(region).len() as u64 / self.catalog.all().len().max(1) as u64
    }

    /// A number that changes whenever the region's blocks do.
    pub fn version(&self, region: RegionPos) -> u64 {
        let snapshot = self.database().snapshot();
        // Keys are sorted by x, and then by the lowest byte of z.
        (0..32).fold(0, |version, x| {
            let [first, last] = [0, 31].map(|z| keys::prefix(ChunkPos::new(region.x * 32 + x, region.y * 32 + z), 0));
            snapshot.version(&first[..5], &after_all(&last[..5]), version)
        })
    }

    /// Fills `packed` with the chunk's records, and says whether it has any.
    pub fn fetch(&self, pos: ChunkPos, packed: &mut Vec<u8>) -> Result<bool, Fault> {
        let prefix = keys::prefix(pos, self.dimension);
        self.database().read(|reader| {
            packed.clear();
            if self.is_of_entities {
                fetch_entities(reader, &prefix, packed)
            } else {
                fetch_terrain(reader, &prefix, packed)
            }
        })?
    }

    /// Whether any of the chunk's records or entities could have been in a damaged table.
    pub fn may_have_lost(&self, pos: ChunkPos) -> bool {
        let prefix = keys::prefix(pos, self.dimension);
        let look = |reader: &Reader| {
            for fetch in [fetch_terrain, fetch_entities] {
                drop(fetch(reader, &prefix, &mut Vec::new())?);
            }
            Ok(reader.has_met_damage())
        };
        self.database().is_damaged() && self.database().read(look).unwrap_or(true)
    }

    /// Writes the document that Java would have for the records that [`fetch`](Self::fetch) gave.
    pub fn convert(&self, packed: &[u8], document: &mut Vec<u8>) -> Result<(), Fault> {
        if self.is_of_entities {
            chunk::convert_entities(packed, document)
        } else {
            chunk::convert(packed, self.dimension, document)
        }
    }

    /// The height of the first cell of air above the ground at this x and z.
    pub fn surface(&self, x: i32, z: i32) -> Option<i32> {
        let prefix = keys::prefix(ChunkPos::new(x >> 4, z >> 4), self.dimension);
        [(keys::DATA_3D, chunk::lowest_section(self.dimension) * 16), (keys::DATA_2D, 0)].into_iter().find_map(
            |(tag, bottom)| {
                let heights = self.database().get(&[&prefix[..], &[tag]].concat()).ok()??;
                Some(
                    bottom
                        + i32::from(i16::from_le_bytes(
                            *heights.as_chunks().0.get((z & 15) as usize * 16 + (x & 15) as usize)?,
                        )),
                )
            },
        )
    }

    pub fn seen_now(&self) -> Seen {
        Seen { snapshot: Some(self.database().snapshot()), has_listing: self.is_listed() }
    }

    /// The chunks that have been written since `seen`, or `None` if nothing at all has been. The first call starts the
    /// listing, and the call after that is done gives a chunk of each region that it has brought to light.
    pub fn take_changes(&self, seen: &mut Seen) -> Option<Vec<ChunkPos>> {
        self.catalog.list_in_background();
        let (now, mut changed) = (self.database().refresh(), FxHashSet::default());
        let is_newly_listed = self.is_listed() && !std::mem::replace(&mut seen.has_listing, true);
        if is_newly_listed {
            let sampled: FxHashSet<_> = self.catalog.sample().regions(self.dimension).into_iter().collect();
            let unnoticed = self.regions().into_iter().filter(|region| !sampled.contains(region));
            changed.extend(unnoticed.filter_map(|region| self.chunks(region).first().copied()));
        }
        let earlier = seen.snapshot.clone().filter(|earlier| !Arc::ptr_eq(earlier, &now));
        if let Some(earlier) = &earlier {
            let mut note = |key: &[u8]| {
                let of_entities = key.strip_prefix(keys::ENTITY_LIST).and_then(keys::parse_prefix);
                let chunk = of_entities.or_else(|| keys::parse(key).map(|(pos, dimension, _)| (pos, dimension)));
                changed.extend(chunk.filter(|(_, dimension)| *dimension == self.dimension).map(|(pos, _)| pos));
            };
            seen.snapshot = self.database().changes_since(earlier, &mut note).ok().or(seen.snapshot.take());
        }
        self.catalog.catch_up();
        (is_newly_listed || earlier.is_some()).then(|| changed.into_iter().collect())
    }
}

pub fn dimension_name(number: i32) -> String {
    match number {
        1 => canonical("nether"),
        2 => canonical("end"),
        0 => canonical("overworld"),
        _ => format!("DIM{number}"),
    }
}

type Fetched = Result<Result<bool, Fault>, Outdated>;

fn fetch_terrain(reader: &Reader, prefix: &[u8], packed: &mut Vec<u8>) -> Fetched {
    let [from, to] = [keys::DATA_3D, keys::OLD_VERSION + 1].map(|tag| [prefix, &[tag]].concat());
    let found = reader.range(&from, &to, |key| chunk::is_wanted(&key[prefix.len()..]))?;
    if found.is_partial {
        return Ok(Err(Fault::Malformed("part of it lies in a damaged table")));
    }
    let is_version = |key: &[u8]| matches!(key[prefix.len()], keys::VERSION | keys::OLD_VERSION);
    let exists = found.entries.iter().any(|(key, _)| is_version(key));
    for (key, value) in &found.entries {
        chunk::push_record(packed, &key[prefix.len()..], value);
    }
    Ok(if packed.len() > MAX_CHUNK_BYTES { Err(Fault::TooLarge(MAX_CHUNK_BYTES)) } else { Ok(exists) })
}

fn fetch_entities(reader: &Reader, prefix: &[u8], packed: &mut Vec<u8>) -> Fetched {
    packed.extend(reader.get(&[prefix, &[keys::ENTITIES]].concat())?.unwrap_or_default());
    let ids = reader.get(&[keys::ENTITY_LIST, prefix].concat())?.unwrap_or_default();
    // The game leaves the ids of some entities that are gone in the list.
    for id in ids.as_chunks::<8>().0.iter().sorted().dedup() {
        packed.extend(reader.get(&[keys::ENTITY, id].concat())?.unwrap_or_default());
        if packed.len() > MAX_CHUNK_BYTES {
            return Ok(Err(Fault::TooLarge(MAX_CHUNK_BYTES)));
        }
    }
    Ok(Ok(!packed.is_empty()))
}
