//! `halfblock inspect`.

use std::path::PathBuf;

use itertools::Itertools;
use serde_json::json;

use super::Status;
use super::load::{open, warn};
use super::options::Common;
use super::output::{is_reader_gone, print};
use super::script::Script;
use crate::audit::raw::RawData;
use crate::command::{Reply, describe, parse_cell};
use crate::geom::Pose;
use crate::snbt;
use crate::text::printable;

#[derive(clap::Args)]
#[group(skip)]
#[command(override_usage = "halfblock inspect [OPTIONS] <WORLD> [X Y Z]")]
#[command(after_help = "\
Examples:
  halfblock inspect /srv/minecraft 10 64 -3
  halfblock inspect /srv/minecraft --json < cells.txt")]
pub struct Args {
    /// A save, a structure, a scene or a .hbw file; --seed can take its place
    #[arg(allow_negative_numbers = true)]
    world: Option<PathBuf>,
    /// The cell; without it, each line of standard input names one
    #[arg(value_names = ["X", "Y", "Z"], num_args = 0..=3, allow_negative_numbers = true)]
    cell: Vec<String>,
    /// Also print the raw data of its block entity and of the entities in it, as SNBT
    #[arg(long)]
    nbt: bool,
}

pub fn run(args: &Args, common: &Common) -> anyhow::Result<Status> {
    let (world, first) = common.world_or_word(args.world.as_deref())?;
    let (mut session, mut viewer) = (open(world, common)?, None);
    let mut answer = |line: &str| -> anyhow::Result<()> {
        // Finding where a viewer would start can take a search, which only `~` and `^` need.
        let origin =
            if line.contains(['~', '^']) { *viewer.get_or_insert_with(|| session.start()) } else { Pose::default() };
        let Some(pos) = parse_cell(line, origin)? else { return Ok(()) };
        // The lines that remain are still checked, since a bad one decides the exit status.
        if is_reader_gone() {
            return Ok(());
        }
        session.look_at(pos);
        let mut reply = describe(&mut session, pos);
        if args.nbt {
            add_raw_data(&mut reply, &RawData::of(&session.cells(), session.registry(), pos));
        }
        warn(&mut session);
        Ok(print(&reply, common)?)
    };
    match first.iter().chain(&args.cell).join(" ") {
        cell if cell.is_empty() => Script::stdin().for_each_line(|line, _| answer(line).map(|()| true))?,
        cell => answer(&cell.replace(',', " "))?,
    }
    Ok(Status::Done)
}

fn add_raw_data(reply: &mut Reply, raw: &RawData) {
    if let Some(json) = &mut reply.json {
        json["nbt"] = json!(raw.block_entity.as_ref().map(snbt::write));
        json["entity_nbt"] = raw.entities.iter().map(|(_, data)| snbt::write(data)).collect();
    }
    let entities = raw.entities.iter().map(|(kind, data)| (&**kind, data));
    for (owner, data) in raw.block_entity.iter().map(|data| ("block entity", data)).chain(entities) {
        reply.text = [&reply.text, "\n", &printable(owner), " ", &snbt::pretty(data).join("\n")].concat();
    }
}
