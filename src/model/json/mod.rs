//! The game's own model format, as resource packs and mods have it.
//!
//! A block state file (`blockstate`) chooses and turns models. A model file (`file`) lists boxes, or takes them from a
//! parent, and `bake` makes faces of them. Without the game's jar, `parents` and `conventions` stand in for its files.

mod bake;
mod blockstate;
mod conventions;
mod file;
mod forge;
mod parents;
#[cfg(test)]
mod tests;

use std::fmt;
use std::sync::Arc;

pub use bake::{BakedFace, bake, solids};
pub use blockstate::{BlockStateFile, Placement};
pub use conventions::{conventional_parents, conventional_placements, turned_by_state};
pub use file::{Element, MAX_ELEMENTS, ModelFile, RenderType};
pub use parents::own_parent;
use serde::Deserialize;
use serde::de::DeserializeOwned;

/// The game's name for a model, a texture or a tag: `farmersdelight:block/stove`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(from = "String")]
pub struct ResourceLocation {
    pub namespace: Arc<str>,
    pub path: Arc<str>,
}

impl ResourceLocation {
    /// With no namespace, it is the game's.
    pub fn new(text: &str) -> Self {
        let text = text.trim().to_lowercase();
        let (namespace, path) = text.split_once(':').unwrap_or(("", &text));
        Self { namespace: if namespace.is_empty() { "minecraft" } else { namespace }.into(), path: path.into() }
    }

    pub fn is_the_games(&self) -> bool {
        &*self.namespace == "minecraft"
    }

    /// `stone` for the game's `block/stone`, which was `blocks/stone` before 1.13.
    pub fn games_block(&self) -> Option<&str> {
        let name = self.path.strip_prefix("block/").or_else(|| self.path.strip_prefix("blocks/"));
        name.filter(|_| self.is_the_games())
    }

    /// The same name within a folder of its namespace.
    pub fn within(&self, folder: &str) -> Self {
        Self { namespace: self.namespace.clone(), path: format!("{folder}/{}", self.path).into() }
    }
}

impl From<String> for ResourceLocation {
    fn from(text: String) -> Self {
        Self::new(&text)
    }
}

impl fmt::Display for ResourceLocation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", self.namespace, self.path)
    }
}

/// Reads JSON in which a key may stand twice and anything may follow the end, as the game allows. The error has the line and column.
pub fn parse<T: DeserializeOwned>(text: &str) -> Result<T, serde_json::Error> {
    let reader = || serde_json::Deserializer::from_str(text);
    T::deserialize(&mut reader()).or_else(|error| {
        serde_json::Value::deserialize(&mut reader()).and_then(serde_json::from_value).map_err(|_| error)
    })
}
