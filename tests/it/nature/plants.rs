//! Plants grow, break and drop, and hands use what they hold.

use super::passes;

const FAST: &str = "gamerule doDaylightCycle false\ngamerule randomTickSpeed 4096\n";

/// A check that the hopper at 0 -1 0 has caught this.
fn caught(item: &str) -> String {
    format!("\ntick step 60\nexpect some -3 -1 -3 3 -1 3 hopper{{Items:[{{id:\"minecraft:{item}\"}}]}}\n")
}

#[test]
fn stalks_and_vines_grow_and_come_down_from_where_they_are_cut() {
    passes(&format!(
        "{FAST}fill 0 0 0 8 0 0 dirt
        setblock 0 1 0 bamboo_sapling
        fill 3 0 3 5 6 5 glass
        fill 4 1 4 4 6 4 water
        setblock 4 1 4 kelp
        setblock 8 1 0 twisting_vines
        setblock 12 9 0 stone
        setblock 12 8 0 cave_vines
        setblock 0 0 12 end_stone
        setblock 0 1 12 chorus_flower
        tick step 200
        expect 0 11 0 bamboo
        expect 0 17 0 air
        expect 4 5 4 kelp_plant
        expect 4 6 4 kelp
        expect 4 7 4 air
        expect 8 4 0 twisting_vines_plant
        expect 12 5 0 cave_vines_plant
        expect 0 2 12 chorus_plant
        gamerule randomTickSpeed 0
        setblock 0 3 0 air
        setblock 4 2 4 water
        setblock 12 9 0 air
        setblock 0 0 12 air
        tick step 1
        expect 0 4 0 air
        expect 0 5 0 bamboo
        tick step 40
        expect 0 2 0 bamboo
        expect no 0 3 0 0 16 0 bamboo
        expect 4 1 4 kelp
        expect 4 5 4 water
        expect no 12 -20 0 12 9 0 cave_vines|cave_vines_plant
        expect no -6 0 6 6 30 18 chorus_plant|chorus_flower"
    ));
}

#[test]
fn fruit_ripens_and_buds_and_dripstone_grow() {
    passes(&format!(
        "{FAST}fill -1 0 -1 9 0 1 stone
        setblock 0 0 0 farmland
        setblock 1 0 0 dirt
        setblock 0 1 0 pumpkin_stem
        setblock 3 0 0 soul_sand
        setblock 3 1 0 nether_wart
        setblock 5 0 0 dirt
        setblock 5 1 0 sweet_berry_bush
        setblock 7 1 0 jungle_log
        setblock 8 1 0 cocoa[facing=west]
        setblock 12 0 0 budding_amethyst
        fill 0 8 7 2 9 9 dripstone_block
        setblock 1 9 8 water
        setblock 1 7 8 pointed_dripstone[vertical_direction=down]
        setblock 1 3 8 cauldron
        fill 8 0 8 8 8 8 stone
        setblock 9 8 8 vine[west=true]
        tick step 900
        expect 1 1 0 pumpkin
        expect 0 1 0 attached_pumpkin_stem[facing=east]
        expect 3 1 0 nether_wart[age=3]
        expect 5 1 0 sweet_berry_bush[age=3]
        expect 8 1 0 cocoa[age=2]
        expect 12 1 0 amethyst_cluster[facing=up]
        expect 1 6 8 pointed_dripstone
        expect 1 3 8 water_cauldron[level=3]
        expect 9 6 8 vine
        gamerule randomTickSpeed 0
        mine 1 1 0
        expect 0 1 0 pumpkin_stem[age=7]
        use 5 1 0
        expect 5 1 0 sweet_berry_bush[age=1]
        mine 7 1 0
        expect 8 1 0 air
        fill 0 8 7 2 9 9 air
        tick step 3
        expect 1 7 8 air"
    ));
}

#[test]
fn eyeblossoms_propagules_and_frosted_ice_change() {
    passes(&format!(
        "{FAST}fill 0 0 0 8 0 0 dirt
        setblock 0 1 0 open_eyeblossom
        place 8 1 0 mangrove_propagule
        setblock 0 5 5 mangrove_leaves[persistent=true]
        setblock 0 4 5 mangrove_propagule[hanging=true]
        setblock 0 -9 9 frosted_ice
        tick step 250
        expect 0 1 0 closed_eyeblossom
        expect 8 1 0 mangrove_log
        expect 0 4 5 mangrove_propagule[age=4]
        expect 0 -9 9 water
        time set midnight
        tick step 20
        expect 0 1 0 open_eyeblossom"
    ));
}

