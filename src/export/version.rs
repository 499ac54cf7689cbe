//! Chooses an export's `DataVersion`, and puts its names and data in that version's terms.
//!
//! The game upgrades data from the version that a file states, and skips every earlier step. So the version is the
//! oldest that any of the data comes from, and what is newer is written as that version would have it.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use fastnbt::Value;
use itertools::Itertools;
use wildmatch::WildMatch;

use super::stacks;
use crate::block::{BlockState, Registry, StateId, short};
use crate::entity::Entity;
use crate::import::release;
use crate::item::Item;
use crate::item::tags::{at, list};
use crate::nbt::Compound;
use crate::text::{Diagnostic, plain_text};

/// 1.13.2. Older worlds are written as this, since none of the formats numbers its blocks.
const OLDEST: i32 = 1631;
/// The first version with today's kind of names.
const FLAT: i32 = 1451;
const JSON_LORE: i32 = 1803;
const TALL_WALLS: i32 = 2503;
const FILLED_CAULDRONS: i32 = 2679;
const TWO_SIDED_SIGNS: i32 = 3463;
/// 1.20.5, whose items have `count` and `components` in place of `Count` and `tag`.
pub const COMPONENTS: i32 = 3837;
const BOATS_BY_WOOD: i32 = 4080;
/// 1.21.5, whose texts are NBT in place of JSON.
const NBT_TEXT: i32 = 4325;
/// 26.2, which the built-in blocks and items are of.
const TODAY: i32 = 4903;
/// The last releases before two of those changes: 1.19.4 and 1.20.4.
const LAST_ONE_SIDED: i32 = 3337;
const LAST_TAGGED: i32 = 3700;
/// 1.21.4.
const LAST_JSON_TEXT: i32 = 4189;

/// The tags and components that hold a text or a list of texts.
const TEXTS: [&str; 9] =
    ["CustomName", "Text1", "Text2", "Text3", "Text4", "messages", "custom_name", "item_name", "lore"];

/// The kind of block entity that blocks have, where it is not named as they are.
const BLOCK_ENTITY_KINDS: [(&str, &str); 15] = [
    ("*_hanging_sign", "hanging_sign"),
    ("*_sign", "sign"),
    ("*_shulker_box", "shulker_box"),
    ("*_bed", "bed"),
    ("*_banner", "banner"),
    ("*_skull", "skull"),
    ("*_head", "skull"),
    ("*_command_block", "command_block"),
    ("*copper_chest", "chest"),
    ("*_shelf", "shelf"),
    ("soul_campfire", "campfire"),
    ("bee_nest", "beehive"),
    ("suspicious_*", "brushable_block"),
    ("spawner", "mob_spawner"),
    ("moving_piston", "piston"),
];

/// The rows of `data/legacy/renamed.txt`.
static CHANGES: LazyLock<Vec<(i32, [&str; 3])>> = LazyLock::new(|| {
    let rows =
        include_str!("../../data/legacy/renamed.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let row = |line: &'static str| {
        let [version, words @ ..] = line.split_whitespace().collect_array::<4>()?;
        Some((version.parse().ok()?, words))
    };
    rows.map(|line| row(line).expect("the built-in table is sound")).collect()
});

/// A block's state as a file names it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct WrittenState {
    pub name: String,
    pub properties: BTreeMap<String, String>,
}

impl WrittenState {
    /// The state that a save spells as `name[key=value,...]`, if that is still what the cell holds.
    pub fn meaning(stored: &str, state: StateId, registry: &Registry) -> Option<Self> {
        let (name, properties) = stored.split_once('[').unwrap_or((stored, ""));
        let pairs = properties.trim_end_matches(']').split(',').filter_map(|pair| pair.split_once('=')).collect_vec();
        let properties = pairs.iter().map(|(key, value)| ((*key).to_owned(), (*value).to_owned())).collect();
        (name.contains(':') && registry.intern(name, &pairs) == state)
            .then(|| Self { name: name.to_owned(), properties })
    }
}

impl fmt::Display for WrittenState {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let pairs = self.properties.iter().map(|(key, value)| format!("{key}={value}")).join(",");
        if pairs.is_empty() { f.write_str(&self.name) } else { write!(f, "{}[{pairs}]", self.name) }
    }
}

/// The version that is written for.
pub struct Target {
    pub version: i32,
    /// How many stacks have data of another era that could not be converted.
    foreign_stacks: AtomicUsize,
}

