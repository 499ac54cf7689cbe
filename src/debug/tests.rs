use std::sync::Arc;

use glam::IVec3;
use itertools::Itertools;
use proptest::prelude::*;

use super::*;
use crate::block::Registry;
use crate::geom::{BlockBox, BlockPos, ChunkPos};
use crate::sim::hands::{Act, Held, Mode};
use crate::sim::{Action, Paste, Simulation};
use crate::world::{Chunk, PendingTick, World};

fn label() -> Label {
    Label { author: "ann".into(), text: "edit".into() }
}

fn at(x: i32, y: i32, z: i32) -> BlockPos {
    BlockPos::new(x, y, z)
}

fn set(history: &mut History, pos: BlockPos, block: &str) {
    let state = history.sim().registry().parse(block).unwrap();
    history.apply(Action::Set { pos, state, nbt: None, strict: false }, label()).unwrap();
}

fn run(history: &mut History, ticks: u64) {
    for _ in 0..ticks {
        history.step().unwrap();
    }
}

fn name_at(history: &History, pos: BlockPos) -> String {
    history.sim().registry()[history.sim().world().block(pos).unwrap()].block.short_name().to_owned()
}

/// A stone floor at y 0, in the void.
fn floor() -> History {
    let mut sim = Simulation::new(World::void(0..2), Registry::builtin(), 1);
    let (area, state) = (BlockBox::new(at(-9, 0, -9), at(20, 0, 20)), sim.registry().named("stone"));
    sim.apply(Action::Fill { area, state, nbt: None, strict: true }).unwrap();
    History::new(sim)
}

/// A lever, dust, a repeater and a piston that faces a block of dirt, and a second lever that powers nothing.
fn piston_line() -> History {
    let mut history = floor();
    let parts = ["lever[face=floor]", "redstone_wire", "repeater[facing=west]", "piston[facing=east]", "dirt"];
    for (x, part) in (0..).zip(parts) {
        set(&mut history, at(x, 1, 0), part);
    }
    set(&mut history, at(5, 1, 2), "lever[face=floor]");
    history
}

fn explain(history: &History, pos: BlockPos) -> Explanation {
    why(history.log(), history.sim(), pos)
}

const PARTS: [&str; 16] = [
    "air",
    "sand",
    "water",
    "lava",
    "fire",
    "oak_planks",
    "tnt",
    "slime_block",
    "redstone_wire",
    "redstone_torch",
    "redstone_block",
    "repeater[facing=west]",
    "observer[facing=east]",
    "observer[facing=west]",
    "piston[facing=east]",
    "sticky_piston[facing=up]",
];

proptest! {
    #![proptest_config(crate::testing::seeded(24))]

    #[test]
    fn rewinding_and_replaying_give_the_same_world(
        edits in prop::collection::vec(((0..5, 1..3, 0..3), prop::sample::select(&PARTS[..]), 0..7u64), 10..50),
        visits in prop::collection::vec(any::<prop::sample::Index>(), 4),
    ) {
        let mut history = floor();
        let mut hashes = Vec::new();
        for ((x, y, z), part, wait) in edits {
            set(&mut history, at(x, y, z), part);
            for _ in 0..wait {
                hashes.push(history.sim().hash());
                run(&mut history, 1);
            }
        }
        hashes.push(history.sim().hash());
        let (last, events) = (hashes.len() - 1, history.log().iter().copied().collect_vec());
        for tick in visits.iter().map(|visit| visit.index(hashes.len())) {
            history.seek(tick as u64).unwrap();
            prop_assert_eq!(history.sim().hash(), hashes[tick]);
            prop_assert!(history.log().iter().eq(events.iter().take_while(|event| event.tick <= tick as u64)));
            if tick < last {
                run(&mut history, 1);
                prop_assert_eq!(history.sim().hash(), hashes[tick + 1]);
            }
        }
        // A branch lives through the same ticks again for real, chance included.
        history.seek(last as u64).unwrap();
        run(&mut history, 40);
        let end = history.sim().hash();
        history.back(40).unwrap();
        history.branch();
        run(&mut history, 40);
        prop_assert_eq!(history.sim().hash(), end);
    }
}

