//! What the words of a block's name tell.

use heck::ToSnakeCase;
use itertools::Itertools;

use super::families::{Family, TABLE};
use crate::block::Registry;
use crate::block::definition::Definition;
use crate::model::{Model, Properties};
use crate::picture::Rgb;

/// No real name has half as many.
const MAX_WORDS: usize = 16;

/// A name's words in lower case, without its namespace and its digits. Old mods write `blockOre2` and `tile.log`.
pub struct Name(Vec<String>);

impl Name {
    pub fn new(block: &str) -> Self {
        let path: String = block.rsplit(':').next().unwrap_or(block).chars().take(256).collect();
        let snake = path.to_snake_case();
        let words = snake.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty());
        let words = words.take(MAX_WORDS).map(str::to_owned).collect_vec();
        Self(if words.is_empty() { vec![path] } else { words })
    }

    /// The family of the last word that has one. An `ore_washer` is no ore and a `torch_holder` no torch, so an earlier
    /// word gives only a family of cubes, except in old saves, whose names run in any order.
    pub fn family(
        &self,
        state: Properties,
        registry: &Registry,
        fits: impl Fn(&Family) -> bool,
    ) -> Option<&'static Family> {
        let is_old = state.get("meta").is_some();
        self.0.iter().rev().enumerate().find_map(|(from_end, word)| {
            let has = |wanted: &str| self.0.iter().any(|own| own == wanted);
            let named = TABLE.families.iter().filter(|family| family.has_word(word) && family.companions().all(has));
            let is_placed = |family: &Family| {
                from_end == 0 || is_old || family.is_cube(registry) || family.companions().count() > 0
            };
            named.into_iter().find(|family| is_placed(family) && fits(family))
        })
    }

    /// What is left to tell of its substance and colour.
    pub fn without(&self, family: &Family) -> Self {
        let last = self.0.iter().rposition(|word| family.has_word(word));
        let is_left =
            |(index, word): &(usize, &String)| Some(*index) != last && !family.companions().contains(word.as_str());
        Self(self.0.iter().enumerate().filter(is_left).map(|(_, word)| word.clone()).collect())
    }

    /// Runs of its words, the longest first.
    fn phrases(&self, longest: usize) -> impl Iterator<Item = String> {
        (1..=longest).rev().flat_map(|length| self.0.windows(length).map(|words| words.join("_")))
    }

    pub fn color(&self) -> Option<Rgb> {
        self.phrases(2).find_map(|phrase| TABLE.color_named(&phrase))
    }

    /// The cube of the game that all of it names, but for a word such as `vertical`.
    pub fn games_block<'a>(&self, registry: &'a Registry) -> Option<&'a Definition> {
        let substance = self.0.iter().filter(|word| *word != "vertical").join("_");
        let found = ["_planks", "s", "_block", ""].map(|ending| registry.catalog.find(&format!("{substance}{ending}")));
        let mut definitions = found.into_iter().flatten().map(|index| &registry.catalog.definitions[index]);
        definitions.find(|definition| definition.default_traits().model == Model::Cube)
    }

    pub fn hash(&self) -> u64 {
        xxhash_rust::xxh3::xxh3_64(self.0.join("_").as_bytes())
    }
}
