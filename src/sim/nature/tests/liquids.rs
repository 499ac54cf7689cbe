use super::Lab;

#[test]
fn water_runs_seven_blocks_at_five_ticks_each_and_drains() {
    let mut lab = Lab::new();
    lab.set([0, 0, 0], "water").run(34).expect([6, 0, 0], "water[level=6]").expect([7, 0, 0], "air");
    lab.run(1)
        .expect([7, 0, 0], "water[level=7]")
        .run(20)
        .expect([8, 0, 0], "air")
        .expect([3, 0, -4], "water[level=7]");
    assert_eq!(
        lab.why([2, 0, 0]),
        [
            "flowed from the water at 1 0 0, at level 2",
            "flowed from the water at 0 0 0, at level 1",
            "set by a command"
        ]
    );
    assert_eq!(lab.set([0, 0, 0], "air").run(60).count([-9, 0, -9], [9, 0, 9], "water"), 0);
    assert!(lab.sim.scheduled(|_| true).is_empty());
}

#[test]
fn lava_is_slow_and_short_but_not_in_the_nether() {
    let mut lab = Lab::new();
    lab.set([0, 0, 0], "lava").run(29).expect([1, 0, 0], "air").run(1).expect([1, 0, 0], "lava[level=2]");
    lab.run(200).expect([3, 0, 0], "lava[level=6]").expect([4, 0, 0], "air");
    let mut nether = Lab::new();
    nether.sim.ultrawarm = true;
    nether.set([0, 0, 0], "lava").run(70).expect([7, 0, 0], "lava[level=7]");
}

#[test]
fn a_drop_within_sight_draws_the_whole_flow() {
    for (liquid, distance, is_seen) in [("water", 5, true), ("water", 6, false), ("lava", 3, true), ("lava", 4, false)]
    {
        let mut lab = Lab::new();
        lab.set([distance, -1, 0], "air").set([0, 0, 0], liquid).run(90).expect([1, 0, 0], liquid);
        assert_eq!(lab.holds([-1, 0, 0], "air"), is_seen, "{liquid}, {distance} from a drop");
    }
}

#[test]
fn falling_water_lands_at_level_one() {
    let mut lab = Lab::new();
    lab.set([0, 3, 0], "water").run(20).expect([0, 0, 0], "water[level=8]").expect([1, 0, 0], "water[level=1]");
}

#[test]
fn two_sources_of_water_make_a_third_and_lava_does_not() {
    Lab::new().set([0, 0, 0], "water").set([2, 0, 0], "water").run(10).expect([1, 0, 0], "water[level=0]");
    Lab::new().set([0, 0, 0], "lava").set([2, 0, 0], "lava").run(90).expect([1, 0, 0], "lava[level=2]");
}

#[test]
fn lava_and_water_make_obsidian_cobblestone_and_stone() {
    Lab::new().set([0, 0, 0], "lava").set([0, 1, 0], "water").expect([0, 0, 0], "obsidian");
    Lab::new().set([0, 0, 0], "lava").run(60).set([3, 0, 0], "water").expect([2, 0, 0], "cobblestone");
    Lab::new().set([0, 0, 0], "water").set([0, 2, 0], "lava").run(60).expect([0, 0, 0], "stone");
}

#[test]
fn water_drops_what_it_washes_away_and_lava_does_not() {
    for (liquid, items) in [("water", 1), ("lava", 0)] {
        let mut lab = Lab::new();
        lab.set([1, 0, 0], "torch").set([0, 0, 0], liquid).run(30).expect([1, 0, 0], liquid);
        assert_eq!(lab.items().len(), items);
        assert!(lab.why([1, 0, 0])[0].ends_with("decoration lets water through"));
    }
}

#[test]
fn blocks_override_their_materials() {
    let mut lab = Lab::new();
    lab.lay([1, 0, 0], [1, 0, 0], "ladder[facing=north]").set([1, 0, 1], "stone");
    lab.set([-1, 0, 0], "cobweb").set([0, 0, 0], "water").run(30);
    lab.expect([1, 0, 0], "ladder[waterlogged=false]").expect([-1, 0, 0], "water");
    assert_eq!(lab.why_not([1, 0, 0]), "the ladder at 1 0 0 holds liquid back, whatever its material");
}

#[test]
fn only_a_new_source_waterlogs_and_a_waterlogged_block_leaks_by_its_open_sides() {
    let mut lab = Lab::new();
    lab.set([1, 0, 0], "oak_fence").set([0, 0, 0], "water").run(20).expect([1, 0, 0], "oak_fence[waterlogged=false]");
    lab.set([2, 0, 0], "water").run(5).expect([1, 0, 0], "oak_fence[waterlogged=true]");

    let mut lab = Lab::new();
    lab.set([0, 0, 0], "oak_stairs[facing=east,waterlogged=true]").run(5);
    lab.expect([-1, 0, 0], "water[level=1]").expect([1, 0, 0], "air");
}

