//! Reads a command's usage line as its grammar, and matches words against it.
//!
//! In a usage line, lower-case words stand for themselves, `a|b` is either, `[...]` may be left out, and an upper-case
//! word is a value. `TEXT` and `VALUE...` take the rest of the line. So the help cannot promise what the parser does not take.

use std::sync::LazyLock;

use itertools::Itertools;

use super::{Args, Word, Words};
use crate::command::argument::Placeholder;
use crate::command::table::{COMMANDS, Command};
use crate::command::values::usual_placeholder;
use crate::text::Diagnostic;

/// The six coordinates of a box, for which the word `selection` can stand in any usage.
const BOX: [&str; 6] = ["X1", "Y1", "Z1", "X2", "Y2", "Z2"];

/// One place in a usage line: `tick`, `hollow|outline` or `BLOCK`.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    pub name: &'static str,
    /// `None` where only keywords may stand.
    pub placeholder: Option<Placeholder>,
}

impl Slot {
    fn new(name: &'static str, placeholders: &[Placeholder]) -> Self {
        let own = placeholders.iter().find(|placeholder| placeholder.name == name).copied();
        let is_value = name.starts_with(|first: char| first.is_ascii_uppercase());
        Self { name, placeholder: is_value.then(|| own.unwrap_or_else(|| usual_placeholder(name))) }
    }

    /// Which coordinate it is, if it is one.
    pub fn axis(self) -> Option<usize> {
        ["X", "Y", "Z"].iter().position(|axis| *axis == self.name.trim_end_matches(['1', '2']))
    }

    fn takes_the_rest(self) -> bool {
        self.name == "TEXT" || self.name.ends_with("...")
    }

    /// The words that may stand here literally.
    pub fn keywords(self) -> impl Iterator<Item = &'static str> {
        self.name.split('|').filter(move |_| self.placeholder.is_none())
    }

    fn accepts(&self, word: Word<'_>) -> bool {
        match &self.placeholder {
            Some(placeholder) => (placeholder.fits)(word.text),
            None => self.keywords().any(|keyword| word.is(keyword)),
        }
    }

    fn descriptions(self) -> Vec<String> {
        match self.placeholder.map(|placeholder| placeholder.description) {
            None => self.keywords().map(|keyword| format!("`{keyword}`")).collect(),
            Some(Some(description)) => vec![description.to_owned()],
            Some(None) if self.axis().is_some() => vec![format!("the coordinate {}", self.name)],
            Some(None) => vec![format!("the {}", self.name.to_lowercase())],
        }
    }
}

/// One way to write a command, with every optional part either in or out.
struct Form {
    command: &'static Command,
    slots: Vec<Slot>,
}

static FORMS: LazyLock<Vec<Form>> = LazyLock::new(|| COMMANDS.iter().flat_map(forms).collect());

fn forms(command: &'static Command) -> impl Iterator<Item = Form> {
    let placeholders = (command.placeholders)();
    let with_selection = |names: Vec<&'static str>| {
        let start = names.windows(BOX.len()).position(|window| window == BOX);
        let selected = start.map(|start| [&names[..start], &["selection"], &names[start + BOX.len()..]].concat());
        [names].into_iter().chain(selected)
    };
    spellings(command.usage).into_iter().flat_map(with_selection).map(move |names| Form {
        command,
        slots: names.into_iter().map(|name| Slot::new(name, &placeholders)).collect(),
    })
}

fn spellings(usage: &'static str) -> Vec<Vec<&'static str>> {
    let mut spellings = vec![Vec::new()];
    for (index, part) in usage.split(['[', ']']).enumerate() {
        let without = if index % 2 == 1 { spellings.clone() } else { Vec::new() };
        for spelling in &mut spellings {
            spelling.extend(part.split_whitespace());
        }
        spellings.extend(without);
    }
    spellings
}

impl Form {
    /// How many of the first words fit.
    fn progress(&self, words: &[Word<'_>]) -> usize {
        self.slots.iter().zip(words).take_while(|(slot, word)| slot.accepts(**word)).count()
    }

    fn ends_in_text(&self) -> bool {
        self.slots.last().is_some_and(|slot| slot.takes_the_rest())
    }

    fn fits(&self, words: &[Word<'_>]) -> bool {
        (words.len() == self.slots.len() || self.ends_in_text()) && self.progress(words) == self.slots.len()
    }
}

/// The command that `words` spell, with its arguments.
pub fn parse<'a>(words: &Words<'a>) -> Result<(&'static Command, Args<'a>), Diagnostic> {
    let form = FORMS.iter().find(|form| form.fits(&words.all));
    if let Some(flaw) = words.flaw.as_ref().filter(|_| !form.is_some_and(Form::ends_in_text)) {
        return Err(flaw.clone());
    }
    let form = form.ok_or_else(|| explain(words))?;
    let value = |(index, &slot): (usize, &Slot)| {
        (slot, if slot.takes_the_rest() { words.text_from(index) } else { words.all[index] })
    };
    Ok((form.command, Args::new(form.slots.iter().enumerate().map(value).collect())))
}

/// What may follow `words`, and in which command.
pub fn next_slots(words: &[Word<'_>]) -> Vec<(Slot, &'static Command)> {
    let next = |form: &Form| match form.slots.get(words.len()) {
        Some(slot) => (form.progress(words) == words.len()).then_some(*slot),
        None => form.slots.last().copied().filter(|_| form.ends_in_text() && form.fits(words)),
    };
    FORMS.iter().filter_map(|form| Some((next(form)?, form.command))).collect()
}

/// Says what is wrong at the furthest word that any form reaches.
fn explain(words: &Words<'_>) -> Diagnostic {
    let closest = FORMS.iter().max_set_by_key(|form| form.progress(&words.all));
    let reached = closest[0].progress(&words.all);
    let slots = closest.iter().filter_map(|form| form.slots.get(reached).copied()).collect_vec();
    let keywords = slots.iter().flat_map(|slot| slot.keywords());
    let expected = either(&slots.iter().flat_map(|slot| slot.descriptions()).unique().collect_vec());
    let usage = format!("usage: {}", closest.iter().map(|form| form.command.usage).unique().join("  or  "));
    match words.all.get(reached) {
        None => words.end().mistake(format!("expected {expected} next")).help(usage),
        Some(word) if reached == 0 => word
            .mistake(format!("unknown command `{}`", word.text))
            .help("`help` lists the commands")
            .suggest(word.text, keywords),
        Some(word) if slots.is_empty() => word.mistake(format!("`{}` is one word too many", word.text)).help(usage),
        Some(word) => {
            word.mistake(format!("expected {expected}, found `{}`", word.text)).help(usage).suggest(word.text, keywords)
        }
    }
}

fn either(choices: &[String]) -> String {
    match choices {
        [first @ .., last] if !first.is_empty() => format!("{} or {last}", first.join(", ")),
        _ => choices.concat(),
    }
}
