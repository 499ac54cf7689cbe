//! `why`, for every rule, beside a decoy that looks as if it could have been the cause.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::support::Home;

/// A script with `;` for line ends, the cell to ask about, and the cell of the chain's root. The decoy is at 1 0 1.
struct Case {
    rule: &'static str,
    script: String,
    asked: &'static str,
    root: &'static str,
}

fn case(rule: &'static str, script: &str, asked: &'static str, root: &'static str) -> Case {
    Case { rule, script: script.to_owned(), asked, root }
}

/// `build` stands at 1 0 0 between two levers. The decoy is pulled a tick too late to matter.
fn levered(rule: &'static str, build: &str, asked: &'static str) -> Case {
    let levers = "setblock 0 0 0 lever[face=floor]; setblock 1 0 1 lever[face=floor]; tick step 10";
    case(
        rule,
        &format!("setblock 1 0 0 {build}; {levers}; use 0 0 0; tick step; use 1 0 1; tick step 5"),
        asked,
        "0 0 0",
    )
}

fn redstone() -> Vec<Case> {
    let item = "{Items:[{Slot:0b,id:\"minecraft:stone\",count:1}]}";
    let bucket = "{Items:[{Slot:0b,id:\"minecraft:water_bucket\",count:1}]}";
    let seeds = "{Items:[{Slot:0b,id:\"minecraft:cake\",count:1}]}";
    vec![
        levered("use", "stone", "0 0 0"),
        levered("dust", "redstone_wire", "1 0 0"),
        levered("repeater", "repeater[facing=west]", "1 0 0"),
        levered("comparator", "comparator[facing=west]", "1 0 0"),
        levered("observer", "observer[facing=west]", "1 0 0"),
        levered("lamp", "redstone_lamp", "1 0 0"),
        levered("bulb", "copper_bulb", "1 0 0"),
        levered("note_block", "note_block", "1 0 0"),
        levered("door", "iron_door strict; setblock 1 1 0 iron_door[half=upper] strict", "1 0 0"),
        levered("trapdoor", "iron_trapdoor", "1 0 0"),
        levered("gate", "oak_fence_gate", "1 0 0"),
        levered("rail", "powered_rail", "1 0 0"),
        levered("hopper", "hopper", "1 0 0"),
        levered("piston", "piston[facing=east]; setblock 2 0 0 dirt", "3 0 0"),
        levered("dropper", &format!("dropper[facing=east]{item}"), "1 0 0"),
        levered("dispenser", &format!("dispenser[facing=up]{bucket}"), "1 1 0"),
        levered("tnt", "tnt", "1 0 0"),
        levered("ornament", "creeper_head", "1 0 0"),
        case(
            "tripwire",
            "setblock 0 0 0 tripwire_hook[facing=east] strict; setblock 2 0 0 tripwire_hook[facing=west] strict; \
             setblock 1 0 0 tripwire; tick step 20; summon pig 1 0 0; setblock 1 0 1 redstone_block; tick step 2",
            "2 0 0",
            "1 0 0",
        ),
        case(
            "torch",
            "setblock 1 0 0 stone; setblock 2 0 0 redstone_wall_torch[facing=east]; setblock 0 0 0 lever[facing=west]; \
             setblock 1 0 1 lever[facing=south]; use 0 0 0; tick step; use 1 0 1; tick step 5",
            "2 0 0",
            "0 0 0",
        ),
        case(
            "button",
            "setblock 1 0 0 stone_button[face=floor]; setblock 1 0 1 stone_button[face=floor]; use 1 0 0; use 1 0 1; tick step 25",
            "1 0 0",
            "1 0 0",
        ),
        case(
            "plate",
            "setblock 1 0 0 stone_pressure_plate; summon pig 1 0 0; setblock 1 0 1 redstone_block; tick step 2",
            "1 0 0",
            "1 0 0",
        ),
        case("daylight", "setblock 1 0 0 daylight_detector; setblock 1 0 1 glowstone; tick step 25", "1 0 0", "1 0 0"),
        case("target", "setblock 1 0 0 target[power=9]; setblock 1 0 1 redstone_block; tick step 25", "1 0 0", "1 0 0"),
        case(
            "composter",
            &format!("setblock 1 0 0 composter; setblock 1 1 0 hopper{seeds}; setblock 1 0 1 hopper; tick step 12"),
            "1 0 0",
            "1 1 0",
        ),
    ]
}

