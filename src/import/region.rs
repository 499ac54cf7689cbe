//! Where one dimension keeps its chunks: in region files, or in a file each as Alpha and MC-CPP do.
//!
//! Nothing is kept open. A running server moves chunks about within a file, so each use reads the header afresh.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use itertools::Itertools;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::compression::{CHECKSUM_BYTES, Compression, MAX_CHUNK_BYTES};
use super::console::{self, Platform};
use super::files::{Blob, Files, Stamp};
use super::{Fault, bedrock};
use crate::geom::{ChunkPos, WORLD_LIMIT};
use crate::world::summary::{RegionPos, region_of, slots};

const SECTOR: usize = 4096;
const HEADER_BYTES: usize = 2 * SECTOR;
/// Added to the compression's number when the chunk is in a file of its own.
const EXTERNAL: u8 = 128;

/// A dimension's folders.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Folders {
    /// The folder of region files.
    pub regions: Option<PathBuf>,
    /// The folder above those of the chunk files.
    pub loose: Option<PathBuf>,
    /// The one region file that the user named.
    pub only: Option<(RegionPos, PathBuf)>,
    /// What Bedrock has in place of them all.
    pub database: Option<bedrock::Chunks>,
}

pub struct FileStore {
    files: Arc<Files>,
    folders: Folders,
    /// The chunk files, by their region's x and z.
    loose: OnceLock<BTreeMap<[i32; 2], Vec<ChunkPos>>>,
}

/// A region file's table of the place and the time of each chunk.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Header(Vec<u8>);

/// The chunks of one region, ready to read.
pub struct FileRegion<'a> {
    store: &'a FileStore,
    pos: RegionPos,
    /// `None` where chunks have a file each.
    file: Option<RegionFile>,
}

struct RegionFile {
    path: PathBuf,
    stamp: Stamp,
    open: Result<(Blob, Header), String>,
}

/// How a chunk's stored bytes become NBT.
#[derive(Clone, Copy)]
pub enum Packing {
    Compressed(Compression),
    Console(Platform),
}

/// The position in a name such as `r.-1.0.mca`.
pub fn region_named(name: &str) -> Option<RegionPos> {
    let ("r", x, z, "mca" | "mcr") = name.split('.').collect_tuple()? else { return None };
    let number = |text: &str| {
        let number = text.parse::<i32>().ok().filter(|number| number.unsigned_abs() < WORLD_LIMIT as u32 >> 9)?;
        (number.to_string() == text).then_some(number)
    };
    Some(RegionPos::new(number(x)?, number(z)?))
}

/// The chunks that have a file of their own below `folder`.
pub fn loose_chunks<'a>(files: &'a Files, folder: &'a Path) -> impl Iterator<Item = ChunkPos> + 'a {
    let subfolders = move |folder: PathBuf| {
        let is_residue =
            |name: &String| name.len() <= 2 && u8::from_str_radix(name, 36).is_ok_and(|number| number < 64);
        files.names(&folder).into_iter().filter(is_residue).map(move |name| folder.join(name))
    };
    subfolders(folder.to_owned()).flat_map(subfolders).flat_map(move |inner| {
        files.names(&inner).into_iter().filter_map(move |name| {
            let ("c", x, z, "dat") = name.split('.').collect_tuple()? else { return None };
            let number =
                |text| i32::from_str_radix(text, 36).ok().filter(|n| n.unsigned_abs() < WORLD_LIMIT as u32 >> 4);
            let pos = ChunkPos::new(number(x)?, number(z)?);
            (loose_path(folder, pos) == inner.join(&name)).then_some(pos)
        })
    })
}

pub fn loose_path(folder: &Path, pos: ChunkPos) -> PathBuf {
    let [x, z, folder_x, folder_z] = [pos.x, pos.z, pos.x & 63, pos.z & 63].map(base36);
    folder.join(format!("{folder_x}/{folder_z}/c.{x}.{z}.dat"))
}

