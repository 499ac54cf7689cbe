//! The files of a folder or an archive that a pack could use. Each is read when it is asked for.

use std::fs::{File, Metadata};
use std::io::{self, BufReader, Cursor, Read, Seek};
use std::path::{Path, PathBuf};

use itertools::Itertools;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use walkdir::WalkDir;
use xxhash_rust::xxh3::xxh3_64;
use zip::ZipArchive;

use super::{Role, overlays};

/// The game's own jar has some 30,000 entries.
const MAX_ENTRIES: usize = 1_000_000;
/// The files by which the loaders know a mod.
const MOD_MARKERS: [&str; 5] =
    ["fabric.mod.json", "quilt.mod.json", "mcmod.info", "meta-inf/mods.toml", "meta-inf/neoforge.mods.toml"];

trait Seekable: Read + Seek + Send {}
impl<T: Read + Seek + Send> Seekable for T {}

enum Storage {
    Folder(Vec<PathBuf>),
    Archive { name: String, archive: Mutex<ZipArchive<Box<dyn Seekable>>> },
}

/// A path here is from the pack's root, in lower case, with `/` between its parts and the overlays applied.
pub struct Files {
    storage: Storage,
    /// Each path's place in the storage.
    places: FxHashMap<String, usize>,
    /// Changes when any of the files does.
    pub stamp: u64,
}

impl Files {
    pub fn of_folder(root: &Path) -> Self {
        Self::of_listed(files_in(root))
    }

    /// From pairs of a path within the pack and a real one.
    pub fn of_listed(files: Vec<(String, PathBuf)>) -> Self {
        let stamps = files.iter().filter_map(|(_, file)| Some(stamp(&file.metadata().ok()?))).collect_vec();
        let (paths, real): (Vec<_>, Vec<_>) = files.into_iter().unzip();
        Self::new(Storage::Folder(real), paths.into_iter().zip(0..), xxh3_64(bytemuck::cast_slice(&stamps)))
    }

    pub fn of_archive(path: &Path) -> io::Result<Self> {
        let file = File::open(path)?;
        let stamp = stamp(&file.metadata()?);
        Self::of_stream(Box::new(BufReader::new(file)), path.display().to_string(), stamp)
    }

    /// The jar at `path` within this one, and the bytes of memory that it takes.
    pub fn nested(&self, path: &str, limit: u64) -> io::Result<(Self, u64)> {
        let bytes = self.read(path, limit)?;
        let size = bytes.len() as u64;
        Ok((Self::of_stream(Box::new(Cursor::new(bytes)), self.name_of(path), self.stamp)?, size))
    }

    fn of_stream(stream: Box<dyn Seekable>, name: String, stamp: u64) -> io::Result<Self> {
        let archive = ZipArchive::new(stream)?;
        if archive.len() > MAX_ENTRIES {
            return Err(io::Error::other(format!("it has more than {MAX_ENTRIES} entries")));
        }
        let named = |index| Some((archive.name_for_index(index)?.ok()?, index));
        let entries = (0..archive.len()).filter_map(named).filter(|(path, _)| !path.ends_with(".class"));
        let mut entries = entries.map(|(path, index)| (path.replace('\\', "/").to_lowercase(), index)).collect_vec();
        if !entries.iter().any(|(path, _)| is_wanted(path) && !is_jar(path)) {
            // People often zip the pack's folder rather than its contents.
            let unwrapped = |(path, index): (String, usize)| match path.split_once('/') {
                Some((_, inner)) if !is_jar(&path) => (inner.to_owned(), index),
                _ => (path, index),
            };
            entries = entries.into_iter().filter(|(path, _)| !is_hidden(path)).map(unwrapped).collect();
        }
        Ok(Self::new(Storage::Archive { name, archive: Mutex::new(archive) }, entries.into_iter(), stamp))
    }

    fn new(storage: Storage, entries: impl Iterator<Item = (String, usize)>, stamp: u64) -> Self {
        let (wanted, others): (Vec<_>, Vec<_>) = entries.partition(|(path, _)| is_wanted(path));
        let mut files = Self { storage, places: wanted.into_iter().collect(), stamp };
        let description = files.read("pack.mcmeta", overlays::MAX_BYTES).unwrap_or_default();
        let order = overlays::folders(&description);
        let overlaid = others.iter().filter_map(|(path, place)| {
            let (folder, inner) = path.split_once('/')?;
            Some((order.get_index_of(folder).filter(|_| is_wanted(inner))?, inner, *place))
        });
        files.places.extend(overlaid.sorted().map(|(_, path, place)| (path.to_owned(), place)));
        files
    }

