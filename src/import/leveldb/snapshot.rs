//! A database at one moment: its live tables, and the entries of its logs.

use std::collections::BTreeMap;
use std::ops::Bound;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::manifest::Manifest;
use super::table::{Gaps, Mark, Table};
use super::{ATTEMPTS, Entry, Folder, Outdated, Reader, log};
use crate::import::Fault;
use crate::import::files::Stamp;

/// For the manifest, and for the logs together. The game starts a new log at 4 MiB.
const MAX_LOG_BYTES: usize = 256 << 20;

/// The newest entry for each key: its sequence number, and its value unless it is a deletion.
type Newest = BTreeMap<Vec<u8>, (u64, Option<Vec<u8>>)>;

#[derive(Default)]
pub struct Snapshot {
    /// Within each run the tables are in order, and do not overlap.
    runs: Vec<Vec<Arc<Table>>>,
    logged: Newest,
    /// Entries with lower numbers have left the logs.
    first_logged: u64,
    last_sequence: u64,
    /// The manifests and logs, which every write changes.
    stamps: Vec<(String, Option<Stamp>)>,
}

/// The live entries of a range of keys, in order.
pub struct Found {
    pub entries: Vec<(Vec<u8>, Vec<u8>)>,
    /// Whether some of the range's own entries lay in a damaged block.
    pub is_partial: bool,
}

fn keep_newer(newest: &mut Newest, entry: Entry) {
    if newest.get(entry.key).is_none_or(|(known, _)| *known < entry.sequence) {
        newest.insert(entry.key.to_vec(), (entry.sequence, entry.value.map(<[u8]>::to_vec)));
    }
}

fn numbered(name: &str, extensions: &[&str]) -> Option<u64> {
    name.split_once('.').filter(|(_, extension)| extensions.contains(extension))?.0.parse().ok()
}

fn stamps(folder: &Folder) -> Vec<(String, Option<Stamp>)> {
    let is_written =
        |name: &String| name == "CURRENT" || name.starts_with("MANIFEST-") || numbered(name, &["log"]).is_some();
    let names = folder.files.scan(&folder.path).filter(is_written).sorted();
    names.map(|name| (name.clone(), folder.files.stamp(&folder.path.join(name)))).collect()
}

impl Snapshot {
    /// Tables that `previous` has too keep what is known of them.
    pub(super) fn read(folder: &Folder, previous: Option<&Self>) -> Self {
        let of_manifests = |stamps: &[(String, Option<Stamp>)]| {
            stamps.iter().filter(|(name, _)| numbered(name, &["log"]).is_none()).cloned().collect_vec()
        };
        let mut attempts = 1..ATTEMPTS;
        loop {
            let (mut snapshot, mut faults) = (Self { stamps: stamps(folder), ..Self::default() }, Vec::new());
            snapshot.fill(folder, previous, &mut faults);
            // If the manifest has changed meanwhile, a log may have become a table that the old one did not list.
            if of_manifests(&snapshot.stamps) == of_manifests(&stamps(folder)) || attempts.next().is_none() {
                for (name, fault) in faults {
                    folder.note_damage(&folder.path.join(name), &fault);
                }
                return snapshot;
            }
        }
    }

