use super::Lab;
use crate::geom::BlockPos;
use crate::sim::nature::{Weather, WeatherKind, spawn_ok};

const MIDNIGHT: u64 = 18_000;

#[test]
fn grass_spreads_by_day_and_dies_under_cover() {
    let mut lab = Lab::new();
    lab.rule("doDaylightCycle", "false").set([0, 0, 0], "grass_block").set([1, 0, 0], "dirt");
    lab.set([-1, 0, 0], "dirt").set([-1, 1, 0], "stone");
    let mut night = lab.clone();
    night.sim.time = MIDNIGHT;
    night.roll([0, 0, 0], 200).expect([1, 0, 0], "dirt");
    lab.roll([0, 0, 0], 200).expect([1, 0, 0], "grass_block").expect([-1, 0, 0], "dirt");
    lab.set([0, 1, 0], "glass").roll([0, 0, 0], 1).expect([0, 0, 0], "grass_block");
    lab.set([0, 1, 0], "stone").roll([0, 0, 0], 1).expect([0, 0, 0], "dirt");
}

#[test]
fn a_sapling_becomes_a_tree_whose_leaves_decay_without_it() {
    let mut lab = Lab::new();
    lab.set([0, 0, 0], "dirt").set([0, 1, 0], "birch_sapling").set([0, 3, 0], "glass").roll([0, 1, 0], 100);
    assert_eq!(lab.why_not([0, 1, 0]), "cannot grow: the glass at 0 3 0 is in the way");
    lab.set([0, 3, 0], "air").roll([0, 1, 0], 100).expect([0, 1, 0], "birch_log");
    let leaves = |lab: &Lab| lab.count([-5, 0, -5], [5, 15, 5], "birch_leaves");
    let crown = leaves(&lab);
    assert!(crown > 20 && leaves(lab.rule("randomTickSpeed", "2000").run(30)) == crown);
    lab.set([9, 0, 0], "birch_leaves[persistent=true]").fill([0, 1, 0], [0, 15, 0], "air").run(80);
    assert_eq!(leaves(lab.expect([9, 0, 0], "birch_leaves")), 0);
}

#[test]
fn leaves_from_an_old_save_stay_within_six_steps_of_a_log() {
    let mut lab = Lab::new();
    lab.lay([0, 0, 0], [0, 0, 0], "oak_log").lay([1, 0, 0], [7, 0, 0], "oak_leaves[distance=7]");
    lab.roll([6, 0, 0], 1).expect([6, 0, 0], "oak_leaves").roll([7, 0, 0], 1).expect([7, 0, 0], "air");
}

#[test]
fn soil_is_wet_within_four_blocks_of_water_and_dries_to_dirt() {
    let mut lab = Lab::new();
    lab.set([0, -1, 0], "water").set([0, -2, 0], "stone").fill([4, -1, 0], [6, -1, 0], "farmland[moisture=2]");
    lab.set([6, 0, 0], "wheat").roll([4, -1, 0], 1).expect([4, -1, 0], "farmland[moisture=7]");
    lab.roll([5, -1, 0], 3).expect([5, -1, 0], "dirt").roll([6, -1, 0], 9).expect([6, -1, 0], "farmland[moisture=0]");
    lab.set([4, 0, 0], "stone").expect([4, -1, 0], "farmland").run(1).expect([4, -1, 0], "dirt");
    lab.set([8, -1, 0], "dirt_path").set([8, 0, 0], "stone").run(1).expect([8, -1, 0], "dirt");
}

#[test]
fn mushrooms_spread_in_the_dark_up_to_a_crowd() {
    let mut lab = Lab::new();
    lab.fill([-12, 1, -12], [12, 1, 12], "stone").set([0, 0, 0], "red_mushroom").roll([0, 0, 0], 600);
    assert_eq!(lab.count([-4, 0, -4], [4, 0, 4], "red_mushroom"), 5);
}

#[test]
fn copper_weathers_unless_it_is_waxed_or_younger_copper_is_near() {
    let mut lab = Lab::new();
    lab.set([0, 0, 0], "exposed_cut_copper_stairs[facing=east]").set([2, 0, 2], "copper_block");
    lab.roll([0, 0, 0], 300).expect([0, 0, 0], "exposed_cut_copper_stairs");
    lab.set([2, 0, 2], "waxed_copper_block").roll([2, 0, 2], 300).expect([2, 0, 2], "waxed_copper_block");
    lab.roll([0, 0, 0], 300).expect([0, 0, 0], "oxidized_cut_copper_stairs[facing=east]");
    lab.place([9, 0, 0], "copper_door").unwrap();
    lab.roll([9, 0, 0], 1500).expect([9, 1, 0], "oxidized_copper_door[half=upper]");
}

#[test]
fn coral_dies_unless_water_touches_it() {
    let mut lab = Lab::new();
    lab.set([0, 0, 0], "tube_coral_block").set([1, 0, 0], "fire_coral_wall_fan[facing=east,waterlogged=false]");
    lab.set([9, -1, 9], "horn_coral_block").lay([9, -2, 9], [9, -2, 9], "water");
    lab.run(59).expect([0, 0, 0], "tube_coral_block").run(40).expect([0, 0, 0], "dead_tube_coral_block");
    lab.expect([1, 0, 0], "dead_fire_coral_wall_fan[facing=east]").expect([9, -1, 9], "horn_coral_block");
}

#[test]
fn grass_is_snowy_under_any_snow() {
    for snow in ["snow", "snow_block", "powder_snow"] {
        Lab::new().set([0, 0, 0], "grass_block").set([0, 1, 0], snow).expect([0, 0, 0], "grass_block[snowy=true]");
    }
}

