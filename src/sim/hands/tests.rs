use glam::DVec3;

use super::*;
use crate::block::{Behaviour, Registry, Support, Tag};
use crate::geom::{Direction, Pose};
use crate::sim::nature::tests::{At, Lab};

/// Clicks a face of the block at `aimed`, this far up it, while looking south and a little down.
fn click(lab: &mut Lab, aimed: At, face: Direction, height: f64, block: &str) -> Result<(), Refusal> {
    let point = BlockPos::from(aimed).as_dvec3() + DVec3::Y * height;
    let look = Pose { pitch: 20.0, ..Pose::default() };
    let placement =
        Placement::of_click(&lab.sim, &Click { point, look, ..Click::on(aimed.into(), face) }, lab.id(block));
    lab.act(Act::Place(placement))
}

#[test]
fn blocks_turn_by_the_look_and_the_face() {
    use Direction::{Down, East, North, Up};
    for (face, height, block, expected) in [
        (East, 0.2, "oak_log", "oak_log[axis=x]"),
        (Up, 1.0, "oak_stairs", "oak_stairs[facing=south,half=bottom]"),
        (North, 0.8, "oak_stairs", "oak_stairs[facing=south,half=top]"),
        (Down, 0.0, "oak_slab", "oak_slab[type=top]"),
        (Up, 1.0, "furnace", "furnace[facing=north]"),
        (Up, 1.0, "chest", "chest[facing=north,type=single]"),
        (Up, 1.0, "sticky_piston", "sticky_piston[facing=north]"),
        (Up, 1.0, "observer", "observer[facing=south]"),
        (Up, 1.0, "repeater", "repeater[facing=north]"),
        (East, 0.5, "hopper", "hopper[facing=west]"),
        (Down, 0.0, "hopper", "hopper[facing=down]"),
        (East, 0.5, "torch", "wall_torch[facing=east]"),
        (Up, 1.0, "torch", "torch"),
        (East, 0.5, "ladder", "ladder[facing=east]"),
        (East, 0.5, "lever", "lever[face=wall,facing=east]"),
        (Down, 0.0, "stone_button", "stone_button[face=ceiling,facing=south]"),
        (East, 0.8, "oak_trapdoor", "oak_trapdoor[facing=east,half=top]"),
        (Up, 1.0, "oak_sign", "oak_sign[rotation=8]"),
        (North, 0.5, "oak_sign", "oak_wall_sign[facing=north]"),
        (Down, 0.0, "lantern", "lantern[hanging=true]"),
        (East, 0.5, "end_rod", "end_rod[facing=east]"),
        (East, 0.5, "vine", "vine[west=true,south=false]"),
        (Up, 1.0, "oak_leaves", "oak_leaves[persistent=true]"),
        (Up, 1.0, "redstone_wire", "redstone_wire[north=side,east=side,south=side,west=side]"),
        (Up, 1.0, "rail", "rail[shape=north_south]"),
        (East, 0.5, "oak_fence", "oak_fence[west=true,east=false]"),
    ] {
        let mut lab = Lab::on_floor(Registry::builtin(), 0);
        click(lab.set([0, 5, 0], "stone"), [0, 5, 0], face, height, block).unwrap();
        lab.expect((BlockPos::new(0, 5, 0) + face).into(), expected);
    }
}

#[test]
fn every_block_is_placed_unless_it_lacks_support() {
    let mut bench = Lab::on_floor(Registry::builtin(), 2);
    bench.set([1, 0, 0], "stone").sim.flush_light();
    for block in Registry::builtin().blocks().filter(|block| block.behaviour != Behaviour::PistonHead) {
        let mut lab = bench.clone();
        match lab.act(Act::Place(Placement::new(BlockPos::ZERO, block.default_state, Pose::default()))) {
            Ok(()) => assert!(lab.items().is_empty(), "{} broke on being placed", block.name),
            Err(refusal) => {
                let has_needs = lab.sim.hook(block.default_state, |hooks| hooks.lacks).is_some()
                    || lab.sim.hook(block.default_state, |hooks| hooks.placing).is_some();
                assert!(
                    block.support != Support::None || block.has(Tag::Submerged) || has_needs,
                    "{}: {refusal}",
                    block.name
                );
            }
        }
    }
}

#[test]
fn typed_properties_are_kept() {
    let mut lab = Lab::new();
    let placement = Placement::new(BlockPos::ZERO, lab.id("oak_stairs[facing=north]"), Pose::default());
    lab.act(Act::Place(Placement { fixed: vec!["facing".to_owned()], ..placement })).unwrap();
    lab.expect([0, 0, 0], "oak_stairs[facing=north]");
}

