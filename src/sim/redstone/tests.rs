//! Each component's timing and reasons.

use glam::DVec3;

use crate::geom::BlockPos;
use crate::sim::Action;
use crate::sim::rig::Rig;

const LEVER: &str = "lever[face=floor]";
const DUST: &str = "redstone_wire";
const ORIGIN: [i32; 3] = [0, 0, 0];

fn row(blocks: &[&str]) -> Rig {
    let mut rig = Rig::new();
    rig.row(ORIGIN, blocks);
    rig
}

#[test]
fn dust_loses_a_level_a_block_and_drains_at_once() {
    let mut rig = row(&[LEVER]);
    rig.row([1, 0, 0], &[DUST; 16]).click(ORIGIN);
    let powers = |rig: &Rig| (1..=16).map(|x| rig.sim.power(BlockPos::new(x, 0, 0))).collect::<Vec<_>>();
    assert_eq!(powers(&rig), (0..=15).rev().collect::<Vec<_>>());
    assert_eq!(powers(rig.click(ORIGIN)), [0; 16]);
}

#[test]
fn dust_climbs_unless_a_conductor_cuts_it_and_does_not_descend_glass() {
    let mut rig = row(&["redstone_block", DUST, "stone"]);
    rig.set([2, 1, 0], DUST).expect([2, 1, 0], "redstone_wire[power=14]").expect([1, 0, 0], "redstone_wire[east=up]");
    rig.set([1, 1, 0], "glass").expect([2, 1, 0], "redstone_wire[power=14]");
    rig.set([1, 1, 0], "stone").expect([2, 1, 0], "redstone_wire[power=0]");
    let mut rig = row(&[DUST, "glass"]);
    rig.row([1, 1, 0], &[DUST, "redstone_block"]).expect(ORIGIN, "redstone_wire[power=0]");
}

#[test]
fn dust_powers_only_what_it_points_at() {
    let mut rig = row(&["redstone_block", DUST, "redstone_lamp"]);
    rig.set([1, 0, 1], "redstone_lamp").expect([2, 0, 0], "redstone_lamp[lit=true]");
    rig.expect([1, 0, 1], "redstone_lamp[lit=false]")
        .set([1, 0, 1], "target")
        .expect([1, 0, 0], "redstone_wire[south=side]");
    row(&[DUST]).expect(ORIGIN, "redstone_wire[north=none]").click(ORIGIN).expect(ORIGIN, "redstone_wire[north=side]");
}

#[test]
fn a_weakly_powered_conductor_feeds_components_but_not_dust_or_conductors() {
    row(&["redstone_block", DUST, "stone", DUST]).expect([3, 0, 0], "redstone_wire[power=0]");
    row(&["redstone_block", DUST, "stone", "redstone_lamp"]).expect([3, 0, 0], "redstone_lamp[lit=true]");
    row(&["redstone_block", DUST, "stone", "stone", "redstone_lamp"]).expect([4, 0, 0], "redstone_lamp[lit=false]");
    row(&["redstone_block", "repeater[facing=west]", "stone", DUST])
        .step(2)
        .expect([3, 0, 0], "redstone_wire[power=15]");
}

#[test]
fn buttons_spring_back_by_their_kind() {
    for (button, ticks) in [("stone_button", 20), ("oak_button", 30)] {
        let mut rig = row(&[&format!("{button}[face=floor]"), "redstone_lamp"]);
        assert_eq!(rig.click(ORIGIN).trace([1, 0, 0], "redstone_lamp[lit=true]", 40).find('.'), Some(ticks + 3));
    }
}

#[test]
fn a_repeater_delays_and_stretches_a_pulse() {
    let mut rig = row(&[LEVER, "repeater[facing=west,delay=3]"]);
    rig.click(ORIGIN).step(1).click(ORIGIN);
    assert_eq!(rig.trace([1, 0, 0], "repeater[powered=true]", 12), "....######..");
}

