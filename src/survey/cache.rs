//! Region summaries on disk, one file for each region and palette.
//!
//! A file is a checksum, then one LZ4 block: a line of JSON for the names and chunks, and a record for each column. The
//! checksum is seeded with all that the summary depends on, so a stale file fails it just as a damaged one does.

use std::fs;
use std::hash::Hash;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Once;

use bytemuck::{Pod, Zeroable};
use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::reader::RegionSummary;
use crate::block::{NamedState, Registry};
use crate::geom::{BlockPos, ChunkPos};
use crate::world::summary::{ChunkFacts, ChunkStatus, ChunkSummary, Column, Cover, RegionPos, TopBlocks};
use crate::world::{Biome, Marker, MarkerKind};

/// Changes with the layout of a file or the rule for columns. A new release does not trust old files either.
const FORMAT: &str = concat!("5 ", env!("CARGO_PKG_VERSION"));

/// What is kept of other worlds and dimensions than the one being mapped: some 5,000 whole regions.
const BUDGET: u64 = 2 << 30;

pub struct Cache {
    /// This dimension's. The others' lie beside it.
    folder: PathBuf,
    seed: u64,
    trimmed: Once,
}

impl Cache {
    pub fn new(root: &Path, identity: &str, registry: &Registry) -> Self {
        Self {
            folder: root.join(format!("{:016x}", xxh3_64(identity.as_bytes()))),
            seed: xxh3_64_with_seed(FORMAT.as_bytes(), registry.fingerprint()),
            trimmed: Once::new(),
        }
    }

    /// Call this before writing. A run that only reads is spared the cost.
    pub fn make_room(&self) {
        self.trimmed.call_once(|| self.trim(BUDGET));
    }

    /// Removes the other dimensions' oldest files, until the rest take no more than `budget` bytes.
    pub(super) fn trim(&self, budget: u64) {
        let others = WalkDir::new(self.folder.parent().unwrap_or(&self.folder)).min_depth(1).max_depth(2).into_iter();
        let is_ours = |name: &str| name.len() == 16 && u64::from_str_radix(name, 16).is_ok();
        let others = others.filter_entry(|entry| {
            entry.depth() == 2 || entry.path() != self.folder && entry.file_name().to_str().is_some_and(is_ours)
        });
        let files = others.flatten().filter(|entry| entry.depth() == 2).filter_map(|entry| {
            let metadata = entry.metadata().ok()?;
            Some((metadata.modified().ok()?, metadata.len(), entry.into_path()))
        });
        let mut total = 0;
        for (_, len, path) in files.sorted().rev() {
            total += len;
            if total > budget && fs::remove_file(&path).is_ok() {
                // This fails until the folder is empty.
                drop(path.parent().map(fs::remove_dir));
            }
        }
    }

    pub fn file(&self, top_blocks: TopBlocks, region: RegionPos, stamp: u64) -> File {
        File {
            path: self.folder.join(format!("r.{}.{}.{top_blocks}", region.x, region.y)),
            seed: xxh3_64_with_seed(&stamp.to_le_bytes(), self.seed),
        }
    }
}

pub struct File {
    path: PathBuf,
    seed: u64,
}

#[derive(Serialize, Deserialize)]
struct Header {
    states: Vec<NamedState>,
    biomes: Vec<String>,
    chunks: Vec<ChunkRecord>,
}

/// Its position, whether it has columns, its status, inhabited time and time saved, and its signs.
#[derive(Serialize, Deserialize)]
struct ChunkRecord([i32; 2], bool, u8, u32, u32, Vec<(BlockPos, String)>);

/// States and biomes are places in the header's lists.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct ColumnRecord {
    top: u16,
    under: u16,
    biome: u16,
    y: i16,
    depth: u8,
    cover_and_light: u8,
}

impl File {
    pub fn read(&self, registry: &Registry) -> Option<RegionSummary> {
        let bytes = fs::read(&self.path).ok()?;
        let (checksum, packed) = bytes.split_first_chunk()?;
        if *checksum != self.checksum(packed) {
            return None;
        }
        let body = lz4_flex::decompress_size_prepended(packed).ok()?;
        let (header, records) = body.split_at(body.iter().position(|byte| *byte == b'\n')? + 1);
        decode(serde_json::from_slice(header).ok()?, bytemuck::try_cast_slice(records).ok()?, registry)
    }

