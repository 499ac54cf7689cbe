//! Where world files go when the user names no place.

use std::fs;
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use itertools::Itertools;

use super::EXTENSION;

/// The folder of this name among the user's data, which may not exist yet.
pub fn data_folder(name: &str) -> Option<PathBuf> {
    Some(etcetera::choose_base_strategy().ok()?.data_dir().join("halfblock").join(name))
}

/// Where the generated world of this seed is kept, unless the user has no home.
pub fn generated_world_path(seed: i64) -> Option<PathBuf> {
    Some(data_folder("worlds")?.join(format!("seed_{seed}.{EXTENSION}")))
}

/// An unused name for the unsaved edits to the world called `title`. Names sort by their time.
pub fn new_recovery_path(title: &str) -> PathBuf {
    let folder = data_folder("recovery").filter(|folder| fs::create_dir_all(folder).is_ok());
    let folder = folder.unwrap_or_else(std::env::temp_dir);
    let title: String = title.chars().take(40).map(|c| if c.is_alphanumeric() { c } else { '_' }).collect();
    let time = jiff::Timestamp::now().strftime("%Y-%m-%d_%H%M%S");
    folder.join(format!("{time}_{title}_{}.{EXTENSION}", std::process::id()))
}

/// The recovery files that exist, newest first.
pub fn recovery_files() -> Vec<PathBuf> {
    let entries = data_folder("recovery").and_then(|folder| fs::read_dir(folder).ok());
    let is_world = |path: &Path| path.extension().is_some_and(|extension| extension == EXTENSION);
    entries
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
        .filter(|path| is_world(path))
        .sorted()
        .rev()
        .collect()
}
