//! From Bedrock's stacks of items to Java's, with their names, enchantments, contents and pages as components.

use fastnbt::Value;

use super::blocks::Block;
use super::names::{self, Kind};
use super::{compound, list, object};
use crate::block::short;
use crate::import::legacy::{self, Number};
use crate::nbt::{Compound, Tag};

/// `None` for an empty slot.
pub fn convert(stack: Tag) -> Option<Compound> {
    let count = stack.int_at("Count").map(|count| count & 255).filter(|count| *count > 0)?;
    let damage = stack.int_at("Damage").unwrap_or(0).max(0);
    let mut name = name(stack, damage).filter(|name| !matches!(short(name), "" | "air"))?;
    let mut components = stack.get("tag").map(|tag| components(tag, short(&name))).unwrap_or_default();
    let potion = match short(&name) {
        "potion" | "splash_potion" | "lingering_potion" => names::numbered(Kind::Potion, damage),
        "arrow" => names::numbered(Kind::Potion, damage - 1).inspect(|_| name = names::full("tipped_arrow")),
        _ => None,
    };
    components.extend(potion.map(|potion| ("potion_contents", object([("potion", names::full(potion).into())]))));
    let mut fields = compound([("id", name.into()), ("count", Value::Int(count))]);
    if !components.is_empty() {
        let components = components.into_iter().map(|(name, value)| (names::full(name), value));
        fields.insert("components".to_owned(), Value::Compound(components.collect()));
    }
    Some(fields)
}

pub fn in_slot(mut stack: Compound, slot: i32) -> Compound {
    stack.insert("Slot".to_owned(), Value::Byte(slot as i8));
    stack
}

/// The stacks of a list with their slots. One that names no slot has that of its place in the list.
pub fn slots(stacks: Option<Tag>) -> impl Iterator<Item = (i32, Compound)> {
    let stacks = (0..).zip(stacks.into_iter().flat_map(Tag::children));
    stacks.filter_map(|(place, stack)| Some((stack.int_at("Slot").unwrap_or(place), convert(stack)?)))
}

pub fn inventory(stacks: Option<Tag>) -> Value {
    list(slots(stacks).map(|(slot, stack)| in_slot(stack, slot)))
}

fn name(stack: Tag, damage: i32) -> Option<String> {
    let of_block = |block: Block| Some(block.to_java().name.replace("wall_torch", "torch").replace("wall_fan", "fan"));
    if let Some(block) = stack.get("Block") {
        let stored = stack.text_at("Name").unwrap_or_default();
        let renamed = names::choose(Kind::Item, short(&stored), damage as usize).map(names::full);
        return renamed.or_else(|| of_block(Block::read(block).ok()?));
    }
    let stored = match (stack.text_at("Name"), stack.int_at("id")) {
        (Some(name), _) => short(&name).to_owned(),
        // The numbers of blocks above 255 count down from 0 as items.
        (_, Some(id @ ..256)) => {
            return of_block(Block::Numbered(Number {
                id: if id < 0 { 255 + id.unsigned_abs() } else { id as u32 },
                meta: damage as u16,
            }));
        }
        (_, id) => match names::numbered(Kind::ItemNumber, id?) {
            Some(name) => name.to_owned(),
            None => return legacy::item_name(&Value::Int(id?), Some(&Value::Int(damage)), legacy::ForgeIds::none()),
        },
    };
    match names::choose(Kind::Item, &stored, damage as usize) {
        Some(renamed) => Some(names::full(renamed)),
        None if stored == "spawn_egg" => {
            Some(super::entities::numbered(damage).map_or_else(|| names::full(&stored), |kind| kind + "_spawn_egg"))
        }
        None if Block::is_old_name(&stored) => of_block(Block::WithMetadata(stored, damage as u16)),
        None => Some(names::full(&stored)),
    }
}

fn components(tag: Tag, item: &str) -> Vec<(&'static str, Value)> {
    let text = |tag: Tag| Some(Value::from(tag.text()?.into_owned()));
    let some = |items: Vec<Value>| (!items.is_empty()).then_some(Value::List(items));
    let positive = |name| tag.int_at(name).filter(|number| *number > 0).map(Value::Int);
    let enchantment = |entry: Tag| {
        Some((names::full(names::numbered(Kind::Enchantment, entry.int_at("id")?)?), Value::Int(entry.int_at("lvl")?)))
    };
    let enchantments =
        Some(tag.each(&["ench"]).filter_map(enchantment).collect::<Compound>()).filter(|all| !all.is_empty());
    let in_box = slots(tag.get("Items"))
        .map(|(slot, stack)| object([("slot", Value::Int(slot)), ("item", Value::Compound(stack))]));
    let in_bundle = slots(tag.get("storage_item_component_content")).map(|(_, stack)| Value::Compound(stack));
    let pages = tag.each(&["pages"]).filter_map(|page| Some(object([("raw", text(page.get("text")?)?)])));
    let pages = some(pages.collect()).map(|pages| ("pages", pages));
    let book = match (tag.get("title").and_then(text), tag.get("author").and_then(text)) {
        (Some(title), Some(author)) => (
            "written_book_content",
            Some(object([("title", object([("raw", title)])), ("author", author)].into_iter().chain(pages))),
        ),
        _ => ("writable_book_content", pages.map(|pages| object([pages]))),
    };
    let display = tag.get("display");
    let all = [
        ("custom_name", display.and_then(|display| text(display.get("Name")?))),
        ("lore", display.and_then(|display| some(display.each(&["Lore"]).filter_map(text).collect()))),
        (
            if item == "enchanted_book" { "stored_enchantments" } else { "enchantments" },
            enchantments.map(Value::Compound),
        ),
        ("damage", positive("Damage")),
        ("repair_cost", positive("RepairCost")),
        ("dyed_color", tag.int_at("customColor").map(|color| Value::Int(color & 0xff_ffff))),
        ("container", some(in_box.collect())),
        ("bundle_contents", some(in_bundle.collect())),
        (
            "charged_projectiles",
            some(tag.get("chargedItem").and_then(convert).map(Value::Compound).into_iter().collect()),
        ),
        book,
    ];
    all.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
}
