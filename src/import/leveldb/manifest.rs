//! The manifest: a log of edits to the list of live tables.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::{log, take_string, take_varint};

#[derive(Default)]
pub struct Manifest {
    /// Logs with lower numbers have been written into tables.
    pub oldest_log: u64,
    pub last_sequence: u64,
    /// The keys that each table spans, by its level and its number.
    pub tables: BTreeMap<(u64, u64), RangeInclusive<Vec<u8>>>,
}

impl Manifest {
    /// `None` if any edit is lost, since the list would then be wrong.
    pub fn parse(file: &[u8]) -> Option<Self> {
        let (mut manifest, mut is_empty) = (Self::default(), true);
        let is_sound = log::read_records(file, |edit| {
            is_empty = false;
            manifest.apply(edit)
        });
        (is_sound && !is_empty).then_some(manifest)
    }

    fn apply(&mut self, mut edit: &[u8]) -> Option<()> {
        let edit = &mut edit;
        while !edit.is_empty() {
            match take_varint(edit)? {
                // The comparator's name.
                1 => _ = take_string(edit)?,
                2 => self.oldest_log = take_varint(edit)?,
                // The next file's number, and a log's number that writers no longer use.
                3 | 9 => _ = take_varint(edit)?,
                4 => self.last_sequence = take_varint(edit)?,
                // Where a level's next compaction starts.
                5 => _ = (take_varint(edit)?, take_string(edit)?),
                6 => _ = self.tables.remove(&(take_varint(edit)?, take_varint(edit)?)),
                7 => {
                    let (level, number, _size) = (take_varint(edit)?, take_varint(edit)?, take_varint(edit)?);
                    let mut key = || Some(take_string(edit)?.split_last_chunk::<8>()?.0.to_vec());
                    self.tables.insert((level, number), key()?..=key()?);
                }
                _ => return None,
            }
        }
        Some(())
    }
}
