//! Tells the changes that a world makes by itself from those that somebody made, by `data/natural_changes.txt`.

use std::sync::LazyLock;

use itertools::Itertools;
use serde::Serialize;
use wildmatch::WildMatch;

use crate::block::{BlockState, Registry, StateCache, StateId};
use crate::geom::{BlockPos, ChunkPos};
use crate::world::Chunk;

static RULES: LazyLock<Vec<Rule>> = LazyLock::new(|| {
    let lines = include_str!("../../../data/natural_changes.txt").lines();
    lines.filter(|line| !line.is_empty() && !line.starts_with('#')).map(Rule::parse).collect()
});

/// Why something changed without anybody's doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Natural {
    Growth,
    Decay,
    Weather,
    Flow,
    Wandering,
    Generation,
}

impl Natural {
    /// `growth (12 blocks)`.
    pub fn counted(self, count: u64) -> String {
        let blocks = if count == 1 { " block" } else { " blocks" };
        let (name, unit) = match self {
            Self::Growth => ("growth", blocks),
            Self::Decay => ("decay", blocks),
            Self::Weather => ("snow, ice and daylight", blocks),
            Self::Flow => ("flowing liquids", blocks),
            Self::Wandering => ("wandering mobs and drops", ""),
            Self::Generation => ("newly generated chunks", ""),
        };
        format!("{name} ({count}{unit})")
    }
}

struct Rule {
    cause: Natural,
    from: Blocks,
    /// `None` is the same block.
    to: Option<Blocks>,
    condition: Condition,
}

enum Condition {
    Always,
    Only(Vec<&'static str>),
    On(Blocks),
    Under(Blocks),
    Beside(Blocks),
}

/// Alternatives, each a name and perhaps a property with a value that it must have or must not have.
struct Blocks(Vec<(WildMatch, Option<PropertyTest>)>);

struct PropertyTest {
    key: &'static str,
    value: &'static str,
    is_equal: bool,
}

impl Blocks {
    fn parse(text: &'static str) -> Self {
        let alternative = |text: &'static str| {
            let (name, brackets) = text.split_once('[').unwrap_or((text, ""));
            let property = brackets.trim_end_matches(']').split_once('=').map(|(key, value)| PropertyTest {
                key: key.trim_end_matches('!'),
                value,
                is_equal: !key.ends_with('!'),
            });
            (WildMatch::new(name), property)
        };
        Self(text.split('|').map(alternative).collect())
    }

    fn matches(&self, state: &BlockState) -> bool {
        let name = if state.is_air() { "air" } else { state.block.short_name() };
        let passes = |test: &PropertyTest| (state.get(test.key) == Some(test.value)) == test.is_equal;
        self.0.iter().any(|(names, test)| names.matches(name) && test.as_ref().is_none_or(passes))
    }
}

impl Rule {
    fn parse(line: &'static str) -> Self {
        let words = line.split_whitespace().collect_vec();
        let condition = match words.get(3).and_then(|word| word.split_once(':')) {
            None => Condition::Always,
            Some(("only", keys)) => Condition::Only(keys.split(',').collect()),
            Some(("on", blocks)) => Condition::On(Blocks::parse(blocks)),
            Some(("under", blocks)) => Condition::Under(Blocks::parse(blocks)),
            Some(("beside", blocks)) => Condition::Beside(Blocks::parse(blocks)),
            Some((other, _)) => panic!("the built-in table has the condition `{other}`"),
        };
        let to = (words[2] != "=").then(|| Blocks::parse(words[2]));
        Self {
            cause: words[0].parse().expect("the built-in table is sound"),
            from: Blocks::parse(words[1]),
            to,
            condition,
        }
    }
}

/// For each state, a bit for each rule that it can be the start of, and the end of.
#[derive(Default)]
pub struct NaturalChanges(StateCache<[u64; 2]>);

