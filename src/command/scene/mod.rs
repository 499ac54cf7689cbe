//! Scenes: scripts in the console language that build something in the void, run it and check it.

mod flint;
mod junit;
mod playback;
mod reproduce;
mod test;

use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};
use itertools::Itertools;

pub use junit::write_junit;
pub(super) use reproduce::Reproduction;
pub use test::{Report, Verdict, find_tests, run_test};

use super::call::Setting;
use super::handlers::time::MAX_STEPS;
use super::{Caller, Effect, Failure, Outcome, syntax};
use crate::session::Session;
use crate::text::{self, Diagnostic};

pub const EXTENSION: &str = "scene";

static DEMOS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/data/demos");

pub struct Scene {
    /// Its path as it was typed, or `demo:NAME`.
    pub name: String,
    /// `None` for a demo.
    pub path: Option<PathBuf>,
    pub text: String,
}

/// Why a scene stopped before its end.
pub(super) enum Halt {
    Failed(Box<Failure>),
    Broken(Diagnostic),
}

/// The `NAME` of `demo:NAME`.
pub fn demo_name(world: &Path) -> Option<&str> {
    let (scheme, name) = world.to_str()?.split_once(':')?;
    scheme.eq_ignore_ascii_case("demo").then_some(name)
}

/// The built-in scenes, by name.
pub fn demos() -> Vec<Scene> {
    let demo = |file: &include_dir::File<'_>| {
        let name = file.path().to_str()?.strip_suffix(".scene")?;
        Some(Scene { name: format!("demo:{name}"), path: None, text: file.contents_utf8()?.to_owned() })
    };
    DEMOS.files().filter_map(demo).sorted_by(|a, b| a.name.cmp(&b.name)).collect()
}

impl Scene {
    pub(super) fn read(path: &Path) -> Result<Self, Diagnostic> {
        Ok(Self {
            name: path.display().to_string(),
            path: Some(path.to_owned()),
            text: text::with_plain_line_ends(&text::read(path)?),
        })
    }

    pub fn demo(name: &str) -> Result<Self, Diagnostic> {
        let (wanted, mut demos) = (format!("demo:{}", name.to_lowercase()), demos());
        match demos.iter().position(|demo| demo.name == wanted) {
            Some(index) => Ok(demos.swap_remove(index)),
            None => Err(Diagnostic::new(format!("there is no demo `{name}`"))
                .help(format!("choose from {}", demos.iter().map(|demo| &demo.name).join(", ")))),
        }
    }

    /// The comment on its first line.
    pub fn description(&self) -> &str {
        self.text.lines().next().and_then(|line| line.strip_prefix('#')).unwrap_or_default().trim()
    }

    fn lines(&self) -> impl Iterator<Item = (usize, &str)> {
        (1..).zip(self.text.lines())
    }

    /// A scene with nothing to run, such as a failed export leaves, must not pass as a test.
    fn with_commands(self) -> Result<Self, Diagnostic> {
        if self.lines().all(|(_, line)| matches!(syntax::parse(line), Ok(None))) {
            return Err(Diagnostic::new("it holds no commands").in_file(&self.name));
        }
        Ok(self)
    }

    /// Runs to the end or the first failed expectation, and counts the expectations that held.
    pub(super) fn run(&self, session: &mut Session, caller: &mut Caller) -> Result<usize, Halt> {
        let folder = self.path.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
        let mut checks = 0;
        for (number, line) in self.lines() {
            let placed = |error: Diagnostic| error.on_line(number).in_file(&self.name);
            let broken = |error| Halt::Broken(placed(error));
            let reply = session.execute_in(Setting::Scene(folder), caller, line).map_err(broken)?;
            match reply.outcome {
                Outcome::Failed(failure) => {
                    return Err(Halt::Failed(Box::new(Failure { place: placed(failure.place), ..*failure })));
                }
                Outcome::Held => checks += 1,
                Outcome::Done | Outcome::Refused => {}
            }
            for effect in reply.effects {
                if effect == Effect::Quit {
                    return Ok(checks);
                }
                session.follow(caller, &effect).map_err(broken)?;
            }
        }
        Ok(checks)
    }

    /// The commands that are not steps, each with the tick after which it runs.
    pub(super) fn timeline(&self) -> Result<Vec<(u64, String)>, Diagnostic> {
        let (mut tick, mut cues) = (0, Vec::new());
        for (number, line) in self.lines() {
            let placed = |error: Diagnostic| error.on_line(number).in_file(&self.name);
            match syntax::parse(line).map_err(placed)? {
                Some((_, args)) if args.has("step") || args.has("sprint") => {
                    tick += args.get("N").map_or(Ok(1), |word| word.ticks(0..=MAX_STEPS)).map_err(placed)?;
                }
                Some((_, args)) if !args.has("expect") => cues.push((tick, line.to_owned())),
                _ => {}
            }
        }
        Ok(cues)
    }
}
