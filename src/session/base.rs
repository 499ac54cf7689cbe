//! What a world's edits are laid over: the void, the generator, or another program's save or structure.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::UNIX_EPOCH;

use anyhow::{Result, bail};
use itertools::Itertools;
use xxhash_rust::xxh3::xxh3_64;

use crate::import::{self, Imported, Save};
use crate::store::Origin;
use crate::terrain::{Flat, GENERATOR_VERSION, Generator};
use crate::text::Diagnostic;
use crate::world::{ChunkSource, Dimension, Void};

const VOID_DIMENSIONS: [&str; 3] = ["minecraft:overworld", "minecraft:the_nether", "minecraft:the_end"];

/// The world as it was before any edit. It is never written, and the world file names it in place of holding it.
pub enum BaseWorld {
    Void,
    Flat,
    Generated(i64),
    Save(PathBuf, Save),
    Structure(PathBuf, Arc<dyn ChunkSource>),
    /// The save or structure that a world file names, and why it cannot be read.
    Gone(PathBuf, String),
}

impl BaseWorld {
    pub fn import(path: &Path) -> Result<Self> {
        let imported = import::open(path)?;
        let path = path.canonicalize()?;
        Ok(match imported {
            Imported::Save(save) => Self::Save(path, save),
            Imported::Structure(structure) => Self::Structure(path, structure.source()),
        })
    }

    /// The base that the world file at `file` names.
    pub fn beneath(file: &Path, origin: &Origin, notices: &mut Vec<Diagnostic>) -> Result<Self> {
        match origin {
            Origin::Void => Ok(Self::Void),
            Origin::Flat => Ok(Self::Flat),
            Origin::Generated { seed, generator: GENERATOR_VERSION } => Ok(Self::Generated(*seed)),
            Origin::Generated { generator, .. } => bail!(
                "cannot open {}: its terrain comes from generator version {generator}, and this halfblock has version \
                 {GENERATOR_VERSION}",
                file.display()
            ),
            Origin::Imported { path } if path.exists() => {
                Ok(Self::import(path).unwrap_or_else(|error| Self::Gone(path.clone(), error.to_string())))
            }
            Origin::Imported { path } => {
                let Some((Ok(base), found)) = look_beside(file, path).map(|found| (Self::import(&found), found)) else {
                    return Ok(Self::Gone(path.clone(), format!("{} is no longer there", path.display())));
                };
                notices.push(Diagnostic::warning(format!("{} has moved; using {}", path.display(), found.display())));
                Ok(base)
            }
        }
    }

    /// What to say of a dimension that has edits and no base.
    pub fn absence(&self, dimension: &str) -> Diagnostic {
        let cause = match self {
            Self::Gone(_, cause) => cause.clone(),
            _ => format!("the source world no longer has {dimension}"),
        };
        Diagnostic::warning(format!("{cause}, so the edits to it stand alone in the void"))
            .help("put it back, or beside the world file under the same name; until then, only `save` writes")
    }

    pub fn origin(&self) -> Origin {
        match self {
            Self::Void => Origin::Void,
            Self::Flat => Origin::Flat,
            Self::Generated(seed) => Origin::Generated { seed: *seed, generator: GENERATOR_VERSION },
            Self::Save(path, _) | Self::Structure(path, _) | Self::Gone(path, _) => {
                Origin::Imported { path: path.clone() }
            }
        }
    }

    /// The other program's file or folder.
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Void | Self::Flat | Self::Generated(_) => None,
            Self::Save(path, _) | Self::Structure(path, _) | Self::Gone(path, _) => Some(path),
        }
    }

    pub fn mods_folder(&self) -> Option<PathBuf> {
        if let Self::Save(path, _) = self { crate::import::mods_folder(path) } else { None }
    }

    /// The definitions that give a save's block numbers their meaning.
    pub fn definitions(&self) -> Option<PathBuf> {
        if let Self::Save(_, save) = self { save.definitions() } else { None }
    }

    /// What chance derives from.
    pub fn seed(&self) -> i64 {
        if let Self::Generated(seed) = self { *seed } else { 0 }
    }

    pub fn dimensions(&self) -> Vec<String> {
        match self {
            Self::Void => VOID_DIMENSIONS.map(str::to_owned).into(),
            Self::Flat | Self::Generated(_) | Self::Structure(..) => vec![Dimension::overworld().name],
            Self::Save(_, save) => save.dimensions(),
            Self::Gone(..) => Vec::new(),
        }
    }

    /// The chunks of the dimension that a user calls `name`, or of the first. One that is only among those that a world
    /// file has `kept` is a void.
    pub fn source(&self, name: Option<&str>, kept: &[String]) -> Result<Arc<dyn ChunkSource>> {
        let own = self.dimensions();
        let wanted = name.map_or_else(|| Dimension::overworld().name, import::canonical_dimension);
        let void = |name: String| {
            Arc::new(Void::new(Dimension { sky: import::sky_of(&name), name, ..Dimension::overworld() }))
        };
        Ok(match self {
            _ if kept.contains(&wanted) && !own.contains(&wanted) => void(wanted),
            Self::Save(_, save) => save.source(name)?,
            Self::Void if own.contains(&wanted) => void(wanted),
            Self::Flat if own.contains(&wanted) => Arc::new(Flat::default()),
            Self::Generated(seed) if own.contains(&wanted) => Arc::new(Generator::new(*seed)),
            Self::Structure(_, source) if own.contains(&wanted) => Arc::clone(source),
            _ => {
                let known = own.iter().chain(kept).unique().cloned().collect();
                return Err(import::OpenError::NoDimension { name: name.unwrap_or_default().to_owned(), known }.into());
            }
        })
    }

    /// Changes whenever another program writes the chunks that `source` reads.
    pub fn stamp(&self, source: &dyn ChunkSource) -> Option<String> {
        let facts = match (self, source.archive()) {
            (Self::Save(..), Some(archive)) => archive.saved_stamp(),
            _ => self.path()?.metadata().ok()?.modified().ok()?.duration_since(UNIX_EPOCH).ok()?.as_nanos().to_string(),
        };
        Some(format!("{:016x}", xxh3_64(facts.as_bytes())))
    }
}

/// Finds a world that moved along with its world file: some end of its old path, in the file's folder or the one above.
fn look_beside(file: &Path, old: &Path) -> Option<PathBuf> {
    let parts = old.iter().collect_vec();
    let ends = (1..parts.len()).map(|from| parts[from..].iter().collect::<PathBuf>());
    file.ancestors()
        .skip(1)
        .take(2)
        .cartesian_product(ends)
        .map(|(folder, end)| folder.join(end))
        .find(|path| path.exists())
}
