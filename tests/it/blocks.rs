//! `halfblock materials`, `halfblock blocks` and `--pack`.

mod mods;

use serde_json::{Value, json};

use crate::support::{Home, shared};

fn list(home: &Home, arguments: &[&str]) -> Vec<Value> {
    let outcome = home.run(&[arguments, &["--json"]].concat(), "");
    assert_eq!((outcome.status, outcome.err.as_str()), (Some(0), ""));
    serde_json::from_str(&outcome.out).unwrap()
}

fn pick<const N: usize>(object: &Value, keys: [&str; N]) -> Value {
    keys.iter().map(|key| object[key].clone()).collect()
}

#[test]
fn materials_are_listed_with_every_flag() {
    let home = Home::new();
    let materials = list(&home, &["materials"]);
    assert_eq!(materials.len(), 33);
    let snow = materials.iter().find(|material| material["name"] == "top_snow").unwrap();
    let set = ["replaceable", "destroyed_by_hand", "lets_water_through"];
    let unset =
        ["solid", "liquid", "blocks_light", "blocks_motion", "flammable", "solid_blocking", "always_destroyable"];
    assert!(set.iter().all(|flag| snow[flag] == true) && unset.iter().all(|flag| snow[flag] == false));
    assert_eq!(pick(snow, ["color", "push_reaction"]), json!(["snow", "destroy"]));
    assert_eq!(home.run(&["materials"], "").out.lines().count(), 34);
}

#[test]
fn a_packs_block_is_listed_with_the_line_that_defines_it() {
    let home = Home::new();
    home.write("pack/materials.toml", "\u{feff}[gem]\r\ncolor = \"ice\"\r\n");
    home.write(
        "pack/blocks.mccpp",
        "\u{feff}# gems\r\n85: name \"Red \u{1b}Gem\", material gem,\r\n  hardness 0.6\r\n",
    );
    let found = list(&home, &["blocks", "85", "--pack", "pack"]);
    let keys = ["name", "material", "map_color", "hardness", "defined_at"];
    assert_eq!(pick(&found[0], keys), json!(["red_gem", "gem", "ice", 0.6, "pack/blocks.mccpp:2"]));
    let table = home.run(&["blocks", "gem", "--pack", "pack"], "").out;
    assert!(table.lines().count() == 2 && table.contains("red_gem") && !table.contains('\u{1b}'), "{table}");
}

#[test]
fn a_mistake_in_a_pack_ends_with_status_2_and_its_place() {
    let home = Home::new();
    home.write("mine.mccpp", "85: name \"A\"\n86: model models.stiars\n");
    let outcome = home.run(&["blocks", "--pack", "mine.mccpp"], "");
    assert_eq!((outcome.status, outcome.out.as_str()), (Some(2), ""));
    assert!(outcome.err.contains("mine.mccpp:2:") && outcome.err.contains("did you mean `stairs`?"), "{}", outcome.err);
    assert_eq!(home.run(&["materials", "--pack", "absent"], "").status, Some(2));
}

#[test]
#[ignore = "needs ../shared"]
fn the_crystal_pack_adds_its_materials_and_blocks() {
    let (home, pack) = (Home::new(), shared("samples/packs/crystal").display().to_string());
    assert_eq!(list(&home, &["materials", "--pack", &pack]).len(), 35);
    let blocks = list(&home, &["blocks", "--pack", &pack]);
    let facts = |at: usize| pick(&blocks[at], ["name", "map_color", "model", "light", "opacity", "push_reaction"]);
    assert_eq!(facts(84), json!(["crystal_block", "ice", "glass", 7, 0, "destroy"]));
    assert_eq!(facts(85), json!(["hanging_moss", "lichen", "plant", 0, 0, "normal"]));
    assert_eq!(facts(86), json!(["dark_crystal", "ice", "glass", 0, 0, "destroy"]));
}

#[test]
#[ignore = "needs ../shared"]
fn a_real_definitions_file_restates_the_built_in_blocks() {
    let (home, file) = (Home::new(), shared("samples/worlds/mcpy/data/blocks.mcpy").display().to_string());
    let (builtin, restated) = (list(&home, &["blocks"]), list(&home, &["blocks", "--pack", &file]));
    assert_eq!(builtin.len(), restated.len());
    for (mut before, mut after) in builtin.into_iter().zip(restated) {
        (before["defined_at"], after["defined_at"]) = (Value::Null, Value::Null);
        assert_eq!(before, after);
    }
}
