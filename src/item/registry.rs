//! The facts of every item in force: the game's, with those of packs laid over them.

use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

use heck::ToTitleCase;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde::de::IgnoredAny;
use toml::Spanned;

use super::kind::{GAME, short};
use super::{Item, ItemBehaviour, ItemFacts, Recipes, Shot, Song, Stack};
use crate::text::Diagnostic;

/// The game's own limit.
pub(super) const MAX_STACK_SIZE: u32 = 99;
/// Each pattern is tried on each item, so a file's patterns are counted.
const MAX_PATTERNS: usize = 5000;
const MAX_ITEMS: usize = 20_000;

/// The item registry: every defined item, with its facts.
#[derive(Clone, Debug)]
pub struct Items {
    /// The game's come first, in the order of their rows.
    facts: IndexMap<Item, ItemFacts, FxBuildHasher>,
    /// Patterns of block names, each with the items that such a block is built from. The last that fits holds.
    made_of: Vec<(String, String)>,
    /// Read when first asked for, unless a pack has recipes.
    recipes: OnceLock<Recipes>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(default)]
    item: Vec<Entry>,
    #[serde(default)]
    made_of: IndexMap<String, String>,
    // A pack that began as a copy of the first release's `data` has these three tables. They never had an effect there.
    #[serde(default, rename = "stack_size")]
    _stack_size: IgnoredAny,
    #[serde(default, rename = "disc_signal")]
    _disc_signal: IgnoredAny,
    #[serde(default, rename = "compost_percent")]
    _compost_percent: IgnoredAny,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    names: Spanned<String>,
    title: Option<String>,
    stack_size: Option<Spanned<u32>>,
    durability: Option<u32>,
    behaviour: Option<ItemBehaviour>,
    places: Option<String>,
    holds: Option<String>,
    entity: Option<String>,
    fuel: Option<u16>,
    brewing_fuel: Option<u8>,
    compost: Option<Spanned<u32>>,
    fireproof: Option<bool>,
    special_recipes: Option<bool>,
    remainder: Option<Item>,
    song: Option<Spanned<Song>>,
    shot: Option<Spanned<Shot>>,
}

/// A definitions file in TOML, for messages that point into it.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub file: &'a str,
    pub text: &'a str,
}

impl Source<'_> {
    pub fn parse<T: DeserializeOwned>(self) -> Result<T, Diagnostic> {
        toml::from_str(self.text).map_err(|error| self.error(error.span().unwrap_or_default(), error.message()))
    }

    pub fn error(self, span: Range<usize>, message: impl std::fmt::Display) -> Diagnostic {
        Diagnostic::new(message).at(self.text, span).in_file(self.file)
    }

    fn within(self, span: Range<usize>, what: &str, number: u32, least: u32, most: u32) -> Result<u32, Diagnostic> {
        let error = || self.error(span, format_args!("{what} is from {least} to {most}"));
        Some(number).filter(|number| (least..=most).contains(number)).ok_or_else(error)
    }
}

