//! `halfblock run`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::json;

use super::load::{open, open_beside, warn};
use super::options::Common;
use super::output::{print, stdout};
use super::script::Script;
use super::{Status, note};
use crate::command::{Caller, Effect, Outcome, Reply};
use crate::text::{Diagnostic, printable};

#[derive(clap::Args)]
#[group(skip)]
#[command(after_help = "\
Examples:
  echo 'help' | halfblock run
  halfblock run --script door.txt --json
  halfblock run broken.litematic --against working.litematic --script door.txt
  printf 'use 3 64 9\\ntick step 20\\nwhy 5 64 9\\n' | halfblock run /srv/minecraft")]
pub struct Args {
    /// The world to run them in [default: the void, or with --seed a generated world]
    world: Option<PathBuf>,
    /// Read the commands from this file, not from standard input
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    /// Run this copy of the world beside it, and stop at the first tick in which the two part
    #[arg(long, value_name = "OTHER", requires = "world")]
    against: Option<PathBuf>,
}

pub fn run(args: &Args, common: &Common) -> Result<Status> {
    let script = match args.script.as_deref().filter(|path| *path != Path::new("-")) {
        Some(path) => Script::file(path)?,
        None => Script::stdin(),
    };
    let (name, is_typed) = (script.name.clone(), script.is_typed);
    let mut session = open(args.world.as_deref(), common)?;
    if let Some(other) = &args.against {
        open_beside(other, &mut session, common)?;
    }
    let mut has_parted = false;
    let mut caller = Caller { permission: common.permission(), ..Caller::new("script", session.start()) };
    let mut failed = session.scene_failed();
    script.for_each_line(|line, number| {
        let reply = session.execute(&mut caller, line);
        if let Some(parting) = session.history().parting().cloned() {
            session.take_stop();
            warn(&mut session);
            print(&Reply::lines(parting.to_string().lines()).answering(json!(*parting)), common)?;
            has_parted = true;
            return Ok(false);
        }
        warn(&mut session);
        let mut reply = reply?;
        match std::mem::take(&mut reply.outcome) {
            Outcome::Failed(mut failure) => {
                failed = true;
                failure.place = failure.place.on_line(number).in_file(&name);
                note(failure);
            }
            Outcome::Refused => note(format_args!("{}:{number}: refused: {}", printable(&name), reply.text)),
            // What a command merely did is told only to someone who is typing.
            Outcome::Done | Outcome::Held if reply.json.is_none() && is_typed && !reply.text.is_empty() => {
                note(&reply.text);
            }
            Outcome::Done | Outcome::Held => print(&reply, common)?,
        }
        let said = session.take_effects().into_iter().filter(|effect| matches!(effect, Effect::Say(_)));
        for effect in said.chain(reply.effects) {
            match effect {
                Effect::Quit => return Ok(false),
                Effect::Say(text) if !common.json => writeln!(stdout(), "{text}")?,
                Effect::Find(query) => print(&session.find(&query, caller.pose)?, common)?,
                Effect::ListChanges | Effect::Bookmark(..) => {
                    return Err(Diagnostic::new("this needs the explorer").at(line, 0..line.len()).into());
                }
                effect => session.follow(&mut caller, &effect)?,
            }
            warn(&mut session);
        }
        Ok(true)
    })?;
    if args.against.is_some() && !has_parted {
        note(format_args!("the two had not parted by tick {}", session.sim().tick()));
    }
    Ok(if failed || has_parted { Status::ExpectationFailed } else { Status::Done })
}
