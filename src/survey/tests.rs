use std::sync::atomic::AtomicUsize;
use std::time::{Duration, Instant};

use glam::IVec3;

use super::*;
use crate::block::StateId;
use crate::geom::Pose;
use crate::world::summary::{Archive, ChunkFacts, ChunkStatus, ChunkSummary, Cover, Surveyor, TopBlocks};
use crate::world::{Biome, Biomes, DamagedChunk, Dimension, MarkerKind};

/// A save in memory, which counts the chunks that it is made to decode. A chunk that is `None` is damaged.
pub struct FakeSave {
    dimension: Dimension,
    chunks: Mutex<std::collections::BTreeMap<ChunkPos, Option<Chunk>>>,
    stamp: AtomicU64,
    decoded: AtomicUsize,
}

impl FakeSave {
    pub fn new(chunks: impl IntoIterator<Item = (ChunkPos, Option<Chunk>)>) -> Arc<Self> {
        let chunks = Mutex::new(chunks.into_iter().collect());
        Arc::new(Self { dimension: Dimension::overworld(), chunks, stamp: 0.into(), decoded: 0.into() })
    }

    pub fn survey(self: &Arc<Self>) -> Survey {
        Survey::with_cache(self.clone(), Registry::builtin(), None)
    }

    fn save(&self, pos: ChunkPos, chunk: Chunk) {
        self.chunks.lock().insert(pos, Some(chunk));
        self.stamp.fetch_add(1, Ordering::Relaxed);
    }

    fn take_decoded(&self) -> usize {
        self.decoded.swap(0, Ordering::Relaxed)
    }
}

impl ChunkSource for FakeSave {
    fn dimension(&self) -> &Dimension {
        &self.dimension
    }

    fn load(&self, pos: ChunkPos, _: &Registry) -> Result<Option<Chunk>, DamagedChunk> {
        Ok(self.chunks.lock().get(&pos).cloned().flatten())
    }

    fn start(&self, _: &Registry) -> Pose {
        Pose::default()
    }

    fn bounds(&self) -> Option<BlockBox> {
        self.chunks.lock().keys().map(|pos| BlockBox::new(pos.origin(), pos.origin() + 15)).reduce(BlockBox::union)
    }

    fn archive(&self) -> Option<&dyn Archive> {
        Some(self)
    }
}

impl Archive for FakeSave {
    fn regions(&self) -> Vec<RegionPos> {
        self.chunks.lock().keys().copied().map(region_of).unique().collect()
    }

    fn stamp(&self, _: RegionPos) -> u64 {
        self.stamp.load(Ordering::Relaxed)
    }

    fn identity(&self) -> Option<String> {
        Some("fake".to_owned())
    }

    fn summarize(
        &self,
        region: RegionPos,
        surveyor: &Surveyor,
        wanted: &mut dyn FnMut(ChunkPos) -> bool,
        found: &mut dyn FnMut(ChunkPos, ChunkSummary),
    ) {
        for (&pos, chunk) in self.chunks.lock().iter().filter(|(pos, _)| region_of(**pos) == region && wanted(**pos)) {
            self.decoded.fetch_add(1, Ordering::Relaxed);
            let status = if chunk.is_some() { ChunkStatus::Finished } else { ChunkStatus::Damaged };
            let summary = ChunkSummary {
                is_doubtful: false,
                facts: ChunkFacts { status, inhabited: 72_000, saved: 1_000_000 },
                columns: chunk.as_ref().map(|mut chunk| surveyor.columns(&mut chunk)),
                signs: vec![Marker { kind: MarkerKind::Sign, pos: pos.origin(), label: "two\nlines".to_owned() }],
                damage: chunk.is_none().then(|| format!("chunk {} {} is damaged", pos.x, pos.z)),
            };
            found(pos, summary);
        }
    }
}

/// A chunk with one whole layer of each of these blocks, from y 0 up.
pub fn layers(blocks: &[&str]) -> Chunk {
    let mut chunk = Chunk::new(-1..3);
    for (y, block) in (0..).zip(blocks) {
        let state = Registry::builtin().parse(block).unwrap();
        for cell in BlockBox::new(IVec3::Y * y, IVec3::new(15, y, 15)).cells() {
            chunk.set_block(cell, state);
        }
    }
    chunk
}

