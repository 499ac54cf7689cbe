//! Read-only access to the files of a save, on disk or inside a zip.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::UNIX_EPOCH;

use itertools::{Either, Itertools};
use lru::LruCache;
use parking_lot::Mutex;
use xxhash_rust::xxh3::xxh3_64;
use zip::ZipArchive;

use super::Fault;
use super::compression::{Compression, MAX_CHUNK_BYTES, MAX_FILE_BYTES};
use crate::nbt::{Index, Tag};
use crate::text;

/// How much of a zip is kept unpacked.
const ZIP_CACHE_BYTES: usize = 96 << 20;

/// Paths inside a zip start with the zip's own, so that they read well in messages.
pub enum Files {
    Disk,
    Zip(Box<Zip>),
}

pub struct Zip {
    entries: BTreeMap<PathBuf, ZipEntry>,
    archive: Mutex<ZipArchive<BufReader<File>>>,
    unpacked: Mutex<LruCache<usize, Arc<Vec<u8>>>>,
}

struct ZipEntry {
    index: usize,
    stamp: Stamp,
}

/// A file's size, and a number that changes when its content does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp {
    pub len: u64,
    pub version: u64,
    /// In seconds since 1970.
    pub modified: Option<u32>,
}

/// An open file.
pub enum Blob {
    Disk(File),
    Memory(Arc<Vec<u8>>),
}

impl Blob {
    /// Replaces `out` with up to `len` bytes from `offset`: fewer only at the end of the file.
    pub fn read_at(&self, offset: usize, len: usize, out: &mut Vec<u8>) -> io::Result<()> {
        match self {
            Self::Memory(bytes) => {
                let rest = bytes.get(offset..).unwrap_or_default();
                rest[..len.min(rest.len())].clone_into(out);
            }
            Self::Disk(file) => {
                out.resize(len, 0);
                let mut filled = 0;
                while filled < len {
                    match read_at(file, &mut out[filled..], (offset + filled) as u64)? {
                        0 => break,
                        read => filled += read,
                    }
                }
                out.truncate(filled);
            }
        }
        Ok(())
    }
}

/// Many threads read one file, so this does not depend on its position.
fn read_at(file: &File, out: &mut [u8], offset: u64) -> io::Result<usize> {
    #[cfg(windows)]
    return std::os::windows::fs::FileExt::seek_read(file, out, offset);
    #[cfg(unix)]
    std::os::unix::fs::FileExt::read_at(file, out, offset)
}

/// It tells a file from another that was put in its place with the same time and size.
#[cfg(unix)]
fn inode(metadata: &fs::Metadata) -> u64 {
    std::os::unix::fs::MetadataExt::ino(metadata)
}

#[cfg(not(unix))]
fn inode(_: &fs::Metadata) -> u64 {
    0
}

impl Files {
    pub fn zip(path: &Path) -> Result<Self, Fault> {
        let archive = ZipArchive::new(BufReader::new(File::open(path)?)).map_err(io::Error::from)?;
        let mut entries = BTreeMap::new();
        for index in 0..archive.len() {
            let entry = archive.by_index_data(index).map_err(io::Error::from)?;
            let name = String::from_utf8_lossy(entry.name_raw());
            // Some Windows programs write backslashes, and macOS adds a shadow of every file.
            let parts = name.split(['/', '\\']).filter(|part| !matches!(*part, "" | "." | ".."));
            if !name.ends_with(['/', '\\']) && !name.starts_with("__MACOSX") {
                let version = entry.size() << 32 | u64::from(entry.crc32());
                let stamp = Stamp { len: entry.size(), version, modified: None };
                entries.insert(path.join(parts.collect::<PathBuf>()), ZipEntry { index, stamp });
            }
        }
        Ok(Self::Zip(Box::new(Zip { entries, archive: archive.into(), unpacked: LruCache::unbounded().into() })))
    }

    /// `None` unless `path` is a regular file: opening a pipe would block.
    pub fn stamp(&self, path: &Path) -> Option<Stamp> {
        match self {
            Self::Disk => {
                let metadata = fs::metadata(path).ok().filter(fs::Metadata::is_file)?;
                let modified = metadata.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
                let (seconds, nanoseconds) = modified.map_or((0, 0), |time| (time.as_secs(), time.subsec_nanos()));
                let facts = [seconds, nanoseconds.into(), metadata.len(), inode(&metadata)];
                let version = xxh3_64(bytemuck::bytes_of(&facts));
                Some(Stamp { len: metadata.len(), version, modified: seconds.try_into().ok() })
            }
            Self::Zip(zip) => Some(zip.entries.get(path)?.stamp),
        }
    }

    pub fn is_file(&self, path: &Path) -> bool {
        self.stamp(path).is_some()
    }

