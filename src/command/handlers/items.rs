//! What blocks hold: `item replace`, `data` and `counter`.

use std::sync::Arc;

use fastnbt::Value as Tag;
use itertools::Itertools;
use serde_json::json;

use crate::block::short;
use crate::command::Reply;
use crate::command::argument::{Placeholder, Value};
use crate::command::call::{Answer, Call};
use crate::command::complete::{self, Typing};
use crate::command::reply::counted;
use crate::command::syntax::{Word, snbt as typed};
use crate::command::values::{Count, ExistingCell};
use crate::geom::{BlockPos, spaced};
use crate::item::{Item, Stack};
use crate::sim::{Action, Counter, CounterEdit, SlotEdit};
use crate::snbt;
use crate::text::Diagnostic;
use crate::world::{BlockEntity, Compound};

/// From lowest to highest.
const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
const PLOT_WIDTH: usize = 40;

/// `SLOT`: `container.N`.
pub struct Slot(usize);

impl Value for Slot {
    const PLACEHOLDER: Placeholder = Placeholder::new("SLOT").completed(|_| complete::all(["container.0"]));

    fn parse(word: Word<'_>, _: &Call<'_>) -> Result<Self, Diagnostic> {
        let number = word.text.to_lowercase().strip_prefix("container.").and_then(|number| number.parse().ok());
        number.map(Self).ok_or_else(|| word.mistake("this is not a block's slot").help("the first is `container.0`"))
    }
}

/// `ITEM`: one item with its components, as in `bow[custom_name="Twang"]`, or `air` for none.
impl Value for Stack {
    const PLACEHOLDER: Placeholder = Placeholder::new("ITEM").described("an item").completed(item_names);

    fn parse(word: Word<'_>, call: &Call<'_>) -> Result<Self, Diagnostic> {
        let (name, rest) = word.text.split_at(word.text.find(['[', '{']).unwrap_or(word.text.len()));
        let item = call
            .session
            .registry()
            .parse_item(name)
            .map_err(|error| error.at(word.line, word.part(0..name.len()).span()))?;
        let (stack, rest) = (Self::new(item, 1), word.part(name.len()..name.len() + rest.len()));
        if rest.text.starts_with('{') {
            // This is how items were typed before they had components.
            let mut tags = stack.to_nbt();
            tags.insert("tag".to_owned(), Tag::Compound(typed::parse(rest)?));
            return Ok(Self::from_nbt(&tags).unwrap_or(stack));
        }
        components(rest)?.into_iter().try_fold(stack, |stack, pair| {
            let (key, _) =
                pair.text.split_once('=').ok_or_else(|| pair.mistake("a component is written `name=value`"))?;
            let name = key.trim().to_lowercase();
            if name.is_empty() || name.len() > 200 {
                return Err(pair.mistake("a component's name has from 1 to 200 letters"));
            }
            let value = pair.part(key.len() + 1..pair.text.len());
            let value = snbt::parse_value(value.text).map_err(|error| value.part(error.span).mistake(error.message))?;
            Ok(stack.with_component(&name, value))
        })
    }
}

fn item_names(typing: &mut Typing<'_>) -> Vec<String> {
    complete::all(typing.registry.items().iter().map(Item::short))
}

