//! The natural rules: liquids, fire, blasts, support, growth, weather and spawning.
//!
//! Each rule decides by a material's flags or a block's data. Where one flag settles the matter, the rule asks a pure
//! function for a [`Verdict`], and the inspector asks the same function for its predictions.

mod drops;
mod light;
#[cfg(test)]
pub(super) mod tests;
mod verdict;

pub(super) use blast::explode;
pub(super) use drops::{destroy, drop_block, drop_mined, drops_nothing_as_half, emptied, pop_item};
pub(super) use falling::{after_fall, land};
pub use fire::lava_ignites;
pub(super) use ice::meltwater;
pub use light::sky_darkening;
pub(super) use light::sunlight;
pub use liquid::liquid_enters;
pub(super) use spawning::SPAWNING;
pub use spawning::spawn_ok;
pub(super) use tnt::prime_tnt;
pub use verdict::Verdict;
pub use weather::{Weather, WeatherKind};

use super::component::components;
use super::{Chance, Context, Rule};
use crate::geom::BlockPos;

components! {
    // What blocks of many kinds share comes first.
    pub(super) waterlogged,
    pub support,
    snowy,
    copper,
    pub(super) piles,
    wild_plants,
    unsimulated,

    weather,
    spawning,
    precipitation,

    amethyst,
    bamboo,
    beacon,
    blast,
    bubbles,
    cactus,
    cane,
    chorus,
    coral,
    creaking_heart,
    crop,
    pub(super) double_chest,
    dripleaf,
    dripstone,
    eyeblossom,
    falling,
    farmland,
    fence,
    // Before `fire`, which would go out in the middle of a frame.
    portal,
    pub(super) fire,
    frosted_ice,
    pub(super) golem,
    grass,
    growing_vine,
    ice,
    pub(super) liquid,
    lichen,
    mushroom,
    mushroom_block,
    nylium,
    pitcher_crop,
    propagule,
    redstone_ore,
    sapling,
    scaffolding,
    slab,
    slow_fruit,
    snow,
    sponge,
    stairs,
    stem,
    pub(super) tnt,
    leaf_decay,
    vine,
    wall,
}

const GROWTH: Rule = Rule("growth");
const DECAY: Rule = Rule("decay");
const CONNECT: Rule = Rule("connect");

/// Whether the rule is one of nature's or of a player's hands, and not part of a machine.
pub fn is_natural(rule: Rule) -> bool {
    super::hands::RULES.contains(&rule) || COMPONENTS.iter().any(|component| component.rules.contains(&rule))
}

/// An entity stands on the cell.
pub(super) fn tread(world: &mut Context, pos: BlockPos) {
    redstone_ore::tread(world, pos);
    dripleaf::tread(world, pos);
}

/// A step of -1, 0 or 1 along x and along z.
fn stray(chance: &mut Chance) -> BlockPos {
    BlockPos::new(chance.below(3) as i32 - 1, 0, chance.below(3) as i32 - 1)
}

/// One of `choices`, each as likely as the next.
fn pick<T: Copy>(chance: &mut Chance, choices: &[T]) -> Option<T> {
    choices.get(chance.below(choices.len() as u32) as usize).copied()
}
