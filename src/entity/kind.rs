//! The kinds of entity, read from `data/entities`.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use indexmap::IndexMap;
use serde::Deserialize;
use toml::Table;
use wildmatch::WildMatch;

use crate::block::short;

static TABLE: LazyLock<Kinds> = LazyLock::new(Kinds::read);

/// The rule that moves a kind of entity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Behaviour {
    /// Does something in the game that is not simulated. It stays where it is.
    #[default]
    Inert,
    /// Never moves, here or in the game, and no block feels it.
    Marker,
    /// Strikes the block under it, and is gone.
    Lightning,
    Item,
    Orb,
    FallingBlock,
    Tnt,
    Minecart,
    HopperMinecart,
    FurnaceMinecart,
    TntMinecart,
    Boat,
    Arrow,
    Thrown,
    Fireball,
    Rocket,
    ItemFrame,
    Painting,
    ArmorStand,
    Mob,
}

impl Behaviour {
    pub fn is_minecart(self) -> bool {
        matches!(self, Self::Minecart | Self::HopperMinecart | Self::FurnaceMinecart | Self::TntMinecart)
    }

    /// The game counts armour stands among the living.
    pub fn is_living(self) -> bool {
        matches!(self, Self::Mob | Self::ArmorStand)
    }
}

/// What a fireball does where it strikes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Impact {
    Fire,
    Blast,
    Gust,
    /// It leaves a chick or a cloud, or moves its thrower, which is not simulated.
    Unsimulated,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Throw {
    /// In blocks a tick.
    pub speed: f64,
    /// In degrees above the line of sight.
    #[serde(default)]
    pub lift: f64,
}

/// Which of the two limits on spawning a wandering creature counts against.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Population {
    Animal,
    Monster,
}

/// What all entities with one name share, such as all pigs. Lengths are in blocks and times in ticks.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[expect(clippy::struct_excessive_bools, reason = "these are independent facts")]
pub struct EntityKind {
    #[serde(skip)]
    name: String,
    /// Its place among [`all`](Self::all). A mod's kinds have none.
    #[serde(skip)]
    number: Option<u16>,
    pub behaviour: Behaviour,
    /// Width and height.
    pub size: [f32; 2],
    /// Where a baby is not half of an adult.
    pub baby_size: Option<[f32; 2]>,
    /// Where that is not 85% of its height. A blast pushes it along the line to its eyes.
    pub eye_height: Option<f32>,
    pub gravity: f64,
    /// The share of its speed that it keeps in a tick in the air. The game has this in single precision.
    pub drag: f32,
    /// The same for a projectile in water.
    pub water_drag: f32,
    /// What it adds to its own speed in a tick.
    pub thrust: f64,
    pub impact: Option<Impact>,
    /// How a player throws it, if a player can.
    pub throw: Option<Throw>,
    /// It is always alight, and so sets off the TNT that it strikes.
    pub fiery: bool,
    /// Fire and lava do not harm it.
    pub fireproof: bool,
    /// How much harm destroys it.
    pub health: f32,
    /// The highest ledge that a living thing slides up onto.
    pub step_height: f32,
    /// How many riders it picks up.
    pub seats: usize,
    /// Above its feet. Without one, riders sit on top.
    pub seat_height: Option<f32>,
    /// How far below a seat its own feet are.
    pub seat_drop: f32,
    /// It stands on the floor of a minecart instead of sitting.
    pub lies_in_carts: bool,
    /// Whether a passing minecart picks it up.
    pub boards: bool,
    /// The size of its inventory.
    pub slots: usize,
    /// The block that is drawn in it.
    pub carries: Option<String>,
    /// The items that a hand can fuel it with.
    pub fuels: Vec<String>,
    /// Shears take this from it, with the name of its dye in place of `*`.
    pub fleece: Option<String>,
    /// Everything runs into it, as into a block.
    pub solid: bool,
    /// Whether a mob gives way to others.
    pub pushable: bool,
    pub swims: bool,
    /// It falls slowly, as a chicken does.
    pub flutters: bool,
    /// No fall harms it.
    pub lands_safely: bool,
    pub wanders: Option<Population>,
}

