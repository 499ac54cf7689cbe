//! A daylight detector gives power by the sky's light and the height of the sun.

use std::f64::consts::{PI, TAU};

use super::signal::FULL;
use crate::block::prop::{INVERTED, POWER};
use crate::block::{Behaviour, BlockState, StateId};
use crate::geom::BlockPos;
use crate::sim::action::USE;
use crate::sim::component::{Component, Hooks, Output};
use crate::sim::{Context, Rule, UpdateFlags, nature};
use crate::world::DAY;

pub(super) const RULE: Rule = Rule("daylight");

const PERIOD: u64 = 20;

pub const COMPONENT: Component = Component::new(&[Behaviour::DaylightDetector], &[RULE], hooks);

fn hooks(state: &BlockState) -> Hooks {
    Hooks {
        block_entity_tick: Some(tick),
        used: Some(used),
        output: Output::all_sides(state.value(POWER)),
        ..Hooks::default()
    }
}

fn tick(world: &mut Context, pos: BlockPos, state: StateId) -> bool {
    if world.has_sky() && world.tick().is_multiple_of(PERIOD) {
        refresh(world, pos, state);
    }
    world.has_sky()
}

fn used(world: &mut Context, pos: BlockPos, state: StateId) -> bool {
    let state = world.with(state, INVERTED, !world.value(state, INVERTED));
    let change = world.set(pos, state, UpdateFlags::SHAPES, USE.because("the {block} was used").block(state));
    world.caused_by(change, |world| refresh(world, pos, state));
    true
}

fn refresh(world: &mut Context, pos: BlockPos, state: StateId) {
    let sky = world.light(pos).sky().saturating_sub(nature::sky_darkening(world));
    let strength = if world.value(state, INVERTED) {
        FULL - sky
    } else {
        // The angle is drawn a fifth of the way toward noon, so that dawn and dusk still count.
        (f64::from(sky) * (0.8 * sun_from_noon(world.time())).cos()).round() as u8
    };
    let reason = RULE.because("the daylight on it is {number}").number(sky);
    world.set(pos, world.with(state, POWER, strength), UpdateFlags::ALL, reason);
}

/// In radians, from 0 to π. The sun lingers by day.
fn sun_from_noon(time: u64) -> f64 {
    let phase = ((time % DAY) as f64 / DAY as f64 + 0.75).fract();
    let angle = (2.0 * phase + 0.5 - (phase * PI).cos() / 2.0) / 3.0 * TAU;
    angle.min(TAU - angle)
}
