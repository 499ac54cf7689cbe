use super::*;
use crate::block::Registry;
use crate::sim::hands::Act;
use crate::sim::nature::tests::Lab;

fn drop_at(lab: &mut Lab, pos: [i32; 3]) {
    drop_item(&mut lab.sim, floor_of(pos.into()), DVec3::ZERO, "minecraft:dirt", 1);
}

fn feet(lab: &Lab) -> Vec<DVec3> {
    lab.sim.bodies.all.iter().map(|body| body.motion.feet).collect()
}

#[test]
fn items_land_merge_and_vanish_after_five_minutes() {
    let mut lab = Lab::new();
    drop_at(&mut lab, [0, 3, 0]);
    drop_at(&mut lab, [0, 5, 0]);
    assert_eq!(feet(lab.run(40)), [floor_of(BlockPos::ZERO)]);
    assert_eq!(lab.run(5950).items(), ["dirt", "dirt"]);
    assert!(lab.run(20).items().is_empty());
}

#[test]
fn items_ride_currents_float_and_burn() {
    let mut lab = Lab::new();
    lab.set([0, 0, 0], "water").run(40).lay([-10, 0, -10], [-10, 5, -10], "water").lay(
        [10, 0, 10],
        [10, 0, 10],
        "lava",
    );
    for pos in [[1, 0, 0], [-10, 0, -10], [10, 2, 10]] {
        drop_at(&mut lab, pos);
    }
    let [carried, afloat] = feet(lab.run(200))[..] else { panic!("lava burns one of the three") };
    assert!(carried.x > 6.0 && afloat.y > 5.3, "{carried} {afloat}");
}

#[test]
fn a_resting_item_falls_when_its_floor_goes() {
    let mut lab = Lab::new();
    drop_at(lab.set([0, 3, 0], "stone"), [0, 4, 0]);
    assert_eq!(feet(lab.run(20).set([0, 3, 0], "air").run(30)), [floor_of(BlockPos::ZERO)]);
}

#[test]
fn a_flood_of_items_is_capped() {
    let mut lab = Lab::new();
    for _ in 0..3000 {
        drop_at(&mut lab, [0, 20, 0]);
    }
    assert_eq!(feet(lab.run(1)).len(), 2048);
}

#[test]
fn creatures_wander_and_keep_off_the_edge() {
    let mut lab = Lab::on_floor(Registry::builtin(), 3);
    lab.act(Act::Summon { species: Species::Pig, feet: floor_of(BlockPos::ZERO) }).unwrap();
    let walked: f64 = (0..60).map(|_| feet(&lab)[0].distance(feet(lab.run(50))[0])).sum();
    assert!(walked > 10.0 && feet(&lab)[0].y == 0.0, "{walked}");
}

#[test]
fn monsters_fade_in_the_sun_and_far_creatures_are_forgotten() {
    let mut lab = Lab::new();
    for species in [Species::Zombie, Species::Cow] {
        lab.act(Act::Summon { species, feet: DVec3::ZERO }).unwrap();
    }
    assert_eq!((lab.run(1000).sim.bodies.creatures(true), lab.sim.bodies.creatures(false)), (0, 1));
    lab.act(Act::Players(vec![("ann".into(), DVec3::X * 200.0)])).unwrap();
    assert_eq!(lab.run(50).sim.bodies.creatures(false), 0);
}

#[test]
fn players_and_items_press_plates() {
    let mut lab = Lab::new();
    lab.set([0, 0, 0], "stone_pressure_plate").set([5, 0, 0], "oak_pressure_plate");
    drop_at(&mut lab, [5, 1, 0]);
    lab.act(Act::Players(vec![("ann".into(), floor_of(BlockPos::ZERO))])).unwrap();
    lab.run(15)
        .expect([0, 0, 0], "stone_pressure_plate[powered=true]")
        .expect([5, 0, 0], "oak_pressure_plate[powered=true]");
}

#[test]
fn bodies_saved_in_flight_go_on_exactly() {
    let mut lab = Lab::new();
    lab.set([0, 9, 0], "sand").set([3, 4, 0], "tnt").set([3, 5, 0], "redstone_block");
    lab.act(Act::Summon { species: Species::Sheep, feet: DVec3::new(-7.1, 2.3, 0.7) }).unwrap();
    lab.act(Act::Give { player: "ann".into(), item: "minecraft:dirt".into(), count: 3 }).unwrap();
    drop_item(&mut lab.sim, DVec3::new(0.1, 7.0, 0.3), DVec3::new(0.013, 0.2, -0.07), "minecraft:coal", 2);
    let saved = |lab: &Lab| lab.sim.bodies.save(&lab.sim.registry);
    let json = serde_json::to_string(&saved(lab.run(7))).unwrap();
    let mut resumed = lab.clone();
    resumed.sim.bodies = Bodies::load(serde_json::from_str(&json).unwrap(), &lab.sim.registry);
    assert_eq!(resumed.sim.bodies.sights(&lab.sim.registry).len(), 4);
    assert_eq!(saved(resumed.run(100)), saved(lab.run(100)));
}

#[test]
fn a_piston_lifts_a_body_onto_its_block_and_slime_flings_it() {
    for (block, is_flung) in [("stone", false), ("slime_block", true)] {
        let mut lab = Lab::new();
        lab.set([0, 0, 0], "piston[facing=up]").set([0, 1, 0], block);
        add_lit(&mut lab.sim, BlockPos::new(0, 2, 0), DVec3::ZERO, StateId::AIR, 80);
        let height = feet(lab.set([1, 0, 0], "redstone_block").run(12))[0].y;
        assert!(if is_flung { height > 8.0 } else { (height - 3.0).abs() < 1e-9 }, "{block}: {height}");
    }
}

#[test]
fn redstone_ore_glows_under_a_body_until_a_random_tick() {
    let mut lab = Lab::new();
    drop_at(lab.set([0, -1, 0], "redstone_ore"), [0, 1, 0]);
    lab.run(10).expect([0, -1, 0], "redstone_ore[lit=true]").sim.bodies.all.clear();
    lab.roll([0, -1, 0], 1).expect([0, -1, 0], "redstone_ore[lit=false]");
}
