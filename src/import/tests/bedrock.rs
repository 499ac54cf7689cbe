//! Bedrock's chunks of every age, what they hold, and its structures.

use super::bedrock_fixtures::*;
use super::fixtures::with;
use super::*;
use crate::world::contents::Contents;

const HOME: [i32; 3] = [0, 0, 0];

pub fn world(records: &[Record]) -> Folder {
    let folder = Folder::new();
    Writer::new(&folder.path("")).log(records);
    folder
}

fn at([x, y, z]: [i32; 3], id: &str, fields: Value) -> Vec<u8> {
    let named = with(fields, "id", id.into());
    little(&[("x", x), ("y", y), ("z", z)].into_iter().fold(named, |tag, (key, at)| with(tag, key, at.into())))
}

fn stack(name: &str, count: i8, slot: i8) -> Value {
    nbt!({ "Name": format!("minecraft:{name}"), "Count": count, "Damage": 0_i16, "Slot": slot })
}

/// Each form of a chunk, at x 0, 1 and so on, with red wool at 1 2 3; and what that cell is stored as.
pub fn every_form() -> Vec<(Vec<Record>, &'static str)> {
    let numbers = |count: usize, index: usize| {
        let mut bytes = vec![0; count * 3 / 2];
        (bytes[index], bytes[count + index / 2]) = (35, 14 << (index % 2 * 4));
        bytes
    };
    let one = |block: Value, bits| layer(&[([1, 2, 3], block)], bits);
    let named = nbt!({ "name": "minecraft:wool", "val": 14_i16 });
    let coloured = nbt!({ "name": "minecraft:wool", "states": { "color": "red" }, "version": 0x010d_0000 });
    let mut pocket = numbers(32_768, 1 << 11 | 3 << 7 | 2);
    pocket.resize(83_200, 0);
    let mut forms = vec![
        (118, 2, vec![48], pocket, "35:14"),
        (118, 4, vec![47, 0], [vec![0], numbers(4096, place([1, 2, 3]))].concat(), "35:14"),
        (118, 7, vec![47, 0], [vec![7], numbers(4096, place([1, 2, 3]))].concat(), "35:14"),
        (118, 8, vec![47, 0], [vec![1], one(named.clone(), 0)].concat(), "minecraft:wool:14"),
        (118, 15, vec![47, 0], [vec![8, 1], one(named, 0)].concat(), "minecraft:wool:14"),
        (44, 22, vec![47, 0], [vec![8, 1], one(coloured.clone(), 0)].concat(), "minecraft:wool[color=red]"),
        (44, 25, vec![47, 4], [vec![8, 1], one(coloured, 0)].concat(), "minecraft:wool[color=red]"),
    ];
    let widths = [1, 2, 3, 4, 5, 6, 8, 16].map(|bits| [vec![9, 1, 0], one(state("red_wool"), bits)].concat());
    forms.extend(widths.map(|blocks| (44, 41, vec![47, 0], blocks, "minecraft:red_wool")));
    let records = |(x, form): (i32, _)| {
        let (version_tag, version, tag, blocks, stored): (u8, u8, Vec<u8>, Vec<u8>, _) = form;
        (vec![record([x, 0, 0], &[version_tag], [version]), record([x, 0, 0], &tag, blocks)], stored)
    };
    (0..).zip(forms).map(records).collect()
}

#[test]
fn every_form_of_chunk_may_be_in_one_world() {
    let (records, stored): (Vec<_>, Vec<_>) = every_form().into_iter().unzip();
    let folder = world(&records.concat());
    let source = folder.source();
    for (x, stored) in (1..).step_by(16).zip(&stored) {
        assert_eq!([block(&*source, [x, 2, 3]), block(&*source, [x, 3, 2])], ["red_wool", "air"], "{stored}");
        assert_eq!(source.stored(BlockPos::new(x, 2, 3)).as_deref(), Some(*stored));
    }
    let tops = summaries(&*source).into_iter().map(|(_, summary)| summary.columns.unwrap()[3 * 16 + 1].y);
    assert_eq!(tops.collect_vec(), vec![2; stored.len()]);
}

