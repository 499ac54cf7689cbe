//! `info` and `find`, and the samples' answers.

#[path = "../../src/import/tests/fixtures.rs"]
mod fixtures;

use fastnbt::nbt;
use itertools::Itertools;
use serde_json::{Value, json};

use self::fixtures::{bytes, chunk, flat, gzip, raw, region, region_of_packed, section, with, write};
use crate::support::{Home, Outcome, shared};

/// A server whose world has a few things to find, a mod's block, a damaged chunk and a nether.
fn server() -> Home {
    let home = Home::new();
    let cells = [
        ([1, 1, 1], "diamond_ore"),
        ([9, 1, 1], "diamond_ore"),
        ([2, 5, 2], "chest"),
        ([3, 5, 2], "oak_sign"),
        ([0, 0, 0], "mod:ore"),
    ];
    let entities = nbt!([
        { "x": 2, "y": 5, "z": 2, "Items": [{ "Slot": 0_i8, "id": "minecraft:elytra", "count": 1 }] },
        { "x": 3, "y": 5, "z": 2, "Text1": "Home\u{1b}[2J" },
    ]);
    let base = raw(&with(chunk(&[section(0, &cells)]), "block_entities", entities));
    let level = nbt!({ "Data": { "LevelName": "Ours", "DataVersion": 3700, "SpawnX": 12, "SpawnY": 1, "SpawnZ": 1 } });
    home.write("srv/server.properties", "level-name=main\n");
    home.write("srv/main/level.dat", gzip(&raw(&level)));
    home.write("srv/main/region/r.0.0.mca", region_of_packed([(0, 3, base), (1, 2, b"torn".to_vec())]));
    home.write("srv/main/players/Alex.dat", gzip(&raw(&nbt!({ "Pos": [1.5, 2.0, -3.5], "Dimension": -1 }))));
    write(&home.path().join("srv/main_nether/DIM-1/region/r.-1.0.mca"), region(&[flat("netherrack")]));
    home
}

#[track_caller]
fn run(home: &Home, arguments: &str) -> Outcome {
    let outcome = home.run(&arguments.split(' ').collect_vec(), "");
    assert_eq!(outcome.status, Some(0), "{outcome:?}");
    outcome
}

#[test]
fn info_describes_a_server() {
    let home = server();
    let info: Value = serde_json::from_str(&run(&home, "info srv --json").out).unwrap();
    assert_eq!([&info["name"], &info["format"], &info["version"]], ["Ours", "Minecraft Java, Anvil", "1.20.4"]);
    assert_eq!([&info["spawn"], &info["players"][0]["pos"]], [&json!([12, 1, 1]), &json!([1, 2, -4])]);
    assert_eq!(["chunks", "finished", "damaged"].map(|key| info["dimensions"][0][key].clone()), [2, 1, 1]);
    assert_eq!(info["dimensions"][1]["extent"], json!({ "min": [-512, 0, 0], "max": [-497, 15, 15] }));
    assert_eq!(info["unknown_blocks"], json!({ "mod:ore": 1 }));
    assert_eq!(info["damaged_chunks"][0]["chunk"], json!([1, 0]));

    let text = run(&home, "info srv");
    for line in ["Chunks      2: 1 finished, 1 damaged", "1 2 -4 in minecraft:the_nether", "r.0.0.mca: chunk 1 0 "] {
        assert_eq!(text.out.matches(line).count(), 1, "{line} in {}", text.out);
    }
    assert_eq!(text.err, "warning: 1 chunk is damaged\n");
    let quick = run(&home, "info srv --quick --dimension the_nether").out;
    assert!(quick.contains("x -512 to -497, z 0 to 15") && !quick.contains("Damaged"), "{quick}");
}

