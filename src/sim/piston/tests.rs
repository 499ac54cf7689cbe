//! Pistons against materials, limits, slime and short pulses.

use std::sync::Arc;

use crate::block::Registry;
use crate::geom::{BlockPos, Direction};
use crate::material::PushReaction;
use crate::sim::Outcome;
use crate::sim::rig::Rig;

const POWER: [i32; 3] = [-1, 1, 0];
const PISTON: [i32; 3] = [0, 1, 0];

/// A piston above the floor that faces east at these blocks.
fn facing(piston: &str, blocks: &[&str]) -> Rig {
    let mut rig = Rig::new();
    rig.set(PISTON, &format!("{piston}[facing=east]")).row([1, 1, 0], blocks);
    rig
}

fn pushed(piston: &str, blocks: &[&str]) -> Rig {
    let mut rig = facing(piston, blocks);
    rig.set(POWER, "redstone_block").step(3);
    rig
}

#[test]
fn a_block_travels_for_two_ticks_and_is_drawn_on_its_way() {
    let mut rig = facing("piston", &["dirt"]);
    let dirt = rig.sim.get(BlockPos::new(1, 1, 0));
    rig.set(POWER, "redstone_block");
    let places =
        [(); 3].map(|()| rig.step(1).sim.moving_blocks().iter().find(|drawn| drawn.1 == dirt).map(|drawn| drawn.0.x));
    assert_eq!(places, [Some(1.5), Some(2.0), None]);
    rig.expect([1, 1, 0], "piston_head[facing=east,type=normal]").expect([2, 1, 0], "dirt");
}

#[test]
fn every_material_is_pushed_and_conducts_as_its_flags_say() {
    let builtin = Registry::builtin();
    let names: Vec<_> = builtin.materials().iter().map(|material| material.name.to_string()).collect();
    let pack = tempfile::tempdir().unwrap();
    let line = |(index, name)| format!("{}: name \"Of {name}\", texture.all stone, material {name}\n", 900 + index);
    std::fs::write(pack.path().join("blocks.mccpp"), names.iter().enumerate().map(line).collect::<String>()).unwrap();
    let registry = Arc::new(Registry::load(&[pack.path().to_owned()]).unwrap());
    for (index, name) in names.iter().enumerate() {
        let state = &registry[registry.numbered(900 + index as u16)];
        let (block, mut rig) = (state.block.short_name(), Rig::with(Arc::clone(&registry)));
        rig.set(PISTON, "piston[facing=east]").strict([1, 1, 0], block).set(POWER, "redstone_block").step(3);
        let reaction = match (rig.holds(PISTON, "piston[extended=true]"), rig.holds([2, 1, 0], block)) {
            (true, true) => PushReaction::Normal,
            (true, false) => PushReaction::Destroy,
            (false, _) => PushReaction::Block,
        };
        assert_eq!(reaction, state.material.push_reaction, "{name}");

        rig.row([0, 0, 5], &["redstone_block", "repeater[facing=west]", "air", "redstone_lamp"])
            .strict([2, 0, 5], block);
        assert_eq!(rig.step(2).holds([3, 0, 5], "redstone_lamp[lit=true]"), state.material.solid_blocking(), "{name}");
    }
}

#[test]
fn twelve_blocks_move_and_the_thirteenth_is_named() {
    pushed("piston", &["stone"; 12]).expect([13, 1, 0], "stone");
    let mut rig = pushed("piston", &["stone"; 13]);
    let refusal = "0: the stone at 13 1 0 would be the thirteenth block, and a piston moves twelve";
    assert_eq!(rig.expect(PISTON, "piston[extended=false]").why(PISTON), [refusal, "0: set by a command"]);
}

#[test]
fn a_refusal_says_whether_the_material_or_the_block_decided() {
    let refusal = |block| pushed("piston", &["dirt", block]).why(PISTON).remove(0);
    assert_eq!(
        refusal("obsidian"),
        "0: the obsidian at 2 1 0 cannot move: its own push reaction is block, though stone can be pushed"
    );
    assert_eq!(refusal("barrel"), "0: the barrel at 2 1 0 cannot move: it has a block entity");
    assert_eq!(refusal("bedrock"), "0: the bedrock at 2 1 0 cannot move: it is unbreakable");
    let rig = facing("piston", &[]);
    let portal = rig.clone().strict([1, 1, 0], "anvil").sim.would_push(BlockPos::new(1, 1, 0), Direction::East);
    let expected = "the anvil at 1 1 0 cannot move: its material, heavy_metal, has the push reaction block";
    assert_eq!(portal.unwrap_err().text(&rig.sim.registry), expected);
}

#[test]
fn a_stroke_that_works_refuses_nothing() {
    let mut rig = pushed("sticky_piston", &["dirt"]);
    assert!(rig.set(POWER, "air").step(3).events.iter().all(|event| event.outcome != Outcome::Refused));
}

#[test]
fn a_breakable_block_ends_the_line() {
    pushed("piston", &["dirt", "pumpkin", "obsidian"]).expect([2, 1, 0], "dirt").expect([3, 1, 0], "obsidian");
}