#[test]
fn every_way_of_naming_a_world_opens_it_with_its_dimensions() {
    let folder = Folder::new().with("bds/server.properties", "level-name=My level\r\n");
    let grounds = [("stone", "overworld"), ("netherrack", "nether"), ("end_stone", "end")];
    let records = (0..).zip(grounds).flat_map(|(dimension, (block, _))| chunk_records([0, 0, dimension], solid(block)));
    let log = Writer::new(&folder.path("bds/worlds/My level")).log(&records.collect_vec());
    let names = ["db/CURRENT", "db/MANIFEST-000001", "db/000002.log", "level.dat"];
    let files = names.map(|name| (name, std::fs::read(folder.path("bds/worlds/My level").join(name)).unwrap()));
    let nested = files.each_ref().map(|(name, bytes)| (format!("backup/world/{name}"), bytes));
    let folder = folder
        .with("a.mcworld", zipped(&files.each_ref().map(|(name, bytes)| (*name, &bytes[..]))))
        .with("a.zip", zipped(&nested.each_ref().map(|(name, bytes)| (&**name, &bytes[..]))));
    let inside = ["", "/level.dat", "/db"].map(|end| format!("bds/worlds/My level{end}"));
    for path in inside.iter().map(String::as_str).chain([
        "bds",
        "bds/server.properties",
        "a.mcworld",
        "a.zip",
        log.to_str().unwrap(),
    ]) {
        let save = folder.save(path);
        assert_eq!((save.level().name.as_deref(), save.dimensions().len()), (Some("Ours"), 3), "{path}");
        for (ground, dimension) in grounds {
            assert_eq!(block(&*save.source(Some(dimension)).unwrap(), [0, 0, 0]), ground);
        }
    }
    assert!(folder.error("bds/worlds").contains("holds one"));
}

#[test]
fn neighbours_and_block_entities_decide_what_is_not_stored() {
    let cells = [
        ([15, 0, 0], "oak_fence", "oak_fence[east=true,west=false]"),
        (
            [0, 0, 2],
            "wooden_door[minecraft:cardinal_direction=north,open_bit=1,upper_block_bit=0,door_hinge_bit=0]",
            "oak_door[hinge=right]",
        ),
        (
            [0, 1, 2],
            "wooden_door[minecraft:cardinal_direction=south,open_bit=0,upper_block_bit=1,door_hinge_bit=1]",
            "oak_door[facing=west,open=true]",
        ),
        ([2, 0, 2], "redstone_wire[redstone_signal=9]", "redstone_wire[power=9,east=side,north=none]"),
        ([3, 0, 2], "target", "target"),
        ([5, 0, 2], "kelp[kelp_age=3]", "kelp_plant"),
        ([5, 1, 2], "kelp[kelp_age=4]", "kelp[age=4]"),
        ([7, 0, 2], "sticky_piston[facing_direction=1]", "sticky_piston[facing=up,extended=true]"),
        ([7, 1, 2], "sticky_piston_arm_collision[facing_direction=1]", "piston_head[type=sticky]"),
        ([0, 0, 5], "bed[direction=0,head_piece_bit=0,occupied_bit=0]", "lime_bed[part=foot]"),
        ([2, 0, 5], "standing_banner[ground_sign_direction=3]", "red_banner[rotation=3]"),
        ([4, 0, 5], "flower_pot", "potted_cactus"),
        ([6, 0, 5], "chest[minecraft:cardinal_direction=north]", "chest[type=left]"),
        ([7, 0, 5], "chest[minecraft:cardinal_direction=north]", "chest[type=right]"),
        ([8, 0, 5], "chest[minecraft:cardinal_direction=north]", "chest[type=single]"),
        ([10, 0, 5], "noteblock", "note_block[note=7]"),
    ];
    let block_entities = [
        at([0, 0, 5], "Bed", nbt!({ "color": 5_i8 })),
        at([2, 0, 5], "Banner", nbt!({ "Base": 1 })),
        at([4, 0, 5], "FlowerPot", nbt!({ "PlantBlock": state("cactus[age=0]") })),
        at([6, 0, 5], "Chest", nbt!({ "pairx": 7, "pairz": 5 })),
        at([7, 0, 5], "Chest", nbt!({ "pairx": 6, "pairz": 5 })),
        at([10, 0, 5], "Music", nbt!({ "note": 7_i8 })),
    ];
    let own = chunk_records(HOME, sub_chunk(&cells.map(|(pos, stored, _)| (pos, stored))));
    let folder = world(
        &[own, chunk_records([1, 0, 0], solid("stone")), vec![record(HOME, &[49], block_entities.concat())]].concat(),
    );
    let source = folder.source();
    for (pos, _, state) in cells {
        assert_block(&*source, pos.map(|at| at as i32), state);
    }
}

