//! Where one dimension keeps its chunks, in any edition. Each comes out as NBT of Java's shape.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use super::compression::{Compression, MAX_CHUNK_BYTES};
use super::files::Files;
use super::region::{FileRegion, FileStore, Folders, Header, Packing};
use super::{Fault, bedrock, console};
use crate::geom::{BlockBox, ChunkPos};
use crate::nbt::{Index, Tag};
use crate::world::summary::RegionPos;

/// One huge chunk must not cost its memory for ever.
const KEPT_BYTES: usize = 1 << 20;

pub enum Store {
    Files(FileStore),
    Database(bedrock::Chunks),
}

/// The chunks of one region, ready to read. A database has no regions of its own, and is read in the same squares.
pub enum Region<'a> {
    Files(FileRegion<'a>),
    Database(&'a bedrock::Chunks, RegionPos),
}

/// What reading a chunk needs. Keep it to read many without allocating.
#[derive(Default)]
pub struct Buffers {
    packed: Vec<u8>,
    unpacked: Vec<u8>,
    converted: Vec<u8>,
    index: Index,
}

impl Store {
    pub fn new(files: Arc<Files>, folders: Folders) -> Self {
        match folders.database {
            Some(chunks) => Self::Database(chunks),
            None => Self::Files(FileStore::new(files, folders)),
        }
    }

    /// What tells this dimension from every other.
    pub fn identity(&self) -> String {
        match self {
            Self::Files(files) => files.path().display().to_string(),
            Self::Database(chunks) => chunks.identity(),
        }
    }

    pub fn has_file(&self, region: RegionPos) -> bool {
        matches!(self, Self::Files(files) if files.has_file(region))
    }

    /// Where the entities are kept that are not in the chunks themselves.
    pub fn of_entities(&self) -> Self {
        match self {
            Self::Files(files) => Self::Files(files.of_entities()),
            Self::Database(chunks) => Self::Database(chunks.of_entities()),
        }
    }

    /// In order of x and z. A database is read through to find them, once.
    pub fn regions(&self) -> Vec<RegionPos> {
        match self {
            Self::Files(files) => files.regions(),
            Self::Database(chunks) => chunks.regions(),
        }
    }

    /// At least those that have chunks in `area`.
    pub fn regions_near(&self, area: BlockBox) -> Vec<RegionPos> {
        match self {
            Self::Files(files) => files.regions(),
            Self::Database(chunks) => chunks.regions_near(area),
        }
    }

    pub fn chunks(&self, region: RegionPos) -> Vec<ChunkPos> {
        match self {
            Self::Files(files) => files.chunks(region),
            Self::Database(chunks) => chunks.chunks(region),
        }
    }

    /// As many of the regions as can be found without reading chunks.
    pub fn known_regions(&self) -> Vec<RegionPos> {
        match self {
            Self::Files(files) => files.regions(),
            Self::Database(chunks) => chunks.known_regions(),
        }
    }

    /// As many of a region's chunks as can be found without reading any.
    pub fn known_chunks(&self, region: RegionPos) -> Vec<ChunkPos> {
        match self {
            Self::Files(files) => files.chunks(region),
            Self::Database(chunks) => chunks.known_chunks(region),
        }
    }

    /// Whether the known regions and chunks are all that there are.
    pub fn is_listed(&self) -> bool {
        !matches!(self, Self::Database(chunks) if !chunks.is_listed())
    }

    /// A number that changes whenever the region's content does, and may change when it does not.
    pub fn version(&self, region: RegionPos) -> u64 {
        match self {
            Self::Files(files) => files.version(region),
            Self::Database(chunks) => chunks.version(region),
        }
    }

    /// A text that changes when any chunk is saved.
    pub fn saved_version(&self) -> String {
        match self {
            Self::Files(files) => {
                let of_region = |region| format!("{region}{}", files.saved_version(region));
                files.regions().into_iter().map(of_region).collect()
            }
            Self::Database(chunks) => chunks.database().snapshot().last_sequence().to_string(),
        }
    }

    pub fn bytes(&self, region: RegionPos) -> u64 {
        match self {
            Self::Files(files) => files.bytes(region),
            Self::Database(chunks) => chunks.bytes(region),
        }
    }

    pub fn open(&self, region: RegionPos) -> Region<'_> {
        match self {
            Self::Files(files) => Region::Files(files.open(region)),
            Self::Database(chunks) => Region::Database(chunks, region),
        }
    }
}