fn base36(number: i32) -> String {
    let digit = char::from_digit(number.unsigned_abs() % 36, 36).expect("a remainder is a digit");
    match number {
        ..0 => format!("-{}", base36(-number)),
        0..36 => digit.to_string(),
        _ => format!("{}{digit}", base36(number / 36)),
    }
}

impl Header {
    fn word(&self, table: usize, pos: ChunkPos) -> Option<u32> {
        let slot = (pos.x & 31 | (pos.z & 31) << 5) as usize;
        Some(u32::from_be_bytes(*self.0.as_chunks().0.get(table * 1024 + slot)?))
    }

    /// The first sector and the count of sectors in one word, or 0 if there is no chunk.
    pub fn place(&self, pos: ChunkPos) -> u32 {
        self.word(0, pos).unwrap_or(0)
    }

    pub fn saved_at(&self, pos: ChunkPos) -> Option<u32> {
        self.word(1, pos).filter(|seconds| *seconds != 0)
    }

    /// A file cut inside its table of places has lost chunks that cannot be named. The first lost slot stands for them.
    fn is_cut_at(&self, pos: ChunkPos) -> bool {
        !self.0.is_empty() && self.0.len() / 4 == (pos.x & 31 | (pos.z & 31) << 5) as usize
    }

    fn holds(&self, pos: ChunkPos) -> bool {
        self.place(pos) != 0 || self.is_cut_at(pos)
    }
}

impl FileStore {
    pub fn new(files: Arc<Files>, folders: Folders) -> Self {
        Self { files, folders, loose: OnceLock::new() }
    }

    /// The file or folder that tells this dimension from every other.
    pub fn path(&self) -> &Path {
        let Folders { regions, loose, only, .. } = &self.folders;
        only.as_ref().map(|(_, file)| file).or(regions.as_ref()).or(loose.as_ref()).map_or(Path::new(""), |path| path)
    }

    pub fn files(&self) -> &Files {
        &self.files
    }

    /// Whether another program may be saving region files here.
    pub fn is_live(&self) -> bool {
        matches!(*self.files, Files::Disk) && self.folders.regions.is_some()
    }

    pub fn has_file(&self, region: RegionPos) -> bool {
        self.file_of(region).is_some()
    }

    /// The regions in which 1.17 and later keep the entities of these.
    pub fn of_entities(&self) -> Self {
        let regions = self.folders.regions.as_ref().map(|folder| folder.with_file_name("entities"));
        Self::new(self.files.clone(), Folders { regions, ..Folders::default() })
    }

    /// Every region that has a file, even an empty one, in order of x and z. No file is opened.
    pub fn regions(&self) -> Vec<RegionPos> {
        if let Some((region, _)) = self.folders.only {
            return vec![region];
        }
        let names = self.folders.regions.iter().flat_map(|folder| self.files.scan(folder));
        let in_files = names.filter_map(|name| Some(region_named(&name)?.to_array()));
        in_files.chain(self.loose().keys().copied()).sorted_unstable().dedup().map(RegionPos::from).collect()
    }

    fn loose(&self) -> &BTreeMap<[i32; 2], Vec<ChunkPos>> {
        self.loose.get_or_init(|| {
            let chunks = self.folders.loose.iter().flat_map(|folder| loose_chunks(&self.files, folder));
            chunks.into_group_map_by(|pos| region_of(*pos).to_array()).into_iter().collect()
        })
    }

    /// A converted world keeps its older files, which count only where no newer one has replaced them.
    fn file_of(&self, region: RegionPos) -> Option<(PathBuf, Stamp)> {
        let stamped = |path: PathBuf| self.files.stamp(&path).filter(|stamp| stamp.len > 0).map(|stamp| (path, stamp));
        if let Some((only, path)) = &self.folders.only {
            return stamped(path.clone()).filter(|_| *only == region);
        }
        let folder = self.folders.regions.as_ref()?;
        ["mca", "mcr"].iter().find_map(|kind| stamped(folder.join(format!("r.{}.{}.{kind}", region.x, region.y))))
    }