#[test]
fn info_describes_a_structure_and_a_scene() {
    let home = Home::new();
    let hut = nbt!({ "Width": 3_i16, "Height": 1_i16, "Length": 1_i16, "Blocks": bytes([4, 0, 4]) });
    home.write("hut.schematic", gzip(&raw(&hut)));
    let info: Value = serde_json::from_str(&run(&home, "info hut.schematic --json").out).unwrap();
    assert_eq!([&info["size"], &info["block_kinds"]], [&json!([3, 1, 1]), &json!({ "minecraft:cobblestone": 2 })]);
    home.write("a.scene", "setblock -20 3 5 gold_block\n");
    assert!(run(&home, "info a.scene").out.contains("x -32 to -17, z 0 to 15"));
    assert_eq!(run(&home, "find a.scene gold_block").out, "-20 3 5\tminecraft:gold_block\n");
}

#[test]
fn find_lists_the_nearest_to_the_spawn_first_and_reports_damage_once() {
    let home = server();
    let found = run(&home, "find srv diamond_ore");
    assert_eq!(found.out, "9 1 1\tminecraft:diamond_ore\n1 1 1\tminecraft:diamond_ore\n");
    assert_eq!(found.err.matches("r.0.0.mca: chunk 1 0 ").count(), 1, "{}", found.err);
    let places = |flags: &str| {
        run(&home, &format!("find srv {flags}")).out.lines().map(|line| line.split('\t').next().unwrap()).join(";")
    };
    assert_eq!(places("diamond_ore --at -5,0,0 --limit 1"), "1 1 1");
    assert_eq!(places("diamond_ore --radius 3"), "9 1 1");
    assert_eq!(places("*ore --area -4,-4,4,4 --above 1"), "1 1 1");
    assert_eq!(places("chest *sign --with ELYTRA"), "2 5 2");
    assert_eq!(places("netherrack --dimension the_nether --below -1"), "");
    assert_eq!(run(&home, "find srv netherrack --dimension the_nether --count").out, "4096\tminecraft:netherrack\n");
}

#[test]
fn find_shows_what_signs_and_chests_hold_as_text() {
    let home = server();
    assert!(run(&home, "find srv oak_sign").out.ends_with("\t\"Home\u{241b}[2J\"\n"));
    let chest: Value = serde_json::from_str(&run(&home, "find srv chest --json").out).unwrap();
    assert_eq!([&chest["pos"], &chest["items"][0]["id"]], [&json!([2, 5, 2]), &json!("minecraft:elytra")]);
}

#[test]
fn an_unusable_call_exits_with_2() {
    let home = server();
    for (arguments, words) in [
        ("find srv diamond_oer", "diamond_ore"),
        ("find srv dimond*", "no block"),
        ("find srv stone --above 5 --below 4", "no height"),
        ("find srv stone --dimension the_end", "it has minecraft:overworld, minecraft:the_nether"),
        ("info nowhere", "looked for"),
    ] {
        let outcome = home.run(&arguments.split(' ').collect_vec(), "");
        assert!(outcome.status == Some(2) && outcome.err.contains(words) && outcome.out.is_empty(), "{outcome:?}");
    }
}

#[test]
fn info_reports_entity_regions_player_files_and_misplaced_chunks() {
    let home = server();
    let astray = with(with(flat("stone"), "xPos", nbt!(5)), "zPos", nbt!(0));
    home.write("srv/main/region/r.1.0.mca", region(&[astray]));
    home.write("srv/main/entities/r.7.0.mca", region_of_packed([(1, 2, b"torn".to_vec())]));
    home.write("srv/main/playerdata/cut.dat", &gzip(&raw(&nbt!({ "Pos": [0.0, 0.0, 0.0] })))[..20]);
    let outcome = run(&home, "info srv --json");
    let info: Value = serde_json::from_str(&outcome.out).unwrap();
    let is_in = |found: &Value, file: &str| found["file"].as_str().unwrap().ends_with(file);
    assert!(is_in(&info["damaged_chunks"][1], "entities/r.7.0.mca") && is_in(&info["damaged_files"][0], "cut.dat"));
    let misplaced = &info["misplaced_chunks"][0];
    assert_eq!([&misplaced["chunk"], &misplaced["claims"]], [&json!([32, 0]), &json!([5, 0])]);
    for words in ["2 chunks are damaged", "1 chunk claims another position", "1 player's file is damaged"] {
        assert!(outcome.err.contains(words), "{outcome:?}");
    }
}

