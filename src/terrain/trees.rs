//! The shapes of trees. A few of each species are grown once, and planted everywhere.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use glam::{IVec2, IVec3, Vec3, Vec3Swizzles};
use strum::EnumCount;

use super::blocks::{LEAF_REACH, Species};
use super::noise::{Dice, Seed};
use crate::geom::Direction;

/// No part of a tree is further than this from its trunk, along x or z.
pub const REACH: i32 = 4;

const WIDTH: usize = 2 * REACH as usize + 1;
const VARIANTS: usize = 12;

#[derive(Debug)]
pub struct Shape {
    pub species: Species,
    /// From the foot of the trunk, each with its distance from a log, which is 0 for the logs.
    pub cells: Vec<(IVec3, u8)>,
    pub height: i32,
    /// The height of the highest cell in each column.
    tops: [[Option<i8>; WIDTH]; WIDTH],
}

impl Shape {
    pub fn pick(species: Species, dice: &mut Dice) -> &'static Self {
        static SHAPES: [[OnceLock<Shape>; VARIANTS]; Species::COUNT] = [const { [const { OnceLock::new() }; _] }; _];
        let variant = dice.between(0, VARIANTS as i32 - 1);
        SHAPES[species as usize][variant as usize].get_or_init(|| Self::grow(species, variant))
    }

    /// The height of its highest cell in the column at `offset` from the trunk.
    pub fn top(&self, offset: IVec2) -> Option<i32> {
        let row = self.tops.get((offset.y + REACH) as usize)?;
        row.get((offset.x + REACH) as usize)?.map(i32::from)
    }

    fn grow(species: Species, variant: i32) -> Self {
        let mut growth =
            Growth { dice: Seed(1).derive(species.into()).at(IVec2::splat(variant)), cells: BTreeMap::new() };
        match species {
            Species::Oak if variant < 3 => growth.branching(7, 3, Vec3::new(2.7, 2.0, 2.7)),
            Species::Oak => growth.round(4 + variant % 3, Vec3::new(2.7, 2.2, 2.7)),
            Species::Birch => growth.round(6 + variant % 3, Vec3::new(2.2, 3.1, 2.2)),
            Species::Spruce => growth.conical(8 + variant % 7),
            Species::Jungle if variant < 4 => growth.round(2, Vec3::new(2.6, 1.5, 2.6)),
            Species::Jungle => growth.round(5 + variant, Vec3::new(4.2, 1.8, 4.2)),
            Species::Acacia => growth.branching(6 + variant % 2, 1, Vec3::new(3.0, 0.9, 3.0)),
            Species::DarkOak => growth.round(6 + variant % 3, Vec3::new(4.1, 2.1, 4.1)),
            Species::Cherry => growth.branching(5 + variant % 2, 2, Vec3::new(3.0, 1.9, 3.0)),
        }
        let cells = growth.measured();
        let mut tops = [[None; WIDTH]; WIDTH];
        for (pos, _) in &cells {
            let top = &mut tops[(pos.z + REACH) as usize][(pos.x + REACH) as usize];
            *top = Some(pos.y as i8).max(*top);
        }
        let height = cells.iter().map(|(pos, _)| pos.y).max().unwrap_or(0);
        Self { species, cells, height, tops }
    }
}

/// The distance of leaves that no log has reached yet.
pub const UNREACHED: u8 = LEAF_REACH + 1;

/// Gives leaves their distances, step by step from `logs`. `claim` sets the distance of a cell if that holds
/// [`UNREACHED`] leaves, and says whether it did.
pub fn spread_distances(logs: Vec<IVec3>, mut claim: impl FnMut(IVec3, u8) -> bool) {
    (1..=LEAF_REACH).fold(logs, |reached, distance| {
        let beside = reached.into_iter().flat_map(|pos| Direction::ALL.map(|side| pos + side.offset()));
        beside.filter(|&pos| claim(pos, distance)).collect()
    });
}

struct Growth {
    dice: Dice,
    cells: BTreeMap<[i32; 3], u8>,
}

impl Growth {
    fn round(&mut self, height: i32, radii: Vec3) {
        self.limb(IVec3::ZERO, IVec3::Y * (height - 1));
        self.crown(IVec3::Y * (height - 1), radii);
    }

    /// A trunk that forks, with a crown on each fork.
    fn branching(&mut self, height: i32, forks: usize, radii: Vec3) {
        const WAYS: [IVec2; 5] =
            [IVec2::new(2, 0), IVec2::new(-1, 2), IVec2::new(-1, -2), IVec2::new(1, 2), IVec2::new(-2, 0)];
        self.round(height, radii);
        let first = self.dice.between(0, 4) as usize;
        for way in WAYS.iter().cycle().skip(first).take(forks) {
            let end = IVec3::new(way.x, height - self.dice.between(2, 3), way.y);
            self.limb(IVec3::Y * (end.y - 2).max(1), end);
            self.crown(end, radii * 0.85);
        }
    }

    /// Tiers that widen towards the ground.
    fn conical(&mut self, height: i32) {
        self.limb(IVec3::ZERO, IVec3::Y * (height - 2));
        for down in 0..height - 1 {
            let radius = if down % 2 == 0 { 0.7 + 0.27 * down as f32 } else { 0.5 + 0.15 * down as f32 };
            self.leaves(IVec3::Y * (height - down), |offset, _| offset.y == 0.0 && offset.length() <= radius.min(3.3));
        }
    }

    fn limb(&mut self, from: IVec3, to: IVec3) {
        let steps = (to - from).abs().max_element().max(1);
        for step in 0..=steps {
            let pos = from.as_vec3().lerp(to.as_vec3(), step as f32 / steps as f32).round().as_ivec3();
            self.cells.insert(pos.to_array(), 0);
            self.cells.entry((pos + IVec3::Y).to_array()).or_insert(UNREACHED);
        }
    }

    /// A ragged dome, flatter below than above.
    fn crown(&mut self, fork: IVec3, radii: Vec3) {
        self.leaves(fork, |offset, roll| {
            let offset = offset - Vec3::Y * if radii.y < 1.0 { 0.6 } else { 0.3 };
            let squash = if offset.y < 0.0 { 1.2 } else { 1.0 };
            (offset * Vec3::new(1.0, squash, 1.0) / radii).length_squared() < 1.12 - 0.25 * roll
        });
    }

    fn leaves(&mut self, centre: IVec3, holds: impl Fn(Vec3, f32) -> bool) {
        for (x, y, z) in itertools::iproduct!(-REACH..=REACH, -REACH..=REACH, -REACH..=REACH) {
            let offset = IVec3::new(x, y, z);
            let pos = centre + offset;
            if holds(offset.as_vec3(), self.dice.roll()) && pos.y > 0 && pos.xz().abs().max_element() <= REACH {
                self.cells.entry(pos.to_array()).or_insert(UNREACHED);
            }
        }
    }

    /// The cells with their distances, less the leaves that would decay.
    fn measured(mut self) -> Vec<(IVec3, u8)> {
        let logs = self.cells.iter().filter(|(_, distance)| **distance == 0).map(|(pos, _)| IVec3::from_array(*pos));
        spread_distances(logs.collect(), |pos, distance| {
            self.cells
                .get_mut(&pos.to_array())
                .filter(|cell| **cell == UNREACHED)
                .map(|cell| *cell = distance)
                .is_some()
        });
        let living = self.cells.into_iter().filter(|(_, distance)| *distance != UNREACHED);
        living.map(|(pos, distance)| (IVec3::from_array(pos), distance)).collect()
    }
}