#[test]
fn a_locked_repeater_holds_and_says_why() {
    let mut rig = row(&[LEVER, "repeater[facing=west]"]);
    rig.set([1, 0, 1], "repeater[facing=south]").set([1, 0, 2], "redstone_block").step(2);
    rig.click(ORIGIN).step(4).expect([1, 0, 0], "repeater[locked=true,powered=false]");
    assert_eq!(rig.why([1, 0, 0]), ["2: locked by the repeater at 1 0 1", "2: the lever was used"]);
    assert_eq!(rig.set([1, 0, 2], "air").trace([1, 0, 0], "repeater[powered=true]", 5), "...##");
}

#[test]
fn a_torch_inverts_and_burns_out_on_its_eighth_flicker() {
    let mut rig = row(&["lever[face=wall,facing=west]"]);
    rig.row([1, 0, 0], &["stone", "redstone_wall_torch[facing=east]"]);
    for _ in 0..7 {
        assert_eq!(rig.click(ORIGIN).trace([2, 0, 0], "redstone_wall_torch[lit=true]", 2), "#.");
        assert_eq!(rig.click(ORIGIN).trace([2, 0, 0], "redstone_wall_torch[lit=true]", 2), ".#");
    }
    rig.click(ORIGIN).step(2).click(ORIGIN).step(2);
    assert_eq!(rig.why([2, 0, 0])[0], "30: burnt out: it went out 8 times within 60 ticks");
    assert_eq!(rig.trace([2, 0, 0], "redstone_wall_torch[lit=true]", 170).find('#'), Some(157));
}

#[test]
fn a_comparator_compares_and_subtracts() {
    let mut rig = row(&["redstone_block", DUST, DUST, "comparator[facing=west]", DUST]);
    rig.set([3, 0, 1], DUST).set([3, 0, 2], DUST).set([3, 0, 3], DUST).set([3, 0, 4], "redstone_block").step(2);
    rig.expect([4, 0, 0], "redstone_wire[power=14]").click([3, 0, 0]).expect([4, 0, 0], "redstone_wire[power=1]");
    rig.click([3, 0, 0]).set([3, 0, 1], "redstone_block").step(2).expect([4, 0, 0], "redstone_wire[power=0]");
    assert_eq!(rig.why([3, 0, 0])[0], "4: its input is less than the 15 of the redstone block at 3 0 1");
}

#[test]
fn a_comparator_reads_blocks_also_through_a_conductor() {
    let readings = [
        ("composter[level=5]", 5),
        ("water_cauldron[level=2]", 2),
        ("lava_cauldron", 3),
        ("cake[bites=2]", 10),
        ("copper_bulb[lit=true]", 15),
        ("barrel", 0),
        ("barrel{Items:[{Slot:0b,id:\"shears\",count:99}]}", 15),
        ("barrel{Items:[{Slot:90b,id:\"stone\"},{Slot:-1b,id:\"stone\"},{id:[]},{id:\"stone\",count:-3}]}", 0),
        ("barrel{Items:[{Slot:3b,id:\"minecraft:stone\",Count:1b}]}", 1),
        ("dropper{Items:[{Slot:0b,id:\"iron_sword\",count:1},{Slot:1b,id:\"snowball\",count:16}]}", 4),
        ("jukebox{RecordItem:{id:\"minecraft:music_disc_ward\",count:1}}", 10),
    ];
    for (block, strength) in readings {
        let mut rig = row(&["air", "stone", "comparator[facing=west]", DUST]);
        assert_eq!(rig.set(ORIGIN, block).step(2).sim.power(BlockPos::new(3, 0, 0)), strength, "{block}");
        let stale = if rig.sim.state(BlockPos::ZERO).block.has_block_entity { 0 } else { strength };
        assert_eq!(rig.set(ORIGIN, "air").step(2).sim.power(BlockPos::new(3, 0, 0)), stale, "{block}");
    }
}

