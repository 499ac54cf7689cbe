//! Reads and writes the SQLite database. A save is one transaction, and a new file appears whole or not at all.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use rusqlite::{Connection, ErrorCode, OpenFlags, Transaction, TransactionBehavior, params};

use super::lock::Lock;
use super::{Header, Patch, Patches, Saved, SavedDimension};
use crate::geom::{ChunkPos, WORLD_LIMIT};

pub const EXTENSION: &str = "hbw";

/// SQLite's `application_id`, which it keeps at byte 68.
const SIGNATURE: [u8; 4] = *b"HBWF";
/// The format that this release writes, and the newest that it reads. SQLite's `user_version`.
pub(super) const VERSION: i32 = 2;
/// How many bytes of packed edits are read as a file opens. The rest are read as their chunks are needed.
const READ_AHEAD: u64 = 8 << 20;

const SCHEMA: &str = "
    CREATE TABLE world (revision INTEGER NOT NULL, header TEXT NOT NULL);
    CREATE TABLE dimensions (name TEXT PRIMARY KEY, state TEXT NOT NULL);
    CREATE TABLE chunks (
        dimension TEXT NOT NULL, x INTEGER NOT NULL, z INTEGER NOT NULL, patch BLOB NOT NULL,
        PRIMARY KEY (dimension, x, z)
    );
    INSERT INTO world VALUES (0, '');";

#[derive(Debug, thiserror::Error)]
#[error("cannot {verb} {}: {fault}", path.display())]
pub struct StoreError {
    verb: &'static str,
    path: PathBuf,
    pub(super) fault: Fault,
}

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("it is not a halfblock world file")]
    Foreign,
    #[error("it is not a halfblock world file, and halfblock never writes over another program's files")]
    WouldOverwrite,
    #[error(
        "it has format version {0}, from a newer halfblock; halfblock {release} reads up to version {VERSION}",
        release = env!("CARGO_PKG_VERSION")
    )]
    Newer(i32),
    #[error("another halfblock has it open")]
    InUse,
    #[error("another halfblock has saved it since this one read it")]
    Overtaken,
    #[error("the disk is full; what was saved before is intact")]
    DiskFull,
    #[error("the disk failed or a quota is used up; what was saved before is intact")]
    WriteFailed,
    #[error("it would not open again ({0}); what was saved before is intact")]
    WouldNotOpen(String),
    #[error("it is damaged: {0}")]
    Damaged(String),
    #[error("{0}")]
    Other(String),
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::StorageFull { Self::DiskFull } else { Self::Other(error.to_string()) }
    }
}

impl From<rusqlite::Error> for Fault {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::DiskFull) => Self::DiskFull,
            Some(ErrorCode::DatabaseBusy) => Self::InUse,
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase | ErrorCode::Unknown) | None => {
                Self::Damaged(error.to_string())
            }
            Some(ErrorCode::SystemIoFailure) => Self::WriteFailed,
            Some(_) => Self::Other(error.to_string()),
        }
    }
}

/// Whether the file begins as ours do, whatever its name.
pub fn is_world_file(path: &Path) -> bool {
    let mut start = [0; 72];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start.starts_with(b"SQLite format 3\0")
        && start.ends_with(&SIGNATURE)
}