impl NaturalChanges {
    /// Why the cell at `pos` of `chunk` came to hold what it does in place of `from`, if nobody did that.
    pub fn cause(&self, from: StateId, pos: BlockPos, chunk: &Chunk, registry: &Registry) -> Option<Natural> {
        let (from, to) = (&registry[from], &registry[chunk.block(pos)]);
        let at = |pos| &registry[chunk.block(pos)];
        let holds = |rule: &&Rule| {
            (rule.to.is_some() || from.name() == to.name())
                && match &rule.condition {
                    Condition::Always => true,
                    Condition::Only(keys) => differing(from, to).all(|key| keys.contains(&key)),
                    Condition::On(blocks) => blocks.matches(at(pos - BlockPos::Y)),
                    Condition::Under(blocks) => {
                        let mut above = (pos.y..=chunk.height_range().end).map(|y| at(pos.with_y(y)));
                        above.find(|state| state.name() != to.name()).is_some_and(|state| blocks.matches(state))
                    }
                    Condition::Beside(blocks) => [BlockPos::X, BlockPos::Z, -BlockPos::X, -BlockPos::Z]
                        .into_iter()
                        .any(|step| ChunkPos::of(pos + step) != ChunkPos::of(pos) || blocks.matches(at(pos + step))),
                }
        };
        let bits = self.bits(from)[0] & self.bits(to)[1];
        let lowest_first = std::iter::successors(Some(bits), |bits| Some(bits & bits.wrapping_sub(1)));
        let mut rules = lowest_first.take_while(|bits| *bits != 0).map(|bits| &RULES[bits.trailing_zeros() as usize]);
        rules.find(holds).map(|rule| rule.cause)
    }

    fn bits(&self, state: &BlockState) -> &[u64; 2] {
        self.0.get(state.id, || {
            let bits = |blocks: fn(&Rule) -> &Blocks| {
                RULES.iter().rev().fold(0, |bits, rule| bits << 1 | u64::from(blocks(rule).matches(state)))
            };
            [bits(|rule| &rule.from), bits(|rule| rule.to.as_ref().unwrap_or(&rule.from))]
        })
    }
}

/// The properties of `to` that `from` has another value of.
pub fn differing<'a>(from: &'a BlockState, to: &'a BlockState) -> impl Iterator<Item = &'a str> {
    to.properties().filter(|(key, value)| from.get(key) != Some(value)).map(|(key, _)| key)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_a_griefer_does_is_never_natural() {
        assert!(RULES.len() <= 64);
        let (registry, pos) = (Registry::builtin(), BlockPos::new(8, 8, 8));
        for (from, to, below, above, expected) in [
            ("wheat[age=1]", "wheat[age=7]", "farmland", "air", Some(Natural::Growth)),
            ("wheat[age=7]", "air", "farmland", "air", None),
            ("air", "sugar_cane", "sugar_cane", "air", Some(Natural::Growth)),
            ("air", "sugar_cane", "sand", "air", None),
            ("air", "oak_log", "oak_log", "oak_leaves", Some(Natural::Growth)),
            ("air", "oak_log", "oak_log", "air", None),
            ("oak_leaves", "air", "air", "air", Some(Natural::Decay)),
            ("oak_leaves[persistent=true]", "air", "air", "air", None),
            ("copper_block", "exposed_copper", "air", "air", Some(Natural::Decay)),
            ("air", "lava[level=2]", "stone", "air", Some(Natural::Flow)),
            ("air", "lava", "stone", "air", None),
            ("air", "water", "stone", "air", None),
            ("air", "fire", "stone", "air", None),
            ("redstone_wire", "water[level=1]", "stone", "air", None),
            ("repeater[delay=1]", "repeater[delay=2]", "stone", "air", None),
        ] {
            let (mut chunk, state) = (Chunk::new(0..1), |text| registry.parse(text).unwrap());
            for (y, block) in [(7, below), (8, to), (9, above)] {
                chunk.set_block(pos.with_y(y), state(block));
            }
            assert_eq!(NaturalChanges::default().cause(state(from), pos, &chunk, &registry), expected, "{from} {to}");
        }
    }
}
