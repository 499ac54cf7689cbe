//! A save's figures, holders and players, read from its chunks' tags without unpacking their blocks.

use std::cell::RefCell;

use fastnbt::Value;
use heck::ToSnakeCase;
use itertools::Itertools;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::chunk::{Era, Reader, Stored, block_entity, within};
use super::names::FIRST_FLAT_VERSION;
use super::region::FileStore;
use super::source::SaveSource;
use super::store::{Buffers, Region, Store};
use super::{Fault, bedrock, entities, inventories};
use crate::block::Registry;
use crate::entity::upgraded;
use crate::geom::{BlockBox, BlockPos, ChunkPos, WORLD_LIMIT};
use crate::nbt::{Compound, Tag};
use crate::world::records::{ChunkRecord, Holders, Holdings, PlayerRecord, Records, RegionRecords, Tally};
use crate::world::summary::{LazyChunk, RegionPos, region_of};
use crate::world::{ChunkSource, DamagedChunk, Sky, cell_index};

thread_local!(static BUFFERS: RefCell<Buffers> = RefCell::default());

impl Records for SaveSource {
    fn regions(&self, area: Option<BlockBox>) -> Vec<RegionPos> {
        area.map_or_else(|| self.store.regions(), |area| self.store.regions_near(area))
    }

    fn open(&self, region: RegionPos) -> Box<dyn RegionRecords + '_> {
        let [blocks, entities] =
            [&self.store, &self.entity_store].map(|store| StoredRegion { store, region: store.open(region) });
        Box::new(OpenRegion { source: self, blocks, entities })
    }

    fn players(&self, registry: &Registry) -> (Vec<PlayerRecord>, Vec<String>) {
        let ids = self.translator(registry).forge_ids();
        let (players, damage) = self.save().read_players(|player, data| inventories::read(player, data, ids, registry));
        (players, damage.iter().map(ToString::to_string).collect())
    }

    fn seed(&self) -> Option<i64> {
        self.level.seed
    }

    fn doubt(&self, pos: ChunkPos) -> Option<DamagedChunk> {
        let Store::Database(chunks) = &self.store else { return None };
        let (file, reason) = (chunks.path().display().to_string(), "it may lie in a damaged table".to_owned());
        chunks.may_have_lost(pos).then_some(DamagedChunk { file, pos, reason })
    }

    fn structures(&self) -> Vec<(String, BlockPos)> {
        match &self.store {
            Store::Files(store) => self.structures_in_files(store),
            Store::Database(chunks) => {
                bedrock::villages(chunks).into_iter().map(|pos| ("minecraft:village".to_owned(), pos)).collect()
            }
        }
    }
}

impl SaveSource {
    /// From 1.6.4 to 1.12 each kind has a file. An upgrade moves them into the chunks, and leaves the files behind.
    fn structures_in_files(&self, store: &FileStore) -> Vec<(String, BlockPos)> {
        let kinds: &[&str] = match self.dimension().sky {
            Sky::Overworld => &["Village", "Temple", "Stronghold", "Mineshaft", "Monument", "Mansion"],
            Sky::Nether => &["Fortress"],
            Sky::End => &["EndCity"],
        };
        // The nether and the end share the folder of the world that they lie in.
        let folders = store.path().ancestors().skip(1).take(if kinds.len() == 1 { 2 } else { 1 });
        let paths = folders.cartesian_product(kinds).map(|(folder, kind)| folder.join(format!("data/{kind}.dat")));
        let read = |root: Tag| {
            let starts = root.get("data").into_iter().flat_map(|data| data.each(&["Features"]));
            starts.filter(|start| start.int_at("Valid") != Some(0)).filter_map(structure).collect_vec()
        };
        let listed = paths.filter(|path| store.files().is_file(path)).flat_map(|path| {
            let listed = store.files().read_nbt(&path, read);
            listed.map_err(|fault| self.save().warnings().add(fault.of_file(&path).to_string())).unwrap_or_default()
        });
        let is_old = |pos| self.data_version(ChunkPos::of(pos)).is_none_or(|version| version < FIRST_FLAT_VERSION);
        listed.filter(|(_, pos)| is_old(*pos)).collect()
    }
}

struct OpenRegion<'a> {
    source: &'a SaveSource,
    blocks: StoredRegion<'a>,
    entities: StoredRegion<'a>,
}

