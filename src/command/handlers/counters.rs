//! `counter`: hoppers that count what they receive.

use itertools::Itertools;
use serde_json::json;

use super::measure::NewName;
use crate::command::Reply;
use crate::command::argument::{Placeholder, Value};
use crate::command::call::{Answer, Call};
use crate::command::reply::counted;
use crate::command::syntax::Word;
use crate::command::values::ExistingCell;
use crate::debug::RatePlot;
use crate::geom::{BlockBox, spaced};
use crate::sim::{Action, Counter, CounterEdit};
use crate::text::Diagnostic;

const PLOT_WIDTH: usize = 40;

/// `NAME`, of a counter that exists.
impl Value for Counter {
    const PLACEHOLDER: Placeholder = NewName::PLACEHOLDER.completed(|typing| typing.around.counters.clone());

    fn parse(word: Word<'_>, call: &Call<'_>) -> Result<Self, Diagnostic> {
        let counters = call.session.sim().counters();
        counters.iter().find(|counter| word.is(&counter.name)).cloned().ok_or_else(|| {
            word.mistake(format!("there is no counter `{}`", word.text))
                .help("make one with `counter add NAME X Y Z`")
                .suggest(word.text, counters.iter().map(|counter| &counter.name))
        })
    }
}

pub fn add_counter(call: &mut Call<'_>, NewName(name): NewName, ExistingCell(pos): ExistingCell) -> Answer {
    let name = name.to_lowercase();
    let done = format!("the hopper at {} counts as {name}", spaced(pos));
    call.edit(Action::Counter(CounterEdit::Add { name, pos }), done)
}

pub fn reset_counter(call: &mut Call<'_>, Counter { name, pos, .. }: Counter) -> Answer {
    call.session.touch(BlockBox::cell(pos));
    let done = format!("{name} counts from 0");
    call.edit(Action::Counter(CounterEdit::Add { name, pos }), done)
}

pub fn remove_counter(call: &mut Call<'_>, Counter { name, .. }: Counter) -> Answer {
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

/// Its total, each item with the commonest first, and a plot of items an hour since it began.
pub fn counter_lines(counter: &Counter, now: u64) -> Vec<String> {
    let most_first = counter.items.iter().sorted_by_key(|(_, count)| std::cmp::Reverse(**count));
    let rows =
        most_first.map(|(item, &count)| format!("{count:>8} {item}, {:.0} an hour", counter.per_hour(count, now)));
    let RatePlot { bars, peak } = RatePlot::of(counter, PLOT_WIDTH, now);
    let plot = (peak > 0.0).then(|| format!("{bars}  peak {peak:.0} an hour"));
    [headline(counter, now)].into_iter().chain(rows).chain(plot).collect()
}

pub fn tell_counter(call: &mut Call<'_>, counter: Counter) -> Answer {
    let now = call.session.sim().tick();
    Ok(Reply::lines(counter_lines(&counter, now)).answering(counter_json(&counter, now)))
}

pub fn list_counters(call: &mut Call<'_>) -> Answer {
    let (counters, now) = (call.session.sim().counters(), call.session.sim().tick());
    let lines = counters.iter().map(|counter| headline(counter, now));
    let lines = lines.chain(counters.is_empty().then(|| "there are no counters".to_owned()));
    let all = counters.iter().map(|counter| counter_json(counter, now)).collect_vec();
    Ok(Reply::lines(lines).answering(json!({ "counters": all })))
}
