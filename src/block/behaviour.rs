//! The vocabulary in which definitions tell the simulation's rules what a block is.

use std::fmt;
use std::sync::LazyLock;

use itertools::Itertools;
use serde::Serialize;
use strum::{Display, EnumIter, EnumString, IntoEnumIterator, IntoStaticStr, VariantNames};

/// The built-in rule that runs a block. Definitions name it with `behaviour NAME`.
///
/// The variants are the behaviours that other rules, the importers or the views ask about. Any other is
/// [`Named`](Self::Named), and comes to exist when the built-in definitions give it to a block.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, EnumIter, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Behaviour {
    /// Does nothing of itself, here or in the game.
    #[default]
    None,
    /// Does something in the game that is not simulated.
    Inert,

    Liquid,
    Fire,
    Tnt,
    Falling,
    ConcretePowder,
    Ice,
    SnowLayer,
    Web,
    BubbleColumn,
    Sponge,
    WetSponge,
    Scaffolding,
    RedstoneOre,

    Stairs,
    Slab,
    Fence,
    Wall,
    Pane,
    Bed,
    Sign,
    HangingSign,

    Grass,
    Soil,
    Path,
    Leaves,
    Log,
    Sapling,
    Crop,
    Cactus,
    Cane,
    TallPlant,
    Mushroom,
    Coral,

    Piston,
    StickyPiston,
    PistonHead,
    MovingPiston,
    Slime,
    Honey,

    Dust,
    /// On a wall if it has a `facing`.
    RedstoneTorch,
    RedstoneBlock,
    Repeater,
    Comparator,
    Observer,
    Lever,
    Button,
    Plate,
    WeightedPlate,
    DaylightDetector,
    Target,
    Tripwire,
    TripwireHook,
    Lamp,
    CopperBulb,
    NoteBlock,
    Bell,
    Head,
    Door,
    Trapdoor,
    FenceGate,
    Rail,
    PoweredRail,
    ActivatorRail,
    DetectorRail,

    Hopper,
    Dropper,
    Dispenser,
    /// Holds items and does nothing else: barrels and shulker boxes.
    Container,
    Chest,
    Furnace,
    Composter,
    Cauldron,
    Cake,
    Jukebox,
    Campfire,
    BrewingStand,
    Crafter,
    Lectern,
    /// The chiselled kind, which holds six books.
    Bookshelf,
    Shelf,
    DecoratedPot,

    #[strum(disabled)]
    Named(&'static str),
}

impl Behaviour {
    /// Every behaviour that a definition may name.
    pub fn all() -> &'static [Self] {
        static ALL: LazyLock<Vec<Behaviour>> = LazyLock::new(|| {
            let lines = super::registry::builtin_definitions().flat_map(str::lines);
            let settings = lines.flat_map(|line| line.split('#').next().unwrap_or(line).split("behaviour ").skip(1));
            let named = settings.filter_map(|rest| rest.split([',', ' ']).next()).map(Behaviour::Named);
            Behaviour::iter().chain(named).unique_by(|behaviour| behaviour.name()).collect()
        });
        &ALL
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Named(name) => name,
            listed => listed.into(),
        }
    }
}

