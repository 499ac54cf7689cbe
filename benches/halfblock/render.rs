//! Meshing and frames, at the start of the generated world with seed 42.

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

use divan::Bencher;
use divan::counter::ItemsCount;
use glam::{DVec3, UVec2};
use halfblock::block::{Registry, StateId};
use halfblock::geom::{BlockBox, ChunkPos, Pose, SectionPos, cell_of};
use halfblock::light;
use halfblock::picture::Picture;
use halfblock::render::{Camera, Look, Meshes, Renderer, Scene};
use halfblock::survey::Survey;
use halfblock::terrain::Generator;
use halfblock::world::{ChunkSource, Dimension, World};

/// In chunks: enough for the largest picture.
const LOADED: i32 = 13;

struct Landscape {
    registry: Arc<Registry>,
    dimension: Dimension,
    world: World,
    survey: Survey,
    start: Pose,
}

static LANDSCAPE: LazyLock<Landscape> = LazyLock::new(|| {
    let (generator, registry, mut world) = (Arc::new(Generator::new(42)), Registry::builtin(), World::default());
    let (start, dimension) = (generator.start(&registry), generator.dimension().clone());
    for pos in ChunkPos::of(cell_of(start.eye)).square(LOADED) {
        let mut chunk = generator.chunk(pos, &registry);
        light::light_chunk(&mut chunk, &registry, true);
        world.insert(pos, chunk);
        light::join(&mut world, &registry, pos);
    }
    Landscape { survey: Survey::with_cache(generator, Arc::clone(&registry), None), registry, dimension, world, start }
});

/// In the morning, when there are shadows to draw.
fn scene() -> Scene<'static> {
    let Landscape { registry, dimension, world, survey, .. } = &*LANDSCAPE;
    Scene { survey: Some(survey), time_of_day: 1500, ..Scene::new(world, registry, dimension) }
}

/// Each item is a section that is not all air.
mod mesh {
    use super::{
        BTreeSet, Bencher, BlockBox, ChunkPos, ItemsCount, LANDSCAPE, Meshes, SectionPos, StateId, cell_of, scene,
    };

    fn chunks() -> impl Iterator<Item = ChunkPos> {
        ChunkPos::of(cell_of(LANDSCAPE.start.eye)).square(2)
    }

    fn sections() -> Vec<SectionPos> {
        let of_chunk = |pos: ChunkPos| {
            let sections = LANDSCAPE.world.chunk(pos).into_iter().flat_map(|chunk| chunk.sections());
            sections
                .filter(|(_, section)| section.blocks.uniform() != Some(StateId::AIR))
                .map(move |(y, _)| pos.section(y))
        };
        chunks().flat_map(of_chunk).collect()
    }

    /// With gathering the cells, models, liquids, light, occlusion and tints.
    #[divan::bench(sample_count = 30)]
    fn halfblock(bencher: Bencher) {
        let (meshes, scene) = (Meshes::new(), scene());
        bencher
            .counter(ItemsCount::new(sections().len()))
            .bench(|| chunks().map(|pos| meshes.count_faces(&scene, pos)).sum::<usize>());
    }

    /// Geometry alone, from the same cells, gathered beforehand.
    #[divan::bench(sample_count = 30)]
    fn binary_greedy_meshing(bencher: Bencher) {
        let padded = |section: SectionPos| {
            let mut voxels = vec![0; 18 * 18 * 18];
            for cell in BlockBox::new([-1; 3].into(), [16; 3].into()).cells() {
                let at = (cell + 1).as_usizevec3();
                voxels[at.z + 18 * at.x + 18 * 18 * at.y] =
                    LANDSCAPE.world.block(section.origin() + cell).unwrap_or_default().0;
            }
            voxels
        };
        let volumes: Vec<Vec<u16>> = sections().into_iter().map(padded).collect();
        let is_transparent = |state: &u16| *state != 0 && !LANDSCAPE.registry[StateId(*state)].shape.is_opaque_cube();
        let transparent: BTreeSet<u16> = volumes.iter().flatten().copied().filter(is_transparent).collect();
        let mut mesher = binary_greedy_meshing::Mesher::<16>::new();
        bencher.counter(ItemsCount::new(volumes.len())).bench_local(|| {
            for voxels in &volumes {
                mesher.clear();
                mesher.mesh(voxels, &transparent);
                divan::black_box(&mesher.quads);
            }
        });
    }
}

/// Each sample is 60 frames, which is once round when turning. It runs on one core, unless it says otherwise.
mod frame {
    use super::{Arc, Bencher, Camera, DVec3, ItemsCount, LANDSCAPE, Look, Picture, Pose, Renderer, UVec2, scene};

    const FRAMES: u32 = 60;
    const LARGE: UVec2 = UVec2::new(632, 316);

    struct Case {
        renderer: Renderer,
        size: UVec2,
        view_distance: u32,
        threads: usize,
        /// Degrees and blocks a frame.
        turn: f64,
        rise: f64,
    }

    fn turning() -> Case {
        let (renderer, size) = (Renderer::new(Arc::default()), UVec2::new(200, 100));
        Case { renderer, size, view_distance: 512, threads: 1, turn: 360.0 / f64::from(FRAMES), rise: 0.0 }
    }

    fn run(bencher: Bencher, mut case: Case) {
        let (scene, start, mut picture) = (scene(), LANDSCAPE.start, Picture::new(case.size));
        let look = || Look { view_distance: case.view_distance, ..Look::default() };
        case.renderer.draw_complete(&scene, &Camera::new(start), &look(), &mut picture);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(case.threads).build().unwrap();
        bencher.counter(ItemsCount::new(FRAMES)).bench_local(|| {
            pool.install(|| {
                for frame in (0..FRAMES).map(f64::from) {
                    let pose =
                        Pose { eye: start.eye + DVec3::Y * case.rise * frame, ..start.turned(case.turn * frame, 0.0) };
                    case.renderer.draw(&scene, &Camera::new(pose), &look(), &mut picture, 1.0);
                }
            });
        });
    }

    #[divan::bench(sample_count = 10, args = [128, 512, 2048])]
    fn turning_at(bencher: Bencher, view_distance: u32) {
        run(bencher, Case { view_distance, ..turning() });
    }

    /// Moving draws the far terrain afresh in every frame.
    #[divan::bench(sample_count = 10, args = [512, 2048])]
    fn turning_and_rising_at(bencher: Bencher, view_distance: u32) {
        run(bencher, Case { view_distance, rise: 0.4, ..turning() });
    }

    #[divan::bench(sample_count = 10)]
    fn still(bencher: Bencher) {
        run(bencher, Case { turn: 0.0, ..turning() });
    }

    #[divan::bench(sample_count = 5)]
    fn scalar(bencher: Bencher) {
        run(bencher, Case { renderer: Renderer::scalar(Arc::default()), ..turning() });
    }

    #[divan::bench(sample_count = 5)]
    fn ten_times_the_pixels(bencher: Bencher) {
        run(bencher, Case { size: LARGE, ..turning() });
    }

    #[divan::bench(sample_count = 10)]
    fn ten_times_the_pixels_on_two_cores(bencher: Bencher) {
        run(bencher, Case { size: LARGE, threads: 2, ..turning() });
    }
}