/// A chunk with two layers of blocks, biomes, block entities, a tick and an entity, and a player.
pub fn busy() -> Vec<Record> {
    let blocks = [
        "oak_slab[minecraft:vertical_half=top]",
        "oak_slab[minecraft:vertical_half=top]",
        "addon:pipe[addon:size=2]",
        "barrel",
        "standing_sign",
    ];
    let first = layer(&(0..).zip(blocks).map(|(x, block)| ([x, 0, 0], state(block))).collect_vec(), 0);
    let second = layer(&[([0, 0, 0], state("water[liquid_depth=0]"))], 0);
    let mut forest = vec![0; 4096];
    forest[place([1, 2, 3])] = 1;
    let biomes = [vec![0; 512], storage(&[2_i32, 192].map(|id| id.to_le_bytes().into()), &forest, 0), vec![255; 23]];
    let sword = with(
        stack("diamond_sword", 1, 0),
        "tag",
        nbt!({ "display": { "Name": "Edge" }, "ench": [{ "id": 26_i16, "lvl": 1_i16 }] }),
    );
    let shulker = with(stack("undyed_shulker_box", 1, 2), "tag", nbt!({ "Items": [sword] }));
    let block_entities = [
        at(
            [3, 0, 0],
            "Barrel",
            nbt!({ "Items": [stack("netherstar", 5, 1), with(shulker, "Block", state("undyed_shulker_box"))] }),
        ),
        at([4, 0, 0], "Sign", nbt!({ "FrontText": { "Text": "Home\nsweet" } })),
    ];
    let ticks = nbt!({ "currentTick": 10, "tickList": [{ "x": 0, "y": 0, "z": 0, "time": 15_i64, "blockState": state("water") }] });
    let villager = nbt!({ "identifier": "minecraft:villager_v2", "Pos": [1.5_f32, 1_f32, 2.5_f32], "UniqueID": 7_i64, "CustomName": "Ann" });
    let player = nbt!({ "Pos": [3.5_f32, 9.62_f32, 4.5_f32], "DimensionId": 1, "Inventory": [stack("elytra", 1, 3)] });
    let others = [
        record(HOME, &[43], biomes.concat()),
        record(HOME, &[49], block_entities.concat()),
        record(HOME, &[51], little(&ticks)),
        record(HOME, &[50], little(&nbt!({ "id": 0x130C, "Pos": [5_f32, 1_f32, 5_f32] }))),
        ([&b"digp"[..], &[0; 8]].concat(), Some([[1; 8], [2; 8]].concat())),
        ([&b"actorprefix"[..], &[1; 8]].concat(), Some(little(&villager))),
        (b"player_server_0f3a".to_vec(), Some(little(&player))),
        (b"player_77aa".to_vec(), Some(little(&nbt!({ "ServerId": "player_server_0f3a" })))),
    ];
    [chunk_records(HOME, [vec![9, 2, 0], first, second].concat()), others.into()].concat()
}

#[test]
fn water_biomes_contents_entities_and_players_get_javas_names() {
    let folder = world(&busy());
    let (source, save) = (folder.source(), folder.save(""));
    assert_block(&*source, [0, 0, 0], "oak_slab[type=top,waterlogged=true]");
    assert_block(&*source, [1, 0, 0], "oak_slab[type=top,waterlogged=false]");
    assert!(source.stored(BlockPos::ZERO).unwrap().ends_with("=top] + minecraft:water[liquid_depth=0]"));
    assert_eq!(block(&*source, [2, 0, 0]), "addon:pipe[addon:size=2]");

    let chunk = load(&*source, 0, 0);
    let biomes = [[1, 2, 3], [3, 2, 1]].map(|pos| chunk.biomes.at(pos.into()));
    assert_eq!(biomes, ["cherry_grove", "desert"].map(crate::world::Biome::named));
    let lines = |x| Contents::of(&chunk.block_entity(BlockPos::new(x, 0, 0)).unwrap().to_nbt()).lines().join("|");
    for words in ["slot 1: 5 nether_star", "slot 2: 1 shulker_box", "  slot 0: 1 diamond_sword \"Edge\""] {
        assert!(lines(3).contains(words), "{}", lines(3));
    }
    assert_eq!(lines(4), "front: Home / sweet");
    assert_eq!(chunk.pending_ticks.iter().map(|tick| (tick.delay, tick.is_fluid)).collect_vec(), [(5, true)]);
    assert_eq!(
        chunk.entities.iter().map(|entity| entity.kind.name()).sorted().collect_vec(),
        ["minecraft:pig", "minecraft:villager"]
    );

    let players = save
        .players()
        .into_iter()
        .map(|player| format!("{} {} {:.2}", player.name, player.dimension, player.pose.feet().y));
    assert_eq!(players.collect_vec(), ["0f3a minecraft:the_nether 8.00"]);
    assert!(source.take_warnings().is_empty());
}

