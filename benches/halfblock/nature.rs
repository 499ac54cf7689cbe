//! Light and the natural rules. In `ticks`, each sample is one tick of a running world, with its light.

use divan::Bencher;
use halfblock::block::{Registry, StateId};
use halfblock::geom::{BlockBox, BlockPos, ChunkPos};
use halfblock::world::World;

mod light {
    use halfblock::light::{join, light_chunk, update};
    use halfblock::terrain::Generator;

    use super::{Bencher, BlockPos, ChunkPos, Registry, StateId, World};

    fn generated(radius: i32) -> World {
        let (generator, registry, mut world) = (Generator::new(1), Registry::builtin(), World::default());
        for pos in ChunkPos::default().square(radius) {
            world.insert(pos, generator.chunk(pos, &registry));
        }
        world
    }

    fn lit(unlit: &World) -> World {
        let (registry, mut world) = (Registry::builtin(), World::default());
        for (pos, chunk) in unlit.chunks() {
            let mut chunk = (**chunk).clone();
            light_chunk(&mut chunk, &registry, true);
            world.insert(pos, chunk);
            join(&mut world, &registry, pos);
        }
        world
    }

    /// The baseline for lighting them.
    #[divan::bench(sample_count = 20)]
    fn generate_81_chunks() -> World {
        generated(4)
    }

    #[divan::bench(sample_count = 20)]
    fn light_81_chunks(bencher: Bencher) {
        let unlit = generated(4);
        bencher.bench_local(|| lit(&unlit));
    }

    /// The baseline for an edit: lighting afresh all that it can reach.
    #[divan::bench]
    fn relight_9_chunks(bencher: Bencher) {
        let unlit = generated(1);
        bencher.bench_local(|| lit(&unlit));
    }

    #[divan::bench(args = ["torch", "stone"])]
    fn place_and_remove(bencher: Bencher, block: &str) {
        let (mut world, registry) = (lit(&generated(1)), Registry::builtin());
        let ground = world.chunk(ChunkPos::default()).and_then(|chunk| chunk.highest(8, 8, |id| id != StateId::AIR));
        let (pos, block) = (BlockPos::new(8, ground.unwrap() + 4, 8), registry.named(block));
        bencher.bench_local(|| {
            for state in [block, StateId::AIR] {
                world.set_block(pos, state);
                update(&mut world, &registry, &[pos]);
            }
        });
    }
}

mod ticks {
    use halfblock::sim::{Action, GameRules, Simulation};
    use halfblock::terrain;

    use super::{Bencher, BlockBox, BlockPos, Registry, World};

    const SIDE: i32 = 128;

    fn fill(sim: &mut Simulation, from: [i32; 3], to: [i32; 3], block: &str, strict: bool) {
        let (area, state) = (BlockBox::new(from.into(), to.into()), sim.registry().named(block));
        sim.apply(Action::Fill { area, state, nbt: None, strict }).unwrap();
    }

    /// A field of grass, [`SIDE`] blocks square, with a wall round it.
    fn field(wall: i32) -> Simulation {
        let mut sim = Simulation::new(World::void(-1..4), Registry::builtin(), 1);
        sim.apply(Action::Rules(GameRules { random_tick_speed: 3, ..GameRules::still() })).unwrap();
        fill(&mut sim, [-1, -1, -1], [SIDE, wall, SIDE], "stone", true);
        fill(&mut sim, [0, 0, 0], [SIDE - 1, wall, SIDE - 1], "air", true);
        fill(&mut sim, [0, -1, 0], [SIDE - 1, -1, SIDE - 1], "grass_block", true);
        sim
    }

    fn forest() -> Simulation {
        let (mut sim, registry) = (field(0), Registry::builtin());
        for (seed, (x, z)) in (0..).zip(itertools::iproduct!((4..SIDE - 4).step_by(5), (4..SIDE - 4).step_by(5))) {
            for (offset, state) in terrain::tree(&registry[registry.named("oak_sapling")], seed, &registry) {
                sim.apply(Action::Set { pos: BlockPos::new(x, 0, z) + offset, state, nbt: None, strict: true })
                    .unwrap();
            }
        }
        sim
    }

    fn run(bencher: Bencher, mut sim: Simulation) {
        sim.flush_light();
        sim.take_events();
        bencher.bench_local(|| {
            sim.step().unwrap();
            sim.flush_light();
            sim.take_events()
        });
    }

    /// The baseline.
    #[divan::bench(sample_count = 2000, sample_size = 1)]
    fn forest_at_rest(bencher: Bencher) {
        run(bencher, forest());
    }

    /// 576 trees, lit at 144 places at once.
    #[divan::bench(sample_count = 2000, sample_size = 1)]
    fn forest_fire(bencher: Bencher) {
        let mut sim = forest();
        for (x, z) in itertools::iproduct!((5..SIDE - 4).step_by(10), (4..SIDE - 4).step_by(10)) {
            fill(&mut sim, [x, 2, z], [x, 4, z], "fire", false);
        }
        run(bencher, sim);
    }

    /// A reservoir runs out over a slope of terraces, on a front as wide as the field.
    #[divan::bench(sample_count = 900, sample_size = 1)]
    fn dam_break(bencher: Bencher) {
        let mut sim = field(44);
        for x in 0..SIDE {
            fill(&mut sim, [x, 0, 0], [x, (SIDE - x.max(8)) / 4, SIDE - 1], "stone", true);
        }
        fill(&mut sim, [0, 31, 0], [7, 42, SIDE - 1], "water", true);
        fill(&mut sim, [8, 31, 0], [8, 42, SIDE - 1], "stone", true);
        fill(&mut sim, [8, 31, 0], [8, 42, SIDE - 1], "air", false);
        run(bencher, sim);
    }

    /// The floor goes from under a lake as large as the field, so that 16,384 cells fall in one tick.
    #[divan::bench(sample_count = 60, sample_size = 1)]
    fn lake_drop(bencher: Bencher) {
        let mut sim = field(12);
        fill(&mut sim, [0, 10, 0], [SIDE - 1, 10, SIDE - 1], "stone", true);
        fill(&mut sim, [0, 11, 0], [SIDE - 1, 11, SIDE - 1], "water", true);
        fill(&mut sim, [0, 10, 0], [SIDE - 1, 10, SIDE - 1], "air", false);
        run(bencher, sim);
    }
}
