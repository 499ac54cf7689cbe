//! The registry: states by id and by name.

use std::ops::Index;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::{Acquire, Release};
use std::sync::{Arc, LazyLock, OnceLock};

use parking_lot::Mutex;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::assets::Assets;
use super::catalog::{Catalog, Layer, Origin};
use super::ids::Ids;
use super::look::ModelCache;
use super::pack::Pack;
use super::setting::Reader;
use super::state::{Values, overlaid};
use super::syntax::Source;
use super::texture::Textures;
use super::{Block, BlockState, Property, StateCache, StateId, Texture, TextureId, short};
use crate::item::Items;
use crate::material::Materials;
use crate::text::Diagnostic;

macro_rules! data {
    ($path:literal) => {
        (concat!("data/", $path), include_str!(concat!("../../data/", $path)))
    };
}

const COLORS: (&str, &str) = data!("colors.toml");
const MATERIALS: (&str, &str) = data!("materials.toml");
const BLOCKS: [((&str, &str), Origin); 8] = [
    (data!("blocks/game.mccpp"), Origin::Game),
    (data!("blocks/newer.mccpp"), Origin::Game),
    (data!("blocks/colors.mccpp"), Origin::BuiltIn),
    (data!("blocks/families.mccpp"), Origin::BuiltIn),
    (data!("blocks/nature.mccpp"), Origin::BuiltIn),
    (data!("blocks/drops.mccpp"), Origin::BuiltIn),
    (data!("blocks/java.mccpp"), Origin::BuiltIn),
    (data!("blocks.mccpp"), Origin::BuiltIn),
];

/// The text of the built-in definitions.
pub(super) fn builtin_definitions() -> impl Iterator<Item = &'static str> {
    BLOCKS.into_iter().map(|((_, text), _)| text)
}

/// The definitions in force, and the states met so far. Any thread may use it.
pub struct Registry {
    mods: Option<PathBuf>,
    packs: Vec<PathBuf>,
    fingerprint: u64,
    warnings: Vec<Diagnostic>,
    materials: Materials,
    /// The items, if any pack is loaded. The built-in ones alone are read when first asked for.
    pub(super) pack_items: Option<Items>,
    pub(super) catalog: Catalog,
    pub(super) textures: Textures,
    pub(super) assets: Arc<Assets>,
    pub(super) models: ModelCache,
    pub(super) ids: Arc<Ids>,
    /// One for each of the catalog's definitions.
    blocks: Vec<OnceLock<Arc<Block>>>,
    unknown_blocks: Mutex<FxHashMap<Arc<str>, Arc<Block>>>,
    states: StateCache<Box<BlockState>>,
}

impl Registry {
    /// The built-in definitions alone, shared by all who ask.
    pub fn builtin() -> Arc<Self> {
        static SHARED: LazyLock<Arc<Registry>> = LazyLock::new(|| {
            Arc::new(Registry::load(&[]).unwrap_or_else(|error| panic!("the built-in data is wrong: {error}")))
        });
        SHARED.clone()
    }

    /// The built-in definitions with `packs` laid over them, the last on top.
    pub fn load(packs: &[PathBuf]) -> Result<Self, Diagnostic> {
        Self::load_with_mods(None, packs)
    }

    /// The same, with the jars of a server's `mods` folder under the packs.
    pub fn load_with_mods(mods: Option<&Path>, packs: &[PathBuf]) -> Result<Self, Diagnostic> {
        Self::with_ids(mods, packs, Arc::new(Ids::new()))
    }

    /// Reads the packs again. Ids mean the same in both registries, even those that either hands out later.
    pub fn reloaded(&self) -> Result<Self, Diagnostic> {
        Self::with_ids(self.mods.as_deref(), &self.packs, self.ids.clone())
    }