    /// Those of a region's one file, or of the files of its chunks.
    fn stamps(&self, region: RegionPos) -> Vec<Stamp> {
        match (self.file_of(region), &self.folders.loose) {
            (Some((_, stamp)), _) => vec![stamp],
            (None, Some(folder)) => {
                self.chunks(region).into_iter().filter_map(|pos| self.files.stamp(&loose_path(folder, pos))).collect()
            }
            (None, None) => Vec::new(),
        }
    }

    /// A number that changes whenever the region's content does, and may change when it does not. It is 0 for a region
    /// with no file.
    pub fn version(&self, region: RegionPos) -> u64 {
        self.stamps(region).iter().fold(0, |version, stamp| version.rotate_left(1) ^ stamp.version ^ stamp.touched)
    }

    /// A number that changes when the region is saved, but not when its files are linked or given to another owner.
    pub fn saved_version(&self, region: RegionPos) -> u64 {
        self.stamps(region).iter().fold(0, |version, stamp| version.rotate_left(1) ^ stamp.version)
    }

    pub fn bytes(&self, region: RegionPos) -> u64 {
        self.stamps(region).iter().map(|stamp| stamp.len).sum()
    }

    /// The chunks that a region holds. Only its header is read.
    pub fn chunks(&self, region: RegionPos) -> Vec<ChunkPos> {
        let Some((path, _)) = self.file_of(region) else {
            return self.loose().get(&region.to_array()).cloned().unwrap_or_default();
        };
        match self.files.head(&path, HEADER_BYTES).map(Header) {
            Ok(header) => slots(region).filter(|pos| header.holds(*pos)).collect(),
            Err(_) => slots(region).take(1).collect(),
        }
    }

    pub fn open(&self, region: RegionPos) -> FileRegion<'_> {
        let file = self.file_of(region).map(|(path, stamp)| {
            let open = self.files.open(&path).and_then(|blob| {
                let mut header = Header::default();
                blob.read_at(0, HEADER_BYTES, &mut header.0)?;
                Ok((blob, header))
            });
            RegionFile { path, stamp, open: open.map_err(|fault| fault.to_string()) }
        });
        FileRegion { store: self, pos: region, file }
    }
}

