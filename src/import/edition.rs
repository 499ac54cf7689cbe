//! The programs whose saves are read.

use std::path::{Path, PathBuf};

use super::OpenError;
use super::console::{self, Platform};
use super::files::Files;
use super::locate::Found;
use crate::block::RuleSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum Edition {
    #[strum(to_string = "Minecraft Java")]
    Java,
    #[strum(to_string = "MC-CPP")]
    McCpp,
    #[strum(to_string = "Minecraft Bedrock")]
    Bedrock,
    #[strum(to_string = "Minecraft Legacy Console for {0}")]
    Console(Platform),
}

impl Edition {
    pub fn rule_set(self) -> RuleSet {
        match self {
            Self::Java | Self::Bedrock => RuleSet::Java,
            Self::McCpp | Self::Console(_) => RuleSet::Materials,
        }
    }
}

/// Whether a folder is a Bedrock world. Its database may have lost any one file.
pub fn is_bedrock(files: &Files, folder: &Path) -> bool {
    files.scan(&folder.join("db")).any(|name| name == "CURRENT" || name.starts_with("MANIFEST-"))
}

/// The files in a folder that are named as a console's saves. A Wii U's has any name, and an `.ext` file beside it.
pub fn console_saves(files: &Files, folder: &Path) -> Vec<PathBuf> {
    let is_save = |name: &String| {
        console::is_save_name(&name.to_lowercase()) || files.is_file(&folder.join(format!("{name}.ext")))
    };
    files
        .names(folder)
        .into_iter()
        .filter(is_save)
        .map(|name| folder.join(name))
        .filter(|path| files.is_file(path))
        .collect()
}

/// The Bedrock or console save that a folder is, if it is one.
pub fn in_folder(files: &Files, folder: &Path) -> Result<Option<Found>, OpenError> {
    let world = if folder.ends_with("db") { folder.parent().unwrap_or(folder) } else { folder };
    if let Some(world) = [folder, world].into_iter().find(|world| is_bedrock(files, world)) {
        return Ok(Some(Found::Bedrock(world.to_owned())));
    }
    let mut saves = console_saves(files, folder);
    match saves.len() {
        0 | 1 => Ok(saves.pop().map(Found::Console)),
        // The first names the fault.
        _ if console::is_split(files, folder) => Ok(Some(Found::Console(saves.swap_remove(0)))),
        count if matches!(files, Files::Archive(_)) => {
            Err(OpenError::ArchiveOfWorlds { path: folder.to_owned(), count })
        }
        _ => Err(OpenError::HoldsWorlds { path: folder.to_owned(), worlds: saves }),
    }
}
