//! Finds block states, models, textures and tags among the packs and mods, and reads each when it is first needed.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::pack::{AssetSource, Files, read_png};
use super::texture::Image;
use crate::model::json::{self, BlockStateFile, ModelFile, ResourceLocation};
use crate::text::Diagnostic;

/// The largest block state files of mods, for cables and pipes, have a few hundred kilobytes.
const MAX_JSON_BYTES: u64 = 4 << 20;
const MAX_WARNINGS: usize = 100;
/// A problem may quote the file, at any length.
const MAX_PROBLEM_LENGTH: usize = 300;

/// Which packs may answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Purpose {
    /// All of them, the last first.
    Look,
    /// All but resource packs, which must never change what a block does.
    Behaviour,
}

/// A file that some pack has.
pub struct Asset<T> {
    /// What messages call it.
    pub file: String,
    /// `None` if it is broken, which has been reported.
    pub contents: Option<T>,
}

/// By the source's index and the path.
type Cache<T> = Mutex<FxHashMap<(usize, String), Arc<T>>>;

#[derive(Default)]
pub struct Assets {
    /// The lowest first.
    sources: Vec<AssetSource>,
    by_namespace: FxHashMap<String, Vec<usize>>,
    block_states: Cache<Asset<BlockStateFile>>,
    models: Cache<Asset<ModelFile>>,
    tags: Cache<FxHashSet<String>>,
    warnings: Mutex<Warnings>,
}

#[derive(Default)]
struct Warnings {
    files: FxHashSet<String>,
    untold: Vec<Diagnostic>,
}

#[derive(Deserialize)]
struct TagFile {
    #[serde(default)]
    values: Vec<serde_json::Value>,
}

impl Assets {
    pub fn new(sources: Vec<AssetSource>) -> Self {
        let mut by_namespace = FxHashMap::<String, Vec<usize>>::default();
        for (index, source) in sources.iter().enumerate().rev() {
            for namespace in &source.listing.namespaces {
                by_namespace.entry(namespace.clone()).or_default().push(index);
            }
        }
        Self { sources, by_namespace, ..Self::default() }
    }

    pub fn stamps(&self) -> impl Iterator<Item = u64> {
        self.sources.iter().map(|source| source.stamp)
    }

    pub fn has_namespace(&self, namespace: &str) -> bool {
        self.by_namespace.contains_key(namespace)
    }

    /// The full names of the mods' blocks that have a block state file.
    pub fn mod_blocks(&self) -> BTreeSet<&str> {
        let blocks = self.sources.iter().flat_map(|source| &source.listing.blocks);
        blocks.map(String::as_str).filter(|name| !name.starts_with("minecraft:")).collect()
    }

    /// The packs that have this namespace, the highest first.
    fn sources_for(&self, namespace: &str, purpose: Purpose) -> impl Iterator<Item = (usize, &Files)> {
        let indices = self.by_namespace.get(namespace).into_iter().flatten().copied();
        let allowed = indices.filter(move |&index| purpose == Purpose::Look || !self.sources[index].is_resource_pack);
        allowed.filter_map(|index| {
            let files = self.sources[index].files().inspect_err(|(path, error)| self.warn(path.display(), error));
            Some((index, files.ok()?))
        })
    }

    fn find(&self, name: &ResourceLocation, extension: &str, purpose: Purpose) -> Option<(usize, &Files, String)> {
        let mut sources = self.sources_for(&name.namespace, purpose).peekable();
        sources.peek()?;
        let path = format!("assets/{}/{}.{extension}", name.namespace, name.path);
        let (index, files) = sources.find(|(_, files)| files.has(&path))?;
        Some((index, files, path))
    }

    pub fn block_states(&self, block: &ResourceLocation, purpose: Purpose) -> Option<Arc<Asset<BlockStateFile>>> {
        self.cached(&self.block_states, &block.within("blockstates"), purpose)
    }

