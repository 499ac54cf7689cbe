//! What a player's file says that they carry, where they sleep and when they left.

use fastnbt::Value;

use super::dimensions::{OVERWORLD, canonical};
use super::legacy::{self, ForgeIds};
use super::names::FIRST_FLAT_VERSION;
use super::players::Player;
use crate::block::Registry;
use crate::entity::{Entity, upgraded};
use crate::geom::{BlockPos, WORLD_LIMIT};
use crate::item::Inventory;
use crate::nbt::{Compound, Tag};
use crate::world::records::{EQUIPMENT_SLOTS, PlayerRecord};

pub fn read(player: &Player, data: Tag, ids: &ForgeIds, registry: &Registry) -> PlayerRecord {
    let is_old = data.int_at("DataVersion").is_none_or(|version| version < FIRST_FLAT_VERSION);
    let owned = |tag: Tag| {
        let Value::Compound(mut tags) = tag.to_value() else { return None };
        if is_old {
            legacy::rename_items(&mut tags, ids);
        }
        Some(tags)
    };
    let worn = EQUIPMENT_SLOTS.iter().filter_map(|(name, slot)| {
        let mut stack = owned(data.get("equipment")?.get(name)?)?;
        stack.insert("Slot".to_owned(), Value::Int(*slot as i32));
        Some(stack)
    });
    let inventory =
        |stacks: Vec<Compound>| Inventory::from_nbt(&Value::List(stacks.into_iter().map(Value::Compound).collect()), 0);
    let vehicle = data.get("RootVehicle").and_then(|root| root.get("Entity"));
    let others = ["Riding", "ShoulderEntityLeft", "ShoulderEntityRight"].into_iter().filter_map(|name| data.get(name));
    let companion = |tag| {
        let mut entity = Entity::from_nbt(upgraded(owned(tag)?), registry)?;
        entity.translate(player.pose.feet() - entity.pos);
        Some(entity)
    };
    PlayerRecord {
        name: player.name.clone(),
        uuid: player.uuid.clone(),
        dimension: player.dimension.clone(),
        pose: player.pose,
        last_seen: last_seen(data).or(player.last_saved),
        bed: bed(data),
        inventory: inventory(data.each(&["Inventory"]).filter_map(owned).chain(worn).collect()),
        ender_chest: inventory(data.each(&["EnderItems"]).filter_map(owned).collect()),
        companions: vehicle.into_iter().chain(others).filter_map(companion).collect(),
    }
}

/// Paper and Spigot record it. Copying a file does not change that, as it may the file's own time.
fn last_seen(data: Tag) -> Option<i64> {
    let times =
        [["Paper", "LastSeen"], ["bukkit", "lastPlayed"]].map(|[owner, name]| data.get(owner)?.get(name)?.long());
    times.into_iter().flatten().find(|time| *time > 0).map(|milliseconds| milliseconds / 1000)
}

fn bed(data: Tag) -> Option<(BlockPos, String)> {
    let old = || Some(BlockPos::new(data.int_at("SpawnX")?, data.int_at("SpawnY")?, data.int_at("SpawnZ")?));
    let new = data.get("respawn");
    let pos = new.and_then(|respawn| respawn.get("pos")?.position()).or_else(old)?;
    let dimension = new.and_then(|respawn| respawn.text_at("dimension")).or_else(|| data.text_at("SpawnDimension"));
    let dimension = canonical(dimension.as_deref().unwrap_or(OVERWORLD));
    (pos.as_i64vec3().abs().max_element() < WORLD_LIMIT.into()).then_some((pos, dimension))
}
