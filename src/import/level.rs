//! What `level.dat` says of a world. A world without one, or with a broken one, still opens.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::dimensions::{OVERWORLD, canonical};
use super::files::Files;
use super::legacy::ForgeIds;
use super::players::Player;
use super::{DamagedFile, Fault, warnings};
use crate::geom::{BlockPos, WORLD_LIMIT};
use crate::nbt::Tag;

#[derive(Clone, Debug, Default)]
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
    /// Names and values, as the save spells them.
    pub game_rules: Vec<(String, String)>,
    /// The player of a single-player world.
    pub(super) player: Option<Player>,
    pub(super) forge_ids: Arc<ForgeIds>,
    /// The sections of each dimension whose height is spelled out.
    pub(super) sections: FxHashMap<String, Range<i32>>,
    /// The files that could not be read.
    pub damaged: Vec<DamagedFile>,
    /// Why the save may be misread.
    pub(super) warning: Option<String>,
}

impl Level {
    pub(super) fn read(files: &Files, world: &Path) -> Self {
        let path = world.join("level.dat");
        let read = |path: &Path| files.read_nbt(path, |root| Self::from_root(root, files, world)).flatten();
        let mut level = read(&path).unwrap_or_else(|fault| {
            let damaged = (!matches!(fault, Fault::NoFile)).then(|| fault.of_file(&path)).into_iter().collect();
            Self { damaged, ..read(&world.join("level.dat_old")).unwrap_or_default() }
        });
        level.read_data_folder(files, world, OVERWORLD);
        level.read_data_folder(files, &world.join("dimensions/minecraft/overworld"), OVERWORLD);
        level
    }

    /// Reads the files that 26.1 moved out of `level.dat`. The game keeps them under the world's folder, and Paper
    /// under each dimension's.
    pub(super) fn read_data_folder(&mut self, files: &Files, folder: &Path, dimension: &str) {
        let mut with_data = |name: &str, read: &dyn Fn(&mut Self, Tag)| {
            let path = folder.join("data").join(name);
            match files.read_nbt(&path, |root| root.get("data").map(|data| read(self, data))) {
                Ok(_) | Err(Fault::NoFile) => {}
                Err(fault) => self.damaged.push(fault.of_file(&path)),
            }
        };
        with_data("minecraft/world_gen_settings.dat", &|level, data| {
            level.seed = data.get("seed").and_then(Tag::long).or(level.seed);
            level.sections.extend(data.each(&["dimensions"]).filter_map(sections));
        });
        with_data("minecraft/world_clocks.dat", &|level, data| {
            let ticks = data.get(OVERWORLD).and_then(|clock| clock.get("total_ticks")?.long());
            level.time_of_day = ticks.or(level.time_of_day);
        });
        with_data("minecraft/game_rules.dat", &|level, data| level.game_rules = game_rules(data));
        with_data("paper/level_overrides.dat", &|level, data| {
            let respawn = data.children().find(|field| field.get("pos").is_some());
            level.spawn = spawn(data, respawn).map(|(pos, _)| (pos, dimension.to_owned())).or(level.spawn.take());
        });
    }

    /// The same, with one of its dimensions under another name and without the places in the others.
    pub(super) fn renaming(mut self, old: &str, new: &str) -> Self {
        // Bukkit's nether and end worlds have a spawn of their own, but do not say so.
        self.spawn = self.spawn.map(|(pos, _)| (pos, new.to_owned()));
        self.sections = self.sections.remove(old).map(|sections| (new.to_owned(), sections)).into_iter().collect();
        Self { player: None, ..self }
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
            spawn: spawn(data, data.get("spawn")),
            time_of_day: long("DayTime").or_else(|| long("Time").filter(|_| data_version.is_none())),
            last_played: long("LastPlayed").filter(|time| *time > 0).map(|milliseconds| milliseconds / 1000),
            player: (data.get("Player").and_then(Player::of_host))
                .or_else(|| Player::of_host_file(files, world, data.get("singleplayer_uuid")?)),
            forge_ids: ForgeIds::of_level(root).into(),
            sections: data
                .each(&["WorldGenSettings"])
                .filter(|field| field.raw_name() == b"dimensions")
                .flat_map(Tag::children)
                .filter_map(sections)
                .collect(),
            game_rules: data.any(&["game_rules", "GameRules"]).map(game_rules).unwrap_or_default(),
            damaged: Vec::new(),
            warning: warnings::of_version(data_version),
        })
    }
}

fn sections(dimension: Tag) -> Option<(String, Range<i32>)> {
    let kind = dimension.get("type")?;
    let (bottom, count) = (kind.int_at("min_y")? >> 4, kind.int_at("height")? >> 4);
    (bottom >= -128 && count > 0 && bottom + count <= 128)
        .then(|| (dimension.name().into_owned(), bottom..bottom + count))
}

fn game_rules(rules: Tag) -> Vec<(String, String)> {
    let pair = |rule: Tag| {
        let value = rule.text().map(Into::into).or_else(|| Some(rule.long()?.to_string()))?;
        Some((rule.name().into_owned(), value))
    };
    rules.children().filter_map(pair).sorted().collect()
}

/// `new` is the compound that has held the spawn since 1.21.9.
fn spawn(data: Tag, new: Option<Tag>) -> Option<(BlockPos, String)> {
    let old = || Some(BlockPos::new(data.int_at("SpawnX")?, data.int_at("SpawnY")?, data.int_at("SpawnZ")?));
    let pos = new.and_then(|spawn| spawn.get("pos")?.position()).or_else(old)?;
    let dimension = canonical(&new.and_then(|spawn| spawn.text_at("dimension")).unwrap_or(OVERWORLD.into()));
    (pos.as_i64vec3().abs().max_element() < WORLD_LIMIT.into()).then_some((pos, dimension))
}
