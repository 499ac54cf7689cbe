//! Watches, buses and counters as waveforms, with one column for each tick and the present at the right.

use std::ops::RangeInclusive;

use itertools::Itertools;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use crate::debug::{LEVELS, Quantity, RatePlot, Watch};
use crate::engine::Snapshot;
use crate::sim::Counter;
use crate::ui::theme;

const LABEL_WIDTH: usize = 30;
/// The ruler names every tick that is a multiple of this.
const RULER_STEP: u64 = 10;
const FULL_POWER: u64 = 15;

/// How many rows they want.
pub fn height(snapshot: &Snapshot) -> usize {
    let watches = snapshot.points.watches.all().len();
    watches + usize::from(watches > 0) + snapshot.sim.counters().len()
}

/// At most `rows` of them. The last says so if some are left out.
pub fn lines(snapshot: &Snapshot, width: u16, rows: usize) -> Vec<Line<'static>> {
    let label_width = LABEL_WIDTH.min(usize::from(width) / 2);
    let (columns, now) = (usize::from(width).saturating_sub(label_width + 2), snapshot.sim.tick());
    let ticks = now.saturating_sub((columns as u64).saturating_sub(1))..=now;
    let row = |name: String, value: String, wave: Vec<Span<'static>>| -> Line<'static> {
        let room = label_width.saturating_sub(value.chars().count() + 2);
        let label =
            [theme::text(format!(" {name:room$.room$} "), Style::new()), theme::text(value + " ", theme::ACCENT)];
        label.into_iter().chain(wave).collect()
    };
    let watches = snapshot.points.watches.all();
    let ruler = (!watches.is_empty()).then(|| row("tick".to_owned(), now.to_string(), vec![ruler(ticks.clone())]));
    let waves = watches.iter().map(|watch| {
        let value = watch.samples.at(now).map(|value| value.to_string()).unwrap_or_default();
        row(label(watch, snapshot), value, wave(watch, ticks.clone()))
    });
    let plots = snapshot.sim.counters().iter().map(|counter| {
        let rate = format!("{:.0}/h", counter.per_hour(counter.total(), now));
        row(format!("{}: {}", counter.name, counter.total()), rate, plot(counter, now, columns))
    });
    let mut lines = ruler.into_iter().chain(waves).chain(plots).take(rows).collect_vec();
    if let Some(last) = lines.last_mut().filter(|_| height(snapshot) > rows) {
        *last = theme::text(format!(" {} more do not fit", height(snapshot) + 1 - rows), theme::DIM).into();
    }
    lines
}

fn label(watch: &Watch, snapshot: &Snapshot) -> String {
    match (&watch.name, snapshot.state(watch.pos())) {
        (None, Some(state)) => format!("{} {}", watch.title(), state.block.short_name()),
        _ => watch.title(),
    }
}

fn ruler(ticks: RangeInclusive<u64>) -> Span<'static> {
    let (first, columns) = (*ticks.start(), ticks.clone().count());
    let mut text = String::new();
    for (column, tick) in ticks.enumerate() {
        let name = format!("╷{tick}");
        if text.chars().count() <= column {
            let is_named = tick.is_multiple_of(RULER_STEP) && (tick - first) as usize + name.chars().count() <= columns;
            text += if is_named {
                &name
            } else if tick.is_multiple_of(RULER_STEP / 2) {
                "╷"
            } else {
                " "
            };
        }
    }
    Span::styled(text, theme::DIM)
}

/// A switch or a strength is drawn by its height. A bus or a count is written out at each change.
fn wave(watch: &Watch, ticks: RangeInclusive<u64>) -> Vec<Span<'static>> {
    let is_written = (watch.is_bus && watch.cells().len() > 1) || watch.probes()[0].quantity == Quantity::Items;
    let runs = ticks.map(|tick| watch.samples.at(tick)).dedup_with_count().collect_vec();
    let is_switch =
        watch.probes()[0].quantity != Quantity::Power && runs.iter().all(|(_, value)| value.unwrap_or(0) <= 1);
    let top = if is_switch || watch.is_bus { 1 } else { FULL_POWER };
    let draw = |(length, value): (usize, Option<u64>)| {
        let Some(value) = value else { return vec![Span::raw(" ".repeat(length))] };
        let style = if value > 0 { theme::GOOD } else { theme::DIM };
        let bar = LEVELS[(value.min(top) * 7).div_ceil(top) as usize];
        let (edge, filler) = if is_written { ('┤', '─') } else { (bar, bar) };
        let number =
            Some(value.to_string()).filter(|number| number.len() < length && (is_written || (top > 1 && value > 0)));
        let number = number.unwrap_or_default();
        let rest = String::from(filler).repeat(length - 1 - number.len());
        vec![
            Span::styled(edge.to_string(), style),
            Span::styled(number, Style::new().bold()),
            Span::styled(rest, style),
        ]
    };
    runs.into_iter().flat_map(draw).collect()
}

/// Its rate through all the time that it has counted.
fn plot(counter: &Counter, now: u64, columns: usize) -> Vec<Span<'static>> {
    const CAPTION: usize = 16;
    let RatePlot { bars, peak } = RatePlot::of(counter, columns.saturating_sub(CAPTION), now);
    vec![Span::styled(bars, theme::PLACE), Span::styled(format!(" peak {peak:.0}/h"), theme::DIM)]
}
