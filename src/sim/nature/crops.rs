//! Soil and its crops, cactus and cane.

use super::{GROWTH, liquid, noon_brightness, weather};
use crate::block::{Behaviour, StateId, Support};
use crate::geom::{BlockBox, BlockPos, Direction};
use crate::sim::{Flags, Hooks, Simulation};

const WET: u8 = 7;
const TALLEST: i32 = 3;

pub(super) fn water_soil(sim: &mut Simulation, pos: BlockPos, id: StateId) {
    let moisture = sim.registry[id].number("moisture").unwrap_or(0);
    let near = BlockBox::new(pos - BlockPos::new(4, 0, 4), pos + BlockPos::new(4, 1, 4));
    let above = pos + Direction::Up;
    let (moisture, reason) = if let Some(water) = near.cells().find(|&cell| liquid::is_cool(sim, cell)) {
        (WET, GROWTH.because("watered by the {block} at {pos}").at(water).block(sim.get(water)))
    } else if weather::rains_at(sim, above) {
        (WET, GROWTH.because("watered by rain"))
    } else if moisture > 0 {
        (moisture - 1, GROWTH.because("dried: there is no water within 4 blocks"))
    } else {
        if let Some(dirt) = sim.registry[id].block.becomes
            && sim.state(above).block.support != Support::Farmland
        {
            sim.set(pos, dirt, Flags::ALL, GROWTH.because("dried out, with nothing planted"));
        }
        return;
    };
    sim.set(pos, sim.with_number(id, "moisture", moisture), Flags::SHAPES, reason);
}

/// Soil and paths turn to dirt a tick after something solid comes to lie on them.
pub(super) fn flat_ground_hooks() -> Hooks {
    Hooks {
        shape: Some(|sim, pos, _, toward, _| {
            if toward == Direction::Up && is_pressed(sim, pos) {
                sim.schedule(pos, 1);
            }
            None
        }),
        tick: Some(|sim, pos, id| {
            if let Some(dirt) = sim.successor(id).filter(|_| is_pressed(sim, pos)) {
                let reason = GROWTH.because("pressed flat by the {block} at {pos}: {material} is solid");
                sim.set(pos, dirt, Flags::ALL, reason.at(pos + Direction::Up).block(sim.get(pos + Direction::Up)));
            }
        }),
        ..Hooks::default()
    }
}

fn is_pressed(sim: &Simulation, pos: BlockPos) -> bool {
    let above = sim.state(pos + Direction::Up);
    above.material.solid && !matches!(above.block.behaviour, Behaviour::FenceGate | Behaviour::MovingPiston)
}

pub(super) fn ripen(sim: &mut Simulation, pos: BlockPos, id: StateId) {
    let Some(older) = older(sim, id) else { return };
    let light = noon_brightness(sim, pos);
    if light >= 9 && sim.chance(pos, "crop").one_in((25.0 / vigour(sim, pos)) as u32 + 1) {
        sim.set(pos, older, Flags::SHAPES, GROWTH.because("grew, in light {number}").number(light));
    }
}

/// Cactus and cane age at the top, and add a block each time that the age runs out.
pub(super) fn grow_taller(sim: &mut Simulation, pos: BlockPos, id: StateId) {
    let (above, plant) = (pos + Direction::Up, &sim.registry[id]);
    let is_tallest = (1..TALLEST).all(|down| sim.state(pos - BlockPos::Y * down).name() == plant.name());
    if is_tallest || !sim.state(above).is_air() {
        return;
    }
    if let Some(older) = older(sim, id) {
        sim.set(pos, older, Flags::QUIET, GROWTH.because("aged by a random tick"));
        return;
    }
    let young = sim.with_number(id, "age", 0);
    sim.set(pos, young, Flags::QUIET, GROWTH.because("put out a new block at {pos}").at(above));
    sim.set(above, young, Flags::ALL, GROWTH.because("grew from the {block} at {pos}").at(pos).block(id));
}

/// The state that is one `age` further on, unless this is the last.
fn older(sim: &Simulation, id: StateId) -> Option<StateId> {
    let state = &sim.registry[id];
    let older = state.block.property("age")?.values.get(usize::from(state.number("age")?) + 1)?;
    Some(sim.registry.with(id, "age", older))
}

/// Wet soil under and around a crop speeds it. Its own kind packed around it halves that.
fn vigour(sim: &Simulation, pos: BlockPos) -> f32 {
    let fed: f32 = itertools::iproduct!(-1..=1, -1..=1)
        .map(|(x, z)| {
            let soil = sim.state(pos + BlockPos::new(x, -1, z));
            let food = match (soil.block.behaviour, soil.number("moisture")) {
                (Behaviour::Soil, Some(1..)) => 3.0,
                (Behaviour::Soil, _) => 1.0,
                _ => 0.0,
            };
            if (x, z) == (0, 0) { food } else { food / 4.0 }
        })
        .sum();
    let name = sim.state(pos).name();
    let along = |x, z| [1, -1].into_iter().any(|sign| sim.state(pos + BlockPos::new(x, 0, z) * sign).name() == name);
    let crowded = (along(1, 0) && along(0, 1)) || along(1, 1) || along(1, -1);
    (1.0 + fed) / if crowded { 2.0 } else { 1.0 }
}
