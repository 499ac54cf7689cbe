//! Creatures stand about and wander. They mind drops, liquids and fire, and harm nobody.

use glam::DVec3;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantNames};

use super::motion::{Motion, Size, Stride};
use super::space::Space;
use super::{Body, Kind, add, any_heading, saved, space};
use crate::geom::{Axis, cell_of};
use crate::sim::{Simulation, nature};

/// As a share of a player's walk.
const PACE: f64 = 0.3;
/// Further than this from every player, a creature vanishes and makes room for another.
const FORGOTTEN_BEYOND: f64 = 112.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantNames, Serialize, Deserialize)]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
#[serde(rename_all = "snake_case")]
pub enum Species {
    Pig,
    Sheep,
    Cow,
    Zombie,
    Skeleton,
}

impl Species {
    pub(in crate::sim) const ANIMALS: &[Self] = &[Self::Pig, Self::Sheep, Self::Cow];
    pub(in crate::sim) const MONSTERS: &[Self] = &[Self::Zombie, Self::Skeleton];

    pub(in crate::sim) fn is_monster(self) -> bool {
        Self::MONSTERS.contains(&self)
    }

    fn size(self) -> Size {
        let (width, height) = match self {
            Self::Pig => (0.9, 0.9),
            Self::Sheep => (0.9, 1.3),
            Self::Cow => (0.9, 1.4),
            Self::Zombie | Self::Skeleton => (0.6, 1.95),
        };
        Size { width, height }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Creature {
    pub species: Species,
    #[serde(with = "saved::exact")]
    pub heading: DVec3,
    /// For how many more ticks it walks.
    walking: u32,
}

/// Whether there is room for one here.
pub(in crate::sim) fn fits(sim: &Simulation, species: Species, feet: DVec3) -> bool {
    let bounds = species.size().at(feet);
    space(sim).is_free(bounds) && !space(sim).burns(bounds) && sim.bodies.touching(bounds).0 == 0
}

pub(in crate::sim) fn add_creature(sim: &mut Simulation, species: Species, feet: DVec3) {
    let heading = any_heading(&mut sim.chance(cell_of(feet), "heading"));
    add(sim, Kind::Creature(Creature { species, heading, walking: 0 }), species.size(), feet, DVec3::ZERO);
}

pub(super) fn is_forgotten(sim: &Simulation, body: &Body) -> bool {
    body.is_alive() && is_far(sim, body.motion.feet)
}

fn is_far(sim: &Simulation, feet: DVec3) -> bool {
    sim.bodies
        .players()
        .map(|player| player.distance(feet))
        .reduce(f64::min)
        .is_some_and(|near| near > FORGOTTEN_BEYOND)
}

impl Creature {
    /// False once it is gone. `index` sets it apart from others in its cell.
    pub fn advance(&mut self, sim: &mut Simulation, motion: &mut Motion, index: usize) -> bool {
        let cell = cell_of(motion.feet);
        let mut chance = sim.chance(cell, "wander").mixed(index as u64);
        if self.species.is_monster() && chance.one_in(100) && nature::sunlight(sim, cell) > 11 {
            return false;
        }
        let space = space(sim);
        if self.walking == 0 && chance.one_in(100) {
            (self.heading, self.walking) = (any_heading(&mut chance), 20 + chance.below(60));
        }
        if self.walking > 0 {
            self.walking = if self.dares(space, motion) { self.walking - 1 } else { 0 };
        }
        if self.walking == 0 && motion.is_resting() && !chance.one_in(4) {
            return true;
        }
        let heading = if self.walking > 0 { self.heading * PACE } else { DVec3::ZERO };
        let floats = space.immersion(motion.bounds()).is_some_and(|liquid| liquid.depth > motion.size.height / 2.0);
        let is_loose = motion.work_loose(space);
        let jump = floats || (self.walking > 0 && motion.faces_ledge(space, heading));
        motion.walk(space, Stride { heading, jump, sneak: false });
        is_loose && !space.burns(motion.bounds()) && !is_far(sim, motion.feet)
    }

    /// Whether the next step is onto safe ground, or it is swimming already.
    fn dares(&self, space: Space, motion: &Motion) -> bool {
        let ahead = motion.bounds().moved(self.heading * motion.size.width);
        let drop = space.clip(ahead, Axis::Y, -1.5);
        let landing = ahead.moved(DVec3::Y * drop);
        let is_safe =
            (drop > -1.5 || !space.is_free(ahead)) && space.immersion(landing).is_none() && !space.burns(landing);
        space.is_loaded(ahead) && (is_safe || !motion.on_ground || space.immersion(motion.bounds()).is_some())
    }
}
