//! The generator, and the map of a large save beside `minedmap`, which must be on the `PATH`.
//!
//! Everything runs on one thread, so the times are CPU times.

use std::convert::Infallible;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use divan::Bencher;
use glam::{IVec2, Vec3Swizzles};
use halfblock::block::Registry;
use halfblock::geom::ChunkPos;
use halfblock::import::{self, Imported};
use halfblock::render::map::{Export, Style};
use halfblock::survey::Survey;
use halfblock::terrain::Generator;
use halfblock::world::ChunkSource;
use halfblock::world::summary::{Surveyor, TileKey, TopBlocks, TopView};
use itertools::iproduct;
use tempfile::TempDir;

/// Chunks from all over a world, so that the mean is of every kind of place.
#[divan::bench(sample_count = 400)]
fn generate_a_chunk(bencher: Bencher) {
    let (generator, registry) = (Generator::new(0), Registry::builtin());
    let mut places = ChunkPos::default().square(10).map(|pos| ChunkPos::new(pos.x * 19, pos.z * 19)).cycle();
    bencher.bench_local(|| generator.chunk(places.next().unwrap(), &registry));
}

/// 4,096 columns, which at level 4 stand for as many chunks.
#[divan::bench(args = [0, 2, 4], sample_count = 49)]
fn estimate_a_tile(bencher: Bencher, level: u8) {
    let (generator, surveyor) = (Generator::new(0), Surveyor::new(Registry::builtin(), TopView::LANDSCAPE));
    let mut places = iproduct!(0..7, 0..7).map(|(x, z)| IVec2::new(x, z) * 1024).cycle();
    bencher.bench_local(|| generator.estimate(TileKey::containing(level, places.next().unwrap()), &surveyor));
}

#[divan::bench(sample_count = 30)]
fn find_a_start(bencher: Bencher) {
    let (registry, mut seeds) = (Registry::builtin(), 0..);
    bencher.bench_local(|| Generator::new(seeds.next().unwrap()).start(&registry));
}

/// A save of 36 copies of the sample region, if the samples are there.
fn large_save() -> Option<TempDir> {
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/samples/worlds");
    let save = TempDir::new().ok()?;
    fs::create_dir(save.path().join("region")).ok()?;
    fs::copy(samples.join("allblocks-1.20.5/level.dat"), save.path().join("level.dat")).ok()?;
    for (x, z) in iproduct!(0..6, 0..6) {
        fs::copy(samples.join("v1.19/region/r.0.0.mca"), save.path().join(format!("region/r.{x}.{z}.mca"))).ok()?;
    }
    Some(save)
}

/// From opening the save to the last row of pixels, or to the end of the PNG.
fn draw(save: &Path, cache: PathBuf, encodes: bool) {
    let Ok(Imported::Save(save)) = import::open(save) else { panic!("the save does not open") };
    let registry = Arc::new(Registry::load(&[]).unwrap());
    let survey = Survey::with_cache(save.source(None).unwrap(), registry, Some(cache));
    let (bounds, style) =
        (survey.bounds().unwrap(), Style::new(TopView { top_blocks: TopBlocks::Natural, ceiling: None }));
    let export = Export::new(&survey, bounds.min.xz(), bounds.max.xz(), 1, style).unwrap();
    if encodes {
        export.write_png(std::io::sink(), || ()).unwrap();
    } else {
        let take = |row: &[[u8; 4]]| {
            divan::black_box(row);
            Ok::<_, Infallible>(())
        };
        let Ok(()) = export.rows(|| (), take);
    }
}

#[divan::bench(args = ["minedmap", "cold", "warm", "warm, with the PNG"], sample_count = 5)]
fn map_36_regions(bencher: Bencher, case: &str) {
    let Some(save) = large_save() else { return };
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let ours = |cache: &TempDir| one_thread.install(|| draw(save.path(), cache.path().into(), case.ends_with("PNG")));
    let fresh = || TempDir::new().unwrap();
    match case {
        "minedmap" if Command::new(case).arg("--version").output().is_err() => {}
        "minedmap" => bencher.with_inputs(fresh).bench_local_refs(|out| {
            let output = Command::new(case).args(["--jobs", "1"]).args([save.path(), out.path()]).output().unwrap();
            assert!(output.status.success());
        }),
        "cold" => bencher.with_inputs(fresh).bench_local_refs(|cache| ours(cache)),
        _ => {
            let cache = fresh();
            ours(&cache);
            bencher.bench_local(|| ours(&cache));
        }
    }
}
