//! The creatures of a generated world stand about and wander. They mind drops, liquids and fire, and harm nobody.

use glam::DVec3;

use super::space::Space;
use super::walking::{Motion, Size, Stride};
use super::{Mover, any_heading};
use crate::entity::{Entity, Groups, Population, Wander};
use crate::geom::{Axis, Pose, cell_of};
use crate::sim::{Context, nature};

/// As a share of a player's walk.
const PACE: f64 = 0.3;
/// Further than this from every player, a creature vanishes and makes room for another.
const FORGOTTEN_BEYOND: f64 = 112.0;

/// Whether there is room for a creature where it stands.
pub(in crate::sim) fn fits(world: &Context, creature: &Entity) -> bool {
    let (space, bounds) = (world.space(&[]), creature.bounds());
    space.is_free(bounds) && !space.burns(bounds) && world.count_entities(bounds, Groups::LIVING) == 0
}

/// Adds a creature that will wander.
pub(in crate::sim) fn start_wandering(world: &mut Context, mut creature: Entity) {
    let heading = any_heading(&mut world.chance(creature.cell(), "heading"));
    creature.progress.wander = Some(Wander { east: heading.x, south: heading.z, walking: 0 });
    creature.yaw = yaw_of(heading);
    world.spawn(creature);
}

pub(super) fn is_forgotten(world: &Context, feet: DVec3) -> bool {
    let nearest = world.players().feet().map(|player| player.distance(feet)).reduce(f64::min);
    nearest.is_some_and(|distance| distance > FORGOTTEN_BEYOND)
}

fn yaw_of(heading: DVec3) -> f32 {
    Pose::looking_at(DVec3::ZERO, heading).yaw as f32
}

impl Mover<'_> {
    pub(super) fn tick_wanderer(&mut self) {
        self.is_settled = Some(false);
        let (cell, entity) = (self.entity.cell(), &mut self.entity);
        let Some(Wander { east, south, mut walking }) = entity.progress.wander else { return };
        let mut chance = self.world.chance(cell, "wander").mixed(entity.id.0);
        let is_monster = entity.kind.wanders == Some(Population::Monster);
        if is_monster && chance.one_in(100) && nature::sunlight(self.world, cell) > 11 {
            return self.discard();
        }
        let mut heading = DVec3::new(east, 0.0, south).normalize_or(DVec3::X);
        if walking == 0 && chance.one_in(100) {
            (heading, walking) = (any_heading(&mut chance), 20 + chance.below(60));
            entity.yaw = yaw_of(heading);
        }
        let [width, height] = entity.size().map(f64::from);
        let size = Size { width, height };
        let mut motion = Motion { feet: entity.pos, velocity: entity.motion, size, on_ground: entity.on_ground };
        if walking == 0 && motion.is_resting() && !chance.one_in(4) {
            return;
        }
        let moving = self.world.moving_boxes(motion.bounds().grown(2.0));
        let space = self.world.space(&moving);
        if walking > 0 {
            walking = if dares(space, &motion, heading) { walking - 1 } else { 0 };
            entity.progress.wander = Some(Wander { east: heading.x, south: heading.z, walking });
        }
        let heading = if walking > 0 { heading * PACE } else { DVec3::ZERO };
        let floats = space.immersion(motion.bounds()).is_some_and(|liquid| liquid.depth > height / 2.0);
        let is_loose = motion.work_loose(space);
        let jump = floats || (walking > 0 && motion.faces_ledge(space, heading));
        motion.walk(space, Stride { heading, jump, sneak: false });
        (entity.pos, entity.motion, entity.on_ground) = (motion.feet, motion.velocity, motion.on_ground);
        if !is_loose || space.burns(motion.bounds()) || is_forgotten(self.world, motion.feet) {
            return self.discard();
        }
        self.entered.extend(motion.bounds().grown(-1e-5).cells().cells());
        self.trodden = motion.on_ground.then(|| cell_of(motion.feet - DVec3::Y * 1e-5));
    }
}

/// Whether the next step is onto safe ground, or it is swimming already.
fn dares(space: Space, motion: &Motion, heading: DVec3) -> bool {
    let ahead = motion.bounds().moved(heading * motion.size.width);
    let drop = space.clip(ahead, Axis::Y, -1.5);
    let landing = ahead.moved(DVec3::Y * drop);
    let is_safe = (drop > -1.5 || !space.is_free(ahead)) && space.immersion(landing).is_none() && !space.burns(landing);
    space.is_loaded(ahead) && (is_safe || !motion.on_ground || space.immersion(motion.bounds()).is_some())
}
