//! The kinds of block that can be recognised, from `data/blocks/guesses.toml`.

use std::sync::LazyLock;

use indexmap::IndexMap;
use itertools::Itertools;
use serde::Deserialize;
use wildmatch::WildMatch;

use super::name::Name;
use crate::block::definition::Definition;
use crate::block::{Registry, art};
use crate::model::Properties;
use crate::model::json::ResourceLocation;
use crate::picture::Rgb;

pub const FILE: &str = include_str!("../../../data/blocks/guesses.toml");

pub static TABLE: LazyLock<Table> = LazyLock::new(|| toml::from_str(FILE).expect("the built-in table is valid"));

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Table {
    pub families: Vec<Family>,
    /// For a block of no family.
    pub anything: Family,
    /// The material that goes with each tool.
    pub tools: IndexMap<String, String>,
    /// Words, by the colour that they stand for.
    colors: IndexMap<String, String>,
}

impl Table {
    pub fn color_named(&self, word: &str) -> Option<Rgb> {
        let listed = self.colors.iter().find(|(_, words)| words.split(' ').any(|known| known == word));
        art::named_color(listed.map_or(word, |(color, _)| color), listed.is_some())
    }
}

/// The table's header explains the fields.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Family {
    like: String,
    words: String,
    with: String,
    tags: String,
    parents: String,
    properties: String,
    needs: Option<String>,
    pub cut_from: Option<String>,
    pub texture: Option<String>,
    pub top: Option<String>,
    colors: String,
}

impl Family {
    /// The block of the game that it is patterned on.
    pub fn example<'a>(&self, registry: &'a Registry) -> &'a Definition {
        &registry.catalog.definitions[registry.catalog.find(&self.like).expect("the table names built-in blocks")]
    }

    pub fn is_cube(&self, registry: &Registry) -> bool {
        let traits = self.example(registry).default_traits();
        traits.model.flags().cube && traits.material.is_none_or(|material| material.solid)
    }

    pub fn tags(&self) -> impl Iterator<Item = ResourceLocation> {
        self.tags.split_whitespace().map(ResourceLocation::new)
    }

    pub fn has_parent(&self, parent: &str) -> bool {
        matches_any(&self.parents, parent)
    }

    pub fn has_word(&self, word: &str) -> bool {
        matches_any(&self.words, word)
    }

    /// The words that a name must also have.
    pub fn companions(&self) -> impl Iterator<Item = &str> {
        self.with.split_whitespace()
    }

    /// Whether the state has all the properties that only this family has together.
    pub fn is_shown_by(&self, state: Properties) -> bool {
        let has = |wanted: &str| match wanted.split_once('=') {
            Some((key, values)) => state.get(key).is_some_and(|value| values.split('|').contains(&value)),
            None => state.get(wanted).is_some(),
        };
        !self.properties.is_empty() && self.properties.split(' ').all(has)
    }

    /// False if the state has properties, but not the one that every block of this family has.
    pub fn fits(&self, state: Properties) -> bool {
        let is_telling = state.0.iter().any(|(key, _)| &**key != "meta");
        !is_telling || self.needs.as_ref().is_none_or(|key| state.get(key).is_some())
    }

    /// A colour between two of the family's, which is the same for all blocks of that name.
    pub fn color_for(&self, name: &Name) -> Option<Rgb> {
        let colors = self.colors.split_whitespace().filter_map(|color| art::named_color(color, true)).collect_vec();
        let [first, second, share, ..] = name.hash().to_le_bytes();
        let pick = |byte: u8| colors.get(usize::from(byte) % colors.len().max(1));
        Some(pick(first)?.mix(*pick(second)?, f32::from(share) / 512.0))
    }
}

fn matches_any(patterns: &str, word: &str) -> bool {
    let matches =
        |pattern: &str| if pattern.contains('*') { WildMatch::new(pattern).matches(word) } else { pattern == word };
    patterns.split_whitespace().any(matches)
}
