//! The blocks that the generator builds with.

use std::cell::OnceCell;

use strum::{EnumCount, EnumIter, EnumString, IntoStaticStr};

use crate::block::{Registry, StateId};

/// The furthest that leaves can be from a log and live.
pub const LEAF_REACH: u8 = 6;

/// Each is named as in the game, and stands for its default state unless `properties` says otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumCount, EnumIter, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Block {
    Air,
    Water,
    Lava,
    Ice,
    Bedrock,
    Stone,
    Andesite,
    Diorite,
    Granite,
    Tuff,
    Dirt,
    CoarseDirt,
    Podzol,
    #[strum(serialize = "grass_block")]
    Turf,
    #[strum(serialize = "grass_block")]
    SnowyTurf,
    #[strum(serialize = "snow")]
    SnowLayer,
    #[strum(serialize = "snow_block")]
    Snow,
    Sand,
    Sandstone,
    RedSand,
    Gravel,
    Clay,
    Terracotta,
    OrangeTerracotta,
    RedTerracotta,
    YellowTerracotta,
    WhiteTerracotta,
    BrownTerracotta,
    CoalOre,
    CopperOre,
    IronOre,
    GoldOre,
    LapisOre,
    RedstoneOre,
    DiamondOre,
    EmeraldOre,
    ShortGrass,
    Fern,
    DeadBush,
    Dandelion,
    Poppy,
    Cornflower,
    OxeyeDaisy,
    Allium,
    OrangeTulip,
    BlueOrchid,
    Pumpkin,
    Melon,
    Cactus,
    SugarCane,
    LilyPad,
    Seagrass,
    #[strum(serialize = "brain_coral_block")]
    BrainCoral,
    #[strum(serialize = "horn_coral_block")]
    HornCoral,
    #[strum(serialize = "fire_coral_block")]
    FireCoral,
}

impl Block {
    fn properties(self) -> &'static [(&'static str, &'static str)] {
        if self == Self::SnowyTurf { &[("snowy", "true")] } else { &[] }
    }

    /// Whether ores form in it.
    pub fn is_rock(self) -> bool {
        matches!(self, Self::Stone | Self::Andesite | Self::Tuff)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumCount, EnumIter, EnumString, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Species {
    Oak,
    Birch,
    Spruce,
    Jungle,
    Acacia,
    DarkOak,
    Cherry,
}

/// Looks up each state once, when it is first needed.
pub struct Palette<'a> {
    registry: &'a Registry,
    blocks: [OnceCell<StateId>; Block::COUNT],
    trees: [[OnceCell<StateId>; LEAF_REACH as usize + 1]; Species::COUNT],
}

impl<'a> Palette<'a> {
    pub fn new(registry: &'a Registry) -> Self {
        Self { registry, blocks: [const { OnceCell::new() }; _], trees: Default::default() }
    }

    pub fn get(&self, block: Block) -> StateId {
        *self.blocks[block as usize].get_or_init(|| self.intern(block.into(), block.properties()))
    }

    /// The part of a tree that is `distance` steps from a log: the log itself at 0, and otherwise leaves.
    pub fn wood(&self, species: Species, distance: u8) -> StateId {
        *self.trees[species as usize][usize::from(distance)].get_or_init(|| {
            let species: &str = species.into();
            match distance {
                0 => self.intern(&format!("{species}_log"), &[]),
                _ => self.intern(&format!("{species}_leaves"), &[("distance", &distance.to_string())]),
            }
        })
    }

    fn intern(&self, name: &str, properties: &[(&str, &str)]) -> StateId {
        self.registry.intern(&format!("minecraft:{name}"), properties)
    }
}
