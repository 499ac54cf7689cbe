//! Other programs' files: Minecraft saves of every age and edition, MC-CPP saves and structures. Nothing here writes to them.

mod archive;
mod bedrock;
mod census;
mod chunk;
mod compression;
mod console;
mod dimensions;
mod document;
mod edition;
mod entities;
mod error;
mod files;
mod inventories;
mod legacy;
mod level;
mod leveldb;
mod locate;
mod mods;
mod names;
mod packed;
mod players;
mod records;
mod region;
mod save;
mod server;
mod source;
mod start;
mod store;
mod structure;
#[cfg(test)]
mod tests;
mod warnings;
mod watch;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

pub use census::{Census, Misplaced};
pub use dimensions::{canonical as canonical_dimension, sky_of};
pub use edition::Edition;
pub use error::{DamagedFile, Fault, OpenError};
use files::Files;
pub use legacy::release;
use locate::Found;
pub use mods::mods_folder;
pub use players::Player;
pub use save::Save;
pub use structure::Structure;

#[expect(clippy::large_enum_variant, reason = "one is made for each world opened")]
pub enum Imported {
    Save(Save),
    Structure(Structure),
}

/// Recognises what `path` is by its content. A save's chunks are left unread until they are asked for.
pub fn open(path: &Path) -> Result<Imported, OpenError> {
    let unreadable = |error: io::Error| match error.kind() {
        io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => OpenError::Missing(path.to_owned()),
        _ => Fault::from(error).in_file(path),
    };
    let save = |files: Files, found| Save::open(files, found).map(Imported::Save);
    // `.`, `..` and links must give way to real names, which say what a folder is and what lies beside it.
    let real = path.canonicalize().map_err(unreadable)?;
    if real.is_dir() {
        real.read_dir().map_err(unreadable)?;
        return save(Files::Disk, locate::folder(&Files::Disk, &real)?);
    }
    if !real.is_file() {
        return Err(OpenError::NotAWorld(path.to_owned()));
    }
    let mut magic = Vec::new();
    File::open(&real).and_then(|file| file.take(8).read_to_end(&mut magic)).map_err(unreadable)?;
    if let Some(found) = locate::file(&real, &magic)? {
        return save(Files::Disk, found);
    }
    if let Some(files) = Files::archive(&real, &magic).map_err(|fault| fault.in_file(path))? {
        let found = locate::folder(&files, &real)?;
        return save(files, found);
    }
    match Structure::read(path) {
        // A console's save may have any name, and too little at its start to rule out the others.
        Err(OpenError::NotAWorld(path)) => save(Files::Disk, Found::Console(real)).or(Err(OpenError::NotAWorld(path))),
        structure => structure.map(Imported::Structure),
    }
}