#[test]
fn sand_falls_through_water_and_breaks_on_a_torch() {
    let mut lab = Lab::new();
    lab.set([0, 5, 0], "sand").run(1).expect([0, 5, 0], "sand").run(1).expect([0, 5, 0], "air");
    lab.set([5, 0, 0], "torch").set([5, 5, 0], "gravel").lay([-5, 0, 0], [-5, 1, 0], "water");
    lab.set([-5, 5, 0], "red_concrete_powder").run(30);
    lab.expect([0, 0, 0], "sand").expect([5, 0, 0], "torch").expect([-5, 1, 0], "red_concrete");
    assert_eq!(lab.items(), ["gravel"]);
    assert_eq!(lab.why([0, 0, 0])[1], "fell: the air at 0 4 0 is of air, which is replaceable");
}

#[test]
fn a_column_of_sand_falls_whole() {
    let mut lab = Lab::new();
    assert_eq!(lab.fill([0, 6, 0], [0, 15, 0], "sand").run(80).count([0, 0, 0], [0, 9, 0], "sand"), 10);
}

#[test]
fn a_source_spreads_north_south_west_and_east_in_that_order() {
    let mut lab = Lab::new();
    let ticks = lab.set([0, 0, 0], "water").run(5).sim.scheduled(|pos| pos.x != 0 || pos.z != 0);
    let cells: Vec<_> = ticks.iter().map(|tick| [tick.pos.x, tick.pos.z]).collect();
    assert_eq!(cells, [[0, -1], [0, 1], [-1, 0], [1, 0]]);
}

#[test]
fn water_seeks_a_pit_of_lava_as_it_does_an_empty_one() {
    let mut lab = Lab::new();
    lab.lay([2, -1, 0], [2, -1, 0], "lava").set([0, 0, 0], "water").run(5).expect([-1, 0, 0], "air");
    lab.run(5).expect([2, -1, 0], "obsidian");
}

#[test]
fn lava_over_soul_soil_and_beside_blue_ice_is_basalt() {
    let mut lab = Lab::new();
    lab.set([2, 0, 0], "blue_ice").set([1, -1, 0], "soul_soil").set([0, 0, 0], "lava").run(30);
    lab.expect([1, 0, 0], "basalt").set([3, 0, 0], "lava").expect([3, 0, 0], "lava");
}

#[test]
fn flowing_water_leaves_what_could_be_waterlogged() {
    for (block, left) in
        [("candle", "candle[waterlogged=false]"), ("structure_void", "structure_void"), ("end_rod", "water")]
    {
        Lab::new().set([1, 0, 0], block).set([0, 0, 0], "water").run(5).expect([1, 0, 0], left);
    }
}

#[test]
fn powder_that_is_put_beside_water_sets_at_once() {
    let mut lab = Lab::new();
    lab.set([0, 0, 0], "water").set([1, 0, 0], "red_concrete_powder").place([-1, 0, 0], "red_concrete_powder").unwrap();
    lab.expect([1, 0, 0], "red_concrete").expect([-1, 0, 0], "red_concrete");
}

#[test]
fn bubbles_form_after_twenty_ticks_and_follow_their_base_after_five() {
    let mut lab = Lab::new();
    lab.fill([-1, 0, -1], [1, 4, 1], "glass").set([0, 0, 0], "soul_sand").fill([0, 1, 0], [0, 4, 0], "water");
    lab.run(19).expect([0, 1, 0], "water").run(1).expect([0, 4, 0], "bubble_column[drag=false]");
    lab.run(10).set([0, 0, 0], "magma_block").run(4).expect([0, 4, 0], "bubble_column[drag=false]");
    lab.run(1).expect([0, 4, 0], "bubble_column[drag=true]").set([0, 2, 0], "stone").run(5);
    lab.expect([0, 1, 0], "bubble_column").expect([0, 4, 0], "water[level=0]");
}

#[test]
fn a_sponge_soaks_up_sixty_four_cells_and_dries_in_the_nether() {
    let mut lab = Lab::new();
    lab.lay([-4, 0, -4], [4, 4, 4], "water").lay([1, 2, 0], [1, 2, 0], "oak_fence[waterlogged=true]");
    lab.set([0, 2, 0], "sponge").expect([0, 2, 0], "wet_sponge").expect([1, 2, 0], "oak_fence[waterlogged=false]");
    assert_eq!(lab.count([-4, 0, -4], [4, 4, 4], "air"), 63);
    lab.sim.ultrawarm = true;
    lab.set([9, 0, 9], "wet_sponge").expect([9, 0, 9], "sponge");
}
