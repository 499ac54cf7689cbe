//! `halfblock demos`.

use std::io::Write;

use serde_json::{Value, json};

use super::Status;
use super::options::Common;
use super::output::stdout;
use crate::command::scene::demos;

#[derive(clap::Args)]
#[group(skip)]
#[command(after_help = "Examples:\n  halfblock demo:pistons\n  halfblock demos pistons > mine.scene")]
pub struct Args {
    /// Print this demo's commands, as a start for a scene of your own
    name: Option<String>,
}

pub fn run(args: &Args, common: &Common) -> anyhow::Result<Status> {
    let (demos, mut out) = (demos(), stdout());
    if let Some(name) = &args.name {
        write!(out, "{}", crate::command::scene::Scene::demo(name.trim_start_matches("demo:"))?.text)?;
    } else if common.json {
        let list: Value =
            demos.iter().map(|demo| json!({ "name": demo.name, "description": demo.description() })).collect();
        writeln!(out, "{list}")?;
    } else {
        let width = demos.iter().map(|demo| demo.name.len()).max().unwrap_or(0);
        demos.iter().try_for_each(|demo| writeln!(out, "{:<width$}  {}", demo.name, demo.description()))?;
    }
    Ok(Status::Done)
}