    fn fill(&mut self, folder: &Folder, previous: Option<&Self>, faults: &mut Vec<(String, Fault)>) {
        let current = folder.files.read_text(&folder.path.join("CURRENT")).unwrap_or_default();
        let name =
            self.stamps.iter().map(|(name, _)| name.as_str()).find(|name| *name == current.trim()).unwrap_or("CURRENT");
        let manifest =
            folder.files.read(&folder.path.join(name), MAX_LOG_BYTES).ok().and_then(|file| Manifest::parse(&file));
        if manifest.is_none() {
            let fault = "the list of the database's tables is lost, so all are read, and deleted things may show";
            faults.push((name.to_owned(), Fault::Malformed(fault)));
        }
        let names = folder.files.names(&folder.path);
        let on_disk: BTreeMap<u64, &String> =
            names.iter().filter_map(|name| Some((numbered(name, &["ldb", "sst"])?, name))).collect();
        let known: FxHashMap<_, _> =
            previous.iter().flat_map(|old| old.tables()).map(|table| (table.id, table)).collect();
        let table = |number: u64, keys| {
            let name = on_disk.get(&number).map_or_else(|| format!("{number:06}.ldb"), |name| (*name).clone());
            let table = Table::new(folder, &name, keys);
            known.get(&table.id).map_or_else(|| Arc::new(table), |old| Arc::clone(old))
        };
        let (oldest_log, last_sequence) =
            manifest.as_ref().map_or((0, 0), |found| (found.oldest_log, found.last_sequence));
        let tables = match manifest {
            Some(manifest) => manifest
                .tables
                .into_iter()
                .map(|((level, number), keys)| (level, table(number, Some(keys))))
                .collect_vec(),
            None => on_disk.keys().map(|number| (0, table(*number, None))).collect(),
        };
        let in_order = tables
            .into_iter()
            .sorted_by_cached_key(|(level, table)| (*level, table.keys.as_ref().map(|keys| keys.start().clone())));
        for (_, table) in in_order {
            let follows = |run: &&mut Vec<Arc<Table>>| {
                let last = run.last().and_then(|last| last.keys.as_ref());
                last.zip(table.keys.as_ref()).is_some_and(|(last, next)| last.end() <= next.start())
            };
            match self.runs.last_mut().filter(follows) {
                Some(run) => run.push(table),
                None => self.runs.push(vec![table]),
            }
        }

        (self.last_sequence, self.first_logged) = (last_sequence, last_sequence.saturating_add(1));
        let mut room = MAX_LOG_BYTES;
        for name in names.iter().filter(|name| numbered(name, &["log"]).is_some_and(|number| number >= oldest_log)) {
            let replayed = folder.files.read(&folder.path.join(name), room).and_then(|file| {
                room = room.saturating_sub(file.len());
                self.replay(&file).then_some(()).ok_or(Fault::Malformed("part of the log is corrupt, and is skipped"))
            });
            faults.extend(replayed.err().map(|fault| (name.clone(), fault)));
        }
    }

    fn replay(&mut self, file: &[u8]) -> bool {
        log::read_records(file, |record| {
            for entry in log::read_batch(record)? {
                self.first_logged = self.first_logged.min(entry.sequence);
                self.last_sequence = self.last_sequence.max(entry.sequence);
                keep_newer(&mut self.logged, entry);
            }
            Some(())
        })
    }

    pub(super) fn is_current(&self, folder: &Folder) -> bool {
        self.stamps == stamps(folder)
    }

    fn tables(&self) -> impl Iterator<Item = &Arc<Table>> {
        self.runs.iter().flatten()
    }

    fn tables_in<'a>(&'a self, from: &'a [u8], to: &'a [u8]) -> impl Iterator<Item = &'a Arc<Table>> {
        self.runs.iter().flat_map(move |run| {
            let first = run.partition_point(|table| table.keys.as_ref().is_some_and(|keys| &keys.end()[..] < from));
            run[first..].iter().take_while(move |table| table.keys.as_ref().is_none_or(|keys| &keys.start()[..] < to))
        })
    }

    fn logged_in(&self, from: &[u8], to: &[u8]) -> impl Iterator<Item = Entry<'_>> + use<'_> {
        self.logged.range::<[u8], _>((Bound::Included(from), Bound::Excluded(to))).map(as_entry)
    }

    pub(super) fn sample_keys(&self, folder: &Folder, visit: &mut dyn FnMut(&[u8])) {
        self.logged.iter().filter(|(_, (_, value))| value.is_some()).for_each(|(key, _)| visit(key));
        for table in self.tables() {
            table.keys.iter().flat_map(|keys| [keys.start(), keys.end()]).for_each(|key| visit(key));
            // A table in a zip would have to be unpacked to reach its index.
            if folder.is_on_disk() {
                table.visit_index(folder, visit);
            }
        }
    }

    /// The size of its files.
    pub fn bytes(&self) -> u64 {
        let logs = self.stamps.iter().filter_map(|(_, stamp)| Some(stamp.as_ref()?.len));
        self.tables().map(|table| table.bytes()).chain(logs).sum()
    }

    /// It grows with every write.
    pub fn last_sequence(&self) -> u64 {
        self.last_sequence
    }

    /// A number that changes whenever a key in the range does, and also when its tables are merged. No table is read.
    pub fn version(&self, from: &[u8], to: &[u8], seed: u64) -> u64 {
        let of_tables =
            self.tables_in(from, to).fold(seed, |hash, table| xxh3_64_with_seed(&table.id.to_le_bytes(), hash));
        self.logged_in(from, to)
            .fold(of_tables, |hash, entry| xxh3_64_with_seed(entry.value.unwrap_or(entry.key), hash ^ entry.sequence))
    }
}

fn as_entry<'a>((key, (sequence, value)): (&'a Vec<u8>, &'a (u64, Option<Vec<u8>>))) -> Entry<'a> {
    Entry { key, sequence: *sequence, value: value.as_deref() }
}

