//! Blocks as commands take them: `name[key=value,...]{snbt}`.

use std::fmt;
use std::sync::Arc;

use itertools::Itertools;

use super::{Word, snbt};
use crate::block::{BlockError, BlockState, Pattern, Registry, StateId};
use crate::nbt::fits_nbt_string;
use crate::text::Diagnostic;
use crate::world::{BlockEntity, Compound};

/// A block to write.
#[derive(Clone)]
pub struct Block {
    pub state: StateId,
    pub data: Option<Arc<BlockEntity>>,
    /// The keys of the properties that were typed.
    pub named: Vec<String>,
}

/// What to look for: any of some blocks, compared in the properties and the data that were typed.
pub struct Wanted {
    pub patterns: Vec<Pattern>,
    pub data: Option<Compound>,
}

impl<'a> Word<'a> {
    pub fn block(self, registry: &Registry) -> Result<Block, Diagnostic> {
        let (name, data) = self.split_data()?;
        if !fits_nbt_string(name.text) {
            return Err(name.part(0..0).mistake("this block's state is over 65,535 bytes, the most that a file holds"));
        }
        let state = registry.parse(name.text).map_err(|error| name.not_a_block(error))?;
        let named = if name.text.contains('[') {
            name.pattern(registry)?.properties().map(|(key, _)| key.to_owned()).collect()
        } else {
            Vec::new()
        };
        Ok(Block { state, data: data.map(|tags| Arc::new(BlockEntity::from_nbt(tags, &registry[state]))), named })
    }

    pub fn pattern(self, registry: &Registry) -> Result<Pattern, Diagnostic> {
        registry.pattern(self.text).map_err(|error| self.not_a_block(error))
    }

    fn not_a_block(self, error: BlockError) -> Diagnostic {
        with_pack_hint(error).at(self.line, self.start)
    }

    /// Blocks with `|` between them.
    pub fn wanted(self, registry: &Registry) -> Result<Wanted, Diagnostic> {
        let (names, data) = self.split_data()?;
        let mut start = 0;
        let pattern = |name: &str| {
            let word = names.part(start..start + name.len());
            start += name.len() + 1;
            word.pattern(registry)
        };
        Ok(Wanted { patterns: names.text.split('|').map(pattern).try_collect()?, data })
    }

    fn split_data(self) -> Result<(Word<'a>, Option<Compound>), Diagnostic> {
        let Some(brace) = self.text.find('{') else { return Ok((self, None)) };
        let data = snbt::parse(self.part(brace..self.text.len()))?;
        Ok((self.part(0..brace), Some(data)))
    }
}

/// The likeliest reason for an unknown block, after a slip, is that its pack was left out.
pub fn with_pack_hint(mut error: BlockError) -> BlockError {
    if error.is_unknown_block {
        let hint = "a pack's block needs `--pack PATH`";
        error.help = Some(error.help.map_or_else(|| hint.to_owned(), |help| format!("{help} ({hint})")));
    }
    error
}

impl Wanted {
    pub fn matches(&self, state: &BlockState, data: Option<&Arc<BlockEntity>>) -> bool {
        self.patterns.iter().any(|pattern| pattern.matches(state))
            && self.data.as_ref().is_none_or(|wanted| {
                snbt::has_fields(&BlockEntity::of(data.map(|data| &**data), state).to_full_nbt(), wanted)
            })
    }
}

impl fmt::Display for Wanted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.patterns.iter().join(" or "), self.data.as_ref().map(snbt::write).unwrap_or_default())
    }
}
