//! `halfblock materials`: the materials in force, with their flags.

use itertools::Itertools;

use super::load::definitions;
use super::options::Common;
use super::output::print_table;
use super::{Status, print_json};
use crate::material::Material;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {}

pub fn run(_args: &Args, common: &Common) -> anyhow::Result<Status> {
    let registry = definitions(common)?;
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