/// A hopper above `build` gives it an item, and the decoy's hopper gives it nothing.
fn fed(rule: &'static str, build: &str, item: &str, ticks: u32) -> Case {
    let hoppers = format!("setblock 1 1 0 hopper{{Items:[{{id:{item}}}]}}; setblock 1 0 1 hopper[facing=north]");
    case(rule, &format!("setblock 1 0 0 {build}; {hoppers}; tick step {ticks}"), "1 0 0", "1 1 0")
}

fn machines() -> Vec<Case> {
    let decoy = "setblock 1 0 1 redstone_block";
    let beside_decoy = |rule, script: &str, root| case(rule, &format!("{script}; {decoy}; tick step 3"), "1 0 0", root);
    let bottle = "{Slot:0b,id:potion,components:{potion_contents:{potion:water}}}";
    vec![
        fed("furnace", "furnace{Items:[{Slot:1b,id:coal}]}", "sand", 205),
        fed("brewing", &format!("brewing_stand{{Fuel:1b,Items:[{bottle}]}}"), "nether_wart", 405),
        fed("jukebox", "jukebox", "music_disc_cat", 5),
        fed("bookshelf", "chiseled_bookshelf", "book", 5),
        levered("crafter", "crafter{Items:[{id:oak_log}]}", "1 0 0"),
        levered("shelf", "oak_shelf", "1 0 0"),
        beside_decoy("campfire", "setblock 1 0 0 campfire; use 1 0 0 cod; tick step 600", "1 0 0"),
        beside_decoy("lectern", "setblock 1 0 0 lectern; use 1 0 0 writable_book", "1 0 0"),
        beside_decoy("pot", "setblock 1 0 0 decorated_pot; summon arrow 1 3 0 {Motion:[0d,-1d,0d]}", "1 3 0"),
        beside_decoy("lightning", "setblock 1 0 0 lightning_rod; summon lightning_bolt 1 1 0", "1 1 0"),
        levered("not_simulated", "dispenser[facing=up]{Items:[{id:wither_skeleton_skull}]}", "1 0 0"),
        beside_decoy("detector_rail", "setblock 1 0 0 detector_rail; summon minecart 1 1 0; tick step 9", "1 1 0"),
        beside_decoy("entity", "summon small_fireball 1 2 0 {Motion:[0d,-1d,0d]}", "1 2 0"),
        case(
            "dripleaf",
            "setblock 1 0 0 big_dripleaf strict; summon pig 1 2 0 {}; summon pig 1 0 1 {}; tick step 9",
            "1 0 0",
            "1 2 0",
        ),
    ]
}

