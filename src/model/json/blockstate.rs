//! A file under `blockstates/`: which models each state of a block shows, and how they are turned.

use std::collections::BTreeMap;

use indexmap::{IndexMap, IndexSet};
use serde::Deserialize;
use serde_json::Value;

use super::ResourceLocation;
use crate::model::Properties;

/// One model, turned about the cell's middle by `x`, then `y`, then `z` degrees.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Placement {
    pub model: ResourceLocation,
    #[serde(default)]
    pub x: f32,
    #[serde(default)]
    pub y: f32,
    #[serde(default)]
    pub z: f32,
    /// The textures stay aligned with the world.
    #[serde(default)]
    pub uvlock: bool,
    /// How often it is chosen among its alternatives.
    #[serde(default = "one")]
    pub weight: f32,
    /// Forge's old format sets texture variables here.
    #[serde(default, deserialize_with = "super::file::textures")]
    pub textures: BTreeMap<String, String>,
}

const fn one() -> f32 {
    1.0
}

impl Placement {
    pub fn of(model: ResourceLocation) -> Self {
        Self { model, x: 0.0, y: 0.0, z: 0.0, uvlock: false, weight: 1.0, textures: BTreeMap::new() }
    }
}

/// A test of a state's properties.
#[derive(Clone, Debug, Deserialize)]
#[serde(from = "String")]
pub(super) enum Condition {
    Is { key: String, values: Vec<String>, is_negated: bool },
    All(Vec<Self>),
    Any(Vec<Self>),
}

/// A variant's key, such as `facing=north,lit=true`. A word with no `=`, as the old `normal`, asks nothing.
impl From<String> for Condition {
    fn from(key: String) -> Self {
        Self::All(key.split(',').filter_map(|pair| pair.split_once('=')).map(Self::pair).collect())
    }
}

impl Condition {
    pub fn pair((key, values): (&str, &str)) -> Self {
        let values = values.trim().to_lowercase();
        let listed = values.trim_start_matches('!').split('|').map(|value| value.trim().to_owned()).collect();
        Self::Is { key: key.trim().to_lowercase(), values: listed, is_negated: values.starts_with('!') }
    }

    /// A part's `when`.
    fn of_json(when: &Value) -> Result<Self, String> {
        let test = |(key, value): (&String, &Value)| match (key.as_str(), value) {
            ("OR", Value::Array(any)) => any.iter().map(Self::of_json).collect::<Result<_, _>>().map(Self::Any),
            ("AND", Value::Array(all)) => all.iter().map(Self::of_json).collect::<Result<_, _>>().map(Self::All),
            (_, Value::String(values)) => Ok(Self::pair((key, values))),
            (_, Value::Bool(_) | Value::Number(_)) => Ok(Self::pair((key, &value.to_string()))),
            _ => Err(format!("`{key}` in a `when` has no value that a state could have")),
        };
        when.as_object().ok_or("a `when` is not an object")?.iter().map(test).collect::<Result<_, _>>().map(Self::All)
    }

    /// How many of its tests the state fails.
    fn misses(&self, state: Properties) -> usize {
        match self {
            Self::Is { key, values, is_negated } => {
                usize::from(values.iter().any(|value| state.has(key, value)) == *is_negated)
            }
            Self::All(tests) => tests.iter().map(|test| test.misses(state)).sum(),
            Self::Any(tests) => tests.iter().map(|test| test.misses(state)).min().unwrap_or(1),
        }
    }

    pub fn holds(&self, state: Properties) -> bool {
        self.misses(state) == 0
    }

    fn list_values<'a>(&'a self, found: &mut BTreeMap<&'a str, IndexSet<&'a str>>) {
        match self {
            Self::Is { key, values, .. } => found.entry(key).or_default().extend(values.iter().map(String::as_str)),
            Self::All(tests) | Self::Any(tests) => tests.iter().for_each(|test| test.list_values(found)),
        }
    }
}