impl FileRegion<'_> {
    /// The header, with the version of the file that it was read from.
    pub fn header(&self) -> Option<(&Header, u64)> {
        let file = self.file.as_ref()?;
        Some((&file.open.as_ref().ok()?.1, file.stamp.version ^ file.stamp.touched))
    }

    /// In the order in which they lie in the file, which is the quickest to read.
    pub fn chunks(&self) -> Vec<ChunkPos> {
        match self.header() {
            Some((header, _)) => slots(self.pos)
                .filter(|pos| header.holds(*pos))
                .sorted_by_cached_key(|pos| header.place(*pos))
                .collect(),
            None => self.store.chunks(self.pos),
        }
    }

    /// Whether the file has been written since it was opened.
    pub fn is_stale(&self) -> bool {
        self.file.as_ref().is_some_and(|file| self.store.files.stamp(&file.path) != Some(file.stamp))
    }

    pub fn path_of(&self, pos: ChunkPos) -> PathBuf {
        match (&self.file, &self.store.folders.loose) {
            (Some(file), _) => file.path.clone(),
            (None, folder) => loose_path(folder.as_deref().unwrap_or(Path::new("")), pos),
        }
    }

    pub fn saved_at(&self, pos: ChunkPos) -> Option<u32> {
        match &self.file {
            Some(_) => self.header()?.0.saved_at(pos),
            None => self.store.files.stamp(&self.path_of(pos))?.modified,
        }
    }

    /// A hash of the whole file, unless it cannot be read or any chunk lies outside it.
    pub fn fingerprint(&self) -> Option<u64> {
        // Small enough to stay in the processor's cache.
        const PIECE: usize = 32 * SECTOR;
        let Some(file) = &self.file else { return self.store.folders.loose.is_none().then_some(0) };
        let (blob, _) = file.open.as_ref().ok()?;
        let is_stub = |sector: &[u8]| matches!(sector, [0, 0, 0, _, number, ..] if number & EXTERNAL != 0);
        let mut piece = Vec::new();
        (0..file.stamp.len as usize).step_by(PIECE).try_fold(1, |hash, offset| {
            blob.read_at(offset, PIECE, &mut piece).ok()?;
            (!piece.chunks(SECTOR).any(is_stub)).then(|| xxh3_64_with_seed(&piece, hash))
        })
    }

    /// Fills `packed`, and says how it is packed and where in it the data lies.
    pub fn fetch(&self, pos: ChunkPos, packed: &mut Vec<u8>) -> Result<Option<(Packing, Range<usize>)>, Fault> {
        match &self.file {
            Some(file) => self.read_packed(file, pos, packed),
            None => self.read_loose(pos, packed),
        }
    }

    fn read_loose(&self, pos: ChunkPos, packed: &mut Vec<u8>) -> Result<Option<(Packing, Range<usize>)>, Fault> {
        if self.store.folders.loose.is_none() {
            return Ok(None);
        }
        *packed = match self.store.files.read(&self.path_of(pos), MAX_CHUNK_BYTES) {
            Err(Fault::NoFile) => return Ok(None),
            read => read?,
        };
        Ok(Some((Packing::Compressed(Compression::of_file(packed)), 0..packed.len())))
    }

    fn read_packed(
        &self,
        file: &RegionFile,
        pos: ChunkPos,
        packed: &mut Vec<u8>,
    ) -> Result<Option<(Packing, Range<usize>)>, Fault> {
        let (blob, header) = file.open.as_ref().map_err(|reason| Fault::Io(reason.clone()))?;
        let place = header.place(pos) as usize;
        let (offset, sectors) = ((place >> 8) * SECTOR, place & 255);
        match place {
            0 if header.is_cut_at(pos) => return Err(Fault::TruncatedHeader),
            0 => return Ok(None),
            _ if offset < HEADER_BYTES => return Err(Fault::InsideHeader),
            _ => blob.read_at(offset, sectors.max(1) * SECTOR, packed)?,
        }
        if let Some(platform) = self.store.files.platform() {
            let end = console::stored_len(platform, packed)
                .filter(|end| *end <= packed.len())
                .ok_or(Fault::TruncatedChunk)?;
            return Ok(Some((Packing::Console(platform), 0..end)));
        }
        let &[len @ .., number] = packed.first_chunk::<5>().ok_or(Fault::TruncatedChunk)?;
        let end = match u32::from_be_bytes(len) as usize {
            0 => return Err(Fault::EmptyChunk),
            len => 4 + len,
        };
        let compression = Compression::numbered(number & !EXTERNAL)?;
        if number & EXTERNAL != 0 {
            let name = format!("c.{}.{}.mcc", pos.x, pos.z);
            *packed = match self.store.files.read(&file.path.with_file_name(&name), MAX_CHUNK_BYTES) {
                Err(Fault::NoFile) => return Err(Fault::NoExternalFile(name)),
                read => read?,
            };
            return Ok(Some((Packing::Compressed(compression), 0..packed.len())));
        }
        // Spigot and Forge let a chunk run past the 255 sectors that a header can count.
        if end + CHECKSUM_BYTES > packed.len() && end <= MAX_CHUNK_BYTES && (offset + end) as u64 <= file.stamp.len + 1
        {
            blob.read_at(offset, end + CHECKSUM_BYTES, packed)?;
        }
        // Some editors count one byte too many, which shows only in the last chunk of a file that is not padded.
        if end > packed.len() + 1 {
            return Err(Fault::TruncatedChunk);
        }
        // Others count too few. The game never reads as far as the checksum, so it does not notice.
        packed.truncate(end + CHECKSUM_BYTES);
        Ok(Some((Packing::Compressed(compression), 5..end.min(packed.len()))))
    }
}
