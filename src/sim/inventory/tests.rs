//! Hoppers, droppers and dispensers at work.

use glam::DVec3;

use super::slots;
use crate::geom::Direction;
use crate::item::Stack;
use crate::sim::Action;
use crate::sim::hands::{Act, Click, Mode};
use crate::sim::rig::{At, Rig};

const ORIGIN: At = [0, 0, 0];

fn holding(block: &str, item: &str, count: u32) -> String {
    format!("{block}{{Items:[{{Slot:0b,id:\"minecraft:{item}\",count:{count}}}]}}")
}

fn count(rig: &Rig, at: At) -> u32 {
    let cells = slots::cells(&rig.sim, at.into()).into_iter();
    cells.flat_map(|cell| rig.sim.block_entity(cell).stacks()).map(|(_, stack)| stack.count).sum()
}

/// `0: 3 stone, 2: 1 coal`.
fn held(rig: &Rig, at: At) -> String {
    let stacks = rig.sim.block_entity(at.into()).stacks();
    stacks.iter().map(|(slot, stack)| format!("{slot}: {stack}")).collect::<Vec<_>>().join(", ")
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
    assert_eq!(
        rig.why([-1, 0, 0]),
        ["3: reads 1 from the chest at 0 0 0", "1: received 1 stone from the hopper at 0 1 0", "0: set by a command"]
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
    rig.sim.drop_item(DVec3::new(0.5, 4.0, 0.5), DVec3::ZERO, Stack::of("stone", 7));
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
            assert_eq!(held(&rig, ORIGIN), format!("0: 1 {item}"));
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

/// `filled("furnace", &[(0, "sand", 2)])`. An item's name may be followed by more tags.
fn filled(block: &str, stacks: &[(u8, &str, u32)]) -> String {
    let entry = |(slot, item, count): &(u8, &str, u32)| format!("{{Slot:{slot}b,count:{count},id:{item}}}");
    format!("{block}{{Items:[{}]}}", stacks.iter().map(entry).collect::<Vec<_>>().join(","))
}

#[test]
fn each_furnace_has_its_own_recipes_and_pace() {
    for (block, input, ticks, made) in [
        ("furnace", "sand", 200, "2: 8 glass"),
        ("blast_furnace", "deepslate_iron_ore", 100, "2: 8 iron_ingot"),
        ("smoker", "cod", 100, "2: 8 cooked_cod"),
    ] {
        let mut rig = Rig::new();
        rig.set(ORIGIN, &filled(block, &[(0, input, 9), (1, "coal", 1)])).step(ticks - 1);
        assert_eq!(held(&rig, ORIGIN), format!("0: 9 {input}"));
        rig.step(7 * ticks + 1).expect(ORIGIN, &format!("{block}[lit=true]"));
        rig.step(1).expect(ORIGIN, &format!("{block}[lit=false]"));
        assert_eq!(held(&rig, ORIGIN), format!("0: 1 {input}, {made}"));
        assert!(rig.step(1).sim.tickers.awake.is_empty());
    }
    let mut rig = Rig::new();
    rig.set(ORIGIN, &filled("smoker", &[(0, "sand", 1), (1, "coal", 1)])).step(5).expect(ORIGIN, "smoker[lit=false]");
}

#[test]
fn a_furnace_takes_only_fuel_at_its_side_and_gives_back_the_bucket() {
    let mut rig = Rig::new();
    rig.set(ORIGIN, "hopper").set([0, 1, 0], "furnace").set([0, 2, 0], &holding("hopper", "oak_log", 1));
    rig.set([1, 1, 0], &filled("hopper[facing=west]", &[(0, "stone", 1), (1, "lava_bucket", 1)])).step(220);
    assert_eq!(
        [ORIGIN, [0, 1, 0], [1, 1, 0]].map(|at| held(&rig, at)),
        ["0: 1 bucket, 1: 1 charcoal", "", "0: 1 stone"]
    );
    let why = rig.why(ORIGIN);
    assert!(
        why[0].ends_with("took 1 charcoal from the furnace at 0 1 0") && why[1].ends_with("made 1 charcoal"),
        "{why:?}"
    );
}

#[test]
fn a_campfire_drops_what_it_has_cooked() {
    let mut rig = Rig::new();
    rig.set(ORIGIN, "hopper").set([0, 1, 0], &filled("campfire", &[(2, "potato", 1)])).step(599);
    assert_eq!([ORIGIN, [0, 1, 0]].map(|at| held(&rig, at)), ["", "2: 1 potato"]);
    assert_eq!(held(rig.step(30), [0, 1, 0]), "");
}

#[test]
fn a_brewing_stand_brews_what_has_a_recipe() {
    let potion = |name| format!("potion,components:{{potion_contents:{{potion:{name}}}}}");
    let stacks = [(0, &*potion("water"), 1), (1, &*potion("poison"), 1), (3, "nether_wart", 1), (4, "blaze_powder", 2)];
    let mut rig = Rig::new();
    rig.set(ORIGIN, &filled("brewing_stand", &stacks)).step(400).expect(ORIGIN, "brewing_stand[has_bottle_1=true]");
    assert!(held(&rig, ORIGIN).contains("nether_wart"));
    assert_eq!(held(rig.step(1), ORIGIN), "0: 1 potion (awkward), 1: 1 potion (poison), 4: 1 blaze_powder");
    rig.set([0, 1, 0], &filled("hopper", &[(0, "dirt", 1), (1, "gunpowder", 1)])).step(403);
    assert!(held(&rig, ORIGIN).starts_with("0: 1 splash_potion (awkward), 1: 1 splash_potion (poison)"));
}

#[test]
fn a_crafter_spreads_what_it_is_given_and_crafts_four_ticks_after_a_pulse() {
    let mut rig = Rig::new();
    rig.row(ORIGIN, &["crafter[orientation=east_up]{disabled_slots:[I;0,2,3,5,6,7,8]}", "barrel"]);
    rig.set([0, 1, 0], &holding("hopper", "oak_planks", 3)).step(20);
    assert_eq!((&*held(&rig, ORIGIN), rig.sim.reading(ORIGIN.into())), ("1: 2 oak_planks, 4: 1 oak_planks", Some(9)));
    assert_eq!(rig.set([-1, 0, 0], "redstone_block").trace(ORIGIN, "crafter[crafting=true]", 10), "...#####..");
    assert_eq!([ORIGIN, [1, 0, 0]].map(|at| held(&rig, at)), ["1: 1 oak_planks", "0: 4 stick"]);
}

#[test]
fn a_jukebox_locks_the_hopper_under_it_until_its_song_ends() {
    let mut rig = Rig::new();
    rig.set(ORIGIN, "hopper").set([0, 1, 0], "jukebox").set([0, 2, 0], &holding("hopper", "music_disc_11", 1));
    rig.step(1400).expect(ORIGIN, "hopper[enabled=false]").expect([0, 1, 0], "jukebox[has_record=true]");
    assert_eq!(rig.sim.reading([0, 1, 0].into()), Some(11));
    assert_eq!(held(rig.step(50).expect([0, 1, 0], "jukebox[has_record=false]"), ORIGIN), "0: 1 music_disc_11");
}

#[test]
fn a_lectern_pulses_as_its_pages_turn() {
    let mut rig = Rig::new();
    rig.set(ORIGIN, "lectern[has_book=true]{Book:{id:writable_book,Count:1b,tag:{pages:[a,b,c]}}}");
    let readings = [(); 3].map(|()| rig.step(3).click(ORIGIN).sim.reading(ORIGIN.into()).unwrap());
    assert_eq!((readings, &*rig.trace(ORIGIN, "lectern[powered=true]", 3)), ([8, 15, 1], "#.."));
}

#[test]
fn a_bookshelf_takes_books_one_to_a_place() {
    let mut rig = Rig::new();
    rig.set(ORIGIN, "chiseled_bookshelf").set([0, 1, 0], &filled("hopper", &[(0, "stone", 1), (1, "book", 2)]));
    rig.step(30).expect(ORIGIN, "chiseled_bookshelf[slot_1_occupied=true,slot_2_occupied=false]");
    assert_eq!((&*held(&rig, ORIGIN), rig.sim.reading(ORIGIN.into())), ("0: 1 book, 1: 1 book", Some(2)));
}

#[test]
fn a_trapped_chest_gives_power_while_it_is_open() {
    let mut rig = Rig::new();
    rig.set(ORIGIN, "hopper").set([0, 1, 0], "trapped_chest").click([0, 1, 0]).expect(ORIGIN, "hopper[enabled=false]");
    rig.click([0, 1, 0]).expect(ORIGIN, "hopper[enabled=true]");
    rig.set([0, 2, 0], "stone").click([0, 1, 0]).expect(ORIGIN, "hopper[enabled=true]");
}

#[test]
fn powered_shelves_join_in_rows_of_three() {
    let mut rig = Rig::new();
    rig.row(ORIGIN, &["oak_shelf[facing=south]"; 4]).row([0, 1, 0], &["redstone_block"; 4]);
    for (x, part) in (0..).zip(["left", "center", "right", "unconnected"]) {
        rig.expect([x, 0, 0], &format!("oak_shelf[powered=true,side_chain={part}]"));
    }
    rig.set([1, 1, 0], "air").expect(ORIGIN, "oak_shelf[side_chain=unconnected]");
}

#[test]
fn a_counter_counts_and_discards() {
    let mut rig = Rig::new();
    rig.set(ORIGIN, "hopper").set([0, 1, 0], &holding("barrel", "stone", 50));
    rig.apply(Action::Counter(super::CounterEdit::Add { name: "out".into(), pos: ORIGIN.into() })).step(800);
    let counter = &rig.sim.counters()[0];
    assert_eq!((counter.total(), count(&rig, ORIGIN)), (50, 0));
    assert_eq!((counter.per_hour(50, 800) as u32, counter.rates(2, 800)), (4500, vec![9000.0, 0.0]));
}

fn use_with(rig: &mut Rig, click: Click) -> Click {
    let click = Click { mode: Mode::Survival, ..click };
    let after = rig.sim.foresee(click.clone());
    _ = rig.sim.apply(Action::Hands(Act::Use(Box::new(click))));
    after
}

#[test]
fn a_hand_puts_in_one_of_what_a_block_without_a_screen_takes() {
    for (block, item, state, inside) in [
        ("jukebox", "music_disc_cat", "jukebox[has_record=true]", "0: 1 music_disc_cat"),
        ("lectern", "writable_book", "lectern[has_book=true]", "0: 1 writable_book"),
        ("campfire", "cod", "campfire", "0: 1 cod"),
        ("decorated_pot", "stone", "decorated_pot", "0: 1 stone"),
        ("chiseled_bookshelf", "book", "chiseled_bookshelf[slot_0_occupied=true]", "0: 1 book"),
        ("composter", "kelp", "composter[level=1]", ""),
    ] {
        let (mut rig, click) = (Rig::new(), Click::on(ORIGIN.into(), Direction::Up));
        let after = use_with(rig.set(ORIGIN, block), Click { held: Some(Stack::of(item, 2)), ..click.clone() });
        assert_eq!((&*held(rig.expect(ORIGIN, state), ORIGIN), after.held), (inside, Some(Stack::of(item, 1))));
        if block != "decorated_pot" {
            let stick = Some(Stack::of("stick", 1));
            assert_eq!(use_with(Rig::new().set(ORIGIN, block), Click { held: stick.clone(), ..click }).held, stick);
        }
    }
}

#[test]
fn a_click_on_a_shelf_means_the_place_under_it() {
    let click = |x, y, held| Click {
        point: DVec3::new(x, y, 0.0),
        is_aimed: true,
        held,
        ..Click::on(ORIGIN.into(), Direction::North)
    };
    let (mut rig, books) = (Rig::new(), Some(Stack::of("book", 3)));
    rig.set(ORIGIN, "chiseled_bookshelf[facing=north]");
    for (x, y) in [(0.9, 0.8), (0.1, 0.2)] {
        use_with(&mut rig, click(x, y, books.clone()));
    }
    assert_eq!(held(&rig, ORIGIN), "0: 1 book, 5: 1 book");
    assert_eq!(use_with(&mut rig, click(0.9, 0.8, None)).gained, [Stack::of("book", 1)]);

    rig.set(ORIGIN, "oak_shelf[facing=north]");
    assert_eq!(use_with(&mut rig, click(0.5, 0.5, books.clone())).held, None);
    assert_eq!(use_with(&mut rig, click(0.5, 0.5, Some(Stack::of("kelp", 9)))).held, books);
    assert_eq!(held(&rig, ORIGIN), "1: 9 kelp");
}

#[test]
fn a_hopper_picks_up_through_a_hive_but_not_through_stone() {
    for (cover, picked) in [("beehive", 3), ("stone", 0)] {
        let mut rig = Rig::new();
        rig.sim.drop_item(DVec3::new(0.5, 1.5, 0.5), DVec3::ZERO, Stack::of("honeycomb", 3));
        assert_eq!(count(rig.set(ORIGIN, "hopper").set([0, 1, 0], cover).step(1), ORIGIN), picked);
    }
}

#[test]
fn a_storm_finds_a_lightning_rod_which_then_pulses_and_is_bright_again() {
    let mut rig = Rig::new();
    rig.row(ORIGIN, &["weathered_copper", "redstone_lamp"]).set([0, 1, 0], "oxidized_lightning_rod");
    crate::sim::redstone::strike_with_lightning(&mut rig.sim, [0, 1, 0].into());
    rig.expect(ORIGIN, "copper_block").expect([1, 0, 0], "redstone_lamp[lit=true]");
    assert_eq!(rig.trace([0, 1, 0], "lightning_rod[powered=true]", 9), "#######..");

    let storm = crate::sim::nature::Weather::new(crate::sim::nature::WeatherKind::Thunder).lasting(u32::MAX);
    rig.apply(Action::Weather(storm));
    assert!((0..100_000).any(|_| rig.step(1).holds([0, 1, 0], "lightning_rod[powered=true]")));
}

/// A dispenser at the origin that faces east, after it has fired one of these items at that block.
fn dispensed(item: &str, front: &str) -> Rig {
    let mut rig = Rig::new();
    rig.row(ORIGIN, &[&holding("dispenser[facing=east]", item, 1), front]).set([-1, 0, 0], "redstone_block").step(4);
    rig
}

#[test]
fn a_dispenser_launches_what_has_a_place_in_front_of_it_and_throws_the_rest() {
    for (item, front, kind, x) in [
        ("tipped_arrow", "air", "arrow", 2.1..2.5),
        ("fire_charge", "air", "small_fireball", 2.3..2.7),
        ("hopper_minecart", "rail[shape=east_west]", "hopper_minecart", 1.62..1.63),
        ("hopper_minecart", "air", "item", 1.2..1.7),
        ("birch_boat", "water", "birch_boat", 1.74..1.76),
        ("birch_boat", "air", "item", 1.2..1.7),
        ("armor_stand", "air", "armor_stand", 1.5..1.51),
        ("pig_spawn_egg", "air", "pig", 1.5..1.51),
        ("cod_bucket", "air", "cod", 1.4..1.6),
    ] {
        let rig = dispensed(item, front);
        let [entity] = rig.sim.entities()[..] else { panic!("{item} made {:?}", rig.sim.entities()) };
        assert_eq!(entity.kind.short_name(), kind);
        assert!(x.contains(&entity.pos.x), "{item}: {}", entity.pos);
        assert!(!held(&rig, ORIGIN).contains(item));
    }
}

#[test]
fn a_dispenser_uses_tools_and_bottles_on_the_block_in_front() {
    for (item, front, after, left) in [
        ("shears", "beehive[honey_level=5]", "beehive[honey_level=0]", "0: 1 shears"),
        ("glass_bottle", "beehive[honey_level=5]", "beehive[honey_level=0]", "0: 1 honey_bottle"),
        ("glass_bottle", "water", "water", "0: 1 potion (water)"),
        ("bone_meal", "wheat[age=6]", "wheat[age=7]", ""),
        ("bone_meal", "stone", "stone", "0: 1 bone_meal"),
        ("glowstone", "respawn_anchor[charges=3]", "respawn_anchor[charges=4]", ""),
        ("glowstone", "respawn_anchor[charges=4]", "respawn_anchor[charges=4]", "0: 1 glowstone"),
    ] {
        let mut rig = Rig::new();
        rig.set([1, -1, 0], "farmland")
            .set(ORIGIN, &holding("dispenser[facing=east]", item, 1))
            .strict([1, 0, 0], front);
        rig.set([-1, 0, 0], "redstone_block").step(4).expect([1, 0, 0], after);
        assert_eq!(held(&rig, ORIGIN), left);
    }
    let why = dispensed("firework_rocket", "air").why(ORIGIN);
    assert!(why[0].contains("dispensed"), "{why:?}");
}

#[test]
fn an_item_keeps_its_name_from_a_broken_chest_through_the_air_into_a_hopper() {
    let mut rig = Rig::new();
    rig.set(ORIGIN, "hopper").set([0, 2, 0], &filled("chest", &[(4, "bow,components:{custom_name:Twang}", 1)]));
    for [x, z] in [[1, 0], [-1, 0], [0, 1], [0, -1]] {
        (1..5).for_each(|y| _ = rig.set([x, y, z], "glass"));
    }
    rig.sim.destroy([0, 2, 0].into(), crate::sim::Rule("test").because("broken"));
    assert!(held(rig.step(60), ORIGIN).contains("1 bow \"Twang\""), "{}", held(&rig, ORIGIN));
}
