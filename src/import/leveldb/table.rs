//! A table: blocks of sorted entries, each packed on its own, and an index of the blocks' last keys.

use std::ops::{ControlFlow, Range, RangeInclusive};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use lru::LruCache;
use parking_lot::Mutex;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Entry, Folder, Outdated, checksum, take_varint};
use crate::import::Fault;
use crate::import::compression::{Compression, MAX_CHUNK_BYTES};
use crate::import::files::Blob;

const FOOTER_BYTES: usize = 48;
const MAGIC: [u8; 8] = 0xdb47_7524_8b80_fb57_u64.to_le_bytes();
/// How much is kept unpacked, of all tables together.
const CACHE_BYTES: usize = 32 << 20;
/// The game's longest keys have about a hundred bytes.
const MAX_KEY_BYTES: usize = 4096;

const MALFORMED: Fault = Fault::Malformed("a block of the table is malformed");

pub struct Table {
    path: PathBuf,
    len: usize,
    /// It tells this file from any other that has had its name.
    pub id: u64,
    /// Unknown if the manifest is lost.
    pub keys: Option<RangeInclusive<Vec<u8>>>,
    index: OnceLock<Range<usize>>,
    /// Its entries that mark chunks, or whatever else a listing looks for.
    pub marks: OnceLock<Vec<Mark>>,
}

/// What a listing keeps of an entry.
#[derive(Clone, Copy)]
pub struct Mark {
    pub name: [i32; 4],
    pub sequence: u64,
    pub is_live: bool,
}

/// A table's id, and a block's offset in it.
type BlockKey = (u64, usize);

/// The latest blocks, and their bytes in all.
pub struct BlockCache(Mutex<(LruCache<BlockKey, Block>, usize)>);

impl Default for BlockCache {
    fn default() -> Self {
        Self(Mutex::new((LruCache::unbounded(), 0)))
    }
}

impl BlockCache {
    fn get(&self, key: (u64, usize)) -> Option<Block> {
        self.0.lock().0.get(&key).cloned()
    }

    fn put(&self, key: (u64, usize), block: &Block) {
        let (blocks, bytes) = &mut *self.0.lock();
        *bytes += block.0.len();
        *bytes -= blocks.put(key, block.clone()).map_or(0, |old| old.0.len());
        while *bytes > CACHE_BYTES && blocks.len() > 1 {
            *bytes -= blocks.pop_lru().map_or(0, |(_, old)| old.0.len());
        }
    }
}

/// Entries whose keys share their beginnings, then the offsets of those that do not, and the count of those.
#[derive(Clone)]
struct Block(Arc<[u8]>);

impl Block {
    /// Calls `visit` with each key and value from the first whose key is not below `from`. Between them come the
    /// eight bytes that hold the sequence number.
    fn walk(&self, from: &[u8], mut visit: impl FnMut(&[u8], [u8; 8], &[u8]) -> ControlFlow<()>) -> Result<(), Fault> {
        let (rest, count) = self.0.split_last_chunk().ok_or(MALFORMED)?;
        let end = rest.len().checked_sub(4 * u32::from_le_bytes(*count) as usize).ok_or(MALFORMED)?;
        let (entries, restarts) = (&rest[..end], rest[end..].as_chunks().0);
        let at = |restart: &[u8; 4]| entries.get(u32::from_le_bytes(*restart) as usize..).unwrap_or_default();
        let mut key = Vec::with_capacity(32);
        let before = restarts.partition_point(|restart| {
            take_entry(&mut at(restart), &mut key).is_some()
                && key.split_last_chunk::<8>().is_some_and(|(key, _)| key < from)
        });
        let mut rest = before.checked_sub(1).map_or(entries, |last| at(&restarts[last]));
        while !rest.is_empty() {
            let value = take_entry(&mut rest, &mut key).ok_or(MALFORMED)?;
            let (key, trailer) = key.split_last_chunk().ok_or(MALFORMED)?;
            if key >= from && visit(key, *trailer, value).is_break() {
                break;
            }
        }
        Ok(())
    }
}

/// Takes an entry from the front of `bytes`, and turns the key before it into its own.
fn take_entry<'a>(bytes: &mut &'a [u8], key: &mut Vec<u8>) -> Option<&'a [u8]> {
    let mut length = || usize::try_from(take_varint(bytes)?).ok();
    let (shared, fresh, value) = (length()?, length()?, length()?);
    (shared <= key.len() && fresh <= MAX_KEY_BYTES - shared).then_some(())?;
    key.truncate(shared);
    key.extend(bytes.split_off(..fresh)?);
    bytes.split_off(..value)
}

fn take_place(bytes: &mut &[u8]) -> Option<Range<usize>> {
    let start = usize::try_from(take_varint(bytes)?).ok()?;
    Some(start..start.checked_add(take_varint(bytes)?.try_into().ok()?)?)
}

/// What a scan could not read.
#[derive(Default)]
pub struct Gaps {
    /// The keys on either side of each lost block.
    pub edges: Vec<Vec<u8>>,
    /// Whether anything was lost, be it a block or a whole table.
    pub is_any: bool,
}

impl Table {
    pub(super) fn new(folder: &Folder, name: &str, keys: Option<RangeInclusive<Vec<u8>>>) -> Self {
        let path = folder.path.join(name);
        let stamp = folder.files.stamp(&path);
        let id = xxh3_64_with_seed(name.as_bytes(), stamp.map_or(0, |stamp| stamp.version ^ stamp.touched));
        let len = stamp.map_or(0, |stamp| stamp.len as usize);
        Self { path, len, id, keys, index: OnceLock::new(), marks: OnceLock::new() }
    }

