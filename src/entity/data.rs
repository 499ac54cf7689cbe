//! What an entity has beyond a place and a motion, which depends on its kind.

use std::num::NonZeroU64;

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::{Behaviour, EntityKind};
use crate::block::StateId;
use crate::geom::{Aabb, BlockPos, Direction, cell_of};
use crate::item::Stack;

#[derive(Clone, Debug, PartialEq)]
pub enum EntityData {
    None,
    /// A dropped stack, or an experience orb, which has no stack.
    Item(DroppedItem),
    FallingBlock(FallingBlock),
    Tnt(Tnt),
    Minecart(Minecart),
    Arrow(Arrow),
    Fireball(Fireball),
    Rocket(Rocket),
    /// An item frame or a painting.
    Hanging(Hanging),
    /// A mob or an armour stand.
    Living(Living),
}

impl EntityData {
    pub(super) fn of(kind: &EntityKind) -> Self {
        match kind.behaviour {
            Behaviour::Inert | Behaviour::Marker | Behaviour::Lightning | Behaviour::Boat | Behaviour::Thrown => {
                Self::None
            }
            Behaviour::Item | Behaviour::Orb => Self::Item(DroppedItem::default()),
            Behaviour::FallingBlock => Self::FallingBlock(FallingBlock::of(StateId::AIR)),
            Behaviour::Tnt => Self::Tnt(Tnt { block: None, fuse: Tnt::FUSE, power: Tnt::POWER }),
            Behaviour::Minecart | Behaviour::HopperMinecart | Behaviour::FurnaceMinecart | Behaviour::TntMinecart => {
                Self::Minecart(Minecart::default())
            }
            Behaviour::Arrow => Self::Arrow(Arrow::default()),
            Behaviour::Rocket => Self::Rocket(Rocket::default()),
            Behaviour::Fireball => Self::Fireball(Fireball { thrust: kind.thrust, power: 1.0 }),
            Behaviour::ItemFrame | Behaviour::Painting => Self::Hanging(Hanging {
                facing: Direction::South,
                picture: (kind.behaviour == Behaviour::Painting).then_some([1, 1]),
                item: None,
                rotation: 0,
                is_fixed: false,
                is_invisible: false,
            }),
            Behaviour::ArmorStand | Behaviour::Mob => Self::Living(Living { scale: 1, ..Living::default() }),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct DroppedItem {
    pub stack: Option<Stack>,
    /// In ticks. It vanishes at [`LIFETIME`](Self::LIFETIME).
    pub age: i16,
    /// The ticks until a player can collect it.
    pub pickup_delay: i16,
}

impl DroppedItem {
    /// Five minutes.
    pub const LIFETIME: i16 = 6000;
    /// The age of an item that never grows older.
    pub const AGELESS: i16 = i16::MIN;
    /// The delay of an item that no player can ever collect.
    pub const NEVER: i16 = i16::MAX;
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FallingBlock {
    pub block: StateId,
    /// How many ticks it has fallen.
    pub time: i32,
    /// Whether it leaves an item if it cannot land.
    pub drops_item: bool,
}

impl FallingBlock {
    pub fn of(block: StateId) -> Self {
        Self { block, time: 0, drops_item: true }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tnt {
    /// The block that it looks like, if that is not plain TNT.
    pub block: Option<StateId>,
    /// In ticks.
    pub fuse: i16,
    pub power: f32,
}

impl Tnt {
    pub const FUSE: i16 = 80;
    pub const POWER: f32 = 4.0;
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rocket {
    /// How many ticks it has flown, and how many it flies before it bursts.
    pub life: i32,
    pub lifetime: i32,
    /// It was shot, and so flies straight instead of climbing.
    pub is_shot: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fireball {
    /// What it adds to its own speed in a tick.
    pub thrust: f64,
    /// That of its blast, if it makes one.
    pub power: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Minecart {
    /// Its speed is not a number, so only pistons move it. Builders hold other entities in place with such carts.
    pub is_nan: bool,
    /// It runs backwards, so that reversing does not spin it round.
    pub is_flipped: bool,
    /// A hopper cart that an activator rail has switched off.
    pub is_locked: bool,
    /// The ticks for which a furnace cart goes on pushing, and which way it does.
    pub fuel: i16,
    pub push: DVec3,
    /// The ticks until a lit TNT cart goes off.
    pub fuse: Option<i32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Arrow {
    pub in_ground: bool,
    /// How many ticks it has been stuck.
    pub life: i16,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Hanging {
    /// Away from its wall.
    pub facing: Direction,
    /// A painting's width and height, in blocks.
    pub picture: Option<[u8; 2]>,
    pub item: Option<Stack>,
    /// In eighths of a turn.
    pub rotation: u8,
    /// Nothing knocks it off.
    pub is_fixed: bool,
    pub is_invisible: bool,
}

impl Hanging {
    const THICKNESS: f64 = 1.0 / 16.0;

    /// It lies flat against the back of the cell that holds `pos`.
    pub(super) fn bounds(&self, pos: DVec3) -> Aabb {
        let (depth, middle) = (self.facing.axis() as usize, cell_of(pos).as_dvec3() + 0.5);
        let (mut centre, mut size) = match self.picture {
            Some([width, height]) => (pos, DVec3::new(width.into(), height.into(), width.into())),
            None => (middle, DVec3::splat(0.75)),
        };
        centre[depth] = (middle - self.facing.offset().as_dvec3() * (1.0 - Self::THICKNESS) / 2.0)[depth];
        size[depth] = Self::THICKNESS;
        Aabb { min: centre - size / 2.0, max: centre + size / 2.0 }
    }

    /// What a comparator reads from a frame.
    pub fn signal(&self) -> u8 {
        if self.item.is_some() { self.rotation % 8 + 1 } else { 0 }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[expect(clippy::struct_excessive_bools, reason = "these are independent facts")]
pub struct Living {
    /// The game's `NoAI`, with which a mob does not even fall.
    pub no_ai: bool,
    /// Or a small armour stand.
    pub is_baby: bool,
    /// An armour stand with no box.
    pub is_marker: bool,
    pub is_invisible: bool,
    /// How many times as wide as the smallest a slime is.
    pub scale: u8,
    /// The number of the dye of a sheep or a shulker.
    pub dye: Option<u8>,
    pub is_sheared: bool,
}

/// What the simulation keeps about an entity beyond what the game saves. World files keep it too, but for the causes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Progress {
    /// How many turns it has had.
    pub ticks: u32,
    /// The tick of its last turn, if it has come to rest. Its counters catch up when it wakes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub asleep_since: Option<u64>,
    /// What will slow its next move.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub snag: Option<Snag>,
    pub in_water: bool,
    /// A boat that had neither water nor land under it.
    pub in_air: bool,
    /// For how many ticks a boat has been over a bubble column, and under water.
    pub rocking: u8,
    pub submerged: u8,
    /// For how many more ticks an item or an arrow is alight.
    pub burning: u16,
    /// How many blocks a mob, a falling block or a TNT cart has dropped since it was last on the ground.
    pub fallen: f32,
    /// The user has been told that something which it would do or suffer is not simulated.
    #[serde(skip)]
    pub has_warned: bool,
    /// The tick in which it was last thrown out of a cart.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dismounted_at: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wander: Option<Wander>,
    /// The number of the event that made it or last set it moving.
    #[serde(skip)]
    pub cause: Option<NonZeroU64>,
    /// The number of the event that woke it, which becomes its cause if it then moves.
    #[serde(skip)]
    pub woken_by: Option<NonZeroU64>,
    #[serde(skip)]
    pub impulse: Option<Impulse>,
}

/// A block that entities are caught in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Snag {
    Web,
    Bush,
    PowderSnow,
}

/// Where a creature of a generated world is going.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Wander {
    /// These two make a unit vector.
    pub east: f64,
    pub south: f64,
    /// For how many more ticks it walks.
    pub walking: u32,
}

/// What last set an entity moving, for `why` to name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Impulse {
    pub push: Push,
    /// The block that did it.
    pub pos: BlockPos,
    pub block: StateId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Push {
    Launched,
    Shoved,
    Flung,
    Blasted,
}
