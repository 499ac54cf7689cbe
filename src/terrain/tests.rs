use std::collections::BTreeSet;
use std::sync::Arc;

use glam::Vec3Swizzles;
use itertools::{Itertools, iproduct};
use strum::IntoEnumIterator;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::blocks::Block;
use super::site::Zone;
use super::*;
use crate::block::{Behaviour, StateCache};
use crate::geom::{BlockPos, Direction};
use crate::world::World;
use crate::world::summary::{Column, Cover, TopBlocks, TopView};

/// The nearest chunk to the origin, on a coarse grid, whose middle is as `wanted`.
fn find(generator: &Generator, wanted: impl Fn(&Site) -> bool) -> Option<ChunkPos> {
    let ring =
        |radius: i32| ChunkPos::default().square(radius).filter(move |pos| pos.x.abs().max(pos.z.abs()) == radius);
    let mut chunks = (0..90).flat_map(ring).map(|pos| ChunkPos::new(pos.x * 5, pos.z * 5));
    chunks.find(|pos| wanted(&generator.site(pos.origin().xz() + 8)))
}

/// A chunk of every zone, one on a shore and one with a cave's mouth.
fn palettes(generator: &Generator) -> Vec<ChunkPos> {
    let zones =
        Zone::iter().map(|zone| find(generator, |site| site.zone == zone).unwrap_or_else(|| panic!("no {zone:?}")));
    let shore = find(generator, |site| site.ground == land::SEA_LEVEL && site.top == Block::Sand && site.patch > 0.6);
    let mouth = find(generator, |site| site.is_open && generator.caves.is_hollow(site.place.extend(site.ground).xzy()));
    zones.chain([shore.unwrap(), mouth.unwrap()]).collect()
}

fn cells(pos: ChunkPos, chunk: &Chunk) -> impl Iterator<Item = (BlockPos, StateId)> {
    let filled = chunk.sections().filter(|(_, section)| section.blocks.uniform() != Some(StateId::AIR));
    let heights = filled.flat_map(|(y, _)| y * 16..y * 16 + 16).collect_vec();
    iproduct!(heights, 0..16, 0..16)
        .map(move |(y, z, x)| pos.origin() + IVec3::new(x, y, z))
        .map(|at| (at, chunk.block(at)))
}

fn hash(seed: i64, around: ChunkPos) -> u64 {
    let (generator, registry, names) = (Generator::new(seed), Registry::builtin(), StateCache::new());
    let mut hasher = Xxh3::new();
    for pos in around.square(1).map(|pos| around.offset((pos.x - around.x) * 23, (pos.z - around.z) * 23)) {
        let chunk = generator.chunk(pos, &registry);
        for (at, state) in cells(pos, &chunk) {
            hasher.update(names.get(state, || xxh3_64(registry[state].to_string().as_bytes()).to_le_bytes()));
            hasher.update(if at.y == 0 { chunk.biome(at).name().as_bytes() } else { &[] });
        }
    }
    hasher.digest()
}

/// World files hold only their differences from these blocks. If a change moves a hash, raise `GENERATOR_VERSION`.
#[test]
fn seeds_give_the_blocks_that_they_always_have() {
    let places =
        [(0, ChunkPos::new(0, 0)), (-7, ChunkPos::new(-90, 41)), (i64::MAX, ChunkPos::new(1_875_000, -1_875_000))];
    let hashes = places.map(|(seed, around)| format!("{:016x}", hash(seed, around))).join(" ");
    assert_eq!((GENERATOR_VERSION, hashes.as_str()), (1, "a238647f2c4ab280 67ea31f9467d660f 9fe4a97fccf39059"));
}

#[test]
fn every_block_is_one_that_the_registry_knows() {
    let registry = Registry::builtin();
    let palette = Palette::new(&registry);
    let woods = iproduct!(Species::iter(), 0..=1).map(|(species, distance)| palette.wood(species, distance));
    for state in Block::iter().map(|block| palette.get(block)).chain(woods) {
        assert!(registry[state].block.known, "{}", registry[state]);
    }
}

/// What the simulation would do about this cell on its first update, if anything.
fn unrest(world: &World, registry: &Registry, pos: BlockPos) -> Option<&'static str> {
    let at = |offset: IVec3| &registry[world.block(pos + offset).unwrap()];
    let (state, below) = (at(IVec3::ZERO), at(IVec3::NEG_Y));
    let beside = |drop| Direction::HORIZONTAL.into_iter().map(move |side| at(side.offset() - IVec3::Y * drop));
    let is_open = |other: &BlockState| other.fluid.is_none() && other.material.lets_water_through();
    let is_wet = |other: &BlockState| other.fluid.is_some();
    let distance = |other: &BlockState| match other.block.behaviour {
        Behaviour::Log => 0,
        _ => other.number("distance").unwrap_or(7),
    };
    let nearest = || Direction::ALL.map(|side| distance(at(side.offset()))).into_iter().min().unwrap();
    match state.block.behaviour {
        _ if is_wet(state) && beside(0).chain([below]).any(is_open) => Some("flows"),
        Behaviour::Falling if !below.material.solid => Some("falls"),
        Behaviour::Leaves if distance(state) != nearest() + 1 || distance(state) > 6 => Some("has the wrong distance"),
        Behaviour::Cactus if beside(0).any(|other| other.material.solid) => Some("is crowded"),
        Behaviour::Cane if below.id != state.id && !beside(1).any(is_wet) => Some("is dry"),
        _ if state.is("snowy") && at(IVec3::Y).block.behaviour != Behaviour::SnowLayer => Some("lacks its snow"),
        _ if !state.is_air() && !state.material.solid && !is_wet(state) && below.is_air() => Some("floats"),
        _ => None,
    }
}

