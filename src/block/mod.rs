//! Block definitions, packs, textures, and the registry of block states.
//!
//! A [`Registry`] reads the built-in files and the packs into a catalog of definitions. States and textures are made
//! from it when first needed, from any thread.

mod art;
mod assets;
mod behaviour;
mod cache;
mod catalog;
mod definition;
mod drops;
mod glob;
mod guess;
mod ids;
mod items;
mod joining;
mod key;
mod look;
mod named;
mod pack;
pub mod prop;
mod query;
mod registry;
mod relations;
mod resolve;
mod rule_set;
mod setting;
mod state;
mod syntax;
#[cfg(test)]
mod tests;
mod texture;
mod turning;
mod words;

use behaviour::Tags;
pub use behaviour::{Behaviour, Support, Tag, Tier, Tint, Tool};
pub use cache::StateCache;
pub use drops::{Breaker, Choice, Drops};
pub use glob::Glob;
pub(crate) use key::properties;
pub use key::{Key, Properties, PropertyValue};
pub use look::{BlockLook, LookSource, Quad, RenderType, Variant};
pub use named::NamedState;
pub use pack::paths_of_pack;
pub use query::{BlockError, Pattern};
pub use registry::Registry;
pub use relations::{Form, PlacedFacing};
pub use rule_set::{Question, RuleSet};
pub use state::{Block, BlockState, Colors, Coverage, Fluid, Place, Property, Shape, StateId};
pub use texture::{Alpha, Texture, TextureId};

/// A name without the game's namespace, which is optional everywhere.
pub fn short(name: &str) -> &str {
    name.strip_prefix("minecraft:").unwrap_or(name)
}
