//! A state as files keep it: by name, since ids differ between runs.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{BlockState, Registry, StateId};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct NamedState {
    pub name: String,
    pub properties: BTreeMap<String, String>,
}

impl NamedState {
    pub fn of(state: &BlockState) -> Self {
        let properties = state.properties().map(|(key, value)| (key.to_owned(), value.to_owned()));
        Self { name: state.name().to_owned(), properties: properties.collect() }
    }

    pub fn intern(&self, registry: &Registry) -> StateId {
        registry.intern_owned(&self.name, &self.properties.iter().collect_vec())
    }
}