    fn with_ids(mods: Option<&Path>, paths: &[PathBuf], ids: Arc<Ids>) -> Result<Self, Diagnostic> {
        let opened: Vec<_> = paths.par_iter().map(|path| Pack::open(path)).collect();
        let mut packs =
            mods.map(|folder| Ok(Pack::of_mods(folder))).into_iter().chain(opened).collect::<Result<Vec<_>, _>>()?;
        let mut materials = Materials::default();
        for (file, text) in [COLORS].into_iter().chain(packs.iter().flat_map(Pack::colors)) {
            materials.read_colors(file, text)?;
        }
        for (file, text) in [MATERIALS].into_iter().chain(packs.iter().flat_map(Pack::materials)) {
            materials.read_materials(file, text)?;
        }
        let assets = Arc::new(Assets::new(packs.iter_mut().flat_map(|pack| pack.sources.drain(..)).collect()));
        let fingerprint = fingerprint(&packs, &assets);
        let textures = Textures::new(&mut packs, assets.clone());
        let mut warnings: Vec<_> = packs.iter_mut().flat_map(|pack| pack.warnings.drain(..)).collect();
        let mut catalog = Catalog::default();
        let material_advice = paths.iter().find_map(|path| super::pack::unread_materials(path));
        let material_advice = material_advice.as_deref().unwrap_or("new materials go in materials.toml");
        let from_packs = packs.iter().flat_map(Pack::blocks).map(|file| (file, Origin::Pack));
        for ((file, text), origin) in BLOCKS.into_iter().chain(from_packs) {
            let reader = Reader { source: &Source::new(file, text)?, materials: &materials, material_advice };
            Layer { catalog: &mut catalog, reader, origin, textures: &textures, warnings: &mut warnings, steps: 0 }
                .apply()?;
        }
        let mut registry = Self {
            pack_items: None,
            mods: mods.map(Path::to_owned),
            assets,
            models: ModelCache::default(),
            packs: paths.to_vec(),
            fingerprint,
            warnings,
            materials,
            blocks: catalog.definitions.iter().map(|_| OnceLock::new()).collect(),
            catalog,
            textures,
            ids,
            unknown_blocks: Mutex::default(),
            states: StateCache::new(),
        };
        registry.pack_items = (!packs.is_empty()).then(|| registry.read_items(&packs)).transpose()?;
        registry.check_named_models();
        registry.warnings.extend(registry.assets.take_warnings());
        Ok(registry)
    }

    /// The paths that were loaded.
    pub fn packs(&self) -> &[PathBuf] {
        &self.packs
    }

    /// A hash of every definitions file and pack texture in force, which is the same from run to run.
    pub fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    /// What was odd about the packs, but did not stop them from loading.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// What has gone wrong since the last call. The files of mods are read only when a block needs them.
    pub fn take_late_warnings(&self) -> Vec<Diagnostic> {
        self.assets.take_warnings()
    }

    /// The full names of the blocks that mods have a block state file for, and that nothing defines.
    pub fn mod_blocks(&self) -> impl Iterator<Item = &str> {
        self.assets.mod_blocks().into_iter().filter(|name| self.catalog.find(name).is_none())
    }

    pub fn materials(&self) -> &Materials {
        &self.materials
    }

    pub fn texture(&self, id: TextureId) -> &Texture {
        self.textures.get(id)
    }

    /// Every defined block: air first, the rest of the game's, then the packs'.
    pub fn blocks(&self) -> impl ExactSizeIterator<Item = &Arc<Block>> {
        (0..self.blocks.len()).map(|index| self.block_at(index))
    }

    /// The defined block of this name, with or without `minecraft:`.
    pub fn block(&self, name: &str) -> Option<&Arc<Block>> {
        self.catalog.find_stored(name).map(|index| self.block_at(index))
    }

