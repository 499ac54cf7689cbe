//! Every block definition in force, by name and by number.

mod equip;
mod layer;
mod numbered;
mod rule;

use std::collections::BTreeMap;

pub use layer::{Layer, Origin};
use rustc_hash::FxHashMap;

use super::definition::Definition;
use super::state::Values;
use super::{Behaviour, short};
use crate::model::Model;

/// A state by another name.
#[derive(Clone, Debug)]
pub struct Alias {
    /// An index into the catalog.
    pub block: usize,
    /// The properties that do not have their defaults.
    pub values: Values,
}

/// What a number of `blocks.mccpp` stands for.
#[derive(Clone, Debug)]
pub struct Numbered {
    pub title: String,
    pub alias: Alias,
}

#[derive(Debug, Default)]
pub struct Catalog {
    /// Air is the first.
    pub definitions: Vec<Definition>,
    pub numbers: BTreeMap<u16, Numbered>,
    /// For a block, the values that its numbers state, each with how many of them do.
    numbered_states: FxHashMap<usize, FxHashMap<Values, usize>>,
    /// Without `minecraft:`.
    names: FxHashMap<Box<str>, usize>,
    /// The names of numbers in snake case, such as `lit_furnace`.
    nicknames: FxHashMap<Box<str>, Alias>,
    former_names: FxHashMap<Box<str>, usize>,
    /// The first built-in block with each behaviour and model, on which a pack's block is patterned.
    behaviour_examples: FxHashMap<Behaviour, usize>,
    model_examples: FxHashMap<Model, usize>,
}

impl Catalog {
    pub fn find(&self, name: &str) -> Option<usize> {
        self.names.get(short(name)).copied()
    }

    /// For names in files, which may be from an older game. There, `minecraft:grass` is never a pack's `grass`.
    pub fn find_stored(&self, name: &str) -> Option<usize> {
        let former = || self.former_names.get(short(name)).copied();
        match self.find(name) {
            Some(block) if name.len() > self.definitions[block].name.len() => former().or(Some(block)),
            found => found.or_else(former),
        }
    }

    /// For what users type: a number, a name, a number's name or a former name.
    pub fn find_typed(&self, word: &str) -> Option<Alias> {
        let plain = |block| Alias { block, values: Values::new() };
        match word.parse::<u16>() {
            Ok(0) => Some(plain(0)),
            Ok(number) => self.numbers.get(&number).map(|numbered| numbered.alias.clone()),
            Err(_) => (self.find(word).map(plain))
                .or_else(|| self.nicknames.get(short(word)).cloned())
                .or_else(|| self.find_stored(word).map(plain)),
        }
    }

    /// What tells a number's state from the others of its block that have numbers: `lit=true` for a lit furnace.
    pub fn distinction(&self, alias: &Alias) -> Values {
        let siblings = || self.numbered_states.get(&alias.block).into_iter().flatten();
        let is_distinct = |pair: &&_| siblings().any(|(values, count)| *count > 0 && !values.contains(pair));
        alias.values.iter().filter(is_distinct).cloned().collect()
    }

    fn set_number(&mut self, number: u16, numbered: Numbered) {
        *self.count_of(numbered.alias.clone()) += 1;
        if let Some(old) = self.numbers.insert(number, numbered) {
            *self.count_of(old.alias) -= 1;
        }
    }

    fn count_of(&mut self, alias: Alias) -> &mut usize {
        self.numbered_states.entry(alias.block).or_default().entry(alias.values).or_default()
    }

    /// Every name that a user may type, former ones aside.
    pub fn typed_names(&self) -> impl Iterator<Item = &str> {
        let mut nicknames: Vec<&str> = self.nicknames.keys().map(|name| &**name).collect();
        nicknames.retain(|name| self.find(name).is_none());
        nicknames.sort_unstable();
        self.definitions.iter().map(|definition| short(&definition.name)).chain(nicknames)
    }

    fn add(&mut self, name: &str) -> usize {
        self.names.insert(short(name).into(), self.definitions.len());
        self.definitions.push(Definition { name: name.into(), ..Definition::default() });
        self.definitions.len() - 1
    }
}
