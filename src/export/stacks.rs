//! Moves what makes a stack special between the `tag` that it had until 1.20.4 and the `components` of later versions.

use fastnbt::Value;

use crate::item::tags::{compound, list};
use crate::nbt::Compound;
use crate::world::holdings::old_enchantment;

/// Each component, with its place under `tag` and how its value differs there.
const PARTS: [(&str, &[&str], Shape); 17] = [
    ("damage", &["Damage"], Shape::Same),
    ("repair_cost", &["RepairCost"], Shape::Same),
    ("map_id", &["map"], Shape::Same),
    ("trim", &["Trim"], Shape::Same),
    ("instrument", &["instrument"], Shape::Same),
    ("custom_name", &["display", "Name"], Shape::Same),
    ("lore", &["display", "Lore"], Shape::Same),
    ("dyed_color", &["display", "color"], Shape::Field("rgb")),
    ("potion_contents", &["Potion"], Shape::Field("potion")),
    ("unbreakable", &["Unbreakable"], Shape::Flag),
    ("enchantments", &["Enchantments"], Shape::Enchantments),
    ("stored_enchantments", &["StoredEnchantments"], Shape::Enchantments),
    ("container", &["BlockEntityTag", "Items"], Shape::Slots),
    ("bundle_contents", &["Items"], Shape::Same),
    ("charged_projectiles", &["ChargedProjectiles"], Shape::Same),
    ("fireworks", &["Fireworks"], Shape::Flight),
    ("entity_data", &["EntityTag"], Shape::Same),
];

/// These lie directly under `tag`, and later in a component of their own.
const BOOK_FIELDS: [&str; 5] = ["pages", "title", "author", "generation", "resolved"];
/// The enchantment that 1.20.5 renamed, before and after.
const SWEEPING: [&str; 2] = ["minecraft:sweeping", "minecraft:sweeping_edge"];

#[derive(Clone, Copy)]
enum Shape {
    Same,
    /// The component is a compound with the value in this field. The game also reads the bare value.
    Field(&'static str),
    /// A byte, against an empty compound.
    Flag,
    /// A list of ids and levels, against levels by id.
    Enchantments,
    /// Stacks that have a `Slot`, against pairs of `slot` and `item`.
    Slots,
    /// Only a rocket without stars can be converted.
    Flight,
}

fn fields<const N: usize>(fields: [(&str, Value); N]) -> Value {
    Value::Compound(fields.into_iter().map(|(key, value)| (key.to_owned(), value)).collect())
}

impl Shape {
    fn as_tag(self, component: &Value) -> Option<Value> {
        Some(match (self, compound(component)) {
            (Self::Same, _) | (Self::Field(_), None) => component.clone(),
            (Self::Field(name), Some(inner)) => inner.get(name)?.clone(),
            (Self::Flag, _) => Value::Byte(1),
            (Self::Enchantments, inner) => {
                let levels = inner?.get("levels").and_then(compound).or(inner)?;
                let entry = |(id, level): (&String, &Value)| {
                    let id = if id == SWEEPING[1] { SWEEPING[0] } else { id };
                    Some(fields([("id", id.into()), ("lvl", Value::Short(level.as_i64()? as i16))]))
                };
                Value::List(levels.iter().filter_map(entry).collect())
            }
            (Self::Slots, _) => {
                let stack = |entry: &Value| {
                    let entry = compound(entry)?;
                    let mut stack = compound(entry.get("item")?)?.clone();
                    stack.insert("Slot".to_owned(), Value::Byte(entry.get("slot")?.as_i64()? as i8));
                    stack.entry("count".to_owned()).or_insert(Value::Int(1));
                    Some(Value::Compound(stack))
                };
                Value::List(list(component)?.iter().map(stack).collect::<Option<_>>()?)
            }
            (Self::Flight, inner) => fields([("Flight", only(inner?, "flight_duration")?)]),
        })
    }