#[test]
fn editing_the_past_starts_a_new_future() {
    let mut history = piston_line();
    run(&mut history, 5);
    history.apply(Action::Use(at(0, 1, 0)), label()).unwrap();
    run(&mut history, 10);
    assert_eq!(name_at(&history, at(5, 1, 0)), "dirt");

    history.back(12).unwrap();
    assert!(history.apply(Action::Use(at(4, 1, 0)), label()).is_err());
    assert_eq!(history.span(), 0..=15, "a refused edit keeps the future");
    set(&mut history, at(9, 1, 9), "glass");
    assert_eq!(history.span(), 0..=3);
    run(&mut history, 20);
    assert_eq!(name_at(&history, at(4, 1, 0)), "dirt");
    assert_eq!(history.back(24), Err(TooFar { earliest: 0, latest: 23 }));
}

#[test]
fn a_dropped_future_takes_back_its_edits_to_chunks_loaded_in_it() {
    let mut history = History::new(Simulation::new(World::default(), Registry::builtin(), 1));
    run(&mut history, 2);
    history.upkeep(Action::Insert(ChunkPos::new(0, 0), Arc::new(Chunk::new(0..1))));
    set(&mut history, at(1, 1, 1), "stone");
    history.take_dirty_chunks();
    history.back(1).unwrap();
    assert!(history.world().holds(ChunkPos::new(0, 0)));
    history.branch();
    assert_eq!(name_at(&history, at(1, 1, 1)), "air");
    assert_eq!(history.take_dirty_chunks(), [ChunkPos::new(0, 0)]);
}

#[test]
fn undo_takes_back_one_authors_edits_and_lets_the_world_answer() {
    let mut history = floor();
    let untouched = history.sim().hash();
    set(&mut history, at(0, 1, 0), "water");
    assert_eq!(history.undo("bob"), None);
    assert_eq!(history.undo("ann"), Some(label()));
    assert_eq!(history.sim().hash(), untouched);

    set(&mut history, at(15, 1, 15), "glass");
    set(&mut history, at(0, 1, 0), "water");
    run(&mut history, 30);
    history.undo("ann").unwrap();
    run(&mut history, 100);
    assert_eq!([at(2, 1, 0), at(15, 1, 15)].map(|pos| name_at(&history, pos)), ["air", "glass"]);
    history.undo("ann").unwrap();
    assert_eq!((name_at(&history, at(15, 1, 15)).as_str(), history.sim().tick()), ("air", 130));
    assert_eq!(history.undo("ann"), None);
}

#[test]
fn why_follows_a_push_back_to_the_lever_past_a_decoy() {
    let mut history = piston_line();
    run(&mut history, 5);
    history.apply(Action::Use(at(0, 1, 0)), label()).unwrap();
    run(&mut history, 1);
    history.apply(Action::Use(at(5, 1, 2)), label()).unwrap();
    run(&mut history, 10);
    let causes = explain(&history, at(5, 1, 0)).causes;
    let cells = causes.iter().map(|link| link.pos).dedup().collect_vec();
    assert_eq!(cells, [5, 3, 2, 1, 0].map(|x| at(x, 1, 0)), "{causes:#?}");
    assert_eq!(causes.last().map(|root| (root.tick, root.cause)), Some((5, None)));
}