struct StoredRegion<'a> {
    store: &'a Store,
    region: Region<'a>,
}

impl StoredRegion<'_> {
    /// Gives `read` a chunk's root tag and its stored size, if it exists.
    fn read<T>(
        &self,
        pos: ChunkPos,
        mut read: impl FnMut(Tag, usize) -> Result<T, Fault>,
    ) -> Result<Option<T>, DamagedChunk> {
        let mut attempt = |region: &Region| {
            BUFFERS.with_borrow_mut(|buffers| {
                region.read_sized(pos, buffers)?.map(|(root, bytes)| read(root, bytes)).transpose()
            })
        };
        // A server may have moved the chunk since the header was read, and put another in its place.
        let first = attempt(&self.region);
        let result =
            if first.is_err() && self.region.is_stale() { attempt(&self.store.open(region_of(pos))) } else { first };
        result.map_err(|fault| DamagedChunk {
            file: self.region.path_of(pos).display().to_string(),
            pos,
            reason: fault.to_string(),
        })
    }

    fn parse<'t>(&self, root: Tag<'t>, pos: ChunkPos) -> Result<Stored<'t>, Fault> {
        let stored = Stored::parse(root)?;
        if !stored.fits_slot(pos) && self.region.is_stale() {
            return Err(Fault::Io("it was moved while it was being read".to_owned()));
        }
        Ok(stored)
    }
}

impl RegionRecords for OpenRegion<'_> {
    fn chunks(&self) -> Vec<ChunkPos> {
        let (mut chunks, more) = (self.blocks.region.chunks(), self.entities.region.chunks());
        let known: rustc_hash::FxHashSet<_> = chunks.iter().copied().filter(|_| !more.is_empty()).collect();
        chunks.extend(more.into_iter().filter(|pos| !known.contains(pos)));
        chunks
    }

    fn fingerprint(&self, pos: ChunkPos) -> Option<u64> {
        BUFFERS.with_borrow_mut(|buffers| {
            [&self.blocks, &self.entities].iter().try_fold(0, |hash, reader| {
                Some(xxh3_64_with_seed(reader.region.packed(pos, buffers).ok()?.unwrap_or_default(), hash))
            })
        })
    }

    fn whole_fingerprint(&self) -> Option<u64> {
        let blocks = self.blocks.region.fingerprint()?;
        Some(xxh3_64_with_seed(&self.entities.region.fingerprint()?.to_le_bytes(), blocks))
    }

    fn record(&self, pos: ChunkPos) -> Result<Option<ChunkRecord>, DamagedChunk> {
        let separate = self.entities.read(pos, |root, bytes| Ok((entity_ids(root)?, bytes)))?;
        let (ids, entity_bytes) = separate.unwrap_or_default();
        self.blocks.read(pos, |root, bytes| {
            let (stored, level) = (self.blocks.parse(root, pos)?, level(root));
            let blocks = stored.block_entities().map(|(_, data)| id_of(data)).collect();
            let inside = entity_ids(level).unwrap_or_default();
            Ok(ChunkRecord {
                bytes: (bytes + entity_bytes) as u64,
                inhabited: level.get("InhabitedTime").map(|_| stored.inhabited_ticks()),
                saved: self.blocks.region.saved_at(pos),
                entities: Tally::of(ids.iter().chain(&inside).collect(), |id| entity_name(id)),
                block_entities: Tally::of(blocks, |id| block_entity_name(&String::from_utf8_lossy(id))),
                structures: structures(level, pos),
            })
        })
    }

    fn holdings(&self, pos: ChunkPos, wanted: Holders, registry: &Registry) -> Holdings {
        let is_named = |data: Tag| match wanted {
            Holders::Entities => true,
            Holders::Naming(is_wanted) => names(data, is_wanted),
        };
        let entities_of = |holder: Tag, old_ids: Option<_>| {
            let is_wanted =
                holder.any(&["Entities", "entities"]).is_some_and(|list| old_ids.is_some() || is_named(list));
            if is_wanted { entities::listed_for(holder, pos, old_ids, registry) } else { Vec::new() }
        };
        let inside = self.blocks.read(pos, |root, _| {
            let (stored, mut translator) = (self.blocks.parse(root, pos)?, self.source.translator(registry));
            // Old items have numbers and other names, so all of them are read.
            let old_ids = (stored.era != Era::Palettes).then(|| translator.forge_ids());
            let holders = stored.block_entities().filter(|_| !matches!(wanted, Holders::Entities));
            let holders = holders.filter(|(_, data)| old_ids.is_some() || is_named(*data));
            let holders = holders.sorted_by_key(|(at, _)| at.y).collect_vec();
            let (mut reader, mut blocks) = (Reader::new(&stored, &mut translator), Vec::new());
            for section in holders.chunk_by(|a, b| a.0.y >> 4 == b.0.y >> 4) {
                let cells = reader.blocks(section[0].0.y >> 4);
                let holder = |&(at, data)| (within(pos, at), cells.get(cell_index(at)), block_entity(data, old_ids));
                blocks.extend(section.iter().map(holder));
            }
            reader.check()?;
            Ok(Holdings { blocks, entities: entities_of(level(root), old_ids), damage: Vec::new() })
        });
        let mut holdings = inside.map_or_else(
            |damage| Holdings { damage: vec![damage.to_string()], ..Holdings::default() },
            Option::unwrap_or_default,
        );
        match self.entities.read(pos, |root, _| entity_list(root).map(|_| entities_of(root, None))) {
            Ok(entities) => holdings.entities.extend(entities.into_iter().flatten()),
            Err(damage) => holdings.damage.push(damage.to_string()),
        }
        holdings
    }
}

