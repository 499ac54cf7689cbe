//! `halfblock find`.

use std::collections::BTreeMap;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::num::NonZeroU64;
use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use glam::DVec3;
use indicatif::{ProgressBar, ProgressDrawTarget};
use itertools::Itertools;
use serde::Serialize;

use super::options::{Common, numbers};
use super::output::{Stdout, is_reader_gone, stdout};
use super::{Status, note};
use crate::block::{Registry, StateId};
use crate::command::with_pack_hint;
use crate::geom::{BlockBox, BlockPos, WORLD_LIMIT, cell_of, spaced};
use crate::text::{printable, printable_json};
use crate::world::MarkerKind;
use crate::world::contents::Contents;
use crate::world::find::{ENDLESS_RADIUS, Match, Report, Search, Wanted};

/// The widest area of an endless world that is searched: a million chunks to generate.
const MAX_ENDLESS_WIDTH: i32 = 16_385;

#[derive(clap::Args)]
#[group(skip)]
#[command(override_usage = "halfblock find [OPTIONS] <WORLD> <BLOCK>...")]
pub struct Args {
    /// A save, a structure, a scene or a .hbw file; --seed can take its place
    world: PathBuf,
    /// A name, with any properties that must match; a `*` stands for anything, and `bed` for `*_bed`
    #[arg(value_name = "BLOCK")]
    blocks: Vec<String>,
    /// List the nearest to here first [default: the spawn, or 0,0,0]
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = numbers::<3>)]
    at: Option<[f64; 3]>,
    /// Search only this far east, west, north and south of --at [default: everywhere, or 256 in an endless world]
    #[arg(long, value_name = "BLOCKS", conflicts_with = "area", value_parser = clap::value_parser!(i32).range(0..=i64::from(WORLD_LIMIT)))]
    radius: Option<i32>,
    /// Search only between these corners, both included
    #[arg(long, value_name = "X1,Z1,X2,Z2", allow_hyphen_values = true, value_parser = numbers::<4>)]
    area: Option<[f64; 4]>,
    /// Search only at this height and above
    #[arg(long, value_name = "Y", allow_negative_numbers = true)]
    above: Option<i32>,
    /// Search only at this height and below
    #[arg(long, value_name = "Y", allow_negative_numbers = true)]
    below: Option<i32>,
    /// List only signs and containers whose text, name or items contain this, in any letter case
    #[arg(long, value_name = "TEXT")]
    with: Option<String>,
    /// Stop after this many
    #[arg(long, value_name = "N")]
    limit: Option<NonZeroU64>,
    /// Print how many there are of each block, not where
    #[arg(long)]
    count: bool,
}

pub fn run(args: &Args, common: &Common) -> Result<Status> {
    let (world, first) = common.world_or_word(Some(&args.world))?;
    ensure!(first.is_some() || !args.blocks.is_empty(), "no BLOCK is named: write `halfblock find WORLD BLOCK`");
    let mut session = super::load::open(world, common)?;
    let edited = session.edited_chunks();
    session.load(edited);
    super::load::warn(&mut session);
    let (edited, source, registry) = (&session.world(), &**session.source(), &**session.registry());
    let parse =
        |text: &String| Wanted::parse_in(source, text, registry).map_err(|error| with_pack_hint(error).at(text, 0));
    let wanted: Vec<Wanted> = first.iter().chain(&args.blocks).map(parse).try_collect()?;
    let spawn = || source.markers().iter().find(|marker| marker.kind == MarkerKind::Spawn).map(|marker| marker.pos);
    let from = args.at.map(|at| cell_of(at.into())).or_else(spawn).unwrap_or_default();
    let search = Search { source, registry, wanted: &wanted, edited, from, area: None };
    let search = Search { area: Some(args.area(&search)?), ..search };

    let mut list = List {
        args,
        registry,
        json: common.json,
        out: BufWriter::new(stdout()),
        counts: vec![0; 1 << 16],
        total: 0,
        bar: None,
    };
    let progress = super::output::progress_bar("searching", 0);
    // Matches that scroll past show progress enough, and would tear a bar.
    if io::stdout().is_terminal() && !args.count {
        list.bar = Some(progress.clone());
    }
    let take = |report| {
        let written = match report {
            Report::Found(found) => list.add(&found),
            Report::Damaged(damage) => {
                progress.suspend(|| note(format_args!("warning: {}", printable(&damage.to_string()))));
                Ok(())
            }
            Report::Progress { done, total } => {
                progress.set_length(total);
                progress.set_position(done);
                list.out.flush()
            }
        };
        let is_enough = is_reader_gone() || args.limit.is_some_and(|limit| list.total >= limit.get());
        if written.is_err() || is_enough { ControlFlow::Break(written) } else { ControlFlow::Continue(()) }
    };
    let outcome = if args.count && args.limit.is_none() { search.run_unsorted(take) } else { search.run(take) };
    progress.finish_and_clear();
    outcome.break_value().transpose()?;
    let is_fruitless = list.total == 0;
    list.finish()?;
    super::load::warn(&mut session);
    let open = &session.dimension().name;
    let others = session.dimensions().into_iter().filter(|name| name != open).join(", ");
    if is_fruitless && !others.is_empty() && common.dimension.is_none() {
        note(format_args!("that was {}; --dimension searches {}", printable(open), printable(&others)));
    }
    Ok(Status::Done)
}

