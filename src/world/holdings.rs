//! Looks through the data of a block entity, an entity or a stack for items and for words.
//!
//! It goes by the shape of the data and not by its owner, so that it also reaches mods' containers and newer versions'.

use std::collections::BTreeMap;

use fastnbt::Value;
use itertools::Itertools;
use serde_json::Value as Json;

use crate::item::tags::compound;
use crate::item::{Item, Stack};
use crate::nbt::Compound;
use crate::text::{plain_text, printable};

/// Where a stack may leave out its count.
const STACK_KEYS: &str = "Item item Items Inventory bundle_contents charged_projectiles Book RecordItem sell buy buyB \
                          HandItems ArmorItems mainhand offhand head chest legs feet body saddle";

/// The stacks under these are patterns, pictures or copies, which nobody holds. Riders are holders of their own.
const NOT_HELD: &str = "SpawnData SpawnPotentials spawn_data normal_config ominous_config config shared_data weapon \
                        hover_event minecraft:use_remainder Passengers";

/// Nobody looks for the words under these.
const NOT_WORDS: &str = "attributes Attributes Brain Passengers color";

/// Enchantments by their numbers before 1.13, with `-` for a number that had none.
const OLD_ENCHANTMENTS: [(i64, &str); 6] = [
    (0, "protection fire_protection feather_falling blast_protection projectile_protection respiration aqua_affinity"),
    (7, "thorns depth_strider frost_walker binding_curse"),
    (16, "sharpness smite bane_of_arthropods knockback fire_aspect looting sweeping"),
    (32, "efficiency silk_touch unbreaking fortune"),
    (48, "power punch flame infinity"),
    (61, "luck_of_the_sea lure - - - - - - - mending vanishing_curse"),
];

/// How many of each item there are.
pub type Totals = BTreeMap<Item, u64>;

fn lists(names: &str, key: &str) -> bool {
    names.split_ascii_whitespace().any(|name| name == key)
}

/// The stacks in some data, without those that are inside them.
pub fn stacks_in(tags: &Compound) -> Vec<Stack> {
    fn gather(key: &str, value: &Value, stacks: &mut Vec<Stack>) {
        match value {
            Value::List(values) => values.iter().for_each(|value| gather(key, value, stacks)),
            Value::Compound(tags) if is_stack(key, tags) => stacks.extend(Stack::from_nbt(tags)),
            Value::Compound(tags) => gather_fields(tags, stacks),
            _ => {}
        }
    }
    fn gather_fields(tags: &Compound, stacks: &mut Vec<Stack>) {
        let nested = tags.iter().filter(|(_, value)| matches!(value, Value::List(_) | Value::Compound(_)));
        for (key, value) in nested.filter(|(key, _)| !lists(NOT_HELD, key)).sorted_by_key(|(key, _)| *key) {
            gather(crate::block::short(key), value, stacks);
        }
    }
    let mut stacks = Vec::new();
    gather_fields(tags, &mut stacks);
    stacks
}

fn is_stack(key: &str, tags: &Compound) -> bool {
    tags.contains_key("id") && (tags.contains_key("count") || tags.contains_key("Count") || lists(STACK_KEYS, key))
}

/// What one of a stack's items holds, as a shulker box, a bundle or a loaded crossbow does.
fn stacks_inside(stack: &Stack) -> Vec<Stack> {
    if stack.is_plain() { Vec::new() } else { stacks_in(&stack.to_nbt()) }
}

/// A stack that a search found.
#[derive(Clone, Debug)]
pub struct FoundStack {
    pub item: Item,
    pub name: Option<String>,
    /// Its count, times those of the stacks that it is in.
    pub total: u64,
    /// The item that it lies in.
    pub within: Option<Item>,
}

/// The stacks at any depth that are `wanted` and mention `words`. A box also mentions what is in it, unless that is
/// found itself.
pub fn search(stacks: &[Stack], wanted: &dyn Fn(&Item) -> bool, words: Option<&Words>) -> Vec<FoundStack> {
    let mut found = Vec::new();
    for stack in stacks {
        let inner = search(&stacks_inside(stack), wanted, words);
        let is_found = wanted(&stack.item)
            && words.is_none_or(|words| {
                inner.is_empty() && (words.are_in(stack.item.name()) || words.are_in_data(&stack.to_nbt()))
            });
        let (item, total) = (&stack.item, u64::from(stack.count));
        found.extend(is_found.then(|| FoundStack {
            item: item.clone(),
            name: stack.custom_name(),
            total,
            within: None,
        }));
        found.extend(inner.into_iter().map(|inner| FoundStack {
            total: inner.total.saturating_mul(total),
            within: Some(item.clone()),
            ..inner
        }));
    }
    found
}

/// Everything in some stacks, at any depth.
pub fn totals(stacks: &[Stack]) -> Totals {
    totals_of(&search(stacks, &|_| true, None))
}

