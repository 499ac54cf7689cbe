//! A table of chunks: what lags, and what fills the disk.

use std::cmp::Ordering;
use std::ops::ControlFlow;

use itertools::Itertools;
use jiff::Timestamp;
use serde_json::{Value as Json, json};
use strum::VariantNames;

use super::reader::OpenRegion;
use super::{DimensionReader, Scope};
use crate::block::{StateCache, short};
use crate::geom::ChunkPos;
use crate::text::{Diagnostic, printable};
use crate::world::DamagedChunk;
use crate::world::find::{Report, Wanted};
use crate::world::records::{ChunkRecord, Tally};

const TICKS_A_SECOND: f64 = 20.0;
/// The units of time, in seconds.
const TIMES: [(&str, f64); 7] =
    [("t", 0.05), ("s", 1.0), ("m", 60.0), ("h", 3600.0), ("d", 86_400.0), ("w", 604_800.0), ("y", 31_536_000.0)];
const SIZES: [(&str, f64); 7] = [
    ("b", 1.0),
    ("k", 1024.0),
    ("kb", 1024.0),
    ("kib", 1024.0),
    ("m", 1048576.0),
    ("mb", 1048576.0),
    ("mib", 1048576.0),
];

/// What chunks can be sorted and filtered by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString, VariantNames)]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum Column {
    X,
    Z,
    Bytes,
    Inhabited,
    Saved,
    Entities,
    BlockEntities,
    /// How many cells hold the blocks that are counted.
    #[strum(to_string = "blocks", serialize = "count")]
    Blocks,
}

impl Column {
    pub fn parse(typed: &str) -> Result<Self, Diagnostic> {
        typed.trim().replace(['-', ' '], "_").parse().map_err(|_| {
            let error = Diagnostic::new(format!("`{}` is not a column", typed.trim()));
            error.help(format!("the columns are {}", Self::VARIANTS.join(", ")))
        })
    }
}

/// One line of the table.
#[derive(Clone, Debug)]
pub struct Row {
    pub pos: ChunkPos,
    pub record: ChunkRecord,
    /// Unless no blocks are counted.
    pub blocks: Option<u32>,
}

impl Row {
    /// `None` if the save does not say. No filter admits that, since people delete by filters.
    pub fn value(&self, column: Column) -> Option<i64> {
        let record = &self.record;
        Some(match column {
            Column::X => self.pos.x.into(),
            Column::Z => self.pos.z.into(),
            Column::Bytes => record.bytes.cast_signed(),
            Column::Inhabited => record.inhabited?.cast_signed(),
            Column::Saved => record.saved?.into(),
            Column::Entities => record.entities.total.into(),
            Column::BlockEntities => record.block_entities.total.into(),
            Column::Blocks => self.blocks?.into(),
        })
    }

    pub fn json(&self) -> Json {
        let record = &self.record;
        let mut json = json!({
            "chunk": [self.pos.x, self.pos.z],
            "bytes": record.bytes,
            "inhabited": record.inhabited,
            "saved": record.saved,
            "entities": record.entities.total,
            "block_entities": record.block_entities.total,
        });
        for (key, tally) in [("commonest_entity", &record.entities), ("commonest_block_entity", &record.block_entities)]
        {
            tally.commonest.iter().for_each(|(name, _)| json[key] = json!(name));
        }
        self.blocks.iter().for_each(|blocks| json["blocks"] = json!(blocks));
        json
    }

    /// `412 chicken, 64 hopper`: its commonest entity and block entity.
    pub fn commonest(&self) -> String {
        let show =
            |tally: &Tally| tally.commonest.as_ref().map(|(name, count)| format!("{count} {}", printable(short(name))));
        [&self.record.entities, &self.record.block_entities].into_iter().filter_map(show).join(", ")
    }

    /// `1:05:00`.
    pub fn time_inhabited(&self) -> String {
        let Some(ticks) = self.record.inhabited else { return "unknown".to_owned() };
        let seconds = ticks / TICKS_A_SECOND as u64;
        format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
    }
}

/// A condition such as `inhabited<5m`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Filter {
    pub column: Column,
    side: Ordering,
    or_equal: bool,
    value: f64,
}

