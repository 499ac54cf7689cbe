//! The debugger's commands: `inspect`, `why`, `break`, `log`, `undo` and `redo`.

use std::sync::Arc;

use itertools::Itertools;
use serde_json::json;

use super::unknown;
use crate::block::Pattern;
use crate::command::argument::{self, Placeholder};
use crate::command::call::{Answer, Call};
use crate::command::complete;
use crate::command::syntax::Word;
use crate::command::values::{Area, Cell, Count, LoadedCell};
use crate::command::{Effect, Panel, Reply, describe};
use crate::debug::{self, Breakpoint, Explanation, Filter, Link};
use crate::geom::{BlockBox, BlockPos, spaced};
use crate::session::Session;
use crate::sim::{self, Rule};
use crate::text::Diagnostic;

/// The most breakpoints. Every event is checked against each.
const MAX_POINTS: usize = 64;
const MAX_HISTORY_MEGABYTES: u64 = 4000;
/// How many events `log` tells unless asked for more.
const EVENTS_SHOWN: u64 = 20;
const MOST_EVENTS_SHOWN: u64 = 10_000;

pub fn inspect(call: &mut Call<'_>, LoadedCell(pos): LoadedCell) -> Answer {
    Ok(Reply { effects: vec![Effect::Examine(pos, Some(Panel::Inspector))], ..describe(call.session, pos) })
}

pub fn why(call: &mut Call<'_>, LoadedCell(pos): LoadedCell) -> Answer {
    explain(call.session, pos, false)
}

pub fn why_not(call: &mut Call<'_>, LoadedCell(pos): LoadedCell) -> Answer {
    explain(call.session, pos, true)
}

fn explain(session: &Session, pos: BlockPos, always_traces: bool) -> Answer {
    let trace = debug::trace(session.history(), pos, always_traces)?;
    let explanation = Explanation { trace, ..debug::why(session.history().log(), session.sim(), pos) };
    let reply = Reply::lines(explanation.to_string().lines()).answering(json!(explanation));
    Ok(Reply { effects: vec![Effect::Explain(Arc::new(explanation))], ..reply })
}

pub fn add_break(
    call: &mut Call<'_>,
    becomes: Option<Pattern>,
    place: Option<Cell>,
    area: Option<Area>,
    rule: Option<Rule>,
) -> Answer {
    let area = area.map(|Area(area)| area).or(place.map(|Cell(pos)| BlockBox::cell(pos)));
    let breakpoint = Breakpoint { area, becomes, rule };
    let points = call.session.history_mut().points_mut();
    if points.breakpoints().len() >= MAX_POINTS {
        return Err(Diagnostic::new(format!("there are {MAX_POINTS} breakpoints already, which is the limit")));
    }
    let text = breakpoint.to_string();
    Ok(Reply::done(format!("breakpoint {}: {text}", points.add(breakpoint))))
}

pub fn list_breaks(call: &mut Call<'_>) -> Answer {
    let all = call.session.history().points().breakpoints();
    let json = all.iter().map(|(number, Breakpoint { area, becomes, rule })| {
        json!({ "number": number, "area": area, "becomes": becomes.as_ref().map(ToString::to_string), "rule": rule })
    });
    let lines = all.iter().map(|(number, breakpoint)| format!("breakpoint {number}: {breakpoint}")).collect();
    Ok(Reply::listing(lines, "there are no breakpoints").answering(json!({ "breakpoints": json.collect_vec() })))
}

pub fn clear_breaks(call: &mut Call<'_>, number: Option<Count<1, { u32::MAX as u64 }>>) -> Answer {
    let points = call.session.history_mut().points_mut();
    let Some(Count(number)) = number else {
        points.clear();
        return Ok(Reply::done("removed every breakpoint"));
    };
    if !points.remove(number as _) {
        return Err(call
            .args
            .word("N")
            .mistake(format!("there is no breakpoint {number}"))
            .help("`break list` shows them"));
    }
    Ok(Reply::done(format!("removed breakpoint {number}")))
}

pub fn log(
    call: &mut Call<'_>,
    count: Option<Count<1, MOST_EVENTS_SHOWN>>,
    area: Option<Area>,
    rule: Option<Rule>,
) -> Answer {
    let count = count.map_or(EVENTS_SHOWN, |Count(count)| count);
    let (filter, session) = (filter(call, area, rule), &*call.session);
    let latest = session.history().log().matching(&filter).rev().take(count as usize);
    let mut events = latest.map(|event| Link::of(event, session.registry())).collect_vec();
    events.reverse();
    let lines =
        events.iter().map(|link| format!("tick {}  {}  {}: {}", link.tick, spaced(link.pos), link.rule, link.text));
    Ok(Reply::listing(lines.collect(), "no such event is in the history").answering(json!({ "events": events })))
}

/// The events that `log` is about: those in its own box or else the selected one, and of its rule.
pub(super) fn filter(call: &Call<'_>, area: Option<Area>, rule: Option<Rule>) -> Filter {
    Filter { area: area.map(|Area(area)| area).or(call.caller.workspace.selection), rule }
}

impl argument::Value for Rule {
    const PLACEHOLDER: Placeholder = Placeholder::new("RULE").completed(|_| complete::all(sim::rules()));

    fn parse(word: Word<'_>, _: &Call<'_>) -> Result<Self, Diagnostic> {
        let names = || sim::rules().map(|rule| rule.0).unique().collect_vec();
        sim::rules().find(|rule| word.is(rule.0)).ok_or_else(|| unknown(word, "rule", &names()))
    }
}

pub fn history(call: &mut Call<'_>) -> Answer {
    let history = call.session.history();
    let ((first, last), bytes, limit) = (history.span().into_inner(), history.bytes(), history.limit());
    let text = format!("ticks {first} to {last}, in {:.1} of {} MB", bytes as f64 / f64::from(1 << 20), limit >> 20);
    Ok(Reply::done(text).answering(json!({ "first": first, "last": last, "bytes": bytes, "limit": limit })))
}

pub fn limit_history(call: &mut Call<'_>, Count(megabytes): Count<1, MAX_HISTORY_MEGABYTES>) -> Answer {
    call.session.history_mut().set_limit((megabytes as usize) << 20);
    Ok(Reply::done(format!("the history keeps {megabytes} MB")))
}

pub fn undo(call: &mut Call<'_>) -> Answer {
    Ok(match call.session.undo(&call.caller.name)? {
        Some(label) => Reply::done(format!("undid `{}`", label.text)),
        None => Reply::refused("you have no edit in the history to undo"),
    })
}

pub fn redo(call: &mut Call<'_>) -> Answer {
    Ok(match call.session.redo(&call.caller.name)? {
        Some(label) => Reply::done(format!("redid `{}`", label.text)),
        None => Reply::refused("you have undone nothing since your last edit"),
    })
}
