//! Who has played in a world, and where they were last.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde_json::Value as Json;

use super::dimensions::{OVERWORLD, canonical};
use super::files::Files;
use super::{DamagedFile, Fault};
use crate::geom::{Pose, WORLD_LIMIT};
use crate::nbt::Tag;

/// By UUID from 1.7.6, and again from 26.1; by name before.
const FOLDERS: [&str; 3] = ["players/data", "playerdata", "players"];
/// What the player of a single-player world is called until a name turns up.
pub const HOST: &str = "player";

#[derive(Clone, Debug, PartialEq)]
pub struct Player {
    /// The UUID, if no file gives a name.
    pub name: String,
    pub uuid: Option<String>,
    pub dimension: String,
    pub pose: Pose,
    /// When the game last saved them, in seconds since 1970.
    pub last_saved: Option<i64>,
}

impl Player {
    /// The `Player` of a `level.dat`.
    pub(super) fn of_host(tag: Tag) -> Option<Self> {
        let mut player = Self::read(tag, HOST)?;
        // Before 1.3 the game saved the height of its own player's eyes.
        if player.uuid.is_none() && tag.get("DataVersion").is_none() {
            player.pose.eye.y = ((player.pose.feet().y - Pose::EYE_HEIGHT) * 1e4).round() / 1e4 + Pose::EYE_HEIGHT;
        }
        Some(player)
    }

    /// From 26.1, `level.dat` has only the UUID of its player, whose file lies with the others'.
    pub(super) fn of_host_file(files: &Files, world: &Path, uuid: Tag) -> Option<Self> {
        let uuid = hyphenated(of_ints(uuid)?);
        let path = world.join(FOLDERS[0]).join(format!("{uuid}.dat"));
        Some(Self { uuid: Some(uuid), ..files.read_nbt(&path, |root| Self::read(root, HOST)).ok()?? })
    }

    pub(super) fn read(tag: Tag, fallback_name: &str) -> Option<Self> {
        let feet = tag.get("Pos")?.point().filter(|feet| feet.abs().max_element() < WORLD_LIMIT.into())?;
        let (yaw, pitch) = tag.each(&["Rotation"]).filter_map(Tag::float).collect_tuple().unwrap_or_default();
        let dimension =
            tag.get("Dimension").and_then(|name| name.text().map(Into::into).or(name.int().map(|n| n.to_string())));
        let name = tag.get("bukkit").and_then(|bukkit| bukkit.text_at("lastKnownName"));
        Some(Self {
            name: name.as_deref().unwrap_or(fallback_name).to_owned(),
            uuid: uuid(tag),
            dimension: canonical(dimension.as_deref().unwrap_or(OVERWORLD)),
            pose: Pose::standing(feet, 0.0, 0.0).turned(yaw, pitch),
            last_saved: None,
        })
    }
}

fn uuid(tag: Tag) -> Option<String> {
    tag.get("UUID").and_then(of_ints).or_else(|| uuid_of_halves(tag, ["UUIDMost", "UUIDLeast"])).map(hyphenated)
}

pub fn uuid_of_halves(tag: Tag, names: [&str; 2]) -> Option<u128> {
    let [most, least] = names.map(|name| tag.get(name).and_then(Tag::long));
    Some(u128::from(most? as u64) << 64 | u128::from(least? as u64))
}

fn of_ints(uuid: Tag) -> Option<u128> {
    Some(u128::from_be_bytes(uuid.ints()?.as_flattened().try_into().ok()?))
}

fn hyphenated(uuid: u128) -> String {
    let hex = format!("{uuid:032x}");
    [&hex[..8], &hex[8..12], &hex[12..16], &hex[16..20], &hex[20..]].join("-")
}

/// What `read` makes of each player and their data, in order of name, and the files that cannot be read.
pub fn read_all<T: Send>(
    files: &Files,
    world: &Path,
    read: impl Fn(&Player, Tag) -> T + Sync,
) -> (Vec<T>, Vec<DamagedFile>) {
    let names = known_names(files, world);
    let finish = |mut player: Player, data: Tag| {
        if let Some(name) = player.uuid.as_ref().and_then(|uuid| names.get(uuid)) {
            player.name.clone_from(name);
        }
        (read(&player, data), player)
    };
    let paths = FOLDERS.iter().map(|folder| world.join(folder)).flat_map(|folder| {
        files
            .names(&folder)
            .into_iter()
            .filter_map(move |name| Some((name.strip_suffix(".dat")?.to_owned(), folder.join(name))))
    });
    let in_file = |(stem, path): (String, PathBuf)| {
        let found = files.read_nbt(&path, |root| {
            let player = Player::read(root, &stem).ok_or(Fault::Missing("Pos"))?;
            let last_saved = files.stamp(&path).and_then(|stamp| stamp.modified).map(i64::from);
            let uuid = (stem.len() == 36).then(|| stem.clone()).or(player.uuid);
            Ok(finish(Player { uuid, last_saved, ..player }, root))
        });
        found.flatten().map_err(|fault| fault.of_file(&path))
    };
    let in_files: Vec<_> = paths.collect_vec().into_par_iter().map(in_file).collect();
    let (in_files, damaged): (Vec<_>, _) = in_files.into_iter().partition_result();
    let in_level = |name: &&str| {
        let host = |root: Tag| {
            let data = root.get("Data")?.get("Player")?;
            let last_saved =
                root.get("Data")?.get("LastPlayed").and_then(Tag::long).map(|milliseconds| milliseconds / 1000);
            Some(finish(Player { last_saved, ..Player::of_host(data)? }, data))
        };
        files.read_nbt(&world.join(name), host).ok()
    };
    let everyone = in_files.into_iter().chain(["level.dat", "level.dat_old"].iter().find_map(in_level).flatten());
    let unique = everyone.unique_by(|(_, player)| player.uuid.clone().unwrap_or_else(|| player.name.clone()));
    (unique.sorted_by_cached_key(|(_, player)| player.name.to_lowercase()).map(|(found, _)| found).collect(), damaged)
}

/// Names by UUID, from the caches that a server keeps beside its world and the game two folders above it.
fn known_names(files: &Files, world: &Path) -> FxHashMap<String, String> {
    let caches = world.ancestors().take(3).cartesian_product([
        "usercache.json",
        "usernamecache.json",
        "whitelist.json",
        "ops.json",
    ]);
    let mut names = FxHashMap::default();
    for json in caches
        .filter_map(|(folder, name)| serde_json::from_str::<Json>(&files.read_text(&folder.join(name)).ok()?).ok())
    {
        let listed = json.as_array().into_iter().flatten().map(|entry| (entry["uuid"].as_str(), &entry["name"]));
        let keyed = json.as_object().into_iter().flatten().map(|(uuid, name)| (Some(uuid.as_str()), name));
        for (uuid, name) in listed.chain(keyed).filter_map(|(uuid, name)| uuid.zip(name.as_str())) {
            names.entry(uuid.to_lowercase()).or_insert_with(|| name.to_owned());
        }
    }
    names
}