#[test]
fn an_observer_pulses_for_its_face_alone() {
    let mut rig = row(&["air", "observer[facing=west]"]);
    assert_eq!(rig.set([1, 1, 0], "dirt").trace([1, 0, 0], "observer[powered=true]", 4), "....");
    assert_eq!(rig.set(ORIGIN, "dirt").trace([1, 0, 0], "observer[powered=true]", 5), ".##..");
    assert_eq!(rig.why([1, 0, 0]), ["8: its pulse ended", "6: saw a change at 0 0 0", "4: set by a command"]);
}

#[test]
fn a_bulb_toggles_on_each_rise() {
    let mut rig = row(&[LEVER, "copper_bulb"]);
    assert_eq!(
        [(); 4].map(|()| rig.click(ORIGIN).holds([1, 0, 0], "copper_bulb[lit=true]")),
        [true, true, false, false]
    );
}

#[test]
fn doors_trapdoors_and_gates_follow_power() {
    let mut rig = row(&["oak_fence_gate", LEVER, "iron_door"]);
    rig.set([2, 1, 0], "iron_door[half=upper]").set([1, 0, 1], "oak_trapdoor").click([1, 0, 0]);
    rig.expect(ORIGIN, "oak_fence_gate[open=true]").expect([2, 1, 0], "iron_door[open=true,powered=true]");
    rig.click([1, 0, 1]).expect([1, 0, 1], "oak_trapdoor[open=false,powered=true]");
    rig.set([-1, 0, 0], "cobblestone_wall").expect(ORIGIN, "oak_fence_gate[in_wall=true]");
    rig.set([2, 1, 0], "air").expect([2, 0, 0], "air");
}

#[test]
fn a_note_block_takes_its_instrument_from_below() {
    let mut rig = row(&["note_block"]);
    rig.expect(ORIGIN, "note_block[instrument=basedrum]").set([0, -1, 0], "gold_block").click(ORIGIN);
    rig.expect(ORIGIN, "note_block[instrument=bell,note=1]");
}

#[test]
fn power_runs_eight_rails_past_the_first() {
    let mut rig = row(&["powered_rail"; 11]);
    rig.set([-1, 0, 0], "redstone_block").expect([8, 0, 0], "powered_rail[powered=true,shape=east_west]");
    rig.expect([9, 0, 0], "powered_rail[powered=false]");
    rig.set([-1, 0, 0], "air").expect([4, 0, 0], "powered_rail[powered=false]");
}

#[test]
fn rails_curve_climb_and_switch() {
    let mut rig = row(&["rail", "rail", "rail", "stone"]);
    rig.set([3, 1, 0], "rail").expect([2, 0, 0], "rail[shape=ascending_east]");
    rig.set([0, 0, 1], "rail").expect(ORIGIN, "rail[shape=south_east]");
    rig.set([-1, 0, 0], "rail").set([0, 0, -1], LEVER).click([0, 0, -1]).expect(ORIGIN, "rail[shape=south_west]");
    rig.set([3, 0, 0], "air").expect([2, 0, 0], "air");
}

#[test]
fn leaves_count_their_distance_a_step_a_tick() {
    let mut rig = row(&["air", "oak_leaves", "oak_leaves", "oak_leaves"]);
    assert_eq!(rig.step(2).set(ORIGIN, "oak_log").trace([3, 0, 0], "oak_leaves[distance=3]", 4), "..##");
}

#[test]
fn a_daylight_detector_follows_the_sun() {
    let mut rig = row(&["daylight_detector"]);
    let powers = [6000, 1000, 18000].map(|time| rig.apply(Action::Time(time)).step(20).sim.power(BlockPos::ZERO));
    assert_eq!(powers, [15, 10, 0]);
    rig.click(ORIGIN).expect(ORIGIN, "daylight_detector[inverted=true,power=11]");
}

