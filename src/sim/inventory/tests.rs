//! Hoppers, droppers and dispensers at work.

use glam::DVec3;

use super::{Store, items};
use crate::sim::bodies;
use crate::sim::rig::{At, Rig};

const ORIGIN: At = [0, 0, 0];

fn holding(block: &str, item: &str, count: u32) -> String {
    format!("{block}{{Items:[{{Slot:0b,id:\"minecraft:{item}\",count:{count}}}]}}")
}

fn count(rig: &Rig, at: At) -> u32 {
    Store::at(&rig.sim, at.into()).unwrap().slots.iter().flatten().map(|stack| stack.count).sum()
}

#[test]
fn items_stack_by_their_kind() {
    let sizes = ["stone", "oak_sign", "bucket", "lava_bucket", "red_bed", "music_disc_cat", "red_banner"]
        .map(items::stack_size);
    assert_eq!(sizes, [64, 16, 16, 1, 1, 1, 16]);
}

#[test]
fn a_hopper_moves_an_item_every_eight_ticks_and_then_sleeps() {
    let mut rig = Rig::new();
    rig.row(ORIGIN, &[&holding("hopper[facing=east]", "stone", 3), "barrel"]);
    let counts: Vec<_> = (0..18).map(|_| count(rig.step(1), [1, 0, 0])).collect();
    assert_eq!(counts, [[1; 8].as_slice(), &[2; 8], &[3; 2]].concat());
    assert!(rig.step(8).sim.tickers.awake.is_empty());
    rig.set([0, 1, 0], &holding("chest", "dirt", 1)).step(9);
    assert_eq!(count(&rig, [1, 0, 0]), 4);
}

#[test]
fn an_item_runs_down_a_line_of_hoppers_at_one_pace_either_way() {
    for (facing, step) in [("east", 1), ("west", -1)] {
        let (mut rig, hopper) = (Rig::new(), format!("hopper[facing={facing}]"));
        rig.set(ORIGIN, &holding(&hopper, "stone", 1)).set([step, 0, 0], &hopper).set([2 * step, 0, 0], &hopper);
        rig.set([3 * step, 0, 0], "barrel");
        assert_eq!((1..30).find(|_| count(rig.step(1), [3 * step, 0, 0]) == 1), Some(15));
    }
}

#[test]
fn a_powered_hopper_waits() {
    let mut rig = Rig::new();
    rig.row([-1, 0, 0], &["redstone_block", &holding("hopper[facing=east]", "stone", 1), "barrel"]).step(20);
    assert_eq!(count(&rig, [1, 0, 0]), 0);
    assert_eq!(count(rig.set([-1, 0, 0], "air").step(1), [1, 0, 0]), 1);
}

#[test]
fn a_double_chest_is_one_inventory_that_a_comparator_follows() {
    let mut rig = Rig::new();
    rig.strict(ORIGIN, "chest[facing=north,type=left]").strict([1, 0, 0], "chest[facing=north,type=right]");
    rig.set([-1, 0, 0], "comparator[facing=east]").set([0, 1, 0], &holding("hopper", "stone", 1));
    assert_eq!(rig.trace([-1, 0, 0], "comparator[powered=true]", 4), "..##");
    assert_eq!(Store::at(&rig.sim, [1, 0, 0].into()).unwrap().slots.len(), 54);
    assert_eq!(
        rig.why([-1, 0, 0]),
        ["3: reads 1 from the chest at 0 0 0", "1: received an item from the hopper at 0 1 0"]
    );
}

#[test]
fn a_full_hopper_takes_only_what_it_already_holds() {
    let slots = (0..5).map(|slot| format!("{{Slot:{slot}b,id:\"dirt\",count:1}}")).collect::<Vec<_>>().join(",");
    let mut rig = Rig::new();
    rig.set(ORIGIN, &format!("hopper{{Items:[{slots}]}}"));
    rig.set([0, 1, 0], "barrel{Items:[{Slot:0b,id:\"stone\",count:2},{Slot:1b,id:\"dirt\",count:2}]}").step(40);
    assert_eq!((count(&rig, ORIGIN), count(&rig, [0, 1, 0])), (7, 2));
}

