//! What a block entity of any age holds that a person would ask about: its name, a sign's text, a container's items.

use fastnbt::Value;
use itertools::Itertools;
use serde::Serialize;
use serde_json::{Value as Json, json};

use super::Compound;
use super::holdings::{self, FoundStack, Words};
use crate::block::short;
use crate::item::tags::{at, compound, list};
use crate::item::{Inventory, Stack};
use crate::text::{plain_lines, plain_text, printable};

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Contents {
    /// The name that a player gave it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sign: Option<Sign>,
    #[serde(skip_serializing_if = "Vec::is_empty", serialize_with = "serialize_stacks")]
    pub items: Vec<(usize, Stack)>,
    /// What the game will fill it from when it is first opened.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub loot_table: Option<String>,
    /// A spawner's creature.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spawns: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
}

/// The lines of each side, without their styles.
#[derive(Clone, Debug, Default, Eq, Serialize)]
pub struct Sign {
    pub front: Vec<String>,
    pub back: Vec<String>,
}

/// A line that a save leaves out is the same as a blank one.
impl PartialEq for Sign {
    fn eq(&self, other: &Self) -> bool {
        let is_same = |one: &[String], other: &[String]| {
            one.iter().zip_longest(other).all(|lines| match lines {
                itertools::EitherOrBoth::Both(one, other) => one == other,
                lone => lone.into_left().is_empty(),
            })
        };
        is_same(&self.front, &other.front) && is_same(&self.back, &other.back)
    }
}

impl Contents {
    pub fn of(data: &Compound) -> Self {
        let listed = data.get("Items").into_iter().flat_map(|items| Inventory::from_nbt(items, 0).into_stacks());
        // A jukebox, a lectern, a pot and suspicious sand each hold one stack.
        let single =
            ["RecordItem", "Book", "item"].iter().filter_map(|key| Stack::from_nbt(compound(data.get(*key)?)?));
        let creature: [&[&str]; 4] =
            [&["SpawnData", "entity", "id"], &["SpawnData", "id"], &["EntityId"], &["spawn_data", "entity", "id"]];
        Self {
            spawns: creature.iter().find_map(|path| at(data, path)?.as_str()).map(str::to_owned),
            name: data.get("CustomName").map(plain_text).filter(|name| !name.is_empty()),
            sign: Sign::of(data),
            items: listed.chain(single.map(|stack| (0, stack))).collect(),
            command: data.get("Command").and_then(Value::as_str).filter(|line| !line.is_empty()).map(str::to_owned),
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
        lines.extend(self.command.iter().map(|command| format!("command: {command}")));
        for (slot, stack) in &self.items {
            stack_lines(&format!("slot {slot}"), stack, 0, &mut lines);
        }
        lines.iter().map(|line| printable(line).into_owned()).collect()
    }

    /// The stacks at any depth that mention `words`.
    pub fn matching(&self, words: Option<&Words>) -> Vec<FoundStack> {
        holdings::search(&self.items.iter().map(|(_, stack)| stack.clone()).collect_vec(), &|_| true, words)
    }

    /// The same on one short line, with the total of each kind of item. If some mention `words`, only those are named.
    pub fn summary(&self, words: Option<&Words>) -> String {
        const KINDS_SHOWN: usize = 4;
        let matching =
            Some(self.matching(words)).filter(|found| !found.is_empty()).unwrap_or_else(|| self.matching(None));
        let items = (!matching.is_empty()).then(|| holdings::describe(&matching, KINDS_SHOWN));
        let texts =
            self.name.clone().into_iter().chain(self.sign.as_ref().map(Sign::label)).filter(|text| !text.is_empty());
        let mut parts = texts
            .map(|text| format!("\"{text}\""))
            .chain(self.loot_table.iter().map(|_| "unopened loot".to_owned()))
            .chain(self.spawning())
            .chain(self.command.clone())
            .chain(items);
        printable(&parts.join(", ")).into_owned()
    }

    fn spawning(&self) -> Option<String> {
        self.spawns.as_deref().map(|creature| format!("spawns {}", short(creature)))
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

/// A line for a stack, and an indented one for each that is inside it.
pub fn stack_lines(slot: &str, stack: &Stack, depth: usize, lines: &mut Vec<String>) {
    lines.push(format!("{}{slot}: {stack}", "  ".repeat(depth)));
    for (slot, inner) in stack.contents() {
        stack_lines(&format!("slot {slot}"), &inner, depth + 1, lines);
    }
}

/// Stacks by slot, each with its name and what is inside it.
pub fn stacks_json<'a>(stacks: impl Iterator<Item = (usize, &'a Stack)>) -> Json {
    stacks.map(|(slot, stack)| stack_json(slot, stack)).collect()
}

fn stack_json(slot: usize, stack: &Stack) -> Json {
    let (mut json, inside) = (json!({ "slot": slot, "id": stack.item, "count": stack.count }), stack.contents());
    if let Some(name) = stack.custom_name() {
        json["name"] = name.into();
    }
    if !inside.is_empty() {
        json["items"] = inside.iter().map(|(slot, stack)| stack_json(*slot, stack)).collect();
    }
    json
}

fn serialize_stacks<S: serde::Serializer>(stacks: &[(usize, Stack)], serializer: S) -> Result<S::Ok, S::Error> {
    stacks_json(stacks.iter().map(|(slot, stack)| (*slot, stack))).serialize(serializer)
}
