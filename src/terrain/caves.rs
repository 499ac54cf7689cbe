//! What lies in the rock: tunnels, caverns, lava and ores.

use glam::{DVec3, IVec2, IVec3, Vec3};

use super::blocks::Block;
use super::land::SEA_LEVEL;
use super::noise::{Seed, ramp};
use super::site::{SOIL_DEPTH, Site};
use crate::geom::BlockPos;

/// Noise is sampled at the corners of cubes of this side, and interpolated within them.
pub const LATTICE: i32 = 4;

/// There are no caves from this height up.
pub const CAVE_TOP: i32 = 128;

/// Rock is divided into cubes of this side, with at most one vein in each.
pub const VEIN_CELL: i32 = 8;

/// Caves are full of lava up to this height. One level everywhere leaves none of it waiting to flow.
const LAVA_LEVEL: i32 = 10;

/// A tunnel runs where two noises are both this near 0.
const TUNNEL_WIDTH: f32 = 0.1;

/// Each ore, with the heights at which it forms. Commoner ores are listed more often.
const ORES: [(Block, i32, i32); 16] = [
    (Block::CoalOre, 16, 320),
    (Block::CoalOre, 16, 320),
    (Block::CoalOre, 32, 128),
    (Block::CoalOre, 0, 96),
    (Block::IronOre, 0, 200),
    (Block::IronOre, 0, 72),
    (Block::IronOre, 0, 56),
    (Block::CopperOre, 24, 96),
    (Block::GoldOre, 0, 32),
    (Block::LapisOre, 0, 32),
    (Block::RedstoneOre, 0, 24),
    (Block::RedstoneOre, 0, 16),
    (Block::DiamondOre, 0, 16),
    (Block::EmeraldOre, 120, 160),
    (Block::Granite, 0, 56),
    (Block::Diorite, 0, 56),
];

pub struct Caves {
    tunnels: [Seed; 2],
    caverns: Seed,
    veins: Seed,
}

impl Caves {
    pub fn new(seed: Seed) -> Self {
        Self {
            tunnels: [seed.derive("tunnels a"), seed.derive("tunnels b")],
            caverns: seed.derive("caverns"),
            veins: seed.derive("veins"),
        }
    }

    /// At a corner of the lattice: the two tunnel noises, and one that is above 0 in a cavern.
    pub fn sample(&self, corner: IVec3) -> Vec3 {
        let at = (corner * LATTICE).as_dvec3();
        let y = at.y as f32;
        let closed = ramp(8.0, 0.0, y) + ramp(CAVE_TOP as f32 - 16.0, CAVE_TOP as f32, y);
        let first = self.tunnels[0].noise_3d(at / DVec3::new(66.0, 34.0, 66.0) + 0.37);
        let second = self.tunnels[1].noise_3d(at / DVec3::new(51.0, 62.0, 51.0) + 0.71);
        let cavern = self.caverns.noise_3d(at / DVec3::new(58.0, 26.0, 58.0) + 0.53) - 0.42 - ramp(24.0, 72.0, y) * 0.6;
        Vec3::new(first + 2.0 * closed, second, cavern - closed)
    }

    pub fn is_hollow(&self, pos: BlockPos) -> bool {
        let corner = pos.div_euclid(IVec3::splat(LATTICE));
        pos.y < CAVE_TOP && Cube::new(|offset| self.sample(corner + offset)).is_hollow(pos)
    }

    pub fn vein(&self, cell: IVec3) -> Option<Vein> {
        let mut dice = self.veins.at_cell(cell);
        let (block, low, high) = dice.pick(&ORES);
        let centre = cell * VEIN_CELL
            + IVec3::from_array([(); 3].map(|()| dice.between(Vein::REACH, VEIN_CELL - 1 - Vein::REACH)));
        let size = match block {
            Block::Granite | Block::Diorite => 9.0,
            Block::CoalOre | Block::CopperOre => 4.5,
            Block::DiamondOre | Block::EmeraldOre => 1.8,
            _ => 3.2,
        };
        (low..high).contains(&centre.y).then_some(Vein { block, centre, size, seed: self.veins })
    }
}

/// The samples at the corners of one cube of the lattice.
pub struct Cube([Vec3; 8]);

impl Cube {
    pub fn new(sample: impl Fn(IVec3) -> Vec3) -> Self {
        Self(std::array::from_fn(|index| sample(IVec3::new(index as i32, index as i32 >> 1, index as i32 >> 2) & 1)))
    }

    /// Most cubes are solid right through, and their corners show it.
    pub fn may_be_hollow(&self) -> bool {
        let (low, high) = self.0.iter().fold((Vec3::MAX, Vec3::MIN), |(low, high), &at| (low.min(at), high.max(at)));
        is_cave(Vec3::ZERO.clamp(low, high).with_z(high.z))
    }

    pub fn is_hollow(&self, pos: BlockPos) -> bool {
        let share = (pos & (LATTICE - 1)).as_vec3() / LATTICE as f32;
        let along_x = |index: usize| self.0[index].lerp(self.0[index + 1], share.x);
        let along_y = |index: usize| along_x(index).lerp(along_x(index + 2), share.y);
        is_cave(along_y(0).lerp(along_y(4), share.z))
    }
}

fn is_cave(sample: Vec3) -> bool {
    sample.truncate().length_squared() < TUNNEL_WIDTH * TUNNEL_WIDTH || sample.z > 0.0
}

/// Whether a cave may take the cell at `y`: it must not undermine soil, which could fall, nor let in water.
pub fn may_carve(site: &Site, y: i32, ground_at: impl Fn(IVec2) -> i32) -> bool {
    let roof = if site.is_open { site.ground } else { site.ground - SOIL_DEPTH - 2 };
    let is_dry =
        || IVec2::AXES.into_iter().flat_map(|axis| [axis, -axis]).all(|step| ground_at(site.place + step) >= y);
    (1..=roof).contains(&y) && (y > SEA_LEVEL || is_dry())
}

pub fn filling(y: i32) -> Block {
    if y <= LAVA_LEVEL { Block::Lava } else { Block::Air }
}

/// A ragged lump of ore, which stays within its cell.
pub struct Vein {
    pub block: Block,
    pub centre: BlockPos,
    size: f32,
    seed: Seed,
}

impl Vein {
    pub const REACH: i32 = 2;

    pub fn holds(&self, pos: BlockPos) -> bool {
        let distance = (pos - self.centre).length_squared() as f32;
        distance < self.size && distance <= self.size * self.seed.at_cell(pos).roll()
    }
}
