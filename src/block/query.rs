//! Blocks as users type them: `oak_log[axis=x]`, `17` or `lit_furnace`.

use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;

use super::state::Values;
use super::syntax::{Source, StateText, Word};
use super::{BlockState, Property, Registry, StateId, short};
use crate::text::{self, Diagnostic};

/// A mistake in a typed block.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}{}", help.as_ref().map(|help| format!("; {help}")).unwrap_or_default())]
pub struct BlockError {
    pub message: String,
    /// The wrong bytes of the text that was parsed.
    pub span: Range<usize>,
    pub help: Option<String>,
    /// Whether the name itself is unknown, as opposed to a property or the syntax.
    pub is_unknown_block: bool,
}

impl BlockError {
    fn new(word: Word, message: &str) -> Self {
        Self { message: text::printable(message).into(), span: word.span(), help: None, is_unknown_block: false }
    }

    fn choose_from<'a>(self, word: Word, choices: impl Iterator<Item = &'a str> + Clone) -> Self {
        let help = match text::nearest(word.text, choices.clone()).filter(|_| word.text.parse::<i64>().is_err()) {
            Some(nearest) => format!("did you mean `{nearest}`?"),
            None => format!("choose from {}", { choices }.join(", ")),
        };
        Self { help: Some(help), ..self }
    }

    /// Points into `line`, in which the parsed text starts at the byte `offset`.
    pub fn at(&self, line: &str, offset: usize) -> Diagnostic {
        self.advise(Diagnostic::new(&self.message).at(line, offset + self.span.start..offset + self.span.end))
    }

    pub(super) fn in_source(&self, source: &Source) -> Diagnostic {
        self.advise(source.error_at(self.span.clone(), &self.message))
    }

    fn advise(&self, error: Diagnostic) -> Diagnostic {
        self.help.iter().fold(error, Diagnostic::help)
    }
}

/// A block, and values for some of its properties.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pattern {
    name: Arc<str>,
    values: Values,
}

impl Pattern {
    pub fn matches(&self, state: &BlockState) -> bool {
        self.name == state.block.name && self.values.iter().all(|(key, value)| state.get(key) == Some(value))
    }

    /// `minecraft:oak_log`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The keys and values that are compared.
    pub fn properties(&self) -> impl Iterator<Item = (&str, &str)> {
        self.values.iter().map(|(key, value)| (&**key, &**value))
    }
}

impl std::fmt::Display for Pattern {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        super::state::write_state(f, &self.name, &self.values)
    }
}

impl Registry {
    /// The state that a user names. Properties left out take their defaults.
    pub fn parse(&self, text: &str) -> Result<StateId, BlockError> {
        let pattern = self.read(text, false)?;
        Ok(self.intern_owned(&pattern.name, &pattern.values))
    }

    /// Like [`Self::parse`], but properties left out match anything, and a mod's block needs no definition.
    pub fn pattern(&self, text: &str) -> Result<Pattern, BlockError> {
        self.read(text, true)
    }

    fn read(&self, text: &str, is_pattern: bool) -> Result<Pattern, BlockError> {
        let parsed = StateText::parse(Word::new(text)).map_err(|(word, message)| BlockError::new(word, message))?;
        let typed = parsed.name.text.to_lowercase();
        let (name, mut values) = if let Some(alias) = self.catalog.find_typed(&typed) {
            let definition = &self.catalog.definitions[alias.block];
            let check = |&(key, value)| check_pair(&definition.name, &definition.facts.properties, key, value);
            let mut values: Values = parsed.pairs.iter().map(check).try_collect()?;
            if let Some(at) = (1..values.len()).find(|&at| values[..at].iter().any(|(key, _)| *key == values[at].0)) {
                return Err(BlockError::new(parsed.pairs[at].0, &format!("`{}` is given twice", values[at].0)));
            }
            values.extend(if is_pattern { self.catalog.distinction(&alias) } else { alias.values });
            (definition.name.clone(), values)
        } else if !is_pattern && self.is_mod_block(&typed) {
            (typed.as_str().into(), self.mod_values(&typed, &parsed)?)
        } else if let Some(name) = self
            .met_unknown(parsed.name.text)
            .or_else(|| (is_pattern && short(&typed).contains(':')).then(|| parsed.name.text.into()))
        {
            (name, parsed.pairs.iter().map(|(key, value)| (key.text.into(), value.text.into())).collect())
        } else {
            return Err(self.unknown_name(parsed.name, &typed));
        };
        values.sort_by(|a, b| a.0.cmp(&b.0));
        values.dedup_by(|a, b| a.0 == b.0);
        Ok(Pattern { name, values })
    }

    /// The typed values of a mod's block, and its defaults. A mod has properties that its looks do not mention.
    fn mod_values(&self, block: &str, parsed: &StateText) -> Result<Values, BlockError> {
        let properties = self.mod_properties(block);
        let is_listed = |key: Word| properties.iter().any(|property| property.name.eq_ignore_ascii_case(key.text));
        let pair = |&(key, value): &(Word, Word)| match check_pair(block, &properties, key, value) {
            Err(_) if !is_listed(key) || !self.lists_every_value(block) => {
                Ok((key.text.to_lowercase().into(), value.text.to_lowercase().into()))
            }
            checked => checked,
        };
        let defaults = properties.iter().map(|it| Ok((it.name.clone(), it.values[it.default].clone())));
        parsed.pairs.iter().map(pair).chain(defaults).collect()
    }

    fn unknown_name(&self, word: Word, typed: &str) -> BlockError {
        if typed.is_empty() {
            return BlockError::new(word, "expected a block");
        }
        let help = if typed.parse::<i64>().is_ok() {
            Some("`halfblock blocks` lists the numbers".into())
        } else {
            let nearest = || text::nearest(short(typed), self.names()).map(|name| format!("did you mean `{name}`?"));
            self.define(typed).or_else(nearest)
        };
        BlockError { help, is_unknown_block: true, ..BlockError::new(word, &format!("unknown block `{}`", word.text)) }
    }
}

/// The key and value as the block spells them, if it has them.
pub(super) fn check_pair(
    block: &str,
    properties: &[Property],
    key: Word,
    value: Word,
) -> Result<(Arc<str>, Arc<str>), BlockError> {
    let Some(property) = properties.iter().find(|property| property.name.eq_ignore_ascii_case(key.text)) else {
        let error = BlockError::new(key, &format!("`{}` has no property `{}`", short(block), key.text));
        let names = properties.iter().map(|property| &*property.name);
        return Err(if properties.is_empty() { error } else { error.choose_from(key, names) });
    };
    let Some(found) = property.values.iter().find(|known| known.eq_ignore_ascii_case(value.text)) else {
        let error = BlockError::new(value, &format!("`{}` cannot be `{}`", property.name, value.text));
        return Err(error.choose_from(value, property.values.iter().map(|value| &**value)));
    };
    Ok((property.name.clone(), found.clone()))
}
