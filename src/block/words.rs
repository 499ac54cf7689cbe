//! Says what a word names, for someone who typed it where another kind of thing belongs.

use super::{Registry, short};
use crate::text::Diagnostic;

impl Registry {
    /// What kind of thing `typed` is, and how to look for one, if it names anything.
    pub fn define(&self, typed: &str) -> Option<String> {
        let name = typed.to_lowercase();
        let word = short(&name);
        let item = self.items().find(&name);
        let placed = item.as_ref().and_then(|item| self.block_of(item)).map(|state| self[state].block.short_name());
        Some(match (item, placed) {
            (_, Some(block)) if block == word => format!("`{word}` is a block"),
            (Some(_), Some(block)) => format!("`{word}` is an item, and the block that it places is `{block}`"),
            _ if self.items().find(&format!("{name}_spawn_egg")).is_some() => {
                format!("`{word}` is an entity: `find --entity {word}` finds it")
            }
            (Some(_), None) => format!("`{word}` is an item: `find --item {word}` finds who has it"),
            _ if self.materials().iter().any(|material| *material.name == *word) => {
                format!("`{word}` is a material: `halfblock blocks` lists each block's")
            }
            _ => return None,
        })
    }

    /// Adds to `error` what `typed` really is or, if it is nothing, the candidate that it is a slip for.
    pub fn advise<S: AsRef<str>>(
        &self,
        error: Diagnostic,
        typed: &str,
        candidates: impl IntoIterator<Item = S>,
    ) -> Diagnostic {
        match self.define(typed) {
            Some(definition) => error.help(definition),
            None => error.suggest(short(&typed.to_lowercase()), candidates),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_of_another_kind_is_defined_and_gets_no_suggestion() {
        let registry = Registry::builtin();
        for (typed, help) in [
            ("villager", "is an entity"),
            ("minecraft:Elytra", "is an item"),
            ("redstone", "places is `redstone_wire`"),
            ("stoen", "did you mean `stone`?"),
        ] {
            let given = registry.parse(typed).unwrap_err().help.unwrap();
            assert!(given.contains(help), "{typed}: {given}");
        }
        assert!(registry.parse_item("villager").unwrap_err().summary().contains("is an entity"));
    }
}
