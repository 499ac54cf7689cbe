//! A kind of item, and the game's list of them.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashMap;

const NAMESPACE: &str = "minecraft:";

/// A kind of item, such as `minecraft:diamond`. It is cheap to clone and to compare, and is ordered by name.
#[derive(Clone)]
pub struct Item(Name);

#[derive(Clone)]
enum Name {
    /// A row of the game's list.
    Game(u16),
    /// An item of a pack, a mod or another version.
    Other(Arc<Box<str>>),
}

/// A line of `data/items/game.tsv`.
pub(super) struct Row {
    name: String,
    pub stack_size: u32,
    pub durability: u32,
    pub title: Option<&'static str>,
}

pub(super) struct GameItems {
    pub rows: Vec<Row>,
    by_name: FxHashMap<&'static str, u16>,
}

pub(super) static GAME: LazyLock<GameItems> = LazyLock::new(|| {
    let (mut rows, mut by_name) = (Vec::new(), FxHashMap::default());
    for line in include_str!("../../data/items/game.tsv").lines().filter(|line| !line.starts_with('#')) {
        let mut cells = line.split('\t');
        let name = cells.next().unwrap_or_default();
        let mut number = || cells.next().and_then(|cell| cell.parse().ok()).expect("the built-in table is valid");
        let (stack_size, durability) = (number(), number());
        by_name.insert(name, rows.len() as u16);
        rows.push(Row { name: [NAMESPACE, name].concat(), stack_size, durability, title: cells.next() });
    }
    GameItems { rows, by_name }
});

impl Item {
    /// The item of this name, with or without `minecraft:`, whether or not anything defines it.
    pub fn named(name: &str) -> Self {
        Self(match GAME.by_name.get(short(name)) {
            Some(&row) => Name::Game(row),
            None => Name::Other(Arc::new(name.into())),
        })
    }

    /// Today's name for the item that a version from 1.13 on called `name`.
    pub fn renamed(name: &str) -> &str {
        match short(name) {
            "sign" => "oak_sign",
            "rose_red" => "red_dye",
            "cactus_green" => "green_dye",
            "dandelion_yellow" => "yellow_dye",
            "zombie_pigman_spawn_egg" => "zombified_piglin_spawn_egg",
            "grass_path" => "dirt_path",
            "grass" => "short_grass",
            "scute" => "turtle_scute",
            "chain" => "iron_chain",
            _ => name,
        }
    }

    pub(super) fn of_the_game() -> impl Iterator<Item = Self> {
        (0..GAME.rows.len() as u16).map(|row| Self(Name::Game(row)))
    }

    pub(super) fn row(&self) -> Option<usize> {
        if let Name::Game(row) = self.0 { Some(row.into()) } else { None }
    }

    /// `minecraft:diamond`. A pack's own items have no namespace.
    pub fn name(&self) -> &str {
        match &self.0 {
            Name::Game(row) => &GAME.rows[usize::from(*row)].name,
            Name::Other(name) => name,
        }
    }

    /// The name without `minecraft:`.
    pub fn short(&self) -> &str {
        short(self.name())
    }

    pub fn is(&self, name: &str) -> bool {
        self.short() == short(name)
    }
}

pub(super) fn short(name: &str) -> &str {
    name.strip_prefix(NAMESPACE).unwrap_or(name)
}

impl PartialEq for Item {
    fn eq(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Name::Game(own), Name::Game(other)) => own == other,
            (Name::Other(own), Name::Other(other)) => short(own) == short(other),
            _ => false,
        }
    }
}

impl Eq for Item {}

impl Hash for Item {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match &self.0 {
            Name::Game(row) => row.hash(state),
            Name::Other(name) => short(name).hash(state),
        }
    }
}

impl Ord for Item {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.short().cmp(other.short())
    }
}

impl PartialOrd for Item {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

/// The short name, safe to show on a terminal.
impl fmt::Display for Item {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&crate::text::printable(self.short()))
    }
}

impl fmt::Debug for Item {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl serde::Serialize for Item {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl<'de> serde::Deserialize<'de> for Item {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(|name| Self::named(&name))
    }
}
