//! What the world and the console have said: shown for a while over the view, and kept for the console.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use itertools::Itertools;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use super::keys::Action;
use super::theme;
use crate::text::Diagnostic;

const KEPT_LINES: usize = 1000;
/// The rest of a longer answer is for `halfblock run`.
const LONGEST_ANSWER: usize = 400;
/// How many characters of a mistaken line are quoted before the mistake, and in all. More would wrap on 80 columns.
const QUOTED: (usize, usize) = (44, 74);
const WIDEST_LABEL: usize = 16;
const SHOWN_FOR: Duration = Duration::from_secs(4);
/// A message is dimmed for this long before it goes.
const FADING: Duration = Duration::from_secs(1);
/// Only a longer answer to the viewer's last command covers more of the view than this.
const MOST_ROWS: usize = 2;

#[derive(Default)]
pub struct Messages {
    lines: VecDeque<Message>,
}

struct Message {
    line: Line<'static>,
    shown_until: Option<Instant>,
    kind: Kind,
    /// It belongs to the line before it.
    is_continued: bool,
    times: u64,
    is_fading: bool,
}

impl Message {
    fn rows(&self, width: u16) -> Vec<Line<'static>> {
        let mut line = self.line.clone();
        line.extend((self.times > 1).then(|| theme::text(format!(" ({} times)", self.times), theme::DIM)));
        // A row of a table goes on under its second column.
        let start: String = line.to_string().chars().take(WIDEST_LABEL).collect();
        let indent = start.rfind("  ").map_or(0, |at| start[..at].width() + 2) as u16;
        let indent = if line.width() > width.into() && 3 * indent < width { indent } else { 0 };
        let mut rows = theme::wrap(&line, width - indent);
        rows.iter_mut().skip(1).for_each(|row| row.spans.insert(0, " ".repeat(indent.into()).into()));
        rows
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    /// What the viewer's own command said. The latest is shown whole.
    Answer,
    /// A warning, or what somebody else said or did.
    News,
    /// It tells what a key has just done. The next replaces it, and the console does not keep it.
    Passing,
}

impl Messages {
    pub fn answer(&mut self, text: &str) {
        let mut lines: Vec<_> =
            text.lines().take(LONGEST_ANSWER).map(|line| theme::text(line, Style::new()).into()).collect();
        let more = text.lines().count() - lines.len();
        lines.extend((more > 0).then(|| theme::text(format!("... and {more} more lines"), theme::DIM).into()));
        self.push(lines, Kind::Answer);
    }

    pub fn said(&mut self, name: &str, text: &str) {
        self.push(vec![spoken(&format!("<{name}>"), text, theme::TEXT)], Kind::News);
    }

    pub fn tell_of_act(&mut self, name: &str, text: &str) {
        self.add(spoken(name, text, theme::DIM), Some(SHOWN_FOR), Kind::News);
    }

    /// A line that was entered, for the console alone.
    pub fn echo(&mut self, line: &str) {
        self.add(theme::text(format!(":{line}"), theme::DIM).into(), None, Kind::Answer);
    }

    pub fn error(&mut self, error: &Diagnostic) {
        let mut lines = Vec::new();
        if let Some((line, span)) = error.excerpt().filter(|_| !error.names_file()) {
            let start = line[..span.start].char_indices().nth_back(QUOTED.0).map_or(0, |(at, _)| at);
            let cut = if start > 0 { "..." } else { "" };
            let quoted: String = cut.chars().chain(line[start..].chars()).take(QUOTED.1).collect();
            let indent = cut.len() + line[start..span.start].width();
            let marks = "^".repeat(line[span].width().min(quoted.width().saturating_sub(indent)).max(1));
            lines.push(theme::text(quoted, Style::new()).into());
            lines.push(theme::text(" ".repeat(indent) + &marks, theme::BAD).into());
        }
        lines.push(theme::text(error.summary(), theme::BAD).into());
        self.push(lines, Kind::Answer);
    }

    pub fn warning(&mut self, warning: &Diagnostic) {
        self.push(vec![theme::text(warning.summary(), theme::ACCENT).into()], Kind::News);
    }