impl fmt::Display for Behaviour {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

impl Serialize for Behaviour {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// A yes-or-no fact that some rule asks of a block. Definitions give it with `tags NAME NAME`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumIter, EnumString, VariantNames, Serialize)]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
#[serde(rename_all = "snake_case")]
pub enum Tag {
    /// An empty cell.
    Air,
    Climbable,
    /// Fire on top of it never goes out.
    BurnsForever,
    /// No creature spawns on it, whatever its material.
    NoSpawn,
    /// Fences, walls and panes do not join it, though its sides are full.
    NoConnect,
    /// Nothing can be fixed to it, though its sides are full.
    NoSupport,
    /// Grass under it is `snowy`.
    Snow,
    /// The still water over it becomes a column of bubbles that lifts.
    BubblesUp,
    /// The same, but the column drags down.
    BubblesDown,
    /// Random ticks turn it into the block that it `becomes`, as they do copper.
    Weathers,
    /// Plants root in it.
    Dirt,
    /// Cactus and dead bushes root in it.
    Sand,
    /// Dead bushes root in it.
    Terracotta,
    /// Mushrooms stand on it in any light.
    Fungal,
    /// A wall under it raises a post.
    WallPost,
    /// Buttons stay down longer, plates feel items, fences join their like.
    Wooden,
    /// Dust points at it, though its signal is not simulated.
    SignalSource,
    /// In the game, power sets it off. This tag and the next three tell an inert block when to say that it did not act.
    RunsOnPower,
    /// In the game, it acts on an entity that enters its cell.
    ActsOnEntities,
    /// In the game, it acts while a player is within 16 blocks.
    ActsNearPlayers,
    /// In the game, it acts as time passes.
    ActsByItself,
    /// A weighted plate that takes ten bodies for each level of power.
    Heavy,
    /// A door or trapdoor that no hand opens.
    NeedsPower,
    /// A liquid that flows, ignites and hardens as lava does.
    Hot,
    /// Pistons push it, but neither they nor slime pull it.
    PushOnly,
    /// Liquid cannot take its cell, whatever its material.
    HoldsLiquid,
    /// Liquid takes its cell, whatever its material.
    WashedAway,
    /// The game keeps data beside it, which also stops pistons.
    BlockEntity,
    /// It slows the mobs that push through it.
    Thorny,
    /// Always full of water, with no `waterlogged` property.
    Submerged,
    /// Takes two cells, one above the other, though it is neither a door nor a plain tall plant.
    TwoHigh,
    /// A right click opens a screen in the game, so what the player holds is not used unless they sneak.
    HasScreen,
    /// Takes what the hand holds and opens no screen, as a pot or a shelf does.
    NoScreen,
    /// A hopper under it picks up items, though it is a full cube.
    OpenToHoppers,
    /// Dry farmland under it stays farmland, though it does not need farmland to stand on.
    KeepsFarmland,
    /// A crop that ripens more slowly, and gains less from bone meal.
    SlowCrop,
    /// A sapling that grows only as one of four in a square.
    GrowsInFours,
    /// A sapling that grows alone, or into one thick tree with three more.
    ThickInFours,
    /// Bone meal makes it drop another of itself.
    Cloned,
    /// Random ticks or bone meal change it in the game. If it is inert here, it says so when it gets them.
    Grows,
    /// A right click changes its setting, which adventure mode forbids.
    Adjustable,
    /// Flint and steel sets its `lit`, and water clears that.
    Lightable,
    /// Fire on top of it is soul fire.
    SoulFire,
    /// Lava on top of it turns to basalt beside a block tagged `basalt_side`.
    BasaltFloor,
    BasaltSide,
    /// A nether portal can be lit in a frame of it.
    PortalFrame,
    /// A beacon's pyramid can be built of it.
    BeaconBase,
    /// A beacon's beam passes it, though it is opaque.
    PassesBeam,
    /// A campfire on top of it is a signal fire.
    Smoky,
    /// Moss that is given bone meal spreads over it.
    MossReplaceable,
    /// No snow lies on it, though its top is full.
    NoSnow,
    /// Only a player in creative mode fills it with water or empties it.
    Sealed,
    /// It needs its `support` to be placed, and stays when that is taken away.
    StaysUnsupported,
    /// A falling block that breaks where it lands, and leaves nothing.
    Fragile,
    /// A falling block that a right click sends to another cell.
    Teleports,
    /// A mob that falls on it takes a fifth of the harm.
    Soft,
    /// A carved pumpkin on two of it makes a snow golem.
    SnowGolemBody,
    /// A carved pumpkin on a T of it makes an iron golem.
    IronGolemBody,
}

/// A set of [`Tag`]s.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tags(u64);

impl Tags {
    pub fn has(self, tag: Tag) -> bool {
        self.0 & (1 << tag as u32) != 0
    }

    pub(super) fn set(&mut self, tag: Tag, present: bool) {
        self.0 = self.0 & !(1 << tag as u32) | u64::from(present) << tag as u32;
    }
}

/// What a block needs beside it, lest it drop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, VariantNames, Serialize)]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
#[serde(rename_all = "snake_case")]
pub enum Support {
    #[default]
    None,
    /// A sturdy top below.
    FullBelow,
    /// A top below whose middle is firm, as a fence's is.
    CentreBelow,
    /// Anything but air below.
    AnyBelow,
    /// A solid block below, as signs and cakes need.
    SolidBelow,
    /// A sturdy underside above.
    FullAbove,
    /// An underside above whose middle is firm.
    CentreAbove,
    /// One of the blocks that it `grows_on` below, and no other.
    Listed,
    /// A sturdy face: below or above by its `face` property, else opposite its `facing`.
    Attached,
    /// A block above.
    Above,
    /// Above when its `hanging` is true, else below.
    AboveOrBelow,
    /// A block tagged `dirt` below, or soil.
    Dirt,
    /// A block tagged `sand` or `dirt` below.
    Sand,
    /// Soil below.
    Farmland,
    /// An opaque cube below, in dim light.
    Mushroom,
    /// Water or ice below.
    Water,
}

/// The kind of tool that breaks a block quickly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumIter, EnumString, VariantNames, Serialize)]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
#[serde(rename_all = "snake_case")]
pub enum Tool {
    Pickaxe,
    Axe,
    Shovel,
    Hoe,
    Shears,
    Sword,
}

/// The least grade of tool that harvests a block whose material is not always destroyable.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Display, EnumString, VariantNames, Serialize)]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
#[serde(rename_all = "snake_case")]
pub enum Tier {
    #[default]
    Wood,
    Stone,
    Iron,
    Diamond,
}

/// The colour of the biome by which a texture is multiplied.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Display, EnumString, VariantNames, Serialize)]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
#[serde(rename_all = "snake_case")]
pub enum Tint {
    #[default]
    None,
    Grass,
    Foliage,
    Water,
}