    /// In no order.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.places.keys().map(String::as_str)
    }

    pub fn has(&self, path: &str) -> bool {
        self.places.contains_key(path)
    }

    /// Whether it only changes looks: a pack with no definitions that is no mod.
    pub fn is_resource_pack(&self) -> bool {
        let is_jar = matches!(&self.storage, Storage::Archive { name, .. } if is_jar(name));
        let defines = |path: &str| {
            MOD_MARKERS.contains(&path)
                || matches!(Role::of(path), Some(Role::Blocks | Role::Materials | Role::Items | Role::Recipes))
        };
        self.has("pack.mcmeta") && !is_jar && !self.paths().any(defines)
    }

    /// What messages call one of its files.
    pub fn name_of(&self, path: &str) -> String {
        match (&self.storage, self.places.get(path)) {
            (Storage::Folder(files), Some(&place)) => files[place].display().to_string(),
            (Storage::Archive { name, archive }, Some(&place)) => {
                let archive = archive.lock();
                format!("{name}/{}", archive.name_for_index(place).and_then(Result::ok).unwrap_or_default())
            }
            (_, None) => path.to_owned(),
        }
    }

    /// A file of more than `limit` bytes is an error.
    pub fn read(&self, path: &str, limit: u64) -> io::Result<Vec<u8>> {
        let (&place, mut bytes) = (self.places.get(path).ok_or(io::ErrorKind::NotFound)?, Vec::new());
        let size = match &self.storage {
            Storage::Folder(files) => File::open(&files[place])?.take(limit + 1).read_to_end(&mut bytes)?,
            Storage::Archive { archive, .. } => {
                archive.lock().by_index(place)?.take(limit + 1).read_to_end(&mut bytes)?
            }
        };
        if size as u64 > limit {
            let problem = format!("it is over {} MiB, the limit for such a file", limit >> 20);
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, problem));
        }
        Ok(bytes)
    }
}

pub fn is_jar(path: &str) -> bool {
    Path::new(path).extension().is_some_and(|end| end.eq_ignore_ascii_case("jar"))
}

/// What an editor or macOS leaves behind.
pub fn is_hidden(path: &str) -> bool {
    path.split('/').any(|part| part.starts_with('.') || part == "__macosx")
}

/// The namespace of a block state file, a model or a texture.
pub fn asset_namespace(path: &str) -> Option<&str> {
    let (namespace, rest) = path.strip_prefix("assets/")?.split_once('/')?;
    match (rest.split_once('/')?.0, rest.rsplit_once('.')?.1) {
        ("blockstates" | "models", "json") | ("textures", "png" | "mcmeta") => Some(namespace),
        _ => None,
    }
}

fn is_wanted(path: &str) -> bool {
    let is_tag = || path.starts_with("data/") && path.contains("/tags/block");
    let is_known = asset_namespace(path).is_some() || is_tag() || is_jar(path) || MOD_MARKERS.contains(&path);
    (is_known || Role::of(path).is_some()) && !is_hidden(path)
}

/// The files under `root` that could be a pack's. Other folders are not entered: a pack may lie beside a large save.
pub fn files_in(root: &Path) -> Vec<(String, PathBuf)> {
    let relative =
        |path: &Path| path.strip_prefix(root).unwrap_or(path).to_string_lossy().replace('\\', "/").to_lowercase();
    let may_have_overlays = root.join("pack.mcmeta").exists();
    let leads_somewhere = |folder: &Path| match relative(folder).split('/').collect_vec()[..] {
        ["" | "meta-inf" | "data"] | ["assets" | "textures", ..] | ["data", _] | ["data", _, "tags", ..] => true,
        [_] | [_, "assets", ..] => may_have_overlays,
        _ => false,
    };
    (WalkDir::new(root).follow_links(true).max_depth(16).sort_by_file_name().into_iter())
        .filter_entry(|entry| !entry.file_type().is_dir() || leads_somewhere(entry.path()))
        .filter_map(Result::ok)
        .filter(|entry| entry.file_type().is_file())
        .map(|entry| (relative(entry.path()), entry.into_path()))
        .filter(|(path, _)| !is_jar(path) && (is_wanted(path) || path.contains("/assets/")))
        .collect()
}

/// A number that changes when the file does, even if a copy has kept its size and time.
pub fn stamp(file: &Metadata) -> u64 {
    #[cfg(unix)]
    let changed = {
        use std::os::unix::fs::MetadataExt;
        (file.ctime(), file.ctime_nsec(), file.ino())
    };
    #[cfg(not(unix))]
    let changed = file.created().ok();
    xxh3_64(format!("{:?}", (file.len(), file.modified().ok(), changed)).as_bytes())
}
