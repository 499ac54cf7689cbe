//! Reads a `LevelDB` database in place, while another program may be writing it. It takes no lock and writes nothing.
//!
//! A database is a manifest, which lists sorted tables that never change, and logs of the newest writes. Every entry has
//! a sequence number, and of the entries for one key the highest wins, even if it is a deletion.

mod log;
mod manifest;
mod snapshot;
mod table;

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use indexmap::IndexSet;
use lru::LruCache;
use parking_lot::Mutex;

pub use self::snapshot::{Snapshot, after_all};
use self::table::BlockCache;
use super::files::{Blob, Files};
use super::{DamagedFile, Fault};

/// A large database has more tables than a process may have open.
const OPEN_TABLES: NonZero<usize> = NonZero::new(128).unwrap();
/// How often a read starts again because the writer has replaced the files that it was reading.
const ATTEMPTS: usize = 12;
const MAX_DAMAGE_NOTED: usize = 4096;

/// One write, borrowed from a table or a log.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub key: &'a [u8],
    pub sequence: u64,
    /// `None` for a deletion.
    pub value: Option<&'a [u8]>,
}

pub struct Database {
    folder: Folder,
    latest: Mutex<Arc<Snapshot>>,
}

/// A database's files, and what is kept of them from one snapshot to the next.
struct Folder {
    files: Arc<Files>,
    path: PathBuf,
    /// By each table's id.
    open: Mutex<LruCache<u64, Arc<Blob>>>,
    blocks: BlockCache,
    damage: Mutex<IndexSet<DamagedFile>>,
    is_damaged: AtomicBool,
}

/// A table of the snapshot has been deleted, which the writer does once it has merged it into others.
pub struct Outdated;

impl std::fmt::Debug for Database {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.folder.path.fmt(f)
    }
}

impl Database {
    /// Reads the manifest and the logs. Tables are left until a key in them is asked for.
    pub fn open(files: Arc<Files>, path: &Path) -> Self {
        let folder = Folder {
            files,
            path: path.to_owned(),
            open: LruCache::new(OPEN_TABLES).into(),
            blocks: BlockCache::default(),
            damage: Mutex::default(),
            is_damaged: AtomicBool::new(false),
        };
        Self { latest: Arc::new(Snapshot::read(&folder, None)).into(), folder }
    }

    pub fn path(&self) -> &Path {
        &self.folder.path
    }

    /// The database as it was last read.
    pub fn snapshot(&self) -> Arc<Snapshot> {
        self.latest.lock().clone()
    }

    /// The database as it is now.
    pub fn refresh(&self) -> Arc<Snapshot> {
        let mut latest = self.latest.lock();
        if self.folder.is_on_disk() && !latest.is_current(&self.folder) {
            *latest = Arc::new(Snapshot::read(&self.folder, Some(&latest)));
        }
        latest.clone()
    }

    /// Runs `read` on one state of the database, and again on a newer one if that state's files go meanwhile.
    pub fn read<T>(&self, mut read: impl FnMut(&Reader) -> Result<T, Outdated>) -> Result<T, Fault> {
        let mut snapshot = self.snapshot();
        for _ in 0..ATTEMPTS {
            match read(&Reader { folder: &self.folder, snapshot: &snapshot, has_met_damage: AtomicBool::new(false) }) {
                Ok(found) => return Ok(found),
                Err(Outdated) => snapshot = self.refresh(),
            }
        }
        let fault = Fault::Malformed("the database changes faster than it can be read");
        self.folder.note_damage(&self.folder.path, &fault);
        Err(fault)
    }

    pub fn get(&self, key: &[u8]) -> Result<Option<Vec<u8>>, Fault> {
        self.read(|reader| reader.get(key))
    }

    /// Gives `visit` the keys that have been written or deleted since `earlier`, some of them more than once, and
    /// returns the state that it compared with.
    pub fn changes_since(&self, earlier: &Snapshot, mut visit: impl FnMut(&[u8])) -> Result<Arc<Snapshot>, Fault> {
        self.read(|reader| reader.changes_since(earlier, &mut visit).map(|()| reader.snapshot.clone()))
    }

    /// Gives `visit` the keys that can be had without unpacking any entries. Some have been deleted, or cut short.
    pub fn sample_keys(&self, mut visit: impl FnMut(&[u8])) {
        self.snapshot().sample_keys(&self.folder, &mut visit);
    }

    pub fn is_damaged(&self) -> bool {
        self.folder.is_damaged.load(Ordering::Relaxed)
    }

    /// The files in which something has been skipped so far.
    pub fn damage(&self) -> Vec<DamagedFile> {
        self.folder.damage.lock().iter().cloned().collect()
    }
}

/// One state of a database, to read from.
pub struct Reader<'a> {
    folder: &'a Folder,
    pub snapshot: &'a Arc<Snapshot>,
    has_met_damage: AtomicBool,
}

impl Reader<'_> {
    /// Whether a key that it was asked for could have been in a table or a block that is lost.
    pub fn has_met_damage(&self) -> bool {
        self.has_met_damage.load(Ordering::Relaxed)
    }
}

impl Folder {
    fn is_on_disk(&self) -> bool {
        matches!(*self.files, Files::Disk)
    }

    /// Each file is reported once, with the first fault that was met in it.
    fn note_damage(&self, path: &Path, fault: &Fault) {
        let (mut damage, new) = (self.damage.lock(), fault.of_file(path));
        if damage.len() < MAX_DAMAGE_NOTED && !damage.iter().any(|known| known.file == new.file) {
            damage.insert(new);
        }
        self.is_damaged.store(true, Ordering::Relaxed);
    }
}

/// Takes a number from the front of `bytes`: seven bits a byte, lowest first.
fn take_varint(bytes: &mut &[u8]) -> Option<u64> {
    let mut number = 0;
    for shift in (0..64).step_by(7) {
        let byte = *bytes.split_off_first()?;
        number |= u64::from(byte & 127) << shift;
        if byte < 128 {
            return Some(number);
        }
    }
    None
}

/// Takes a length, and that many bytes.
fn take_string<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let len = take_varint(bytes)?.try_into().ok()?;
    bytes.split_off(..len)
}

/// The checksum of some pieces, scrambled as the format has it.
fn checksum(pieces: [&[u8]; 2]) -> u32 {
    pieces.into_iter().fold(0, crc32c::crc32c_append).rotate_right(15).wrapping_add(0xa282_ead8)
}
