//! Where creatures appear: by the materials underfoot, then by light and the distance to players.

use glam::DVec3;

use super::Verdict;
use super::light::brightness;
use crate::block::{Behaviour, Registry, StateId, Tag};
use crate::entity::{Entity, EntityKind, Population};
use crate::geom::{BlockPos, Direction};
use crate::sim::component::{Component, Phase};
use crate::sim::entities::{fits, floor_of, start_wandering};
use crate::sim::{Chance, Context, Rule};
use crate::world::World;

pub(in crate::sim) const SPAWNING: Rule = Rule("spawning");

/// Of animals, and of monsters, for each player.
const CAP: usize = 16;
const CAP_FOR_ALL: usize = 128;
const TRIES_PER_TICK: u32 = 4;
const FROM_PLAYERS: std::ops::Range<f64> = 24.0..80.0;

pub const COMPONENT: Component = Component::shared(&[SPAWNING], |_| None).every_tick(Phase::BeforeClock, spawn);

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

fn spawn(world: &mut Context) {
    let cap = (CAP * world.players().feet().count().max(1)).min(CAP_FOR_ALL);
    let has_room = |world: &Context, population| world.count_wanderers(population) < cap;
    if !world.rules().do_mob_spawning || !(has_room(world, Population::Monster) || has_room(world, Population::Animal))
    {
        return;
    }
    let chunks = world.ticking_chunks();
    let mut chance = world.chance(BlockPos::ZERO, "spawn");
    for _ in 0..TRIES_PER_TICK.min(chunks.len() as u32) {
        let chunk = chunks[chance.below(chunks.len() as u32) as usize];
        let column = chunk.origin() + BlockPos::new(chance.below(16) as i32, 0, chance.below(16) as i32);
        let Some((pos, verdict)) = site(world, column, &mut chance) else { continue };
        let Some(creature) = creature_for(world, pos, &mut chance) else { continue };
        if creature.kind.wanders.is_some_and(|population| has_room(world, population)) && fits(world, &creature) {
            let birth = world.note(pos, verdict.reason);
            world.caused_by(Some(birth), |world| start_wandering(world, creature));
        }
    }
}

/// A cell to stand in: on the surface, or as often a little way down from a random depth.
fn site(world: &Context, column: BlockPos, chance: &mut Chance) -> Option<(BlockPos, Verdict)> {
    let nearest = |point: DVec3, scale: DVec3| {
        world.players().feet().map(|feet| ((feet - point) * scale).length()).reduce(f64::min)
    };
    if nearest(column.as_dvec3(), DVec3::new(1.0, 0.0, 1.0)).is_some_and(|distance| distance > FROM_PLAYERS.end) {
        return None;
    }
    let depth = if chance.one_in(2) { 0 } else { chance.below(128) as i32 };
    let start = world.surface(column)? + BlockPos::Y * (1 - depth);
    let cells = (0..8).map(|down| start - BlockPos::Y * down);
    let (pos, verdict) = cells.map(|pos| (pos, world.spawn_ok(pos))).find(|site| site.1.holds)?;
    nearest(floor_of(pos), DVec3::ONE).is_none_or(|distance| FROM_PLAYERS.contains(&distance)).then_some((pos, verdict))
}

fn creature_for(world: &mut Context, pos: BlockPos, chance: &mut Chance) -> Option<Entity> {
    let on_grass = world.state(pos + Direction::Down).block.behaviour == Behaviour::Grass;
    let population = match brightness(world, pos) {
        ..=7 if world.rules().spawn_monsters => Population::Monster,
        9.. if on_grass => Population::Animal,
        _ => return None,
    };
    let kinds: Vec<_> = EntityKind::all().filter(|kind| kind.wanders == Some(population)).collect();
    Some(Entity::new(kinds[chance.below(kinds.len() as u32) as usize].clone(), floor_of(pos)))
}
