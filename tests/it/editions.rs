//! Bedrock and Legacy Console saves: the samples' answers, every command, and a real `LevelDB` that is being written.

#[path = "../../src/import/tests/bedrock_fixtures.rs"]
#[expect(dead_code, reason = "the unit tests use the rest")]
mod fixtures;

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use data_encoding::HEXLOWER;
use fastnbt::nbt;
use halfblock::block::Registry;
use halfblock::geom::{BlockPos, ChunkPos};
use halfblock::import::{self, Imported};
use itertools::Itertools;
use serde_json::{Value, json};

use self::fixtures::{Record, Writer, chunk_records, little, record, solid, sub_chunk};
use crate::support::{Home, shared};

/// Each sample's answers, and its save.
fn samples() -> Vec<(String, String)> {
    let files = |folder: &Path| folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).sorted().collect_vec();
    let sample = |folder: PathBuf| {
        let only = files(&folder).into_iter().filter(|file| !file.ends_with("expected.tsv")).exactly_one().ok();
        (std::fs::read_to_string(folder.join("expected.tsv")).unwrap(), only.unwrap_or(folder).display().to_string())
    };
    files(&shared("samples/editions")).into_iter().map(sample).collect()
}

#[test]
#[ignore = "needs ../shared"]
fn every_sample_agrees_with_its_answers() {
    let (home, registry, mut checked) = (Home::new(), Registry::builtin(), 0);
    for (answers, save) in samples() {
        let rows = answers.lines().skip(1).map(|line| line.split('\t').collect_vec());
        for (dimension, rows) in rows.into_group_map_by(|row| row[0]) {
            let cells = rows.iter().map(|row| row[1..4].join(" ")).join("\n");
            let outcome = home.run(&["inspect", &save, "--json", "--dimension", dimension], &cells);
            for (row, line) in rows.iter().zip_eq(outcome.out.lines()) {
                let cell: Value = serde_json::from_str(line).unwrap();
                let state = registry.parse(cell["block"].as_str().unwrap()).unwrap();
                assert!(registry.pattern(row[4]).unwrap().matches(&registry[state]), "{save} {row:?} {line}");
                checked += 1;
            }
        }
    }
    assert!(checked >= 1800, "{checked}");
}

#[test]
#[ignore = "needs ../shared"]
fn no_sample_is_damaged_or_has_an_unknown_block() {
    let home = Home::new();
    for (_, save) in samples() {
        let outcome = home.run(&["info", &save, "--json"], "");
        let info: Value = serde_json::from_str(&outcome.out).unwrap_or_else(|_| panic!("{save}: {outcome:?}"));
        assert_eq!((info["unknown_blocks"].as_object().unwrap().len(), &*outcome.err), (0, ""), "{save}");
    }
}

fn stamps(folder: &Path) -> Vec<(PathBuf, Vec<u8>, std::time::SystemTime)> {
    let paths = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().map(|entry| entry.unwrap().into_path());
    paths
        .map(|path| {
            (path.clone(), std::fs::read(&path).unwrap_or_default(), path.metadata().unwrap().modified().unwrap())
        })
        .collect()
}

#[test]
fn every_command_works_on_a_bedrock_world_and_none_changes_it() {
    let home = Home::new();
    let mut writer = Writer::new(&home.path().join("w"));
    writer.table(1, chunk_records([0, 0, 0], solid("stone")));
    writer.log(&chunk_records([1, 0, 0], solid("gold_block")));
    let before = stamps(&home.path().join("w"));
    let run = |call: &str, input: &str, words: &str| {
        let outcome = home.run(&call.split(' ').collect_vec(), input);
        assert!(outcome.status == Some(0) && outcome.out.contains(words), "{call}: {outcome:?}");
        outcome.err
    };
    run("info w", "", "Minecraft Bedrock, chunk version 41");
    run("find w gold_block --count", "", "4096");
    run("map w -o map.png --json", "", "[0,0,31,15]");
    run("shot w -o shot.png", "", "");
    assert_eq!(run("run w", "setblock 0 16 0 glass\nsave w.hbw\n", ""), "");
    run("inspect w.hbw 0 16 0", "", "glass");
    run("inspect w.hbw 16 0 0", "", "gold_block");
    assert_eq!(run("run w", "tick step 2\ntick step 2\n", "").matches("follows Java's rules").count(), 1);
    assert!(before == stamps(&home.path().join("w")));
}

