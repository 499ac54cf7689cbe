//! Finds and reads the files of a pack: a folder, a zip or jar, or one definitions file.

mod png;

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use walkdir::WalkDir;
use zip::ZipArchive;

use super::art;
use super::texture::Image;
use crate::text::{self, Diagnostic};

/// Where a pack may keep its PNGs. Later folders win. The first two have the game's names, and the others MC-CPP's.
const TEXTURE_FOLDERS: [&str; 4] =
    ["assets/minecraft/textures/blocks/", "assets/minecraft/textures/block/", "assets/textures/", "textures/"];
const MAX_PNG_BYTES: u64 = 64 << 20;
/// Over a hundred times the largest of the built-in files.
const MAX_DEFINITIONS_BYTES: u64 = 16 << 20;
/// Today's game has some 1,100.
const MAX_TEXTURES: usize = 20_000;
/// PNGs are read and decoded a batch at a time, so that a pack of large ones is never in memory all at once.
const BATCH_BYTES: usize = 32 << 20;

/// What a file of a pack is for.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Colors,
    Materials,
    Blocks,
    Items,
    Recipes,
    Texture {
        folder: usize,
        name: String,
    },
    /// `pack.mcmeta`, which marks a resource pack even if it changes no block.
    Marker,
}

impl Role {
    /// `path` is from the pack's root, with `/` between its parts.
    fn of(path: &str) -> Option<Self> {
        let path = path.to_lowercase();
        if path.split('/').any(|part| part.starts_with('.') || part == "__macosx") {
            return None;
        }
        match path.strip_prefix("data/").unwrap_or(&path) {
            "colors.toml" | "colours.toml" => return Some(Self::Colors),
            "materials.toml" => return Some(Self::Materials),
            "blocks.mccpp" | "blocks.mcpy" => return Some(Self::Blocks),
            "items.toml" => return Some(Self::Items),
            "recipes.toml" => return Some(Self::Recipes),
            "pack.mcmeta" => return Some(Self::Marker),
            _ => {}
        }
        TEXTURE_FOLDERS.iter().enumerate().find_map(|(folder, prefix)| {
            Some(Self::Texture { folder, name: path.strip_prefix(prefix)?.strip_suffix(".png")?.into() })
        })
    }

    fn of_lone_file(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_string_lossy().to_lowercase();
        match name.rsplit_once('.')? {
            (_, "mccpp" | "mcpy") => Some(Self::Blocks),
            (stem, "toml") if stem.contains("colo") => Some(Self::Colors),
            (stem, "toml") if stem.contains("items") => Some(Self::Items),
            (stem, "toml") if stem.contains("recipes") => Some(Self::Recipes),
            (_, "toml") => Some(Self::Materials),
            _ => None,
        }
    }
}

struct Png {
    name: String,
    /// Whether it lies in a resource pack's folder.
    is_the_games: bool,
    file: String,
    bytes: Vec<u8>,
}

/// A pack's files, read.
#[derive(Default)]
pub struct Pack {
    /// The role, name and text of each definitions file.
    texts: Vec<(Role, String, String)>,
    /// By name in lower case, also under the built-in names that they stand for.
    images: BTreeMap<String, Image>,
}

impl Pack {
    pub fn open(path: &Path) -> Result<Self, Diagnostic> {
        let metadata = path.metadata().map_err(|error| unreadable(path.display(), error))?;
        if metadata.is_dir() {
            return Self::from_files(path, files_in(path));
        }
        if is_archive(path) { Self::from_archive(path) } else { Self::from_files(path, lone_files(path)) }
    }

    fn from_files(path: &Path, files: Vec<(Role, PathBuf)>) -> Result<Self, Diagnostic> {
        let files = files.into_iter().map(|(role, path)| (role, path.display().to_string(), path)).collect();
        Self::read(path, files, |path, limit, bytes| File::open(path)?.take(limit).read_to_end(bytes))
    }

