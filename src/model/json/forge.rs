//! The block state format of Forge for 1.8 to 1.12, in which each property changes a set of defaults.

use indexmap::IndexMap;
use serde_json::{Map, Value};

use super::blockstate::{Condition, Placement};
use crate::model::Properties;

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

    /// `None` if nothing names a model.
    pub fn placement(&self, state: Properties) -> Option<Placement> {
        let mut merged = self.defaults.clone();
        for (_, change) in self.changes.iter().filter(|(condition, _)| condition.holds(state)) {
            merge(&mut merged, change.get(0).unwrap_or(change));
        }
        serde_json::from_value(merged).ok()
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
