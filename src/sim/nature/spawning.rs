//! Where creatures appear: by the materials underfoot, then by light and the distance to players.

use glam::DVec3;

use super::{Verdict, brightness, frost};
use crate::block::{Behaviour, Registry, StateId, Tag};
use crate::geom::{BlockPos, Direction};
use crate::sim::bodies::{self, Species, floor_of};
use crate::sim::{Chance, Rule, Simulation};
use crate::world::World;

pub(in crate::sim) const SPAWNING: Rule = Rule("spawning");

/// Of animals, and of monsters, for each player.
const CAP: usize = 16;
const CAP_FOR_ALL: usize = 128;
const TRIES_PER_TICK: u32 = 4;
const FROM_PLAYERS: std::ops::Range<f64> = 24.0..80.0;

/// Whether the materials let a land creature stand in this cell, light aside.
pub fn spawn_ok(world: &World, registry: &Registry, pos: BlockPos) -> Verdict {
    let [below, feet, head] = [pos - BlockPos::Y, pos, pos + BlockPos::Y]
        .map(|pos| (pos, &registry[world.block(pos).unwrap_or(StateId::AIR)]));
    let floor = below.1;
    let (holds, flag, words, (pos, state)) = if floor.material.blocks_motion && floor.material.never_buildable {
        (false, "never_buildable", "the {block} at {pos} is no floor: {material} is never buildable", below)
    } else if !floor.material.solid_blocking() {
        (false, "solid_blocking", "the {block} at {pos} is no floor: {material} is not solid-blocking", below)
    } else if !floor.shape.sturdy.contains(Direction::Up) && !floor.shape.is_opaque_cube() {
        (false, "model", "the {block} at {pos} is no floor: it has no full top", below)
    } else if floor.block.has(Tag::NoSpawn) {
        (false, "no_spawn", "nothing spawns on the {block} at {pos}, whatever its material", below)
    } else if feet.1.material.solid_blocking() {
        (false, "solid_blocking", "the {block} at {pos} leaves no room: {material} is solid-blocking", feet)
    } else if feet.1.material.liquid || feet.1.fluid.is_some() {
        (false, "liquid", "the {block} at {pos} would put its feet in liquid", feet)
    } else if head.1.material.solid_blocking() {
        (false, "solid_blocking", "the {block} at {pos} leaves no headroom: {material} is solid-blocking", head)
    } else {
        (true, "solid_blocking", "there is room on the {block} at {pos}, and {material} is solid-blocking", below)
    };
    Verdict::new(holds, flag, SPAWNING.because(words), pos, state)
}

pub(super) fn spawn(sim: &mut Simulation) {
    let cap = (CAP * sim.bodies.players().count().max(1)).min(CAP_FOR_ALL);
    let has_room = |sim: &Simulation, monsters| sim.bodies.creatures(monsters) < cap;
    if !sim.rules.do_mob_spawning || !(has_room(sim, true) || has_room(sim, false)) {
        return;
    }
    let chunks = sim.ticking_chunks();
    let mut chance = sim.chance(BlockPos::ZERO, "spawn");
    for _ in 0..TRIES_PER_TICK.min(chunks.len() as u32) {
        let chunk = chunks[chance.below(chunks.len() as u32) as usize];
        let column = chunk.origin() + BlockPos::new(chance.below(16) as i32, 0, chance.below(16) as i32);
        let Some((pos, verdict)) = site(sim, column, &mut chance) else { continue };
        let Some(species) = species_for(sim, pos, &mut chance) else { continue };
        if has_room(sim, species.is_monster()) && bodies::fits(sim, species, floor_of(pos)) {
            let birth = sim.note(pos, verdict.reason);
            sim.caused_by(Some(birth), |sim| bodies::add_creature(sim, species, floor_of(pos)));
        }
    }
}

/// A cell to stand in: on the surface, or as often a little way down from a random depth.
fn site(sim: &Simulation, column: BlockPos, chance: &mut Chance) -> Option<(BlockPos, Verdict)> {
    let nearest = |point: DVec3, scale: DVec3| {
        sim.bodies.players().map(|feet| ((feet - point) * scale).length()).reduce(f64::min)
    };
    if nearest(column.as_dvec3(), DVec3::new(1.0, 0.0, 1.0)).is_some_and(|distance| distance > FROM_PLAYERS.end) {
        return None;
    }
    let depth = if chance.one_in(2) { 0 } else { chance.below(128) as i32 };
    let start = frost::surface(sim, column)? + BlockPos::Y * (1 - depth);
    let cells = (0..8).map(|down| start - BlockPos::Y * down);
    let (pos, verdict) = cells.map(|pos| (pos, spawn_ok(&sim.world, &sim.registry, pos))).find(|site| site.1.holds)?;
    nearest(floor_of(pos), DVec3::ONE).is_none_or(|distance| FROM_PLAYERS.contains(&distance)).then_some((pos, verdict))
}

fn species_for(sim: &mut Simulation, pos: BlockPos, chance: &mut Chance) -> Option<Species> {
    let on_grass = sim.state(pos + Direction::Down).block.behaviour == Behaviour::Grass;
    let kinds = match brightness(sim, pos) {
        ..=7 if sim.rules.spawn_monsters => Species::MONSTERS,
        9.. if on_grass => Species::ANIMALS,
        _ => return None,
    };
    Some(kinds[chance.below(kinds.len() as u32) as usize])
}
