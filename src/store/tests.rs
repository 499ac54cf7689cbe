use std::fs;
use std::path::Path;

use fastnbt::Value;
use proptest::prelude::*;
use tempfile::tempdir;

use super::file::{Fault, VERSION};
use super::*;
use crate::block::{Registry, StateId};
use crate::geom::BlockPos;
use crate::world::{Chunk, Compound};

fn saved(patches: &[(i32, &[u8])]) -> Saved {
    let patches = patches.iter().map(|&(x, bytes)| (ChunkPos::new(x, -x), Patch::held(bytes))).collect();
    let header = Header {
        origin: Origin::Void,
        dimension: "a".into(),
        packs: Vec::new(),
        frozen: true,
        tick_rate: 20.0,
        kits: Kits::new(),
    };
    Saved {
        header,
        dimensions: [("a".into(), SavedDimension { state: "{}".into(), patches: Arc::new(patches) })].into(),
    }
}

fn read(path: &Path) -> Saved {
    WorldFile::at(path).read().unwrap().unwrap()
}

#[test]
fn an_edit_at_the_top_of_the_tallest_structure_is_read_back() {
    let (registry, mut source) = (Registry::builtin(), Chunk::new(-4..270));
    let (top, mut edited) = (BlockPos::new(3, 4100, 3), source.clone());
    edited.set_block(top, registry.named("stone"));
    let patch = Patch::between(&source, &edited, &registry).unwrap();
    assert_eq!(patch.apply(&mut source, &registry).unwrap().block(top), registry.named("stone"));
}

#[test]
fn each_save_leaves_the_file_holding_exactly_that_world_and_nothing_beside_it() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("w.hbw");
    let mut file = WorldFile::at(&path);
    for world in [saved(&[(1, b"a"), (2, b"b")]), saved(&[(2, b"c"), (-3, b"d")]), saved(&[])] {
        file.write(world.clone()).unwrap();
        assert_eq!(read(&path), world);
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }
}

#[test]
fn a_chosen_name_replaces_our_own_file_and_no_other() {
    let folder = tempdir().unwrap();
    let (ours, theirs) = (folder.path().join("ours.hbw"), folder.path().join("theirs.hbw"));
    WorldFile::at(&ours).write(saved(&[(1, b"a")])).unwrap();
    WorldFile::at(&ours).write(saved(&[(2, b"b")])).unwrap();
    assert_eq!(read(&ours), saved(&[(2, b"b")]));

    rusqlite::Connection::open(&theirs).unwrap().execute_batch("CREATE TABLE world (x)").unwrap();
    let before = fs::read(&theirs).unwrap();
    assert!(matches!(WorldFile::at(&theirs).write(saved(&[])).unwrap_err().fault, Fault::WouldOverwrite));
    assert!(matches!(WorldFile::at(&theirs).read().unwrap_err().fault, Fault::Foreign));
    assert_eq!(fs::read(&theirs).unwrap(), before);
}

#[test]
fn a_newer_file_is_neither_read_nor_replaced() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("w.hbw");
    WorldFile::at(&path).write(saved(&[])).unwrap();
    rusqlite::Connection::open(&path).unwrap().pragma_update(None, "user_version", VERSION + 1).unwrap();
    let message = WorldFile::at(&path).read().unwrap_err().to_string();
    assert!(message.contains("w.hbw: it has format version 3, from a newer halfblock"), "{message}");
    assert!(matches!(WorldFile::at(&path).write(saved(&[])).unwrap_err().fault, Fault::Newer(3)));
}

#[test]
fn a_reserved_file_can_be_read_but_not_written_by_another() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("w.hbw");
    let (mut first, mut second) = (WorldFile::at(&path), WorldFile::at(&path));
    first.reserve().unwrap();
    first.write(saved(&[(1, b"a")])).unwrap();
    assert!(matches!(second.reserve().unwrap_err().fault, Fault::InUse));
    assert!(second.read().unwrap().is_some());
    assert!(matches!(second.write(saved(&[])).unwrap_err().fault, Fault::InUse));

    first.write(saved(&[(1, b"b")])).unwrap();
    drop(first);
    assert!(matches!(second.write(saved(&[])).unwrap_err().fault, Fault::Overtaken));
    assert_eq!(read(&path), saved(&[(1, b"b")]));
}

#[test]
fn a_save_after_a_failed_one_covers_both() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("w.hbw");
    let (mut file, mut blocker) = (WorldFile::at(&path), WorldFile::at(&path));
    file.write(saved(&[])).unwrap();
    blocker.reserve().unwrap();
    file.write(saved(&[(1, b"a")])).unwrap_err();
    drop(blocker);
    file.write(saved(&[(1, b"a"), (2, b"b")])).unwrap();
    assert_eq!(read(&path), saved(&[(1, b"a"), (2, b"b")]));
}