    /// Every name that [`Self::parse`] takes, without `minecraft:`.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.catalog.typed_names().chain(self.mod_blocks())
    }

    /// Each number of `blocks.mccpp` with its name and state.
    pub fn numbers(&self) -> impl Iterator<Item = (u16, &str, StateId)> {
        self.catalog.numbers.iter().map(|(&number, numbered)| (number, &*numbered.title, self.numbered(number)))
    }

    /// The state that a number of `blocks.mccpp` stands for. One with no definition is the unknown block `mccpp:N`.
    pub fn numbered(&self, number: u16) -> StateId {
        match self.catalog.numbers.get(&number) {
            Some(numbered) => self.intern_known(self.block_at(numbered.alias.block), &numbered.alias.values),
            None if number == 0 => StateId::AIR,
            None => self.ids.id(format!("mccpp:{number}").into(), Values::new()),
        }
    }

    /// How many ids have been handed out. They run from 0.
    pub fn state_count(&self) -> usize {
        self.ids.count()
    }

    /// The default state of a block, as [`Self::intern`] finds it.
    pub fn named(&self, name: &str) -> StateId {
        self.intern(name, &[])
    }

    /// The state that a file names. Defaults are filled in and old names followed; nothing unknown is dropped.
    pub fn intern(&self, name: &str, properties: &[(&str, &str)]) -> StateId {
        self.intern_owned(name, properties)
    }

    /// [`Self::intern`] for keys and values of any string type.
    pub fn intern_owned<K: AsRef<str>, V: AsRef<str>>(&self, name: &str, properties: &[(K, V)]) -> StateId {
        if let Some(block) = self.block(name) {
            return self.intern_known(block, properties);
        }
        self.ids.id(self.unknown_block(name).name.clone(), overlaid(Values::new(), properties))
    }

    fn intern_known<K: AsRef<str>, V: AsRef<str>>(&self, block: &Block, properties: &[(K, V)]) -> StateId {
        let first = combination(&block.properties, |property| Some(property.default)).unwrap_or_default();
        let set = |combination, (key, value): &(K, V)| changed(block, combination, key.as_ref(), value.as_ref());
        match properties.iter().try_fold(first, set) {
            Some(combination) => self.combined(block, combination),
            None => self.ids.id(block.name.clone(), overlaid(values(block, first), properties)),
        }
    }

    /// The state with one property changed. A block that has no such property stays as it is.
    pub fn with(&self, id: StateId, key: &str, value: &str) -> StateId {
        let state = &self[id];
        match state.combination.and_then(|combination| changed(&state.block, combination, key, value)) {
            Some(combination) => self.combined(&state.block, combination),
            None if state.get(key).is_none() => id,
            None => self.intern_owned(state.name(), &overlaid(state.values.clone(), &[(key, value)])),
        }
    }

    pub(super) fn combined(&self, block: &Block, combination: usize) -> StateId {
        let slot = &block.states[combination];
        if let Some(id) = slot.load(Acquire).checked_sub(1) {
            return StateId(id);
        }
        let id = self.ids.id(block.name.clone(), values(block, combination));
        slot.store(id.0 + 1, Release);
        id
    }

    fn block_at(&self, index: usize) -> &Arc<Block> {
        self.blocks[index].get_or_init(|| Arc::new(self.make_block(&self.catalog.definitions[index], true)))
    }

    fn unknown_block(&self, name: &str) -> Arc<Block> {
        let mut blocks = self.unknown_blocks.lock();
        if let Some(block) = blocks.get(short(name)) {
            return block.clone();
        }
        let block = Arc::new(self.make_block(&self.guess(name, &Values::new()).0, false));
        if blocks.len() < usize::from(u16::MAX) {
            blocks.insert(short(name).into(), block.clone());
        }
        block
    }

    /// The full name of an unknown block that some file has named.
    pub(super) fn met_unknown(&self, name: &str) -> Option<Arc<str>> {
        self.unknown_blocks.lock().get(short(name)).map(|block| block.name.clone())
    }

    #[cold]
    fn first_use(&self, id: StateId) -> Box<BlockState> {
        let key = self.ids.key(id);
        let (name, values) = &*key;
        Box::new(if let Some(index) = self.catalog.find(name) {
            let definition = &self.catalog.definitions[index];
            // A reloaded pack may have given the block more properties.
            let values = overlaid(definition.facts.default_values(), values);
            self.make_state(id, self.block_at(index).clone(), definition, values.clone(), &values)
        } else {
            let (definition, completed) = self.guess(name, values);
            self.make_state(id, self.unknown_block(name), &definition, values.clone(), &completed)
        })
    }
}

impl Index<StateId> for Registry {
    type Output = BlockState;

    #[inline]
    fn index(&self, id: StateId) -> &BlockState {
        self.states.get(id, || self.first_use(id))
    }
}

impl std::fmt::Debug for Registry {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Registry").field("packs", &self.packs).finish_non_exhaustive()
    }
}

fn fingerprint(packs: &[Pack], assets: &Assets) -> u64 {
    let mut hasher = xxhash_rust::xxh3::Xxh3::new();
    hasher.update(super::guess::FILE.as_bytes());
    assets.stamps().for_each(|stamp| hasher.update(&stamp.to_le_bytes()));
    for text in [COLORS.1, MATERIALS.1].into_iter().chain(BLOCKS.map(|((_, text), _)| text)).chain(super::art::FILES) {
        hasher.update(text.as_bytes());
    }
    packs.iter().flat_map(Pack::contents).for_each(|bytes| hasher.update(bytes));
    hasher.digest()
}

/// Numbers a choice of values as the digits of a number, the last property being the lowest.
pub(super) fn combination(properties: &[Property], choice: impl Fn(&Property) -> Option<usize>) -> Option<usize> {
    properties.iter().try_fold(0, |number, property| Some(number * property.values.len() + choice(property)?))
}

fn changed(block: &Block, combination: usize, key: &str, value: &str) -> Option<usize> {
    let mut weight = 1;
    for property in block.properties.iter().rev() {
        if *property.name == *key {
            let new = property.position(value).or_else(|| modern_position(property, value))?;
            return Some(combination - combination / weight % property.values.len() * weight + new * weight);
        }
        weight *= property.values.len();
    }
    None
}

/// A wall's sides were `true` or `false` before the game told low ones from tall.
fn modern_position(property: &Property, value: &str) -> Option<usize> {
    let low = property.position("low")?;
    value.parse().ok().and_then(|is_joined| if is_joined { Some(low) } else { property.position("none") })
}

fn values(block: &Block, mut combination: usize) -> Values {
    let mut values: Values = (block.properties.iter().rev())
        .map(|property| {
            let value = &property.values[combination % property.values.len()];
            combination /= property.values.len();
            (property.name.clone(), value.clone())
        })
        .collect();
    values.reverse();
    values
}