fn nature() -> Vec<Case> {
    let hurry = "gamerule randomTickSpeed 1000";
    vec![
        case("command", "setblock 1 0 0 dirt; setblock 1 0 1 dirt", "1 0 0", "1 0 0"),
        case("placing", "place 1 0 0 dirt; place 1 0 1 dirt", "1 0 0", "1 0 0"),
        case("breaking", "fill 1 0 0 1 0 1 dirt; mine 1 0 0; mine 1 0 1", "1 0 0", "1 0 0"),
        case("undo", "setblock 1 0 1 dirt; setblock 1 0 0 dirt; tick step; undo", "1 0 0", "1 0 0"),
        case("liquid", "setblock -2 0 0 water; tick step 7; setblock 1 0 1 water; tick step 4", "0 0 0", "-2 0 0"),
        case("mixing", "setblock 1 0 0 lava; setblock 0 0 0 water; setblock 1 0 1 water", "1 0 0", "0 0 0"),
        case("falling", "setblock 1 4 0 sand; setblock 1 0 1 sand; tick step 30", "1 0 0", "1 4 0"),
        case("support", "fill 1 0 0 1 0 1 stone; setblock 1 1 0 torch; mine 1 0 1; mine 1 0 0", "1 1 0", "1 0 0"),
        case("connect", "setblock 1 0 0 oak_fence; setblock 0 0 0 oak_fence; setblock 1 0 1 torch", "1 0 0", "0 0 0"),
        case(
            "fire",
            "setblock 0 -1 0 netherrack; setblock 1 0 0 white_wool; setblock 0 0 0 fire; setblock 1 0 1 torch; \
             break 1 0 0; tick step 2000",
            "1 0 0",
            "0 0 0",
        ),
        case(
            "blast",
            "setblock 1 0 0 dirt; setblock -1 0 0 tnt; setblock -2 0 0 redstone_block; tick step 70; \
             setblock 1 0 1 tnt; tick step 12",
            "1 0 0",
            "-2 0 0",
        ),
        case(
            "leaf_distance",
            "setblock 1 0 0 oak_leaves; tick step; setblock 0 0 0 oak_log; setblock 1 0 1 oak_planks; tick step 3",
            "1 0 0",
            "0 0 0",
        ),
        case(
            "decay",
            &format!("setblock 1 0 0 oak_leaves; setblock 1 0 1 oak_planks; {hurry}; tick step 100"),
            "1 0 0",
            "1 0 0",
        ),
        case(
            "growth",
            &format!(
                "setblock 1 0 0 dirt; setblock 0 0 0 grass_block; setblock 1 0 1 moss_block; {hurry}; tick step 900"
            ),
            "1 0 0",
            "1 0 0",
        ),
        case(
            "melting",
            &format!(
                "setblock 1 0 0 snow; setblock 0 0 0 glowstone; setblock 1 0 1 magma_block; {hurry}; tick step 100"
            ),
            "1 0 0",
            "1 0 0",
        ),
        case(
            "freezing",
            &format!("setblock 1 0 1 ice; weather snow; {hurry}; break 1 0 0; tick step 9000"),
            "1 0 0",
            "1 0 0",
        ),
        case(
            "bubbles",
            "setblock 1 0 0 water; setblock 1 -1 0 soul_sand; setblock 1 0 1 magma_block; tick step 20",
            "1 0 0",
            "1 -1 0",
        ),
        case("sponge", "fill 1 0 0 1 0 1 water strict; setblock 0 0 0 sponge", "1 0 0", "0 0 0"),
        case("ore", "fill 1 0 0 1 0 1 redstone_ore; use 1 0 0; use 1 0 1", "1 0 0", "1 0 0"),
        case(
            "weathering",
            &format!("setblock 1 0 0 copper_block; setblock 1 0 1 oxidized_copper; {hurry}; tick step 600"),
            "1 0 0",
            "1 0 0",
        ),
        case(
            "portal",
            "fill 0 -1 0 3 3 0 obsidian; fill 1 0 0 2 2 0 air; setblock 2 0 0 fire; setblock 1 0 1 fire",
            "1 0 0",
            "2 0 0",
        ),
        case(
            "beacon",
            "fill 0 -1 -1 2 -1 1 iron_block; setblock 1 0 0 beacon; setblock 1 0 1 iron_block; tick step 90",
            "1 0 0",
            "1 0 0",
        ),
        case("spawning", "summon pig 1 0 0; summon pig 1 0 1", "1 0 0", "1 0 0"),
    ]
}

/// The rule and the cell of each link.
fn chain(home: &Home, case: &Case) -> Vec<(String, String)> {
    let script = format!("fill -12 -1 -9 9 -1 9 stone strict; {}; why {}", case.script, case.asked).replace("; ", "\n");
    let outcome = home.run(&["run", "--json"], &script);
    assert_eq!(outcome.status, Some(0), "{}: {}", case.rule, outcome.err);
    let answer: Value = serde_json::from_str(outcome.out.lines().last().unwrap()).unwrap();
    // What is not simulated changes nothing, so it is an answer to "why not".
    let links = answer[if case.rule == "not_simulated" { "why_not" } else { "causes" }].as_array().unwrap().iter();
    let place = |pos: &Value| format!("{} {} {}", pos[0], pos[1], pos[2]);
    links.map(|link| (link["rule"].as_str().unwrap().to_owned(), place(&link["pos"]))).collect()
}

fn check(cases: &[Case]) {
    let home = Home::new();
    let wrong = cases.iter().map(|case| (case, chain(&home, case))).filter(|(case, chain)| {
        chain.first().is_none_or(|(rule, pos)| rule != case.rule || pos != case.asked)
            || chain.last().is_none_or(|(_, pos)| pos != case.root)
            || chain.iter().any(|(_, pos)| pos == "1 0 1")
    });
    let wrong: Vec<_> = wrong.map(|(case, chain)| format!("{}: {chain:?}", case.rule)).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn why_names_the_true_cause_of_each_redstone_rule() {
    check(&redstone());
}

#[test]
fn why_names_the_true_cause_of_each_machines_rule() {
    check(&machines());
}

#[test]
fn why_names_the_true_cause_of_each_natural_rule() {
    check(&nature());
}

#[test]
fn every_rule_has_a_case() {
    let cases: BTreeSet<_> = redstone().iter().chain(&machines()).chain(&nature()).map(|case| case.rule).collect();
    assert_eq!(cases, halfblock::sim::rules().map(|rule| rule.0).collect());
}