impl Target {
    /// From the versions of the chunks or, in a world of our own, from the layout of the data in it.
    pub fn choose<'a>(
        chunks: impl Iterator<Item = Option<i32>>,
        data: impl Iterator<Item = &'a Compound>,
        warnings: &mut Vec<Diagnostic>,
    ) -> Self {
        let versions = chunks.map(|version| version.filter(|version| *version >= FLAT).unwrap_or(OLDEST)).minmax();
        let version = match versions.into_option() {
            Some((oldest, newest)) if oldest == newest => oldest,
            Some((oldest, newest)) => {
                let [oldest_name, newest_name] = [oldest, newest].map(name);
                let message =
                    format!("the box has chunks from {oldest_name} to {newest_name}, so the file is for {oldest_name}");
                warnings
                    .push(Diagnostic::warning(message).help("paste it into the newest of these, or a later version"));
                oldest
            }
            None => data.map(newest_with_layout).min().unwrap_or(TODAY),
        };
        Self { version, foreign_stacks: AtomicUsize::new(0) }
    }

    /// What may be lost in pasting, once everything has been written.
    pub fn caveat(&self) -> Option<Diagnostic> {
        let (count, version) = (self.foreign_stacks.load(Ordering::Relaxed), name(self.version));
        (count > 0).then(|| {
            Diagnostic::warning(format!(
                "{count} stacks have data, such as a banner's pattern, that could not be converted for {version}"
            ))
        })
    }

    fn undone(&self, kind: &'static str) -> impl Iterator<Item = [&'static str; 2]> + '_ {
        let later = CHANGES.iter().filter(move |(version, [of, ..])| *version > self.version && *of == kind);
        later.map(|(_, [_, today, before])| [*today, *before])
    }

    pub fn name_of(&self, kind: &'static str, name: &str) -> String {
        let before = self.undone(kind).find(|[today, _]| *today == short(name)).map_or(name, |[_, before]| before);
        if before.contains(':') { before.to_owned() } else { format!("minecraft:{before}") }
    }

    pub fn state(&self, state: &BlockState) -> WrittenState {
        let name = state.block.short_name();
        let is_later = |key: &str| {
            self.undone("property").any(|[blocks, later]| later == key && WildMatch::new(blocks).matches(name))
        };
        let value = |value: &str| match value {
            "low" | "tall" | "none" if self.version < TALL_WALLS && name.ends_with("_wall") => {
                (value != "none").to_string()
            }
            _ => value.to_owned(),
        };
        let properties =
            state.properties().filter(|(key, _)| !is_later(key)).map(|(key, text)| (key.to_owned(), value(text)));
        let level =
            (name == "cauldron" && self.version < FILLED_CAULDRONS).then(|| ("level".to_owned(), "0".to_owned()));
        WrittenState { name: self.name_of("block", state.name()), properties: properties.chain(level).collect() }
    }

    pub fn block_entity(&self, mut data: Compound, state: &BlockState, registry: &Registry) -> Compound {
        if !data.get("id").and_then(Value::as_str).is_some_and(|id| id.contains(':')) {
            let kind =
                BLOCK_ENTITY_KINDS.iter().find(|(blocks, _)| WildMatch::new(blocks).matches(state.block.short_name()));
            data.insert(
                "id".to_owned(),
                self.name_of("block entity", kind.map_or(state.name(), |(_, kind)| kind)).into(),
            );
        }
        if self.version < TWO_SIDED_SIGNS {
            let lines = at(&data, &["front_text", "messages"]).and_then(list).unwrap_or_default().to_vec();
            data.extend(lines.into_iter().zip(1..=4).map(|(line, number)| (format!("Text{number}"), line)));
            data.retain(|key, _| !matches!(key.as_str(), "front_text" | "back_text"));
        } else if data.contains_key("Text1") {
            let lines = (1..=4).map(|number| data.remove(&format!("Text{number}")).unwrap_or_else(|| "".into()));
            let side = [("messages".to_owned(), Value::List(lines.collect()))];
            data.insert("front_text".to_owned(), Value::Compound(side.into()));
        }
        self.restate(&mut data, registry);
        data
    }

    pub fn entity(&self, entity: &Entity, registry: &Registry) -> Compound {
        let mut data = entity.to_nbt(registry);
        self.rename_entity(&mut data);
        self.restate(&mut data, registry);
        data
    }

    fn rename_entity(&self, data: &mut Compound) {
        let mut name = self.name_of("entity", data.get("id").and_then(Value::as_str).unwrap_or_default());
        let hulls =
            [("_chest_boat", "chest_boat"), ("_chest_raft", "chest_boat"), ("_boat", "boat"), ("_raft", "boat")];
        let boat = hulls
            .iter()
            .find_map(|(end, hull)| Some((name.strip_prefix("minecraft:")?.strip_suffix(end)?.to_owned(), hull)));
        if let Some((wood, hull)) = boat.filter(|_| self.version < BOATS_BY_WOOD) {
            data.insert("Type".to_owned(), wood.into());
            name = format!("minecraft:{hull}");
        }
        data.insert("id".to_owned(), name.into());
        if self.version < NBT_TEXT {
            list_equipment(data);
        }
        if let Some(Value::List(riders)) = data.get_mut("Passengers") {
            compounds(riders).for_each(|rider| self.rename_entity(rider));
        }
    }

    /// Rewrites the stacks and texts at any depth.
    fn restate(&self, data: &mut Compound, registry: &Registry) {
        if data.contains_key("id") && ["count", "Count", "components"].iter().any(|key| data.contains_key(*key)) {
            self.restate_stack(data, registry);
        }
        let is_signed_book = data.contains_key("author");
        for (key, value) in data {
            let is_text = TEXTS.contains(&short(key)) || (key == "pages" && is_signed_book);
            match (key.as_str(), value) {
                // This is a plugin's or a data pack's, and no version reads it.
                ("minecraft:custom_data", _) => {}
                ("display", Value::Compound(display)) => {
                    display.get_mut("Name").into_iter().for_each(as_json_text);
                    let lore = display.get_mut("Lore").filter(|_| self.version >= JSON_LORE);
                    lore.into_iter().flat_map(each).for_each(as_json_text);
                }
                (_, value) if is_text => each(value).iter_mut().for_each(|text| self.restate_text(text)),
                (_, value) => compounds(each(value)).for_each(|inner| self.restate(inner, registry)),
            }
        }
    }

    fn restate_text(&self, text: &mut Value) {
        match text {
            Value::Compound(page) if page.contains_key("raw") => {
                for text in page.values_mut() {
                    self.restate_text(text);
                }
            }
            _ if self.version < NBT_TEXT => as_json_text(text),
            // A text of today's may be a quotation, which is JSON too.
            Value::String(words) if words.starts_with('"') => {}
            _ if is_json_text(text) => *text = plain_text(text).into(),
            _ => {}
        }
    }

    fn restate_stack(&self, stack: &mut Compound, registry: &Registry) {
        let Some(item) = stack.get("id").and_then(Value::as_str).map(Item::named) else { return };
        stack.insert("id".to_owned(), self.name_of("item", item.name()).into());
        // Only a stack from before 1.13 has this, and for most items it told the kind.
        if let Some(damage) = stack.remove("Damage").and_then(|damage| damage.as_i64()) {
            let mut tag = if let Some(Value::Compound(tag)) = stack.remove("tag") { tag } else { Compound::new() };
            if registry.items().facts(&item).durability > 0 {
                tag.insert("Damage".to_owned(), Value::Int(damage as i32));
            } else if item.is("filled_map") {
                tag.insert("map".to_owned(), Value::Int(damage as i32));
            }
            stacks::name_enchantments(&mut tag);
            stack.extend((!tag.is_empty()).then(|| ("tag".to_owned(), Value::Compound(tag))));
        }
        let count =
            ["count", "Count"].map(|key| stack.remove(key)).iter().flatten().find_map(Value::as_i64).unwrap_or(1);
        let is_whole = if self.version < COMPONENTS {
            stack.insert("Count".to_owned(), Value::Byte(count.min(i8::MAX.into()) as i8));
            stacks::with_tag(stack)
        } else {
            stack.insert("count".to_owned(), Value::Int(count as i32));
            stacks::with_components(stack)
        };
        self.foreign_stacks.fetch_add((!is_whole).into(), Ordering::Relaxed);
    }
}

