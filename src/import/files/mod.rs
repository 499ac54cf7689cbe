//! Read-only access to the files of a save, on disk or inside an archive.

mod tar;
mod zip;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::ops::{Bound, Range};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::UNIX_EPOCH;

use itertools::{Either, Itertools};
use xxhash_rust::xxh3::xxh3_64;

use super::Fault;
use super::compression::{Compression, MAX_CHUNK_BYTES};
use super::console::Platform;
use crate::nbt::{Index, Tag};
use crate::text;

/// Paths inside an archive start with the archive's own, so that they read well in messages.
pub enum Files {
    Disk,
    Archive(Box<Contents>),
}

/// The files in an archive.
pub struct Contents {
    entries: BTreeMap<PathBuf, Entry>,
    storage: Storage,
    /// The console that saved them, whose regions hold chunks in forms of its own.
    platform: Option<Platform>,
}

#[derive(Clone, Copy)]
struct Entry {
    /// Its index in a zip, or else the offset of its first byte.
    place: usize,
    stamp: Stamp,
}

enum Storage {
    Zip(zip::Zip),
    /// The files lie unpacked, end to end.
    Flat(Arc<Blob>),
}

/// A file's size, and a number that changes when its content does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp {
    pub len: u64,
    pub version: u64,
    /// When the file system last saw it change in any way. Unlike its other times, no program can set this back.
    pub touched: u64,
    /// In seconds since 1970.
    pub modified: Option<u32>,
}

impl Stamp {
    /// That of a file in an archive, from a checksum of its content.
    fn of_entry(len: u64, version: u64, modified: Option<i64>) -> Self {
        Self { len, version, touched: 0, modified: modified.and_then(|seconds| seconds.try_into().ok()) }
    }
}

/// An open file.
pub enum Blob {
    Disk(File),
    Memory(Arc<Vec<u8>>),
    Slice { whole: Arc<Blob>, start: usize, len: usize },
}

