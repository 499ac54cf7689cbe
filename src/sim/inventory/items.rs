//! The few facts about items that blocks need, from `data/items.toml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use crate::block::short;
use rustc_hash::FxHashMap;
use serde::Deserialize;

#[derive(Deserialize)]
struct Facts {
    stack_size: Table,
    disc_signal: Table,
    compost_percent: Table,
}

/// A number by item name, or by `*_` and the last words of the name.
#[derive(Deserialize)]
#[serde(from = "BTreeMap<u32, String>")]
struct Table(FxHashMap<String, u32>);

impl From<BTreeMap<u32, String>> for Table {
    fn from(rows: BTreeMap<u32, String>) -> Self {
        let pairs = rows.iter().flat_map(|(&number, names)| names.split_whitespace().map(move |name| (name, number)));
        Self(pairs.map(|(name, number)| (name.trim_start_matches('*').to_owned(), number)).collect())
    }
}

impl Table {
    fn get(&self, item: &str) -> Option<u32> {
        let name = short(item);
        let endings = name.match_indices('_').map(|(start, _)| &name[start..]);
        [name].into_iter().chain(endings).find_map(|key| self.0.get(key).copied())
    }
}

static FACTS: LazyLock<Facts> =
    LazyLock::new(|| toml::from_str(include_str!("../../../data/items.toml")).expect("the built-in table is valid"));

pub fn stack_size(item: &str) -> u32 {
    FACTS.stack_size.get(item).or_else(|| FACTS.disc_signal.get(item).map(|_| 1)).unwrap_or(64)
}

pub fn disc_signal(item: &str) -> u8 {
    FACTS.disc_signal.get(item).unwrap_or(0) as u8
}

pub fn compost_percent(item: &str) -> u32 {
    FACTS.compost_percent.get(item).unwrap_or(0)
}

/// Whether it is a shulker box, which dispensers place and which no other box takes.
pub fn is_box(item: &str) -> bool {
    item.ends_with("shulker_box")
}
