//! A stack of items, and its NBT in every era.

use std::fmt;
use std::sync::Arc;

use fastnbt::Value;
use itertools::Itertools;

use super::kind::short;
use super::tags::{at, compound, list};
use super::{Inventory, Item, Items};
use crate::nbt::Compound;
use crate::snbt;
use crate::text::{plain_text, printable};

/// Some items of one kind, with all that makes them special: a name, enchantments, what they hold.
///
/// This is the one form of an item, whether it lies in a chest, on the ground or in a hand. Its components are kept as
/// they were read, in the layout of their era.
#[derive(Clone, Debug)]
pub struct Stack {
    pub item: Item,
    pub count: u32,
    /// Every tag that sets these items apart from others of their kind: `components`, the older `tag`, or a mod's own.
    special: Option<Arc<Compound>>,
    layout: Layout,
}

/// How a file wrote the name and the count. It means nothing, and is kept so that the stack is written back equal.
#[derive(Clone, Debug)]
enum Layout {
    /// `count`, an int, from 1.20.5.
    Modern,
    /// `Count`, a byte.
    Classic,
    /// Any other way, with the tags as they were.
    Other(Arc<Compound>),
}

impl Stack {
    pub fn new(item: Item, count: u32) -> Self {
        Self { item, count, special: None, layout: Layout::Modern }
    }

    pub fn of(name: &str, count: u32) -> Self {
        Self::new(Item::named(name), count)
    }

    pub fn with_count(&self, count: u32) -> Self {
        Self { count, ..self.clone() }
    }

    /// Another kind of item with the same components, as dyeing a shulker box makes.
    pub fn with_item(&self, item: Item) -> Self {
        Self { item, ..self.clone() }
    }

    pub(super) fn in_todays_layout(&self) -> Self {
        Self { layout: Layout::Modern, ..self.clone() }
    }

    /// Whether the two may share a slot.
    pub fn stacks_with(&self, other: &Self) -> bool {
        self.item == other.item && self.special == other.special
    }

    /// Whether it has no components of its own.
    pub fn is_plain(&self) -> bool {
        self.special.is_none()
    }

    /// A component of 1.20.5 or later, named with or without `minecraft:`.
    pub fn component(&self, name: &str) -> Option<&Value> {
        let components = compound(self.special.as_ref()?.get("components")?)?;
        components.iter().find(|(key, _)| short(key) == short(name)).map(|(_, value)| value)
    }

