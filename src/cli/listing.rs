//! Prints the answer to a question about a whole world as it arrives, with a progress bar and what could not be read.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::ops::ControlFlow;

use indicatif::ProgressBar;

use super::note;
use super::output::{Stdout, progress_bar, stdout};
use crate::audit::DimensionReader;
use crate::text::{printable, printable_json};
use crate::world::find::Report;
use crate::world::records::PlayerRecord;

/// Further ones are only counted. A damaged region file can make a thousand.
const WARNINGS_SHOWN: u64 = 40;

pub struct Listing {
    out: BufWriter<Stdout>,
    bar: ProgressBar,
    /// Whether lines and the bar share a terminal.
    is_shared: bool,
    /// How many chunks and files could not be read.
    unread: u64,
}

impl Listing {
    pub fn new(doing: &'static str) -> Self {
        Self {
            out: BufWriter::new(stdout()),
            bar: progress_bar(doing, 0),
            is_shared: io::stdout().is_terminal(),
            unread: 0,
        }
    }

    /// `text` must be printable already, but for its tabs.
    pub fn line(&mut self, text: impl std::fmt::Display) -> io::Result<()> {
        // Lines that scroll past show progress enough, and would tear the bar.
        if std::mem::take(&mut self.is_shared) {
            self.bar.finish_and_clear();
            self.bar = ProgressBar::hidden();
        }
        writeln!(self.out, "{text}")
    }

    pub fn json(&mut self, json: &impl serde::Serialize) -> io::Result<()> {
        self.line(printable_json(&serde_json::to_string(json)?))
    }

    /// The world's players, with a warning for each file that cannot be read.
    pub fn players(&mut self, reader: &DimensionReader) -> Vec<PlayerRecord> {
        let (players, unreadable) = reader.players();
        for damage in &unreadable {
            self.warn(damage);
        }
        players
    }

    fn warn(&mut self, damage: &str) {
        self.unread += 1;
        if self.unread <= WARNINGS_SHOWN {
            self.bar.suspend(|| note(format_args!("warning: {}", printable(damage))));
        }
    }

    /// Deals with a report of damage or progress, and gives `take` a find. `take` says whether to go on.
    pub fn hear<T>(
        &mut self,
        report: Report<T>,
        take: impl FnOnce(&mut Self, T) -> io::Result<bool>,
    ) -> ControlFlow<io::Result<()>> {
        let goes_on = match report {
            Report::Found(found) => take(self, found),
            Report::Damaged(damage) => {
                self.warn(&damage);
                Ok(true)
            }
            Report::Progress { done, total } => {
                self.bar.set_length(total);
                self.bar.set_position(done);
                self.out.flush().map(|()| true)
            }
        };
        if let Ok(true) = goes_on { ControlFlow::Continue(()) } else { ControlFlow::Break(goes_on.map(drop)) }
    }

    pub fn unread(&self) -> u64 {
        self.unread
    }

    /// Ends the list, and says if it may lack something.
    pub fn finish(mut self) -> io::Result<()> {
        self.bar.finish_and_clear();
        self.out.flush()?;
        match self.unread {
            0 => {}
            1 => note("warning: 1 chunk or file could not be read, and is left out"),
            count => note(format_args!(
                "warning: {count} chunks or files could not be read, and are left out; `info` lists them"
            )),
        }
        Ok(())
    }
}

/// The error that ended a search, if one did.
pub fn outcome(flow: ControlFlow<io::Result<()>>) -> io::Result<()> {
    flow.break_value().unwrap_or(Ok(()))
}
