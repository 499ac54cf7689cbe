//! A zip, read in place. A file is unpacked whole when it is first read, and the latest are kept.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;
use std::sync::Arc;

use lru::LruCache;
use parking_lot::Mutex;
use zip::ZipArchive;

use super::{Contents, Entry, Stamp, Storage, relative_path};
use crate::import::Fault;
use crate::import::compression::MAX_FILE_BYTES;

/// How much of a zip is kept unpacked.
const CACHE_BYTES: usize = 96 << 20;

pub struct Zip {
    archive: Mutex<ZipArchive<BufReader<File>>>,
    unpacked: Mutex<LruCache<usize, Arc<Vec<u8>>>>,
}

pub fn open(path: &Path) -> Result<Contents, Fault> {
    let archive = ZipArchive::new(BufReader::new(File::open(path)?)).map_err(io::Error::from)?;
    let mut entries = BTreeMap::new();
    for place in 0..archive.len() {
        let entry = archive.by_index_data(place).map_err(io::Error::from)?;
        let stamp = Stamp::of_entry(
            entry.size(),
            entry.size() << 32 | u64::from(entry.crc32()),
            entry.last_modified().and_then(seconds),
        );
        entries.extend(relative_path(entry.name_raw()).map(|name| (path.join(name), Entry { place, stamp })));
    }
    let zip = Zip { archive: archive.into(), unpacked: LruCache::unbounded().into() };
    Ok(Contents { entries, storage: Storage::Zip(zip), platform: None })
}

/// A zip does not say which time zone its times are in, so they are taken as UTC.
fn seconds(time: zip::DateTime) -> Option<i64> {
    let [month, day, hour, minute, second] =
        [time.month(), time.day(), time.hour(), time.minute(), time.second()].map(u8::cast_signed);
    let time = jiff::civil::DateTime::new(time.year().cast_signed(), month, day, hour, minute, second, 0).ok()?;
    Some(jiff::tz::Offset::UTC.to_timestamp(time).ok()?.as_second())
}

impl Zip {
    pub(super) fn head(&self, entry: &Entry, len: usize) -> Result<Vec<u8>, Fault> {
        let mut bytes = Vec::new();
        self.archive.lock().by_index(entry.place).map_err(io::Error::from)?.take(len as u64).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    pub(super) fn unpack(&self, entry: &Entry) -> Result<Arc<Vec<u8>>, Fault> {
        if entry.stamp.len > MAX_FILE_BYTES as u64 {
            return Err(Fault::TooLarge(MAX_FILE_BYTES));
        }
        let cached = || self.unpacked.lock().get(&entry.place).cloned();
        if let Some(bytes) = cached() {
            return Ok(bytes);
        }
        let mut archive = self.archive.lock();
        // Another thread may have unpacked it while this one waited.
        if let Some(bytes) = cached() {
            return Ok(bytes);
        }
        let mut bytes = Vec::with_capacity(entry.stamp.len as usize);
        archive.by_index(entry.place).map_err(io::Error::from)?.take(entry.stamp.len + 1).read_to_end(&mut bytes)?;
        let bytes = Arc::new(bytes);
        let mut unpacked = self.unpacked.lock();
        unpacked.put(entry.place, bytes.clone());
        // Four regions meet at a corner, and a viewer there needs them all.
        let mut total: usize = unpacked.iter().map(|(_, bytes)| bytes.len()).sum();
        while (total > CACHE_BYTES && unpacked.len() > 4) || unpacked.len() > 256 {
            total -= unpacked.pop_lru().map_or(0, |(_, bytes)| bytes.len());
        }
        Ok(bytes)
    }
}