#[test]
fn slabs_and_snow_stack_and_water_soaks() {
    let mut lab = Lab::new();
    click(lab.set([0, 0, 0], "oak_slab"), [0, 0, 0], Direction::Up, 0.5, "oak_slab").unwrap();
    click(lab.set([2, 0, 0], "snow"), [2, 0, 0], Direction::Up, 0.1, "snow").unwrap();
    lab.set([4, 0, 0], "water").place([4, 0, 0], "oak_fence").unwrap();
    lab.expect([0, 0, 0], "oak_slab[type=double]").expect([2, 0, 0], "snow[layers=2]");
    lab.expect([4, 0, 0], "oak_fence[waterlogged=true]").mine([4, 0, 0], "hand", Mode::Survival).unwrap();
    lab.expect([4, 0, 0], "water[level=0]");
}

#[test]
fn two_cell_blocks_come_and_go_whole_and_drop_once() {
    for (block, other) in [("oak_door", [0, 1, 0]), ("red_bed", [0, 0, 1]), ("sunflower", [0, 1, 0])] {
        for (mined, mode) in itertools::iproduct!([[0, 0, 0], other], [Mode::Survival, Mode::Instant]) {
            let mut lab = Lab::new();
            assert!(lab.set([0, -1, 0], "dirt").set(other, "glass").place([0, 0, 0], block).is_err());
            lab.set(other, "air").place([0, 0, 0], block).unwrap();
            lab.expect([0, 0, 0], block).expect(other, block).mine(mined, "hand", mode).unwrap();
            lab.expect([0, 0, 0], "air").expect(other, "air");
            assert_eq!(lab.items().len(), usize::from(mode == Mode::Survival), "{block}, mined at {mined:?} in {mode}");
        }
    }
}

#[test]
fn a_second_door_pairs_with_the_first() {
    let mut lab = Lab::new();
    lab.place([1, 0, 0], "oak_door").and_then(|()| lab.place([0, 0, 0], "oak_door")).unwrap();
    lab.expect([1, 1, 0], "oak_door[hinge=left]").expect([0, 1, 0], "oak_door[hinge=right,half=upper]");
}

#[test]
fn a_lone_door_hinges_by_a_wall_or_else_by_the_click() {
    for (wall, x, hinge) in [("air", 0.25, "left"), ("air", -0.25, "right"), ("stone", 0.25, "right")] {
        let mut lab = Lab::new();
        let door = Placement::new(BlockPos::ZERO, lab.id("oak_door"), Pose::default());
        lab.set([-1, 1, 0], wall).act(Act::Place(Placement { off_centre: DVec3::X * x, ..door })).unwrap();
        lab.expect([0, 0, 0], &format!("oak_door[hinge={hinge}]"));
    }
}

#[test]
fn two_chests_pair_and_part() {
    let mut lab = Lab::new();
    for x in 0..3 {
        lab.place([x, 0, 0], "chest").unwrap();
    }
    lab.expect([0, 0, 0], "chest[type=left]")
        .expect([1, 0, 0], "chest[type=right]")
        .expect([2, 0, 0], "chest[type=single]");
    lab.set([1, 0, 0], "air").expect([0, 0, 0], "chest[type=single]");
}

#[test]
fn refusals_name_the_deciding_fact() {
    let mut lab = Lab::new();
    lab.set([0, 0, 0], "glass").act(Act::Players(vec![("ann".into(), DVec3::new(5.5, 0.0, 0.5))])).unwrap();
    for (pos, block, words) in [
        ([0, 0, 0], "dirt", "the glass at 0 0 0 is in the way: glass is not replaceable"),
        ([0, 1, 0], "torch", "the glass at 0 0 0 is no foundation: glass is never buildable"),
        ([3, 0, 0], "poppy", "needs dirt or soil, not the stone at 3 -1 0"),
        ([5, 1, 0], "dirt", "somebody stands at 5 1 0"),
    ] {
        assert_eq!(lab.place(pos, block).unwrap_err().to_string(), format!("{words} (rule set: materials)"));
        assert_eq!(lab.why_not(pos), words);
    }
}

#[test]
fn what_loses_its_support_drops() {
    let mut lab = Lab::new();
    lab.set([0, 0, 0], "stone").set([0, 1, 0], "redstone_wire").set([1, 0, 0], "wall_torch[facing=east]");
    lab.set([-1, 0, 0], "torch").set([0, 0, 0], "air").expect([-1, 0, 0], "torch");
    assert_eq!(lab.items(), ["redstone", "torch"]);
    assert_eq!(lab.why([1, 0, 0]), ["needs a firm face, which the air at 0 0 0 lacks", "set by a command"]);
}