    /// Says what a key has just done, for a moment.
    pub fn flash(&mut self, text: impl AsRef<str>) {
        self.lines.retain(|message| message.kind != Kind::Passing);
        let time = SHOWN_FOR / 2 + reading_time(text.as_ref().width());
        self.add(theme::text(text, theme::GOOD).into(), Some(time), Kind::Passing);
    }

    fn push(&mut self, lines: Vec<Line<'static>>, kind: Kind) {
        let time = SHOWN_FOR + reading_time(lines.iter().map(Line::width).sum());
        // A held key that is refused takes one row.
        if let ([line], Some(last)) = (&lines[..], self.lines.back_mut())
            && (last.line == *line && last.shown_until.is_some())
        {
            (last.shown_until, last.times, last.is_fading) = (Some(Instant::now() + time), last.times + 1, false);
            return;
        }
        for (index, line) in lines.into_iter().enumerate() {
            self.add(line, Some(time), kind);
            if let Some(added) = self.lines.back_mut() {
                added.is_continued = index > 0;
            }
        }
    }

    fn add(&mut self, line: Line<'static>, shown_for: Option<Duration>, kind: Kind) {
        self.lines.push_back(Message {
            line,
            shown_until: shown_for.map(|time| Instant::now() + time),
            kind,
            is_continued: false,
            times: 1,
            is_fading: false,
        });
        self.lines.drain(..self.lines.len().saturating_sub(KEPT_LINES));
    }

    /// Dims the messages whose time is nearly up and takes away those whose time is. Says whether there were any.
    pub fn expire(&mut self, now: Instant) -> bool {
        let ending =
            self.lines.iter_mut().filter(|message| message.shown_until.is_some_and(|until| until <= now + FADING));
        let dimmed =
            ending.map(|message| !std::mem::replace(&mut message.is_fading, true)).filter(|is_new| *is_new).count();
        self.hide(|until| until <= now) || dimmed > 0
    }

    /// Takes all messages off the view, and says whether there were any that were not passing anyway.
    pub fn dismiss(&mut self) -> bool {
        self.lines.retain(|message| message.kind != Kind::Passing);
        self.hide(|_| true)
    }

    fn hide(&mut self, is_over: impl Fn(Instant) -> bool) -> bool {
        let hidden =
            self.lines.iter_mut().filter_map(|message| message.shown_until.take_if(|until| is_over(*until))).count();
        self.lines.retain(|message| message.kind != Kind::Passing || message.shown_until.is_some());
        hidden > 0
    }

    /// Draws the fresh messages at the bottom of `area`, leaving its top in view.
    pub fn draw_fresh(&self, area: Rect, buffer: &mut Buffer) {
        let room = usize::from(area.height - area.height / 4);
        let mut rows: Vec<_> = self.fresh_rows(area.width).take(room + 1).collect();
        if rows.len() > room {
            rows.truncate(room.saturating_sub(1));
            rows.push(theme::hints(&[(&[Action::Console], "then PgUp shows the rest")], area.width));
        }
        for (row, line) in area.rows().rev().zip(rows) {
            let width = (line.width() as u16).min(row.width);
            theme::plate(vec![line], Rect { width, ..row }, buffer);
        }
    }

    /// From the bottom up: the latest answer, and the latest of the others that fit. The console has the rest.
    fn fresh_rows(&self, width: u16) -> impl Iterator<Item = Line<'static>> {
        let fresh = self.lines.iter().rev().filter(|message| message.shown_until.is_some());
        let answers = fresh.clone().filter(|message| message.kind == Kind::Answer);
        let latest = answers.take_while_inclusive(|message| message.is_continued).collect_vec();
        let taken: usize = latest.iter().map(|message| message.rows(width.saturating_sub(2)).len()).sum();
        let has_news_since = fresh.clone().next().is_some_and(|message| message.kind != Kind::Answer);
        let room = MOST_ROWS.saturating_sub(taken).max(has_news_since.into());
        let (mut spare, mut whole) = (room, latest.len());
        fresh.flat_map(move |message| {
            let mut rows = message.rows(width.saturating_sub(2));
            if message.kind == Kind::Answer && whole > 0 {
                whole -= 1;
            } else {
                // Half of an older message would only puzzle.
                let is_newest = spare == room && has_news_since;
                let kept = if rows.len() <= spare || is_newest { spare } else { 0 };
                spare = spare.saturating_sub(rows.len());
                cut_short(&mut rows, kept, width.saturating_sub(2));
            }
            let faded = move |span: Span<'static>| if message.is_fading { span.style(theme::DIM) } else { span };
            rows.into_iter().rev().map(move |row| padded(row.into_iter().map(faded).collect()))
        })
    }

    /// Draws all messages but for the last `scroll` rows, and returns as much of `scroll` as there are rows for.
    pub fn draw_all(&self, scroll: usize, area: Rect, buffer: &mut Buffer) -> usize {
        let height = usize::from(area.height);
        let rows: Vec<_> = rows_upwards(self.lines.iter(), area.width).take(scroll + height).collect();
        let scroll = rows.len().saturating_sub(height);
        for (row, line) in area.rows().rev().zip(rows.into_iter().skip(scroll)) {
            theme::plate(vec![line], row, buffer);
        }
        scroll
    }
}

