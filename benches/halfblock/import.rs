//! Reading one sample region in each of the ways that the program does, beside the least that any reader must do
//! (inflate it) and what a plain one does (inflate it and decode it with `fastnbt`). All on one thread.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use divan::{Bencher, black_box};
use halfblock::block::Registry;
use halfblock::geom::{BlockPos, ChunkPos};
use halfblock::import::{self, Imported};
use halfblock::world::find::{Search, Wanted};
use halfblock::world::summary::{RegionPos, Surveyor, TopView};
use halfblock::world::{ChunkSource, World};
use itertools::iproduct;

/// The region file of a sample world, if the samples are there.
fn sample(world: &str) -> Option<PathBuf> {
    let worlds = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/samples/worlds");
    Some(worlds.join(world).join("region/r.0.0.mca")).filter(|file| file.exists())
}

fn open(path: &Path) -> Arc<dyn ChunkSource> {
    let Ok(Imported::Save(save)) = import::open(path) else { panic!("the save does not open") };
    save.source(None).unwrap()
}

fn inflate(file: &Path, take: impl Fn(&[u8])) {
    let (region, mut inflater, mut buffer) =
        (std::fs::read(file).unwrap(), libdeflater::Decompressor::new(), vec![0; 1 << 20]);
    for place in
        region[..4096].as_chunks().0.iter().map(|word| u32::from_be_bytes(*word) as usize).filter(|place| *place != 0)
    {
        let len = inflater.zlib_decompress(&region[(place >> 8) * 4096 + 5..], &mut buffer).unwrap();
        take(&buffer[..len]);
    }
}

fn read_region(bencher: Bencher, world: &str, way: &str) {
    let Some(file) = sample(world) else { return };
    let (source, registry) = (open(&file), Registry::builtin());
    let surveyor = Surveyor::new(registry.clone(), TopView::LANDSCAPE);
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let wanted = [Wanted::parse("diamond_ore", &registry).unwrap()];
    let search = Search {
        source: &*source,
        registry: &registry,
        wanted: &wanted,
        edited: &World::default(),
        from: BlockPos::ZERO,
        area: None,
    };
    bencher.bench_local(|| match way {
        "1 inflate" => inflate(&file, |bytes| _ = black_box(bytes)),
        "2 fastnbt" => inflate(&file, |bytes| drop(black_box(fastnbt::from_bytes::<fastnbt::Value>(bytes)))),
        "3 summarize" => {
            source
                .archive()
                .unwrap()
                .summarize(RegionPos::ZERO, &surveyor, &mut |_| true, &mut |_, summary| drop(black_box(summary)));
        }
        "4 load" => {
            iproduct!(0..32, 0..32).for_each(|(z, x)| drop(black_box(source.load(ChunkPos::new(x, z), &registry))));
        }
        _ => _ = one_thread.install(|| search.run(|_| ControlFlow::<()>::Continue(()))),
    });
}

const WAYS: [&str; 5] = ["1 inflate", "2 fastnbt", "3 summarize", "4 load", "5 find"];

#[divan::bench(args = WAYS, sample_count = 20)]
fn a_region_of_1_19(bencher: Bencher, way: &str) {
    read_region(bencher, "v1.19", way);
}

#[divan::bench(args = WAYS, sample_count = 20)]
fn a_region_of_1_2(bencher: Bencher, way: &str) {
    read_region(bencher, "anvil-1.2", way);
}

/// All that comes before the first chunks of a picture: opening, measuring, and choosing where to start.
#[divan::bench(args = [1, 1000], sample_count = 20)]
fn open_a_world_of_regions(bencher: Bencher, count: usize) {
    let Some(file) = sample("v1.19") else { return };
    let (world, registry) = (tempfile::TempDir::new().unwrap(), Registry::builtin());
    let original = world.path().join("original");
    std::fs::copy(file, &original).unwrap();
    std::fs::create_dir(world.path().join("region")).unwrap();
    for (x, z) in iproduct!(0..32, 0..32).take(count) {
        std::fs::hard_link(&original, world.path().join(format!("region/r.{x}.{z}.mca"))).unwrap();
    }
    bencher.bench_local(|| {
        let source = open(world.path());
        (source.bounds(), source.start(&registry))
    });
}