    pub fn bytes(&self) -> u64 {
        self.len as u64
    }

    /// Gives `visit` the entries from the key `from` up to, but without, the key `to`. Blocks are cached unless the scan
    /// has no end. What is damaged is noted and skipped; a table that has gone counts as damaged if `is_current`.
    pub(super) fn scan(
        &self,
        folder: &Folder,
        (from, to): (&[u8], Option<&[u8]>),
        is_current: &dyn Fn() -> bool,
        gaps: &mut Gaps,
        visit: &mut dyn FnMut(Entry),
    ) -> Result<(), Outdated> {
        let is_past = |key: &[u8]| to.is_some_and(|to| key >= to);
        let mut faults = Vec::new();
        let walked = self.index(folder, to.is_some()).and_then(|index| {
            let mut previous = Vec::new();
            index.walk(from, |last, _, mut place| {
                let block =
                    take_place(&mut place).ok_or(MALFORMED).and_then(|place| self.block(folder, place, to.is_some()));
                let walked = block.and_then(|block| {
                    block.walk(from, |key, trailer, value| {
                        if is_past(key) {
                            return ControlFlow::Break(());
                        }
                        visit(Entry {
                            key,
                            sequence: u64::from_le_bytes(trailer) >> 8,
                            value: (trailer[0] == 1).then_some(value),
                        });
                        ControlFlow::Continue(())
                    })
                });
                if let Err(fault) = walked {
                    faults.push(fault);
                    gaps.edges.extend([previous.clone(), last.to_vec()]);
                }
                last.clone_into(&mut previous);
                if is_past(last) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            })
        });
        match faults.into_iter().chain(walked.err()).next() {
            None => Ok(()),
            Some(_) if !folder.files.is_file(&self.path) && !is_current() => Err(Outdated),
            Some(fault) => {
                folder.note_damage(&self.path, &fault);
                gaps.is_any = true;
                Ok(())
            }
        }
    }

    /// Gives `visit` the key at which each block ends. Damage is left for a scan to report.
    pub(super) fn visit_index(&self, folder: &Folder, visit: &mut dyn FnMut(&[u8])) {
        let each = |key: &[u8], _, _: &[u8]| {
            visit(key);
            ControlFlow::Continue(())
        };
        drop(self.index(folder, false).and_then(|index| index.walk(&[], each)));
    }

    fn file(&self, folder: &Folder) -> Result<Arc<Blob>, Fault> {
        if let Some(file) = folder.open.lock().get(&self.id) {
            return Ok(file.clone());
        }
        if !folder.files.is_file(&self.path) {
            return Err(Fault::NoFile);
        }
        let file = Arc::new(folder.files.open(&self.path)?);
        // A zip keeps its own cache of what it has unpacked.
        if !matches!(*file, Blob::Memory(_)) {
            folder.open.lock().put(self.id, file.clone());
        }
        Ok(file)
    }

    fn index(&self, folder: &Folder, is_kept: bool) -> Result<Block, Fault> {
        if let Some(place) = self.index.get() {
            return self.block(folder, place.clone(), is_kept);
        }
        let mut footer = Vec::new();
        self.file(folder)?.read_at(self.len.saturating_sub(FOOTER_BYTES), FOOTER_BYTES, &mut footer)?;
        let places = footer.strip_suffix(&MAGIC);
        // The first place is that of the filters, which a scan has no use for.
        let place = places.and_then(|mut places| take_place(&mut places).and_then(|_| take_place(&mut places)));
        let place = place.ok_or(Fault::Malformed("the table is cut short, or is no table"))?;
        self.block(folder, self.index.get_or_init(|| place).clone(), is_kept)
    }

    fn block(&self, folder: &Folder, place: Range<usize>, is_kept: bool) -> Result<Block, Fault> {
        thread_local!(static BUFFERS: std::cell::RefCell<[Vec<u8>; 2]> = const { std::cell::RefCell::new([Vec::new(), Vec::new()]) });
        if let Some(block) = folder.blocks.get((self.id, place.start)) {
            return Ok(block);
        }
        if place.end > self.len || place.len() > MAX_CHUNK_BYTES {
            return Err(MALFORMED);
        }
        let block = BUFFERS.with_borrow_mut(|[stored, unpacked]| {
            stored.shrink_to(1 << 20);
            self.file(folder)?.read_at(place.start, place.len() + 5, stored)?;
            let (packed, &[method, sum @ ..]) = stored.split_last_chunk::<5>().ok_or(MALFORMED)?;
            if checksum([packed, &[method]]) != u32::from_le_bytes(sum) {
                return Err(Fault::Malformed("a block of the table fails its checksum"));
            }
            let compression = match method {
                0 => Compression::None,
                1 => Compression::Snappy,
                2 => Compression::Zlib,
                4 => Compression::Deflate,
                _ => return Err(Fault::Malformed("a block of the table is packed in an unknown way")),
            };
            Ok(Block(compression.unpack(packed, unpacked, MAX_CHUNK_BYTES)?.into()))
        })?;
        if is_kept {
            folder.blocks.put((self.id, place.start), &block);
        }
        Ok(block)
    }
}
