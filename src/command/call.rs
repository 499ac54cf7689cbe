//! Runs one line: checks the caller's rights, and gives the command's handler its arguments as things in the world.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::DVec3;
use serde_json::json;

use super::argument::Value;
use super::syntax::{self, Args};
use super::table::Right;
use super::values::File;
use super::{Effect, Outcome, Permission, Reply};
use crate::debug::Label;
use crate::debug::Stop;
use crate::geom::{BlockBox, BlockPos, ChunkPos, Pose, cell_of, spaced};
use crate::session::{Clipboard, MAX_CHUNKS, Session, claim_time_for};
use crate::sim::hands::Mode;
use crate::sim::{Action, BULK_SIZE, FILL_LIMIT, Refusal};
use crate::text::Diagnostic;
use crate::{export, task};

/// The most chunks that a guest's command may bring into memory, which is about 25 MB.
const GUEST_CHUNKS: usize = 256;

pub type Answer = Result<Reply, Diagnostic>;

/// Whoever types the commands.
#[derive(Clone, Debug)]
pub struct Caller {
    pub name: Arc<str>,
    /// What `~` is relative to, and what a placed block faces by.
    pub pose: Pose,
    pub mode: Mode,
    pub permission: Permission,
    /// Whether commands may read and write files on this machine.
    pub may_use_files: bool,
    pub workspace: Workspace,
    /// The viewers, each with the dimension that they are in. A script has none.
    pub company: Vec<(Arc<str>, String)>,
}

/// What a caller's commands leave for their later ones.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Workspace {
    /// The box that commands act on when they name none.
    pub selection: Option<BlockBox>,
    /// The corner that was named first when it was made.
    pub anchor: Option<BlockPos>,
    pub clipboard: Option<Arc<Clipboard>>,
}

impl Workspace {
    /// The corner at which the selection starts.
    pub fn first_corner(&self) -> Option<BlockPos> {
        let area = self.selection?;
        let is_corner = |pos: &BlockPos| (pos.cmpeq(area.min) | pos.cmpeq(area.max)).all();
        Some(self.anchor.filter(is_corner).unwrap_or(area.min))
    }
}

/// How a line may be run while others share the session.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// It changes nothing that others see, so a fork will do.
    Reads,
    /// It is tried [briefly](Session::briefly), and if it needs more time it runs on a fork that is merged.
    Writes,
    /// It needs the session itself: its file, or its packs.
    Direct,
}

pub fn access(line: &str) -> Access {
    let Ok(Some((command, args))) = syntax::parse(line) else { return Access::Direct };
    let is_export = || args.get("FILE").is_some_and(|file| export::Format::of(Path::new(file.unquoted())).is_some());
    match command.right {
        Right::Anyone | Right::Look => Access::Reads,
        Right::Edit | Right::ReadFiles => Access::Writes,
        // Unlike a question, an export gets time to finish when its viewer leaves.
        Right::WriteFiles if is_export() => Access::Writes,
        Right::WriteFiles | Right::Reload => Access::Direct,
    }
}

impl Caller {
    /// With every right.
    pub fn new(name: &str, pose: Pose) -> Self {
        Self {
            name: name.into(),
            pose,
            mode: Mode::default(),
            permission: Permission::Edit,
            may_use_files: true,
            workspace: Workspace::default(),
            company: Vec::new(),
        }
    }

    pub fn may_edit(&self) -> bool {
        self.permission == Permission::Edit
    }
}

/// Where a line comes from.
#[derive(Clone, Copy)]
pub enum Setting<'a> {
    Console,
    /// A scene in this folder. Its paths start there, and it writes no files.
    Scene(&'a Path),
}

/// One command being carried out: the world, who asked, and the words of the line for a mistake to point at.
pub struct Call<'a> {
    pub session: &'a mut Session,
    pub caller: &'a mut Caller,
    pub args: Args<'a>,
    pub setting: Setting<'a>,
    uses_selection: std::cell::Cell<bool>,
}

impl Session {
    /// Runs one line of the console language, loading the chunks that it touches.
    pub fn execute(&mut self, caller: &mut Caller, line: &str) -> Answer {
        self.execute_in(Setting::Console, caller, line)
    }

    pub(super) fn execute_in(&mut self, setting: Setting<'_>, caller: &mut Caller, line: &str) -> Answer {
        let parsed = syntax::parse(line).map_err(|error| match self.registry().define(line.trim()) {
            Some(definition) => error.help(definition),
            None => error,
        });
        let Some((command, args)) = parsed? else { return Ok(Reply::default()) };
        match command.right {
            Right::ReadFiles | Right::WriteFiles | Right::Reload if !caller.may_use_files => {
                return Err(args.all().mistake("files on the server cannot be used from here"));
            }
            Right::WriteFiles if matches!(setting, Setting::Scene(_)) => return Ok(Reply::default()),
            _ => {}
        }
        let whole = args.all();
        caller.permission.check(command.right.needs()).map_err(|error| error.at(line, whole.span()))?;
        let mut reply = (command.run)(&mut Call { session: self, caller, args, setting, uses_selection: false.into() })
            .map_err(|error| if error.excerpt().is_some() { error } else { error.at(line, whole.span()) })?;
        reply.is_shared =
            matches!((command.right, &reply.outcome), (Right::Edit | Right::ReadFiles | Right::Reload, Outcome::Done));
        Ok(reply)
    }

