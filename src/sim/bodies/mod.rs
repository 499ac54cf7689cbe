//! Everything that moves freely among the blocks: dropped items, falling blocks, lit TNT, creatures and players.

mod creature;
mod items;
mod motion;
mod player;
mod saved;
mod sight;
mod space;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DVec3;
use serde::{Deserialize, Serialize};

pub use creature::Species;
pub(super) use creature::{add_creature, fits};
pub(super) use items::{drop_item, take_items};
pub use player::{Intent, Player};
pub use saved::SavedBodies;
pub use sight::{Build, Seen, Sight};
pub use space::{Space, colliders};

use self::creature::Creature;
use self::motion::{Motion, Size};
use super::{Chance, EventId, Simulation, nature};
use crate::block::StateId;
use crate::geom::{Aabb, BlockPos, Direction, cell_of};

/// A little under a cell, so that it falls down a shaft.
const BLOCK_SIZE: Size = Size { width: 0.98, height: 0.98 };
/// How long the cloud of a blast is seen.
const SMOKE_TICKS: u32 = 12;
/// Further fuses burn on into the next tick, so that a mountain of TNT does not stall the world.
const BLASTS_PER_TICK: u32 = 64;
/// How far a piston moves a body in a tick.
const FURTHEST_SHOVE: f64 = 0.51;
/// The age of a body that is dropped at the end of the tick.
const GONE: u32 = u32::MAX;

/// How many of each item, by name.
type Inventory = BTreeMap<Arc<str>, u32>;

#[derive(Clone, Debug, Default)]
pub struct Bodies {
    /// Oldest first.
    all: Vec<Body>,
    /// Where each player's feet are. Viewers move their own and report them.
    players: Vec<(Arc<str>, DVec3)>,
    inventories: Arc<BTreeMap<Arc<str>, Inventory>>,
}

/// `B` stands for a block: its id here, and its name in a file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Body<B = StateId> {
    kind: Kind<B>,
    motion: Motion,
    age: u32,
    #[serde(skip)]
    cause: Option<EventId>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Kind<B> {
    Item { name: Arc<str>, count: u32 },
    Falling { block: B },
    Lit { block: B, fuse: u32 },
    Creature(Creature),
    Smoke,
}

impl Body {
    fn is_alive(&self) -> bool {
        matches!(self.kind, Kind::Creature(_))
    }
}

impl Bodies {
    /// What a player carries, in order of name.
    pub fn inventory(&self, player: &str) -> impl Iterator<Item = (&str, u32)> {
        self.inventories.get(player).into_iter().flatten().map(|(item, count)| (&**item, *count))
    }

    /// How many players and creatures overlap the box, and how many bodies of all kinds.
    pub(super) fn touching(&self, area: Aabb) -> (usize, usize) {
        let players = self.players().filter(|&feet| Player::bounds_at(feet).overlaps(area)).count();
        let inside = self.all.iter().filter(|body| body.kind != Kind::Smoke && body.motion.bounds().overlaps(area));
        inside.fold((players, players), |(living, all), body| (living + usize::from(body.is_alive()), all + 1))
    }

    pub(super) fn players(&self) -> impl Iterator<Item = DVec3> {
        self.players.iter().map(|(_, feet)| *feet)
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.all[..])
    }

    pub(super) fn set_players(&mut self, players: Vec<(Arc<str>, DVec3)>) {
        self.players = players;
    }

    /// How many monsters there are, or how many animals.
    pub(super) fn creatures(&self, monsters: bool) -> usize {
        let is_counted = |body: &&Body| matches!(&body.kind, Kind::Creature(it) if it.species.is_monster() == monsters);
        self.all.iter().filter(is_counted).count()
    }

    pub(super) fn give(&mut self, player: &Arc<str>, item: &Arc<str>, count: u32) {
        if count > 0 {
            let inventory = Arc::make_mut(&mut self.inventories).entry(Arc::clone(player)).or_default();
            let held = inventory.entry(Arc::clone(item)).or_default();
            *held = held.saturating_add(count);
        }
    }

    /// Takes one of an item from a player. False if they have none.
    pub(super) fn spend(&mut self, player: &str, item: &str) -> bool {
        let Some(inventory) = Arc::make_mut(&mut self.inventories).get_mut(player) else { return false };
        let spent = inventory.get_mut(item).map(|count| *count = count.saturating_sub(1)).is_some();
        inventory.retain(|_, count| *count > 0);
        spent
    }
}

fn add(sim: &mut Simulation, kind: Kind<StateId>, size: Size, feet: DVec3, velocity: DVec3) {
    let motion = Motion { feet, velocity, size, on_ground: false };
    sim.bodies.all.push(Body { kind, motion, age: 0, cause: sim.cause() });
}

/// The middle of a cell's floor.
pub(super) fn floor_of(pos: BlockPos) -> DVec3 {
    pos.as_dvec3() + DVec3::new(0.5, 0.0, 0.5)
}

pub(super) fn add_falling(sim: &mut Simulation, pos: BlockPos, block: StateId) {
    add(sim, Kind::Falling { block }, BLOCK_SIZE, floor_of(pos), DVec3::ZERO);
}

