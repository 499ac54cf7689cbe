//! Models: the geometry, colliders and render flags of each shape of block, turned by its state.
//!
//! Each model is a function that draws in sixteenths of a cell, with its front to the south.

mod builder;
mod building;
mod furniture;
mod geometry;
pub mod json;
mod plants;
mod redstone;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use builder::Builder;
pub use geometry::{Faces, Flags, Geometry, Paint, Surface, shade_of, side_touched};
use serde::Serialize;
use strum::{Display, EnumIter, EnumString, VariantNames};

use crate::geom::Direction;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Display, EnumIter, EnumString, VariantNames, Serialize)]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
#[serde(rename_all = "snake_case")]
pub enum Model {
    #[default]
    Cube,
    Leaves,
    Glass,
    TintedGlass,
    Liquid,
    Plant,
    Crop,
    Fire,
    Torch,
    Flat,
    Sign,
    SignPost,
    Lever,
    Button,
    PressurePlate,
    Slab,
    Stairs,
    Snow,
    Soil,
    Cactus,
    Door,
    Ladder,

    /// Nothing at all, as air.
    Empty,
    /// Unseen but solid.
    Barrier,
    /// A cube whose top points where it faces.
    Column,
    /// A cube that feet sink into a little.
    Mud,
    /// Tinted glass that entities sink into a little on every side.
    Honey,
    /// A cube that entities fall through.
    Powder,
    Fence,
    FenceGate,
    Wall,
    Pane,
    Trapdoor,
    Carpet,
    Portal,
    Pool,
    Scaffolding,

    Vine,
    Pad,
    Petals,
    Stalk,
    Shrub,
    Cocoa,
    Cluster,
    Fan,
    Chorus,
    Dripleaf,
    Pot,

    Piston,
    PistonHead,
    Repeater,
    Comparator,
    Hopper,
    Sensor,
    Hook,
    Tripwire,

    Bed,
    Chest,
    Lantern,
    Chain,
    Rod,
    HangingSign,
    Banner,
    Head,
    Candle,
    Cake,
    Cauldron,
    Composter,
    Anvil,
    Table,
    Lectern,
    Grindstone,
    Bell,
    BrewingStand,
    Campfire,
    Shelf,
    Egg,
    Urn,

    /// The boxes of a model in the game's format.
    Custom,
}

impl Model {
    pub fn build(self, state: Properties) -> Geometry {
        let mut builder = Builder::new(self.flags());
        self.draw()(&mut builder, state);
        builder.finish()
    }

    fn draw(self) -> fn(&mut Builder, Properties) {
        match self {
            Self::Cube | Self::Leaves | Self::Glass | Self::TintedGlass | Self::Custom => building::cube,
            Self::Liquid => building::liquid,
            Self::Plant => plants::cross,
            Self::Crop => plants::crop,
            Self::Fire => plants::fire,
            Self::Torch => furniture::torch,
            Self::Flat => redstone::flat,
            Self::Sign => furniture::wall_sign,
            Self::SignPost => furniture::sign_post,
            Self::Lever => redstone::lever,
            Self::Button => redstone::button,
            Self::PressurePlate => redstone::plate,
            Self::Slab => building::slab,
            Self::Stairs => building::stairs,
            Self::Snow => building::snow,
            Self::Soil => building::soil,
            Self::Cactus => plants::cactus,
            Self::Door => building::door,
            Self::Ladder => building::ladder,
            Self::Empty => |_, _| {},
            Self::Barrier => building::barrier,
            Self::Column => building::column,
            Self::Mud => building::mud,
            Self::Honey => building::honey,
            Self::Powder => building::powder,
            Self::Fence => building::fence,
            Self::FenceGate => building::fence_gate,
            Self::Wall => building::wall,
            Self::Pane => building::pane,
            Self::Trapdoor => building::trapdoor,
            Self::Carpet => building::carpet,
            Self::Portal => building::portal,
            Self::Pool => building::pool,
            Self::Scaffolding => building::scaffolding,
            Self::Vine => plants::vine,
            Self::Pad => plants::pad,
            Self::Petals => plants::petals,
            Self::Stalk => plants::stalk,
            Self::Shrub => plants::shrub,
            Self::Cocoa => plants::cocoa,
            Self::Cluster => plants::cluster,
            Self::Fan => plants::fan,
            Self::Chorus => plants::chorus,
            Self::Dripleaf => plants::dripleaf,
            Self::Pot => plants::pot,
            Self::Piston => redstone::piston,
            Self::PistonHead => redstone::piston_head,
            Self::Repeater => redstone::repeater,
            Self::Comparator => redstone::comparator,
            Self::Hopper => redstone::hopper,
            Self::Sensor => redstone::sensor,
            Self::Hook => redstone::hook,
            Self::Tripwire => redstone::tripwire,
            Self::Bed => furniture::bed,
            Self::Chest => furniture::chest,
            Self::Lantern => furniture::lantern,
            Self::Chain => furniture::chain,
            Self::Rod => furniture::rod,
            Self::HangingSign => furniture::hanging_sign,
            Self::Banner => furniture::banner,
            Self::Head => furniture::head,
            Self::Candle => furniture::candles,
            Self::Cake => furniture::cake,
            Self::Cauldron => furniture::cauldron,
            Self::Composter => furniture::composter,
            Self::Anvil => furniture::anvil,
            Self::Table => furniture::table,
            Self::Lectern => furniture::lectern,
            Self::Grindstone => furniture::grindstone,
            Self::Bell => furniture::bell,
            Self::BrewingStand => furniture::brewing_stand,
            Self::Campfire => furniture::campfire,
            Self::Shelf => furniture::shelf,
            Self::Egg => furniture::eggs,
            Self::Urn => furniture::urn,
        }
    }

