//! Which chunks a database holds.
//!
//! Any chunk can be read by its key at once, but the keys of all are known only after unpacking every table. Until a
//! command needs them all, or they have been listed in the background, the keys in the tables' indexes stand for them.

use std::collections::BTreeMap;
use std::sync::{Arc, Once, OnceLock};

use itertools::Itertools;
use parking_lot::Mutex;
use rustc_hash::FxHashSet;

use super::keys;
use crate::geom::ChunkPos;
use crate::import::leveldb::{Database, Snapshot};
use crate::world::summary::{RegionPos, region_of};

/// A database up to this size is listed as it opens.
const SMALL_BYTES: u64 = 8 << 20;

/// The chunks of each region, in order of x and z, by dimension and by the region's x and z.
#[derive(Clone, Default)]
pub struct Listing(BTreeMap<[i32; 3], Vec<ChunkPos>>);

impl Listing {
    /// From each chunk's dimension, x and z, in order.
    fn of(names: impl Iterator<Item = [i32; 3]>) -> Self {
        let mut listing = Self::default();
        for [dimension, x, z] in names.dedup() {
            listing.region_mut(dimension, ChunkPos::new(x, z)).push(ChunkPos::new(x, z));
        }
        listing
    }

    fn region_mut(&mut self, dimension: i32, pos: ChunkPos) -> &mut Vec<ChunkPos> {
        self.0.entry([dimension, region_of(pos).x, region_of(pos).y]).or_default()
    }

    pub fn dimensions(&self) -> Vec<i32> {
        self.0.keys().map(|[dimension, ..]| *dimension).dedup().collect()
    }

    pub fn regions(&self, dimension: i32) -> Vec<RegionPos> {
        let own = self.0.range([dimension, i32::MIN, i32::MIN]..=[dimension, i32::MAX, i32::MAX]);
        own.map(|([_, x, z], _)| RegionPos::new(*x, *z)).collect()
    }

    pub fn chunks(&self, dimension: i32, region: RegionPos) -> Vec<ChunkPos> {
        self.0.get(&[dimension, region.x, region.y]).cloned().unwrap_or_default()
    }

    /// How many chunks there are in all.
    pub fn len(&self) -> usize {
        self.0.values().map(Vec::len).sum()
    }
}

/// A database, and what is known of its chunks.
pub struct Catalog {
    pub database: Database,
    /// With the state of the database that it is true of.
    listing: Mutex<Option<(Arc<Listing>, Arc<Snapshot>)>>,
    sample: OnceLock<Arc<Listing>>,
    started: Once,
}

/// The dimension, x, z and tag of a key that says that a chunk exists.
fn marks_chunk(key: &[u8]) -> Option<[i32; 4]> {
    let (pos, dimension, tag) = keys::parse(key)?;
    matches!(tag, keys::VERSION | keys::OLD_VERSION).then_some([dimension, pos.x, pos.z, tag.into()])
}

impl Catalog {
    pub fn new(database: Database) -> Self {
        let catalog = Self { database, listing: Mutex::default(), sample: OnceLock::new(), started: Once::new() };
        if catalog.database.snapshot().bytes() <= SMALL_BYTES {
            catalog.all();
        }
        catalog
    }

    fn listed(&self) -> Option<Arc<Listing>> {
        self.listing.lock().as_ref().map(|(listing, _)| listing.clone())
    }

    pub fn is_listed(&self) -> bool {
        self.listing.lock().is_some()
    }

    /// All the chunks, or a sample if they have not been listed.
    pub fn known(&self) -> Arc<Listing> {
        self.listed().unwrap_or_else(|| self.sample())
    }

    /// The chunks that the indexes and the logs name. That is one in every few, so it misses only lone ones.
    pub fn sample(&self) -> Arc<Listing> {
        let read = || {
            let mut names = FxHashSet::default();
            self.database
                .sample_keys(|key| names.extend(keys::parse(key).map(|(pos, dimension, _)| [dimension, pos.x, pos.z])));
            Listing::of(names.into_iter().sorted_unstable()).into()
        };
        self.sample.get_or_init(read).clone()
    }

    pub fn all(&self) -> Arc<Listing> {
        // No lock is held meanwhile, since listing runs on a pool whose threads may ask for it too.
        self.listed().unwrap_or_else(|| {
            let listed = self.database.read(|reader| Ok((reader.list(marks_chunk)?, reader.snapshot.clone())));
            let Ok((names, snapshot)) = listed else { return self.sample() };
            let listing = Listing::of(names.into_iter().map(|[dimension, x, z, _]| [dimension, x, z]));
            self.listing.lock().get_or_insert((listing.into(), snapshot)).0.clone()
        })
    }

    pub fn list_in_background(self: &Arc<Self>) {
        let catalog = self.clone();
        self.started.call_once(|| crate::background::spawn_apart(move || drop(catalog.all())));
    }

    /// Brings the listing up to date with what has been written since it was made.
    pub fn catch_up(&self) {
        let Some((mut listing, earlier)) = self.listing.lock().clone() else { return };
        if Arc::ptr_eq(&earlier, &self.database.snapshot()) {
            return;
        }
        let mut written = FxHashSet::default();
        let Ok(now) = self.database.changes_since(&earlier, |key| written.extend(marks_chunk(key))) else { return };
        for [dimension, x, z, _] in written {
            let pos = ChunkPos::new(x, z);
            let has =
                |tag| matches!(self.database.get(&[keys::prefix(pos, dimension), vec![tag]].concat()), Ok(Some(_)));
            let chunks = Arc::make_mut(&mut listing).region_mut(dimension, pos);
            match (
                chunks.binary_search_by_key(&(x, z), |pos| (pos.x, pos.z)),
                has(keys::VERSION) || has(keys::OLD_VERSION),
            ) {
                (Err(place), true) => chunks.insert(place, pos),
                (Ok(place), false) => _ = chunks.remove(place),
                _ => {}
            }
        }
        if let Some(changed) = Arc::get_mut(&mut listing) {
            changed.0.retain(|_, chunks| !chunks.is_empty());
        }
        *self.listing.lock() = Some((listing, now));
    }
}
