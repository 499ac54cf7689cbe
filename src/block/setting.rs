//! The keys of `blocks.mccpp`, and what each one's value may be.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::sync::Arc;

use itertools::Itertools;
use strum::VariantNames;

use super::definition::{Facts, Trait};
use super::syntax::{Source, Word};
use super::{Behaviour, Drops, Form, Property, Question, Tag};
use crate::geom::Direction::{self, Down, East, North, South, Up, West};
use crate::material::{Materials, parse_rgb};
use crate::model::Faces;
use crate::model::json::ResourceLocation;
use crate::text::Diagnostic;

/// Each texture keyword with its rank and its faces.
const TEXTURE_KEYWORDS: [(&str, u8, &[Direction]); 11] = [
    ("all", 0, &Direction::ALL),
    ("sides", 1, &Direction::HORIZONTAL),
    ("x", 2, &[East, West]),
    ("y", 2, &[Up, Down]),
    ("z", 2, &[South, North]),
    ("right", 3, &[East]),
    ("left", 3, &[West]),
    ("top", 3, &[Up]),
    ("bottom", 3, &[Down]),
    ("front", 3, &[South]),
    ("back", 3, &[North]),
];

pub const KEYS: &str = "name new block formerly sameas madeof model collider material behaviour tags support light opacity tint \
    color push_reaction conducts hardness resistance tool tier drops flame burn slipperiness speed slots instrument \
    wall_form becomes grows_on sprouts placed_facing";

type Change = Box<dyn Fn(&mut Facts)>;

