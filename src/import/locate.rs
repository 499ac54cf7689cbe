//! From any way of naming a save to its folders, or to an error that says what the path is instead.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::dimensions::{self, DimensionFolder, OVERWORLD, folders_at, holds_linear, holds_regions, is_numbered};
use super::files::Files;
use super::region::{Folders, region_named};
use super::store::{Buffers, Store};
use super::{OpenError, console, edition, server};
use crate::geom::{ChunkPos, WORLD_LIMIT};
use crate::world::summary::{RegionPos, region_of};

/// How many folders of a wrong folder are searched for worlds to suggest.
const SEARCH_BUDGET: usize = 400;

/// Where a save is, and of what kind.
pub enum Found {
    /// MC-CPP's saves are laid out as Java's are.
    Java(Layout),
    /// The folder that holds `db`.
    Bedrock(PathBuf),
    /// The one file that holds all the others.
    Console(PathBuf),
}

pub struct Layout {
    /// The folder that holds `level.dat`, or would.
    pub world: PathBuf,
    /// Never empty.
    pub dimensions: Vec<DimensionFolder>,
    /// The index of the one that opens unless the user names another.
    pub default: usize,
}

/// The save that a file names, or `None` if it may be an archive or a structure.
pub fn file(path: &Path, magic: &[u8]) -> Result<Option<Found>, OpenError> {
    let (name, parent) = (name_of(path).to_lowercase(), path.parent().unwrap_or(path));
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    if let Some((kind, advice)) = unsupported_file(extension).or(console::wrapping(magic)) {
        return Err(OpenError::Unsupported { path: path.to_owned(), kind, advice });
    }
    match extension {
        "mca" | "mcr" => region_file(path).map(Found::Java).map(Some),
        "dat" if name.starts_with("c.") => folder(&Files::Disk, path.ancestors().nth(3).unwrap_or(parent)).map(Some),
        _ if name.starts_with("level.dat") || matches!(name.as_str(), "server.properties" | "bukkit.yml") => {
            folder(&Files::Disk, parent).map(Some)
        }
        _ if name == "levelname.txt" || parent.ends_with("db") => edition::in_folder(&Files::Disk, parent),
        _ => Ok(console::is_save_name(&name).then(|| Found::Console(path.to_owned()))),
    }
}

fn region_file(path: &Path) -> Result<Layout, OpenError> {
    let parent = path.parent().unwrap_or(path);
    let folders = |region| Folders {
        regions: Some(parent.to_owned()),
        only: Some((region, path.to_owned())),
        ..Folders::default()
    };
    // A file that has lost its name still has chunks that say where they stood.
    let from_chunks = || {
        let store = Store::new(Files::Disk.into(), folders(RegionPos::ZERO));
        let (region, mut buffers) = (store.open(RegionPos::ZERO), Buffers::default());
        region.chunks().into_iter().find_map(|slot| {
            let root = region.read(slot, &mut buffers).ok()??;
            let level = root.get("Level").unwrap_or(root);
            let at = |name| level.int_at(name).filter(|at| at.unsigned_abs() < WORLD_LIMIT as u32 >> 4);
            Some(region_of(ChunkPos::new(at("xPos")?, at("zPos")?)))
        })
    };
    let region =
        region_named(&name_of(path)).or_else(from_chunks).ok_or_else(|| OpenError::NotAWorld(path.to_owned()))?;
    let mut layout = region_folder(&Files::Disk, parent, folders(region))?;
    layout.dimensions = vec![layout.dimensions.swap_remove(layout.default)];
    Ok(Layout { default: 0, ..layout })
}

/// The save in a folder. The top of an archive counts as one.
pub fn folder(files: &Files, path: &Path) -> Result<Found, OpenError> {
    let properties = path.join("server.properties");
    if files.is_file(&properties) {
        return server::layout(files, path, properties);
    }
    if let Some(found) = other_than_java(files, path)? {
        return Ok(found);
    }
    if holds_regions(files, path) {
        return region_folder(files, path, Folders { regions: Some(path.to_owned()), ..Folders::default() })
            .map(Found::Java);
    }
    if let Some(folders) = folders_at(files, path) {
        let mut layout = around(files, path, folders.clone());
        // A dimension's own folder means those very files. The world's means its overworld, wherever that now lies.
        if layout.world != path {
            layout.dimensions[layout.default].folders = folders;
        }
        return Ok(Found::Java(layout));
    }
    let inner = [path.join("save"), path.join("world")].into_iter().filter(|inner| folders_at(files, inner).is_some());
    if let Some(layout) = std::iter::once(path.to_owned()).chain(inner).find_map(|folder| world(files, &folder)) {
        return Ok(Found::Java(layout));
    }
    if files.is_file(&path.join("level.dat")) {
        return Err(OpenError::NoChunks(path.to_owned()));
    }
    if let Some(world) = path.ancestors().skip(1).take(4).find(|above| files.is_file(&above.join("level.dat"))) {
        return Err(OpenError::PartOfWorld { path: path.to_owned(), world: world.to_owned() });
    }
    match (files, worlds_below(files, path)) {
        (_, worlds) if worlds.is_empty() => Err(OpenError::NotAWorld(path.to_owned())),
        (Files::Archive(_), worlds) if worlds.len() == 1 => folder(files, &worlds[0]),
        (Files::Archive(_), worlds) => Err(OpenError::ArchiveOfWorlds { path: path.to_owned(), count: worlds.len() }),
        (Files::Disk, worlds) => Err(OpenError::HoldsWorlds { path: path.to_owned(), worlds }),
    }
}

