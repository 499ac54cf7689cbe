//! From a typed line to a command and its arguments.

mod args;
mod blocks;
mod grammar;
mod path;
pub mod snbt;
mod words;

pub use args::{Args, MAX_COORDINATE, is_coordinate, parse_cell};
pub use blocks::{Block, Wanted, with_pack_hint};
pub use grammar::{Slot, next_slots};
pub use path::DataPath;
pub use words::{Word, Words};

use super::table::Command;
use crate::text::Diagnostic;

/// The longest line, in bytes. A chest of full shulker boxes takes about a tenth of it.
pub const MAX_LINE: usize = 1 << 20;

/// The command on `line`, or `None` if it is blank or a comment.
pub fn parse(line: &str) -> Result<Option<(&'static Command, Args<'_>)>, Diagnostic> {
    if line.len() > MAX_LINE {
        let start = &line[..line.floor_char_boundary(40)];
        return Err(Diagnostic::new(format!("this line is over {} MiB, the limit", MAX_LINE >> 20)).at(start, 0..0));
    }
    let words = Words::split(line);
    if words.all.is_empty() {
        return Ok(None);
    }
    grammar::parse(&words).map(Some)
}
