//! Bedrock's names and numbers for items, entities, potions, enchantments and biomes.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::import::legacy;

/// A kind of row in `data/bedrock/names.txt`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Kind {
    Item,
    ItemNumber,
    Entity,
    EntityNumber,
    Potion,
    Enchantment,
    Biome,
}

/// In the order of wool's metadata.
pub const COLORS: [&str; 16] = [
    "white",
    "orange",
    "magenta",
    "light_blue",
    "yellow",
    "lime",
    "pink",
    "gray",
    "light_gray",
    "cyan",
    "purple",
    "blue",
    "brown",
    "green",
    "red",
    "black",
];

/// The name that a row gives for `key`. Of several it is the one that `choice` numbers, or else the first.
pub fn choose(kind: Kind, key: &str, choice: usize) -> Option<&'static str> {
    type Rows = FxHashMap<&'static str, Vec<&'static str>>;
    static NAMES: LazyLock<FxHashMap<Kind, Rows>> = LazyLock::new(|| {
        let mut names = FxHashMap::<Kind, Rows>::default();
        for row in legacy::rows(include_str!("../../../data/bedrock/names.txt")) {
            names.entry(row[0].parse().expect("a known kind")).or_default().insert(row[1], row[2..].to_vec());
        }
        names
    });
    let names = NAMES.get(&kind)?.get(key)?;
    names.get(choice).or(names.first()).copied()
}

pub fn numbered(kind: Kind, number: i32) -> Option<&'static str> {
    choose(kind, &number.to_string(), 0)
}

pub fn biome(number: i32) -> Option<&'static str> {
    let is_javas = matches!(number, 0..40 | 129..=167);
    numbered(Kind::Biome, number).or_else(|| legacy::biome(number, legacy::ForgeIds::none()).filter(|_| is_javas))
}

/// With the game's namespace, unless it has an add-on's.
pub fn full(name: &str) -> String {
    if name.contains(':') { name.to_owned() } else { format!("minecraft:{name}") }
}