/// `path` with `suffix` after its name.
pub(super) fn beside(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// A world file's place, and what this process last saw in it.
#[derive(Debug)]
pub struct WorldFile {
    path: PathBuf,
    seen: Seen,
    lock: Option<Lock>,
    makes_folder: bool,
}

#[derive(Debug)]
enum Seen {
    /// The user chose the name, so a world file that has it is replaced.
    Anything,
    Nothing,
    Revision(i64, Box<Saved>),
}

impl WorldFile {
    /// Nothing is read or created yet.
    pub fn at(path: &Path) -> Self {
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path)).unwrap_or_else(|_| path.to_owned());
        Self { path, seen: Seen::Anything, lock: None, makes_folder: false }
    }

    /// Lets the folders above the file be made when it is first reserved or written.
    pub fn making_its_folder(self) -> Self {
        Self { makes_folder: true, ..self }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Keeps other processes from writing the file for as long as this value lives.
    pub fn reserve(&mut self) -> Result<(), StoreError> {
        if self.lock.is_none() {
            self.lock = Some(self.take_lock().map_err(|fault| self.error("write", fault))?);
        }
        Ok(())
    }

    /// What the file holds, or `None` if there is no file.
    pub fn read(&mut self) -> Result<Option<Saved>, StoreError> {
        if !self.path.exists() {
            self.seen = Seen::Nothing;
            return Ok(None);
        }
        let (revision, saved) = read(&self.path, READ_AHEAD).map_err(|fault| self.error("open", fault))?;
        self.seen = Seen::Revision(revision, Box::new(saved.clone()));
        Ok(Some(saved))
    }

    /// Makes the file hold `saved`, or leaves it as it was.
    pub fn write(&mut self, saved: Saved) -> Result<(), StoreError> {
        outlive_size_limit();
        let revision = self.write_revision(&saved).map_err(|fault| self.error("save", fault))?;
        self.seen = Seen::Revision(revision, Box::new(saved));
        Ok(())
    }

    fn write_revision(&self, saved: &Saved) -> Result<i64, Fault> {
        if self.path.exists() && !is_world_file(&self.path) {
            return Err(Fault::WouldOverwrite);
        }
        let _passing_lock = self.lock.is_none().then(|| self.take_lock()).transpose()?;
        if !self.path.exists() {
            return create(&self.path, saved);
        }
        let mut connection = connect(&self.path)?;
        if matches!(self.seen, Seen::Anything) {
            // Some of `saved` may still be read from this very file, which a transaction on it would lock.
            return create(&self.path.canonicalize()?, saved);
        }
        let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let revision: i64 = transaction.query_row("SELECT revision FROM world", [], |row| row.get(0))?;
        match &self.seen {
            Seen::Revision(seen, before) if *seen == revision => {
                commit(transaction, revision.wrapping_add(1), Some(before), saved)
            }
            _ => Err(Fault::Overtaken),
        }
    }

    fn take_lock(&self) -> Result<Lock, Fault> {
        self.path.parent().filter(|_| self.makes_folder).map(fs::create_dir_all).transpose()?;
        Lock::take(&self.path)
    }

    fn error(&self, verb: &'static str, fault: Fault) -> StoreError {
        StoreError { verb, path: self.path.clone(), fault }
    }
}

/// Past a limit on the size of files, Unix kills a process that does not catch this signal. Caught, the write just fails.
fn outlive_size_limit() {
    #[cfg(unix)]
    {
        static CAUGHT: std::sync::Once = std::sync::Once::new();
        CAUGHT.call_once(|| drop(signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default())));
    }
}

fn connect(path: &Path) -> Result<Connection, Fault> {
    File::open(path)?;
    if !is_world_file(path) {
        return Err(Fault::Foreign);
    }
    // Even a reader asks to write, so that SQLite can undo a save that was cut short. A read-only file still opens.
    let connection = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    match connection.pragma_query_value(None, "user_version", |row| row.get(0))? {
        version if version > VERSION => Err(Fault::Newer(version)),
        _ => Ok(connection),
    }
}

/// A chunk's edits that are still in the file.
#[derive(Debug)]
pub(super) struct StoredPatch {
    connection: Arc<Mutex<Connection>>,
    dimension: String,
    pos: ChunkPos,
}

impl StoredPatch {
    pub fn read(&self) -> Result<Vec<u8>, String> {
        read_patch(&self.connection.lock(), &self.dimension, self.pos).map_err(|error| match error {
            rusqlite::Error::QueryReturnedNoRows => "another halfblock has since taken it out of the file".to_owned(),
            error => format!("it cannot be read: {error}"),
        })
    }
}