/// These fields of each line that a command prints as JSON.
#[track_caller]
fn fields(home: &Home, call: &str, keys: &[&str]) -> Value {
    let outcome = home.run(&call.split(' ').chain(["--json"]).collect_vec(), "");
    assert!(matches!(outcome.status, Some(0 | 1)), "{call}: {outcome:?}");
    let lines = outcome.out.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    lines.map(|line| keys.iter().map(|key| line[key].clone()).collect::<Value>()).collect()
}

/// A Bedrock server's world, before or after a player took a barrel's elytra and killed a pet.
fn write_server(home: &Home, name: &str, is_robbed: bool) {
    let elytra =
        |has: bool| Vec::from_iter(has.then(|| nbt!({ "Name": "minecraft:elytra", "Count": 1_i8, "Slot": 0_i8 })));
    let entity = |kind: &str, number: i64, x: f32, riders: &[i64]| {
        let links = riders.iter().map(|rider| nbt!({ "entityID": *rider })).collect_vec();
        little(&nbt!({ "identifier": kind, "UniqueID": number, "Pos": [x, 1.5_f32, 8.5_f32], "LinksTag": links }))
    };
    let pet =
        nbt!({ "identifier": "minecraft:wolf", "UniqueID": 9_i64, "Pos": [3_f32, 1_f32, 3_f32], "IsTamed": 1_i8 });
    let entities = [
        entity("minecraft:villager_v2", 1, 5.5, &[]),
        entity("minecraft:boat", 2, 5.5, &[1]),
        // It has just stepped out of the chunk, and claims to ride on itself.
        entity("minecraft:spider", 3, 16.25, &[3]),
        if is_robbed { Vec::new() } else { little(&pet) },
    ];
    let blocks =
        [([0, 0, 0], "barrel"), ([1, 0, 0], "grass_path"), ([2, 0, 0], "mob_spawner"), ([3, 0, 0], "hard_glass")];
    let player = nbt!({ "Pos": [3.5_f32, 9.62_f32, 4.5_f32], "EnderChestInventory": elytra(is_robbed) });
    let village = nbt!({ "X0": 0, "X1": 64, "Y0": 60, "Y1": 80, "Z0": -64, "Z1": 0 });
    let others = vec![
        record([0; 3], &[49], little(&nbt!({ "id": "Barrel", "x": 0, "y": 0, "z": 0, "Items": elytra(!is_robbed) }))),
        record([0; 3], &[50], entities.concat()),
        (b"player_server_0f3a".to_vec(), Some(little(&player))),
        (b"VILLAGE_Overworld_01_INFO".to_vec(), Some(little(&village))),
        (b"VILLAGE_Nether_02_INFO".to_vec(), Some(little(&village))),
    ];
    Writer::new(&home.path().join(name)).table(1, [chunk_records([0; 3], sub_chunk(&blocks)), others].concat());
}

#[test]
fn an_admins_questions_are_answered_on_a_bedrock_world() {
    let home = Home::new();
    write_server(&home, "old", false);
    write_server(&home, "new", true);
    assert_eq!(fields(&home, "find old --item elytra", &["holder", "pos"]), json!([["block", [0, 0, 0]]]));
    assert_eq!(fields(&home, "find new --item elytra", &["player", "count"]), json!([["0f3a", 1]]));
    assert_eq!(fields(&home, "players new", &["name", "pos"]), json!([["0f3a", [3, 8, 4]]]));
    assert_eq!(fields(&home, "chunks old", &["entities", "block_entities", "inhabited"]), json!([[4, 1, null]]));
    assert_eq!(fields(&home, "find new --entity villager", &["on"]), json!([["minecraft:oak_boat"]]));
    assert_eq!(fields(&home, "find new --entity spider", &["pos"]), json!([[[16, 1, 8]]]));
    assert_eq!(
        fields(&home, "places new --area 20,-99,99,0", &["name", "pos"]),
        json!([["minecraft:village", [32, 70, -32]]])
    );
    let elytra = json!({ "minecraft:elytra": 1 });
    assert_eq!(
        fields(&home, "diff old new", &["change", "lost", "gained", "entity"]),
        json!([["items", elytra, {}, null], ["items", {}, elytra, null], ["entity", null, null, "minecraft:wolf"]])
    );
}

