//! Keeps a second halfblock from writing a world file that one already writes.
//!
//! The lock is on a file of its own, since SQLite's locks on the world file would not survive another kind beside them.
//! The system lets go of it when the process dies, so a lock file left by a crash is harmless.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use super::file::{Fault, beside};

#[derive(Debug)]
pub struct Lock {
    path: PathBuf,
    _file: File,
}

impl Lock {
    pub fn take(world: &Path) -> Result<Self, Fault> {
        let path = beside(world, "-lock");
        let file = File::options().create(true).append(true).open(&path)?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => Err(Fault::InUse),
            // Some file systems have no locks. The revision that each save checks still keeps two writers apart.
            Ok(()) | Err(TryLockError::Error(_)) => Ok(Self { path, _file: file }),
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}
