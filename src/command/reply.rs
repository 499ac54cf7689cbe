//! What a command gives back.

use std::fmt::{self, Display};

use itertools::Itertools;
use serde::Serialize;
use serde_json::Value;

use crate::geom::BlockPos;
use crate::session::Effect;
pub(super) use crate::text::counted;
use crate::text::{Diagnostic, printable};

#[derive(Clone, Debug, Default)]
pub struct Reply {
    /// For people: any number of lines, free of control codes.
    pub text: String,
    /// For programs. Only a command that answers a question has it.
    pub json: Option<Value>,
    pub effects: Vec<Effect>,
    pub outcome: Outcome,
    /// Whether the command changed what all viewers share, so that they should hear of it.
    pub is_shared: bool,
}

#[derive(Clone, Debug, Default)]
pub enum Outcome {
    #[default]
    Done,
    /// The rules did not let a player do it. That is a result, not a mistake, and a script goes on.
    Refused,
    /// An expectation held.
    Held,
    Failed(Box<Failure>),
}

/// An expectation that did not hold.
#[derive(Clone, Debug, Serialize)]
pub struct Failure {
    pub tick: u64,
    pub pos: Option<BlockPos>,
    pub expected: String,
    pub found: String,
    /// The cell's neighbours and the causes of its state, or the cells that changed: one printable line each.
    pub surroundings: Vec<String>,
    /// The block that was expected or found there, if its behaviour is not simulated.
    #[serde(skip)]
    pub inert: Option<String>,
    /// Points at the expectation.
    #[serde(skip)]
    pub place: Diagnostic,
}

impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.place)?;
        self.surroundings.iter().try_for_each(|line| write!(f, "\n  {line}"))
    }
}

impl Reply {
    /// One line that says what was done.
    pub(super) fn done(text: impl Display) -> Self {
        Self::lines([text])
    }

    pub fn lines(lines: impl IntoIterator<Item: Display>) -> Self {
        let text = lines.into_iter().map(|line| printable(&line.to_string()).into_owned()).join("\n");
        Self { text, ..Self::default() }
    }

    pub(super) fn listing(lines: Vec<String>, if_empty: &str) -> Self {
        if lines.is_empty() { Self::done(if_empty) } else { Self::lines(lines) }
    }

    pub(super) fn refused(text: impl Display) -> Self {
        Self { outcome: Outcome::Refused, ..Self::done(text) }
    }

    pub(super) fn effect(effect: Effect) -> Self {
        Self { effects: vec![effect], ..Self::default() }
    }

    pub(super) fn held() -> Self {
        Self { outcome: Outcome::Held, ..Self::done("as expected") }
    }

    pub(super) fn failed(failure: Failure) -> Self {
        let text =
            Self::lines([failure.place.message()].into_iter().chain(failure.surroundings.iter().map(|line| &**line)));
        Self { outcome: Outcome::Failed(Box::new(failure)), ..text }
    }

    /// Makes this the answer to a question.
    pub fn answering(self, json: Value) -> Self {
        Self { json: Some(json), ..self }
    }
}
