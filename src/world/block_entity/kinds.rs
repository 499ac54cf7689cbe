//! The kinds of block entity, and the tags in which the game keeps their fields.

use fastnbt::{IntArray, Value};

use crate::block::{Behaviour, Block, NamedState};
use crate::item::tags::{Field, Tags, compound};
use crate::world::contents::Sign;

/// What a block entity has besides its items.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum BlockData {
    /// Nothing that we model: a chest, a banner, a mod's machine.
    #[default]
    Plain,
    /// The words of a sign. Its tags ride along, with their styles.
    Sign(Box<Sign>),
    Comparator(Comparator),
    Moving(Box<Moving>),
    Hopper(Hopper),
    Furnace(Furnace),
    Campfire(Campfire),
    BrewingStand(BrewingStand),
    Crafter(Crafter),
    Jukebox(Jukebox),
    Lectern(Lectern),
    Bookshelf(Bookshelf),
    DecoratedPot,
    Beacon(Beacon),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Comparator {
    /// The strength that it gives while it is powered.
    pub output: i32,
}

/// A block that the game saved while a piston was moving it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Moving {
    pub block: Option<NamedState>,
    /// The piston's facing, as the game numbers directions: down, up, north, south, west, east.
    pub facing: Option<i32>,
    pub extending: bool,
    /// It is the piston's own head or base.
    pub is_piston: bool,
    /// From 0 to 1.
    pub progress: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Hopper {
    /// The ticks until it may next move an item.
    pub wait: i32,
}

/// Also a smoker or a blast furnace. All four are in ticks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Furnace {
    pub burn_left: i16,
    pub burn_total: i16,
    pub cooked: i16,
    pub cook_total: i16,
}

