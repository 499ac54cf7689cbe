//! What a block entity of any age holds that a person would ask about: its name, a sign's text, a container's items.

use fastnbt::Value;
use itertools::Itertools;
use serde::Serialize;

use super::Compound;
use crate::block::short;
use crate::item::tags::{at, compound, list};
use crate::text::{plain_lines, plain_text, printable};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Contents {
    /// The name that a player gave it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sign: Option<Sign>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub items: Vec<Item>,
    /// What the game will fill it from when it is first opened.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub loot_table: Option<String>,
    /// A spawner's creature.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spawns: Option<String>,
}

/// The lines of each side, without their styles.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Sign {
    pub front: Vec<String>,
    pub back: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Item {
    pub slot: i64,
    pub id: String,
    pub count: i64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// What a shulker box or a bundle holds.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub items: Vec<Item>,
}

impl Contents {
    pub fn of(data: &Compound) -> Self {
        // A jukebox, a lectern, a pot and suspicious sand each hold one stack.
        let single = ["RecordItem", "Book", "item"].iter().filter_map(|key| Item::of(compound(data.get(*key)?)?, 0));
        let creature: [&[&str]; 3] = [&["SpawnData", "entity", "id"], &["SpawnData", "id"], &["EntityId"]];
        Self {
            spawns: creature.iter().find_map(|path| at(data, path)?.as_str()).map(str::to_owned),
            name: data.get("CustomName").map(plain_text).filter(|name| !name.is_empty()),
            sign: Sign::of(data),
            items: stacks(data.get("Items")).into_iter().chain(single).collect(),
            loot_table: data.get("LootTable").and_then(Value::as_str).map(str::to_owned),
        }
    }

    /// For a person to read; safe to show on a terminal.
    pub fn lines(&self) -> Vec<String> {
        let mut lines = self.name.iter().map(|name| format!("named \"{name}\"")).collect_vec();
        for (side, text) in self.sign.iter().flat_map(|sign| [("front", &sign.front), ("back", &sign.back)]) {
            if text.iter().any(|line| !line.is_empty()) {
                lines.push(format!("{side}: {}", one_line(text.iter())));
            }
        }
        lines.extend(self.loot_table.iter().map(|table| format!("unopened loot: {table}")));
        lines.extend(self.spawning());
        for item in &self.items {
            item.describe(0, &mut lines);
        }
        lines.iter().map(|line| printable(line).into_owned()).collect()
    }

    /// The same on one short line, with each kind of item counted once.
    pub fn summary(&self) -> String {
        const KINDS_SHOWN: usize = 4;
        let kinds = self
            .items
            .iter()
            .map(|item| (item.short_id(), item.count))
            .into_grouping_map()
            .reduce(|sum, _, count| sum.saturating_add(count));
        let commonest = kinds.iter().sorted_by_key(|(id, count)| (std::cmp::Reverse(**count), **id)).take(KINDS_SHOWN);
        let more = (kinds.len() > KINDS_SHOWN).then(|| format!("and {} more", kinds.len() - KINDS_SHOWN));
        let texts =
            self.name.clone().into_iter().chain(self.sign.as_ref().map(Sign::label)).filter(|text| !text.is_empty());
        let mut parts = texts
            .map(|text| format!("\"{text}\""))
            .chain(self.loot_table.iter().map(|_| "unopened loot".to_owned()))
            .chain(self.spawning())
            .chain(commonest.map(|(id, count)| format!("{count} {id}")))
            .chain(more);
        printable(&parts.join(", ")).into_owned()
    }

    fn spawning(&self) -> Option<String> {
        self.spawns.as_deref().map(|creature| format!("spawns {}", short(creature)))
    }

    /// Whether its name, its text or the id or name of any item in it contains `text`, in any letter case. A space
    /// matches an underscore.
    pub fn mentions(&self, text: &str) -> bool {
        let plain = |words: &str| words.to_lowercase().replace('_', " ");
        let text = plain(text);
        let has = |words: &str| plain(words).contains(&text);
        let sides = self.sign.iter().flat_map(|sign| [sign.front.join(" "), sign.back.join(" ")]);
        let mut own = sides.chain(self.name.clone()).chain(self.loot_table.clone()).chain(self.spawns.clone());
        own.any(|words| has(&words)) || self.items.iter().any(|item| item.mentions(&has))
    }
}

impl Sign {
    pub fn of(data: &Compound) -> Option<Self> {
        let side = |key| Some(plain_lines(&list(at(data, &[key, "messages"])?)?.iter().collect_vec()));
        let old_lines = ["Text1", "Text2", "Text3", "Text4"].iter().filter_map(|key| data.get(*key)).collect_vec();
        match (side("front_text"), side("back_text")) {
            (None, None) if old_lines.is_empty() => None,
            (None, None) => Some(Self { front: plain_lines(&old_lines), back: Vec::new() }),
            (front, back) => Some(Self { front: front.unwrap_or_default(), back: back.unwrap_or_default() }),
        }
    }

    /// All its text on one line; safe to show on a terminal.
    pub fn label(&self) -> String {
        let back = self.back.iter().filter(|_| self.back != self.front);
        printable(&one_line(self.front.iter().chain(back))).into_owned()
    }
}

fn one_line<'a>(lines: impl Iterator<Item = &'a String>) -> String {
    lines.map(|line| line.trim()).filter(|line| !line.is_empty()).join(" / ")
}

impl Item {
    fn of(entry: &Compound, place: usize) -> Option<Self> {
        // Inside another item, a stack is wrapped with its slot.
        let stack = entry.get("item").and_then(compound).unwrap_or(entry);
        let number = |data: &Compound, keys: [&str; 2]| keys.iter().find_map(|key| data.get(*key)?.as_i64());
        let first = |paths: &[&[&str]]| paths.iter().find_map(|path| at(stack, path));
        let id = stack.get("id")?;
        let item = Self {
            slot: number(entry, ["Slot", "slot"]).unwrap_or(place as i64),
            id: id.as_str().map(str::to_owned).or_else(|| Some(id.as_i64()?.to_string()))?,
            count: number(stack, ["count", "Count"]).unwrap_or(1),
            name: first(&[&["components", "minecraft:custom_name"], &["tag", "display", "Name"]]).map(plain_text),
            items: stacks(first(&[
                &["components", "minecraft:container"],
                &["components", "minecraft:bundle_contents"],
                &["tag", "BlockEntityTag", "Items"],
                &["tag", "Items"],
            ])),
        };
        (item.count != 0 && item.id != "minecraft:air").then_some(item)
    }

    fn short_id(&self) -> &str {
        short(&self.id)
    }

    fn mentions(&self, has: &impl Fn(&str) -> bool) -> bool {
        has(&self.id) || self.name.as_deref().is_some_and(has) || self.items.iter().any(|item| item.mentions(has))
    }

    fn describe(&self, depth: usize, lines: &mut Vec<String>) {
        let name = self.name.as_ref().map(|name| format!(" \"{name}\"")).unwrap_or_default();
        let id = self.short_id();
        lines.push(format!("{}slot {}: {} {id}{name}", "  ".repeat(depth), self.slot, self.count));
        for item in &self.items {
            item.describe(depth + 1, lines);
        }
    }
}

fn stacks(value: Option<&Value>) -> Vec<Item> {
    let entries = value.and_then(list).unwrap_or_default().iter().enumerate();
    entries.filter_map(|(place, entry)| Item::of(compound(entry)?, place)).sorted_by_key(|item| item.slot).collect()
}
