//! What several commands print.

use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use super::options::Common;
use super::{note, print_json};
use crate::command::Reply;
use crate::text::printable;

static IS_READER_GONE: AtomicBool = AtomicBool::new(false);

/// Standard output. Once a reader such as `head` has gone, what is written is dropped without an error, so that the
/// command still does all its work and ends with its true status.
pub struct Stdout(io::Stdout);

pub fn stdout() -> Stdout {
    Stdout(io::stdout())
}

/// A command that does nothing but list may stop when this is true.
pub fn is_reader_gone() -> bool {
    IS_READER_GONE.load(Ordering::Relaxed)
}

impl Stdout {
    fn unless_gone<T>(&mut self, dropped: T, act: impl FnOnce(&mut io::Stdout) -> io::Result<T>) -> io::Result<T> {
        if is_reader_gone() {
            return Ok(dropped);
        }
        act(&mut self.0).or_else(|error| {
            let is_gone = error.kind() == io::ErrorKind::BrokenPipe;
            IS_READER_GONE.fetch_or(is_gone, Ordering::Relaxed);
            if is_gone { Ok(dropped) } else { Err(error) }
        })
    }
}

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.unless_gone(bytes.len(), |out| out.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.unless_gone((), Write::flush)
    }
}

/// Prints a reply if it is an answer.
pub fn print(reply: &Reply, common: &Common) -> io::Result<()> {
    match &reply.json {
        Some(json) if common.json => print_json(json),
        Some(_) => writeln!(stdout(), "{}", reply.text),
        None => Ok(()),
    }
}

pub fn print_table<const N: usize>(head: [&str; N], rows: impl Iterator<Item = [String; N]>) -> io::Result<()> {
    /// One very long cell runs on, rather than widening every row.
    const MAX_WIDTH: usize = 44;
    let rows = rows.map(|row| row.map(|cell| printable(&cell).into_owned()));
    let rows = [head.map(String::from)].into_iter().chain(rows).collect_vec();
    let width = |column: usize| rows.iter().map(|row| row[column].width()).max().unwrap_or(0).min(MAX_WIDTH);
    let widths: [usize; N] = std::array::from_fn(width);
    let mut out = io::BufWriter::new(stdout());
    for row in &rows {
        let padded = |(cell, width): (&String, usize)| cell.clone() + &" ".repeat(width.saturating_sub(cell.width()));
        writeln!(out, "{}", row.iter().zip(widths).map(padded).join("  ").trim_end())?;
    }
    out.flush()
}

/// Shows on standard error if that is a terminal, and clears itself when dropped.
pub fn progress_bar(doing: &'static str, steps: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}%, {eta} left").expect("a valid template");
    ProgressBar::new(steps).with_style(style).with_message(doing).with_finish(ProgressFinish::AndClear)
}

pub fn note_recovery(file: &Path) {
    note(format_args!("unsaved edits are in {}", printable(&file.to_string_lossy())));
}
