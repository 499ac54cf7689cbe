//! A composter fills with plants, a layer at a time and by chance, and then gives one bone meal.

use glam::DVec3;

use super::{Stack, items};
use crate::block::StateId;
use crate::geom::BlockPos;
use crate::sim::{Flags, Hooks, Rule, Simulation, bodies};

pub const RULE: Rule = Rule("composter");

const FULL: u8 = 7;
const READY: u8 = 8;
const ROTTING: u32 = 20;

pub fn hooks() -> Hooks {
    Hooks { placed: Some(placed), tick: Some(tick), used: Some(used), ..Hooks::default() }
}

fn level(sim: &Simulation, pos: BlockPos) -> u8 {
    sim.state(pos).number("level").unwrap_or(0)
}

fn fill_to(sim: &mut Simulation, pos: BlockPos, level: u8, text: &'static str) {
    sim.set(pos, sim.with_number(sim.get(pos), "level", level), Flags::ALL, RULE.because(text));
}

fn placed(sim: &mut Simulation, pos: BlockPos, _: StateId, _: StateId) {
    if level(sim, pos) == FULL {
        sim.schedule(pos, ROTTING);
    }
}

fn tick(sim: &mut Simulation, pos: BlockPos, _: StateId) {
    if level(sim, pos) == FULL {
        fill_to(sim, pos, READY, "its compost is ready");
    }
}

fn used(sim: &mut Simulation, pos: BlockPos, _: StateId) -> bool {
    harvest(sim, pos, |sim, item| {
        bodies::drop_item(sim, pos.as_dvec3() + DVec3::new(0.5, 1.01, 0.5), DVec3::ZERO, &item.name, item.count);
        true
    })
}

/// Whether it took the item. The first always makes a layer.
pub fn feed(sim: &mut Simulation, pos: BlockPos, item: &str) -> bool {
    let (level, percent) = (level(sim, pos), items::compost_percent(item));
    if percent == 0 || level >= FULL {
        return false;
    }
    if level == 0 || sim.chance(pos, "compost").below(100) < percent {
        fill_to(sim, pos, level + 1, "an item made another layer");
    }
    true
}

/// Empties it if it is ready and its bone meal is taken.
pub fn harvest(sim: &mut Simulation, pos: BlockPos, take: impl FnOnce(&mut Simulation, &Stack) -> bool) -> bool {
    let is_taken = level(sim, pos) == READY && take(sim, &Stack::new("bone_meal", 1));
    if is_taken {
        fill_to(sim, pos, 0, "its bone meal was taken");
    }
    is_taken
}
