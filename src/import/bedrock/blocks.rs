//! From a block as Bedrock stores it, in any version, to today's Java name and state.

use std::fmt;
use std::sync::{Arc, LazyLock};

use itertools::Itertools;
use parking_lot::RwLock;
use rustc_hash::FxHashMap;

use super::upgrades::{States, upgrade};
use super::{names, nbt};
use crate::block::short;
use crate::import::Fault;
use crate::import::legacy::{Number, rows};
use crate::import::names::Entry;
use crate::nbt::Tag;

/// How many translations are remembered. The game has some 17,000 states.
const MAX_REMEMBERED: usize = 1 << 15;
const MAX_REMEMBERED_BYTES: usize = 1024;

/// A block as a file has it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Block {
    /// In Pocket Edition.
    Numbered(Number),
    /// Up to 1.12.
    WithMetadata(String, u16),
    WithStates {
        name: String,
        states: States,
        version: u32,
    },
}

impl fmt::Display for Block {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Numbered(number) => number.fmt(f),
            Self::WithMetadata(name, metadata) => write!(f, "{name}:{metadata}"),
            Self::WithStates { name, states, .. } => {
                Entry { name: name.clone(), properties: states.clone().into_iter().collect() }.fmt(f)
            }
        }
    }
}

impl Block {
    /// An entry of a palette, or the block in a tag of an item or an entity.
    pub fn read(tag: Tag) -> Result<Self, Fault> {
        let name = tag.text_at("name").ok_or(Fault::Missing("name"))?.into_owned();
        let Some(states) = tag.get("states") else {
            return Ok(Self::WithMetadata(name, tag.int_at("val").unwrap_or(0) as u16));
        };
        let pair = |state: Tag| {
            let value = state.text().map(Into::into).or_else(|| Some(state.long()?.to_string()))?;
            Some((state.name().into_owned(), value))
        };
        let version = tag.int_at("version").unwrap_or(0) as u32;
        Ok(Self::WithStates { name, states: states.children().filter_map(pair).collect(), version })
    }

    pub fn parse(stored: &[u8]) -> Result<Self, Fault> {
        nbt::read(stored, Self::read)?
    }

    /// Its name and states in today's Bedrock. The game's own name has no namespace.
    pub(super) fn upgraded(&self) -> (String, States) {
        let with_metadata =
            |name: &str, metadata: u16| (name.to_owned(), [("meta".to_owned(), metadata.to_string())].into(), u32::MAX);
        let (mut name, mut states, version) = match self {
            Self::Numbered(Number { id, meta }) => old_states(&id.to_string(), *meta)
                .unwrap_or_else(|| with_metadata(&format!("legacy:block_{id}"), *meta)),
            Self::WithMetadata(name, metadata) => {
                old_states(short(name), *metadata).unwrap_or_else(|| with_metadata(short(name), *metadata))
            }
            Self::WithStates { name, states, version } => (short(name).to_owned(), states.clone(), *version),
        };
        upgrade(&mut name, &mut states, version);
        (name, states)
    }

    /// An add-on's block keeps its name and its states.
    pub fn to_java(&self) -> Entry {
        let (name, states) = self.upgraded();
        let Some(row) = BLOCKS.get(name.as_str()) else {
            let properties = if name.contains(':') { states.into_iter().collect() } else { Vec::new() };
            return Entry { name: names::full(&name), properties };
        };
        let mut entry = Entry { name: names::full(row[1]), properties: Vec::new() };
        for rule in row[2..].iter().filter_map(|number| RULES.get(number.parse::<usize>().ok()?)) {
            let values = rule[1].split(',').map(|key| states.get(key).map_or("", String::as_str)).join(",");
            match (rule[0], rule[2..].iter().find_map(|case| case.strip_prefix(&values)?.strip_prefix('='))) {
                (_, None | Some("")) => {}
                ("*", Some(name)) => entry.name = names::full(name),
                (property, Some(value)) => entry.properties.push((property.to_owned(), value.to_owned())),
            }
        }
        entry
    }

    /// The Java block for a palette's entry, given as its bytes.
    pub fn translate(stored: &[u8]) -> Result<Arc<Entry>, Fault> {
        static REMEMBERED: LazyLock<RwLock<FxHashMap<Vec<u8>, Arc<Entry>>>> = LazyLock::new(RwLock::default);
        if let Some(entry) = REMEMBERED.read().get(stored) {
            return Ok(entry.clone());
        }
        let entry = Arc::new(Self::parse(stored)?.to_java());
        let mut remembered = REMEMBERED.write();
        if remembered.len() < MAX_REMEMBERED && stored.len() <= MAX_REMEMBERED_BYTES {
            remembered.insert(stored.to_vec(), entry.clone());
        }
        Ok(entry)
    }

    /// Whether 1.12 had a block of this name.
    pub(super) fn is_old_name(name: &str) -> bool {
        OLD_BLOCKS.contains_key(name)
    }
}

type Row = Vec<&'static str>;

static BLOCKS: LazyLock<FxHashMap<&str, Row>> =
    LazyLock::new(|| rows(include_str!("../../../data/bedrock/blocks.txt")).map(|row| (row[0], row)).collect());
static RULES: LazyLock<Vec<Row>> =
    LazyLock::new(|| rows(include_str!("../../../data/bedrock/properties.txt")).collect());
/// By number and by name.
static OLD_BLOCKS: LazyLock<FxHashMap<&str, Row>> = LazyLock::new(|| {
    rows(include_str!("../../../data/bedrock/numbers.txt"))
        .flat_map(|row| [(row[0], row.clone()), (row[1], row)])
        .collect()
});

/// The name, the states and their version, for a block from before there were states.
fn old_states(number_or_name: &str, metadata: u16) -> Option<(String, States, u32)> {
    let row = OLD_BLOCKS.get(number_or_name)?;
    let mut cases = row[2..].iter().filter_map(|case| case.split_once(':'));
    let (_, state) = cases.clone().find(|(listed, _)| listed.parse() == Ok(metadata)).or_else(|| cases.next())?;
    let Entry { name, properties } = Entry::parse(state);
    Some((if name.is_empty() { row[1].to_owned() } else { name }, properties.into_iter().collect(), 0))
}

pub fn is_water(entry: &Entry) -> bool {
    entry.short_name() == "water"
}

/// Today's name for the block that 1.12 called this, if all its metadata gives the same one.
pub fn renamed(old_name: &str) -> Option<String> {
    let mut names = (0..16).map(|metadata| Block::WithMetadata(old_name.to_owned(), metadata).to_java().name);
    names.all_equal_value().ok().filter(|_| Block::is_old_name(short(old_name)))
}