#[test]
fn a_sleeping_hopper_picks_up_what_falls_in() {
    let mut rig = Rig::new();
    rig.set(ORIGIN, "hopper").step(5);
    bodies::drop_item(&mut rig.sim, DVec3::new(0.5, 4.0, 0.5), DVec3::ZERO, "minecraft:stone", 7);
    assert_eq!(count(rig.step(30), ORIGIN), 7);
}

#[test]
fn a_dropper_fires_once_for_each_rise_four_ticks_later() {
    let mut rig = Rig::new();
    rig.row(ORIGIN, &[&holding("dropper[facing=east]", "stone", 5), "barrel"]).set([-1, 0, 0], "redstone_block");
    assert_eq!([3, 1, 20].map(|steps| count(rig.step(steps), [1, 0, 0])), [0, 1, 1]);
    rig.set([-1, 0, 0], "air").set([-1, 0, 0], "redstone_block").step(4);
    assert_eq!((count(&rig, ORIGIN), count(&rig, [1, 0, 0])), (3, 2));
}

#[test]
fn a_dispenser_pours_a_bucket_and_takes_it_back() {
    for kind in ["water", "powder_snow"] {
        let (mut rig, full) = (Rig::new(), format!("{kind}_bucket"));
        rig.set(ORIGIN, &holding("dispenser[facing=east]", &full, 1));
        for (block, item) in [(kind, "bucket"), ("air", &full)] {
            rig.set([-1, 0, 0], "air").set([-1, 0, 0], "redstone_block").step(4).expect([1, 0, 0], block);
            assert_eq!(
                Store::at(&rig.sim, ORIGIN.into()).unwrap().slots[0].as_ref().unwrap().name,
                format!("minecraft:{item}")
            );
        }
    }
}

#[test]
fn a_composter_between_hoppers_makes_bone_meal() {
    let mut rig = Rig::new();
    rig.set(ORIGIN, "hopper").set([0, 1, 0], "composter").set([0, 2, 0], &holding("hopper", "pumpkin_pie", 7));
    assert_eq!([68, 1].map(|steps| count(rig.step(steps), ORIGIN)), [0, 1]);
    rig.expect([0, 1, 0], "composter[level=0]");
}

#[test]
fn hoppers_take_turns_in_the_order_they_were_placed() {
    for (first, second) in [(ORIGIN, [1, 0, 0]), ([1, 0, 0], ORIGIN)] {
        let mut rig = Rig::new();
        rig.strict([0, 1, 0], &holding("chest[facing=north,type=left]", "stone", 1));
        rig.strict([1, 1, 0], "chest[facing=north,type=right]").set(first, "hopper").set(second, "hopper").step(1);
        assert_eq!((count(&rig, first), count(&rig, second)), (1, 0));
    }
}

#[test]
fn a_dispenser_sets_a_shulker_box_down_with_what_it_holds() {
    let inside = "components:{\"minecraft:container\":[{slot:3,item:{id:\"minecraft:diamond\",count:2}}]}";
    let mut rig = Rig::new();
    rig.set(ORIGIN, &format!("dispenser[facing=east]{{Items:[{{Slot:0b,id:\"red_shulker_box\",count:1,{inside}}}]}}"));
    rig.set([-1, 0, 0], "redstone_block").step(4).expect([1, 0, 0], "red_shulker_box[facing=up]");
    assert_eq!((count(&rig, ORIGIN), count(&rig, [1, 0, 0])), (0, 2));
    assert_eq!(count(rig.set([1, 1, 0], &holding("hopper", "shulker_box", 1)).step(9), [1, 1, 0]), 1);
}