/// Models of which a cell shows one, chosen by its position, and the states that show it.
type Case = (Condition, Vec<Placement>);

#[derive(Debug, Default, Deserialize)]
#[serde(try_from = "Written")]
pub struct BlockStateFile {
    /// A state shows one of these.
    variants: Vec<Case>,
    /// A state shows each of these whose condition it meets.
    multipart: Vec<Case>,
    forge: Option<super::forge::Variants>,
}

#[derive(Deserialize)]
struct Written {
    #[serde(default)]
    variants: IndexMap<String, Value>,
    #[serde(default)]
    multipart: Vec<WrittenPart>,
    forge_marker: Option<u32>,
    defaults: Option<Value>,
}

#[derive(Deserialize)]
struct WrittenPart {
    when: Option<Value>,
    apply: Value,
}

impl TryFrom<Written> for BlockStateFile {
    type Error = String;

    fn try_from(mut written: Written) -> Result<Self, String> {
        // Before 1.13 the file also gave the item's model.
        written.variants.retain(|key, _| !key.starts_with("inventory"));
        if written.forge_marker.is_some() {
            let forge = super::forge::Variants::new(written.defaults, written.variants);
            return Ok(Self { forge: Some(forge), ..Self::default() });
        }
        if written.variants.is_empty() && written.multipart.is_empty() {
            return Err("it has neither `variants` nor `multipart`".into());
        }
        let variant = |(key, models): (String, Value)| match alternatives(models) {
            Ok(models) => Ok((key.into(), models)),
            Err(error) => Err(format!("in the variant `{key}`, {error}")),
        };
        let part = |(index, part): (usize, WrittenPart)| {
            let when = part.when.as_ref().map_or(Ok(Condition::All(Vec::new())), Condition::of_json);
            let case = when.and_then(|when| Ok((when, alternatives(part.apply)?)));
            case.map_err(|error| format!("in part {}, {error}", index + 1))
        };
        Ok(Self {
            variants: written.variants.into_iter().map(variant).collect::<Result<_, _>>()?,
            multipart: written.multipart.into_iter().enumerate().map(part).collect::<Result<_, _>>()?,
            forge: None,
        })
    }
}

fn alternatives(models: Value) -> Result<Vec<Placement>, String> {
    let models = if models.is_array() { models } else { Value::Array(vec![models]) };
    let models: Vec<Placement> = serde_json::from_value(models).map_err(|error| error.to_string())?;
    let models: Vec<_> = models.into_iter().filter(|model| model.weight > 0.0 && model.weight.is_finite()).collect();
    if models.is_empty() { Err("no model can be chosen".into()) } else { Ok(models) }
}

impl BlockStateFile {
    /// The parts that a state shows, each with its alternatives. A state that no variant names gets the nearest.
    pub fn parts(&self, state: Properties) -> Vec<Vec<Placement>> {
        let variant = self.variants.iter().min_by_key(|(condition, _)| condition.misses(state));
        let variant = variant.filter(|(condition, _)| self.multipart.is_empty() || condition.holds(state));
        let parts = self.multipart.iter().filter(|(condition, _)| variant.is_none() && condition.holds(state));
        let forge = self.forge.iter().flat_map(|forge| forge.placements(state)).map(|placement| vec![placement]);
        variant.into_iter().chain(parts).map(|(_, models)| models.clone()).chain(forge).collect()
    }

    /// Each property that the file asks about, with the values that it names.
    pub fn properties(&self) -> BTreeMap<&str, IndexSet<&str>> {
        let mut found = BTreeMap::new();
        let cases = self.variants.iter().chain(&self.multipart).map(|(condition, _)| condition);
        for condition in cases.chain(self.forge.iter().flat_map(super::forge::Variants::conditions)) {
            condition.list_values(&mut found);
        }
        found
    }

    /// Whether it names every value of its properties. Parts name only those that show something.
    pub fn lists_every_value(&self) -> bool {
        self.multipart.is_empty()
    }
}