    pub fn model(&self, name: &ResourceLocation, purpose: Purpose) -> Option<Arc<Asset<ModelFile>>> {
        self.cached(&self.models, &name.within("models"), purpose)
    }

    fn cached<T: DeserializeOwned>(
        &self,
        cache: &Cache<Asset<T>>,
        name: &ResourceLocation,
        purpose: Purpose,
    ) -> Option<Arc<Asset<T>>> {
        let (index, files, path) = self.find(name, "json", purpose)?;
        let read = |(_, path): &(usize, String)| {
            Arc::new(Asset { file: files.name_of(path), contents: self.read_json(files, path) })
        };
        Some(cache.lock().entry((index, path)).or_insert_with_key(read).clone())
    }

    fn read_json<T: DeserializeOwned>(&self, files: &Files, path: &str) -> Option<T> {
        let read = || -> anyhow::Result<T> {
            let bytes = files.read(path, MAX_JSON_BYTES)?;
            Ok(json::parse(&encoding_rs::UTF_8.decode(&bytes).0)?)
        };
        read().inspect_err(|error| self.warn(files.name_of(path), error)).ok()
    }

    pub fn has_texture(&self, name: &ResourceLocation) -> bool {
        self.find(&name.within("textures"), "png", Purpose::Look).is_some()
    }

    /// `None` if no pack has it, or if it is broken.
    pub fn texture(&self, name: &ResourceLocation) -> Option<Image> {
        let (_, files, path) = self.find(&name.within("textures"), "png", Purpose::Look)?;
        read_png(files, &path).inspect_err(|problem| self.warn(files.name_of(&path), problem)).ok()
    }

    /// Whether the mod that has a block puts it in a tag.
    pub fn is_tagged(&self, block: &ResourceLocation, tag: &ResourceLocation) -> bool {
        let name = block.to_string();
        self.sources_for(&block.namespace, Purpose::Behaviour).any(|(index, files)| {
            let members = |_: &_| Arc::new(self.members(files, tag));
            self.tags.lock().entry((index, tag.to_string())).or_insert_with_key(members).contains(&name)
        })
    }

    /// The blocks that one jar puts in a tag, also by way of other tags.
    fn members(&self, files: &Files, tag: &ResourceLocation) -> FxHashSet<String> {
        let (mut members, mut unread) = (FxHashSet::default(), vec![tag.clone()]);
        while let Some(ResourceLocation { namespace, path }) = unread.pop() {
            // The folder lost its plural in 1.21.
            let paths = ["block", "blocks"].map(|folder| format!("data/{namespace}/tags/{folder}/{path}.json"));
            let read = paths.iter().filter(|path| files.has(path)).filter_map(|path| self.read_json(files, path));
            for value in read.flat_map(|file: TagFile| file.values) {
                let Some(name) = value.get("id").unwrap_or(&value).as_str() else { continue };
                if members.insert(name.to_lowercase()) {
                    unread.extend(name.strip_prefix('#').map(ResourceLocation::new));
                }
            }
        }
        members
    }

    /// Says what is wrong with a file, unless something has been said of it already.
    pub fn warn(&self, file: impl Display, problem: impl Display) {
        let problem: String = problem.to_string().chars().take(MAX_PROBLEM_LENGTH).collect();
        self.report(&file.to_string(), Diagnostic::warning(format_args!("cannot use {file}: {problem}")));
    }

    /// The same with a warning that is made already.
    pub fn report(&self, file: &str, warning: Diagnostic) {
        let mut warnings = self.warnings.lock();
        if warnings.files.len() <= MAX_WARNINGS && warnings.files.insert(file.to_owned()) {
            let last =
                || format!("more than {MAX_WARNINGS} files of packs and mods cannot be used; the rest are not named");
            let is_last = warnings.files.len() > MAX_WARNINGS;
            warnings.untold.push(if is_last { Diagnostic::warning(last()) } else { warning });
        }
    }

    pub fn take_warnings(&self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.warnings.lock().untold)
    }
}
