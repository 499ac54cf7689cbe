//! What stands on the ground besides trees: grass, flowers, cactus, cane, weed and snow.

use std::ops::Range;

use glam::IVec2;

use super::blocks::Block;
use super::land::SEA_LEVEL;
use super::noise::{Dice, Seed};
use super::site::{Site, Zone};

const FLOWERS: [Block; 6] =
    [Block::Dandelion, Block::Poppy, Block::Cornflower, Block::OxeyeDaisy, Block::Allium, Block::OrangeTulip];

/// A stack of one block.
#[derive(Clone, Debug)]
pub struct Plant {
    pub block: Block,
    pub heights: Range<i32>,
}

pub struct Plants(Seed);

impl Plants {
    pub fn new(seed: Seed) -> Self {
        Self(seed.derive("plants"))
    }

    /// `ground_at` gives the height of the ground in the four columns around.
    pub fn at(&self, site: &Site, ground_at: impl Fn(IVec2) -> i32) -> Option<Plant> {
        let mut dice = self.0.at(site.place);
        let around = || IVec2::AXES.into_iter().flat_map(|axis| [axis, -axis]).map(|step| ground_at(site.place + step));
        let standing = |block, height| Some(Plant { block, heights: site.ground + 1..site.ground + 1 + height });
        match site.top {
            _ if site.is_wet() => weed(site, dice),
            _ if site.is_open => None,
            Block::SnowyTurf => standing(Block::SnowLayer, 1),
            Block::Sand | Block::Turf
                if site.ground == SEA_LEVEL
                    && site.patch > 0.35
                    && dice.chance(0.45)
                    && around().any(|ground| ground < SEA_LEVEL) =>
            {
                standing(Block::SugarCane, dice.between(2, 3))
            }
            Block::Sand | Block::RedSand if matches!(site.zone, Zone::Desert | Zone::Badlands) => {
                // A cactus bears nothing beside it, so they keep to one colour of a chequerboard.
                let has_room = || site.place.element_sum() & 1 == 0 && around().all(|ground| ground <= site.ground);
                if dice.chance(0.012) && has_room() {
                    return standing(Block::Cactus, dice.between(2, 3));
                }
                standing(dice.chance(0.005).then_some(Block::DeadBush)?, 1)
            }
            Block::Turf | Block::Podzol => standing(self.herb(site, dice)?, 1),
            _ => None,
        }
    }

    /// Flowers grow in drifts of one kind, which read as colour from afar where a scatter would be noise.
    fn herb(&self, site: &Site, mut dice: Dice) -> Option<Block> {
        let drift = match site.zone {
            Zone::Meadow | Zone::CherryGrove => 0.4,
            Zone::Plains | Zone::BirchForest => 0.6,
            Zone::Forest | Zone::Swamp => 0.8,
            _ => f32::INFINITY,
        };
        if site.patch > drift && dice.chance(0.22) {
            let kind = self.0.at(site.place >> 5).pick(&FLOWERS);
            return Some(if site.zone == Zone::Swamp { Block::BlueOrchid } else { kind });
        }
        match site.zone {
            Zone::Jungle if dice.chance(0.002) => Some(Block::Melon),
            Zone::Plains if site.patch < -1.1 && dice.chance(0.008) => Some(Block::Pumpkin),
            Zone::Taiga | Zone::Jungle => dice.chance(0.05).then_some(Block::Fern),
            _ => dice.chance(if site.patch < -0.4 { 0.14 } else { 0.015 }).then_some(Block::ShortGrass),
        }
    }
}

fn weed(site: &Site, mut dice: Dice) -> Option<Plant> {
    let (block, y) = match site.zone {
        Zone::Swamp if dice.chance(0.05) => (Block::LilyPad, SEA_LEVEL + 1),
        Zone::Ocean | Zone::LukewarmOcean | Zone::River
            if (3..10).contains(&(SEA_LEVEL - site.ground)) && site.patch < -0.4 && dice.chance(0.15) =>
        {
            (Block::Seagrass, site.ground + 1)
        }
        _ => return None,
    };
    Some(Plant { block, heights: y..y + 1 })
}
