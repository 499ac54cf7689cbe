//! One dimension of a save, read chunk by chunk.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::chunk::{Era, Reader, Stored};
use super::dimensions::{self, DimensionFolder};
use super::files::Files;
use super::legacy::Omissions;
use super::level::Level;
use super::names::{FIRST_FLAT_VERSION, Numbering, Translator};
use super::store::{Buffers, Region, Store};
use super::watch::Watch;
use super::{Edition, Fault, Save, bedrock, entities, legacy, start, warnings};
use crate::block::{Registry, StateId};
use crate::geom::{BlockBox, BlockPos, ChunkPos, Pose, cell_of};
use crate::text::printable;
use crate::world::records::Records;
use crate::world::summary::{Archive, LazyChunk, RegionPos, region_of};
use crate::world::{Biome, Chunk, ChunkSource, DAY, DamagedChunk, Dimension, Marker, MarkerKind, Sky};

/// The first `DataVersion` of an overworld that reaches below 0.
const FIRST_DEEP_VERSION: i32 = 2825;

thread_local!(static BUFFERS: RefCell<Buffers> = RefCell::default());

pub struct SaveSource {
    save: Save,
    pub(super) level: Level,
    dimension: Dimension,
    pub(super) store: Store,
    /// From 1.17, entities have region files of their own.
    pub(super) entity_store: Store,
    default_biome: Biome,
    /// The dimension's sections, if `level.dat` spells them out.
    custom_sections: Option<Range<i32>>,
    pub(super) watch: Mutex<Watch>,
    /// These two are worked out when first asked for, and again after the save has changed.
    bounds: Mutex<Option<BlockBox>>,
    markers: Mutex<Option<Vec<Marker>>>,
}

impl SaveSource {
    pub(super) fn new(save: Save, files: Arc<Files>, folder: &DimensionFolder, level: Level) -> Self {
        let sky = folder.sky;
        let is_old = level
            .data_version
            .map_or(level.name.is_some() || folder.folders.loose.is_some(), |version| version < FIRST_DEEP_VERSION);
        let own_name = folder.other_world.as_ref().map_or(&folder.name, |(_, name)| name);
        let usual = if own_name == dimensions::OVERWORLD && !is_old { -4..20 } else { 0..16 };
        let custom_sections = level.sections.get(&folder.name).cloned();
        let sections = custom_sections.clone().unwrap_or(usual);
        let store = Store::new(files, folder.folders.clone());
        Self {
            watch: Watch::new(&store).into(),
            dimension: Dimension { name: folder.name.clone(), sky, sections },
            entity_store: store.of_entities(),
            store,
            default_biome: Biome::named(match sky {
                Sky::Overworld => "plains",
                Sky::Nether => "nether_wastes",
                Sky::End => "the_end",
            }),
            custom_sections,
            save,
            level,
            bounds: Mutex::default(),
            markers: Mutex::default(),
        }
    }

    pub(super) fn save(&self) -> &Save {
        &self.save
    }

