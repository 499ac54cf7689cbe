//! Numbers and metadata, and what they left implicit.

use super::*;
use crate::import::legacy::{self, ForgeIds, Number};
use crate::import::names::Entry;
use crate::world::contents::Contents;
use crate::world::summary::{RegionPos, TopBlocks};

/// Each cell with its number and metadata, and what it should become. An x of 16 or more is in the next chunk.
#[track_caller]
fn check(cells: &[([usize; 3], u16, u8, &str)], block_entities: &[Value]) {
    let chunk = |half| {
        let own = cells.iter().filter(|([x, ..], ..)| x / 16 == half);
        numbered_chunk(&own.map(|&([x, y, z], id, meta, _)| ([x % 16, y, z], id, meta)).collect_vec(), block_entities)
    };
    let folder = Folder::of(&[chunk(0), chunk(1)]);
    for (pos, _, _, pattern) in cells {
        assert_block(&*folder.source(), pos.map(|at| at as i32), pattern);
    }
}

#[test]
fn every_number_of_the_game_is_a_valid_state_today() {
    let registry = Registry::builtin();
    for (id, meta) in (0..=252).chain([255]).cartesian_product(0..16) {
        let entry = legacy::block(Number { id, meta }, ForgeIds::none());
        let state =
            registry.parse(&entry.to_string()).unwrap_or_else(|error| panic!("{id}:{meta} is {entry}: {error}"));
        assert_eq!(registry[state].name(), entry.name, "{id}:{meta}");
    }
}

#[test]
fn metadata_gives_colour_and_direction() {
    check(
        &[
            ([0, 0, 0], 35, 8, "light_gray_wool"),
            ([2, 0, 0], 53, 6, "oak_stairs[facing=south,half=top,shape=straight]"),
            ([4, 0, 0], 50, 0, "torch"),
            ([6, 0, 0], 50, 2, "wall_torch[facing=west]"),
            ([8, 0, 0], 62, 0, "furnace[lit=true]"),
            ([10, 0, 0], 44, 13, "stone_brick_slab[type=top]"),
            ([12, 0, 0], 94, 9, "repeater[facing=west,delay=3,powered=true]"),
            ([14, 0, 0], 17, 13, "spruce_wood"),
        ],
        &[],
    );
}

#[test]
fn fences_panes_and_walls_join_their_neighbours_across_chunks() {
    check(
        &[
            ([15, 0, 1], 85, 0, "oak_fence[east=true,west=false,north=true,south=false]"),
            ([16, 0, 1], 188, 0, "spruce_fence[west=true,east=true]"),
            ([17, 0, 1], 107, 0, "oak_fence_gate[in_wall=true]"),
            ([18, 0, 1], 139, 0, "cobblestone_wall[west=low,east=low,north=none,up=false]"),
            ([19, 0, 1], 139, 1, "mossy_cobblestone_wall[west=low,east=none,up=true]"),
            ([15, 0, 0], 1, 0, "stone"),
            ([14, 0, 1], 113, 0, "nether_brick_fence[east=false]"),
            ([15, 0, 2], 18, 0, "oak_leaves"),
            ([1, 0, 1], 102, 0, "glass_pane[south=true,north=false]"),
            ([1, 0, 2], 101, 0, "iron_bars[north=true]"),
        ],
        &[],
    );
}

#[test]
fn stairs_turn_corners() {
    check(
        &[
            ([1, 0, 1], 53, 0, "oak_stairs[facing=east,shape=outer_left]"),
            ([2, 0, 1], 67, 3, "cobblestone_stairs[facing=north,shape=straight]"),
            ([6, 0, 1], 53, 0, "oak_stairs[facing=east,shape=inner_right]"),
            ([5, 0, 1], 53, 2, "oak_stairs[facing=south,shape=straight]"),
        ],
        &[],
    );
}

#[test]
fn halves_tell_each_other_what_they_are() {
    check(
        &[
            ([1, 0, 1], 64, 5, "oak_door[half=lower,facing=south,open=true,hinge=right,powered=false]"),
            ([1, 1, 1], 64, 9, "oak_door[half=upper,facing=south,open=true,hinge=right,powered=false]"),
            ([3, 0, 1], 175, 4, "rose_bush[half=lower]"),
            ([3, 1, 1], 175, 10, "rose_bush[half=upper]"),
            ([5, 0, 1], 2, 0, "grass_block[snowy=true]"),
            ([5, 1, 1], 78, 0, "snow"),
            ([6, 0, 1], 2, 0, "grass_block[snowy=false]"),
            ([8, 0, 1], 54, 2, "chest[facing=north,type=left]"),
            ([9, 0, 1], 54, 2, "chest[facing=north,type=right]"),
            ([11, 0, 1], 54, 0, "chest[facing=east,type=left]"),
            ([11, 0, 2], 54, 0, "chest[facing=east,type=right]"),
            ([13, 0, 1], 104, 7, "attached_pumpkin_stem[facing=east]"),
            ([14, 0, 1], 86, 0, "carved_pumpkin"),
        ],
        &[],
    );
}

#[test]
fn dust_finds_its_way() {
    check(
        &[
            ([1, 0, 1], 55, 9, "redstone_wire[power=9,east=up,west=side,north=none,south=none]"),
            ([2, 0, 1], 1, 0, "stone"),
            ([2, 1, 1], 55, 8, "redstone_wire[west=side,south=side,east=none,north=none]"),
            ([2, 1, 2], 93, 0, "repeater[facing=south,locked=true]"),
            ([3, 1, 2], 94, 3, "repeater[facing=east,locked=false]"),
            ([8, 0, 8], 55, 0, "redstone_wire[east=side,west=side,north=side,south=side]"),
        ],
        &[],
    );
}

