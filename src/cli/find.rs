//! `halfblock find`.

use std::num::NonZeroU64;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use itertools::Itertools;

use super::find_holders::{self, Tally};
use super::listing::{Listing, outcome};
use super::options::{Common, ground_area, numbers};
use super::{Status, note};
use crate::audit::holders::{HolderSearch, Names};
use crate::audit::{DimensionReader, Scope};
use crate::block::StateId;
use crate::command::with_pack_hint;
use crate::geom::{BlockBox, BlockPos, WORLD_LIMIT, cell_of, spaced};
use crate::session::Session;
use crate::text::printable;
use crate::world::find::{ENDLESS_RADIUS, Match, Search, Wanted};
use crate::world::holdings::Words;
use crate::world::{ChunkSource, MarkerKind};

/// The widest area of an endless world that is searched: a million chunks to generate.
const MAX_ENDLESS_WIDTH: i32 = 16_385;

#[derive(clap::Args)]
#[group(skip)]
#[command(override_usage = "halfblock find [OPTIONS] <WORLD> <BLOCK>...
       halfblock find [OPTIONS] <WORLD> --entity <KIND>
       halfblock find [OPTIONS] <WORLD> --item <ITEM>")]
#[command(after_help = "\
Examples:
  halfblock find /srv/minecraft spawner --limit 5
  halfblock find /srv/minecraft --entity wolf --with Rex
  halfblock find /srv/minecraft --item elytra
  halfblock find /srv/minecraft --item '*' --with mending --count")]
pub struct Args {
    /// A save, a structure, a scene or a .hbw file; --seed can take its place
    world: PathBuf,
    /// A name, with any properties that must match; a `*` stands for anything, and `bed` for `*_bed`
    #[arg(value_name = "BLOCK")]
    blocks: Vec<String>,
    /// List entities of this kind, riders included; '*' is any (repeatable)
    #[arg(long, value_name = "KIND", conflicts_with_all = ["blocks", "item"])]
    entity: Vec<String>,
    /// List who and what holds this item at any depth, in every dimension unless --dimension names one (repeatable)
    #[arg(long, value_name = "ITEM", conflicts_with = "blocks")]
    item: Vec<String>,
    /// List the nearest to here first [default: the spawn, or 0,0,0]
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = numbers::<3>)]
    at: Option<[f64; 3]>,
    /// Search only this far east, west, north and south of --at [default: everywhere, or 256 in an endless world]
    #[arg(long, value_name = "BLOCKS", conflicts_with = "area", value_parser = clap::value_parser!(i32).range(0..=i64::from(WORLD_LIMIT)))]
    radius: Option<i32>,
    /// Search only between these corners, both included
    #[arg(long, value_name = "X1,Z1,X2,Z2", allow_hyphen_values = true, value_parser = ground_area)]
    area: Option<BlockBox>,
    /// Search only at this height and above
    #[arg(long, value_name = "Y", allow_negative_numbers = true)]
    above: Option<i32>,
    /// Search only at this height and below
    #[arg(long, value_name = "Y", allow_negative_numbers = true)]
    below: Option<i32>,
    /// List only those with this in a name, text, lore, book, enchantment, command or item, in any letter case
    #[arg(long, value_name = "TEXT")]
    with: Option<String>,
    /// Stop after this many
    #[arg(long, value_name = "N")]
    limit: Option<NonZeroU64>,
    /// Print how many there are of each kind, not where
    #[arg(long)]
    count: bool,
}

pub fn run(args: &Args, common: &Common) -> Result<Status> {
    let (world, first) = common.world_or_word(Some(&args.world))?;
    let blocks = first.into_iter().chain(args.blocks.iter().cloned()).collect_vec();
    ensure!(
        [&blocks, &args.entity, &args.item].iter().filter(|names| !names.is_empty()).count() == 1,
        "name a BLOCK, an --entity or an --item: `halfblock find WORLD BLOCK`"
    );
    let mut session = super::load::open(world, common)?;
    let (from, words) = (
        args.at.map_or_else(|| spawn(&**session.source()), |at| cell_of(at.into())),
        args.with.as_deref().map(Words::new),
    );
    let tally = Tally::new(common.json, args.count, args.limit.map(NonZeroU64::get));
    let scope = Scope {
        area: Some(args.area(from, || BlockBox::cell(BlockPos::ZERO).grown(WORLD_LIMIT))?),
        nearest_to: args.is_ordered().then_some(from),
    };
    let is_everywhere = !args.item.is_empty() && common.dimension.is_none();
    let is_fruitful = if !args.item.is_empty() {
        let search = HolderSearch { names: Names::of_items(&args.item, session.registry())?, words, scope };
        let readers = if is_everywhere { DimensionReader::all(&session)? } else { vec![DimensionReader::of(&session)] };
        find_holders::items(&search, &readers, is_everywhere, tally)?
    } else if !args.entity.is_empty() {
        let search = HolderSearch { names: Names::of_entities(&args.entity)?, words, scope };
        find_holders::entities(&search, &DimensionReader::of(&session), tally)?
    } else {
        find_blocks(args, &blocks, from, &mut session, common.json, tally)?
    };
    super::load::warn(&mut session);
    let open = &session.dimension().name;
    let others = session.dimensions().into_iter().filter(|name| name != open).join(", ");
    // Pets and carts go through portals, so even an answer that found some may have left others out.
    let may_lack = !is_fruitful || (!args.entity.is_empty() && session.is_imported());
    if may_lack && !is_everywhere && !others.is_empty() && common.dimension.is_none() {
        note(format_args!("that was {}; --dimension searches {}", printable(open), printable(&others)));
    }
    Ok(Status::Done)
}

