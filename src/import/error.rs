//! What can be wrong with a path, a file or a chunk.

use std::io;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::nbt;

const LOOKED_FOR: &str = "looked for:
  a Minecraft Java save     level.dat, region/r.X.Z.mca or .mcr, DIM*/region, dimensions/*/*/region, or a zip or tar of one
  a Minecraft Bedrock save  db/CURRENT, or a .mcworld
  a Legacy Console save     savegame.dat, savegame.wii, saveData.ms or GAMEDATA
  a server folder           server.properties, and the world that its level-name gives
  an Alpha or MC-CPP save   */*/c.X.Z.dat, also under save/
  a structure               .schem, .schematic, .litematic, .nbt, .mcstructure or .vox
  halfblock's own           .hbw, .scene or demo:NAME";

/// Why a path cannot be opened as a world.
#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error("{} does not exist", .0.display())]
    Missing(PathBuf),
    #[error("{} is not a world", .0.display())]
    NotAWorld(PathBuf),
    #[error("{} is not a world itself, but holds {}", path.display(), count_worlds(worlds.len()))]
    HoldsWorlds { path: PathBuf, worlds: Vec<PathBuf> },
    #[error("{} holds {count} worlds: unpack it, and open one", path.display())]
    ArchiveOfWorlds { path: PathBuf, count: usize },
    #[error("{} is part of a world, but holds no blocks: open {}", path.display(), world.display())]
    PartOfWorld { path: PathBuf, world: PathBuf },
    #[error("{} has a level.dat but no chunks", .0.display())]
    NoChunks(PathBuf),
    #[error("{} gives the level-name `{level_name}`, but {} holds no world", properties.display(), folder.display())]
    NoServerWorld { properties: PathBuf, level_name: String, folder: PathBuf },
    #[error("{} is {kind}, which is unsupported: {advice}", path.display())]
    Unsupported { path: PathBuf, kind: &'static str, advice: &'static str },
    #[error("this world has no dimension `{name}`; it has {}", known.join(", "))]
    NoDimension { name: String, known: Vec<String> },
    #[error("cannot read {}: {fault}", path.display())]
    Unreadable { path: PathBuf, fault: Fault },
}

const WORLDS_SHOWN: usize = 20;

impl OpenError {
    /// The lines that follow the message. The message itself is one line, whatever is in a path.
    pub fn details(&self) -> Vec<String> {
        match self {
            Self::Missing(_) | Self::NotAWorld(_) | Self::NoChunks(_) => LOOKED_FOR.lines().map_into().collect(),
            Self::HoldsWorlds { worlds, .. } => {
                worlds.iter().take(WORLDS_SHOWN).map(|world| format!("  {}", world.display())).collect()
            }
            _ => Vec::new(),
        }
    }
}

fn count_worlds(count: usize) -> String {
    match count {
        1 => "one; open".to_owned(),
        count if count > WORLDS_SHOWN => format!("{count}; open one, such as"),
        count => format!("{count}; open one of"),
    }
}

/// A file of a save that is left out, while the rest is read.
#[derive(Clone, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[error("cannot read {file}: {reason}")]
pub struct DamagedFile {
    pub file: String,
    pub reason: String,
}

/// What is wrong with the bytes of one file or chunk.
#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("{0}")]
    Io(String),
    #[error("{0}")]
    Malformed(&'static str),
    #[error("there is no such file")]
    NoFile,
    #[error("the region file ends inside its header")]
    TruncatedHeader,
    #[error("its place lies inside the region's header")]
    InsideHeader,
    #[error("the region file ends before the chunk does")]
    TruncatedChunk,
    #[error("its length is 0")]
    EmptyChunk,
    #[error("its external file {0} is missing")]
    NoExternalFile(String),
    #[error("its compression, number {0}, is not gzip, zlib, LZ4 or none")]
    UnknownCompression(u8),
    #[error("its compressed data is corrupt or cut short")]
    BadCompression,
    #[error("it unpacks to more than the limit of {} MiB", .0 >> 20)]
    TooLarge(usize),
    #[error("it holds more than the limit of {0}")]
    OverLimit(&'static str),
    #[error("it holds {0}, which are unsupported")]
    Unsupported(&'static str),
    #[error(transparent)]
    Nbt(#[from] nbt::Error),
    #[error("`{0}` is missing or has the wrong type")]
    Missing(&'static str),
    #[error("the array of {0} has the wrong length")]
    WrongLength(&'static str),
    #[error("a block's index lies outside its palette")]
    OutsidePalette,
    #[error("a palette has more than the limit of 65535 entries")]
    PaletteTooLong,
    #[error("it has a section at the impossible height {0}")]
    SectionHeight(i64),
    #[error("it is NBT, but not a structure: looked for `Regions`, for `Width`, and for `size` with `blocks`")]
    NotAStructure,
    #[error("a block lies outside the structure's size")]
    OutsideStructure,
    #[error("it is larger than the limit of {0}")]
    StructureTooLarge(&'static str),
    #[error("it is not a valid MagicaVoxel file: {0}")]
    Vox(&'static str),
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        Self::Io(error.to_string())
    }
}

impl Fault {
    pub(super) fn of_file(&self, path: &Path) -> DamagedFile {
        DamagedFile { file: path.display().to_string(), reason: self.to_string() }
    }

    pub(super) fn in_file(self, path: &Path) -> OpenError {
        OpenError::Unreadable { path: path.to_owned(), fault: self }
    }
}
