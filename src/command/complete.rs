//! What could be typed next.

use std::ops::Range;
use std::path::Path;

use itertools::Itertools;

use super::syntax::{Slot, Word, Words, next_slots};
use crate::block::Registry;
use crate::geom::BlockPos;
use crate::text::printable;

/// What completion knows beyond the language and the blocks. The default knows nothing.
#[derive(Default)]
pub struct Surroundings {
    /// Offered for coordinates.
    pub aimed: Option<BlockPos>,
    pub viewers: Vec<String>,
    pub dimensions: Vec<String>,
    /// The names of the watches and buses.
    pub watches: Vec<String>,
    pub counters: Vec<String>,
    /// Without it, no file on this machine is named.
    pub may_use_files: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Completion {
    /// The bytes of the line that a candidate replaces.
    pub span: Range<usize>,
    /// Those that begin with what was typed, in order, or else those that contain it.
    pub candidates: Vec<String>,
    /// The ways of writing a command that the line still fits.
    pub usages: Vec<&'static str>,
}

/// Completes the word that ends at the byte `cursor`.
pub fn complete(line: &str, cursor: usize, registry: &Registry, around: &Surroundings) -> Completion {
    let line = &line[..line.floor_char_boundary(cursor)];
    let mut words = Words::split(line).all;
    let typed = words.pop_if(|word| word.span().end == line.len());
    if typed.is_none() && line[words.last().map_or(0, |word| word.span().end)..].contains('#') {
        return Completion::default();
    }
    let whole = typed.unwrap_or(Word { text: "", start: line.len(), line });
    let next = next_slots(&words);
    let offer = |(slot, _): &(Slot, _)| {
        let mut typing = Typing { word: whole, before: &words, registry, around };
        let choices = match slot.placeholder {
            Some(placeholder) => (placeholder.complete)(&mut typing),
            None => all(slot.keywords().filter(|keyword| !keyword.starts_with('@'))),
        };
        (typing.word, choices)
    };
    let distinct = next.iter().unique_by(|(slot, command)| (slot.name, command.usage));
    // Within a block's brackets, only what goes there is offered.
    let offers = distinct.map(offer).max_set_by_key(|(word, _)| word.start);
    let typed = offers.first().map_or(whole, |(word, _)| *word);
    let choices = offers.into_iter().flat_map(|(_, choices)| choices).collect_vec();
    let wanted = typed.text.to_lowercase();
    let matching = |test: fn(&str, &str) -> bool| {
        choices.iter().filter(|choice| test(&choice.to_lowercase(), &wanted)).sorted().dedup().cloned().collect_vec()
    };
    let mut candidates = matching(|choice, wanted| choice.starts_with(wanted));
    if candidates.is_empty() {
        candidates = matching(|choice, wanted| choice.contains(wanted));
    }
    let still_fits =
        |slot: &Slot| slot.keywords().next().is_none() || slot.keywords().any(|word| word.starts_with(&wanted));
    let usages = next.iter().filter(|(slot, _)| still_fits(slot)).map(|(_, command)| command.usage).unique().collect();
    Completion { span: typed.span(), candidates, usages }
}

/// The word that is being typed, for a [`Placeholder`](super::argument::Placeholder) to offer choices for.
pub struct Typing<'a> {
    /// A placeholder may narrow it to the part that its choices replace.
    pub word: Word<'a>,
    pub before: &'a [Word<'a>],
    pub registry: &'a Registry,
    pub around: &'a Surroundings,
}

pub fn all(choices: impl IntoIterator<Item: ToString>) -> Vec<String> {
    choices.into_iter().map(|choice| choice.to_string()).collect()
}

pub fn blocks(typing: &mut Typing<'_>) -> Vec<String> {
    let choices;
    (typing.word, choices) = block_part(typing.word, typing.registry);
    choices
}

/// The name, key or value that is being typed in a block, and what it could be.
fn block_part<'a>(word: Word<'a>, registry: &Registry) -> (Word<'a>, Vec<String>) {
    let after =
        |word: Word<'a>, marks: &[char]| word.part(word.text.rfind(marks).map_or(0, |at| at + 1)..word.text.len());
    let word = after(word, &['|']);
    let Some((name, pairs)) = word.text.split_once('[') else {
        let prefix = if word.text.starts_with("minecraft:") { "minecraft:".len() } else { 0 };
        return (word.part(prefix..word.text.len()), registry.names().map(str::to_owned).collect());
    };
    let typed = after(word, &['[', ',', '=', ' ']);
    let Some(block) = registry.parse(name).ok().filter(|_| !pairs.contains(']')).map(|state| &registry[state].block)
    else {
        return (typed, Vec::new());
    };
    let is_given =
        |key: &str| pairs.split(',').any(|pair| pair.split_once('=').is_some_and(|(given, _)| given.trim() == key));
    let choices = match after(word, &['[', ',']).text.split_once('=') {
        Some((key, _)) => {
            block.property(key.trim()).iter().flat_map(|key| key.values.iter()).map(ToString::to_string).collect()
        }
        None => {
            block.properties.iter().filter(|key| !is_given(&key.name)).map(|key| format!("{}=", key.name)).collect()
        }
    };
    (typed, choices)
}

/// What is in the folder that the word has reached. A name that would need quotes is left out.
pub fn files(typing: &mut Typing<'_>) -> Vec<String> {
    if !typing.around.may_use_files {
        return Vec::new();
    }
    let typed = typing.word.text;
    let folder = &typed[..typed.rfind('/').map_or(0, |slash| slash + 1)];
    let entries = Path::new(".").join(folder).read_dir().into_iter().flatten().flatten();
    let spelled = |entry: std::fs::DirEntry| {
        let name = entry.file_name().into_string().ok()?;
        let is_plain = !name.starts_with('.') && !name.contains([' ', '#']) && printable(&name) == name;
        is_plain.then(|| format!("{folder}{name}{}", if entry.path().is_dir() { "/" } else { "" }))
    };
    entries.filter_map(spelled).collect()
}
