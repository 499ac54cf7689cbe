//! `run`, `test`, `inspect` and `demos`, and the world files that they write.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use itertools::Itertools;
use serde_json::{Value, json};

use crate::support::{Home, Outcome, shared};

const LAMP: &str = "\
fill 0 0 0 3 0 0 stone
setblock 0 1 0 lever[face=floor]
setblock 1 1 0 repeater[facing=west,delay=2]
setblock 2 1 0 redstone_lamp
";

/// Water, fire, falling sand, lit TNT and a piston, all under way a few ticks after it.
const COMMOTION: &str = "\
gamerule randomTickSpeed 30
fill 0 200 0 23 200 23 grass_block
setblock 15 205 15 water
fill 2 201 2 5 203 5 oak_planks
setblock 3 204 3 fire
setblock 20 230 3 sand
setblock 20 201 20 tnt
setblock 20 202 20 redstone_block
setblock 2 201 20 piston[facing=east]
setblock 3 201 20 stone
tick step 11
setblock 1 201 20 redstone_block
tick step 1
";

#[track_caller]
fn succeed(home: &Home, arguments: &[&str], input: &str) -> Outcome {
    let outcome = home.run(arguments, input);
    assert_eq!(outcome.status, Some(0), "{}{}", outcome.out, outcome.err);
    outcome
}

fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn files(home: &Home) -> Vec<String> {
    let entries = walkdir::WalkDir::new(home.path()).min_depth(1).into_iter().map(Result::unwrap);
    entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).sorted().collect()
}

fn flint(timeline: &Value) -> String {
    json!({ "name": "a test", "setup": { "cleanup": { "region": [[0, 0, 0], [4, 4, 4]] } }, "timeline": timeline })
        .to_string()
}

/// A structure file with a row of these blocks along x.
fn structure(blocks: &[&str]) -> Vec<u8> {
    let palette = blocks.iter().map(|name| fastnbt::nbt!({ "Name": name })).collect_vec();
    let cells = (0..blocks.len() as i32).map(|x| fastnbt::nbt!({ "pos": [x, 0, 0], "state": x })).collect_vec();
    let size = [blocks.len() as i32, 1, 1].map(fastnbt::Value::Int).to_vec();
    let root = fastnbt::nbt!({ "DataVersion": 3700, "size": size, "palette": palette, "blocks": cells });
    let mut file = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    file.write_all(&fastnbt::to_bytes(&root).unwrap()).unwrap();
    file.finish().unwrap()
}

#[test]
fn run_prints_a_json_line_for_each_answer_and_creates_no_file() {
    let home = Home::new();
    let script =
        format!("\u{feff}{LAMP}use 0 1 0\nsay hello\ntick step 4\ninspect 2 1 0\nwhy 2 1 0").replace('\n', "\r\n");
    let answers = json_lines(&succeed(&home, &["run", "--json"], &script).out);
    assert_eq!(answers.len(), 2);
    assert_eq!(answers[0]["block"], "minecraft:redstone_lamp[lit=true]");
    assert_eq!(answers[1]["causes"][0]["tick"], 4);
    succeed(&home, &["run", "--seed", "-3"], "setblock 0 300 0 stone");
    assert_eq!(files(&home), [""; 0]);
}

#[test]
fn run_goes_on_after_a_failure_and_stops_at_a_mistake() {
    let home = Home::new();
    let failed = home.run(&["run"], "\nexpect 0 0 0 stone\ntick query");
    assert_eq!(failed.status, Some(1));
    assert!(failed.err.contains("<stdin>:2:14") && failed.out.starts_with("tick 0"), "{failed:?}");
    home.write("script.txt", "mark\nsetblock 0 0 0 stonee\ntick query");
    let broken = home.run(&["run", "--script", "script.txt"], "");
    assert_eq!((broken.status, &*broken.out), (Some(2), ""));
    assert!(broken.err.contains("script.txt:2:16"), "{broken:?}");
}

