//! The tops of columns, worked out from the generator's functions without building a chunk.

use glam::{IVec2, IVec3};
use rustc_hash::FxHashMap;

use super::Generator;
use super::blocks::{Block, Palette};
use super::caves::{self, VEIN_CELL};
use super::forest::{self, Tree};
use super::land::SEA_LEVEL;
use super::site::Site;
use crate::block::StateId;
use crate::geom::BlockPos;
use crate::world::summary::{Column, Surveyor, Tile, TileKey};

/// Up to this level, each tree is judged by the ground at its trunk, as in a chunk. Further out there are more trunks
/// than columns, so a column's own ground stands in.
const EXACT_LEVEL: u8 = 1;

pub fn tile(generator: &Generator, key: TileKey, surveyor: &Surveyor) -> Tile {
    let palette = Palette::new(surveyor.registry());
    let mut trees: FxHashMap<IVec2, Option<Tree>> = FxHashMap::default();
    Tile::from_fn(key, |place| {
        let site = generator.site(place);
        let spots = generator.forest.spots(place, place);
        let crown = if key.level <= EXACT_LEVEL {
            let near = spots
                .filter_map(|spot| *trees.entry(spot.place).or_insert_with(|| spot.tree(&generator.site(spot.place))));
            highest_crown(near, place)
        } else {
            forest::stand(&site).and_then(|_| highest_crown(spots.filter_map(|spot| spot.tree(&site)), place))
        };
        column(generator, &site, crown, &palette, surveyor)
    })
}

fn highest_crown(trees: impl Iterator<Item = Tree>, place: IVec2) -> Option<(i32, Tree)> {
    trees.filter_map(|tree| Some((tree.top(place)?, tree))).max_by_key(|(y, _)| *y)
}

fn column(
    generator: &Generator,
    site: &Site,
    crown: Option<(i32, Tree)>,
    palette: &Palette,
    surveyor: &Surveyor,
) -> Column {
    let plant = generator.plants.at(site, |place| generator.land.relief(place).ground());
    let tops =
        [Some(site.ground.max(SEA_LEVEL)), crown.map(|(y, _)| y), plant.as_ref().map(|plant| plant.heights.end - 1)];
    let state_at = |y: i32| -> StateId {
        match (crown, &plant) {
            (Some((top, tree)), _) if y == top => palette.wood(tree.shape.species, 1),
            (_, Some(plant)) if plant.heights.contains(&y) => palette.get(plant.block),
            _ => palette.get(terrain(generator, site, y)),
        }
    };
    let top = tops.into_iter().flatten().max().unwrap_or(SEA_LEVEL);
    Column { biome: site.zone.biome(), ..surveyor.probe(0..top + 1, state_at) }
}

/// One cell as a chunk has it, before anything grows.
fn terrain(generator: &Generator, site: &Site, y: i32) -> Block {
    let block = site.stratum(y);
    let pos = BlockPos::new(site.place.x, y, site.place.y);
    // The cheap test first: the ground around matters only once the cell is known to be hollow.
    let is_carved = caves::may_carve(site, y, |_| y)
        && generator.caves.is_hollow(pos)
        && caves::may_carve(site, y, |place| generator.land.relief(place).ground());
    if is_carved {
        return caves::filling(y);
    }
    let vein = block.is_rock().then(|| generator.caves.vein(pos.div_euclid(IVec3::splat(VEIN_CELL)))).flatten();
    vein.filter(|vein| vein.holds(pos)).map_or(block, |vein| vein.block)
}
