use std::ops::Range;

use proptest::prelude::*;
use rustc_hash::FxHashMap;

use super::*;
use crate::block::StateId;
use crate::geom::BlockBox;
use crate::testing::seeded;

const BLOCKS: [&str; 8] = ["air", "stone", "stone", "glass", "water", "oak_leaves", "torch", "glowstone"];
/// Three chunks of different heights that meet at the origin; the fourth is absent.
const CHUNKS: [(ChunkPos, Range<i32>); 3] =
    [(ChunkPos::new(0, 0), -1..1), (ChunkPos::new(-1, 0), 0..2), (ChunkPos::new(0, -1), 0..1)];

fn block(name: &str) -> StateId {
    Registry::builtin().parse(name).unwrap()
}

fn fill(world: &mut World, area: BlockBox, name: &str) -> Vec<BlockPos> {
    let state = block(name);
    area.cells().filter(|&pos| world.set_block(pos, state).is_some()).collect()
}

fn edit(world: &mut World, area: BlockBox, name: &str) {
    let changed = fill(world, area, name);
    update(world, &Registry::builtin(), &changed);
}

/// Loads the chunks of `unlit` one by one, as the engine does.
fn loaded(unlit: &World, has_sky: bool) -> World {
    let (registry, mut world) = (Registry::builtin(), World::default());
    for (pos, chunk) in unlit.chunks() {
        let mut chunk = Chunk::clone(chunk);
        light_chunk(&mut chunk, &registry, has_sky);
        world.insert(pos, chunk);
        join(&mut world, &registry, pos);
    }
    world
}

/// The rule as the manual states it, by a plain search over every cell.
fn recomputed(world: &World, has_sky: bool) -> FxHashMap<BlockPos, Light> {
    let registry = Registry::builtin();
    let (mut opacities, mut sky, mut lamps) = (FxHashMap::default(), Vec::new(), Vec::new());
    for (pos, chunk) in world.chunks() {
        for (x, z) in itertools::iproduct!(0..16, 0..16) {
            let mut open = has_sky;
            for y in (chunk.height_range().start..=32).rev() {
                let cell = pos.origin() + BlockPos::new(x, y, z);
                let state = &registry[chunk.block(cell)];
                open &= state.opacity == 0;
                sky.extend(open.then_some((cell, FULL)));
                lamps.push((cell, state.emission));
                opacities.extend(chunk.height_range().contains(&y).then_some((cell, state.opacity)));
            }
        }
    }
    let [sky, lamps] = [sky, lamps].map(|sources| {
        let mut levels: FxHashMap<BlockPos, u8> = sources.iter().copied().collect();
        let mut queue: std::collections::VecDeque<_> = sources.into_iter().filter(|source| source.1 > 0).collect();
        while let Some((cell, level)) = queue.pop_front() {
            for next in Direction::ALL.map(|direction| cell + direction) {
                let arriving = opacities.get(&next).map_or(0, |&opacity| level.saturating_sub(opacity.max(1)));
                if arriving > levels.get(&next).copied().unwrap_or(0) {
                    levels.insert(next, arriving);
                    queue.push_back((next, arriving));
                }
            }
        }
        levels
    });
    opacities.keys().map(|cell| (*cell, Light::new(sky.get(cell).copied().unwrap_or(0), lamps[cell]))).collect()
}

fn boxes(largest: i32, count: Range<usize>) -> impl Strategy<Value = Vec<(BlockBox, &'static str)>> {
    let corner = (-12..8, -6..32, -12..8).prop_map(BlockPos::from);
    let size = (0..largest, 0..3, 0..largest).prop_map(BlockPos::from);
    let area = (corner, size).prop_map(|(corner, size)| BlockBox::new(corner, corner + size));
    prop::collection::vec((area, prop::sample::select(&BLOCKS[..])), count)
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn loads_and_edits_give_the_light_of_a_full_recomputation(
        terrain in boxes(24, 4..16),
        batches in prop::collection::vec(boxes(5, 1..8), 1..12),
        has_sky in prop::bool::weighted(0.8),
    ) {
        let mut world = World::default();
        for (pos, sections) in CHUNKS {
            world.insert(pos, Chunk::new(sections));
        }
        for &(area, name) in &terrain {
            fill(&mut world, area, name);
        }
        let mut world = loaded(&world, has_sky);
        for (pos, light) in recomputed(&world, has_sky) {
            prop_assert_eq!(world.light(pos), Some(light), "loaded, at {}", pos);
        }
        let clearing = terrain.iter().step_by(3).map(|&(area, _)| (area, "air")).collect();
        for batch in batches.into_iter().chain([clearing]) {
            let changed: Vec<_> = batch.into_iter().flat_map(|(area, name)| fill(&mut world, area, name)).collect();
            update(&mut world, &Registry::builtin(), &changed);
        }
        for (pos, light) in recomputed(&world, has_sky) {
            prop_assert_eq!(world.light(pos), Some(light), "edited, at {}", pos);
        }
    }
}

#[test]
fn a_torch_shines_across_chunk_borders_until_it_is_taken() {
    let mut world = World::void(-4..20);
    edit(&mut world, BlockBox::cell(BlockPos::ZERO), "torch");
    let levels = [0, -1, -13, -14].map(|x| world.light(BlockPos::new(x, 0, 0)).unwrap().block());
    assert_eq!(levels, [14, 13, 1, 0]);
    edit(&mut world, BlockBox::cell(BlockPos::ZERO), "air");
    let mut sections = world.chunks().flat_map(|(_, chunk)| chunk.sections());
    assert!(sections.all(|(_, section)| section.light.uniform() == Some(Light::OPEN_SKY)));
}

#[test]
fn sky_light_fades_by_three_in_water() {
    let mut world = World::default();
    world.insert(ChunkPos::default(), Chunk::new(-2..3));
    fill(&mut world, BlockBox::new(BlockPos::new(0, -32, 0), BlockPos::new(15, 9, 15)), "water");
    let world = loaded(&world, true);
    assert_eq!([10, 9, 8, 6, 5].map(|y| world.light(BlockPos::new(3, y, 3)).unwrap().sky()), [15, 12, 9, 3, 0]);
    let chunk = world.chunk(ChunkPos::default()).unwrap();
    let uniform: Vec<_> = chunk.sections().map(|(_, section)| section.light.uniform()).collect();
    assert_eq!(uniform, [Some(Light::DARK), Some(Light::DARK), None, Some(Light::OPEN_SKY), Some(Light::OPEN_SKY)]);
}

#[test]
fn an_edit_that_changes_no_light_keeps_its_stamp() {
    let mut world = World::void(-4..20);
    let cell = BlockBox::cell(BlockPos::ZERO);
    edit(&mut world, cell, "stone");
    let stamp = |world: &World| world.section(ChunkPos::default().section(0)).unwrap().light.stamp();
    let before = stamp(&world);
    edit(&mut world, cell, "dirt");
    assert_eq!(stamp(&world), before);
}