/// The figures are a mob's.
impl Default for EntityKind {
    fn default() -> Self {
        Self {
            name: String::new(),
            number: None,
            behaviour: Behaviour::Inert,
            size: [0.6, 0.6],
            baby_size: None,
            eye_height: None,
            gravity: 0.08,
            drag: 0.98,
            water_drag: 0.8,
            thrust: 0.0,
            impact: None,
            throw: None,
            fiery: false,
            fireproof: false,
            health: 20.0,
            step_height: 0.6,
            seats: 0,
            seat_height: None,
            seat_drop: 0.0,
            lies_in_carts: false,
            boards: true,
            slots: 0,
            carries: None,
            fuels: Vec::new(),
            fleece: None,
            solid: false,
            pushable: true,
            swims: false,
            flutters: false,
            lands_safely: false,
            wanders: None,
        }
    }
}

impl EntityKind {
    /// The game's kinds, in order of name.
    pub fn all() -> impl Iterator<Item = &'static Arc<Self>> {
        TABLE.by_name.values()
    }

    /// One of the game's kinds, by today's name with or without `minecraft:`.
    pub fn known(name: &str) -> Option<Arc<Self>> {
        TABLE.by_name.get(short(name)).cloned()
    }

    /// A name that the game does not have gives a kind that keeps the name and does nothing.
    pub fn named(name: &str) -> Arc<Self> {
        Self::known(name).unwrap_or_else(|| {
            let name = if name.contains(':') { name.to_owned() } else { format!("minecraft:{name}") };
            Arc::new(Self { name, ..Self::default() })
        })
    }

    pub fn numbered(number: u16) -> Option<&'static Arc<Self>> {
        TABLE.by_name.get_index(number.into()).map(|(_, kind)| kind)
    }

    pub fn number(&self) -> Option<u16> {
        self.number
    }

    /// `minecraft:chest_minecart`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The name without `minecraft:`.
    pub fn short_name(&self) -> &str {
        short(&self.name)
    }
}

/// Today's name for the kind that an earlier version called `name`.
pub(super) fn renamed(name: &str) -> Option<&'static str> {
    TABLE.renamed.get(name).map(String::as_str)
}

/// Width and height.
pub(super) fn painting_size(picture: &str) -> [u8; 2] {
    TABLE.paintings.iter().find(|(names, _)| lists(names, picture)).map_or([1, 1], |(_, size)| *size)
}

/// Whether one of the patterns, which spaces divide, matches the name.
pub(super) fn lists(patterns: &str, name: &str) -> bool {
    patterns.split(' ').any(|it| if it.contains('*') { WildMatch::new(it).matches(name) } else { it == name })
}

struct Kinds {
    by_name: IndexMap<String, Arc<EntityKind>>,
    renamed: BTreeMap<String, String>,
    paintings: BTreeMap<String, [u8; 2]>,
}

impl Kinds {
    fn read() -> Self {
        #[derive(Deserialize)]
        struct File {
            renamed: BTreeMap<String, String>,
            paintings: BTreeMap<String, [u8; 2]>,
            #[serde(flatten)]
            rows: IndexMap<String, Table>,
        }
        let game: IndexMap<String, Table> =
            toml::from_str(include_str!("../../data/entities/game.toml")).expect("the table is sound");
        let File { renamed, paintings, rows } =
            toml::from_str(include_str!("../../data/entities/kinds.toml")).expect("the table is sound");
        let kinds = game.into_iter().zip(0..).map(|((name, mut facts), number)| {
            facts.extend(rows.iter().filter(|(names, _)| lists(names, &name)).flat_map(|(_, row)| row.clone()));
            let kind: EntityKind = facts.try_into().expect("the table is sound");
            let kind = EntityKind { name: format!("minecraft:{name}"), number: Some(number), ..kind };
            (name, Arc::new(kind))
        });
        Self { by_name: kinds.collect(), renamed, paintings }
    }
}