impl Args {
    fn area(&self, search: &Search) -> Result<BlockBox> {
        let corner = |x, z| cell_of(DVec3::new(x, 0.0, z));
        let given = self.area.map(|[x1, z1, x2, z2]| BlockBox::new(corner(x1, z1), corner(x2, z2)));
        let area = given.or(self.radius.map(|radius| BlockBox::cell(search.from).grown(radius)));
        let BlockBox { min, max } = area.unwrap_or_else(|| search.area());
        if search.source.bounds().is_none() && !search.source.empty_world().is_void() {
            let is_narrow = (max.x - min.x).max(max.z - min.z) < MAX_ENDLESS_WIDTH;
            ensure!(is_narrow, "this world is endless, so the area may be at most {MAX_ENDLESS_WIDTH} blocks wide");
            if area.is_none() {
                let from = spaced(search.from);
                note(format_args!(
                    "this world is endless: searching {ENDLESS_RADIUS} blocks each way from {from}; --radius goes further"
                ));
            }
        }
        let (lowest, highest) = (self.above.unwrap_or(i32::MIN), self.below.unwrap_or(i32::MAX));
        ensure!(lowest <= highest, "no height is both above {lowest} and below {highest}");
        Ok(BlockBox { min: min.with_y(lowest), max: max.with_y(highest) })
    }
}

/// The matches so far.
struct List<'a> {
    args: &'a Args,
    registry: &'a Registry,
    json: bool,
    out: BufWriter<Stdout>,
    /// By state.
    counts: Vec<u64>,
    total: u64,
    /// The progress bar, while it shares a terminal with the list.
    bar: Option<ProgressBar>,
}

#[derive(Serialize)]
struct Line {
    pos: BlockPos,
    block: String,
    #[serde(flatten)]
    contents: Contents,
}

impl List<'_> {
    fn add(&mut self, found: &Match) -> io::Result<()> {
        if !found.is_with(self.args.with.as_deref()) {
            return Ok(());
        }
        self.total += 1;
        self.counts[found.state.index()] += 1;
        if self.args.count {
            return Ok(());
        }
        if let Some(bar) = self.bar.take() {
            bar.finish_and_clear();
            bar.set_draw_target(ProgressDrawTarget::hidden());
        }
        let (block, contents) = (self.registry[found.state].to_string(), found.contents());
        if self.json {
            let line = serde_json::to_string(&Line { pos: found.pos, block, contents })?;
            return writeln!(self.out, "{}", printable_json(&line));
        }
        write!(self.out, "{}\t{}", spaced(found.pos), printable(&block))?;
        match contents.summary() {
            summary if summary.is_empty() => writeln!(self.out),
            summary => writeln!(self.out, "\t{summary}"),
        }
    }

    fn finish(mut self) -> Result<()> {
        let mut counts = BTreeMap::<&str, u64>::new();
        for (id, count) in (0..=u16::MAX).map(StateId).zip(&self.counts).filter(|(_, count)| **count > 0) {
            *counts.entry(self.registry[id].name()).or_default() += count;
        }
        if self.args.count && self.json {
            super::print_json(serde_json::json!({ "total": self.total, "blocks": counts }))?;
        } else if self.args.count {
            for (name, count) in counts.iter().sorted_by_key(|(_, count)| std::cmp::Reverse(**count)) {
                writeln!(self.out, "{count}\t{}", printable(name))?;
            }
        }
        self.out.flush()?;
        if self.total == 0 || io::stdout().is_terminal() {
            let stopped =
                if self.args.limit.is_some_and(|limit| self.total == limit.get()) { ", the limit" } else { "" };
            note(format_args!("found {}{stopped}", self.total));
        }
        Ok(())
    }
}
