//! A player who uses a bed at night, or in a thunderstorm, sleeps until morning.

use super::Click;
use crate::block::prop::OCCUPIED;
use crate::block::{Behaviour, BlockState, StateId};
use crate::geom::{BlockPos, Direction};
use crate::sim::action::USE;
use crate::sim::component::{Component, Hooks};
use crate::sim::nature::{self, Weather, WeatherKind, support};
use crate::sim::{Context, Reason, UpdateFlags};
use crate::world::DAY;

/// How many levels the sky must have lost for it to be dark enough.
const DUSK: u8 = 4;
/// From lying down to waking.
const SLEEP: u32 = 100;

pub const COMPONENT: Component = Component::new(&[Behaviour::Bed], &[], hooks);

fn hooks(_: &BlockState) -> Hooks {
    Hooks { used_with_item: Some(lie_down), tick: Some(wake), ..Hooks::default() }
}

fn halves(world: &Context, pos: BlockPos) -> impl Iterator<Item = BlockPos> + use<> {
    [pos].into_iter().chain(support::other_half(world.state(pos)).map(|side| pos + side))
}

fn occupy(world: &mut Context, pos: BlockPos, is_occupied: bool, reason: Reason) {
    for cell in halves(world, pos) {
        let state = world.with(world.get(cell), OCCUPIED, is_occupied);
        world.set(cell, state, UpdateFlags::ALL, reason);
    }
}

fn lie_down(world: &mut Context, pos: BlockPos, _: StateId, _: &mut Click) -> bool {
    if !world.has_sky() {
        world.not_simulated(pos, "the {block} at {pos} would have exploded");
    } else if halves(world, pos).any(|cell| world.conducts(cell + Direction::Up)) {
        world.refuse(pos, USE.because("nobody can lie down: the bed is obstructed"));
    } else if nature::sky_darkening(world) < DUSK {
        world.refuse(pos, USE.because("nobody can sleep: it is neither night nor a thunderstorm"));
    } else {
        occupy(world, pos, true, USE.because("a player lay down"));
        world.schedule(pos, SLEEP);
    }
    true
}

fn wake(world: &mut Context, pos: BlockPos, _: StateId) {
    if world.rules().do_daylight_cycle {
        world.set_time(world.time().saturating_add(DAY) / DAY * DAY);
    }
    if world.rules().do_weather_cycle {
        world.set_weather(Weather::new(WeatherKind::Clear));
    }
    occupy(world, pos, false, USE.because("the sleeper woke in the morning"));
}
