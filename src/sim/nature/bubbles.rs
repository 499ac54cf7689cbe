//! A column of bubbles rises at once through the still water over soul sand or magma.

use crate::block::{Behaviour, StateId, Tag};
use crate::geom::BlockPos;
use crate::geom::Direction::{self, Down, Up};
use crate::sim::{Flags, Hooks, Reason, Rule, Simulation};

pub(super) const BUBBLES: Rule = Rule("bubbles");

const FORMING: u32 = 20;
const CHANGING: u32 = 5;

pub(super) fn hooks() -> Hooks {
    Hooks { shape: Some(shape), tick: Some(tick), ..Hooks::default() }
}

/// The source at `pos` was placed or updated.
pub(super) fn stir(sim: &mut Simulation, pos: BlockPos) {
    if drag_of(sim, pos + Down).is_some() && sim.get(pos) == sim.registry.named("water") {
        sim.schedule(pos, FORMING);
    }
}

/// If the block makes bubbles, whether they drag down.
fn drag_of(sim: &Simulation, base: BlockPos) -> Option<bool> {
    let block = &sim.state(base).block;
    (block.has(Tag::BubblesUp) || block.has(Tag::BubblesDown)).then(|| block.has(Tag::BubblesDown))
}

/// What a column's cell should hold, by the block below it.
fn wanted(sim: &Simulation, pos: BlockPos) -> StateId {
    match drag_of(sim, pos + Down) {
        Some(drags) => sim.with_flag(sim.registry.named("bubble_column"), "drag", drags),
        None if sim.part_at(pos + Down).behaviour == Behaviour::BubbleColumn => sim.get(pos + Down),
        None => sim.registry.named("water"),
    }
}

fn shape(
    sim: &mut Simulation,
    pos: BlockPos,
    _: StateId,
    toward: Direction,
    other: StateId,
) -> Option<(StateId, Reason)> {
    let water = sim.registry.named("water");
    if toward == Down || toward == Up && other == water || wanted(sim, pos) == water {
        sim.schedule(pos, CHANGING);
    }
    None
}

pub(super) fn tick(sim: &mut Simulation, pos: BlockPos, _: StateId) {
    let (state, water) = (wanted(sim, pos), sim.registry.named("water"));
    let text = if state == water {
        "no bubbles rise from the {block} at {pos}"
    } else {
        "bubbles rise from the {block} at {pos}"
    };
    let reason = BUBBLES.because(text).at(pos + Down).block(sim.get(pos + Down));
    let mut cell = pos;
    while (sim.get(cell) == water || sim.part_at(cell).behaviour == Behaviour::BubbleColumn)
        && (sim.set(cell, state, Flags::SHAPES, reason).is_some() || cell == pos)
    {
        cell = cell + Up;
    }
}