#[test]
fn the_spawn_is_on_the_ground_and_a_newer_version_is_warned_of() {
    let folder = Folder::new();
    let mut writer = Writer::new(&folder.path(""));
    let heights = [16_i16.to_le_bytes(); 256].concat();
    writer.log(
        &[chunk_records(HOME, solid("stone")), vec![record(HOME, &[45], [heights, vec![2; 256]].concat())]].concat(),
    );
    assert_eq!(folder.save("").level().spawn.as_ref().unwrap().0, BlockPos::new(8, 16, 8));
    assert_eq!(load(&*folder.source(), 0, 0).biomes.at(BlockPos::ZERO), crate::world::Biome::named("desert"));
    writer.level(&nbt!({ "lastOpenedWithVersion": [1, 40, 0], "dofiretick": 0_i8 }));
    assert!(folder.source().take_warnings().concat().contains("Bedrock 1.40.0 is newer"));
    assert_eq!(folder.source().game_rules(), [("dofiretick".to_owned(), "0".to_owned())]);
}

#[test]
fn a_damaged_chunk_is_named_and_spares_the_others() {
    let forms = [solid("stone")[..9].to_vec(), vec![10, 1, 0], vec![8, 1, 14], solid("stone")];
    let folder = world(&(0..).zip(forms).flat_map(|(x, blocks)| chunk_records([x, 0, 0], blocks)).collect_vec());
    let damage = summaries(&*folder.source()).into_iter().map(|(_, summary)| summary.damage.unwrap_or_default());
    for (damage, words) in damage.zip_eq(["cut short", "newer format", "impossible width", ""]) {
        assert!(damage.contains(words) && damage.is_empty() == words.is_empty(), "{damage}");
    }
}

#[test]
fn every_block_in_the_tables_is_one_that_we_know() {
    let registry = Registry::builtin();
    let names = |table| crate::import::legacy::rows(table).map(|row| (row[0], row[1])).collect_vec();
    let new = names(include_str!("../../../data/bedrock/blocks.txt"))
        .into_iter()
        .map(|(_, java)| format!("minecraft:{java}"));
    let old = names(include_str!("../../../data/bedrock/numbers.txt")).into_iter().cartesian_product(0..16);
    let old = old.map(|((_, name), metadata)| {
        crate::import::bedrock::Block::WithMetadata(name.to_owned(), metadata).to_java().name
    });
    let unknown =
        new.chain(old).unique().filter(|name| !registry[registry.intern(name, &[])].block.known).collect_vec();
    assert_eq!(unknown, [""; 0]);
}

/// Two cells wide, one high and three long.
pub fn structure() -> Value {
    let palette =
        ["stone", "oak_fence", "water[liquid_depth=0]", "bed[direction=0,head_piece_bit=1,occupied_bit=0]", "barrel"];
    let data = nbt!({
        "2": { "block_entity_data": { "id": "Bed", "color": 11_i8 } },
        "5": { "block_entity_data": { "id": "Barrel", "Items": [stack("apple", 3, 0)] } },
    });
    let body = nbt!({
        "block_indices": [[0, 1, 3, -1, 1, 4], [-1, 2, -1, -1, -1, -1]],
        "entities": [{ "identifier": "minecraft:cow", "Pos": [101.5_f32, 64_f32, 200.5_f32] }],
        "palette": { "default": { "block_palette": palette.map(state).to_vec(), "block_position_data": data } },
    });
    nbt!({ "format_version": 1, "size": [2, 1, 3], "structure": body, "structure_world_origin": [100, 64, 200] })
}

#[test]
fn a_structure_has_its_layers_block_entities_and_entities() {
    let folder =
        Folder::new().with("renamed", little(&structure())).with("cut.mcstructure", &little(&structure())[..99]);
    let source = folder.structure("renamed").source();
    assert_block(&*source, [0, 0, 1], "oak_fence[north=true,east=true,south=false,waterlogged=true]");
    assert_block(&*source, [0, 0, 2], "blue_bed[part=head]");
    assert_eq!([[0, 0, 0], [1, 0, 0]].map(|pos| source.stored(pos.into())), [Some("minecraft:stone".to_owned()), None]);
    let chunk = load(&*source, 0, 0);
    assert_eq!(
        Contents::of(&chunk.block_entity(BlockPos::new(1, 0, 2)).unwrap().to_nbt()).lines(),
        ["slot 0: 3 apple"]
    );
    assert_eq!(chunk.entities.iter().map(|entity| entity.pos.to_array()).collect_vec(), [[1.5, 0.0, 0.5]]);
    assert!(folder.error("cut.mcstructure").contains("cut short"));
}
