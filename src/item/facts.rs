//! What definitions say about a kind of item.

use serde::Deserialize;

use super::Item;

/// What is known of a kind of item. One that nothing defines has the defaults.
#[derive(Clone, Debug, PartialEq)]
pub struct ItemFacts {
    /// What the game calls it, where that is not its name in title case: `Redstone Dust`.
    pub title: Option<String>,
    pub stack_size: u32,
    /// How many uses wear it out, or 0 if it does not wear.
    pub durability: u32,
    pub behaviour: ItemBehaviour,
    /// The name of the block that it places, if that is not its own. It is empty if it places none.
    pub places: Option<String>,
    /// The name of the block that a filled bucket pours.
    pub holds: Option<String>,
    /// The name of the entity that it becomes, if that is not its own.
    pub entity: Option<String>,
    /// How many ticks it burns in a furnace.
    pub fuel: u32,
    /// How many batches it brews.
    pub brewing_fuel: u32,
    /// The chance in a hundred that it adds a layer to a composter.
    pub compost: u32,
    /// Fire and lava do not destroy it.
    pub fireproof: bool,
    /// The game has recipes with it that are worked out from components or colours, and that no file lists.
    pub special_recipes: bool,
    /// What is left when it is burnt, crafted with or brewed.
    pub remainder: Option<Item>,
    pub song: Option<Song>,
    pub shot: Shot,
}

impl ItemFacts {
    pub(super) const DEFAULT: Self = Self {
        title: None,
        stack_size: 64,
        durability: 0,
        behaviour: ItemBehaviour::None,
        places: None,
        holds: None,
        entity: None,
        fuel: 0,
        brewing_fuel: 0,
        compost: 0,
        fireproof: false,
        special_recipes: false,
        remainder: None,
        song: None,
        shot: Shot { speed: 1.1, spread: 6.0 },
    };
}

/// What a jukebox makes of a disc.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Song {
    /// What a comparator reads.
    pub signal: u8,
    pub seconds: u16,
}

/// How a dispenser shoots a projectile.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Shot {
    /// In blocks a tick.
    pub speed: f32,
    /// The game's inaccuracy. Each unit lets it stray by up to a degree.
    pub spread: f32,
}

/// The built-in rule by which hands, dispensers and machines use an item. Definitions name it with `behaviour`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ItemBehaviour {
    #[default]
    None,
    /// Does something in a hand that is not simulated.
    Inert,
    Pickaxe,
    Axe,
    Shovel,
    Hoe,
    Sword,
    Shears,
    Brush,
    FlintAndSteel,
    FireCharge,
    BoneMeal,
    Honeycomb,
    Bucket,
    /// Pours what it `holds`, and lets out its `entity` if it names one.
    FilledBucket,
    GlassBottle,
    Potion,
    /// A dispenser shoots it.
    Projectile,
    Minecart,
    Boat,
    ArmorStand,
    SpawnEgg,
    /// Keeps its contents when broken, and does not go into another of its kind.
    ShulkerBox,
    Tnt,
    /// Charges a respawn anchor.
    Glowstone,
    /// Colours a sign with the colour in its name.
    Dye,
    /// Makes a sign glow.
    GlowInk,
    /// Stops a sign from glowing.
    Ink,
    /// Fits into an end portal frame.
    EnderEye,
    /// Something to wear.
    Equipment,
    /// A head that brings a golem to life.
    GolemHead,
    WitherHead,
    /// Stands in a chiselled bookshelf.
    Book,
    /// A book that also lies on a lectern.
    BookWithPages,
}