/// What distances are measured from, unless the user says.
pub fn spawn(source: &dyn ChunkSource) -> BlockPos {
    source.markers().iter().find(|marker| marker.kind == MarkerKind::Spawn).map(|marker| marker.pos).unwrap_or_default()
}

fn find_blocks(
    args: &Args,
    blocks: &[String],
    from: BlockPos,
    session: &mut Session,
    is_json: bool,
    mut tally: Tally,
) -> Result<bool> {
    let edited = session.edited_chunks();
    session.load(edited);
    super::load::warn(session);
    let (edited, source, registry) = (&session.world(), &**session.source(), &**session.registry());
    let parse =
        |text: &String| Wanted::parse_in(source, text, registry).map_err(|error| with_pack_hint(error).at(text, 0));
    let wanted: Vec<Wanted> = blocks.iter().map(parse).try_collect()?;
    let search = Search { source, registry, wanted: &wanted, edited, from, area: None };
    let search = Search { area: Some(args.block_area(&search)?), ..search };

    let (mut listing, words) = (Listing::new("searching"), args.with.as_deref().map(Words::new));
    // By state, since a common block is found millions of times.
    let mut counts = vec![0; 1 << 16];
    let mut take = |listing: &mut Listing, found: Match| {
        if !found.is_with(words.as_ref()) {
            return Ok(true);
        }
        counts[found.state.index()] += 1;
        match (args.count, is_json) {
            (true, _) => {}
            (false, true) => listing.json(&found.line(words.as_ref(), registry))?,
            (false, false) => {
                let (block, summary) = (registry[found.state].to_string(), found.contents().summary(words.as_ref()));
                let tab = if summary.is_empty() { "" } else { "\t" };
                listing.line(format_args!("{}\t{}{tab}{summary}", spaced(found.pos), printable(&block)))?;
            }
        }
        Ok(tally.count_one())
    };
    let hear = |report| listing.hear(report, &mut take);
    outcome(if args.is_ordered() { search.run(hear) } else { search.run_unsorted(hear) })?;
    for (state, count) in (0..=u16::MAX).map(StateId).zip(counts).filter(|(_, count)| *count > 0) {
        tally.add(registry[state].name(), count);
    }
    Ok(tally.finish("blocks", listing)?)
}

impl Args {
    fn is_ordered(&self) -> bool {
        !self.count || self.limit.is_some()
    }

    /// The box that the flags give, or else `whole`, between the heights that they give.
    fn area(&self, from: BlockPos, whole: impl FnOnce() -> BlockBox) -> Result<BlockBox> {
        let BlockBox { min, max } =
            self.area.or(self.radius.map(|radius| BlockBox::cell(from).grown(radius))).unwrap_or_else(whole);
        let (lowest, highest) = (self.above.unwrap_or(i32::MIN), self.below.unwrap_or(i32::MAX));
        ensure!(lowest <= highest, "no height is both above {lowest} and below {highest}");
        Ok(BlockBox { min: min.with_y(lowest), max: max.with_y(highest) })
    }

    fn block_area(&self, search: &Search) -> Result<BlockBox> {
        let area @ BlockBox { min, max } = self.area(search.from, || search.area())?;
        if search.source.bounds().is_none() && !search.source.empty_world().is_void() {
            let is_narrow = (max.x - min.x).max(max.z - min.z) < MAX_ENDLESS_WIDTH;
            ensure!(is_narrow, "this world is endless, so the area may be at most {MAX_ENDLESS_WIDTH} blocks wide");
            if self.area.is_none() && self.radius.is_none() {
                let from = spaced(search.from);
                note(format_args!(
                    "this world is endless: searching {ENDLESS_RADIUS} blocks each way from {from}; --radius goes further"
                ));
            }
        }
        Ok(area)
    }
}
