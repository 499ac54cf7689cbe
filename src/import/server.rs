//! A server's folder: the world that its settings name, and its other worlds.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use yaml_rust2::YamlLoader;

use super::dimensions::{self, DimensionFolder, OVERWORLD};
use super::files::Files;
use super::locate::{self, Found, Layout};
use super::{Fault, OpenError};
use crate::block::short;

pub fn layout(files: &Files, path: &Path, properties: PathBuf) -> Result<Found, OpenError> {
    let level_name = level_name(files, &properties)?;
    let container = path.join(world_container(files, &path.join("bukkit.yml"))?);
    let folder: PathBuf = container.join(&level_name).components().collect();
    // Bedrock's server keeps its worlds one folder down.
    let bedrocks = path.join("worlds").join(&level_name);
    for folder in [&bedrocks, &folder] {
        if let Some(found) = locate::other_than_java(files, folder)? {
            return Ok(found);
        }
    }
    let Some(mut layout) = locate::world(files, &folder) else {
        let folder = if files.is_dir(&path.join("worlds")) && !files.is_dir(&folder) { bedrocks } else { folder };
        // Worlds made for download often carry the server.properties that they should be played with.
        let own = locate::other_than_java(files, path)?.or_else(|| locate::world(files, path).map(Found::Java));
        return own.ok_or(OpenError::NoServerWorld { properties, level_name, folder });
    };
    if folder != container {
        layout.dimensions.extend(other_worlds(files, &container, &layout));
    }
    Ok(Found::Java(layout))
}

fn level_name(files: &Files, properties: &Path) -> Result<String, OpenError> {
    let bytes = files.read(properties, crate::text::MAX_BYTES as usize).map_err(|fault| fault.in_file(properties))?;
    let lines = java_properties::PropertiesIter::new_with_encoding(&bytes[..], encoding_rs::UTF_8);
    let names = lines.flatten().filter_map(|line| match line.consume_content() {
        java_properties::LineContent::KVPair(key, value) if key.eq_ignore_ascii_case("level-name") => Some(value),
        _ => None,
    });
    Ok(names
        .last()
        .map(|name| name.trim().to_owned())
        .filter(|name| !name.is_empty())
        .unwrap_or_else(|| "world".into()))
}

/// Where Bukkit keeps the worlds, from the server's folder.
fn world_container(files: &Files, settings: &Path) -> Result<String, OpenError> {
    let text = match files.read_text(settings) {
        Err(Fault::NoFile) => return Ok(String::new()),
        text => text.map_err(|fault| fault.in_file(settings))?,
    };
    // Only this setting's own line is parsed, so that a mistake in another does not keep the server from opening.
    let line = text.lines().map(str::trim).rfind(|line| line.starts_with("world-container"));
    let documents = YamlLoader::load_from_str(line.unwrap_or_default()).map_err(|error| {
        Fault::Io(format!("`world-container` is not valid YAML: {}", error.info())).in_file(settings)
    })?;
    Ok(documents.first().and_then(|setting| setting["world-container"].as_str()).unwrap_or_default().to_owned())
}

/// The worlds that a plugin such as Multiverse keeps beside the main one, as dimensions named after their folders.
fn other_worlds(files: &Files, container: &Path, main: &Layout) -> Vec<DimensionFolder> {
    let main_id = world_id(files, &main.world);
    let is_known = |dimension: &DimensionFolder| main.dimensions.iter().any(|known| known.folders == dimension.folders);
    let mut found = Vec::new();
    for name in files.names(container) {
        let world: PathBuf = container.join(&name).components().collect();
        // A copy of the main world has its id, and the server would not load it.
        if world == main.world
            || !files.is_file(&world.join("level.dat"))
            || main_id.is_some() && world_id(files, &world) == main_id
        {
            continue;
        }
        let inside = dimensions::scan_alone(files, &world).into_iter().filter(|inner| !is_known(inner)).collect_vec();
        let is_alone = inside.len() == 1;
        found.extend(inside.into_iter().map(|inner| DimensionFolder {
            name: if is_alone || inner.name == OVERWORLD {
                name.clone()
            } else {
                format!("{name}/{}", short(&inner.name))
            },
            other_world: Some((world.clone(), inner.name.clone())),
            ..inner
        }));
    }
    found
}

/// The UUID by which Bukkit says which world a player is in.
pub fn world_id(files: &Files, world: &Path) -> Option<u128> {
    Some(u128::from_be_bytes(files.read(&world.join("uid.dat"), 16).ok()?.try_into().ok()?))
}