    fn as_component(self, tag: &Value) -> Option<Value> {
        Some(match self {
            Self::Same | Self::Field(_) => tag.clone(),
            Self::Flag => tag.as_i64().filter(|flag| *flag != 0).map(|_| fields([]))?,
            Self::Enchantments => {
                let level = |entry: &Compound| {
                    let id = entry.get("id")?.as_str()?;
                    let id = if id == SWEEPING[0] { SWEEPING[1] } else { id };
                    Some((id.to_owned(), Value::Int(entry.get("lvl")?.as_i64()? as i32)))
                };
                Value::Compound(list(tag)?.iter().filter_map(compound).filter_map(level).collect())
            }
            Self::Slots => {
                let entry = |stack: &Value| {
                    let mut stack = compound(stack)?.clone();
                    let slot = stack.remove("Slot")?.as_i64()?;
                    Some(fields([("slot", Value::Int(slot as i32)), ("item", Value::Compound(stack))]))
                };
                Value::List(list(tag)?.iter().map(entry).collect::<Option<_>>()?)
            }
            Self::Flight => fields([("flight_duration", only(compound(tag)?, "Flight")?)]),
        })
    }
}

/// The value of `key`, if nothing else is beside it.
fn only(tags: &Compound, key: &str) -> Option<Value> {
    tags.get(key).filter(|_| tags.len() == 1).cloned()
}

fn take_compound(tags: &mut Compound, key: &str) -> Compound {
    if let Some(Value::Compound(inner)) = tags.remove(key) { inner } else { Compound::new() }
}

/// Runs `change` on the compound at the end of a path, which is there afterwards only if it holds something.
fn edit<T>(tags: &mut Compound, path: &[&str], change: impl FnOnce(&mut Compound) -> T) -> T {
    let Some((first, rest)) = path.split_first() else { return change(tags) };
    let mut inner = take_compound(tags, first);
    let result = edit(&mut inner, rest, change);
    tags.extend((!inner.is_empty()).then(|| ((*first).to_owned(), Value::Compound(inner))));
    result
}

/// From 1.20.5 a page or a title has its text in `raw`, beside any that a server has filtered.
fn unfiltered(text: &Value) -> Value {
    match text {
        Value::List(pages) => Value::List(pages.iter().map(unfiltered).collect()),
        _ => compound(text).and_then(|both| both.get("raw")).unwrap_or(text).clone(),
    }
}

/// Lays a stack out as 1.20.4 did. Returns whether all of its components had a place there.
pub fn with_tag(stack: &mut Compound) -> bool {
    let mut is_whole = true;
    for (name, value) in take_compound(stack, "components") {
        let name = crate::block::short(&name);
        let part = PARTS.iter().find(|(component, ..)| *component == name);
        let converted = part.and_then(|(_, path, shape)| Some((path.split_last()?, shape.as_tag(&value)?)));
        edit(stack, &["tag"], |tag| match (converted, name, compound(&value)) {
            (Some(((key, above), value)), ..) => edit(tag, above, |inner| _ = inner.insert((*key).to_owned(), value)),
            (None, "custom_data", Some(data)) => tag.extend(data.clone()),
            (None, "written_book_content" | "writable_book_content", Some(book)) => {
                tag.extend(book.iter().map(|(key, value)| (key.clone(), unfiltered(value))));
            }
            _ => is_whole = false,
        });
    }
    is_whole
}

/// Lays a stack out as 1.20.5 does. Returns whether all of its tags had a component; the others become `custom_data`.
pub fn with_components(stack: &mut Compound) -> bool {
    let mut tag = take_compound(stack, "tag");
    let mut components = Vec::new();
    for (name, path, shape) in PARTS {
        let Some((key, above)) = path.split_last() else { continue };
        edit(&mut tag, above, |inner| {
            if let Some(value) = inner.get(*key).and_then(|value| shape.as_component(value)) {
                inner.remove(*key);
                components.push((name, value));
            }
        });
    }
    // The item says which block entity it makes.
    edit(&mut tag, &["BlockEntityTag"], |data| data.retain(|key, _| key != "id"));
    if tag.contains_key("pages") {
        let name = if tag.contains_key("title") { "written_book_content" } else { "writable_book_content" };
        components.push((name, Value::Compound(BOOK_FIELDS.iter().filter_map(|key| tag.remove_entry(*key)).collect())));
    }
    let is_whole = tag.is_empty();
    components.extend((!is_whole).then_some(("custom_data", Value::Compound(tag))));
    edit(stack, &["components"], |own| {
        for (name, value) in components {
            own.entry(format!("minecraft:{name}")).or_insert(value);
        }
    });
    is_whole
}

/// Enchantments had numbers before 1.13.
pub fn name_enchantments(tag: &mut Compound) {
    if let Some(enchantments) = tag.remove("ench") {
        tag.insert("Enchantments".to_owned(), enchantments);
    }
    for key in ["Enchantments", "StoredEnchantments"] {
        let Some(Value::List(enchantments)) = tag.get_mut(key) else { continue };
        for enchantment in enchantments {
            let Value::Compound(enchantment) = enchantment else { continue };
            let name = enchantment.get("id").and_then(|id| old_enchantment(id.as_i64()?));
            enchantment.extend(name.map(|name| ("id".to_owned(), format!("minecraft:{name}").into())));
        }
    }
}
