//! What a world's edits are laid over: the void, the generator, or another program's save or structure.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::UNIX_EPOCH;

use anyhow::{Result, bail};
use itertools::Itertools;
use xxhash_rust::xxh3::xxh3_64;

use crate::import::{self, Imported, Save};
use crate::store::Origin;
use crate::terrain::{GENERATOR_VERSION, Generator};
use crate::text::Diagnostic;
use crate::world::{ChunkSource, Dimension, Sky, Void};

const VOID_DIMENSIONS: [&str; 3] = ["minecraft:overworld", "minecraft:the_nether", "minecraft:the_end"];

pub enum Ground {
    Void,
    Generated(i64),
    Save(PathBuf, Save),
    Structure(PathBuf, Arc<dyn ChunkSource>),
}

impl Ground {
    pub fn import(path: &Path) -> Result<Self> {
        let imported = import::open(path)?;
        let path = path.canonicalize()?;
        Ok(match imported {
            Imported::Save(save) => Self::Save(path, save),
            Imported::Structure(structure) => Self::Structure(path, structure.source()),
        })
    }

    /// The ground that the world file at `file` names.
    pub fn beneath(file: &Path, origin: &Origin, notices: &mut Vec<Diagnostic>) -> Result<Self> {
        match origin {
            Origin::Void => Ok(Self::Void),
            Origin::Generated { seed, generator: GENERATOR_VERSION } => Ok(Self::Generated(*seed)),
            Origin::Generated { generator, .. } => bail!(
                "cannot open {}: its terrain comes from generator version {generator}, and this halfblock has version \
                 {GENERATOR_VERSION}",
                file.display()
            ),
            Origin::Imported { path } if path.exists() => Self::import(path),
            Origin::Imported { path } => {
                let Some(found) = look_beside(file, path) else {
                    bail!(
                        "cannot open {}: it holds only edits to {}, which is no longer there\n\
                         Put that world back, or beside the file under the same name; a link will do.",
                        file.display(),
                        path.display()
                    );
                };
                notices.push(Diagnostic::warning(format!("{} has moved; using {}", path.display(), found.display())));
                Self::import(&found)
            }
        }
    }

    pub fn origin(&self) -> Origin {
        match self {
            Self::Void => Origin::Void,
            Self::Generated(seed) => Origin::Generated { seed: *seed, generator: GENERATOR_VERSION },
            Self::Save(path, _) | Self::Structure(path, _) => Origin::Imported { path: path.clone() },
        }
    }

    /// The other program's file or folder.
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Void | Self::Generated(_) => None,
            Self::Save(path, _) | Self::Structure(path, _) => Some(path),
        }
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
            Self::Generated(_) | Self::Structure(..) => vec![Dimension::overworld().name],
            Self::Save(_, save) => save.dimensions(),
        }
    }

    /// The chunks of the dimension that a user calls `name`, or of the first.
    pub fn source(&self, name: Option<&str>) -> Result<Arc<dyn ChunkSource>> {
        let known = self.dimensions();
        let wanted = name.map_or_else(|| Dimension::overworld().name, import::canonical_dimension);
        Ok(match self {
            Self::Save(_, save) => save.source(name)?,
            _ if !known.contains(&wanted) => {
                return Err(import::OpenError::NoDimension { name: name.unwrap_or_default().to_owned(), known }.into());
            }
            Self::Void => {
                let sky: Sky = import::sky_of(&wanted);
                Arc::new(Void::new(Dimension { name: wanted, sky, ..Dimension::overworld() }))
            }
            Self::Generated(seed) => Arc::new(Generator::new(*seed)),
            Self::Structure(_, source) => Arc::clone(source),
        })
    }

    /// Changes whenever another program writes the chunks that `source` reads.
    pub fn stamp(&self, source: &dyn ChunkSource) -> Option<String> {
        let facts = match (self, source.archive()) {
            (Self::Save(..), Some(archive)) => {
                let regions = archive.regions().into_iter().sorted_by_key(glam::IVec2::to_array);
                regions.map(|region| format!("{region}{}", archive.stamp(region))).join("")
            }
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
