//! `halfblock [WORLD]`: the explorer, in this terminal.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::{Path, PathBuf};

use super::Status;
use super::load::open_beside;
use super::options::{CameraArgs, Common, PaletteArg};
use crate::audit::diff::Worlds;
use crate::engine::{Engine, Identity};
use crate::session::{NewWorld, Opening, Session};
use crate::term::{self, ScreenOptions};
use crate::text::Diagnostic;
use crate::ui::{self, Leaving};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// A save, a server folder, a structure, a .scene, a .hbw file or demo:NAME; a generated world if left out
    world: Option<PathBuf>,
    /// Mark what differs from this older copy of the world, such as a backup. As time runs, that copy gets every
    /// edit too, and time stops in the first tick in which the two part
    #[arg(long, value_name = "OLD")]
    compare: Option<PathBuf>,
    /// Make WORLD, a .hbw file, as an empty world to build in
    #[arg(long, value_name = "KIND", requires = "world", ignore_case = true)]
    new: Option<NewWorld>,
    #[command(flatten)]
    camera: CameraArgs,
    #[command(flatten)]
    colors: PaletteArg,
    #[command(flatten)]
    screen: ScreenOptions,
}

pub fn run(args: &Args, common: &Common) -> anyhow::Result<Status> {
    if let Some((kind, path)) = args.new.zip(args.world.as_deref()) {
        Session::create(kind, path)?;
        if term::local::check().is_err() {
            super::note(format_args!(
                "made {}; there is no terminal to open it in",
                crate::text::printable(&path.to_string_lossy())
            ));
            return Ok(Status::Done);
        }
    }
    let opening = |live| Opening { live, ..common.opening(args.world.as_deref()) };
    if let Err(no_terminal) = term::local::check() {
        // A mistake in the world or a pack is the more useful thing to hear of.
        Session::open(&opening(false))?;
        return Err(no_terminal.into());
    }
    let mut session = Session::open(&opening(true))?;
    let past = args.compare.as_deref().map(|old| open_past(old, &mut session, common)).transpose()?;
    let options = ui::Options {
        start: args.camera.pose(session.start()),
        view_distance: args.camera.view_distance,
        palette: args.colors.palette,
    };
    let screen = term::local::open(args.screen)?;
    let engine = Engine::start(session, |_| {});
    let identity = Identity { permission: common.permission(), ..Identity::local() };
    let leaving =
        catch_unwind(AssertUnwindSafe(|| ui::run_comparing(screen, &engine.handle(), identity, options, past)));
    if let Some(recovery) = engine.stop(matches!(leaving, Ok(Leaving::Discarding)))? {
        super::output::note_recovery(&recovery);
    }
    leaving.unwrap_or_else(|panic| resume_unwind(panic));
    Ok(Status::Done)
}

/// The older world stands still, in an engine of its own, and is never written.
fn open_past(path: &Path, present: &mut Session, common: &Common) -> anyhow::Result<ui::Past> {
    let mut session = Session::open(&Opening { seed: None, ..common.opening(Some(path)) })?;
    session.clock_mut().stop();
    present.notify(session.take_notices());
    // Two worlds that cannot run side by side can still be compared as they stand.
    if let Err(error) = open_beside(path, present, common) {
        present.notify([Diagnostic::warning(format!("only the marks of --compare are shown: {error}"))]);
    }
    let worlds = Worlds::new(&session, present, false)?.into();
    Ok(ui::Past { worlds, engine: Engine::start(session, |_| {}).handle() })
}