fn spoken(name: &str, text: &str, style: Style) -> Line<'static> {
    Line::from_iter([theme::text(name, theme::PLACE), " ".into(), theme::text(text, style)])
}

fn reading_time(characters: usize) -> Duration {
    Duration::from_millis(30) * characters.min(500) as u32
}

fn rows_upwards<'a>(
    messages: impl DoubleEndedIterator<Item = &'a Message>,
    width: u16,
) -> impl Iterator<Item = Line<'static>> {
    let rows = messages.rev().flat_map(move |message| message.rows(width.saturating_sub(2)).into_iter().rev());
    rows.map(padded)
}

fn padded(row: Line<'static>) -> Line<'static> {
    [" ".into()].into_iter().chain(row).chain([" ".into()]).collect()
}

/// Keeps the first rows, and says in the last of them where the rest is.
fn cut_short(rows: &mut Vec<Line<'static>>, kept: usize, width: u16) {
    if rows.drain(kept.min(rows.len())..).count() > 0
        && let Some(last) = rows.last_mut()
    {
        let more = theme::text(format!("... {} shows all", Action::Console.key()), theme::DIM);
        *last = theme::wrap(last, width.saturating_sub(more.width() as u16)).into_iter().next().unwrap_or_default();
        last.push_span(more);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(messages: &Messages, width: u16, height: u16) -> Vec<String> {
        let mut buffer = Buffer::empty(Rect::new(0, 0, width, height));
        messages.draw_fresh(buffer.area, &mut buffer);
        let rows =
            buffer.content.chunks(width.into()).map(|row| row.iter().map(ratatui::buffer::Cell::symbol).join(""));
        rows.map(|row| row.trim_end().to_owned()).filter(|row| !row.is_empty()).collect()
    }

    #[test]
    fn repeats_and_a_stream_of_acts_take_few_rows() {
        let mut messages = Messages::default();
        (0..50).for_each(|x| messages.tell_of_act("ann", &format!("mine {x}")));
        (0..9).for_each(|_| messages.answer("no"));
        assert_eq!(shown(&messages, 40, 20), [" ann mine 49", " no (9 times)"]);
        messages.answer("one");
        messages.answer("two");
        assert_eq!(shown(&messages, 40, 20), [" one", " two"]);
    }

    #[test]
    fn warnings_take_two_rows_and_are_dimmed_before_they_go() {
        let (mut messages, now) = (Messages::default(), Instant::now());
        messages.warning(&Diagnostic::warning("an older one"));
        messages.warning(&Diagnostic::warning("word ".repeat(30)));
        let rows = shown(&messages, 40, 20);
        assert!(rows.len() == 2 && rows[1].ends_with("... : shows all"), "{rows:?}");
        let end = messages.lines[1].shown_until.unwrap();
        assert!(!messages.expire(now) && messages.expire(end.checked_sub(FADING / 2).unwrap()));
        assert!(messages.fresh_rows(40).flatten().all(|span| span.style == theme::DIM || span.content == " "));
        assert!(messages.expire(end) && shown(&messages, 40, 20).is_empty());
    }

    #[test]
    fn a_long_answer_keeps_its_columns_and_positions_and_leaves_some_of_the_view() {
        let mut messages = Messages::default();
        messages.answer("one\ntwo\nwhy  moved by it at 10 -20 30");
        assert_eq!(shown(&messages, 30, 4), [" : then PgUp shows the rest", " why  moved by it at", "      10 -20 30"]);
    }
}
