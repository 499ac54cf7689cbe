//! halfblock's own world file, `.hbw`. docs/world-file.md describes the format.
//!
//! A [`Saved`] is the whole content of a file, and is cheap to clone. A [`WorldFile`] remembers the last one that it
//! read or wrote, and writes only what differs from that, so a failed save loses nothing: the next one covers it.

mod file;
mod folders;
mod lock;
mod patch;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

pub use file::{EXTENSION, StoreError, WorldFile, is_world_file};
pub use folders::{
    data_folder, file_name_for, generated_world_path, new_recovery_path, recovery_files_to_name, spare_paths,
};
pub use patch::{Patch, differences};

use crate::geom::ChunkPos;

/// The edited chunks of one dimension.
pub type Patches = Arc<FxHashMap<ChunkPos, Patch>>;

/// All that a world file holds.
#[derive(Clone, Debug, PartialEq)]
pub struct Saved {
    pub header: Header,
    /// Each dimension that was ever open, by name.
    pub dimensions: BTreeMap<String, SavedDimension>,
}

/// What a world file says of the world as a whole.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Header {
    pub origin: Origin,
    /// The dimension that was open.
    pub dimension: String,
    /// The packs that the world was built with. They are only named, never loaded on the file's word.
    pub packs: Vec<String>,
    pub frozen: bool,
    pub tick_rate: f64,
    #[serde(default)]
    pub kits: Kits,
}

/// By the viewer's name.
pub type Kits = BTreeMap<String, Kit>;

/// How a viewer left their hands.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Kit {
    pub mode: String,
    /// For each slot that has one, a block or a tool as the console names it, or another item as SNBT.
    pub hotbar: Vec<Option<String>>,
    /// The one in hand, from 0.
    pub slot: usize,
}

/// What the edits are laid over.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Origin {
    Void,
    Flat,
    Generated {
        seed: i64,
        generator: u32,
    },
    /// Another program's save or structure.
    Imported {
        #[serde(with = "any_path")]
        path: PathBuf,
    },
}

/// A path as a string or, if it is not Unicode, in the system's own terms.
mod any_path {
    use std::ffi::OsString;
    use std::path::{Path, PathBuf};

    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    #[derive(Serialize, Deserialize)]
    #[serde(untagged)]
    enum Spelled {
        Text(PathBuf),
        Raw(OsString),
    }

    pub fn serialize<S: Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
        if path.to_str().is_some() { Spelled::Text(path.into()) } else { Spelled::Raw(path.into()) }
            .serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<PathBuf, D::Error> {
        Ok(match Spelled::deserialize(deserializer)? {
            Spelled::Text(path) => path,
            Spelled::Raw(path) => path.into(),
        })
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct SavedDimension {
    /// Everything but blocks, as JSON: the simulation's queues, bodies and time, and where the viewer stood.
    pub state: Arc<str>,
    pub patches: Patches,
}
