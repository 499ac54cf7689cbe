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

#[test]
fn a_long_fall_damages_an_anvil_and_kills_a_mob_that_lands_on_nothing_soft() {
    passes(
        "fill 0 0 0 20 0 0 stone
        setblock 0 25 0 anvil[facing=east]
        setblock 2 25 0 damaged_anvil
        setblock 4 2 0 anvil
        fill -1 0 3 1 1 5 stone
        setblock 0 1 4 water
        setblock 0 25 4 anvil
        setblock 8 0 0 hay_block
        summon pig 8 16 0 {Health:3f}
        summon cow 12 16 0 {Health:12f}
        summon sheep 16 16 0 {Health:13f}
        summon cat 20 16 0 {Health:1f}
        tick step 60
        expect 0 1 0 chipped_anvil[facing=east]
        expect 2 1 0 air
        expect 4 1 0 anvil
        expect 0 1 4 anvil
        expect entities item 0
        expect entities cow 0
        expect entities * 3",
    );
}

#[test]
fn a_full_face_keeps_water_out_of_a_plant_under_the_java_rule_set() {
    let said = passes(
        "gamerule ruleSet java
        fill -1 0 -1 5 2 1 dirt
        setblock 0 1 0 azalea
        setblock 0 2 0 water
        setblock 4 1 0 azalea
        setblock 3 1 0 water
        tick step 10
        expect 0 1 0 azalea
        expect 4 1 0 water
        why 0 1 0",
    );
    assert!(said.contains("stops liquid with a full face"), "{said}");
}

#[test]
fn a_rocket_climbs_from_a_hand_and_flies_straight_from_a_dispenser() {
    passes(
        "setblock 0 0 0 stone
        use 0 0 0 firework_rocket
        setblock 4 0 0 dispenser[facing=east]{Items:[{id:firework_rocket}]}
        setblock 4 0 4 dispenser[facing=east]{Items:[{id:flint_and_steel}]}
        fill 4 1 0 4 1 4 redstone_block
        tick step 10
        expect entity firework_rocket 0.5 3.85 0.5 within 0.01
        expect entity firework_rocket 8.5 0.5 0.5 within 0.1
        expect 4 0 4 dispenser{Items:[{components:{\"minecraft:damage\":1}}]}
        tick step 30
        expect entities * 0",
    );
}

#[test]
fn comparators_read_cakes_cauldrons_hives_anchors_and_frames() {
    let readings = [
        ("cake[bites=2]", 10),
        ("red_candle_cake", 14),
        ("cauldron", 0),
        ("water_cauldron[level=2]", 2),
        ("lava_cauldron", 3),
        ("powder_snow_cauldron[level=1]", 1),
        ("beehive[honey_level=4]", 4),
        ("respawn_anchor[charges=3]", 11),
        ("end_portal_frame[eye=true]", 15),
    ];
    let read =
        |(block, power)| format!("setblock 0 1 0 {block}\ntick step 4\nexpect 2 1 0 redstone_wire[power={power}]\n");
    let bench = "fill 0 0 0 2 0 0 stone\nsetblock 1 1 0 comparator[facing=west]\nsetblock 2 1 0 redstone_wire\n";
    passes(&format!("{bench}{}", readings.map(read).concat()));
}
