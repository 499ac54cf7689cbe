//! Entities, as scripts meet them.

use itertools::Itertools;
use serde_json::Value;

use crate::support::{Home, shared};

/// Runs commands that `;` or lines divide in the void, over a stone floor. Every `expect` must hold.
#[track_caller]
fn run(script: &str) -> String {
    run_in(&Home::new(), &["run"], &format!("fill -12 -1 -12 12 -1 12 stone strict\n{script}"))
}

#[track_caller]
fn run_in(home: &Home, args: &[&str], script: &str) -> String {
    let outcome = home.run(args, &script.replace("; ", "\n"));
    assert_eq!(outcome.status, Some(0), "{}{}", outcome.out, outcome.err);
    outcome.out
}

#[test]
#[ignore = "needs ../shared"]
fn every_recording_of_the_game_holds() {
    let paths = [shared("samples/recordings"), shared("faults/rules/item_stream_too_slow.scene")];
    let outcome = Home::new().run(&["test".as_ref(), paths[0].as_os_str(), paths[1].as_os_str()], "");
    assert_eq!(outcome.status, Some(0), "{}", outcome.out);
}

#[test]
fn why_names_the_cart_and_the_rail_that_launched_it() {
    let out = run("setblock 0 0 0 stone; setblock 1 0 0 powered_rail[shape=east_west]; fill 2 0 0 8 0 0 rail
        setblock 4 0 0 detector_rail[shape=east_west]; summon minecart 1.5 0.0625 0.5; tick step 10
        setblock 1 0 1 redstone_block; tick step 30; why 4 0 0");
    assert!(out.contains("pressed by the minecart that the powered rail at 1 0 0 launched"), "{out}");
    assert!(out.contains("air became redstone_block"), "{out}");
}

#[test]
fn a_cart_picks_up_a_mob_and_an_activator_rail_throws_it_out() {
    run("fill -8 0 0 10 0 0 rail[shape=east_west]; setblock 5 0 0 activator_rail[shape=east_west]
        setblock 5 -1 0 redstone_block; summon cow -3.5 0 1.55 {}
        summon minecart -6.5 0.0625 0.5 {Motion:[0.4d,0d,0d]}; tick step 100
        expect entities cow 1; expect entity cow 5.5 0 1.5 within 0.6");
}

#[test]
fn hoppers_load_and_unload_carts_and_a_comparator_reads_them() {
    run("setblock 0 0 0 detector_rail; setblock 1 0 0 comparator[facing=west]
        setblock 0 1 0 barrel{Items:[{Slot:0b,id:coal,count:3}]}; summon hopper_minecart 0.5 0.0625 0.5; tick step 25
        expect 1 0 0 comparator[powered=true]; expect 0 1 0 not barrel{Items:[{id:'minecraft:coal'}]}
        kill @e[type=hopper_minecart]; expect entities item 1");
    run("setblock 0 -1 0 hopper; setblock 0 0 0 rail; setblock 0 1 0 hopper{Items:[{Slot:0b,id:coal,count:3}]}
        tick step 20; summon chest_minecart 0.5 0.0625 0.5; tick step 60
        expect 0 -1 0 hopper{Items:[{id:'minecraft:coal',count:3}]}");
}

#[test]
fn a_comparator_reads_an_item_frame_through_its_wall() {
    run("setblock 1 0 0 stone; setblock 2 0 0 comparator[facing=west]; setblock 3 0 0 redstone_wire
        summon item_frame 0.5 0.5 0.5 {Facing:4b,Item:{id:stick},ItemRotation:4b}; tick step 4
        expect 3 0 0 redstone_wire[power=5]
        use 0 0 0; tick step 4; expect 3 0 0 redstone_wire[power=6]
        setblock 1 0 0 air; tick step 110; expect entities item_frame 0; expect entities item 2");
}

#[test]
fn tnt_throws_other_tnt_as_the_game_does() {
    // Two blocks away in the open, the push is three quarters of a block a tick.
    run("summon tnt 0.5 20 0.5 {fuse:1,NoGravity:1b}; summon tnt 2.5 20.06125 0.5 {NoGravity:1b}; tick step 1
        expect entities tnt 1; expect entity tnt 3.25 20.06125 0.5 within 0.000001");
    run("summon tnt 0.5 20 0.5 {fuse:1,NoGravity:1b}; summon tnt 3.5 20 0.5 {NoGravity:1b}
        fill 2 17 -3 2 23 3 bedrock; tick step 1; expect entity tnt 3.5 20 0.5 within 0");
}

#[test]
fn slime_flings_honey_carries_and_a_piston_lifts() {
    run("setblock 0 0 0 piston[facing=up]; setblock 0 1 0 slime_block; summon armor_stand 0.5 2 0.5; tick step 5
        setblock 1 0 0 redstone_block; tick step 12; expect entity armor_stand 0.5 8.5 0.5 within 1");
    run("setblock 0 3 0 piston[facing=east]; setblock 1 3 0 honey_block; summon armor_stand 1.5 4 0.5; tick step 5
        setblock 0 3 1 redstone_block; tick step 12; expect entity armor_stand 2.5 3.9375 0.5 within 0.07");
    run("setblock 0 0 0 piston[facing=up]; summon cow 0.5 1 0.5 {}; tick step 5
        setblock 1 0 0 redstone_block; tick step 12; expect entity cow 0.5 2 0.5 within 0.000001");
}

#[test]
fn a_boat_floats_and_an_item_breaks_on_a_cactus() {
    run("fill -4 0 -4 4 1 4 stone; fill -3 0 -3 3 1 3 water; summon oak_boat 0.5 4 0.5; tick step 200
        expect entity oak_boat 0.5 1.5233 0.5 within 0.001");
    run("setblock 0 -2 0 stone; setblock 0 -1 0 sand; setblock 0 0 0 cactus; summon item 0.5 2 0.5 {Item:{id:coal}}; tick step 20
        expect entities item 0");
}

#[test]
fn projectiles_strike_blocks() {
    run("setblock 6 1 0 target; summon arrow 0.5 1.55 0.5 {Motion:[3d,0d,0d]}; tick step 3
        expect 6 1 0 target[power=15]; expect entity arrow 5.95 1.5 0.5 within 0.07
        setblock 6 1 0 air; tick step 20; expect entity arrow 5.95 0.05 0.5 within 0.01
        tick step 1200; expect entities arrow 0");
    run("summon snowball 0.5 3 0.5; summon small_fireball 4.5 3 0.5 {Motion:[0d,-0.5d,0d]}; tick step 20
        expect entities * 0; expect 4 0 0 fire");
}

#[test]
fn an_arrow_holds_a_wooden_button_down_and_a_burning_one_lights_tnt() {
    run("setblock 6 1 0 stone; setblock 5 1 0 oak_button[face=wall,facing=west]
        summon arrow 3.5 1.4 0.5 {Motion:[3d,0d,0d],NoGravity:1b}; tick step 100; expect 5 1 0 oak_button[powered=true]
        kill @e; tick step 30; expect 5 1 0 oak_button[powered=false]");
    run("setblock 6 0 0 tnt; setblock 3 -1 0 netherrack; setblock 3 0 0 fire
        summon arrow 0.5 0.5 0.5 {Motion:[1d,0d,0d],NoGravity:1b}; tick step 8; expect entities tnt 1");
}

#[test]
fn a_bubble_column_sinks_a_boat_after_three_seconds() {
    run("fill -2 0 -2 2 3 2 stone; fill -1 -1 -1 1 -1 1 magma_block; fill -1 0 -1 1 3 1 bubble_column[drag=true]
        summon oak_boat 0.5 3.52 0.5 {Passengers:[{id:pig}]}; tick step 55; expect entity oak_boat 0.5 3.5 0.5 within 0.1
        tick step 60; expect entity oak_boat 0.5 0 0.5 within 0.1");
}

#[test]
fn a_resting_hopper_cart_notices_whatever_comes_within_reach() {
    run("setblock 0 0 0 rail; setblock 0 1 0 stone; summon hopper_minecart 0.5 0.0625 0.5; tick step 20
        summon item 0.5 2 0.5 {Item:{id:coal}}; tick step 2; expect entities item 0
        setblock 0 1 0 barrel; tick step 20; item replace block 0 1 0 container.0 with stick 2; tick step 2
        expect 0 1 0 not barrel{Items:[{id:'minecraft:stick'}]}");
}

#[test]
fn a_cart_rolls_down_a_slope_alike_whichever_way_it_faces() {
    let mut distances = Vec::new();
    for (x, z, slope, level) in [
        (1, 0, "west", "east_west"),
        (-1, 0, "east", "east_west"),
        (0, 1, "north", "north_south"),
        (0, -1, "south", "north_south"),
    ] {
        let out = run(&format!(
            "fill {x} 0 {z} {} 0 {} rail[shape={level}] strict; setblock 0 0 0 rail[shape=ascending_{slope}] strict
            summon minecart 0.5 0.5625 0.5; tick step 200; entities",
            x * 12,
            z * 12
        ));
        let line = out.lines().find(|line| line.ends_with("  minecart")).unwrap();
        let place: Vec<f64> = line.split(' ').take(3).map(|number| number.parse().unwrap()).collect();
        distances.push((place[0] - 0.5) * f64::from(x) + (place[2] - 0.5) * f64::from(z));
    }
    assert!(
        distances.iter().all(|distance| *distance > 1.0 && (distance - distances[0]).abs() < 0.002),
        "{distances:?}"
    );
}

#[test]
fn why_tells_what_set_an_entity_moving() {
    let out = run("setblock 0 0 0 piston[facing=east]; summon armor_stand 1.5 0 0.5; tick step 5
        setblock 0 0 1 redstone_block; tick step 9; why @n[type=armor_stand]");
    assert!(out.contains("pushed the armor stand") && out.contains("air became redstone_block"), "{out}");
}

#[test]
fn entities_rewind_and_go_on_exactly_from_a_file() {
    let (home, list) = (Home::new(), "tick step 60; entities; hash");
    let start = "fill -12 -1 -12 40 -1 12 stone strict; fill 0 0 0 39 0 0 rail[shape=east_west]
        summon minecart 12.5 0.0625 0.5 {Motion:[0.4d,0d,0d],Passengers:[{id:zombie,CustomName:Bob}]}
        summon item 0 0 5 {Item:{id:coal}}; summon pig 0 0 -5; summon falling_block 3 30 3; tick step 9";
    let ending = |out: String| out.lines().rev().take(6).join("\n");
    let straight = ending(run_in(&home, &["run"], &format!("{start}; save w.hbw; {list}")));
    assert!(straight.contains("zombie \"Bob\""), "{straight}");
    assert_eq!(ending(run_in(&home, &["run", "w.hbw"], list)), straight);
    assert_eq!(ending(run_in(&home, &["run"], &format!("{start}; tick step 70; tick back 70; {list}"))), straight);
}

#[test]
fn selectors_pick_by_kind_name_and_place() {
    run("summon cow 0 0 0 {CustomName:'A, b'}; summon cow 5 0 0 {Tags:[x]}; summon cow 9 0 0 {}; summon minecart 9 0 5
        kill @e[name='A, b']; kill @e[ tag = x, type=!minecart ]; expect entities cow 1
        kill @e[x=9,y=0,z=4,distance=..2]; expect entities minecart 0
        kill @e[x=8,y=0,z=0,dx=1]; expect entities * 0");
}

#[test]
fn mistakes_are_named() {
    for (line, words) in [
        ("summon minecrat 0 0 0", "did you mean `minecart`"),
        ("summon item 0 0 0", "needs a stack"),
        ("summon item 0 0 0 {Item:{id:diamnd}}", "did you mean `diamond`"),
        ("summon pig 0 0 0 {Passengers:[{}]}", "needs an `id`"),
        ("kill @e[typo=pig]", "did you mean `type`"),
        ("kill @a", "players cannot be picked"),
        ("summon cow 0 0 0 {}\nexpect entity cow 0 0 0 within 0.1", "found the nearest at 0.5 0 0.5"),
    ] {
        let outcome = Home::new().run(&["run"], line);
        assert!(outcome.status != Some(0) && (outcome.out + &outcome.err).contains(words), "{line}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn an_old_structure_brings_its_paintings_and_they_stay_up() {
    let path = shared("samples/structures/house.schematic");
    let outcome = Home::new().run(&["run".as_ref(), path.as_os_str(), "--json".as_ref()], "tick step 120\nentities");
    let answer: Value = serde_json::from_str(outcome.out.lines().last().unwrap()).unwrap();
    assert_eq!(answer["entities"].as_array().unwrap().len(), 2);
}

/// What a script warns of.
fn warnings(script: &str) -> String {
    Home::new().run(&["run"], &format!("fill -12 -1 -12 12 -1 12 stone strict\n{}", script.replace("; ", "\n"))).err
}

#[test]
fn what_an_entity_or_a_machine_leaves_undone_is_told_once() {
    for (script, words) in [
        ("summon end_crystal 0 0 0", "the end crystal at 0 0 0 might have moved or acted"),
        ("setblock 0 0 0 lava strict; summon cow 0 0 0 {}", "the lava at 0 0 0 would have harmed the cow"),
        ("use 0 -1 0 fishing_rod", "the item would have been used on the stone at 0 -1 0"),
        ("summon zombie 0 0 0 {}; setblock 0 1 0 dirt", "the dirt at 0 1 0 would have suffocated the zombie"),
        ("summon pig 0 0 0 {}; summon tnt 1 0 0 {fuse:1}", "the pig would have dropped its loot"),
        ("summon ender_pearl 0 3 0", "or moved someone"),
        ("setblock 0 0 0 hopper; summon chest_minecart 0 1 0 {LootTable:'chests/a'}", "filled from its loot table"),
        ("setblock 0 0 0 furnace{Items:[{Slot:0b,id:'mod:ore'},{Slot:1b,id:coal}]}", "might have cooked"),
        (
            "setblock 0 0 0 crafter{Items:[{Slot:0b,id:red_dye},{Slot:1b,id:gunpowder}]}; setblock 0 1 0 redstone_block",
            "might have used a recipe",
        ),
    ] {
        let told = warnings(&format!("{script}; tick step 40"));
        assert_eq!(told.matches(words).count(), 1, "{script}: {told}");
    }
    let unharmed = "setblock 0 0 0 lava strict; summon strider 0 0 0; summon chicken 5 9 5; summon cow 9 2 9 {}";
    assert_eq!(warnings(&format!("{unharmed}; tick step 99")), "");
}

#[test]
fn why_tells_what_an_idle_machine_lacks() {
    let bottle = "{Slot:0b,id:potion,components:{potion_contents:{potion:water}}}";
    for (machine, words) in [
        ("furnace{Items:[{Slot:0b,id:sand}]}", "it has no fuel"),
        ("smoker{Items:[{Slot:0b,id:sand},{Slot:1b,id:coal}]}", "it has no recipe for 1 sand"),
        ("furnace{Items:[{Slot:0b,id:sand},{Slot:1b,id:coal},{Slot:2b,id:brick}]}", "its result slot has no room"),
        (&format!("brewing_stand{{Items:[{bottle},{{Slot:3b,id:nether_wart}}]}}"), "it has no fuel"),
    ] {
        let out = run(&format!("setblock 0 0 0 {machine}; tick step 5; why 0 0 0"));
        assert!(out.contains(words), "{out}");
    }
}

#[test]
fn why_follows_an_item_through_the_air() {
    let out = run("setblock 0 0 0 hopper; setblock 0 2 0 dropper[facing=down]{Items:[{id:coal}]}
        setblock 0 3 0 redstone_block; tick step 30; why 0 0 0");
    assert!(out.contains("picked up 1 coal") && out.contains("threw 1 coal out"), "{out}");
}

#[test]
fn a_hopper_takes_what_gets_into_its_bowl_under_a_block() {
    run("setblock 0 0 0 hopper; setblock 0 1 0 stone; summon item 0.5 0.7 0.5 {Item:{id:coal}}; tick step 1
        expect entities item 0");
}

#[test]
fn a_destroyed_shulker_box_spills_and_a_cauldron_of_lava_burns() {
    run("setblock 0 0 0 cactus strict; setblock 0 -1 0 sand strict
        summon item 0.5 0.9375 0.5 {Item:{id:shulker_box,components:{container:[{slot:0,item:{id:coal}},{slot:1,item:{id:stick}}]}}}
        tick step 5; expect entities item 2");
    run("setblock 0 0 0 lava_cauldron; summon item 0.5 2 0.5 {Item:{id:coal}}
        summon item 0.5 2 0.5 {Item:{id:stick},Invulnerable:1b}; tick step 30; expect entities item 1");
}

#[test]
fn a_tnt_cart_goes_off_after_a_fall_unless_it_lands_on_a_rail() {
    run("summon tnt_minecart 0 5 0; tick step 30; expect entities tnt_minecart 0; expect 0 -1 0 air");
    run("setblock 0 0 0 rail; summon tnt_minecart 0 5 0; summon tnt_minecart 5 2 0; tick step 30
        expect entities tnt_minecart 2");
    run("gamerule tntExplodes false; summon tnt 0 0 0 {fuse:2}; tick step 3; expect entities * 0; expect 0 -1 0 stone");
}

#[test]
fn a_fuelled_furnace_cart_drives_away_from_the_player() {
    run("fill -12 0 0 12 0 0 rail[shape=east_west]; summon furnace_minecart 0.5 0.0625 0.5; tp -2 0 0
        use 0 0 0 coal; tick step 41; expect entity furnace_minecart 8.5 0.0625 0.5 within 0.001");
}

#[test]
fn a_wind_charge_works_doors_and_levers_and_a_burning_arrow_lights_a_campfire() {
    run("setblock 1 0 0 lever[face=floor]; place -1 0 0 oak_door; setblock 0 0 1 iron_trapdoor
        setblock 4 0 0 lever[face=floor]; summon item 0.5 0 -0.5 {Item:{id:coal}}
        summon wind_charge 0.5 2 0.5 {Motion:[0d,-1d,0d]}; tick step 9
        expect 1 0 0 lever[powered=true]; expect -1 1 0 oak_door[open=true]; expect 0 0 1 iron_trapdoor[open=false]
        expect 4 0 0 lever[powered=false]; expect entity item 0.5 0 -0.5 within 0");
    run("setblock 0 0 0 campfire[lit=false]; summon arrow 0 3 0 {Fire:200s}; tick step 20
        expect 0 0 0 campfire[lit=true]");
}

#[test]
fn a_dispenser_shears_a_sheep_once_and_finishes_a_golem() {
    let pulse = "setblock 0 1 0 redstone_block; tick step 5; setblock 0 1 0 air";
    let out = run(&format!(
        "setblock 0 0 0 dispenser[facing=east]{{Items:[{{id:shears}}]}}; summon sheep 1 0 0 {{Color:14b}}
        {pulse}; {pulse}; expect entities item 1; entities"
    ));
    assert!(out.contains(" red_wool"), "{out}");
    run("fill 1 0 0 1 1 0 snow_block; setblock 0 2 0 dispenser[facing=east]{Items:[{id:carved_pumpkin}]}
        setblock 0 3 0 redstone_block; tick step 5; expect entities snow_golem 1; expect 1 0 0 air");
}

#[test]
fn a_crafter_fills_the_cart_in_front_of_it() {
    let out = run("setblock 0 0 0 crafter[orientation=east_up]{Items:[{id:oak_log}]}; summon chest_minecart 1 0 0
        setblock 0 1 0 redstone_block; tick step 5; expect entities item 0; entities");
    assert!(out.contains("slot 0: 4 oak_planks"), "{out}");
}

#[test]
fn an_item_comes_to_rest_at_the_games_height_for_each_block() {
    let blocks = [
        ("hopper[enabled=false]", 11.0),
        ("cauldron", 4.0),
        ("honey_block", 15.0),
        ("scaffolding", 16.0),
        ("powder_snow", 0.0),
        ("snow", 0.0),
        ("lily_pad", 1.5),
        ("turtle_egg", 7.0),
        ("lectern", 14.0),
    ];
    let places = || blocks.iter().zip((-9..).step_by(2));
    let drops = places()
        .map(|((block, _), x)| format!("setblock {x} 0 0 {block} strict; summon item {x} 2 0 {{Item:{{id:coal}}}}"));
    let rests = places().map(|((_, height), x)| {
        format!("expect entity item {} {} 0.5 within 0.000001", f64::from(x) + 0.5, height / 16.0)
    });
    run(&drops.chain(["tick step 60".to_owned()]).chain(rests).join("\n"));
}

#[test]
fn an_item_slides_slowly_down_the_side_of_honey() {
    // In free fall it would have landed by now.
    run("fill 0 0 0 0 9 0 honey_block; summon item 1.07 9 0.5 {Item:{id:coal}}; tick step 30
        expect entity item 1.07 5 0.5 within 1.5");
}

#[test]
fn a_boat_breaks_lily_pads() {
    run("fill -4 0 -4 8 0 4 stone; fill -3 0 -3 7 0 3 water; setblock 2 1 0 lily_pad
        summon oak_boat 0.5 0.52 0.5 {Motion:[0.4d,0d,0d]}; tick step 20; expect 2 1 0 air");
}

/// The smallest 3x3 door is wired with fireballs and with carts whose speed is not a number.
#[test]
#[ignore = "needs ../shared"]
fn a_door_that_is_built_of_entities_closes_and_opens_again() {
    let (home, path) = (Home::new(), shared("samples/structures/55_3x3.zip"));
    let doorway = "-1 0 19 1 2 19";
    let open = format!("expect no {doorway} quartz_block; expect entities * 24");
    let press = "use 5 2 18; tick step 60";
    let script = format!("inspect -1 0 19; {open}; tick step 20; {press}; expect no {doorway} air; save w.hbw");
    run_in(&home, &["run", path.to_str().unwrap()], &script);
    run_in(
        &home,
        &["run", "w.hbw"],
        &format!("inspect -1 0 19; {press}; {open}; expect entity blaze -1.7 2.2 19.5 within 0.1"),
    );
}