pub(super) fn add_lit(sim: &mut Simulation, pos: BlockPos, velocity: DVec3, block: StateId, fuse: u32) {
    add(sim, Kind::Lit { block, fuse }, BLOCK_SIZE, floor_of(pos), velocity);
}

/// A level unit vector. It takes no sines, which differ between platforms.
pub(super) fn any_heading(chance: &mut Chance) -> DVec3 {
    DVec3::new(chance.unit() - 0.5, 0.0, chance.unit() - 0.5).normalize_or(DVec3::X)
}

fn space(sim: &Simulation) -> Space<'_> {
    Space { world: &sim.world, registry: &sim.registry }
}

/// Moves every body in a ticking chunk. They stay listed meanwhile, for the plates and blasts that look for them.
pub(super) fn tick(sim: &mut Simulation) {
    for (_, feet) in sim.bodies.players.clone() {
        touch_blocks(sim, Player::bounds_at(feet));
    }
    let mut blasts_left = BLASTS_PER_TICK;
    for index in 0..sim.bodies.all.len() {
        let body = &sim.bodies.all[index];
        if body.age != GONE && sim.is_ticking(cell_of(body.motion.feet)) {
            sim.caused_by(body.cause, |sim| tick_one(sim, index, &mut blasts_left));
        } else if creature::is_forgotten(sim, body) {
            sim.bodies.all[index].age = GONE;
        }
    }
    items::tidy(&mut sim.bodies);
    sim.bodies.all.retain(|body| body.age != GONE);
}

fn tick_one(sim: &mut Simulation, index: usize, blasts_left: &mut u32) {
    let mut body = sim.bodies.all[index].clone();
    let before = body.motion;
    body.age = (body.age + 1).min(GONE - 1);
    if !advance(sim, &mut body, index, blasts_left) || space(sim).is_below_world(cell_of(body.motion.feet)) {
        sim.bodies.all[index].age = GONE;
        return;
    }
    let (bounds, is_restless) = (body.motion.bounds(), body.motion != before || body.age.is_multiple_of(4));
    sim.bodies.all[index] = body;
    if is_restless {
        touch_blocks(sim, bounds);
    }
}

fn touch_blocks(sim: &mut Simulation, bounds: Aabb) {
    for pos in bounds.grown(-space::TOUCHING).cells().cells() {
        sim.entity_inside(pos);
    }
    nature::tread(sim, cell_of(bounds.center().with_y(bounds.min.y - space::TOUCHING)));
}

/// False once the body is gone.
fn advance(sim: &mut Simulation, body: &mut Body, index: usize, blasts_left: &mut u32) -> bool {
    match &mut body.kind {
        Kind::Item { name, count } => items::advance(sim, name, *count, &mut body.motion, body.age),
        Kind::Creature(creature) => creature.advance(sim, &mut body.motion, index),
        Kind::Falling { block } => {
            body.motion.tumble(space(sim));
            !nature::land(sim, cell_of(body.motion.feet), *block, body.motion.on_ground)
        }
        Kind::Lit { fuse, .. } => {
            body.motion.drift(space(sim));
            body.motion.tumble(space(sim));
            if body.age >= *fuse && *blasts_left > 0 {
                *blasts_left -= 1;
                nature::explode(sim, body.motion.feet + DVec3::Y * BLOCK_SIZE.height / 16.0);
                (body.kind, body.age) = (Kind::Smoke, 0);
            }
            true
        }
        Kind::Smoke => body.age < SMOKE_TICKS,
    }
}

/// Throws back the bodies within `radius` that no block shelters, and destroys the items and creatures in its inner half.
pub(super) fn feel_blast(sim: &mut Simulation, centre: DVec3, radius: f64) {
    let space = Space { world: &sim.world, registry: &sim.registry };
    for body in &mut sim.bodies.all {
        let away = body.motion.feet - centre;
        let force = 1.0 - away.length() / radius;
        if force > 0.0 && body.kind != Kind::Smoke && space.is_clear_between(centre, body.motion.bounds().center()) {
            body.motion.velocity += away.normalize_or_zero() * force;
            if force > 0.5 && matches!(body.kind, Kind::Item { .. } | Kind::Creature(_)) {
                body.age = GONE;
            }
        }
    }
}

/// Pushes the bodies in `area` towards its far side, as a piston does, and leaves them going that way at least at `speed`.
pub(super) fn shove(sim: &mut Simulation, area: Aabb, direction: Direction, speed: f64) {
    let (axis, ahead) = (direction.axis() as usize, direction.offset().as_dvec3());
    let space = Space { world: &sim.world, registry: &sim.registry };
    for body in sim.bodies.all.iter_mut().filter(|body| body.motion.bounds().overlaps(area)) {
        let bounds = body.motion.bounds();
        let depth = if direction.is_positive() { area.max - bounds.min } else { bounds.max - area.min };
        body.motion.feet += motion::slide(space, bounds, ahead * (depth[axis] + 0.01).min(FURTHEST_SHOVE));
        body.motion.velocity += ahead * (speed - body.motion.velocity.dot(ahead)).max(0.0);
        body.motion.on_ground = false;
    }
}
