//! What a broken block leaves: the value of the `drops` key.
//!
//! `itself if shears else oak_sapling 5% + stick 1..2 2%` is two pools. Each pool gives its first choice that applies.

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use itertools::Itertools;

use super::Tool;
use super::setting::Reader;
use super::syntax::Word;
use crate::text::Diagnostic;

/// More than any block of the game has, and few enough that breaking a block stays cheap.
const MOST_CHOICES: usize = 32;

/// Pools that are rolled one by one. An empty table drops nothing.
#[derive(Clone, Debug, PartialEq)]
pub struct Drops(pub Vec<Vec<Choice>>);

/// One item that a pool may give.
#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    /// Written as [`Block::name`](super::Block::name) is: `minecraft:coal`. `None` is the block itself.
    pub item: Option<Arc<str>>,
    pub count: RangeInclusive<u8>,
    /// From 0 to 1.
    pub chance: f64,
    /// Whether each item is rolled for by itself, and not all of them at once.
    pub is_each: bool,
    pub needs: Option<Breaker>,
}

/// What must have broken the block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Breaker {
    /// With anything in hand.
    Player,
    Tool(Tool),
}

impl Default for Drops {
    fn default() -> Self {
        Self(vec![vec![Choice::one(None)]])
    }
}

impl Choice {
    fn one(item: Option<Arc<str>>) -> Self {
        Self { item, count: 1..=1, chance: 1.0, is_each: false, needs: None }
    }
}

impl Drops {
    /// The first item that a player is sure to get with any tool.
    pub fn certain(&self) -> Option<&Choice> {
        let is_certain = |choice: &&Choice| choice.chance >= 1.0 && !matches!(choice.needs, Some(Breaker::Tool(_)));
        self.0.iter().flatten().find(is_certain)
    }

    /// The same table with each item's name passed through `resolve`.
    pub(super) fn renamed<E>(&self, resolve: impl Fn(&str) -> Result<Arc<str>, E>) -> Result<Self, E> {
        let mut table = self.clone();
        for item in table.0.iter_mut().flatten().filter_map(|choice| choice.item.as_mut()) {
            *item = resolve(item)?;
        }
        Ok(table)
    }

    pub(super) fn read(reader: &Reader, value: Word) -> Result<Self, Diagnostic> {
        if value.text.eq_ignore_ascii_case("nothing") {
            return Ok(Self(Vec::new()));
        }
        let words = value.words();
        let is = |keyword: &'static str| move |word: &Word| word.text.eq_ignore_ascii_case(keyword);
        let pool = |words: &[Word]| words.split(is("else")).map(|words| choice(reader, value, words)).try_collect();
        let pools: Vec<Vec<Choice>> = words.split(is("+")).map(pool).try_collect()?;
        if pools.iter().flatten().count() > MOST_CHOICES {
            return Err(reader.source.error(value, format_args!("a block can list at most {MOST_CHOICES} drops")));
        }
        Ok(Self(pools))
    }
}

/// `ITEM [N|MIN..MAX] [[each] P%] [if TOOL|mined]`.
fn choice(reader: &Reader, whole: Word, words: &[Word]) -> Result<Choice, Diagnostic> {
    let mut words = words.iter().copied();
    let item = words.next().ok_or_else(|| reader.source.error(whole, "`+` and `else` need an item on each side"))?;
    let mut choice = Choice::one((!item.text.eq_ignore_ascii_case("itself")).then(|| item.text.into()));
    while let Some(word) = words.next() {
        if word.text.eq_ignore_ascii_case("each") {
            choice.is_each = true;
        } else if word.text.eq_ignore_ascii_case("if") {
            let what = words.next().ok_or_else(|| reader.source.error(word, "`if` needs a tool, or `mined`"))?;
            let is_any = what.text.eq_ignore_ascii_case("mined");
            choice.needs = Some(if is_any { Breaker::Player } else { Breaker::Tool(reader.word("tool", what)?) });
        } else if let Some(percent) = word.text.strip_suffix('%') {
            choice.chance = reader.number(word.slice(0..percent.len()), 0.0..=100.0)? / 100.0;
        } else if let Some(at) = word.text.find("..") {
            let least = reader.number(word.slice(0..at), 0..=64)?;
            choice.count = least..=reader.number(word.slice(at + 2..word.text.len()), least..=64)?;
        } else {
            let count = reader.number(word, 1..=64)?;
            choice.count = count..=count;
        }
    }
    Ok(choice)
}

/// As the `drops` key takes it.
impl fmt::Display for Drops {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.0.is_empty() {
            return f.write_str("nothing");
        }
        write!(f, "{}", self.0.iter().map(|pool| pool.iter().join(" else ")).format(" + "))
    }
}

impl fmt::Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.item.as_deref().map_or("itself", super::short))?;
        match (*self.count.start(), *self.count.end()) {
            (1, 1) => {}
            (least, most) if least == most => write!(f, " {least}")?,
            (least, most) => write!(f, " {least}..{most}")?,
        }
        if self.chance < 1.0 {
            write!(f, " {}{}%", if self.is_each { "each " } else { "" }, (self.chance * 1e6).round() / 1e4)?;
        }
        match self.needs {
            Some(Breaker::Player) => f.write_str(" if mined"),
            Some(Breaker::Tool(tool)) => write!(f, " if {tool}"),
            None => Ok(()),
        }
    }
}