/// The pieces of `[a=1,b={c:2,d:3}]` between its outermost commas.
fn components(word: Word<'_>) -> Result<Vec<Word<'_>>, Diagnostic> {
    if word.text.is_empty() {
        return Ok(Vec::new());
    } else if word.text.len() < 2 || !word.text.ends_with(']') {
        return Err(word.mistake("the components do not end with `]`"));
    }
    let (mut pieces, mut start, mut depth, mut quote, mut is_escaped) = (Vec::new(), 1, 0, None, false);
    for (at, letter) in word.text.char_indices() {
        match (quote, letter) {
            (Some(_), _) if is_escaped => is_escaped = false,
            (Some(_), '\\') => is_escaped = true,
            (Some(mark), _) => quote = (letter != mark).then_some(mark),
            (None, '"' | '\'') => quote = Some(letter),
            (None, '[' | '{') => depth += 1,
            (None, ']' | '}') => depth -= 1,
            (None, ',') if depth == 1 => pieces.push(word.part(std::mem::replace(&mut start, at + 1)..at)),
            _ => {}
        }
    }
    pieces.push(word.part(start..word.text.len() - 1));
    pieces.retain(|piece| !piece.text.trim().is_empty());
    Ok(pieces)
}

/// The cell's block entity, which it must have.
fn block_entity(call: &Call<'_>, pos: BlockPos) -> Result<BlockEntity, Diagnostic> {
    let (world, registry) = (call.session.cells(), call.session.registry());
    let (state, held) = (&registry[world.block(pos).unwrap_or_default()], world.block_entity(pos));
    if held.is_none() && !state.block.has_block_entity && state.block.slots == 0 {
        let message = format!("the {} at {} keeps no data", state.block.short_name(), spaced(pos));
        return Err(call.args.stretch("X", "Z").mistake(message));
    }
    Ok(BlockEntity::of(held.map(|held| &**held), state).into_owned())
}

pub fn replace(
    call: &mut Call<'_>,
    Slot(slot): Slot,
    stack: Stack,
    count: Option<Count<1, 99>>,
    ExistingCell(pos): ExistingCell,
) -> Answer {
    let stack = stack.with_count(count.map_or(1, |Count(count)| count as u32));
    let most = call.session.registry().items().stack_size(&stack);
    if stack.count > most {
        return Err(call.args.word("N").mistake(format!("a slot holds at most {most} {}", stack.item)));
    }
    match block_entity(call, pos)?.items.size() {
        0 => return Err(call.args.stretch("X", "Z").mistake(format!("the block at {} has no slots", spaced(pos)))),
        size if slot >= size => {
            let message = format!("the slots of the block at {} are from 0 to {}", spaced(pos), size - 1);
            return Err(call.args.word("SLOT").mistake(message));
        }
        _ => {}
    }
    let stack = Some(stack).filter(|stack| !stack.item.is("air"));
    let done =
        format!("slot {slot} at {} holds {}", spaced(pos), stack.as_ref().map_or("nothing".into(), Stack::to_string));
    call.edit(Action::Slot(SlotEdit { pos, slot, stack }), done)
}

/// `DATA`: a compound in SNBT.
pub struct Data(Compound);

impl Value for Data {
    const PLACEHOLDER: Placeholder = Placeholder::new("DATA").described("data in braces");

    fn parse(word: Word<'_>, _: &Call<'_>) -> Result<Self, Diagnostic> {
        typed::parse(word).map(Self)
    }
}

/// `PATH`: `Items[0].id`, or `Items[{Slot:1b}]`.
pub struct Path(Vec<Step>);

enum Step {
    Key(String),
    /// From the end if it is negative.
    Index(i64),
    /// The first item that has these tags.
    Like(Compound),
}

impl Value for Path {
    const PLACEHOLDER: Placeholder = Placeholder::new("PATH").described("a path, such as `Items[0].id`");

    fn parse(word: Word<'_>, _: &Call<'_>) -> Result<Self, Diagnostic> {
        let (mut steps, mut at) = (Vec::new(), 0);
        while at < word.text.len() {
            let rest = &word.text[at..];
            let unclosed = |mark| word.part(at..word.text.len()).mistake(format!("this has no closing `{mark}`"));
            let (step, length) = if rest.starts_with("[{") {
                let end = rest.find("}]").ok_or_else(|| unclosed("}]"))? + 1;
                (Step::Like(typed::parse(word.part(at + 1..at + end))?), end + 1)
            } else if rest.starts_with('[') {
                let end = rest.find(']').ok_or_else(|| unclosed("]"))?;
                let wrong = |_| word.part(at..at + end + 1).mistake("an index is a whole number");
                (Step::Index(rest[1..end].trim().parse().map_err(wrong)?), end + 1)
            } else if let Some(quoted) = rest.strip_prefix('"') {
                let end = quoted.find('"').ok_or_else(|| unclosed("\""))?;
                (Step::Key(quoted[..end].to_owned()), end + 2)
            } else {
                let end = rest.find(['.', '[']).unwrap_or(rest.len());
                (Step::Key(rest[..end].to_owned()), end)
            };
            steps.push(step);
            at += length + usize::from(rest[length..].starts_with('.'));
        }
        Ok(Self(steps))
    }
}

impl Step {
    fn of<'a>(&self, tag: &'a Tag) -> Option<&'a Tag> {
        match (self, tag) {
            (Self::Key(key), Tag::Compound(fields)) => {
                fields.get(key).or_else(|| fields.get(&format!("minecraft:{}", short(key))))
            }
            (Self::Index(index), Tag::List(items)) => {
                items.get(usize::try_from(if *index < 0 { index + items.len() as i64 } else { *index }).ok()?)
            }
            (Self::Like(wanted), Tag::List(items)) => {
                items.iter().find(|item| matches!(item, Tag::Compound(found) if typed::has_fields(found, wanted)))
            }
            _ => None,
        }
    }
}

pub fn get_data(call: &mut Call<'_>, path: Option<Path>, ExistingCell(pos): ExistingCell) -> Answer {
    let whole = Tag::Compound(block_entity(call, pos)?.to_full_nbt());
    let steps = path.map(|Path(steps)| steps).unwrap_or_default();
    let Some(found) = steps.iter().try_fold(&whole, |tag, step| step.of(tag)) else {
        return Err(call.args.word("PATH").mistake(format!("the data at {} has nothing there", spaced(pos))));
    };
    let text = snbt::write_value(found);
    Ok(Reply::done(&text).answering(json!({ "pos": pos, "nbt": text })))
}

/// As in the game, compounds are merged, and anything else is replaced.
fn merge(into: &mut Compound, from: Compound) {
    for (key, value) in from {
        match (into.get_mut(&key), value) {
            (Some(Tag::Compound(into)), Tag::Compound(from)) => merge(into, from),
            (_, value) => _ = into.insert(key, value),
        }
    }
}

