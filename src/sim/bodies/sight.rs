//! What bodies look like, to a renderer and to a script.

use glam::{DVec3, Vec2};
use serde::Serialize;

use super::{Bodies, Body, GONE, Kind, SMOKE_TICKS, Species};
use crate::block::{Registry, StateId};
use crate::geom::{BlockBox, BlockPos, Pose};
use crate::picture::Rgb;

/// More smoke than this would only hide itself.
const MOST_CLOUDS: u32 = 24;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sight {
    /// A block off the grid, with its lowest north-west corner `at`. A whole one has size 1.
    Block { state: StateId, at: DVec3, size: f32, flashing: bool },
    /// A few coloured boxes. `size` is the width and height, `color` the coat's and `skin` the head's.
    Figure { build: Build, feet: DVec3, yaw: f64, size: Vec2, color: Rgb, skin: Rgb },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Build {
    Biped,
    Quadruped,
    /// A single box.
    Lump,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Seen {
    /// `item`, `falling`, `tnt` or `creature`.
    pub kind: &'static str,
    pub name: String,
    pub count: u32,
    pub pos: DVec3,
}

impl Bodies {
    /// Every body but the players, oldest first.
    pub fn list(&self, registry: &Registry) -> Vec<Seen> {
        let seen = |body: &Body| {
            let (kind, name, count) = match &body.kind {
                Kind::Item { name, count } => ("item", name.to_string(), *count),
                Kind::Falling { block } => ("falling", registry[*block].to_string(), 1),
                Kind::Lit { block, .. } => ("tnt", registry[*block].name().to_owned(), 1),
                Kind::Creature(creature) => ("creature", creature.species.to_string(), 1),
                Kind::Smoke => return None,
            };
            Some(Seen { kind, name, count, pos: body.motion.feet })
        };
        self.all.iter().filter(|body| body.age != GONE).filter_map(seen).collect()
    }

    /// Every body but the players.
    pub fn sights(&self, registry: &Registry) -> Vec<Sight> {
        let mut sights = Vec::with_capacity(self.all.len());
        let mut clouds = 0..MOST_CLOUDS;
        for body in self.all.iter().filter(|body| body.age != GONE) {
            let feet = body.motion.feet;
            match &body.kind {
                Kind::Item { name, .. } => sights.push(match registry.block(name) {
                    Some(item) => block(item.default_state, feet, 0.35, false),
                    None => lump(feet, 0.25, item_color(name, registry)),
                }),
                Kind::Falling { block: state } => sights.push(block(*state, feet, 1.0, false)),
                Kind::Lit { block: state, .. } => sights.push(block(*state, feet, 1.0, body.age / 5 % 2 == 0)),
                Kind::Creature(creature) => sights.push(figure(creature.species, creature.heading, body)),
                Kind::Smoke => sights.extend(clouds.next().into_iter().flat_map(|_| smoke(feet, body.age))),
            }
        }
        sights
    }
}

fn block(state: StateId, feet: DVec3, size: f32, flashing: bool) -> Sight {
    Sight::Block { state, at: feet - DVec3::new(0.5, 0.0, 0.5) * f64::from(size), size, flashing }
}

/// A gem, an ingot or a dust has the colour of the block that stores it.
fn item_color(name: &str, registry: &Registry) -> Rgb {
    registry
        .block(&format!("{name}_block"))
        .map_or(Rgb::hex(0xd8_c8_78), |store| registry[store.default_state].colors.side)
}

fn lump(feet: DVec3, size: f32, color: Rgb) -> Sight {
    Sight::Figure { build: Build::Lump, feet, yaw: 0.0, size: Vec2::splat(size), color, skin: color }
}

fn figure(species: Species, heading: DVec3, body: &Body) -> Sight {
    let (color, skin) = match species {
        Species::Pig => (0xf0_a0_a8, 0xf8_b8_c0),
        Species::Sheep => (0xf0_f0_e8, 0xb8_98_80),
        Species::Cow => (0x58_3c_28, 0xe0_d8_d0),
        Species::Zombie => (0x28_90_a0, 0x58_98_48),
        Species::Skeleton => (0xb0_b0_b0, 0xe0_e0_d8),
    };
    Sight::Figure {
        build: if species.is_monster() { Build::Biped } else { Build::Quadruped },
        feet: body.motion.feet,
        yaw: Pose::looking_at(DVec3::ZERO, heading).yaw,
        size: Vec2::new(body.motion.size.width as f32, body.motion.size.height as f32),
        color: Rgb::hex(color),
        skin: Rgb::hex(skin),
    }
}

/// Puffs that fly apart and shrink, from flame to grey.
fn smoke(centre: DVec3, age: u32) -> impl Iterator<Item = Sight> {
    let spent = f64::from(age) / f64::from(SMOKE_TICKS);
    let color = Rgb::hex([0xff_f0_b0, 0xff_a0_38, 0xd8_d0_c8, 0xa8_a8_a8][(spent * 4.0).min(3.0) as usize]);
    BlockBox::cell(BlockPos::ZERO).grown(1).cells().zip(0..).map(move |(way, index)| {
        let reach = (1.0 + 2.0 * spent.sqrt()) * (0.7 + 0.1 * f64::from(index * 7 % 5));
        lump(centre + way.as_dvec3().normalize_or_zero() * reach + DVec3::Y * spent, 1.3 * (1.0 - spent) as f32, color)
    })
}
