//! Bedrock's database: its tables, logs and manifest, whole and damaged.

use std::fs;

use super::bedrock_fixtures::*;
use super::*;

fn ground(x: i32, block: &str) -> Vec<Record> {
    chunk_records([x, 0, 0], solid(block))
}

fn deletion(x: i32) -> Vec<Record> {
    ground(x, "air").into_iter().map(|(key, _)| (key, None)).collect()
}

/// The block of each of the first chunks, with `-` for none and `!` for damage.
fn row(source: &dyn ChunkSource, count: i32) -> String {
    let registry = Registry::builtin();
    let name = |x| match source.load(ChunkPos::new(x, 0), &registry) {
        Ok(Some(chunk)) => registry[chunk.block(BlockPos::ZERO)].block.short_name().to_owned(),
        Ok(None) => "-".to_owned(),
        Err(_) => "!".to_owned(),
    };
    (0..count).map(name).join(" ")
}

fn new_world() -> (Folder, Writer) {
    let folder = Folder::new();
    let writer = Writer::new(&folder.path(""));
    (folder, writer)
}

fn spoil(path: &std::path::Path, at: usize) {
    let mut file = fs::read(path).unwrap();
    file[at] ^= 1;
    fs::write(path, file).unwrap();
}

#[test]
fn tables_are_read_however_they_are_packed() {
    let (folder, mut writer) = new_world();
    for (x, method) in (0..).zip([0, 1, 2, 4]) {
        writer.method = method;
        writer.table(1, ground(x, "stone"));
    }
    assert_eq!(row(&*folder.source(), 5), "stone stone stone stone -");
}

#[test]
fn the_newest_write_wins_even_if_it_is_a_deletion() {
    let (folder, mut writer) = new_world();
    writer.log(&ground(5, "dirt"));
    writer.new_log();
    let dropped = writer.table(1, ground(6, "dirt"));
    writer.forget(1, &dropped);
    writer.table(2, (0..5).flat_map(|x| ground(x, "stone")).collect());
    writer.table(0, [ground(1, "sand"), deletion(2), deletion(4)].concat());
    writer.log(&[deletion(3), ground(4, "clay")].concat());
    assert_eq!(row(&*folder.source(), 7), "stone sand - - clay - -");
    assert_eq!(summaries(&*folder.source()).len(), 3);
    assert!(folder.source().take_warnings().is_empty());
}

#[test]
fn every_live_log_is_replayed_and_a_record_may_span_pages_or_be_cut_off() {
    let (folder, mut writer) = new_world();
    let filler = (b"filler".to_vec(), Some(vec![7; 100_000]));
    let first = writer.log(&[ground(0, "stone"), ground(1, "stone"), vec![filler]].concat());
    fs::rename(&first, first.with_file_name("000009.log")).unwrap();
    writer.log(&ground(1, "sand"));
    let second = writer.log(&ground(2, "clay"));
    let whole = fs::read(&second).unwrap();
    fs::write(&second, &whole[..whole.len() - 3]).unwrap();
    let source = folder.source();
    assert_eq!((row(&*source, 3), source.take_warnings()), ("stone sand -".to_owned(), vec![]));
}

#[test]
fn a_damaged_table_or_log_is_reported_once_and_the_rest_opens() {
    let (folder, mut writer) = new_world();
    writer.block_bytes = 1;
    let spoiled = writer.table(1, [ground(0, "stone"), ground(1, "stone")].concat());
    let cut = writer.table(1, ground(2, "stone"));
    let gone = writer.table(1, ground(3, "stone"));
    writer.log(&ground(4, "sand"));
    let log = writer.log(&ground(5, "sand"));
    spoil(&spoiled, 3);
    fs::write(&cut, &fs::read(&cut).unwrap()[..60]).unwrap();
    fs::remove_file(&gone).unwrap();
    spoil(&log, fs::read(&log).unwrap().len() - 1);
    let source = folder.source();
    assert_eq!(row(&*source, 6), "! stone - - sand -");
    let warnings = source.take_warnings();
    for (file, words) in [(spoiled, "checksum"), (cut, "cut short"), (gone, "no such file"), (log, "corrupt")] {
        let about = warnings.iter().filter(|warning| warning.contains(file.to_str().unwrap())).collect_vec();
        assert!(about.len() == 1 && about[0].contains(words), "{warnings:?}");
    }
    row(&*source, 6);
    assert!(source.take_warnings().is_empty());
}