    pub fn is_dir(&self, path: &Path) -> bool {
        match self {
            Self::Disk => path.is_dir(),
            Self::Zip(zip) => zip.under(path).next().is_some(),
        }
    }

    /// The names in a folder, in no order; a folder in a zip comes once for each file in it. A folder that cannot be read has none.
    pub fn scan<'a>(&'a self, folder: &'a Path) -> impl Iterator<Item = String> + 'a {
        match self {
            Self::Disk => {
                let entries = fs::read_dir(folder).into_iter().flatten().flatten();
                Either::Left(entries.map(|entry| entry.file_name().to_string_lossy().into_owned()))
            }
            Self::Zip(zip) => Either::Right(
                zip.under(folder).filter_map(|rest| Some(rest.iter().next()?.to_string_lossy().into_owned())),
            ),
        }
    }

    /// The names in a folder, sorted.
    pub fn names(&self, folder: &Path) -> Vec<String> {
        self.scan(folder).dedup().sorted_unstable().collect()
    }

    pub fn open(&self, path: &Path) -> Result<Blob, Fault> {
        match self {
            Self::Disk => Ok(Blob::Disk(File::open(path)?)),
            Self::Zip(zip) => Ok(Blob::Memory(zip.unpack(path)?)),
        }
    }

    /// The first `len` bytes of a file. In a zip, the rest stays packed.
    pub fn head(&self, path: &Path, len: usize) -> Result<Vec<u8>, Fault> {
        let mut bytes = Vec::with_capacity(len);
        match self {
            Self::Disk => self.open(path)?.read_at(0, len, &mut bytes)?,
            Self::Zip(zip) => {
                let index = zip.entries.get(path).ok_or(Fault::NoFile)?.index;
                zip.archive
                    .lock()
                    .by_index(index)
                    .map_err(io::Error::from)?
                    .take(len as u64)
                    .read_to_end(&mut bytes)?;
            }
        }
        Ok(bytes)
    }

    pub fn read(&self, path: &Path, limit: usize) -> Result<Vec<u8>, Fault> {
        let len = self.stamp(path).ok_or(Fault::NoFile)?.len as usize;
        if len > limit {
            return Err(Fault::TooLarge(limit));
        }
        let mut bytes = Vec::new();
        self.open(path)?.read_at(0, len, &mut bytes)?;
        Ok(bytes)
    }

    /// A stray Latin-1 byte spoils only its own character.
    pub fn read_text(&self, path: &Path) -> Result<String, Fault> {
        Ok(encoding_rs::UTF_8.decode(&self.read(path, text::MAX_BYTES as usize)?).0.into_owned())
    }

    /// Gives `read` the root of a small NBT file, such as `level.dat`.
    pub fn read_nbt<T>(&self, path: &Path, read: impl FnOnce(Tag) -> T) -> Result<T, Fault> {
        let packed = self.read(path, MAX_CHUNK_BYTES)?;
        let mut buffer = Vec::new();
        let bytes = Compression::of_file(&packed).unpack(&packed, &mut buffer, MAX_CHUNK_BYTES)?;
        Ok(read(Index::default().parse(bytes)?))
    }
}

impl Zip {
    /// The paths of the files below `folder`, relative to it.
    fn under<'a>(&'a self, folder: &'a Path) -> impl Iterator<Item = &'a Path> {
        let after = self.entries.range::<Path, _>((Bound::Excluded(folder), Bound::Unbounded));
        after.map_while(move |(path, _)| path.strip_prefix(folder).ok())
    }

    fn unpack(&self, path: &Path) -> Result<Arc<Vec<u8>>, Fault> {
        let entry = self.entries.get(path).ok_or(Fault::NoFile)?;
        if entry.stamp.len > MAX_FILE_BYTES as u64 {
            return Err(Fault::TooLarge(MAX_FILE_BYTES));
        }
        let cached = || self.unpacked.lock().get(&entry.index).cloned();
        if let Some(bytes) = cached() {
            return Ok(bytes);
        }
        let mut archive = self.archive.lock();
        // Another thread may have unpacked it while this one waited.
        if let Some(bytes) = cached() {
            return Ok(bytes);
        }
        let mut bytes = Vec::with_capacity(entry.stamp.len as usize);
        archive.by_index(entry.index).map_err(io::Error::from)?.take(entry.stamp.len + 1).read_to_end(&mut bytes)?;
        let bytes = Arc::new(bytes);
        let mut unpacked = self.unpacked.lock();
        unpacked.put(entry.index, bytes.clone());
        // Four regions meet at a corner, and a viewer there needs them all.
        let mut total: usize = unpacked.iter().map(|(_, bytes)| bytes.len()).sum();
        while (total > ZIP_CACHE_BYTES && unpacked.len() > 4) || unpacked.len() > 256 {
            total -= unpacked.pop_lru().map_or(0, |(_, bytes)| bytes.len());
        }
        Ok(bytes)
    }
}