    /// Does what an effect asks of a caller who is a script and has no screen. The others are left to them.
    pub fn follow(&mut self, caller: &mut Caller, effect: &Effect) -> Result<(), Diagnostic> {
        match effect {
            Effect::Dimension(name) if *name != self.dimension().name => {
                self.switch_dimension(name)?;
                caller.pose = self.start();
            }
            Effect::Teleport(pose) => {
                caller.pose = *pose;
                self.touch(BlockBox::cell(cell_of(pose.feet())));
                self.note_pose(*pose);
            }
            _ => {}
        }
        Ok(())
    }
}

impl Call<'_> {
    pub fn feet(&self) -> DVec3 {
        self.caller.pose.feet()
    }

    /// The cell `X Y Z`, loaded if it exists.
    pub fn cell(&mut self) -> Result<BlockPos, Diagnostic> {
        let pos = self.args.cell(self.caller.pose)?;
        self.session.touch(BlockBox::cell(pos));
        task::check()?;
        Ok(pos)
    }

    /// The cell `X Y Z`, which must exist.
    pub fn existing_cell(&mut self) -> Result<BlockPos, Diagnostic> {
        let pos = self.cell()?;
        if self.session.cells().block(pos).is_none() {
            return Err(self.args.stretch("X", "Z").mistake(format!("no chunk exists at {}", spaced(pos))));
        }
        self.check_height(pos, "Y").map(|()| pos)
    }

    /// Points at the word called `name` if `pos` is above or below its chunk.
    pub fn check_height(&self, pos: BlockPos, name: &str) -> Result<(), Diagnostic> {
        let heights = self.session.cells().chunk(ChunkPos::of(pos)).map(|chunk| chunk.height_range());
        heights.filter(|heights| !heights.contains(&pos.y)).map_or(Ok(()), |heights| {
            Err(self.args.get(name).unwrap_or(self.args.all()).mistake(format!(
                "the world runs from y {} to {} here",
                heights.start,
                heights.end - 1
            )))
        })
    }

    /// The caller's selection, which the command is about to act on.
    pub fn selection(&self) -> Result<BlockBox, Diagnostic> {
        self.uses_selection.set(true);
        self.caller.workspace.selection.ok_or_else(|| {
            Diagnostic::new("nothing is selected").help("give a box as X1 Y1 Z1 X2 Y2 Z2, or `select` one first")
        })
    }

    /// Loads a box that is about to be read or written cell by cell, unless it is past the limits.
    pub fn load(&mut self, area: BlockBox) -> Result<(), Diagnostic> {
        check_volume(area)?;
        if area.volume() > BULK_SIZE {
            task::claim_time()?;
        }
        self.load_chunks(area)
    }

    pub fn load_chunks(&mut self, area: BlockBox) -> Result<(), Diagnostic> {
        check_chunks(area)?;
        let world = self.session.sim().world();
        let mut missing = area.grown(16).chunks().filter(|pos| world.chunk(*pos).is_none());
        if self.caller.permission.is_guests() && missing.nth(GUEST_CHUNKS).is_some() {
            return Err(Diagnostic::new(format!(
                "this needs more than {GUEST_CHUNKS} chunks loaded, the limit for a guest"
            )));
        }
        self.session.touch(area);
        Ok(task::check()?)
    }

    /// The path `FILE`.
    pub fn path(&self) -> PathBuf {
        File::parse(self.args.word("FILE"), self).map(|File(path)| path).unwrap_or_default()
    }

    /// Makes an edit that only a mistake can keep from happening.
    pub fn edit(&mut self, action: Action, done: impl std::fmt::Display) -> Answer {
        claim_time_for(&action)?;
        self.apply(action).map_err(Diagnostic::new)?;
        Ok(self.stopped().unwrap_or_else(|| Reply::done(done)))
    }

    /// Does what a player might be unable to do.
    pub fn attempt(&mut self, action: Action, done: impl FnOnce(&Session) -> String) -> Answer {
        claim_time_for(&action)?;
        match self.apply(action) {
            Ok(()) => Ok(self.stopped().unwrap_or_else(|| Reply::done(done(self.session)))),
            Err(Refusal::Refused(reason)) => Ok(Reply::refused(reason)),
            Err(Refusal::Runaway(runaway)) => Err(Diagnostic::new(runaway)),
        }
    }

    fn apply(&mut self, action: Action) -> Result<(), Refusal> {
        let text =
            self.args.absolute(self.caller.pose, self.caller.workspace.selection.filter(|_| self.uses_selection.get()));
        let label = Label { author: Arc::clone(&self.caller.name), text: text.into() };
        self.session.apply(action, label)
    }

    /// The answer to give if a breakpoint was just hit.
    pub fn stopped(&mut self) -> Option<Reply> {
        let stop = self.session.take_stop()?;
        let json = match &stop {
            Stop::Breakpoint { number, link } => json!({ "breakpoint": number, "tick": link.tick, "event": link }),
            Stop::Parted(parting) => json!(**parting),
        };
        Some(Reply::done(&stop).answering(json))
    }
}

pub fn check_volume(area: BlockBox) -> Result<(), Diagnostic> {
    if area.volume() > FILL_LIMIT {
        let message = format!("this covers {} cells, and the limit for one command is {FILL_LIMIT}", area.volume());
        return Err(Diagnostic::new(message));
    }
    Ok(())
}

pub fn check_chunks(area: BlockBox) -> Result<(), Diagnostic> {
    if area.chunks().nth(MAX_CHUNKS).is_some() {
        return Err(Diagnostic::new(format!(
            "this reaches into more than {MAX_CHUNKS} chunks, the limit for one command"
        )));
    }
    Ok(())
}
