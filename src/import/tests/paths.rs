//! The ways of naming a world, and the paths that are none.

use super::fixtures::*;
use super::*;

fn ground(block: &str) -> Vec<u8> {
    region(&[flat(block)])
}

fn server() -> Folder {
    let level = nbt!({ "Data": { "LevelName": "Home", "SpawnX": 1, "SpawnY": 16, "SpawnZ": 2 } });
    Folder::new()
        .with("server.properties", b"\xef\xbb\xbf#Minecraft\r\nmotd=\xa7a hello\r\nlevel-name = caf\\u00e9 world \r\n")
        .with_nbt("café world/level.dat", &level)
        .with("café world/region/r.0.0.mca", ground("stone"))
        .with("café world/entities/r.0.0.mca", ground("air"))
        .with("café world/DIM-1/region/r.0.0.mca", ground("dirt"))
        .with("café world_nether/DIM-1/region/r.0.0.mca", ground("netherrack"))
        .with("café world_the_end/DIM1/region/r.0.0.mca", ground("end_stone"))
        .with("world/region/r.0.0.mca", ground("sand"))
}

#[track_caller]
fn assert_ground(save: &Save, dimension: Option<&str>, block: &str) {
    assert_block(&*save.source(dimension).unwrap(), [0, 0, 0], block);
}

#[test]
fn every_way_of_naming_a_save_opens_it() {
    let folder = server();
    let paths =
        ["", "server.properties", "café world", "café world/level.dat", "café world/region", "café world/region/.."];
    for path in paths.into_iter().chain(["café world/region/r.0.0.mca"]) {
        let save = folder.save(path);
        assert_ground(&save, None, "stone");
        assert_eq!(save.level().name.as_deref(), Some("Home"), "{path}");
    }
    for path in paths {
        assert_ground(&folder.save(path), Some("the_nether"), "netherrack");
        assert_ground(&folder.save(path), Some("minecraft:the_end"), "end_stone");
    }
    for path in ["café world_nether", "café world_nether/DIM-1", "café world_nether/DIM-1/region/r.0.0.mca"] {
        assert_eq!(folder.save(path).source(None).unwrap().dimension().name, "minecraft:the_nether");
        assert_ground(&folder.save(path), None, "netherrack");
    }
    assert_ground(&folder.save("café world/DIM-1"), None, "dirt");
}

#[test]
fn a_world_may_carry_a_server_properties_or_what_is_left_of_a_bedrock_save() {
    let folder = Folder::new()
        .with("map/server.properties", "level-name=world")
        .with("map/level.dat", "")
        .with("map/region/r.0.0.mca", ground("stone"))
        .with("converted/levelname.txt", "Home")
        .with("converted/dimensions/minecraft/overworld/region/r.0.0.mca", ground("stone"));
    for path in ["map", "map/level.dat", "converted"] {
        assert_ground(&folder.save(path), None, "stone");
    }
}

#[test]
fn one_region_file_is_all_that_opens_and_may_be_renamed() {
    let placed = with(with(flat("sand"), "xPos", nbt!(64)), "zPos", nbt!(-32));
    let folder = Folder::of(&[flat("stone")])
        .with("region/r.1.0.mca", ground("dirt"))
        .with("Spawn Backup.MCA", region(&[placed]));
    assert_eq!(summaries(&*folder.save("region/r.1.0.mca").source(None).unwrap()).len(), 1);
    assert_block(&*folder.save("Spawn Backup.MCA").source(None).unwrap(), [1024, 0, -512], "sand");
}

#[test]
fn a_zip_opens_however_it_was_made() {
    let (stone, nether) = (ground("stone"), ground("netherrack"));
    let zips: [&[(&str, &[u8])]; 4] = [
        &[("region/r.0.0.mca", &stone), ("DIM-1/region/r.0.0.mca", &nether)],
        &[
            ("a/b c/region/r.0.0.mca", &stone),
            ("a/b c/DIM-1/region/r.0.0.mca", &nether),
            ("__MACOSX/a/x/level.dat", b""),
        ],
        &[("w\\region\\r.0.0.mca", &stone), ("w_nether\\DIM-1\\region\\r.0.0.mca", &nether)],
        &[
            ("s/server.properties", b"level-name=w"),
            ("s/w/region/r.0.0.mca", &stone),
            ("s/w/DIM-1/region/r.0.0.mca", &nether),
        ],
    ];
    for files in zips {
        let folder = Folder::new().with("save.zip", zipped(files));
        assert_ground(&folder.save("save.zip"), None, "stone");
        assert_ground(&folder.save("save.zip"), Some("nether"), "netherrack");
    }
}

#[test]
fn dimensions_are_found_in_nested_folders() {
    let folder = Folder::of(&[flat("dirt")])
        .with("dimensions/minecraft/overworld/region/r.0.0.mca", ground("stone"))
        .with("dimensions/mod/deep/down/region/r.0.0.mca", ground("tuff"))
        .with("DIM7/region/r.0.0.mca", ground("moss_block"))
        .with("DIM_MYST3/region/r.0.0.mca", ground("sand"))
        .with("DIM1/data/raids.dat", "")
        .with("backup/level.dat", "")
        .with("backup/region/r.0.0.mca", ground("clay"));
    let save = folder.save("");
    assert_eq!(save.dimensions(), ["minecraft:overworld", "DIM7", "DIM_MYST3", "mod:deep/down"]);
    for (name, block) in [("Overworld", "stone"), ("dim7", "moss_block"), ("mod:deep/down", "tuff"), ("down", "tuff")] {
        assert_ground(&save, Some(name), block);
    }
    assert_ground(&folder.save("dimensions/mod/deep/down"), None, "tuff");
    assert_ground(&folder.save("region"), None, "dirt");
    let error = save.source(Some("the_end")).err().unwrap().to_string();
    assert_eq!(
        error,
        "this world has no dimension `the_end`; it has minecraft:overworld, DIM7, DIM_MYST3, mod:deep/down"
    );
}