#[test]
fn without_its_manifest_every_table_is_read() {
    let (folder, mut writer) = new_world();
    writer.table(1, [ground(0, "stone"), ground(1, "stone")].concat());
    writer.table(0, ground(1, "sand"));
    spoil(&folder.path("db/MANIFEST-000001"), 8);
    let source = folder.source();
    assert_eq!(row(&*source, 2), "stone sand");
    assert!(source.take_warnings().concat().contains("deleted things may show"));
}

#[test]
fn a_block_that_unpacks_past_the_limit_is_skipped() {
    let (folder, mut writer) = new_world();
    writer.table(1, ground(0, "stone"));
    // Snappy's data starts with its unpacked length.
    writer.method = 0;
    let table = writer.table(1, ground(1, "stone"));
    let mut file = fs::read(&table).unwrap();
    let len = (0..file.len() - 5).find(|len| file[*len + 1..][..4] == checksum(&file[..=*len])).unwrap();
    file[..5].copy_from_slice(&[0xff, 0xff, 0xff, 0xff, 0x07]);
    file[len] = 1;
    let sum = checksum(&file[..=len]);
    file[len + 1..][..4].copy_from_slice(&sum);
    fs::write(&table, file).unwrap();
    let source = folder.source();
    assert_eq!(row(&*source, 2), "stone !");
    assert!(source.take_warnings().concat().contains("limit of 128 MiB"));
}

#[test]
fn saves_deletions_and_compactions_are_followed() {
    let (folder, mut writer) = new_world();
    let old = writer.table(1, [ground(0, "stone"), ground(1, "stone")].concat());
    let source = folder.source();
    let changes = || source.take_changes().into_iter().map(|pos| pos.x).sorted().collect_vec();
    assert!(changes().is_empty());
    writer.log(&[ground(1, "sand"), ground(40, "clay"), chunk_records([2, 0, 1], solid("netherrack"))].concat());
    assert_eq!((changes(), changes(), row(&*source, 3)), (vec![1, 40], vec![], "stone sand -".to_owned()));
    assert_eq!(source.archive().unwrap().regions().len(), 2);

    // This save has left the log again before it is looked for.
    writer.table(0, [ground(0, "dirt"), ground(1, "sand"), deletion(40)].concat());
    writer.new_log();
    writer.forget(1, &old);
    fs::remove_file(old).unwrap();
    assert_eq!((changes(), row(&*source, 2)), (vec![0, 1, 40], "dirt sand".to_owned()));
    assert_eq!(source.archive().unwrap().regions().len(), 1);
    assert!(source.take_warnings().is_empty());
}

#[test]
fn a_large_database_opens_by_its_indexes_and_is_listed_only_on_demand() {
    let (folder, mut writer) = new_world();
    writer.method = 0;
    let filler = |x| record([x, 0, 0], &[60], vec![0; 1 << 20]);
    // Its key lies between those of the first two chunks, in the middle of a block.
    let lone = chunk_records([0, 256, 0], solid("sand"));
    writer.table(1, (0..9).flat_map(|x| [ground(x, "stone"), vec![filler(x)]].concat()).chain(lone).collect());
    let source = folder.source();
    let archive = source.archive().unwrap();
    assert!(source.start(&Registry::builtin()).eye.y > 16.0);
    assert_eq!((archive.known_regions().len(), source.bounds().unwrap().max.z), (1, 15));
    assert_block(&*source, [0, 0, 4096], "sand");
    assert_eq!((archive.regions().len(), source.bounds().unwrap().max.z), (2, 4111));
    assert_eq!(source.take_changes(), [ChunkPos::new(0, 256)]);
}