#[test]
fn drops_follow_the_state_and_the_tool_and_keep_the_blocks_data() {
    let floor = "fill -3 -1 -3 3 -1 3 hopper\n";
    for (block, tool, item) in [
        ("wheat[age=7]", "", "wheat"),
        ("wheat[age=6]", "", "wheat_seeds"),
        ("oak_leaves", "shears", "oak_leaves"),
        ("melon", "", "melon_slice"),
    ] {
        let no_grain = if item == "wheat" { "" } else { "expect no -3 -1 -3 3 -1 3 hopper{Items:[{id:wheat}]}" };
        passes(&format!("{floor}setblock 0 0 0 {block} strict\nmine 0 0 0 {tool}{}{no_grain}", caught(item)));
    }
    passes(&format!(
        "{floor}setblock 0 0 0 shulker_box{{Items:[{{Slot:3b,id:diamond,count:5}}]}}\nmine 0 0 0 pickaxe{}
        expect some -3 -1 -3 3 -1 3 hopper{{Items:[{{components:{{'minecraft:container':[{{slot:3,item:{{count:5}}}}]}}}}]}}
        expect no -3 -1 -3 3 -1 3 hopper{{Items:[{{id:diamond}}]}}",
        caught("shulker_box")
    ));
}

#[test]
fn hands_use_tools_buckets_and_pots() {
    for (block, item, cell, wanted) in [
        ("oak_log[axis=x]", "iron_axe", 0, "stripped_oak_log[axis=x]"),
        ("weathered_copper", "iron_axe", 0, "exposed_copper"),
        ("copper_block", "honeycomb", 0, "waxed_copper_block"),
        ("grass_block", "iron_hoe", 0, "farmland"),
        ("grass_block", "iron_shovel", 0, "dirt_path"),
        ("farmland", "wheat_seeds", 1, "wheat"),
        ("pumpkin", "shears", 0, "carved_pumpkin"),
        ("stone", "flint_and_steel", 1, "fire"),
        ("stone", "lava_bucket", 1, "lava"),
        ("water", "bucket", 0, "air"),
        ("oak_slab", "water_bucket", 0, "oak_slab[waterlogged=true]"),
        ("cauldron", "water_bucket", 0, "water_cauldron[level=3]"),
        ("flower_pot", "poppy", 0, "potted_poppy"),
        ("cake", "red_candle", 0, "red_candle_cake"),
        ("respawn_anchor", "glowstone", 0, "respawn_anchor[charges=1]"),
    ] {
        passes(&format!("setblock 0 0 0 {block}\nuse 0 0 0 {item}\nexpect 0 {cell} 0 {wanted}"));
    }
}

#[test]
fn portals_light_and_collapse_and_a_beacon_counts_its_pyramid() {
    passes(
        "fill 0 0 0 0 4 3 obsidian
        fill 0 1 1 0 3 2 air
        use 0 2 0 flint_and_steel south
        expect 0 3 2 nether_portal[axis=z]
        setblock 0 0 0 air
        expect 0 1 1 nether_portal
        setblock 0 4 1 air
        expect no 0 0 0 0 4 3 nether_portal
        fill 11 0 0 13 0 0 end_portal_frame[facing=south,eye=true]
        fill 11 0 4 13 0 4 end_portal_frame[facing=north,eye=true]
        fill 10 0 1 10 0 3 end_portal_frame[facing=east,eye=true]
        fill 14 0 1 14 0 3 end_portal_frame[facing=west]
        use 14 0 1 ender_eye
        use 14 0 2 ender_eye
        expect 12 0 2 air
        use 14 0 3 ender_eye
        expect 11 0 1 end_portal
        fill 20 0 0 24 1 4 iron_block
        setblock 22 2 2 beacon
        tick step 80
        expect 22 2 2 beacon{Levels:2}",
    );
}

#[test]
fn pumpkins_finish_golems() {
    passes(
        "fill 0 0 0 0 1 0 snow_block
        setblock 0 2 0 carved_pumpkin
        expect no 0 0 0 0 2 0 snow_block|carved_pumpkin
        expect entities snow_golem 1
        fill 4 1 0 6 1 0 iron_block
        setblock 5 0 0 iron_block
        setblock 4 0 0 stone
        setblock 5 2 0 pumpkin
        setblock 5 2 0 jack_o_lantern
        expect entities iron_golem 0
        setblock 4 0 0 air
        setblock 5 2 0 pumpkin
        use 5 2 0 shears
        expect entity iron_golem 5.5 0 0.5 within 0.1
        setblock 9 0 0 waxed_exposed_copper
        setblock 9 1 0 carved_pumpkin[facing=east]
        expect 9 0 0 waxed_exposed_copper_chest[facing=east]",
    );
}

