//! What one column is like: its biome, and the layers of its ground.

use std::sync::LazyLock;

use glam::IVec2;
use strum::{EnumIter, IntoEnumIterator, IntoStaticStr};

use super::blocks::Block;
use super::land::{Relief, SEA_LEVEL};
use super::noise::Seed;
use crate::world::Biome;

/// Nothing holds to ground that rises more than this for each block along.
const CLIFF: f32 = 1.25;

/// The depth of the top block and the soil under it.
pub const SOIL_DEPTH: i32 = 3;

/// The generator's biomes, named as in the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumIter, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Zone {
    Ocean,
    DeepOcean,
    WarmOcean,
    LukewarmOcean,
    FrozenOcean,
    River,
    FrozenRiver,
    Beach,
    Swamp,
    Plains,
    Meadow,
    Forest,
    BirchForest,
    DarkForest,
    CherryGrove,
    Taiga,
    SnowyTaiga,
    SnowyPlains,
    Desert,
    Badlands,
    Savanna,
    Jungle,
    JaggedPeaks,
}

impl Zone {
    pub fn biome(self) -> Biome {
        static BIOMES: LazyLock<Vec<Biome>> =
            LazyLock::new(|| Zone::iter().map(|zone| Biome::named(zone.into())).collect());
        BIOMES[self as usize]
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Site {
    pub place: IVec2,
    /// The height of the highest solid block.
    pub ground: i32,
    pub zone: Zone,
    pub top: Block,
    soil: Block,
    /// Above 0 in a wood, and greater towards its heart.
    pub woods: f32,
    /// From about -1 to 1, in patches some 15 blocks wide.
    pub patch: f32,
    /// Whether caves may break through to the surface here. Nothing grows where they may.
    pub is_open: bool,
    /// How far the bands of rock are lifted here.
    lift: i32,
    is_banded: bool,
}

impl Site {
    pub fn is_wet(&self) -> bool {
        self.ground < SEA_LEVEL
    }

    /// The block at a height, before caves, ores and anything that grows.
    pub fn stratum(&self, y: i32) -> Block {
        match self.ground - y {
            ..0 if y > SEA_LEVEL => Block::Air,
            ..0 if y == SEA_LEVEL && matches!(self.zone, Zone::FrozenOcean | Zone::FrozenRiver) => Block::Ice,
            ..0 => Block::Water,
            _ if y == 0 => Block::Bedrock,
            0 if self.top != Block::Stone => self.top,
            1..SOIL_DEPTH if self.soil != Block::Stone => self.soil,
            ..8 if self.top == Block::Sand => Block::Sandstone,
            ..5 if self.top == Block::Snow => Block::Snow,
            _ if self.is_banded && y > SEA_LEVEL => terracotta_band(y + self.lift / 4),
            _ => rock_band(y + self.lift),
        }
    }
}

fn rock_band(y: i32) -> Block {
    match y.rem_euclid(29) {
        3..=5 | 17 => Block::Andesite,
        11 | 12 => Block::Tuff,
        _ => Block::Stone,
    }
}

fn terracotta_band(y: i32) -> Block {
    match y.rem_euclid(23) {
        0..=2 | 13..=15 => Block::OrangeTerracotta,
        5 | 6 => Block::WhiteTerracotta,
        9 | 10 => Block::RedTerracotta,
        17 => Block::YellowTerracotta,
        20 => Block::BrownTerracotta,
        _ => Block::Terracotta,
    }
}

/// Decides what covers the land.
pub struct Climate {
    woods: Seed,
    variety: Seed,
    patches: Seed,
    openings: Seed,
}

impl Climate {
    pub fn new(seed: Seed) -> Self {
        Self {
            woods: seed.derive("woods"),
            variety: seed.derive("variety"),
            patches: seed.derive("patches"),
            openings: seed.derive("openings"),
        }
    }

    /// `slope` is how far the ground rises for each block along.
    pub fn site(&self, place: IVec2, relief: &Relief, slope: f32) -> Site {
        let at = place.as_dvec2();
        let patch = self.patches.layers(at, 44.0, 2, 0.45);
        let variety = self.variety.noise(at, 760.0);
        let ground = relief.ground();
        // Small patches fray every border.
        let relief =
            Relief { warmth: relief.warmth + 0.012 * patch, humidity: relief.humidity + 0.012 * patch, ..*relief };
        let (zone, woods) = if ground < SEA_LEVEL {
            (water_zone(&relief, patch), -1.0)
        } else {
            let woods = self.woods.layers(at, 380.0, 3, 0.62) + 0.4 * relief.humidity + 0.1 * patch;
            let woods = woods + 0.12 + 0.3 * relief.mountain;
            (land_zone(&relief, woods, variety + 0.03 * patch, patch), woods)
        };
        let (top, soil) =
            if ground < SEA_LEVEL { bed(zone, ground, patch) } else { cover(zone, &relief, slope, patch) };
        let is_firm = matches!(top, Block::Turf | Block::Stone);
        Site {
            place,
            ground,
            zone,
            top,
            soil,
            woods,
            patch,
            is_open: is_firm && ground > SEA_LEVEL + 5 && self.openings.noise(at, 150.0) > 0.72,
            lift: (14.0 * variety + 1.5 * patch + 40.0) as i32,
            is_banded: zone == Zone::Badlands,
        }
    }
}

const FREEZING: f32 = -0.62;

/// The height above which snow lies all year.
fn snow_line(relief: &Relief, patch: f32) -> f32 {
    142.0 + 34.0 * relief.warmth + 6.0 * patch
}

fn water_zone(relief: &Relief, patch: f32) -> Zone {
    let (is_frozen, depth) = (relief.warmth < FREEZING, SEA_LEVEL as f32 - relief.height);
    match relief.inland > 0.03 {
        true if relief.marsh > 0.5 => Zone::Swamp,
        true if is_frozen => Zone::FrozenRiver,
        true => Zone::River,
        // Ice breaks into floes away from the shore.
        false if is_frozen && depth < 12.0 + 12.0 * patch => Zone::FrozenOcean,
        // Warm water keeps to the shallows, so that its colours follow the shore.
        false if depth < 30.0 * (relief.warmth - 0.3).min(0.25) => Zone::WarmOcean,
        false if depth < 40.0 * (relief.warmth - 0.1).min(0.4) => Zone::LukewarmOcean,
        false if depth > 20.0 => Zone::DeepOcean,
        false => Zone::Ocean,
    }
}

fn land_zone(relief: &Relief, woods: f32, variety: f32, patch: f32) -> Zone {
    let Relief { height, warmth, humidity, .. } = *relief;
    let below_snow = snow_line(relief, patch) - height;
    let is_wooded = woods > 0.0;
    let choose = |wooded, open| if is_wooded { wooded } else { open };
    match () {
        () if below_snow < 0.0 => Zone::JaggedPeaks,
        () if warmth < FREEZING => choose(Zone::SnowyTaiga, Zone::SnowyPlains),
        () if relief.marsh > 0.5 => Zone::Swamp,
        () if relief.inland < 0.07 && height < 64.2 + 1.1 * patch => Zone::Beach,
        () if relief.mesa > 0.08 => Zone::Badlands,
        () if relief.aridity() > 0.5 && height < 98.0 + 6.0 * patch => Zone::Desert,
        () if below_snow < 14.0 => Zone::Meadow,
        () if below_snow < 40.0 || warmth < -0.42 => choose(Zone::Taiga, Zone::Meadow),
        () if warmth > 0.5 && humidity > 0.3 => Zone::Jungle,
        () if warmth > 0.38 && humidity < 0.2 => Zone::Savanna,
        () if !is_wooded => Zone::Plains,
        () if variety > 0.68 => Zone::CherryGrove,
        () if variety < -0.52 => Zone::BirchForest,
        () if humidity > 0.5 => Zone::DarkForest,
        () => Zone::Forest,
    }
}

/// The top block and the soil under water.
fn bed(zone: Zone, ground: i32, patch: f32) -> (Block, Block) {
    let depth = SEA_LEVEL - ground;
    let top = match zone {
        Zone::Swamp => Block::Dirt,
        Zone::WarmOcean if depth > 3 && patch > 0.6 => {
            return ([Block::BrainCoral, Block::HornCoral, Block::FireCoral][depth as usize / 2 % 3], Block::Sand);
        }
        Zone::River if depth > 2 && patch > 0.6 => Block::Clay,
        Zone::FrozenOcean | Zone::FrozenRiver => Block::Gravel,
        _ if depth as f32 + 4.0 * patch > 16.0 => Block::Gravel,
        _ => Block::Sand,
    };
    (top, top)
}

/// The top block and the soil on land. Stone stands for whatever band of rock lies there.
fn cover(zone: Zone, relief: &Relief, slope: f32, patch: f32) -> (Block, Block) {
    let (steepness, above_snow) = (slope + 0.15 * patch, relief.height - snow_line(relief, patch));
    let is_bank = relief.river > 0.5 && relief.ground() == SEA_LEVEL && patch > -0.3;
    match zone {
        // The higher the peak, the steeper the faces that snow clings to.
        Zone::JaggedPeaks if steepness < CLIFF + 0.5 + (above_snow / 16.0).min(1.6) => (Block::Snow, Block::Snow),
        Zone::Badlands if steepness > 0.55 => (Block::Stone, Block::Stone),
        Zone::Badlands => (Block::RedSand, Block::Stone),
        Zone::Desert if steepness > CLIFF => (Block::Sandstone, Block::Sandstone),
        _ if steepness > CLIFF => (Block::Stone, Block::Stone),
        Zone::SnowyTaiga | Zone::SnowyPlains => (Block::SnowyTurf, Block::Dirt),
        Zone::Beach | Zone::Desert => (Block::Sand, Block::Sand),
        _ if is_bank && zone != Zone::Swamp => (Block::Sand, Block::Sand),
        Zone::Meadow if above_snow > -6.0 => (Block::Stone, Block::Stone),
        Zone::Taiga if patch > 0.75 => (Block::Podzol, Block::Dirt),
        Zone::Savanna if patch > 0.95 => (Block::CoarseDirt, Block::Dirt),
        _ if steepness > 0.8 => (Block::Turf, Block::Stone),
        _ => (Block::Turf, Block::Dirt),
    }
}