    fn numbering(&self) -> Numbering<'_> {
        match self.save.edition() {
            Edition::Java => Numbering::Java(&self.level.forge_ids),
            Edition::McCpp => Numbering::Definitions,
            Edition::Bedrock => Numbering::Bedrock,
            Edition::Console(_) => Numbering::Console,
        }
    }

    pub(super) fn translator<'r>(&'r self, registry: &'r Registry) -> Translator<'r> {
        Translator::new(registry, self.numbering(), self.default_biome)
    }

    /// Why a chunk that has been read may not mean what it seemed to.
    pub(super) fn doubts(&self, stored: &Stored) -> impl Iterator<Item = String> + use<> {
        let unknown = stored.unknown_tags().into_iter().map(|name| {
            format!("some chunks hold `{name}` in a form that halfblock does not know, so their blocks or biomes may be wrong")
        });
        // Opening the save has told of its own version.
        unknown
            .chain(warnings::of_version(stored.data_version.filter(|version| Some(*version) > self.level.data_version)))
    }

    /// What a chunk leaves out of its states, if anything.
    pub(super) fn omissions(&self, era: Era) -> Option<Omissions> {
        match self.save.edition() {
            Edition::Bedrock => Some(Omissions::Bedrock),
            Edition::McCpp => None,
            Edition::Java | Edition::Console(_) => (era != Era::Palettes).then_some(Omissions::OldJava),
        }
    }

    /// Gives `read` a chunk of an open region, if it exists. `read` must not read another.
    pub(super) fn read<T>(
        &self,
        region: &Region,
        pos: ChunkPos,
        mut read: impl FnMut(&Stored) -> Result<T, Fault>,
    ) -> Result<Option<T>, DamagedChunk> {
        let mut attempt = |region: &Region| {
            BUFFERS.with_borrow_mut(|buffers| {
                let Some(root) = region.read(pos, buffers)? else { return Ok(None) };
                let stored = Stored::parse(root)?;
                if !stored.fits_slot(pos) && region.is_stale() {
                    return Err(Fault::Io("it was moved while it was being read".to_owned()));
                }
                let found = read(&stored)?;
                self.doubts(&stored).for_each(|doubt| self.save.warnings().add(doubt));
                Ok(Some(found))
            })
        };
        // A server may have moved the chunk, or been writing it, since the header was read.
        let retried = attempt(region)
            .or_else(|fault| if region.is_stale() { attempt(&self.store.open(region_of(pos))) } else { Err(fault) });
        retried.map_err(|fault| {
            self.watch.lock().saw_failure(pos);
            DamagedChunk { file: region.path_of(pos).display().to_string(), pos, reason: fault.to_string() }
        })
    }

    /// The chunk with the states that the file holds, if it exists and `is_wanted`.
    fn load_as_stored(
        &self,
        region: &Region,
        pos: ChunkPos,
        translator: &mut Translator,
        is_wanted: impl Fn(&Stored, &mut Reader) -> bool,
    ) -> Result<Option<(Chunk, Era)>, DamagedChunk> {
        let loaded = self.read(region, pos, |stored| {
            let mut reader = Reader::new(stored, translator);
            // A chunk that the game has only planned is not air: nothing has been decided of it yet.
            if !((stored.is_finished() || reader.has_terrain()) && is_wanted(stored, &mut reader)) {
                return reader.check().map(|()| None);
            }
            let is_old =
                stored.data_version.map_or(stored.era != Era::Palettes, |version| version < FIRST_DEEP_VERSION);
            let usual = if is_old { 0..16 } else { self.dimension.sections.clone() };
            let mut chunk = reader.build(pos, self.custom_sections.clone().unwrap_or(usual))?;
            chunk.has_sky = self.dimension.has_sky_light();
            Ok(Some((chunk, stored.era)))
        });
        loaded.map(Option::flatten)
    }

    fn load_if(
        &self,
        region: &Region,
        pos: ChunkPos,
        registry: &Registry,
        is_wanted: impl Fn(&Stored, &mut Reader) -> bool,
    ) -> Result<Option<Chunk>, DamagedChunk> {
        let mut translator = self.translator(registry);
        let Some((mut chunk, era)) = self.load_as_stored(region, pos, &mut translator, is_wanted)? else {
            return Ok(None);
        };
        if let Some(omissions) = self.omissions(era) {
            // Few chunks have a fence or the like on their border, so a neighbour is read only when it is asked about.
            let neighbours = RefCell::new((translator, FxHashMap::default()));
            legacy::complete(&mut chunk, pos, omissions, registry, &|at| {
                let (translator, chunks) = &mut *neighbours.borrow_mut();
                let beside = ChunkPos::of(at);
                let load = || {
                    self.load_as_stored(&self.store.open(region_of(beside)), beside, translator, |_, _| true).ok()?
                };
                chunks.entry(beside).or_insert_with(load).as_ref().map_or(StateId::AIR, |(chunk, _)| chunk.block(at))
            });
        }
        Ok(Some(chunk))
    }

    /// The chunks furthest out in each direction lie in a few regions, and only the headers of those are read.
    fn measure(&self) -> Option<BlockBox> {
        let regions = self.store.known_regions();
        let mut chunks = FxHashMap::default();
        let mut furthest = |reach: fn(i32, i32) -> i32| {
            let rows = regions
                .iter()
                .sorted_by_key(|region| -reach(region.x, region.y))
                .chunk_by(|region| reach(region.x, region.y));
            rows.into_iter().find_map(|(_, row)| {
                let in_region = |region: &RegionPos| {
                    let held = chunks.entry(*region).or_insert_with(|| self.store.known_chunks(*region));
                    held.iter().map(|pos| reach(pos.x, pos.z)).max()
                };
                row.filter_map(in_region).max()
            })
        };
        let min = ChunkPos::new(-furthest(|x, _| -x)?, -furthest(|_, z| -z)?).section(self.dimension.sections.start);
        let max = ChunkPos::new(furthest(|x, _| x)?, furthest(|_, z| z)?).section(self.dimension.sections.end - 1);
        Some(BlockBox::new(min.origin(), max.origin() + 15))
    }

    fn read_markers(&self) -> Vec<Marker> {
        let spawn = self.spawn().map(|pos| Marker { kind: MarkerKind::Spawn, pos, label: "spawn".to_owned() });
        let players = self.save.players().into_iter().filter(|player| player.dimension == self.dimension.name);
        let players = players.map(|player| Marker {
            kind: MarkerKind::Player,
            pos: cell_of(player.pose.feet()),
            label: printable(&player.name).into_owned(),
        });
        spawn.into_iter().chain(players).collect()
    }

    pub(super) fn spawn(&self) -> Option<BlockPos> {
        self.level.spawn.as_ref().filter(|(_, dimension)| *dimension == self.dimension.name).map(|(pos, _)| *pos)
    }
}

