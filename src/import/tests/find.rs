//! Searching, against a look at every cell.

use std::ops::ControlFlow;

use proptest::prelude::*;

use super::fixtures::*;
use super::*;
use crate::geom::BlockBox;
use crate::testing::seeded;
use crate::world::World;
use crate::world::find::{Report, Search, Wanted};

fn find(
    source: &dyn ChunkSource,
    block: &str,
    edited: &World,
    from: BlockPos,
    area: Option<BlockBox>,
) -> Vec<BlockPos> {
    let (registry, mut found) = (Registry::builtin(), Vec::new());
    let wanted = [Wanted::parse(block, &registry).unwrap()];
    let (search, mut nearest) =
        (Search { source, registry: &registry, wanted: &wanted, edited, from, area }, Vec::new());
    let note = |places: &mut Vec<BlockPos>, report: Report| {
        if let Report::Found(cell) = report {
            places.push(cell.pos);
        }
        ControlFlow::<()>::Continue(())
    };
    let _ = search.run(|report| note(&mut found, report));
    let _ = search.run_nearest(2, None, |report| note(&mut nearest, report));
    assert_eq!(nearest, found[..found.len().min(2)]);
    found
}

#[test]
fn properties_and_stars_narrow_and_widen() {
    let cells = [
        ([0, 0, 0], "oak_log[axis=x]"),
        ([1, 0, 0], "oak_log[axis=y]"),
        ([2, 0, 0], "birch_log"),
        ([3, 0, 0], "mod:log"),
    ];
    let folder =
        Folder::of(&[chunk(&[section(0, &cells)]), numbered_chunk(&[([0, 0, 0], 175, 4), ([0, 1, 0], 175, 8)], &[])]);
    let xs = |block| {
        find(&*folder.source(), block, &World::default(), BlockPos::ZERO, None).iter().map(|pos| pos.x).collect_vec()
    };
    assert_eq!(xs("oak_log"), [0, 1]);
    assert_eq!(xs("minecraft:oak_log[axis=y]"), [1]);
    assert_eq!(xs("*_LOG"), [0, 1, 2]);
    assert_eq!(xs("b*c*g"), [2]);
    assert_eq!(xs("mod:log"), [3]);
    assert_eq!(xs("rose_bush"), [16, 16]);
}

#[test]
fn an_edited_chunk_takes_the_place_of_the_stored_one() {
    let folder = Folder::of(&[chunk(&[section(0, &[([0, 0, 0], "tnt")])])]);
    let (mut chunk, mut edited) = (Chunk::new(0..1), World::default());
    chunk.set_block(BlockPos::ONE, Registry::builtin().parse("tnt").unwrap());
    edited.insert(ChunkPos::new(0, 0), chunk.clone());
    edited.insert(ChunkPos::new(-100, 0), chunk);
    assert_eq!(
        find(&*folder.source(), "tnt", &edited, BlockPos::ZERO, None),
        [BlockPos::ONE, BlockPos::new(-1599, 1, 1)]
    );
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn every_match_comes_once_and_nearest_first(
        places in prop::collection::btree_map((-2..1, 0..1024_usize), (-4..20_i8, [0..16_usize, 0..16, 0..16]), 1..40),
        from in [-900..900, -64..320, -100..600],
        corner in [-1024..0, -64..100, 0..256],
    ) {
        let (mut folder, mut expected, from) = (Folder::new(), Vec::new(), BlockPos::from(from));
        for (region, chunks) in &places.iter().chunk_by(|((region, _), _)| *region) {
            let chunks = chunks.map(|(&(_, slot), &(y, [cx, cy, cz]))| {
                let origin = ChunkPos::new(region * 32 + slot as i32 % 32, slot as i32 / 32).section(y.into()).origin();
                expected.push(origin + BlockPos::new(cx as i32, cy as i32, cz as i32));
                (slot, 3, raw(&chunk(&[section(y, &[([cx, cy, cz], "diamond_ore")])])))
            });
            folder = folder.with(&format!("region/r.{region}.0.mca"), region_of_packed(chunks));
        }
        expected.sort_by_key(|pos| (pos.distance_squared(from), pos.to_array()));
        prop_assert_eq!(&find(&*folder.source(), "diamond_ore", &World::default(), from, None), &expected);
        let area = BlockBox::new(corner.into(), BlockPos::from(corner) + BlockPos::new(700, 200, 300));
        expected.retain(|pos| area.contains(*pos));
        prop_assert_eq!(find(&*folder.source(), "diamond_ore", &World::default(), from, Some(area)), expected);
    }
}
