//! Minecraft Bedrock Edition. Its chunks, players and structures are turned into documents of Java's shape here, so that
//! the rest of `import` reads them as it does Java's. Only the blocks stay packed as they are stored.

mod block_entities;
mod blocks;
mod chunk;
mod entities;
mod items;
mod keys;
mod level;
mod listing;
mod names;
pub mod nbt;
mod store;
mod sub_chunk;
mod upgrades;

pub use block_entities::convert as block_entity;
pub use blocks::{Block, is_water, renamed};
pub use chunk::{BIOMES_TAG, BLOCKS_TAG, DECIDED_TAG};
pub use entities::Linked as LinkedEntities;
pub use level::{players, read_level, villages};
pub use names::biome;
pub use store::{Chunks, Seen};
pub use sub_chunk::{SubChunk, biomes, describe, stored};

use fastnbt::Value;

use crate::nbt::Compound;

/// The release of Java, 1.21.10, whose layout the converted items, entities and block entities have.
pub const DATA_VERSION: i32 = 4556;

/// What to say when time first runs.
pub const CAVEAT: &str =
    "this is from Bedrock Edition, but its redstone follows Java's rules here, so it may act otherwise";

fn compound<'a>(fields: impl IntoIterator<Item = (&'a str, Value)>) -> Compound {
    fields.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
}

fn object<'a>(fields: impl IntoIterator<Item = (&'a str, Value)>) -> Value {
    Value::Compound(compound(fields))
}

fn list(items: impl IntoIterator<Item = Compound>) -> Value {
    Value::List(items.into_iter().map(Value::Compound).collect())
}

fn int_array<const N: usize>(numbers: [i32; N]) -> Value {
    Value::IntArray(fastnbt::IntArray::new(numbers.into()))
}

/// The fields of `tag` that Java has too, each under Java's name.
fn copied<'a>(
    tag: crate::nbt::Tag<'a>,
    names: &'a [(&str, &'static str)],
) -> impl Iterator<Item = (&'static str, Value)> + 'a {
    names.iter().filter_map(move |(bedrock, java)| Some((*java, tag.get(bedrock)?.to_value())))
}
