//! A world with its dimensions.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;
use tempfile::TempDir;

use super::chunk::Stored;
use super::dimensions::{self, DimensionFolder};
use super::files::Files;
use super::level::Level;
use super::locate::{self, Found, Layout};
use super::players::{self, Player};
use super::region::{Folders, loose_chunks, loose_path};
use super::source::SaveSource;
use super::warnings::Warnings;
use super::{DamagedFile, Edition, Fault, OpenError, bedrock, console, server};
use crate::block::short;
use crate::nbt::Tag;
use crate::text;
use crate::world::ChunkSource;

/// Cheap to clone.
#[derive(Clone)]
pub struct Save(Arc<Shared>);

struct Shared {
    files: Arc<Files>,
    layout: Layout,
    level: Level,
    warnings: Warnings,
    edition: Edition,
    definitions: Option<PathBuf>,
    /// Holds the definitions of a zipped save, since packs are read from disk.
    _unpacked: Option<TempDir>,
}

impl Shared {
    fn new(edition: Edition, files: Arc<Files>, layout: Layout, level: Level) -> Self {
        Self { files, layout, level, warnings: Warnings::default(), edition, definitions: None, _unpacked: None }
    }
}

impl Save {
    pub(super) fn open(files: Files, found: Found) -> Result<Self, OpenError> {
        match found {
            Found::Java(layout) => Self::of_java(files, layout),
            Found::Bedrock(world) => {
                let files = Arc::new(files);
                let stores = bedrock::Chunks::open(files.clone(), &world.join("db"));
                let level = bedrock::read_level(&files, &world, &stores[0].1);
                let dimension = |(name, chunks)| {
                    DimensionFolder::new(name, Folders { database: Some(chunks), ..Folders::default() })
                };
                let layout = Layout { world, dimensions: stores.into_iter().map(dimension).collect(), default: 0 };
                Ok(Self(Shared::new(Edition::Bedrock, files, layout, level).into()))
            }
            Found::Console(path) => {
                let (platform, files) = console::open(&files, &path)?;
                let layout = locate::world(&files, &path).ok_or_else(|| OpenError::NoChunks(path.clone()))?;
                // Its version is that of Java's which the console borrowed from, and its time is not the calendar's.
                let level =
                    Level { version: None, data_version: None, last_played: None, ..Level::read(&files, &path) };
                Ok(Self(Shared::new(Edition::Console(platform), files.into(), layout, level).into()))
            }
        }
    }

    fn of_java(files: Files, layout: Layout) -> Result<Self, OpenError> {
        let world = &layout.world;
        let first = &layout.dimensions[0].folders;
        let loose = first.loose.as_deref().filter(|_| first.regions.is_none());
        let mut definitions = loose.and_then(|_| find_definitions(&files, world));
        let is_mccpp = definitions.is_some() || loose.is_some_and(|folder| looks_like_mccpp(&files, folder));
        let mut unpacked = None;
        if let (Files::Archive(_), Some(path)) = (&files, &mut definitions) {
            let (folder, copy) = unpack(&files, path).map_err(|fault| fault.in_file(path))?;
            (unpacked, *path) = (Some(folder), copy);
        }
        let level = Level::read(&files, world);
        let warnings = Warnings::default();
        linear_warnings(&files, &layout).for_each(|warning| warnings.add(warning));
        let (edition, files) = (if is_mccpp { Edition::McCpp } else { Edition::Java }, files.into());
        Ok(Self(Arc::new(Shared { files, layout, level, warnings, edition, definitions, _unpacked: unpacked })))
    }

    /// The folder that holds the world. For an archive, it starts with the archive's own path.
    pub fn path(&self) -> &Path {
        &self.0.layout.world
    }

    /// The definitions file beside an MC-CPP save, which gives its numbers their meaning.
    pub fn definitions(&self) -> Option<PathBuf> {
        self.0.definitions.clone()
    }

    /// The names of the dimensions that have chunks.
    pub fn dimensions(&self) -> Vec<String> {
        self.0.layout.dimensions.iter().map(|dimension| dimension.name.clone()).collect()
    }

    /// One dimension: by default the overworld, or the one whose folder was opened.
    pub fn source(&self, dimension: Option<&str>) -> Result<Arc<dyn ChunkSource>, OpenError> {
        Ok(Arc::new(self.dimension(dimension)?))
    }

    pub(super) fn dimension(&self, name: Option<&str>) -> Result<SaveSource, OpenError> {
        let Layout { dimensions, default, .. } = &self.0.layout;
        let chosen = name.map_or(Some(&dimensions[*default]), |name| dimensions::choose(dimensions, name));
        let unknown = || OpenError::NoDimension { name: name.unwrap_or_default().to_owned(), known: self.dimensions() };
        let folder = chosen.ok_or_else(unknown)?;
        let level = self.level_of(folder);
        let warnings = level.damaged.iter().map(ToString::to_string).chain(level.warning.clone());
        warnings.for_each(|warning| self.0.warnings.add(warning));
        Ok(SaveSource::new(self.clone(), self.0.files.clone(), folder, level))
    }

    /// The settings that hold in one dimension.
    fn level_of(&self, folder: &DimensionFolder) -> Level {
        let files = &self.0.files;
        let mut level = folder.other_world.as_ref().map_or_else(
            || self.0.level.clone(),
            |(world, own_name)| Level::read(files, world).renaming(own_name, &folder.name),
        );
        let own_folder = folder.folders.regions.as_deref().and_then(Path::parent);
        if let Some(own_folder) = own_folder.filter(|own_folder| *own_folder != self.path()) {
            level.read_data_folder(files, own_folder, &folder.name);
        }
        level
    }

