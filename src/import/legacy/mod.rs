//! Saves from before 1.13, which numbered their blocks, items and biomes and left much of a block's state implicit.

mod forge;
mod implicit;
mod items;
mod properties;
mod table;

use std::fmt;

use itertools::Itertools;

pub use forge::ForgeIds;
pub use implicit::{Omissions, complete, may_be_misnamed};
pub use items::{item_name, rename_items};
pub use properties::{from_old_entry, has_old_properties, is_old_name};
pub use table::{block_number, console_block, newest_release, release, rows};

use super::names::Entry;

/// A block's number and metadata.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Number {
    pub id: u32,
    pub meta: u16,
}

impl Number {
    pub const AIR: Self = Self { id: 0, meta: 0 };
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", self.id, self.meta)
    }
}

/// Today's name and state. A mod's block keeps its metadata as a property, and one that nothing names keeps its number.
pub fn block(number: Number, ids: &ForgeIds) -> Entry {
    let name = ids.blocks.get(&number.id);
    let vanilla = name.map_or(Some(number.id), |name| block_number(name));
    vanilla.and_then(|id| table::block(id, number.meta)).unwrap_or_else(|| Entry {
        name: name.cloned().unwrap_or_else(|| format!("legacy:block_{}", number.id)),
        properties: vec![("meta".to_owned(), number.meta.to_string())],
    })
}

/// Today's name for the block that 1.12 called this, if all its metadata gives the same one.
pub fn renamed(old_name: &str) -> Option<String> {
    let id = table::block_number(old_name)?;
    (0..16).filter_map(|meta| Some(table::block(id, meta)?.name)).all_equal_value().ok()
}

pub fn biome(number: i32, ids: &ForgeIds) -> Option<&str> {
    let modded = ids.biomes.get(&(number as u32)).filter(|name| !name.starts_with("minecraft:"));
    modded.map(String::as_str).or_else(|| table::biome(number))
}