/// The compound that holds a chunk's fields.
fn level(root: Tag) -> Tag {
    root.get("Level").filter(|level| level.is_compound()).unwrap_or(root)
}

/// Whether any `id` in `data` is wanted.
fn names(data: Tag, is_wanted: &dyn Fn(&str) -> bool) -> bool {
    data.children().any(|field| match field.raw_name() {
        b"id" => field.text().is_none_or(|id| is_wanted(&id)),
        _ => names(field, is_wanted),
    })
}

fn id_of(data: Tag<'_>) -> &[u8] {
    data.get("id").and_then(Tag::raw_text).unwrap_or_default()
}

fn entity_list(holder: Tag) -> Result<Tag, Fault> {
    holder.any(&["Entities", "entities"]).filter(|list| list.is_list()).ok_or(Fault::Missing("Entities"))
}

/// Those of riders too.
fn entity_ids(holder: Tag) -> Result<Vec<Box<[u8]>>, Fault> {
    let (mut waiting, mut ids) = (entity_list(holder)?.children().collect_vec(), Vec::new());
    while let Some(entity) = waiting.pop() {
        ids.push(id_of(entity).into());
        waiting.extend(entity.each(&["Passengers"]).chain(entity.get("Riding")));
    }
    Ok(ids)
}

fn entity_name(id: &[u8]) -> String {
    let tags = upgraded(Compound::from([("id".to_owned(), String::from_utf8_lossy(id).into_owned().into())]));
    tags.get("id").and_then(Value::as_str).unwrap_or_default().to_owned()
}

fn block_entity_name(id: &str) -> String {
    if id.contains(':') { id.to_owned() } else { format!("minecraft:{}", id.to_snake_case()) }
}

/// Each structure that starts in a chunk.
fn structures(level: Tag, pos: ChunkPos) -> Vec<(String, BlockPos)> {
    let starts = level.any(&["structures", "Structures"]).into_iter().flat_map(|all| all.each(&["starts", "Starts"]));
    let place = |start: Tag| {
        let (name, middle) = structure(start)?;
        // A region file that was copied to another place still has the old positions.
        let own = |name, at: i32| start.int_at(name).unwrap_or(at).clamp(-WORLD_LIMIT >> 4, WORLD_LIMIT >> 4);
        Some((name, middle + pos.origin() - ChunkPos::new(own("ChunkX", pos.x), own("ChunkZ", pos.z)).origin()))
    };
    starts.filter_map(place).collect()
}

/// Its name, and the middle of its first piece.
fn structure(start: Tag) -> Option<(String, BlockPos)> {
    let name = start.text_at("id").filter(|id| id != "INVALID")?;
    let corners = start.each(&["Children"]).next().unwrap_or(start).get("BB")?.ints()?.first_chunk::<6>()?;
    let [x1, y1, z1, x2, y2, z2] = corners.map(|number| i32::from_be_bytes(number).clamp(-WORLD_LIMIT, WORLD_LIMIT));
    Some((block_entity_name(&name), BlockPos::new(x1.midpoint(x2), y1.midpoint(y2), z1.midpoint(z2))))
}