#[test]
fn block_entities_give_kind_and_colour() {
    let at = |x: i32, fields: Value| {
        ["x", "y", "z"].into_iter().zip([x, 0, 0]).fold(fields, |all, (key, at)| fixtures::with(all, key, nbt!(at)))
    };
    check(
        &[
            ([0, 0, 0], 26, 9, "blue_bed[part=head,facing=west]"),
            ([1, 0, 0], 26, 1, "red_bed[part=foot]"),
            ([2, 0, 0], 176, 3, "red_banner[rotation=3]"),
            ([3, 0, 0], 144, 1, "creeper_head[rotation=6]"),
            ([4, 0, 0], 144, 5, "player_wall_head[facing=east]"),
            ([5, 0, 0], 140, 0, "potted_allium"),
            ([6, 0, 0], 25, 0, "note_block[note=12]"),
        ],
        &[
            at(0, nbt!({ "color": 11 })),
            at(2, nbt!({ "Base": 1 })),
            at(3, nbt!({ "SkullType": 4_i8, "Rot": 6_i8 })),
            at(4, nbt!({ "SkullType": 3_i8 })),
            at(5, nbt!({ "Item": "minecraft:red_flower", "Data": 2 })),
            at(6, nbt!({ "note": 12_i8 })),
        ],
    );
}

#[test]
fn the_map_names_what_the_numbers_leave_open() {
    let bed = nbt!({ "x": 1, "y": 0, "z": 0, "color": 11 });
    let folder = Folder::of(&[numbered_chunk(&[([0, 0, 0], 175, 4), ([0, 1, 0], 175, 8), ([1, 0, 0], 26, 0)], &[bed])]);
    let (registry, mut names) = (Registry::builtin(), Vec::new());
    let surveyor = Surveyor::new(registry.clone(), TopView { top_blocks: TopBlocks::Game, ceiling: None });
    folder.source().archive().unwrap().summarize(RegionPos::ZERO, &surveyor, &mut |_| true, &mut |_, summary| {
        names.extend(summary.columns.unwrap()[..2].iter().map(|column| registry[column.top].block.short_name()));
    });
    assert_eq!(names, ["rose_bush", "blue_bed"]);
}

#[test]
fn items_get_todays_names() {
    let stack = |id: Value, damage: i16| nbt!({ "id": id, "Damage": damage, "Count": 1_i8 });
    let stacks = [
        stack(nbt!(264_i16), 0),
        stack(nbt!(35_i16), 14),
        stack(nbt!(276_i16), 100),
        stack(nbt!(50_i16), 0),
        stack(nbt!("minecraft:dye"), 4),
        stack(nbt!("minecraft:log"), 2),
        stack(nbt!("thaum:wand"), 0),
        stack(nbt!(9000_i16), 0),
    ];
    let folder =
        Folder::of(&[numbered_chunk(&[([0, 0, 0], 54, 2)], &[nbt!({ "x": 0, "y": 0, "z": 0, "Items": stacks })])]);
    let contents = Contents::of(&load(&*folder.source(), 0, 0).block_entity(BlockPos::ZERO).unwrap().to_nbt());
    let ids = contents.items.iter().map(|(_, stack)| stack.item.short()).join(" ");
    assert_eq!(ids, "diamond red_wool diamond_sword torch lapis_lazuli birch_log thaum:wand legacy:item_9000");
}

#[test]
fn the_names_and_properties_of_1_12_become_todays() {
    let registry = Registry::builtin();
    for (old, new) in [
        ("wool[color=silver]", "light_gray_wool"),
        ("wool[color=blue]", "blue_wool"),
        ("wool[color=gray]", "gray_wool"),
        ("stone[variant=smooth_granite]", "polished_granite"),
        ("stone[variant=granite]", "granite"),
        ("stone[variant=stone]", "stone"),
        ("grass[snowy=false]", "grass_block"),
        ("planks[variant=dark_oak]", "dark_oak_planks"),
        ("planks[variant=oak]", "oak_planks"),
        ("log[axis=z,variant=birch]", "birch_log[axis=z]"),
        ("log[axis=none,variant=birch]", "birch_wood"),
        ("stone_slab[half=top,variant=stone_brick]", "stone_brick_slab[type=top]"),
        ("stone_slab[half=bottom,variant=stone]", "smooth_stone_slab[type=bottom]"),
        ("stonebrick[variant=mossy_stonebrick]", "mossy_stone_bricks"),
        ("stonebrick[variant=stonebrick]", "stone_bricks"),
        ("dirt[snowy=false,variant=dirt]", "dirt"),
        ("dirt[snowy=false,variant=coarse_dirt]", "coarse_dirt"),
        ("tallgrass[type=tall_grass]", "short_grass"),
        ("torch[facing=up]", "torch"),
        ("torch[facing=north]", "wall_torch[facing=north]"),
        ("stone_button[facing=north,powered=false]", "stone_button[face=wall,facing=north]"),
        ("lever[facing=up_x,powered=true]", "lever[face=floor,powered=true]"),
        ("stone_stairs[facing=west,half=top,shape=straight]", "cobblestone_stairs[facing=west,half=top]"),
        ("wooden_door[facing=north,half=upper,hinge=left,open=true]", "oak_door[facing=north,half=upper,hinge=left]"),
    ] {
        let state = &registry[legacy::from_old_entry(&Entry::parse(old)).intern(&registry)];
        assert!(registry.pattern(new).unwrap().matches(state), "{old} became {state}");
    }
}