#[test]
fn why_not_names_the_block_in_the_way_and_the_piston_that_was_never_updated() {
    let mut history = piston_line();
    set(&mut history, at(5, 1, 0), "obsidian");
    history.apply(Action::Use(at(0, 1, 0)), label()).unwrap();
    run(&mut history, 10);
    for pos in [at(3, 1, 0), at(5, 1, 0)] {
        let why_not = explain(&history, pos).why_not;
        assert!(why_not[0].text.contains("obsidian"), "{why_not:#?}");
    }

    set(&mut history, at(9, 1, 9), "piston[facing=east]");
    set(&mut history, at(9, 3, 9), "redstone_block");
    run(&mut history, 5);
    let why_not = explain(&history, at(9, 1, 9)).why_not;
    assert!(why_not[0].text.contains("update"), "{why_not:#?}");
}

fn observer_clock() -> History {
    let mut history = floor();
    set(&mut history, at(0, 1, 0), "observer[facing=east]");
    set(&mut history, at(1, 1, 0), "observer[facing=west]");
    set(&mut history, at(-1, 1, 0), "sticky_piston[facing=up]");
    history
}

#[test]
fn the_default_limit_holds_five_minutes_of_a_piston_clock() {
    let mut history = observer_clock();
    run(&mut history, 6000);
    assert!(history.log().between(5990..=6000).any(|event| event.pos == at(-1, 1, 0)), "the clock has stopped");
    assert_eq!(history.span(), 0..=6000);
    assert!(history.bytes() < history::DEFAULT_LIMIT / 10);
}

#[test]
fn a_full_history_forgets_its_oldest_part_and_says_so() {
    let mut history = observer_clock();
    history.set_limit(200_000);
    run(&mut history, 3000);
    assert!(history.bytes() < 300_000 && *history.span().start() > 0);
    let explanation = explain(&history, at(0, 1, 0));
    assert!(explanation.cut_off && explanation.to_string().contains("cut off"));
    history.seek(*history.span().start()).unwrap();
}

#[test]
fn a_very_long_chain_keeps_both_its_ends() {
    let mut history = observer_clock();
    run(&mut history, 30_000);
    let Explanation { causes, left_out, cut_off, .. } = explain(&history, at(0, 1, 0));
    assert!(causes.len() == 10_000 && left_out > 0 && !cut_off);
    assert!(causes[0].tick > 29_990 && causes[causes.len() - 1].rule.0 == "command");
}

#[test]
fn what_is_in_flight_counts_against_the_limit() {
    let mut history = floor();
    let (area, state) = (BlockBox::new(at(0, 20, 0), at(31, 20, 31)), history.sim().registry().named("repeater"));
    let tick = |pos| PendingTick { pos, target: "repeater".into(), is_fluid: false, delay: 9999, priority: 0 };
    let cells = area.cells().map(|pos| (pos, state, None)).collect();
    let paste = Paste { cells, ticks: area.cells().map(tick).collect(), ..Paste::default() };
    history.apply(Action::Paste(Arc::new(paste)), label()).unwrap();
    run(&mut history, 1000);
    assert!(history.bytes() > 20 * 1024 * 64, "each of 20 keyframes copies 1024 ticks");
}

#[test]
fn only_an_edit_drops_a_future_that_holds_one() {
    let interruptions: [fn(&mut History); 2] =
        [|history| history.set_limit(1), |history| history.upkeep(Action::Definitions(Registry::builtin()))];
    for interrupt in interruptions {
        let mut history = floor();
        run(&mut history, 120);
        set(&mut history, at(0, 1, 0), "gold_block");
        history.seek(0).unwrap();
        interrupt(&mut history);
        history.seek(120).unwrap();
        assert_eq!(name_at(&history, at(0, 1, 0)), "gold_block");
    }
}

#[test]
fn breakpoints_stop_at_a_cell_a_block_and_a_rule() {
    let dirt = Registry::builtin().pattern("dirt").unwrap();
    let rule = crate::sim::rules().find(|rule| rule.0 == "repeater");
    for (breakpoint, x) in [
        (Breakpoint { area: Some(BlockBox::cell(at(3, 1, 0))), ..Breakpoint::default() }, 3),
        (Breakpoint { becomes: Some(dirt), ..Breakpoint::default() }, 5),
        (Breakpoint { rule, ..Breakpoint::default() }, 2),
    ] {
        let mut history = piston_line();
        let number = history.points_mut().add(breakpoint);
        history.apply(Action::Use(at(0, 1, 0)), label()).unwrap();
        run(&mut history, 10);
        let Some(Stop::Breakpoint { number: hit, link }) = history.take_stop() else { panic!("it did not stop") };
        assert_eq!((hit, link.pos), (number, at(x, 1, 0)));
    }
}