    pub fn write(&self, summary: &RegionSummary, registry: &Registry) -> io::Result<()> {
        let (header, records) = encode(summary, registry);
        let mut body = serde_json::to_vec(&header)?;
        body.push(b'\n');
        body.extend_from_slice(bytemuck::cast_slice(&records));
        let packed = lz4_flex::compress_prepend_size(&body);

        let folder = self.path.parent().unwrap_or(&self.path);
        fs::create_dir_all(folder)?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(&self.checksum(&packed))?;
        file.write_all(&packed)?;
        file.persist(&self.path)?;
        Ok(())
    }

    fn checksum(&self, packed: &[u8]) -> [u8; 8] {
        xxh3_64_with_seed(packed, self.seed).to_le_bytes()
    }
}

/// Numbers values as they are met. `last` is the answer for the column before, which is usually right again.
fn number<T: Hash + Eq>(met: &mut IndexSet<T, FxBuildHasher>, value: T, last: u16) -> u16 {
    if met.get_index(last.into()) == Some(&value) { last } else { met.insert_full(value).0 as u16 }
}

fn encode(summary: &RegionSummary, registry: &Registry) -> (Header, Vec<ColumnRecord>) {
    let (mut states, mut biomes) = (IndexSet::default(), IndexSet::default());
    let mut last = ColumnRecord::zeroed();
    let mut record = |column: &Column| {
        last = ColumnRecord {
            top: number(&mut states, column.top, last.top),
            under: number(&mut states, column.under, last.under),
            biome: number(&mut biomes, column.biome, last.biome),
            y: column.y,
            depth: column.depth,
            cover_and_light: (column.cover as u8) << 4 | column.light & 15,
        };
        last
    };
    let mut records = Vec::with_capacity(summary.len() * 256);
    for columns in summary.iter().filter_map(|(_, chunk)| chunk.columns.as_deref()) {
        records.extend(columns.iter().map(&mut record));
    }
    let chunks = summary.iter().map(|(pos, chunk)| {
        let ChunkFacts { status, inhabited, saved } = chunk.facts;
        let signs = chunk.signs.iter().map(|sign| (sign.pos, sign.label.clone())).collect();
        ChunkRecord([pos.x, pos.z], chunk.columns.is_some(), status as u8, inhabited, saved, signs)
    });
    let header = Header {
        states: states.into_iter().map(|state| NamedState::of(&registry[state])).collect(),
        biomes: biomes.into_iter().map(|biome| biome.name().to_owned()).collect(),
        chunks: chunks.collect(),
    };
    (header, records)
}

fn decode(header: Header, records: &[ColumnRecord], registry: &Registry) -> Option<RegionSummary> {
    let states = header.states.iter().map(|state| state.intern(registry)).collect_vec();
    let biomes = header.biomes.iter().map(|name| Biome::named(name)).collect_vec();
    let column = |record: ColumnRecord| Column {
        cover: Cover::from_repr(record.cover_and_light >> 4).unwrap_or_default(),
        top: states.get(usize::from(record.top)).copied().unwrap_or_default(),
        under: states.get(usize::from(record.under)).copied().unwrap_or_default(),
        y: record.y,
        depth: record.depth,
        light: record.cover_and_light & 15,
        biome: biomes.get(usize::from(record.biome)).copied().unwrap_or_default(),
    };
    let mut records = records.as_chunks::<256>().0.iter();
    let chunk = |ChunkRecord([x, z], has_columns, status, inhabited, saved, signs)| {
        let columns = if has_columns {
            Some(records.next()?.iter().copied().map(column).collect_vec().try_into().ok()?)
        } else {
            None
        };
        let signs = signs.into_iter().map(|(pos, label)| Marker { kind: MarkerKind::Sign, pos, label }).collect();
        let facts = ChunkFacts { status: ChunkStatus::from_repr(status)?, inhabited, saved };
        Some((ChunkPos::new(x, z), ChunkSummary { facts, columns, signs, ..ChunkSummary::default() }))
    };
    header.chunks.into_iter().map(chunk).collect()
}