/// The entries of a list, or else the value itself.
fn each(value: &mut Value) -> &mut [Value] {
    match value {
        Value::List(values) => values,
        value => std::slice::from_mut(value),
    }
}

/// Until 1.21.5 a mob had lists for its hands and its armour.
fn list_equipment(data: &mut Compound) {
    let Some(Value::Compound(mut worn)) = data.remove("equipment") else { return };
    let lists: [(&str, &[&str]); 2] =
        [("HandItems", &["mainhand", "offhand"]), ("ArmorItems", &["feet", "legs", "chest", "head"])];
    for (key, slots) in lists {
        let stacks = slots.iter().map(|slot| worn.remove(*slot).unwrap_or_else(|| Value::Compound(Compound::new())));
        data.insert(key.to_owned(), Value::List(stacks.collect()));
    }
    for (key, slot) in [("body_armor_item", "body"), ("SaddleItem", "saddle")] {
        data.extend(worn.remove(slot).map(|stack| (key.to_owned(), stack)));
    }
}

pub fn name(version: i32) -> String {
    release(version).map_or_else(|| format!("DataVersion {version}"), str::to_owned)
}

fn compounds(values: &mut [Value]) -> impl Iterator<Item = &mut Compound> {
    values.iter_mut().filter_map(|value| if let Value::Compound(tags) = value { Some(tags) } else { None })
}

fn is_json_text(text: &Value) -> bool {
    text.as_str().is_some_and(|text| {
        text.starts_with(['{', '[', '"']) && serde_json::from_str::<serde_json::Value>(text).is_ok()
    })
}

fn as_json_text(text: &mut Value) {
    if !is_json_text(text) {
        *text = serde_json::json!({ "text": plain_text(text) }).to_string().into();
    }
}

/// The newest version that lays data out as this is, such as what was pasted from an older file.
fn newest_with_layout(data: &Compound) -> i32 {
    let of_field = |(key, value): (&String, &Value)| {
        let values = list(value).unwrap_or(std::slice::from_ref(value));
        match key.as_str() {
            "Damage" if data.contains_key("Count") => OLDEST,
            "Text1" => LAST_ONE_SIDED,
            "Count" if data.contains_key("id") => LAST_TAGGED,
            "CustomName" | "messages" | "minecraft:custom_name" if values.iter().any(is_json_text) => LAST_JSON_TEXT,
            _ => values.iter().filter_map(crate::item::tags::compound).map(newest_with_layout).min().unwrap_or(TODAY),
        }
    };
    data.iter().map(of_field).min().unwrap_or(TODAY)
}
