//! The game's block properties as typed keys: `state.value(POWERED)` is a `bool`, and a misspelt key does not compile.
//!
//! A name that means different things on different blocks has a key for each meaning, as `half` has [`HALF`] for stairs
//! and [`DOUBLE_HALF`] for doors.

use strum::{Display, EnumString, IntoStaticStr, VariantArray};

use super::key::{Key, Listed, PropertyValue, code_of};
use crate::geom::{Axis, Direction};

/// The first word of each list is what a block without the property reads as.
macro_rules! words {
    ($($name:ident { $($word:ident),+ $(,)? })+) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumString, IntoStaticStr, VariantArray)]
        #[strum(serialize_all = "snake_case")]
        pub enum $name { $($word),+ }

        impl PropertyValue for $name {
            const ABSENT: Self = Self::VARIANTS[0];

            fn code(self) -> u8 {
                self as u8
            }

            fn from_code(code: u8) -> Self {
                Self::VARIANTS[usize::from(code)]
            }
        }
    )+};
}

macro_rules! keys {
    ($($value:ty { $($key:ident = $name:literal),+ $(,)? })+) => {
        #[expect(non_camel_case_types, clippy::upper_case_acronyms, reason = "each is named after its key")]
        enum Column { $($($key),+),+ }

        $($(pub const $key: Key<$value> = Key::listed($name, Column::$key as u8);)+)+

        pub(super) const LISTED: &[Listed] = &[$($(Listed { name: $name, code: code_of::<$value> }),+),+];
    };
}

words! {
    AttachFace { Wall, Floor, Ceiling }
    BambooLeaves { None, Small, Large }
    BedPart { Foot, Head }
    BellAttachment { Floor, Ceiling, SingleWall, DoubleWall }
    ChestType { Single, Left, Right }
    ComparatorMode { Compare, Subtract }
    CreakingState { Uprooted, Dormant, Awake }
    DoubleHalf { Lower, Upper }
    DustSide { None, Side, Up }
    GolemPose { Standing, Sitting, Running, Star }
    Half { Bottom, Top }
    Hinge { Left, Right }
    Instrument {
        Harp, Basedrum, Snare, Hat, Bass, Flute, Bell, Guitar, Chime, Xylophone, IronXylophone, CowBell, Didgeridoo,
        Bit, Banjo, Pling, Trumpet, TrumpetExposed, TrumpetOxidized, TrumpetWeathered, Zombie, Skeleton, Creeper,
        Dragon, WitherSkeleton, Piglin, CustomHead,
    }
    Orientation {
        NorthUp, DownEast, DownNorth, DownSouth, DownWest, UpEast, UpNorth, UpSouth, UpWest, WestUp, EastUp, SouthUp,
    }
    PistonType { Normal, Sticky }
    RailShape {
        NorthSouth, EastWest, AscendingEast, AscendingWest, AscendingNorth, AscendingSouth, SouthEast, SouthWest,
        NorthWest, NorthEast,
    }
    SensorPhase { Inactive, Active, Cooldown }
    SideChain { Unconnected, Right, Center, Left }
    SlabType { Bottom, Top, Double }
    StairsShape { Straight, InnerLeft, InnerRight, OuterLeft, OuterRight }
    Thickness { Tip, TipMerge, Frustum, Middle, Base }
    Tilt { None, Unstable, Partial, Full }
    WallSide { None, Low, Tall }
}

