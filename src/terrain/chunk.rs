//! Builds one chunk: strata, then ores, caves, trees and plants.

use std::sync::Arc;

use glam::{IVec2, IVec3, Vec3Swizzles};
use itertools::{Itertools, iproduct};

use super::blocks::{Block, Palette};
use super::caves::{self, CAVE_TOP, Cube, LATTICE, VEIN_CELL, Vein};
use super::forest::{Canopy, Tree};
use super::land::{Relief, SEA_LEVEL};
use super::site::Site;
use super::{Generator, SECTIONS};
use crate::block::StateId;
use crate::geom::{BlockBox, BlockPos, ChunkPos, Direction};
use crate::world::{Biomes, CELL_COUNT, Cells, Chunk, cell_index};

/// Room above the ground for the tallest tree.
const HEADROOM: i32 = 20;

pub fn build(generator: &Generator, pos: ChunkPos, palette: &Palette) -> Chunk {
    let mut builder = Builder::new(generator, pos, palette);
    builder.lay_strata();
    builder.add_veins();
    builder.carve_caves();
    let canopy = builder.plant_trees();
    builder.add_plants(&canopy);
    builder.finish()
}

/// The relief of a chunk's columns and of those next to it.
struct Surroundings {
    corner: IVec2,
    reliefs: Vec<Relief>,
}

impl Surroundings {
    const SIDE: i32 = 18;

    fn new(generator: &Generator, origin: IVec2) -> Self {
        let corner = origin - 1;
        let places = iproduct!(0..Self::SIDE, 0..Self::SIDE).map(|(z, x)| corner + IVec2::new(x, z));
        Self { corner, reliefs: places.map(|place| generator.land.relief(place)).collect() }
    }

    fn relief(&self, place: IVec2) -> Relief {
        let offset = place - self.corner;
        self.reliefs[(offset.y * Self::SIDE + offset.x) as usize]
    }
}

struct Builder<'a> {
    generator: &'a Generator,
    palette: &'a Palette<'a>,
    origin: BlockPos,
    around: Surroundings,
    sites: Vec<Site>,
    /// The height of the highest ground.
    highest: i32,
    sections: Vec<[StateId; CELL_COUNT]>,
}

impl<'a> Builder<'a> {
    fn new(generator: &'a Generator, pos: ChunkPos, palette: &'a Palette) -> Self {
        let origin = pos.origin();
        let around = Surroundings::new(generator, origin.xz());
        let places = iproduct!(0..16, 0..16).map(|(z, x)| origin.xz() + IVec2::new(x, z));
        let sites = places.map(|place| generator.site_from(place, |place| around.relief(place))).collect_vec();
        let highest = sites.iter().map(|site| site.ground).max().unwrap_or(0);
        let sections = Vec::with_capacity((highest.max(SEA_LEVEL) + HEADROOM) as usize / 16 + 1);
        Self { generator, palette, origin, around, sites, highest, sections }
    }

    fn site(&self, pos: BlockPos) -> &Site {
        &self.sites[cell_index(pos.with_y(0))]
    }

    fn set(&mut self, pos: BlockPos, state: StateId) {
        let section = (pos.y >> 4) as usize;
        if section >= self.sections.len() {
            self.sections.resize(section + 1, [StateId::AIR; CELL_COUNT]);
        }
        self.sections[section][cell_index(pos)] = state;
    }

    fn lay_strata(&mut self) {
        self.sections.resize(self.highest.max(SEA_LEVEL) as usize / 16 + 1, [StateId::AIR; CELL_COUNT]);
        let cells = self.sections.as_flattened_mut();
        for (place, site) in self.sites.iter().enumerate() {
            for y in 0..=site.ground.max(SEA_LEVEL) {
                cells[(y as usize) << 8 | place] = self.palette.get(site.stratum(y));
            }
        }
    }

    fn add_veins(&mut self) {
        let cells = BlockBox::new(self.origin, self.origin + IVec3::new(15, self.highest, 15));
        for cell in BlockBox::new(cells.min / VEIN_CELL, cells.max.div_euclid(IVec3::splat(VEIN_CELL))).cells() {
            let Some(vein) = self.generator.caves.vein(cell) else { continue };
            for pos in BlockBox::new(vein.centre, vein.centre).grown(Vein::REACH).cells() {
                if vein.holds(pos) && self.site(pos).stratum(pos.y).is_rock() {
                    self.set(pos, self.palette.get(vein.block));
                }
            }
        }
    }

