//! `halfblock parts`.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::options::{Common, numbers};
use super::output::{print, stdout};
use super::{Status, note};
use crate::audit::DimensionReader;
use crate::audit::parts::Parts;
use crate::command::Reply;
use crate::geom::{BlockBox, cell_of};
use crate::text::csv_text;

#[derive(clap::Args)]
#[group(skip)]
#[command(override_usage = "halfblock parts [OPTIONS] <WORLD>")]
#[command(after_help = "\
Examples:
  halfblock parts door.litematic
  halfblock parts /srv/minecraft --box 100,60,-40,130,80,-10 --csv")]
pub struct Args {
    /// A save, a structure, a scene or a .hbw file; --seed can take its place
    world: Option<PathBuf>,
    /// Two opposite corners, both included; a structure or a scene needs none
    #[arg(long = "box", value_name = "X1,Y1,Z1,X2,Y2,Z2", allow_hyphen_values = true, value_parser = numbers::<6>)]
    corners: Option<[f64; 6]>,
    /// Also count what the containers, carts and item frames hold
    #[arg(long)]
    contents: bool,
    /// Print CSV, for a spreadsheet
    #[arg(long)]
    csv: bool,
}

pub fn run(args: &Args, common: &Common) -> Result<Status> {
    ensure!(!(args.csv && common.json), "choose one of `--csv` and `--json`");
    common.world_or_word(args.world.as_deref())?;
    let mut session = super::load::open(args.world.as_deref(), common)?;
    let area = args
        .corners
        .map(|[x1, y1, z1, x2, y2, z2]| BlockBox::new(cell_of([x1, y1, z1].into()), cell_of([x2, y2, z2].into())));
    let parts = Parts::of(&DimensionReader::of(&session), area, args.contents)?;
    if args.csv {
        print_csv(&parts)?;
    } else {
        print(&Reply::lines(parts.lines()).answering(parts.json()), common)?;
    }
    parts.warnings.iter().for_each(note);
    super::load::warn(&mut session);
    Ok(Status::Done)
}

fn print_csv(parts: &Parts) -> Result<()> {
    let mut out = csv::Writer::from_writer(stdout());
    out.write_record(["item", "count", "stacks", "rest"])?;
    for part in &parts.rows {
        let (stacks, rest) = part.stacks_and_rest();
        out.write_record([csv_text(part.item.name()), part.count.to_string(), stacks.to_string(), rest.to_string()])?;
    }
    Ok(out.flush()?)
}
