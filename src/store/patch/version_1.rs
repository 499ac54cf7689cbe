//! Reads a patch of format version 1, which was one NBT document, as today's records.

use fastnbt::IntArray;
use serde::Deserialize;

use super::Blocks;
use super::records::{self, Limits, Record};
use crate::block::NamedState;
use crate::nbt::{self, Compound};

#[derive(Deserialize)]
struct Document {
    palette: Vec<NamedState>,
    runs: IntArray,
    /// Block entities: that version kept no others in its chunks.
    entities: Vec<Change>,
}

#[derive(Deserialize)]
struct Change {
    cell: i32,
    /// Absent where the source's block entity was removed.
    data: Option<Compound>,
}

pub(super) fn read(patch: &[u8]) -> Result<Vec<Record>, String> {
    let (size, _) = lz4_flex::block::uncompressed_size(patch).map_err(|error| error.to_string())?;
    Limits::FILE.check(size as u64)?;
    let bytes = lz4_flex::decompress_size_prepended(patch).map_err(|error| error.to_string())?;
    let Document { palette, runs, entities } = records::parse(&bytes, Some(&mut nbt::Index::default()))?;
    let mut records = vec![Record::Blocks(Blocks { palette, runs })];
    for Change { cell, data } in entities {
        match records.last_mut() {
            Some(Record::BlockEntity { cells, tags }) if *tags == data => cells.push(cell),
            _ => records.push(Record::BlockEntity { cells: vec![cell], tags: data }),
        }
    }
    Ok(records)
}