#[test]
fn only_wooden_and_weighted_plates_feel_items() {
    let plates = [("stone_pressure_plate", 0), ("oak_pressure_plate", 15), ("light_weighted_pressure_plate", 1)];
    for (plate, strength) in plates {
        let mut rig = row(&[plate]);
        rig.sim.drop_item(DVec3::splat(0.5), DVec3::ZERO, crate::item::Stack::of("stone", 1));
        assert_eq!(rig.step(10).sim.power(BlockPos::ZERO), strength, "{plate}");
        rig.kill_entities();
        assert_eq!(rig.step(20).sim.power(BlockPos::ZERO), 0, "{plate}");
    }
}

#[test]
fn each_part_needs_its_own_kind_of_floor() {
    let floors = ["hopper", "composter", "glass", "honey_block", "oak_leaves"];
    let stays = |part: &str| {
        floors.map(|floor| {
            let mut rig = row(&["stone"]);
            rig.set([0, 1, 0], part).set(ORIGIN, floor).holds([0, 1, 0], part)
        })
    };
    assert_eq!(stays(DUST), [true, false, true, false, false]);
    assert_eq!(stays("redstone_torch"), [false, false, true, false, false]);
    for part in ["repeater", "rail", "heavy_weighted_pressure_plate"] {
        assert_eq!(stays(part), [true, true, true, false, false], "{part}");
    }
}

#[test]
fn a_comparator_reads_lecterns_bookshelves_and_crafters() {
    let book = "Book:{id:\"writable_book\",components:{\"minecraft:writable_book_content\":{pages:[a,b,c]}}}";
    let cases = [
        (format!("lectern[has_book=true]{{Page:1,{book}}}"), 8),
        ("lectern".to_owned(), 0),
        ("chiseled_bookshelf{last_interacted_slot:4}".to_owned(), 5),
        ("crafter{disabled_slots:[I;1,2],Items:[{Slot:0b,id:\"stone\",count:64}]}".to_owned(), 3),
    ];
    for (block, strength) in cases {
        assert_eq!(row(&[&block, "comparator[facing=west]"]).step(2).sim.power(BlockPos::X), strength, "{block}");
    }
}

#[test]
fn an_observer_sees_power_reach_a_head_or_a_bell() {
    for block in ["creeper_head", "bell"] {
        let mut rig = row(&["air", block, "observer[facing=west]"]);
        assert_eq!(rig.set(ORIGIN, "redstone_block").trace([2, 0, 0], "observer[powered=true]", 4), ".##.");
    }
}

fn tripwire() -> Rig {
    let (east, west) = ("tripwire_hook[facing=east]", "tripwire_hook[facing=west]");
    row(&["stone", east, "tripwire", "tripwire", west, "stone", "redstone_lamp"])
}

#[test]
fn an_entity_in_a_tripwire_powers_both_hooks() {
    let mut rig = tripwire();
    rig.expect([2, 0, 0], "tripwire[attached=true,east=true,west=true,north=false]");
    rig.sim.drop_item(DVec3::new(2.5, 0.0, 0.5), DVec3::ZERO, crate::item::Stack::of("stone", 1));
    rig.step(15).expect([1, 0, 0], "tripwire_hook[powered=true]").expect([6, 0, 0], "redstone_lamp[lit=true]");
    assert_eq!(rig.why([4, 0, 0])[..2], ["1: its wire was tripped at 2 0 0", "1: tripped by the item"]);
    rig.kill_entities();
    assert_eq!(rig.trace([4, 0, 0], "tripwire_hook[powered=true]", 7), "#####..");
}

#[test]
fn a_cut_tripwire_gives_one_pulse_and_a_lost_hook_none() {
    let mut rig = tripwire();
    assert_eq!(rig.set([3, 0, 0], "air").trace([4, 0, 0], "tripwire_hook[powered=true]", 11), "#########..");
    rig.expect([1, 0, 0], "tripwire_hook[attached=false]").expect([2, 0, 0], "tripwire[attached=false,east=false]");
    tripwire().set(ORIGIN, "air").expect([4, 0, 0], "tripwire_hook[attached=false,powered=false]");
}