#[test]
fn every_command_warns_of_an_unknown_array_even_from_the_cache() {
    let home = Home::new();
    let odd = with(section(0, &[([0, 0, 0], "stone")]), "Add2", bytes([1; 2048]));
    home.write("w/region/r.0.0.mca", region(&[chunk(&[odd])]));
    for call in ["info w", "map w", "map w", "inspect w 0 0 0", "find w stone", "shot w -o a.png"] {
        assert_eq!(run(&home, call).err.matches("`Add2`").count(), 1, "{call}");
    }
}

#[test]
fn a_map_covers_the_blocks_and_offers_far_terrain_apart() {
    let home = Home::new();
    let slots = [(0, "air"), (33, "stone"), (34, "stone"), (1023, "air")];
    home.write("w/region/r.0.0.mca", region_of_packed(slots.map(|(slot, block)| (slot, 3, raw(&flat(block))))));
    home.write("w/region/r.-1.0.mca", region(&[flat("air")]));
    let report: Value = serde_json::from_str(&run(&home, "map w -o a.png --json").out).unwrap();
    assert_eq!(report["area"], json!([16, 16, 47, 31]));

    home.write("w/region/r.9000.0.mca", region(&[flat("stone")]));
    let (near, far) = ("`--area 16,16,47,31` (5 chunks)", "`--area 4608000,0,4608015,15` (1 chunk)");
    let printed = run(&home, "map w").err;
    assert!(printed.contains(far) && printed.contains("x 16 to 47, z 16 to 31"), "{printed}");
    let refused = home.run(&["map", "w", "-o", "a.png"], "");
    assert!(refused.status == Some(2) && refused.err.contains(near) && refused.err.contains(far), "{refused:?}");
}

#[test]
fn a_region_restored_with_its_size_and_time_is_mapped_afresh() {
    let home = Home::new();
    let mapped = |block| {
        let path = home.write("w/region/r.0.0.mca", region(&[flat(block)]));
        std::fs::File::options().write(true).open(path).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
        run(&home, "map w -o a.png");
        std::fs::read(home.path().join("a.png")).unwrap()
    };
    assert_ne!(mapped("stone"), mapped("sand"));
}

fn samples(folder: &str) -> Vec<String> {
    let entries = shared("samples").join(folder).read_dir().unwrap();
    entries.map(|entry| entry.unwrap().path().display().to_string()).collect()
}

#[test]
#[ignore = "needs ../shared"]
fn every_sample_agrees_with_its_answers() {
    let (home, mut checked) = (Home::new(), 0);
    for world in samples("worlds") {
        let answers = std::fs::read_to_string(format!("{world}/expected.tsv")).unwrap();
        let rows = answers.lines().skip(1).map(|line| line.split('\t').collect_vec());
        for (dimension, rows) in rows.into_group_map_by(|row| row[0]) {
            let cells = rows.iter().map(|row| row[1..4].join(" ")).join("\n");
            let outcome = home.run(&["inspect", &world, "--json", "--dimension", dimension], &cells);
            for (row, line) in rows.iter().zip_eq(outcome.out.lines()) {
                let cell: Value = serde_json::from_str(line).unwrap();
                assert_eq!(cell["stored"], row[4], "{world} {row:?}");
                assert!(cell["block"].as_str().is_some_and(|block| block != "minecraft:air"), "{world} {line}");
                checked += 1;
            }
        }
    }
    assert!(checked >= 2200, "{checked}");
}

#[test]
#[ignore = "needs ../shared"]
fn no_sample_is_damaged_or_has_an_unknown_block_of_the_game() {
    let home = Home::new();
    for sample in samples("worlds").into_iter().chain(samples("structures")) {
        let outcome = home.run(&["info", &sample, "--json"], "");
        let info: Value = serde_json::from_str(&outcome.out).unwrap_or_else(|_| panic!("{sample}: {outcome:?}"));
        let mut unknown = info["unknown_blocks"].as_object().unwrap().keys();
        assert_eq!(unknown.find(|name| !name.starts_with("twilightforest:")), None, "{sample}");
        assert!(info["damaged_chunks"].as_array().is_none_or(Vec::is_empty), "{sample}");
    }
}
