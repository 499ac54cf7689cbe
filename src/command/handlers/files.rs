//! The commands that use files on this machine: `save`, `log FILE` and `reload`.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use super::debugger;
use crate::command::Reply;
use crate::command::call::{Answer, Call};
use crate::command::reply::counted;
use crate::command::scene::{self, Reproduction};
use crate::command::values;
use crate::debug::{Link, vcd};
use crate::session::has_extension;
use crate::text::{Diagnostic, printable_json};
use crate::{export, output, store};

/// How each line of an event log begins.
const LOG_START: &str = "{\"tick\":";
/// A reproduction of more lines is hard to edit.
const LONG_SCENE: usize = 300;

pub fn save(call: &mut Call<'_>) -> Answer {
    let Some(word) = call.args.get("FILE") else {
        return Ok(Reply::done(format!("saved {}", call.session.save(None)?.display())));
    };
    let path = call.path();
    let at_file = |error: Diagnostic| error.at(word.line, word.span());
    if has_extension(&path, scene::EXTENSION) {
        let reproduction = Reproduction::of(call.session, call.caller.workspace.selection)?;
        write_own(&path, Reproduction::START, |file| file.write_all(reproduction.text.as_bytes())).map_err(at_file)?;
        call.session.notify(reproduction.difference);
        let lines = reproduction.text.lines().count();
        if lines > LONG_SCENE && call.caller.workspace.selection.is_none() {
            let advice = "`select` a box first for a shorter one";
            return Ok(Reply::done(format!("saved {}, of {lines} lines; {advice}", path.display())));
        }
    } else if has_extension(&path, store::EXTENSION) {
        call.session.save(Some(&path)).map_err(at_file)?;
    } else if let Some(format) = export::Format::of(&path) {
        return save_export(call, &path, format).map_err(at_file);
    } else {
        let help =
            "end it in .hbw for the world, .scene for a reproduction, or .schem, .litematic or .nbt for an export";
        return Err(word.mistake("the name does not say what to save").help(help));
    }
    Ok(Reply::done(format!("saved {}", path.display())))
}

/// Exports the selection, or all of a build.
fn save_export(call: &mut Call<'_>, path: &Path, format: export::Format) -> Answer {
    let may_replace = call.args.has("replace");
    if call.session.source_path().is_some_and(|source| path.canonicalize().is_ok_and(|path| path == source)) {
        return Err(Diagnostic::new("this is the file that is open, which is never written"));
    }
    if !may_replace && path.symlink_metadata().is_ok() {
        return Err(Diagnostic::new(format!("{} exists", path.display())).help("add `replace` to write over it"));
    }
    let area = call.caller.workspace.selection.or_else(|| export::whole_build(call.session));
    let area = area.ok_or_else(|| Diagnostic::new("nothing is selected").help("`select` the box to export first"))?;
    let exported = export::write(call.session, area, (path, format), may_replace)?;
    call.session.notify(exported.warnings.clone());
    Ok(Reply::done(format!("saved {}: {exported}", path.display())))
}

pub fn write_log(
    call: &mut Call<'_>,
    values::File(path): values::File,
    area: Option<values::Area>,
    rule: Option<crate::sim::Rule>,
) -> Answer {
    let (word, filter) = (call.args.word("FILE"), debugger::filter(call, area, rule));
    if path.extension().is_none() {
        let help = "usage: log [X1 Y1 Z1 X2 Y2 Z2] [rule RULE] [last N | FILE.jsonl]";
        return Err(word.mistake(format!("`{}` is not a file's name with its ending", word.text)).help(help));
    }
    if has_extension(&path, "vcd") {
        return write_waveforms(call, &path).map_err(|error| error.at(word.line, word.span()));
    }
    let (session, mut count) = (&*call.session, 0_usize);
    let write = |file: &mut dyn Write| {
        session.history().log().matching(&filter).try_for_each(|event| {
            count += 1;
            writeln!(file, "{}", printable_json(&serde_json::to_string(&Link::of(event, session.registry()))?))
        })
    };
    write_own(&path, LOG_START, write).map_err(|error| error.at(word.line, word.span()))?;
    Ok(Reply::done(format!("wrote {} to {}", counted(count, "event"), path.display())))
}

fn write_waveforms(call: &Call<'_>, path: &Path) -> Answer {
    let (watches, now) = (call.session.history().points().watches.all(), call.session.sim().tick());
    if watches.is_empty() {
        return Err(Diagnostic::new("nothing is watched").help("`watch X Y Z` and `bus add` choose the signals"));
    }
    write_own(path, vcd::START, |file| vcd::write(watches, now, file))?;
    Ok(Reply::done(format!("wrote {} up to tick {now} to {}", counted(watches.len(), "signal"), path.display())))
}

pub fn reload(call: &mut Call<'_>) -> Answer {
    call.session.reload_definitions().map_err(|error| Diagnostic::new(error.summary()))?;
    Ok(Reply::done("reloaded the definitions"))
}

/// A file that exists is replaced only if it is empty or begins with `start`, as ours do.
fn write_own(path: &Path, start: &str, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Diagnostic> {
    if path.exists() && !begins_like(path, start).unwrap_or(false) {
        let reason = "it exists, and halfblock never writes over a file that it did not make";
        return Err(Diagnostic::new(format!("cannot write {}: {reason}", path.display())));
    }
    output::write(path, write).map_err(Diagnostic::new)
}

fn begins_like(path: &Path, start: &str) -> io::Result<bool> {
    let mut found = Vec::new();
    Ok(path.is_file() && {
        File::open(path)?.take(start.len() as u64).read_to_end(&mut found)?;
        found.is_empty() || found == start.as_bytes()
    })
}