    fn from_archive(path: &Path) -> Result<Self, Diagnostic> {
        let file = File::open(path).map_err(|error| unreadable(path.display(), error))?;
        let mut archive = ZipArchive::new(BufReader::new(file)).map_err(|error| unreadable(path.display(), error))?;
        let names: Vec<String> = (0..archive.len()).map(|index| entry_name(&archive, index)).collect();
        let listed = |role: fn(&str) -> Option<Role>| -> Vec<_> {
            let file =
                |(index, name): (usize, &String)| Some((role(name)?, format!("{}/{name}", path.display()), index));
            names.iter().enumerate().filter_map(file).collect()
        };
        let mut files = listed(Role::of);
        if files.is_empty() {
            // People often zip the pack's folder rather than its contents.
            files = listed(|name| Role::of(name.split_once('/')?.1));
        }
        Self::read(path, files, |index, limit, bytes| archive.by_index(*index)?.take(limit).read_to_end(bytes))
    }

    /// Each file has its role, the name that messages give it, and the handle by which `fetch` reads it.
    fn read<H: Ord>(
        path: &Path,
        mut files: Vec<(Role, String, H)>,
        mut fetch: impl FnMut(&H, u64, &mut Vec<u8>) -> std::io::Result<usize>,
    ) -> Result<Self, Diagnostic> {
        if files.is_empty() {
            return Err(Diagnostic::new(format!("{} is not a pack", path.display())).help(
                "looked for materials.toml, colors.toml, blocks.mccpp and blocks.mcpy, also under data/, and for PNGs \
                 in textures/, assets/textures/ and assets/minecraft/textures/block/",
            ));
        }
        if files.iter().filter(|(role, ..)| matches!(role, Role::Texture { .. })).count() > MAX_TEXTURES {
            return Err(Diagnostic::new(format!("{} has more than {MAX_TEXTURES} textures", path.display())));
        }
        files.sort();
        let (mut pack, mut batch, mut batch_bytes) = (Self::default(), Vec::new(), 0);
        for (role, file, handle) in files {
            let mut bytes = Vec::new();
            batch_bytes += fetch(&handle, MAX_PNG_BYTES + 1, &mut bytes).map_err(|error| unreadable(&file, error))?;
            match role {
                Role::Marker => {}
                Role::Texture { folder, name } => batch.push(Png { name, is_the_games: folder < 2, file, bytes }),
                _ if bytes.len() as u64 > MAX_DEFINITIONS_BYTES => {
                    let limit = MAX_DEFINITIONS_BYTES >> 20;
                    return Err(Diagnostic::new(format!("{file} is over {limit} MiB, the limit for definitions")));
                }
                role => {
                    let text = text::with_plain_line_ends(&text::read_from(&bytes[..], &file)?);
                    pack.texts.push((role, file, text));
                }
            }
            if batch_bytes > BATCH_BYTES {
                pack.decode(&std::mem::take(&mut batch))?;
                batch_bytes = 0;
            }
        }
        pack.decode(&batch)?;
        Ok(pack)
    }

    fn decode(&mut self, batch: &[Png]) -> Result<(), Diagnostic> {
        let images: Vec<_> = batch.par_iter().map(|file| png::decode(&file.bytes)).collect();
        for (Png { name, is_the_games, file, .. }, image) in batch.iter().zip(images) {
            let image = image.map_err(|problem| self.broken_png(name, file, &problem))?;
            let of_mccpp = Some(art::modern_name(name).to_owned()).filter(|modern| modern != name);
            // To the game `grass` was the plant, which must not end up on MC-CPP's grass block.
            let is_misleading = *is_the_games && of_mccpp.is_some();
            if let Some(modern) = is_the_games.then(|| art::modern_game_name(name)).flatten().or(of_mccpp) {
                self.images.entry(modern).or_insert_with(|| image.clone());
            }
            if !is_misleading {
                self.images.insert(name.clone(), image);
            }
        }
        Ok(())
    }

    /// Points at the entry that names the texture, if there is one.
    fn broken_png(&self, name: &str, png: &str, problem: &str) -> Diagnostic {
        let error = Diagnostic::new(format!("cannot use {png}: {problem}"));
        let mention = self.blocks().find_map(|(file, text)| {
            let source = super::syntax::Source::new(file, text).ok()?;
            let mut settings = source.entries().ok()?.into_iter().flat_map(|entry| entry.settings);
            let (_, value) = settings.find(|(key, value)| {
                key.text.to_lowercase().starts_with("texture.") && value.unquoted().text.to_lowercase() == name
            })?;
            Some(source.error(value, error.message()))
        });
        mention.unwrap_or(error)
    }

