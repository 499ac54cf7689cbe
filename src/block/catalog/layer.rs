//! Lays one definitions file over the catalog, entry by entry.

use std::sync::Arc;

use itertools::Itertools;

use super::rule::Rule;
use super::{Alias, Catalog};
use crate::block::definition::{Condition, Trait};
use crate::block::glob::{self, Glob, Match};
use crate::block::query::check_pair;
use crate::block::setting::{Reader, Setting};
use crate::block::syntax::{Entry, StateText, Word};
use crate::block::texture::Textures;
use crate::block::{Behaviour, Place, short};
use crate::model::Faces;
use crate::text::Diagnostic;

/// Redstone dust, the game's richest block, has 1,296.
const MAX_STATES: usize = 4096;
/// Half of the ids that states have, as each block needs one.
const MAX_BLOCKS: usize = 1 << 15;
/// What one block's states may be told, once the overridden settings are gone. The built-in blocks have under 40.
const MAX_TRAITS: usize = 256;
/// Those of the game have up to seven.
const MAX_PROPERTIES: usize = 32;
/// A step is a setting or a property's value that is read, a setting given to a block, or a `*` tried on one.
const MAX_STEPS: usize = 4_000_000;
const MAX_WARNINGS: usize = 100;

/// Where a file comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// The list of the game's blocks, whose names get its namespace.
    Game,
    BuiltIn,
    Pack,
}

/// The block and states that a rule is applied to.
pub(super) struct Target<'a> {
    pub block: usize,
    pub condition: &'a Condition,
    /// What the `*` or `{...}` in the head stood for.
    pub captured: Option<&'a str>,
    pub is_new: bool,
}

pub struct Layer<'a> {
    pub catalog: &'a mut Catalog,
    pub reader: Reader<'a>,
    pub origin: Origin,
    pub textures: &'a Textures,
    pub warnings: &'a mut Vec<Diagnostic>,
    pub steps: usize,
}