#[test]
fn nothing_in_a_lost_table_counts_as_lost() {
    let home = Home::new();
    write_server(&home, "old", true);
    write_server(&home, "new", true);
    std::fs::remove_file(home.path().join("new/db/000003.ldb")).unwrap();
    let outcome = home.run(&["diff", "old", "new"], "");
    assert_eq!((outcome.status, &*outcome.out), (Some(0), "No changes in what could be read\n"), "{outcome:?}");
}

#[test]
fn a_large_database_is_searched_beyond_what_its_indexes_name() {
    let home = Home::new();
    let mut writer = Writer::new(&home.path().join("w"));
    (writer.method, writer.block_bytes) = (0, usize::MAX);
    // The index names only the first and the last key, and the padding keeps it from being listed as it opens.
    let chunks = [(0, "stone"), (100, "gold_block"), (513, "iron_block"), (200, "stone")];
    let records = chunks.iter().flat_map(|(z, block)| chunk_records([0, *z, 0], sub_chunk(&[([0; 3], block)])));
    writer.table(1, records.chain([record([0; 3], &[60], vec![0; 9 << 20])]).collect());
    assert_eq!(fields(&home, "find w iron_block", &["pos"]), json!([[[0, 0, 513 * 16]]]));
    assert_eq!(fields(&home, "find w gold_block --area 0,1600,9,1609", &["pos"]), json!([[[0, 0, 1600]]]));
    assert_eq!(fields(&home, "chunks w --area 0,1500,99,1700", &["chunk"]), json!([[[0, 100]]]));
    home.run(&["map", "w", "--area", "0,1600,1,1601", "-o", "near.png"], "");
    home.run(&["map", "w", "--area", "0,1500,1,1501", "-o", "empty.png"], "");
    let [near, empty] = ["near.png", "empty.png"].map(|name| std::fs::read(home.path().join(name)).unwrap());
    assert_ne!(near, empty);
}

#[test]
fn an_export_from_bedrock_has_javas_names() {
    let home = Home::new();
    write_server(&home, "w", false);
    assert_eq!(fields(&home, "export w --box 0,0,0,15,3,15 -o w.schem", &["entities"]), json!([[4]]));
    for (x, name) in [(1, "dirt_path"), (2, "spawner"), (3, "glass")] {
        assert_eq!(
            fields(&home, &format!("inspect w.schem {x} 0 0"), &["stored"]),
            json!([[format!("minecraft:{name}")]])
        );
    }
}

#[test]
fn the_depths_that_a_bedrock_upgrade_digs_out_are_no_change() {
    let home = Home::new();
    let write = |name: &str, version: u8, sub_chunks: &[(i8, &str)]| {
        let blocks = sub_chunks.iter().map(|(y, block)| record([0; 3], &[47, *y as u8], sub_chunk(&[([0; 3], block)])));
        Writer::new(&home.path().join(name)).log(&blocks.chain([record([0; 3], &[44], [version])]).collect_vec());
    };
    write("old", 22, &[(0, "bedrock"), (4, "grass_block")]);
    write("upgraded", 41, &[(-4, "bedrock"), (-1, "deepslate"), (0, "deepslate"), (4, "grass_block")]);
    write("edited", 41, &[(-4, "bedrock"), (-1, "deepslate"), (0, "deepslate"), (4, "tnt")]);
    assert_eq!(fields(&home, "diff old upgraded --all", &["pos"]), json!([]));
    assert_eq!(fields(&home, "diff old edited", &["pos"]), json!([[[0, 64, 0]]]));
}

