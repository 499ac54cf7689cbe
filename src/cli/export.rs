//! `halfblock export`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::options::{Common, numbers};
use super::{Status, note, print_json};
use crate::export::{self, Format};
use crate::geom::{BlockBox, cell_of};
use crate::text::printable;

#[derive(clap::Args)]
#[group(skip)]
#[command(override_usage = "halfblock export [OPTIONS] <WORLD> -o <FILE>")]
#[command(after_help = "\
Examples:
  halfblock export backup.zip --box 100,60,-40,130,80,-10 -o house.schem
  halfblock export door.schem -o door.litematic")]
pub struct Args {
    /// A save, a structure, a scene or a .hbw file; --seed can take its place
    world: Option<PathBuf>,
    /// The file to write, ending in .schem, .litematic or .nbt
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Two opposite corners, both included; a structure or a scene needs none
    #[arg(long = "box", value_name = "X1,Y1,Z1,X2,Y2,Z2", allow_hyphen_values = true, value_parser = numbers::<6>)]
    corners: Option<[f64; 6]>,
    /// Replace the file if it exists
    #[arg(short, long, visible_alias = "replace", alias = "overwrite")]
    force: bool,
}

pub fn run(args: &Args, common: &Common) -> Result<Status> {
    let path = &args.output;
    let format = Format::of(path).context("the name should end in .schem, .litematic or .nbt")?;
    ensure!(args.force || path.symlink_metadata().is_err(), "{} exists; --force replaces it", path.display());
    common.world_or_word(args.world.as_deref())?;
    let mut session = super::load::open(args.world.as_deref(), common)?;
    let is_source = session.source_path().is_some_and(|source| path.canonicalize().is_ok_and(|path| path == source));
    ensure!(!is_source, "{} is the file being read, which is never written", path.display());
    let given = args
        .corners
        .map(|[x1, y1, z1, x2, y2, z2]| BlockBox::new(cell_of([x1, y1, z1].into()), cell_of([x2, y2, z2].into())));
    let area =
        given.or_else(|| export::whole_build(&session)).context("say what to export, with --box X1,Y1,Z1,X2,Y2,Z2")?;
    let exported = export::write(&session, area, (path, format), args.force)?;
    exported.warnings.iter().for_each(note);
    super::load::warn(&mut session);
    if common.json {
        print_json(json!({
            "file": path.to_string_lossy(), "size": area.size(), "origin": area.min, "data_version": exported.data_version,
            "blocks": exported.blocks, "block_entities": exported.block_entities, "entities": exported.entities,
        }))?;
    } else {
        note(format_args!("saved {}: {exported}", printable(&path.to_string_lossy())));
    }
    Ok(Status::Done)
}