pub fn totals_of(found: &[FoundStack]) -> Totals {
    let mut totals = Totals::new();
    for stack in found {
        let total = totals.entry(stack.item.clone()).or_default();
        *total = total.saturating_add(stack.total);
    }
    totals
}

/// `28 elytra (27 in red_shulker_box), 3 diamond, and 5 more`: the commonest `most` kinds, safe to show on a terminal.
pub fn describe(found: &[FoundStack], most: usize) -> String {
    const DETAILS_SHOWN: usize = 3;
    let details = |item: &Item| {
        let stacks = found.iter().filter(|stack| stack.item == *item);
        let names = stacks.clone().filter_map(|stack| stack.name.as_ref()).unique().map(|name| format!("\"{name}\""));
        let boxed = stacks.filter_map(|stack| Some((stack.within.as_ref()?, stack.total)));
        let boxed = boxed.into_grouping_map().reduce(|sum, _, total| sum.saturating_add(total));
        let boxed = boxed.into_iter().sorted().map(|(within, total)| format!("{total} in {within}"));
        let details = names.take(DETAILS_SHOWN).chain(boxed.take(DETAILS_SHOWN)).join(", ");
        if details.is_empty() { details } else { format!(" ({})", printable(&details)) }
    };
    list_counts(totals_of(found), most, |item, total| format!("{total} {item}{}", details(item)))
}

/// The `most` largest counts with commas between them, and how many kinds were left out.
pub fn list_counts<K: Ord>(
    counts: impl IntoIterator<Item = (K, u64)>,
    most: usize,
    show: impl Fn(&K, u64) -> String,
) -> String {
    let sorted = counts.into_iter().sorted_by(|a, b| b.1.cmp(&a.1).then_with(|| a.0.cmp(&b.0)));
    let more = (sorted.len() > most).then(|| format!("and {} more", sorted.len() - most));
    sorted.take(most).map(|(kind, count)| show(&kind, count)).chain(more).join(", ")
}

/// The name of the enchantment that had this number before 1.13.
pub fn old_enchantment(number: i64) -> Option<&'static str> {
    let (first, names) = OLD_ENCHANTMENTS.iter().rfind(|(first, _)| *first <= number)?;
    names.split(' ').nth((number - first).try_into().ok()?).filter(|name| *name != "-")
}

/// What `--with` looks for. Letter case makes no difference, and a space matches an underscore.
#[derive(Clone, Debug)]
pub struct Words(String);

impl Words {
    pub fn new(text: &str) -> Self {
        Self(text.to_lowercase().replace('_', " "))
    }

    pub fn are_in(&self, text: &str) -> bool {
        Self::new(text).0.contains(&self.0)
    }

    /// Whether any name, text, lore, page, command, enchantment or id in the data has them. Its own id is left out.
    pub fn are_in_data(&self, tags: &Compound) -> bool {
        tags.iter().any(|(key, value)| key != "id" && self.are_in_field(key, value))
    }

    fn are_in_field(&self, key: &str, value: &Value) -> bool {
        let key = crate::block::short(key);
        match value {
            _ if lists(NOT_WORDS, key) => false,
            Value::String(text) => {
                self.are_in(&plain_text(value))
                    || (text.contains("click")
                        && serde_json::from_str(text).is_ok_and(|json| self.are_in_clicks(&json)))
            }
            // A sentence may run over the lines of a sign or of lore.
            Value::List(lines) if matches!(key, "messages" | "lore" | "Lore") && self.are_in_lines(lines) => true,
            Value::List(values) => values.iter().any(|value| self.are_in_field(key, value)),
            Value::Compound(tags) => {
                let number = tags.get("id").filter(|_| matches!(key, "ench" | "StoredEnchantments"));
                let has_names_as_keys = matches!(key, "enchantments" | "stored_enchantments" | "levels");
                number.and_then(|id| old_enchantment(id.as_i64()?)).is_some_and(|name| self.are_in(name))
                    || (has_names_as_keys
                        && tags.iter().any(|(name, level)| is_level(name, level) && self.are_in(name)))
                    || (tags.contains_key("extra") && self.are_in(&plain_text(value)))
                    || tags.iter().any(|(key, value)| self.are_in_field(key, value))
            }
            _ => false,
        }
    }

    fn are_in_lines(&self, lines: &[Value]) -> bool {
        self.are_in(&lines.iter().map(plain_text).join(" "))
    }

    /// Signs and books can run a command when they are clicked.
    fn are_in_clicks(&self, text: &Json) -> bool {
        match text {
            Json::Array(parts) => parts.iter().any(|part| self.are_in_clicks(part)),
            Json::Object(fields) => {
                text["clickEvent"]["value"].as_str().is_some_and(|command| self.are_in(command))
                    || fields.values().any(|field| self.are_in_clicks(field))
            }
            _ => false,
        }
    }
}

fn is_level(name: &str, value: &Value) -> bool {
    name != "show_in_tooltip" && compound(value).is_none()
}
