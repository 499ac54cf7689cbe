mod builtin;
mod definitions;
mod models;
mod mutations;
mod packs;
mod states;

use std::path::Path;

use tempfile::TempDir;

use super::{BlockState, Registry};

fn write(folder: &Path, files: &[(&str, &[u8])]) {
    for (name, bytes) in files {
        let path = folder.join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }
}

/// The error is on one line, with paths from the pack's root.
fn load(files: &[(&str, &[u8])]) -> Result<Registry, String> {
    let folder = TempDir::new().unwrap();
    write(folder.path(), files);
    let root = format!("{}/", folder.path().display());
    Registry::load(&[folder.path().into()]).map_err(|error| error.summary().replace(&root, ""))
}

fn define(blocks: &str) -> Result<Registry, String> {
    load(&[("blocks.mccpp", blocks.as_bytes())])
}

fn state<'a>(registry: &'a Registry, text: &str) -> &'a BlockState {
    &registry[registry.parse(text).unwrap()]
}
