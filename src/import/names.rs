//! From what a file calls a block or a biome to what we do.

use std::fmt;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::legacy::{self, ForgeIds, Number};
use super::{Fault, bedrock, console};
use crate::block::{Registry, StateId, short};
use crate::nbt::Tag;
use crate::world::Biome;

/// The first `DataVersion` with today's kind of names, and the first whose `stone_slab` is not the smooth one.
pub const FIRST_FLAT_VERSION: i32 = 1451;
const FIRST_1_14_VERSION: i32 = 1802;

/// A block's name and properties, as a file has them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Entry {
    pub name: String,
    /// Sorted by key.
    pub properties: Vec<(String, String)>,
}

impl Entry {
    /// An entry of a palette: `{Name, Properties}`, or from 26.3 a name, `{"": name}` or `{id, properties}`.
    pub fn read(tag: Tag) -> Result<Self, Fault> {
        let name = tag.any(&["Name", "id", ""]).unwrap_or(tag).text().ok_or(Fault::Missing("Name"))?;
        let properties = tag.each(&["Properties", "properties"]).filter_map(|property| {
            let value = property.text().map(Into::into).or_else(|| Some(property.long()?.to_string()))?;
            Some((property.name().into_owned(), value))
        });
        let entry = Self::parse(&name);
        Ok(Self { properties: properties.chain(entry.properties).sorted().collect(), ..entry })
    }

    /// `name[key=value,...]`.
    pub fn parse(text: &str) -> Self {
        let (name, properties) = text.split_once('[').unwrap_or((text, ""));
        let pairs =
            properties.split(']').take(1).flat_map(|pairs| pairs.split(',')).filter_map(|pair| pair.split_once('='));
        let properties = pairs.map(|(key, value)| (key.trim().to_owned(), value.trim().to_owned())).sorted().collect();
        Self { name: name.trim().to_owned(), properties }
    }

    /// The name without `minecraft:`.
    pub fn short_name(&self) -> &str {
        short(&self.name)
    }

    pub fn intern(&self, registry: &Registry) -> StateId {
        registry.intern_owned(&self.name, &self.properties)
    }

    pub fn intern_with_water(&self, is_wet: bool, registry: &Registry) -> StateId {
        with_water(self.intern(registry), is_wet, registry)
    }
}

/// The other editions keep a cell's water apart from its block, where Java has a property.
pub fn with_water(state: StateId, is_wet: bool, registry: &Registry) -> StateId {
    match &registry[state] {
        found if found.block.known && found.get("waterlogged").is_some() => {
            registry.with(state, "waterlogged", if is_wet { "true" } else { "false" })
        }
        _ => state,
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.name)?;
        if self.properties.is_empty() {
            return Ok(());
        }
        write!(f, "[{}]", self.properties.iter().format_with(",", |(key, value), f| f(&format_args!("{key}={value}"))))
    }
}

/// Whose numbers a file uses.
#[derive(Clone, Copy)]
pub enum Numbering<'a> {
    /// The game's, and those that Forge gave to mods.
    Java(&'a ForgeIds),
    /// Those of `blocks.mccpp`, which has no metadata.
    Definitions,
    Bedrock,
    Console,
}

/// Remembers what it has translated, so keep one for a run of chunks.
pub struct Translator<'r> {
    registry: &'r Registry,
    numbering: Numbering<'r>,
    default_biome: Biome,
    /// Whether the palettes now being read are those of 1.13.
    is_1_13: bool,
    /// By an entry's stored bytes; one map for 1.13, and one for the rest.
    entries: [FxHashMap<Box<[u8]>, StateId>; 2],
    bedrock_entries: FxHashMap<Box<[u8]>, StateId>,
    /// The game's own numbers, by `id << 4 | meta`. Air stands for one not yet met.
    small_numbers: Vec<StateId>,
    numbers: FxHashMap<Number, StateId>,
    named_biomes: FxHashMap<Box<[u8]>, Biome>,
    numbered_biomes: FxHashMap<i32, Biome>,
}

impl<'r> Translator<'r> {
    pub fn new(registry: &'r Registry, numbering: Numbering<'r>, default_biome: Biome) -> Self {
        Self {
            registry,
            numbering,
            default_biome,
            is_1_13: false,
            entries: Default::default(),
            bedrock_entries: FxHashMap::default(),
            small_numbers: Vec::new(),
            numbers: FxHashMap::default(),
            named_biomes: FxHashMap::default(),
            numbered_biomes: FxHashMap::default(),
        }
    }