#[test]
fn fences_panes_walls_and_stairs_fit_their_neighbours() {
    let mut lab = Lab::new();
    lab.set([0, 0, 0], "oak_fence").set([1, 0, 0], "birch_fence").set([-1, 0, 0], "nether_brick_fence");
    lab.set([0, 0, 1], "pumpkin").set([0, 0, -1], "oak_fence_gate[facing=east]");
    lab.expect([0, 0, 0], "oak_fence[east=true,west=false,south=false,north=true]");
    lab.fill([0, 0, 4], [2, 0, 4], "cobblestone_wall")
        .expect([1, 0, 4], "cobblestone_wall[east=low,west=low,up=false]");
    lab.set([1, 1, 4], "torch").expect([1, 0, 4], "cobblestone_wall[east=low,up=true]");
    lab.set([1, 1, 4], "stone").expect([1, 0, 4], "cobblestone_wall[east=tall,up=false]");
    lab.set([3, 0, 4], "glass_pane").expect([3, 0, 4], "glass_pane[west=true,east=false]");
    lab.set([0, 0, 8], "oak_stairs[facing=north]").set([0, 0, 7], "oak_stairs[facing=west]");
    lab.expect([0, 0, 8], "oak_stairs[shape=outer_left]")
        .set([0, 0, 7], "air")
        .set([0, 0, 9], "oak_stairs[facing=east]");
    lab.expect([0, 0, 8], "oak_stairs[shape=inner_right]");
}

#[test]
fn tools_decide_time_and_drops() {
    for (block, tool, ticks, drops) in [
        ("dirt", "hand", 15, "dirt"),
        ("grass_block", "hand", 18, "dirt"),
        ("stone", "hand", 150, ""),
        ("stone", "wooden_pickaxe", 23, "cobblestone"),
        ("stone", "diamond_shovel", 150, ""),
        ("diamond_ore", "stone_pickaxe", 75, ""),
        ("diamond_ore", "iron_pickaxe", 15, "diamond"),
        ("obsidian", "diamond_pickaxe", 188, "obsidian"),
        ("cobweb", "iron_sword", 8, "string"),
        ("glass", "hand", 9, ""),
        ("torch", "hand", 0, "torch"),
    ] {
        let mut lab = Lab::new();
        let state = lab.set([0, 0, 0], block).sim.state(BlockPos::ZERO);
        assert_eq!(
            ticks_to_break(state, tool.parse().unwrap(), crate::block::RuleSet::Materials, false, false),
            Some(ticks),
            "{block} by {tool}"
        );
        lab.mine([0, 0, 0], tool, Mode::Survival).unwrap();
        assert_eq!(lab.expect([0, 0, 0], "air").items().concat(), drops, "{block} by {tool}");
    }
}

#[test]
fn bedrock_breaks_only_in_instant_mode_and_ice_leaves_water() {
    let mut lab = Lab::new();
    assert!(lab.set([0, 0, 0], "bedrock").mine([0, 0, 0], "diamond_pickaxe", Mode::Survival).is_err());
    lab.mine([0, 0, 0], "hand", Mode::Instant).unwrap();
    lab.expect([0, 0, 0], "air").set([0, 0, 0], "ice").mine([0, 0, 0], "hand", Mode::Survival).unwrap();
    lab.expect([0, 0, 0], "water");
}

#[test]
fn a_survivor_places_only_what_they_picked_up() {
    for (block, item) in [("dirt", "minecraft:dirt"), ("redstone_wire", "minecraft:redstone")] {
        let mut lab = Lab::new();
        let placement = Placement::new(BlockPos::new(5, 0, 0), lab.id(block), Pose::default());
        let paid = Act::Place(Placement { payer: Some("ann".into()), ..placement });
        assert!(lab.act(paid.clone()).unwrap_err().to_string().starts_with("you carry no "));
        lab.act(Act::Players(vec![("ann".into(), DVec3::new(1.3, 0.0, 0.5))])).unwrap();
        lab.set([0, 0, 0], block).mine([0, 0, 0], "hand", Mode::Survival).unwrap();
        assert_eq!(lab.run(15).sim.players().carried("ann"), [crate::item::Stack::of(item, 1)]);
        lab.act(paid).unwrap();
        assert_eq!(lab.expect([5, 0, 0], block).sim.players().carried("ann").len(), 0);
    }
}

#[test]
fn tools_read_back_as_they_print_and_a_slip_gets_a_hint() {
    assert!(Held::all().all(|held| held.to_string().parse() == Ok(held)));
    assert_eq!("minecraft:GOLD_axe".parse::<Held>().unwrap().to_string(), "golden_axe");
    assert_eq!("iron_shovle".parse::<Held>().unwrap_err(), "there is no tool `iron_shovle`; try iron_shovel");
}
