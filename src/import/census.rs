//! Reads every chunk of a dimension, on all cores, to say what state it is in.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::chunk::{Era, Reader, Stored};
use super::level::Level;
use super::source::SaveSource;
use super::store::{Buffers, Region, Store};
use super::{Edition, Fault, OpenError, Save};
use crate::block::{Registry, StateId};
use crate::geom::{BlockBox, ChunkPos};
use crate::world::summary::{LazyChunk, RegionPos, region_of};
use crate::world::{ChunkSource, DamagedChunk};

#[derive(Debug, Default)]
pub struct Census {
    /// Where chunks have a file each, there are none.
    pub regions: usize,
    pub bytes: u64,
    /// Round every stored chunk. Its heights are those of the sections that were read, if any were.
    pub extent: Option<BlockBox>,
    pub chunks: u64,
    pub finished: u64,
    pub unfinished: u64,
    /// In order of position.
    pub damaged: Vec<DamagedChunk>,
    /// The chunks of the entity regions that cannot be read, in order of position.
    pub damaged_entities: Vec<DamagedChunk>,
    /// In order of position.
    pub misplaced: Vec<Misplaced>,
    /// How many chunks each format holds.
    pub formats: BTreeMap<String, u64>,
    pub data_versions: BTreeMap<i32, u64>,
    /// How many cells hold each block that no definition names.
    pub unknown_blocks: BTreeMap<String, u64>,
}

/// A chunk that records another position than that of its place in its file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{file}: chunk {} {} claims to be chunk {} {}", pos.x, pos.z, claimed.x, claimed.z)]
pub struct Misplaced {
    pub file: String,
    pub pos: ChunkPos,
    pub claimed: ChunkPos,
}

impl Misplaced {
    fn find(region: &Region, pos: ChunkPos, claimed: Option<ChunkPos>) -> Vec<Self> {
        let misplaced = |claimed| Self { file: region.path_of(pos).display().to_string(), pos, claimed };
        claimed.filter(|claimed| *claimed != pos).map(misplaced).into_iter().collect()
    }
}

/// The census of one dimension, about to be taken.
pub struct Counter(SaveSource);

impl Save {
    pub fn counter(&self, dimension: Option<&str>) -> Result<Counter, OpenError> {
        self.dimension(dimension).map(Counter)
    }
}

impl Counter {
    pub fn dimension(&self) -> &str {
        &self.0.dimension().name
    }

    /// The settings that hold in it.
    pub fn level(&self) -> &Level {
        &self.0.level
    }

    pub fn regions(&self) -> Vec<RegionPos> {
        self.0.store.regions()
    }

    /// Calls `done` after each region. Without a `registry` it reads only their headers.
    pub fn count(&self, registry: Option<&Registry>, done: impl Fn() + Sync) -> Census {
        let count = |region| {
            let census = self.count_region(region, registry);
            done();
            census
        };
        let mut census = self.regions().into_par_iter().map(count).reduce(Census::default, Census::merged);
        if registry.is_some() {
            let entities = self.0.store.of_entities();
            let regions = entities.regions().into_par_iter().map(|region| check_entities(&entities, region));
            census = census.merged(regions.reduce(Census::default, Census::merged));
        }
        census.damaged.sort_by_key(|damage| damage.pos);
        census.damaged_entities.sort_by_key(|damage| damage.pos);
        census.misplaced.sort_by_key(|chunk| chunk.pos);
        census
    }