impl Items {
    /// The game's items alone. They are read when first asked for.
    pub fn builtin() -> &'static Self {
        static SHARED: LazyLock<Items> = LazyLock::new(|| {
            let facts = GAME.rows.iter().map(|row| ItemFacts {
                title: row.title.map(str::to_owned),
                stack_size: row.stack_size,
                durability: row.durability,
                ..ItemFacts::DEFAULT
            });
            let mut items = Items {
                facts: Item::of_the_game().zip(facts).collect(),
                made_of: Vec::new(),
                recipes: OnceLock::new(),
            };
            let read = items.read("data/items/items.toml", include_str!("../../data/items/items.toml"));
            read.unwrap_or_else(|error| panic!("the built-in data is wrong: {error}"));
            items
        });
        &SHARED
    }

    /// Defines an item with the default facts, unless it is defined.
    pub fn define(&mut self, item: Item) {
        self.facts.entry(item).or_insert(ItemFacts::DEFAULT);
    }

    /// Adds the items of an `items.toml`, or changes the facts given of those that exist.
    pub fn read(&mut self, file: &str, text: &str) -> Result<(), Diagnostic> {
        let source = Source { file, text };
        let File { item: entries, made_of, .. } = source.parse()?;
        let mut patterns = made_of.len();
        for entry in entries {
            let names = entry.names.get_ref().to_lowercase();
            patterns += names.matches(['*', '!']).count();
            for name in names.split_whitespace().filter(|name| !name.contains(['*', '!'])) {
                if !name.chars().all(|letter| letter.is_ascii_alphanumeric() || "_-.:/".contains(letter)) {
                    let error = source.error(entry.names.span(), format_args!("`{name}` cannot be an item's name"));
                    return Err(error.help("use letters, digits and underscores, with spaces between names"));
                }
                self.define(Item::named(name));
            }
            if patterns > MAX_PATTERNS || self.facts.len() > MAX_ITEMS {
                let message = format!("the limits are {MAX_ITEMS} items, and {MAX_PATTERNS} patterns in a file");
                return Err(source.error(entry.names.span(), message));
            }
            let matches = self.matching(&names);
            if matches.is_empty() {
                return Err(source.error(entry.names.span(), "no item has such a name"));
            }
            for (item, wild) in matches {
                entry.apply(&mut self.facts[&item], &wild, source)?;
            }
        }
        self.made_of.extend(made_of);
        Ok(())
    }

    /// Adds the recipes of these files, each a name and its text, to the game's. It comes after all items are defined.
    pub fn read_recipes(&mut self, files: &[(&str, &str)]) -> Result<(), Diagnostic> {
        self.recipes = if files.is_empty() { OnceLock::new() } else { self.recipes_with(files)?.into() };
        Ok(())
    }

    fn recipes_with(&self, files: &[(&str, &str)]) -> Result<Recipes, Diagnostic> {
        let mut recipes = Recipes::default();
        let mut all = super::recipes::BUILT_IN.iter().chain(files);
        all.try_for_each(|&(file, text)| recipes.read(Source { file, text }, self))?;
        Ok(recipes)
    }

    pub fn recipes(&self) -> &Recipes {
        let built_in = || self.recipes_with(&[]).unwrap_or_else(|error| panic!("the built-in data is wrong: {error}"));
        self.recipes.get_or_init(built_in)
    }

    /// The defined items that a list of names and patterns takes in, each with the text that its `*` stands for.
    pub(super) fn matching(&self, names: &str) -> Vec<(Item, String)> {
        let mut found = Vec::new();
        for name in names.split_whitespace().filter(|name| !name.starts_with('!')) {
            if name.contains('*') {
                found.extend(self.iter().filter_map(|item| Some((item.clone(), fit(name, item.short())?.to_owned()))));
            } else {
                found.extend(self.find(name).map(|item| (item, String::new())));
            }
        }
        for barred in names.split_whitespace().filter_map(|name| name.strip_prefix('!')) {
            found.retain(|(item, _)| fit(barred, item.short()).is_none());
        }
        found
    }

    /// Every defined item: the game's in its own order, then the packs'.
    pub fn iter(&self) -> impl Iterator<Item = &Item> + Clone {
        self.facts.keys()
    }

    /// The defined item of this name.
    pub fn find(&self, name: &str) -> Option<Item> {
        self.facts.get_key_value(&Item::named(name)).map(|(item, _)| item.clone())
    }

    /// The item's place among those defined, by which an event names it in a few bits.
    pub fn index_of(&self, item: &Item) -> Option<usize> {
        item.row().or_else(|| self.facts.get_index_of(item))
    }

    pub fn at_index(&self, index: usize) -> Option<&Item> {
        self.facts.get_index(index).map(|(item, _)| item)
    }

    pub fn facts(&self, item: &Item) -> &ItemFacts {
        static UNKNOWN: ItemFacts = ItemFacts::DEFAULT;
        item.row().map_or_else(|| self.facts.get(item).unwrap_or(&UNKNOWN), |row| &self.facts[row])
    }

    /// `Redstone Dust`.
    pub fn title(&self, item: &Item) -> String {
        self.facts(item).title.clone().unwrap_or_else(|| item.short().to_title_case())
    }

    /// The name of the entity that the item becomes when it is shot or set down.
    pub fn entity_of<'a>(&'a self, item: &'a Item) -> &'a str {
        self.facts(item).entity.as_deref().unwrap_or(item.short())
    }

    /// How many such items one slot holds. A stack's own component overrides its kind.
    pub fn stack_size(&self, stack: &Stack) -> u32 {
        let own = stack.component("max_stack_size").and_then(fastnbt::Value::as_i64);
        own.map_or_else(|| self.facts(&stack.item).stack_size, |size| size.clamp(1, MAX_STACK_SIZE.into()) as u32)
    }

    /// The items that the block of this name is built from. The first is what picking it gives.
    pub fn made_of(&self, block: &str) -> Vec<Item> {
        let listed = self.made_of.iter().rev().find_map(|(pattern, items)| Some((fit(pattern, short(block))?, items)));
        if let Some((wild, items)) = listed {
            return items.split_whitespace().map(|name| Item::named(&name.replace('*', wild))).collect();
        }
        let placer = self.facts.iter().find(|(_, facts)| facts.places.as_deref().map(short) == Some(short(block)));
        vec![placer.map_or_else(|| Item::named(block), |(item, _)| item.clone())]
    }
}