#[test]
fn nothing_is_pushed_out_of_the_world() {
    let mut rig = Rig::new();
    rig.set([0, 30, 0], "piston[facing=up]").set([0, 31, 0], "dirt").set([1, 30, 0], "redstone_block").step(3);
    assert_eq!(rig.expect([0, 31, 0], "dirt").why([0, 30, 0])[0], "0: the dirt at 0 31 0 would leave the world");
}

#[test]
fn only_a_sticky_piston_pulls_and_only_what_can_be_pulled() {
    let cases = [("sticky_piston", "dirt", 1), ("piston", "dirt", 2), ("sticky_piston", "white_glazed_terracotta", 2)];
    for (piston, block, x) in cases {
        let mut rig = pushed(piston, &[block]);
        rig.set(POWER, "air").step(3).expect(PISTON, &format!("{piston}[extended=false]"));
        rig.expect([x, 1, 0], block).expect([3 - x, 1, 0], "air");
    }
}

#[test]
fn a_short_pulse_leaves_the_block_and_the_next_fetches_it() {
    let mut rig = facing("sticky_piston", &["dirt"]);
    rig.set(POWER, "redstone_block").step(2).set(POWER, "air").step(1).expect([2, 1, 0], "dirt");
    rig.step(4).expect([1, 1, 0], "air");
    rig.set(POWER, "redstone_block").step(2).set(POWER, "air").step(3).expect([1, 1, 0], "dirt");
}

#[test]
fn slime_drags_its_neighbours_but_not_honey_or_the_immovable() {
    let mut rig = facing("piston", &["slime_block"]);
    rig.set([1, 2, 0], "dirt").set([1, 1, 1], "honey_block").set([1, 1, -1], "obsidian");
    let plan = rig.sim.push(PISTON.into()).unwrap().unwrap();
    assert_eq!(plan.moved, [BlockPos::new(1, 1, 0), BlockPos::new(1, 2, 0)]);
    rig.set(POWER, "redstone_block").step(3).expect([2, 2, 0], "dirt").expect([1, 1, 1], "honey_block");
}

#[test]
fn a_rail_rides_on_the_slime_under_it() {
    let mut rig = facing("piston", &["slime_block"]);
    rig.set([1, 2, 0], "rail").set(POWER, "redstone_block").step(3).expect([2, 2, 0], "rail");
}

#[test]
fn power_at_the_cell_above_counts_once_something_updates_the_piston() {
    let mut rig = facing("piston", &[]);
    rig.set([-1, 2, 0], "redstone_block").step(5).expect(PISTON, "piston[extended=false]");
    let stuck = rig.sim.stuck(PISTON.into()).unwrap().text(&rig.sim.registry);
    assert_eq!(stuck, "it has power from the redstone block at -1 2 0, by quasi-connectivity, but was never updated");
    assert_eq!(rig.set([0, 1, 1], "glass").sim.stuck(PISTON.into()), None);
    rig.step(1).expect(PISTON, "piston[extended=true]");
}

#[test]
fn head_and_base_break_together() {
    pushed("piston", &[]).set([1, 1, 0], "air").expect(PISTON, "air");
    pushed("piston", &[]).set(PISTON, "air").expect([1, 1, 0], "air");
}

#[test]
fn a_block_that_the_game_saved_in_mid_stroke_lands() {
    let saved = "{blockState:{Name:\"minecraft:oak_log\",Properties:{axis:\"x\"}},facing:5,progress:0.5f,extending:1b}";
    let mut rig = Rig::new();
    rig.strict([0, 0, 0], &format!("moving_piston[facing=east]{saved}"));
    assert_eq!(rig.trace([0, 0, 0], "oak_log[axis=x]", 3), ".##");
}

#[test]
fn a_flying_machine_crosses_chunk_borders() {
    let mut rig = Rig::new();
    let cells = [
        ([1, 5, 0], "observer[facing=west]"),
        ([2, 5, 0], "slime_block"),
        ([3, 5, 0], "sticky_piston[facing=west]"),
        ([2, 5, -1], "sticky_piston[facing=east]"),
        ([3, 5, -1], "slime_block"),
        ([4, 5, -1], "observer[facing=east]"),
    ];
    for (at, block) in cells {
        rig.strict(at, block);
    }
    rig.set([2, 6, -1], "redstone_block").step(2).set([2, 6, -1], "air").step(500);
    let reached = rig.events.iter().map(|event| event.pos.x).max().unwrap();
    assert!(reached > 48, "it got as far as x {reached}");
}

#[test]
fn what_a_moved_block_had_powered_names_its_going() {
    let mut rig = facing("piston", &["stone", "redstone_block"]);
    rig.set([2, 0, 1], "stone").set([2, 1, 1], "redstone_wire").set(POWER, "redstone_block").step(1);
    assert_eq!(rig.why([2, 1, 1])[..2], ["1: no longer powered", "1: stone pushed here by the piston at 0 1 0"]);
}

#[test]
fn dust_survives_on_a_piston_that_retracts_downward_only() {
    for (side, left) in [("down", "redstone_wire"), ("east", "air")] {
        let mut rig = Rig::new();
        rig.set(PISTON, &format!("piston[facing={side}]")).set(POWER, "redstone_block").step(3);
        rig.strict([0, 2, 0], "redstone_wire").set(POWER, "air").step(3).expect([0, 2, 0], left);
    }
}