impl Blob {
    /// Replaces `out` with up to `len` bytes from `offset`: fewer only at the end of the file.
    pub fn read_at(&self, offset: usize, len: usize, out: &mut Vec<u8>) -> io::Result<()> {
        match self {
            Self::Memory(bytes) => {
                let rest = bytes.get(offset..).unwrap_or_default();
                rest[..len.min(rest.len())].clone_into(out);
            }
            Self::Slice { whole, start, len: own } => {
                whole.read_at(start + offset.min(*own), len.min(own.saturating_sub(offset)), out)?;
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

/// The inode and its time of change. They tell a file from another that was put in its place with the same time and size.
#[cfg(unix)]
fn identity(metadata: &fs::Metadata) -> (u64, u64) {
    use std::os::unix::fs::MetadataExt;
    (metadata.ino(), (metadata.ctime() as u64) << 30 | metadata.ctime_nsec() as u64)
}

#[cfg(not(unix))]
fn identity(metadata: &fs::Metadata) -> (u64, u64) {
    let created = metadata.created().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    (0, created.map_or(0, |time| time.as_nanos() as u64))
}

/// The path of an archive's entry below its top. Some Windows programs write backslashes.
fn relative_path(name: &[u8]) -> Option<PathBuf> {
    let name = String::from_utf8_lossy(name);
    let parts = name.split(['/', '\\']).filter(|part| !matches!(*part, "" | "." | ".."));
    // macOS adds a shadow of every file.
    let is_shadow = name.starts_with("__MACOSX") || parts.clone().next_back()?.starts_with("._");
    (!name.ends_with(['/', '\\']) && !is_shadow).then(|| parts.collect())
}

impl Files {
    /// The files in the zip or tar at `path`, or `None` if it is neither.
    pub fn archive(path: &Path, magic: &[u8]) -> Result<Option<Self>, Fault> {
        let contents = if magic.starts_with(b"PK") { Some(zip::open(path)?) } else { tar::open(path, magic)? };
        Ok(contents.map(|contents| Self::Archive(contents.into())))
    }

    /// The files of a console's save, each with its place in `save`.
    pub fn of_console(platform: Platform, save: Vec<u8>, files: impl Iterator<Item = (PathBuf, Range<usize>)>) -> Self {
        let version = xxh3_64(&save);
        let entry = |place: Range<usize>| Entry {
            place: place.start,
            stamp: Stamp::of_entry(place.len() as u64, version, None),
        };
        let entries = files.map(|(path, place)| (path, entry(place))).collect();
        let storage = Storage::Flat(Blob::Memory(save.into()).into());
        Self::Archive(Contents { entries, storage, platform: Some(platform) }.into())
    }

    pub fn platform(&self) -> Option<Platform> {
        if let Self::Archive(contents) = self { contents.platform } else { None }
    }

    /// `None` unless `path` is a regular file: opening a pipe would block.
    pub fn stamp(&self, path: &Path) -> Option<Stamp> {
        match self {
            Self::Disk => {
                let metadata = fs::metadata(path).ok().filter(fs::Metadata::is_file)?;
                let modified = metadata.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
                let (seconds, nanoseconds) = modified.map_or((0, 0), |time| (time.as_secs(), time.subsec_nanos()));
                let (inode, touched) = identity(&metadata);
                let facts = [seconds, nanoseconds.into(), metadata.len(), inode];
                let version = xxh3_64(bytemuck::bytes_of(&facts));
                Some(Stamp { len: metadata.len(), version, touched, modified: seconds.try_into().ok() })
            }
            Self::Archive(contents) => Some(contents.entries.get(path)?.stamp),
        }
    }

    pub fn is_file(&self, path: &Path) -> bool {
        self.stamp(path).is_some()
    }

    pub fn is_dir(&self, path: &Path) -> bool {
        match self {
            Self::Disk => path.is_dir(),
            Self::Archive(contents) => contents.under(path).next().is_some(),
        }
    }

    /// The names in a folder, in no order; a folder in an archive comes once for each file in it. A folder that cannot be read has none.
    pub fn scan<'a>(&'a self, folder: &'a Path) -> impl Iterator<Item = String> + 'a {
        match self {
            Self::Disk => {
                let entries = fs::read_dir(folder).into_iter().flatten().flatten();
                Either::Left(entries.map(|entry| entry.file_name().to_string_lossy().into_owned()))
            }
            Self::Archive(contents) => Either::Right(
                contents.under(folder).filter_map(|rest| Some(rest.iter().next()?.to_string_lossy().into_owned())),
            ),
        }
    }

    /// The names in a folder, sorted.
    pub fn names(&self, folder: &Path) -> Vec<String> {
        self.scan(folder).dedup().sorted_unstable().collect()
    }

    pub fn open(&self, path: &Path) -> Result<Blob, Fault> {
        let Self::Archive(contents) = self else { return Ok(Blob::Disk(File::open(path)?)) };
        let entry = contents.entries.get(path).ok_or(Fault::NoFile)?;
        Ok(match &contents.storage {
            Storage::Zip(zip) => Blob::Memory(zip.unpack(entry)?),
            Storage::Flat(whole) => {
                Blob::Slice { whole: whole.clone(), start: entry.place, len: entry.stamp.len as usize }
            }
        })
    }

    /// The first `len` bytes of a file. In a zip, the rest stays packed.
    pub fn head(&self, path: &Path, len: usize) -> Result<Vec<u8>, Fault> {
        if let Self::Archive(contents) = self
            && let Storage::Zip(zip) = &contents.storage
        {
            return zip.head(contents.entries.get(path).ok_or(Fault::NoFile)?, len);
        }
        let mut bytes = Vec::new();
        self.open(path)?.read_at(0, len, &mut bytes)?;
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

impl Contents {
    /// The paths of the files below `folder`, relative to it.
    fn under<'a>(&'a self, folder: &'a Path) -> impl Iterator<Item = &'a Path> {
        let after = self.entries.range::<Path, _>((Bound::Excluded(folder), Bound::Unbounded));
        after.map_while(move |(path, _)| path.strip_prefix(folder).ok())
    }
}
