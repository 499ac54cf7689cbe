//! `halfblock serve`.

use super::Status;
use super::options::Common;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {}

pub fn run(_args: &Args, _common: &Common) -> anyhow::Result<Status> {
    anyhow::bail!("`serve` is not built yet")
}