impl PartialEq for StoredPatch {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for StoredPatch {}

fn read_patch(connection: &Connection, dimension: &str, pos: ChunkPos) -> rusqlite::Result<Vec<u8>> {
    let query = "SELECT patch FROM chunks WHERE dimension = ? AND x = ? AND z = ?";
    connection.query_row(query, params![dimension, pos.x, pos.z], |row| row.get(0))
}

fn check_place(pos: ChunkPos) -> Result<(), String> {
    let is_beyond = pos.x.unsigned_abs().max(pos.z.unsigned_abs()) > WORLD_LIMIT as u32 >> 4;
    if is_beyond { Err(format!("chunk {} {} is beyond the edge of the world", pos.x, pos.z)) } else { Ok(()) }
}

/// A small file is read whole, so that nothing another process later saves to it can show through.
pub(super) fn read(path: &Path, mut read_ahead: u64) -> Result<(i64, Saved), Fault> {
    let shared = Arc::new(Mutex::new(connect(path)?));
    let mut connection = shared.lock();
    let transaction = connection.transaction()?;
    let (revision, header): (i64, String) =
        transaction.query_row("SELECT revision, header FROM world", [], |row| row.try_into())?;
    let header = serde_json::from_str(&header).map_err(|error| Fault::Damaged(format!("its header: {error}")))?;

    let mut dimensions = BTreeMap::<String, SavedDimension>::new();
    for row in transaction.prepare("SELECT name, state FROM dimensions")?.query_map([], |row| row.try_into())? {
        let (name, state): (String, String) = row?;
        dimensions.entry(name).or_default().state = state.into();
    }
    let query = "SELECT dimension, x, z, length(patch) FROM chunks";
    for row in transaction.prepare(query)?.query_map([], |row| row.try_into())? {
        let (dimension, x, z, length): (String, i32, i32, u32) = row?;
        let pos = ChunkPos::new(x, z);
        check_place(pos).map_err(Fault::Damaged)?;
        let changes = if let Some(left) = read_ahead.checked_sub(length.into()) {
            read_ahead = left;
            Patch::held(&read_patch(&transaction, &dimension, pos)?)
        } else {
            Patch::stored(StoredPatch { connection: Arc::clone(&shared), dimension: dimension.clone(), pos })
        };
        Arc::make_mut(&mut dimensions.entry(dimension).or_default().patches).insert(pos, changes);
    }
    Ok((revision, Saved { header, dimensions }))
}

/// Builds the file under another name and then moves it into place. The caller holds the lock.
fn create(path: &Path, saved: &Saved) -> Result<i64, Fault> {
    let draft = beside(path, "-new");
    // A crash may have left these, and SQLite would play an old journal into the new file.
    for leftover in [&draft, &beside(path, "-journal")] {
        let _ = fs::remove_file(leftover);
    }
    let build = || {
        let mut connection = Connection::open(&draft)?;
        connection.pragma_update(None, "journal_mode", "MEMORY")?;
        let transaction = connection.transaction()?;
        transaction.pragma_update(None, "application_id", i32::from_be_bytes(SIGNATURE))?;
        transaction.execute_batch(SCHEMA)?;
        // Chosen by chance, so that a file made anew is never taken for the one that had its name.
        let revision = transaction.query_row("SELECT random() >> 16", [], |row| row.get(0))?;
        commit(transaction, revision, None, saved)
    };
    let created = build().and_then(|revision| Ok(fs::rename(&draft, path).map(|()| revision)?));
    created.inspect_err(|_| drop(fs::remove_file(&draft)))
}

/// Writes how `saved` differs from `before`.
fn commit(transaction: Transaction<'_>, revision: i64, before: Option<&Saved>, saved: &Saved) -> Result<i64, Fault> {
    let header = serde_json::to_string(&saved.header).map_err(|error| Fault::Other(error.to_string()))?;
    serde_json::from_str::<Header>(&header).map_err(|error| Fault::WouldNotOpen(format!("its header has {error}")))?;
    // A file of version 1 becomes one of today's here. Its patches are of either version until each is written again.
    transaction.pragma_update(None, "user_version", VERSION)?;
    transaction.execute("UPDATE world SET revision = ?, header = ?", params![revision, header])?;
    let blank = SavedDimension::default();
    for (name, dimension) in &saved.dimensions {
        let old = before.and_then(|before| before.dimensions.get(name)).unwrap_or(&blank);
        if old.state != dimension.state {
            transaction.execute("REPLACE INTO dimensions VALUES (?, ?)", params![name, &*dimension.state])?;
        }
        write_patches(&transaction, name, &old.patches, &dimension.patches)?;
    }
    transaction.commit()?;
    Ok(revision)
}

fn write_patches(transaction: &Transaction<'_>, dimension: &str, old: &Patches, new: &Patches) -> Result<(), Fault> {
    if Arc::ptr_eq(old, new) {
        return Ok(());
    }
    let mut replace = transaction.prepare("REPLACE INTO chunks VALUES (?, ?, ?, ?)")?;
    for (pos, patch) in new.iter().filter(|(pos, patch)| old.get(pos) != Some(patch)) {
        check_place(*pos).map_err(Fault::WouldNotOpen)?;
        let unreadable = |fault| Fault::WouldNotOpen(format!("chunk {} {} of {dimension}: {fault}", pos.x, pos.z));
        replace.execute(params![dimension, pos.x, pos.z, &*patch.bytes().map_err(unreadable)?])?;
    }
    let mut delete = transaction.prepare("DELETE FROM chunks WHERE dimension = ? AND x = ? AND z = ?")?;
    for pos in old.keys().filter(|pos| !new.contains_key(pos)) {
        delete.execute(params![dimension, pos.x, pos.z])?;
    }
    Ok(())
}