/// The least key that is greater than all that begin with `prefix`.
pub fn after_all(prefix: &[u8]) -> Vec<u8> {
    match prefix.iter().rposition(|byte| *byte < u8::MAX) {
        Some(last) => [&prefix[..last], &[prefix[last] + 1]].concat(),
        None => vec![u8::MAX; prefix.len() + 64],
    }
}

impl Reader<'_> {
    fn is_current(&self) -> bool {
        self.snapshot.is_current(self.folder)
    }

    pub fn get(&self, key: &[u8]) -> Result<Option<Vec<u8>>, Outdated> {
        Ok(self.range(key, &[key, &[0]].concat(), |_| true)?.entries.pop().map(|(_, value)| value))
    }

    /// The entries whose keys begin with `prefix` and are `wanted`.
    pub fn with_prefix(&self, prefix: &[u8], wanted: impl Fn(&[u8]) -> bool) -> Result<Found, Outdated> {
        self.range(prefix, &after_all(prefix), wanted)
    }

    /// The same for the keys from `from` up to, but without, `to`.
    pub fn range(&self, from: &[u8], to: &[u8], wanted: impl Fn(&[u8]) -> bool) -> Result<Found, Outdated> {
        let (mut newest, mut gaps) = (Newest::new(), Gaps::default());
        let mut keep = |entry: Entry| {
            if wanted(entry.key) {
                keep_newer(&mut newest, entry);
            }
        };
        self.snapshot.logged_in(from, to).for_each(&mut keep);
        for table in self.snapshot.tables_in(from, to) {
            table.scan(self.folder, (from, Some(to)), &|| self.is_current(), &mut gaps, &mut keep)?;
        }
        self.has_met_damage.fetch_or(gaps.is_any, Ordering::Relaxed);
        let entries = newest.into_iter().filter_map(|(key, (_, value))| Some((key, value?))).collect();
        Ok(Found { entries, is_partial: gaps.edges.iter().any(|edge| (from..to).contains(&&edge[..])) })
    }

    /// The names that `name_of` gives to live keys, in order. This unpacks every table, on all cores, but each only once:
    /// so `name_of` must be the same in every call.
    pub fn list(&self, name_of: fn(&[u8]) -> Option<[i32; 4]>) -> Result<Vec<[i32; 4]>, Outdated> {
        let mark = |entry: Entry| {
            Some(Mark { name: name_of(entry.key)?, sequence: entry.sequence, is_live: entry.value.is_some() })
        };
        self.snapshot.tables().collect_vec().into_par_iter().filter(|table| table.marks.get().is_none()).try_for_each(
            |table| {
                let mut marks = Vec::new();
                self.scan_whole(table, &mut |entry| marks.extend(mark(entry)))?;
                table.marks.get_or_init(|| marks);
                Ok(())
            },
        )?;
        let in_tables = self.snapshot.tables().filter_map(|table| table.marks.get()).flatten().copied();
        let marks = in_tables.chain(self.snapshot.logged.iter().map(as_entry).filter_map(mark));
        let newest = marks.sorted_unstable_by_key(|mark| (mark.name, !mark.sequence)).dedup_by(|a, b| a.name == b.name);
        Ok(newest.filter(|mark| mark.is_live).map(|mark| mark.name).collect())
    }

    /// Gives `visit` the keys that have been written or deleted since `earlier`, some of them more than once.
    pub(super) fn changes_since(&self, earlier: &Snapshot, mut visit: impl FnMut(&[u8])) -> Result<(), Outdated> {
        // A lower number means that the files were replaced by a backup's, and then any key may differ.
        let seen = if earlier.last_sequence <= self.snapshot.last_sequence { earlier.last_sequence } else { 0 };
        let mut visit = |entry: Entry| {
            if entry.sequence > seen {
                visit(entry.key);
            }
        };
        self.snapshot.logged.iter().map(as_entry).for_each(&mut visit);
        if self.snapshot.first_logged > seen.saturating_add(1) {
            let old: rustc_hash::FxHashSet<u64> = earlier.tables().map(|table| table.id).collect();
            for table in self.snapshot.tables().filter(|table| !old.contains(&table.id)) {
                self.scan_whole(table, &mut visit)?;
            }
        }
        Ok(())
    }

    fn scan_whole(&self, table: &Table, visit: &mut dyn FnMut(Entry)) -> Result<(), Outdated> {
        table.scan(self.folder, (&[], None), &|| self.is_current(), &mut Gaps::default(), visit)
    }
}
