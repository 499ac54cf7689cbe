//! Servers' folders and their backups.

use super::*;

fn ground(block: &str) -> Vec<u8> {
    region(&[flat(block)])
}

fn level(data: Value) -> Value {
    Value::Compound([("Data".to_owned(), data)].into_iter().collect())
}

fn pairs(rules: &[(&str, &str)]) -> Vec<(String, String)> {
    rules.iter().map(|(name, value)| ((*name).to_owned(), (*value).to_owned())).collect()
}

#[test]
fn game_rules_are_read_from_each_place_that_has_held_them() {
    let rules = |file, root| Folder::of(&[flat("stone")]).with_nbt(file, &root).source().game_rules();
    let old = level(nbt!({ "GameRules": { "randomTickSpeed": "0", "doFireTick": "false" } }));
    assert_eq!(rules("level.dat", old), pairs(&[("doFireTick", "false"), ("randomTickSpeed", "0")]));
    let typed = nbt!({ "minecraft:random_tick_speed": 7, "minecraft:block_drops": 0_i8 });
    let expected = pairs(&[("minecraft:block_drops", "0"), ("minecraft:random_tick_speed", "7")]);
    assert_eq!(rules("level.dat", level(nbt!({ "game_rules": typed.clone() }))), expected);
    assert_eq!(rules("data/minecraft/game_rules.dat", nbt!({ "data": typed })), expected);
}

#[test]
fn paper_keeps_settings_under_each_dimension() {
    let (main, arena) = ("dimensions/minecraft/overworld", "dimensions/minecraft/arena");
    let data = |data: Value| nbt!({ "data": data });
    let folder = Folder::new()
        .with_nbt("level.dat", &level(nbt!({ "DataVersion": 4903 })))
        .with(&format!("{main}/region/r.0.0.mca"), ground("stone"))
        .with(&format!("{arena}/region/r.0.0.mca"), ground("sand"))
        .with_nbt(&format!("{main}/data/minecraft/world_gen_settings.dat"), &data(nbt!({ "seed": -5_i64 })))
        .with_nbt(
            &format!("{main}/data/minecraft/world_clocks.dat"),
            &data(nbt!({ "minecraft:overworld": { "total_ticks": 49_000_i64 } })),
        )
        .with_nbt(&format!("{arena}/data/minecraft/game_rules.dat"), &data(nbt!({ "minecraft:pvp": 1_i8 })))
        .with_nbt(
            &format!("{arena}/data/paper/level_overrides.dat"),
            &data(nbt!({ "respawn_data": { "pos": [3, 16, 4] } })),
        );
    let (save, arena) = (folder.save(""), folder.save("").source(Some("arena")).unwrap());
    assert_eq!((save.level().seed, folder.source().time_of_day()), (Some(-5), Some(1000)));
    assert_eq!((folder.source().game_rules(), arena.game_rules()), (Vec::new(), pairs(&[("minecraft:pvp", "1")])));
    assert_eq!(arena.markers()[0].pos, BlockPos::new(3, 16, 4));
}

#[test]
fn a_servers_other_worlds_are_dimensions_with_their_own_settings() {
    let spawn = |x: i32| level(nbt!({ "SpawnX": x, "SpawnY": 16, "SpawnZ": 0 }));
    let traveller = nbt!({ "Pos": [1.0, 16.0, 1.0], "Dimension": 0, "WorldUUIDMost": 0_i64, "WorldUUIDLeast": 2_i64 });
    let mut folder = Folder::new()
        .with("server.properties", "level-name=lobby")
        .with(
            "bukkit.yml",
            "\u{feff}settings:\r\n  # world-container: old\r\n  world-container: 'my worlds' # here\r\n",
        )
        .with_nbt("my worlds/lobby/players/Alex.dat", &traveller);
    for (world, inner, id) in [
        ("lobby", ".", 1),
        ("lobby_nether", "DIM-1", 4),
        ("lobby_copy", ".", 1),
        ("wild", ".", 2),
        ("wild_nether", "DIM-1", 3),
    ] {
        folder = folder
            .with_nbt(&format!("my worlds/{world}/level.dat"), &spawn(id))
            .with(&format!("my worlds/{world}/uid.dat"), (id as u128).to_be_bytes())
            .with(
                &format!("my worlds/{world}/{inner}/region/r.0.0.mca"),
                ground(if id == 2 { "sand" } else { "stone" }),
            );
    }
    let save = folder.save("");
    assert_eq!(save.dimensions(), ["minecraft:overworld", "minecraft:the_nether", "wild", "wild_nether"]);
    let wild = save.source(Some("Wild")).unwrap();
    assert_block(&*wild, [0, 0, 0], "sand");
    let markers = wild.markers().iter().map(|marker| format!("{} {}", marker.label, marker.pos)).collect_vec();
    assert_eq!(markers, ["spawn [2, 16, 0]", "Alex [1, 16, 1]"]);
    assert_eq!(save.source(Some("wild_nether")).unwrap().dimension().sky, crate::world::Sky::Nether);
}

