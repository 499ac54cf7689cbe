//! A Bedrock world's settings, players and villages.

use std::path::Path;

use fastnbt::Value;
use glam::DVec3;
use itertools::Itertools;

use super::store::{Chunks, dimension_name};
use super::{DATA_VERSION, compound, copied, entities, int_array, items, nbt, object};
use crate::geom::{BlockPos, Pose, WORLD_LIMIT};
use crate::import::compression::MAX_CHUNK_BYTES;
use crate::import::dimensions::OVERWORLD;
use crate::import::document::Document;
use crate::import::files::Files;
use crate::import::level::Level;
use crate::import::players::{HOST, Player};
use crate::import::{DamagedFile, Fault};
use crate::nbt::{Compound, Index, Tag};

const HOST_KEY: &[u8] = b"~local_player";
const PLAYER_PREFIX: &[u8] = b"player_";
const VILLAGE_PREFIX: &[u8] = b"VILLAGE_";
/// The height of a spawn that is wherever the ground is.
const ON_THE_SURFACE: i32 = 32767;
/// The first version that reaches below 0, and the last that the tables know.
const FIRST_DEEP_VERSION: [i32; 2] = [1, 18];
const NEWEST_VERSION: [i32; 3] = [1, 26, 69];

pub fn read_level(files: &Files, world: &Path, overworld: &Chunks) -> Level {
    let read = |name: &str| {
        let file = files.read(&world.join(name), MAX_CHUNK_BYTES)?;
        // A version and a length come first.
        Ok::<_, Fault>(nbt::read(file.get(8..).unwrap_or_default(), |root| from_root(root, overworld))?)
    };
    let mut level = read("level.dat").unwrap_or_else(|fault| {
        let damaged =
            (!matches!(fault, Fault::NoFile)).then(|| fault.of_file(&world.join("level.dat"))).into_iter().collect();
        Level { damaged, ..read("level.dat_old").unwrap_or_default() }
    });
    let host = overworld.database().get(HOST_KEY).ok().flatten();
    level.player = host.and_then(|host| read_player(HOST_KEY, &host, |player, _| player).ok()?);
    level.name = level.name.or_else(|| Some(files.read_text(&world.join("levelname.txt")).ok()?.trim().to_owned()));
    level
}

fn from_root(root: Tag, overworld: &Chunks) -> Level {
    let long = |name| root.get(name).and_then(Tag::long);
    let version = root.each(&["lastOpenedWithVersion"]).filter_map(Tag::int).take(3).collect_vec();
    let spawn = || {
        let [x, y, z] = [root.int_at("SpawnX")?, root.int_at("SpawnY")?, root.int_at("SpawnZ")?];
        (x.unsigned_abs().max(y.unsigned_abs()).max(z.unsigned_abs()) < WORLD_LIMIT as u32).then_some(())?;
        Some(BlockPos::new(x, if y == ON_THE_SURFACE { overworld.surface(x, z).unwrap_or(64) } else { y }, z))
    };
    let is_deep = version.is_empty()
        || version[..] >= FIRST_DEEP_VERSION[..]
        || root.get("experiments").and_then(|all| all.int_at("caves_and_cliffs")) == Some(1);
    let release = version.iter().join(".");
    Level {
        name: root.text_at("LevelName").map(Into::into),
        seed: long("RandomSeed"),
        spawn: spawn().map(|pos| (pos, OVERWORLD.to_owned())),
        time_of_day: long("Time"),
        last_played: long("LastPlayed").filter(|time| *time > 0),
        game_rules: root.children().filter_map(game_rule).sorted().collect(),
        sections: [(OVERWORLD.to_owned(), if is_deep { -4..20 } else { 0..16 })].into_iter().collect(),
        warning: (version[..] > NEWEST_VERSION[..]).then(|| {
            format!(
                "Bedrock {release} is newer than 1.26.60, the newest that halfblock knows, so some of it may be misread"
            )
        }),
        version: (!release.is_empty()).then_some(release),
        ..Level::default()
    }
}

/// The rules lie among the other settings, and only they have names all in lower case.
fn game_rule(field: Tag) -> Option<(String, String)> {
    let (name, value) = (field.name(), field.long()?);
    // Bedrock's speed of 1 is Java's 3.
    let value = if name == "randomtickspeed" { value.saturating_mul(3) } else { value };
    name.bytes().all(|letter| letter.is_ascii_lowercase()).then(|| (name.into_owned(), value.to_string()))
}

