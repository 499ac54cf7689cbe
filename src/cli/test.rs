//! `halfblock test`.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail};
use clap::builder::{PathBufValueParser, TypedValueParser};
use itertools::Itertools;
use rayon::prelude::*;
use serde_json::json;

use super::options::{Common, is_vacant};
use super::output::stdout;
use super::{Status, note};
use crate::command::scene::{Report, Verdict, find_tests, run_test, write_junit};
use crate::text::printable;

/// Tests run on all cores, this many at a time, so that results still come in order and without a long silence.
const BATCH: usize = 32;

#[derive(clap::Args)]
#[group(skip)]
#[command(after_help = "\
Examples:
  halfblock test door.scene
  halfblock test tests/ --pack mypack --junit results.xml")]
pub struct Args {
    /// Test files, or folders that hold them
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Also write the results there, as JUnit XML
    #[arg(long, value_name = "FILE", value_parser = PathBufValueParser::new().try_map(report_name))]
    junit: Option<PathBuf>,
}

/// Any name will do, but a file that is there already must be a report or be named as one.
fn report_name(path: PathBuf) -> Result<PathBuf, &'static str> {
    let mut start = [0; 5];
    let is_fitting = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("xml"))
        || is_vacant(&path)
        || File::open(&path).and_then(|mut file| file.read_exact(&mut start)).is_ok_and(|()| &start == b"<?xml");
    if is_fitting { Ok(path) } else { Err("that file is no report, so the name should end in .xml") }
}

pub fn run(args: &Args, common: &Common) -> Result<Status> {
    let registry = Arc::new(super::load::definitions(common)?);
    let tests: Vec<_> = args.paths.iter().map(|path| find_tests(path)).flatten_ok().try_collect()?;

    let mut reports = Vec::new();
    for batch in tests.chunks(BATCH) {
        let done: Vec<_> =
            batch.par_iter().map(|path| run_test(path, &registry, common.dimension.as_deref())).collect();
        done.iter().try_for_each(|report| if common.json { print_json(report) } else { print(report) })?;
        reports.extend(done);
    }
    if let Some(path) = &args.junit {
        crate::output::write(path, |out| write_junit(out, &reports))?;
    }

    let count = |name| reports.iter().filter(|report| report.verdict.name() == name).count();
    let [passed, failed, unsupported, unusable] = ["passed", "failed", "unsupported", "error"].map(count);
    if !common.json {
        let errors = if unusable > 0 { format!(", {unusable} unusable") } else { String::new() };
        writeln!(stdout(), "\n{passed} passed, {failed} failed, {unsupported} unsupported{errors}")?;
    }
    if let Some(Verdict::Broken(first)) =
        reports.iter().map(|report| &report.verdict).find(|verdict| verdict.name() == "error")
    {
        bail!("{unusable} of {} test files could not be used; the first: {}", reports.len(), first.summary());
    }
    Ok(if failed > 0 { Status::ExpectationFailed } else { Status::Done })
}

fn print(report: &Report) -> io::Result<()> {
    let path = report.path.to_string_lossy();
    let (path, mut out) = (printable(&path), stdout());
    match &report.verdict {
        Verdict::Passed(0) => writeln!(out, "ok           {path}  (it expects nothing)"),
        Verdict::Passed(checks) => writeln!(out, "ok           {path}  (checks: {checks}, ticks: {})", report.ticks),
        Verdict::Unsupported(reason) => writeln!(out, "unsupported  {path}: {reason}"),
        Verdict::Failed(failure) => writeln!(out, "FAILED       {path}\n{failure}\n"),
        Verdict::Broken(error) => {
            let listed = writeln!(out, "ERROR        {path}");
            note(format_args!("{error}\n"));
            listed
        }
    }
}

fn print_json(report: &Report) -> io::Result<()> {
    let mut json =
        json!({ "path": report.path.to_string_lossy(), "status": report.verdict.name(), "ticks": report.ticks });
    match &report.verdict {
        Verdict::Passed(checks) => json["checks"] = json!(checks),
        Verdict::Unsupported(reason) => json["message"] = json!(reason),
        Verdict::Broken(error) => json["message"] = json!(error.summary()),
        Verdict::Failed(failure) => {
            json["message"] = json!(failure.place.summary());
            json["failure"] = json!(failure);
        }
    }
    super::print_json(json)
}
