//! Ice and snow form in the cold and melt in block light.

use super::{light_at, liquid, support, weather};
use crate::block::{Behaviour, StateId};
use crate::geom::{BlockPos, ChunkPos, Direction};
use crate::sim::{Flags, Rule, Simulation};

pub(super) const MELTING: Rule = Rule("melting");
pub(super) const FREEZING: Rule = Rule("freezing");

/// Nothing freezes in this much block light.
const THAWING_LIGHT: u8 = 10;

pub(super) fn melt(sim: &mut Simulation, pos: BlockPos, id: StateId) {
    let light = light_at(sim, pos).block();
    let state = &sim.registry[id];
    if light + state.opacity > 11 && light > 0 {
        let left = if state.block.behaviour == Behaviour::Ice { meltwater(sim) } else { StateId::AIR };
        sim.set(pos, left, Flags::ALL, MELTING.because("melted in block light {number}").number(light));
    }
}

/// Water, which boils away in the nether.
pub(in crate::sim) fn meltwater(sim: &Simulation) -> StateId {
    if sim.ultrawarm { StateId::AIR } else { sim.registry.named("water") }
}

/// At the usual random tick speed, one column of a chunk is visited every 16 ticks.
pub(super) fn precipitate(sim: &mut Simulation) {
    let speed = sim.rules.random_tick_speed.min(crate::sim::game_rules::FASTEST_RANDOM_TICKS);
    if speed == 0 || !sim.has_sky {
        return;
    }
    for chunk in sim.ticking_chunks() {
        let mut chance = sim.chance(chunk.origin(), "frost");
        for _ in 0..speed / 48 + u32::from(chance.below(48) < speed % 48) {
            chill(sim, chunk.origin() + BlockPos::new(chance.below(16) as i32, 0, chance.below(16) as i32));
        }
    }
}

/// The highest cell of a column that stops rain.
pub(super) fn surface(sim: &Simulation, column: BlockPos) -> Option<BlockPos> {
    let stops_rain = |id: StateId| sim.registry[id].material.blocks_motion || sim.registry[id].fluid.is_some();
    Some(column.with_y(sim.world.chunk(ChunkPos::of(column))?.highest(column.x, column.z, stops_rain)?))
}

fn chill(sim: &mut Simulation, column: BlockPos) {
    let Some(top) = surface(sim, column).filter(|&top| weather::is_cold(sim, top)) else { return };
    let at_shore = || !Direction::HORIZONTAL.into_iter().all(|side| liquid::is_cool(sim, top + side));
    if sim.get(top) == meltwater(sim) && at_shore() && light_at(sim, top).block() < THAWING_LIGHT {
        sim.set(
            top,
            sim.registry.named("ice"),
            Flags::ALL,
            FREEZING.because("froze: it is still, cold and by a shore"),
        );
    }
    let (above, snow) = (top + Direction::Up, sim.registry.named("snow"));
    let depth = sim.state(above).number("layers").unwrap_or(0);
    let snow = sim.with_number(snow, "layers", depth + 1);
    if sim.weather.is_wet()
        && u32::from(depth) < sim.rules.snow_accumulation_height
        && (sim.state(above).is_air() || sim.state(above).block.behaviour == Behaviour::SnowLayer)
        && support::stands(sim, above, snow)
        && light_at(sim, above).block() < THAWING_LIGHT
    {
        sim.set(
            above,
            snow,
            Flags::ALL,
            FREEZING.because("snow settled on the {block} at {pos}").at(top).block(sim.get(top)),
        );
    }
}
