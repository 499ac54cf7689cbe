//! What a user should know of a save that opens all the same. Each thing is told once.

use indexmap::IndexSet;
use parking_lot::Mutex;

use super::legacy;

/// A file could otherwise fill the screen, and the memory, with names of its own.
const MAX_WARNINGS: usize = 32;

#[derive(Default)]
pub struct Warnings(Mutex<Queue>);

#[derive(Default)]
struct Queue {
    all: IndexSet<String>,
    told: usize,
}

impl Warnings {
    pub fn add(&self, warning: String) {
        let all = &mut self.0.lock().all;
        if !all.contains(&warning) {
            all.insert(if all.len() < MAX_WARNINGS { warning } else { "further warnings are left out".to_owned() });
        }
    }

    /// Those that are new since the last call.
    pub fn take(&self) -> Vec<String> {
        let Queue { all, told } = &mut *self.0.lock();
        all.iter().skip(std::mem::replace(told, all.len())).cloned().collect()
    }
}

/// What to say of a `DataVersion` that is newer than any we know.
pub fn of_version(data_version: Option<i32>) -> Option<String> {
    let (newest, release) = legacy::newest_release();
    let version = data_version.filter(|version| *version > newest)?;
    Some(format!(
        "DataVersion {version} is newer than Minecraft {release} ({newest}), the newest that halfblock knows, so some of \
         it may be misread"
    ))
}
