//! The core's promises: determinism, causes, budgets, and chunks that come and go.

use std::collections::BTreeSet;

use itertools::Itertools;
use proptest::prelude::*;

use super::rig::{At, Rig};
use super::*;
use crate::block::Coverage;
use crate::geom::{BlockBox, ChunkPos};
use crate::testing::seeded;
use crate::world::{Chunk, PendingTick};

const PARTS: &[&str] = &[
    "air",
    "stone",
    "slime_block",
    "honey_block",
    "redstone_block",
    "redstone_wire",
    "redstone_torch",
    "redstone_lamp",
    "lever[face=floor]",
    "repeater",
    "comparator",
    "observer",
    "piston",
    "sticky_piston",
    "powered_rail",
    "rail",
    "oak_leaves",
    "oak_trapdoor",
    "copper_bulb",
    "water",
    "sand",
    "sponge",
    "soul_sand",
    "scaffolding",
    "tripwire",
    "tripwire_hook",
    "hopper{Items:[{Slot:0b,id:\"stone\",count:9}]}",
    "dropper{Items:[{Slot:0b,id:\"stone\",count:9},{Slot:1b,id:\"dirt\",count:9}]}",
];

type Edit = (At, usize, usize, usize);

fn edits() -> impl Strategy<Value = Vec<Edit>> {
    prop::collection::vec(([-2..2, 0..3, -2..1], 0..PARTS.len(), 0..4_usize, 0..3_usize), 20..60)
}

fn play(rig: &mut Rig, edits: &[Edit]) {
    for &(at, part, side, steps) in edits {
        let (name, nbt) = PARTS[part].split_at(PARTS[part].find('{').unwrap_or(PARTS[part].len()));
        let state = rig.sim.registry.parse(name).unwrap();
        let turned = match rig.sim.registry[state].get("facing") {
            Some(_) => rig.sim.registry.with(state, "facing", crate::geom::Direction::HORIZONTAL[side].name()),
            None => state,
        };
        let block = format!("{}{nbt}", rig.sim.registry[turned]);
        rig.set(at, &block);
        if name.starts_with("lever") {
            let _ = rig.sim.apply(Action::Use(at.into()));
        }
        rig.step(steps);
    }
}

/// A simulation with the same cells, and all else taken through JSON.
fn reopened(sim: &Simulation) -> Simulation {
    let mut again = Simulation::new(World::void(-1..2), Arc::clone(&sim.registry), sim.seed);
    again.restore(serde_json::from_str(&serde_json::to_string(&sim.in_flight()).unwrap()).unwrap());
    let mut lit = sim.clone();
    lit.flush_light();
    for (pos, chunk) in lit.world.chunks() {
        again.apply(Action::Insert(pos, Arc::clone(chunk))).unwrap();
    }
    again
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_clone_a_save_and_no_recording_all_run_on_the_same(before in edits(), after in edits()) {
        let mut rig = Rig::new();
        play(&mut rig, &before);
        let mut clone = rig.clone();
        let mut saved = Rig { sim: reopened(&rig.sim), events: Vec::new() };
        saved.sim.set_recording(false);
        for rig in [&mut rig, &mut clone, &mut saved] {
            play(rig, &after);
        }
        prop_assert_eq!(clone.sim.hash(), rig.sim.hash());
        prop_assert_eq!(saved.sim.hash(), rig.sim.hash());
        prop_assert!(clone.events == rig.events && saved.events.is_empty());
    }

    #[test]
    fn the_events_account_for_every_change(edits in edits()) {
        let mut rig = Rig::new();
        let mut world = rig.sim.world.clone();
        play(&mut rig, &edits);
        for event in &rig.events {
            prop_assert!(rules().contains(&event.reason.rule), "{} is not listed", event.reason.rule);
            prop_assert!(event.cause.is_none_or(|cause| cause < event.id));
            prop_assert!(!event.reason.text(&rig.sim.registry).contains('{'), "a placeholder is misspelt");
            if let Outcome::Changed { from, to } = event.outcome {
                prop_assert_eq!(world.set_block(event.pos, to), Some(from));
            }
        }
        for pos in BlockBox::cell(BlockPos::ZERO).grown(10).cells() {
            prop_assert_eq!(world.block(pos), rig.sim.world.block(pos));
        }
    }
}

