//! How a block relates to others: what tools and growth turn it into, and how it is turned when a player places it.

use serde::Serialize;
use strum::{Display, EnumString, VariantNames};

/// Another block that stands for this one in some other condition. Definitions give it with `form.NAME BLOCK`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Display, EnumString, VariantNames)]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum Form {
    /// After an axe has taken the bark off.
    Stripped,
    /// After an axe has taken a stage of weathering off.
    Scraped,
    Waxed,
    Unwaxed,
    /// After a hoe.
    Tilled,
    /// After a shovel.
    Flattened,
    /// After shears.
    Carved,
    /// After a bottle of water.
    Wet,
    /// After dripstone has drained it.
    Dried,
    /// A plant in a flower pot.
    Potted,
    /// The plant of a full flower pot.
    Unpotted,
    /// A candle on a cake.
    OnCake,
    /// The candle of a cake.
    Candle,
    /// A liquid in a cauldron.
    InCauldron,
    /// The liquid of a cauldron.
    Contents,
    /// After its item has been dipped in a cauldron of water.
    Washed,
    /// What is left of it when it becomes a golem.
    Chest,
    /// A flower at night.
    Open,
    /// The same flower by day.
    Closed,
    /// The growing end of a vine or a stalk.
    Tip,
    /// What a tip leaves behind it.
    Body,
    /// A stem that has a fruit.
    Attached,
    Unattached,
    /// What a stem, a cactus or a budding block puts out beside it.
    Fruit,
    /// What bone meal makes of a low plant.
    Tall,
    /// The trunk of the tree or the huge fungus that it grows into.
    Trunk,
    /// The leaves or the cap of that.
    Crown,
    /// What the dirt under its tree turns into.
    Ground,
}

impl Form {
    /// The form by which the other block leads back to this one. Giving one of a pair gives both.
    pub(super) fn inverse(self) -> Option<Self> {
        use Form::{
            Attached, Body, Candle, Contents, InCauldron, OnCake, Potted, Tip, Unattached, Unpotted, Unwaxed, Waxed,
        };
        let pairs = [
            (Waxed, Unwaxed),
            (Potted, Unpotted),
            (OnCake, Candle),
            (InCauldron, Contents),
            (Self::Open, Self::Closed),
            (Tip, Body),
            (Attached, Unattached),
        ];
        pairs.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]).find(|pair| pair.0 == self).map(|pair| pair.1)
    }
}

/// Which way a block's `facing` points when a player places it. Definitions give it with `placed_facing NAME`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantNames, Serialize)]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
#[serde(rename_all = "snake_case")]
pub enum PlacedFacing {
    /// As a furnace or a piston.
    TowardsPlayer,
    /// As stairs or an observer.
    AwayFromPlayer,
    /// To the player's right, as an anvil.
    Across,
    /// As a lightning rod.
    OutOfFace,
    /// As an end rod, which turns round when it is put on the tip of another.
    TipToTip,
    /// As a hopper.
    IntoFace,
}
