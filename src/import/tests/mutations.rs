//! Seeded damage to good files, which must give an error or a world, and never a panic.

use proptest::prelude::*;
use proptest::sample::Index;

use super::bedrock_fixtures::{Writer, little};
use super::fixtures::*;
use super::*;
use crate::testing::seeded;
use crate::world::contents::Contents;

/// Raise this to search further.
const CASES: u32 = 150;

/// Bytes to write over a file's own.
type Edits = Vec<(Index, Vec<u8>)>;

fn edits() -> impl Strategy<Value = Edits> {
    let extremes =
        prop::sample::select(vec![vec![0], vec![255], vec![128, 0, 0, 0], vec![127, 255, 255, 255], vec![255; 4]]);
    let bytes = prop_oneof![extremes, (0..13_u8).prop_map(|kind| vec![kind]), any::<u8>().prop_map(|byte| vec![byte])];
    prop::collection::vec((any::<Index>(), bytes), 1..4)
}

/// Long runs of one byte are the insides of arrays, so edits go near where the bytes change.
fn mutated(mut bytes: Vec<u8>, edits: &Edits) -> Vec<u8> {
    let lively = (0..bytes.len())
        .filter(|at| !bytes[at.saturating_sub(4)..bytes.len().min(at + 4)].iter().all_equal())
        .collect_vec();
    for (place, new) in edits.iter().filter(|_| !lively.is_empty()) {
        bytes[*place.get(&lively)..].iter_mut().zip(new).for_each(|(byte, new)| *byte = *new);
    }
    bytes
}

/// Asks a source everything. What the map calls damaged must not load, and what loads must say what it stored.
fn exercise(source: &dyn ChunkSource) -> Result<(), TestCaseError> {
    let registry = Registry::builtin();
    let summaries = if source.archive().is_some() { summaries(source) } else { vec![Default::default()] };
    for (pos, summary) in summaries.into_iter().take(4) {
        let loaded = source.load(pos, &registry);
        prop_assert!(summary.damage.is_none() || loaded.is_err());
        if let Ok(Some(chunk)) = loaded {
            prop_assert!(source.stored(pos.origin()).is_some() || source.archive().is_none());
            let lines =
                chunk.block_entities(pos).flat_map(|(_, data)| Contents::of(&data.to_nbt()).lines()).collect_vec();
            prop_assert!(!lines.concat().contains(char::is_control));
        }
    }
    prop_assert!(source.start(&registry).eye.is_finite());
    source.markers();
    source.bounds();
    Ok(())
}

fn chunks() -> Vec<Value> {
    let at = |fields: Value| with(with(with(fields, "x", nbt!(1)), "y", nbt!(1)), "z", nbt!(1));
    let entity = at(
        nbt!({ "color": 3, "Text1": "{\"text\":\"hi\"}", "Items": [{ "id": 35_i16, "Damage": 3_i16, "Count": 1_i8 }] }),
    );
    let biomes = nbt!({ "palette": ["minecraft:forest", "minecraft:desert"], "data": packed(&[1; 64], 1, false) });
    let busy = with(
        chunk(&[with(section(0, &[([1, 1, 1], "oak_sign")]), "biomes", biomes)]),
        "block_entities",
        nbt!([entity]),
    );
    let busy = with(busy, "block_ticks", nbt!([at(nbt!({ "i": "minecraft:oak_sign", "t": 1, "p": 0 }))]));
    let old = numbered_chunk(&[([1, 1, 1], 26, 0), ([0, 0, 0], 85, 0), ([0, 15, 15], 55, 0)], &[entity]);
    eras::every_era().into_iter().map(|(chunk, _)| chunk).chain([busy, old]).collect()
}

