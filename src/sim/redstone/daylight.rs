//! A daylight detector gives power by the sky's light and the height of the sun.

use std::f64::consts::{PI, TAU};

use super::signal::FULL;
use crate::block::StateId;
use crate::geom::BlockPos;
use crate::sim::action::USE;
use crate::sim::{Flags, Hooks, Rule, Simulation, nature};
use crate::world::DAY;

pub const RULE: Rule = Rule("daylight");

const PERIOD: u64 = 20;

pub fn hooks() -> Hooks {
    Hooks { machine: Some(machine), used: Some(used), ..Hooks::default() }
}

fn machine(sim: &mut Simulation, pos: BlockPos, state: StateId) -> bool {
    if sim.has_sky && sim.tick.is_multiple_of(PERIOD) {
        refresh(sim, pos, state);
    }
    sim.has_sky
}

fn used(sim: &mut Simulation, pos: BlockPos, state: StateId) -> bool {
    let state = sim.with_flag(state, "inverted", !sim.registry[state].is("inverted"));
    let change = sim.set(pos, state, Flags::SHAPES, USE.because("the {block} was used").block(state));
    sim.caused_by(change, |sim| refresh(sim, pos, state));
    true
}

fn refresh(sim: &mut Simulation, pos: BlockPos, state: StateId) {
    sim.flush_light();
    let sky = sim.world.light(pos).unwrap_or_default().sky().saturating_sub(nature::sky_darkening(sim));
    let strength = if sim.registry[state].is("inverted") {
        FULL - sky
    } else {
        // The angle is drawn a fifth of the way toward noon, so that dawn and dusk still count.
        (f64::from(sky) * (0.8 * sun_from_noon(sim.time)).cos()).round() as u8
    };
    let reason = RULE.because("the daylight on it is {number}").number(sky);
    sim.set(pos, sim.with_number(state, "power", strength), Flags::ALL, reason);
}

/// In radians, from 0 to π. The sun lingers by day.
fn sun_from_noon(time: u64) -> f64 {
    let phase = ((time % DAY) as f64 / DAY as f64 + 0.75).fract();
    let angle = (2.0 * phase + 0.5 - (phase * PI).cos() / 2.0) / 3.0 * TAU;
    angle.min(TAU - angle)
}