#[test]
fn no_block_minds_odd_properties_or_odd_data() {
    let registry = Arc::new(Registry::load(&[]).unwrap());
    let data = "{OutputSignal:999,TransferCooldown:-5,Items:7,RecordItem:{},blockState:{Name:\"?\"},facing:9}";
    let tags = crate::snbt::parse(data).unwrap();
    let yard = Rig::with(Arc::clone(&registry));
    for block in registry.blocks().unique_by(|block| block.behaviour) {
        for value in ["255", "sideways"] {
            let properties = block.properties.iter().map(|property| (&*property.name, value)).collect_vec();
            let (state, mut rig) = (registry.intern(&block.name, &properties), yard.clone());
            let nbt = Some(Arc::new(crate::world::BlockEntity::from_nbt(tags.clone(), &registry[state])));
            rig.apply(Action::Set { pos: BlockPos::ZERO, state, nbt, strict: true });
            rig.row([1, 0, 0], &["comparator[facing=west]", "redstone_wire"]).set([0, 1, 0], "hopper");
            let _ = rig.sim.apply(Action::Use(BlockPos::ZERO));
            rig.set([-1, 0, 0], "redstone_block").step(6).set([-1, 0, 0], "air").step(6);
            assert!(rig.sim.power(BlockPos::new(2, 0, 0)) <= 15, "{}", block.name);
        }
    }
}

#[test]
fn the_hash_goes_by_names_on_any_thread() {
    let run = |spoilers: &[&str]| {
        let registry = Arc::new(Registry::load(&[]).unwrap());
        // States that are met first take the ids that the others would have had.
        for block in spoilers {
            registry.parse(block).unwrap();
        }
        let mut rig = Rig::with(registry);
        play(
            &mut rig,
            &(0..80).map(|n| ([n % 4, n / 16 % 3, n / 4 % 4], n as usize * 7 % PARTS.len(), 1, 1)).collect_vec(),
        );
        rig.sim.hash()
    };
    let spoilers = ["repeater[delay=3]", "water[level=3]", "observer[facing=east,powered=true]"];
    let hashes = std::thread::scope(|scope| {
        [0, 1, 3].map(|n| scope.spawn(move || run(&spoilers[..n]))).map(|run| run.join().unwrap())
    });
    assert_eq!(hashes, [run(&[]); 3]);
}

#[test]
fn the_hash_sees_cells_data_and_pending_ticks() {
    let hash = |build: fn(&mut Rig) -> &mut Rig| build(&mut Rig::new()).sim.hash();
    let hashes = [
        hash(|rig| rig),
        hash(|rig| rig.set([0, 0, 0], "barrel")),
        hash(|rig| rig.set([0, 0, 1], "barrel")),
        hash(|rig| rig.set([0, 0, 0], "barrel{Items:[{Slot:0b,id:\"stone\",count:1}]}")),
        hash(|rig| rig.strict([0, 0, 0], "redstone_lamp[lit=true]")),
        hash(|rig| rig.set([0, 0, 0], "redstone_lamp[lit=true]")),
    ];
    assert!(hashes.iter().all_unique());
}

#[test]
fn causes_lead_back_across_ticks_past_a_decoy() {
    let mut rig = Rig::new();
    rig.row([0, 0, 0], &["lever[face=floor]", "redstone_wire", "repeater[facing=west]", "piston[facing=east]", "dirt"]);
    rig.step(5).click([0, 0, 0]).step(1).set([3, 0, 1], "glass").step(1).set([5, 1, 0], "glass").step(3);
    let expected = [
        "9: dirt moved here",
        "7: dirt pushed here by the piston at 3 0 0",
        "7: powered by the repeater at 2 0 0",
        "7: powered by the redstone wire at 1 0 0",
        "5: given power 15 by the lever at 0 0 0",
        "5: the lever was used",
    ];
    assert_eq!(rig.why([5, 0, 0]), expected);
}

#[test]
fn updates_run_depth_first_in_the_games_order() {
    let mut rig = Rig::new();
    for side in crate::geom::Direction::ALL {
        rig.strict((BlockPos::new(0, 5, 0) + side).into(), "redstone_lamp");
    }
    rig.events.clear();
    rig.set([0, 5, 0], "redstone_block");
    let order = rig.events.iter().map(|event| event.pos.to_array()).collect_vec();
    assert_eq!(order, [[0, 5, 0], [-1, 5, 0], [1, 5, 0], [0, 4, 0], [0, 6, 0], [0, 5, -1], [0, 5, 1]]);
}

#[test]
fn a_long_chain_does_not_overflow_the_stack() {
    let mut rig = Rig::new();
    let (top, state) = (2000, rig.sim.registry.parse("rail").unwrap());
    // Each rail lies on the one below, so all of them break in one chain.
    rig.sim = Simulation::new(World::void(0..128), Registry::builtin(), 0);
    rig.apply(Action::Fill { area: BlockBox::new(BlockPos::Y, BlockPos::Y * top), state, nbt: None, strict: true });
    let run = move || rig.set([0, 0, 0], "torch").holds([0, top, 0], "air");
    assert!(std::thread::Builder::new().stack_size(256 << 10).spawn(run).unwrap().join().unwrap());
}