/// In ticks, for each of its slots.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Campfire {
    pub cooked: [i32; 4],
    pub cook_total: [i32; 4],
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct BrewingStand {
    pub ticks_left: i16,
    /// How many more batches it can brew.
    pub fuel: i8,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Crafter {
    /// The slots that take nothing.
    pub disabled: [bool; 9],
    /// How much longer it shows that it has crafted.
    pub ticks_left: i32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Jukebox {
    /// The ticks since its song began, while it is playing.
    pub played: Option<i64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Lectern {
    /// From 0.
    pub page: i32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bookshelf {
    /// The slot that was last filled or emptied.
    pub last_slot: Option<i32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Beacon {
    /// The whole layers of its pyramid.
    pub levels: i32,
}

/// The part of a block entity that one kind of block has.
pub trait DataKind: Copy + Default + PartialEq + Into<BlockData> {
    fn of(data: &BlockData) -> Option<Self>;
}

macro_rules! data_kinds {
    ($($kind:ident),+) => {$(
        impl DataKind for $kind {
            #[inline]
            fn of(data: &BlockData) -> Option<Self> {
                if let BlockData::$kind(kind) = data { Some(*kind) } else { None }
            }
        }

        impl From<$kind> for BlockData {
            fn from(kind: $kind) -> Self {
                Self::$kind(kind)
            }
        }
    )+};
}

data_kinds!(Beacon, Comparator, Hopper, Furnace, Campfire, BrewingStand, Crafter, Jukebox, Lectern, Bookshelf);

impl BlockData {
    pub(super) fn blank(block: &Block) -> Self {
        match block.behaviour {
            Behaviour::Comparator => Self::Comparator(Comparator::default()),
            Behaviour::MovingPiston => Self::Moving(Box::default()),
            Behaviour::Hopper => Self::Hopper(Hopper::default()),
            Behaviour::Furnace if block.slots == 3 => Self::Furnace(Furnace::default()),
            Behaviour::Campfire => Self::Campfire(Campfire::default()),
            Behaviour::BrewingStand => Self::BrewingStand(BrewingStand::default()),
            Behaviour::Crafter => Self::Crafter(Crafter::default()),
            Behaviour::Jukebox => Self::Jukebox(Jukebox::default()),
            Behaviour::Lectern => Self::Lectern(Lectern::default()),
            Behaviour::Bookshelf => Self::Bookshelf(Bookshelf::default()),
            Behaviour::DecoratedPot => Self::DecoratedPot,
            Behaviour::Sign | Behaviour::HangingSign => Self::Sign(Box::default()),
            Behaviour::Named("beacon") => Self::Beacon(Beacon::default()),
            _ => Self::Plain,
        }
    }

    /// A machine has the slots that its rule needs. Any other block has as many as its definition says.
    pub(super) fn slots(&self, block: &Block) -> usize {
        match self {
            Self::Jukebox(_) | Self::Lectern(_) | Self::DecoratedPot => 1,
            Self::Campfire(_) => 4,
            Self::BrewingStand(_) => 5,
            Self::Bookshelf(_) => 6,
            Self::Crafter(_) => 9,
            _ => block.slots.into(),
        }
    }

    /// The tag of its one stack, if it has no list of `Items`.
    pub(super) fn lone_stack_key(&self) -> Option<&'static str> {
        match self {
            Self::Jukebox(_) => Some("RecordItem"),
            Self::Lectern(_) => Some("Book"),
            Self::DecoratedPot => Some("item"),
            _ => None,
        }
    }

    pub(super) fn fields(&mut self, tags: &mut Tags) {
        match self {
            Self::Plain | Self::Sign(_) | Self::DecoratedPot => {}
            Self::Comparator(comparator) => tags.field(&["OutputSignal"], &mut comparator.output),
            Self::Moving(moving) => {
                tags.field(&["blockState"], &mut moving.block);
                tags.field(&["facing"], &mut moving.facing);
                tags.field(&["extending"], &mut moving.extending);
                tags.field(&["source"], &mut moving.is_piston);
                tags.field(&["progress"], &mut moving.progress);
            }
            Self::Beacon(beacon) => tags.field(&["Levels"], &mut beacon.levels),
            Self::Hopper(hopper) => tags.field(&["TransferCooldown"], &mut hopper.wait),
            Self::Furnace(furnace) => {
                tags.field(&["lit_time_remaining", "BurnTime"], &mut furnace.burn_left);
                tags.field(&["lit_total_time"], &mut furnace.burn_total);
                tags.field(&["cooking_time_spent", "CookTime"], &mut furnace.cooked);
                tags.field(&["cooking_total_time", "CookTimeTotal"], &mut furnace.cook_total);
            }
            Self::Campfire(campfire) => {
                tags.field(&["CookingTimes"], &mut campfire.cooked);
                tags.field(&["CookingTotalTimes"], &mut campfire.cook_total);
            }
            Self::BrewingStand(stand) => {
                tags.field(&["BrewTime"], &mut stand.ticks_left);
                tags.field(&["Fuel"], &mut stand.fuel);
            }
            Self::Crafter(crafter) => {
                tags.field(&["disabled_slots"], &mut crafter.disabled);
                tags.field(&["crafting_ticks_remaining"], &mut crafter.ticks_left);
            }
            Self::Jukebox(jukebox) => tags.field(&["ticks_since_song_started"], &mut jukebox.played),
            Self::Lectern(lectern) => tags.field(&["Page"], &mut lectern.page),
            Self::Bookshelf(books) => tags.field(&["last_interacted_slot"], &mut books.last_slot),
        }
    }
}

/// The numbers of an int array, or of a list that someone typed in its place.
fn numbers(tag: &Value) -> Option<Vec<i32>> {
    match tag {
        Value::IntArray(numbers) => Some(numbers.to_vec()),
        Value::List(numbers) => numbers.iter().map(|number| 0.read(number)).collect(),
        _ => None,
    }
}

impl Field for [i32; 4] {
    fn absent(&self) -> Self {
        [0; 4]
    }

    fn read(&self, tag: &Value) -> Option<Self> {
        numbers(tag).map(|numbers| std::array::from_fn(|slot| numbers.get(slot).copied().unwrap_or(0)))
    }

    fn write(&self) -> Option<Value> {
        Some(Value::IntArray(IntArray::new(self.to_vec())))
    }
}

/// A set of slots, which the game lists by number.
impl Field for [bool; 9] {
    fn absent(&self) -> Self {
        [false; 9]
    }

    fn read(&self, tag: &Value) -> Option<Self> {
        numbers(tag).map(|numbers| std::array::from_fn(|slot| numbers.contains(&(slot as i32))))
    }

    fn write(&self) -> Option<Value> {
        Some(Value::IntArray(IntArray::new((0..9).filter(|&slot| self[slot as usize]).collect())))
    }
}

impl Field for Option<NamedState> {
    fn absent(&self) -> Self {
        None
    }

    fn read(&self, tag: &Value) -> Option<Self> {
        let pairs = compound(tag)?.get("Properties").and_then(compound).into_iter().flatten();
        Some(Some(NamedState {
            name: compound(tag)?.get("Name")?.as_str()?.to_owned(),
            properties: pairs.filter_map(|(key, value)| Some((key.clone(), value.as_str()?.to_owned()))).collect(),
        }))
    }

    fn write(&self) -> Option<Value> {
        let NamedState { name, properties } = self.clone()?;
        let properties: crate::nbt::Compound =
            properties.into_iter().map(|(key, value)| (key, Value::String(value))).collect();
        let properties = (!properties.is_empty()).then(|| ("Properties".to_owned(), Value::Compound(properties)));
        Some(Value::Compound([("Name".to_owned(), Value::String(name))].into_iter().chain(properties).collect()))
    }
}
