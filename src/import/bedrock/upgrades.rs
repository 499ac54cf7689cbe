//! Brings a block's name and states from the version of Bedrock that saved it up to today's.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use serde::Deserialize;

/// A byte is `0` or `1`.
pub type States = BTreeMap<String, String>;

/// What one version changed in one block.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Change {
    /// The first of these that applies takes the place of all the other changes.
    replace: Vec<Replacement>,
    name: Option<String>,
    flatten: Option<Flattening>,
    add: States,
    remove: Vec<String>,
    /// New values by old ones, under each state's old name.
    values: BTreeMap<String, States>,
    rename: States,
}

#[derive(Deserialize)]
struct Replacement {
    when: States,
    name: Option<String>,
    flatten: Option<Flattening>,
    set: States,
    keep: Vec<String>,
}

/// A state that became part of the name.
#[derive(Deserialize)]
struct Flattening {
    state: String,
    prefix: String,
    suffix: String,
    renamed: States,
}

impl Flattening {
    fn name(&self, states: &States) -> Option<String> {
        let value = states.get(&self.state)?;
        Some(format!("{}{}{}", self.prefix, self.renamed.get(value).unwrap_or(value), self.suffix))
    }
}

/// Each version, with a byte for each of its four parts, and the JSON of its changes by block.
static STEPS: LazyLock<Vec<(u32, FxHashMap<&str, &str>)>> = LazyLock::new(|| {
    let mut steps = Vec::<(u32, FxHashMap<_, _>)>::new();
    let lines = include_str!("../../../data/bedrock/upgrades.txt").lines().filter(|line| !line.starts_with('#'));
    for (name, rest) in lines.filter_map(|line| line.split_once(' ')) {
        if name == "version" {
            steps.push((
                rest.split('.').flat_map(str::parse::<u32>).fold(0, |all, part| all << 8 | part),
                FxHashMap::default(),
            ));
        } else if let Some((_, changes)) = steps.last_mut() {
            changes.insert(name, rest);
        }
    }
    steps
});

/// `name` has no namespace.
pub fn upgrade(name: &mut String, states: &mut States, version: u32) {
    // The game often changed blocks without raising the version, so the steps of the entry's own are tried too.
    for (_, changes) in STEPS.iter().filter(|(step, _)| *step >= version) {
        if let Some(json) = changes.get(name.as_str()) {
            serde_json::from_str::<Change>(json).expect("a built-in table is valid").apply(name, states);
        }
    }
}

impl Change {
    fn apply(self, name: &mut String, states: &mut States) {
        let applies = |case: &Replacement| case.when.iter().all(|(key, value)| states.get(key) == Some(value));
        if let Some(case) = self.replace.into_iter().find(applies) {
            if let Some(new) = case.name.or_else(|| case.flatten?.name(states)) {
                *name = new;
            }
            states.retain(|key, _| case.keep.contains(key));
            states.extend(case.set);
            return;
        }
        if let Some(new) = self.name.or_else(|| self.flatten.as_ref()?.name(states)) {
            *name = new;
            self.flatten.map(|flattening| states.remove(&flattening.state));
        }
        for (key, value) in self.add {
            states.entry(key).or_insert(value);
        }
        states.retain(|key, _| !self.remove.contains(key));
        for (key, value) in states.iter_mut() {
            if let Some(new) = self.values.get(key).and_then(|values| values.get(value)) {
                value.clone_from(new);
            }
        }
        for (old, new) in self.rename {
            let value = states.remove(&old);
            states.extend(value.map(|value| (new, value)));
        }
    }
}

#[cfg(test)]
#[test]
fn every_change_in_the_table_can_be_read() {
    let changes = STEPS.iter().flat_map(|(_, changes)| changes.values());
    let parsed: Result<Vec<Change>, _> = changes.map(|json| serde_json::from_str(json)).collect();
    assert!(parsed.unwrap().len() > 400);
}
