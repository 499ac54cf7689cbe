//! Reading the parts of a Flint test: its fields, cells, blocks and data.

use fastnbt::Value as Tag;
use glam::DVec3;
use itertools::Itertools;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::{Verdict, broken, unsupported};
use crate::block::Registry;
use crate::command::syntax::{DataPath, Word, snbt::includes};
use crate::command::with_pack_hint;
use crate::geom::{BlockPos, WORLD_LIMIT};
use crate::snbt;
use crate::world::Compound;

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected one value or a list of them")]
pub(super) enum OneOrMany<T> {
    Many(Vec<T>),
    One(T),
}

impl<T> OneOrMany<T> {
    pub fn all(&self) -> &[T] {
        match self {
            Self::Many(all) => all,
            Self::One(one) => std::slice::from_ref(one),
        }
    }
}

/// The fields of an action or a check. Each is taken as it is read, so that one that nothing reads is noticed.
#[derive(Default, Deserialize)]
pub(super) struct Fields(Map<String, Value>);

impl Fields {
    pub fn new(fields: Map<String, Value>) -> Self {
        Self(fields)
    }

    pub fn has(&self, key: &str) -> bool {
        self.peek(key).is_some()
    }

    pub fn peek(&self, key: &str) -> Option<&Value> {
        self.0.get(key).filter(|value| !value.is_null())
    }

    pub fn optional<T: DeserializeOwned>(&mut self, key: &str) -> Result<Option<T>, Verdict> {
        serde_json::from_value(self.0.shift_remove(key).unwrap_or_default())
            .map_err(|error| broken(format!("in `{key}`: {error}")))
    }

    pub fn take<T: DeserializeOwned>(&mut self, key: &str) -> Result<T, Verdict> {
        self.optional(key)?.ok_or_else(|| broken(format!("`{key}` is missing")))
    }

    pub fn cell(&mut self) -> Result<BlockPos, Verdict> {
        let pos: BlockPos = self.take("pos")?;
        within_world(pos.as_dvec3()).map(|_| pos)
    }

    pub fn point(&mut self) -> Result<DVec3, Verdict> {
        within_world(self.take("pos")?)
    }

    fn unread(self) -> impl Iterator<Item = (String, Value)> {
        let is_remark = |key: &str| matches!(key.trim_start_matches(['_', '$']), "comment" | "description");
        self.0.into_iter().filter(move |(key, value)| !is_remark(key) && !value.is_null())
    }

    /// An entity's or an item's data, which may stand under `nbt` or among the other fields.
    pub fn into_data(mut self) -> Result<Data, Verdict> {
        let mut data = Data::read(self.optional("nbt")?.as_ref())?;
        data.0.extend(self.unread().map(|(key, value)| (key, tag(&value))));
        Ok(data)
    }

    pub fn finish(self, within: &str) -> Result<(), Verdict> {
        self.unread().next().map_or(Ok(()), |(key, _)| Err(unsupported(format!("`{key}` in {within}"))))
    }
}

pub(super) fn within_world(point: DVec3) -> Result<DVec3, Verdict> {
    let is_inside = point.abs().max_element() <= WORLD_LIMIT.into();
    is_inside.then_some(point).ok_or_else(|| broken("this place is beyond the edge of the world"))
}

/// A value as it is typed, which for a string is without its quotes.
pub(super) fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// Flint writes what JSON has no type for, such as a short or a list of items, as SNBT in a string.
fn tag(value: &Value) -> Tag {
    match value {
        Value::String(text) => snbt::parse_value(text).unwrap_or_else(|_| Tag::String(text.clone())),
        Value::Array(items) => snbt::list(items.iter().map(tag).collect()),
        Value::Object(fields) => Tag::Compound(fields.iter().map(|(key, value)| (key.clone(), tag(value))).collect()),
        other => snbt::parse_value(&other.to_string()).unwrap_or_else(|_| Tag::String(other.to_string())),
    }
}

/// Tags to write, each under its name, or tags to check, each under its path.
#[derive(Default)]
pub(super) struct Data(Vec<(String, Tag)>);

/// A part of some data that is not as a check wants it.
pub(super) struct Mismatch {
    pub expected: String,
    pub found: String,
}

impl Data {
    fn read(nbt: Option<&Value>) -> Result<Self, Verdict> {
        match nbt.map(tag) {
            None => Ok(Self::default()),
            Some(Tag::Compound(tags)) => Ok(Self(tags.into_iter().sorted_by(|a, b| a.0.cmp(&b.0)).collect())),
            Some(_) => Err(broken("`nbt` is not a set of tags")),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn into_tags(self) -> Compound {
        self.0.into_iter().collect()
    }

    /// The first path at which `tags` differ from these.
    pub fn mismatch(&self, tags: &Compound) -> Result<Option<Mismatch>, Verdict> {
        for (path, wanted) in &self.0 {
            let word = Word { text: path, start: 0, line: path };
            let steps = DataPath::read(word).map_err(|error| broken(format!("in `{path}`: {}", error.message())))?;
            let found = steps.find(tags.clone());
            // The game leaves out a list that is empty.
            if !includes(found.as_ref().unwrap_or(&Tag::List(Vec::new())), wanted) {
                let found = found.as_ref().map_or_else(|| "nothing there".to_owned(), snbt::write_value);
                return Ok(Some(Mismatch { expected: format!("{path} = {}", snbt::write_value(wanted)), found }));
            }
        }
        Ok(None)
    }
}

/// A block as the console takes it, and the data under its `nbt`. Its properties may stand beside its `id`, or under
/// `properties`.
pub(super) fn block(block: &Value, registry: &Registry) -> Result<(String, Data), Verdict> {
    let text = match (block, block["id"].as_str()) {
        (Value::String(text), _) => text.clone(),
        (Value::Object(fields), Some(id)) => {
            let flat = fields.iter().filter(|(key, _)| !matches!(key.as_str(), "id" | "properties" | "nbt"));
            let all = flat.chain(block["properties"].as_object().into_iter().flatten());
            let pairs = all.map(|(key, value)| format!("{key}={}", plain(value))).join(",");
            if pairs.is_empty() { id.to_owned() } else { format!("{id}[{pairs}]") }
        }
        _ => return Err(broken(format!("expected a block with an `id`, found {block}"))),
    };
    let (name, typed) = text.split_at(text.find('{').unwrap_or(text.len()));
    let nbt =
        if typed.is_empty() { block.get("nbt").filter(|nbt| !nbt.is_null()).cloned() } else { Some(typed.into()) };
    match registry.parse(name) {
        Ok(_) => Ok((name.to_owned(), Data::read(nbt.as_ref())?)),
        Err(error) if error.is_unknown_block => Err(unsupported(with_pack_hint(error).to_string())),
        Err(error) => Err(broken(error)),
    }
}
