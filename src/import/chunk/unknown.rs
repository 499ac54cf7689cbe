//! Tells the tags that may change what a chunk means from the many harmless ones that mods and servers add.

use crate::nbt::Tag;

/// For a field of a section that is not otherwise read. Any array or palette there says something of its cells.
pub fn in_section(field: Tag) -> bool {
    let is_read = matches!(
        field.raw_name(),
        b"SkyLight" | b"Data" | b"Add" | b"Data16" | b"BlocksB2Hi" | b"BlocksB3" | b"Data1High" | b"Data2"
    );
    !is_read && holds_cells(field) && !mentions(field, &["light"])
}

/// For any field of a chunk. Arrays are common there, so only those named after blocks or biomes count.
pub fn in_chunk(field: Tag) -> bool {
    let is_read = matches!(field.raw_name(), b"Blocks" | b"Data" | b"Biomes" | b"Biomes16v2");
    !is_read
        && holds_cells(field)
        && mentions(field, &["block", "biome", "meta", "add"])
        && !mentions(field, &["light"])
}

fn holds_cells(field: Tag) -> bool {
    let is_array = field.bytes().is_some() || field.ints().is_some() || field.longs().is_some();
    // The shortest array with a value for each column has 128 bytes.
    is_array && field.raw().len() >= 128 || field.get("palette").is_some()
}

fn mentions(field: Tag, words: &[&str]) -> bool {
    let name = field.name().to_lowercase();
    words.iter().any(|word| name.contains(word))
}
