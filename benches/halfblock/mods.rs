//! A forest of a mod's blocks, drawn from their models, beside the same forest of the game's.

use std::fs;
use std::sync::Arc;

use divan::Bencher;
use glam::{DVec3, UVec2};
use halfblock::block::Registry;
use halfblock::geom::{BlockBox, BlockPos, ChunkPos, Pose};
use halfblock::light;
use halfblock::picture::Picture;
use halfblock::render::{Camera, Look, Renderer, Scene};
use halfblock::world::{Chunk, Dimension, World};
use tempfile::TempDir;

const FRAMES: u32 = 60;

/// Each block's name, parent and textures. Its state file turns it four ways, as mods do to hide the pattern.
const BLOCKS: [(&str, &str, &str); 4] = [
    ("grass_block", "grass_block", ""),
    ("oak_log", "cube_column", r#""side": "block/oak_log", "end": "block/oak_log_top""#),
    ("oak_leaves", "leaves", r#""all": "block/oak_leaves""#),
    ("short_grass", "tinted_cross", r#""cross": "block/short_grass""#),
];

fn the_mod() -> TempDir {
    let folder = TempDir::new().unwrap();
    let write = |path: String, text: String| {
        let path = folder.path().join("assets/forest").join(path);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, text)).unwrap();
    };
    for (name, parent, textures) in BLOCKS {
        let turns = [0, 90, 180, 270].map(|y| format!(r#"{{"model": "forest:block/{name}", "y": {y}}}"#)).join(",");
        write(format!("blockstates/{name}.json"), format!(r#"{{"variants": {{"": [{turns}]}}}}"#));
        write(
            format!("models/block/{name}.json"),
            format!(r#"{{"parent": "block/{parent}", "textures": {{{textures}}}}}"#),
        );
    }
    folder
}

fn forest(registry: &Registry, namespace: &str) -> World {
    let [ground, log, leaves, grass] = BLOCKS.map(|(name, ..)| registry.named(&format!("{namespace}:{name}")));
    let mut chunk = Chunk::new(0..1);
    let mut fill = |low: [i32; 3], high: [i32; 3], state, every: usize| {
        for pos in BlockBox::new(low.into(), high.into()).cells().step_by(every) {
            chunk.set_block(pos, state);
        }
    };
    fill([0, 0, 0], [15, 0, 15], ground, 1);
    fill([0, 1, 0], [15, 1, 15], grass, 5);
    for BlockPos { x, z, .. } in [[3, 0, 4], [11, 0, 3], [5, 0, 12], [12, 0, 11]].map(BlockPos::from) {
        fill([x - 2, 4, z - 2], [x + 2, 6, z + 2], leaves, 1);
        fill([x, 1, z], [x, 5, z], log, 1);
    }
    light::light_chunk(&mut chunk, registry, true);
    let mut world = World::default();
    for pos in ChunkPos::new(0, 0).square(6) {
        world.insert(pos, chunk.clone());
        light::join(&mut world, registry, pos);
    }
    world
}

/// Each sample is one turn, on one core.
#[divan::bench(sample_count = 10, args = ["minecraft", "forest"])]
fn turning_in_a_forest_of(bencher: Bencher, namespace: &str) {
    let (folder, dimension) = (the_mod(), Dimension::overworld());
    let registry = Arc::new(Registry::load(&[folder.path().into()]).unwrap());
    let world = forest(&registry, namespace);
    let (scene, look) = (Scene::new(&world, &registry, &dimension), Look::default());
    let camera = |frame: u32| Camera::new(Pose::standing(DVec3::new(8.5, 8.0, 8.5), 6.0 * f64::from(frame), 20.0));
    let (mut renderer, mut picture) = (Renderer::new(Arc::default()), Picture::new(UVec2::new(200, 100)));
    renderer.draw_complete(&scene, &camera(0), &look, &mut picture);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    bencher.bench_local(|| {
        pool.install(|| {
            (0..FRAMES).for_each(|frame| _ = renderer.draw(&scene, &camera(frame), &look, &mut picture, 1.0));
        });
    });
}