#[test]
fn linear_regions_are_never_passed_over_in_silence() {
    let mixed = Folder::of(&[flat("stone")]).with("region/r.1.0.linear", "x").with("DIM1/region/r.0.0.b_linear", "x");
    let warnings = mixed.source().take_warnings();
    assert!(warnings.len() == 2 && warnings.iter().all(|warning| warning.contains("Linear format")), "{warnings:?}");
    for file in ["region/r.0.0.b_linear", "dimensions/minecraft/overworld/region/r.0.0.linear"] {
        let error = Folder::new().with("level.dat", "").with(file, "x").error("");
        assert!(error.contains("Linear region format, which is unsupported"), "{error}");
    }
}

fn backup() -> Vec<u8> {
    let mut tar = tar::Builder::new(Vec::new());
    let long = format!("./{}/srv", "deep".repeat(30));
    for (name, contents) in [
        ("server.properties", b"level-name=main".to_vec()),
        ("paper.jar", vec![7; 100_000]),
        ("main/level.dat", gzip(&raw(&level(nbt!({ "LevelName": "Saved" }))))),
        ("main/region/r.0.0.mca", ground("tuff")),
        (
            "main/entities/r.0.0.mca",
            region(&[nbt!({ "Entities": [{ "id": "minecraft:pig", "Pos": [1.0, 16.0, 1.0] }] })]),
        ),
        ("main/players/Alex.dat", gzip(&raw(&nbt!({ "Pos": [1.0, 16.0, 1.0] })))),
        ("main/data/minecraft/game_rules.dat", gzip(&raw(&nbt!({ "data": { "minecraft:pvp": 1_i8 } })))),
    ] {
        let mut header = tar::Header::new_gnu();
        header.set_size(contents.len() as u64);
        tar.append_data(&mut header, format!("{long}/{name}"), &contents[..]).unwrap();
    }
    tar.into_inner().unwrap()
}

fn zstd(bytes: &[u8]) -> Vec<u8> {
    ruzstd::encoding::compress_to_vec(bytes, ruzstd::encoding::CompressionLevel::Fastest)
}

#[test]
fn a_tar_opens_however_it_is_packed() {
    let tar = backup();
    let (first, second) = tar.split_at(70_000);
    let skipped_frame = vec![0x50, 0x2a, 0x4d, 0x18, 2, 0, 0, 0, 9, 9];
    for packed in
        [tar.clone(), [gzip(first), gzip(second)].concat(), [skipped_frame, zstd(first), zstd(second)].concat()]
    {
        let save = Folder::new().with("monday", packed).save("monday");
        let source = save.source(None).unwrap();
        assert_block(&*source, [0, 0, 0], "tuff");
        assert_eq!((save.level().name.as_deref(), &*save.players()[0].name), (Some("Saved"), "Alex"));
        assert_eq!((source.game_rules().len(), load(&*source, 0, 0).entities.len()), (1, 1));
    }
}

#[test]
fn a_broken_or_huge_tar_is_refused() {
    let error = |packed: &[u8]| Folder::new().with("a.tar.gz", packed).error("a.tar.gz");
    for packed in [backup(), gzip(&backup()), zstd(&backup())] {
        let error = error(&packed[..packed.len() * 9 / 10]);
        assert!(error.contains("corrupt or cut short"), "{error}");
    }
    let mut header = tar::Header::new_gnu();
    header.set_path("region/r.0.0.mca").unwrap();
    header.set_size(1 << 40);
    header.set_cksum();
    assert!(error(&gzip(header.as_bytes())).contains("more than the limit of 512 MiB"));
}

#[test]
fn a_zip_may_use_deflate64() {
    // A block that is stored as it is reads the same in Deflate and Deflate64, so only the method's number changes.
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file("region/r.0.0.mca", zip::write::SimpleFileOptions::default()).unwrap();
    let noise = (0..12_288_u64).map(|at| xxhash_rust::xxh3::xxh3_64(&at.to_le_bytes()) as u8).collect_vec();
    zip.write_all(&noise).unwrap();
    let mut bytes = zip.finish().unwrap().into_inner();
    let directory = bytes.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
    (bytes[8], bytes[directory + 10]) = (9, 9);
    let folder = Folder::new().with("a.zip", bytes);
    let files = crate::import::Files::archive(&folder.path("a.zip"), b"PK").unwrap().unwrap();
    assert_eq!(files.read(&folder.path("a.zip/region/r.0.0.mca"), 1 << 20).unwrap(), noise);
}