    pub fn registry(&self) -> &'r Registry {
        self.registry
    }

    pub fn forge_ids(&self) -> &'r ForgeIds {
        match self.numbering {
            Numbering::Java(ids) => ids,
            _ => ForgeIds::none(),
        }
    }

    pub fn set_data_version(&mut self, version: Option<i32>) {
        self.is_1_13 = version.is_some_and(|version| (FIRST_FLAT_VERSION..FIRST_1_14_VERSION).contains(&version));
    }

    /// The state of a palette's entry.
    pub fn entry(&mut self, tag: Tag) -> Result<StateId, Fault> {
        let era = usize::from(self.is_1_13);
        if let Some(state) = self.entries[era].get(tag.raw()) {
            return Ok(*state);
        }
        let state = self.named(Entry::read(tag)?);
        self.entries[era].insert(tag.raw().into(), state);
        Ok(state)
    }

    /// The state of an entry in one of Bedrock's palettes, given as its bytes.
    pub fn bedrock_entry(&mut self, stored: &[u8]) -> Result<StateId, Fault> {
        if let Some(state) = self.bedrock_entries.get(stored) {
            return Ok(*state);
        }
        let state = bedrock::Block::translate(stored)?.intern_with_water(false, self.registry);
        self.bedrock_entries.insert(stored.into(), state);
        Ok(state)
    }

    /// The registry follows plain renames. These are the changes that depend on a version or on a property.
    pub fn named(&self, mut entry: Entry) -> StateId {
        let level = entry.properties.iter().position(|(key, _)| key == "level");
        match (entry.short_name(), level) {
            ("stone_slab", _) if self.is_1_13 => entry.name = "smooth_stone_slab".into(),
            ("cauldron", Some(level)) if entry.properties[level].1 == "0" => entry.properties.clear(),
            ("cauldron", Some(_)) => entry.name = "water_cauldron".into(),
            ("jigsaw", _) => entry.properties.iter_mut().filter(|(key, _)| key == "facing").for_each(|(key, value)| {
                let top = match value.as_str() {
                    "up" => "north",
                    "down" => "south",
                    _ => "up",
                };
                (*key, *value) = ("orientation".to_owned(), format!("{value}_{top}"));
            }),
            _ => {}
        }
        entry.intern(self.registry)
    }

    #[inline]
    pub fn numbered(&mut self, number: Number) -> StateId {
        let small = (number.id < 256 && number.meta < 16).then(|| (number.id as usize) << 4 | usize::from(number.meta));
        match small.and_then(|index| self.small_numbers.get(index)) {
            Some(&state) if state != StateId::AIR || number.id == 0 => state,
            _ => self.look_up(number, small),
        }
    }

    #[inline(never)]
    fn look_up(&mut self, number: Number, small: Option<usize>) -> StateId {
        let state = *self.numbers.entry(number).or_insert_with(|| match self.numbering {
            _ if number.id == 0 => StateId::AIR,
            Numbering::Java(ids) => legacy::block(number, ids).intern(self.registry),
            Numbering::Definitions => self.registry.numbered(number.id as u16),
            Numbering::Bedrock => bedrock::Block::Numbered(number).to_java().intern_with_water(false, self.registry),
            Numbering::Console => {
                let (block, is_wet) = console::block(number);
                block.intern_with_water(is_wet, self.registry)
            }
        });
        if let Some(index) = small {
            self.small_numbers.resize(256 * 16, StateId::AIR);
            self.small_numbers[index] = state;
        }
        state
    }

    /// For a chunk that stores none.
    pub fn default_biome(&self) -> Biome {
        self.default_biome
    }

    pub fn named_biome(&mut self, tag: Tag) -> Biome {
        if let Some(biome) = self.named_biomes.get(tag.raw()) {
            return *biome;
        }
        let biome = tag.any(&["", "id"]).unwrap_or(tag).text().map_or(self.default_biome, |name| Biome::named(&name));
        self.named_biomes.insert(tag.raw().into(), biome);
        biome
    }

    pub fn numbered_biome(&mut self, number: i32) -> Biome {
        let name = || match self.numbering {
            Numbering::Java(ids) => legacy::biome(number, ids),
            Numbering::Definitions => legacy::biome(number, ForgeIds::none()),
            Numbering::Bedrock | Numbering::Console => bedrock::biome(number),
        };
        *self.numbered_biomes.entry(number).or_insert_with(|| name().map_or(self.default_biome, Biome::named))
    }
}