/// The text that the `*` of a pattern stands for in a short name, if the name fits.
pub(super) fn fit<'a>(pattern: &str, name: &'a str) -> Option<&'a str> {
    match short(pattern).split_once('*') {
        Some((start, end)) => name.strip_prefix(start)?.strip_suffix(end),
        None => (short(pattern) == name).then_some(""),
    }
}

impl Entry {
    fn apply(&self, facts: &mut ItemFacts, wild: &str, source: Source) -> Result<(), Diagnostic> {
        let texts = [
            (&self.title, &mut facts.title),
            (&self.places, &mut facts.places),
            (&self.holds, &mut facts.holds),
            (&self.entity, &mut facts.entity),
        ];
        for (given, fact) in texts {
            if let Some(text) = given {
                *fact = Some(crate::text::printable(&text.replace('*', wild)).into());
            }
        }
        if let Some(size) = &self.stack_size {
            facts.stack_size = source.within(size.span(), "a stack's size", *size.get_ref(), 1, MAX_STACK_SIZE)?;
        }
        facts.fireproof = self.fireproof.unwrap_or(facts.fireproof);
        facts.special_recipes = self.special_recipes.unwrap_or(facts.special_recipes);
        if let Some(chance) = &self.compost {
            facts.compost = source.within(chance.span(), "a chance", *chance.get_ref(), 0, 100)?;
        }
        if let Some(song) = &self.song {
            source.within(song.span(), "a signal", song.get_ref().signal.into(), 0, 15)?;
            facts.song = Some(*song.get_ref());
        }
        if let Some(shot) = &self.shot {
            facts.shot = *shot.get_ref();
            if ![facts.shot.speed, facts.shot.spread].iter().all(|number| (0.0..=10.0).contains(number)) {
                return Err(source.error(shot.span(), "a shot's speed and spread are from 0 to 10"));
            }
        }
        facts.durability = self.durability.unwrap_or(facts.durability);
        facts.behaviour = self.behaviour.unwrap_or(facts.behaviour);
        facts.fuel = self.fuel.map_or(facts.fuel, u32::from);
        facts.brewing_fuel = self.brewing_fuel.map_or(facts.brewing_fuel, u32::from);
        facts.remainder = self.remainder.clone().or(facts.remainder.take());
        Ok(())
    }
}