/// Applies each line as a batch. Its small buffers make it flush and compact all the time.
const SERVER: &str = "
import plyvel, sys
start = lambda: plyvel.DB(sys.argv[1], create_if_missing=True, write_buffer_size=65536)
db = start()
for line in sys.stdin:
    if line.strip() == 'compact':
        db.compact_range()
    elif line.strip() == 'restart':
        db.close()
        db = start()
    else:
        with db.write_batch() as batch:
            for key, *value in ([bytes.fromhex(part) for part in word.split('=')] for word in line.split()):
                batch.put(key, *value) if value else batch.delete(key)
";

#[test]
#[ignore = "needs Debian's python3-plyvel"]
fn a_real_database_is_followed_while_it_is_written() {
    const CHUNKS: i32 = 48;
    const SAVES: u64 = 60;
    let home = Home::new();
    let db = home.path().join("db");
    let mut server =
        Command::new("/usr/bin/python3").args(["-c", SERVER]).arg(&db).stdin(Stdio::piped()).spawn().unwrap();
    let mut input = server.stdin.take().unwrap();
    // Each save deletes a fifth of the chunks, and fills both sub-chunks of the others with a block named after it.
    let is_kept = |save: u64, x: i32| !(save + x as u64).is_multiple_of(5);
    let batch = move |save: u64, x: i32| {
        let noise = (0..400)
            .flat_map(|at| xxhash_rust::xxh3::xxh3_64_with_seed(&x.to_le_bytes(), save << 16 | at).to_le_bytes());
        let blocks = solid(&format!("test:save_{save:03}"));
        let more = vec![record([x, 0, 0], &[47, 1], blocks.clone()), record([x, 0, 0], &[60], noise.collect_vec())];
        let word = |(key, value): Record| {
            [Some(key), value.filter(|_| is_kept(save, x))].iter().flatten().map(|part| HEXLOWER.encode(part)).join("=")
        };
        [chunk_records([x, 0, 0], blocks), more].concat().into_iter().map(word).join(" ")
    };
    let writing = std::thread::spawn(move || {
        for save in 0..SAVES {
            (0..CHUNKS).for_each(|x| writeln!(input, "{}", batch(save, x)).unwrap());
            writeln!(input, "{}", ["", "compact", "", "restart", "", "", ""][save as usize % 7]).unwrap();
            std::thread::sleep(std::time::Duration::from_millis(30));
        }
    });
    while !db.join("CURRENT").exists() {
        assert!(server.try_wait().unwrap().is_none(), "the server has not started");
        std::thread::sleep(std::time::Duration::from_millis(5));
    }

    let Ok(Imported::Save(save)) = import::open(home.path()) else { panic!("the world does not open") };
    let (source, registry) = (save.source(None).unwrap(), Registry::builtin());
    let (mut shown, mut due, mut reloads) =
        (BTreeMap::new(), (0..CHUNKS).map(|x| ChunkPos::new(x, 0)).collect_vec(), 0);
    let mut is_last = false;
    loop {
        for pos in due {
            let Some(chunk) = source.load(pos, &registry).unwrap() else {
                shown.remove(&pos.x);
                continue;
            };
            let [low, high] = [0, 16].map(|y| registry[chunk.block(BlockPos::Y * y)].name().to_owned());
            assert_eq!(low, high, "half of a save is shown");
            assert!(shown.insert(pos.x, low) <= Some(high), "an older save is shown");
            reloads += 1;
        }
        if is_last {
            break;
        }
        is_last = server.try_wait().unwrap().is_some();
        due = source.take_changes();
    }
    writing.join().unwrap();
    assert!(server.wait().unwrap().success() && reloads > 2 * CHUNKS, "{reloads}");
    let last = (0..CHUNKS).filter(|x| is_kept(SAVES - 1, *x)).map(|x| (x, format!("test:save_{:03}", SAVES - 1)));
    assert_eq!((shown, source.take_warnings()), (last.collect(), vec![]));
}