    pub(super) fn warnings(&self) -> &Warnings {
        &self.0.warnings
    }

    /// The warnings that opening and reading it have given since the last call.
    pub fn take_warnings(&self) -> Vec<String> {
        self.damaged_tables().iter().for_each(|damage| self.0.warnings.add(damage.to_string()));
        self.0.warnings.take()
    }

    fn database(&self) -> Option<&bedrock::Chunks> {
        self.0.layout.dimensions[0].folders.database.as_ref()
    }

    /// The files of its database in which something has been skipped so far.
    pub fn damaged_tables(&self) -> Vec<DamagedFile> {
        self.database().map(|chunks| chunks.database().damage()).unwrap_or_default()
    }

    /// Whether a chunk that reads well may yet be an older one, or lack a part.
    pub(super) fn is_partly_lost(&self) -> bool {
        self.database().is_some_and(|chunks| chunks.database().is_damaged())
    }

    pub fn level(&self) -> &Level {
        &self.0.level
    }

    /// Read afresh on each call.
    pub fn players(&self) -> Vec<Player> {
        self.read_players(|player, _| player.clone()).0
    }

    /// What `read` makes of each player and their data, in order of name, and the files that cannot be read.
    pub fn read_players<T: Send>(&self, read: impl Fn(&Player, Tag) -> T + Sync) -> (Vec<T>, Vec<DamagedFile>) {
        if let Some(chunks) = self.database() {
            return bedrock::players(chunks, read);
        }
        let Shared { files, layout, .. } = &*self.0;
        let other_worlds = layout.dimensions.iter().filter_map(|dimension| {
            Some((server::world_id(files, &dimension.other_world.as_ref()?.0), &dimension.name))
        });
        let other_worlds = other_worlds.collect_vec();
        players::read_all(files, self.path(), |player, data| {
            // Bukkit names a player's world by its id, and from 1.16 also as a dimension of the game's.
            let id = players::uuid_of_halves(data, ["WorldUUIDMost", "WorldUUIDLeast"]);
            let is_there = |(world, name): &&(Option<u128>, &String)| {
                id.is_some() && id == *world || short(&player.dimension).eq_ignore_ascii_case(name)
            };
            match other_worlds.iter().find(is_there) {
                Some((_, name)) => read(&Player { dimension: (*name).clone(), ..player.clone() }, data),
                None => read(player, data),
            }
        })
    }

    pub fn edition(&self) -> Edition {
        self.0.edition
    }
}

/// Some servers convert regions as they go, so a world can have both kinds.
fn linear_warnings<'a>(files: &'a Files, layout: &'a Layout) -> impl Iterator<Item = String> + 'a {
    let known = layout.dimensions.iter().filter_map(|dimension| dimension.folders.regions.clone());
    let usual = ["DIM-1", "DIM1", "dimensions/minecraft/the_nether", "dimensions/minecraft/the_end"]
        .map(|folder| layout.world.join(folder));
    let bukkits =
        ["_nether/DIM-1", "_the_end/DIM1"].map(|end| PathBuf::from(format!("{}{end}", layout.world.display())));
    let folders = known.chain(usual.into_iter().chain(bukkits).map(|folder| folder.join("region")));
    folders.filter(|folder| dimensions::holds_linear(files, folder)).map(|folder| {
        format!(
            "{} has regions in the Linear format, which is unsupported, so their chunks are left out",
            folder.display()
        )
    })
}

fn find_definitions(files: &Files, save: &Path) -> Option<PathBuf> {
    let beside = save
        .ancestors()
        .take(2)
        .flat_map(|folder| ["data/blocks.mccpp", "data/blocks.mcpy"].map(|name| folder.join(name)));
    beside.into_iter().find(|path| files.is_file(path))
}

/// Alpha has the same files, but always a `level.dat` and metadata, and never the name `save`.
fn looks_like_mccpp(files: &Files, folder: &Path) -> bool {
    let lacks_metadata =
        |pos| files.read_nbt(&loose_path(folder, pos), |root| Some(Stored::parse(root).ok()?.lacks_metadata())).ok()?;
    !files.is_file(&folder.join("level.dat"))
        && (folder.ends_with("save") || loose_chunks(files, folder).take(8).find_map(lacks_metadata) == Some(true))
}

/// Copies a definitions file out of a zip, with the materials, colours and textures that go with it.
fn unpack(files: &Files, definitions: &Path) -> Result<(TempDir, PathBuf), Fault> {
    const LIMIT: usize = text::MAX_BYTES as usize;
    let (copy, mut room) = (TempDir::new()?, LIMIT);
    let top = definitions.ancestors().nth(2).unwrap_or(definitions);
    for folder in ["", "data", "textures", "assets/textures"] {
        std::fs::create_dir_all(copy.path().join(folder))?;
        for name in files.names(&top.join(folder)) {
            let path = top.join(folder).join(&name);
            let kind = if folder.ends_with("textures") { "png" } else { "toml" };
            if path == definitions || path.extension().is_some_and(|end| end.eq_ignore_ascii_case(kind)) {
                let bytes = files.read(&path, LIMIT)?;
                room = room.checked_sub(bytes.len()).ok_or(Fault::TooLarge(LIMIT))?;
                std::fs::write(copy.path().join(folder).join(name), bytes)?;
            }
        }
    }
    let path = copy.path().join("data").join(definitions.file_name().unwrap_or_default());
    Ok((copy, path))
}
