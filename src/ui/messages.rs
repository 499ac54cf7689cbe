//! What the world and the console have said: shown for a while over the view, and kept for the console.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Line;
use unicode_width::UnicodeWidthStr;

use super::theme;
use crate::text::Diagnostic;

const KEPT_LINES: usize = 1000;
/// The rest of a longer answer is for `halfblock run`.
const LONGEST_ANSWER: usize = 400;
const SHOWN_FOR: Duration = Duration::from_secs(4);
const LONGER_FOR_EACH_LINE: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Messages {
    lines: VecDeque<Message>,
}

struct Message {
    line: Line<'static>,
    shown_until: Option<Instant>,
    /// It tells of a setting that was just changed, and the next such message replaces it.
    is_passing: bool,
}

impl Messages {
    pub fn answer(&mut self, text: &str) {
        let mut lines: Vec<_> =
            text.lines().take(LONGEST_ANSWER).map(|line| theme::text(line, Style::new()).into()).collect();
        let more = text.lines().count() - lines.len();
        lines.extend((more > 0).then(|| theme::text(format!("... and {more} more lines"), theme::DIM).into()));
        self.push(lines);
    }

    pub fn spoken(&mut self, name: &str, text: &str, style: Style) {
        self.push(vec![Line::from_iter([theme::text(name, theme::PLACE), " ".into(), theme::text(text, style)])]);
    }

    pub fn error(&mut self, error: &Diagnostic) {
        let mut lines = Vec::new();
        if let Some((line, span)) = error.excerpt().filter(|_| !error.names_file()) {
            let marks = " ".repeat(line[..span.start].width()) + &"^".repeat(line[span].width().max(1));
            lines.extend([theme::text(line, Style::new()).into(), theme::text(marks, theme::BAD).into()]);
        }
        lines.push(theme::text(error.summary(), theme::BAD).into());
        self.push(lines);
    }

    pub fn warning(&mut self, warning: &Diagnostic) {
        self.push(vec![theme::text(warning.summary(), theme::ACCENT).into()]);
    }

    /// Says what a key has just done, for a moment.
    pub fn flash(&mut self, text: impl AsRef<str>) {
        self.lines.retain(|message| !message.is_passing);
        let line = theme::text(text, theme::GOOD).into();
        self.lines.push_back(Message { line, shown_until: Some(Instant::now() + SHOWN_FOR / 2), is_passing: true });
    }

    fn push(&mut self, lines: Vec<Line<'static>>) {
        let shown_until = Some(Instant::now() + SHOWN_FOR + LONGER_FOR_EACH_LINE * lines.len().min(15) as u32);
        self.lines.extend(lines.into_iter().map(|line| Message { line, shown_until, is_passing: false }));
        self.lines.drain(..self.lines.len().saturating_sub(KEPT_LINES));
    }

    /// Takes the messages whose time is up off the view, and says whether there were any.
    pub fn expire(&mut self, now: Instant) -> bool {
        self.hide(|until| until <= now)
    }

    /// Takes all messages off the view, and says whether there were any.
    pub fn dismiss(&mut self) -> bool {
        self.hide(|_| true)
    }

    fn hide(&mut self, is_over: impl Fn(Instant) -> bool) -> bool {
        let hidden =
            self.lines.iter_mut().filter_map(|message| message.shown_until.take_if(|until| is_over(*until))).count();
        self.lines.retain(|message| !message.is_passing || message.shown_until.is_some());
        hidden > 0
    }

    /// Draws the fresh messages at the bottom of `area`.
    pub fn draw_fresh(&self, area: Rect, buffer: &mut Buffer) {
        let fresh = self.lines.iter().filter(|message| message.shown_until.is_some());
        draw_upwards(fresh.map(|message| &message.line), 0, area, buffer);
    }

    /// Draws all messages, but for the last `scroll` rows.
    pub fn draw_all(&self, scroll: usize, area: Rect, buffer: &mut Buffer) {
        draw_upwards(self.lines.iter().map(|message| &message.line), scroll, area, buffer);
    }

    pub fn len(&self) -> usize {
        self.lines.len()
    }
}

fn draw_upwards<'a>(
    lines: impl DoubleEndedIterator<Item = &'a Line<'a>>,
    skip: usize,
    area: Rect,
    buffer: &mut Buffer,
) {
    let rows = lines.rev().flat_map(|line| theme::wrap(line, area.width.saturating_sub(2)).into_iter().rev());
    for (row, mut line) in area.rows().rev().zip(rows.skip(skip)) {
        line.spans.insert(0, " ".into());
        let width = (line.width() as u16 + 1).min(row.width);
        theme::plate(vec![line], Rect { width, ..row }, buffer);
    }
}
