//! The cost of a tick: in a world where nothing happens, and in a recorded piston door, alone and a hundredfold.

use std::path::Path;
use std::sync::Arc;

use divan::Bencher;
use halfblock::block::Registry;
use halfblock::debug::{History, Label};
use halfblock::geom::{BlockPos, ChunkPos};
use halfblock::sim::{Action, GameRules, Simulation};
use halfblock::terrain::Generator;
use halfblock::world::{BlockEntity, ChunkSource, World};
use halfblock::{light, snbt};
use rayon::prelude::*;

/// One tick of generated land under the game's rules, with every chunk in the view ticking. A tick lasts 50 ms.
#[divan::bench(args = [64, 256], sample_count = 200, sample_size = 1)]
fn quiet_world(bencher: Bencher, view: i32) {
    let (registry, generator) = (Registry::builtin(), Generator::new(1));
    let places: Vec<_> = ChunkPos::default().square(view / 16).collect();
    let generate = |pos| {
        let mut chunk = generator.load(pos, &registry).unwrap().unwrap();
        light::light_chunk(&mut chunk, &registry, true);
        Action::Insert(pos, Arc::new(chunk))
    };
    let chunks: Vec<_> = places.into_par_iter().map(generate).collect();
    let mut sim = Simulation::new(World::default(), registry, 1);
    for action in chunks.into_iter().chain([Action::Rules(GameRules::default())]) {
        sim.apply(action).unwrap();
    }
    sim.step().unwrap();
    bencher.bench_local(|| {
        sim.step().unwrap();
        sim.take_events()
    });
}

enum Cue {
    Use(BlockPos),
    Step(u32),
}

/// Copies of the recorded 6x6 door, built and ready, and what its scene then does to them.
struct Doors {
    sim: Simulation,
    cues: Vec<Cue>,
}

impl Doors {
    fn new(count: i32) -> Option<Self> {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/samples/scenes/door_6x6.scene");
        let scene = std::fs::read_to_string(&path).inspect_err(|_| eprintln!("needs {}", path.display())).ok()?;
        let registry = Registry::builtin();
        let mut doors = Self { sim: Simulation::new(World::void(-4..20), Arc::clone(&registry), 0), cues: Vec::new() };
        // The order of dust's updates depends on position. Steps of 2^20 keep it, so that each door does the same work.
        let copies = |x: &str, y: &str, z: &str| {
            let pos = BlockPos::from_array([x, y, z].map(|word| word.parse().unwrap()));
            (0..count).map(move |copy| pos + (BlockPos::new(copy / 10, 0, copy % 10) << 20))
        };
        for line in scene.lines() {
            match line.split(' ').collect::<Vec<_>>()[..] {
                ["setblock", x, y, z, block, "strict"] => {
                    let (block, nbt) = block.split_at(block.find('{').unwrap_or(block.len()));
                    let state = registry.parse(block).unwrap();
                    let nbt = snbt::parse(nbt).ok().map(|tags| Arc::new(BlockEntity::from_nbt(tags, &registry[state])));
                    for pos in copies(x, y, z) {
                        doors.sim.apply(Action::Set { pos, state, nbt: nbt.clone(), strict: true }).unwrap();
                    }
                }
                ["use", x, y, z] => doors.cues.extend(copies(x, y, z).map(Cue::Use)),
                ["tick", "step", steps] => doors.cues.push(Cue::Step(steps.parse().unwrap())),
                _ => {}
            }
        }
        doors.sim.flush_light();
        doors.sim.take_events();
        Some(doors)
    }

    fn play<T>(&self, mut runner: T, apply: fn(&mut T, Action), step: fn(&mut T)) -> T {
        for cue in &self.cues {
            match *cue {
                Cue::Use(pos) => apply(&mut runner, Action::Use(pos)),
                Cue::Step(steps) => (0..steps).for_each(|_| step(&mut runner)),
            }
        }
        runner
    }
}

/// The scene's 74 ticks as the debugger runs them.
#[divan::bench(args = [1, 100], max_time = 10)]
fn door_6x6_with_history(bencher: Bencher, count: i32) {
    let Some(doors) = Doors::new(count) else { return };
    bencher.with_inputs(|| History::new(doors.sim.clone())).bench_local_values(|history| {
        let apply = |history: &mut History, action| {
            history.apply(action, Label { author: "bench".into(), text: "use".into() }).unwrap();
        };
        doors.play(history, apply, |history| history.step().unwrap())
    });
}

/// The baseline for what history costs.
#[divan::bench(args = [1, 100], max_time = 10)]
fn door_6x6_unrecorded(bencher: Bencher, count: i32) {
    let Some(mut doors) = Doors::new(count) else { return };
    doors.sim.set_recording(false);
    bencher
        .with_inputs(|| doors.sim.clone())
        .bench_local_values(|sim| doors.play(sim, |sim, action| sim.apply(action).unwrap(), |sim| sim.step().unwrap()));
}
