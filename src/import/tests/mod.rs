//! Tests on saves and structures that are built here.

mod bad_input;
mod bedrock;
mod bedrock_fixtures;
mod consoles;
mod contents;
mod database;
mod eras;
mod find;
mod fixtures;
mod mutations;
mod old_states;
mod paths;
mod servers;
mod structures;
mod variants;
mod watching;

use std::io::{Cursor, Write};
use std::path::PathBuf;
use std::sync::Arc;

use fastnbt::{Value, nbt};
use itertools::Itertools;
use tempfile::TempDir;

use self::fixtures::{bytes, flat, gzip, raw, region, write};
use super::{Imported, Save, Structure, open};
use crate::block::Registry;
use crate::geom::{BlockPos, ChunkPos};
use crate::world::summary::{ChunkSummary, Surveyor, TopView};
use crate::world::{Chunk, ChunkSource};

/// A temporary folder to build a save in.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// A world of one region.
    fn of(chunks: &[Value]) -> Self {
        Self::new().with("region/r.0.0.mca", region(chunks))
    }

    fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        write(&self.path(name), contents);
        self
    }

    fn with_nbt(self, name: &str, root: &Value) -> Self {
        self.with(name, gzip(&raw(root)))
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn save(&self, name: &str) -> Save {
        match open(&self.path(name)) {
            Ok(Imported::Save(save)) => save,
            Ok(Imported::Structure(_)) => panic!("`{name}` opened as a structure"),
            Err(error) => panic!("{error}"),
        }
    }

    fn structure(&self, name: &str) -> Structure {
        match open(&self.path(name)) {
            Ok(Imported::Structure(structure)) => structure,
            Ok(Imported::Save(_)) => panic!("`{name}` opened as a save"),
            Err(error) => panic!("{error}"),
        }
    }

    fn source(&self) -> Arc<dyn ChunkSource> {
        self.save("").source(None).unwrap()
    }

    fn error(&self, name: &str) -> String {
        open(&self.path(name)).err().unwrap_or_else(|| panic!("`{name}` opened")).to_string()
    }
}

fn load(source: &dyn ChunkSource, x: i32, z: i32) -> Chunk {
    source.load(ChunkPos::new(x, z), &Registry::builtin()).unwrap().expect("the chunk exists")
}

/// Today's name and state, without `minecraft:`.
fn block(source: &dyn ChunkSource, pos: [i32; 3]) -> String {
    let state = load(source, pos[0] >> 4, pos[2] >> 4).block(pos.into());
    Registry::builtin()[state].to_string().trim_start_matches("minecraft:").to_owned()
}

/// Only the properties that `pattern` names are compared.
#[track_caller]
fn assert_block(source: &dyn ChunkSource, pos: [i32; 3], pattern: &str) {
    let (registry, state) = (Registry::builtin(), load(source, pos[0] >> 4, pos[2] >> 4).block(BlockPos::from(pos)));
    assert!(
        registry.pattern(pattern).unwrap().matches(&registry[state]),
        "{pos:?} is {}, not {pattern}",
        registry[state]
    );
}

fn summaries(source: &dyn ChunkSource) -> Vec<(ChunkPos, ChunkSummary)> {
    let (archive, surveyor) = (source.archive().unwrap(), Surveyor::new(Registry::builtin(), TopView::LANDSCAPE));
    let mut found = Vec::new();
    for region in archive.regions() {
        archive.summarize(region, &surveyor, &mut |_| true, &mut |pos, summary| found.push((pos, summary)));
    }
    found
}

fn nibbles(values: impl IntoIterator<Item = u8>) -> Value {
    bytes(values.into_iter().tuples().map(|(low, high)| low & 15 | high << 4))
}

/// A chunk of 1.2 to 1.12 with one section: air, but for these cells with their numbers and metadata.
fn numbered_chunk(cells: &[([usize; 3], u16, u8)], block_entities: &[Value]) -> Value {
    let mut all = [(0, 0); 4096];
    for &([x, y, z], id, meta) in cells {
        all[y << 8 | z << 4 | x] = (id, meta);
    }
    let section = nbt!({
        "Y": 0_i8,
        "Blocks": bytes(all.map(|(id, _)| id as u8)),
        "Add": nibbles(all.map(|(id, _)| (id >> 8) as u8)),
        "Data": nibbles(all.map(|(_, meta)| meta)),
    });
    nbt!({ "Level": { "TerrainPopulated": 1_i8, "Sections": [section], "TileEntities": block_entities } })
}

/// The fields of a chunk of Alpha or McRegion: air, but for one cell.
fn column_level([x, y, z]: [usize; 3], id: u8, meta: u8) -> Value {
    let only = |value| (0..32_768).map(move |index| if index == y + 128 * z + 2048 * x { value } else { 0 });
    nbt!({ "Blocks": bytes(only(id)), "Data": nibbles(only(meta)) })
}

fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(contents).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// As lz4-java frames it: a packed block, a stored one, and the empty one that ends the stream.
fn lz4(bytes: &[u8]) -> Vec<u8> {
    let (first, second) = bytes.split_at(bytes.len() / 2);
    let frame = |method: u8, packed: &[u8], len: usize| {
        let sizes = [packed.len() as u32, len as u32, 0].map(u32::to_le_bytes);
        [b"LZ4Block", &[method][..], sizes.as_flattened(), packed].concat()
    };
    [
        frame(0x26, &lz4_flex::block::compress(first), first.len()),
        frame(0x16, second, second.len()),
        frame(0x16, &[], 0),
    ]
    .concat()
}
