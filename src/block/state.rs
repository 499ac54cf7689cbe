//! Blocks and their states: everything that the rest of the program asks about a cell.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicU16;

use itertools::Itertools;

use super::rule_set::JavaAnswers;
use super::{Behaviour, BlockLook, Drops, Form, PlacedFacing, Support, Tag, Tags, Tier, Tint, Tool};
use crate::geom::{Aabb, Direction};
use crate::material::{MapColor, Material, PushReaction};
use crate::model::{Faces, Flags, Model};
use crate::picture::Rgb;

/// A block state's number in this process.
///
/// Numbers are handed out as states are first met, so they differ between runs: never let one order anything, or reach
/// a file or a hash.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct StateId(pub u16);

impl StateId {
    pub const AIR: Self = Self(0);

    pub fn index(self) -> usize {
        usize::from(self.0)
    }
}

/// A line of a definitions file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub file: Arc<str>,
    pub line: usize,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

/// One of a block's properties, such as `facing`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Property {
    pub name: Arc<str>,
    pub values: Arc<[Arc<str>]>,
    /// An index into `values`.
    pub default: usize,
}

impl Property {
    pub(super) fn position(&self, value: &str) -> Option<usize> {
        self.values.iter().position(|known| **known == *value)
    }
}

/// What all the states of a block share.
#[derive(Debug)]
#[expect(clippy::struct_excessive_bools, reason = "these are independent facts")]
pub struct Block {
    /// `minecraft:oak_log`. A pack's own blocks have no namespace.
    pub name: Arc<str>,
    /// `Oak Log`.
    pub title: String,
    /// False for a block that a world names and no definition does.
    pub known: bool,
    /// Sorted by name.
    pub properties: Vec<Property>,
    pub default_state: StateId,
    pub behaviour: Behaviour,
    pub(super) tags: Tags,
    pub support: Support,
    /// Negative for a block that cannot be broken.
    pub hardness: f32,
    pub resistance: f32,
    pub tool: Option<Tool>,
    pub tier: Tier,
    /// How readily fire spreads to the air beside it.
    pub flame_odds: u8,
    /// How readily fire consumes it.
    pub burn_odds: u8,
    pub slipperiness: f32,
    /// The factor on the speed of whatever walks on it.
    pub speed: f32,
    /// The size of its inventory.
    pub slots: u8,
    /// What a note block on top of it plays.
    pub instrument: Arc<str>,
    /// The block that is placed instead against a wall: `wall_torch` for `torch`.
    pub wall_form: Option<StateId>,
    /// The block that its behaviour turns it into: a powder's concrete, a soil's dirt, a coral's dead form.
    pub becomes: Option<StateId>,
    pub(super) forms: BTreeMap<Form, StateId>,
    /// The blocks that hold it besides those that its `support` takes, by their default states.
    pub grows_on: Vec<StateId>,
    /// What bone meal scatters on it, by their default states. One that is listed twice is twice as likely.
    pub sprouts: Vec<StateId>,
    pub placed_facing: Option<PlacedFacing>,
    pub(super) java: JavaAnswers,
    pub holds_liquid: bool,
    pub washed_away: bool,
    pub has_block_entity: bool,
    /// The entry that last changed it by name, or else the one that introduced it.
    pub defined_at: Option<Place>,
    /// One more than the id of each combination of property values, or 0 until it is first needed.
    pub(super) states: Box<[AtomicU16]>,
    pub(super) digits: Box<[super::key::Digit]>,
}

impl Block {
    pub fn has(&self, tag: Tag) -> bool {
        self.tags.has(tag)
    }

    /// The default state of the block that it has as that form.
    pub fn form(&self, form: Form) -> Option<StateId> {
        self.forms.get(&form).copied()
    }

    /// The name without `minecraft:`.
    pub fn short_name(&self) -> &str {
        super::short(&self.name)
    }

    pub fn property(&self, name: &str) -> Option<&Property> {
        self.properties.iter().find(|property| *property.name == *name)
    }

    pub fn coverage(&self) -> Coverage {
        match self.behaviour {
            _ if !self.known => Coverage::Unknown,
            Behaviour::Inert => Coverage::Inert,
            _ => Coverage::Simulated,
        }
    }
}

/// How far the simulation covers a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Coverage {
    Simulated,
    /// It does something in the game, and nothing here.
    Inert,
    /// No definition names it.
    Unknown,
}

