//! `halfblock find --entity` and `halfblock find --item`.

use std::collections::BTreeMap;
use std::io::{self, IsTerminal};

use anyhow::Result;
use itertools::Itertools;
use serde_json::json;

use super::listing::{Listing, outcome};
use super::note;
use super::output::is_reader_gone;
use crate::audit::DimensionReader;
use crate::audit::holders::{Hoard, HolderSearch, Sighting};
use crate::block::short;
use crate::geom::spaced;
use crate::text::{counted, printable};

/// What `find` has found so far, and how it prints that.
pub struct Tally {
    is_json: bool,
    is_counting: bool,
    limit: u64,
    /// How many blocks, entities or holders.
    found: u64,
    /// Of blocks, entities or items.
    pub by_kind: BTreeMap<String, u64>,
}

impl Tally {
    pub fn new(is_json: bool, is_counting: bool, limit: Option<u64>) -> Self {
        Self { is_json, is_counting, limit: limit.unwrap_or(u64::MAX), found: 0, by_kind: BTreeMap::new() }
    }

    /// Counts one find, and says whether to look for more.
    pub fn count_one(&mut self) -> bool {
        self.found += 1;
        self.found < self.limit && !is_reader_gone()
    }

    pub fn add(&mut self, kind: &str, count: u64) {
        let total = self.by_kind.entry(kind.to_owned()).or_default();
        *total = total.saturating_add(count);
    }

    /// Prints the counts if they were asked for, under the key `kinds`. Returns whether anything was found.
    pub fn finish(self, kinds: &str, mut listing: Listing) -> io::Result<bool> {
        let total = self.by_kind.values().fold(0, |sum, count| count.saturating_add(sum));
        if self.is_counting && self.is_json {
            listing.json(&json!({ "total": total, kinds: self.by_kind }))?;
        } else if self.is_counting {
            let mut commonest = self.by_kind.iter().sorted_by_key(|(_, count)| std::cmp::Reverse(**count));
            commonest.try_for_each(|(name, count)| listing.line(format_args!("{count}\t{}", printable(name))))?;
        }
        listing.finish()?;
        if self.found == 0 || io::stdout().is_terminal() {
            let holders =
                if total == self.found { String::new() } else { format!(" in {}", counted(self.found, "place")) };
            note(format_args!("found {total}{holders}{}", if self.found == self.limit { ", the limit" } else { "" }));
        }
        Ok(self.found > 0)
    }
}

pub fn entities(search: &HolderSearch, reader: &DimensionReader, mut tally: Tally) -> Result<bool> {
    let mut listing = Listing::new("searching");
    let players = listing.players(reader);
    let mut take = |listing: &mut Listing, found: Sighting| {
        tally.add(found.kind.name(), 1);
        match (tally.is_counting, tally.is_json) {
            (true, _) => {}
            (false, true) => listing.json(&found.json())?,
            (false, false) => listing
                .line(format!("{}\t{}\t{}", spaced(found.holder.pos), found.holder, found.details()).trim_end())?,
        }
        Ok(tally.count_one())
    };
    outcome(search.entities(reader, &players, |report| listing.hear(report, &mut take)))?;
    Ok(tally.finish("entities", listing)?)
}

/// With `is_everywhere`, players are searched even if they stand in a dimension that has no chunks.
pub fn items(
    search: &HolderSearch,
    readers: &[DimensionReader],
    is_everywhere: bool,
    mut tally: Tally,
) -> Result<bool> {
    let mut listing = Listing::new("searching");
    let mut players = listing.players(&readers[0]);
    players.retain(|player| is_everywhere || player.dimension == *readers[0].name);
    let mut take = |listing: &mut Listing, found: Hoard| {
        found.stacks.iter().for_each(|stack| tally.add(stack.item.name(), stack.total));
        let Hoard { holder, .. } = &found;
        match (tally.is_counting, tally.is_json) {
            (true, _) => {}
            (false, true) => listing.json(&found.json())?,
            (false, false) => {
                let dimension = printable(short(&holder.dimension));
                listing.line(format_args!("{}\t{dimension}\t{holder}\t{}", spaced(holder.pos), found.items()))?;
            }
        }
        Ok(tally.count_one())
    };
    outcome(search.items(readers, players, |report| listing.hear(report, &mut take)))?;
    Ok(tally.finish("items", listing)?)
}
