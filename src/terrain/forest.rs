//! Where trees stand, and the canopy that they make together.

use glam::{IVec2, IVec3, Vec3Swizzles};

use super::blocks::{Block, LEAF_REACH, Species};
use super::noise::{Dice, Seed, ramp};
use super::site::{Site, Zone};
use super::trees::{REACH, Shape, UNREACHED, spread_distances};
use crate::geom::{BlockBox, BlockPos};

/// The ground is divided into squares of this side, with at most one tree in each.
const PLOT: i32 = 5;

#[derive(Clone, Copy, Debug)]
pub struct Tree {
    /// The lowest log.
    pub foot: BlockPos,
    pub shape: &'static Shape,
}

impl Tree {
    /// The height of its highest cell over `place`.
    pub fn top(&self, place: IVec2) -> Option<i32> {
        Some(self.foot.y + self.shape.top(place - self.foot.xz())?)
    }
}

/// Where a plot's tree stands, if it has one.
#[derive(Clone, Copy)]
pub struct Spot {
    pub place: IVec2,
    dice: Dice,
}

impl Spot {
    /// The tree that grows here, if the ground is like `site`.
    pub fn tree(mut self, site: &Site) -> Option<Tree> {
        let (density, species) = stand(site)?;
        self.dice.chance(density).then(|| Tree {
            foot: BlockPos::new(self.place.x, site.ground + 1, self.place.y),
            shape: Shape::pick(self.dice.pick(species), &mut self.dice),
        })
    }
}

/// The share of plots that have a tree, and the species, each as often as it is listed.
pub fn stand(site: &Site) -> Option<(f32, &'static [Species])> {
    use Species::{Acacia, Birch, Cherry, DarkOak, Jungle, Oak, Spruce};
    if site.is_wet() || site.is_open || !matches!(site.top, Block::Turf | Block::SnowyTurf | Block::Podzol) {
        return None;
    }
    let thickness = 0.25 + 0.75 * ramp(0.0, 0.3, site.woods);
    Some(match site.zone {
        Zone::Forest => (0.72 * thickness, &[Oak, Oak, Oak, Oak, Oak, Birch]),
        Zone::BirchForest => (0.7 * thickness, &[Birch]),
        Zone::DarkForest => (0.6 * thickness, &[DarkOak, DarkOak, DarkOak, Oak]),
        Zone::CherryGrove => (0.36 * thickness, &[Cherry]),
        Zone::Taiga | Zone::SnowyTaiga => (0.6 * thickness, &[Spruce]),
        Zone::Jungle => (0.75 * thickness.max(0.5), &[Jungle]),
        Zone::Savanna => (0.06 * thickness, &[Acacia]),
        Zone::Swamp => (0.14, &[Oak]),
        Zone::Plains => (0.012, &[Oak]),
        Zone::Meadow | Zone::SnowyPlains => (0.012, &[Spruce]),
        _ => return None,
    })
}

pub struct Forest(Seed);

impl Forest {
    pub fn new(seed: Seed) -> Self {
        Self(seed.derive("forest"))
    }

    /// The spots from which a tree could reach the columns from `min` to `max`, always in the same order.
    pub fn spots(&self, min: IVec2, max: IVec2) -> impl Iterator<Item = Spot> {
        let (min, max) = (min - REACH, max + REACH);
        let [first, last] = [min, max].map(|place| place.div_euclid(IVec2::splat(PLOT)));
        let plots = (first.y..=last.y).flat_map(move |z| (first.x..=last.x).map(move |x| IVec2::new(x, z)));
        plots.map(|plot| self.spot(plot)).filter(move |spot| spot.place.clamp(min, max) == spot.place)
    }

    fn spot(&self, plot: IVec2) -> Spot {
        let mut dice = self.0.at(plot);
        Spot { place: plot * PLOT + IVec2::new(dice.between(0, PLOT - 2), dice.between(0, PLOT - 2)), dice }
    }
}

/// The logs and leaves in and around some columns. Where crowns touch, leaves take their distance from the nearest
/// log of any tree, as the simulation would give it.
pub struct Canopy {
    bounds: BlockBox,
    cells: Vec<Option<(Species, u8)>>,
}

impl Canopy {
    /// How far around the columns the trees must be known.
    pub const MARGIN: i32 = LEAF_REACH as i32;

    /// `trees` are all that reach the columns from `min` to `max`.
    pub fn new(trees: &[Tree], min: IVec2, max: IVec2) -> Self {
        let lowest = trees.iter().map(|tree| tree.foot.y).min().unwrap_or(0);
        let highest = trees.iter().map(|tree| tree.foot.y + tree.shape.height).max().unwrap_or(0);
        let bounds = BlockBox::new(IVec3::new(min.x, lowest, min.y), IVec3::new(max.x, highest, max.y));
        let mut canopy = Self { bounds, cells: vec![None; bounds.volume() as usize] };
        let mut logs = Vec::new();
        for tree in trees {
            for &(offset, distance) in &tree.shape.cells {
                let pos = tree.foot + offset;
                let Some(cell) = canopy.cell_mut(pos).filter(|cell| !matches!(cell, Some((_, 0)))) else { continue };
                *cell = Some((tree.shape.species, if distance == 0 { 0 } else { UNREACHED }));
                logs.extend((distance == 0).then_some(pos));
            }
        }
        spread_distances(logs, |pos, distance| match canopy.cell_mut(pos) {
            Some(Some((_, known @ UNREACHED))) => {
                *known = distance;
                true
            }
            _ => false,
        });
        canopy
    }

    /// The species and the distance from a log of what is at `pos`.
    pub fn get(&self, pos: BlockPos) -> Option<(Species, u8)> {
        self.cells[self.index(pos)?]
    }

    /// What [`get`](Self::get) finds in one column, by height.
    pub fn column(&self, place: IVec2) -> impl Iterator<Item = (i32, (Species, u8))> {
        let start = self.index(IVec3::new(place.x, self.bounds.min.y, place.y)).unwrap_or(self.cells.len());
        (self.bounds.min.y..=self.bounds.max.y).zip(&self.cells[start..]).filter_map(|(y, cell)| Some((y, (*cell)?)))
    }

    fn cell_mut(&mut self, pos: BlockPos) -> Option<&mut Option<(Species, u8)>> {
        self.index(pos).map(|index| &mut self.cells[index])
    }

    fn index(&self, pos: BlockPos) -> Option<usize> {
        let (offset, size) = (pos - self.bounds.min, self.bounds.size());
        self.bounds.contains(pos).then(|| ((offset.z * size.x + offset.x) * size.y + offset.y) as usize)
    }
}
