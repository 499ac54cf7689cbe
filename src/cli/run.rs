//! `halfblock run`, and the reading of lines that `inspect` shares.

use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::Status;
use super::options::Common;
use crate::command::{Caller, Effect, Fallback, MAX_LINE, Opening, Outcome, Reply, Session};
use crate::text::{self, Diagnostic};

#[derive(clap::Args)]
#[group(skip)]
#[command(after_help = "\
Examples:
  echo 'help' | halfblock run
  halfblock run --script door.txt --json
  printf 'use 3 64 9\\ntick step 20\\nwhy 5 64 9\\n' | halfblock run /srv/minecraft")]
pub struct Args {
    /// The world to run them in [default: the void, or with --seed a generated world]
    world: Option<PathBuf>,
    /// Read the commands from this file, not from standard input
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
}

pub fn run(args: &Args, common: &Common) -> Result<Status> {
    let script = Script::open(args.script.as_deref().filter(|path| *path != Path::new("-")))?;
    let name = script.name.clone();
    let mut session = open(args.world.as_deref(), common)?;
    let mut caller = Caller::new("script", session.start());
    let (mut failed, mut number) = (session.scene_failed(), 0);
    let is_typed = script.is_typed;
    script.for_each_line(|line| {
        number += 1;
        let reply = session.execute(&mut caller, line);
        warn(&mut session);
        let mut reply = reply?;
        match std::mem::take(&mut reply.outcome) {
            Outcome::Failed(mut failure) => {
                failed = true;
                failure.place = failure.place.on_line(number).in_file(&name);
                let _ = writeln!(io::stderr(), "{failure}");
            }
            Outcome::Refused => {
                let _ = writeln!(io::stderr(), "{}:{number}: refused: {}", text::printable(&name), reply.text);
            }
            Outcome::Done | Outcome::Held => print(&reply, common.json, is_typed)?,
        }
        let mut effects = session.take_effects();
        effects.retain(|effect| matches!(effect, Effect::Say(_)));
        for effect in effects.into_iter().chain(reply.effects) {
            if effect == Effect::Quit {
                return Ok(false);
            }
            carry_out(effect, &mut session, &mut caller, common.json)?;
        }
        Ok(true)
    })?;
    Ok(if failed { Status::ExpectationFailed } else { Status::Done })
}

/// Prints an answer. What a command merely did is told only to someone who is typing.
fn print(reply: &Reply, as_json: bool, is_typed: bool) -> io::Result<()> {
    match &reply.json {
        Some(json) if as_json => writeln!(io::stdout(), "{json}"),
        Some(_) => writeln!(io::stdout(), "{}", reply.text),
        None if is_typed && !reply.text.is_empty() => writeln!(io::stderr(), "{}", reply.text),
        None => Ok(()),
    }
}

fn carry_out(effect: Effect, session: &mut Session, caller: &mut Caller, as_json: bool) -> Result<()> {
    match effect {
        Effect::Say(text) if !as_json => writeln!(io::stdout(), "{text}")?,
        Effect::Dimension(name) => {
            session.switch_dimension(&name)?;
            caller.pose = session.start();
        }
        Effect::Find(block) => print(&session.find(&block, caller.pose)?, as_json, false)?,
        Effect::GoTo(name) => Err(Diagnostic::new(format!("there is no viewer `{name}` in a script")))?,
        Effect::Say(_) | Effect::Teleport(_) | Effect::GameMode(_) | Effect::Only(_) | Effect::Quit => {}
    }
    Ok(())
}

/// Opens a world that nobody watches, and prints its warnings.
pub fn open(world: Option<&Path>, common: &Common) -> Result<Session> {
    let mut session = Session::open(&Opening { fallback: Fallback::Void, ..common.opening(world) })?;
    warn(&mut session);
    Ok(session)
}

pub fn warn(session: &mut Session) {
    for notice in session.take_notices() {
        let _ = writeln!(io::stderr(), "{notice}");
    }
}

/// Lines from a file, or from standard input as they come, so that another program can hold a conversation.
pub struct Script {
    name: String,
    lines: Box<dyn BufRead>,
    is_typed: bool,
}

impl Script {
    pub fn open(path: Option<&Path>) -> Result<Self> {
        Ok(match path {
            Some(path) => {
                let lines = Box::new(io::Cursor::new(text::read(path)?));
                Self { name: path.display().to_string(), lines, is_typed: false }
            }
            None => Self {
                name: "<stdin>".to_owned(),
                lines: Box::new(io::stdin().lock()),
                is_typed: io::stdin().is_terminal(),
            },
        })
    }

    /// Calls `act` with each line for as long as it returns true. A mistake ends it, unless someone is typing.
    pub fn for_each_line(mut self, mut act: impl FnMut(&str) -> Result<bool>) -> Result<()> {
        let mut bytes = Vec::new();
        for number in 1.. {
            bytes.clear();
            if (&mut self.lines).take(MAX_LINE as u64 + 3).read_until(b'\n', &mut bytes)? == 0 {
                break;
            }
            let line = text::read_from(&*bytes, &self.name).map_err(anyhow::Error::from);
            let placed = |error: anyhow::Error| {
                error.downcast::<Diagnostic>().map(|error| error.on_line(number).in_file(&self.name))
            };
            // A carriage return alone also ends a command. Left in, it would let a comment swallow those after it.
            let act_on = |line: String| {
                let commands = line.trim_end_matches(['\r', '\n']).split('\r');
                commands.map(&mut act).find(|result| !matches!(result, Ok(true))).unwrap_or(Ok(true))
            };
            match line.and_then(act_on).map_err(placed) {
                Ok(true) => {}
                Ok(false) => break,
                Err(Ok(mistake)) if self.is_typed => drop(writeln!(io::stderr(), "{mistake}")),
                Err(Ok(mistake)) => return Err(mistake.into()),
                Err(Err(other)) => return Err(other),
            }
        }
        Ok(())
    }
}
