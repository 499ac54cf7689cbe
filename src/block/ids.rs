//! Which state each id stands for. A registry hands this on when it is reloaded, so that worlds keep their cells.

use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::state::Values;
use super::{StateCache, StateId};

/// A block's name and its properties, sorted by key.
pub type Key = Arc<(Arc<str>, Values)>;

/// Stands in for every further state once the ids have run out, as only a world with very many mods can make them.
const OVERFLOW: StateId = StateId(u16::MAX - 1);

#[derive(Debug)]
pub struct Ids {
    by_key: Mutex<FxHashMap<Key, StateId>>,
    keys: StateCache<Key>,
}

impl Ids {
    pub fn new() -> Self {
        let ids = Self { by_key: Mutex::default(), keys: StateCache::new() };
        ids.id("minecraft:air".into(), Values::new());
        ids
    }

    pub fn id(&self, name: Arc<str>, values: Values) -> StateId {
        let key = Arc::new((name, values));
        let mut by_key = self.by_key.lock();
        if let Some(id) = by_key.get(&key) {
            return *id;
        }
        let id = StateId(by_key.len() as u16);
        if id != OVERFLOW {
            self.keys.get(id, || key.clone());
            by_key.insert(key, id);
        }
        id
    }

    pub fn key(&self, id: StateId) -> Key {
        self.keys.peek(id).cloned().unwrap_or_else(|| Arc::new(("halfblock:too_many_states".into(), Values::new())))
    }

    pub fn count(&self) -> usize {
        self.by_key.lock().len()
    }
}
