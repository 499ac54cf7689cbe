//! Lists what the jars of a `mods` folder hold, so that only those whose blocks a world uses are ever opened again.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use etcetera::BaseStrategy;
use itertools::Itertools;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;
use xxhash_rust::xxh3::xxh3_64;

use super::files::{Files, asset_namespace, is_jar, stamp};
use crate::text::Diagnostic;

/// A jar in a jar in a jar is the deepest that real mods go.
const MAX_NESTING: usize = 4;
/// For all the jars within one file. Fabric's API has some fifty.
const MAX_NESTED_JARS: usize = 1024;
const MAX_NESTED_BYTES: u64 = 512 << 20;

/// What one pack or jar has to offer, without the jars inside it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Listing {
    /// The jars within the file that lead to it, from the outermost.
    nesting: Vec<String>,
    pub namespaces: BTreeSet<String>,
    /// The full names of the blocks that it has a block state file for.
    pub blocks: BTreeSet<String>,
}

impl Listing {
    fn of(files: &Files, nesting: &[String]) -> Self {
        let block = |path: &str| {
            let (namespace, name) = path.strip_prefix("assets/")?.split_once("/blockstates/")?;
            Some(format!("{namespace}:{}", name.strip_suffix(".json")?))
        };
        Self {
            nesting: nesting.to_vec(),
            namespaces: files.paths().filter_map(asset_namespace).unique().map(str::to_owned).collect(),
            blocks: files.paths().filter_map(block).collect(),
        }
    }
}

/// A pack or jar in which block states, models, textures and tags are looked for.
pub struct AssetSource {
    pub listing: Listing,
    /// A resource pack changes looks alone.
    pub is_resource_pack: bool,
    pub stamp: u64,
    path: PathBuf,
    files: OnceLock<io::Result<Files>>,
}

impl AssetSource {
    pub fn of(files: Files, path: &Path) -> Self {
        let (listing, is_resource_pack, stamp) = (Listing::of(&files, &[]), files.is_resource_pack(), files.stamp);
        Self { listing, is_resource_pack, stamp, path: path.into(), files: Ok(files).into() }
    }

    /// Whether it has a block state file, or a model or texture in a folder for blocks.
    pub fn has_blocks(&self) -> bool {
        let is_for_blocks = |path: &str| asset_namespace(path).is_some() && path.contains("/block");
        self.files.get().is_none_or(|files| files.iter().flat_map(Files::paths).any(is_for_blocks))
    }

    /// Opens it if need be. The error comes with the file's name.
    pub fn files(&self) -> Result<&Files, (&Path, &io::Error)> {
        let enter = |outer: Files, jar: &String| Ok(outer.nested(jar, MAX_NESTED_BYTES)?.0);
        let open = || self.listing.nesting.iter().try_fold(Files::of_archive(&self.path)?, enter);
        self.files.get_or_init(open).as_ref().map_err(|error| (&*self.path, error))
    }
}

/// The listings of one file and of the jars in it, and what could not be read.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Contents {
    stamp: u64,
    listings: Vec<Listing>,
    problems: Vec<String>,
}

/// What is left of the limits on nested jars.
struct Allowance {
    jars: usize,
    bytes: u64,
}

impl Contents {
    /// Of the jars inside `files`, which is not itself listed.
    pub fn nested_in(files: &Files) -> Self {
        let mut contents = Self { stamp: files.stamp, ..Self::default() };
        contents.add_nested(files, &[], &mut Allowance { jars: MAX_NESTED_JARS, bytes: MAX_NESTED_BYTES });
        contents
    }

    fn of_jar(path: &Path, stamp: u64) -> Self {
        match Files::of_archive(path) {
            Ok(files) => {
                let mut contents = Self::nested_in(&files);
                contents.listings.push(Listing::of(&files, &[]));
                contents
            }
            Err(error) => {
                Self { stamp, problems: vec![format!("cannot read {}: {error}", path.display())], ..Self::default() }
            }
        }
    }

