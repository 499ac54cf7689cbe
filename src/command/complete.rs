//! What could be typed next.

use std::ops::Range;
use std::path::Path;

use itertools::Itertools;
use strum::VariantNames;

use super::handlers::{time, viewer};
use super::syntax::{Slot, Word, Words, next_slots};
use crate::block::{Registry, short};
use crate::geom::BlockPos;
use crate::sim::bodies::Species;
use crate::sim::hands::Held;
use crate::sim::nature::WeatherKind;
use crate::sim::{self, GameRules};
use crate::text::printable;

/// What completion knows beyond the language and the blocks. The default knows nothing.
#[derive(Clone, Copy, Default)]
pub struct Surroundings<'a> {
    /// Offered for coordinates.
    pub aimed: Option<BlockPos>,
    pub viewers: &'a [String],
    pub dimensions: &'a [String],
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
pub fn complete(line: &str, cursor: usize, registry: &Registry, around: Surroundings<'_>) -> Completion {
    let line = &line[..line.floor_char_boundary(cursor)];
    let mut words = Words::split(line).all;
    let typed = words.pop_if(|word| word.span().end == line.len());
    if typed.is_none() && line[words.last().map_or(0, |word| word.span().end)..].contains('#') {
        return Completion::default();
    }
    let mut typed = typed.unwrap_or(Word { text: "", start: line.len(), line });
    let next = next_slots(&words);
    let mut choices = Vec::new();
    let (is_block, start) = (|slot: &Slot| matches!(slot.0, "BLOCK" | "ITEM" | "PATTERN" | "PATTERN..."), typed.start);
    for slot in next.iter().map(|(slot, _)| *slot).unique().sorted_by_key(|slot| !is_block(slot)) {
        if is_block(&slot) {
            let blocks;
            (typed, blocks) = block_part(typed, registry);
            choices.extend(blocks);
            choices.extend(Held::all().filter(|_| slot.0 == "ITEM").map(|tool| tool.to_string()));
        } else if typed.start == start {
            choices.extend(values(slot, typed.text, &words, around));
        }
    }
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

fn values(slot: Slot, typed: &str, before: &[Word<'_>], around: Surroundings<'_>) -> Vec<String> {
    fn all(names: impl IntoIterator<Item: ToString>) -> Vec<String> {
        names.into_iter().map(|name| name.to_string()).collect()
    }
    match slot.0 {
        "X" | "X1" | "X2" => all([around.aimed.map_or("~ ~ ~".to_owned(), |pos| crate::geom::spaced(pos).to_string())]),
        "TOOL" => all(Held::all()),
        "CREATURE" => all(Species::VARIANTS),
        "KIND" => all(WeatherKind::VARIANTS),
        "T" => all(time::TIMES_OF_DAY.map(|(name, _)| name)),
        "MODE" => all(viewer::MODES.map(|(name, _)| name)),
        "NAME" => all(GameRules::NAMES),
        "VALUE" => match before.last().map(|name| GameRules::default().get(name.text)) {
            Some(Ok(value)) if value.parse::<bool>().is_ok() => all([true, false]),
            usual => all(usual.and_then(Result::ok)),
        },
        "RULE" => all(sim::rules()),
        "COMMAND" => all(next_slots(&[]).iter().flat_map(|(slot, _)| slot.keywords())),
        "VIEWER" => all(around.viewers),
        "DIMENSION" => all(around.dimensions.iter().map(|name| short(name))),
        "FILE" if around.may_use_files => files(typed),
        _ => all(slot.keywords().filter(|keyword| !keyword.starts_with('@'))),
    }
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

/// What is in the folder that `typed` has reached. A name that would need quotes is left out.
fn files(typed: &str) -> Vec<String> {
    let folder = &typed[..typed.rfind('/').map_or(0, |slash| slash + 1)];
    let entries = Path::new(".").join(folder).read_dir().into_iter().flatten().flatten();
    let spelled = |entry: std::fs::DirEntry| {
        let name = entry.file_name().into_string().ok()?;
        let is_plain = !name.starts_with('.') && !name.contains([' ', '#']) && printable(&name) == name;
        is_plain.then(|| format!("{folder}{name}{}", if entry.path().is_dir() { "/" } else { "" }))
    };
    entries.filter_map(spelled).collect()
}