#[test]
fn inspect_takes_a_cell_or_many_lines() {
    let home = Home::new();
    home.write("row.nbt", structure(&["minecraft:stone", "mod:gizmo"]));
    assert!(succeed(&home, &["inspect", "row.nbt", "-1", "0", "0"], "").out.starts_with("-1 0 0  minecraft:air"));
    let cells = json_lines(&succeed(&home, &["inspect", "row.nbt", "--json"], "0\t0\t0\r\n\n 1 0 0 ").out);
    let told = cells.iter().map(|cell| [&cell["block"], &cell["support"]]).collect_vec();
    assert_eq!(told, [["minecraft:stone", "simulated"], ["mod:gizmo", "unknown"]]);
    let broken = home.run(&["inspect", "row.nbt"], "0 0 0\n1 0\n");
    assert!(broken.status == Some(2) && broken.err.contains("<stdin>:2"), "{broken:?}");
}

#[test]
fn test_tells_passed_failed_and_unsupported_apart() {
    let home = Home::new();
    let stone = json!({ "at": 0, "do": "place", "pos": [0, 0, 0], "block": { "id": "minecraft:stone" } });
    let check = |is| json!({ "at": [3, 1], "do": "assert", "checks": [{ "pos": [0, 0, 0], "is": is }] });
    home.write("t/either.json", flint(&json!([check(json!(["dirt", { "id": "stone" }])), stone])));
    home.write("t/entity.json", flint(&json!([{ "at": 0, "do": "summon", "entity": "minecraft:pig" }])));
    home.write("t/modded.json", flint(&json!([check(json!({ "id": "mod:gizmo" }))])));
    home.write("t/package.json", "{}");
    home.write(
        "t/deeper/lamp.scene",
        format!("{LAMP}use 0 1 0\ntick step 4\nexpect 2 1 0 redstone_lamp[lit=true]\nsave no.hbw"),
    );
    assert!(succeed(&home, &["test", "t"], "").out.ends_with("2 passed, 0 failed, 2 unsupported\n"));
    assert!(!files(&home).contains(&"no.hbw".to_owned()));

    home.write(
        "t/wrong & <bad>.json",
        flint(&json!([stone, check(json!({ "id": "oak_log", "properties": { "axis": "x" } }))])),
    );
    let outcome = home.run(&["test", "t", "--junit", "out.xml"], "");
    assert_eq!(outcome.status, Some(1));
    assert!(outcome.out.contains("at tick 1, expected minecraft:oak_log[axis=x] at 0 0 0, found minecraft:stone"));
    let xml = fs::read_to_string(home.path().join("out.xml")).unwrap();
    assert!(xml.contains(r#"tests="5" failures="1" errors="0" skipped="2""#), "{xml}");
    assert!(xml.contains(r#"name="wrong &amp; &lt;bad&gt;""#) && xml.contains("<failure message=\"at tick 1"), "{xml}");

    home.write("t/cut.json", "{\n\"timeline\": [");
    let outcome = home.run(&["test", "t"], "");
    assert!(outcome.status == Some(2) && outcome.err.contains("cut.json:2"), "{outcome:?}");
}

#[test]
fn a_test_that_would_check_nothing_by_accident_is_an_error() {
    let home = Home::new();
    home.write("empty.scene", "# nothing\n");
    home.write("slip.json", flint(&json!([{ "at": 0, "do": "asert", "checks": [] }])));
    home.write("old_mac.scene", "# a comment\rexpect 0 0 0 stone\r");
    assert_eq!(
        ["empty.scene", "slip.json", "old_mac.scene"].map(|name| home.run(&["test", name], "").status),
        [2, 2, 1].map(Some)
    );
    assert_eq!(home.run(&["run"], "# a comment\rexpect 0 0 0 stone\r").status, Some(1));
}

#[test]
fn a_flint_player_uses_and_places_blocks() {
    let home = Home::new();
    let is = |pos: [i32; 3], is: &str| json!({ "pos": pos, "is": is });
    let timeline = json!([
        { "at": 0, "do": "fill", "region": [[0, 0, 0], [2, 0, 0]], "with": "stone" },
        { "at": 0, "do": "set_slot", "slot": "hotbar_2", "item": "minecraft:oak_trapdoor" },
        { "at": 0, "do": "select_hotbar", "slot": 2 },
        { "at": [1], "do": "use_item_on", "pos": [0, 0, 0], "face": "top" },
        { "at": 2, "do": "use_item_on", "pos": [0, 1, 0], "face": "top" },
        { "at": 3, "do": "tp", "entity_alias": "player", "pos": [2.5, -4, 0.5], "rot": [0, -90] },
        { "at": 3, "do": "interact", "item": "oak_slab" },
        { "at": 3, "do": "use_item_on", "pos": [1, 0, 0], "face": "top", "item": "minecraft:redstone" },
        { "at": 4, "do": "assert", "checks": [is([1, 1, 0], "redstone_wire")] },
        { "at": 4, "do": "assert", "checks": [is([0, 1, 0], "oak_trapdoor[open=true]"), is([2, -1, 0], "oak_slab[type=top]")] },
    ]);
    home.write("player.json", flint(&timeline));
    assert_eq!(json_lines(&succeed(&home, &["test", "player.json", "--json"], "").out)[0]["checks"], 3);
}

#[test]
fn a_flint_test_sets_up_its_world() {
    let home = Home::new();
    let status = |world: Value| {
        let timeline = json!([
            { "at": 0, "do": "place", "pos": [0, 0, 0], "block": "daylight_detector" },
            { "at": 40, "do": "assert", "checks": [{ "pos": [0, 0, 0], "is": "daylight_detector[power=0]" }] },
        ]);
        home.write("world.json", json!({ "setup": { "world": world }, "timeline": timeline }).to_string());
        json_lines(&home.run(&["test", "world.json", "--json"], "").out)[0]["status"].clone()
    };
    let rules = json!({ "minecraft:advance_time": false, "minecraft:random_tick_speed": 0 });
    assert_eq!(status(json!({ "time": "minecraft:midnight", "weather": "clear", "gamerules": rules })), "passed");
    assert_eq!(status(json!({ "time": 6000 })), "failed");
    assert_eq!(status(json!({ "gamerules": { "mymod:gravity": false } })), "unsupported");
}

#[test]
fn a_script_finds_blocks_by_what_they_hold() {
    let script = r#"
setblock 1 0 0 chest{Items:[{Slot:0b,id:"minecraft:cocoa_beans",count:2}]}
setblock 2 0 0 chest
setblock 3 0 0 spawner{SpawnData:{entity:{id:"minecraft:zombie"}}}
find chest with Cocoa Beans
find spawner --with zombie"#;
    let out = succeed(&Home::new(), &["run"], script).out;
    let [chest, spawner] = out.lines().collect_array().unwrap();
    assert!(
        chest.starts_with("1 0 0") && chest.ends_with("2 cocoa_beans") && spawner.ends_with("spawns zombie"),
        "{out}"
    );
}

#[test]
fn every_demo_is_listed_and_passes_as_a_test() {
    let home = Home::new();
    let demos = &json_lines(&succeed(&home, &["demos", "--json"], "").out)[0];
    assert!(demos.as_array().unwrap().iter().all(|demo| demo["description"] != ""));
    // A demo of a fault is meant to fail.
    let names = demos.as_array().unwrap().iter().map(|demo| demo["name"].as_str().unwrap());
    let working = names.filter(|name| !name.contains("broken")).collect_vec();
    assert!(working.contains(&"demo:pistons"));
    succeed(&home, &[&["test"], &*working].concat(), "");
    assert!(home.run(&["run", "demo:piston"], "").err.contains("demo:pistons"));
}

#[test]
fn paste_writes_a_structure_where_it_is_told() {
    let home = Home::new();
    home.write("my row.nbt", structure(&["minecraft:sand", "minecraft:air", "minecraft:glass"]));
    let script = "fill -16 5 0 -14 6 0 dirt\npaste 'my row.nbt' -16 5 0\npaste -16 6 0 'my row.nbt' masked\ntick step 5
        expect -16 5 0 sand\nexpect -15 5 0 air\nexpect -14 5 0 glass\nexpect -15 6 0 dirt";
    succeed(&home, &["run"], script);
}

#[test]
fn a_reproduction_replays_what_happened() {
    let home = Home::new();
    let script = format!(
        "{LAMP}setblock 50 0 0 stone\ntick step 9\nuse 0 1 0\ntick step 20\nselect 0 0 0 5 5 5\nsave bug.scene"
    );
    assert_eq!(succeed(&home, &["run"], &format!("{script}\nsave bug.scene")).err, "");
    let scene = fs::read_to_string(home.path().join("bug.scene")).unwrap();
    assert!(
        scene.contains("tick step 1\nexpect changed 2\n") && scene.contains("expect 2 1 0 redstone_lamp[lit=true]")
    );
    assert!(!scene.contains("50 0 0"), "{scene}");
    assert_eq!(json_lines(&succeed(&home, &["test", "bug.scene", "--json"], "").out)[0]["ticks"], 29);

    succeed(
        &home,
        &["run", "--seed", "1"],
        &format!("{COMMOTION}tick step 20\nselect 0 199 0 23 240 23\nsave wild.scene"),
    );
    succeed(&home, &["test", "wild.scene"], "");
}

#[test]
fn a_reproduction_says_when_something_outside_its_box_took_part() {
    let outcome =
        succeed(&Home::new(), &["run"], &format!("{LAMP}use 0 1 0\ntick step 9\nselect 2 0 0 3 1 0\nsave bug.scene"));
    assert!(outcome.err.contains("1 cell unlike the world's, such as 2 1 0"), "{outcome:?}");
}

#[test]
fn the_event_log_is_written_as_json_lines() {
    let home = Home::new();
    succeed(&home, &["run"], &format!("{LAMP}use 0 1 0\ntick step 9\nlog events.jsonl\nlog 2 1 0 2 1 0 events.jsonl"));
    let events = json_lines(&fs::read_to_string(home.path().join("events.jsonl")).unwrap());
    assert_eq!(events.iter().map(|event| &event["tick"]).collect_vec(), [0, 4]);
}

#[test]
fn no_command_writes_over_a_file_that_is_not_ours() {
    let home = Home::new();
    for (command, name) in [("save", "a.hbw"), ("save", "a.scene"), ("log", "a.jsonl")] {
        let path = home.write(name, "# mine");
        assert_eq!(home.run(&["run"], &format!("{command} {name}")).status, Some(2));
        assert_eq!(fs::read_to_string(path).unwrap(), "# mine");
    }
}

#[test]
fn one_script_gives_one_hash_on_any_threads_and_across_a_save() {
    for world in [&["run"][..], &["run", "--seed", "7"]] {
        let home = Home::new();
        let script = home.write("script", format!("{COMMOTION}tick step 100\nhash"));
        let on_threads = |count| {
            home.command()
                .args(world)
                .arg("--script")
                .arg(&script)
                .env("RAYON_NUM_THREADS", count)
                .output()
                .unwrap()
                .stdout
        };
        let hash = String::from_utf8(on_threads("1")).unwrap();
        assert_eq!(on_threads("8"), hash.as_bytes());
        let midway = succeed(&home, world, &format!("{COMMOTION}save w.hbw\nhash")).out;
        assert_ne!(midway, hash);
        assert_eq!(succeed(&home, &["run", "w.hbw"], "hash\ntick step 100\nhash").out, midway + &hash);
    }
}

#[test]
fn a_seeds_world_is_kept_in_the_data_folder() {
    let home = Home::new();
    succeed(&home, &["run", "--seed", "5"], "setblock 0 300 0 gold_block\nsave");
    assert!(home.path().join("data/halfblock/worlds/seed_5.hbw").exists());
    succeed(&home, &["run", "--seed", "5"], "expect 0 300 0 gold_block");
    succeed(&home, &["run", "--seed", "6"], "expect 0 300 0 air");
}

#[test]
fn blocks_of_a_missing_pack_are_kept() {
    let home = Home::new();
    home.write("gems/blocks.mccpp", "85: name \"Ruby Lever\", texture.all stone, behaviour lever\n");
    succeed(&home, &["run", "--pack", "gems"], "setblock 0 0 0 ruby_lever[powered=true] strict\nsave w.hbw");
    let without = succeed(&home, &["run", "w.hbw", "--json"], "setblock 1 0 0 stone\ninspect 0 0 0\nsave");
    assert!(without.err.contains("the pack `gems`"), "{without:?}");
    assert_eq!(json_lines(&without.out)[0]["support"], "unknown");
    assert_eq!(succeed(&home, &["run", "w.hbw", "--pack", "gems/"], "expect 0 0 0 ruby_lever[powered=true]").err, "");
}

#[test]
fn a_source_that_changed_moved_or_went_is_named() {
    let home = Home::new();
    let (old, new) = (home.path().join("old"), home.path().join("new"));
    home.write("old/row.nbt", structure(&["minecraft:stone", "minecraft:dirt"]));
    succeed(&home, &["run", "old/row.nbt"], "setblock 0 0 0 air\nsave old/w.hbw");
    assert_eq!(succeed(&home, &["run", "old/w.hbw"], "expect 0 0 0 air\nexpect 1 0 0 dirt").err, "");

    home.write("old/row.nbt", structure(&["minecraft:glass", "minecraft:glass"]));
    assert!(
        succeed(&home, &["run", "old/w.hbw"], "expect 0 0 0 air\nexpect 1 0 0 glass")
            .err
            .contains("has been written since")
    );
    fs::rename(&old, &new).unwrap();
    assert!(succeed(&home, &["run", "new/w.hbw"], "expect 1 0 0 glass").err.contains("has moved"));
    fs::remove_file(new.join("row.nbt")).unwrap();
    let gone = succeed(&home, &["run", "new/w.hbw"], "expect 1 0 0 air\nsetblock 2 0 0 gold_block\nsave");
    assert!(gone.err.contains("row.nbt is no longer there"), "{gone:?}");
    succeed(&home, &["run", "new/w.hbw"], "expect 2 0 0 gold_block");
    home.write("new/row.nbt", structure(&["minecraft:stone", "minecraft:dirt"]));
    succeed(&home, &["run", "new/w.hbw"], "expect 0 0 0 air\nexpect 1 0 0 dirt\nexpect 2 0 0 gold_block");
}

#[test]
fn a_family_of_blocks_is_found_by_its_last_word() {
    let home = Home::new();
    home.write(
        "row.nbt",
        structure(&["red_bed", "birch_sign", "oak_wall_sign", "grass_block", "short_grass", "bedrock"]),
    );
    let count = |word| succeed(&home, &["find", "row.nbt", word], "").out.lines().count();
    assert_eq!(["bed", "Sign", "grass", "birch_sign"].map(count), [1, 2, 1, 1]);
}

#[test]
fn no_outside_text_reaches_an_output_as_control_codes() {
    const EVIL: &str = "\u{1b}]0;x\u{7}\u{9b}2J\u{202e}";
    let home = Home::new();
    let [nbt, scene, json, world] = ["nbt", "scene", "json", "hbw"].map(|ending| format!("a{EVIL}.{ending}"));
    home.write(&nbt, structure(&[&format!("mod:{EVIL}")]));
    home.write(&json, flint(&json!([{ "at": 0, "do": "place", "pos": [0, 0, 0], "block": EVIL }])));
    let script = format!(
        "setblock 1 0 0 oak_sign{{front_text:{{messages:['{EVIL}']}}}} strict\nsay {EVIL}\nmark\npaste '{nbt}' 0 0 0
         inspect 0 0 0\ninspect 1 0 0\nwhy 0 0 0\nwatch 0 0 0\nfind *:*\nlog\nlog log.jsonl\nsave '{world}'
         save again.scene\nexpect 1 0 0 oak_sign{{a:1}}\nexpect changed 0\n{EVIL}"
    );
    home.write(&scene, &script);
    let (pack, flag) = (format!("--pack={EVIL}"), format!("--dimension={EVIL}"));
    let mut seen = String::new();
    for call in [
        &["run", "--script", &scene][..],
        &["test", ".", "--junit", "report"],
        &["info", &nbt],
        &["info", &world],
        &["info", &scene],
        &["inspect", &world, "0", "0", "0"],
        &["find", &world, "*:*"],
        &["find", &world, "*:*", "--count"],
        &["find", &world, EVIL],
        &["map", &world, "-o", &format!("{EVIL}.png")],
        &["map", "--palette", EVIL],
        &["blocks", EVIL],
        &["demos", EVIL],
        &["run", &pack],
        &["run", &flag],
        &[EVIL],
    ] {
        for Outcome { status, out, err } in [home.run(call, ""), home.run(&[call, &["--json"]].concat(), "")] {
            assert!(matches!(status, Some(0..=2)), "{call:?}: {err}");
            seen.extend([out, err]);
        }
    }
    seen.extend(["report", "log.jsonl", "again.scene"].map(|name| fs::read_to_string(home.path().join(name)).unwrap()));
    assert_eq!(seen.lines().find(|line| line.contains(['\u{1b}', '\u{7}', '\u{9b}', '\u{202e}'])), None);
}

#[test]
fn a_process_killed_while_saving_leaves_one_whole_save() {
    let home = Home::new();
    let save = |block| format!("fill 0 0 0 159 0 15 {block} strict\nsave w.hbw\ntick query\n");
    home.write("script", (save("stone") + &save("dirt")).repeat(2000));
    for round in 0..12 {
        let mut child = home.command().args(["run", "--script", "script"]).stdout(Stdio::piped()).spawn().unwrap();
        let mut answers = BufReader::new(child.stdout.take().unwrap());
        answers.read_line(&mut String::new()).unwrap();
        std::thread::sleep(Duration::from_micros(1700 * round));
        child.kill().unwrap();
        child.wait().unwrap();
        let cells = (0..10).map(|chunk| format!("{} 0 0", chunk * 16)).join("\n");
        let found = json_lines(&succeed(&home, &["inspect", "w.hbw", "--json"], &cells).out);
        assert!(found.iter().map(|cell| &cell["block"]).all_equal() && found[0]["block"] != "minecraft:air");
    }
}

#[test]
#[cfg(unix)]
fn a_full_disk_is_reported_and_loses_nothing_saved() {
    let home = Home::new();
    succeed(&home, &["run"], "setblock 0 0 0 stone\nsave w.hbw");
    home.write("script", "fill 0 0 0 60000 0 0 dirt strict\nsave");
    let mut limited = std::process::Command::new("sh");
    limited.args(["-c", "ulimit -f 100 && exec \"$0\" run w.hbw --script script", crate::support::PROGRAM]);
    let output = limited.current_dir(home.path()).envs(home.variables()).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("what was saved before is intact"));
    succeed(&home, &["run", "w.hbw"], "expect 0 0 0 stone\nexpect 50000 0 0 air");
}

#[test]
fn version_1_files_open_and_run_on() {
    let (home, fixtures) = (Home::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/command"));
    home.write("row.nbt", structure(&["minecraft:chest", "minecraft:stone"]));
    for name in ["version-1-generated", "version-1-imported", "version-1"] {
        let file = |extension| fixtures.join(name).with_extension(extension);
        home.write("w.hbw", fs::read(file("hbw")).unwrap());
        succeed(&home, &["run", "w.hbw"], &fs::read_to_string(file("checks")).unwrap());
    }
    let answers = json_lines(&succeed(&home, &["run", "w.hbw", "--json"], "bodies\ntime\ntick\ngamerule").out);
    let kinds = answers[0]["bodies"].as_array().unwrap().iter().map(|body| &body["kind"]).collect_vec();
    assert_eq!(kinds, ["item", "creature", "tnt", "falling"]);
    assert_eq!(answers[1], json!({ "daytime": 9081, "day": 0, "gametime": 81, "weather": "rain" }));
    assert_eq!((&answers[2]["rate"], &answers[3]["doFireTick"]), (&json!(40.0), &json!(false)));
}

#[test]
#[ignore = "needs ../shared"]
fn the_flint_tests_and_recorded_scenes_pass() {
    for folder in ["samples/flint", "samples/scenes"] {
        let outcome = succeed(&Home::new(), &["test", shared(folder).to_str().unwrap()], "");
        assert!(outcome.out.ends_with(" passed, 0 failed, 0 unsupported\n"), "{}", outcome.out);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn inspect_agrees_with_every_sample_world() {
    for world in fs::read_dir(shared("samples/worlds")).unwrap().map(|entry| entry.unwrap().path()) {
        let table = fs::read_to_string(world.join("expected.tsv")).unwrap();
        let rows = table.lines().skip(1).map(|row| row.split('\t').collect_vec());
        for (dimension, rows) in rows.into_group_map_by(|row| row[0]) {
            let arguments = ["inspect", world.to_str().unwrap(), "--dimension", dimension, "--json"];
            let cells = rows.iter().map(|row| row[1..4].join(" ")).join("\n");
            let found = json_lines(&succeed(&Home::new(), &arguments, &cells).out);
            assert_eq!(
                found.iter().map(|cell| &cell["stored"]).collect_vec(),
                rows.iter().map(|row| row[4]).collect_vec()
            );
        }
    }
}
