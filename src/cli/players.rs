//! `halfblock players` and `halfblock places`.

use std::path::PathBuf;

use anyhow::Result;

use super::listing::{Listing, outcome};
use super::options::{Common, ground_area};
use super::output::{is_reader_gone, print_table};
use super::{Status, note};
use crate::audit::places::{self, Bookmarks, Place};
use crate::audit::{DimensionReader, Scope, players};
use crate::block::short;
use crate::engine::Identity;
use crate::geom::{BlockBox, cell_of, spaced};
use crate::text::printable;
use crate::world::records::PlayerRecord;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// A save, or a .hbw file over one
    world: PathBuf,
    /// Show all that the player with this name or UUID has
    name: Option<String>,
}

pub fn run(args: &Args, common: &Common) -> Result<Status> {
    let reader = DimensionReader::of(&super::load::open(Some(&args.world), common)?);
    let mut listing = Listing::new("reading players");
    let mut players = listing.players(&reader);
    players.retain(|player| common.dimension.is_none() || player.dimension == *reader.name);
    if let Some(name) = &args.name {
        players = players::named(players, name)?;
    }
    if common.json {
        players.iter().try_for_each(|player| listing.json(&players::json(player)))?;
    } else if args.name.is_some() {
        players.iter().flat_map(players::lines).try_for_each(|line| listing.line(line))?;
    }
    listing.finish()?;
    if players.is_empty() {
        note("found no players");
    } else if !common.json && args.name.is_none() {
        print_table(["NAME", "AT", "IN", "LAST SEEN (UTC)", "HAS"], players.iter().map(row))?;
    }
    Ok(Status::Done)
}

fn row(player: &PlayerRecord) -> [String; 5] {
    let (pos, dimension) = (spaced(cell_of(player.pose.feet())).to_string(), short(&player.dimension).to_owned());
    [player.name.clone(), pos, dimension, players::last_seen(player), players::belongings(player)]
}

#[derive(clap::Args)]
#[group(skip)]
pub struct PlacesArgs {
    /// A save, a structure, a scene or a .hbw file
    world: PathBuf,
    /// List only those between these corners, both included
    #[arg(long, value_name = "X1,Z1,X2,Z2", allow_hyphen_values = true, value_parser = ground_area)]
    area: Option<BlockBox>,
}

pub fn run_places(args: &PlacesArgs, common: &Common) -> Result<Status> {
    let mut session = super::load::open(Some(&args.world), common)?;
    let (reader, mut listing) = (DimensionReader::of(&session), Listing::new("reading chunks"));
    let scope = Scope { area: args.area, nearest_to: Some(super::find::spawn(&*reader.source)) };
    let print = |listing: &mut Listing, place: Place| {
        if common.json {
            listing.json(&place)
        } else {
            listing.line(format_args!("{}\t{}", spaced(place.pos), printable(&place.label())))
        }?;
        Ok(!is_reader_gone())
    };
    let bookmarks = Bookmarks::open(&*reader.source, session.title(), &Identity::local().name)?.places();
    bookmarks
        .into_iter()
        .filter(|place| scope.contains(place.pos))
        .try_for_each(|place| print(&mut listing, place).map(drop))?;
    outcome(places::list(&reader, scope, |report| listing.hear(report, print)))?;
    listing.finish()?;
    super::load::warn(&mut session);
    Ok(Status::Done)
}
