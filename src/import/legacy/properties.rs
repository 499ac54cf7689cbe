//! The palettes of structures saved by 1.10 to 1.12, which have old names and old properties: `wool[color=silver]`.

use itertools::Itertools;

use super::table;
use crate::import::names::Entry;

/// The old words that today's names spell differently.
const RESPELLED: [(&str, &str); 14] = [
    ("silver", "light_gray"),
    ("smooth_granite", "polished_granite"),
    ("smooth_diorite", "polished_diorite"),
    ("smooth_andesite", "polished_andesite"),
    ("smooth_sandstone", "cut_sandstone"),
    ("smooth_red_sandstone", "cut_red_sandstone"),
    ("wood_old", "petrified_oak"),
    ("houstonia", "azure_bluet"),
    ("syringa", "lilac"),
    ("paeonia", "peony"),
    ("double_grass", "tall_grass"),
    ("lines", "pillar_y"),
    ("lines_x", "pillar_x"),
    ("lines_z", "pillar_z"),
];

/// The old properties that became part of a block's name.
const NAMING: [&str; 4] = ["variant", "color", "type", "contents"];

/// Whether 1.12 could have had this block, with these properties. A mod's could be of any age.
pub fn is_old_name(entry: &Entry) -> bool {
    let is_newer = |(key, _): &(String, String)| {
        matches!(
            (entry.short_name(), key.as_str()),
            (_, "waterlogged" | "face" | "lit") | ("snow", "layers") | ("stone_slab" | "purpur_slab", "type")
        )
    };
    entry.short_name().contains(':')
        || table::block_number(&entry.name).is_some() && !entry.properties.iter().any(is_newer)
}

pub fn has_old_properties(entry: &Entry) -> bool {
    entry.name.starts_with("minecraft:") && entry.properties.iter().any(|(key, _)| key == "variant" || key == "color")
}

/// Of the sixteen states that the block's number could have, the one most like the entry.
pub fn from_old_entry(entry: &Entry) -> Entry {
    let Some(id) = table::block_number(&entry.name) else { return entry.clone() };
    let states = (0..16).rev().filter_map(|meta| table::block(id, meta));
    let state = states.max_by_key(|state| likeness(entry, state)).unwrap_or_else(|| entry.clone());
    // A door has more states than its metadata could hold, and their names have not changed.
    if state.name.ends_with("_door") { Entry { name: state.name, ..entry.clone() } } else { state }
}

fn likeness(old: &Entry, new: &Entry) -> i32 {
    let name_words = new.short_name().split('_').collect_vec();
    let has = |key: Option<&str>, value: &str| {
        new.properties.iter().any(|(k, v)| v == value && key.is_none_or(|key| key == k))
    };
    let score = |(key, value): &(String, String)| match (key.as_str(), value.as_str()) {
        (key, value) if has(Some(key), value) => 8,
        ("decayable", value) => 8 * i32::from(!has(Some("persistent"), value)),
        ("half", value) => 8 * i32::from(has(Some("type"), value)),
        ("facing", "up" | "up_x" | "up_z") => 8 * i32::from(has(Some("face"), "floor")),
        ("facing", "down" | "down_x" | "down_z") => 8 * i32::from(has(Some("face"), "ceiling")),
        ("axis", "none") => 8 * i32::from(name_words.contains(&"wood")),
        ("wet", "true") => 8 * i32::from(name_words.contains(&"wet")),
        (key, value) if NAMING.contains(&key) => {
            let value = RESPELLED.iter().find(|(old, _)| *old == value).map_or(value, |(_, new)| new);
            let shared = value.split('_').filter(|word| name_words.contains(word) || has(None, word)).count() as i32;
            // `blue` is more like `blue_wool` than `light_blue_wool`.
            if shared > 0 { 16 * shared - name_words.len() as i32 } else { 0 }
        }
        _ => 0,
    };
    // A side is a wall's, not the direction that a floor's or a ceiling's button happens to have.
    let is_on_side = old.properties.iter().any(|(key, value)| key == "facing" && has(Some("facing"), value));
    old.properties.iter().map(score).sum::<i32>() + i32::from(is_on_side && has(Some("face"), "wall"))
}