#[test]
fn a_world_has_every_kind_of_place_and_all_of_it_is_at_rest() {
    let (generator, registry) = (Generator::new(0), Registry::builtin());
    let mut met = BTreeSet::new();
    for pos in palettes(&generator) {
        let mut world = World::default();
        pos.square(1).for_each(|pos| world.insert(pos, generator.chunk(pos, &registry)));
        met.extend(world.chunks().flat_map(|(pos, chunk)| cells(pos, chunk)).map(|(_, state)| state.0).dedup());
        for (at, state) in
            cells(pos, world.chunk(pos).unwrap()).filter(|(at, state)| at.y > 0 && *state != StateId::AIR)
        {
            assert_eq!(unrest(&world, &registry, at), None, "{} at {at}", registry[state]);
        }
    }
    let names = met.into_iter().map(|state| registry[StateId(state)].block.short_name()).collect_vec();
    for name in ["water", "lava", "ice", "snow", "cactus", "sugar_cane", "diamond_ore", "iron_ore", "cherry_leaves"] {
        assert!(names.contains(&name), "no {name}");
    }
}

/// The share of a tile's columns whose estimates have the `same` something as the chunks that they are in.
fn agreement<T: PartialEq>(
    generator: &Generator,
    key: TileKey,
    top_view: TopView,
    same: impl Fn(Column, &Registry) -> T,
) -> f32 {
    let surveyor = Surveyor::new(Registry::builtin(), top_view);
    let estimate = generator.estimate(key, &surveyor);
    let mut real = Tile::empty(key);
    // The corner of a coarse tile is enough.
    let chunks = ChunkPos::of(key.origin().extend(0).xzy()).offset(1, 1).square(1).collect_vec();
    for &pos in &chunks {
        real.set_columns(pos, &surveyor.columns(&mut &generator.chunk(pos, surveyor.registry())));
    }
    let side = 48 >> key.level;
    let seen = |tile: &Tile, (x, z)| same(tile.column(x, z), surveyor.registry());
    iproduct!(0..side, 0..side).filter(|&at| seen(&estimate, at) == seen(&real, at)).count() as f32
        / (side * side) as f32
}

#[test]
fn close_estimates_are_the_tops_of_the_real_chunks() {
    let generator = Generator::new(2);
    let top_views = [(TopBlocks::Material, None), (TopBlocks::Natural, None), (TopBlocks::Game, Some(20))];
    for (pos, (top_blocks, ceiling)) in palettes(&generator).into_iter().zip(top_views.into_iter().cycle()) {
        let key = TileKey::containing(0, pos.origin().xz());
        let top = |column: Column, registry: &Registry| {
            let depth = (column.cover == Cover::Water).then_some(column.depth);
            (Arc::clone(&registry[column.top].block.name), column.y, depth, column.biome)
        };
        let share = agreement(&generator, key, TopView { top_blocks, ceiling }, top);
        assert!(share > 0.995, "{share} at {pos:?} through {top_blocks}");
    }
}

#[test]
fn far_estimates_keep_the_forests_and_the_water_even_at_the_edge_of_the_world() {
    let generator = Generator::new(3);
    let far = [ChunkPos::new(1_875_000, 1_875_000), ChunkPos::new(-1_875_000, 99)];
    let shares = palettes(&generator).into_iter().chain(far).map(|pos| {
        agreement(&generator, TileKey::containing(2, pos.origin().xz()), TopView::LANDSCAPE, |column, _| column.cover)
    });
    let shares = shares.collect_vec();
    assert!(shares.iter().sum::<f32>() / shares.len() as f32 > 0.97, "{shares:?}");
}

#[test]
fn every_seed_starts_in_the_open_with_water_woods_and_heights_in_view() {
    let registry = Registry::builtin();
    for seed in (0..10).chain([i64::MIN, i64::MAX]) {
        let generator = Generator::new(seed);
        let pose = generator.start(&registry);
        let feet = cell_of(pose.feet());
        let chunk = generator.chunk(ChunkPos::of(feet), &registry);
        assert_eq!(chunk.highest(feet.x, feet.z, |state| state != StateId::AIR), Some(feet.y - 1), "seed {seed}");
        assert_eq!(registry[chunk.block(feet - IVec3::Y)].block.short_name(), "grass_block");

        let ahead = iproduct!(1..=44, -7..=7).map(|(step, aside)| {
            let way = pose.level_forward() + pose.right() * f64::from(aside) / 10.0;
            generator.site(cell_of(pose.eye + way * f64::from(step * 10)).xz())
        });
        let ahead = ahead.collect_vec();
        assert!(ahead.iter().any(Site::is_wet), "no water for seed {seed}");
        assert!(ahead.iter().any(|site| site.woods > 0.0), "no woods for seed {seed}");
        assert!(ahead.iter().any(|site| site.ground > 105), "no heights for seed {seed}");
    }
}

#[test]
fn a_sapling_grows_its_own_species_from_its_own_cell() {
    let registry = Registry::builtin();
    for (sapling, log) in [("birch_sapling", "birch_log"), ("dark_oak_sapling", "dark_oak_log"), ("azalea", "oak_log")]
    {
        let cells = tree(&registry[registry.named(sapling)], 5, &registry);
        assert!(cells.contains(&(IVec3::ZERO, registry.named(log))));
        assert!(cells.iter().filter(|(_, state)| registry[*state].block.behaviour == Behaviour::Leaves).count() > 20);
    }
}