#[test]
fn scaffolding_reaches_six_from_a_footing_and_comes_down_without_it() {
    let mut lab = Lab::new();
    lab.fill([0, 0, 0], [0, 2, 0], "scaffolding").run(3);
    for x in 1..=7 {
        lab.set([x, 2, 0], "scaffolding").run(1);
    }
    lab.expect([6, 2, 0], "scaffolding[distance=6,bottom=true]").expect([7, 2, 0], "air");
    lab.run(20).expect([7, 0, 0], "scaffolding[distance=0]");
    assert_eq!(lab.set([0, 0, 0], "air").run(30).count([0, 0, 0], [6, 2, 0], "scaffolding"), 0);
}

#[test]
fn crops_ripen_faster_on_wet_soil() {
    let rolls_to_ripen = |moisture: u8| {
        let mut lab = Lab::new();
        lab.fill([-1, -1, -1], [1, -1, 1], &format!("farmland[moisture={moisture}]")).set([0, 0, 0], "wheat");
        (0..500).position(|_| lab.roll([0, 0, 0], 1).holds([0, 0, 0], "wheat[age=7]")).unwrap()
    };
    assert!(rolls_to_ripen(7) < rolls_to_ripen(0));
}

#[test]
fn cactus_and_cane_grow_to_three_and_topple() {
    let mut lab = Lab::new();
    lab.set([0, -1, 0], "sand").set([0, -2, 0], "stone").set([0, 0, 0], "cactus[age=9]");
    lab.roll([0, 0, 0], 6).expect([0, 1, 0], "air").roll([0, 0, 0], 1).expect([0, 1, 0], "cactus");
    // Past age 8 it cannot flower instead.
    lab.set([0, 1, 0], "cactus[age=9]")
        .roll([0, 1, 0], 7)
        .set([0, 2, 0], "cactus[age=9]")
        .roll([0, 2, 0], 40)
        .expect([0, 2, 0], "cactus")
        .expect([0, 3, 0], "air");
    assert_eq!(lab.set([1, 0, 0], "stone").run(3).items(), ["cactus"; 3]);

    lab.set([5, -1, 0], "dirt").set([6, -2, 0], "stone").set([6, -1, 0], "water").set([5, 0, 0], "sugar_cane");
    lab.roll([5, 0, 0], 16).expect([5, 1, 0], "sugar_cane");
}

#[test]
fn ice_and_snow_melt_in_block_light_only() {
    let mut lab = Lab::new();
    lab.set([0, 0, 0], "torch").set([2, 0, 0], "snow").set([-3, 0, 0], "snow");
    lab.set([0, 0, 3], "ice").set([0, 0, -4], "ice");
    lab.roll([2, 0, 0], 1).expect([2, 0, 0], "air").roll([-3, 0, 0], 1).expect([-3, 0, 0], "snow");
    lab.roll([0, 0, -4], 1).expect([0, 0, -4], "ice").roll([0, 0, 3], 1).expect([0, 0, 3], "water");
}

#[test]
fn cold_freezes_water_and_lays_snow_away_from_torches() {
    let mut lab = Lab::new();
    lab.lay([2, -2, 2], [4, -2, 4], "stone").lay([2, -1, 2], [4, -1, 4], "water").set([-8, 0, -8], "torch");
    lab.rule("randomTickSpeed", "4096").run(20).expect([2, -1, 2], "water").expect([0, 0, 0], "air");
    lab.sim.weather = Weather::new(WeatherKind::Snow);
    lab.run(60).expect([3, -1, 3], "ice").expect([3, 0, 3], "air").expect([0, 0, 0], "snow").expect([-7, 0, -8], "air");
}

#[test]
fn the_weather_turns_when_its_time_is_up() {
    let mut lab = Lab::new();
    lab.sim.weather = Weather::new(WeatherKind::Rain).lasting(10);
    assert!(lab.run(20).sim.weather.is_wet());
    assert!(!lab.rule("doWeatherCycle", "true").run(20).sim.weather.is_wet());
}

#[test]
fn each_condition_of_spawning_names_its_flag() {
    for (y, block, flag) in [
        (-1, "glass", "never_buildable"),
        (-1, "bedrock", "no_spawn"),
        (-1, "stone_slab", "model"),
        (-1, "air", "solid_blocking"),
        (0, "water", "liquid"),
        (0, "dirt", "solid_blocking"),
        (1, "dirt", "solid_blocking"),
    ] {
        let mut lab = Lab::new();
        assert!(spawn_ok(&lab.sim.world, &lab.sim.registry, BlockPos::ZERO).holds);
        lab.lay([0, y, 0], [0, y, 0], block);
        let verdict = spawn_ok(&lab.sim.world, &lab.sim.registry, BlockPos::ZERO);
        assert_eq!((verdict.holds, verdict.flag), (false, flag), "{block} at y {y}");
    }
}

#[test]
fn animals_spawn_on_lit_grass_and_monsters_in_the_dark_up_to_the_cap() {
    for (floor, time, expected) in
        [("grass_block", 6000, (16, 0)), ("stone", 6000, (0, 0)), ("stone", MIDNIGHT, (0, 16))]
    {
        let mut lab = Lab::new();
        lab.sim.time = time;
        lab.lay([-12, -1, -12], [12, -1, 12], floor).rule("doMobSpawning", "true").run(200);
        assert_eq!(
            (
                lab.sim.count_wanderers(crate::entity::Population::Animal),
                lab.sim.count_wanderers(crate::entity::Population::Monster)
            ),
            expected,
            "{floor} at {time}"
        );
    }
}
