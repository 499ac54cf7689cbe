//! Bedrock and Legacy Console saves: the samples' answers, every command, and a real `LevelDB` that is being written.

#[path = "../../src/import/tests/bedrock_fixtures.rs"]
#[expect(dead_code, reason = "the unit tests use the rest")]
mod fixtures;

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use data_encoding::HEXLOWER;
use halfblock::block::Registry;
use halfblock::geom::{BlockPos, ChunkPos};
use halfblock::import::{self, Imported};
use itertools::Itertools;
use serde_json::Value;

use self::fixtures::{Record, Writer, chunk_records, record, solid};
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