impl Filter {
    /// A length of time for `saved` is counted back from `now`, so `saved>30d` is more than 30 days ago.
    pub fn parse(typed: &str, now: Timestamp) -> Result<Self, Diagnostic> {
        let usage =
            || Diagnostic::new(format!("`{typed}` is not a filter")).help("write one as 'inhabited<5m', in quotes");
        let (name, rest) = typed.split_at(typed.find(['<', '>', '=']).ok_or_else(usage)?);
        let (column, text) = (Column::parse(name)?, rest.trim_start_matches(['<', '>', '=']));
        let (side, or_equal) = match &rest[..rest.len() - text.len()] {
            "<" => (Ordering::Less, false),
            "<=" => (Ordering::Less, true),
            ">" => (Ordering::Greater, false),
            ">=" => (Ordering::Greater, true),
            "=" | "==" => (Ordering::Equal, true),
            _ => return Err(usage()),
        };
        let text = text.trim().to_lowercase();
        let number = |text: &str| text.trim().parse().ok().filter(|number: &f64| number.is_finite());
        let in_units = |units: &[(&str, f64)]| {
            units.iter().find_map(|(unit, size)| Some(number(text.strip_suffix(unit)?)? * size))
        };
        let midnight = || Some(format!("{text}T00:00:00Z").parse::<Timestamp>().ok()?.as_second() as f64);
        let filter = |value| Self { column, side, or_equal, value };
        let (filter, examples) = match column {
            Column::Inhabited => (
                number(&text).or_else(|| Some((in_units(&TIMES)? * TICKS_A_SECOND).round())).map(filter),
                "ticks, or a time such as 90s, 5m, 2h or 30d",
            ),
            Column::Saved => (
                in_units(&TIMES)
                    .map(|ago| Self { side: side.reverse(), ..filter(now.as_second() as f64 - ago) })
                    .or_else(|| number(&text).or_else(midnight).map(filter)),
                "an age such as 30d, a date such as 2026-01-31, or seconds since 1970",
            ),
            Column::Bytes => (number(&text).or_else(|| in_units(&SIZES)).map(filter), "a size such as 5000, 64k or 1m"),
            _ => (number(&text).map(filter), "a number"),
        };
        filter.ok_or_else(|| Diagnostic::new(format!("`{column}` takes {examples}, not `{text}`")))
    }

    pub fn admits(&self, row: &Row) -> bool {
        let order = row.value(self.column).and_then(|value| (value as f64).partial_cmp(&self.value));
        order.is_some_and(|order| order == self.side || (self.or_equal && order.is_eq()))
    }
}

/// Reports a row for each chunk that can be read whole, with a count of the `counted` blocks if there are any.
pub fn list<B>(
    reader: &DimensionReader,
    scope: Scope,
    counted: &[Wanted],
    report: impl FnMut(Report<Row>) -> ControlFlow<B>,
) -> ControlFlow<B> {
    let verdicts = StateCache::new();
    let is_counted = |id| *verdicts.get(id, || counted.iter().any(|wanted| wanted.matches(&reader.registry[id])));
    let count = |pos| -> Result<u32, DamagedChunk> {
        let chunk = reader.chunk_holding(pos, &is_counted)?;
        let runs = chunk.iter().flat_map(|chunk| chunk.sections()).flat_map(|(_, section)| section.blocks.runs());
        Ok(runs.filter(|(state, _)| is_counted(*state)).map(|(_, cells)| cells as u32).sum())
    };
    let row = |region: &OpenRegion, pos| -> Result<_, DamagedChunk> {
        let Some(record) = region.record(pos)? else { return Ok(None) };
        let blocks = (!counted.is_empty()).then(|| count(pos)).transpose()?;
        Ok(Some((pos.origin(), Row { pos, record: ChunkRecord { structures: Vec::new(), ..record }, blocks })))
    };
    let read = |region: &OpenRegion, pos| match row(region, pos) {
        Ok(row) => (Vec::from_iter(row), Vec::new()),
        Err(damage) => (Vec::new(), vec![damage.to_string()]),
    };
    reader.search(scope, Vec::new(), read, report)
}

/// Largest first, and then from west to east. Only the first `most` are kept.
pub fn sort(rows: &mut Vec<Row>, column: Option<Column>, most: usize) {
    rows.sort_unstable_by_key(|row| (std::cmp::Reverse(column.map(|column| row.value(column))), row.pos));
    rows.truncate(most);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_filter_takes_times_sizes_and_dates() {
        let now = Timestamp::from_second(100 * 86_400).unwrap();
        let record =
            ChunkRecord { bytes: 2048, inhabited: Some(6000), saved: Some(60 * 86_400), ..ChunkRecord::default() };
        let row = Row { pos: ChunkPos::new(-3, 4), record, blocks: None };
        let admits = |typed| Filter::parse(typed, now).unwrap().admits(&row);
        for typed in [
            "inhabited=5m",
            " Inhabited > 90s",
            "bytes>=2k",
            "saved>30d",
            "saved<1971-01-01",
            "x<-2",
            "block-entities=0",
        ] {
            assert!(admits(typed), "{typed}");
        }
        for typed in ["inhabited<5m", "inhabited<6000", "bytes>2KiB", "saved<30d", "saved>2m0", "blocks=0"] {
            assert!(!Filter::parse(typed, now).is_ok_and(|filter| filter.admits(&row)), "{typed}");
        }
        for typed in ["inhabited", "inhabitted<5", "entities<5m", "bytes<>1", "x<nan", "saved<"] {
            assert!(Filter::parse(typed, now).is_err(), "{typed}");
        }
    }
}
