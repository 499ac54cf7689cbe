//! What `level.dat` says of a world. A world without one, or with a broken one, still opens.

use std::ops::Range;
use std::path::Path;

use rustc_hash::FxHashMap;

use super::Fault;
use super::dimensions::{OVERWORLD, canonical};
use super::files::Files;
use super::legacy::ForgeIds;
use super::players::Player;
use crate::geom::{BlockPos, WORLD_LIMIT};
use crate::nbt::Tag;

#[derive(Debug, Default)]
pub struct Level {
    pub name: Option<String>,
    /// The release that last saved it, such as `1.20.5`.
    pub version: Option<String>,
    pub data_version: Option<i32>,
    pub seed: Option<i64>,
    /// With the name of its dimension.
    pub spawn: Option<(BlockPos, String)>,
    pub time_of_day: Option<i64>,
    /// In seconds since 1970.
    pub last_played: Option<i64>,
    /// The player of a single-player world.
    pub(super) player: Option<Player>,
    pub(super) forge_ids: ForgeIds,
    /// The sections of each dimension whose height is spelled out.
    pub(super) sections: FxHashMap<String, Range<i32>>,
    /// Why `level.dat` could not be read.
    pub warning: Option<String>,
}

impl Level {
    pub(super) fn read(files: &Files, world: &Path) -> Self {
        let path = world.join("level.dat");
        let read = |path: &Path| files.read_nbt(path, |root| Self::from_root(root, files, world)).flatten();
        let mut level = read(&path).unwrap_or_else(|fault| {
            let warning = (!matches!(fault, Fault::NoFile)).then(|| format!("cannot read {}: {fault}", path.display()));
            Self { warning, ..read(&world.join("level.dat_old")).unwrap_or_default() }
        });
        // 26.1 moved these into files of their own.
        let moved = |name: &str, path: &[&str]| {
            let find = |root: Tag| path.iter().try_fold(root, |tag, name| tag.get(name))?.long();
            files.read_nbt(&world.join("data/minecraft").join(name), find).ok().flatten()
        };
        level.seed = level.seed.or_else(|| moved("world_gen_settings.dat", &["data", "seed"]));
        level.time_of_day =
            level.time_of_day.or_else(|| moved("world_clocks.dat", &["data", OVERWORLD, "total_ticks"]));
        level
    }

    fn from_root(root: Tag, files: &Files, world: &Path) -> Result<Self, Fault> {
        let data = root.get("Data").ok_or(Fault::Missing("Data"))?;
        let long = |name| data.get(name).and_then(Tag::long);
        let data_version = data.int_at("DataVersion");
        Ok(Self {
            name: data.text_at("LevelName").map(Into::into),
            version: data.get("Version").and_then(|version| version.text_at("Name")).map(Into::into),
            data_version,
            seed: long("RandomSeed").or_else(|| data.get("WorldGenSettings")?.get("seed")?.long()),
            spawn: spawn(data),
            time_of_day: long("DayTime").or_else(|| long("Time").filter(|_| data_version.is_none())),
            last_played: long("LastPlayed").filter(|time| *time > 0).map(|milliseconds| milliseconds / 1000),
            player: (data.get("Player").and_then(Player::of_host))
                .or_else(|| Player::of_host_file(files, world, data.get("singleplayer_uuid")?)),
            forge_ids: ForgeIds::of_level(root),
            sections: data
                .each(&["WorldGenSettings"])
                .filter(|field| field.raw_name() == b"dimensions")
                .flat_map(Tag::children)
                .filter_map(sections)
                .collect(),
            warning: None,
        })
    }
}

fn sections(dimension: Tag) -> Option<(String, Range<i32>)> {
    let kind = dimension.get("type")?;
    let (bottom, count) = (kind.int_at("min_y")? >> 4, kind.int_at("height")? >> 4);
    (bottom >= -128 && count > 0 && bottom + count <= 128)
        .then(|| (dimension.name().into_owned(), bottom..bottom + count))
}

fn spawn(data: Tag) -> Option<(BlockPos, String)> {
    let old = || Some(BlockPos::new(data.int_at("SpawnX")?, data.int_at("SpawnY")?, data.int_at("SpawnZ")?));
    let new = data.get("spawn");
    let pos = new.and_then(|spawn| spawn.get("pos")?.position()).or_else(old)?;
    let dimension = canonical(&new.and_then(|spawn| spawn.text_at("dimension")).unwrap_or(OVERWORLD.into()));
    (pos.as_i64vec3().abs().max_element() < WORLD_LIMIT.into()).then_some((pos, dimension))
}
