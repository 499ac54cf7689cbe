//! Entries that start with a number: which block each one stands for, and in what order they are applied.

use std::sync::Arc;

use heck::ToSnakeCase;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::layer::{Layer, Origin, Target};
use super::rule::Rule;
use super::{Alias, Numbered};
use crate::block::definition::{Condition, Trait};
use crate::block::query::check_pair;
use crate::block::setting::Setting;
use crate::block::state::overlaid;
use crate::block::syntax::{StateText, Word};
use crate::model::{Faces, Model};
use crate::text::Diagnostic;

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    Waiting,
    Following,
    Done,
}

impl Layer<'_> {
    /// `None` for an entry that starts with names.
    pub(super) fn number(&self, rule: &Rule) -> Result<Option<u16>, Diagnostic> {
        let is_numeric = rule.head.text.starts_with(|first: char| first.is_ascii_digit() || first == '-');
        is_numeric.then(|| self.reader.number(rule.head, 1..=u16::MAX)).transpose()
    }

    /// The file's order, except that an entry follows the one that it is the `sameas`.
    pub(super) fn in_dependency_order<'r, 'w>(
        &mut self,
        rules: &'r [Rule<'w>],
    ) -> Result<Vec<&'r Rule<'w>>, Diagnostic> {
        let mut visits = vec![Visit::Waiting; rules.len()];
        let mut by_key: FxHashMap<String, usize> = FxHashMap::default();
        for (index, rule) in rules.iter().enumerate() {
            if let Some(number) = self.number(rule)?
                && let Some(earlier) = by_key.insert(number.to_string(), index)
            {
                let line = rules[earlier].place.line;
                let message = format_args!("this replaces block {number} of line {line}");
                self.warn(|layer| layer.reader.source.warning(rule.head, message));
                visits[earlier] = Visit::Done;
            }
        }
        for (index, rule) in rules.iter().enumerate().filter(|(_, rule)| rule.title().is_some()) {
            let name = if self.number(rule)?.is_some() { rule.title().unwrap_or(rule.head) } else { rule.head };
            let name = name.text.to_snake_case();
            if self.catalog.find_typed(&name).is_none() && visits[index] != Visit::Done {
                by_key.entry(name).or_insert(index);
            }
        }
        let original = |rule: &Rule| {
            let word = rule.original()?.text;
            by_key.get(&word.parse::<u16>().map_or_else(|_| word.to_snake_case(), |number| number.to_string())).copied()
        };
        let mut ordered = Vec::with_capacity(rules.len());
        for first in 0..rules.len() {
            let mut chain = Vec::new();
            let mut next = Some(first);
            while let Some(index) = next.filter(|&index| visits[index] != Visit::Done) {
                if visits[index] == Visit::Following {
                    return Err(self.loop_error(rules, &chain, index));
                }
                visits[index] = Visit::Following;
                chain.push(index);
                next = original(&rules[index]);
            }
            for index in chain.into_iter().rev() {
                visits[index] = Visit::Done;
                ordered.push(&rules[index]);
            }
        }
        Ok(ordered)
    }

    fn loop_error(&self, rules: &[Rule], chain: &[usize], start: usize) -> Diagnostic {
        let members = chain.iter().skip_while(|&&index| index != start).chain([&start]);
        let path = members.take(12).map(|&index| rules[index].head.text).join(" -> ");
        self.error(
            rules[start].original().unwrap_or(rules[start].head),
            format_args!("`sameas` goes in a loop: {path}"),
        )
    }

    pub(super) fn apply_numbered(&mut self, number: u16, rule: &Rule) -> Result<(), Diagnostic> {
        let old = self.catalog.numbers.get(&number).cloned();
        let title = match (rule.title(), &old) {
            (Some(title), _) => title.text.to_string(),
            (None, Some(old)) => old.title.clone(),
            (None, None) => format!("Block {number}"),
        };
        let name = console_name(&title, number);
        let stated = rule.find(|setting| if let Setting::Block(state) = setting { Some(*state) } else { None });
        let (alias, is_new) = match (stated, old) {
            (Some(state), _) => (self.stated(state)?, false),
            (None, Some(old)) if console_name(&old.title, number) == name => (old.alias, false),
            (None, old) => self.named(&name, number, rule, old.map(|old| old.alias))?,
        };
        self.catalog.nicknames.insert(name.into(), alias.clone());
        self.catalog.set_number(number, Numbered { title: title.clone(), alias: alias.clone() });
        let definition = &mut self.catalog.definitions[alias.block];
        if definition.defined_at.is_none() {
            definition.title = Some(title);
        }
        let distinct = self.catalog.distinction(&alias).into_iter();
        let condition = Condition(distinct.map(|(key, value)| (key, vec![value])).collect());
        self.change(&Target { block: alias.block, condition: &condition, captured: None, is_new }, rule)
    }

    fn stated(&self, state: Word) -> Result<Alias, Diagnostic> {
        let text = StateText::parse(state).map_err(|(word, message)| self.error(word, message))?;
        let mut alias = self.referenced(text.name, text.name.text)?;
        let properties = &self.catalog.definitions[alias.block].facts.properties;
        for (key, value) in text.pairs {
            let pair = check_pair(text.name.text, properties, key, value);
            alias.values.push(pair.map_err(|error| error.in_source(self.reader.source))?);
        }
        Ok(alias)
    }

    /// The block of this name, made if need be, and whether it has no definition yet.
    fn named(&mut self, name: &str, number: u16, rule: &Rule, old: Option<Alias>) -> Result<(Alias, bool), Diagnostic> {
        let plain = |block| Alias { block, values: Vec::new() };
        let word = rule.title().unwrap_or(rule.head);
        let is_from_this_file = |block: usize| {
            let definition = &self.catalog.definitions[block];
            let is_here = definition.defined_at.as_ref().is_some_and(|place| place.file == rule.place.file);
            is_here && self.catalog.nicknames.contains_key(name)
        };
        let block = match self.catalog.find(name) {
            Some(block) if !is_from_this_file(block) => return Ok((plain(block), false)),
            Some(_) => self.introduce(&format!("{name}_{number}"), word)?,
            None => self.introduce(name, word)?,
        };
        let Some(old) = old else { return Ok((plain(block), true)) };
        let original = self.catalog.definitions[old.block].clone();
        let definition = &mut self.catalog.definitions[block];
        definition.copy(&original, &old.values);
        if rule.first_texture_faces().is_some() {
            definition.generalize(true);
            definition.set(Trait::Model(Model::Cube));
        }
        Ok((plain(block), false))
    }

    /// Those of `faces` that a texture keyword changes.
    pub(super) fn faces_to_paint(
        &self,
        target: &Target,
        rule: &Rule,
        faces: Faces,
        rank: u8,
        name: &Arc<str>,
    ) -> Faces {
        if self.origin != Origin::Pack {
            return faces;
        }
        // A new block's first keyword also covers the faces that no other names.
        if target.is_new && rule.original().is_none() && rule.first_texture_faces() == Some(faces) {
            return Faces::ALL;
        }
        let definition = &self.catalog.definitions[target.block];
        let numbered = rule.head.text.parse().ok().and_then(|number| self.catalog.numbers.get(&number));
        let stated = numbered.map_or(&[][..], |numbered| &numbered.alias.values);
        let current = definition.traits(&overlaid(definition.facts.default_values(), stated));
        // Keywords that came by `sameas` keep their rank, as if they stood in this entry.
        let is_outranked =
            |face| rule.outranks(face, rank) || rule.same_as().is_some() && current.texture_rank(face) > rank;
        // Restating a block's texture leaves alone the states that have another, such as a door's upper half.
        let is_restated = |face| numbered.is_some() && self.textures.is_old_name(name, current.texture(face));
        faces.iter().filter(|&face| !is_outranked(face) && !is_restated(face)).collect()
    }
}

/// `Redstone Torch (Off)` is `redstone_torch_off`.
fn console_name(title: &str, number: u16) -> String {
    let name = title.replace(['\'', '’'], "").to_lowercase().to_snake_case();
    if name.bytes().all(|byte| byte.is_ascii_digit()) { format!("block_{number}") } else { name }
}
