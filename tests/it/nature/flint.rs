//! Flint's entities, slots, data and game modes.

use serde_json::{Value, json};

use crate::support::{Home, shared};

fn status(test: &Value) -> String {
    let home = Home::new();
    home.write("test.json", test.to_string());
    let outcome = home.run(&["test", "test.json", "--json"], "");
    serde_json::from_str::<Value>(&outcome.out).unwrap()["status"].as_str().unwrap().to_owned()
}

/// Each check must hold after the timeline, and each of `wrong` must fail.
#[track_caller]
fn check(setup: &Value, timeline: &Value, right: &Value, wrong: &Value) {
    let with = |checks: &Value| {
        let mut timeline = timeline.as_array().unwrap().clone();
        timeline.push(json!({ "at": 30, "do": "assert", "checks": checks }));
        status(&json!({ "flintVersion": "1.1", "setup": setup, "timeline": timeline }))
    };
    assert_eq!(with(right), "passed");
    for check in wrong.as_array().unwrap() {
        assert_eq!(with(&json!([check])), "failed", "{check}");
    }
}

#[test]
fn entities_are_summoned_moved_and_checked() {
    let timeline = json!([
        { "at": 0, "do": "fill", "region": [[0, 0, 0], [4, 0, 0]], "with": "stone" },
        { "at": 0, "do": "summon", "entity_alias": "stand", "entity_type": "minecraft:armor_stand", "pos": [0.5, 1, 0.5] },
        { "at": 0, "do": "summon", "entity_alias": "drop", "entity_type": "item", "pos": [2.5, 2, 0.5],
          "Item": "{id: \"minecraft:stone\", count: 3}" },
        { "at": 1, "do": "tp", "entity_alias": "stand", "pos": [4.5, 1, 0.5], "rot": [90, 0] },
    ]);
    let right = json!([
        { "entity_alias": "stand", "pos": [4.5, 1, 0.5], "rot": [-270, 0] },
        { "is": "minecraft:item", "count": 1, "pos": [2.5, 1, 0.5], "Item.id": "minecraft:stone", "Item.count": 3 },
        { "is": "minecraft:pig", "exists": false },
    ]);
    let wrong = json!([
        { "entity_alias": "stand", "pos": [0.5, 1, 0.5] },
        { "entity_alias": "drop", "is": "minecraft:armor_stand" },
        { "is": "minecraft:item", "exists": false },
        { "is": "minecraft:item", "count": 2 },
        { "is": "minecraft:item", "nbt": { "Item.count": 2 } },
    ]);
    check(&json!({}), &timeline, &right, &wrong);
}

#[test]
fn the_game_mode_decides_what_is_used_up() {
    let timeline = json!([
        { "at": 0, "do": "place", "pos": [0, 0, 0], "block": "water" },
        { "at": 0, "do": "place", "pos": [0, -1, 0], "block": "stone" },
        { "at": 0, "do": "tp", "entity_alias": "player", "pos": [0.5, 2, 0.5], "rot": [0, 90] },
        { "at": 0, "do": "interact" },
    ]);
    let slot = |slot: &str, id: &str, count: u32| json!({ "slot": slot, "is": { "id": id, "count": count } });
    for (mode, left, cell) in [("Survival", 1, "air"), ("Creative", 2, "air"), ("Adventure", 2, "water")] {
        let player = json!({ "game_mode": mode, "inventory": { "hotbar1": { "id": "bucket", "count": 2 } } });
        let gained = if cell == "air" {
            slot("hotbar2", "water_bucket", 1)
        } else {
            json!({ "slot": "hotbar2", "is": "empty" })
        };
        let right = json!([slot("hotbar1", "minecraft:bucket", left), gained, { "pos": [0, 0, 0], "is": cell }]);
        let wrong = json!([slot("hotbar1", "bucket", 3), { "slot": "hotbar1", "is": "empty" }]);
        check(&json!({ "player": player }), &timeline, &right, &wrong);
    }
}