    fn carve_caves(&mut self) {
        const ACROSS: i32 = 16 / LATTICE;
        let layers = self.highest.min(CAVE_TOP - 1) / LATTICE + 1;
        let first = self.origin / LATTICE;
        let corners = iproduct!(0..=layers, 0..=ACROSS, 0..=ACROSS);
        let samples = corners.map(|(y, z, x)| self.generator.caves.sample(first + IVec3::new(x, y, z))).collect_vec();
        let sample = |at: IVec3| samples[((at.y * (ACROSS + 1) + at.z) * (ACROSS + 1) + at.x) as usize];
        for corner in iproduct!(0..layers, 0..ACROSS, 0..ACROSS).map(|(y, z, x)| IVec3::new(x, y, z)) {
            let cube = Cube::new(|offset| sample(corner + offset));
            if !cube.may_be_hollow() {
                continue;
            }
            let low = (first + corner) * LATTICE;
            for pos in BlockBox::new(low, low + (LATTICE - 1)).cells().filter(|&pos| cube.is_hollow(pos)) {
                if caves::may_carve(self.site(pos), pos.y, |place| self.around.relief(place).ground()) {
                    self.set(pos, self.palette.get(caves::filling(pos.y)));
                }
            }
        }
    }

    /// A tree takes its cells even from a hillside, so that its shape never depends on ground outside the chunk.
    fn plant_trees(&mut self) -> Canopy {
        let (min, max) = (self.origin.xz() - Canopy::MARGIN, self.origin.xz() + 15 + Canopy::MARGIN);
        let spots = self.generator.forest.spots(min, max);
        let trees: Vec<Tree> = spots.filter_map(|spot| spot.tree(&self.generator.site(spot.place))).collect();
        let chunk = ChunkPos::of(self.origin);
        for tree in trees.iter().filter(|tree| ChunkPos::of(tree.foot) == chunk) {
            self.set(tree.foot - IVec3::Y, self.palette.get(Block::Dirt));
        }
        let canopy = Canopy::new(&trees, min, max);
        for index in 0..self.sites.len() {
            let place = self.sites[index].place;
            for (y, (species, distance)) in canopy.column(place) {
                self.set(BlockPos::new(place.x, y, place.y), self.palette.wood(species, distance));
            }
        }
        canopy
    }

    fn add_plants(&mut self, canopy: &Canopy) {
        for index in 0..self.sites.len() {
            let site = self.sites[index];
            let Some(plant) = self.generator.plants.at(&site, |place| self.around.relief(place).ground()) else {
                continue;
            };
            let cell = |y| BlockPos::new(site.place.x, y, site.place.y);
            let is_crowded = |pos: BlockPos| {
                let beside = || Direction::HORIZONTAL.iter().any(|side| canopy.get(pos + side.offset()).is_some());
                canopy.get(pos).is_some() || plant.block == Block::Cactus && beside()
            };
            if !(site.ground..plant.heights.end).map(cell).any(is_crowded) {
                plant.heights.for_each(|y| self.set(cell(y), self.palette.get(plant.block)));
                // Grass dies under a whole block.
                if matches!(plant.block, Block::Pumpkin | Block::Melon) {
                    self.set(cell(site.ground), self.palette.get(Block::Dirt));
                }
            } else if site.top == Block::SnowyTurf && canopy.get(cell(site.ground)).is_none() {
                self.set(cell(site.ground), self.palette.get(Block::Dirt));
            }
        }
    }

    fn finish(self) -> Chunk {
        let mut chunk = Chunk::new(SECTIONS);
        for (y, cells) in SECTIONS.zip(&self.sections) {
            if let Some(section) = chunk.section_mut(y) {
                section.blocks = Cells::from_array(cells);
            }
        }
        chunk.biomes = match self.sites.iter().map(|site| site.zone).all_equal_value() {
            Ok(zone) => Biomes::Uniform(zone.biome()),
            Err(_) => Biomes::Columns(Arc::new(std::array::from_fn(|index| self.sites[index].zone.biome()))),
        };
        chunk
    }
}
