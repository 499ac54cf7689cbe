//! The dimensions of a world folder, and the names that they go by.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::files::Files;
use super::region::{Folders, loose_chunks, region_named};
use crate::block::short;
use crate::world::Sky;

pub const OVERWORLD: &str = "minecraft:overworld";
pub const NETHER: &str = "minecraft:the_nether";
pub const END: &str = "minecraft:the_end";

/// How far below the world folder a dimension's own may lie.
const MAX_NESTING: usize = 8;
/// The folders that the game keeps beside `region`. Some are huge, and none holds a dimension.
const NOT_DIMENSIONS: [&str; 10] =
    ["region", "entities", "poi", "data", "playerdata", "players", "stats", "advancements", "datapacks", "generated"];

#[derive(Clone, Debug)]
pub struct DimensionFolder {
    pub name: String,
    pub sky: Sky,
    pub folders: Folders,
    /// If it belongs to another of a server's worlds than the main one: that world's folder, and its name there.
    pub other_world: Option<(PathBuf, String)>,
}

impl DimensionFolder {
    pub fn new(name: String, folders: Folders) -> Self {
        Self { sky: sky_of(&name), name, folders, other_world: None }
    }
}

/// Every dimension that has chunk files: the game's three first, then the others by name.
pub fn scan(files: &Files, world: &Path) -> Vec<DimensionFolder> {
    // Of two folders with one name the first wins, and the later ones are what a move to the first left behind.
    let mut found = Vec::new();
    walk(files, world, Path::new("dimensions"), &mut found);
    for (suffix, name) in [("_nether", NETHER), ("_the_end", END)] {
        let mut sibling = world.as_os_str().to_owned();
        sibling.push(suffix);
        let mut in_sibling = Vec::new();
        walk(files, Path::new(&sibling), Path::new(""), &mut in_sibling);
        found.extend(in_sibling.into_iter().filter(|dimension| dimension.name == name));
    }
    walk(files, world, Path::new(""), &mut found);
    in_order(found)
}

/// The same, without the folders that Bukkit keeps beside a world.
pub fn scan_alone(files: &Files, world: &Path) -> Vec<DimensionFolder> {
    let mut found = Vec::new();
    for relative in ["dimensions", ""] {
        walk(files, world, Path::new(relative), &mut found);
    }
    in_order(found)
}

fn in_order(found: Vec<DimensionFolder>) -> Vec<DimensionFolder> {
    let rank = |name: &str| [OVERWORLD, NETHER, END].iter().position(|known| *known == name).unwrap_or(3);
    let unique = found.into_iter().unique_by(|dimension| dimension.name.clone());
    unique.sorted_by_key(|dimension| (rank(&dimension.name), dimension.name.clone())).collect()
}

fn walk(files: &Files, world: &Path, relative: &Path, found: &mut Vec<DimensionFolder>) {
    let folder = world.join(relative);
    let depth = relative.iter().count();
    // A folder with its own level.dat is another world, such as a backup.
    let is_namespaced = relative.starts_with("dimensions");
    if depth > 0
        && !is_namespaced
        && !is_numbered(&relative.to_string_lossy())
        && files.is_file(&folder.join("level.dat"))
    {
        return;
    }
    let folders = folders_at(files, &folder);
    let is_loose = folders.as_ref().is_some_and(|folders| folders.loose.is_some());
    found.extend(folders.map(|folders| DimensionFolder::new(name_of(relative), folders)));
    if depth == if is_namespaced { MAX_NESTING } else { 3 } {
        return;
    }
    for name in files.names(&folder) {
        // A mod may well call its dimension `data`.
        let is_known = NOT_DIMENSIONS.contains(&name.as_str()) && !(is_namespaced && depth < 3);
        let holds_chunks = is_loose && name.len() <= 2;
        if !is_known && !holds_chunks && files.is_dir(&folder.join(&name)) {
            walk(files, world, &relative.join(name), found);
        }
    }
}

/// The chunk folders of the dimension in `folder`, if it is one.
pub fn folders_at(files: &Files, folder: &Path) -> Option<Folders> {
    let regions = Some(folder.join("region")).filter(|regions| holds_regions(files, regions));
    let loose = loose_chunks(files, folder).next().map(|_| folder.to_owned());
    (regions.is_some() || loose.is_some()).then_some(Folders { regions, loose, ..Folders::default() })
}

pub fn holds_regions(files: &Files, folder: &Path) -> bool {
    files.scan(folder).any(|name| region_named(&name).is_some() && files.is_file(&folder.join(name)))
}

/// Whether a folder has regions in the Linear formats of some servers.
pub fn holds_linear(files: &Files, folder: &Path) -> bool {
    files
        .scan(folder)
        .any(|name| name.starts_with("r.") && matches!(name.rsplit('.').next(), Some("linear" | "b_linear")))
}

/// Whether a folder is named as Forge and the game name them: `DIM7`.
pub fn is_numbered(name: &str) -> bool {
    name.strip_prefix("DIM").is_some_and(|number| number.parse::<i32>().is_ok())
}

/// The name of the dimension whose folder lies at this path within its world.
pub fn name_of(relative: &Path) -> String {
    let parts = relative.iter().map(|part| part.to_string_lossy()).collect_vec();
    match &parts[..] {
        [] => OVERWORLD.to_owned(),
        [first, namespace, path @ ..] if first == "dimensions" && !path.is_empty() => {
            format!("{namespace}:{}", path.join("/"))
        }
        [only] if is_numbered(only) => canonical(only),
        _ => parts.join("/"),
    }
}

/// One name for each of the ways that users and files write a dimension.
pub fn canonical(name: &str) -> String {
    let lower = name.trim().to_lowercase();
    let bare = short(&lower);
    match (bare, bare.strip_prefix("dim").unwrap_or(bare).parse::<i32>()) {
        ("overworld", _) | (_, Ok(0)) => OVERWORLD.to_owned(),
        ("the_nether" | "nether", _) | (_, Ok(-1)) => NETHER.to_owned(),
        ("the_end" | "end", _) | (_, Ok(1)) => END.to_owned(),
        (_, Ok(number)) => format!("DIM{number}"),
        _ => name.trim().to_owned(),
    }
}

/// The dimension that a user means. A namespace may be left out where that is unambiguous.
pub fn choose<'a>(dimensions: &'a [DimensionFolder], name: &str) -> Option<&'a DimensionFolder> {
    if let Some(exact) = dimensions.iter().find(|dimension| dimension.name == name) {
        return Some(exact);
    }
    let name = canonical(name);
    let is_short_for = |full: &str| full.rsplit([':', '/']).next().is_some_and(|last| last.eq_ignore_ascii_case(&name));
    let exact = dimensions.iter().find(|dimension| dimension.name.eq_ignore_ascii_case(&name));
    exact.or_else(|| dimensions.iter().filter(|dimension| is_short_for(&dimension.name)).exactly_one().ok())
}

pub fn sky_of(name: &str) -> Sky {
    match name {
        NETHER => Sky::Nether,
        END => Sky::End,
        _ => Sky::Overworld,
    }
}
