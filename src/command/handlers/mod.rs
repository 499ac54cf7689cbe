//! What each command does, one file a topic.

#![expect(
    clippy::unnecessary_wraps,
    clippy::needless_pass_by_value,
    reason = "every handler has the shape that the table calls"
)]

pub mod blocks;
pub mod build;
pub mod checks;
pub mod counters;
pub mod debugger;
pub mod entities;
pub mod files;
pub mod hands;
pub mod items;
pub mod measure;
pub mod questions;
pub mod time;
pub mod viewer;

use std::str::FromStr;

use itertools::Itertools;

use super::syntax::Word;
use crate::block::short;
use crate::text::Diagnostic;

/// One of `choices`, in any letter case and with or without `minecraft:`. `what` is their noun.
fn choice<T: FromStr>(word: Word<'_>, what: &str, choices: &[impl AsRef<str>]) -> Result<T, Diagnostic> {
    let typed = word.text.to_lowercase();
    let typed = short(&typed);
    typed.parse().map_err(|_| unknown(word, what, choices))
}

fn unknown(word: Word<'_>, what: &str, choices: &[impl AsRef<str>]) -> Diagnostic {
    let all = choices.iter().map(AsRef::as_ref).join(", ");
    word.mistake(format!("unknown {what} `{}`", word.text))
        .help(format!("choose from {all}"))
        .suggest(word.text, choices)
}
