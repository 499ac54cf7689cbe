//! `halfblock materials`: the materials in force, with their flags.

use std::io::{self, Write};

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use super::options::Common;
use super::{Status, note, print_json};
use crate::block::Registry;
use crate::material::Material;
use crate::text::printable;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {}

pub fn run(_args: &Args, common: &Common) -> anyhow::Result<Status> {
    let registry = load(common)?;
    let materials = registry.materials().iter().collect_vec();
    if common.json {
        print_json(serde_json::to_string_pretty(&materials)?)?;
    } else {
        print_table(
            ["MATERIAL", "KIND", "COLOUR", "PUSH", "FLAGS"],
            materials.into_iter().map(|material| row(material)),
        )?;
    }
    Ok(Status::Done)
}

fn row(material: &Material) -> [String; 5] {
    [
        material.name.to_string(),
        material.kind.to_string(),
        material.color.name.to_string(),
        material.push_reaction.to_string(),
        material.flags().iter().filter(|(_, is_set)| *is_set).map(|(name, _)| name).join(" "),
    ]
}

/// The definitions in force, with the packs' warnings told.
pub(super) fn load(common: &Common) -> anyhow::Result<Registry> {
    let registry = Registry::load(&common.packs)?;
    registry.warnings().iter().for_each(note);
    Ok(registry)
}

pub(super) fn print_table<const N: usize>(head: [&str; N], rows: impl Iterator<Item = [String; N]>) -> io::Result<()> {
    /// One very long cell runs on, rather than widening every row.
    const MAX_WIDTH: usize = 44;
    let rows = rows.map(|row| row.map(|cell| printable(&cell).into_owned()));
    let rows = [head.map(String::from)].into_iter().chain(rows).collect_vec();
    let width = |column: usize| rows.iter().map(|row| row[column].width()).max().unwrap_or(0).min(MAX_WIDTH);
    let widths: [usize; N] = std::array::from_fn(width);
    let mut out = io::BufWriter::new(io::stdout().lock());
    for row in &rows {
        let padded = |(cell, width): (&String, usize)| cell.clone() + &" ".repeat(width.saturating_sub(cell.width()));
        writeln!(out, "{}", row.iter().zip(widths).map(padded).join("  ").trim_end())?;
    }
    out.flush()
}
