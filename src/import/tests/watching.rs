//! A server that saves while its world is being read.

use super::fixtures::*;
use super::*;
use crate::import::chunk::Stored;
use crate::world::summary::RegionPos;

/// Rewrites a file so that its time differs even where the clock is coarse.
fn resave(folder: &Folder, name: &str, bytes: &[u8]) {
    let later = folder.path(name).metadata().map(|old| old.modified().unwrap() + std::time::Duration::from_secs(1));
    write(&folder.path(name), bytes);
    if let Ok(later) = later {
        std::fs::File::open(folder.path(name)).unwrap().set_modified(later).unwrap();
    }
}

#[test]
fn only_the_saved_chunks_are_reported_and_only_once() {
    let folder = Folder::of(&[flat("stone"), flat("stone"), flat("stone")]);
    let source = folder.source();
    load(&*source, 0, 0);
    let stamp = source.archive().unwrap().stamp(RegionPos::ZERO);
    let mut saved = region(&[flat("stone"), flat("gold_block"), flat("stone")]);
    saved[4096 + 4] += 1;
    resave(&folder, "region/r.0.0.mca", &saved);
    // The last chunk was saved in the header's latest second, and may have been saved again within it.
    assert_eq!(source.take_changes(), [ChunkPos::new(1, 0), ChunkPos::new(2, 0)]);
    assert_eq!(source.take_changes(), []);
    assert_block(&*source, [16, 0, 0], "gold_block");
    assert_ne!(source.archive().unwrap().stamp(RegionPos::ZERO), stamp);
}

#[test]
fn a_file_replaced_under_the_same_header_is_noticed() {
    let folder = Folder::of(&[flat("stone"), flat("stone")]);
    let source = folder.source();
    load(&*source, 0, 0);
    resave(&folder, "region/r.0.0.mca", &region(&[flat("sand"), flat("stone")]));
    assert!(source.take_changes().contains(&ChunkPos::new(0, 0)));
}

#[test]
fn regions_that_come_and_go_are_noticed() {
    let folder = Folder::of(&[flat("stone")]);
    let source = folder.source();
    assert_eq!((source.take_changes().len(), source.bounds().unwrap().max.x), (0, 15));
    resave(&folder, "region/r.1.0.mca", &region(&[flat("sand")]));
    assert!(source.take_changes().contains(&ChunkPos::new(32, 0)));
    assert_eq!(source.bounds().unwrap().max.x, 527);
    std::fs::remove_file(folder.path("region/r.0.0.mca")).unwrap();
    assert!(source.take_changes().contains(&ChunkPos::new(0, 0)));
    assert_eq!(source.take_changes(), []);
}

#[test]
fn a_half_written_chunk_is_tried_again_when_its_file_changes_and_not_before() {
    let whole = region(&[flat("stone"), flat("stone"), flat("stone")]);
    let mut torn = whole.clone();
    torn[8192 + 20..8192 + 60].fill(0);
    let folder = Folder::new().with("region/r.0.0.mca", torn);
    let source = folder.source();
    assert!(source.load(ChunkPos::new(0, 0), &Registry::builtin()).is_err());
    assert_eq!((source.take_changes(), source.take_changes()), (vec![], vec![]));
    let mut finished = whole;
    finished[4096 + 8] += 1;
    resave(&folder, "region/r.0.0.mca", &finished);
    assert!(source.take_changes().contains(&ChunkPos::new(0, 0)));
    assert_block(&*source, [0, 0, 0], "stone");
}

#[test]
fn a_chunk_that_moves_while_its_region_is_open_is_not_mistaken_for_another() {
    let at = |x: i32, block: &str| zlib(&raw(&with(with(flat(block), "xPos", nbt!(x)), "zPos", nbt!(0))));
    let folder =
        Folder::new().with("region/r.0.0.mca", region_of_packed([(0, 2, at(0, "stone")), (1, 2, at(1, "sand"))]));
    let source = folder.save("").dimension(None).unwrap();
    let open = source.store.open(RegionPos::ZERO);
    resave(&folder, "region/r.0.0.mca", &region_of_packed([(1, 2, at(1, "sand")), (0, 2, at(0, "stone"))]));
    let read = source.read(&open, ChunkPos::new(0, 0), |stored: &Stored| {
        stored.stored(BlockPos::ZERO, crate::import::names::Numbering::Definitions)
    });
    assert_eq!(read.unwrap().unwrap(), "minecraft:stone");
}
