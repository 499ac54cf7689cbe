//! An admin's questions: who has it, what lags, what changed, and taking it out.

mod export;
pub mod save;

use serde_json::{Value, json};

use self::save::{SAVED, Save, V1_20_4, V1_21_5, uuid, write_nbt, write_player};
use crate::support::{Home, Outcome, shared};

fn run(home: &Home, line: &str) -> Outcome {
    home.run(&line.split(' ').collect::<Vec<_>>(), "")
}

#[track_caller]
fn json_lines(home: &Home, line: &str) -> Vec<Value> {
    let outcome = run(home, &format!("{line} --json"));
    assert!(matches!(outcome.status, Some(0 | 1)), "{outcome:?}");
    outcome.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// These fields of each line.
#[track_caller]
fn fields(home: &Home, line: &str, keys: &[&str]) -> Value {
    json_lines(home, line).iter().map(|line| keys.iter().map(|key| line[key].clone()).collect::<Value>()).collect()
}

const ELYTRA: &str = "id:'minecraft:elytra',Count:1b";

/// A chest with one elytra, and 27 more in a shulker box.
pub fn hoard() -> String {
    let boxed: Vec<_> = (0..27).map(|slot| format!("{{Slot:{slot}b,{ELYTRA}}}")).collect();
    let shulker =
        format!("id:'minecraft:red_shulker_box',Count:1b,tag:{{BlockEntityTag:{{Items:[{}]}}}}", boxed.join(","));
    format!("chest{{id:'minecraft:chest',Items:[{{Slot:0b,{ELYTRA}}},{{Slot:1b,{shulker}}}]}}")
}

fn server(home: &Home) {
    let mending = "tag:{Enchantments:[{id:'minecraft:mending',lvl:1s}]}";
    let rider =
        format!("{{id:'minecraft:zombie',Pos:[6.5d,1d,0.5d],ArmorItems:[{{}},{{}},{{{ELYTRA},{mending}}},{{}}]}}");
    Save::new(V1_20_4)
        .block([2, 1, 0], &hoard())
        .entity([4, 1, 0], "item_frame", 1, &format!("Item:{{{ELYTRA}}}"))
        .entity([6, 1, 0], "boat", 2, &format!("Type:spruce,Passengers:[{rider}]"))
        .entity(
            [8, 1, 0],
            "villager",
            3,
            &format!("Offers:{{Recipes:[{{buy:{{id:'minecraft:grass',Count:5b}},sell:{{{ELYTRA}}}}}]}}"),
        )
        .entity([-600, 1, 0], "wolf", 4, r#"CustomName:'{"text":"Rex\\u001b[2J"}',Owner:[I;0,0,0,1]"#)
        .write(home, "w");
    let bundle = "{id:'minecraft:bundle',count:1,components:{'minecraft:bundle_contents':[{id:'minecraft:elytra'}]}}";
    let boxed =
        format!("id:'minecraft:shulker_box',count:2,components:{{'minecraft:container':[{{slot:0,item:{bundle}}}]}}");
    Save::new(V1_21_5).block([0, 1, 0], &format!("barrel{{Items:[{{Slot:0b,{boxed}}}]}}")).write(home, "w/DIM-1");
    write_player(
        home,
        "w",
        1,
        "Alex",
        &format!("Inventory:[{{Slot:102b,{ELYTRA}}}],EnderItems:[{{Slot:3b,{ELYTRA}}}],SpawnX:9,SpawnY:1,SpawnZ:9"),
    );
    write_player(
        home,
        "w",
        2,
        "Sam",
        "Dimension:'minecraft:the_end',equipment:{chest:{id:'minecraft:elytra',count:1}}",
    );
}

#[test]
fn an_item_is_found_wherever_it_is_held_with_its_true_total() {
    let home = Home::new();
    server(&home);
    let (overworld, nether, end) = ("minecraft:overworld", "minecraft:the_nether", "minecraft:the_end");
    assert_eq!(
        fields(&home, "find w --item elytra", &["holder", "dimension", "pos", "count"]),
        json!([
            ["player", overworld, [1, 1, 1], 2],
            ["block", overworld, [2, 1, 0], 28],
            ["entity", overworld, [4, 1, 0], 1],
            ["entity", overworld, [6, 1, 0], 1],
            ["entity", overworld, [8, 1, 0], 1],
            ["block", nether, [0, 1, 0], 2],
            ["player", end, [1, 1, 1], 1],
        ])
    );
    for (flags, total) in [
        ("--item elytra", 36),
        ("--item elytra --dimension the_nether", 2),
        ("--item elytra --area 2,0,4,0", 29),
        ("--item * --with MENDING", 1),
        ("--item shulker_box --with elytra", 3),
        ("--item short_grass", 5),
    ] {
        assert_eq!(json_lines(&home, &format!("find w {flags} --count"))[0]["total"], total, "{flags}");
    }
    assert!(run(&home, "find w chest --with elytra").out.ends_with("\t28 elytra (27 in red_shulker_box)\n"));
    assert!(run(&home, "find w --item elytre").err.contains("did you mean `elytra`?"));
}

#[test]
fn entities_are_found_with_their_riders_and_their_names_stay_text() {
    let home = Home::new();
    server(&home);
    let kinds = json_lines(&home, "find w --entity * --count").remove(0);
    assert_eq!((&kinds["total"], &kinds["entities"]["minecraft:spruce_boat"]), (&json!(5), &json!(1)));
    assert_eq!(fields(&home, "find w --entity zombie", &["on"]), json!([["minecraft:spruce_boat"]]));
    assert_eq!(run(&home, "find w --entity * --with rex").out, "-600 1 0\twolf \"Rex␛[2J\"\ttamed\n");
    let script = home
        .run(&["run", "w"], "find entity wolf\nfind item elytra with mending\nfind item elytra\nplayers sam\nplaces");
    for line in [
        "-600 1 0  wolf",
        "6 1 0  zombie: 1 elytra",
        "chest: 1 elytra",
        "9 1 9  bed of Alex",
        "0 1 0 in the_nether  barrel: 2",
    ] {
        assert!(script.out.contains(line), "{line}: {script:?}");
    }
}

#[test]
fn players_are_listed_with_what_they_carry() {
    let home = Home::new();
    server(&home);
    let elytra = |slot| json!([{ "slot": slot, "id": "minecraft:elytra", "count": 1 }]);
    assert_eq!(
        fields(&home, "players w", &["name", "uuid", "last_seen", "inventory", "ender_chest"]),
        json!([["Alex", uuid(1), SAVED, elytra(102), elytra(3)], ["Sam", uuid(2), SAVED, elytra(102), []]])
    );
    assert!(run(&home, &format!("players w {}", uuid(1))).out.contains("ender chest\n  slot 3: 1 elytra"));
    assert_eq!(run(&home, "players w Alx").status, Some(2));
}

#[test]
fn raw_data_is_snbt_that_reads_back() {
    let home = Home::new();
    server(&home);
    let nbt = json_lines(&home, "inspect w 2 1 0 --nbt")[0]["nbt"].as_str().unwrap().to_owned();
    assert_eq!(halfblock::snbt::parse(&nbt), halfblock::snbt::parse(&hoard()["chest".len()..]));
    assert!(run(&home, "inspect w 8 1 0 --nbt").out.contains("minecraft:villager {\n  Offers: {"));
}

#[test]
fn places_are_structures_portals_and_beds() {
    let home = Home::new();
    let village =
        "structures:{starts:{a:{id:'minecraft:village_plains',Children:[{BB:[I;40,1,0,44,5,4]}]},b:{id:INVALID}}}";
    let portal = [[15, 1, 3], [16, 1, 3], [15, 2, 3], [16, 2, 3]].into_iter();
    portal
        .fold(Save::new(V1_20_4), |save, pos| save.block(pos, "nether_portal[axis=x]"))
        .chunk([2, 0], village)
        .write(&home, "w");
    assert_eq!(run(&home, "places w").out, "15 1 3\tnether_portal\n42 3 2\tvillage_plains\n");
    // Until 1.13 they had files of their own, which an upgrade leaves behind.
    let starts = "a:{id:Village,BB:[I;40,1,0,44,5,4]},b:{id:Village,BB:[I;90,1,0,94,5,4]},c:{id:Village,Valid:0b,BB:[I;0,0,0,1,1,1]}";
    write_nbt(&home, "w/data/Village.dat", &format!("{{data:{{Features:{{{starts}}}}}}}"));
    assert!(run(&home, "places w").out.ends_with("portal\n42 3 2\tvillage_plains\n92 3 2\tvillage\n"));
}

#[test]
fn what_cannot_be_read_is_reported_and_the_rest_is_searched() {
    let home = Home::new();
    server(&home);
    let path = home.path().join("w/entities/r.-2.0.mca");
    let mut bytes = std::fs::read(&path).unwrap();
    bytes[8200..8230].fill(0xff);
    std::fs::write(path, bytes).unwrap();
    home.write(&format!("w/playerdata/{}.dat", uuid(2)), "cut");
    let wolves = run(&home, "find w --entity wolf");
    assert!(
        wolves.out.is_empty() && wolves.err.contains("r.-2.0.mca") && wolves.err.contains("left out"),
        "{wolves:?}"
    );
    let elytras = run(&home, "find w --item elytra --count");
    assert!(elytras.out.starts_with("35\t") && elytras.err.contains(&uuid(2)), "{elytras:?}");
    let trimmed = run(&home, "chunks w --where inhabited<1m --selection trim.csv");
    assert!(trimmed.err.contains("chunk -38 0"), "{trimmed:?}");
    assert_eq!(std::fs::read_to_string(home.path().join("trim.csv")).unwrap(), "0;0;0;0\n");

    let whole = Home::new();
    server(&whole);
    let compared = home.run(&["diff", whole.path().join("w").to_str().unwrap(), "w"], "");
    assert_eq!((compared.status, &*compared.out), (Some(0), "No changes in what could be read\n"), "{compared:?}");
}

#[test]
fn chunks_are_sorted_filtered_and_selected() {
    let home = Home::new();
    let hoppers = (0..5).fold(Save::new(V1_20_4), |save, x| save.block([x, 1, 0], "hopper{id:'=cmd:x'}"));
    let farm = (0..40).fold(hoppers, |save, number| save.entity([-20, 1, -600], "chicken", number, ""));
    farm.chunk([3, 3], "InhabitedTime:72000L").write(&home, "w");
    assert_eq!(
        fields(&home, "chunks w --sort entities", &["chunk", "inhabited", "saved", "entities", "block_entities"]),
        json!([[[-2, -38], 0, SAVED, 40, 0], [[0, 0], 0, SAVED, 0, 5], [[3, 3], 72_000, SAVED, 0, 0]])
    );
    assert_eq!(fields(&home, "chunks w --count-block hopper --sort blocks --limit 1", &["blocks"]), json!([[5]]));
    assert!(run(&home, "chunks w --sort entities --limit 1").out.ends_with("40 chicken\n"));
    assert!(run(&home, "chunks w --csv").out.contains(",0,5,,'=cmd:x\n"));
    run(&home, "chunks w --where inhabited<1h --where saved>30d --selection trim.csv");
    assert_eq!(std::fs::read_to_string(home.path().join("trim.csv")).unwrap(), "-1;-2;-2;-38\n0;0;0;0\n");
    home.write("accounts.csv", "name,balance\n");
    for precious in ["w/region/r.0.0.mca", "accounts.csv"] {
        assert_eq!(run(&home, &format!("chunks w --selection {precious}")).status, Some(2));
    }

    let picture = |overlay: &str| {
        run(&home, &format!("map w --area -32,-608,-17,-593 --overlay {overlay} -o a.png"));
        std::fs::read(home.path().join("a.png")).unwrap()
    };
    assert_ne!(picture("entities"), picture("block-entities"));
}

/// A house, a chest, a farm and three animals, before and after a raid.
pub fn raid(home: &Home) {
    let wall = |save: Save, block: &str| (14..18).fold(save, |save, x| save.block([x, 1, 5], block));
    let before = Save::new(V1_20_4).block([100, 1, 100], &hoard()).block([3, 1, 3], "wheat[age=1]").chunk([9, 9], "");
    let [rex, tom] = ["Rex", "Tom"].map(|name| format!("CustomName:'\"{name}\"',Owner:[I;0,0,0,1]"));
    let old = wall(before.clone(), "bricks").entity([12, 1, 5], "wolf", 1, &rex).entity([1, 1, 1], "cat", 2, &tom);
    old.entity([2, 1, 2], "cow", 3, "").write(home, "old");
    let new = wall(before, "air").block([14, 2, 5], "lava[level=0]").block([14, 1, 6], "lava[level=2]");
    let new = new.block([100, 1, 100], "chest{id:'minecraft:chest',Items:[]}").block([3, 1, 3], "wheat[age=7]");
    new.entity([900, 1, 1], "cat", 2, &tom).entity([5, 1, 2], "cow", 3, "").write(home, "new");
    write_player(home, "old", 7, "Mallory", "");
    write_player(home, "new", 7, "Mallory", "EnderItems:[{Slot:0b,id:'minecraft:elytra',Count:28b}]");
}

#[test]
fn a_summary_groups_changes_into_sites_and_counts_natural_ones_apart() {
    let home = Home::new();
    raid(&home);
    let outcome = run(&home, "diff old new");
    assert_eq!(outcome.status, Some(1));
    insta::assert_snapshot!(outcome.out, @r#"
    Site 1: 5 blocks, 1 other change from 12 1 5 to 17 2 5 in overworld
      removed 4 bricks
      placed 1 lava
      wolf "Rex" at 12 1 5 (tamed) is gone

    Site 2: 1 change at 100 1 100 in overworld
      chest at 100 1 100 lost 28 elytra, 1 red_shulker_box

    Players
      Mallory gained 28 elytra

    Named or tamed, and gone
      wolf "Rex", last at 12 1 5 in overworld

    Counted apart, and listed by --all: growth (1 block), flowing liquids (1 block), wandering mobs and drops (2), newly generated chunks (1)
    "#);
    assert_eq!(
        (run(&home, "diff old old").status, run(&home, "diff old new --area 0,0,6,4").status),
        (Some(0), Some(1))
    );
    // The cat has left that area, and is not gone.
    assert_eq!(fields(&home, "diff old new --area 0,0,6,4", &["change", "player"]), json!([["items", "Mallory"]]));
}

#[test]
fn each_change_is_a_line_of_json() {
    let home = Home::new();
    raid(&home);
    let lines = json_lines(&home, "diff old new");
    let has = |wanted: Value| {
        lines.iter().any(|line| wanted.as_object().unwrap().iter().all(|(key, value)| line[key] == *value))
    };
    assert!(has(json!({ "change": "block", "pos": [17, 1, 5], "from": "minecraft:bricks", "to": "minecraft:air" })));
    assert!(has(
        json!({ "change": "items", "pos": [100, 1, 100], "lost": { "minecraft:elytra": 28, "minecraft:red_shulker_box": 1 }, "gained": {} })
    ));
    assert!(has(json!({ "change": "items", "player": "Mallory", "gained": { "minecraft:elytra": 28 } })));
    assert!(has(json!({ "change": "entity", "name": "Rex", "fate": "gone" })));
    assert_eq!((lines.len(), json_lines(&home, "diff old new --all").len()), (8, 13));
    assert!(
        json_lines(&home, "diff new old")
            .iter()
            .any(|line| line["change"] == "chunk" && line["chunk"] == json!([56, 0]))
    );
    let status = home
        .command()
        .args(["diff", "old", "new", "--json"])
        .stdout(std::io::pipe().unwrap().1)
        .output()
        .unwrap()
        .status;
    assert_eq!(status.code(), Some(1));
}

#[test]
fn equal_region_files_hide_no_change_to_a_chunk_in_a_file_of_its_own() {
    let home = Home::new();
    for (name, block) in [("old", "stone"), ("new", "tnt")] {
        Save::new(V1_20_4).block([1, 1, 1], block).write(&home, name);
        let mut region = std::fs::read(home.path().join(name).join("region/r.0.0.mca")).unwrap();
        let chunk = region.split_off(8192);
        home.write(&format!("{name}/region/c.0.0.mcc"), &chunk[5..]);
        home.write(&format!("{name}/region/r.0.0.mca"), [&region[..], &[0, 0, 0, 1, 130], &[0; 4091]].concat());
    }
    assert_eq!(fields(&home, "diff old new", &["to"]), json!([["minecraft:tnt[unstable=false]"]]));
}

#[test]
fn an_upgrade_alone_is_no_change_and_other_data_is() {
    let home = Home::new();
    let write = |name: &str, version, grass: &str, sign: &str, stack: &str| {
        let save = Save::new(version).block([1, 1, 1], grass).block([2, 1, 1], &format!("oak_sign{{{sign}}}"));
        save.block([3, 1, 1], &format!("chest{{Items:[{{Slot:0b,{stack}}}]}}")).chunk([5, 5], "").write(&home, name);
    };
    let sign = |text: &str| format!("front_text:{{messages:['{text}','','','']}},is_waxed:0b");
    write("old", 3337, "grass", r#"Text1:'{"text":"Hi"}'"#, "id:'minecraft:scute',Count:3b,tag:{RepairCost:1}");
    let stack = "id:'minecraft:turtle_scute',count:3,components:{'minecraft:repair_cost':1}";
    write("upgraded", V1_21_5, "short_grass", &sign("Hi"), stack);
    write("edited", V1_21_5, "short_grass", &sign("Bye"), "id:'minecraft:turtle_scute',count:3");
    assert_eq!(run(&home, "diff old upgraded --all").out, "No changes\n");
    assert_eq!(fields(&home, "diff old edited", &["change", "pos"]), json!([["data", [2, 1, 1]]]));
    assert_eq!(fields(&home, "diff upgraded edited", &["tags"]), json!([[["front_text"]], [["Items"]]]));
    Save::new(V1_21_5).chunk([70, 70], "").write(&home, "other");
    assert!(run(&home, "diff old other").err.contains("unrelated"));
}

#[test]
fn builds_are_compared_too() {
    let home = Home::new();
    home.write("a.scene", "setblock 0 0 0 stone\nsetblock 0 1 0 repeater[delay=1]");
    home.write("b.scene", "setblock 0 0 0 stone\nsetblock 0 1 0 repeater[delay=2]\nsetblock 40 0 0 glass");
    assert_eq!(fields(&home, "diff a.scene b.scene", &["pos"]), json!([[[0, 1, 0]], [[40, 0, 0]]]));
}

#[test]
fn an_isometric_shot_shows_only_its_area() {
    let home = Home::new();
    let picture = |outside: &str| {
        Save::new(V1_20_4).block([2, 1, 2], "bricks").block([9, 1, 2], outside).write(&home, "w");
        assert_eq!(run(&home, "shot w --isometric --area 0,0,5,5 --size 48x48 -o a.png").status, Some(0));
        std::fs::read(home.path().join("a.png")).unwrap()
    };
    assert_eq!(picture("air"), picture("gold_block"));
}

#[test]
#[ignore = "needs ../shared"]
fn a_chunk_that_does_not_say_how_long_it_was_inhabited_is_never_selected_by_that() {
    let world = shared("samples/worlds/mcregion");
    let outcome = Home::new().run(&["chunks", world.to_str().unwrap(), "--where", "inhabited<1m", "--json"], "");
    assert!(outcome.out.is_empty() && outcome.err.contains("does not record"), "{outcome:?}");
}

#[test]
#[ignore = "needs ../shared"]
fn with_reaches_enchantments_books_names_and_trial_spawners() {
    let (home, file) = (Home::new(), shared("faults/saves/contents.nbt"));
    for word in ["breeze", "mending", "diary", "wand"] {
        assert_eq!(
            home.run(&["find", file.to_str().unwrap(), "*", "--with", word], "").out.lines().count(),
            1,
            "{word}"
        );
    }
}
