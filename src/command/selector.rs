//! The game's way of picking entities: `@e[type=item,distance=..5]`.

use std::ops::RangeInclusive;

use fastnbt::Value as Tag;
use glam::DVec3;

use super::argument::{Placeholder, Value};
use super::call::Call;
use super::handlers::entities::kind_named;
use super::syntax::Word;
use crate::entity::Entity;
use crate::geom::Aabb;
use crate::text::Diagnostic;

const OPTIONS: [&str; 12] = ["type", "name", "tag", "x", "y", "z", "dx", "dy", "dz", "distance", "limit", "sort"];
const FURTHEST: f64 = 6e7;

/// `TARGETS`. The default picks every entity.
#[derive(Default)]
pub struct Selector {
    /// Each with whether an entity must pass it, or must fail it.
    tests: Vec<(Test, bool)>,
    origin: DVec3,
    /// The size of a box from the origin, if any of its sides is given.
    extent: Option<DVec3>,
    distance: Option<RangeInclusive<f64>>,
    order: Order,
    limit: Option<usize>,
}

enum Test {
    Kind(String),
    Name(String),
    Tag(String),
}

#[derive(Clone, Copy, Default)]
enum Order {
    #[default]
    OldestFirst,
    Nearest,
    Furthest,
}

impl Value for Selector {
    const PLACEHOLDER: Placeholder = Placeholder::new("TARGETS")
        .described("entities, such as `@e[type=item]`")
        .fitting(|word| word.starts_with('@'))
        .completed(|_| vec!["@e".to_owned(), "@e[type=".to_owned(), "@n".to_owned()]);

    fn parse(word: Word<'_>, call: &Call<'_>) -> Result<Self, Diagnostic> {
        let mut selector = Self { origin: call.feet(), ..Self::default() };
        let opening = word.text.find('[').unwrap_or(word.text.len());
        match word.part(0..opening) {
            base if base.is("@e") => {}
            base if base.is("@n") => (selector.order, selector.limit) = (Order::Nearest, Some(1)),
            base => {
                let mistake = base.mistake(format!("expected `@e` or `@n`, found `{}`", base.text));
                return Err(mistake.help("`@e[type=item]` picks every dropped item; players cannot be picked"));
            }
        }
        if opening < word.text.len() {
            let closing = word.text.strip_suffix(']').ok_or_else(|| word.mistake("a selector ends at its `]`"))?.len();
            options(word.part(opening + 1..closing)).try_for_each(|option| selector.read(option))?;
        }
        Ok(selector)
    }
}

/// The parts between commas that are not in quotes.
fn options(list: Word<'_>) -> impl Iterator<Item = Word<'_>> {
    let (mut quote, mut start) = (None, 0);
    let parts = list.text.split(move |letter: char| {
        if quote == Some(letter) || quote.is_none() && "\"'".contains(letter) {
            quote = quote.xor(Some(letter));
        }
        letter == ',' && quote.is_none()
    });
    let parts = parts.map(move |part| {
        start += part.len() + 1;
        trimmed(list.part(start - part.len() - 1..start - 1))
    });
    parts.filter(|part| !part.text.is_empty())
}

fn trimmed(word: Word<'_>) -> Word<'_> {
    let start = word.text.len() - word.text.trim_start().len();
    word.part(start..start + word.text.trim().len())
}

impl Selector {
    fn read(&mut self, option: Word<'_>) -> Result<(), Diagnostic> {
        let equals = option.text.find('=').ok_or_else(|| option.mistake("expected an option such as `type=item`"))?;
        let (key, value) = (trimmed(option.part(0..equals)), trimmed(option.part(equals + 1..option.text.len())));
        let must_pass = !value.text.starts_with('!');
        let subject = trimmed(value.part(usize::from(!must_pass)..value.text.len()));
        let number = || value.number(-FURTHEST..=FURTHEST);
        match &*key.text.to_lowercase() {
            "type" => self.tests.push((Test::Kind(kind_named(subject)?), must_pass)),
            "name" => self.tests.push((Test::Name(subject.unquoted().to_owned()), must_pass)),
            "tag" => self.tests.push((Test::Tag(subject.unquoted().to_owned()), must_pass)),
            "x" => self.origin.x = number()?,
            "y" => self.origin.y = number()?,
            "z" => self.origin.z = number()?,
            "dx" => self.extent.get_or_insert_default().x = number()?,
            "dy" => self.extent.get_or_insert_default().y = number()?,
            "dz" => self.extent.get_or_insert_default().z = number()?,
            "distance" => self.distance = Some(range(value)?),
            "limit" => self.limit = Some(value.count(1..=u32::MAX.into())? as usize),
            "sort" if value.is("nearest") => self.order = Order::Nearest,
            "sort" if value.is("furthest") => self.order = Order::Furthest,
            "sort" if value.is("arbitrary") => self.order = Order::OldestFirst,
            "sort" => return Err(value.mistake("expected `nearest`, `furthest` or `arbitrary`")),
            _ => {
                let mistake = key.mistake(format!("a selector has no option `{}`", key.text));
                return Err(mistake.help(format!("choose from {}", OPTIONS.join(", "))).suggest(key.text, OPTIONS));
            }
        }
        Ok(())
    }

    pub fn select<'a>(&self, mut entities: Vec<&'a Entity>) -> Vec<&'a Entity> {
        let distance = |entity: &Entity| entity.pos.distance(self.origin);
        // As in the game, the box reaches one block beyond its far corner.
        let area = self.extent.map(|extent| Aabb::new(self.origin, self.origin + extent));
        let area = area.map(|area| Aabb { max: area.max + 1.0, ..area });
        entities.retain(|entity| {
            self.tests.iter().all(|(test, must_pass)| test.passes(entity) == *must_pass)
                && area.is_none_or(|area| area.overlaps(entity.bounds()))
                && self.distance.as_ref().is_none_or(|range| range.contains(&distance(entity)))
        });
        match self.order {
            Order::OldestFirst => {}
            Order::Nearest => entities.sort_by(|a, b| distance(a).total_cmp(&distance(b))),
            Order::Furthest => entities.sort_by(|a, b| distance(b).total_cmp(&distance(a))),
        }
        entities.truncate(self.limit.unwrap_or(usize::MAX));
        entities
    }
}

impl Test {
    fn passes(&self, entity: &Entity) -> bool {
        match self {
            Self::Kind(name) => entity.kind.name() == name,
            Self::Name(name) => entity.name().unwrap_or_default() == name,
            Self::Tag(wanted) => match entity.tags().get("Tags") {
                Some(Tag::List(tags)) if !tags.is_empty() => tags.iter().any(|tag| tag.as_str() == Some(wanted)),
                _ => wanted.is_empty(),
            },
        }
    }
}

/// `5`, `..5`, `2..` or `2..5`.
fn range(word: Word<'_>) -> Result<RangeInclusive<f64>, Diagnostic> {
    let whole = word.text.len();
    let (least, most) = word.text.find("..").map_or((0..whole, 0..whole), |dots| (0..dots, dots + 2..whole));
    let end = |part: Word<'_>, open: f64| {
        if part.text.is_empty() && whole > 2 { Ok(open) } else { part.number(0.0..=FURTHEST) }
    };
    Ok(end(word.part(least), 0.0)?..=end(word.part(most), f64::INFINITY)?)
}