#[test]
fn a_file_that_was_deleted_is_made_again_in_full() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("w.hbw");
    let mut file = WorldFile::at(&path);
    file.write(saved(&[(1, b"a")])).unwrap();
    fs::remove_file(&path).unwrap();
    file.write(saved(&[(1, b"a"), (2, b"b")])).unwrap();
    assert_eq!(read(&path), saved(&[(1, b"a"), (2, b"b")]));
}

#[test]
fn a_cut_file_is_called_damaged() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("w.hbw");
    WorldFile::at(&path).write(saved(&[(1, b"a")])).unwrap();
    fs::File::options().write(true).open(&path).unwrap().set_len(5000).unwrap();
    assert!(matches!(WorldFile::at(&path).read().unwrap_err().fault, Fault::Damaged(_)));
}

/// A chunk from y -16 to 15 with these cells written over `base`. Odd blocks get a block entity.
fn edited(base: &Chunk, cells: &[(i32, usize)], registry: &Registry) -> Chunk {
    let unknown = registry.intern("mod:thing", &[("odd", "a,b]=")]);
    let states = [StateId::AIR, registry.named("chest"), registry.parse("oak_log[axis=x]").unwrap(), unknown];
    let mut chunk = base.clone();
    for &(cell, block) in cells {
        let pos = BlockPos::new(cell & 15, cell >> 5, cell >> 4 & 1);
        chunk.set_block(pos, states[block]);
        let data = Compound::from([("cell".to_owned(), Value::List(vec![Value::Int(cell * block as i32)]))]);
        let read = |tags| Arc::new(crate::world::BlockEntity::from_nbt(tags, &registry[chunk.block(pos)]));
        chunk.set_block_entity(pos, (block % 2 == 1).then(|| read(data)));
    }
    chunk
}

#[test]
fn edits_outlive_a_source_that_became_lower() {
    let (registry, tall) = (Registry::builtin(), Chunk::new(-1..1));
    let patch = Patch::between(&tall, &edited(&tall, &[(-512, 1)], &registry), &registry).unwrap();
    let low = patch.apply(&mut Chunk::new(0..1), &registry).unwrap();
    assert_eq!(registry[low.block(BlockPos::new(0, -16, 0))].name(), "minecraft:chest");
    assert!(low.block_entity(BlockPos::new(0, -16, 0)).is_some());
}

#[test]
fn data_that_nbt_cannot_hold_costs_only_its_own_field() {
    let (registry, mut source) = (Registry::builtin(), Chunk::new(0..1));
    let fields =
        [("sound", Value::Int(1)), ("__fastnbt_int_array", Value::Int(1)), ("long", Value::String("é".repeat(40_000)))];
    let mut chunk = source.clone();
    chunk.read_block_entity(BlockPos::ZERO, fields.map(|(key, value)| (key.to_owned(), value)).into(), &registry);
    let read = Patch::between(&source, &chunk, &registry).unwrap().apply(&mut source, &registry).unwrap();
    assert_eq!(read.block_entity(BlockPos::ZERO).unwrap().to_nbt().keys().collect::<Vec<_>>(), ["sound"]);
}

#[test]
#[cfg(unix)]
fn a_source_whose_path_is_not_unicode_is_kept() {
    let (folder, mut world) = (tempdir().unwrap(), saved(&[]));
    let name: std::ffi::OsString = std::os::unix::ffi::OsStringExt::from_vec(b"/srv/caf\xe9".to_vec());
    world.header.origin = Origin::Imported { path: name.into() };
    WorldFile::at(&folder.path().join("w.hbw")).write(world.clone()).unwrap();
    assert_eq!(read(&folder.path().join("w.hbw")), world);
}

#[test]
fn a_large_file_gives_its_chunks_as_they_are_needed_and_can_be_saved_elsewhere_or_over_itself() {
    let folder = tempdir().unwrap();
    let [path, copy] = ["w.hbw", "copy.hbw"].map(|name| folder.path().join(name));
    let world = saved(&[(1, b"abc"), (2, b"defg"), (3, b"hi")]);
    WorldFile::at(&path).write(world.clone()).unwrap();
    let (_, opened) = file::read(&path, 3).unwrap();
    assert_ne!(opened, world);
    for target in [copy, path] {
        WorldFile::at(&target).write(opened.clone()).unwrap();
        assert_eq!(read(&target), world);
    }
}