#[test]
fn a_waveform_has_a_state_for_each_tick_that_changed_the_cell() {
    let mut history = piston_line();
    for _ in 0..2 {
        run(&mut history, 5);
        history.apply(Action::Use(at(0, 1, 0)), label()).unwrap();
    }
    run(&mut history, 5);
    let wave = waveform(history.log(), history.sim(), at(2, 1, 0), 3..=15);
    let powered =
        wave.iter().map(|(tick, state)| (*tick, history.sim().registry()[*state].is("powered"))).collect_vec();
    assert_eq!(powered, [(3, false), (7, true), (12, false)]);
}

#[test]
fn details_show_an_override_beside_the_materials_value_and_the_flag_that_decides() {
    let mut history = floor();
    set(&mut history, IVec3::Y, "obsidian");
    let details = serde_json::to_value(Details::of(history.sim(), IVec3::Y)).unwrap();
    assert_eq!(
        details["overrides"][0],
        serde_json::json!({"flag": "push_reaction", "material": "normal", "block": "block"})
    );
    let holds = ["push", "water", "lava", "spawn", "hand"].map(|key| details["predictions"][key]["holds"] == true);
    assert_eq!(holds, [false, false, false, true, false]);
    assert_eq!(details["predictions"]["hand"]["flag"], "always_destroyable");
    assert!(details["harvested_by"].as_array().unwrap().contains(&"diamond_pickaxe".into()));
}

#[test]
fn a_piston_that_never_moved_names_the_gap_in_its_wire_until_that_is_mended() {
    let mut history = floor();
    (1..6).for_each(|x| set(&mut history, at(x, 1, 0), "redstone_wire"));
    set(&mut history, at(6, 1, 0), "piston[facing=east]");
    let mine = Act::Mine { pos: at(2, 1, 0), held: Held::default(), mode: Mode::Instant };
    history.apply(Action::Hands(mine), label()).unwrap();
    set(&mut history, at(15, 0, 15), "air");
    set(&mut history, at(0, 1, 0), "redstone_block");
    let edits = |history: &History| {
        why(history.log(), history.sim(), at(6, 1, 0)).circuit_edits.iter().map(|link| link.pos).collect_vec()
    };
    assert_eq!(edits(&history), [at(2, 1, 0)]);
    set(&mut history, at(2, 1, 0), "redstone_wire");
    assert!(edits(&history).is_empty());
}

#[test]
fn dust_that_counts_down_is_told_once_a_cell() {
    let mut history = floor();
    (1..6).for_each(|x| set(&mut history, at(x, 1, 0), "redstone_wire"));
    set(&mut history, at(0, 1, 0), "redstone_block");
    run(&mut history, 1);
    set(&mut history, at(0, 1, 0), "air");
    let causes = why(history.log(), history.sim(), at(5, 1, 0)).causes;
    assert!(causes.iter().map(|link| link.pos).all_unique(), "{causes:#?}");
    assert_eq!(causes.last().unwrap().pos, at(0, 1, 0));
}

#[test]
fn power_at_a_pistons_face_is_not_its_power() {
    let mut history = floor();
    set(&mut history, at(0, 1, 0), "piston[facing=west]");
    set(&mut history, at(-1, 1, 0), "redstone_block");
    assert_eq!(history.sim().power(at(0, 1, 0)), 0);
    assert!(why(history.log(), history.sim(), at(0, 1, 0)).why_not[0].text.contains("only its face"));
}
