//! The console's prompt, with history and completion.

use itertools::Itertools;
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Style;
use ratatui::text::Line;
use unicode_width::UnicodeWidthStr;

use super::field::Field;
use super::messages::Messages;
use super::theme;
use crate::block::Registry;
use crate::command::{self, Completion, Surroundings};

const KEPT_LINES: usize = 200;
const PAGE: usize = 8;

#[derive(Default)]
pub struct Console {
    field: Field,
    /// Oldest first.
    history: Vec<String>,
    /// The line of the history on show, and what was being typed before going back to it.
    recalled: Option<(usize, String)>,
    /// While Tab goes round the candidates: the text before the word, and which candidate stands there.
    round: Option<(String, Completion, usize)>,
    scroll: usize,
}

impl Console {
    pub fn open(&mut self, text: &str) {
        self.field.set(text, "");
        (self.recalled, self.round, self.scroll) = (None, None, 0);
    }

    /// Acts on a key, and returns the line if that entered it.
    pub fn key(&mut self, name: &str, registry: &Registry, around: &Surroundings) -> Option<String> {
        let round = self.round.take();
        match name {
            "Enter" => return Some(self.enter()),
            "Tab" => self.complete(round, 1, registry, around),
            "BackTab" => self.complete(round, -1, registry, around),
            "Up" | "Ctrl-P" => self.recall(-1),
            "Down" | "Ctrl-N" => self.recall(1),
            "PgUp" => self.scroll += PAGE,
            "PgDn" => self.scroll = self.scroll.saturating_sub(PAGE),
            _ => self.field.key(name),
        }
        None
    }

    /// Returns the lines that the pasted text ends. What follows the last stays on the prompt.
    pub fn paste(&mut self, text: &str) -> Vec<String> {
        self.round = None;
        let mut entered = Vec::new();
        for (index, piece) in text.split(['\r', '\n']).enumerate() {
            if index > 0 {
                entered.push(self.enter());
            }
            self.field.insert(piece);
        }
        entered
    }

    fn enter(&mut self) -> String {
        let line = self.field.text().trim().to_owned();
        if !line.is_empty() {
            self.history.retain(|earlier| *earlier != line);
            self.history.push(line.clone());
            self.history.drain(..self.history.len().saturating_sub(KEPT_LINES));
        }
        self.open("");
        line
    }

    fn recall(&mut self, step: isize) {
        let (index, draft) = self.recalled.take().unwrap_or_else(|| (self.history.len(), self.field.text().to_owned()));
        let index = index.saturating_add_signed(step);
        self.field.set(self.history.get(index).unwrap_or(&draft), "");
        self.recalled = (index < self.history.len()).then_some((index, draft));
    }

    fn completion(&self, registry: &Registry, around: &Surroundings) -> Completion {
        command::complete(self.field.text(), self.field.head().len(), registry, around)
    }

    fn complete(
        &mut self,
        round: Option<(String, Completion, usize)>,
        step: isize,
        registry: &Registry,
        around: &Surroundings,
    ) {
        let (before, completion, index) = if let Some((before, completion, index)) = round {
            let next = (index as isize + step).rem_euclid(completion.candidates.len() as isize);
            (before, completion, next as usize)
        } else {
            let completion = self.completion(registry, around);
            (self.field.text()[..completion.span.start].to_owned(), completion, 0)
        };
        let Some(candidate) = completion.candidates.get(index) else { return };
        let tail = self.field.text()[self.field.head().len()..].to_owned();
        self.field.set(&format!("{before}{candidate}"), &tail);
        self.round = (completion.candidates.len() > 1).then_some((before, completion, index));
    }

    /// Draws the prompt on the last row of `area`, what could come next above it, and the messages above that.
    pub fn draw(
        &mut self,
        messages: &Messages,
        registry: &Registry,
        around: &Surroundings,
        area: Rect,
        frame: &mut Frame,
    ) {
        let rows =
            [Constraint::Length(area.height / 4), Constraint::Fill(1), Constraint::Length(1), Constraint::Length(1)];
        let [_, said, next, prompt] = Layout::vertical(rows).areas(area);
        self.scroll = messages.draw_all(self.scroll, said, frame.buffer_mut());
        let line = match &self.round {
            Some((_, completion, index)) => candidates(completion, Some(*index), next.width),
            None => candidates(&self.completion(registry, around), None, next.width),
        };
        theme::plate(vec![line], next, frame.buffer_mut());
        self.field.draw(":", prompt, frame);
    }
}

fn candidates(completion: &Completion, chosen: Option<usize>, width: u16) -> Line<'static> {
    let mut line = Line::from(" ");
    if let Some(usage) = completion
        .usages
        .first()
        .filter(|_| chosen.is_none() && completion.usages.iter().map(|usage| usage.split(' ').next()).all_equal())
    {
        line.extend([theme::text(usage, theme::PLACE), "  ".into()]);
    }
    for (index, candidate) in completion.candidates.iter().enumerate().skip(chosen.unwrap_or(0).saturating_sub(2)) {
        if line.width() + candidate.width() > usize::from(width) {
            break;
        }
        let style = if chosen == Some(index) { theme::SELECTED } else { theme::DIM };
        line.extend([theme::text(candidate, style), theme::text("  ", Style::new())]);
    }
    line
}