#[test]
fn blocks_are_written_as_the_game_writes_them_and_their_data_is_checked() {
    let chest = json!({ "id": "chest", "nbt": { "Items": "[{Slot: 4b, count: 2, id: \"minecraft:coal\"}]" } });
    let timeline = json!([{ "at": 0, "do": "place_each", "blocks": [
        { "pos": [0, 0, 0], "block": "redstone_block" },
        { "pos": [1, 0, 0], "block": "redstone_lamp" },
        { "pos": [0, 0, 1], "block": { "id": "oak_fence", "north": false } },
        { "pos": [0, 0, -1], "block": "oak_fence" },
        { "pos": [5, 0, 0], "block": chest },
    ] }]);
    let holds = |nbt: Value| json!({ "pos": [5, 0, 0], "is": { "id": "chest", "nbt": nbt } });
    let right = json!([
        { "pos": [1, 0, 0], "is": "redstone_lamp[lit=false]" },
        { "pos": [0, 0, 1], "is": "oak_fence[north=false]" },
        { "pos": [0, 0, -1], "is": "oak_fence[south=true]" },
        holds(json!({ "Items[0].id": "minecraft:coal", "Items[0].Slot": "4b" })),
        { "time": 1000 },
    ]);
    let wrong = json!([holds(json!({ "Items": [] })), holds(json!({ "Items[1].count": 2 })), { "time": 1030 }]);
    check(&json!({}), &timeline, &right, &wrong);
}

#[test]
fn a_player_throws_at_nothing_and_washes_things_and_a_mob_has_the_games_own_tags() {
    let boots = json!({ "id": "leather_boots", "components": { "minecraft:dyed_color": 255 } });
    let inventory = json!({ "hotbar1": "ender_pearl", "hotbar2": boots, "hotbar3": "red_shulker_box" });
    let timeline = json!([
        { "at": 0, "do": "place", "pos": [0, 0, -4], "block": "water_cauldron[level=3]" },
        { "at": 0, "do": "summon", "entity_type": "wolf", "pos": [0.5, 1, -4], "NoAI": "1b", "Sitting": "1b" },
        { "at": 28, "do": "tp", "pos": [0.5, 0, 0.5], "rot": [0, 0] },
        { "at": 28, "do": "interact" },
        { "at": 29, "do": "select_hotbar", "slot": 2 },
        { "at": [29, 30], "do": "use_item_on", "pos": [0, 0, -4], "face": "north" },
        { "at": 30, "do": "select_hotbar", "slot": 3 },
        { "at": 30, "do": "use_item_on", "pos": [0, 0, -4], "face": "north" },
    ]);
    let right = json!([
        { "is": "ender_pearl", "pos": [0.5, 1.4, 3.5] },
        { "slot": "hotbar1", "is": "empty" },
        { "pos": [0, 0, -4], "is": "water_cauldron[level=1]" },
        { "slot": "hotbar3", "is": "shulker_box" },
        { "is": "wolf", "CollarColor": "14b", "Sitting": "1b" },
    ]);
    let wrong = json!([{ "slot": "hotbar2", "is": boots }, { "is": "wolf", "Sitting": "0b" }]);
    let player = json!({ "game_mode": "survival", "inventory": inventory });
    check(
        &json!({ "player": player, "world": { "gamerules": { "random_tick_speed": 6000 } } }),
        &timeline,
        &right,
        &wrong,
    );
}

#[test]
fn a_later_format_is_skipped() {
    assert_eq!(status(&json!({ "flintVersion": "2.0.0", "timeline": [{ "tick": 0 }] })), "unsupported");
}

/// The names of the tests in a folder that do not pass, and how many tests it has.
fn misses(folder: &str) -> (Vec<String>, usize) {
    let outcome = Home::new().run(&["test", shared(folder).to_str().unwrap(), "--json"], "");
    let reports: Vec<Value> = outcome.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let missed = reports.iter().filter(|report| report["status"] != "passed");
    let name = |report: &Value| {
        format!("{} {}", report["status"], report["path"].as_str().unwrap().rsplit('/').next().unwrap())
    };
    (missed.map(name).collect(), reports.len())
}

#[test]
#[ignore = "needs ../shared"]
fn nineteen_in_twenty_of_the_newer_flint_tests_pass() {
    let (missed, all) = misses("samples/flint-wide");
    assert!(all >= 100 && missed.len() * 20 <= all, "{missed:#?}");
}

#[test]
#[ignore = "needs ../shared"]
fn the_faults_of_the_rules_are_mended() {
    assert_eq!(misses("faults/rules").0, ["\"unsupported\" newer.json"]);
}