proptest! {
    #![proptest_config(seeded(CASES))]

    #[test]
    fn a_mutated_chunk(chunk in prop::sample::select(chunks().iter().map(raw).collect_vec()).no_shrink(), edits in edits()) {
        let folder = Folder::new().with("region/r.0.0.mca", region_of_packed([(0, 3, mutated(chunk, &edits))]));
        exercise(&*folder.source())?;
    }

    #[test]
    fn a_mutated_region(edits in edits()) {
        let plain = raw(&flat("stone"));
        let file = region_of_packed([(0, 1, gzip(&plain)), (1, 2, zlib(&plain)), (2, 4, lz4(&plain))]);
        let folder = Folder::new().with("region/r.0.0.mca", mutated(file, &edits));
        for x in 0..4 {
            let stored = folder.source().stored(BlockPos::new(16 * x, 0, 0));
            prop_assert!(stored.is_some() || !matches!(folder.source().load(ChunkPos::new(x, 0), &Registry::builtin()), Ok(Some(_))));
        }
    }

    #[test]
    fn a_mutated_level(edits in edits()) {
        let player = nbt!({ "Pos": [1.0, 17.0, 1.0], "Rotation": [1_f32, 2_f32], "Dimension": 0, "UUIDMost": 1_i64, "UUIDLeast": 2_i64 });
        let heights = nbt!({ "dimensions": { "minecraft:overworld": { "type": { "min_y": -64, "height": 128 } } } });
        let level = nbt!({ "Data": { "SpawnX": 1, "SpawnY": 2, "SpawnZ": 3, "Time": 5_i64, "Player": player, "WorldGenSettings": heights } });
        let folder = Folder::of(&[flat("air")]).with("level.dat", mutated(raw(&level), &edits));
        exercise(&*folder.source())?;
    }

    #[test]
    fn a_mutated_bedrock_record(form in any::<Index>(), is_busy in any::<bool>(), place in any::<Index>(), edits in edits()) {
        let mut records = if is_busy { bedrock::busy() } else { form.get(&bedrock::every_form()).0.clone() };
        let (_, value) = place.get_mut(&mut records);
        *value = value.take().map(|value| mutated(value, &edits));
        exercise(&*bedrock::world(&records).source())?;
    }

    /// Checksums would hide the damage from the parsers, so it is done before they are taken, or else to a whole file.
    #[test]
    fn a_mutated_database(piece in 0..16_usize, method in 0..3_u8, file in any::<Index>(), edits in edits()) {
        let folder = Folder::new();
        let mut writer = Writer::new(&folder.path(""));
        let (mut pieces, own_edits) = (0.., edits.clone());
        writer.tamper = Box::new(move |bytes| if pieces.next() == Some(piece) { mutated(bytes, &own_edits) } else { bytes });
        (writer.method, writer.block_bytes) = (method, 1000);
        let files = [writer.table(1, bedrock::busy()), writer.log(&bedrock::busy()[..1]), folder.path("db/MANIFEST-000001"), folder.path("level.dat")];
        if piece >= 10 {
            let path: &PathBuf = file.get(&files);
            write(path, mutated(std::fs::read(path).unwrap(), &edits));
        }
        exercise(&*folder.source())?;
    }

    #[test]
    fn a_mutated_console_save(platform in prop::sample::select(&consoles::PLATFORMS), version in any::<Index>(), depth in 0..4, edits in edits()) {
        let at = |own: std::ops::Range<i32>, bytes| if own.contains(&depth) { mutated(bytes, &edits) } else { bytes };
        let chunk = at(0..2, version.get(&consoles::every_version()).clone());
        let file = at(3..4, consoles::pack(platform, &at(2..3, consoles::files_of(platform, &[chunk]))));
        let folder = Folder::new().with("GAMEDATA", file);
        if let Ok(Imported::Save(save)) = open(&folder.path("")) {
            exercise(&*save.source(None).unwrap())?;
        }
    }

    #[test]
    fn a_mutated_structure(file in prop::sample::select([structures::every_format(), vec![little(&bedrock::structure())]].concat()).no_shrink(), edits in edits()) {
        let folder = Folder::new().with("build.nbt", mutated(file, &edits));
        if let Ok(Imported::Structure(structure)) = open(&folder.path("build.nbt")) {
            let size = structure.size();
            prop_assert!(structure.blocks(&Registry::builtin()).all(|(pos, ..)| pos.cmplt(size).all() && pos.min_element() >= 0));
            exercise(&*structure.source())?;
        }
    }
}