    fn count_region(&self, region: RegionPos, registry: Option<&Registry>) -> Census {
        let (source, chunks) = (&self.0, self.0.store.chunks(region));
        let extent = chunks.iter().map(|pos| pos.footprint()).reduce(BlockBox::union);
        let bytes = source.store.bytes(region);
        let regions = source.store.has_file(region).into();
        let listed = Census { regions, bytes, extent, chunks: chunks.len() as u64, ..Census::default() };
        let Some(registry) = registry else { return listed };
        let open = source.store.open(region);
        let oldest_format = match regions {
            _ if source.save().edition() == Edition::McCpp => "MC-CPP",
            0 => "Alpha",
            _ => "McRegion",
        };
        let count_some = |chunks: &[ChunkPos]| {
            let mut translator = source.translator(registry);
            let counts = chunks.iter().map(|&pos| {
                let counted = source.read(&open, pos, |stored| {
                    let format = if stored.era == Era::Columns { oldest_format } else { "Anvil" };
                    let census = Census::of_chunk(stored, pos, &mut Reader::new(stored, &mut translator), registry)?;
                    let misplaced = Misplaced::find(&open, pos, stored.claimed_position());
                    Ok(match stored.converted_from() {
                        // Its DataVersion is that of the conversion.
                        Some(format) => {
                            Census { formats: [(format, 1)].into(), misplaced, data_versions: [].into(), ..census }
                        }
                        None => Census { formats: [(format.to_owned(), 1)].into(), misplaced, ..census },
                    })
                });
                counted.map_or_else(
                    |damage| Census { damaged: vec![damage], ..Census::default() },
                    Option::unwrap_or_default,
                )
            });
            counts.fold(Census::default(), Census::merged)
        };
        listed.merged(chunks.par_chunks(64).map(count_some).reduce(Census::default, Census::merged))
    }
}

fn check_entities(store: &Store, pos: RegionPos) -> Census {
    let (region, mut buffers, mut census) = (store.open(pos), Buffers::default(), Census::default());
    for pos in region.chunks() {
        let claimed = region.read(pos, &mut buffers).and_then(|root| {
            let Some(root) = root else { return Ok(None) };
            root.get("Entities").filter(|list| list.is_list()).ok_or(Fault::Missing("Entities"))?;
            let position = root.get("Position").and_then(|position| position.ints()?.first_chunk());
            Ok(position.map(|[x, z]| ChunkPos::new(i32::from_be_bytes(*x), i32::from_be_bytes(*z))))
        });
        match claimed {
            Ok(claimed) => census.misplaced.extend(Misplaced::find(&region, pos, claimed)),
            // A running server was writing the file.
            Err(_) if region.is_stale() && store.open(region_of(pos)).read(pos, &mut buffers).is_ok() => {}
            Err(fault) => {
                let file = region.path_of(pos).display().to_string();
                census.damaged_entities.push(DamagedChunk { file, pos, reason: fault.to_string() });
            }
        }
    }
    census
}

impl Census {
    fn of_chunk(stored: &Stored, pos: ChunkPos, reader: &mut Reader, registry: &Registry) -> Result<Self, Fault> {
        let (mut census, sections) = (Self::default(), stored.sections());
        for section in sections.clone() {
            let cells = reader.blocks(section);
            if reader.may_hold(section, |state| !registry[state].block.known) {
                cells.runs().for_each(|(state, count)| census.note(state, count as u64, registry));
            }
        }
        reader.check()?;
        reader.check_biomes();
        let top = pos.section(sections.end - 1).origin() + 15;
        Ok(Self {
            extent: (!sections.is_empty()).then(|| BlockBox::new(pos.section(sections.start).origin(), top)),
            finished: stored.is_finished().into(),
            unfinished: (!stored.is_finished()).into(),
            data_versions: stored.data_version.map(|version| (version, 1)).into_iter().collect(),
            ..census
        })
    }

    fn note(&mut self, state: StateId, cells: u64, registry: &Registry) {
        let block = &registry[state].block;
        if !block.known {
            *self.unknown_blocks.entry(block.name.to_string()).or_default() += cells;
        }
    }

    pub fn merged(mut self, other: Self) -> Self {
        fn add<K: Ord>(counts: &mut BTreeMap<K, u64>, more: BTreeMap<K, u64>) {
            for (key, count) in more {
                *counts.entry(key).or_default() += count;
            }
        }
        self.regions += other.regions;
        self.bytes += other.bytes;
        self.extent = self.extent.into_iter().chain(other.extent).reduce(BlockBox::union);
        self.chunks += other.chunks;
        self.finished += other.finished;
        self.unfinished += other.unfinished;
        self.damaged.extend(other.damaged);
        self.damaged_entities.extend(other.damaged_entities);
        self.misplaced.extend(other.misplaced);
        add(&mut self.formats, other.formats);
        add(&mut self.data_versions, other.data_versions);
        add(&mut self.unknown_blocks, other.unknown_blocks);
        self
    }
}