impl ChunkSource for SaveSource {
    fn dimension(&self) -> &Dimension {
        &self.dimension
    }

    fn load(&self, pos: ChunkPos, registry: &Registry) -> Result<Option<Chunk>, DamagedChunk> {
        let region = self.store.open(region_of(pos));
        self.watch.lock().saw(region_of(pos), region.header());
        let mut chunk = self.load_if(&region, pos, registry, |_, _| true)?;
        if let Some(chunk) = &mut chunk {
            entities::add_separate(&mut chunk.entities, &self.store, pos, registry);
        }
        Ok(chunk)
    }

    fn load_holding(
        &self,
        pos: ChunkPos,
        registry: &Registry,
        wanted: &dyn Fn(StateId) -> bool,
    ) -> Result<Option<Chunk>, DamagedChunk> {
        self.load_if(&self.store.open(region_of(pos)), pos, registry, |stored, reader| {
            stored.era != Era::Palettes
                || self.omissions(stored.era).is_some()
                || wanted(StateId::AIR)
                || reader.sections().any(|section| reader.may_hold(section, wanted))
        })
    }

    fn start(&self, registry: &Registry) -> Pose {
        start::choose(self, registry)
    }

    fn stored(&self, pos: BlockPos) -> Option<String> {
        let chunk = ChunkPos::of(pos);
        self.read(&self.store.open(region_of(chunk)), chunk, |stored| stored.stored(pos, self.numbering())).ok()?
    }

    fn bounds(&self) -> Option<BlockBox> {
        if !self.store.is_listed() {
            return self.measure().or(Some(BlockBox::cell(BlockPos::ZERO)));
        }
        let mut bounds = self.bounds.lock();
        Some(*bounds.get_or_insert_with(|| self.measure().unwrap_or(BlockBox::cell(BlockPos::ZERO))))
    }

    fn time_of_day(&self) -> Option<i64> {
        self.level.time_of_day.map(|ticks| ticks.rem_euclid(DAY.cast_signed()))
    }

    fn game_rules(&self) -> Vec<(String, String)> {
        self.level.game_rules.clone()
    }

    fn take_warnings(&self) -> Vec<String> {
        self.save.take_warnings()
    }

    fn note_time_has_run(&self) {
        if self.save.edition() == Edition::Bedrock {
            self.save.warnings().add(bedrock::CAVEAT.to_owned());
        }
    }

    fn block_stored_as(&self, name: &str, registry: &Registry) -> Option<String> {
        let in_any_chunk = || {
            let region = self.store.open(*self.store.regions().first()?);
            self.read(&region, *region.chunks().first()?, |stored| Ok(stored.data_version)).ok()??
        };
        match self.save.edition() {
            Edition::McCpp => None,
            Edition::Bedrock => bedrock::renamed(name),
            Edition::Java if self.level.data_version.or_else(in_any_chunk) >= Some(FIRST_FLAT_VERSION) => {
                Some(registry.block(name)?.name.to_string())
            }
            Edition::Java | Edition::Console(_) => legacy::renamed(name),
        }
    }

    fn markers(&self) -> Vec<Marker> {
        // Reading players runs on the pool, so no lock is held meanwhile.
        let known = self.markers.lock().clone();
        known.unwrap_or_else(|| {
            let markers = self.read_markers();
            self.markers.lock().insert(markers).clone()
        })
    }

    fn take_changes(&self) -> Vec<ChunkPos> {
        let Some(changed) = Watch::poll(&self.watch, &self.store) else { return Vec::new() };
        (*self.bounds.lock(), *self.markers.lock()) = (None, None);
        changed
    }

    fn records(&self) -> Option<&dyn Records> {
        Some(self)
    }

    fn data_version(&self, pos: ChunkPos) -> Option<i32> {
        self.read(&self.store.open(region_of(pos)), pos, |stored| Ok(stored.data_version)).ok()??
    }

    fn converted_from(&self, pos: ChunkPos) -> Option<String> {
        self.read(&self.store.open(region_of(pos)), pos, |stored| Ok(stored.converted_from())).ok()??
    }

    fn archive(&self) -> Option<&dyn Archive> {
        Some(self)
    }
}