keys! {
    bool {
        ATTACHED = "attached", BERRIES = "berries", BLOOM = "bloom", BOTTOM = "bottom", CAN_SUMMON = "can_summon",
        CONDITIONAL = "conditional", CRACKED = "cracked", CRAFTING = "crafting", DISARMED = "disarmed", DOWN = "down",
        DRAG = "drag", EAST = "east", ENABLED = "enabled", EXTENDED = "extended", EYE = "eye", HANGING = "hanging",
        HAS_BOOK = "has_book", HAS_BOTTLE_0 = "has_bottle_0", HAS_BOTTLE_1 = "has_bottle_1",
        HAS_BOTTLE_2 = "has_bottle_2", HAS_RECORD = "has_record", IN_WALL = "in_wall", INVERTED = "inverted",
        LIT = "lit", LOCKED = "locked", NATURAL = "natural", NORTH = "north", OCCUPIED = "occupied",
        OMINOUS = "ominous", OPEN = "open", PERSISTENT = "persistent", POWERED = "powered", SHORT = "short",
        SHRIEKING = "shrieking", SIGNAL_FIRE = "signal_fire", SLOT_0_OCCUPIED = "slot_0_occupied",
        SLOT_1_OCCUPIED = "slot_1_occupied", SLOT_2_OCCUPIED = "slot_2_occupied", SLOT_3_OCCUPIED = "slot_3_occupied",
        SLOT_4_OCCUPIED = "slot_4_occupied", SLOT_5_OCCUPIED = "slot_5_occupied", SNOWY = "snowy", SOUTH = "south",
        TIP = "tip", TRIGGERED = "triggered", UNSTABLE = "unstable", UP = "up", WATERLOGGED = "waterlogged",
        WEST = "west",
    }
    u8 {
        AGE = "age", BITES = "bites", CANDLES = "candles", CHARGES = "charges", DELAY = "delay", DISTANCE = "distance",
        DUSTED = "dusted", EGGS = "eggs", FLOWER_AMOUNT = "flower_amount", HATCH = "hatch",
        HONEY_LEVEL = "honey_level", HYDRATION = "hydration", LAYERS = "layers", LEVEL = "level",
        MOISTURE = "moisture", NOTE = "note", PICKLES = "pickles", POWER = "power", ROTATION = "rotation",
        SEGMENT_AMOUNT = "segment_amount", STAGE = "stage",
    }
    Axis { AXIS = "axis" }
    Direction { FACING = "facing", VERTICAL_DIRECTION = "vertical_direction" }
    AttachFace { FACE = "face" }
    BambooLeaves { LEAVES = "leaves" }
    BedPart { PART = "part" }
    BellAttachment { ATTACHMENT = "attachment" }
    ChestType { CHEST_TYPE = "type" }
    ComparatorMode { MODE = "mode" }
    CreakingState { CREAKING_HEART_STATE = "creaking_heart_state" }
    DoubleHalf { DOUBLE_HALF = "half" }
    DustSide { DUST_NORTH = "north", DUST_EAST = "east", DUST_SOUTH = "south", DUST_WEST = "west" }
    GolemPose { COPPER_GOLEM_POSE = "copper_golem_pose" }
    Half { HALF = "half" }
    Hinge { HINGE = "hinge" }
    Instrument { INSTRUMENT = "instrument" }
    Orientation { ORIENTATION = "orientation" }
    PistonType { PISTON_TYPE = "type" }
    RailShape { RAIL_SHAPE = "shape" }
    SensorPhase { SCULK_SENSOR_PHASE = "sculk_sensor_phase" }
    SideChain { SIDE_CHAIN = "side_chain" }
    SlabType { SLAB_TYPE = "type" }
    StairsShape { STAIRS_SHAPE = "shape" }
    Thickness { THICKNESS = "thickness" }
    Tilt { TILT = "tilt" }
    WallSide { WALL_NORTH = "north", WALL_EAST = "east", WALL_SOUTH = "south", WALL_WEST = "west" }
}

/// Whether a fence, pane, vine, fire or tripwire reaches that side of its cell.
pub const fn joined(side: Direction) -> Key<bool> {
    [EAST, WEST, UP, DOWN, SOUTH, NORTH][side as usize]
}

/// How high a wall stands on one of its four sides.
pub const fn wall_side(side: Direction) -> Key<WallSide> {
    match side {
        Direction::North => WALL_NORTH,
        Direction::East => WALL_EAST,
        Direction::South => WALL_SOUTH,
        _ => WALL_WEST,
    }
}