/// What `read` makes of each player and their data in Java's shape, and the records that cannot be read.
pub fn players<T>(chunks: &Chunks, read: impl Fn(&Player, Tag) -> T) -> (Vec<T>, Vec<DamagedFile>) {
    let records = chunks.database().read(|reader| {
        let host = reader.get(HOST_KEY)?.map(|record| (HOST_KEY.to_vec(), record));
        let all = host.into_iter().chain(reader.with_prefix(PLAYER_PREFIX, |_| true)?.entries).collect_vec();
        Ok((all, reader.has_met_damage()))
    });
    let (records, fault) = match records {
        Ok((all, is_partial)) => (all, is_partial.then_some(Fault::Malformed("players may lie in a damaged table"))),
        Err(fault) => (Vec::new(), Some(fault)),
    };
    let (mut found, mut damaged) = (Vec::new(), Vec::from_iter(fault.map(|fault| fault.of_file(chunks.path()))));
    for (key, record) in records {
        match read_player(&key, &record, |player, data| read(&player, data)) {
            Ok(player) => found.extend(player),
            Err(fault) => damaged.push(fault.of_file(&chunks.path().join(&*String::from_utf8_lossy(&key)))),
        }
    }
    (found, damaged)
}

/// `None` for the records that only lead from an account to its player.
fn read_player<T>(key: &[u8], record: &[u8], read: impl FnOnce(Player, Tag) -> T) -> Result<Option<T>, Fault> {
    let Some(fields) = nbt::read(record, convert_player)? else { return Ok(None) };
    let (mut document, mut index) = (Vec::new(), Index::default());
    Document::new(&mut document, &fields)?.finish();
    let data = index.parse(&document)?;
    // A world does not hold its players' names.
    let id =
        key.strip_prefix(PLAYER_PREFIX).map(|id| String::from_utf8_lossy(id).trim_start_matches("server_").to_owned());
    let player = Player::read(data, id.as_deref().unwrap_or(HOST)).ok_or(Fault::Missing("Pos"))?;
    Ok(Some(read(Player { uuid: id, ..player }, data)))
}

fn convert_player(player: Tag) -> Option<Compound> {
    let feet = player.get("Pos")?.point()? - DVec3::Y * Pose::EYE_HEIGHT;
    let dimension = |name| Value::from(dimension_name(player.int_at(name).unwrap_or(0)));
    let worn = entities::equipment(player).into_iter().filter(|(slot, _)| *slot != "mainhand");
    let mut fields = vec![
        ("DataVersion", Value::Int(DATA_VERSION)),
        // The game's single precision would otherwise leave the feet just inside the floor.
        ("Pos", entities::doubles(feet.with_y((feet.y * 1e3).round() / 1e3))),
        ("Dimension", dimension("DimensionId")),
        ("Inventory", items::inventory(player.get("Inventory"))),
        ("EnderItems", items::inventory(player.get("EnderChestInventory"))),
        ("equipment", object(worn.map(|(slot, stack)| (slot, Value::Compound(stack))))),
    ];
    fields.extend(copied(player, &[("Rotation", "Rotation"), ("PlayerLevel", "XpLevel")]));
    let bed = ["SpawnX", "SpawnY", "SpawnZ"].map(|name| player.int_at(name).unwrap_or(i32::MIN));
    if bed[0] != i32::MIN && bed[1] != -1 {
        fields.push(("respawn", object([("pos", int_array(bed)), ("dimension", dimension("SpawnDimension"))])));
    }
    Some(compound(fields))
}

/// The middle of each village in a dimension. The game records one while it has a villager and a bed.
pub fn villages(chunks: &Chunks) -> Vec<BlockPos> {
    let is_here = |key: &[u8]| {
        let name = &key[VILLAGE_PREFIX.len()..];
        // Older keys name no dimension.
        let dimension = [&b"Nether"[..], b"TheEnd"].iter().position(|other| name.starts_with(other));
        key.ends_with(b"_INFO") && dimension.map_or(0, |index| index as i32 + 1) == chunks.dimension()
    };
    let middle = |info: Tag| {
        let between = |low, high| Some(info.int_at(low)?.midpoint(info.int_at(high)?).clamp(-WORLD_LIMIT, WORLD_LIMIT));
        Some(BlockPos::new(between("X0", "X1")?, between("Y0", "Y1")?, between("Z0", "Z1")?))
    };
    let records = chunks.database().read(|reader| Ok(reader.with_prefix(VILLAGE_PREFIX, is_here)?.entries));
    records.unwrap_or_default().iter().filter_map(|(_, info)| nbt::read(info, middle).ok()?).collect()
}