    /// A state may differ: a double slab is a cube.
    pub fn flags(self) -> Flags {
        let see_through = Flags { transparent: true, ..Flags::default() };
        let glass = Flags { cube: true, glass: true, ..see_through };
        match self {
            Self::Cube | Self::Column | Self::Mud | Self::Powder => Flags::CUBE,
            Self::Leaves => Flags { cube: true, ..see_through },
            Self::Glass => glass,
            Self::TintedGlass | Self::Honey | Self::Liquid => Flags { translucent: true, ..glass },
            Self::Portal => Flags { cube: false, translucent: true, ..glass },
            Self::Pane => Flags { cube: false, ..glass },
            _ => see_through,
        }
    }

    /// What light loses in it when its material blocks light.
    pub fn opacity(self) -> u8 {
        match self {
            Self::Cube
            | Self::Column
            | Self::Mud
            | Self::Powder
            | Self::Slab
            | Self::Stairs
            | Self::Soil
            | Self::Piston
            | Self::Liquid => 15,
            Self::TintedGlass | Self::Honey => 3,
            Self::Leaves => 1,
            _ => 0,
        }
    }

    /// Whether a block must have the properties that the model reads, for it to be turned or joined as one expects.
    pub fn needs_properties(self) -> bool {
        let is_plain = matches!(
            self,
            Self::Plant | Self::Crop | Self::Fire | Self::Torch | Self::Flat | Self::Empty | Self::Custom
        );
        self == Self::Column || !is_plain && !self.flags().cube
    }
}

/// A state's keys and values, as a model reads them.
#[derive(Clone, Copy, Debug)]
pub struct Properties<'a>(pub &'a [(Arc<str>, Arc<str>)]);

impl<'a> Properties<'a> {
    pub fn get(self, key: &str) -> Option<&'a str> {
        self.0.iter().find(|(name, _)| **name == *key).map(|(_, value)| &**value)
    }

    pub fn is(self, key: &str) -> bool {
        self.has(key, "true")
    }

    /// 0 if the property is absent. No model counts further than 15.
    pub fn number(self, key: &str) -> u8 {
        self.get(key).and_then(|value| value.parse().ok()).unwrap_or(0).min(15)
    }

    fn has(self, key: &str, value: &str) -> bool {
        self.get(key) == Some(value)
    }

    /// A crafter's `orientation` starts with where it faces.
    fn facing(self) -> Option<Direction> {
        self.get("facing").or_else(|| self.get("orientation")?.split('_').next())?.parse().ok()
    }

    /// South, where the model's front is, if the state does not say.
    fn front(self) -> Direction {
        self.facing().unwrap_or(Direction::South)
    }

    /// Whether it reaches out to that side.
    fn joins(self, side: Direction) -> bool {
        !matches!(self.get(side.name()), None | Some("false" | "none"))
    }

    fn joined_sides(self) -> impl Iterator<Item = Direction> {
        Direction::HORIZONTAL.into_iter().filter(move |side| self.joins(*side))
    }
}