pub fn merge_data(call: &mut Call<'_>, Data(data): Data, ExistingCell(pos): ExistingCell) -> Answer {
    let mut tags = block_entity(call, pos)?.to_nbt();
    merge(&mut tags, data);
    let state = &call.session.registry()[call.session.cells().block(pos).unwrap_or_default()];
    let entity = Arc::new(BlockEntity::from_nbt(tags, state));
    call.edit(Action::Data(pos, entity), format!("changed the data at {}", spaced(pos)))
}

/// `NAME`, of a counter.
pub struct CounterName(String);

impl Value for CounterName {
    const PLACEHOLDER: Placeholder = Placeholder::new("NAME").described("a counter's name");

    fn parse(word: Word<'_>, _: &Call<'_>) -> Result<Self, Diagnostic> {
        let is_plain = word.text.chars().all(|letter| letter.is_alphanumeric() || "_-.".contains(letter));
        if !is_plain || word.text.chars().count() > 32 {
            return Err(word.mistake("a counter's name is up to 32 letters, digits, dashes, dots and underscores"));
        } else if ["add", "remove", "reset", "list"].iter().any(|keyword| word.is(keyword)) {
            return Err(word.mistake(format!("`{}` cannot be a counter's name", word.text)).help("see `help counter`"));
        }
        Ok(Self(word.text.to_lowercase()))
    }
}

fn counter(call: &Call<'_>, CounterName(name): &CounterName) -> Result<Counter, Diagnostic> {
    let counters = call.session.sim().counters();
    counters.iter().find(|counter| counter.name == *name).cloned().ok_or_else(|| {
        let error = call.args.word("NAME").mistake(format!("there is no counter `{name}`"));
        error.help("make one with `counter add NAME X Y Z`").suggest(name, counters.iter().map(|counter| &counter.name))
    })
}

pub fn add_counter(call: &mut Call<'_>, CounterName(name): CounterName, ExistingCell(pos): ExistingCell) -> Answer {
    let done = format!("the hopper at {} counts as {name}", spaced(pos));
    call.edit(Action::Counter(CounterEdit::Add { name, pos }), done)
}

pub fn reset_counter(call: &mut Call<'_>, name: CounterName) -> Answer {
    let Counter { name, pos, .. } = counter(call, &name)?;
    call.session.touch(crate::geom::BlockBox::cell(pos));
    let done = format!("{name} counts from 0");
    call.edit(Action::Counter(CounterEdit::Add { name, pos }), done)
}

pub fn remove_counter(call: &mut Call<'_>, name: CounterName) -> Answer {
    let Counter { name, .. } = counter(call, &name)?;
    let done = format!("removed the counter {name}");
    call.edit(Action::Counter(CounterEdit::Remove(name)), done)
}

fn headline(counter: &Counter, now: u64) -> String {
    let (total, ticks) = (counter.total(), now.saturating_sub(counter.since));
    let (items, rate) = (counted(total, "item"), counter.per_hour(total, now));
    format!("{} at {}: {items} in {}, {rate:.0} an hour", counter.name, spaced(counter.pos), counted(ticks, "tick"))
}

fn counter_json(counter: &Counter, now: u64) -> serde_json::Value {
    let rates =
        counter.items.iter().map(|(item, &count)| (item.name().to_owned(), counter.per_hour(count, now).into()));
    json!({
        "name": counter.name,
        "pos": counter.pos,
        "ticks": now.saturating_sub(counter.since),
        "items": counter.items,
        "per_hour": rates.collect::<serde_json::Map<_, _>>(),
    })
}

pub fn tell_counter(call: &mut Call<'_>, name: CounterName) -> Answer {
    let (counter, now) = (counter(call, &name)?, call.session.sim().tick());
    let most_first = counter.items.iter().sorted_by_key(|(_, count)| std::cmp::Reverse(**count));
    let rows =
        most_first.map(|(item, &count)| format!("{count:>8} {item}, {:.0} an hour", counter.per_hour(count, now)));
    let rates = counter.rates(PLOT_WIDTH, now);
    let peak = rates.iter().copied().fold(0.0, f64::max);
    let bar = |&rate: &f64| if rate > 0.0 { BARS[(rate / peak * 7.0).round() as usize] } else { '·' };
    let plot = (peak > 0.0).then(|| format!("{}  peak {peak:.0} an hour", rates.iter().map(bar).collect::<String>()));
    Ok(Reply::lines([headline(&counter, now)].into_iter().chain(rows).chain(plot))
        .answering(counter_json(&counter, now)))
}

pub fn list_counters(call: &mut Call<'_>) -> Answer {
    let (counters, now) = (call.session.sim().counters(), call.session.sim().tick());
    let lines = counters.iter().map(|counter| headline(counter, now));
    let lines = lines.chain(counters.is_empty().then(|| "there are no counters".to_owned()));
    let all = counters.iter().map(|counter| counter_json(counter, now)).collect_vec();
    Ok(Reply::lines(lines).answering(json!({ "counters": all })))
}