#[test]
fn a_runaway_stops_and_says_where() {
    let mut rig = Rig::new();
    let (pos, gold) = (BlockPos::new(3, 4, 5), rig.sim.registry.parse("gold_block").unwrap());
    let neighbor = |world: &mut Context, pos, state, _| world.update_cell(pos, state);
    rig.sim.give_hooks(gold, component::Hooks { neighbor: Some(neighbor), ..component::Hooks::default() });
    let refusal = rig.sim.apply(Action::Set { pos, state: gold, nbt: None, strict: false }).unwrap_err();
    assert_eq!(refusal.to_string(), "runaway updates near 3 4 5 at tick 0: stopped after 1000000 in one chain");
    rig.row([0, 0, 0], &["redstone_lamp", "redstone_block"]).step(1).expect([0, 0, 0], "redstone_lamp[lit=true]");
}

#[test]
fn impossible_actions_are_refused_by_name() {
    let mut rig = Rig::new();
    rig.set([0, 0, 0], "iron_trapdoor");
    let (state, area) = (StateId::AIR, BlockBox::cell(BlockPos::ZERO).grown(1000));
    let refusals = [
        Action::Fill { area, state, nbt: None, strict: false },
        Action::Set { pos: BlockPos::Y * 32, state, nbt: None, strict: false },
        Action::Use(BlockPos::ZERO),
    ];
    let expected = [
        "a fill covers at most 1048576 cells, not 8012006001",
        "0 32 0 is outside the world, which runs from y -16 to 31",
        "the iron trapdoor at 0 0 0 opens only by redstone power",
    ];
    assert_eq!(refusals.map(|action| rig.sim.apply(action).unwrap_err().to_string()), expected);
}

#[test]
fn time_stands_still_in_a_chunk_that_does_not_tick() {
    let mut rig = Rig::new();
    rig.set([1, 0, 1], "stone_button[face=floor]").click([1, 0, 1]).step(15);
    rig.apply(Action::Ticking(Ticking::Only(Arc::new(BTreeSet::from([ChunkPos::new(1, 0)]))))).step(100);
    assert_eq!(rig.sim.pending_ticks(BlockPos::new(1, 0, 1))[0].delay, 5);
    rig.apply(Action::Ticking(Ticking::All));
    assert_eq!(rig.trace([1, 0, 1], "stone_button[powered=true]", 6), "####..");
}

#[test]
fn a_saved_tick_runs_once_however_often_its_chunk_is_loaded() {
    let registry = Registry::builtin();
    let (pos, home) = (BlockPos::new(1, 1, 1), ChunkPos::default());
    let mut chunk = Chunk::new(0..1);
    chunk.set_block(pos, registry.parse("observer").unwrap());
    let target = "minecraft:observer".to_owned();
    chunk.pending_ticks.push(PendingTick { pos, target, is_fluid: false, delay: 3, priority: 0 });
    let insert = Action::Insert(home, Arc::new(chunk));
    let mut rig = Rig { sim: Simulation::new(World::default(), registry, 0), events: Vec::new() };
    rig.apply(insert.clone());
    assert_eq!(rig.sim.take_dirty_chunks(), []);
    assert_eq!(rig.trace(pos.into(), "observer[powered=true]", 6), "..##..");
    assert_eq!(rig.sim.take_dirty_chunks(), [home]);
    rig.apply(Action::Drop(home)).apply(insert);
    assert_eq!(rig.trace(pos.into(), "observer[powered=true]", 6), "......");
}

#[test]
fn undoing_a_block_of_redstone_lets_its_piston_back() {
    let mut rig = Rig::new();
    rig.row([0, 0, 0], &["redstone_block", "piston[facing=east]"]).step(3);
    let cells = [(BlockPos::ZERO, StateId::AIR, None)].into_iter().collect();
    rig.apply(Action::Restore(Arc::new(Paste { cells, ..Paste::default() })));
    rig.step(3).expect([1, 0, 0], "piston[extended=false]");
}

#[test]
fn what_is_not_simulated_is_listed_nearest_first() {
    let mut rig = Rig::new();
    rig.row([1, 0, 0], &["piston", "spawner", "stone", "spawner"]).set([30, 0, 0], "beacon");
    let state = rig.sim.registry.intern("mod:gear", &[]);
    rig.apply(Action::Set { pos: BlockPos::Z, state, nbt: None, strict: true });
    let found = unsimulated_near(&rig.sim.world, &rig.sim.registry, BlockPos::ZERO, 16);
    let found = found.iter().map(|kind| (&*kind.name, kind.kind, kind.count, kind.nearest.to_array())).collect_vec();
    assert_eq!(found, [("mod:gear", Coverage::Unknown, 1, [0, 0, 1]), ("spawner", Coverage::Inert, 2, [2, 0, 0])]);
}
