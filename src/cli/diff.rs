//! `halfblock diff`.

use std::io;
use std::path::PathBuf;

use anyhow::Result;
use itertools::Itertools;

use super::listing::{Listing, outcome};
use super::load::open;
use super::options::{Common, ground_area};
use super::output::is_reader_gone;
use super::{Status, note};
use crate::audit::diff::{Change, Sites, Summary, Worlds};
use crate::block::{Registry, short};
use crate::geom::{BlockBox, spaced};
use crate::text::{counted, printable};

#[derive(clap::Args)]
#[group(skip)]
#[command(after_help = "\
The exit status is 1 if anything is listed, and 0 if nothing is.

Examples:
  halfblock diff backup.zip /srv/minecraft
  halfblock diff backup.zip /srv/minecraft --area 100,-40,130,-10 --json")]
pub struct Args {
    /// The world or build as it was, such as a zipped backup
    old: PathBuf,
    /// The same as it is now
    new: PathBuf,
    /// Compare only between these corners, both included
    #[arg(long, value_name = "X1,Z1,X2,Z2", allow_hyphen_values = true, value_parser = ground_area)]
    area: Option<BlockBox>,
    /// Also list growth, decay, flowing liquids, wandering mobs and newly generated chunks
    #[arg(long)]
    all: bool,
    /// How many sites the summary describes
    #[arg(long, value_name = "N", default_value_t = 20)]
    limit: usize,
}

pub fn run(args: &Args, common: &Common) -> Result<Status> {
    let (mut before, mut after) = (open(Some(&args.old), common)?, open(Some(&args.new), common)?);
    let worlds = Worlds::new(&before, &after, common.dimension.is_some())?;
    let (registry, mut listing, mut sites) = (worlds.registry(), Listing::new("comparing"), Sites::new(args.all));
    let mut take = |listing: &mut Listing, change: Change| {
        sites.add(&change, registry);
        if common.json && !is_reader_gone() {
            change.for_each_json(args.all, registry, |json| listing.json(&json))?;
        }
        Ok(true)
    };
    let mut warnings = Vec::new();
    outcome(worlds.compare(args.area, |report| listing.hear(report, &mut take)).map_continue(|said| warnings = said))?;

    let (summary, is_partial) = (sites.finish(), listing.unread() > 0);
    if !common.json {
        print_summary(&summary, args, is_partial, registry, &mut listing)?;
    }
    listing.finish()?;
    [&mut before, &mut after].into_iter().for_each(super::load::warn);
    for warning in &warnings {
        note(format_args!("warning: {}", printable(warning)));
    }
    if let Some(natural) = summary.natural_changes().filter(|_| common.json && !args.all) {
        note(format_args!("left out, and listed by --all: {natural}"));
    }
    Ok(if summary.is_empty() { Status::Done } else { Status::Different })
}

fn print_summary(
    summary: &Summary,
    args: &Args,
    is_partial: bool,
    registry: &Registry,
    out: &mut Listing,
) -> io::Result<()> {
    let mut paragraphs = Vec::new();
    for (site, number) in summary.sites.iter().take(args.limit).zip(1..) {
        let head = format!("Site {number}: {} in {}", site.headline(), printable(short(&site.dimension)));
        paragraphs.push((head, site.details(registry)));
    }
    let more = summary.sites.len().saturating_sub(args.limit) as u64 + summary.sites_left_out;
    if more > 0 {
        let more = counted(more, "smaller site");
        paragraphs.push((format!("And {more}: --limit shows more, and --json every change"), Vec::new()));
    }
    if !summary.players.is_empty() {
        let line = |(player, what): &(crate::audit::holders::Holder, String)| {
            format!("{} {what}", printable(player.name.as_deref().unwrap_or_default()))
        };
        paragraphs.push(("Players".to_owned(), summary.players.iter().map(line).collect()));
    }
    if !summary.animals.is_empty() {
        let lines = summary.animals.iter().map(|animal| {
            format!("{animal}, last at {} in {}", spaced(animal.pos), printable(short(&animal.dimension)))
        });
        paragraphs.push(("Named or tamed, and gone".to_owned(), lines.collect()));
    }
    if summary.is_empty() {
        paragraphs
            .push((if is_partial { "No changes in what could be read" } else { "No changes" }.to_owned(), Vec::new()));
    }
    let apart = if args.all { "By themselves" } else { "Counted apart, and listed by --all" };
    paragraphs.extend(summary.natural_changes().map(|natural| (format!("{apart}: {natural}"), Vec::new())));
    let paragraph = |(head, lines): &(String, Vec<String>)| std::iter::once(head).chain(lines).join("\n  ");
    out.line(paragraphs.iter().map(paragraph).join("\n\n"))
}
