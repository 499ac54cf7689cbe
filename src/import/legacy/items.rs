//! Today's names for the items in an old block entity.

use fastnbt::Value;

use super::{ForgeIds, table};
use crate::block::short;
use crate::entity::upgraded;
use crate::item::tags::{at, compound};
use crate::world::Compound;

/// Renames each item stack within `data`, those inside other stacks too.
pub fn rename_items(data: &mut Compound, ids: &ForgeIds) {
    if data.contains_key("Count")
        && let Some(name) = data.get("id").and_then(|id| item_name(id, data.get("Damage"), ids))
    {
        let egg = (name == "minecraft:spawn_egg").then(|| egg_name(data)).flatten();
        data.insert("id".to_owned(), Value::String(egg.unwrap_or(name)));
    }
    for value in data.values_mut() {
        let values = match value {
            Value::List(values) => values,
            value => std::slice::from_mut(value),
        };
        for value in values {
            if let Value::Compound(inner) = value {
                rename_items(inner, ids);
            }
        }
    }
}

/// One item served for all spawn eggs. Its damage gave the creature's number, and from 1.9 a tag gave its name.
fn egg_name(stack: &Compound) -> Option<String> {
    let kind = match at(stack, &["tag", "EntityTag"]).and_then(compound) {
        Some(creature) => upgraded(creature.clone()).get("id")?.as_str()?.to_owned(),
        None => format!("minecraft:{}", table::creature(stack.get("Damage")?.as_i64()?)?),
    };
    kind.starts_with("minecraft:").then(|| kind + "_spawn_egg")
}

/// `id` is a number, or from 1.8 the old name.
pub fn item_name(id: &Value, damage: Option<&Value>, ids: &ForgeIds) -> Option<String> {
    let damage = damage.and_then(Value::as_i64).unwrap_or(0) as u16;
    let number = id.as_i64().map(|number| number as u32);
    let named = id.as_str().or_else(|| ids.items.get(&number?).or(ids.blocks.get(&number?)).map(String::as_str));
    let key = named.map(|name| short(name).to_owned()).or(number.map(|n| n.to_string()))?;
    if let Some(name) = table::item(&key, damage) {
        return Some(format!("minecraft:{name}"));
    }
    // An anvil's wear is in other bits as an item than as a block.
    let block = named
        .map_or(number, table::block_number)
        .and_then(|id| table::block(id, if id == 145 { damage << 2 } else { damage }));
    Some(block.map(|block| block.name).or(named.map(str::to_owned)).unwrap_or_else(|| format!("legacy:item_{key}")))
}