/// Asks as a viewer does, until there is nothing left to do.
pub fn settle<T>(survey: &Survey, ask: impl Fn() -> T) -> T {
    let deadline = Instant::now() + Duration::from_mins(2);
    loop {
        let revision = survey.revision();
        let answer = ask();
        if survey.is_idle() && survey.revision() == revision {
            return answer;
        }
        assert!(Instant::now() < deadline, "the survey never settled");
        std::thread::sleep(Duration::from_millis(2));
    }
}

fn top(survey: &Survey, level: u8, block: IVec2) -> String {
    let tile = settle(survey, || survey.tile(TileKey::containing(level, block))).unwrap();
    survey.registry()[tile.column_at(block).top].block.short_name().to_owned()
}

#[test]
fn each_palette_finds_its_own_top_and_a_ceiling_hides_what_is_above_it() {
    let registry = Registry::builtin();
    let look = |blocks: &[&str], top_blocks, ceiling| {
        let column =
            Surveyor::new(Arc::clone(&registry), TopView { top_blocks, ceiling }).columns(&mut &layers(blocks))[37];
        let name = |state: StateId| registry[state].block.short_name().to_owned();
        format!("{:?} {} {} over {} {}", column.cover, name(column.top), column.y, name(column.under), column.depth)
    };
    let garden = ["grass_block", "poppy", "red_stained_glass", "glass", "torch"];
    assert_eq!(look(&garden, TopBlocks::Material, None), "Ground poppy 1 over poppy 0");
    assert_eq!(look(&garden, TopBlocks::Game, None), "Ground red_stained_glass 2 over red_stained_glass 0");
    assert_eq!(look(&garden, TopBlocks::Natural, Some(1)), "Ground grass_block 0 over grass_block 0");
    assert_eq!(look(&garden, TopBlocks::Game, Some(-1)), "Nothing air 0 over air 0");
    let pond = ["sand", "seagrass", "water[level=8]", "oak_slab[waterlogged=true]"];
    assert_eq!(look(&pond, TopBlocks::Game, None), "Water water 3 over sand 3");
    assert_eq!(
        look(&["dirt", "air", "oak_leaves", "oak_leaves"], TopBlocks::Natural, None),
        "Canopy oak_leaves 3 over dirt 3"
    );
    assert_eq!(
        look(&["stone", "dirt", "dirt", "snow_block"], TopBlocks::Natural, None),
        "Ground snow_block 3 over stone 0"
    );
}

#[test]
fn a_lone_chunk_shows_at_every_level_and_nothing_shows_elsewhere() {
    let pos = ChunkPos::new(-700_001, 33);
    let survey = FakeSave::new([(pos, Some(layers(&["sand"])))]).survey();
    for level in 0..=TileKey::MAX_LEVEL {
        assert_eq!(top(&survey, level, corner(pos)), "sand", "level {level}");
        assert_eq!(top(&survey, level, corner(pos) + (16 << level).min(1 << 24)), "air", "level {level}");
    }
}

#[test]
fn a_far_zoom_decodes_one_chunk_for_each_column() {
    let save = FakeSave::new(ChunkPos::new(15, 15).square(15).map(|pos| (pos, Some(Chunk::clone(&STONE)))));
    assert_eq!(top(&save.survey(), 7, IVec2::ZERO), "stone");
    assert_eq!(save.take_decoded(), 16);
}

static STONE: std::sync::LazyLock<Chunk> = std::sync::LazyLock::new(|| layers(&["stone"]));

#[test]
fn the_cache_gives_back_what_was_read_until_the_region_changes_or_the_file_is_spoilt() {
    let mut odd = layers(&["oak_log[axis=x]", "water"]);
    odd.set_block(IVec3::new(3, 9, 4), Registry::builtin().intern("mod:thing", &[("size", "2")]));
    odd.biomes = Biomes::Uniform(Biome::named("mod:glade"));
    let save = FakeSave::new([(ChunkPos::new(0, 0), Some(odd)), (ChunkPos::new(1, 0), Some(layers(&[])))]);
    let folder = tempfile::tempdir().unwrap();
    let read = || {
        let survey = Survey::with_cache(save.clone(), Registry::builtin(), Some(folder.path().to_owned()));
        let tile = survey.tile_now(TileKey::containing(0, IVec2::ZERO));
        ((tile, survey.signs(IVec2::ZERO, IVec2::ONE)), save.take_decoded())
    };
    let (cold, decoded) = read();
    assert_eq!((decoded, cold.1.len()), (2, 1));
    assert_eq!(read(), (cold.clone(), 0));

    let file = walkdir::WalkDir::new(folder.path()).into_iter().flatten().find(|entry| entry.file_type().is_file());
    let file = file.unwrap().into_path();
    let bytes = std::fs::read(&file).unwrap();
    std::fs::write(&file, &bytes[..bytes.len() - 1]).unwrap();
    assert_eq!(read(), (cold, 2));

    save.save(ChunkPos::new(0, 0), layers(&["stone"]));
    assert_eq!(read().0.0.column(0, 0).cover, Cover::Ground);
}

