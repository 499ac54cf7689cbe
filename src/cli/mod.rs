//! The command line: one file a command, each with its `Args` and its `run`.

mod blocks;
mod chunks;
mod config;
mod cut_out;
mod demos;
mod diff;
mod explore;
mod export;
mod find;
mod find_holders;
mod info;
mod inspect;
mod listing;
mod load;
mod manual;
mod map;
mod materials;
mod options;
mod output;
mod parts;
mod players;
mod run;
mod script;
mod serve;
mod shot;
mod test;

use std::ffi::OsString;
use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::text::{Diagnostic, nearest, printable, printable_json};
use crate::{import, term};

const EXAMPLES: &str = "\
Examples:
  halfblock                                  walk an endless generated world
  halfblock /srv/minecraft                   walk a server's world; nothing in it is written
  halfblock demo:pistons                     watch a built-in scene
  halfblock map /srv/minecraft -o map.png    export its map
  halfblock inspect /srv/minecraft 10 64 -3  describe one block
  halfblock diff backup.zip /srv/minecraft   say what has changed since a backup";

/// Walk, map and debug voxel worlds in the terminal.
#[derive(Parser)]
#[command(version, override_usage = "halfblock [OPTIONS] [WORLD]\n       halfblock COMMAND ...")]
#[command(after_help = EXAMPLES, subcommand_precedence_over_arg = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    explore: explore::Args,
    #[command(flatten)]
    common: options::Common,
}

#[derive(Subcommand)]
enum Command {
    /// Serve the explorer over SSH
    Serve(serve::Args),
    /// Draw a world from above, in the terminal or as a PNG
    Map(map::Args),
    /// Draw one 3D frame as a PNG
    Shot(shot::Args),
    /// Describe a world: format, dimensions, extent, players, damage
    Info(info::Args),
    /// Describe one cell, or one for each line of standard input
    Inspect(inspect::Args),
    /// List where a block, an entity or an item is
    Find(find::Args),
    /// List a save's players, or show what one has
    Players(players::Args),
    /// List structures, portals, beds and bookmarks
    Places(players::PlacesArgs),
    /// List chunks with their size, age and load, or select them for MCA Selector
    Chunks(chunks::Args),
    /// Say what changed between two worlds or builds
    Diff(diff::Args),
    /// Write a box of a world as a .schem, .litematic or .nbt
    Export(export::Args),
    /// List the items needed to build a structure, or a box of a world
    Parts(parts::Args),
    /// List the materials in force
    Materials(materials::Args),
    /// List the blocks in force
    Blocks(blocks::Args),
    /// Run console commands with no screen
    Run(run::Args),
    /// Run .scene and Flint .json tests
    Test(test::Args),
    /// List the built-in scenes
    Demos(demos::Args),
    /// Print the completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the man page, in roff
    Manpage,
}

/// How a command that could do its work ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Status {
    Done,
    ExpectationFailed,
    Different,
}

/// The exit status when the call or its input is unusable. clap uses the same.
const UNUSABLE: u8 = 2;

pub fn main() -> ExitCode {
    match dispatch() {
        Ok(status) => ExitCode::from(u8::from(status != Status::Done)),
        Err(error) => {
            report(&error);
            ExitCode::from(UNUSABLE)
        }
    }
}