#[test]
fn signs_take_dye_until_they_are_waxed_and_hang_from_each_other() {
    passes(
        "setblock 0 0 0 oak_sign[rotation=0]{front_text:{messages:[hi,'','','']}} strict
        use 0 0 0 red_dye south
        use 0 0 0 red_dye north
        use 0 0 0 glow_ink_sac south
        use 0 0 0 honeycomb
        use 0 0 0 blue_dye south
        expect 0 0 0 oak_sign{is_waxed:1b,front_text:{color:red,has_glowing_text:1b},back_text:{color:black}}
        setblock 4 5 0 stone
        use 4 5 0 oak_hanging_sign down
        use 4 4 0 oak_hanging_sign down
        expect 4 3 0 oak_hanging_sign[attached=false]
        use 4 5 0 oak_hanging_sign east
        expect 5 5 0 oak_wall_hanging_sign[facing=north]|oak_wall_hanging_sign[facing=south]
        setblock 4 5 0 air
        expect 4 3 0 air
        expect 5 5 0 oak_wall_hanging_sign",
    );
}

#[test]
fn each_bone_meal_has_its_own_chance_while_time_stands_still() {
    let feed = |x| format!("setblock {x} 1 0 birch_sapling\n{}", format!("use {x} 1 0 bone_meal\n").repeat(30));
    let grown = |x| format!("{}expect {x} 1 0 birch_log\nexpect {x} 0 0 dirt\n", feed(x));
    passes(&format!("fill 0 0 0 60 0 0 grass_block\n{}", [0, 10, 20, 30, 40, 50, 60].map(grown).concat()));
}

#[test]
fn a_thick_spruce_spreads_podzol_and_a_stream_spares_grass_in_todays_game() {
    passes(&format!(
        "{FAST}gamerule ruleSet java
        fill -4 0 -4 5 0 5 dirt
        fill 0 1 0 1 1 1 spruce_sapling
        setblock 20 0 0 grass_block
        setblock 20 1 0 water[level=3] strict
        setblock 24 0 0 grass_block
        setblock 24 1 0 water strict
        tick step 200
        expect 1 1 1 spruce_log
        expect 3 0 3 podzol
        expect 4 0 0 dirt
        expect 20 0 0 grass_block
        expect 24 0 0 dirt"
    ));
}

#[test]
fn a_creaking_heart_follows_its_logs_and_the_night() {
    passes(
        "time set 18000
        setblock 0 0 0 pale_oak_log
        setblock 0 1 0 creaking_heart
        setblock 0 2 0 pale_oak_log[axis=x]
        tick step 2
        expect 0 1 0 creaking_heart[creaking_heart_state=uprooted]
        setblock 0 2 0 stripped_pale_oak_wood
        tick step 2
        expect 0 1 0 creaking_heart[creaking_heart_state=awake]
        time set 1000
        tick step 20
        expect 0 1 0 creaking_heart[creaking_heart_state=dormant]",
    );
}

#[test]
fn statues_rods_eggs_and_fire_answer_as_in_the_game() {
    passes(
        "fill -16 -1 -16 16 -1 16 stone
        setblock 0 0 0 waxed_copper_golem_statue
        setblock 1 0 0 comparator[facing=west]
        setblock 2 0 0 redstone_wire
        use 0 0 0
        tick step 4
        expect 2 0 0 redstone_wire[power=2]
        use 0 0 0 iron_axe
        expect 0 0 0 copper_golem_statue[copper_golem_pose=sitting]
        use 0 0 0 iron_axe
        expect 0 0 0 air
        expect entities copper_golem 1
        setblock 0 0 4 end_rod[facing=up]
        use 0 0 4 end_rod
        expect 0 1 4 end_rod[facing=down]
        setblock 4 0 4 fire
        setblock 4 -1 4 soul_soil
        expect 4 0 4 soul_fire
        setblock -1 0 -1 dragon_egg
        use -1 0 -1
        expect -1 0 -1 air
        expect some -16 0 -16 16 2 16 dragon_egg
        setblock 16 4 16 suspicious_sand
        tick step 30
        expect no 16 0 16 16 4 16 suspicious_sand
        expect entities item 0",
    );
}