/// One `key value` of an entry. Words that name blocks are looked up when the entry is applied.
pub enum Setting<'a> {
    Title(Word<'a>),
    New,
    Block(Word<'a>),
    Formerly(Word<'a>),
    SameAs(Word<'a>),
    MadeOf(Word<'a>),
    WallForm(Word<'a>),
    Becomes(Word<'a>),
    Instrument(Word<'a>),
    Form(Form, Word<'a>),
    GrowsOn(Word<'a>),
    Sprouts(Word<'a>),
    Drops(Drops),
    Behaviour(Behaviour),
    Texture { faces: Faces, rank: u8, name: Word<'a> },
    Trait(Trait),
    Property(Property),
    Fact(Change),
}

impl Setting<'_> {
    /// Settings are applied in this order, whatever their order in the entry.
    pub fn precedence(&self) -> u8 {
        match self {
            Self::SameAs(_) => 0,
            Self::MadeOf(_) => 1,
            Self::Behaviour(_) => 2,
            Self::Texture { rank, .. } => 4 + rank,
            _ => 3,
        }
    }

    /// The steps that reading it counts as.
    pub fn cost(&self) -> usize {
        match self {
            Self::Property(property) => property.values.len(),
            Self::Drops(drops) => drops.0.iter().flatten().count(),
            _ => 1,
        }
    }

    pub fn varies_by_state(&self) -> bool {
        matches!(self, Self::Texture { .. } | Self::Trait(_) | Self::Drops(_))
    }
}

pub struct Reader<'a> {
    pub source: &'a Source<'a>,
    pub materials: &'a Materials,
    /// Where a material that is unknown may be.
    pub material_advice: &'a str,
}

impl Reader<'_> {
    pub fn setting<'w>(&self, key: Word<'w>, value: Word<'w>) -> Result<Setting<'w>, Diagnostic> {
        let name = key.text.to_ascii_lowercase();
        if name == "new" && value.text.is_empty() {
            return Ok(Setting::New);
        }
        let value = self.single(key, &name, value)?;
        if let Some(property) = name.strip_prefix("state.") {
            return self.property(key, property, value).map(Setting::Property);
        }
        if let Some(&(_, rank, faces)) =
            TEXTURE_KEYWORDS.iter().find(|(word, ..)| name.strip_prefix("texture.") == Some(word))
        {
            return Ok(Setting::Texture { faces: faces.iter().copied().collect(), rank, name: value });
        }
        if let Some(form) = name.strip_prefix("form.").and_then(|form| form.parse().ok()) {
            return Ok(Setting::Form(form, value));
        }
        if let Some(question) = name.strip_prefix("java.").and_then(|question| question.parse::<Question>().ok()) {
            let answer = value.text.to_ascii_lowercase().parse();
            let answer = answer.map_err(|_| self.source.error(value, "expected `true` or `false`"))?;
            return Ok(fact(move |facts| facts.java[question as usize] = Some(answer)));
        }
        Ok(match name.as_str() {
            "name" => Setting::Title(value),
            "block" => Setting::Block(value),
            "formerly" => Setting::Formerly(value),
            "sameas" => Setting::SameAs(value),
            "madeof" => Setting::MadeOf(value),
            "wall_form" => Setting::WallForm(value),
            "becomes" => Setting::Becomes(value),
            "instrument" => Setting::Instrument(value),
            "behaviour" | "behavior" => Setting::Behaviour(self.behaviour(value)?),
            "grows_on" => Setting::GrowsOn(value),
            "sprouts" => Setting::Sprouts(value),
            "drops" => Setting::Drops(Drops::read(self, value)?),
            _ => match self.of_state(&name, value)? {
                Some(setting) => Setting::Trait(setting),
                None => self.of_block(&name, value)?.ok_or_else(|| self.unknown_key(key))?,
            },
        })
    }

    /// The value without its quotes, unless it is missing or runs into the next key.
    fn single<'w>(&self, key: Word, name: &str, value: Word<'w>) -> Result<Word<'w>, Diagnostic> {
        let is_known = || name.starts_with("state.") || keys().any(|known| known == name);
        if value.unquoted().text.is_empty() {
            let missing = || self.source.error(key, format_args!("`{}` needs a value", key.text));
            return Err(if is_known() { missing() } else { self.unknown_key(key) });
        }
        let takes_words =
            matches!(name, "tags" | "drops" | "grows_on" | "sprouts") || name == "name" && !value.text.contains('"');
        match value.words().get(1).copied() {
            Some(extra) if !takes_words && is_known() => Err(self
                .source
                .error(extra, format_args!("`{}` takes one value", key.text))
                .help("is a comma missing before this?")),
            _ => Ok(value.unquoted()),
        }
    }

    fn unknown_key(&self, key: Word) -> Diagnostic {
        self.source.error(key, format_args!("unknown key `{}`", key.text)).suggest(key.text, keys())
    }

    fn of_state(&self, key: &str, value: Word) -> Result<Option<Trait>, Diagnostic> {
        let unknown = |what| self.source.error(value, format_args!("unknown {what} `{}`", value.text));
        Ok(Some(match key {
            "model" if value.text.contains([':', '/']) => Trait::JsonModel(ResourceLocation::new(value.text)),
            "collider" => Trait::Collider(self.word("model", value)?),
            "model" => {
                let has_prefix = value.text.get(..7).is_some_and(|prefix| prefix.eq_ignore_ascii_case("models."));
                Trait::Model(self.word("model", value.slice(if has_prefix { 7 } else { 0 }..value.text.len()))?)
            }
            "material" => {
                let names = self.materials.iter().map(|material| &material.name);
                let error = || unknown("material").help(self.material_advice).suggest(value.text, names);
                Trait::Material(self.materials.get(value.text).ok_or_else(error)?.clone())
            }
            "color" | "colour" => {
                let names = self.materials.colors().map(|color| &color.name);
                let error = || unknown("map colour").help("new colours go in colors.toml").suggest(value.text, names);
                Trait::Color(self.materials.color(value.text).ok_or_else(error)?.clone())
            }
            "tint" => match parse_rgb(value.text) {
                Some(dye) => Trait::Dye(dye),
                None => Trait::Tint(self.word("tint", value)?),
            },
            "light" => Trait::Light(self.number(value, 0..=15)?),
            "opacity" => Trait::Opacity(self.number(value, 0..=15)?),
            "push_reaction" => Trait::Push(self.word("push reaction", value)?),
            "conducts" => {
                let conducts = value.text.to_ascii_lowercase().parse();
                Trait::Conducts(conducts.map_err(|_| self.source.error(value, "expected true or false"))?)
            }
            _ => return Ok(None),
        }))
    }

    fn of_block(&self, key: &str, value: Word) -> Result<Option<Setting<'static>>, Diagnostic> {
        Ok(Some(match key {
            "support" => set(self.word("support", value)?, |facts| &mut facts.support),
            "placed_facing" => set(Some(self.word("way of facing", value)?), |facts| &mut facts.placed_facing),
            "hardness" => set(Some(self.number(value, -1.0..=1e7)?), |facts| &mut facts.hardness),
            "resistance" => set(Some(self.number(value, 0.0..=1e7)?), |facts| &mut facts.resistance),
            "tool" if value.text.eq_ignore_ascii_case("none") => set(None, |facts| &mut facts.tool),
            "tool" => set(Some(self.word("tool", value)?), |facts| &mut facts.tool),
            "tier" => set(self.word("tier", value)?, |facts| &mut facts.tier),
            "flame" => set(self.number(value, 0..=255)?, |facts| &mut facts.flame_odds),
            "burn" => set(self.number(value, 0..=255)?, |facts| &mut facts.burn_odds),
            "slipperiness" => set(Some(self.number(value, 0.1..=1.0)?), |facts| &mut facts.slipperiness),
            "speed" => set(Some(self.number(value, 0.0..=1.0)?), |facts| &mut facts.speed),
            "slots" => set(self.number(value, 0..=54)?, |facts| &mut facts.slots),
            "tags" => {
                let tags: Vec<(Tag, bool)> = value.words().into_iter().map(|tag| self.tag(tag)).try_collect()?;
                fact(move |facts| tags.iter().for_each(|&(tag, present)| facts.tags.set(tag, present)))
            }
            _ => return Ok(None),
        }))
    }

    /// `climbable` adds the tag and `-climbable` takes it away.
    fn tag(&self, word: Word) -> Result<(Tag, bool), Diagnostic> {
        let is_removed = word.text.starts_with('-');
        Ok((self.word("tag", word.slice(usize::from(is_removed)..word.text.len()))?, !is_removed))
    }

    /// The default comes first: `false|true`, `y|x|z`, `0..15`, `7|1..7`.
    fn property(&self, key: Word, name: &str, value: Word) -> Result<Property, Diagnostic> {
        let is_word = |text: &str| !text.is_empty() && text.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_');
        let not_a_word = |word| self.source.error(word, "expected letters, digits and `_`");
        let mut values: Vec<Arc<str>> = Vec::new();
        for choice in value.split(b'|') {
            if values.len() > 256 {
                return Err(self.source.error(choice, "a property has too many values"));
            } else if let Some(at) = choice.text.find("..") {
                let first: u8 = self.number(choice.slice(0..at), 0..=255)?;
                let last = self.number(choice.slice(at + 2..choice.text.len()), first..=255)?;
                values.extend((first..=last).map(|number| number.to_string().into()));
            } else if is_word(choice.text) {
                values.push(choice.text.to_ascii_lowercase().into());
            } else {
                return Err(not_a_word(choice));
            }
        }
        let default = values.first().ok_or_else(|| not_a_word(value))?.clone();
        values = values.into_iter().unique().collect();
        values.sort_by_cached_key(|value| value.parse::<u8>().ok());
        let default = values.iter().position(|value| *value == default).unwrap_or_default();
        if is_word(name) {
            Ok(Property { name: name.into(), values: values.into(), default })
        } else {
            Err(not_a_word(key))
        }
    }

    pub fn word<T: FromStr + VariantNames>(&self, what: &str, value: Word) -> Result<T, Diagnostic> {
        value.text.parse().map_err(|_| self.unknown_word(what, value, T::VARIANTS))
    }

    fn behaviour(&self, value: Word) -> Result<Behaviour, Diagnostic> {
        let all = || Behaviour::all().iter().copied();
        let found = all().find(|behaviour| behaviour.name().eq_ignore_ascii_case(value.text));
        found.ok_or_else(|| self.unknown_word("behaviour", value, &all().map(Behaviour::name).collect_vec()))
    }

    fn unknown_word(&self, what: &str, value: Word, choices: &[&str]) -> Diagnostic {
        let error = self.source.error(value, format_args!("unknown {what} `{}`", value.text));
        error.help(format_args!("choose from {}", choices.join(", "))).suggest(value.text, choices)
    }

    pub fn number<T>(&self, value: Word, range: RangeInclusive<T>) -> Result<T, Diagnostic>
    where
        T: FromStr + PartialOrd + Display,
    {
        value.text.parse().ok().filter(|number| range.contains(number)).ok_or_else(|| {
            let kind = if "0.5".parse::<T>().is_ok() { "number" } else { "whole number" };
            let (first, last) = (range.start(), range.end());
            self.source.error(value, format_args!("expected a {kind} from {first} to {last}, not `{}`", value.text))
        })
    }
}

fn keys() -> impl Iterator<Item = String> {
    let textures = TEXTURE_KEYWORDS.iter().map(|(word, ..)| format!("texture.{word}"));
    let forms = Form::VARIANTS.iter().map(|form| format!("form.{form}"));
    let questions = Question::VARIANTS.iter().map(|question| format!("java.{question}"));
    KEYS.split(' ').map(String::from).chain(textures).chain(forms).chain(questions)
}

fn fact(change: impl Fn(&mut Facts) + 'static) -> Setting<'static> {
    Setting::Fact(Box::new(change))
}

fn set<T: Clone + 'static>(value: T, field: fn(&mut Facts) -> &mut T) -> Setting<'static> {
    fact(move |facts| field(facts).clone_from(&value))
}