fn dispatch() -> anyhow::Result<Status> {
    let words: Vec<_> = std::env::args_os().map(options::shield_list).collect();
    words.get(1).map_or(Ok(()), refuse_misspelled)?;
    let mut cli = config::apply(Cli::command())?;
    let matches = match cli.try_get_matches_from_mut(&words) {
        Ok(matches) => matches,
        Err(mistake) if mistake.use_stderr() => {
            // clap would repeat an argument's control codes, so it is asked again about their stand-ins.
            let shown = words.iter().map(|word| printable(&word.to_string_lossy()).into_owned());
            match cli.try_get_matches_from(shown) {
                Err(same) if same.kind() == mistake.kind() => note_printable(&same.to_string()),
                _ => note(printable(mistake.to_string().split("\n\n").next().unwrap_or_default())),
            }
            std::process::exit(UNUSABLE.into());
        }
        Err(help) => help.exit(),
    };
    refuse_misplaced(&matches)?;
    let Cli { command, explore, common } = Cli::from_arg_matches(&matches)?;
    match command {
        None => explore::run(&explore, &common),
        Some(Command::Serve(args)) => serve::run(&args, &common),
        Some(Command::Map(args)) => map::run(&args, &common),
        Some(Command::Shot(args)) => shot::run(&args, &common),
        Some(Command::Info(args)) => info::run(&args, &common),
        Some(Command::Inspect(args)) => inspect::run(&args, &common),
        Some(Command::Find(args)) => find::run(&args, &common),
        Some(Command::Players(args)) => players::run(&args, &common),
        Some(Command::Places(args)) => players::run_places(&args, &common),
        Some(Command::Chunks(args)) => chunks::run(&args, &common),
        Some(Command::Diff(args)) => diff::run(&args, &common),
        Some(Command::Export(args)) => export::run(&args, &common),
        Some(Command::Parts(args)) => parts::run(&args, &common),
        Some(Command::Materials(args)) => materials::run(&args, &common),
        Some(Command::Blocks(args)) => blocks::run(&args, &common),
        Some(Command::Run(args)) => run::run(&args, &common),
        Some(Command::Test(args)) => test::run(&args, &common),
        Some(Command::Demos(args)) => demos::run(&args, &common),
        Some(Command::Completions { shell }) => manual::completions(shell, Cli::command()),
        Some(Command::Manpage) => manual::man_page(&Cli::command()),
    }
}

/// A slip in a command's name would be taken for a world's.
fn refuse_misspelled(first: &OsString) -> Result<(), Diagnostic> {
    let (cli, word) = (Cli::command(), first.to_string_lossy());
    let is_slip = |name: &&str| *name != word && 2 * strsim::osa_distance(name, &word.to_lowercase()) < word.len();
    let meant = nearest(&word, cli.get_subcommands().map(clap::Command::get_name)).filter(is_slip);
    let demo = format!("demo:{}", word.to_lowercase());
    let meant = crate::command::scene::demos().iter().any(|scene| scene.name == demo).then_some(&*demo).or(meant);
    match meant.filter(|_| word.chars().all(char::is_alphabetic) && !Path::new(first).exists()) {
        Some(name) => Err(Diagnostic::new(format!("`{word}` is neither a command nor a file"))
            .help(format!("did you mean `halfblock {name}`?"))),
        None => Ok(()),
    }
}

/// The explorer's own arguments parse before a command's name too, where they would be dropped.
fn refuse_misplaced(matches: &ArgMatches) -> Result<(), Diagnostic> {
    let Some(name) = matches.subcommand_name() else { return Ok(()) };
    let is_given = |arg: &Arg| matches.value_source(arg.get_id().as_str()) == Some(ValueSource::CommandLine);
    if Cli::command().get_arguments().any(|arg| !arg.is_global_set() && is_given(arg)) {
        return Err(Diagnostic::new(format!("`{name}` must come before its world and flags"))
            .help(format!("write `halfblock {name} WORLD ...`")));
    }
    Ok(())
}

/// A line break in a message may be part of a file's name, so only the errors that are laid out in lines keep theirs.
fn report(error: &anyhow::Error) {
    if let Some(diagnostic) = error.downcast_ref::<Diagnostic>() {
        return note(diagnostic);
    }
    let message = format!("error: {error:#}");
    if error.is::<term::local::OpenError>() {
        return note_printable(&message);
    }
    let details = error.downcast_ref().map(import::OpenError::details).unwrap_or_default();
    std::iter::once(&message).chain(&details).for_each(|line| note(printable(line)));
}

fn note_printable(lines: &str) {
    lines.lines().map(printable).for_each(note);
}

fn print_json(json: impl Display) -> io::Result<()> {
    writeln!(output::stdout(), "{}", printable_json(&json.to_string()))
}

/// Writes a line to standard error, which may be a terminal that has hung up.
fn note(line: impl Display) {
    let _ = writeln!(io::stderr(), "{line}");
}
