//! The block state format of Forge for 1.8 to 1.12, in which each property changes a set of defaults.

use indexmap::IndexMap;
use serde_json::{Map, Value, json};

use super::ResourceLocation;
use super::blockstate::{Condition, Placement};
use crate::model::Properties;

/// A cable with a part on each side has about a dozen.
const MAX_SUBMODELS: usize = 64;

#[derive(Debug)]
pub struct Variants {
    defaults: Value,
    changes: Vec<(Condition, Value)>,
}

impl Variants {
    pub fn new(defaults: Option<Value>, variants: IndexMap<String, Value>) -> Self {
        let mut changes = Vec::new();
        for (key, change) in variants {
            match change {
                Value::Object(by_value) if key != "normal" && !key.contains('=') => changes
                    .extend(by_value.into_iter().map(|(value, change)| (Condition::pair((&key, &value)), change))),
                change => changes.push((key.into(), change)),
            }
        }
        Self { defaults: defaults.unwrap_or_else(|| Map::new().into()), changes }
    }

    pub fn conditions(&self) -> impl Iterator<Item = &Condition> {
        self.changes.iter().map(|(condition, _)| condition)
    }

    /// The state's model and its submodels. A state that names none gets an empty model.
    pub fn placements(&self, state: Properties) -> Vec<Placement> {
        let mut merged = self.defaults.clone();
        let changes = self.changes.iter().filter(|(condition, _)| condition.holds(state));
        for (index, (_, change)) in changes.enumerate() {
            let mut change = change.get(0).unwrap_or(change).clone();
            // Each property's bare submodel is one more, and does not replace the last.
            if let Some(bare) = change.get_mut("submodel").filter(|submodel| submodel.is_string()) {
                *bare = json!({ index.to_string(): { "model": bare } });
            }
            merge(&mut merged, &change);
        }
        let submodels = merged.as_object_mut().and_then(|merged| merged.remove("submodel")).unwrap_or_default();
        let submodels = submodels.as_object().into_iter().flat_map(Map::values).map(|submodel| {
            let mut inherited = merged.clone();
            merge(&mut inherited, submodel.get(0).unwrap_or(submodel));
            inherited
        });
        let written = [merged.clone()].into_iter().chain(submodels.take(MAX_SUBMODELS));
        let placements: Vec<_> = written.filter_map(|placement| serde_json::from_value(placement).ok()).collect();
        if placements.is_empty() { vec![Placement::of(ResourceLocation::new("block/air"))] } else { placements }
    }
}

fn merge(into: &mut Value, change: &Value) {
    match (into, change) {
        (Value::Object(into), Value::Object(change)) => {
            for (key, value) in change {
                merge(into.entry(key).or_insert(Value::Null), value);
            }
        }
        (into, change) => *into = change.clone(),
    }
}