#[test]
fn damage_that_is_mended_with_no_change_to_its_region_is_not_remembered() {
    let (save, folder) = (FakeSave::new([(ChunkPos::new(0, 0), None)]), tempfile::tempdir().unwrap());
    let damage = || {
        let survey = Survey::with_cache(save.clone(), Registry::builtin(), Some(folder.path().to_owned()));
        survey.tile_now(TileKey::containing(0, IVec2::ZERO));
        survey.take_damage().len()
    };
    assert_eq!([damage(), damage()], [1, 1]);
    save.chunks.lock().insert(ChunkPos::new(0, 0), Some(layers(&["sand"])));
    assert_eq!(damage(), 0);
}

#[test]
fn the_cache_drops_the_oldest_files_of_other_worlds() {
    let (folder, registry) = (tempfile::tempdir().unwrap(), Registry::builtin());
    let cache = cache::Cache::new(folder.path(), "mine", &registry);
    cache.file(TopBlocks::Game, IVec2::ZERO, 0).write(&Vec::new(), &registry).unwrap();
    let others =
        ["notes/a", "00000000000000aa/r.0.0.game", "00000000000000bb/r.0.0.game", "00000000000000bb/r.1.0.game"]
            .map(|name| folder.path().join(name));
    for (day, path) in (0..).zip(&others) {
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        let file = std::fs::File::create(path).unwrap();
        file.set_len(100).unwrap();
        file.set_modified(std::time::UNIX_EPOCH + Duration::from_hours(24 * day)).unwrap();
    }
    cache.trim(199);
    assert_eq!(others.each_ref().map(|path| path.exists()), [true, false, false, true]);
    cache.trim(0);
    assert!(cache.file(TopBlocks::Game, IVec2::ZERO, 0).read(&registry).is_some());
    assert_eq!(folder.path().read_dir().unwrap().count(), 2);
}

#[test]
fn tiles_follow_a_server_that_saves_and_damage_is_reported_once() {
    let save = FakeSave::new([(ChunkPos::new(0, 0), Some(layers(&["sand"]))), (ChunkPos::new(9, 9), None)]);
    let survey = save.survey();
    let tops = |block| [0, 3, 6].map(|level| top(&survey, level, block));
    assert_eq!(
        (tops(IVec2::ZERO), tops(IVec2::X * 640)),
        (["sand"; 3].map(String::from), ["air"; 3].map(String::from))
    );
    let saved = [ChunkPos::new(0, 0), ChunkPos::new(40, 0)];
    for pos in saved {
        save.save(pos, layers(&["stone"]));
    }
    survey.invalidate(&saved);
    assert_eq!([tops(IVec2::ZERO), tops(IVec2::X * 640)], [["stone"; 3]; 2]);
    assert_eq!(survey.take_damage(), ["chunk 9 9 is damaged"]);
}

#[test]
fn edits_show_in_tiles_made_before_and_after_them() {
    let survey = FakeSave::new([(ChunkPos::new(0, 0), Some(layers(&["sand"])))]).survey();
    assert_eq!(top(&survey, 0, IVec2::ZERO), "sand");
    survey.note_chunk(ChunkPos::new(0, 0), &Arc::new(layers(&["sand", "clay"])));
    survey.note_saved([ChunkPos::new(-90, 0)], |_| Some(layers(&["dirt"])));
    assert_eq!([0, 1, 4].map(|level| top(&survey, level, IVec2::ZERO)), ["clay"; 3]);
    assert_eq!(top(&survey, 0, IVec2::X * -1440), "dirt");
    assert_eq!(survey.tile_now(TileKey::containing(2, IVec2::ZERO)).column(0, 0).y, 1);
}