/// The world whose top folder this is.
pub fn world(files: &Files, folder: &Path) -> Option<Layout> {
    let dimensions = is_world(files, folder).then(|| dimensions::scan(files, folder))?;
    (!dimensions.is_empty()).then(|| Layout { world: folder.to_owned(), dimensions, default: 0 })
}

fn is_world(files: &Files, folder: &Path) -> bool {
    let is_telling = |name: &String| matches!(name.as_str(), "level.dat" | "dimensions") || is_numbered(name);
    files.names(folder).iter().any(is_telling) || folders_at(files, folder).is_some()
}

fn region_folder(files: &Files, path: &Path, folders: Folders) -> Result<Layout, OpenError> {
    let parent = path.parent().unwrap_or(path);
    match name_of(path).as_str() {
        "entities" | "poi" => Err(OpenError::PartOfWorld { path: path.to_owned(), world: parent.to_owned() }),
        "region" => {
            // The user named these very files, even if the world has newer ones elsewhere.
            let mut layout = around(files, parent, folders.clone());
            layout.dimensions[layout.default].folders = folders;
            Ok(layout)
        }
        _ => {
            let dimensions = vec![DimensionFolder::new(OVERWORLD.to_owned(), folders)];
            Ok(Layout { world: path.to_owned(), dimensions, default: 0 })
        }
    }
}

/// The world that a dimension's folder belongs to, with that dimension as the default.
fn around(files: &Files, dimension: &Path, folders: Folders) -> Layout {
    let namespaced = dimension.ancestors().take(9).skip(2).find(|above| above.ends_with("dimensions"));
    let top = match namespaced {
        _ if is_numbered(&name_of(dimension)) => dimension.parent(),
        Some(dimensions) if !files.is_file(&dimension.join("level.dat")) => dimensions.parent(),
        _ => None,
    };
    let world = top.unwrap_or(dimension);
    let name = dimensions::name_of(dimension.strip_prefix(world).unwrap_or(dimension));
    let mut dimensions = dimensions::scan(files, world);
    let default = dimensions.iter().position(|dimension| dimension.name == name).unwrap_or_else(|| {
        dimensions.push(DimensionFolder::new(name, folders));
        dimensions.len() - 1
    });
    Layout { world: world.to_owned(), dimensions, default }
}

/// The worlds and servers nearest below a folder that is neither.
fn worlds_below(files: &Files, top: &Path) -> Vec<PathBuf> {
    let is_save = |folder: &&PathBuf| {
        let has = |name| files.is_file(&folder.join(name));
        has("server.properties")
            || is_world(files, folder)
            || holds_regions(files, folder)
            || folders_at(files, &folder.join("save")).is_some()
            || !matches!(other_than_java(files, folder), Ok(None))
    };
    let mut level = vec![top.to_owned()];
    for _ in 0..if matches!(files, Files::Disk) { 2 } else { 8 } {
        let below = level.iter().flat_map(|folder| files.names(folder).into_iter().map(|name| folder.join(name)));
        level = below.filter(|path| files.is_dir(path)).take(SEARCH_BUDGET).collect();
        let worlds = level.iter().filter(is_save).collect_vec();
        let is_sibling = |world: &Path| {
            let main = ["_nether", "_the_end"].iter().find_map(|suffix| world.to_str()?.strip_suffix(suffix));
            main.is_some_and(|main| worlds.contains(&&PathBuf::from(main)))
        };
        if !worlds.is_empty() {
            return worlds.iter().filter(|world| !is_sibling(world)).map(|world| (*world).clone()).collect();
        }
    }
    Vec::new()
}

/// The save of another edition that a folder is, or an error if it is one that cannot be read.
pub fn other_than_java(files: &Files, folder: &Path) -> Result<Option<Found>, OpenError> {
    // A converted world may keep the files of its former self.
    let overworlds = [folder.to_owned(), folder.join("dimensions/minecraft/overworld")];
    if holds_regions(files, folder) || overworlds.iter().any(|overworld| folders_at(files, overworld).is_some()) {
        return Ok(None);
    }
    if let Some(found) = edition::in_folder(files, folder)? {
        return Ok(Some(found));
    }
    let has = |wanted: &str| files.scan(folder).any(|name| name.eq_ignore_ascii_case(wanted));
    let (kind, advice) = if has("chunks.dat") {
        (
            "a save of Minecraft Pocket Edition 0.8 or earlier",
            "open it in a later version of the game, which converts it",
        )
    } else if has("region3d") {
        ("a Cubic Chunks save", "convert it to Anvil first")
    } else if holds_linear(files, folder)
        || overworlds.iter().any(|overworld| holds_linear(files, &overworld.join("region")))
    {
        ("a save in the Linear region format", "convert it to Anvil first")
    } else {
        return Ok(None);
    };
    Err(OpenError::Unsupported { path: folder.to_owned(), kind, advice })
}

fn unsupported_file(extension: &str) -> Option<(&'static str, &'static str)> {
    match extension {
        "mclevel" | "mine" | "cw" => Some(("a Minecraft Classic or Indev level", "convert it to .schematic first")),
        "linear" | "b_linear" => Some(("a region in the Linear format", "convert it to Anvil first")),
        "7z" | "rar" | "xz" | "bz2" => {
            Some(("an archive other than a zip, a .tar.gz or a .tar.zst", "unpack it first"))
        }
        _ => None,
    }
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
