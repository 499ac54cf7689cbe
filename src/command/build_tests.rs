//! Building with the selection, and measuring with watches and buses.

use std::fs;

use itertools::Itertools;
use serde_json::json;

use super::Outcome;
use super::tests::{Console, LEVER_AND_LAMP};
use crate::session::{NewWorld, Opening, Session};

/// A lever on each even x from 0 to 6, and a lamp behind each.
fn four_bits() -> Console {
    let mut console = Console::void();
    for x in [0, 2, 4, 6] {
        console.run(&format!(
            "setblock {x} 0 0 stone\nsetblock {x} 1 0 lever[face=floor]\nsetblock {x} 1 1 redstone_lamp"
        ));
    }
    console.run("bus add a 0 1 0 6 1 0 4\nselect 6 1 1 0 1 1\nbus add flipped");
    console
}

#[test]
fn a_bus_flips_its_levers_in_one_edit_and_reads_from_its_first_cell() {
    let mut console = four_bits();
    console
        .run("bus set a 0b0011\ntick step 5\nexpect 2 1 0 lever[powered=true]\nexpect bus A 3\nexpect bus flipped 0xc");
    console.run("bus set a 9\ntick step 5\nexpect bus flipped 9\nundo\nexpect bus a 3");
    assert!(matches!(
        console.session.execute(&mut console.caller, "expect bus a 4").unwrap().outcome,
        Outcome::Failed(_)
    ));
    let values = json!([{ "tick": 0, "value": 3 }, { "tick": 5, "value": 9 }, { "tick": 10, "value": 3 }]);
    assert_eq!(console.ask("bus a")["values"], values);
    assert_eq!(console.ask("bus add late 0 1 0 6 1 0 4\nbus late")["values"], values);
    assert_eq!(console.ask("tick goto 2\nbus set a 1\nbus a")["values"][1], json!({ "tick": 2, "value": 1 }));
}

#[test]
fn a_mistake_in_a_bus_names_its_place() {
    let mut console = four_bits();
    console.run("setblock 7 1 0 lever[face=floor] strict");
    for (line, word, summary) in [
        ("bus add b 0 1 0 6 1 0 5", "5", "BITS can be 2, 3, 4, 7"),
        ("bus add b 0 1 0 0 1 0 2", "2", "cannot be evenly spaced"),
        ("bus add b 0 1 0 7 1 0", "0 1 0 7 1 0", "the lever at 7 1 0 is not evenly spaced"),
        ("bus add b 0 318 0 0 320 0 3", "0 318 0 0 320 0", "no cell at 0 320 0"),
        ("bus set a 16", "16", "16 needs 5 bits, and a has 4"),
        ("expect bus a 0x10", "0x10", "needs 5 bits"),
        ("bus set a -1", "-1", "from 0 up"),
        ("bus set flipped 1", "flipped", "at 6 1 1, is redstone_lamp and not a lever"),
        ("bus set fliped 1", "fliped", "did you mean `flipped`?"),
    ] {
        let error = console.error(line);
        let (text, span) = error.excerpt().unwrap();
        assert_eq!(&text[span], word, "{error}");
        assert!(error.summary().contains(summary), "{error}");
    }
}

