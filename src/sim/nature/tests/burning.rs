use super::Lab;
use crate::geom::BlockPos;
use crate::sim::Action;
use crate::sim::nature::{Weather, WeatherKind, prime_tnt};

#[test]
fn fire_consumes_wool_and_leaves_a_chest() {
    let mut lab = Lab::new();
    lab.fill([0, 0, 0], [3, 2, 3], "white_wool").set([1, 0, 1], "chest").set([1, 1, 1], "fire").run(3000);
    let left = lab.count([0, 0, 0], [3, 2, 3], "white_wool");
    assert!(left < 12, "{left} of 46 are left");
    assert_eq!(lab.expect([1, 0, 1], "chest").count([-2, 0, -2], [5, 7, 5], "fire"), 0);
}

#[test]
fn fire_needs_a_floor_or_fuel_and_lasts_only_on_netherrack() {
    let mut lab = Lab::new();
    lab.set([0, 5, 0], "fire").expect([0, 5, 0], "air");
    lab.set([1, 5, 0], "oak_log").set([0, 5, 0], "fire").expect([0, 5, 0], "fire[east=true,west=false]");
    lab.set([5, 0, 0], "fire").set([9, -1, 0], "netherrack").set([9, 0, 0], "fire").run(29).expect([5, 0, 0], "fire");
    lab.run(3000).expect([5, 0, 0], "air").expect([9, 0, 0], "fire[age=15]");
}

#[test]
fn rain_puts_out_fire_that_has_no_roof() {
    let mut lab = Lab::new();
    lab.sim.weather = Weather::new(WeatherKind::Rain);
    lab.fill([4, 3, -1], [6, 3, 1], "glass").set([9, -1, 0], "netherrack");
    lab.set([0, 0, 0], "fire").set([5, 0, 0], "fire").set([9, 0, 0], "fire").run(40);
    lab.expect([0, 0, 0], "air").expect([5, 0, 0], "fire").expect([9, 0, 0], "fire");
    assert_eq!(lab.why([0, 0, 0])[0], "put out by rain");
}

#[test]
fn the_game_rule_stills_fire() {
    let mut lab = Lab::new();
    lab.rule("doFireTick", "false").set([1, 0, 0], "white_wool").set([0, 0, 0], "fire").run(1000);
    lab.expect([0, 0, 0], "fire[age=0]").expect([1, 0, 0], "white_wool");
}

#[test]
fn tnt_blows_after_eighty_ticks_and_spares_what_resists() {
    let mut lab = Lab::new();
    lab.set([2, 0, 0], "dirt").set([-2, 0, 0], "obsidian").set([-3, 0, 0], "dirt").set([11, 0, 0], "dirt");
    lab.set([0, 0, 0], "tnt").set([0, 0, 1], "redstone_block").expect([0, 0, 0], "air");
    lab.run(79).expect([2, 0, 0], "dirt").run(1).expect([2, 0, 0], "air");
    lab.expect([-2, 0, 0], "obsidian").expect([-3, 0, 0], "dirt").expect([11, 0, 0], "dirt");
    assert_eq!(lab.why([2, 0, 0])[1..], ["the fuse ran out", "lit by redstone power", "set by a command"]);
    assert!(lab.items().contains(&"dirt".to_owned()));
}

#[test]
fn a_blast_lights_other_tnt_and_does_no_harm_under_water() {
    let mut lab = Lab::new();
    lab.set([0, 0, 0], "tnt").set([3, 0, 0], "tnt").sim.apply(Action::Use(BlockPos::ZERO)).unwrap();
    assert_eq!(lab.run(80).why([3, 0, 0])[0], "lit by the blast at 0 0 0");

    let mut lab = Lab::new();
    lab.fill([-2, 0, -2], [2, 2, 2], "glass").fill([-1, 0, -1], [1, 2, 1], "water").set([0, 0, 0], "tnt");
    lab.sim.apply(Action::Use(BlockPos::ZERO)).unwrap();
    assert_eq!(lab.run(90).count([-2, 0, -2], [2, 2, 2], "glass"), 48);
}

#[test]
fn blasts_past_the_limit_wait_for_the_next_tick() {
    let mut lab = Lab::new();
    lab.fill([-9, -1, -9], [9, -1, 9], "obsidian");
    for _ in 0..70 {
        prime_tnt(&mut lab.sim, BlockPos::ZERO);
    }
    let lit = |lab: &Lab| lab.sim.entities().len();
    assert_eq!([lit(lab.run(80)), lit(lab.run(1))], [6, 0]);
}

#[test]
fn fire_lights_tnt() {
    let mut lab = Lab::new();
    lab.set([0, -1, 0], "netherrack").set([1, 0, 0], "tnt").set([0, 0, 0], "fire").run(1000);
    assert!(lab.count([-3, -1, -3], [3, -1, 3], "air") > 3);
}
