//! The folders of a resource pack that lie over its main files, as `pack.mcmeta` lists them.

use std::ops::RangeInclusive;

use indexmap::IndexSet;
use serde_json::Value;

pub const MAX_BYTES: u64 = 1 << 20;
/// Later formats belong to versions of the game whose blocks we do not know.
const NEWEST_FORMAT: u64 = 99;

/// The overlays for the newest game that the pack is made for, the lowest first.
pub fn folders(description: &[u8]) -> IndexSet<String> {
    let description: Value = serde_json::from_str(&encoding_rs::UTF_8.decode(description).0).unwrap_or_default();
    let (pack, entries) = (&description["pack"], description["overlays"]["entries"].as_array().into_iter().flatten());
    let stated = [formats(pack, "supported_formats"), range(&pack["pack_format"])].into_iter().flatten();
    let ranges = stated.chain(entries.clone().filter_map(|entry| formats(entry, "formats")));
    let known = ranges.filter(|range| *range.start() <= NEWEST_FORMAT);
    let newest = known.map(|range| NEWEST_FORMAT.min(*range.end())).max().unwrap_or(NEWEST_FORMAT);
    let applying = entries.filter(|entry| formats(entry, "formats").is_some_and(|range| range.contains(&newest)));
    applying.filter_map(|entry| Some(entry["directory"].as_str()?.to_lowercase())).collect()
}

/// From 1.21.9 the two ends have keys of their own, and each may have a minor number.
fn formats(object: &Value, old_key: &str) -> Option<RangeInclusive<u64>> {
    let major = |key: &str| object[key].get(0).unwrap_or(&object[key]).as_u64();
    major("min_format").zip(major("max_format")).map(|(min, max)| min..=max).or_else(|| range(&object[old_key]))
}

fn range(formats: &Value) -> Option<RangeInclusive<u64>> {
    let end = |index: usize, key: &str| formats.get(index).or(formats.get(key)).unwrap_or(formats).as_u64();
    Some(end(0, "min_inclusive")?..=end(1, "max_inclusive")?)
}
