//! Biomes: their names, climates and tints, and where they lie in a chunk.

use std::sync::{Arc, LazyLock, OnceLock};

use minedmap_resource::{BiomeTypes, BlockColor, BlockFlag, Color, block_color};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::{Cells, cell_index};
use crate::geom::BlockPos;
use crate::picture::Rgb;

/// Further biomes read as plains. The largest mod packs have a few hundred.
const MAX_BIOMES: usize = 4096;

static FACTS: [OnceLock<Facts>; MAX_BIOMES] = [const { OnceLock::new() }; MAX_BIOMES];
static BY_NAME: LazyLock<Mutex<FxHashMap<String, Biome>>> =
    LazyLock::new(|| Mutex::new(FxHashMap::from_iter([(PLAINS.to_owned(), Biome::PLAINS)])));
static KNOWN: LazyLock<BiomeTypes> = LazyLock::new(BiomeTypes::default);

const PLAINS: &str = "minecraft:plains";

/// A small id, given out as names are met. Like a state id, it never reaches a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Biome(u16);

struct Facts {
    name: String,
    temperature: f32,
    downfall: f32,
    grass: Rgb,
    foliage: Rgb,
    water: Rgb,
}

impl Facts {
    /// An unknown biome keeps its name, with the climate of plains.
    fn of(name: &str) -> Self {
        const SEA_LEVEL: f32 = 64.0;
        let biome = KNOWN.get(name).unwrap_or_else(|| KNOWN.get_fallback());
        let tint = |flag: BlockFlag| {
            let color = |flags| block_color(BlockColor { flags, color: Color([255; 3]) }, Some(biome), SEA_LEVEL);
            // The library also shades by height, which dividing by an untinted block takes out again.
            let tint = color(flag.into()) / color(BlockFlag::Opaque.into());
            Rgb::from_vec3(tint.to_array().into())
        };
        Self {
            name: name.to_owned(),
            temperature: biome.temp(),
            downfall: biome.downfall(),
            grass: tint(BlockFlag::Grass),
            foliage: tint(BlockFlag::Foliage),
            water: tint(BlockFlag::Water),
        }
    }
}

impl Biome {
    pub const PLAINS: Self = Self(0);

    /// With or without `minecraft:`. This takes a lock, so keep the answer.
    pub fn named(name: &str) -> Self {
        let name = if name.contains(':') { name.to_owned() } else { format!("minecraft:{name}") };
        let mut by_name = BY_NAME.lock();
        if let Some(biome) = by_name.get(&name) {
            return *biome;
        }
        let Some(slot) = FACTS.get(by_name.len()) else { return Self::PLAINS };
        let biome = Self(by_name.len() as u16);
        slot.get_or_init(|| Facts::of(&name));
        by_name.insert(name, biome);
        biome
    }

    fn facts(self) -> &'static Facts {
        FACTS[usize::from(self.0)].get_or_init(|| Facts::of(PLAINS))
    }

    /// With its namespace.
    pub fn name(self) -> &'static str {
        &self.facts().name
    }

    /// On the game's scale, where snow falls below 0.15 and deserts have 2.
    pub fn temperature(self) -> f32 {
        self.facts().temperature
    }

    /// Whether snow falls and water freezes at this height. The air cools above y 80.
    pub fn is_cold_at(self, y: i32) -> bool {
        self.temperature() - (y - 80).max(0) as f32 * 0.001_25 < 0.15
    }

    /// From 0, where it never rains, to 1.
    pub fn downfall(self) -> f32 {
        self.facts().downfall
    }

    pub fn grass_tint(self) -> Rgb {
        self.facts().grass
    }

    pub fn foliage_tint(self) -> Rgb {
        self.facts().foliage
    }

    pub fn water_tint(self) -> Rgb {
        self.facts().water
    }
}

/// The biomes of one chunk.
#[derive(Clone, Debug, PartialEq)]
pub enum Biomes {
    Uniform(Biome),
    /// One for each column, indexed `16z + x`.
    Columns(Arc<[Biome; 256]>),
    /// One for each cube of 4 cells a side, in layers from the height `bottom` up, each indexed `4z + x`.
    Layers {
        bottom: i32,
        layers: Arc<[[Biome; 16]]>,
    },
    /// One for each cell, in sections from the height `bottom` up.
    Cells {
        bottom: i32,
        sections: Arc<[Cells<Biome>]>,
    },
}

impl Default for Biomes {
    fn default() -> Self {
        Self::Uniform(Biome::PLAINS)
    }
}

impl Biomes {
    /// Above and below the layers, the nearest one holds.
    pub fn at(&self, pos: BlockPos) -> Biome {
        let (x, z) = ((pos.x & 15) as usize, (pos.z & 15) as usize);
        match self {
            Self::Uniform(biome) => *biome,
            Self::Columns(columns) => columns[16 * z + x],
            Self::Layers { bottom, layers } => {
                let layer = layers.get((pos.y.saturating_sub(*bottom).max(0) / 4) as usize).or(layers.last());
                layer.map_or(Biome::PLAINS, |layer| layer[z / 4 * 4 + x / 4])
            }
            Self::Cells { bottom, sections } => {
                let y = pos.y.saturating_sub(*bottom).min(16 * sections.len() as i32 - 1).max(0);
                sections.get(y as usize / 16).map_or(Biome::PLAINS, |cells| cells.get(cell_index(pos.with_y(y))))
            }
        }
    }
}