impl Region<'_> {
    /// A region file's header, with the version of the file that it was read from.
    pub fn header(&self) -> Option<(&Header, u64)> {
        if let Self::Files(region) = self { region.header() } else { None }
    }

    /// Those that may exist, in the order that is the quickest to read.
    pub fn chunks(&self) -> Vec<ChunkPos> {
        match self {
            Self::Files(region) => region.chunks(),
            Self::Database(chunks, region) => chunks.candidates(*region),
        }
    }

    /// Whether its file has been written since it was opened. A database deals with that by itself.
    pub fn is_stale(&self) -> bool {
        matches!(self, Self::Files(region) if region.is_stale())
    }

    pub fn path_of(&self, pos: ChunkPos) -> PathBuf {
        match self {
            Self::Files(region) => region.path_of(pos),
            Self::Database(chunks, _) => chunks.path().to_owned(),
        }
    }

    pub fn saved_at(&self, pos: ChunkPos) -> Option<u32> {
        if let Self::Files(region) = self { region.saved_at(pos) } else { None }
    }

    /// A hash of all that it stores, if that can be had without reading each chunk on its own.
    pub fn fingerprint(&self) -> Option<u64> {
        if let Self::Files(region) = self { region.fingerprint() } else { None }
    }

    /// A chunk's bytes as they are stored, or `None` if there is no such chunk.
    pub fn packed<'b>(&self, pos: ChunkPos, buffers: &'b mut Buffers) -> Result<Option<&'b [u8]>, Fault> {
        Ok(self.fetch(pos, &mut buffers.packed)?.map(|(_, range)| &buffers.packed[range]))
    }

    /// The root tag of a chunk, or `None` if there is no such chunk.
    pub fn read<'b>(&self, pos: ChunkPos, buffers: &'b mut Buffers) -> Result<Option<Tag<'b>>, Fault> {
        Ok(self.read_sized(pos, buffers)?.map(|(root, _)| root))
    }

    /// The same, with how many bytes it takes as it is stored.
    pub fn read_sized<'b>(&self, pos: ChunkPos, buffers: &'b mut Buffers) -> Result<Option<(Tag<'b>, usize)>, Fault> {
        let Buffers { packed, unpacked, converted, index } = buffers;
        let Some((packing, range)) = self.fetch(pos, packed)? else { return Ok(None) };
        let size = range.len();
        let document = match (self, packing) {
            (Self::Database(chunks, _), _) => chunks.convert(packed, converted).map(|()| &converted[..])?,
            (_, Packing::Console(platform)) => {
                console::convert(platform, &packed[range], unpacked, converted).map(|()| &converted[..])?
            }
            (_, Packing::Compressed(Compression::None)) => &packed[range],
            // The checksum may lie past the end.
            (_, Packing::Compressed(compression)) => {
                compression.unpack(&packed[range.start..], unpacked, MAX_CHUNK_BYTES)?
            }
        };
        Ok(Some((index.parse(document)?, size)))
    }

    fn fetch(&self, pos: ChunkPos, packed: &mut Vec<u8>) -> Result<Option<(Packing, Range<usize>)>, Fault> {
        if packed.capacity() > KEPT_BYTES {
            *packed = Vec::new();
        }
        match self {
            Self::Files(region) => region.fetch(pos, packed),
            Self::Database(chunks, _) => {
                Ok(chunks.fetch(pos, packed)?.then_some((Packing::Compressed(Compression::None), 0..packed.len())))
            }
        }
    }
}