#[test]
fn the_same_numbers_mean_cloth_to_mccpp_and_lapis_to_alpha() {
    let full = nbt!({ "Level": column_level([1, 2, 3], 22, 0) });
    let Value::Compound(mut fields) = column_level([1, 2, 3], 22, 0) else { unreachable!() };
    let bare = nbt!({ "Level": { "Blocks": fields.remove("Blocks").unwrap() } });
    let folder = Folder::new()
        .with_nbt("game/save/1r/0/c.-1.0.dat", &full)
        .with("game/data/blocks.mccpp", "")
        .with_nbt("renamed/1r/0/c.-1.0.dat", &bare)
        .with_nbt("alpha/1r/0/c.-1.0.dat", &full)
        .with_nbt("alpha/level.dat", &nbt!({ "Data": {} }))
        .with(
            "game.zip",
            zipped(&[
                ("save/1r/0/c.-1.0.dat", &gzip(&raw(&full))),
                ("data/blocks.mcpy", b"# mine"),
                ("textures/jam.png", b"red"),
            ]),
        );
    let registry = Registry::builtin();
    for path in ["game", "game/save", "game/save/1r/0/c.-1.0.dat", "renamed", "game.zip"] {
        let source = folder.save(path).source(None).unwrap();
        assert_eq!(load(&*source, -1, 0).block(BlockPos::new(1, 2, 3)), registry.numbered(22), "{path}");
        assert_eq!(source.stored(BlockPos::new(-15, 2, 3)).unwrap(), "22:0");
    }
    assert!(folder.save("game/save").definitions().unwrap().ends_with("game/data/blocks.mccpp"));
    let zipped = folder.save("game.zip");
    assert_eq!(std::fs::read(zipped.definitions().unwrap()).unwrap(), b"# mine");
    assert_eq!(std::fs::read(zipped.definitions().unwrap().with_file_name("../textures/jam.png")).unwrap(), b"red");
    assert_block(&*folder.save("alpha").source(None).unwrap(), [-15, 2, 3], "lapis_block");
}

#[test]
fn players_are_named_and_placed() {
    const UUID: &str = "00000000-0000-0001-0000-000000000002";
    let player = |x: f64, dimension: Value| nbt!({ "Pos": [x, 70.0, 0.5], "Dimension": dimension });
    let folder = server()
        .with("usercache.json", format!(r#"[{{"name":"Alex","uuid":"{UUID}"}}]"#))
        .with_nbt(&format!("café world/playerdata/{UUID}.dat"), &player(-0.5, nbt!("minecraft:overworld")))
        .with_nbt("café world/players/Notch.dat", &player(8.0, nbt!(-1)))
        .with("café world/playerdata/broken.dat", "junk");
    let markers = |dimension| {
        let markers = folder.save("").source(Some(dimension)).unwrap().markers();
        markers.iter().map(|marker| format!("{} {}", marker.label, marker.pos)).collect_vec()
    };
    assert_eq!(markers("overworld"), ["spawn [1, 16, 2]", "Alex [-1, 70, 0]"]);
    assert_eq!(markers("the_nether"), ["Notch [8, 70, 0]"]);
}

#[test]
fn from_26_1_the_single_player_is_named_by_a_uuid() {
    let uuid = Value::IntArray(fastnbt::IntArray::new(vec![0, 1, 0, 2]));
    let folder = Folder::of(&[flat("stone")])
        .with_nbt("level.dat", &nbt!({ "Data": { "singleplayer_uuid": uuid } }))
        .with_nbt("players/data/00000000-0000-0001-0000-000000000002.dat", &nbt!({ "Pos": [3.0, 16.0, 4.0] }));
    let save = folder.save("");
    assert_eq!(save.level().player.as_ref().unwrap().pose.feet(), glam::DVec3::new(3.0, 16.0, 4.0));
    assert_eq!(save.players().len(), 1);
}

#[test]
fn the_wrong_path_is_told_what_is_wrong_with_it() {
    let folder = server()
        .with("café world/stats/x.json", "{}")
        .with("photos/cat.png", "meow")
        .with("saves/One/level.dat", "")
        .with("saves/Two/level.dat", "")
        .with("new/server.properties", "level-name=unborn")
        .with("saves.zip", zipped(&[("One/level.dat", b""), ("Two/level.dat", b"")]))
        .with("cut.zip", &zipped(&[("region/r.0.0.mca", b"")])[..40]);
    for (path, words) in [
        ("nowhere", "does not exist"),
        ("photos", "is not a world"),
        ("photos/cat.png", "is not a world"),
        ("saves", "but holds 2; open one of"),
        ("saves/One", "has a level.dat but no chunks"),
        ("new", "gives the level-name `unborn`"),
        ("café world/entities", "is part of a world, but holds no blocks"),
        ("café world/entities/r.0.0.mca", "is part of a world, but holds no blocks"),
        ("café world/stats", "is part of a world, but holds no blocks"),
        ("saves.zip", "holds 2 worlds: unpack it"),
        ("cut.zip", "cannot read"),
    ] {
        assert!(folder.error(path).contains(words), "{path}: {}", folder.error(path));
    }
}