    fn add_nested(&mut self, outer: &Files, nesting: &[String], allowance: &mut Allowance) {
        for path in outer.paths().filter(|path| is_jar(path)).sorted() {
            let name = outer.name_of(path);
            if nesting.len() == MAX_NESTING || allowance.jars == 0 {
                let limits = format!("a file may hold {MAX_NESTED_JARS} jars, {MAX_NESTING} deep");
                return self.problems.push(format!("{name} and the jars after it are left out: {limits}"));
            }
            allowance.jars -= 1;
            match outer.nested(path, allowance.bytes) {
                Ok((inner, size)) => {
                    allowance.bytes -= size;
                    let nesting = [nesting, &[path.to_owned()]].concat();
                    self.add_nested(&inner, &nesting, allowance);
                    self.listings.push(Listing::of(&inner, &nesting));
                }
                Err(error) if error.kind() == io::ErrorKind::FileTooLarge => {
                    allowance.jars = 0;
                    let limit = MAX_NESTED_BYTES >> 20;
                    return self.problems.push(format!("{name} is left out: a file may hold {limit} MiB of jars"));
                }
                Err(error) => self.problems.push(format!("cannot read {name}: {error}")),
            }
        }
    }

    /// The sources in the file at `path`. A mod's changes to the game's own looks are left out.
    pub fn into_sources(
        self,
        path: &Path,
        warnings: &mut Vec<Diagnostic>,
    ) -> impl Iterator<Item = AssetSource> + use<> {
        warnings.extend(self.problems.iter().map(Diagnostic::warning));
        let path = path.to_owned();
        self.listings.into_iter().filter_map(move |mut listing| {
            listing.namespaces.remove("minecraft");
            listing.blocks.retain(|block| !block.starts_with("minecraft:"));
            let (stamp, path, files) = (self.stamp, path.clone(), OnceLock::new());
            (!listing.namespaces.is_empty()).then_some(AssetSource {
                listing,
                is_resource_pack: false,
                stamp,
                path,
                files,
            })
        })
    }
}

/// The jars of a `mods` folder. Forge also reads those in a folder named for the game's version.
pub fn jars_in(folder: &Path) -> Vec<PathBuf> {
    let is_version = |name: &str| name.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
    (WalkDir::new(folder).follow_links(true).min_depth(1).max_depth(2).sort_by_file_name().into_iter())
        .filter_entry(|entry| !entry.file_type().is_dir() || is_version(&entry.file_name().to_string_lossy()))
        .filter_map(Result::ok)
        .filter(|entry| entry.file_type().is_file() && is_jar(&entry.file_name().to_string_lossy()))
        .map(walkdir::DirEntry::into_path)
        .collect()
}

/// Where the listings of a folder's jars are kept, unless the user has no home.
pub fn cache_file(folder: &Path) -> Option<PathBuf> {
    let name = xxh3_64(folder.canonicalize().ok()?.as_os_str().as_encoded_bytes());
    Some(etcetera::choose_base_strategy().ok()?.cache_dir().join(format!("halfblock/mods/{name:016x}.json")))
}

/// The sources in these jars. `cache` spares opening those that have not changed.
pub fn sources_of(jars: &[PathBuf], cache: Option<&Path>, warnings: &mut Vec<Diagnostic>) -> Vec<AssetSource> {
    let cached = cache.and_then(|file| serde_json::from_slice(&std::fs::read(file).ok()?).ok());
    let cached: BTreeMap<u64, Contents> = cached.unwrap_or_default();
    let contents_of = |jar: &PathBuf| {
        let stamp = jar.metadata().as_ref().map_or(0, stamp);
        cached.get(&stamp).cloned().unwrap_or_else(|| Contents::of_jar(jar, stamp))
    };
    let contents: Vec<Contents> = jars.par_iter().map(contents_of).collect();
    let current: BTreeMap<u64, &Contents> = contents.iter().map(|contents| (contents.stamp, contents)).collect();
    if let Some(file) = cache.filter(|_| !current.keys().eq(cached.keys())) {
        // A cache that cannot be written costs only time.
        _ = file.parent().map(std::fs::create_dir_all);
        _ = crate::output::write(file, |out| Ok(serde_json::to_writer(out, &current)?));
    }
    jars.iter().zip(contents).flat_map(|(jar, contents)| contents.into_sources(jar, warnings)).collect()
}
