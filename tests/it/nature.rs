//! The natural rules, as a script meets them with a pack's own materials.

mod flint;
mod plants;

use fastnbt::nbt;
use serde_json::json;

use crate::support::{Home, shared};

const SCRIPT: &str = "\
fill -3 -1 -3 3 -1 3 stone
setblock 1 0 0 hanging_moss
setblock -1 0 0 crystal_block
setblock 0 0 2 hanging_moss
place 0 0 2 dirt
expect 0 0 2 dirt
setblock 0 0 0 water
tick step 5
expect 1 0 0 water[level=1]
expect -1 0 0 crystal_block
why 1 0 0
place -1 1 0 torch
";

#[test]
#[ignore = "needs ../shared"]
fn a_packs_materials_obey_the_rules_and_are_named_in_the_reasons() {
    let pack = shared("samples/packs/crystal");
    let outcome = Home::new().run(&["run", "--pack", pack.to_str().unwrap()], SCRIPT);
    assert!(outcome.out.contains("moss lets water through"), "{}{}", outcome.out, outcome.err);
    let said = outcome.out + &outcome.err;
    assert!(said.contains("is no foundation: crystal is never buildable"), "{said}");
}

/// Runs a script in the void, in which every expectation must hold, and returns all that it said.
#[track_caller]
fn passes(script: &str) -> String {
    let outcome = Home::new().run(&["run"], script);
    assert_eq!(outcome.status, Some(0), "{}{}", outcome.out, outcome.err);
    outcome.out + &outcome.err
}

#[test]
fn the_newer_names_of_rules_times_and_modes_work() {
    let said = passes(
        "gamerule minecraft:fire_spread_radius_around_player 0
        gamerule keep_inventory true
        time set minecraft:day
        time
        time set minecraft:night
        time
        fill 0 0 0 1 0 0 oak_planks
        setblock 0 1 0 fire
        tick step 2000
        expect 0 0 0 oak_planks
        gamemode spectator
        mine 1 0 0
        place 1 1 0 stone
        expect 1 0 0 oak_planks
        expect 1 1 0 air",
    );
    assert!(said.contains("keep_inventory has no effect here") && said.contains("time 13000"), "{said}");
    assert!(said.contains("time 1000"), "{said}");
}

#[test]
fn the_rule_set_decides_where_the_game_and_the_material_table_disagree() {
    let said = passes(
        "fill 0 0 0 4 0 0 glass
        place 0 1 0 redstone_wire
        expect 0 1 0 air
        inspect 0 0 0
        setblock 3 1 0 rail
        gamerule ruleSet java
        place 0 1 0 redstone_wire
        expect 0 1 0 redstone_wire
        setblock 3 2 0 water
        tick step 5
        expect 3 1 0 rail
        gamerule ruleSet materials
        setblock 3 3 0 stone
        tick step 5
        expect 3 1 0 water",
    );
    assert!(said.contains("never buildable (rule set: materials)"), "{said}");
    assert!(said.contains("materials says no, java says yes"), "{said}");
}

#[test]
fn a_packs_own_blocks_follow_their_material_under_the_java_rule_set() {
    let home = Home::new();
    home.write("pack/blocks.mccpp", "85: name \"Pane\", sameas glass\n86: name \"Track\", behaviour rail");
    let script = "gamerule ruleSet java
        fill 0 0 0 4 0 0 pane
        place 0 1 0 redstone_wire
        expect 0 1 0 air
        setblock 3 1 0 track
        setblock 3 2 0 water
        tick step 5
        expect 3 1 0 water";
    let outcome = home.run(&["run", "--pack", "pack"], script);
    assert_eq!(outcome.status, Some(0), "{}{}", outcome.out, outcome.err);
}

#[test]
#[ignore = "needs ../shared"]
fn a_java_save_opens_with_its_own_game_rules_and_a_world_of_mccpp_with_the_materials() {
    let home = Home::new();
    let rules_of = |world: &str| {
        let outcome = home.run(&["run", "--json", world], "gamerule");
        serde_json::from_str::<serde_json::Value>(&outcome.out).unwrap()
    };
    assert_eq!(rules_of(shared("samples/worlds/mcpy").to_str().unwrap())["ruleSet"], "materials");

    let region = std::fs::read_dir(shared("samples/worlds/v1.19/region")).unwrap().next().unwrap().unwrap();
    home.write(&format!("map/region/{}", region.file_name().display()), std::fs::read(region.path()).unwrap());
    for level in [
        nbt!({ "Data": { "GameRules": { "doFireTick": "false", "randomTickSpeed": "0" } } }),
        nbt!({ "Data": { "game_rules": {
            "minecraft:fire_spread_radius_around_player": 0, "minecraft:random_tick_speed": 0,
        } } }),
    ] {
        home.write("map/level.dat", fastnbt::to_bytes(&level).unwrap());
        let rules = rules_of("map");
        assert_eq!(json!([rules["ruleSet"], rules["doFireTick"], rules["randomTickSpeed"]]), json!(["java", false, 0]));
    }
}