/// The liquid in a cell, whether it is the cell's block or soaks it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fluid {
    /// The default state of the liquid's block, which is its source.
    pub kind: StateId,
    /// 0 is a source, 1 to 7 flow, and 8 more than that falls.
    pub level: u8,
}

/// A state's colour in each of the map's palettes.
#[derive(Clone, Debug)]
pub struct Colors {
    /// The material's map colour. An opaque cube whose material has none takes the game's.
    pub material: MapColor,
    /// The colour that the game's own maps give it.
    pub game: MapColor,
    /// The average seen from above, still to be multiplied by the state's tint.
    pub natural: Rgb,
    /// The average seen from the side, with no tint to come.
    pub side: Rgb,
}

/// What bodies, light and rules meet of a state, turned as its properties say. Its [`BlockLook`] may differ.
#[derive(Clone, Debug)]
pub struct Shape {
    pub model: Model,
    pub flags: Flags,
    /// What bodies run into. A fence's stand taller than the cell.
    pub colliders: Vec<Aabb>,
    /// What the crosshair hits. Empty for air and liquids.
    pub outline: Vec<Aabb>,
    /// The sides that are firm all over.
    pub sturdy: Faces,
    /// The sides whose middle is firm enough for a torch.
    pub sturdy_centre: Faces,
}

impl Shape {
    /// Whether it fills its cell and hides whatever touches it.
    pub fn is_opaque_cube(&self) -> bool {
        self.flags.cube && !self.flags.transparent
    }

    /// Whether bodies meet it as a whole cell.
    pub fn is_full(&self) -> bool {
        matches!(self.colliders[..], [only] if only.min.max_element() <= 0.0 && only.max.min_element() >= 1.0)
    }
}

/// A block with a value for each of its properties.
#[derive(Debug)]
pub struct BlockState {
    pub id: StateId,
    pub block: Arc<Block>,
    pub material: Arc<Material>,
    /// The material's, unless the block overrides it.
    pub push_reaction: PushReaction,
    /// Whether it passes redstone power on.
    pub conducts: bool,
    pub drops: Arc<Drops>,
    /// What light loses on entering, from 0 to 15.
    pub opacity: u8,
    pub emission: u8,
    pub fluid: Option<Fluid>,
    pub colors: Colors,
    pub tint: Tint,
    pub shape: Shape,
    pub look: BlockLook,
    /// Sorted by key.
    pub(super) values: Values,
    /// The same values, by typed key.
    pub(super) codes: super::key::Codes,
    /// Its place in [`Block::states`], unless it has a key or a value that the block does not declare.
    pub(super) combination: Option<usize>,
}

pub(super) type Values = Vec<(Arc<str>, Arc<str>)>;

impl BlockState {
    /// `minecraft:oak_log`.
    pub fn name(&self) -> &str {
        &self.block.name
    }

    pub fn is_air(&self) -> bool {
        self.block.has(Tag::Air)
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.properties().find(|(name, _)| *name == key).map(|(_, value)| value)
    }

    /// Whether the property is there and `true`.
    pub fn is(&self, key: &str) -> bool {
        self.get(key) == Some("true")
    }

    pub fn number(&self, key: &str) -> Option<u8> {
        self.get(key)?.parse().ok()
    }

    pub fn facing(&self) -> Option<Direction> {
        self.get("facing")?.parse().ok()
    }

    /// Every key and value, sorted by key.
    pub fn properties(&self) -> impl Iterator<Item = (&str, &str)> {
        self.values.iter().map(|(key, value)| (&**key, &**value))
    }
}

/// `minecraft:oak_log[axis=y]`.
impl fmt::Display for BlockState {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write_state(f, self.name(), &self.values)
    }
}

pub(super) fn write_state(f: &mut fmt::Formatter, name: &str, values: &Values) -> fmt::Result {
    f.write_str(name)?;
    if values.is_empty() {
        return Ok(());
    }
    write!(f, "[{}]", values.iter().format_with(",", |(key, value), f| f(&format_args!("{key}={value}"))))
}

/// `values` with `over` in place of those of the same keys, sorted by key.
pub(super) fn overlaid<K: AsRef<str>, V: AsRef<str>>(mut values: Values, over: &[(K, V)]) -> Values {
    values.extend(over.iter().map(|(key, value)| (key.as_ref().into(), value.as_ref().into())));
    values.reverse();
    values.sort_by(|a, b| a.0.cmp(&b.0));
    values.dedup_by(|a, b| a.0 == b.0);
    values
}