#[test]
fn what_would_not_open_again_is_refused_and_stays_in_memory() {
    let (registry, folder, source) = (Registry::builtin(), tempdir().unwrap(), Chunk::new(-1..1));
    let chunk = edited(&source, &[(0, 1), (1, 1)], &registry);
    let large = Patch::limited_to(100, &source, &chunk, &registry).unwrap();
    let mut deep = source.clone();
    let nest = |inner, _| Compound::from([("a".to_owned(), Value::Compound(inner))]);
    deep.read_block_entity(BlockPos::ZERO, (0..crate::nbt::MAX_DEPTH).fold(Compound::new(), nest), &registry);
    let deep = Patch::between(&source, &deep, &registry).unwrap();
    assert!(large.apply(&mut source.clone(), &registry).unwrap().sections().eq(chunk.sections()));

    let path = folder.path().join("w.hbw");
    let mut file = WorldFile::at(&path);
    file.write(saved(&[(1, b"a")])).unwrap();
    let mut worlds = [saved(&[]), saved(&[]), saved(&[(9_000_000, b"far")]), saved(&[])];
    for (world, patch) in worlds.iter_mut().zip([large, deep]) {
        Arc::make_mut(&mut world.dimensions.get_mut("a").unwrap().patches).insert(ChunkPos::new(0, 0), patch);
    }
    worlds[3].header.tick_rate = f64::NAN;
    for world in worlds {
        assert!(matches!(file.write(world).unwrap_err().fault, Fault::WouldNotOpen(_)));
        assert_eq!(read(&path), saved(&[(1, b"a")]));
    }
}

#[test]
fn a_patch_holds_a_chunks_entities_and_that_they_are_gone() {
    let (registry, empty) = (Registry::builtin(), Chunk::new(0..1));
    let mut peopled = empty.clone();
    peopled.entities.insert(crate::entity::Entity::item(crate::item::Stack::of("egg", 3), glam::DVec3::ONE));
    for (source, edited) in [(&empty, &peopled), (&peopled, &empty)] {
        let laid = Patch::between(source, edited, &registry).unwrap().apply(&mut source.clone(), &registry).unwrap();
        assert_eq!(laid.entities.to_saved(&registry), edited.entities.to_saved(&registry));
    }
}

fn cells() -> impl Strategy<Value = Vec<(i32, usize)>> {
    prop::collection::vec((-512..512, 0..4usize), 0..300)
}

proptest! {
    #![proptest_config(crate::testing::seeded(60))]

    #[test]
    fn a_patch_turns_the_source_into_the_edited_chunk(first in cells(), second in cells()) {
        let registry = Registry::builtin();
        let source = edited(&Chunk::new(-1..1), &first, &registry);
        let wanted = edited(&source, &second, &registry);
        let patch = Patch::between(&source, &wanted, &registry);
        let found = patch.map_or(source.clone(), |patch| patch.apply(&mut source.clone(), &registry).unwrap());
        prop_assert!(found.sections().eq(wanted.sections()));
        prop_assert!(found.block_entities(ChunkPos::default()).eq(wanted.block_entities(ChunkPos::default())));
        prop_assert_eq!(Patch::between(&wanted, &found, &registry), None);
    }

    #[test]
    fn every_edit_is_found_again_over_any_other_source(first in cells(), second in cells(), other in cells()) {
        let (registry, blank) = (Registry::builtin(), Chunk::new(-1..1));
        let source = edited(&blank, &first, &registry);
        let Some(patch) = Patch::between(&source, &edited(&source, &second, &registry), &registry) else { return Ok(()) };
        let mut other = edited(&blank, &other, &registry);
        let laid = patch.apply(&mut other, &registry).unwrap();
        prop_assert_eq!(Patch::between(&other, &laid, &registry), Some(patch));
    }

    #[test]
    fn a_damaged_patch_never_panics(cells in cells(), damage in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..4)) {
        let (registry, mut chunk) = (Registry::load(&[]).unwrap(), Chunk::new(-1..1));
        let Some(patch) = Patch::between(&chunk, &edited(&chunk, &cells, &registry), &registry) else { return Ok(()) };
        let (packed, mut bytes) = (patch.bytes().unwrap(), Vec::new());
        std::io::copy(&mut lz4_flex::frame::FrameDecoder::new(&packed[4..]), &mut bytes).unwrap();
        for (at, byte) in damage {
            *at.get_mut(&mut bytes) = byte;
        }
        let mut packer = lz4_flex::frame::FrameEncoder::new(packed[..4].to_vec());
        std::io::Write::write_all(&mut packer, &bytes).unwrap();
        let _ = Patch::held(&packer.finish().unwrap()).apply(&mut chunk, &registry);
        prop_assert!(chunk.section_range().len() <= 1024);
    }
}
