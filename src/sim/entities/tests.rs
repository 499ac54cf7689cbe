use std::sync::Arc;

use super::*;
use crate::block::Registry;
use crate::entity::Population;
use crate::item::Stack;
use crate::sim::hands::Act;
use crate::sim::nature::tests::Lab;

fn drop_at(lab: &mut Lab, pos: [i32; 3]) {
    lab.sim.drop_item(floor_of(pos.into()), DVec3::ZERO, Stack::of("dirt", 1));
}

fn feet(lab: &Lab) -> Vec<DVec3> {
    lab.sim.entities().iter().map(|entity| entity.pos).collect()
}

fn summon(lab: &mut Lab, kind: &str, feet: DVec3, wanders: bool) {
    lab.act(Act::Summon { entity: Arc::new(Entity::of(kind, feet)), wanders }).unwrap();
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
    // An item rises by a fortieth of a block in a tick.
    let [carried, afloat] = feet(lab.run(300))[..] else { panic!("lava burns one of the three") };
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
    for _ in 0..4200 {
        drop_at(&mut lab, [0, 20, 0]);
    }
    assert_eq!(feet(&lab).len(), 4096);
}

#[test]
fn creatures_wander_and_keep_off_the_edge() {
    let mut lab = Lab::on_floor(Registry::builtin(), 3);
    summon(&mut lab, "pig", floor_of(BlockPos::ZERO), true);
    let walked: f64 = (0..60).map(|_| feet(&lab)[0].distance(feet(lab.run(50))[0])).sum();
    assert!(walked > 10.0 && feet(&lab)[0].y == 0.0, "{walked}");
}

#[test]
fn monsters_fade_in_the_sun_and_far_creatures_are_forgotten() {
    let mut lab = Lab::new();
    for kind in ["zombie", "cow"] {
        summon(&mut lab, kind, DVec3::ZERO, true);
    }
    assert_eq!(
        (lab.run(1000).sim.count_wanderers(Population::Monster), lab.sim.count_wanderers(Population::Animal)),
        (0, 1)
    );
    lab.act(Act::Players(vec![("ann".into(), DVec3::X * 200.0)])).unwrap();
    assert_eq!(lab.run(50).sim.count_wanderers(Population::Animal), 0);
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
fn sleeping_changes_nothing() {
    let mut lab = Lab::new();
    lab.set([0, 3, 0], "stone").set([4, 0, 0], "piston[facing=up]").set([4, 1, 0], "slime_block");
    drop_at(&mut lab, [0, 4, 0]);
    drop_at(&mut lab, [4, 2, 0]);
    summon(&mut lab, "cow", DVec3::new(0.9, 4.0, 0.5), false);
    summon(&mut lab, "minecart", DVec3::new(4.5, 2.0, 0.9), false);
    let mut sleepless = lab.clone();
    for tick in 0..120 {
        for lab in [&mut lab, &mut sleepless] {
            match tick {
                41 => lab.set([0, 3, 0], "air"),
                62 => lab.set([5, 0, 0], "redstone_block"),
                _ => &mut *lab,
            };
        }
        // As in the game, the item on the slime never stops bouncing, and it keeps the cart beside it awake.
        let is_on_slime = |key| lab.sim.entity(key).is_some_and(|entity| entity.pos.x > 4.0);
        assert!(tick != 40 || lab.sim.entities.awake().all(is_on_slime), "those on the stone have come to rest");
        sleepless.sim.wake_entities(crate::geom::Aabb::UNIT.grown(20.0));
        let (slept, stayed_up) = (feet(lab.run(1)), feet(sleepless.run(1)));
        assert!(slept.iter().zip(&stayed_up).all(|(a, b)| a.abs_diff_eq(*b, 1e-9)), "{tick}: {slept:?} {stayed_up:?}");
    }
}

#[test]
fn a_piston_shoves_a_player_and_slime_flings_one() {
    for (block, speed) in [("stone", 0.0), ("slime_block", 1.0)] {
        let (mut lab, mut player) = (Lab::new(), Player::new(DVec3::new(2.5, 0.0, 0.5)));
        lab.set([0, 1, 0], "piston[facing=east]").set([1, 1, 0], block);
        lab.act(Act::Players(vec![("ann".into(), player.feet)])).unwrap();
        lab.set([0, 2, 0], "redstone_block").run(4);
        player.take_shoves(Shoves::default(), lab.sim.players().shoves("ann").unwrap());
        assert!((player.feet.x - 3.31).abs() < 1e-6 && player.velocity == DVec3::X * speed, "{block}: {player:?}");
    }
}

#[test]
fn redstone_ore_glows_under_an_entity_until_a_random_tick() {
    let mut lab = Lab::new();
    drop_at(lab.set([0, -1, 0], "redstone_ore"), [0, 1, 0]);
    lab.run(10).expect([0, -1, 0], "redstone_ore[lit=true]");
    lab.act(Act::Kill(lab.sim.entities().iter().map(|entity| entity.id).collect())).unwrap();
    lab.roll([0, -1, 0], 1).expect([0, -1, 0], "redstone_ore[lit=false]");
}
