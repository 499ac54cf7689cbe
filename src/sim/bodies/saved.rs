//! Bodies as a file keeps them: with block names, and numbers that read back exactly.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Bodies, Body, GONE, Inventory, Kind};
use crate::block::{NamedState, Registry, StateId};

/// Players' places are left out, since their viewers report them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SavedBodies {
    bodies: Vec<Body<NamedState>>,
    inventories: Arc<BTreeMap<Arc<str>, Inventory>>,
}

impl Bodies {
    pub(in crate::sim) fn save(&self, registry: &Registry) -> SavedBodies {
        let saved = |id: &StateId| NamedState::of(&registry[*id]);
        let bodies = self.all.iter().filter(|body| body.age != GONE).map(|body| body.with_blocks(saved)).collect();
        SavedBodies { bodies, inventories: Arc::clone(&self.inventories) }
    }

    pub(in crate::sim) fn load(saved: SavedBodies, registry: &Registry) -> Self {
        let id = |block: &NamedState| block.intern(registry);
        let sound = saved.bodies.iter().filter(|body| body.motion.is_plausible());
        Self {
            all: sound.map(|body| body.with_blocks(id)).collect(),
            players: Vec::new(),
            inventories: saved.inventories,
        }
    }
}

impl<B> Body<B> {
    fn with_blocks<T>(&self, convert: impl Fn(&B) -> T) -> Body<T> {
        let kind = match &self.kind {
            Kind::Item { name, count } => Kind::Item { name: Arc::clone(name), count: *count },
            Kind::Falling { block } => Kind::Falling { block: convert(block) },
            Kind::Lit { block, fuse } => Kind::Lit { block: convert(block), fuse: *fuse },
            Kind::Creature(creature) => Kind::Creature(*creature),
            Kind::Smoke => Kind::Smoke,
        };
        Body { kind, motion: self.motion, age: self.age, cause: None }
    }
}

/// A vector as three strings. JSON readers may round a number's last digit, which would set a body on another path.
pub(super) mod exact {
    use glam::DVec3;
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<S: Serializer>(vector: &DVec3, serializer: S) -> Result<S::Ok, S::Error> {
        vector.to_array().map(|number| format!("{number:?}")).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<DVec3, D::Error> {
        let [x, y, z] = <[String; 3]>::deserialize(deserializer)?.map(|text| text.parse().map_err(D::Error::custom));
        Ok(DVec3::new(x?, y?, z?))
    }
}
