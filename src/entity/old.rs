//! Today's names and layout for the entities of earlier versions.

use fastnbt::Value;
use heck::ToSnakeCase;

use super::EntityKind;
use super::kind::renamed;
use crate::nbt::Compound;

/// The same entity as today's game would save it, in its name and in how it holds its riders.
pub fn upgraded(mut tags: Compound) -> Compound {
    // Until 1.9 a rider held its vehicle.
    while let Some(Value::Compound(vehicle)) = tags.get_mut("Riding") {
        let mut vehicle = std::mem::take(vehicle);
        tags.remove("Riding");
        if let Some(pos) = tags.get("Pos") {
            vehicle.entry("Pos".to_owned()).or_insert_with(|| pos.clone());
        }
        vehicle.insert("Passengers".to_owned(), Value::List(vec![Value::Compound(tags)]));
        tags = vehicle;
    }
    rename(&mut tags, None);
    tags
}

fn rename(tags: &mut Compound, vehicle_pos: Option<&Value>) {
    if let Some(name) = kind_name(tags) {
        tags.insert("id".to_owned(), Value::String(name));
    }
    let pos = tags.get("Pos").or(vehicle_pos).cloned();
    tags.extend(pos.clone().map(|pos| ("Pos".to_owned(), pos)));
    if let Some(Value::List(riders)) = tags.get_mut("Passengers") {
        for rider in riders {
            if let Value::Compound(rider) = rider {
                rename(rider, pos.as_ref());
            }
        }
    }
}

/// Today's full name for the kind of the entity with these tags.
pub(super) fn kind_name(tags: &Compound) -> Option<String> {
    let id = tags.get("id")?.as_str().filter(|id| !id.is_empty())?;
    let name = match id.split_once(':') {
        Some(("minecraft", name)) => name.to_owned(),
        Some(_) => return Some(id.to_owned()),
        None => id.to_snake_case(),
    };
    let number = |key: &str| tags.get(key).and_then(Value::as_i64).unwrap_or(0);
    // Before 1.11, and for boats before 1.21.2, one name served several kinds and a tag told them apart.
    let is_unsplit = id.starts_with(char::is_uppercase);
    let variant = match name.as_str() {
        "boat" | "chest_boat" => return Some(boat_name(&name, tags.get("Type").and_then(Value::as_str))),
        _ if !is_unsplit => None,
        "minecart" => nth(&["chest_minecart", "furnace_minecart"], number("Type")),
        "entity_horse" => nth(&["donkey", "mule", "zombie_horse", "skeleton_horse"], number("Type")),
        "skeleton" => nth(&["wither_skeleton", "stray"], number("SkeletonType")),
        "guardian" => nth(&["elder_guardian"], number("Elder")),
        "ozelot" if number("CatType") > 0 => Some("cat"),
        "zombie" if number("ZombieType") == 6 => Some("husk"),
        "zombie" if number("ZombieType") > 0 || number("IsVillager") > 0 => Some("zombie_villager"),
        _ => None,
    };
    Some(format!("minecraft:{}", variant.or_else(|| renamed(&name)).unwrap_or(&name)))
}

/// Counted from 1.
fn nth(names: &[&'static str], number: i64) -> Option<&'static str> {
    names.get(usize::try_from(number).ok()?.checked_sub(1)?).copied()
}

fn boat_name(hull: &str, wood: Option<&str>) -> String {
    let name = match wood.unwrap_or("oak") {
        "bamboo" => format!("minecraft:bamboo_{}", hull.replace("boat", "raft")),
        wood => format!("minecraft:{wood}_{hull}"),
    };
    if EntityKind::known(&name).is_some() { name } else { format!("minecraft:oak_{hull}") }
}
