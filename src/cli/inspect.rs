//! `halfblock inspect`.

use std::io::{self, Write};
use std::path::PathBuf;

use super::Status;
use super::options::Common;
use super::run::{Script, open, warn};
use crate::command::{describe, parse_cell};
use crate::geom::BlockPos;

#[derive(clap::Args)]
#[group(skip)]
#[command(after_help = "\
Examples:
  halfblock inspect /srv/minecraft 10 64 -3
  halfblock inspect /srv/minecraft --json < cells.txt")]
pub struct Args {
    /// A save, a structure, a scene or a .hbw file
    world: PathBuf,
    /// The cell; without it, each line of standard input names one
    #[arg(value_names = ["X", "Y", "Z"], num_args = 0..=3, allow_negative_numbers = true)]
    cell: Vec<String>,
}

pub fn run(args: &Args, common: &Common) -> anyhow::Result<Status> {
    let mut session = open(Some(&args.world), common)?;
    let mut feet = None;
    let mut out = io::stdout().lock();
    let mut answer = |line: &str| -> anyhow::Result<()> {
        // Finding where a viewer would start can take a search, which only `~` needs.
        let origin =
            if line.contains('~') { *feet.get_or_insert_with(|| session.start().feet()) } else { glam::DVec3::ZERO };
        let Some(pos): Option<BlockPos> = parse_cell(line, origin)? else { return Ok(()) };
        session.look_at(pos);
        let reply = describe(&mut session, pos);
        warn(&mut session);
        match reply.json.filter(|_| common.json) {
            Some(json) => Ok(writeln!(out, "{json}")?),
            None => Ok(writeln!(out, "{}", reply.text)?),
        }
    };
    if args.cell.is_empty() {
        Script::open(None)?.for_each_line(|line| answer(line).map(|()| true))?;
    } else {
        answer(&args.cell.join(" ").replace(',', " "))?;
    }
    Ok(Status::Done)
}
