//! Opens a pack: a folder, a zip or jar, a folder of jars, or one definitions file.
//!
//! Its definitions, and the textures that go by a bare name, are read at once. Its block states, models and other
//! textures are left for [`Assets`](super::assets::Assets) to read when they are needed.

mod files;
mod jars;
mod overlays;
mod png;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use rayon::prelude::*;

pub use self::files::Files;
pub use self::jars::AssetSource;
#[cfg(test)]
pub use self::jars::{jars_in, sources_of};
pub use self::png::read_png;
use super::art;
use super::texture::Image;
use crate::text::{self, Diagnostic};

/// Where a pack may keep its PNGs. Later folders win. The first two have the game's names, and the others MC-CPP's.
const TEXTURE_FOLDERS: [&str; 4] =
    ["assets/minecraft/textures/blocks/", "assets/minecraft/textures/block/", "assets/textures/", "textures/"];
/// Over a hundred times the largest of the built-in files.
const MAX_DEFINITIONS_BYTES: u64 = 16 << 20;
/// Today's game has some 1,100.
const MAX_TEXTURES: usize = 20_000;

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
    /// `path` is as [`Files`] gives it.
    fn of(path: &str) -> Option<Self> {
        match path.strip_prefix("data/").unwrap_or(path) {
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
}

/// The name that a lone definitions file would have in a pack.
fn name_in_pack(path: &Path) -> &'static str {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    match name.strip_suffix(".toml") {
        Some(stem) if stem.contains("colo") => "colors.toml",
        Some(stem) if stem.contains("items") => "items.toml",
        Some(stem) if stem.contains("recipes") => "recipes.toml",
        Some(_) => "materials.toml",
        None => "blocks.mccpp",
    }
}

/// A PNG that a block would have used.
pub struct BrokenImage {
    pub texture: String,
    pub file: String,
    pub warning: Diagnostic,
}

/// A pack, opened.
#[derive(Default)]
pub struct Pack {
    /// The role, name and text of each definitions file.
    texts: Vec<(Role, String, String)>,
    /// By name in lower case, also under the built-in names that they stand for.
    images: BTreeMap<String, Image>,
    /// The lowest first.
    pub sources: Vec<AssetSource>,
    pub warnings: Vec<Diagnostic>,
    pub broken_images: Vec<BrokenImage>,
}

impl Pack {
    pub fn open(path: &Path) -> Result<Self, Diagnostic> {
        let metadata = path.metadata().map_err(|error| unreadable(path.display(), error))?;
        let (files, mut pack) = if metadata.is_dir() {
            (Files::of_folder(path), Self::of_mods(path))
        } else if is_archive(path) {
            let (files, mut pack) =
                (Files::of_archive(path).map_err(|error| unreadable(path.display(), error))?, Self::default());
            pack.sources.extend(jars::Contents::nested_in(&files).into_sources(path, &mut pack.warnings));
            (files, pack)
        } else {
            (Files::of_listed(lone_files(path)), Self::default())
        };
        let has_files = files.paths().next().is_some() || metadata.is_dir() && !jars::jars_in(path).is_empty();
        if !has_files {
            return Err(Diagnostic::new(format!("{} is not a pack", path.display())).help(
                "looked for materials.toml, colors.toml, blocks.mccpp and blocks.mcpy, also under data/, for PNGs in \
                 textures/, for block states, models and textures in assets/, and for jars",
            ));
        }
        pack.read(path, &files)?;
        pack.sources.push(AssetSource::of(files, path));
        if pack.texts.is_empty() && pack.images.is_empty() && !pack.sources.iter().any(AssetSource::has_blocks) {
            let message =
                format!("{} supplies nothing: it has no definitions, and no looks for blocks", path.display());
            pack.warnings.push(Diagnostic::warning(message));
        }
        Ok(pack)
    }

    /// The jars in a folder. One that cannot be read is a warning.
    pub fn of_mods(folder: &Path) -> Self {
        let (jars, mut warnings) = (jars::jars_in(folder), Vec::new());
        let cache = jars.first().and_then(|_| jars::cache_file(folder));
        Self { sources: jars::sources_of(&jars, cache.as_deref(), &mut warnings), warnings, ..Self::default() }
    }

