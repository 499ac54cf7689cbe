//! Finds test files and runs each in a fresh void.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use itertools::Itertools;
use walkdir::WalkDir;

use super::{EXTENSION, Halt, Scene, demo_name, flint};
use crate::block::{Coverage, Registry};
use crate::command::{Caller, Failure};
use crate::session::has_extension;
use crate::session::{Session, cells};
use crate::text::{Diagnostic, printable};

pub struct Report {
    pub path: PathBuf,
    pub verdict: Verdict,
    /// How many ticks ran.
    pub ticks: u64,
    pub duration: Duration,
}

pub enum Verdict {
    /// With this many expectations.
    Passed(usize),
    Failed(Box<Failure>),
    /// It needs something that halfblock does not simulate, so it says nothing of the rest.
    Unsupported(String),
    /// The file is unusable.
    Broken(Diagnostic),
}

impl Verdict {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Passed(_) => "passed",
            Self::Failed(_) => "failed",
            Self::Unsupported(_) => "unsupported",
            Self::Broken(_) => "error",
        }
    }
}

impl From<Halt> for Verdict {
    fn from(halt: Halt) -> Self {
        match halt {
            Halt::Failed(failure) => Self::Failed(failure),
            Halt::Broken(error) => Self::Broken(error),
        }
    }
}

/// The tests that `path` names: itself, or those anywhere in it if it is a folder, in order.
pub fn find_tests(path: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
    let what = "a test is a .scene or a Flint .json file";
    let is_test = |path: &Path| has_extension(path, EXTENSION) || has_extension(path, "json");
    if demo_name(path).is_some() || (path.exists() && !path.is_dir() && is_test(path)) {
        return Ok(vec![path.to_owned()]);
    } else if !path.is_dir() {
        let fault = if path.exists() { "is not a test" } else { "does not exist" };
        return Err(Diagnostic::new(format!("{} {fault}", path.display())).help(what));
    }
    let is_hidden =
        |entry: &walkdir::DirEntry| entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".");
    let entries = WalkDir::new(path).into_iter().filter_entry(|entry| !is_hidden(entry));
    let mut tests: Vec<_> = entries.map_ok(walkdir::DirEntry::into_path).try_collect().map_err(Diagnostic::new)?;
    tests.retain(|path| {
        is_test(path) && path.is_file() && (has_extension(path, EXTENSION) || !flint::is_other_json(path))
    });
    if tests.is_empty() {
        return Err(Diagnostic::new(format!("{} holds no tests", path.display())).help(what));
    }
    tests.sort();
    Ok(tests)
}

pub fn run_test(path: &Path, registry: &Arc<Registry>, dimension: Option<&str>) -> Report {
    let started = Instant::now();
    let (verdict, ticks) = match Session::void(registry, dimension) {
        Ok(mut session) => (judge(path, &mut session), session.sim().tick()),
        Err(error) => (Verdict::Broken(Diagnostic::new(error)), 0),
    };
    Report { path: path.to_owned(), verdict, ticks, duration: started.elapsed() }
}

fn judge(path: &Path, session: &mut Session) -> Verdict {
    let mut caller = Caller::new("the test", session.start());
    let mut verdict = if has_extension(path, "json") {
        flint::run(path, session, &mut caller)
    } else {
        let scene = demo_name(path)
            .map_or_else(|| Scene::read(path), Scene::demo)
            .and_then(Scene::with_commands)
            .map_err(Halt::Broken);
        scene.and_then(|scene| scene.run(session, &mut caller)).map_or_else(Verdict::from, Verdict::Passed)
    };
    if let Verdict::Failed(failure) = &mut verdict {
        failure.surroundings.extend(inert_blocks(session));
    }
    verdict
}

/// Names the blocks in the world that do nothing here but something in the game, since one may be at fault.
fn inert_blocks(session: &Session) -> Option<String> {
    let states = cells::filled(session.sim().world(), None).map(|(_, state)| state).dedup().unique();
    let inert =
        states.map(|state| &session.registry()[state].block).filter(|block| block.coverage() == Coverage::Inert);
    let names = inert.map(|block| block.short_name()).sorted().dedup().join(", ");
    (!names.is_empty()).then(|| format!("not simulated: {}", printable(&names)))
}