    fn texts(&self, wanted: Role) -> impl Iterator<Item = (&str, &str)> {
        self.texts.iter().filter(move |(role, ..)| *role == wanted).map(|(_, file, text)| (&**file, &**text))
    }

    /// The name and text of each file of colours.
    pub fn colors(&self) -> impl Iterator<Item = (&str, &str)> {
        self.texts(Role::Colors)
    }

    pub fn materials(&self) -> impl Iterator<Item = (&str, &str)> {
        self.texts(Role::Materials)
    }

    pub fn blocks(&self) -> impl Iterator<Item = (&str, &str)> {
        self.texts(Role::Blocks)
    }

    pub fn items(&self) -> impl Iterator<Item = (&str, &str)> {
        self.texts(Role::Items)
    }

    /// All that decides how its blocks look and act.
    pub fn contents(&self) -> impl Iterator<Item = &[u8]> {
        let images = self.images.iter().flat_map(|(name, image)| [name.as_bytes(), image.texels.as_flattened()]);
        self.texts.iter().map(|(_, _, text)| text.as_bytes()).chain(images)
    }

    pub fn take_images(&mut self) -> BTreeMap<String, Image> {
        std::mem::take(&mut self.images)
    }
}

fn is_archive(path: &Path) -> bool {
    path.extension().is_some_and(|end| ["zip", "jar"].iter().any(|known| end.eq_ignore_ascii_case(known)))
}

fn lone_files(path: &Path) -> Vec<(Role, PathBuf)> {
    let role = Role::of_lone_file(path).unwrap_or(Role::Blocks);
    let mut files = if role == Role::Blocks { files_beside(path) } else { Vec::new() };
    files.push((role, path.into()));
    files
}

/// Advice for someone who names a lone blocks file, and may think that the materials beside it are read too.
pub fn unread_materials(path: &Path) -> Option<String> {
    let beside = path.with_file_name("materials.toml");
    let is_unread = path.is_file() && !is_archive(path) && beside.is_file() && !paths_of_pack(path).contains(&beside);
    is_unread.then(|| format!("{} is read only if --pack names it or its folder", beside.display()))
}

/// The paths that a pack is read from: itself, and for a lone definitions file what goes with it.
pub fn paths_of_pack(path: &Path) -> Vec<PathBuf> {
    if path.is_dir() || is_archive(path) {
        return vec![path.into()];
    }
    lone_files(path).into_iter().map(|(_, path)| path).collect()
}

fn unreadable(name: impl std::fmt::Display, error: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::new(format!("cannot read {name}: {error}"))
}

fn entry_name(archive: &ZipArchive<BufReader<File>>, index: usize) -> String {
    archive.name_for_index(index).and_then(Result::ok).unwrap_or_default().replace('\\', "/")
}

/// The pack's files under `root`. Other folders are not entered: a pack may share its folder with a large save.
fn files_in(root: &Path) -> Vec<(Role, PathBuf)> {
    let relative = |path: &Path| path.strip_prefix(root).unwrap_or(path).to_string_lossy().replace('\\', "/");
    let leads_somewhere = |folder: &Path| {
        let folder = format!("{}/", relative(folder).to_lowercase());
        let is_on_the_way = |wanted: &&str| wanted.starts_with(&folder) || folder.starts_with(wanted);
        matches!(folder.as_str(), "/" | "data/") || TEXTURE_FOLDERS.iter().any(is_on_the_way)
    };
    (WalkDir::new(root).follow_links(true).max_depth(8).into_iter())
        .filter_entry(|entry| !entry.file_type().is_dir() || leads_somewhere(entry.path()))
        .filter_map(Result::ok)
        .filter(|entry| entry.file_type().is_file())
        .filter_map(|entry| Some((Role::of(&relative(entry.path()))?, entry.into_path())))
        .collect()
}

/// What goes with a lone blocks file: the PNGs of its pack, and if it lies in `data`, as beside an MC-CPP save, the
/// materials and colours too.
fn files_beside(file: &Path) -> Vec<(Role, PathBuf)> {
    let folder = file.parent().unwrap_or(file);
    let above = folder.parent().filter(|_| folder.ends_with("data"));
    let root = above.unwrap_or(folder);
    let mut files = files_in(if root.as_os_str().is_empty() { Path::new(".") } else { root });
    files.retain(|(role, _)| matches!(role, Role::Texture { .. }) || above.is_some() && *role != Role::Blocks);
    files
}