    fn read(&mut self, root: &Path, files: &Files) -> Result<(), Diagnostic> {
        let mut pngs = Vec::new();
        for (role, path) in files.paths().filter_map(|path| Some((Role::of(path)?, path))).sorted() {
            match role {
                Role::Marker => {}
                Role::Texture { folder, name } => pngs.push((folder, name, path)),
                role => {
                    let file = files.name_of(path);
                    let bytes = files.read(path, MAX_DEFINITIONS_BYTES).map_err(|error| unreadable(&file, error))?;
                    let text = text::with_plain_line_ends(&text::read_from(&bytes[..], &file)?);
                    self.texts.push((role, file, text));
                }
            }
        }
        if pngs.len() > MAX_TEXTURES {
            return Err(Diagnostic::new(format!("{} has more than {MAX_TEXTURES} textures", root.display())));
        }
        let images: Vec<_> = pngs.par_iter().map(|(.., path)| read_png(files, path)).collect();
        for ((folder, name, path), image) in pngs.into_iter().zip(images) {
            match image {
                Ok(image) => self.add_image(folder, name, image),
                Err(problem) => self.note_broken(&name, files.name_of(path), &problem),
            }
        }
        Ok(())
    }

    fn add_image(&mut self, folder: usize, name: String, mut image: Image) {
        let is_the_games = folder < 2;
        let of_mccpp = Some(art::modern_name(&name).to_owned()).filter(|modern| *modern != name);
        // To the game `grass` was the plant, which must not end up on MC-CPP's grass block.
        let is_misleading = is_the_games && of_mccpp.is_some();
        let modern = is_the_games.then(|| art::modern_game_name(&name)).flatten().or(of_mccpp);
        // The game tints a texture whatever its hue, as we do our grey ones. Its water came coloured until 1.13.
        if is_the_games && !(folder == 0 && name.starts_with("water")) {
            let ours = art::draw(modern.as_ref().unwrap_or(&name));
            image.takes_tint = ours.map(|ours| ours.is_grey() && !ours.is_tint_mask);
        }
        if let Some(modern) = modern {
            self.images.entry(modern).or_insert_with(|| image.clone());
        }
        if !is_misleading {
            self.images.insert(name, image);
        }
    }

    /// Points at the entry that names the texture, if there is one. A PNG that nothing uses does no harm.
    fn note_broken(&mut self, name: &str, png: String, problem: &str) {
        let message = format!("cannot use {png}: {problem}");
        let mention = self.blocks().find_map(|(file, text)| {
            let source = super::syntax::Source::new(file, text).ok()?;
            let mut settings = source.entries().ok()?.into_iter().flat_map(|entry| entry.settings);
            let (_, value) = settings.find(|(key, value)| {
                key.text.to_lowercase().starts_with("texture.") && value.unquoted().text.to_lowercase() == name
            })?;
            Some(source.warning(value, &message))
        });
        let modern = art::modern_game_name(name).unwrap_or_else(|| art::modern_name(name).to_owned());
        let warning = mention.or_else(|| art::draw(&modern).map(|_| Diagnostic::warning(message)));
        self.broken_images.extend(warning.map(|warning| BrokenImage { texture: name.to_owned(), file: png, warning }));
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

    pub fn recipes(&self) -> impl Iterator<Item = (&str, &str)> {
        self.texts(Role::Recipes)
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

/// A lone definitions file, with what goes with a blocks file: the looks of its pack, and if it lies in `data`, as
/// beside an MC-CPP save, the materials and colours too.
fn lone_files(path: &Path) -> Vec<(String, PathBuf)> {
    let (name, folder) = (name_in_pack(path), path.parent().unwrap_or(path));
    let mut files = Vec::new();
    if Role::of(name) == Some(Role::Blocks) {
        let above = folder.parent().filter(|_| folder.ends_with("data"));
        let root = above.unwrap_or(folder);
        files = files::files_in(if root.as_os_str().is_empty() { Path::new(".") } else { root });
        files.retain(|(path, _)| match Role::of(path) {
            None | Some(Role::Texture { .. }) => true,
            Some(role) => above.is_some() && role != Role::Blocks,
        });
    }
    files.push((name.to_owned(), path.into()));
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
