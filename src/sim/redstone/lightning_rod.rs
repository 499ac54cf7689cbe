//! A lightning rod draws the bolts of a thunderstorm, and gives full power for eight ticks when one strikes it.

use std::iter::successors;

use crate::block::prop::{FACING, POWERED};
use crate::block::{Behaviour, BlockState, Form, StateId};
use crate::geom::{BlockBox, BlockPos, Direction};
use crate::sim::component::{Component, Hooks, Output, Phase};
use crate::sim::nature::WeatherKind;
use crate::sim::{Context, Reason, Rule, UpdateFlags};

const RULE: Rule = Rule("lightning");
const ROD: Behaviour = Behaviour::Named("lightning_rod");

const PULSE_TICKS: u32 = 8;
/// In a thunderstorm, a chunk has a bolt in one tick out of this many.
const BOLT_ODDS: u32 = 100_000;
/// How far away a rod draws a bolt from, in blocks.
const REACH: i32 = 128;
const COPPER_STAGES: usize = 4;

pub const COMPONENT: Component = Component::new(&[ROD], &[RULE], hooks).every_tick(Phase::AfterScheduledTicks, storm);

fn hooks(state: &BlockState) -> Hooks {
    Hooks {
        placed: Some(|world, pos, state, old| {
            if world.value(state, POWERED) && !world.same_block(old, state) {
                world.schedule(pos, PULSE_TICKS);
            }
        }),
        removed: Some(|world, pos, state, _| {
            if world.value(state, POWERED) {
                world.update_neighbors(pos - world.value(state, FACING), state);
            }
        }),
        tick: Some(|world, pos, state| set_powered(world, pos, state, false, RULE.because("its pulse ended"))),
        output: Output::all_sides(Output::full_if(state.value(POWERED))).strong(state.value(FACING).opposite()),
        ..Hooks::default()
    }
}

fn set_powered(world: &mut Context, pos: BlockPos, state: StateId, is_on: bool, reason: Reason) {
    let change = world.set(pos, world.with(state, POWERED, is_on), UpdateFlags::ALL, reason);
    world.caused_by(change, |world| {
        world.update_neighbors(pos - world.value(state, FACING), state);
        if is_on {
            world.schedule(pos, PULSE_TICKS);
        }
    });
}

/// Only the bolts that a rod draws come down. In the game the others light fires.
fn storm(world: &mut Context) {
    if world.weather().kind != WeatherKind::Thunder || !world.has_sky() {
        return;
    }
    for chunk in world.ticking_chunks() {
        let mut chance = world.chance(chunk.origin(), "lightning");
        if chance.one_in(BOLT_ODDS) {
            let column = chunk.origin() + BlockPos::new(chance.below(16) as i32, 0, chance.below(16) as i32);
            if let Some(rod) = nearest_rod(world, column) {
                strike(world, rod);
            }
        }
    }
}

/// The nearest that has nothing above it.
fn nearest_rod(world: &Context, column: BlockPos) -> Option<BlockPos> {
    let corner = BlockPos::new(REACH, 0, REACH);
    let tops = BlockBox::new(column - corner, column + corner).cells().filter_map(|column| world.highest_block(column));
    let distance = |rod: &BlockPos| (*rod - column).with_y(0).length_squared();
    let rods = tops.filter(|&top| world.behaviour_at(top) == ROD && world.is_ticking(top));
    rods.filter(|rod| distance(rod) <= REACH * REACH).min_by_key(distance)
}

/// A bolt comes down on the block at `pos`. It powers a rod, and takes the weathering off copper.
pub(in crate::sim) fn strike(world: &mut Context, pos: BlockPos) {
    let (reason, mut struck) = (RULE.because("struck by lightning"), vec![pos]);
    if world.behaviour_at(pos) == ROD {
        struck.push(pos - world.state(pos).value(FACING));
    } else {
        world.not_simulated(pos + Direction::Up, "the lightning might have lit a fire at {pos}");
    }
    for cell in struck {
        let stages = successors(world.form(world.get(cell), Form::Scraped), |&state| world.form(state, Form::Scraped));
        if let Some(bright) = stages.take(COPPER_STAGES).last() {
            world.transmute(cell, bright, reason);
        }
    }
    if world.behaviour_at(pos) == ROD {
        set_powered(world, pos, world.get(pos), true, reason);
    }
}
