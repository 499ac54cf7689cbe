//! The form that logs and manifests share: records, cut into fragments to fit pages of 32 KiB.

use super::{Entry, checksum, take_string};

const PAGE_BYTES: usize = 32 << 10;

const WHOLE: u8 = 1;
const FIRST: u8 = 2;
const MIDDLE: u8 = 3;
const LAST: u8 = 4;

/// Gives `take` each record, and says whether all were sound and `take` understood them. One that is cut off by the end
/// of the file is no damage: the writer has not finished it.
pub fn read_records(file: &[u8], mut take: impl FnMut(&[u8]) -> Option<()>) -> bool {
    let (mut is_sound, mut begun) = (true, None::<Vec<u8>>);
    for mut page in file.chunks(PAGE_BYTES) {
        let is_last_page = page.len() < PAGE_BYTES;
        while let Some((&[a, b, c, d, low, high, kind], rest)) = page.split_first_chunk() {
            let len = usize::from(u16::from_le_bytes([low, high]));
            // Some writers fill a file with zeros in advance.
            if (kind, len) == (0, 0) {
                is_sound &= rest.iter().all(|byte| *byte == 0);
                begun = None;
                break;
            }
            let split = rest.split_at_checked(len);
            let Some((fragment, rest)) =
                split.filter(|(data, _)| checksum([&[kind], data]) == u32::from_le_bytes([a, b, c, d]))
            else {
                // The length cannot be trusted, so reading goes on at the next page.
                is_sound &= split.is_none() && is_last_page && len < PAGE_BYTES;
                begun = None;
                break;
            };
            page = rest;
            match (kind, &mut begun) {
                (WHOLE, _) => is_sound &= take(fragment).is_some(),
                (FIRST, _) => begun = Some(fragment.to_vec()),
                (MIDDLE, Some(record)) => record.extend(fragment),
                (LAST, Some(record)) => {
                    record.extend(fragment);
                    is_sound &= take(record).is_some();
                    begun = None;
                }
                _ => is_sound = false,
            }
        }
    }
    is_sound
}

/// The entries of one record of a log.
pub fn read_batch(record: &[u8]) -> Option<Vec<Entry<'_>>> {
    let (first, rest) = record.split_first_chunk()?;
    let (count, mut rest) = rest.split_first_chunk()?;
    let mut entries = Vec::new();
    for offset in 0..u32::from_le_bytes(*count) {
        let (kind, key) = (*rest.split_off_first()?, take_string(&mut rest)?);
        let value = match kind {
            0 => None,
            1 => Some(take_string(&mut rest)?),
            _ => return None,
        };
        entries.push(Entry { key, sequence: u64::from_le_bytes(*first).checked_add(offset.into())?, value });
    }
    Some(entries)
}