    /// The short names of the game's components, but for those of an entity's variant, such as `cat/collar`.
    pub fn component_names() -> impl Iterator<Item = &'static str> {
        include_str!("../../data/items/components.txt").lines().skip(1).flat_map(str::split_whitespace)
    }

    /// The same stack with a component set.
    pub fn with_component(mut self, name: &str, value: Value) -> Self {
        let special = Arc::make_mut(self.special.get_or_insert_default());
        let mut components = special.get("components").and_then(compound).cloned().unwrap_or_default();
        components.retain(|key, _| short(key) != short(name));
        components.insert(if name.contains(':') { name.to_owned() } else { format!("minecraft:{name}") }, value);
        special.insert("components".to_owned(), Value::Compound(components));
        self
    }

    pub fn without_component(mut self, name: &str) -> Self {
        let special = Arc::make_mut(self.special.get_or_insert_default());
        if let Some(Value::Compound(mut components)) = special.remove("components") {
            components.retain(|key, _| short(key) != short(name));
            special.extend((!components.is_empty()).then(|| ("components".to_owned(), Value::Compound(components))));
        }
        self.special.take_if(|special| special.is_empty());
        self
    }

    /// A component, or else what stood for it under `tag` before 1.20.5.
    fn either(&self, component: &str, old_path: &[&str]) -> Option<&Value> {
        self.component(component).or_else(|| at(compound(self.special.as_ref()?.get("tag")?)?, old_path))
    }

    /// The name that a player gave it, as the game's text component.
    pub fn name_tag(&self) -> Option<&Value> {
        self.either("custom_name", &["display", "Name"])
    }

    /// The words of the name that a player gave it. They may hold control codes.
    pub fn custom_name(&self) -> Option<String> {
        self.name_tag().map(plain_text)
    }

    /// What a shulker box or a bundle holds, by slot.
    pub fn contents(&self) -> Vec<(usize, Self)> {
        let held = self.either("container", &["BlockEntityTag", "Items"]);
        let held = held.or_else(|| self.either("bundle_contents", &["Items"]));
        held.map_or_else(Vec::new, |held| Inventory::from_nbt(held, 0).into_stacks().collect())
    }

    /// The same stack holding an inventory, as a broken shulker box does.
    pub fn with_contents(self, inventory: &Inventory) -> Self {
        let entry = |(slot, stack): (usize, &Self)| {
            let fields = [("slot", Value::Int(slot as i32)), ("item", Value::Compound(stack.to_nbt()))];
            Value::Compound(fields.map(|(key, value)| (key.to_owned(), value)).into())
        };
        let entries: Vec<_> = inventory.stacks().map(entry).collect();
        if entries.is_empty() { self } else { self.with_component("container", Value::List(entries)) }
    }

    /// The data that it gives the block which it places.
    pub fn block_entity_tags(&self) -> Option<&Compound> {
        compound(self.either("block_entity_data", &["BlockEntityTag"])?)
    }

    /// How many uses it has had.
    pub fn damage(&self) -> u32 {
        let damage = self.either("damage", &["Damage"]).or_else(|| self.special.as_ref()?.get("Damage"));
        damage.and_then(Value::as_i64).map_or(0, |damage| damage.clamp(0, i32::MAX.into()) as u32)
    }

    /// The stack after one more use, or `None` if that wore it out.
    pub fn worn(&self, items: &Items) -> Option<Self> {
        let own = self.component("max_damage").and_then(Value::as_i64).and_then(|most| u32::try_from(most).ok());
        let (durability, damage) = (own.unwrap_or(items.facts(&self.item).durability), self.damage() + 1);
        if durability == 0 || self.either("unbreakable", &["Unbreakable"]).is_some() {
            return Some(self.clone());
        }
        (damage < durability).then(|| self.clone().with_damage(damage as i32))
    }

    /// A stack from before 1.20.5 keeps its damage under its `tag`, since no version reads both forms.
    fn with_damage(mut self, damage: i32) -> Self {
        match self.special.as_mut().and_then(|special| Arc::make_mut(special).get_mut("tag")) {
            Some(Value::Compound(tag)) => _ = tag.insert("Damage".to_owned(), Value::Int(damage)),
            _ => return self.with_component("damage", Value::Int(damage)),
        }
        self
    }

    /// The short name of the potion in it, such as `water` or `long_swiftness`.
    pub fn potion(&self) -> Option<&str> {
        let contents = self.either("potion_contents", &["Potion"])?;
        compound(contents).map_or(Some(contents), |fields| fields.get("potion"))?.as_str().map(short)
    }

    pub fn with_potion(self, potion: &str) -> Self {
        let name = if potion.contains(':') { potion.to_owned() } else { format!("minecraft:{potion}") };
        self.with_component("potion_contents", Value::Compound([("potion".to_owned(), Value::String(name))].into()))
    }

    /// How many pages a book has.
    pub fn pages(&self) -> usize {
        let content = self.component("written_book_content").or_else(|| self.component("writable_book_content"));
        let pages = content.and_then(|content| compound(content)?.get("pages"));
        pages.or_else(|| self.either("pages", &["pages"])).and_then(list).map_or(0, <[Value]>::len)
    }

    /// `potion (water) "Fizz"`, without the count. It is safe to show on a terminal.
    pub fn label(&self) -> String {
        let potion = self.potion().map(|potion| format!(" ({potion})")).unwrap_or_default();
        let name = self.custom_name().map(|name| format!(" \"{name}\"")).unwrap_or_default();
        printable(&format!("{}{potion}{name}", self.item.short())).into_owned()
    }

    /// The item as a command takes it, with its components: `bow[custom_name="Twang"]`.
    pub fn as_argument(&self) -> String {
        let special = |key| compound(self.special.as_ref()?.get(key)?);
        let pair = |(name, value): (&String, &Value)| format!("{name}={}", snbt::write_value(value));
        match (special("components"), special("tag")) {
            (Some(components), _) => format!("{}[{}]", self.item, components.iter().map(pair).sorted().join(",")),
            (None, tag) => format!("{}{}", self.item, tag.map(snbt::write).unwrap_or_default()),
        }
    }

    /// Reads a stack of any era. Air, a count below one and tags that name no item give `None`. A `Slot` is ignored.
    pub fn from_nbt(tags: &Compound) -> Option<Self> {
        let (item, count) = name_and_count(tags).filter(|(item, count)| *count > 0 && !item.is("air"))?;
        let is_plain = |key: &str, value: &Value| match key {
            "id" | "count" | "Count" => true,
            "Damage" => value.as_i64() == Some(0),
            "components" | "tag" => compound(value).is_some_and(Compound::is_empty),
            _ => false,
        };
        let copy = |plain: bool| -> Compound {
            let wanted = tags.iter().filter(|(key, value)| *key != "Slot" && is_plain(key, value) == plain);
            wanted.map(|(key, value)| (key.clone(), value.clone())).collect()
        };
        let special = copy(false);
        let is_usual = tags.len() == special.len() + 2 + usize::from(tags.contains_key("Slot"))
            && tags.get("id").and_then(Value::as_str) == Some(item.name());
        let layout = match (tags.get("count"), tags.get("Count")) {
            (Some(Value::Int(_)), None) if is_usual => Layout::Modern,
            (None, Some(Value::Byte(_))) if is_usual => Layout::Classic,
            _ => Layout::Other(Arc::new(copy(true))),
        };
        Some(Self { item, count, special: (!special.is_empty()).then(|| Arc::new(special)), layout })
    }

    /// The stack in the layout that it was read in, or in today's.
    pub fn to_nbt(&self) -> Compound {
        let mut tags = match &self.layout {
            Layout::Other(tags) if name_and_count(tags) == Some((self.item.clone(), self.count)) => (**tags).clone(),
            layout => {
                let is_classic = match layout {
                    Layout::Other(tags) => tags.contains_key("Count"),
                    layout => matches!(layout, Layout::Classic),
                };
                let count = match i8::try_from(self.count) {
                    Ok(count) if is_classic => ("Count".to_owned(), Value::Byte(count)),
                    _ => ("count".to_owned(), Value::Int(self.count as i32)),
                };
                [("id".to_owned(), Value::String(self.item.name().to_owned())), count].into()
            }
        };
        tags.extend(self.special.iter().flat_map(|special| (**special).clone()));
        tags
    }
}

fn name_and_count(tags: &Compound) -> Option<(Item, u32)> {
    let item = match tags.get("id")? {
        Value::String(name) => Item::named(Item::renamed(name)),
        number => Item::named(&format!("legacy:item_{}", number.as_i64()?)),
    };
    let count = ["count", "Count"].iter().find_map(|key| tags.get(*key)?.as_i64()).unwrap_or(1);
    Some((item, count.clamp(0, i32::MAX.into()) as u32))
}

impl PartialEq for Stack {
    fn eq(&self, other: &Self) -> bool {
        self.count == other.count && self.stacks_with(other)
    }
}

/// `3 diamond "Lucky"`, safe to show on a terminal.
impl fmt::Display for Stack {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", self.count, self.label())
    }
}