impl Layer<'_> {
    pub fn apply(&mut self) -> Result<(), Diagnostic> {
        let file: Arc<str> = self.reader.source.file.into();
        let entries = self.reader.source.entries()?;
        let rules: Vec<Rule> = entries.iter().map(|entry| self.rule(entry, &file)).try_collect()?;
        if self.origin == Origin::Pack {
            self.warn_of_missing_textures(&rules);
        }
        for rule in self.in_dependency_order(&rules)? {
            match self.number(rule)? {
                Some(number) => self.apply_numbered(number, rule)?,
                None => self.apply_named(rule)?,
            }
        }
        Ok(())
    }

    pub(super) fn error(&self, word: Word, message: impl std::fmt::Display) -> Diagnostic {
        self.reader.source.error(word, message)
    }

    /// Past the first few, warnings are not even made: each has to find its line.
    pub(super) fn warn(&mut self, warning: impl FnOnce(&Self) -> Diagnostic) {
        if self.warnings.len() < MAX_WARNINGS {
            self.warnings.push(warning(self));
        }
    }

    /// A few lines can ask for any amount of time and memory, so their work is counted.
    fn spend(&mut self, steps: usize, word: Word) -> Result<(), Diagnostic> {
        self.steps += steps;
        if self.steps > MAX_STEPS {
            let error = self.error(word, format_args!("this file takes more than the limit of {MAX_STEPS} steps"));
            return Err(error.help("a `*` takes one for every block, and a setting one for each block that gets it"));
        }
        Ok(())
    }

    fn rule<'e>(&mut self, entry: &Entry<'e>, file: &Arc<str>) -> Result<Rule<'e>, Diagnostic> {
        let read = |&(key, value)| {
            let setting = self.reader.setting(key, value)?;
            self.spend(setting.cost(), key).map(|()| (key, setting))
        };
        let mut settings: Vec<_> = entry.settings.iter().map(read).try_collect()?;
        settings.sort_by_key(|(_, setting)| setting.precedence());
        Ok(Rule { head: entry.head, place: Place { file: file.clone(), line: entry.line }, settings })
    }

    fn warn_of_missing_textures(&mut self, rules: &[Rule]) {
        let names = rules.iter().flat_map(|rule| &rule.settings).filter_map(|(_, setting)| match setting {
            Setting::Texture { name, .. } if !name.text.contains(['*', '@', '<']) => Some(*name),
            _ => None,
        });
        let textures = self.textures;
        for name in names.unique_by(|name| name.text).filter(|name| !textures.has(name.text)).take(MAX_WARNINGS) {
            self.warn(|layer| {
                let message = format_args!("no texture `{}`: the block's map colour is used", name.text);
                let warning = layer.reader.source.warning(name, message);
                let file = match name.text.split_once(':') {
                    Some((namespace, path)) => format!("assets/{namespace}/textures/{path}.png"),
                    None => format!("textures/{}.png", name.text),
                };
                let warning = warning.help(format_args!("add {file} to the pack"));
                warning.suggest(name.text, textures.pack_names())
            });
        }
    }

    fn apply_named(&mut self, rule: &Rule) -> Result<(), Diagnostic> {
        let selectors = rule.head.split(b',');
        if selectors.is_empty() {
            return Err(self.error(rule.head, "expected a block's number or name before `:`"));
        }
        for selector in selectors {
            let text = StateText::parse(selector).map_err(|(word, message)| self.error(word, message))?;
            let condition = condition(&text);
            if let Some((key, _)) = rule.settings.iter().find(|(_, setting)| !setting.varies_by_state())
                && !condition.is_always()
            {
                let error = self.error(*key, format_args!("`{}` cannot differ between a block's states", key.text));
                return Err(error.help("give it in an entry without `[...]`"));
            }
            let written = text.name.text.to_ascii_lowercase();
            let (names, braces) = (glob::expand(&written), Glob::of_braces(short(&written)));
            for name in names.ok_or_else(|| self.error(text.name, "cannot write out these `{...}`"))? {
                let glob = Glob::new(short(&name));
                self.spend(if glob.is_some() { self.catalog.definitions.len() } else { 1 }, text.name)?;
                match glob {
                    Some(glob) => self.apply_to_family(&glob, text.name, &condition, rule)?,
                    None => self.apply_to_one(&name, braces.as_ref(), &text, &condition, rule)?,
                }
            }
        }
        Ok(())
    }

    fn apply_to_family(
        &mut self,
        glob: &Glob,
        word: Word,
        condition: &Condition,
        rule: &Rule,
    ) -> Result<(), Diagnostic> {
        let members: Vec<(usize, String)> = (self.catalog.definitions.iter().enumerate().skip(1))
            .filter_map(|(block, definition)| Some((block, glob.capture(short(&definition.name))?.into())))
            .collect();
        if members.is_empty() {
            self.warn(|layer| layer.reader.source.warning(word, "no block has such a name"));
        }
        members.iter().try_for_each(|(block, captured)| {
            self.change(&Target { block: *block, condition, captured: Some(captured), is_new: false }, rule)
        })
    }

    fn apply_to_one(
        &mut self,
        name: &str,
        braces: Option<&Glob>,
        text: &StateText,
        condition: &Condition,
        rule: &Rule,
    ) -> Result<(), Diagnostic> {
        let introduces =
            rule.find(|setting| matches!(setting, Setting::New | Setting::Title(_)).then_some(())).is_some();
        let (block, is_new) = match self.catalog.find(name) {
            Some(block) => (block, false),
            None if introduces => (self.introduce(name, text.name)?, true),
            None => return Err(self.unknown_block(text.name, name)),
        };
        for &(key, values) in &text.pairs {
            let properties = &self.catalog.definitions[block].facts.properties;
            for value in values.split(b'|') {
                check_pair(name, properties, key, value).map_err(|error| error.in_source(self.reader.source))?;
            }
        }
        let captured = braces.and_then(|braces| braces.capture(short(name)));
        self.change(&Target { block, condition, captured, is_new }, rule)
    }

    pub(super) fn introduce(&mut self, name: &str, word: Word) -> Result<usize, Diagnostic> {
        let is_allowed = |character: char| character.is_alphanumeric() || "_:./-".contains(character);
        if name.is_empty() || !name.chars().all(is_allowed) || name.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(self.error(word, format_args!("`{name}` cannot be a block's name")));
        }
        if self.catalog.definitions.len() == MAX_BLOCKS {
            return Err(self.error(word, format_args!("there is room for {MAX_BLOCKS} blocks")));
        }
        let block =
            self.catalog.add(&if self.origin == Origin::Game { format!("minecraft:{name}") } else { name.into() });
        self.catalog.definitions[block].set(Trait::Texture { faces: Faces::ALL, rank: 0, name: short(name).into() });
        Ok(block)
    }

    fn unknown_block(&self, word: Word, name: &str) -> Diagnostic {
        let error = self.error(word, format_args!("unknown block `{name}`"));
        if name.parse::<i64>().is_ok() { error } else { error.suggest(short(name), self.catalog.typed_names()) }
    }

    pub(super) fn referenced(&self, word: Word, name: &str) -> Result<Alias, Diagnostic> {
        self.catalog.find_typed(&name.to_ascii_lowercase()).ok_or_else(|| self.unknown_block(word, name))
    }

    pub(super) fn change(&mut self, target: &Target, rule: &Rule) -> Result<(), Diagnostic> {
        if self.origin == Origin::Pack {
            if target.block == 0 {
                return Err(self.error(rule.head, "air cannot be redefined"));
            }
            if target.is_new && rule.same_as().is_none() {
                self.catalog.equip(target.block, rule);
            }
        }
        let name = self.catalog.definitions[target.block].name.clone();
        let matched = Match { name: short(&name), captured: target.captured.unwrap_or(short(&name)) };
        self.spend(rule.settings.len() * (1 + target.condition.size()), rule.head)?;
        for (key, setting) in &rule.settings {
            self.set(target, rule, matched, *key, setting)?;
        }
        let definition = &mut self.catalog.definitions[target.block];
        if self.origin == Origin::Pack || target.is_new || rule.is_defining() {
            definition.defined_at = Some(rule.place.clone());
        }
        if definition.traits.len() > MAX_TRAITS && definition.drop_overridden() > MAX_TRAITS {
            return Err(self.error(rule.head, format_args!("`{name}` has more than {MAX_TRAITS} settings by state")));
        }
        if definition.facts.properties.len() > MAX_PROPERTIES {
            return Err(self.error(rule.head, format_args!("`{name}` has more than {MAX_PROPERTIES} properties")));
        }
        if definition.facts.state_count() > MAX_STATES {
            return Err(self.error(rule.head, format_args!("`{name}` has more than {MAX_STATES} states")));
        }
        Ok(())
    }

    fn set(
        &mut self,
        target: &Target,
        rule: &Rule,
        matched: Match,
        key: Word,
        setting: &Setting,
    ) -> Result<(), Diagnostic> {
        let block = target.block;
        let source = self.reader.source;
        let fill = |word: Word| {
            let text = matched.fill(word.text);
            source.check_length(word, &text).map(|()| text)
        };
        let find = |layer: &Self, word: Word| layer.referenced(word, &fill(word)?);
        let first_of = |layer: &Self, choices: Word| {
            let exists = |word: &Word| layer.catalog.find(&fill(*word).ok()?.to_ascii_lowercase());
            choices
                .split(b'|')
                .iter()
                .find_map(exists)
                .map_or_else(|| find(layer, choices).map(|alias| alias.block), Ok)
        };
        let each = |layer: &mut Self, list: Word| -> Result<Vec<usize>, Diagnostic> {
            let words = list.words();
            layer.spend(words.len(), key)?;
            words.into_iter().map(|word| Ok(find(layer, word)?.block)).collect()
        };
        match setting {
            Setting::New => {}
            Setting::Title(_) | Setting::Block(_) if self.number(rule)?.is_some() => {}
            Setting::Title(title) => self.catalog.definitions[block].title = Some(title.text.into()),
            Setting::Block(_) => return Err(self.error(key, "only a numbered entry takes `block`")),
            Setting::Formerly(name) => {
                self.catalog.former_names.insert(fill(*name)?.to_ascii_lowercase().into(), block);
            }
            Setting::SameAs(other) => {
                let other = find(self, *other)?;
                if other.block != block {
                    let original = self.catalog.definitions[other.block].clone();
                    self.spend(original.traits.iter().map(|(condition, _)| 1 + condition.size()).sum(), key)?;
                    self.catalog.definitions[block].copy(&original, &other.values);
                }
            }
            Setting::MadeOf(choices) => {
                let original = first_of(self, *choices)?;
                let original = self.catalog.definitions[original].clone();
                self.catalog.definitions[block].cut_from(&original);
            }
            Setting::WallForm(other) => {
                self.catalog.definitions[block].facts.wall_form = Some(find(self, *other)?.block);
            }
            Setting::Becomes(other) => self.catalog.definitions[block].facts.becomes = Some(find(self, *other)?.block),
            Setting::Instrument(name) => {
                self.catalog.definitions[block].facts.instrument = Some(fill(*name)?.to_lowercase().into());
            }
            Setting::Form(form, choices) => {
                let other = first_of(self, *choices)?;
                self.catalog.definitions[block].facts.forms.insert(*form, other);
                self.catalog.definitions[other].facts.forms.extend(form.inverse().map(|inverse| (inverse, block)));
            }
            Setting::GrowsOn(list) => self.catalog.definitions[block].facts.grows_on = each(self, *list)?,
            Setting::Sprouts(list) => self.catalog.definitions[block].facts.sprouts = each(self, *list)?,
            Setting::Drops(drops) => {
                self.spend(setting.cost(), key)?;
                let drops = drops.renamed(|item| {
                    let item = matched.fill(item);
                    source.check_length(key, &item).map(|()| self.item_name(&item))
                })?;
                self.set_trait(target, &Trait::Drops(Arc::new(drops)));
            }
            Setting::Behaviour(behaviour) => self.set_behaviour(block, *behaviour),
            Setting::Texture { faces, rank, name } => {
                let name: Arc<str> = fill(*name)?.into();
                let faces = self.faces_to_paint(target, rule, *faces, *rank, &name);
                let texture = Trait::Texture { faces, rank: *rank, name };
                self.catalog.definitions[block].traits.push((target.condition.clone(), texture));
            }
            Setting::Trait(setting) => self.set_trait(target, setting),
            Setting::Property(property) => self.catalog.definitions[block].facts.declare(property.clone()),
            Setting::Fact(change) => change(&mut self.catalog.definitions[block].facts),
        }
        Ok(())
    }

    fn item_name(&self, item: &str) -> Arc<str> {
        let item = item.to_ascii_lowercase();
        match self.catalog.find(&item) {
            Some(block) => self.catalog.definitions[block].name.clone(),
            None if item.contains(':') => item.into(),
            None => format!("minecraft:{item}").into(),
        }
    }

    fn set_behaviour(&mut self, block: usize, behaviour: Behaviour) {
        let Catalog { definitions, behaviour_examples, .. } = &mut *self.catalog;
        if self.origin != Origin::Pack {
            behaviour_examples.entry(behaviour).or_insert(block);
        } else if let Some(example) = behaviour_examples.get(&behaviour)
            && !matches!(behaviour, Behaviour::None | Behaviour::Inert)
        {
            let example = definitions[*example].facts.clone();
            let facts = &mut definitions[block].facts;
            facts.adopt(&example.properties);
            facts.slots = facts.slots.max(example.slots);
            facts.becomes = facts.becomes.or(example.becomes);
        }
        definitions[block].facts.behaviour = behaviour;
    }

    fn set_trait(&mut self, target: &Target, setting: &Trait) {
        let Catalog { definitions, model_examples, .. } = &mut *self.catalog;
        if let Trait::Model(model) | Trait::Collider(model) = setting {
            if self.origin != Origin::Pack {
                model_examples.entry(*model).or_insert(target.block);
            } else if let Some(example) = model_examples.get(model).filter(|_| model.needs_properties()) {
                let properties = definitions[*example].facts.properties.clone();
                if definitions[target.block].default_traits().model != *model {
                    definitions[target.block].facts.adopt(&properties);
                }
            }
        }
        definitions[target.block].traits.push((target.condition.clone(), setting.clone()));
    }
}

fn condition(text: &StateText) -> Condition {
    let word = |word: Word| Arc::from(word.text.to_ascii_lowercase());
    Condition(
        text.pairs
            .iter()
            .map(|(key, values)| (word(*key), values.split(b'|').into_iter().map(word).collect()))
            .collect(),
    )
}