#[test]
fn watches_follow_a_count_a_comparator_and_a_conductor() {
    let mut console = Console::void();
    console.run(
        "fill 0 0 0 2 0 0 stone
         setblock 0 1 0 hopper[facing=down]
         setblock 1 1 0 comparator[facing=west]
         setblock 2 1 0 stone
         watch add held 0 1 0
         setblock 0 2 0 chest{Items:[{Slot:0b,id:\"minecraft:egg\",count:7}]}
         tick step 70",
    );
    let values = |watch: &serde_json::Value| {
        watch["values"].as_array().unwrap().iter().map(|sample| sample["value"].as_u64().unwrap()).collect_vec()
    };
    let watches = console.ask("watch 1 1 0\nwatch 2 1 0\nwatch");
    assert_eq!(
        watches["watches"].as_array().unwrap().iter().map(values).collect_vec(),
        [(0..=7).collect(), vec![0, 1, 2], vec![0, 1, 2]]
    );
}

#[test]
fn a_watch_counts_both_halves_of_a_chest() {
    Console::void().run(
        "setblock 0 0 0 chest[facing=north,type=left]{Items:[{Slot:0b,id:egg,count:7}]} strict
         setblock 1 0 0 chest[facing=north,type=right]{Items:[{Slot:0b,id:egg,count:2}]} strict
         watch add eggs 1 0 0
         expect bus eggs 9",
    );
}

#[test]
fn a_waveform_file_reads_back_and_buses_are_saved_with_the_world() {
    let (mut console, folder) = (four_bits(), tempfile::tempdir().unwrap());
    let [wave, world] = ["a.vcd", "a.hbw"].map(|name| folder.path().join(name));
    let log = format!("log \"{}\"", wave.display());
    console.run(&format!(
        "watch 0 1 1\ntick step 2\nbus set a 5\ntick step 3\n{log}\n{log}\nsave \"{}\"",
        world.display()
    ));
    let text = fs::read(wave).unwrap();
    let mut parser = vcd::Parser::new(&text[..]);
    let header = parser.parse_header().unwrap();
    let bus = header.find_var(&["world", "a"]).unwrap();
    assert_eq!((bus.size, header.find_var(&["world", "at_0_1_1"]).unwrap().size), (4, 1));
    let changes = parser.filter_map(|command| match command.unwrap() {
        vcd::Command::Timestamp(tick) => Some(format!("#{tick}")),
        vcd::Command::ChangeVector(code, value) if code == bus.code => Some(value.to_string()),
        _ => None,
    });
    assert_eq!(changes.collect_vec(), ["#0", "0000", "#2", "0101", "#6"]);
    Console::of(Session::open(&Opening { world: Some(world), ..Opening::default() }).unwrap()).run("expect bus a 5");
}

#[test]
fn a_machine_works_after_it_is_turned_and_each_edit_is_one_step_of_undo() {
    for (edit, lever, lamp) in [
        ("rotate", "0 1 0", "0 1 2"),
        ("rotate 180", "3 1 0", "1 1 0"),
        ("rotate -90", "0 1 3", "0 1 1"),
        ("mirror x", "3 1 0", "1 1 0"),
        ("move 1 0 0", "1 1 0", "3 1 0"),
        ("move 2 up", "0 3 0", "2 3 0"),
        ("stack 2 0 0 3", "0 1 6", "2 1 6"),
        ("copy\nrotate clipboard\nmirror clipboard z\npaste 9 0 0", "9 1 3", "9 1 1"),
    ] {
        let mut console = Console::void();
        console.run(&format!(
            "{LEVER_AND_LAMP}\nselect 0 0 0 3 1 0\nmark\n{edit}\ntick step\nundo\nexpect changed 0\nredo"
        ));
        console.run(&format!("use {lever}\ntick step 4\nexpect {lamp} redstone_lamp[lit=true]"));
    }
}

#[test]
fn contents_and_entities_go_along_and_observers_stay_quiet() {
    let mut console = Console::void();
    console.run(
        "setblock 0 0 0 chest[facing=south]{Items:[{Slot:3b,id:\"minecraft:apple\",count:2}]} strict
         setblock 1 0 0 observer[facing=west] strict
         summon armor_stand 2 0 0 {NoGravity:1b}
         select 0 0 0 2 1 0
         rotate
         tick step 2
         expect 0 0 0 chest[facing=west]{Items:[{count:2}]}
         expect 0 0 1 observer[facing=north,powered=false]
         expect entity armor_stand 0.5 0 2.5 within 0.01
         cut
         expect entities armor_stand 0
         tick step
         undo
         expect entities armor_stand 1
         paste 5 0 0
         tick step
         expect entities armor_stand 2
         undo
         expect entities armor_stand 1
         expect entities item 0",
    );
}

#[test]
fn selection_edits_have_the_limits_of_fill_and_change_nothing_past_them() {
    let mut console = Console::void();
    assert!(console.error("paste 0 0 0").message().contains("clipboard is empty"));
    console.run("setblock 0 318 0 stone\nselect 0 318 0 9 319 9\nmark");
    for (line, message) in [
        ("move 1 up", "no cell at 0 320 0"),
        ("move 29999999 0 0", "edge of the world"),
        ("stack 5243 east", "1048576"),
        ("copy 0 0 0 128 64 128", "1048576"),
        ("rotate 45", "90, 180"),
    ] {
        assert!(console.error(line).message().contains(message), "{line}");
    }
    console.run("expect changed 0");
}

#[test]
fn replace_keeps_the_properties_that_both_blocks_have() {
    Console::void().run(
        "setblock 0 0 0 oak_stairs[facing=east,half=top]
         setblock 1 0 0 dirt
         replace 0 0 0 1 0 0 oak_stairs stone_stairs[half=bottom]
         expect 0 0 0 stone_stairs[facing=east,half=bottom]
         expect 1 0 0 dirt",
    );
}

#[test]
fn turning_a_block_keeps_its_contents_and_its_wall() {
    Console::void().run(
        "setblock 0 0 0 hopper[facing=west]{Items:[{Slot:0b,id:\"minecraft:apple\",count:2}]}
         turn 0 0 0
         expect 0 0 0 hopper[facing=down]{Items:[{count:2}]}
         fill 5 0 0 5 0 2 stone
         setblock 5 0 1 wall_torch[facing=south]
         turn 5 0 1
         expect 5 0 1 wall_torch[facing=north]",
    );
}

#[test]
fn turning_takes_a_torch_or_a_lever_between_the_floor_and_a_wall() {
    Console::void().run(
        "fill 0 0 0 2 0 0 stone
         setblock 1 1 0 stone
         setblock 0 1 0 redstone_torch
         setblock 2 1 0 lever[face=floor,facing=west,powered=true]
         turn 0 1 0
         expect 0 1 0 redstone_wall_torch[facing=west,lit=true]
         turn 2 1 0
         expect 2 1 0 lever[face=wall,facing=east,powered=true]
         tick step 4
         expect 0 1 0 redstone_wall_torch[lit=false]
         turn 0 1 0
         tick step 4
         expect 0 1 0 redstone_torch[lit=true]",
    );
}

#[test]
fn a_turned_repeater_lets_go_of_what_it_powered_and_the_log_says_why() {
    let mut console = Console::void();
    console.run(
        "fill 0 0 0 3 0 0 stone
         fill 0 1 0 2 1 0 stone
         setblock 3 1 0 redstone_lamp
         setblock 1 1 0 repeater[facing=west]
         setblock 0 1 0 redstone_block
         tick step 4
         expect 3 1 0 redstone_lamp[lit=true]
         turn 1 1 0",
    );
    assert!(console.run("why 1 1 0").text.contains("it was turned"));
    console.run("tick step 8\nexpect 3 1 0 redstone_lamp[lit=false]\nexpect 1 1 0 repeater[powered=false]");
}

#[test]
fn a_new_world_is_under_the_java_rules_and_never_replaces_a_file() {
    for (kind, floor) in [(NewWorld::Void, "air"), (NewWorld::Flat, "grass_block")] {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new.hbw");
        Session::create(kind, &path).unwrap();
        assert!(Session::create(kind, &path).is_err());
        let mut console = Console::of(Session::open(&Opening { world: Some(path), ..Opening::default() }).unwrap());
        console.run(&format!("expect 900 -1 0 {floor}\nexpect 0 0 0 air"));
        for dimension in console.session.dimensions() {
            console.session.switch_dimension(&dimension).unwrap();
            assert!(console.run("gamerule ruleSet").text.contains("java"), "{dimension}");
        }
    }
}
